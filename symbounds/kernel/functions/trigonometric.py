"""The circular functions and their inverses. The addition formulas are in algebra.py."""

from collections.abc import Callable, Sequence

from flint import acb, arb, fmpq

from symbounds.kernel.functions.row import (
    Evaluation,
    Expansion,
    Function,
    Implication,
    Series,
    Simplifier,
    Undefined,
    Value,
    continued,
    entire,
    equal,
    monotone,
    nonzero,
    on_domain,
    positive,
    sqrt,
)
from symbounds.kernel.intervals import NONNEGATIVE, REALS, UNIT, Interval
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import PI, ZERO, Term, call, num

SINE_SQUARED = {0: fmpq(0), 2: fmpq(1, 4), 3: fmpq(1, 2), 4: fmpq(3, 4), 6: fmpq(1)}  # at n pi/12
_TWELFTHS = {square: n for n, square in SINE_SQUARED.items()}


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


def _within_one(x: Term) -> Sequence[Fact]:
    return [Fact(1 + x), Fact(1 - x)]


def _asin_series(at: Expansion, x: Term) -> Series:
    for fact in _within_one(x):
        at.positive(fact.term)
    return at.series(x).asin()


def _asin_rewrite(known: Simplifier, x: Term) -> Term | None:
    if x.op == "sin" and all(known.sign(PI / 2 + side * x.args[0], strict=False) > 0 for side in (1, -1)):
        return x.args[0]
    if x.op == "cos" and all(known.sign(gap, strict=False) > 0 for gap in (x.args[0], PI - x.args[0])):
        return PI / 2 - x.args[0]
    square = None if x.variables else known.constant(x**2)
    if square in _TWELFTHS and (side := known.sign(x, strict=False)):
        return num(side * _TWELFTHS[square], 12) * PI
    return None


def _asin_facts(x: Term) -> Sequence[Implication]:
    angle = call("asin", x)
    sides = [*equal(call("sin", angle), x), *equal(call("cos", angle), sqrt(1 - x**2))]
    return [Implication((), [*sides, Fact(PI / 2 - angle), Fact(PI / 2 + angle)])]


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
        **entire("atan", cuts=True),
    ),
    "asin": Function(
        monotone(arb.asin, UNIT, REALS),
        series=_asin_series,
        complex=continued(acb.asin, -1, 1),
        derivative=lambda x: [1 / sqrt(1 - x**2)],
        facts=_asin_facts,
        parity=-1,
        rewrite=_asin_rewrite,
        **on_domain(arb.asin, _within_one, lambda: [-PI / 2, PI / 2]),
    ),
    "acos": Function(
        monotone(arb.acos, UNIT, NONNEGATIVE, -1),
        meaning=lambda x: PI / 2 - call("asin", x),
        **on_domain(arb.acos, _within_one, lambda: [PI, ZERO]),
    ),
}
