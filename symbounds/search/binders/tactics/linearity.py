"""Comparing sums, series, integrals and means term by term."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.binder_rules import Combination, kind_of
from symbounds.kernel.ranges import extent
from symbounds.kernel.rules import Proof
from symbounds.kernel.terms import ZERO, Term, subterms
from symbounds.search.binders.closing import by_numbers
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move


def term_by_term(state: BinderProof) -> Iterator[Move]:
    """The goal is linear in the binders of one range, with the coefficients as they are written."""
    form = state.form(state.goal.term)
    families: dict[object, list[Term]] = {}
    for atom in form.slots:
        if kind_of(atom) == "linear":
            families.setdefault((atom.op, *atom.args[1:]), []).append(atom)
    for family in families.values():
        slopes = [form.linear(atom) for atom in family]
        parts = tuple([(slope[0], atom) for slope, atom in zip(slopes, family) if slope])
        if len(parts) < len(family) or set(family) & set(subterms(*[c for c, _ in parts], bodies=False)):
            continue
        rest = state.form(state.goal.term - sum([c * atom for c, atom in parts], ZERO)).term
        mass = extent(family[0])
        for constant in dict.fromkeys([ZERO] if mass is None or rest is ZERO else [rest / mass, ZERO]):
            yield Move(1, partial(_compared, parts, constant))


def _compared(parts: Combination, constant: Term, state: BinderProof) -> Proof:
    state = state.ring(state.form(state.goal.term).term)
    return by_numbers(state.termwise(parts, constant, state.goal.strict))
