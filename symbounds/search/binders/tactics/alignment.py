"""Bringing finite sums to one range: by a shift, or by a cut."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, islice

from symbounds.kernel.binders import ITERATED
from symbounds.kernel.calculus_rules import shifted
from symbounds.kernel.rules import Proof
from symbounds.kernel.terms import ONE, ZERO, Term, num, subterms
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.reindexing import overlapping, standard_shift
from symbounds.search.binders.tactics.moves import Move

_MAX_PAIRS = 3


def _iterated(term: Term) -> list[Term]:
    return [part for part in subterms(term, bodies=False) if part.op in ITERATED]


def to_one_range(state: BinderProof) -> Iterator[Move]:
    yield from islice(_pairs(state), _MAX_PAIRS)


def _pairs(state: BinderProof) -> Iterator[Move]:
    for a, b in combinations(_iterated(state.goal.term), 2):
        low, high = [state.form(b.args[end] - a.args[end]).term for end in (1, 2)]
        if a.op != b.op or low is high is ZERO:
            changes = [standard_shift(state.context, total) for total in (a, b)]
            if a.op == b.op and [c[0] if c else ONE for c in changes] in ([ONE, num(-1)], [num(-1), ONE]):
                yield Move(1, partial(_shifted, b, num(-1), a.args[1] + b.args[2]))
        elif low is high:
            yield Move(1, partial(_shifted, b, ONE, low))
        elif ZERO in (low, high) or low.op == high.op == "num":
            yield Move(1, partial(_cut, a, b))


def _shifted(binder: Term, scale: Term, offset: Term, state: BinderProof) -> Proof:
    moved = shifted(binder, scale, offset, int(scale.data))
    return state.shift(binder, scale, offset).rewriting(binder, moved).prove()


def _cut(a: Term, b: Term, state: BinderProof) -> Proof:
    state, cuts = overlapping(state, a, b)
    for whole, parts in cuts:
        state = state.rewriting(whole, parts)
    return state.ring(state.form(state.goal.term).term).prove()
