"""Sums and means of vectors: the inner product with a fixed vector passes inside."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from symbounds.kernel.binder_rules import kind_of
from symbounds.kernel.rules import Proof
from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, subterms
from symbounds.search.binders.calculus.steps import equated
from symbounds.search.binders.closing import by_numbers, informative
from symbounds.search.binders.expansion import projected, with_projection
from symbounds.search.binders.family import Family, with_moments
from symbounds.search.binders.norms import dot
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS

_MAX_PROJECTIONS = 6


def by_components(state: BinderProof) -> Iterator[Move]:
    has_binders = any(map(kind_of, subterms(state.goal.term, bodies=False)))
    if has_binders and _of_vectors(state.goal.term, *[fact.term for fact in state.facts]):
        yield Move(0, _by_components)


def _of_vectors(*terms: Term) -> list[Term]:
    return [part for part in subterms(*terms) if kind_of(part) == "linear" and part.sort == VECTOR]


def _products(term: Term) -> list[tuple[Term, ...]]:
    """The inner products in a normal form, each both ways round."""
    found = [part.args for part in subterms(term, bodies=False) if part.op == "dot"]
    return [pair[::way] for pair in found for way in (1, -1)]


def _partners(state: BinderProof, total: Term) -> Iterator[Term]:
    """The fixed vectors that multiply the binder in the goal, or its body at a point of its range."""
    yield from [u for x, u in _products(state.form(state.goal.term).term) if x is total]
    family = Family(state, total)
    own = set(subterms(family.normal(family.body(total)), bodies=False))
    for term in [*family.bodies.values(), *family.stated] if family.bodies else ():
        products = _products(family.normal(term))
        yield from [u for x, u in products if x in own and family.varies(x) and not family.varies(u)]


def _by_components(state: BinderProof) -> Proof:
    state = with_moments(state)
    terms = [state.goal.term, *[fact.term for fact in informative(state)]]
    totals = [total for total in _of_vectors(*terms) if state.context.defines(total)]
    pairs = dict.fromkeys([(total, u) for total in totals for u in _partners(state, total)])
    new = [pair for pair in pairs if not state.context.shows(Fact(dot(*pair) - projected(*pair)))]
    if not new:
        raise Stuck
    for total, u in islice(new, _MAX_PROJECTIONS):
        state = with_projection(state, total, u)
    with suppress(*DEAD_ENDS):
        family = Family(state, projected(*new[0]))
        family.learn_plain_facts()
        return by_numbers(family.state)
    return _rewritten(state, new).prove()


def _rewritten(state: BinderProof, pairs: list[tuple[Term, Term]]) -> BinderProof:
    """The goal with the products inside its finite sums, which may then be compared term by term."""
    for total, u in pairs[:_MAX_PROJECTIONS]:
        normal, value = state.form(state.goal.term).term, projected(total, u)
        for product in dict.fromkeys([dot(total, u), dot(u, total)]):
            if total.op == "sum" and product in subterms(normal, bodies=False):
                state = equated(state, product, value, dot(total, u) - value)[0]
                state = state.ring(normal).rewriting(product, value)
    return state
