"""Rounding and counting."""

from collections.abc import Sequence

from flint import arb, fmpq, fmpz

from symbounds.kernel.functions.row import (
    AT_LEAST_ONE,
    NAN,
    Evaluation,
    Function,
    Implication,
    Undefined,
    Value,
    ln,
    nonnegative,
    positive,
)
from symbounds.kernel.intervals import INF, NONNEGATIVE, REALS, Interval, is_finite
from symbounds.kernel.limits import MAX_SIGN_BITS, SLOW_SPECIAL_BITS
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import PI, Term, call, num


def _floor(x: Interval) -> Interval:
    return x.plus(Interval(fmpq(-1), fmpq(0), True, False)).integers()


def _rounded_value(at: Evaluation, term: Term) -> Value:
    x = at.value(term.args[0])
    if isinstance(x, arb):
        rounded = getattr(x, term.op)()
        if rounded.is_exact() or abs(x) > arb(2) ** MAX_SIGN_BITS:
            return rounded
        x = at.exactly(term.args[0])
    return fmpq(getattr(x, term.op)())


def _between(low: Term, high: Term) -> Sequence[Implication]:
    return [Implication((), [Fact(high - low), Fact(low + 1 - high, True)])]


def _counts(at: Evaluation, term: Term) -> list[fmpz]:
    counts = [at.integer(arg, term, f"{term.op} of a non-integer") for arg in term.args]
    if counts[0] < 0:
        raise Undefined(term, f"{term.op} of a negative number")
    return counts


def _factorial(n: Interval) -> Interval:
    n = n.meet(NONNEGATIVE).integers()
    if n.empty:
        return REALS
    hi = Interval.of(arb(n.hi + 1).gamma()).hi if is_finite(n.hi) else INF
    return Interval(Interval.of(arb(n.lo + 1).gamma()).lo, hi).meet(AT_LEAST_ONE)


def _factorial_value(at: Evaluation, term: Term) -> Value:
    (n,) = _counts(at, term)
    exact = n * n.bit_length() <= at.exact_bits
    return fmpq(fmpz.fac_ui(int(n))) if exact else arb(n + 1).gamma()


def _stirling(n: Term) -> Sequence[Implication]:
    """Stirling's series envelops ln n!: the error has the sign of the first term left out (DLMF 5.11(ii))."""
    lower = (n + num(1, 2)) * ln(n) - n + ln(2 * PI) / 2 + 1 / (12 * n) - 1 / (360 * n**3)
    value = ln(call("factorial", n))
    bounds = [Fact(value - lower, True), Fact(lower + 1 / (1260 * n**5) - value, True)]
    return [Implication(positive(n), bounds)]


def _binomial_value(at: Evaluation, term: Term) -> Value:
    n, k = _counts(at, term)
    k = min(k, n - k)
    if k < 0:
        return fmpq(0)
    if k * n.bit_length() <= at.exact_bits:
        return fmpq((n - k + 1).rising(int(k)) // fmpz.fac_ui(int(k)))
    return arb(n + 1).gamma() / (arb(k + 1).gamma() * arb(n - k + 1).gamma())


def _quick_binomial(n: arb, k: arb) -> arb:
    if not (n.is_integer() and k.is_integer() and n >= 0):
        return NAN
    return arb(0) if k < 0 or k > n else (n + 1).gamma() / ((k + 1).gamma() * (n - k + 1).gamma())


ROWS = {
    "floor": Function(
        _floor,
        value=_rounded_value,
        quick=arb.floor,
        complex=lambda analytic, z: z.real_floor(analytic),
        facts=lambda x: _between(call("floor", x), x),
    ),
    "ceil": Function(
        lambda x: _floor(x.negated()).negated(),
        value=_rounded_value,
        quick=arb.ceil,
        complex=lambda analytic, z: z.real_ceil(analytic),
        facts=lambda x: _between(x, call("ceil", x)),
    ),
    "factorial": Function(
        _factorial,
        nonnegative,
        integer_arguments=True,
        value=_factorial_value,
        quick=lambda n: (n + 1).gamma() if n.is_integer() and n >= 0 else NAN,
        facts=_stirling,
        slow_bits=SLOW_SPECIAL_BITS,
    ),
    "binomial": Function(
        lambda n, k: NONNEGATIVE,
        nonnegative,
        arity=2,
        integer_arguments=True,
        value=_binomial_value,
        quick=_quick_binomial,
        slow_bits=SLOW_SPECIAL_BITS,
    ),
}
