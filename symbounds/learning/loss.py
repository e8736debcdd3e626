"""The loss of a real prediction, max(0, |y - f| - tube)^power, once f is clipped to the range of y."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb

from symbounds.gram.rounding import down, next_up, sum_above
from symbounds.kernel.limits import precision
from symbounds.numeric import Enclosure
from symbounds.numeric.enclosure import decimal_above
from symbounds.readers.dataset import Floats, Range


@dataclass(frozen=True)
class Loss:
    range: Range
    power: Fraction
    tube: Fraction

    def __str__(self) -> str:
        base = f"max(0, |y - f(x)| - {written(self.tube)})" if self.tube else "|y - f(x)|"
        power = written(self.power)
        return base if self.power == 1 else f"{base}^({power})" if "/" in power else f"{base}^{power}"

    @property
    def width(self) -> Fraction:
        return Fraction(self.range.high) - Fraction(self.range.low)

    @property
    def middle(self) -> float:
        return (self.range.low + self.range.high) / 2

    @property
    def greatest(self) -> Fraction:
        return self.at(self.width)

    @property
    def slope(self) -> Fraction:
        """A Lipschitz constant in f. Clipping does not raise it."""
        return self.power * power_above(self.width - self.tube, self.power - 1)

    def at(self, distance: Fraction) -> Fraction:
        """An upper bound on the loss at this distance from the target."""
        return power_above(max(Fraction(0), min(distance, self.width) - self.tube), self.power)

    def mean_above(self, targets: Floats, lower: Floats, upper: Floats) -> Fraction:
        """For any values of f within these enclosures."""
        distances = distances_above(targets, np.clip(lower, *self.range), np.clip(upper, *self.range))
        excess = distances - down(self.tube)
        excess = next_up(excess[excess > 0])  # a difference of floats has the right sign
        if not len(excess):
            return Fraction(0)
        if self.power == 1:
            return min(sum_above(excess) / len(targets), self.greatest)
        with precision(64):
            power = _ball(self.power)
            total = Enclosure.of(sum((arb(value) ** power for value in excess.tolist()), arb(0))).upper
        return min(total / len(targets), self.greatest)

    def estimates(self, targets: Floats, values: Floats) -> Floats:
        """Uncertified losses, as shares of the greatest."""
        excess = np.maximum(np.abs(targets - np.clip(values, *self.range)) - float(self.tube), 0)
        return (excess / float(self.width - self.tube)) ** float(self.power)


def distances_above(targets: Floats, lower: Floats, upper: Floats) -> Floats:
    """Upper bounds on |y - f|, for f within these enclosures."""
    return next_up(np.maximum(upper - targets, targets - lower))


def power_above(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator == 1:
        return base**exponent.numerator
    with precision(128):
        return Enclosure.of(_ball(base) ** _ball(exponent)).upper if base else base


def written(value: Fraction) -> str:
    """Exactly: as a decimal if that is short, or else as a fraction."""
    decimal = decimal_above(value, 17)
    return decimal if Fraction(decimal) == value else str(value)


def _ball(value: Fraction) -> arb:
    return arb(value.numerator) / value.denominator
