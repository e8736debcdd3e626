"""The last touch to a threshold that is not exact: long constants are rounded to the safe side."""

from __future__ import annotations

from flint import fmpq

from symbounds.deriving.inversion.scope import Scope
from symbounds.kernel.points import exact_value
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, mul, num, subterms
from symbounds.search.forms import replace, signed
from symbounds.search.numbers import decade, exact
from symbounds.syntax import show, tidy

_MAX_KEPT = 5  # characters of a constant that is left as it is, such as 2*e or 1/128
_MAX_HEIGHT = 60  # of a fraction p/q that is left as it is: p*q
_DIGITS = 2


def rounded(value: fmpq, side: int, digits: int = _DIGITS) -> fmpq:
    """Of a positive number: up if side is 1, and down if it is -1."""
    unit = fmpq(10) ** (decade(value) + 1 - digits)
    unit *= 10 if value >= unit * 10**digits else 1
    return side * (side * value / unit).ceil() * unit


def _is_short(constant: Term) -> bool:
    value = exact_value(constant)
    is_awkward = value is not None and value.p > 1 and value.q > 1 and value.p * value.q > _MAX_HEIGHT
    return len(show(tidy(constant))) <= _MAX_KEPT and not is_awkward


def _factors(term: Term) -> list[Term]:
    if term.op == "inv":
        return [1 / factor for factor in _factors(term.args[0])]
    return [factor for arg in term.args for factor in _factors(arg)] if term.op == "mul" else [term]


def _with_constants_apart(term: Term) -> Term:
    """Each product as one constant times the rest."""
    if not term.variables or term.data is not None:
        return term
    if term.op not in ("mul", "inv"):
        return Term(term.op, tuple(map(_with_constants_apart, term.args)))
    constants = [factor for factor in _factors(term) if not factor.variables]
    moving = [factor for factor in _factors(term) if factor.variables]
    inner = [1 / _with_constants_apart(f.args[1].args[0]) if f.op == "mul" else _with_constants_apart(f) for f in moving]
    return mul(*[mul(*constants)] * bool(constants), *inner)


def with_round_constants(threshold: Term, side: int, scope: Scope) -> tuple[Term, Term]:
    """The threshold rearranged, and a term of the same shape that is shorter and seems to lie beyond it."""
    before = after = _with_constants_apart(threshold)
    moving = [part for part in subterms(before, bodies=False) if part.variables and part.op != "pow"]
    constants = [arg for part in moving for arg in part.args if not arg.variables] if moving else [before]
    for constant in dict.fromkeys(constants):
        value = scope.values(constant)[0]
        if not _is_short(constant) and value > 0:
            for way in (side, -side):
                short = rounded(exact(value), way, _DIGITS if moving else 6)
                trial = replace(after, {constant: num(short)})
                if scope.holds(Fact(signed(trial - after, side))) and all(map(scope.holds, scope.conditions(trial))):
                    after = trial
                    break
    return before, after
