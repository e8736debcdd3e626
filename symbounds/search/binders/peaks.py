"""Where a supremum may be attained, and that one is finite."""

from contextlib import suppress

from symbounds.kernel.binder_rules import kind_of
from symbounds.kernel.derivative import derivative
from symbounds.kernel.intervals import is_finite
from symbounds.kernel.ranges import ends, enter
from symbounds.kernel.terms import ZERO, Term, num, subterms
from symbounds.search.binders.expansion import at_any_point
from symbounds.search.binders.proof import BinderProof
from symbounds.search.forms import Form, solutions
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS


def peaks(state: BinderProof, binder: Term) -> list[Term]:
    """The stationary points of a supremum's body, and the ends of its range."""
    inside, point = at_any_point(state.context, binder)
    found: list[Term] = []
    with suppress(*DEAD_ENDS):
        if binder.op == "sup":
            slope = Form(derivative(enter(binder, point)[0], point.data)[0], inside)
            found = [state.form(root).term for root in solutions(slope, point.data, inside)]
    return found + ([end for end in ends(binder) if end is not None] or [ZERO])


def bounded_above(state: BinderProof, binder: Term) -> BinderProof:
    """A supremum is finite by the bound that the goal asks for, or by its value at a peak."""
    if kind_of(binder) != "supremum":
        raise Stuck
    inside, body = state.context.inside(binder)
    highest, bounds = inside.enclose(body).hi, []
    with suppress(*DEAD_ENDS):
        line = state.form(state.goal.term).linear(binder)
        bounds += [state.form(-line[1] / line[0]).term] if line else []
    if is_finite(highest):
        bounds.insert(0, num(highest))
    is_explicit = not any(part.op == "entry" for part in subterms(binder))
    bounds += [enter(binder, point)[0] for point in peaks(state, binder)] if is_explicit else []
    for bound in bounds:
        if not any(kind_of(p) == "supremum" and not state.context.defines(p) for p in subterms(bound)):
            with suppress(*DEAD_ENDS):
                inner = state if is_explicit else state.within(-1)
                return inner.supremum(binder, bound).within(state.budget)
    raise Stuck
