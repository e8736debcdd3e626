"""Cases on the conditions of indicators and of `or`."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.functions.table import FUNCTIONS
from symbounds.kernel.signatures import COMPARISONS
from symbounds.kernel.terms import subterms
from symbounds.search.binders.closing import informative
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move


def on_a_condition(state: BinderProof) -> Iterator[Move]:
    for part in subterms(state.goal.term, *[fact.term for fact in informative(state)], bodies=False):
        meaning = FUNCTIONS[part.op].meaning if part.op in COMPARISONS else None
        for step in subterms(meaning(*part.args), bodies=False) if meaning else [part]:
            if step.op == "step" and state.context.enclose(step).lo != state.context.enclose(step).hi:
                yield Move(0, partial(BinderProof.cases, term=step.args[0]))
                return
