"""Trying estimates of the goal's binders. Each is proved only once it is seen to settle the goal."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product

from symbounds.kernel.rules import Have, Obligation, Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term
from symbounds.search.binders.closing import atoms, by_numbers, informative
from symbounds.search.binders.expansion import linear_binders
from symbounds.search.binders.family import Estimate, Family, Source, nested, with_moments
from symbounds.search.binders.pointwise import slope
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics import generating, holder, jensen, markov, moments
from symbounds.search.binders.tactics.events import probabilities
from symbounds.search.binders.tactics.linearity import term_by_term
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.prove.partial_proof import BOUND, Stuck
from symbounds.search.prove.prover import DEAD_ENDS

Targets = list[tuple[Term, int]]  # binders, each with the side from which to bound it

_MAX_TARGETS = 6
SOURCES: list[Source] = [
    markov.covering,
    generating.hoeffding,
    generating.bennett,
    markov.markov,
    markov.second_moment,
    holder.holder,
    jensen.tangent,
    jensen.supporting_line,
    jensen.chord,
    jensen.between_ends,
    jensen.another_member,
    holder.components,
    holder.divergences,
    moments.by_a_linear_program,
]


def sides(state: BinderProof, term: Term, binder: Term) -> list[int]:
    """The ways in which a term may move as the binder grows."""
    with suppress(*DEAD_ENDS):
        rate = slope(state.context, term, binder)
        known = state.context.enclose(rate).sign(strict=False)
        if side := known or state.context.enclose(state.form(rate).term).sign(strict=False):
            return [side]
    return [1, -1]


def by_an_estimate(state: BinderProof) -> Iterator[Move]:
    """Estimate a binder of the goal, or else one that a hypothesis bounds."""
    goal, own = state.goal.term, linear_binders(state.goal.term)
    if set(atoms(goal)) - set(own) and not own:
        return
    if own:
        yield Move(1, partial(_estimating, _in_the_goal))
    facts = [fact.term for fact in informative(state) if set(linear_binders(fact.term)) - set(own)]
    if any(own or fact.variables & goal.variables for fact in facts):
        is_hopeful = not own or probabilities(*facts)
        yield Move(1 if is_hopeful else 2, partial(_estimating, _in_the_facts))


def _in_the_goal(state: BinderProof) -> Targets:
    binders = sorted(linear_binders(state.goal.term), key=lambda binder: -binder.size)
    return [(binder, side) for binder in binders for side in sides(state, state.goal.term, binder)]


def _in_the_facts(state: BinderProof) -> Targets:
    facts, own = [fact.term for fact in informative(state)], linear_binders(state.goal.term)
    found = [
        (b, -side) for f in facts for b in linear_binders(f) if f is not b for side in sides(state, f, b)
    ]
    return sorted(
        [pair for pair in dict.fromkeys(found) if pair[0] not in own], key=lambda pair: -pair[0].size
    )


def _estimating(targets: Callable[[BinderProof], Targets], state: BinderProof) -> Proof:
    state, families = with_moments(state), dict[object, Family]()
    wanted = targets(state)[:_MAX_TARGETS]
    for target, _ in wanted:
        if (key := (target.op, target.args[1:])) not in families:
            family = families[key] = Family(state, target)
            family.learn_plain_facts()
            with suppress(*DEAD_ENDS):
                return by_numbers(family.state)
    tried = set[Term]()
    for source, (target, side) in product(SOURCES, wanted):
        family = families[target.op, target.args[1:]]
        with suppress(*DEAD_ENDS):
            for estimate in source(family, target, side) if target in family.bodies else ():
                if estimate.term not in tried:
                    tried.add(estimate.term)
                    with suppress(*DEAD_ENDS):
                        return settled(family.state, estimate)
    for family in families.values():
        if nested(state.goal.term) and family.state.facts != state.facts:
            # How the inner means are related may be all that was missing to go term by term.
            for move in term_by_term(family.state):
                with suppress(*DEAD_ENDS):
                    return move.run(family.state)
    raise Stuck


def settled(state: BinderProof, estimate: Estimate) -> Proof:
    """The goal is derived first: a useless estimate is cheap to reject, and a true one dear to prove."""
    fact = Fact(estimate.term)
    rest = by_numbers(state.at(Obligation(state.context.assume(fact), state.goal, BOUND)))
    return state.close(Have(fact, estimate.method(state.towards(fact)), rest))
