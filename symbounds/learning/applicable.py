"""Which of the catalogue's bounds apply to a classifier, and with what inputs.

The list of candidates, and so the share of delta that each gets in `best`, follows from how `certify` was
called and never from the sample. A candidate that the sample then rules out still takes its share.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from symbounds.gram.rounding import root_above
from symbounds.gram.spectrum import Spectrum
from symbounds.learning import rademacher
from symbounds.learning.duality import Fit
from symbounds.learning.rows import Candidate
from symbounds.learning.selection import Search
from symbounds.learning.trained import Trained
from symbounds.numeric.enclosure import decimal_above
from symbounds.readers.dataset import Dataset

_LEARNED_BIAS = "The theorem needs a threshold that is fixed in advance, and this model learned its bias."
_NOT_REBUILT = "The model was fitted on the whole sample, not rebuilt from its support points alone."


def candidates(
    trained: Trained, spectrum: Callable[[], Spectrum], test: list[Candidate], log_two_over_delta: float
) -> list[Candidate]:
    rademacher_row = _rademacher(trained, log_two_over_delta)
    if trained.fit and trained.search:
        return [
            support_count(trained.fit, trained.search, trained.data, trained.tuned_kernel),
            rademacher_row,
            *test,
        ]
    margin_rows = _margin_bounds(trained, spectrum)
    return [*margin_rows, _compression(trained), rademacher_row, *test, *_dimensions(trained, spectrum)]


def support_count(
    fit: Fit, search: Search, data: Dataset, tuned_kernel: str, *, margin: bool = True
) -> Candidate:
    """Of the error; or, without `margin`, of leaving the fit's tube by more than its drift."""
    name, size = "support-count", fit.size
    if tuned_kernel:
        return Candidate(name, obstacle=tuned_kernel, compared=False)
    gap = f"the duality gap is at most {decimal_above(fit.gap, 2)}"
    if margin and fit.drift > 1:  # then a safe example could be an error
        why = f"The fit is not certified to be near enough to the optimum: {gap}."
        return Candidate(name, obstacle=why if search.timed_out else f"{why} A smaller C would narrow it.")
    where = "on or inside the margin" if margin else "on or outside the tube of the fit"
    remark = f"At most {fit.kept:,} examples lie {where}; {gap}."
    if size < len(data.points):
        remark += f" In the time, it was fitted on {size:,} examples only."
    if search.candidates > 1:
        remark += f" Delta is shared among {search.candidates:,} candidates."
    return Candidate(name, {"m": size, "k": fit.kept}, remark=remark, share=Fraction(1, search.candidates))


def _margin_obstacle(trained: Trained) -> str:
    if trained.separated:
        return ""
    if trained.errors:
        return "It needs a margin above 0, and the classifier makes training errors."
    return "It needs a margin above 0, and none could be certified."


def _margin_inputs(trained: Trained, spectrum: Callable[[], Spectrum]) -> dict[str, Any]:
    assert trained.margins and trained.margins.least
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
    assert margins is not None
    choice = rademacher.choose(margins.each, margins.squared_norm, function.bias, trace, log_two_over_delta)
    inputs = {
        "m": len(points),
        "trace": decimal_above(choice.trace, 12),
        "gamma": choice.gamma,
        "loss": decimal_above(choice.loss, 12),
    }
    grids = "margins" if function.bias is None else "margins and scales of the bias"
    remark = f"Ramp loss {decimal_above(choice.loss, 3)} at the best of a fixed grid of {grids}."
    kernels = trained.search.kernels if trained.search else 1
    return Candidate(name, inputs, remark=remark, share=choice.share / kernels)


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
        Candidate(name, given, obstacle, compared=False, kind="dimension")
        for name, given in zip(names, inputs)
    ]
