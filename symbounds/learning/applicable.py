"""Which of the catalogue's bounds apply to a classifier, with what inputs, and their values.

The list of candidates, and so the share of delta that each gets in `best`, follows from how `certify` was
called and never from the sample. A candidate that the sample then rules out still takes its share.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from symbounds import progress
from symbounds.catalogue import bound
from symbounds.errors import counted
from symbounds.gram.rounding import root_above
from symbounds.gram.spectrum import Spectrum
from symbounds.kernel.terms import Term
from symbounds.learning import rademacher, repeats
from symbounds.learning.trained import Trained
from symbounds.numeric import Enclosure
from symbounds.numeric.enclosure import decimal_above
from symbounds.readers.dataset import Dataset
from symbounds.syntax import as_term, show

_LEARNED_BIAS = "The theorem needs a threshold that is fixed in advance, and this model learned its bias."
_NOT_REBUILT = "The model was fitted on the whole sample, not rebuilt from its support points alone."
_SHARED_BY_ACCIDENT = 2  # real data with no other repeats often has a pair or two


class Holdout(NamedTuple):
    """A test set, and the errors of the classifier on it."""

    data: Dataset
    errors: int


@dataclass(frozen=True)
class Candidate:
    """A bound of the catalogue, before it is evaluated."""

    name: str
    inputs: Mapping[str, Any] = field(default_factory=dict)  # all but delta
    obstacle: str = ""  # why it does not apply
    remark: str = ""
    compared: bool = True  # takes a share of delta in `best`
    is_error_bound: bool = True
    share: Fraction = Fraction(1)  # what its own union bound leaves of its delta


def candidates(
    trained: Trained, spectrum: Callable[[], Spectrum], test: Holdout | None, log_two_over_delta: float
) -> list[Candidate]:
    found = [
        *_margin_bounds(trained, spectrum),
        _compression(trained),
        _rademacher(trained, log_two_over_delta),
    ]
    if test is not None:
        found.append(_test_set(trained, test))
    return found + _dimensions(trained, spectrum)


def _margin_obstacle(trained: Trained) -> str:
    if trained.margins.separated:
        return ""
    if trained.errors:
        return "It needs a margin above 0, and the classifier makes training errors."
    return "It needs a margin above 0, and none could be certified."


def _margin_inputs(trained: Trained, spectrum: Callable[[], Spectrum]) -> dict[str, Any]:
    assert trained.margins.least is not None
    gamma = trained.margins.least.to_json()["lower"]
    return {"m": len(trained.data.points), "gamma": gamma, "eigenvalues": spectrum()}


def _margin_bounds(trained: Trained, spectrum: Callable[[], Spectrum]) -> list[Candidate]:
    has_bias = trained.function.bias is not None

    def candidate(name: str, ruled_out: str) -> Candidate:
        if ruled_out:
            return Candidate(name, obstacle=ruled_out, compared=False)
        if obstacle := _margin_obstacle(trained):
            return Candidate(name, obstacle=obstacle)
        return Candidate(name, _margin_inputs(trained, spectrum))

    tuned = trained.tuned_kernel
    return [
        candidate("wsss99.thm5.2", _LEARNED_BIAS if has_bias else tuned),
        candidate("improved.margin-bias" if has_bias else "improved.margin", tuned),
    ]


def _compression(trained: Trained) -> Candidate:
    name, size = "compression", len(trained.data.points)
    if not trained.fitted_here:
        return Candidate(name, obstacle=_NOT_REBUILT, compared=False)
    if trained.tuned_kernel:
        return Candidate(name, obstacle=trained.tuned_kernel, compared=False)
    if trained.support is None:
        return Candidate(name, obstacle="It needs the hard-margin classifier, which support points rebuild.")
    if trained.support == size:
        return Candidate(name, obstacle="Every example is a support point, so none is left to check it on.")
    remark = (
        f"Rebuilt from {trained.support:,} support points, and right on the other {size - trained.support:,}."
    )
    return Candidate(name, {"m": size, "k": trained.support}, remark=remark)


def _rademacher(trained: Trained, log_two_over_delta: float) -> Candidate:
    name, function, points = "rademacher-margin", trained.function, trained.data.points
    if trained.tuned_kernel:
        return Candidate(name, obstacle=trained.tuned_kernel, compared=False)
    margins, trace = trained.margins, function.kernel.trace_above(points)
    choice = rademacher.choose(margins.each, margins.squared_norm, function.bias, trace, log_two_over_delta)
    inputs = {
        "m": len(points),
        "trace": decimal_above(choice.trace, 12),
        "gamma": choice.gamma,
        "loss": decimal_above(choice.loss, 12),
    }
    grids = "margins" if function.bias is None else "margins and scales of the bias"
    remark = f"Ramp loss {decimal_above(choice.loss, 3)} at the best of a fixed grid of {grids}."
    return Candidate(name, inputs, remark=remark, share=choice.share)


def _test_set(trained: Trained, test: Holdout) -> Candidate:
    name, size, errors = "test-set", len(test.data.points), test.errors
    overlap = repeats.overlap(trained.data.points, test.data.points)
    seen = int(np.count_nonzero(overlap.seen))
    if overlap.beyond_chance:
        fault = (
            "Every test example is a training example"
            if seen == size
            else f"{seen:,} of the {size:,} test examples are training examples, more than chance explains"
        )
        return Candidate(name, obstacle=f"{fault}. The bound needs fresh ones.")
    remark = f"{counted(errors, 'error')} in {size:,} test examples."
    if seen > _SHARED_BY_ACCIDENT and not overlap.discrete:
        # Leaving out successes only raises the bound, so it holds whether or not they were fresh.
        size = max(size - seen, errors, 1)
        remark += f" {seen:,} of them also occur in the training data, and are not counted as successes."
    elif seen:
        remark += f" {seen:,} of them also occur in the training data: check that they were drawn afresh."
    return Candidate(name, {"n": size, "k": errors}, remark=remark)


def _dimensions(trained: Trained, spectrum: Callable[[], Spectrum]) -> list[Candidate]:
    """The V_gamma dimension of the unit ball on the sample, at the classifier's margin."""
    has_bias = trained.function.bias is not None
    names = (
        ("ep99.thm3-bias", "improved.vgamma-bias")
        if has_bias
        else ("ep99.sec4.1", "improved.vgamma-empirical")
    )
    obstacle = _margin_obstacle(trained)
    inputs: list[dict[str, Any]] = [{}, {}]
    if not obstacle:
        full = {**_margin_inputs(trained, spectrum), "A": 1}
        scale = {"A": 1, "gamma": full["gamma"]}
        # Section 4.1 of EP99 puts the sample's largest eigenvalue in the place of M^2.
        with_bias = {"M": decimal_above(root_above(Fraction(spectrum().upper[0])), 15), **scale}
        inputs = [with_bias, with_bias] if has_bias else [{"eigenvalues": spectrum(), **scale}, full]
    return [
        Candidate(name, given, obstacle, compared=False, is_error_bound=False)
        for name, given in zip(names, inputs)
    ]


@dataclass(frozen=True)
class BoundRow:
    """One of the catalogue's bounds for a classifier: a row of `Certification.bounds`.

    Attributes:
        name: The entry of the catalogue.
        status: "ok", "vacuous", "hypothesis-failed" (it does not apply) or "unknown".
        value: An enclosure of the bound, if it applies.
        reason: Why it does not apply or is vacuous, or how its inputs were found.
        inputs: With these, `bound(name).evaluate(**inputs)` gives it again.
        is_error_bound: False for a bound on the V_gamma dimension.

    >>> row = sb.certify([[2], [3], [-2], [-4]], [1, 1, 0, 0]).bounds[1]
    >>> row.name, row.status
    ('improved.margin', 'vacuous')
    """

    name: str
    status: str
    value: Enclosure | None
    reason: str
    inputs: Mapping[str, Any]
    is_error_bound: bool
    _evaluation: Any = None

    def to_json(self) -> dict[str, Any]:
        """The row as `symbounds certify --json` prints it.

        >>> sb.certify([[2], [-2]], [1, 0]).bounds[0].to_json()["kind"]
        'error'
        """
        evaluation = self._evaluation.to_json() if self._evaluation else {}
        return {
            "name": self.name,
            "status": self.status,
            "value": self.value and self.value.to_json(),
            "kind": "error" if self.is_error_bound else "dimension",
            "reason": self.reason,
            "inputs": {name: str(value) for name, value in self.inputs.items() if name != "eigenvalues"},
            **{key: evaluation[key] for key in ("details", "rests_on") if key in evaluation},
        }


def evaluate_row(candidate: Candidate, delta: Term, size: int, *, parts: int = 1) -> BoundRow:
    """The row at one of `parts` equal shares of delta, for a sample of `size` examples."""
    name, is_error_bound = candidate.name, candidate.is_error_bound
    if candidate.obstacle:
        return BoundRow(name, "hypothesis-failed", None, candidate.obstacle, {}, is_error_bound)
    progress.report(f"Evaluating {name}")
    inputs = dict(candidate.inputs)
    if is_error_bound:
        divisor = parts / candidate.share
        inputs["delta"] = show(delta if divisor == 1 else delta / as_term(divisor))
    evaluation = bound(name).evaluate(**inputs)
    status, value, reason = evaluation.status, evaluation.value, candidate.remark
    if value is None:
        reason = evaluation.reason
    elif not is_error_bound and value.upper >= size:
        status, reason = "vacuous", f"No more than the {size:,} examples can be shattered in any case."
    elif status == "vacuous":
        reason = f"{_why_vacuous(evaluation.details, size)} {reason}".strip()
    return BoundRow(name, status, value, reason, inputs, is_error_bound, evaluation)


def _why_vacuous(details: Mapping[str, Any], size: int) -> str:
    for name in ("U", "u"):  # the log2 of a covering number
        if name in details:
            bits = decimal_above(Enclosure.of(details[name]).upper, 3)
            return f"At this margin the cover takes {bits} bits: too many for {size:,} examples."
    return f"At {size:,} examples its terms add up to 1 or more."
