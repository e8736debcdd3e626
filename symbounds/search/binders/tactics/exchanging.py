"""Changing the order of sums, series, integrals and means."""

import dataclasses
from collections.abc import Iterator
from functools import partial

from symbounds.kernel.binder_rules import kind_of
from symbounds.kernel.calculus_rules import swapped
from symbounds.kernel.rules import Have, Proof, definedness
from symbounds.kernel.sorts import OUTCOME, sort_of_name
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term
from symbounds.search.binders.calculus.steps import proof_of
from symbounds.search.binders.closing import informative
from symbounds.search.binders.exchange import Nesting, exchanged, nesting
from symbounds.search.binders.expansion import linear_binders
from symbounds.search.binders.instances import hypotheses_of, quantifiers
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.forms import replace


def in_the_usual_order(state: BinderProof) -> Iterator[Move]:
    """Means go inside finite sums, unless the comparison has to be made outcome by outcome."""
    for binder, found in _nestings(state):
        if _is_usual(state, found):
            yield Move(0, partial(_exchanging, binder, found))
            return


def in_another_order(state: BinderProof) -> Iterator[Move]:
    """Take an inner binder outside, where the goal or a fact has another of its kind."""
    for binder, found in _nestings(state):
        kinds = {other.op for other in _stated(state) if other is not binder or binder.op == "sum"}
        if not _is_usual(state, found) and (found.inner in kinds or found.inner == "sum"):
            yield Move(1, partial(_exchanging, binder, found))


def _nestings(state: BinderProof) -> Iterator[tuple[Term, Nesting]]:
    for binder in linear_binders(state.goal.term):
        for op in dict.fromkeys([inner.op for inner in linear_binders(binder.args[0])]):
            if not _was_exchanged(state, binder) and (found := nesting(state, binder, op)):
                yield binder, found


def _is_usual(state: BinderProof, found: Nesting) -> bool:
    sure = [quantifiers(term) for term in hypotheses_of(state)]
    is_pathwise = any(
        total.op == "sum" and any(sort_of_name(name) == OUTCOME for name in total.variables)
        for _, claim in sure
        for total in linear_binders(claim)
    )
    means = [binder.args[0] for binder in linear_binders(state.goal.term) if binder.op == "mean"]
    is_pathwise |= any(kind_of(body) == "supremum" for body in means)
    return (found.outer.op, found.inner) == (("sum", "mean") if is_pathwise else ("mean", "sum"))


def _was_exchanged(state: BinderProof, binder: Term) -> bool:
    """Whether the other order has been left behind, so that it would be idle to go back to it."""
    inner = binder.args[0]
    if kind_of(inner) != "linear" or inner.data == binder.data:
        return False
    return state.context.defines(swapped(binder)) and swapped(binder) not in _stated(state)


def _stated(state: BinderProof) -> list[Term]:
    return linear_binders(state.goal.term, *[fact.term for fact in informative(state)])


def _exchanging(binder: Term, found: Nesting, state: BinderProof) -> Proof:
    known, value = exchanged(state.towards(state.goal), binder, found)
    if binder in linear_binders(*[fact.term for fact in informative(state)]):
        return state.close(known.rewriting(binder, value).prove())
    # The old order would only distract the search, so the new goal knows no more than that it is defined.
    goal = Fact(replace(state.goal.term, {binder: value}), state.goal.strict)
    proof = state.towards(goal).have(definedness(value), proof_of(known, definedness(value))).prove()
    rest = dataclasses.replace(known, context=known.context.assume(goal)).rewriting(binder, value).close()
    return state.close(Have(goal, proof, rest))
