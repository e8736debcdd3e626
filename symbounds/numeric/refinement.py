"""Raising the precision until a ball is narrow enough."""

import numbers
from collections.abc import Callable

from flint import arb, fmpq

from symbounds.errors import InputError
from symbounds.kernel.limits import TooLarge, Undecided, check_time
from symbounds.numeric.enclosure import Enclosure, bits_for

MAX_DIGITS = 100_000
MAX_LOST_BITS = 2**19  # to cancellation: about 158,000 digits
_MAX_EXPONENT_BITS = 2**17  # writing a longer exponent in decimal takes seconds
_FIRST_SPARE_BITS = 40


class TooWide(Undecided):
    """The value is defined and lies in `enclosure`, which could not be made narrow enough."""

    def __init__(self, enclosure: Enclosure) -> None:
        super().__init__(enclosure)
        self.enclosure = enclosure

    def __str__(self) -> str:
        if 0 in self.enclosure:
            return f"the value lies in {self.enclosure}, and cannot be told from 0"
        return f"the value is known no better than {self.enclosure}"


def check_digits(digits: int) -> int:
    if isinstance(digits, bool) or not isinstance(digits, numbers.Integral) or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"The number of digits must be a whole number from 1 to {MAX_DIGITS:,}.")
    return int(digits)


def _exponent_bits(ball: arb) -> int:
    return max(part.man_exp()[1].bit_length() for part in (ball.mid(), ball.rad()))


def refine(compute: Callable[[int], fmpq | arb], digits: int) -> Enclosure:
    """Calls `compute(bits)` with rising precision until its relative width is well below 10^-digits.

    Raises Undecided if that never happens, and lets every other exception through.
    """
    digits = check_digits(digits)
    needed, spare = bits_for(digits) + 2, _FIRST_SPARE_BITS
    while True:
        is_last = spare >= MAX_LOST_BITS
        try:
            value = compute(needed + spare)
        except Undecided as failure:
            if is_last or isinstance(failure, TooLarge):
                raise
        else:
            if isinstance(value, arb) and value.is_finite() and _exponent_bits(value) > _MAX_EXPONENT_BITS:
                raise TooLarge("the value's exponent is too long to write")
            if not isinstance(value, arb) or value.is_finite() and value.rel_accuracy_bits() >= needed:
                return Enclosure.of(value, digits)
            if is_last:
                raise (
                    TooWide(Enclosure.of(value, digits))
                    if value.is_finite()
                    else Undecided("no finite value")
                )
        check_time()
        spare = min(max(3 * spare, needed // 4), MAX_LOST_BITS)
