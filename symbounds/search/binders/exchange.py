"""Exchanging two linear binders: by linearity if one is a finite sum, and otherwise by Fubini's theorem."""

from functools import partial
from typing import NamedTuple

from symbounds.kernel.binder_rules import Dominate, combined
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.calculus_rules import Swap, swapped
from symbounds.kernel.ranges import enter, extent, with_body
from symbounds.kernel.rules import Proof, size
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, fresh_name, renamed, var
from symbounds.search.binders.calculus.steps import as_combination, dominated, equated
from symbounds.search.binders.closing import by_numbers
from symbounds.search.binders.cumulants import limits
from symbounds.search.binders.expansion import linear_binders, mass
from symbounds.search.binders.independence import newest
from symbounds.search.binders.proof import BinderProof, Method
from symbounds.search.forms import replace


class Nesting(NamedTuple):
    """A binder whose body is a combination of other binders, and a rest."""

    outer: Term
    parts: list[tuple[Term, Term]]
    rest: Term

    @property
    def inner(self) -> str:
        return self.parts[0][1].op


def nesting(state: BinderProof, outer: Term, op: str) -> Nesting | None:
    """If the body is linear in binders of this kind, whose ranges are fixed."""
    outer = renamed(outer, state.fresh(outer.data, outer))
    inner = [
        part
        for part in linear_binders(outer.args[0])
        if part.op == op
        and outer.data in part.variables
        and not any(outer.data in end.variables for end in part.args[1:])
    ]
    unknowns = {part: var(f"?{place}") for place, part in enumerate(inner)}  # no user's variable is so named
    context, parts = state.context.introduce(outer.data, BINDERS[outer.op].integer), list[tuple[Term, Term]]()
    inside, rest = state.at_context(context), replace(outer.args[0], unknowns)
    for part, unknown in unknowns.items():
        line = inside.form(rest).linear(unknown)
        if line is None or not line[0].variables.isdisjoint([x.data for x in unknowns.values()]):
            return None
        parts, rest = [*parts, (line[0], part)], line[1]
    return Nesting(outer, parts, rest) if parts else None


def exchanged(state: BinderProof, binder: Term, found: Nesting) -> tuple[BinderProof, Term]:
    """Add that the binder equals a combination with its inner binders outside, which is returned too."""
    (outer, parts, rest), name = found, found.outer.data
    nests = [_nest(outer, weight, inner) for weight, inner in parts]
    constant = rest if name not in rest.variables and extent(outer) else ZERO
    others = [] if constant is rest else [(ONE, with_body(outer, rest))]

    def linearly(inside: BinderProof) -> Proof:
        point = newest(inside, state)
        for (weight, inner), (_, nest) in zip(parts, nests):
            if name in weight.variables:
                c, plain = [enter(with_body(outer, term), point)[0] for term in (weight, inner)]
                inside = as_combination(inside, enter(nest, point)[0], ((c, plain),))[0]
        return by_numbers(inside)

    for (weight, inner), (_, nest) in zip(parts, nests):
        if outer.op == "sum":
            scale = weight if name in weight.variables else ONE
            state = state.general(nest, partial(_scaled, state, binder, outer, scale, inner, nest))
        elif inner.op != "sum" and len(parts) == 1 and rest is ZERO:
            state = _alone(state, binder, nests[0], linearly)
        state = with_swap(state, nest)
    terms, zeros = [*nests, *others], []
    for side in (ONE, -ONE):
        opposed = [(-side * c, other) for c, other in terms]
        state = state.termwise(
            ((side, binder), *opposed), ZERO if constant is ZERO else -side * constant, method=linearly
        )
        zeros.append(state.facts[-1].term)
    swaps = [(c, swapped(nest)) for c, nest in nests]
    value = combined([*swaps, *others, (constant, mass(state.context, outer) or ZERO)])
    seams = [c * (nest - swapped(nest)) for c, nest in nests]
    state = state.have_as(Fact(-zeros[0]), zeros[1])
    return equated(state, binder, value, zeros[0], *seams)


def _nest(outer: Term, weight: Term, inner: Term) -> tuple[Term, Term]:
    """A coefficient, and one binder directly inside the other. A weight that varies goes into the body."""
    inner = renamed(
        inner, fresh_name(inner.data, inner.variables | weight.variables | outer.variables | {outer.data})
    )
    if outer.data in weight.variables:
        return ONE, with_body(outer, with_body(inner, weight * inner.args[0]))
    return weight, with_body(outer, inner)


def _scaled(
    outside: BinderProof, binder: Term, outer: Term, weight: Term, inner: Term, nest: Term, state: BinderProof
) -> Proof:
    """A multiple of a binder in a term of a defined sum is defined."""
    point = newest(state, outside)
    c, plain = [enter(with_body(outer, term), point)[0] for term in (weight, inner)]
    return dominated(state.instance(binder, point), enter(nest, point)[0], ((size(c), plain),)).close()


def _alone(state: BinderProof, binder: Term, nest: tuple[Term, Term], method: Method) -> BinderProof:
    """A nest that is all of a defined binder's body is defined."""
    if state.context.defines(nest[1]):
        return state
    return as_combination(state, nest[1], ((1 / nest[0], binder),), method)[0]


def with_swap(state: BinderProof, nest: Term) -> BinderProof:
    """Add that a binder directly inside another may be taken outside."""
    name = state.fresh(nest.args[0].data, nest)
    for total in (nest, swapped(nest)):
        if total.op == "sum":
            return state.defining(total).apply(partial(Swap, total, name, None))
    state = _absolutely(state.defining(nest), nest)
    return state.apply(partial(Swap, nest, name), BinderProof.prove)


def _absolutely(state: BinderProof, nest: Term) -> BinderProof:
    """A body that is bounded below by -b has size at most itself plus 2*b. Often b is 0."""
    inner = nest.args[0]
    body, name = inner.args[0], state.fresh(nest.data, nest)
    sizes = with_body(nest, with_body(inner, size(body)))
    low = limits(state, body, inner.data)[0] if inner.op == "mean" and body.op == "entry" else None
    slack = ZERO if low is None or low is ZERO else -2 * low
    parts = ((ONE, nest), *([] if slack is ZERO else [(ONE, with_body(nest, slack))]))

    def at_a_point(inside: BinderProof) -> Proof:
        plain, absolute, room = [enter(b, var(name))[0] for b in (nest, sizes, with_body(nest, slack))]
        inside = dominated(inside, absolute, ((ONE, plain),))
        inside = inside.termwise(((ONE, plain), (-ONE, absolute)), room)
        return by_numbers(inside)

    state = state.defining(*[binder for _, binder in parts])
    return state.apply(partial(Dominate, sizes, parts, ZERO, name), at_a_point)
