"""Guessing a term whose difference, or whose derivative, is a given one. A proof then checks the guess."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from symbounds.kernel.context import Context
from symbounds.kernel.derivative import derivative
from symbounds.kernel.functions.row import ln
from symbounds.kernel.terms import ONE, ZERO, Term, add, substitute, subterms, var
from symbounds.search.binders.expansion import separated
from symbounds.search.forms import Form
from symbounds.search.prove.prover import DEAD_ENDS

_MAX_ROUNDS = 8  # each takes away one product, such as the highest power in t^2 r^t

Change = Callable[[Term], Term]


def antidifference(context: Context, term: Term, name: str) -> Term | None:
    """G with G(k) - G(k - 1) = term, so that the sum telescopes."""
    return _undone(context, term, name, lambda guess: guess - substitute(guess, {name: var(name) - 1}))


def antiderivative(context: Context, term: Term, name: str) -> Term | None:
    return _undone(context, term, name, lambda guess: derivative(guess, name)[0])


def _undone(context: Context, term: Term, name: str, change: Change) -> Term | None:
    found: list[Term] = []
    for _ in range(_MAX_ROUNDS):
        if Form(term, context).term is ZERO:
            return add(*found)
        part = _exact(context, term, name, change) or _leading(context, term, name, change)
        if part is None:
            return None
        found.append(part)
        term = Form(term - change(part), context).term
    return None


def _guesses(context: Context, term: Term, name: str) -> Iterator[Term]:
    yield term
    moving = [part for part in subterms(term) if name in part.variables]
    factors = [factor for factor, _ in Form(term, context).factors[1] if name in factor.variables]
    for part in dict.fromkeys(moving + factors):
        yield from (term * part, term * (part + 1), part, ln(part), part**2, 1 / part, part * ln(part) - part)


def _exact(context: Context, term: Term, name: str, change: Change) -> Term | None:
    """A multiple of a guess that accounts for the whole term."""
    for guess in _guesses(context, term, name):
        with suppress(*DEAD_ENDS):
            scale = Form(term / change(guess), context).term
            if name not in scale.variables:
                return scale * guess
    return None


def _leading(context: Context, term: Term, name: str, change: Change) -> Term | None:
    """One that accounts for the term's largest product, and leaves smaller ones."""
    weights = separated(context, term, name)
    product = max(weights, key=lambda product: _degree(context, product, name))
    if len(weights) > 1 and (exact := _exact(context, weights[product] * product, name, change)):
        return exact
    degree = _degree(context, product, name)
    for guess in (product, product * var(name)):
        left = separated(context, change(guess), name)
        scale = left.pop(product, None)
        if scale and all(0 <= _degree(context, other, name) < degree for other in left):
            return weights[product] / scale * guess
    return None


def _degree(context: Context, product: Term, name: str) -> int:
    """Of the product in the variable itself; -1 if it is no polynomial in it."""
    form = Form(product, context)
    if product is ONE or var(name) not in subterms(form.term):
        return 0
    return len(form.coefficients(var(name))) - 1 if var(name) in form.slots else 0
