"""Trying estimates of the goal's binders. Each is proved only once it is seen to settle the goal."""

from collections.abc import Iterator
from contextlib import suppress

from symbounds.kernel.rules import Have, Obligation, Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term
from symbounds.search.binders.closing import by_numbers
from symbounds.search.binders.expansion import linear_binders
from symbounds.search.binders.family import Family, with_moments
from symbounds.search.binders.pointwise import slope
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics import generating, holder, jensen, markov
from symbounds.search.binders.tactics.estimates import Estimate, Source
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.prove.partial_proof import BOUND, Stuck
from symbounds.search.prove.prover import DEAD_ENDS

_MAX_TARGETS = 4
SOURCES: list[Source] = [
    generating.hoeffding,
    generating.bennett,
    markov.markov,
    markov.second_moment,
    holder.holder,
    jensen.tangent,
    jensen.supporting_line,
    jensen.chord,
]


def sides(state: BinderProof, binder: Term) -> list[int]:
    """The ways in which the goal may move as the binder grows."""
    with suppress(*DEAD_ENDS):
        rate = slope(state.context, state.goal.term, binder)
        known = state.context.enclose(rate).sign(strict=False)
        if side := known or state.context.enclose(state.form(rate).term).sign(strict=False):
            return [side]
    return [1, -1]


def by_an_estimate(state: BinderProof) -> Iterator[Move]:
    if linear_binders(state.goal.term):
        yield Move(1, _estimating)


def _estimating(state: BinderProof) -> Proof:
    state = with_moments(state)
    families: dict[object, Family] = {}
    targets = sorted(linear_binders(state.goal.term), key=lambda binder: -binder.size)[:_MAX_TARGETS]
    for target in targets:
        key = target.op, target.args[1:]
        if key not in families:
            families[key] = Family(state, target)
            families[key].learn_signs()
    wanted = [(families[t.op, t.args[1:]], t, side) for t in targets for side in sides(state, t)]
    tried = set[Term]()
    for source in SOURCES:
        for family, target, side in wanted:
            with suppress(*DEAD_ENDS):
                for estimate in source(family, target, side):
                    if estimate.term not in tried:
                        tried.add(estimate.term)
                        with suppress(*DEAD_ENDS):
                            return settled(family.state, estimate)
    raise Stuck


def settled(state: BinderProof, estimate: Estimate) -> Proof:
    """The goal is derived first: a useless estimate is cheap to reject, and a true one dear to prove."""
    fact = Fact(estimate.term)
    rest = by_numbers(state.at(Obligation(state.context.assume(fact), state.goal, BOUND)))
    return state.close(Have(fact, estimate.method(state.towards(fact)), rest))
