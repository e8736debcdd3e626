"""Induction on the length of a sum or of a recurrence."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.intervals import is_finite
from symbounds.kernel.rules import Induction, Proof
from symbounds.kernel.terms import Term, num, subterms, var
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move


def on_a_length(state: BinderProof) -> Iterator[Move]:
    parts = list(subterms(state.goal.term))
    places = [p.args[2] for p in parts if p.op in BINDERS] + [p.args[-1] for p in parts if p.op == "entry"]
    names = frozenset().union(*[place.variables for place in places]) & state.goal.term.variables
    for name in sorted(names & state.context.integers):
        least = state.context.enclose(var(name)).lo
        if is_finite(least):
            yield Move(2, partial(_from, name, num(least)))


def _from(name: str, anchor: Term, state: BinderProof) -> Proof:
    return state.finish(partial(Induction, name, anchor, 1), BinderProof.prove, BinderProof.prove)
