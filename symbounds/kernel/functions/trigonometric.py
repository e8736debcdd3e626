"""The circular functions and their inverses. The addition formulas are in algebra.py."""

from collections.abc import Callable, Sequence

from flint import arb, fmpq

from symbounds.kernel.functions.row import (
    Evaluation,
    Function,
    Implication,
    Simplifier,
    Undefined,
    Value,
    entire,
    nonzero,
    positive,
)
from symbounds.kernel.intervals import UNIT, Interval
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import PI, ZERO, Term, call


def _wave(x: Interval, value: Callable[[arb], arb], crest: fmpq) -> Interval:
    """sin or cos, with a crest at pi * crest. Between a crest and a trough it is strictly monotone."""
    if not x.bounded or x.hi - x.lo > 7:
        return UNIT
    first, last = Interval.of(value(arb(x.lo))), Interval.of(value(arb(x.hi)))
    result = first._replace(lo_open=x.lo_open, hi_open=x.lo_open)
    result = result.join(last._replace(lo_open=x.hi_open, hi_open=x.hi_open))
    half_turns = x.times(Interval.of(1 / arb.pi())).plus(Interval.of(-crest))
    for shift, extreme in ((0, 1), (-1, -1)):
        turns = half_turns.plus(Interval.of(fmpq(shift))).times(Interval.of(fmpq(1, 2)))
        if not turns.integers().empty:
            result = result.join(Interval.of(fmpq(extreme)))
    return result.meet(UNIT)


def _sin(x: Interval) -> Interval:
    return _wave(x, arb.sin, fmpq(1, 2))


def _cos(x: Interval) -> Interval:
    return _wave(x, arb.cos, fmpq(0))


def _tan_value(at: Evaluation, term: Term) -> Value:
    if at.sign(call("cos", *term.args)) == 0:
        raise Undefined(term, "tangent of an odd multiple of pi/2")
    return arb(at.value(term.args[0])).tan()


def _atan(x: Interval) -> Interval:
    right_angle = Interval.of(arb.pi() / 2).hi
    return x.image(lambda end: arb(end).atan(), Interval(-right_angle, right_angle, True, True))


def _atan_facts(x: Term) -> Sequence[Implication]:
    gap = PI / 2 - call("atan", x) - call("atan", 1 / x)
    return [Implication(positive(x), [Fact(gap), Fact(-gap)])]


def _atan_rewrite(known: Simplifier, x: Term) -> Term | None:
    value = known.constant(x)
    return ZERO if value == 0 else PI / 4 if value == 1 else None


ROWS = {
    "sin": Function(_sin, derivative=lambda x: [call("cos", x)], parity=-1, **entire("sin")),
    "cos": Function(_cos, derivative=lambda x: [-call("sin", x)], parity=1, **entire("cos")),
    "tan": Function(
        lambda x: _sin(x).times(_cos(x).inverse()),
        lambda x: nonzero(call("cos", x)),
        meaning=lambda x: call("sin", x) / call("cos", x),
        value=_tan_value,
        quick=arb.tan,
    ),
    "atan": Function(
        _atan,
        derivative=lambda x: [1 / (1 + x**2)],
        facts=_atan_facts,
        parity=-1,
        rewrite=_atan_rewrite,
        **entire("atan"),
    ),
}
