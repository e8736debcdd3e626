"""a*y + b*ln(y) + c >= 0, for a function y of the variable: by Lambert's function, or by a bound on it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from symbounds.deriving.inversion.products import (
    UNIT,
    Polynomial,
    Product,
    bases,
    in_powers_of,
    polynomial,
    simplified,
)
from symbounds.deriving.inversion.rules import InverseRule, Rule, Step, inverse_rules
from symbounds.deriving.inversion.scope import Scope
from symbounds.kernel.functions.row import exp, ln
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, call
from symbounds.search.forms import signed


def _branch(domain: str, name: str, slope: int) -> dict[int, InverseRule]:
    """One side of a = 1, where a - ln(a) is least."""
    w = f"{name}(-exp(-b))"
    residual = f"-ln(1 - ({w}*exp({w}) + exp(-b))*exp(b))"
    return inverse_rules(f"{domain} and b >= 1", "a - ln(a)", f"-{w}", slope, residual)


_W = "lambertw(exp(b))"
_RISING = inverse_rules("a > 0", "a + ln(a)", _W, residual=f"ln(1 + ({_W}*exp({_W}) - exp(b))/exp(b))")
_UPPER, _LOWER = _branch("a >= 1", "lambertw_lower", 1), _branch("0 < a <= 1", "lambertw", -1)
_LARGE = _UPPER[1].with_converse_given("a >= 1", otherwise="a > 0")
AT_LEAST_ONE = Rule("a > 0", "a - ln(a) >= max(1, b)", "a - ln(a) >= b", "", via="a - ln(a) >= 1")
PRODUCT = inverse_rules("a >= -1 and b >= -1/e", "a*exp(a)", "lambertw(b)")

# By the signs of a and of ln(a). The tangent of ln at k gives a >= k/(k - 1)*(b + ln(k/e)), for any b.
RULES = {
    (1, -1): [
        _LARGE,
        _LOWER[1].with_converse_given("a <= 1", otherwise="a > 0"),
        Rule("a > 0", "a >= 2*b", "a - ln(a) >= b"),
        Rule("a > 0", "a >= 1.6*b", "a - ln(a) >= b"),
        Rule("a > 0", "a >= 5/4*(b + ln(2))", "a - ln(a) >= b"),
        Rule("a > 0", "a >= 1.1*(b + ln(5))", "a - ln(a) >= b"),
        Rule("a > 0", "a <= exp(-b)", "a - ln(a) >= b"),
    ],
    (-1, 1): [
        _UPPER[-1],
        _LOWER[-1],
        Rule("a >= 1", "a <= b", "a - ln(a) <= b"),
        Rule("a >= 1 and b >= 1", "a <= b + ln(b)", "a - ln(a) <= b"),
        Rule("0 < a <= 1", "a >= exp(1 - b)", "a - ln(a) <= b"),
    ],
    (1, 1): [
        _RISING[1],
        Rule("a > 0 and b >= 1", "a >= b", "a + ln(a) >= b"),
        Rule("a > 0", "a >= max(1, b)", "a + ln(a) >= b"),
    ],
    (-1, -1): [
        _RISING[-1],
        Rule("a > 0 and b >= 1", "a <= b - ln(b)", "a + ln(a) <= b"),
        Rule("a > 0", "a <= (b + 1)/2", "a + ln(a) <= b"),
        Rule("a > 0", "a <= 0.73*b", "a + ln(a) <= b"),
        Rule("a > 0", "a <= min(1, exp(b - 1))", "a + ln(a) <= b"),
    ],
}


class _Form(NamedTuple):
    """The goal is factor*(linear*y + log*ln(y) + constant)."""

    factor: Term
    y: Term
    linear: Term
    log: Term
    constant: Term


def solving_logarithms(goal: Fact, terms: Polynomial, scope: Scope) -> Iterator[Step]:
    if not any(base.op in ("ln", "exp", "pow") for base in bases(terms)):
        return
    terms = polynomial(goal.term, scope, sums=True, logs=True)
    for factor, y, linear, log, constant in (*_forms(terms, scope), *_entropy_forms(terms, scope)):
        for log_side in scope.signs(log):
            size = signed(log, log_side)
            for side in scope.signs(linear):
                # With a = k*y, the goal is size*(side*(a - b) + log_side*ln(a)).
                k = simplified(signed(linear, side) / size, scope)
                b = simplified(signed(signed(ln(k), log_side) - constant / size, side), scope)
                for rule in RULES[side, log_side]:
                    yield rule.applied(goal, {"a": k * y, "b": b}, size, factor)
                if (side, log_side) == (1, -1) and not scope.holds(Fact(b - 1)):
                    step = AT_LEAST_ONE.applied(goal, {"a": k * y, "b": b}, size, factor)
                    yield step.then(_LARGE.step({"a": k * y, "b": call("max", ONE, b)}))
            if not scope.sign(linear):
                shift = simplified(constant / log, scope)
                values = {"a": -ln(y) - shift, "b": simplified(linear / log * exp(-shift), scope)}
                yield PRODUCT[-log_side].applied(goal, values, size, factor, y, exp(shift))


def _line(terms: Polynomial) -> tuple[Product, Term, Term] | None:
    """The one monomial that is not constant, its coefficient, and the constant."""
    moving = [monomial for monomial in terms if monomial != UNIT]
    return (moving[0], terms[moving[0]], terms.get(UNIT, ZERO)) if len(moving) == 1 else None


def _forms(terms: Polynomial, scope: Scope) -> Iterator[_Form]:
    sums = [base.args[0] for base in bases(terms) if base.op == "ln" and base.args[0].op == "add"]
    divisors = [monomial.part(lambda base: base.op != "ln") for monomial in terms] if len(terms) <= 3 else []
    for divisor in dict.fromkeys([UNIT, *divisors]):
        scaled = {monomial / divisor: coefficient for monomial, coefficient in terms.items()}
        moving = [monomial for monomial in scaled if monomial != UNIT]
        for y in [*[monomial.term for monomial in moving], *sums] if len(moving) == 2 else ():
            line, log = _line(polynomial(y, scope)), _line(polynomial(ln(y), scope, logs=True))
            if line and log and {line[0], log[0]} == set(moving) and line[0].bases != [ln(scope.x)]:
                a, b = scaled[line[0]] / line[1], scaled[log[0]] / log[1]
                yield _Form(divisor.term, y, a, b, scaled.get(UNIT, ZERO) - a * line[2] - b * log[2])


def _entropy_forms(terms: Polynomial, scope: Scope) -> Iterator[_Form]:
    """k*u*ln(u) + r*u + s, for a sum u, as in Bennett's (1 + t)*ln(1 + t) - t."""
    for log in [base for base in bases(terms) if base.op == "ln" and base.args[0].op == "add"]:
        u, levels = log.args[0], in_powers_of(log, terms)
        lines = [_line(polynomial(part, scope)) for part in (u, *[level for _, level in levels])]
        if [n for n, _ in levels] == [0, 1] and len(found := [line for line in lines if line]) == 3:
            (monomial, slope, shift), rest, weight = found
            k, r = weight[1] / slope, rest[1] / slope
            gap = k * shift - weight[2]
            if rest[0] == weight[0] == monomial and scope.holds(Fact(gap)) and scope.holds(Fact(-gap)):
                yield _Form(u, 1 / u, rest[2] - r * shift, -k, r)
