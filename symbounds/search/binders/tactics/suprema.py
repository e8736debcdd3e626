"""Maxima and suprema. An infimum is the negative of one."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbounds.kernel.binder_rules import kind_of
from symbounds.kernel.ranges import is_finite
from symbounds.kernel.rules import Proof
from symbounds.kernel.terms import Term, subterms
from symbounds.search.binders.closing import by_numbers, informative
from symbounds.search.binders.instances import instantiated
from symbounds.search.binders.peaks import peaks
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.prove.prover import DEAD_ENDS


def _suprema(term: Term) -> list[Term]:
    return [part for part in subterms(term, bodies=False) if kind_of(part) == "supremum"]


def _slopes(state: BinderProof) -> Iterator[tuple[Term, tuple[Term, Term] | None, int]]:
    """Each supremum, the goal as a line in it if it is one, and the sign of that line's slope if known."""
    if _suprema(state.goal.term):
        form = state.form(state.goal.term)
        for binder in _suprema(form.term):
            line = form.linear(binder)
            yield binder, line, state.context.enclose(line[0]).sign(strict=True) if line else 0


def from_above(state: BinderProof) -> Iterator[Move]:
    """A goal that falls as a supremum grows is a bound on its body."""
    for binder, line, side in _slopes(state):
        if line and side < 0 and (is_finite(binder) or not state.goal.strict):
            bound = state.form(-line[1] / line[0]).term
            yield Move(0, partial(_bounded, binder, bound, -line[0]), is_safe=True)


def where_attained(state: BinderProof) -> Iterator[Move]:
    """A maximum is the value of its body at some point."""
    for binder, _, side in _slopes(state):
        if is_finite(binder) and side <= 0 and not _is_attained(state, binder):
            yield Move(1, partial(_attained, binder))


def at_a_witness(state: BinderProof) -> Iterator[Move]:
    """A fact that a maximum is large says that one of its terms is."""
    for fact in informative(state):
        for binder in _suprema(fact.term):
            if (
                is_finite(binder)
                and binder not in _suprema(state.goal.term)
                and not _is_attained(state, binder)
            ):
                line = state.form(fact.term).linear(binder)
                if line and state.context.enclose(line[0]).lo > 0 and not _is_a_term(binder, line[1]):
                    yield Move(1, partial(_attained, binder))


def _is_a_term(binder: Term, rest: Term) -> bool:
    """Whether the rest of a fact has the supremum's own unknowns, as where it is entered at a point."""
    own = {part.data for part in subterms(binder) if part.op == "entry" and binder.data in part.variables}
    return any(part.op == "entry" and part.data in own for part in subterms(rest))


def from_below(state: BinderProof) -> Iterator[Move]:
    """A supremum is at least its body wherever that may peak."""
    rising = [binder for binder, _, side in _slopes(state) if side >= 0]
    if rising:
        yield Move(1, partial(_at_peaks, rising))


def _at_peaks(binders: list[Term], state: BinderProof) -> Proof:
    for binder in binders:
        for point in peaks(state, binder):
            with suppress(*DEAD_ENDS):
                state = state.defining(binder).instance(binder, point)
    return by_numbers(instantiated(state))


def _bounded(binder: Term, bound: Term, weight: Term, state: BinderProof) -> Proof:
    state = state.defining(binder, weight).supremum(binder, bound, state.goal.strict)
    return state.adding_up(weight * (bound - binder))


def _is_attained(state: BinderProof, binder: Term) -> bool:
    return any(fact.term.op == "add" and fact.term.args[1:] == (-binder,) for fact in state.facts)


def _attained(binder: Term, state: BinderProof) -> Proof:
    """Were the goal false, each term would be below the maximum, and so would the maximum itself."""
    goal = state.goal

    def below(inner: BinderProof) -> Proof:
        body = inner.goal.term.args[1].args[0]
        return inner.split(body - binder, reached, lambda rest: rest.adding_up(-(body - binder)))

    def reached(inner: BinderProof) -> Proof:
        return inner.have(goal).close()

    def absurd(state: BinderProof) -> Proof:
        return state.defining(binder).supremum(binder, binder, True, below).close()

    if goal.strict:
        return state.split(-goal.term, absurd, BinderProof.close)
    return state.split(goal.term, BinderProof.close, absurd)
