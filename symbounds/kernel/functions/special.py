"""The error function."""

from collections.abc import Sequence

from flint import arb, fmpq

from symbounds.kernel.functions.row import (
    INSIDE_UNIT,
    Function,
    Implication,
    entire,
    exp,
    positive,
    rising,
    sqrt,
)
from symbounds.kernel.intervals import Interval
from symbounds.kernel.limits import SLOW_SPECIAL_BITS
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, PI, Term, call


def _erfc(x: Interval) -> Interval:
    return x.negated().image(lambda end: arb(-end).erfc(), Interval(fmpq(0), fmpq(2), True, True))


def _gaussian_tail(x: Term) -> Sequence[Implication]:
    """Under the integral of exp(-t^2) from x on, t/x > 1."""
    return [Implication(positive(x), [Fact(exp(-(x**2)) / (x * sqrt(PI)) - call("erfc", x), True)])]


ROWS = {
    "erf": Function(
        rising("erf", INSIDE_UNIT),
        meaning=lambda x: 1 - call("erfc", x),
        slow_bits=SLOW_SPECIAL_BITS,
        **entire("erf"),
    ),
    "erfc": Function(
        _erfc,
        derivative=lambda x: [-2 * exp(-(x**2)) / sqrt(PI)],
        facts=_gaussian_tail,
        rewrite=lambda known, x: ONE if known.constant(x) == 0 else None,
        slow_bits=SLOW_SPECIAL_BITS,
        **entire("erfc"),
    ),
}
