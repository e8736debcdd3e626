"""Inequalities between inner products and norms: by squares, the triangle inequality and Cauchy-Schwarz."""

from collections.abc import Iterator
from contextlib import suppress

from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, subterms
from symbounds.search.binders.closing import at_hand, by_numbers, from_offers, once
from symbounds.search.binders.gram import balance, has_length, squared, squares
from symbounds.search.binders.norms import angles, norm, normed, polygons
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.rewriting import Offers, rewritten, tidied
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.prove.lemmas import from_squares
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS


def in_an_inner_product_space(state: BinderProof) -> Iterator[Move]:
    terms = [state.goal.term, *[fact.term for fact in at_hand(state)]]
    if any(part.op in ("dot", "norm") for part in subterms(*terms, bodies=False)):
        yield Move(0, by_geometry)


def by_geometry(state: BinderProof) -> Proof:
    return once(state, (by_geometry, state.context.facts, state.goal), lambda: _attempts(state))


def _terms(state: BinderProof, offers: Offers) -> list[Term]:
    return [state.goal.term, *[fact.term for fact in offers]]


def _attempts(state: BinderProof) -> Proof:
    known = at_hand(state)
    # Rewriting expands dot(u, u), but keeps a norm.
    marks = {Fact(norm(u)): lambda same: same for u in normed(_terms(state, known), state.context)}
    ready, offers = rewritten(state.within(-1), {**known, **marks})
    state, lengths = ready.within(state.budget), normed(_terms(ready, offers), ready.context)
    offers = {fact: supply for fact, supply in offers.items() if fact.strict or fact.term.op != "norm"}
    sides = polygons(lengths, state.context)
    if sides and has_length(state.goal.term):
        with suppress(*DEAD_ENDS):
            return from_offers(state, {**offers, **sides})
    with suppress(*DEAD_ENDS):
        return _by_squares(state, offers, lengths)
    if len(lengths) < 2:
        raise Stuck
    with suppress(*DEAD_ENDS):
        return from_offers(state, {**offers, **angles(lengths)})
    return from_offers(state, {**offers, **sides, **angles(lengths)})


def _by_squares(state: BinderProof, offers: Offers, lengths: list[Term]) -> Proof:
    """Without roots, the goal is a combination of the facts and of squares."""
    if has_length(state.goal.term):
        state = _with_goal_squared(state)
    plain = {**offers, **squared(offers, state.context)}
    plain = {fact: supply for fact, supply in plain.items() if not has_length(fact.term)}
    if has_length(state.goal.term):
        raise Stuck
    return from_offers(state, {**plain, **squares(_terms(state, plain), lengths, state.context)})


def _with_goal_squared(state: BinderProof) -> BinderProof:
    a, b = balance(tidied([state.goal.term], state.context)[0], state.context)
    if not state.context.shows(Fact(a)):
        state = state.have(Fact(a), by_numbers(state.towards(Fact(a))))
    (square,), strict = tidied([a**2 - b**2], state.context), state.goal.strict

    def from_square(inner: BinderProof) -> Proof:
        inner = inner.have_as(Fact(a**2 - b**2, strict), square)
        return inner.use(*from_squares(strict), {"a": a, "b": b}).ring(a - b).close()

    return state.suffices(Fact(square, strict), from_square)
