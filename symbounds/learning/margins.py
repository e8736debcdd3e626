"""The certified margins of a function on the training examples."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce

import numpy as np
from flint import arb

from symbounds.gram.kernels import Precomputed
from symbounds.gram.rounding import root_above, sum_above
from symbounds.kernel.limits import precision
from symbounds.learning.expansion import Expansion
from symbounds.numeric import Enclosure
from symbounds.numeric.enclosure import bits_for
from symbounds.readers.dataset import Floats

DIGITS = 30

_MAX_BALLS = 300_000  # kernel values in Arb, about a second; past this, floats give the digits
_FEATURES_A_BALL = 200  # an inner product this long costs as much as one more kernel value
_PRECISIONS = (bits_for(DIGITS) + 80, 1000)


@dataclass(frozen=True, eq=False)
class Margins:
    each: Floats  # lower bounds on y (f(x) + b)
    squared_norm: Fraction  # an upper bound on ||f||^2, above 0
    least: Enclosure | None  # min y (f(x) + b) / ||f||; None if f cannot be told from 0

    @property
    def separated(self) -> bool:
        return self.least is not None and self.least.lower > 0


def margins_within(
    low: Floats, high: Floats, signs: Floats, squared_norm: tuple[Fraction, Fraction]
) -> Margins:
    """From enclosures of the function's values and of its squared norm."""
    lower, upper = np.where(signs > 0, low, -high), np.where(signs > 0, high, -low)
    norm_lower, norm_upper = squared_norm
    least = None
    if norm_lower > 0:
        with precision(128):
            # Ends, not one ball: the norm's relative width may be large.
            norms = [arb(end.numerator) / end.denominator for end in (norm_lower, norm_upper)]
            ratios = [
                Enclosure.of(arb(float(end.min())) / norm.sqrt()) for end in (lower, upper) for norm in norms
            ]
        least = Enclosure.between(min(r.lower for r in ratios), max(r.upper for r in ratios), DIGITS)
    return Margins(lower, norm_upper, least)


def certify_margins(
    function: Expansion, points: Floats, signs: Floats, values: tuple[Floats, Floats]
) -> Margins:
    """From the function's `values` in floats, and the least margin again in Arb, where that is quick."""
    low, high = values
    margins = margins_within(low, high, signs, function.squared_norm(points))
    least = margins.least
    # Those that may have the least margin.
    contenders = np.flatnonzero(margins.each <= np.where(signs > 0, high, -low).min())
    if _affordable(function, len(contenders)):
        for bits in _PRECISIONS:
            with precision(bits):
                signed = (
                    value * sign
                    for value, sign in zip(function.balls(points[contenders]), signs[contenders].tolist())
                )
                ball = reduce(arb.min, signed) / _squared_norm_ball(function).sqrt()
            if ball.is_finite():
                least = Enclosure.of(ball, DIGITS)
                if ball.rel_accuracy_bits() >= bits_for(DIGITS):
                    break
    return replace(margins, least=least)


def margin_ceiling(dual: Expansion, points: Floats) -> Fraction:
    """No function without a bias has a margin above this, if `dual` has weights a_i y_i with a_i >= 0.

    For a unit f with margin g, g sum a_i <= <f, dual> <= ||dual||.
    """
    squared_norm = dual.squared_norm(points)[1]
    if _affordable(dual, 0):
        with precision(_PRECISIONS[0]):
            squared_norm = min(squared_norm, Enclosure.of(_squared_norm_ball(dual)).upper)
    return root_above(squared_norm) / -sum_above(-np.abs(dual.weights))


def _squared_norm_ball(function: Expansion) -> arb:
    values = Expansion(function.kernel, function.centres, function.weights).balls(function.centres)
    return sum((value * weight for value, weight in zip(values, function.weights.tolist())), arb(0))


def _affordable(function: Expansion, points: int) -> bool:
    """Whether Arb is quick enough, and can do better: no precision narrows a precomputed entry."""
    centres, features = function.centres.shape
    work = (points + centres) * (centres + features) * (1 + features // _FEATURES_A_BALL)
    return work <= _MAX_BALLS and not isinstance(function.kernel, Precomputed)
