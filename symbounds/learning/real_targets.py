"""The rows of a regression: the expected loss, the chance of leaving a tube, and the V_gamma dimension."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from symbounds.errors import option
from symbounds.gram.kernels import Gaussian, Linear
from symbounds.gram.rounding import down, root_above
from symbounds.gram.spectrum import LazySpectrum
from symbounds.learning import baseline, rademacher
from symbounds.learning.applicable import support_count
from symbounds.learning.certification import Regression, Summary
from symbounds.learning.holdout import Freshness
from symbounds.learning.loss import Loss, distances_above, power_above, written
from symbounds.learning.request import Request
from symbounds.learning.rows import Candidate
from symbounds.learning.trained import Trained
from symbounds.numeric.enclosure import decimal_above
from symbounds.readers.dataset import Floats
from symbounds.readers.labels import targets_of

DIMENSION_ROWS = ("ep99.thm2", "improved.vgamma", "ep99.sec4.1", "improved.vgamma-empirical")

_DIGITS = 12
_NOT_OUR_FIT = (
    "It needs the minimiser of a problem with a penalised bias, and this model was fitted elsewhere."
)


class Predicted(NamedTuple):
    """Targets, and enclosures of what was predicted for them, before clipping."""

    targets: Floats
    lower: Floats
    upper: Floats

    def outside(self, tube: Fraction) -> int:
        """At least the number that are farther than `tube` from their targets, clipped or not."""
        return int(np.count_nonzero(distances_above(*self) > down(tube)))


Tested = tuple[Freshness, Predicted]


def table(
    request: Request, trained: Trained, spectrum: LazySpectrum, test: Tested | None, summary: Summary
) -> tuple[list[Candidate], Summary]:
    loss, fit = request.loss, trained.fit
    assert loss is not None
    training, tube = Predicted(targets_of(trained.data), trained.lower, trained.upper), loss.tube
    kept = Candidate("support-count", obstacle=_NOT_OUR_FIT, compared=False)
    inputs: dict[str, Any] = {}
    if fit and trained.search:
        reach = Fraction(fit.problem.tube) + fit.drift  # no safe example is farther from its target
        tube = tube if reach <= tube else Fraction(decimal_above(reach, 4))
        kept = support_count(fit, trained.search, trained.data, trained.tuned_kernel, margin=False)
        inputs = {**kept.inputs, "safe_loss": _above(loss.at(reach)), "M": _above(loss.greatest)}
    held_out = test_rows(loss, tube, test) if test else []
    rows = [
        replace(kept, name="support-count-loss", inputs=inputs, kind="loss"),
        _rademacher(loss, trained, training),
        *held_out[:1],
        replace(kept, kind="tube", compared=False),
        *held_out[1:],
        *_dimensions(request, loss, trained, spectrum),
    ]
    return rows, summarised(summary, loss, tube, training)


def summarised(summary: Summary, loss: Loss, tube: Fraction, training: Predicted) -> Summary:
    mean = decimal_above(loss.mean_above(*training), 6)
    return replace(
        summary,
        errors=training.outside(tube),
        baseline=baseline.of_targets(loss, training.targets),
        regression=Regression(loss, mean, written(tube) if tube else None),
    )


def test_rows(loss: Loss, tube: Fraction, test: Tested) -> list[Candidate]:
    """The row of the expected loss, and that of the tube."""
    fresh, predicted = test
    mean = loss.mean_above(*predicted)
    # All of the loss is laid on the examples that are not in doubt.
    size = max(fresh.size - fresh.doubted, 1)
    charged = min(mean * fresh.size / size, loss.greatest)
    inputs = {"n": size, "loss": _above(charged), "M": _above(loss.greatest)}
    remark = f"Mean loss {decimal_above(mean, 4)} on {fresh.size:,} test examples.{fresh.remark}"
    leaving = fresh.test_set(predicted.outside(tube), "departure")
    if not tube:
        leaving = Candidate("test-set", obstacle=f"It needs the width of a tube. Pass {option('tube')}.")
    return [
        Candidate("test-loss", inputs, fresh.obstacle, remark, kind="loss"),
        replace(leaving, kind="tube", compared=False),
    ]


def _above(value: Fraction) -> str:
    return decimal_above(value, _DIGITS)


def _norm_above(trained: Trained, offset: float) -> Fraction:
    """Of f - offset, in the space of the kernel k + 1."""
    return root_above(trained.squared_norm + (Fraction(trained.function.bias or 0.0) - Fraction(offset)) ** 2)


def _rademacher(loss: Loss, trained: Trained, training: Predicted) -> Candidate:
    """For the ball around the middle of the range. Delta is shared over a fixed grid of its radii."""
    name, points = "rademacher-loss", trained.data.points
    if trained.tuned_kernel:
        return Candidate(name, obstacle=trained.tuned_kernel, compared=False, kind="loss")
    norm = _norm_above(trained, loss.middle) / loss.width
    index = 4 * math.floor(max(math.log2(norm.numerator) - math.log2(norm.denominator), -10))
    while rademacher.grid_margin(index) < norm:
        index += 1
    inputs = {
        "m": len(points),
        "loss": _above(loss.mean_above(*training)),
        "trace": _above(trained.function.kernel.trace_above(points) + len(points)),
        "A": _above(rademacher.grid_margin(index) * loss.width),
        "M": _above(loss.greatest),
        "mu": _above(loss.slope),
    }
    share = rademacher.share(index) / (trained.search.kernels if trained.search else 1)
    remark = "At the next radius of a fixed grid above the predictor's norm."
    return Candidate(name, inputs, remark=remark, kind="loss", share=share)


def _dimensions(request: Request, loss: Loss, trained: Trained, spectrum: LazySpectrum) -> list[Candidate]:
    """For the unclipped ball of radius ||f|| in the space of k + 1, where a bias is one more feature."""
    if request.gamma is None:
        why = f"It needs the scale of the dimension. Pass {option('gamma')}."
        return [Candidate(name, obstacle=why, compared=False, kind="dimension") for name in DIMENSION_ROWS]
    kernel, points = trained.function.kernel, trained.data.points
    norm = Fraction(_above(_norm_above(trained, 0.0)))
    radius = Fraction(_above(root_above(Fraction(float(kernel.diagonal_above(points).max())) + 1)))
    reach, power = Fraction(max(map(abs, loss.range))), written(loss.power)

    def ball(unit: Fraction) -> dict[str, Any]:
        """With the targets divided by `unit`, which changes no dimension."""
        assert request.gamma is not None
        bound = max(
            Fraction(1),
            power_above((reach + Fraction(_above(norm / unit)) * unit * radius) / unit, loss.power),
        )
        scale = written(request.gamma)
        gamma = scale if unit == 1 else f"({scale})/({written(unit)})^({power})"
        return {"A": _above(norm / unit), "gamma": gamma, "p": power, "B": _above(bound)}

    space: dict[str, Any] = {"R": _above(radius)}
    if isinstance(kernel, Linear):
        space["D"] = points.shape[1] + 1
    plain, eigenvalues = ball(Fraction(1)), {"eigenvalues": spectrum.with_bias()}
    inputs = (
        space | ball(reach),
        space | plain,
        eigenvalues | plain,
        eigenvalues | plain | {"m": len(points)},
    )
    scope = "" if isinstance(kernel, Gaussian) else "For inputs no longer than the sample's longest."
    remarks = (f"With the targets rescaled to [-1, 1]. {scope}".strip(), scope, "", "")
    return [
        Candidate(name, given, remark=remark, compared=False, kind="dimension")
        for name, given, remark in zip(DIMENSION_ROWS, inputs, remarks)
    ]
