"""The expansion of a term, function by function.

At order 0 a function's remainder is only known to vanish, which takes the fewest conditions. Where terms
cancel, the order rises, and Taylor's formula gives the remainder a scale.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, reduce
from math import factorial
from typing import NamedTuple, TypeVar

from flint import arb, fmpq

from symbounds.deriving.asymptotics.expansions import (
    Expansion,
    Imprecise,
    Large,
    Monomial,
    Need,
    Remainder,
    Step,
    Within,
    instance,
    rewritten,
)
from symbounds.deriving.asymptotics.lemmas import Lemma, derived, known, required
from symbounds.deriving.asymptotics.scales import UNIT, Limit, NoExpansion, Scale, logarithm
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.derivative import derivative
from symbounds.kernel.functions.table import FUNCTIONS
from symbounds.kernel.intervals import INF, Interval
from symbounds.kernel.statements import Fact, Relation, Statement
from symbounds.kernel.terms import ONE, ZERO, Term, add, call, num, substitute, var
from symbounds.search.forms import Form, has, signed
from symbounds.search.numbers import exact
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.samples import Samples
from symbounds.syntax import as_term, show

T = TypeVar("T")
Binders = Callable[["Expander", Term, int], Expansion]  # expands a sum or an integral, to an order

_MAX_ORDER = 4
_MAX_MULTIPLIED = 3  # a higher power of a sum is not multiplied out
_U = var("u")
_HALF = fmpq(1, 2)
_NEAR = Interval(-_HALF, _HALF)  # where Taylor's formula is used
_ABOVE_MINUS_ONE = Interval(fmpq(-1), INF, True, True)
_LOOSER = num(3, 4)  # a small scale to this power exceeds it, whatever its coefficient


class _AtInfinity(NamedTuple):
    """f(z) = shape, where r = remainder lies between 0 and 1 from z = start on."""

    shape: str
    remainder: str
    start: int = 1
    integers: tuple[str, ...] = ()


_STIRLING = "(z*ln(z) - z + ln(2*pi)/2 {} ln(z)/2)"
_AT_INFINITY = {
    "erfc": _AtInfinity("exp(-z^2)*(1 - r/(2*z^2))/(z*sqrt(pi))", "2*z^2*(1 - erfc(z)*z*sqrt(pi)*exp(z^2))"),
    "factorial": _AtInfinity(
        f"exp({_STIRLING.format('+')} + r/(12*z))", f"12*z*(ln(z!) - {_STIRLING.format('+')})", 1, ("z",)
    ),
    "lngamma": _AtInfinity(
        f"{_STIRLING.format('-')} + r/(12*z)", f"12*z*(lngamma(z) - {_STIRLING.format('-')})"
    ),
    "digamma": _AtInfinity("ln(z) - r/z", "z*(ln(z) - digamma(z))"),
    "lambertw": _AtInfinity("ln(z) - r*ln(ln(z))", "(ln(z) - lambertw(z))/ln(ln(z))", 3),
    "atan": _AtInfinity("pi/2 - 1/z + r/z^3", "z^3*(atan(z) - pi/2 + 1/z)"),
}


class Lead(NamedTuple):
    """A term as `leading` * (1 + `excess`), where `rest` is the expansion of the excess, and vanishes."""

    coefficient: Term
    scale: Scale
    side: int
    leading: Term
    excess: Term
    rest: Expansion
    needs: tuple[Need, ...]  # they end with the term's sign


class Expander:
    def __init__(self, limit: Limit, binders: Binders) -> None:
        self.limit, self._binders = limit, binders
        self._done: dict[tuple[Term, int], Expansion] = {}
        self._leads: dict[tuple[Term, int], Lead] = {}
        self._remainders: dict[Term, Expansion] = {}

    def constant(self, term: Term) -> Expansion:
        return Expansion.of(self.limit, term)

    def remainder(self, term: Term, *needs: Need, vanishes: bool = False) -> Expansion:
        """From now on the term is left as it is. The needs give it a range."""
        self._remainders[term] = Expansion.of(self.limit, ONE, UNIT, Remainder(term, vanishes)).needing(
            *needs
        )
        return self._remainders[term]

    def expand(self, term: Term, order: int = 0) -> Expansion:
        if term in self._remainders:
            return self._remainders[term]
        if (term, order) not in self._done:
            self._done[term, order] = self._expand(term, order)
        return self._done[term, order]

    def precisely(self, term: Term, order: int, use: Callable[[Expansion], T]) -> T:
        """What `use` makes of the first expansion, from this order on, that is precise enough for it."""
        for higher in range(order, _MAX_ORDER):
            expansion = self.expand(term, higher)
            try:
                return use(expansion)
            except Imprecise:
                if expansion.is_exact:
                    raise
        return use(self.expand(term, _MAX_ORDER))

    def lead(self, term: Term, order: int = 0) -> Lead:
        if (term, order) not in self._leads:
            self._leads[term, order] = self.precisely(term, order, lambda found: self._lead(term, found))
        return self._leads[term, order]

    def _lead(self, term: Term, expansion: Expansion) -> Lead:
        coefficient, scale = expansion.leading()
        side, leading = self.limit.sign(coefficient), coefficient * self.limit.term(scale)
        excess, rest = term / leading - 1, expansion.over(coefficient, scale).shifted(num(-1))
        sign = rewritten(Fact(signed(term, side), True), signed(leading, side) * (1 + excess))
        needs = (*rest.needs, Within(excess, rest, _ABOVE_MINUS_ONE), sign)
        return Lead(coefficient, scale, side, leading, excess, rest, needs)

    def at_least(self, term: Term, least: Term) -> tuple[Need, ...]:
        """What shows that a term which tends to oo is at least `least`."""
        lead = self.lead(term)
        if lead.side < 0 or self.limit.growth(lead.scale) <= 0:
            raise NoExpansion(f"{show(term)} does not tend to oo.")
        if self.limit.context.shows(Fact(term - least)):
            return ()
        # The term is at least this part of its leading term.
        part = fmpq(1, 2 if lead.rest.terms else 1)
        enough = (least if self.limit.sign(least) > 0 else call("abs", least) + 1) / num(part)
        margins = (
            lead.leading * (lead.excess + num(1 - part)),
            (lead.leading - enough) * num(part),
            self.limit.normal(enough * num(part) - least),
        )
        within = Within(lead.excess, lead.rest, Interval(part - 1, INF, False, True))
        return (
            *lead.needs,
            within,
            Large(lead.coefficient, lead.scale, enough),
            rewritten(Fact(term - least), add(*margins)),
        )

    def _expand(self, term: Term, order: int) -> Expansion:
        op, args, limit = term.op, term.args, self.limit
        if limit.name not in term.variables:
            return self.constant(term)
        match op:
            case "var":
                return Expansion.of(limit, ONE, Scale.of(0, num(limit.side)))
            case "add":
                return reduce(Expansion.__add__, [self.expand(arg, order) for arg in args])
            case "neg":
                return self.expand(args[0], order).scaled(num(-1))
            case "mul":
                return reduce(Expansion.__mul__, [self._factor(arg, order) for arg in args])
            case "inv":
                return self._power(args[0], num(-1), order)
            case "pow":
                return self._power(args[0], args[1], order)
            case "ln":
                return self._ln(args[0], order)
            case "exp":
                return self.precisely(args[0], order, lambda inner: self._exp(args[0], inner, order))
            case "abs":
                return self._abs(args[0], order)
            case "floor" | "ceil":
                return self._rounded(term, order)
            case "xlogx":
                return self.expand(args[0] * call("ln", args[0]), order)
            case "Phi":  # its normal form may be by either tail
                return self.expand(Form(term, limit.context).term, order)
            case "binomial":
                n, k = args
                if not has(limit.normal(term), frozenset(["binomial", "factorial"])):  # a polynomial
                    return self.expand(limit.normal(term), order)
                return self.expand(
                    call("factorial", n) / call("factorial", k) / call("factorial", n - k), order
                )
        if op in BINDERS:
            return self._binders(self, term, order)
        if meaning := FUNCTIONS[op].meaning:
            return self.expand(meaning(*args), order)
        if len(args) == 1 and op != "entry":
            return self.precisely(args[0], order, lambda inner: self._function(term, inner, order))
        raise NoExpansion(f"No expansion of {show(term)} is known.")

    def _factor(self, term: Term, order: int) -> Expansion:
        """At order 0 a product is not multiplied out, which keeps its conditions short."""
        expansion = self.expand(term, order)
        if order or len(expansion.terms) <= 1:
            return expansion
        try:
            lead = self._lead(term, expansion)
        except NoExpansion:
            return expansion
        return (
            self._near(1 + _U, lead.excess, lead.rest, 0)
            .scaled(lead.coefficient, lead.scale)
            .needing(*lead.needs)
        )

    def _is_single(self, expansion: Expansion) -> bool:
        return len(expansion.terms) == 1 and expansion.is_exact

    def _power(self, base: Term, exponent: Term, order: int) -> Expansion:
        limit, inner = self.limit, self.expand(base, order)
        if limit.name in exponent.variables:
            return self.expand(call("exp", exponent * call("ln", base)), order)
        exponent = limit.normal(exponent)
        is_whole = exponent.op == "num" and exponent.data.q == 1
        if is_whole and 0 <= exponent.data <= _MAX_MULTIPLIED:
            return reduce(
                Expansion.__mul__,
                [self._factor(base, order)] * int(exponent.data),
                self.constant(ONE).needing(*inner.needs),
            )
        if self._is_single(inner) and (is_whole or exponent.op == "num" and exponent.data > 0):
            ((monomial, coefficient),) = inner.terms.items()  # its coefficient may be 0
            return Expansion.of(limit, coefficient**exponent, limit.power(monomial.scale, exponent)).needing(
                *inner.needs, *self._sign_of(base, order)
            )
        if exponent.variables:
            return self.expand(call("exp", exponent * call("ln", base)), order)
        lead = self.lead(base, order)
        if lead.side < 0 and not is_whole:
            raise NoExpansion(f"A power of {show(base)} is undefined in the limit.")
        near = self._near((1 + _U) ** exponent, lead.excess, lead.rest, order)
        return near.scaled(lead.coefficient**exponent, limit.power(lead.scale, exponent)).needing(*lead.needs)

    def _sign_of(self, term: Term, order: int) -> tuple[Need, ...]:
        """What shows the term's sign, if it has one."""
        try:
            return self.lead(term, order).needs
        except NoExpansion:
            return ()

    def _ln(self, inside: Term, order: int) -> Expansion:
        lead, limit = self.lead(inside, order), self.limit
        if lead.side < 0:
            raise NoExpansion(f"The logarithm of {show(inside)} is undefined in the limit.")
        total = self._near(call("ln", 1 + _U), lead.excess, lead.rest, order).shifted(
            call("ln", lead.coefficient)
        )
        for base, exponent in limit.ranked(lead.scale):
            limit.depth = max(limit.depth, logarithm(base).depth)
            total += Expansion.of(limit, exponent, logarithm(base))
        return total.needing(*lead.needs)

    def _apart(self, inner: Expansion) -> tuple[Expansion, Expansion]:
        """The exact terms that do not vanish, and the rest, which must."""
        large = inner.only(lambda m: not m.remainders and self.limit.growth(m.scale) >= 0)
        small = inner.only(lambda m: m not in large.terms)
        small.require_vanishing()
        return large, small

    def _exp(self, inside: Term, inner: Expansion, order: int) -> Expansion:
        limit, (large, small) = self.limit, self._apart(inner)
        scales = [limit.exponential(m.scale, c) for m, c in large.terms.items() if m.scale != UNIT]
        excess = inside - add(*[c * limit.term(m.scale) for m, c in large.terms.items()])
        near = self._near(call("exp", _U), excess, small, order)
        return near.scaled(
            call("exp", large.terms.get(Monomial(UNIT), ZERO)), reduce(limit.times, scales, UNIT)
        )

    def _abs(self, inside: Term, order: int) -> Expansion:
        inner = self.expand(inside, order)
        if self._is_single(inner) and not self._sign_of(inside, order):
            ((monomial, coefficient),) = inner.terms.items()
            return Expansion.of(self.limit, call("abs", coefficient), monomial.scale).needing(*inner.needs)
        if not inner.terms:
            return inner
        lead = self.lead(inside, order)
        return inner.scaled(num(lead.side)).needing(*lead.needs)

    def _rounded(self, term: Term, order: int) -> Expansion:
        inner, gap = self.expand(term.args[0], order), term - term.args[0]
        side = 1 if term.op == "ceil" else -1
        facts = (Fact(signed(gap, side)), Fact(1 - signed(gap, side)))

        def take(state: PartialProof) -> PartialProof:
            return state.defining(term).known(term).have(facts[0]).have(facts[1])

        return inner + self.remainder(gap, *inner.needs, Step(facts, take))

    def _function(self, term: Term, inner: Expansion, order: int) -> Expansion:
        """Any other function of one argument: by Taylor's formula, or by its form at infinity."""
        limit, op, inside = self.limit, term.op, term.args[0]
        if not inner.terms or limit.growth(inner.top) <= 0:
            large, small = self._apart(inner)
            centre = large.terms.get(Monomial(UNIT), ZERO)
            if not centre.variables:
                return self._near(call(op, centre + _U), inside - centre, small, order)
        elif op in ("sin", "cos"):
            return self.remainder(term, *inner.needs)
        elif op in _AT_INFINITY:
            lead = self.lead(inside)
            if lead.side > 0:
                return self._at_infinity(_AT_INFINITY[op], inside, order)
            if op in _REFLECTED:
                return self.expand(_REFLECTED[op] - call(op, -inside), order)
        raise NoExpansion(f"No expansion of {show(term)} is known.")

    def _at_infinity(self, form: _AtInfinity, z: Term, order: int) -> Expansion:
        lemma = known(f"0 <= {form.remainder} <= 1", f"z >= {form.start}", integers=form.integers)
        remainder = substitute(as_term(form.remainder), {"z": z})
        self.remainder(remainder, *self.at_least(z, num(form.start)), instance(lemma, z=z))
        return self.expand(substitute(as_term(form.shape), {"z": z, "r": remainder}), order)

    def _near(self, shape: Term, u: Term, small: Expansion, order: int) -> Expansion:
        """Of `shape`, a function of u, at a term that vanishes and has the expansion `small`."""
        limit, at_zero = self.limit, self.constant(substitute(shape, {"u": ZERO})).needing(*small.needs)
        if not small.terms:
            return at_zero
        if order == 0:
            change = substitute(shape, {"u": u}) - substitute(shape, {"u": ZERO})
            return at_zero + self.remainder(change, *small.needs, Within(u, small), vanishes=True)
        top = small.top
        if top == UNIT:
            raise NoExpansion("Its leading terms cancel beyond what is known of a sum in it.")
        size = small.terms.get(Monomial(top), ONE)
        tops = [c for m, c in small.terms.items() if m.scale == top]
        if not limit.sign(size) or not all(
            limit.context.enclose(limit.normal(c / size)).bounded for c in tops
        ):
            size, top = ONE, limit.power(top, _LOOSER)
        size = signed(size, limit.sign(size))
        unit, (coefficients, bound, lemma) = size * limit.term(top), _taylor(shape, order)
        error = substitute(shape - _polynomial(coefficients), {"u": u})
        ratio = Within(u / unit, small.over(size, top))
        remainder = self.remainder(
            error / unit ** (order + 1),
            *small.needs,
            Within(u, small, _NEAR),
            ratio,
            instance(lemma, u=u),
            instance(_rescaled(order + 1), r=error, u=u, m=unit, k=bound),
        )
        total, power = at_zero, self.constant(ONE)
        for coefficient in coefficients[1:]:
            power *= small
            total += power.scaled(coefficient)
        return total + remainder.scaled(size ** (order + 1), limit.power(top, num(order + 1)))


_REFLECTED = {"erfc": num(2), "atan": ZERO}  # f(z) + f(-z)


def _polynomial(coefficients: tuple[Term, ...]) -> Term:
    return add(coefficients[0], *[c * _U**n for n, c in enumerate(coefficients) if n and c is not ZERO])


@lru_cache(maxsize=64)
def _taylor(shape: Term, order: int) -> tuple[tuple[Term, ...], Term, Lemma]:
    """The Taylor coefficients at 0, and a bound K with the lemma |error| <= K*|u|^(order + 1) near 0."""
    slopes = [shape]
    for _ in range(order):
        slopes.append(derivative(slopes[-1], "u")[0])
    coefficients = tuple(
        [
            Form(substitute(slope, {"u": ZERO}) / factorial(n), Context()).term
            for n, slope in enumerate(slopes)
        ]
    )
    error, power = call("abs", shape - _polynomial(coefficients)), call("abs", _U) ** (order + 1)
    ratios = Samples([{"u": arb(k) / 16} for k in range(-8, 9) if k]).values(error / power)
    if not all(ratio.is_finite() for ratio in ratios):
        raise NoExpansion(f"No expansion of {show(shape)} is known.")
    bound = num((exact(max(ratios, key=arb.mid)) * 5).floor() + 1, 4)  # with a quarter to spare
    near = (Relation(num(-_HALF), "<=", _U), Relation(_U, "<=", num(_HALF)))
    return coefficients, bound, required(Statement((Relation(error, "<=", bound * power),), near))


def _rescaled(n: int) -> Lemma:
    """From a bound on the error r in terms of u, to one on r/m^n in terms of u/m."""
    bound, given = f"k*abs(u/m)^{n}", ("m > 0", f"abs(r) <= k*abs(u)^{n}")
    reasons = tuple([f"((k*abs(u)^{n} - abs(r)) + (abs(r) {sign} r))/m^{n}" for sign in "+-"])
    return derived(f"-{bound} <= r/m^{n} <= {bound}", given, reasons, size_of="r")
