"""The inputs of the Rademacher margin bound, for a margin and a bias that were chosen from the data.

The bound holds for a margin gamma that is fixed in advance. So delta is shared over a grid of margins that
depends on nothing, and the best one may then be picked. A bias b is the weight of one more feature with a
constant value c: f + b has the squared norm ||f||^2 + b^2/c^2 in the kernel k + c^2. Delta is shared over
a grid of c as well.
"""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from symbounds.gram.rounding import next_down, next_up, root_above, sum_above, up
from symbounds.readers.dataset import Floats

_STEPS_AN_OCTAVE = 4
_NEGLIGIBLE_OCTAVES = 4  # a constant c this far below the typical sqrt(k(x, x)) adds next to no trace
_MAX_EXPONENT = 400  # of c, so that c^2 stays a float


class Choice(NamedTuple):
    gamma: Fraction
    loss: Fraction  # an upper bound on the mean ramp loss at gamma
    trace: Fraction
    share: Fraction  # of delta


def share(index: int) -> Fraction:
    """These sum to 1 over all the integers."""
    return Fraction(2, 3 * (abs(index) + 1) * (abs(index) + 2))


def grid_margin(index: int) -> Fraction:
    """..., 7/8, 1, 5/4, 3/2, 7/4, 2, 5/2, ..."""
    octave, step = divmod(index, _STEPS_AN_OCTAVE)
    return Fraction(2) ** octave * (1 + Fraction(step, _STEPS_AN_OCTAVE))


def choose(
    margins: Floats, squared_norm: Fraction, bias: float | None, trace: Fraction, log_two_over_delta: float
) -> Choice:
    """The best point of the grid. `margins` bound y (f(x) + b) from below."""
    size, bias_share = len(margins), Fraction(1)
    if bias is not None:
        # (||f||^2 + b^2/c^2) (trace + m c^2) is least at this c; a far smaller one would gain nothing.
        negligible = _log2(trace / size) / 2 - _NEGLIGIBLE_OCTAVES
        ideal = _log2(Fraction(bias) ** 2 * trace / (size * squared_norm)) / 4 if bias else negligible
        exponent = min(round(max(ideal, negligible)), _MAX_EXPONENT)
        constant = Fraction(4) ** exponent
        squared_norm, trace = squared_norm + Fraction(bias) ** 2 / constant, trace + size * constant
        bias_share = share(exponent)
    norm = root_above(squared_norm)

    def at(index: int) -> Choice:
        gamma = grid_margin(index)
        with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
            reached = np.where(margins > 0, next_down(margins / up(norm * gamma)), 0)
        loss = sum_above(next_up(1 - np.maximum(reached[reached < 1], 0))) / size
        return Choice(gamma, min(loss, Fraction(1)), trace, bias_share * share(index))

    def estimate(index: int) -> float:
        gamma = float(grid_margin(index) / unit)
        confidence = math.sqrt((log_two_over_delta - math.log(bias_share * share(index))) / (2 * size))
        return (
            float(np.clip(1 - relative / gamma, 0, 1).mean()) + 2 / (math.sqrt(size) * gamma) + 3 * confidence
        )

    unit = root_above(trace / size)  # the typical length of an example
    with np.errstate(over="ignore"):
        relative = np.clip(margins / up(norm * unit), 0, 1e100)
    # Below the first of these the complexity term is above 1, and above the last the loss is near 1.
    first, last = (round(_STEPS_AN_OCTAVE * _log2(x) / 2) for x in (trace / size**2, 16 * trace / size))
    return at(min(range(first, last + 1), key=estimate))


def _log2(value: Fraction) -> float:
    return math.log2(value.numerator) - math.log2(value.denominator)
