"""Inequalities between inner products and norms: by squares, the triangle inequality and Cauchy-Schwarz."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbounds.kernel.context import Context
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, subterms, var
from symbounds.search.binders.closing import at_hand, by_numbers, from_offers, once
from symbounds.search.binders.gram import balance, has_length, squared, squares
from symbounds.search.binders.instances import hypotheses_of
from symbounds.search.binders.kinks import on_both_sides, opened
from symbounds.search.binders.lengths import tidied
from symbounds.search.binders.norms import CAUCHY_SCHWARZ, angles, applied, dot, norm, normed, polygons
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.rewriting import Offers, rewritten, with_radicands
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.forms import replace
from symbounds.search.prove.lemmas import from_squares
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS


def in_an_inner_product_space(state: BinderProof) -> Iterator[Move]:
    terms = [state.goal.term, *[fact.term for fact in at_hand(state)]]
    if any(part.op in ("dot", "norm") for part in subterms(*terms, bodies=False)):
        yield Move(0, by_geometry)


def by_geometry(state: BinderProof) -> Proof:
    return once(
        state, (by_geometry, state.context.facts, state.goal), lambda: on_both_sides(state, _attempts)
    )


def _terms(state: BinderProof, offers: Offers) -> list[Term]:
    return [state.goal.term, *[fact.term for fact in offers]]


def _attempts(state: BinderProof) -> Proof:
    known = opened(at_hand(state), state.context)
    # Rewriting expands the square of a norm, so each norm is carried along as a fact of its own.
    marks = {Fact(norm(u)): lambda same: same for u in normed(_terms(state, known), state.context)}
    ready, offers = rewritten(state.within(-1), {**known, **marks})
    state, lengths = ready.within(state.budget), normed(_terms(ready, offers), ready.context)
    offers = {fact: supply for fact, supply in offers.items() if not Context().has_sign(fact)}
    (goal,) = tidied([state.goal.term], state.context)
    sides = polygons(lengths, state.context)
    if sides and has_length(goal):
        with suppress(*DEAD_ENDS):
            return from_offers(state, {**offers, **sides})
    with suppress(*DEAD_ENDS):
        return _by_squares(_with_goal_squared(state, goal) if has_length(goal) else state, offers, lengths)
    products = angles(lengths, _terms(state, offers), state.context)
    if products:
        with suppress(*DEAD_ENDS):
            return from_offers(state, {**offers, **products})
    return from_offers(state, {**offers, **sides, **products})


def _by_squares(state: BinderProof, offers: Offers, lengths: list[Term]) -> Proof:
    """Without roots, the goal is a combination of the facts and of squares."""
    plain = squared(offers, state.context)
    return from_offers(state, {**plain, **squares(_terms(state, plain), lengths, state.context)})


def _with_goal_squared(state: BinderProof, goal: Term) -> BinderProof:
    a, b = balance(goal, state.context)
    (square,), strict = tidied([a**2 - b**2], state.context), state.goal.strict
    if has_length(square):
        raise Stuck
    if not state.context.shows(Fact(a)):
        state = state.have(Fact(a), by_numbers(state.towards(Fact(a))))

    def from_square(inner: BinderProof) -> Proof:
        inner = with_radicands(inner, inner.goal.term).have_as(Fact(a**2 - b**2, strict), square)
        return inner.use(*from_squares(strict), {"a": a, "b": b}).ring(a - b).close()

    return state.suffices(Fact(square, strict), from_square)


def along_a_direction(state: BinderProof) -> Iterator[Move]:
    """A length is at least a component, which is easier to follow through a recurrence or a sum."""
    products = [part for part in subterms(*hypotheses_of(state)) if part.op == "dot"]
    lengths = [part for part in subterms(state.goal.term, bodies=False) if part.op == "norm"]
    if not products or not lengths:
        return
    fixed = normed([fact.term for fact in at_hand(state)], state.context)
    for length in lengths:
        if (line := positive_slope(state, length)) is None:
            continue
        for u in fixed:
            if any(u in part.args for part in products) and state.context.shows(Fact(norm(u), True)):
                yield Move(0, partial(_by_component, length, line, u))


def positive_slope(state: BinderProof, part: Term) -> Term | None:
    """The goal's coefficient of a part, if that is plainly positive."""
    unknown = var("?")
    line = state.form(replace(state.goal.term, {part: unknown})).linear(unknown)
    return line[0] if line and state.context.shows(Fact(line[0], True)) else None


def _by_component(length: Term, slope: Term, u: Term, state: BinderProof) -> Proof:
    w = length.args[0]
    smaller = replace(state.goal.term, {length: dot(u, w) / norm(u)})

    def from_smaller(inner: BinderProof) -> Proof:
        slack = norm(u) * length - dot(u, w)
        return applied(CAUCHY_SCHWARZ, u, w, inner).adding_up(smaller, slope * slack / norm(u))

    return state.suffices(Fact(smaller, state.goal.strict), from_smaller).prove()
