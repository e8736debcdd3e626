"""Steps that lose nothing: undoing a power or a function, clearing fractions, and the quadratic formula."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from itertools import permutations

from flint import fmpq

from symbounds.deriving.inversion.arguments import Argument, Lemma, beyond
from symbounds.deriving.inversion.products import (
    Polynomial,
    Product,
    bases,
    expanded,
    factored,
    in_powers_of,
    logarithm,
    polynomial,
    simplified,
    summand,
    total,
    written,
)
from symbounds.deriving.inversion.rules import Rule, Step, inverse_rules, rearranged
from symbounds.deriving.inversion.scope import Scope
from symbounds.kernel.functions.row import ln
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, num, subterms
from symbounds.search.forms import signed
from symbounds.search.prove.lemmas import from_logarithms, to_logarithms
from symbounds.syntax import as_term


def _both_sides(given: str, function: str, root: str, slope: int = 1) -> list[tuple[str, int, Rule]]:
    return [(function, side, rule) for side, rule in inverse_rules(given, function, root, slope).items()]


_QUADRATIC = 3  # terms
_BELOW_P = "0 < p <= 1 and 0 < a < 1 and a <= p"
# A function of a, the side of b on which it is to lie, and the rule that undoes it.
FUNCTIONS = [
    *_both_sides("a > 0", "ln(a)", "exp(b)"),
    *_both_sides("a > 0 and b > 0 and p > 0", "a^p", "b^(1/p)"),
    *_both_sides("a > 0 and b > 0 and p < 0", "a^p", "(1/b)^(-1/p)", -1),
    *_both_sides("0 < b < 1", "Phi(a)", "Phi_inv(b)"),
    *_both_sides("0 < a < 1", "Phi_inv(a)", "Phi(b)"),
    *_both_sides("0 < b < 2", "erfc(a)", "Phi_inv(1 - b/2)/sqrt(2)", -1),
    *_both_sides("-1 < b < 1", "erf(a)", "Phi_inv((1 + b)/2)/sqrt(2)"),
    *_both_sides("-1 < b < 1", "tanh(a)", "atanh(b)"),
    *_both_sides("-1 < a < 1", "atanh(a)", "tanh(b)"),
    *_both_sides("", "sinh(a)", "asinh(b)"),
    *_both_sides("", "asinh(a)", "sinh(b)"),
    *_both_sides("a >= 0 and b >= 1", "cosh(a)", "acosh(b)"),
    *_both_sides("a >= 0 and b >= 0", "lambertw(a)", "b*exp(b)"),
    *_both_sides("0 <= p < 1 and p <= a and 0 < a < 1 and b > 0", "kl(p, a)", "kl_inv(p, b)"),
    ("kl(p, a)", 1, Rule(_BELOW_P, "kl(1 - p, 1 - a) >= b", "kl(p, a) >= b", "", factor="1")),
    ("kl(p, a)", -1, Rule(_BELOW_P, "kl(1 - p, 1 - a) <= b", "kl(p, a) <= b", "", factor="1")),
    *_both_sides("0 <= p < 1 and p < b < 1 and a > 0", "kl_inv(p, a)", "kl(p, b)"),
    ("abs(a)", 1, Rule("", "a >= b", "abs(a) >= b", "a >= 0")),
    ("abs(a)", 1, Rule("", "-a >= b", "abs(a) >= b", "-a >= 0")),
    ("abs(a)", -1, Rule("", "-b <= a <= b", "abs(a) <= b", "")),
    ("ceil(a)", -1, Rule("", "a <= floor(b)", "ceil(a) <= b", "")),
    ("floor(a)", 1, Rule("", "a >= ceil(b)", "floor(a) >= b", "")),
]
# By side: that b lies beyond both of u and v, and beyond one of them.
BOTH = {
    1: Rule("", "b >= u and b >= v", "b >= max(u, v)", ""),
    -1: Rule("", "b <= u and b <= v", "b <= min(u, v)", ""),
}
EITHER = {
    1: (Rule("", "b >= u", "b >= min(u, v)", "u <= v"), Rule("", "b >= v", "b >= min(u, v)", "v <= u")),
    -1: (Rule("", "b <= u", "b <= max(u, v)", "v <= u"), Rule("", "b <= v", "b <= max(u, v)", "u <= v")),
}
AT_LEAST_ZERO = Rule("a >= 0", "a >= max(0, b)", "a >= b", "")

_ROOT, _COFACTOR = "b + sqrt(b^2 + c)", "y + (sqrt(b^2 + c) - b)"
# By the side of 2*b*y + c on which y^2 is to lie.
QUADRATICS = {
    side: [
        Rule(given, f"y {sign} {_ROOT}", f"y^2 {sign} 2*b*y + c", "", factor=_COFACTOR)
        for given in ("y > 0 and c >= 0", "y >= 0 and c > 0")
    ]
    for side, sign in ((1, ">="), (-1, "<="))
}
QUADRATICS[1] += [
    Rule("c < 0 and b^2 + c >= 0", f"y >= {_ROOT}", "y^2 >= 2*b*y + c", "y >= b"),
    Rule("c < 0 and b^2 + c >= 0", "y <= b - sqrt(b^2 + c)", "y^2 >= 2*b*y + c", "y <= b"),
    Rule("b >= 0 and c >= 0", "y >= 2*b + sqrt(c)", "y^2 >= 2*b*y + c"),
    Rule("y >= 0 and c >= 0", "y^2 >= 4*b^2 + 2*c", "y^2 >= 2*b*y + c", via="(y - 2*b)^2 >= 0"),
]
QUADRATICS[-1] += [Rule("c < 0 and b^2 + c >= 0 and y >= b", f"y <= {_ROOT}", "y^2 <= 2*b*y + c", "")]


@lru_cache(maxsize=64)
def powers(n: fmpq) -> Mapping[int, Rule]:
    return inverse_rules("a >= 0 and b >= 0", f"a^({n})", f"b^({1 / n})")


def isolated(goal: Fact, terms: Polynomial, base: Term, scope: Scope) -> Iterator[tuple[Step, int, Term]]:
    """If the base has just two exponents: a step to side*(base - bound) >= 0, with that side and bound."""
    levels = in_powers_of(base, terms)
    if len(levels) > 2 or len(levels) == 1 and levels[0][0] < 0:
        return
    (low, rest), (high, slope) = levels if len(levels) == 2 else sorted([*levels, (fmpq(0), num(0))])
    n = high - low
    for side in scope.signs(slope):
        bound, power = simplified(-rest / slope, scope), base if n == 1 else base ** num(n)
        step = rearranged(
            goal, beyond(power, bound, side), signed(slope, side), *[base ** num(low)] * bool(low)
        )
        if n != 1:
            if side > 0 and not scope.moves(bound) and not scope.holds(Fact(bound)):
                step = step.then(AT_LEAST_ZERO.step({"a": power, "b": bound}))
                bound = Term("max", (num(0), bound))
            step = step.then(powers(n)[side].applied(step.goals[0], {"a": base, "b": bound}))
            bound = simplified(bound ** num(1 / n), scope)
            step = step.then(rearranged(step.goals[0], beyond(base, bound, side)))
        yield step, side, bound


def undoing(goal: Fact, terms: Polynomial, scope: Scope) -> Iterator[Step]:
    """Get one factor alone, and then its argument."""
    alone = len(bases(terms)) == 1 or len(terms) == 1
    for base in bases(terms):
        exponents = sorted({monomial.exponent(base) for monomial in terms})
        is_power = exponents[-1] - exponents[0] != 1
        is_kink = base.op in ("max", "min", "abs")
        # Otherwise the variable would only be buried on the other side.
        is_root = base.op == "add" and (exponents[-1] - exponents[0]).q > 1
        if alone or is_kink or is_root or base is not scope.x and is_power and len(terms) == 2:
            for step, side, bound in isolated(goal, terms, base, scope):
                if base is scope.x:
                    yield from [] if scope.moves(bound) else [replace(step, reaches=(side, bound))]
                elif base.op in ("add", "mul") or is_power and not alone:
                    yield step
                else:
                    yield from [step.then(last) for last in _undone(step.goals[0], base, side, bound, scope)]
                    yield from [step] if is_power else ()


def _undone(goal: Fact, base: Term, side: int, bound: Term, scope: Scope) -> Iterator[Step]:
    if base.op in ("max", "min"):
        rules = [BOTH[-side]] if (base.op == "min") == (side > 0) else EITHER[-side]
        yield from [rule.applied(goal, {"b": bound, **dict(zip("uv", base.args))}) for rule in rules]
    for text, wanted, rule in FUNCTIONS:
        values = matched(text, base) if wanted == side else {}
        if [name for name, value in values.items() if scope.moves(value)] == ["a"]:
            yield rule.applied(goal, {**values, "b": bound})


@lru_cache(maxsize=128)
def _pattern(text: str) -> Term:
    return as_term(text)


def matched(text: str, term: Term) -> dict[str, Term]:
    """The arguments of the term by the names that a call such as kl(p, a) gives them, if it is that call."""
    pattern = _pattern(text)
    return {name.data: arg for name, arg in zip(pattern.args, term.args)} if pattern.op == term.op else {}


def taking_logarithms(goal: Fact, terms: Polynomial, scope: Scope) -> Iterator[Step]:
    """Of a comparison of two products, one of which has an exponential."""
    if len(terms) == 2 and any(base.op in ("exp", "pow") for base in bases(terms)):
        for large, small in permutations([summand(*pair) for pair in terms.items()]):
            if not scope.holds(Fact(-large)) and not scope.holds(Fact(small)):
                step = rearranged(goal, Fact(large - -small)).then(_in_logarithms(large, -small))
                logs = logarithm(factored(large / -small, scope), scope)
                yield step.then(rearranged(step.goals[0], Fact(logs)))


def _in_logarithms(a: Term, b: Term) -> Step:
    forward, backward = [
        partial(Argument.using, lemma=Lemma(*way(strict=False)), values={"a": a, "b": b})
        for way in (from_logarithms, to_logarithms)
    ]
    return Step((Fact(ln(a) - ln(b)),), forward, backward, (Fact(a, True), Fact(b, True)))


def multiplying_out(goal: Fact, terms: Polynomial, scope: Scope) -> Iterator[Step]:
    """Clear the sums from denominators, open the other brackets, and split logarithms of logarithms."""
    sums = [base for base in bases(terms) if base.op == "add"]
    lowest = [(base, min(monomial.exponent(base) for monomial in terms)) for base in sums]
    common = Product.of(fmpq(1), [(base, n) for base, n in lowest if n < 0 and n.q == 1])
    cleared = written({monomial / common: coefficient for monomial, coefficient in terms.items()})
    logs = [base for base in bases(terms) if base.op == "ln"]
    nested = any(p.op.startswith(("ln", "log")) and scope.moves(p) for b in logs for p in subterms(b.args[0]))
    if sums or nested:
        new = total(expanded(cleared, scope, sums=True, logs=nested))
        # Clearing one fraction among several terms spreads it over all, and helps only if few are left.
        if not common.powers or len(terms) < _QUADRATIC or len(polynomial(new, scope)) <= _QUADRATIC:
            yield rearranged(goal, Fact(new), common.term)


def solving_quadratics(goal: Fact, terms: Polynomial, scope: Scope) -> Iterator[Step]:
    """Three terms in geometric progression are a quadratic in its ratio."""
    for low, middle, high in permutations(terms) if len(terms) == _QUADRATIC else ():
        if high / middle == middle / low:
            lead, y = terms[high], (middle / low).term
            b, c = simplified(-terms[middle] / (2 * lead), scope), simplified(-terms[low] / lead, scope)
            # In 1/x the exact root is the same, and reads worse.
            repeats = (middle / low).exponent(scope.x) < 0 and scope.sign(terms[low])
            for side in scope.signs(lead):
                for rule in [rule for rule in QUADRATICS[side] if rule.converse is None or not repeats]:
                    yield rule.applied(goal, {"y": y, "b": b, "c": c}, signed(lead, side), low.term)
