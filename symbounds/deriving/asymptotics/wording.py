"""Results in a short form: round numbers, and powers and roots in the place of exponentials of logarithms."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from flint import fmpq

from symbounds.deriving.obligations import as_printed
from symbounds.deriving.problem import Problem
from symbounds.deriving.tidying import length, tidied
from symbounds.kernel.terms import ZERO, Term, call, mul, num, subterms
from symbounds.search.forms import Form, quotient
from symbounds.search.numbers import decade
from symbounds.syntax import tidy


def readable(term: Term, problem: Problem) -> Term:
    """The same value in a short form, which reads back as it is."""
    plain = _rewritten(term, _cancelled)
    short = tidied(plain, problem)
    gathered = _rewritten(plain, lambda part: tidied(part, problem) if part.op == "add" else part)
    forms = [_rewritten(short, partial(_as_power, problem)), short, gathered, plain]
    # The kernel must see that the two are equal.
    return as_printed(next((form for form in forms if Form(form - term, problem.context).term is ZERO), term))


def _rewritten(term: Term, rewrite: Callable[[Term], Term]) -> Term:
    done: dict[Term, Term] = {}
    for part in subterms(term):
        done[part] = rewrite(Term(part.op, tuple([done[arg] for arg in part.args]), part.data))
    return tidy(done[term])


def _cancelled(term: Term) -> Term:
    inner = tidy(term.args[0]) if term.op == "exp" else term
    return inner.args[0] if term.op == "exp" and inner.op == "ln" else term


def _as_power(problem: Problem, term: Term) -> Term:
    if term.op == "pow" and term.args[1] is num(1, 2):
        return call("sqrt", term.args[0])
    return min([term, *_as_powers(term.args[0], problem)], key=length) if term.op == "exp" else term


def rounded_up(value: fmpq) -> fmpq:
    """A positive number, to two significant digits."""
    power = decade(value) + (fmpq(10) ** (decade(value) + 1) <= value)  # `decade` may be one too small
    unit = fmpq(10) ** (power - 1)
    return (value / unit).ceil() * unit


def _as_powers(exponent: Term, problem: Problem) -> list[Term]:
    """exp(a*ln(b)) as b^a, with a whole factor of a taken into b if that is a number."""
    found = []
    for log in [part for part in subterms(exponent, bodies=False) if part.op == "ln"]:
        rest = Form(quotient(exponent, log), problem.context)
        if not any(part.op == "ln" for part in subterms(rest.term)):
            base, (scale, factors) = log.args[0], rest.factors
            found.append(base ** tidied(rest.term, problem))
            if base.op == "num" and scale.q == 1 and 1 < scale <= 8:
                found.append(
                    num(base.data ** int(scale)) ** tidied(mul(*[f**n for f, n in factors]), problem)
                )
    return found
