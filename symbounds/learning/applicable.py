"""Which of the catalogue's bounds a classifier gets, and with what inputs.

The list of candidates, and so the share of delta that each gets in `best`, follows from how `certify` was
called and never from the sample. A candidate that the sample then rules out still takes its share.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from symbounds.gram.rounding import root_above
from symbounds.gram.spectrum import Spectrum
from symbounds.learning import rademacher, repeats
from symbounds.learning.trained import Subject
from symbounds.numeric.decimals import decimal_above
from symbounds.readers.dataset import Dataset

_LEARNED_BIAS = "The theorem needs a threshold that is fixed in advance, and this model learned its bias."
_NOT_REBUILT = "The model was fitted on the whole sample, not rebuilt from its support points alone."


_SHARED_BY_ACCIDENT = 2  # real data with no other repeats often has a pair or two


class Holdout(NamedTuple):
    data: Dataset
    errors: int


@dataclass(frozen=True)
class Candidate:
    name: str
    inputs: Mapping[str, Any] = field(default_factory=dict)  # all but delta
    obstacle: str = ""  # why it does not apply
    remark: str = ""
    compared: bool = True  # takes a share of delta in `best`
    is_error_bound: bool = True
    share: Fraction = Fraction(1)  # what its own union bound leaves of its delta


def candidates(
    subject: Subject, spectrum: Callable[[], Spectrum], test: Holdout | None, surprise: float
) -> list[Candidate]:
    """`surprise` is about ln(2/delta)."""
    found = [*_margin_bounds(subject, spectrum), _compression(subject), _rademacher(subject, surprise)]
    if test is not None:
        found.append(_test_set(subject, test))
    return found + _dimensions(subject, spectrum)


def _without_margin(subject: Subject) -> str:
    if subject.margins.separated:
        return ""
    if subject.errors:
        return "It needs a margin above 0, and the classifier makes training errors."
    return "It needs a margin above 0, and none could be certified."


def _margin_inputs(subject: Subject, spectrum: Callable[[], Spectrum]) -> dict[str, Any]:
    assert subject.margins.least is not None
    gamma = subject.margins.least.to_json()["lower"]
    return {"m": len(subject.data.points), "gamma": gamma, "eigenvalues": spectrum()}


def _margin_bounds(subject: Subject, spectrum: Callable[[], Spectrum]) -> list[Candidate]:
    has_bias = subject.function.bias is not None

    def candidate(name: str, ruled_out: str) -> Candidate:
        if ruled_out:
            return Candidate(name, obstacle=ruled_out, compared=False)
        if obstacle := _without_margin(subject):
            return Candidate(name, obstacle=obstacle)
        return Candidate(name, _margin_inputs(subject, spectrum))

    tuned = subject.tuned_kernel
    return [
        candidate("wsss99.thm5.2", _LEARNED_BIAS if has_bias else tuned),
        candidate("improved.margin-bias" if has_bias else "improved.margin", tuned),
    ]


def _compression(subject: Subject) -> Candidate:
    name, size = "compression", len(subject.data.points)
    if not subject.fitted_here:
        return Candidate(name, obstacle=_NOT_REBUILT, compared=False)
    if subject.tuned_kernel:
        return Candidate(name, obstacle=subject.tuned_kernel, compared=False)
    if subject.support is None:
        return Candidate(name, obstacle="It needs the hard-margin classifier, which support points rebuild.")
    if subject.support == size:
        return Candidate(name, obstacle="Every example is a support point, so none is left to check it on.")
    remark = (
        f"Rebuilt from {subject.support:,} support points, and right on the other {size - subject.support:,}."
    )
    return Candidate(name, {"m": size, "k": subject.support}, remark=remark)


def _rademacher(subject: Subject, surprise: float) -> Candidate:
    name, function, points = "rademacher-margin", subject.function, subject.data.points
    if subject.tuned_kernel:
        return Candidate(name, obstacle=subject.tuned_kernel, compared=False)
    margins, trace = subject.margins, function.kernel.trace_above(points)
    choice = rademacher.choose(margins.each, margins.squared_norm, function.bias, trace, surprise)
    inputs = {
        "m": len(points),
        "trace": decimal_above(choice.trace, 12),
        "gamma": choice.gamma,
        "loss": decimal_above(choice.loss, 12),
    }
    grids = "margins" if function.bias is None else "margins and scales of the bias"
    remark = f"Ramp loss {decimal_above(choice.loss, 3)} at the best of a fixed grid of {grids}."
    return Candidate(name, inputs, remark=remark, share=choice.share)


def _test_set(subject: Subject, test: Holdout) -> Candidate:
    name, size, errors = "test-set", len(test.data.points), test.errors
    overlap = repeats.overlap(subject.data.points, test.data.points)
    seen = int(np.count_nonzero(overlap.seen))
    if overlap.beyond_chance:
        fault = (
            "Every test example is a training example"
            if seen == size
            else f"{seen:,} of the {size:,} test examples are training examples, more than chance explains"
        )
        return Candidate(name, obstacle=f"{fault}. The bound needs fresh ones.")
    remark = f"{errors:,} error{'s' * (errors != 1)} in {size:,} test examples."
    if seen > _SHARED_BY_ACCIDENT and not overlap.discrete:
        # Leaving out successes only raises the bound, so it holds whether or not they were fresh.
        size = max(size - seen, errors, 1)
        remark += f" {seen:,} of them also occur in the training data, and are not counted as successes."
    elif seen:
        remark += f" {seen:,} of them also occur in the training data: check that they were drawn afresh."
    return Candidate(name, {"n": size, "k": errors}, remark=remark)


def _dimensions(subject: Subject, spectrum: Callable[[], Spectrum]) -> list[Candidate]:
    """The V_gamma dimension of the unit ball on the sample, at the classifier's margin."""
    has_bias = subject.function.bias is not None
    names = (
        ("ep99.thm3-bias", "improved.vgamma-bias")
        if has_bias
        else ("ep99.sec4.1", "improved.vgamma-empirical")
    )
    obstacle = _without_margin(subject)
    inputs: list[dict[str, Any]] = [{}, {}]
    if not obstacle:
        full = {**_margin_inputs(subject, spectrum), "A": 1}
        scale = {"A": 1, "gamma": full["gamma"]}
        # Section 4.1 of EP99 puts the sample's largest eigenvalue in the place of M^2.
        with_bias = {"M": decimal_above(root_above(Fraction(spectrum().upper[0])), 15), **scale}
        inputs = [with_bias, with_bias] if has_bias else [{"eigenvalues": spectrum(), **scale}, full]
    return [
        Candidate(name, given, obstacle, compared=False, is_error_bound=False)
        for name, given in zip(names, inputs)
    ]
