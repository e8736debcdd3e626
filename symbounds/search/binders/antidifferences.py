"""Guessing a term whose difference is a given one. A proof then checks the guess."""

from contextlib import suppress

from symbounds.kernel.context import Context
from symbounds.kernel.terms import ONE, ZERO, Term, add, substitute, subterms, var
from symbounds.search.binders.expansion import separated, simplified
from symbounds.search.forms import Form, summands
from symbounds.search.prove.prover import DEAD_ENDS

_MAX_ROUNDS = 8  # each takes away one product, such as the highest power in t^2 r^t
_MAX_PARTS = 6


def antidifference(context: Context, term: Term, name: str) -> Term | None:
    """G with G(k) - G(k - 1) = term, so that the sum telescopes."""

    def exact(term: Term) -> Term | None:
        """A multiple of a guess that accounts for the whole term."""
        for guess in [term, *[g for part in _parts(context, term, name) for g in _guesses(term, part)]]:
            with suppress(*DEAD_ENDS):
                scale = simplified(context, term / _difference(guess, name))
                if name not in scale.variables:
                    return scale * guess
        return None

    found: list[Term] = []
    for _ in range(_MAX_ROUNDS):
        weights = separated(context, term, name)
        if not weights:
            return add(*[simplified(context, part) for part in found])
        product = max(weights, key=lambda product: _degree(context, product, name))
        leading = weights[product] * product
        part = exact(term) or _lowering(context, leading, name) or len(weights) > 1 and exact(leading)
        if not part:
            return None
        found.append(part)
        term = Form(term - _difference(part, name), context).term
    return None


def leading_summand(context: Context, term: Term, name: str) -> Term | None:
    """G, for a term that is written as G(k) - G(k - 1), whatever unknowns it has."""
    parts = summands(term)
    is_whole = (part for part in parts if Form(term - _difference(part, name), context).term is ZERO)
    return next(is_whole, None) if len(parts) == 2 else None


def _difference(term: Term, name: str) -> Term:
    return term - substitute(term, {name: var(name) - 1})


def _guesses(term: Term, part: Term) -> tuple[Term, ...]:
    return term * part, term * (part + 1), term * (part + 1) / part, part


def _parts(context: Context, term: Term, name: str) -> list[Term]:
    """The term's factors and summands, and what stands inside its functions."""
    form = Form(term, context)
    inner = [p for f in subterms(form.term) if f.op in ("ln", "pow") for p in (f, f.args[0])]
    parts = [*[factor for factor, _ in form.factors[1]], *inner, *summands(term)]
    return [part for part in dict.fromkeys(parts) if name in part.variables][:_MAX_PARTS]


def _lowering(context: Context, term: Term, name: str) -> Term | None:
    """A guess that accounts for one product, and leaves only those of a lower degree."""
    ((product, weight),) = separated(context, term, name).items()
    degree = _degree(context, product, name)
    for guess in (product, product * var(name)):
        left = separated(context, _difference(guess, name), name)
        scale = left.pop(product, None)
        if scale and all(0 <= _degree(context, other, name) < degree for other in left):
            return weight / scale * guess
    return None


def _degree(context: Context, product: Term, name: str) -> int:
    """Of the product in the variable itself; -1 if it is no polynomial in it."""
    form = Form(product, context)
    if product is ONE or var(name) not in subterms(form.term):
        return 0
    return len(form.coefficients(var(name))) - 1 if var(name) in form.slots else 0
