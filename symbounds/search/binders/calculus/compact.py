"""An integral over a finite range exists if its body is bounded there."""

from contextlib import suppress

from symbounds.kernel.intervals import is_finite
from symbounds.kernel.rules import size
from symbounds.kernel.terms import INFINITY, Term, add, mul, num, substitute
from symbounds.search.binders.calculus.steps import (
    dominated,
    entered,
    product_within,
    samples,
    shown,
    size_below,
    summed,
    within_size,
)
from symbounds.search.binders.closing import atoms
from symbounds.search.binders.proof import BinderProof
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS


def on_a_compact_range(state: BinderProof, integral: Term) -> BinderProof:
    if integral.op != "integral" or INFINITY in integral.args:
        raise Stuck
    inside, body, name = entered(state, integral)
    ends = integral.args[1:]
    bound = _envelope(inside, body, name, ends)[1]

    def bound_body(at: BinderProof, point: Term, body: Term, _: Term) -> BinderProof:
        return within_size(_envelope(at, body, point.data, ends)[0], body, bound)

    return dominated(state, integral, (), bound, bound_body)


def _envelope(state: BinderProof, term: Term, x: str, ends: tuple[Term, ...]) -> tuple[BinderProof, Term]:
    """A bound on |term| that is free of x: from intervals, from its parts, or from its values at the ends."""
    state = state.defining(term)
    if x not in term.variables:
        return summed(state, size(term) - size(term)), size(term)
    if is_finite(largest := state.context.enclose(size(term)).hi):
        return shown(state, num(largest) - size(term)), num(largest)
    with suppress(*DEAD_ENDS):
        if term.op in ("add", "mul", "neg") or term.op == "pow" and term.args[1] is num(2):
            return _from_parts(state, term, x, ends)
    for bound, sides in _at_the_ends(state, term, x, ends):
        with suppress(*DEAD_ENDS):
            after = shown(state.defining(bound), *sides)
            return size_below(shown(after, bound - term, bound + term), term, bound), bound
    raise Stuck


def _from_parts(state: BinderProof, term: Term, x: str, ends: tuple[Term, ...]) -> tuple[BinderProof, Term]:
    first, *others = term.args
    second = (
        first
        if term.op == "pow"
        else num(-1)
        if term.op == "neg"
        else (add if term.op == "add" else mul)(*others)
    )
    state, a = _envelope(state, first, x, ends)
    state, b = _envelope(state, second, x, ends)
    if term.op == "add":
        state, bound = within_size(within_size(state, first, a), second, b), a + b
        lower, upper = (a - first, b - second), (a + first, b + second)
        state = summed(summed(state, bound - term, *lower), bound + term, *upper)
    else:
        state, bound = product_within(state, first, a, second, b), a * b
        state = summed(
            summed(state, bound - term, bound - first * second), bound + term, bound + first * second
        )
    return size_below(state, term, bound), bound


def _at_the_ends(
    state: BinderProof, term: Term, x: str, ends: tuple[Term, ...]
) -> list[tuple[Term, list[Term]]]:
    """Bounds to try, each with what to show first. A monotone term lies between its values at the ends."""
    a, b = [substitute(term, {x: end}) for end in ends]
    found = [(size(a) + size(b), [term - low, high - term]) for low, high in ((a, b), (b, a))]
    if atoms(term):
        return found
    points = samples(state, term + a + b)
    found = [(bound, sides) for bound, sides in found if all(map(points.allow, sides))]
    if term.variables == {x} and not any(end.variables for end in ends) and (values := points.values(term)):
        found.insert(0, (num(4 * int(max([float(abs(value)) for value in values])) + 4), []))
    return found
