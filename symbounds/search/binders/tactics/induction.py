"""Induction on the length of a sum or of a recurrence, of the goal itself or of a stronger claim."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.intervals import is_finite
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, Term, num, subterms, var
from symbounds.search.binders.closing import by_numbers, informative
from symbounds.search.binders.inductive import by_induction, onward
from symbounds.search.binders.instances import applications, instantiated
from symbounds.search.binders.proof import BinderProof, Method
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.binders.tactics.summing import is_recurrence
from symbounds.search.binders.triggers import VALUES
from symbounds.search.prove.prover import DEAD_ENDS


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
    outer = [part for part in subterms(state.goal.term, bodies=False) if part.op in VALUES]
    values = [part for part in subterms(*outer) if part.op == "entry"]
    return any(value.data in names and value.variables & state.context.integers for value in values)


def _has_a_running_sum(state: BinderProof) -> bool:
    """Whether a sum's terms hold the partial sums of another."""
    totals = [part for part in subterms(state.goal.term, bodies=False) if part.op == "sum"]
    inner = [(total, p) for total in totals for p in subterms(total.args[0], bodies=False) if p.op == "sum"]
    return any(total.data in part.args[2].variables for total, part in inner)


def _moves(state: BinderProof, cost: int, step: Method = onward) -> Iterator[Move]:
    for name, anchor in lengths(state):
        again = f"{name}_" in state.context.integers  # this is the step of an induction on it
        yield Move(3 if again else cost, partial(by_induction, name=name, anchor=anchor, step=step))


def on_a_recurrence(state: BinderProof) -> Iterator[Move]:
    if _is_about_a_recurrence(state):
        yield from _moves(state, 1, _one_step)
    elif _has_a_running_sum(state):
        yield from _moves(state, 1)


def _one_step(state: BinderProof) -> Proof:
    """First with no word of the earlier values that the recurrence would bring in."""
    with suppress(*DEAD_ENDS):
        near = instantiated(state).defining(state.goal.term)
        values = set(applications(state.goal.term, state.hypothesis))
        values |= {state.form(value).term for value in values}
        names = {value.data for value in values if value.op == "entry"}

        def is_near(fact: Fact) -> bool:
            own = [value for value in applications(fact.term) if value.op == "entry" and value.data in names]
            return all(value in values or state.form(value).term in values for value in own)

        return by_numbers(near.keeping(filter(is_near, near.facts)))
    return state.prove()


def on_a_length(state: BinderProof) -> Iterator[Move]:
    """Plain sums of unknown terms seldom need it, and so it costs more for them."""
    ops = {part.op for part in subterms(state.goal.term)}
    if "entry" in ops and not _is_about_a_recurrence(state) and not _has_a_running_sum(state):
        yield from _moves(state, 1 if "prod" in ops else 2)


def on_known_terms(state: BinderProof) -> Iterator[Move]:
    if all(part.op != "entry" for part in subterms(state.goal.term)):
        yield from _moves(state, 1)
