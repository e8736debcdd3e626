"""Use what a function's row states of it, whichever function it is."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.functions.table import FUNCTIONS
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, Term, subterms
from symbounds.search.forms import DISCRETE
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.prove.strategies.abstraction import generalised
from symbounds.search.prove.strategies.elimination import cancelling_weight, leaves_room, subtracting

_MAX_MOVES = 3  # for one application


def _applications(*terms: Term) -> list[Term]:
    """Those whose rows have facts. Roundings and factorials have strategies that know of integers."""
    parts = subterms(*terms, bodies=False)
    return [part for part in parts if part.args and part.op not in DISCRETE and FUNCTIONS[part.op].facts][
        ::-1
    ]


def _usable(goal: Goal, application: Term) -> Iterator[tuple[tuple[Fact, ...], Fact, bool]]:
    """Each fact whose conditions seem to hold, with them, and whether it is half of an equation."""
    for given, then in FUNCTIONS[application.op].facts(*application.args):  # type: ignore[misc]
        if all(goal.samples.allow(f.term) and not (f.strict and goal.samples.touches(f.term)) for f in given):
            for fact in then:
                yield (
                    tuple(given),
                    fact,
                    Fact(-fact.term) in then or (fact.term.op == "neg" and Fact(fact.term.args[0]) in then),
                )


def _informed(state: PartialProof, application: Term, given: tuple[Fact, ...]) -> PartialProof:
    for fact in given:
        state = state.have(fact)
    return state.defining(application).known(application)


def bounds(goal: Goal) -> Iterator[Move]:
    """Put a known bound in place of a function, if that seems to leave the goal true."""
    for application in _applications(goal.term) if goal.is_normal else ():
        found = []
        for given, fact, _ in _usable(goal, application):
            form = goal.state.form(fact.term)
            holders = [
                atom for atom in form.slots if application in subterms(atom) and atom in goal.form.slots
            ]
            for weight in dict.fromkeys([cancelling_weight(goal, atom, form) for atom in holders] or [ONE]):
                if weight and leaves_room(goal, [(weight, fact)]):
                    rest = goal.state.form(goal.term - weight * fact.term).term
                    if set(_applications(rest)) <= set(_applications(goal.term)) - {application}:
                        found.append((rest.size, partial(_by_bound, application, given, weight, fact)))
        for _, run in sorted(found, key=lambda pair: pair[0])[:_MAX_MOVES]:
            yield Move(0, run)


def _by_bound(
    application: Term, given: tuple[Fact, ...], weight: Term, fact: Fact, state: PartialProof
) -> Proof:
    return subtracting([(weight, fact)], _informed(state, application, given).keeping(state.facts))


def inverses(goal: Goal) -> Iterator[Move]:
    """A function that is defined by an equation gives way to a variable that satisfies the equation."""
    for application in _applications(goal.term, *[fact.term for fact in goal.linked]):
        halves = [(given, fact) for given, fact, is_half in _usable(goal, application) if is_half][:2]
        if (
            halves
            and application.variables
            and _applications(halves[0][1].term) == _applications(application)
        ):
            yield Move(1, partial(_by_equation, application, halves[0][0], [fact for _, fact in halves]))


def _by_equation(
    application: Term, given: tuple[Fact, ...], equation: list[Fact], state: PartialProof
) -> Proof:
    return generalised(_informed(state, application, given).keeping([*state.facts, *equation]), [application])
