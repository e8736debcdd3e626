"""Sums of known terms: by their closed form, or by comparison with an integral."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, subterms
from symbounds.search.binders.antidifferences import leading_summand
from symbounds.search.binders.closing import by_numbers
from symbounds.search.binders.expansion import linear_binders, with_expansion
from symbounds.search.binders.partial_sums import (
    Partial,
    gap,
    integral_bounds,
    is_explicit,
    with_bound,
    with_value,
)
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.forms import replace
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS


def _sums(term: Term) -> list[Term]:
    return [part for part in linear_binders(term) if part.op == "sum"]


def in_closed_form(state: BinderProof) -> Iterator[Move]:
    totals = [total for total in _sums(state.goal.term) if is_explicit(total)]
    if totals:
        yield Move(1, partial(_evaluated, totals))


def telescoping(state: BinderProof) -> Iterator[Move]:
    for total in _sums(state.goal.term):
        has_means = any(part.op == "mean" for part in subterms(total))
        if not (is_explicit(total) or has_means) and leading_summand(
            state.context, total.args[0], total.data
        ):
            yield Move(0, partial(_evaluated, [total]))


def of_equal_terms(state: BinderProof) -> Iterator[Move]:
    for total in linear_binders(state.goal.term):
        if total.op in ("sum", "mean") and total.data not in total.args[0].variables:
            yield Move(0, partial(_counted, total), is_safe=True)


def _counted(total: Term, state: BinderProof) -> Proof:
    state, value = with_expansion(state, total)
    return state.rewriting(total, value).prove()


def _evaluated(totals: list[Term], state: BinderProof) -> Proof:
    start = state
    for total in totals:
        with suppress(*DEAD_ENDS):
            if found := with_value(state, total):
                state = found[0].rewriting(total, found[1])
    if state is start:
        raise Stuck
    return state.prove()


def by_an_integral(state: BinderProof) -> Iterator[Move]:
    for total in _sums(state.goal.term):
        if is_explicit(total) or _sums(total.args[0]):
            yield Move(1, partial(_compared, total))


def _compared(total: Term, state: BinderProof) -> Proof:
    line = state.form(state.goal.term).linear(total)
    slope = state.context.enclose(line[0]).sign(strict=False) if line else 0
    for estimate, start in integral_bounds(state, total):
        for side in [-slope] if slope else [1, -1]:
            with suppress(*DEAD_ENDS):
                return _through(total, estimate, start, side, state)
    raise Stuck


def _through(total: Term, estimate: Partial, start: Term, side: int, state: BinderProof) -> Proof:
    """That the bound would be enough is shown first, as it is the likelier to fail."""
    fact, high = Fact(gap(total, estimate, side, total.args[2])), total.args[2]
    state = state.defining(fact.term).suffices(fact, partial(_replaced, total, estimate(high)))
    return with_bound(state, total, estimate, start, side).close()


def _replaced(total: Term, bound: Term, state: BinderProof) -> Proof:
    if len(linear_binders(state.goal.term, bound)) > 1:
        weaker = Fact(replace(state.goal.term, {total: bound}), state.goal.strict)
        state = state.within(max(state.budget, 1)).have(weaker).within(state.budget)
    return by_numbers(state)
