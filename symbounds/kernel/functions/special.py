"""The gamma and zeta functions with their derivatives, and Lambert's W."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from flint import acb, arb, arb_series, fmpq, fmpz

from symbounds.kernel.functions.row import (
    AT_LEAST_ONE,
    NAN,
    Evaluation,
    Expansion,
    Function,
    Implication,
    Series,
    Simplifier,
    Value,
    composed,
    continued,
    equal,
    exp,
    ln,
    monotone,
    on_domain,
    positive,
    rising,
    solution,
)
from symbounds.kernel.intervals import INF, POSITIVE, REALS, Interval
from symbounds.kernel.limits import SLOW_SPECIAL_BITS, Undecided
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, PI, ZERO, Term, add, call, num, subterms

_MAX_ORDER = 64  # of a derivative that is evaluated
_MAX_STEPS = 40  # of the recurrence, from a number
_MAX_BERNOULLI = 100
_ABOVE_ONE = Interval(fmpq(1), INF, True, True)
# ln Gamma is least at 1.4616321..., where it is -0.12148629... (DLMF 5.4(iii)).
_TURN = Interval(fmpq(146163, 10**5), fmpq(146164, 10**5))
_AT_TURN = Interval(fmpq(-1214863, 10**7), fmpq(-1214862, 10**7))


def _gamma(x: arb) -> arb:
    return x.gamma() if x > 0 else NAN


def _lngamma(x: arb) -> arb:
    return x.lgamma() if x > 0 else NAN


def _lngamma_enclosure(x: Interval) -> Interval:
    sides = ((Interval(fmpq(0), _TURN.lo, True, False), -1), (Interval(_TURN.hi, INF, False, True), 1))
    above_least = Interval(_AT_TURN.lo, INF, False, True)
    pieces = [monotone(_lngamma, side, above_least, way)(x) for side, way in sides if not x.meet(side).empty]
    if not x.meet(_TURN).empty:
        pieces.append(_AT_TURN)
    return reduce(Interval.join, pieces) if pieces else REALS


_GAMMA_BALL = on_domain(_gamma, positive, slow=True)


def _gamma_value(at: Evaluation, term: Term) -> Value:
    x = at.value(term.args[0])
    if isinstance(x, fmpq) and x.q == 1 and x > 0:
        return at.value(call("factorial", num(x - 1)))
    return _GAMMA_BALL["value"](at, term)


def _steps(known: Simplifier, x: Term) -> int:
    """How often to use the recurrence. It ends in (0, 1], or at another argument, which is positive too."""
    value = known.constant(x)
    if value is None:
        return known.steps_down("Gamma", x)
    return int(value.ceil()) - 1 if 0 < value <= _MAX_STEPS else 0


def _lngamma_rewrite(known: Simplifier, x: Term) -> Term | None:
    if known.is_integer(known.normal(x)):
        return ln(call("factorial", x - 1))
    if steps := _steps(known, x):
        return add(call("lngamma", x - steps), *[ln(x - i) for i in range(1, steps + 1)])
    return ln(PI) / 2 if known.constant(x) == fmpq(1, 2) else None


def _stirling(x: Term) -> Sequence[Implication]:
    """Stirling's series envelops ln Gamma (DLMF 5.11(ii))."""
    rest = call("lngamma", x) - ((x - num(1, 2)) * ln(x) - x + ln(2 * PI) / 2)
    bounds = [rest, 1 / (12 * x) - rest, rest - 1 / (12 * x) + 1 / (360 * x**3)]
    return [Implication((), [Fact(bound, True) for bound in bounds])]


def _order(n: Value | None) -> int | None:
    """The order of a derivative, if it is known and small enough to evaluate."""
    whole = arb(n).unique_fmpz() if n is not None and arb(n).is_exact() else None
    return int(whole) if whole is not None and 0 <= whole <= _MAX_ORDER else None


def _natural(n: Term) -> Sequence[Fact]:
    return [Fact(n), Fact(call("floor", n) - n)]


def _polygamma(order: Value, x: arb) -> arb:
    n = _order(order)
    if n is None or not x > 0:
        return NAN
    return (-1) ** (n + 1) * arb.fac_ui(n) * arb(n + 1).zeta(x) if n else x.digamma()  # DLMF 25.11.12


def _polygamma_enclosure(order: Interval, x: Interval) -> Interval:
    n = _order(order.lo) if order.lo == order.hi else None
    if n is None:
        return REALS
    whole = POSITIVE if n % 2 else POSITIVE.negated() if n else REALS
    return monotone(partial(_polygamma, n), POSITIVE, whole, (-1) ** n)(x)


def _derivative_series(of_balls: Callable[[int, arb], arb], at: Expansion, order: Term, x: Term) -> Series:
    n, inner = _order(at.constant(order)), at.series(x)
    if n is None:
        raise Undecided("not smooth")
    return composed(inner, lambda k: of_balls(n + k, inner[0]))


def _polygamma_rewrite(known: Simplifier, order: Term, x: Term) -> Term | None:
    """The recurrence is DLMF 5.15.5, and the value at 1 is 5.15.2."""
    n = _order(known.constant(order))
    if not n:
        return None if n is None else call("digamma", x)
    scale = (-1) ** n * int(fmpz.fac_ui(n))
    if steps := _steps(known, x):
        return add(
            call("polygamma", order, x - steps), *[scale / (x - i) ** (n + 1) for i in range(1, steps + 1)]
        )
    return -scale * call("zeta", num(n + 1)) if known.constant(x) == 1 else None


def _digamma_rewrite(known: Simplifier, x: Term) -> Term | None:
    if steps := _steps(known, x):
        return add(call("digamma", x - steps), *[1 / (x - i) for i in range(1, steps + 1)])
    return call("digamma", ONE) - 2 * ln(num(2)) if known.constant(x) == fmpq(1, 2) else None  # DLMF 5.4.13


def _digamma_facts(x: Term) -> Sequence[Implication]:
    """The asymptotic series envelops digamma (DLMF 5.11(ii)); the bound by 1/x is Alzer's (1997, (2.2))."""
    gap = ln(x) - call("digamma", x)
    bounds = [gap - 1 / (2 * x), 1 / x - gap, 1 / (2 * x) + 1 / (12 * x**2) - gap]
    return [Implication((), [Fact(bound, True) for bound in bounds])]


def _polygamma_facts(n: Term, x: Term) -> Sequence[Implication]:
    """The asymptotic series envelops trigamma (Alzer 1997, Theorem 9)."""
    rest = call("polygamma", n, x) - 1 / x - 1 / (2 * x**2)
    bounds = [rest, 1 / (6 * x**3) - rest, 1 / (2 * x**2) - rest]
    return [Implication(equal(n, ONE), [Fact(bound, True) for bound in bounds])]


def _digamma(x: arb) -> arb:
    return _polygamma(0, x)


def _zeta(x: arb) -> arb:
    return x.zeta() if x > 1 else NAN


def _zeta_derivative(order: Value, x: arb) -> arb:
    n = _order(order)
    if n is None or not x > 1:
        return NAN
    series = arb_series([x, 1], prec=n + 1).zeta()
    return series[n] * arb.fac_ui(n) if series.prec > n else NAN  # Arb cuts a long series short


def _zeta_derivative_enclosure(order: Interval, x: Interval) -> Interval:
    """The sum of (-ln k)^n / k^x keeps its sign, and falls in size."""
    n = _order(order.lo) if order.lo == order.hi else None
    if n is None:
        return REALS
    whole = POSITIVE.negated() if n % 2 else POSITIVE
    return monotone(partial(_zeta_derivative, n), _ABOVE_ONE, whole, (-1) ** (n + 1))(x)


def _zeta_rewrite(known: Simplifier, x: Term) -> Term | None:
    """Euler's values at the even integers (DLMF 25.6.2)."""
    value = known.constant(x)
    if value is None or (value / 2).q != 1 or not 0 < value <= _MAX_BERNOULLI:
        return None
    n = int(value.p)
    return num(abs(fmpq.bernoulli(n)) * 2 ** (n - 1) / fmpz.fac_ui(n)) * PI**n


def _zeta_facts(x: Term) -> Sequence[Implication]:
    """The integral test, from the first term and from the second."""
    value, second = call("zeta", x), num(2) ** -x
    bounds = [
        value - 1 / (x - 1),
        x / (x - 1) - value,
        value - 1 - second,
        1 + second * (x + 1) / (x - 1) - value,
    ]
    return [Implication((), [Fact(bound, True) for bound in bounds])]


def _lambert(name: str, side: int) -> Function:
    """The inverse of w exp(w) on one side of w = -1 (DLMF 4.13)."""

    def domain(x: Term) -> Sequence[Fact]:
        return [Fact(x + exp(num(-1))), *(() if side > 0 else positive(-x))]

    def of_ball(x: arb) -> arb:
        return x.lambertw() if side > 0 else x.lambertw(-1) if x < 0 else NAN

    def series(at: Expansion, x: Term) -> Series:
        for fact in domain(x):
            at.positive(fact.term)
        inner = at.series(x)
        start = of_ball(inner[0])
        if not side * (1 + start) > 0:
            raise Undecided("not smooth on the box")
        return solution(inner, start, lambda w: (-w).exp() * (1 + w).inv())

    def rewrite(known: Simplifier, x: Term) -> Term | None:
        parts = list(subterms(x, bodies=False))
        exponents = [part.args[0] for part in parts if part.op == "exp"]
        logarithms = [sign * part for part in parts if part.op == "ln" for sign in (1, -1)]
        for w in [*exponents, *logarithms, *(() if x.variables else map(num, (-2, -1, 0, 1, 2)))]:
            if known.sign(side * (1 + w), strict=False) > 0 and known.constant(w * exp(w) - x) == 0:
                return w
        return None

    arguments = Interval(fmpq(-3, 8), INF if side > 0 else fmpq(0), False, True)  # Arb gives nan below -1/e
    values = Interval(fmpq(-1), INF, False, True) if side > 0 else AT_LEAST_ONE.negated()
    return Function(
        monotone(of_ball, arguments, values, side),
        series=series,
        complex=continued(acb.lambertw, 0) if side > 0 else None,
        derivative=lambda x: [exp(-call(name, x)) / (1 + call(name, x))],
        facts=lambda x: [Implication((), equal(call(name, x) * exp(call(name, x)), x))],
        rewrite=rewrite,
        slow_bits=SLOW_SPECIAL_BITS,
        **on_domain(of_ball, domain, lambda: [num(-1)]),
    )


def _next(n: Term) -> Term:
    return num(n.data + 1) if n.op == "num" else n + 1


ROWS = {
    "Gamma": Function(
        lambda x: rising("exp", POSITIVE)(_lngamma_enclosure(x)),
        positive,
        meaning=lambda x: exp(call("lngamma", x)),
        value=_gamma_value,
        quick=_gamma,
        rewrite=lambda known, x: call("factorial", x - 1) if known.is_integer(known.normal(x)) else None,
        slow_bits=SLOW_SPECIAL_BITS,
    ),
    "lngamma": Function(
        _lngamma_enclosure,
        series=lambda at, x: at.positive(x).lgamma(),
        complex=continued(acb.lgamma, 0),
        derivative=lambda x: [call("digamma", x)],
        facts=_stirling,
        rewrite=_lngamma_rewrite,
        **on_domain(_lngamma, positive, slow=True),
    ),
    "digamma": Function(
        monotone(_digamma, POSITIVE, REALS),
        series=lambda at, x: _derivative_series(_polygamma, at, ZERO, x),
        derivative=lambda x: [call("polygamma", ONE, x)],
        complex=continued(acb.digamma, 0),
        facts=_digamma_facts,
        rewrite=_digamma_rewrite,
        **on_domain(_digamma, positive, slow=True),
    ),
    "polygamma": Function(
        _polygamma_enclosure,
        arity=2,
        series=partial(_derivative_series, _polygamma),
        derivative=lambda n, x: [None, call("polygamma", _next(n), x)],
        facts=_polygamma_facts,
        rewrite=_polygamma_rewrite,
        **on_domain(_polygamma, lambda n, x: [*_natural(n), *positive(x)], slow=True),
    ),
    "zeta": Function(
        monotone(_zeta, _ABOVE_ONE, _ABOVE_ONE, -1),
        series=lambda at, x: (at.positive(x - 1) + 1).zeta(),
        derivative=lambda x: [call("zeta_derivative", ONE, x)],
        complex=continued(acb.zeta, 1),
        facts=_zeta_facts,
        rewrite=_zeta_rewrite,
        **on_domain(_zeta, lambda x: positive(x - 1), slow=True),
    ),
    "zeta_derivative": Function(
        _zeta_derivative_enclosure,
        arity=2,
        series=partial(_derivative_series, _zeta_derivative),
        derivative=lambda n, x: [None, call("zeta_derivative", _next(n), x)],
        rewrite=lambda known, n, x: call("zeta", x) if known.constant(n) == 0 else None,
        **on_domain(_zeta_derivative, lambda n, x: [*_natural(n), *positive(x - 1)], slow=True),
    ),
    "lambertw": _lambert("lambertw", 1),
    "lambertw_lower": _lambert("lambertw_lower", -1),
}
