"""Guesses at antiderivatives, from a table, substitution and partial fractions. The kernel checks them."""

from contextlib import suppress
from math import factorial
from typing import NamedTuple

from symbounds.kernel.context import Context
from symbounds.kernel.derivative import derivative
from symbounds.kernel.functions.row import exp, ln, sqrt
from symbounds.kernel.terms import (
    ONE,
    PI,
    ZERO,
    Term,
    add,
    call,
    fresh_name,
    mul,
    num,
    substitute,
    subterms,
    var,
)
from symbounds.search.forms import Form, replace, solutions
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS

_MAX_POWER = 12  # that is multiplied out, or lowered by parts


class Monomial(NamedTuple):
    """coefficient * t^power * exp(growth) * ln(t)^logs * others."""

    coefficient: Term = ONE
    power: Term = ZERO
    growth: Term = ZERO
    logs: Term = ZERO
    others: tuple[Term, ...] = ()

    def times(self, other: "Monomial") -> "Monomial":
        power, growth, logs = [
            b if a is ZERO else a if b is ZERO else a + b for a, b in zip(self[1:4], other[1:4])
        ]
        return Monomial(self.coefficient * other.coefficient, power, growth, logs, self.others + other.others)

    def raised(self, n: Term) -> "Monomial":
        power, growth, logs = [a if a is ZERO else a * n for a in (self.power, self.growth, self.logs)]
        return Monomial(self.coefficient**n, power, growth, logs, tuple([a**n for a in self.others]))


def monomials(term: Term, names: set[str], t: Term) -> list[Monomial]:
    """The term multiplied out, as a function of t. Whatever has none of the names is a coefficient."""
    op, args = term.op, term.args
    if term.variables.isdisjoint(names):
        return [Monomial(term)]
    if term is t or term is ln(t):
        return [Monomial(power=ONE) if term is t else Monomial(logs=ONE)]
    if op == "add":
        return [part for arg in args for part in monomials(arg, names, t)]
    if op in ("mul", "neg"):
        found = [Monomial(ONE if op == "mul" else num(-1))]
        for arg in args:
            found = [a.times(b) for b in monomials(arg, names, t) for a in found]
        return found
    if op == "exp" or op == "pow" and args[0].variables.isdisjoint(names):
        return [Monomial(growth=args[0] if op == "exp" else args[1] * ln(args[0]))]
    if op in ("pow", "inv", "sqrt") and (op != "pow" or args[1].variables.isdisjoint(names)):
        n = args[1] if op == "pow" else num(-1) if op == "inv" else num(1, 2)
        inner = monomials(args[0], names, t)
        if len(inner) == 1:
            return [inner[0].raised(n)]
        if (count := natural(n)) is not None:
            return monomials(mul(*[args[0]] * count), names, t)
    return [Monomial(others=(term,))]


def natural(term: Term) -> int | None:
    is_small = term.op == "num" and term.data.q == 1 and 0 <= term.data <= _MAX_POWER
    return int(term.data) if is_small else None


def polynomial(term: Term, name: str, context: Context) -> list[Term]:
    """The coefficients in the variable, lowest first; empty if the term is no polynomial in it."""
    form = Form(term, context)
    found = form.coefficients(var(name)) if name in form.term.variables else [form.term]
    return [] if any(name in c.variables for c in found) else found


def inner_functions(body: Term, name: str, context: Context) -> list[Term]:
    """What may serve as a new variable: the variable, each argument, and the distance from each vertex."""
    found = [var(name)]
    for part in subterms(body):
        if name in part.variables and part.op not in ("add", "mul", "neg"):
            found += [arg for arg in part.args if name in arg.variables] + (
                [] if part.op == "pow" else [part]
            )
            if part.op == "exp" and len(q := polynomial(part.args[0], name, context)) == 3:
                found.append(Form(var(name) + q[1] / (2 * q[2]), context).term)
    return list(dict.fromkeys(found))


def antiderivative(body: Term, name: str, context: Context) -> Term:
    """A term whose derivative seems to be the body, where the context holds."""
    t = var(fresh_name("t", body.variables | context.variables))
    body = replace(body, {part: Form(part, context).term for part in subterms(body) if part.op == "ln"})
    for u in inner_functions(body, name, context):
        with suppress(*DEAD_ENDS):
            return _tidied(
                substitute(_by_substitution(body, name, u, t, context), {t.data: u}), name, context
            )
    with suppress(*DEAD_ENDS):
        parts = partial_fractions(body, name, context)
        return add(*[c * (_log(u, context) if n == 1 else u ** (1 - n) / (1 - n)) for c, u, n in parts])
    if body.op == "add":
        return add(*[antiderivative(arg, name, context) for arg in body.args])
    raise Stuck


def _tidied(term: Term, name: str, context: Context) -> Term:
    """With its constant parts in normal form, and without the ones and zeros that the table leaves."""
    if name not in term.variables:
        return Form(term, context).term
    args = [_tidied(arg, name, context) for arg in term.args]
    if term.op == "add":
        return add(*[arg for arg in args if arg is not ZERO])
    if term.op == "mul":
        factors = [factor for arg in args for factor in (arg.args if arg.op == "mul" else [arg])]
        constant = Form(mul(*[f for f in factors if name not in f.variables]), context).term
        return mul(*[f for f in (constant, *[f for f in factors if name in f.variables]) if f is not ONE])
    return Term(term.op, tuple(args), term.data)


def _log(u: Term, context: Context) -> Term:
    return ln(-u if context.enclose(u).hi <= 0 else u)


def _by_substitution(body: Term, name: str, u: Term, t: Term, context: Context) -> Term:
    slope, body = Form(derivative(u, name)[0], context).term, replace(body, {u: t})
    if name not in slope.variables:
        (inverse,) = solutions(Form(u - t, context), name, context)
        body = substitute(body, {name: inverse})
    total = []
    for part in monomials(body, {name, t.data}, t):
        in_t = [factor for factor in part.others if t.data in factor.variables]
        scale = Form(mul(part.coefficient, *[f for f in part.others if f not in in_t]) / slope, context).term
        power, logs = [Form(term, context).term for term in (part.power, part.logs)]
        if any(name in term.variables for term in (scale, part.growth, *in_t)):
            raise Stuck
        if scale is not ZERO:
            total.append(
                scale * _from_table(Monomial(ONE, power, part.growth, logs, tuple(in_t)), t, context)
            )
    return add(*total)


def _from_table(part: Monomial, t: Term, context: Context) -> Term:
    _, p, growth, k, others = part
    if others:
        if len(others) > 1 or (p, growth, k) != (ZERO, ZERO, ZERO):
            raise Stuck
        return _of_function(others[0], t, context)
    if growth is ZERO:
        return _power_with_logs(Form(p + 1, context).term, k, t)
    parts = monomials(growth, {t.data}, t)
    if k is not ZERO or any(m.growth is not ZERO or m.logs is not ZERO or m.others for m in parts):
        raise Stuck
    rates: dict[Term, Term] = {}
    for m in parts:
        power = Form(m.power, context).term
        rates[power] = Form(rates.get(power, ZERO) + m.coefficient, context).term
    ((s, r),) = [(power, rate) for power, rate in rates.items() if ZERO not in (power, rate)]
    return exp(rates.get(ZERO, ZERO)) * _power_with_exponential(p, r, s, t, context)


def _raised(t: Term, p: Term) -> Term:
    return ONE if p is ZERO else t if p is ONE else t**p


def _power_with_logs(q: Term, k: Term, t: Term) -> Term:
    """Of t^(q-1) ln(t)^k, by parts."""
    if q is ZERO:
        return ln(t) if k is ZERO else ln(t) ** (k + 1) / (k + 1)
    if (count := natural(k)) is None:
        raise Stuck
    lower = k * _power_with_logs(q, num(count - 1), t) if count else ZERO
    return (_raised(t, q) * _raised(ln(t), k) - lower) / q


def _power_with_exponential(p: Term, r: Term, s: Term, t: Term, context: Context) -> Term:
    """Of t^p exp(r t^s), by parts, down to an exponential or the error function."""
    twice = natural(Form(2 * (p + 1) / s, context).term)
    if not twice:
        raise Stuck
    if twice == 1:
        return -sqrt(PI) * call("erfc", sqrt(-r) * _raised(t, Form(s / 2, context).term)) / (s * sqrt(-r))
    m = Form(p + 1 - s, context).term
    lower = m * _power_with_exponential(p - s, r, s, t, context) if twice > 2 else ZERO
    return (_raised(t, m) * exp(r * _raised(t, s)) - lower) / (r * s)


def _of_function(f: Term, t: Term, context: Context) -> Term:
    if f in (call("sin", t), call("cos", t)):
        return -call("cos", t) if f.op == "sin" else call("sin", t)
    c, b, a = polynomial(1 / f, t.data, context)
    root = sqrt(Form(4 * a * c - b**2, context).term)
    if context.enclose(root.args[0]).hi <= 0:
        raise Stuck
    return 2 * call("atan", Form((2 * a * t + b) / root, context).term) / root


def partial_fractions(body: Term, name: str, context: Context) -> list[tuple[Term, Term, int]]:
    """Each c, u and n of body = sum(c / u^n), where u is the variable plus a constant."""
    form, found = Form(body, context), []
    for factor, power in form.factors[1]:
        if name in factor.variables and not polynomial(factor, name, context):
            raise Stuck
        if name in factor.variables and power < 0:
            constant, slope = polynomial(factor, name, context)
            u = Form(var(name) + constant / slope, context).term
            regular = Form(body * u**-power, context).term
            for order in range(-power):
                residue = substitute(regular, {name: -constant / slope}) / factorial(order)
                found.append((Form(residue, context).term, u, -power - order))
                regular = Form(derivative(regular, name)[0], context).term
    if Form(body - add(*[c / u**n for c, u, n in found]), context).term is not ZERO:
        raise Stuck
    return [part for part in found if part[0] is not ZERO]
