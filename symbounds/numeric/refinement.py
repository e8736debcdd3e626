"""Raising the precision until a ball is narrow enough or a comparison is settled."""

import numbers
from collections.abc import Callable
from typing import Any, TypeVar

from flint import arb, fmpq

from symbounds.errors import InputError
from symbounds.kernel.limits import TooLarge, Undecided, check_time, precision
from symbounds.kernel.points import TRUE_AT
from symbounds.numeric.enclosure import Enclosure, bits_for

MAX_DIGITS = 100_000
MAX_LOST_BITS = 2**19  # to cancellation: about 158,000 digits
_MAX_EXPONENT_BITS = 2**17  # writing a longer exponent in decimal takes seconds
_FIRST_SPARE_BITS = 40  # beyond those that the digits need
_FLOAT_ACCURACY_BITS = 50
PRECISIONS = (128, 512, 2048, 8192, 32768)  # the bits at which a comparison is tried

Answer = TypeVar("Answer")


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
            if is_last and value.is_finite():
                raise TooWide(Enclosure.of(value, digits))
            if is_last:
                raise Undecided("no finite value")
        check_time()
        spare = min(max(3 * spare, needed // 4), MAX_LOST_BITS)


def decided(attempt: Callable[[int], Answer | None], precisions: tuple[int, ...] = PRECISIONS) -> Answer:
    """The first answer that `attempt` gives at a rising number of bits."""
    for bits in precisions:
        check_time()
        try:
            answer = attempt(bits)
        except TooLarge:
            raise
        except Undecided:
            continue
        if answer is not None:
            return answer
    raise Undecided(f"{precisions[-1]} bits do not settle a comparison")


def compare(left: Any, op: str, right: Any) -> bool | None:
    """Whether a relation holds between balls or exact numbers. None if the balls are too wide to tell."""
    ruled_out = {-1: left >= right, 0: left != right, 1: left <= right}  # Arb's comparisons mean "certainly"
    outcomes = {sign in TRUE_AT[op] for sign in ruled_out if not ruled_out[sign]}
    return outcomes.pop() if len(outcomes) == 1 else None


def float_log(positive: Callable[[int], Any]) -> float:
    """The natural logarithm of a positive quantity, which may itself lie far outside the floats."""

    def attempt(bits: int) -> float | None:
        with precision(bits):
            ball = arb(positive(bits))
            return float(ball.log()) if ball.rel_accuracy_bits() > _FLOAT_ACCURACY_BITS else None

    return decided(attempt)


def least(
    passes: Callable[[int], bool], first: int, last: int | None = None, guess: int | None = None
) -> int:
    """The least integer from `first` on that passes a test which all greater ones pass too.

    `last` is known to pass, and is not tried. The steps from `guess` double until they bracket the
    answer, so a right guess costs two tests.
    """
    failing, passing = first - 1, last
    trial, stride = (first if guess is None else guess), 1
    while passing is None or passing - failing > 1:
        if passing is not None and not failing < trial < passing:
            trial, stride = (failing + passing) // 2, 0  # from here on, only bisect
        if passes(trial):
            passing, trial = trial, trial - stride
        else:
            failing, trial = trial, trial + stride
        stride *= 2
    return passing
