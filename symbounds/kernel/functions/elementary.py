"""Arithmetic, powers, exponentials and logarithms, and the hyperbolic functions."""

import operator
from collections.abc import Callable, Sequence
from functools import reduce

from flint import acb, arb, fmpq

from symbounds.kernel.functions.row import (
    AT_LEAST_ONE,
    COMPLEX_NAN,
    INSIDE_UNIT,
    NAN,
    Evaluation,
    Expansion,
    Function,
    Series,
    Simplifier,
    Undefined,
    Value,
    by_sign,
    continued,
    entire,
    exp,
    ln,
    meromorphic,
    monotone,
    nonnegative,
    nonzero,
    on_domain,
    positive,
    rising,
    sqrt,
)
from symbounds.kernel.intervals import INF, NONNEGATIVE, POSITIVE, REALS, Interval
from symbounds.kernel.limits import INTERVAL_BITS
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, call, num

_MAX_MULTIPLIED = 64  # the highest power of a series that is taken by multiplying

_exp = rising("exp", POSITIVE)


def _fold(at: Evaluation, term: Term, operation: Callable[[Value, Value], Value]) -> Value:
    return reduce(lambda a, b: at.checked(operation(a, b)), map(at.value, term.args))


def _sum_value(at: Evaluation, term: Term) -> Value:
    first, second, *rest = term.args
    if second.op == "neg" and not rest:
        for power, other, side in ((first, second.args[0], 1), (second.args[0], first, -1)):
            if power.op == "exp" and other is ONE:
                return side * arb(at.value(power.args[0])).expm1()  # exp(t) - 1 with no cancellation
    return _fold(at, term, operator.add)


def _inverse_value(at: Evaluation, term: Term) -> Value:
    if at.sign(term.args[0]) == 0:
        raise Undefined(term, "division by zero")
    return 1 / at.value(term.args[0])


def _inverse_series(at: Expansion, x: Term) -> Series:
    at.nonzero(x)
    return at.series(x).inv()


def larger(a: Value, b: Value) -> Value:
    """Ball comparisons mean "certainly", so when neither holds both balls count."""
    return b if a <= b else a if b <= a else arb(a).max(arb(b))


def rational_power(base: fmpq, exponent: fmpq, exact_bits: int) -> fmpq | arb:
    """base^exponent for base >= 0 and exponent > 0: exact if it is rational and short."""
    if base in (0, 1):
        return base
    size = base.height_bits()
    if exponent.q <= size and size * exponent <= exact_bits:
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return root ** int(exponent.p)
    return arb(base) ** arb(exponent)


def _power(base: Interval, exponent: Interval) -> Interval:
    if exponent.lo != exponent.hi:
        if base.lo < 0:
            return REALS
        positive = _exp(_ln(base).times(exponent)) if base.hi > 0 else NONNEGATIVE
        if base.above_zero(strict=True):
            return positive
        return positive.join(Interval(fmpq(0), fmpq(0 if exponent.above_zero(strict=True) else 1)))
    p = exponent.lo
    if p <= 0:
        return _power(base, exponent.negated()).inverse() if p else Interval.of(fmpq(1))

    def signed_power(end: fmpq) -> fmpq | arb:
        size = rational_power(abs(end), p, 8 * INTERVAL_BITS)
        return -size if end < 0 else size

    if p.q == 1 and p.p % 2 == 1:
        return base.image(signed_power, REALS)
    base = base.magnitude() if p.q == 1 else base.meet(NONNEGATIVE)
    whole = POSITIVE if base.above_zero(strict=True) else NONNEGATIVE
    return REALS if base.empty else base.image(signed_power, whole)


def _power_domain(base: Term, exponent: Term) -> Sequence[Fact]:
    """The domain when the exponent is a plain number; otherwise nothing is said here."""
    if exponent.op != "num":
        return ()
    if exponent.data.q == 1:
        return nonzero(base) if exponent.data < 0 else ()
    return [Fact(base, exponent.data < 0)]


def _power_value(at: Evaluation, term: Term, base: Term, exponent: Term) -> Value:
    a, b = at.value(base), at.value(exponent)
    natural = isinstance(b, fmpq) and b.q == 1 and b > 0
    if natural and isinstance(a, arb) and not (a > 0 or a < 0):
        return arb(0, (a.abs_upper() ** arb(b)).abs_upper())  # Arb gives nan for a ball around zero
    side = at.sign(base)
    if side == 0:
        if at.sign(exponent) < 0:
            raise Undefined(term, "division by zero")
        return fmpq(0 if at.sign(exponent) else 1)
    odd = False
    if side < 0:
        b = fmpq(at.integer(exponent, term, "root or fractional power of a negative number"))
        odd = b.p % 2 == 1
    a = abs(at.value(base))
    if isinstance(a, fmpq) and isinstance(b, fmpq) and b != 0:
        size = rational_power(a if b > 0 else 1 / a, abs(b), at.exact_bits)
    else:
        size = arb(a) ** arb(b)
    return -size if odd else size


def _power_series(at: Expansion, base: Term, exponent: Term) -> Series:
    n = at.constant(exponent)
    if isinstance(n, fmpq) and n.q == 1 and 0 < abs(n) <= _MAX_MULTIPLIED:
        return reduce(operator.mul, [at.series(base) if n > 0 else _inverse_series(at, base)] * abs(int(n)))
    return at.series(exp(exponent * ln(base)))


def _complex_power(analytic: bool, base: acb, exponent: acb) -> acb:
    """An exponent that is exactly an integer on a whole ball does not vary there."""
    if exponent.is_exact() and exponent.imag.is_zero() and exponent.real.is_integer():
        return base**exponent
    return base**exponent if base.real > 0 else COMPLEX_NAN


def _ln(x: Interval) -> Interval:
    return x.meet(POSITIVE).image(lambda end: arb(end).log(), REALS) if x.hi > 0 else REALS


def _ln_value(at: Evaluation, term: Term, arg: Term) -> arb:
    side = at.sign(arg)
    if side <= 0:
        raise Undefined(term, "logarithm of a negative number" if side else "logarithm of zero")
    if arg.op == "add" and len(arg.args) == 2 and ONE in arg.args:
        rest = arb(at.value(arg.args[arg.args[0] is ONE]))
        if abs(rest) < 0.5:
            return rest.log1p()  # 1 + rest may have lost all of rest
    return arb(at.value(arg)).log()


def _log_value(at: Evaluation, term: Term, arg: Term, base: Term) -> Value:
    top, bottom = _ln_value(at, term, arg), _ln_value(at, term, base)
    if not (bottom > 0 or bottom < 0) and at.sign(base - 1) == 0:
        raise Undefined(term, "logarithm to base 1")
    result, x, b = top / bottom, at.value(arg), at.value(base)
    if isinstance(x, fmpq) and isinstance(b, fmpq) and abs(result) * b.height_bits() < at.exact_bits:
        n = result.unique_fmpz()
        if n is not None and b ** int(n) == x:
            return fmpq(n)
    return result


def _fixed_base(base: int) -> Function:
    return Function(
        lambda x: _ln(x).times(Interval.of(1 / arb(base).log())),
        positive,
        meaning=lambda x: ln(x) / ln(num(base)),
        value=lambda at, term: _log_value(at, term, term.args[0], num(base)),
        quick=lambda x: x.log_base(base),
    )


def _xlogx(x: Interval) -> Interval:
    """x ln x is convex, with its least value -1/e at 1/e."""
    if x.hi <= 0:
        return Interval.of(fmpq(0))
    x = x.meet(NONNEGATIVE)
    low, high = [Interval.of(arb(t) * arb(t).log() if t else t) for t in (x.lo, x.hi if x.bounded else x.lo)]
    ends = low.join(high if x.bounded else Interval(low.lo, INF, False, True))
    turn = Interval.of(arb(-1).exp())
    return ends if x.meet(turn).empty else ends.join(turn.negated())


def _xlogx_value(at: Evaluation, term: Term) -> Value:
    (x,) = term.args
    return fmpq(0) if at.sign(x) == 0 else at.value(x) * _ln_value(at, term, x)


def _xlogx_rewrite(known: Simplifier, x: Term) -> Term | None:
    if known.sign(x, strict=True) > 0:
        return x * ln(x)
    return ZERO if known.constant(x) == 0 else None


ROWS = {
    "add": Function(
        lambda *parts: reduce(Interval.plus, parts),
        arity=2,
        value=_sum_value,
        series=lambda at, *parts: reduce(operator.add, map(at.series, parts)),
        quick=operator.add,
        complex=meromorphic(lambda *parts: reduce(operator.add, parts)),
        slow_bits=None,
    ),
    "mul": Function(
        lambda *parts: reduce(lambda a, b: a.times(b).shortened(), parts),
        arity=2,
        value=lambda at, term: _fold(at, term, operator.mul),
        series=lambda at, *parts: reduce(operator.mul, map(at.series, parts)),
        quick=operator.mul,
        complex=meromorphic(lambda *parts: reduce(operator.mul, parts)),
        slow_bits=None,
    ),
    "neg": Function(
        Interval.negated,
        value=lambda at, term: -at.value(term.args[0]),
        series=lambda at, x: -at.series(x),
        quick=operator.neg,
        complex=meromorphic(operator.neg),
        derivative=lambda x: [num(-1)],
        slow_bits=None,
    ),
    "inv": Function(
        Interval.inverse,
        nonzero,
        value=_inverse_value,
        series=_inverse_series,
        quick=lambda x: 1 / x,
        complex=meromorphic(lambda z: 1 / z),
        derivative=lambda x: [-(call("inv", x) ** 2)],
        slow_bits=None,
    ),
    "abs": Function(
        Interval.magnitude,
        value=lambda at, term: abs(at.value(term.args[0])),
        series=lambda at, x: at.series(x) * at.nonzero(x),
        quick=abs,
        complex=by_sign(operator.neg, operator.pos),
        derivative=lambda x: [x / call("abs", x)],
        slow_bits=None,
    ),
    "max": Function(
        Interval.larger,
        arity=2,
        meaning=lambda a, b: (a + b + call("abs", a - b)) / 2,
        value=lambda at, term: larger(*map(at.value, term.args)),
        quick=arb.max,
        slow_bits=None,
    ),
    "min": Function(
        lambda a, b: a.negated().larger(b.negated()).negated(),
        arity=2,
        meaning=lambda a, b: (a + b - call("abs", a - b)) / 2,
        value=lambda at, term: -larger(*[-at.value(arg) for arg in term.args]),
        quick=arb.min,
        slow_bits=None,
    ),
    "pow": Function(
        _power,
        _power_domain,
        arity=2,
        value=lambda at, term: _power_value(at, term, *term.args),
        series=_power_series,
        complex=_complex_power,
        quick=lambda base, exponent: base**exponent if base.is_finite() and exponent.is_finite() else NAN,
    ),
    "sqrt": Function(
        lambda x: _power(x, Interval.of(fmpq(1, 2))),
        nonnegative,
        meaning=lambda x: x ** num(1, 2),
        value=lambda at, term: _power_value(at, term, term.args[0], num(1, 2)),
        series=lambda at, x: at.positive(x).sqrt(),
        quick=arb.sqrt,
        complex=continued(acb.sqrt, 0),
    ),
    "exp": Function(_exp, derivative=lambda x: [exp(x)], **entire("exp")),
    "ln": Function(
        _ln,
        positive,
        value=lambda at, term: _ln_value(at, term, *term.args),
        series=lambda at, x: at.positive(x).log(),
        quick=arb.log,
        complex=continued(acb.log, 0),
        derivative=lambda x: [call("inv", x)],
    ),
    "log2": _fixed_base(2),
    "log10": _fixed_base(10),
    "log": Function(
        lambda x, base: _ln(x).times(_ln(base).inverse()),
        lambda x, base: [Fact(x, True), Fact(base, True), *nonzero(base - 1)],
        arity=2,
        meaning=lambda x, base: ln(x) / ln(base),
        value=lambda at, term: _log_value(at, term, *term.args),
        quick=lambda x, base: x.log() / base.log(),
    ),
    "xlogx": Function(
        _xlogx,
        nonnegative,
        value=_xlogx_value,
        series=lambda at, x: at.positive(x) * at.series(x).log(),
        quick=lambda x: x if x.is_zero() else x * x.log(),
        complex=continued(lambda z: z * z.log(), 0),
        derivative=lambda x: [ln(x) + 1],
        rewrite=_xlogx_rewrite,
    ),
    "sinh": Function(
        rising("sinh", REALS), meaning=lambda x: (exp(x) - exp(-x)) / 2, **entire("sinh", series=False)
    ),
    "cosh": Function(
        lambda x: rising("cosh", AT_LEAST_ONE)(x.magnitude()),
        meaning=lambda x: (exp(x) + exp(-x)) / 2,
        **entire("cosh", series=False),
    ),
    "tanh": Function(
        rising("tanh", INSIDE_UNIT),
        meaning=lambda x: 1 - 2 / (exp(2 * x) + 1),
        **entire("tanh", series=False),
    ),
    "asinh": Function(
        rising("asinh", REALS),
        meaning=lambda x: ln(x + sqrt(x**2 + 1)),
        parity=-1,
        **entire("asinh", series=False, cuts=True),
    ),
    "acosh": Function(
        monotone(arb.acosh, AT_LEAST_ONE, NONNEGATIVE),
        meaning=lambda x: ln(x + sqrt(x**2 - 1)),
        **on_domain(arb.acosh, lambda x: [Fact(x - 1)], lambda: [ZERO]),
    ),
    "atanh": Function(
        monotone(arb.atanh, INSIDE_UNIT, REALS),
        meaning=lambda x: (ln(1 + x) - ln(1 - x)) / 2,
        **on_domain(arb.atanh, lambda x: [Fact(1 + x, True), Fact(1 - x, True)]),
    ),
}
