"""Induction on the length of a sum or of a recurrence, of the goal itself or of a stronger claim."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.intervals import is_finite
from symbounds.kernel.terms import ONE, Term, num, subterms, var
from symbounds.search.binders.closing import informative
from symbounds.search.binders.inductive import by_induction
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.binders.tactics.summing import is_recurrence


def lengths(state: BinderProof) -> Iterator[tuple[str, Term]]:
    """The integers on which to induct, each with the value to start from."""
    parts = list(subterms(state.goal.term))
    places = [part.args[2] for part in parts if part.op in BINDERS]
    if any(is_recurrence(state, fact.term) for fact in state.facts):
        places += [arg for part in parts if part.op == "entry" for arg in part.args]
    names = frozenset().union(*[place.variables for place in places]) & state.goal.term.variables
    for name in sorted(names & state.context.integers):
        least = state.context.enclose(var(name)).lo
        anchors = _edges(state, name) or ([num(least)] if is_finite(least) else [])
        yield from [(name, anchor) for anchor in anchors[:1]]


def _edges(state: BinderProof, name: str) -> list[Term]:
    """Lower bounds on the variable in terms of the goal's other integers."""
    others, found = state.goal.term.variables & state.context.integers, []
    for term in [fact.term for fact in informative(state)]:
        if {name} < term.variables <= others and state.context.is_integer(term):
            line = state.form(term).linear(var(name))
            found += [state.form(-line[1]).term] if line and line[0] is ONE else []
    return found


def _is_about_a_recurrence(state: BinderProof) -> bool:
    """Whether the goal has a value, at a variable index, of a function that a recurrence is about."""
    recurrences = [fact.term for fact in state.facts if is_recurrence(state, fact.term)]
    names = {part.data for part in subterms(*recurrences) if part.op == "entry"}
    values = [part for part in subterms(state.goal.term, bodies=False) if part.op == "entry"]
    return any(value.data in names and value.variables & state.context.integers for value in values)


def _moves(state: BinderProof, cost: int) -> Iterator[Move]:
    for name, anchor in lengths(state):
        again = f"{name}_" in state.context.integers  # this is the step of an induction on it
        yield Move(3 if again else cost, partial(by_induction, name=name, anchor=anchor))


def on_a_recurrence(state: BinderProof) -> Iterator[Move]:
    if _is_about_a_recurrence(state):
        yield from _moves(state, 1)


def on_a_length(state: BinderProof) -> Iterator[Move]:
    """Plain sums of unknown terms seldom need it, and so it costs more for them."""
    parts = list(subterms(state.goal.term))
    inner = subterms(*[part.args[0] for part in parts if part.op == "sum"])
    is_apt = any(part.op == "prod" for part in parts) or all(part.op != "entry" for part in parts)
    is_apt |= any(part.op == "sum" for part in inner)
    if not _is_about_a_recurrence(state):
        yield from _moves(state, 1 if is_apt else 2)
