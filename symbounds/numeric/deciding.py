"""Raising the precision until a question is settled, and finding the least integer that passes a test."""

from collections.abc import Callable
from typing import Any, TypeVar

from flint import arb

from symbounds.kernel.limits import TooLarge, Undecided, check_time, precision

Answer = TypeVar("Answer")

PRECISIONS = (128, 512, 2048, 8192, 32768)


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


def float_log(positive: Callable[[int], Any]) -> float:
    """The natural logarithm of a positive quantity, which may itself lie far outside the floats."""

    def attempt(bits: int) -> float | None:
        with precision(bits):
            ball = arb(positive(bits))
            return float(ball.log()) if ball.rel_accuracy_bits() > 50 else None

    return decided(attempt)


def least(
    passes: Callable[[int], bool], first: int, last: int | None = None, guess: int | None = None
) -> int:
    """The least integer from `first` on that passes a test which all greater ones pass too.

    `last` is known to pass, and is not tried. A right `guess` costs two tests.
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
