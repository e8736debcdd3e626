"""Showing that a series or an integral converges."""

from contextlib import suppress

from symbounds.kernel.calculus_rules import pieces
from symbounds.kernel.ranges import with_body
from symbounds.kernel.rules import definedness, size
from symbounds.kernel.terms import ONE, Term, num, substitute, subterms, var
from symbounds.search import forms
from symbounds.search.binders.calculus.compact import on_a_compact_range
from symbounds.search.binders.calculus.remembering import as_lemma
from symbounds.search.binders.calculus.steps import (
    as_combination,
    body_at,
    cut,
    dominated,
    entered,
    proof_of,
    samples,
    within_range,
)
from symbounds.search.binders.calculus.telescoping import below_integral, integral_from, ratio_test
from symbounds.search.binders.calculus.values import (
    FAILURES,
    KINDS,
    by_estimate,
    is_explicit,
    valued,
)
from symbounds.search.binders.closing import atoms, informative
from symbounds.search.binders.instances import instantiated
from symbounds.search.binders.proof import BinderProof
from symbounds.search.prove.partial_proof import Stuck

_MAX_RATIO = 100  # of two bodies that are compared


def converges(state: BinderProof, binder: Term) -> BinderProof:
    """Show that a series or an integral is defined. Its value is kept, if that is how."""
    if binder.op not in KINDS:
        raise Stuck
    defined = definedness(binder)
    with suppress(*FAILURES):
        return state.have(defined, proof_of(_by_moving(state.towards(state.goal), binder), defined))
    if is_explicit(binder):
        with suppress(*FAILURES):
            return valued(state, binder)[0]
        with suppress(*FAILURES):
            return as_lemma(state, binder, "convergence", lambda start: (_by_a_test(start, binder), defined))[
                0
            ]
    for method in (
        (_by_comparison,) if is_explicit(binder) else (on_a_compact_range, _by_comparison, _by_majorant)
    ):
        with suppress(*FAILURES):
            return state.have(defined, proof_of(method(state.towards(state.goal), binder), defined))
    raise Stuck


def _by_a_test(state: BinderProof, binder: Term) -> BinderProof:
    for test in (_by_ratio, by_estimate, _by_integral, on_a_compact_range):
        with suppress(*FAILURES):
            return test(state, binder)
    raise Stuck


def _by_ratio(state: BinderProof, binder: Term) -> BinderProof:
    if binder.op != "series":
        raise Stuck
    return ratio_test(state, binder)


def _by_integral(state: BinderProof, binder: Term) -> BinderProof:
    """The integral test, from the first term or the second."""
    if binder.op != "series":
        raise Stuck
    with suppress(*FAILURES):
        return below_integral(valued(state, integral_from(binder, binder.args[1] - 1))[0], binder)
    head, tail = pieces(binder, binder.args[1])
    state = below_integral(valued(state, integral_from(tail, tail.args[1] - 1))[0], tail)
    return cut(state.defining(head), binder, binder.args[1])[0]


def defined_alike(state: BinderProof, binder: Term) -> list[Term]:
    """The other binders of this kind that the facts speak of."""
    parts = subterms(*[fact.term for fact in state.facts], bodies=False)
    return [part for part in parts if part.op == binder.op and part is not binder]


def _by_moving(state: BinderProof, binder: Term) -> BinderProof:
    """It is a part of one that is defined."""
    for other in defined_alike(state, binder):
        if body_at(other, var("?")) is body_at(binder, var("?")):
            with suppress(*FAILURES):
                after, part, _ = within_range(state, other, *binder.args[1:])
                return as_combination(after, binder, ((ONE, part),))[0]
    raise Stuck


def _by_comparison(state: BinderProof, binder: Term) -> BinderProof:
    """The comparison test, with another that is defined, or with an explicit one that the goal names."""
    named = [p for p in subterms(state.goal.term, bodies=False) if p.op == binder.op and is_explicit(p)]
    for other in dict.fromkeys([*defined_alike(state, binder), *named]):
        if other is not binder:
            with suppress(*FAILURES):
                after = state if state.context.defines(other) else valued(state, other)[0]
                after, part, _ = within_range(after, other, *binder.args[1:])
                return dominated(after, binder, ((_ratio_bound(after, binder, part), part),))
    raise Stuck


def _ratio_bound(state: BinderProof, binder: Term, other: Term) -> Term:
    """A guess at a bound on the ratio of the bodies."""
    inside, body, x = entered(state, binder)
    ratio = inside.form(body / body_at(other, var(x))).term
    if x not in ratio.variables:
        return size(ratio)
    if atoms(ratio):
        raise Stuck
    values = [float(abs(value)) for value in samples(inside, ratio).values(ratio) if value.is_finite()]
    if not values or max(values) > _MAX_RATIO:
        raise Stuck
    return num(2 * int(max(values)) + 2)


def majorant(state: BinderProof, binder: Term) -> Term:
    """The binder with each unknown in its body replaced by an upper bound from the hypotheses."""
    inside, body, x = entered(state, binder)
    inside, bounds = instantiated(inside), {}
    for atom in [atom for atom in atoms(body) if x in atom.variables]:
        for fact in informative(inside):
            line = inside.form(fact.term).linear(atom) if x in fact.term.variables else None
            is_known = line and not any(x in other.variables for other in atoms(*line))
            if line and is_known and inside.context.enclose(line[0]).hi < 0:
                bounds[atom] = inside.form(-line[1] / line[0]).term
    larger = with_body(binder, substitute(forms.replace(body, bounds), {x: var(binder.data)}))
    if not bounds or not is_explicit(larger):
        raise Stuck
    return larger


def _by_majorant(state: BinderProof, binder: Term) -> BinderProof:
    larger = majorant(state, binder)
    return dominated(converges(state, larger), binder, ((ONE, larger),))
