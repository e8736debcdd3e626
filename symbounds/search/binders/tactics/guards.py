"""Cases on the one guard that keeps a hypothesis from the goal, such as the order of two points."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.statements import Fact, facts_of
from symbounds.kernel.terms import substitute
from symbounds.search.binders.instances import hypotheses_of, is_in_range
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.binders.triggers import applications, assignments, guards_of, quantifiers


def on_a_guard(state: BinderProof) -> Iterator[Move]:
    for fact in _undecided(state):
        yield Move(1, partial(BinderProof.cases, term=-fact.term if fact.strict else fact.term))
        return


def _undecided(state: BinderProof) -> Iterator[Fact]:
    ours = applications(state.goal.term)
    for hypothesis in hypotheses_of(state):
        (names, body), guards = quantifiers(hypothesis), guards_of(hypothesis)
        if len(names) < 2 or not guards:
            continue
        for values in assignments(hypothesis, ours, [state.goal.term], state.context):
            found = applications(substitute(body, values))
            if len(found) > 1 and set(found) <= set(ours):
                facts = [fact.at(values) for guard in guards for fact in facts_of(guard)]
                unmet = [fact for fact in facts if not is_in_range(state, fact)]
                if len(unmet) == 1 and not is_in_range(state, Fact(-unmet[0].term)):
                    yield unmet[0]
