"""Sums and means of vectors: the inner product with a fixed vector passes inside."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbounds.kernel.binder_rules import kind_of
from symbounds.kernel.calculus_rules import Project
from symbounds.kernel.ranges import enter
from symbounds.kernel.rules import Proof
from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.terms import Term, call, subterms
from symbounds.search.binders.closing import by_numbers, informative
from symbounds.search.binders.expansion import at_any_point, linear_binders
from symbounds.search.binders.family import Family, with_moments
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.forms import Form, negated
from symbounds.search.prove.prover import DEAD_ENDS

_MAX_PROJECTIONS = 6


def by_components(state: BinderProof) -> Iterator[Move]:
    if not any(map(_is_of_vectors, subterms(state.goal.term, *[fact.term for fact in state.facts]))):
        return
    known = with_moments(state)
    done = {
        p
        for fact in known.facts
        if fact.term.op == "add" and kind_of(fact.term.args[0]) == ""
        for p in [fact.term.args[0]]
        if kind_of(negated(fact.term.args[-1])) == "linear"
    }
    pairs = [pair for pair in dict.fromkeys(_pairs(known)) if call("dot", *pair) not in done]
    if pairs:
        yield Move(0, partial(_projected, pairs[:_MAX_PROJECTIONS]))


def _is_of_vectors(term: Term) -> bool:
    return kind_of(term) == "linear" and term.sort == VECTOR


def _products(form: Form) -> list[tuple[Term, ...]]:
    """The inner products in a normal form, each both ways round."""
    found = [part.args for part in subterms(form.term, bodies=False) if part.op == "dot"]
    return [pair[::way] for pair in found for way in (1, -1)]


def _pairs(state: BinderProof) -> Iterator[tuple[Term, Term]]:
    """Each binder of vectors, with the vectors that it or a body over its range is multiplied by."""
    terms = [state.goal.term, *[fact.term for fact in informative(state)]]
    totals = [
        part
        for part in subterms(*terms)
        if _is_of_vectors(part)
        and part.variables <= state.context.variables | state.goal.term.variables
        and state.context.defines(part)
    ]
    scalars = linear_binders(state.goal.term) or linear_binders(*terms)
    for total in totals:
        inside, point = at_any_point(state.context, total)
        own = set(subterms(Form(enter(total, point)[0], inside).term, bodies=False))
        alike = [b for b in scalars if (b.op, b.args[1:]) == (total.op, total.args[1:])]
        for binder in alike:
            products = _products(Form(enter(binder, point)[0], inside))
            yield from [
                (total, u) for x, u in products if x in own and point.data in x.variables - u.variables
            ]
        if alike or total not in subterms(*scalars):
            yield from [(total, u) for x, u in _products(state.form(state.goal.term)) if x is total]


def _projected(pairs: list[tuple[Term, Term]], state: BinderProof) -> Proof:
    state = with_moments(state)
    for total, u in pairs:
        state = state.defining(u).apply(partial(Project, total, u))
    with suppress(*DEAD_ENDS):
        family = Family(state, linear_binders(state.facts[-1].term)[-1])
        family.learn_plain_facts()
        return by_numbers(family.state)
    return state.prove()
