"""Proofs about binders without parameters: each gets its value, or is put between two numbers."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

import numpy as np
from flint import fmpq

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Sequent
from symbounds.kernel.terms import Term, num, subterms
from symbounds.search.binders.calculus.values import estimated, is_explicit, valued
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.reasoner import Reasoner
from symbounds.search.models.floats import Floats
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS, Prover

_BUDGET = 2
_PRECISIONS = ((1 / 16, 12), (1 / 1024, 24))  # the relative slack above a supremum, and an integral's bits


def by_brackets(sequent: Sequent, prover: Prover) -> Proof:
    parts = subterms(sequent.goal.term, bodies=False)
    binders = [part for part in parts if part.op in BINDERS and not part.variables]
    suprema = [binder for binder in binders if BINDERS[binder.op].kind == "supremum"]
    explicit = list(filter(is_explicit, binders))
    context = Context(sequent.integers, sequent.premises)
    for slack, bits in _PRECISIONS if suprema or explicit else ():
        with suppress(*DEAD_ENDS):
            state = BinderProof(Reasoner(prover), context, sequent.premises, sequent.goal, _BUDGET)
            for binder in suprema:
                state = _bracketed(state, binder, slack)
            for binder in explicit:
                state = _evaluated(state, binder, bits)
            with suppress(*DEAD_ENDS):
                return state.close()
            return state.within(0).prove()
    raise Stuck


def _evaluated(state: BinderProof, binder: Term, bits: int) -> BinderProof:
    with suppress(*DEAD_ENDS):
        return valued(state, binder)[0]
    return estimated(state, binder, bits)


def _bracketed(state: BinderProof, binder: Term, slack: float) -> BinderProof:
    """Floats say where the supremum is attained, and the prover bounds it from above."""
    floats = Floats({})
    with np.errstate(all="ignore"):
        points = floats.spread(binder)
        values = floats.body(binder, points).ravel()
    best = int(np.argmax(values))
    if not np.isfinite(values[best]):
        raise Stuck
    state = state.supremum(binder, _near(values[best] + slack * (abs(values[best]) + slack), slack))
    point = points.ravel()[best]
    return state.instance(binder, _near(np.round(point) if BINDERS[binder.op].integer else point, 1e-11))


def _near(value: float, error: float) -> Term:
    return num(fmpq(*Fraction(float(value)).limit_denominator(int(4 / error**2)).as_integer_ratio()))
