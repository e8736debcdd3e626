"""The error function, the normal distribution, and the relative entropy of two coins."""

from collections.abc import Sequence

from flint import arb, ctx, fmpq

from symbounds.kernel.functions import elementary
from symbounds.kernel.functions.row import (
    INSIDE_UNIT,
    NAN,
    Evaluation,
    Expansion,
    Function,
    Implication,
    Series,
    Simplifier,
    Value,
    domain_signs,
    entire,
    equal,
    exp,
    ln,
    monotone,
    positive,
    rising,
    solution,
    sqrt,
)
from symbounds.kernel.intervals import INF, NONNEGATIVE, REALS, Interval, is_finite
from symbounds.kernel.limits import SLOW_SPECIAL_BITS, check_time
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, PI, ZERO, Term, call, num, subterms

_PROBABILITIES = Interval(fmpq(0), fmpq(1))
_INNER_PROBABILITIES = Interval(fmpq(0), fmpq(1), True, True)
_MAX_NEWTON_STEPS = 100
_MAX_WIDENINGS = 8


def _erfc(x: Interval) -> Interval:
    return x.negated().image(lambda end: arb(-end).erfc(), Interval(fmpq(0), fmpq(2), True, True))


def _gaussian_tail(x: Term) -> Sequence[Implication]:
    """Under the integral of exp(-t^2) from x on, t/x > 1."""
    return [Implication(positive(x), [Fact(exp(-(x**2)) / (x * sqrt(PI)) - call("erfc", x), True)])]


def _erfc_rewrite(known: Simplifier, x: Term) -> Term | None:
    for quantile in [part for part in subterms(x, bodies=False) if part.op == "Phi_inv"]:
        for side, tail in ((1, 1 - quantile.args[0]), (-1, quantile.args[0])):
            if known.constant(x * sqrt(num(2)) - side * quantile) == 0:
                return 2 * tail
    return ONE if known.constant(x) == 0 else None


def _upper_tail(x: Term) -> Term:
    return call("erfc", x / sqrt(num(2))) / 2


def _normal(x: arb) -> arb:
    return (-x / arb(2).sqrt()).erfc() / 2


def _normal_rewrite(known: Simplifier, x: Term) -> Term | None:
    """Phi(x) and Phi(-x) share one erfc, at a positive argument if the sign is known."""
    side = known.sign(x, strict=False) or (-1 if known.leads_with_minus(x) else 1)
    return 1 - _upper_tail(x) if side > 0 else None


def _inner_probability(p: Term) -> Sequence[Fact]:
    return [Fact(p, True), Fact(1 - p, True)]


def _quantile(p: arb) -> arb:
    return -arb(2).sqrt() * (2 * p).erfcinv() if 0 < p < 1 else NAN


def _quantile_value(at: Evaluation, term: Term) -> Value:
    domain_signs(at, term, _inner_probability)
    p = at.value(term.args[0])
    return -_quantile(arb(1 - p)) if 2 * p > 1 else _quantile(arb(p))  # a rational near 1 keeps its digits


def _quantile_series(at: Expansion, p: Term) -> Series:
    x = at.series(p)
    return solution(x, _quantile(x[0]), lambda y: (y * y / 2).exp() * (2 * arb.pi()).sqrt())


def _quantile_rewrite(known: Simplifier, p: Term) -> Term | None:
    if (value := known.constant(p)) is not None:
        return ZERO if 2 * value == 1 else -call("Phi_inv", 1 - p) if 2 * value < 1 else None
    for tail in [part for part in subterms(known.normal(p), bodies=False) if part.op == "erfc"]:
        for side, probability in ((1, 1 - p), (-1, p)):
            if known.constant(2 * probability - tail) == 0:
                return side * sqrt(num(2)) * tail.args[0]
    return (
        -call("Phi_inv", 1 - p) if known.leads_with_minus(p) and not known.leads_with_minus(1 - p) else None
    )


def _quantile_facts(p: Term) -> Sequence[Implication]:
    """The bounds restate 1 - Phi(x) <= exp(-x^2/2)/2 for x >= 0 (DLMF 7.8.2)."""
    x, half = call("Phi_inv", p), num(1, 2)
    return [
        Implication((), equal(call("Phi", x), p)),
        Implication([Fact(p - half)], [Fact(sqrt(-2 * ln(2 * (1 - p))) - x)]),
        Implication([Fact(half - p)], [Fact(sqrt(-2 * ln(2 * p)) + x)]),
    ]


def _kl_domain(p: Term, q: Term) -> Sequence[Fact]:
    return [Fact(p), Fact(1 - p), *_inner_probability(q)]


def _kl_meaning(p: Term, q: Term) -> Term:
    return call("xlogx", p) + call("xlogx", 1 - p) - p * ln(q) - (1 - p) * ln(1 - q)


def _kl(p: Interval, q: Interval) -> Interval:
    p, q = p.meet(_PROBABILITIES), q.meet(_INNER_PROBABILITIES)
    if p.empty or q.empty:
        return REALS
    xlogx, log = elementary.ROWS["xlogx"].enclosure, elementary.ROWS["ln"].enclosure
    total = Interval.of(fmpq(0))
    for a, b in ((p, q), [x.negated().plus(Interval.of(fmpq(1))) for x in (p, q)]):
        total = total.plus(xlogx(a)).plus(a.times(log(b)).negated())
    return total.meet(NONNEGATIVE)  # Gibbs' inequality


def _kl_value(at: Evaluation, term: Term) -> Value:
    domain_signs(at, term, _kl_domain)
    p, q = term.args
    return fmpq(0) if p is q or at.value(p - q) == 0 else at.value(_kl_meaning(p, q))


def _kl_rewrite(known: Simplifier, p: Term, q: Term) -> Term | None:
    if q.op == "kl_inv" and known.constant(q.args[0] - p) == 0:
        return q.args[1]  # kl is defined, so q < 1, and then q is the root
    return ZERO if known.constant(p - q) == 0 else None


def _kl_root(q: arb, rest: arb, c: arb) -> arb:
    """The p > q with kl(q, p) = c, where rest = 1 - q. Newton's method steers, and two signs decide.

    With 1 - p = rest * exp(-y), kl is increasing and convex in y > 0, so the steps come down to the root.
    """

    def gain(y: arb) -> arb:  # p - q
        return -rest * (-y).expm1()

    def excess(y: arb) -> arb:
        return rest * y - q * (gain(y) / q).log1p() - c

    if not (q > 0 and rest > 0 and c > 0):
        return NAN
    y, reach = (c - q * q.log()) / rest, ((2 * q * c).sqrt() + 2 * c) / rest
    y = (y.min(-(-reach).log1p()) if reach < 0.5 else y).mid()
    for _ in range(_MAX_NEWTON_STEPS):
        check_time()
        step = excess(y) * (1 + q / gain(y))
        if not abs(step) > y * arb(2) ** -ctx.prec:
            break
        y = (y - step).mid()
    radius = 2 * step.abs_upper() + y * arb(2) ** (2 - ctx.prec)
    for _ in range(_MAX_WIDENINGS):
        low, high = (y - radius).mid(), (y + radius).mid()
        if low > 0 and high > low and excess(low) < 0 < excess(high):
            return q + gain(low.union(high))
        radius *= 4
    return NAN


def _kl_inverse(q: Value, c: Value) -> Value:
    """Of rationals or balls. Equality of balls is certain only if they are exact."""
    if q == 1 or c == 0:
        return q
    return -arb(-c).expm1() if q == 0 else _kl_root(arb(q), arb(1 - q), arb(c))


def _kl_inverse_domain(q: Term, c: Term) -> Sequence[Fact]:
    return [Fact(q), Fact(1 - q), Fact(c)]


def _kl_inverse_value(at: Evaluation, term: Term) -> Value:
    above_zero, below_one, has_room = domain_signs(at, term, _kl_inverse_domain)
    q, c = map(at.value, term.args)
    return _kl_inverse(fmpq(0) if not above_zero else q if below_one else fmpq(1), c if has_room else fmpq(0))


def _kl_inverse_enclosure(q: Interval, c: Interval) -> Interval:
    """It rises with both arguments. If q < 1 it is less than 1, and more than q unless c = 0."""
    q, c = q.meet(_PROBABILITIES), c.meet(NONNEGATIVE)
    if q.empty or c.empty:
        return REALS
    lo = Interval.of(_kl_inverse(q.lo, c.lo)).lo
    hi = Interval.of(_kl_inverse(q.hi, c.hi)).hi if is_finite(c.hi) else INF
    lo_open = q.lo_open or (q.lo < 1 and c.above_zero(strict=True))
    return Interval(lo, hi).meet(Interval(q.lo, fmpq(1), lo_open, q.hi < 1 or q.hi_open))


def _kl_inverse_slopes(q: Term, c: Term) -> Sequence[Term]:
    """By the implicit function theorem."""
    p = call("kl_inv", q, c)
    in_c = p * (1 - p) / (p - q)
    return [(ln(p) - ln(q) + ln(1 - q) - ln(1 - p)) * in_c, in_c]


def _kl_inverse_rewrite(known: Simplifier, q: Term, c: Term) -> Term | None:
    if known.constant(c) == 0 or known.constant(q) == 1:
        return q
    if c.op == "kl" and known.constant(c.args[0] - q) == 0 and known.sign(c.args[1] - q, strict=False) > 0:
        return c.args[1]
    return 1 - exp(-c) if known.constant(q) == 0 else None


def _kl_inverse_facts(q: Term, c: Term) -> Sequence[Implication]:
    """The upper bounds invert Pinsker's inequality, and kl(q, p) >= (p - q)^2/(2p) (McAllester 2003)."""
    p = call("kl_inv", q, c)
    is_root = equal(call("kl", q, p), c)
    return [
        Implication((), [Fact(p - q), Fact(q + sqrt(c / 2) - p), Fact(q + sqrt(2 * q * c) + 2 * c - p)]),
        Implication(_inner_probability(q), is_root),
        Implication([Fact(1 - q, True), Fact(c, True)], [Fact(p - q, True), *is_root]),
    ]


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
        rewrite=_erfc_rewrite,
        slow_bits=SLOW_SPECIAL_BITS,
        **entire("erfc"),
    ),
    "Phi": Function(
        monotone(_normal, REALS, _INNER_PROBABILITIES),
        meaning=lambda x: _upper_tail(-x),
        rewrite=_normal_rewrite,
        slow_bits=SLOW_SPECIAL_BITS,
    ),
    "Phi_inv": Function(
        monotone(_quantile, _INNER_PROBABILITIES, REALS),
        _inner_probability,
        value=_quantile_value,
        series=_quantile_series,
        quick=_quantile,
        derivative=lambda p: [sqrt(2 * PI) * exp(call("Phi_inv", p) ** 2 / 2)],
        facts=_quantile_facts,
        rewrite=_quantile_rewrite,
        slow_bits=SLOW_SPECIAL_BITS,
    ),
    "kl": Function(
        _kl,
        _kl_domain,
        arity=2,
        meaning=_kl_meaning,
        value=_kl_value,
        rewrite=_kl_rewrite,
        slow_bits=SLOW_SPECIAL_BITS,
    ),
    "kl_inv": Function(
        _kl_inverse_enclosure,
        _kl_inverse_domain,
        arity=2,
        value=_kl_inverse_value,
        quick=lambda q, c: _kl_inverse(q, c) if 0 <= q <= 1 and c >= 0 else NAN,
        derivative=_kl_inverse_slopes,
        facts=_kl_inverse_facts,
        rewrite=_kl_inverse_rewrite,
        slow_bits=SLOW_SPECIAL_BITS,
    ),
}
