"""Steps that give something up, as papers do: bounding a function, absorbing a term, sharing the target."""

from __future__ import annotations

from collections.abc import Container, Iterator
from functools import cache, partial, reduce

from flint import fmpq

from symbounds.deriving.inversion.arguments import Argument, at_most
from symbounds.deriving.inversion.isolating import matched
from symbounds.deriving.inversion.products import (
    UNIT,
    Polynomial,
    Product,
    bases,
    polynomial,
    summand,
    written,
)
from symbounds.deriving.inversion.rules import Rule, Step, Way
from symbounds.deriving.inversion.scope import Scope
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ZERO, Term, add, num, substitute
from symbounds.search.forms import replace, signed
from symbounds.syntax import as_term

# What a term may be, as a multiple of one that absorbs it. Up to _SMALL it always is absorbed.
_RATIOS = [
    fmpq(n, 40) for n in (1, 2, 4, 6, 10, 15, 20, 30, 40, 50, 60, 80, 100, 120, 160, 240, 320, 480, 800)
]
_SMALL, _MAX_TRIES = fmpq(1, 2), 3
_MAX_GROWTH = 1.2  # of that ratio from ordinary points to extreme ones, if it is to count as bounded
_SLACK, _TIGHT = 1.15, 1e-4  # samples miss the worst point, unless their ratio is this close to a listed one
_SHARE_PARTS, _FACTOR_STEP = 12, 1.05  # shares are about twelfths
_EXPONENTIAL_RATE = 4.0  # the power that an exponential counts as
_MAX_ROOTS = 3


def _bound(given: str, function: str, sign: str, bound: str, via: str = "") -> tuple[str, str, Rule]:
    return function, bound, Rule(given, "", f"{function} {sign} {bound}", via=via)


_TANGENT = _bound("a > 0", "ln(a)", "<=", "a - 1")
BOUNDS = [
    _bound("0 <= a <= 1/2", "exp(a)", "<=", "1 + 1.3*a"),
    _bound("0 <= a <= 1", "exp(a)", "<=", "1 + 1.72*a"),
    _bound("a <= 1", "exp(a)", "<=", "1 + a + 0.72*a^2"),
    _bound("a <= 0", "exp(a)", "<=", "1/(1 - a)"),
    _bound("", "exp(a)", ">=", "1 + a"),
    _bound("a >= 0", "exp(a)", ">=", "1 + a + a^2/2"),
    _TANGENT,
    _bound("a > 0", "ln(a)", ">=", "1 - 1/a"),
    _bound("a >= 1", "ln(a)", ">=", "2*(a - 1)/(a + 1)"),
    _bound("a >= 0", "erfc(a)", "<=", "exp(-a^2)"),
    _bound("a >= 0", "erf(a)", ">=", "1 - exp(-a^2)"),
    _bound("a >= 0", "Phi(a)", ">=", "1 - exp(-a^2/2)/2"),
    _bound("a <= 0", "Phi(a)", "<=", "exp(-a^2/2)/2"),
    _bound("a >= 0", "tanh(a)", "<=", "a"),
    _bound("", "cosh(a)", "<=", "exp(a^2/2)"),
    _bound("0 <= p <= 1 and 0 < a < 1", "kl(p, a)", ">=", "2*(a - p)^2"),
    _bound("0 <= p <= 1 and 0 < a < 1 and p <= a", "kl(p, a)", ">=", "(a - p)^2/(2*a)"),
    _bound("0 <= p <= 1 and a >= 0", "kl_inv(p, a)", "<=", "p + sqrt(a/2)"),
    _bound("", "floor(a)", "<=", "a"),
    _bound("", "floor(a)", ">=", "a - 1"),
    _bound("", "ceil(a)", "<=", "a + 1"),
    _bound("", "ceil(a)", ">=", "a"),
]
# These lose more than a constant, which iterating wins back.
ROUGH_BOUNDS = [
    _bound("a > 0", "ln(a)", "<=", bound) for bound in ("3*a/8", "3*sqrt(a)/4", "3*a^(1/4)/2", "3*a^(1/8)")
]
YOUNG = Rule("b > 0", "", "a <= b/2 + a^2/(2*b)")
MEANS = Rule("b > 0", "", "a <= (a + b)^2/(4*b)")


@cache
def cauchy_schwarz(count: int) -> Rule:
    names = "abc"[:count]
    squares = " + ".join(f"{name}^2" for name in names)
    given = " and ".join(f"{name} >= 0" for name in names)
    return Rule(given, "", f"{' + '.join(names)} <= sqrt({count}*({squares}))")


def _replacing(
    goal: Fact, old: Term, new: Term, needs: tuple[Fact, ...], way: Way, scope: Scope
) -> Iterator[Step]:
    """If the goal seems to get harder with the new term for the old one, which `way` compares with it."""
    harder = Fact(replace(goal.term, {old: new}))
    gap, inside = at_most(harder.term, goal.term), reduce(Scope.assuming, needs, scope)

    def forward(argument: Argument) -> Argument:
        return way(argument).comparing(harder.term, goal.term).adding(goal, gap, harder)

    if harder != goal and inside.holds(gap):
        yield Step((harder,), forward, needs=needs)


def bounding_functions(goal: Fact, terms: Polynomial, scope: Scope) -> Iterator[Step]:
    for base in bases(terms):
        if base.op != "ln" or base.args[0].op == "add":
            yield from _bounded(goal, base, BOUNDS, scope)
        elif base.args[0].op == "ln":
            yield from _bounded(goal, base, [_TANGENT, ROUGH_BOUNDS[0]], scope)


def bounding_logarithms(goal: Fact, terms: Polynomial, scope: Scope) -> Iterator[Step]:
    for base in bases(terms):
        yield from _bounded(goal, base, ROUGH_BOUNDS, scope)


def _bounded(goal: Fact, base: Term, bounds: list[tuple[str, str, Rule]], scope: Scope) -> Iterator[Step]:
    for function, bound, rule in bounds:
        if values := matched(function, base):
            step = rule.step(values)
            yield from _replacing(
                goal, base, substitute(as_term(bound), values), step.needs, step.forward, scope
            )


def merging_factors(goal: Fact, terms: Polynomial, scope: Scope) -> Iterator[Step]:
    """Make a product of two logarithms the square of their mean, or of a multiple of one of them."""
    for monomial in terms:
        slow = [base for base in monomial.bases if base.op in ("ln", "add") and monomial.exponent(base) > 0]
        for a, b in [(a, b) for a in slow for b in slow if a is not b]:
            if a.digest < b.digest and monomial.exponent(a) == monomial.exponent(b):
                step = MEANS.step({"a": a, "b": b})
                yield from _replacing(goal, a, (a + b) ** 2 / (4 * b), step.needs, step.forward, scope)
            if ratio := _greatest_ratio(a, b, scope):
                need = at_most(a, num(ratio) * b)
                yield from _replacing(goal, a, num(ratio) * b, (need,), partial(_having, need), scope)


def _having(fact: Fact, argument: Argument) -> Argument:
    return argument.having(fact)


def _greatest_ratio(term: Term, size: Term, scope: Scope) -> fmpq | None:
    """A short positive number that term/size seems never to exceed."""
    ratios = [(row, r) for row, r in zip(scope.rows, scope.values(term / size)) if r.is_finite()]
    near = max([float(ratio) for row, ratio in ratios if row < scope.typical], default=0.0)
    most = max([ratio.mid() for _, ratio in ratios], default=0)
    if not 0 < most <= _MAX_GROWTH * near:
        return None
    roomy = [r for r in _RATIOS if r >= _SLACK * most or abs(r / most - 1) < _TIGHT]
    return next((r for r in roomy[:_MAX_TRIES] if scope.holds(at_most(term, num(r) * size))), None)


def _absorbed(terms: Polynomial, side: int, scope: Scope, whole: bool) -> Iterator[tuple[Term, list[Fact]]]:
    """Shorter sums on that side of the sum, each with facts that add up to the gap.

    Each term in turn takes in those that are at most a multiple of it. In the `whole` goal, the terms that
    the lead is weighed against stay.
    """
    for lead, coefficient in terms.items():
        if whole and lead == UNIT or not (sign := scope.sign(summand(lead, coefficient), strict=False)):
            continue
        kept, taken, gaps = dict(terms), [], []
        for monomial in [monomial for monomial in terms if monomial != lead]:
            term = signed(summand(monomial, terms[monomial]), side)
            is_harmless = scope.holds(Fact(-term))
            if whole and (is_harmless if sign == side else monomial == UNIT):
                continue
            weight = ZERO if is_harmless else _weight(monomial, lead, terms, side, sign, scope)
            if weight is None and not whole:  # true from some point on
                weight = signed(coefficient, sign) * num(1, 1 if sign == side else 2)
            if weight is not None:
                del kept[monomial]
                taken.append(signed(weight, side))
                gaps.append(at_most(term, summand(lead, weight)))
        kept[lead] = add(coefficient, *taken)
        if gaps and scope.holds(Fact(signed(summand(lead, kept[lead]), sign), sign != side)):
            yield written(kept), gaps


def _weight(
    monomial: Product, lead: Product, terms: Polynomial, side: int, sign: int, scope: Scope
) -> Term | None:
    """The lead's monomial times this is at least the other term: a multiple of either one's coefficient."""
    coefficient = signed(terms[monomial], side)
    for unit in (signed(terms[lead], sign), coefficient):
        if scope.holds(Fact(unit)) and (
            ratio := _greatest_ratio(summand(monomial, coefficient), summand(lead, unit), scope)
        ):
            return num(ratio) * unit
    return None


def dropping_small_terms(goal: Fact, terms: Polynomial, scope: Scope) -> Iterator[Step]:
    """Terms that are never more than a fraction of the leading one go into its constant."""
    costs = _costs(terms, scope)
    for lead, size in costs.items() if len(costs) > 1 else ():
        others = {monomial: cost for monomial, cost in costs.items() if monomial != lead}
        ratios = {
            m: r for m, cost in others.items() if (r := _greatest_ratio(cost, size, scope)) and r <= _SMALL
        }
        if ratios and lead != UNIT:
            new = Fact(
                written({**_without(terms, ratios), lead: num(1 + sum(ratios.values())) * terms[lead]})
            )
            gaps = [at_most(costs[monomial], num(ratio) * size) for monomial, ratio in ratios.items()]
            yield Step((new,), partial(_adding, goal, [new, *gaps]), needs=tuple(gaps))
            return


def absorbing(goal: Fact, terms: Polynomial, scope: Scope) -> Iterator[Step]:
    """In the goal, or in a sum that is raised to a power or stands in a logarithm."""
    for new, gaps in _absorbed(terms, -1, scope, whole=True) if len(terms) > 2 else ():
        yield Step((Fact(new),), partial(_adding, goal, [Fact(new), *gaps]), needs=tuple(gaps))
    for base in bases(terms):
        old = base.args[0] if base.op == "ln" else base
        inner = polynomial(old, scope, sums=True)
        opens = base.op == "add" and all(monomial.exponent(base) in (0, 1) for monomial in terms)
        for side in (1, -1) if len(inner) > 1 and not opens else ():
            for new, gaps in _absorbed(inner, side, scope, whole=False):
                way = partial(_adding, at_most(*(old, new)[::side]), gaps)
                yield from _replacing(goal, old, new, tuple(gaps), way, scope)


def _adding(fact: Fact, parts: list[Fact], argument: Argument) -> Argument:
    return argument.having(*parts).adding(fact, *parts)


def _costs(terms: Polynomial, scope: Scope) -> dict[Product, Term]:
    """The terms that are never positive, as positive ones."""
    return {m: -summand(m, c) for m, c in terms.items() if scope.holds(Fact(-summand(m, c)))}


def _without(terms: Polynomial, monomials: Container[Product]) -> Polynomial:
    return {monomial: coefficient for monomial, coefficient in terms.items() if monomial not in monomials}


def sharing(goal: Fact, terms: Polynomial, scope: Scope) -> Iterator[Step]:
    """Give each term a share of the target: the same, or more to those that fall slowly."""
    costs = _costs(terms, scope)
    target = _without(terms, costs)
    if len(costs) < 2 or not target:
        return
    rates = [_rate(monomial / next(iter(target)), scope) for monomial in costs]
    for shares in dict.fromkeys([(fmpq(1, len(costs)),) * len(costs), _balanced(rates)]):
        goals = [at_most(cost, num(share) * written(target)) for cost, share in zip(costs.values(), shares)]
        yield Step(tuple(goals), partial(_adding, goal, goals))


def _rate(monomial: Product, scope: Scope) -> float:
    """The power of the variable at which a term falls."""
    if any(base.op in ("exp", "pow") for base in monomial.bases):
        return _EXPONENTIAL_RATE
    return abs(float(monomial.exponent(scope.x))) or 1.0


def _balanced(rates: list[float]) -> tuple[fmpq, ...]:
    """A share s multiplies a term's threshold by s^(-1/rate). These make those factors about equal."""
    factor = 1.0
    while sum(factor**-rate for rate in rates) > 1:
        factor *= _FACTOR_STEP
    parts = [max(1, round(_SHARE_PARTS * factor**-rate)) for rate in rates]
    return tuple(fmpq(part, sum(parts)) for part in parts)


def joining_roots(goal: Fact, terms: Polynomial, scope: Scope) -> Iterator[Step]:
    """sqrt(a) + sqrt(b) <= sqrt(2*(a + b))."""
    roots = {m: c for m, c in terms.items() if any(n.q == 2 for _, n in m.powers)}
    costs = _costs(roots, scope)
    if 2 <= len(costs) <= _MAX_ROOTS:
        rule, values = cauchy_schwarz(len(costs)), dict(zip("abc", costs.values()))
        gap, step = rule.goal.at(values), rule.step(values)
        new = at_most(gap.term.args[0], written(_without(terms, costs)))
        yield Step((new,), lambda argument: step.forward(argument).adding(goal, new, gap), needs=step.needs)


def removing_root(goal: Fact, terms: Polynomial, scope: Scope) -> Iterator[Step]:
    """sqrt(a) <= target/2 + a/(2*target), which leaves the other terms half of the target."""
    costs = _costs(terms, scope)
    roots = [monomial for monomial in costs if monomial.exponent(scope.x).q == 2]
    if len(roots) == 1 and len(costs) > 1 and list(_without(terms, costs)) == [UNIT]:
        values = {"a": costs[roots[0]], "b": terms[UNIT]}
        gap, step = YOUNG.goal.at(values), YOUNG.step(values)
        new = at_most(gap.term.args[0], written(_without(terms, roots)))
        yield Step((new,), lambda argument: step.forward(argument).adding(goal, new, gap), needs=step.needs)
