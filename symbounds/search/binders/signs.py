"""What single terms say of a binder: a sum of terms >= 0 is at least each, and so is a supremum."""

from contextlib import suppress
from functools import partial
from itertools import islice

from symbounds.kernel.binder_rules import fresh_point, kind_of
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.calculus_rules import pieces
from symbounds.kernel.ranges import enter, nonempty
from symbounds.kernel.rules import Obligation, Proof
from symbounds.kernel.sorts import REAL, sort_of_name
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, subterms, var
from symbounds.search.binders import products
from symbounds.search.binders.closing import informative
from symbounds.search.binders.instances import instantiated, matches
from symbounds.search.binders.proof import BinderProof
from symbounds.search.prove.partial_proof import BOUND
from symbounds.search.prove.prover import DEAD_ENDS

_MAX_POINTS = 4  # at which one binder is entered


def with_signs(state: BinderProof) -> BinderProof:
    """Add the plain signs of the goal's sums, and the terms of sums and suprema that occur elsewhere."""
    parts = list(subterms(state.goal.term, *[fact.term for fact in informative(state)], bodies=False))
    in_goal, budget, state = set(subterms(state.goal.term, bodies=False)), state.budget, state.within(-1)
    for binder in parts:
        with suppress(*DEAD_ENDS):
            if kind_of(binder) == "supremum":
                state = _with_instances(state, binder, parts)
            elif binder.op == "prod" and binder in in_goal:
                state = _with_size(state, binder)
            elif binder.op == "sum" and binder.sort == REAL and binder in in_goal:
                state = with_sign(state, binder)
                state = _with_terms(state, binder, parts)
            elif binder.op == "mean" and binder in in_goal and binder.args[0].op == "entry":
                state = with_sign(state, binder)
    return state.within(budget)


def _points(state: BinderProof, binder: Term, parts: list[Term]) -> list[Term]:
    """Where the body's unknown functions take values that occur in `parts`."""
    name, ground = binder.data, [part for part in parts if part.op == "entry"]
    patterns = [p for p in subterms(binder.args[0], bodies=False) if p.op == "entry" and name in p.variables]
    found = [values[name] for p in patterns for term in ground for values in matches(p, term, [name], {})]
    return list(dict.fromkeys(found))[:_MAX_POINTS]


def _with_instances(state: BinderProof, binder: Term, parts: list[Term]) -> BinderProof:
    names = [name for name in sorted(state.context.variables) if sort_of_name(name) == REAL]
    inside = (
        var(name)
        for name in names
        if name not in binder.variables
        and (name in state.context.integers) == BINDERS[binder.op].integer
        and all(map(state.context.shows, enter(binder, var(name))[1]))
    )
    for point in dict.fromkeys([*_points(state, binder, parts), *islice(inside, _MAX_POINTS)]):
        if Fact(binder - enter(binder, point)[0]) not in state.facts:
            with suppress(*DEAD_ENDS):
                state = _with_both_sides(state.instance(binder, point), binder, enter(binder, point)[0])
    return state


def _with_both_sides(state: BinderProof, bound: Term, size: Term) -> BinderProof:
    """A bound on |u| is one on u and on -u."""
    for u in (size.args[0], -size.args[0]) if size.op == "abs" else ():
        proof = state.towards(Fact(bound - u)).split(
            u, lambda above: above.adding_up(bound - size), partial(_on_the_other_side, bound - size, u)
        )
        state = state.have(Fact(bound - u), proof)
    return state


def _on_the_other_side(gap: Term, u: Term, state: BinderProof) -> Proof:
    return state.adding_up(gap, 2 * -u)


def _by_intervals(state: BinderProof) -> Proof:
    with suppress(*DEAD_ENDS):
        return state.close()
    return with_signs(instantiated(state)).close()


def with_sign(state: BinderProof, total: Term) -> BinderProof:
    """Raises Stuck unless the terms are plainly >= 0."""
    if state.context.shows(Fact(total)):
        return state
    if all(map(state.context.shows, nonempty(total))):
        with suppress(*DEAD_ENDS):
            return state.termwise(((ONE, total),), ZERO, True, _by_intervals)
    return state.termwise(((ONE, total),), ZERO, False, _by_intervals)


def _with_size(state: BinderProof, product: Term) -> BinderProof:
    """Compare a product with 0 and with 1, where its factors plainly do."""
    inside, body = fresh_point(state.context, product, state.fresh(product.data, product))
    factors = instantiated(state.at(Obligation(inside, Fact(body), BOUND))).context.enclose(body)
    if factors.lo >= 0 and not state.context.shows(Fact(product, factors.above_zero(strict=True))):
        state = products.SIGN[factors.above_zero(strict=True)].on(state, product)
    if factors.lo >= 1 and not state.context.shows(Fact(product - 1)):
        state = products.AT_LEAST_ONE.on(state, product)
    if factors.lo >= 0 and factors.hi <= 1 and not state.context.shows(Fact(1 - product)):
        state = products.AT_MOST_ONE.on(state, product)
    return state


def _with_terms(state: BinderProof, total: Term, parts: list[Term]) -> BinderProof:
    for point in _points(state, total, parts):
        with suppress(*DEAD_ENDS):
            state = at_least_a_term(state, total, point)
    return state


def at_least_a_term(state: BinderProof, total: Term, point: Term) -> BinderProof:
    """A sum whose terms are >= 0 is at least the one at the point."""
    body, in_range = enter(total, point)
    if Fact(total - body) in state.facts:
        return state
    state = state.evidently(*in_range)
    upto, after = pieces(total, point)
    before, single = pieces(upto, point - 1)
    inner = state.towards(Fact(total - body)).instance(total, point).cut(total, point).cut(upto, point - 1)
    for piece in (before, after):
        if not inner.context.shows(Fact(piece)):
            inner = inner.termwise(((ONE, piece),))
    proof = inner.adding_up(total - (upto + after), upto - (before + single), before, after)
    return state.have(Fact(total - body), proof)
