"""The value of a sum whose terms are known, or bounds on it from an integral."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.ranges import enter, with_ends
from symbounds.kernel.rules import Proof
from symbounds.kernel.terms import Term, num, substitute, subterms, var
from symbounds.search.binders.antidifferences import antidifference, leading_summand
from symbounds.search.binders.calculus.primitives import antiderivative
from symbounds.search.binders.expansion import at_any_point, linear_binders, simplified
from symbounds.search.binders.inductive import up_to
from symbounds.search.binders.proof import BinderProof
from symbounds.search.forms import replace
from symbounds.search.prove.prover import DEAD_ENDS

Partial = Callable[[Term], Term]  # a claim about the sum up to this end


def is_explicit(total: Term) -> bool:
    """Whether the terms of a finite sum are a formula in its variable."""
    moving = [part for part in subterms(total.args[0]) if total.data in part.variables]
    return total.op == "sum" and not any(part.op in ("entry", "binomial", *BINDERS) for part in moving)


def _head(total: Term, end: Term) -> Term:
    return with_ends(total, total.args[1], end)


def _is_zero(state: BinderProof) -> Proof:
    return state.adding_up()


def _as_before(state: BinderProof) -> Proof:
    return state.adding_up(state.hypothesis)


def with_value(state: BinderProof, total: Term) -> tuple[BinderProof, Term] | None:
    """Add the closed form of a sum that telescopes, as geometric and polynomial ones do."""
    inside, point = at_any_point(state.context, total)
    body = enter(total, point)[0]
    primitive = (antidifference if is_explicit(total) else leading_summand)(inside, body, point.data)
    if primitive is None:
        return None
    start, high = state.form(total.args[1] - 1).term, total.args[2]
    # In normal form, G(start) has no 0*ln(0) or 1/0 that the guess's own shape brings in.
    origin = simplified(state.context, substitute(primitive, {point.data: start}))

    def value(end: Term) -> Term:
        return substitute(primitive, {point.data: end}) - origin

    for side in (1, -1):
        state = up_to(state, partial(gap, total, value, side), start, high, _as_before, _is_zero)
    return state, value(high)


def _primitive(context: Context, body: Term, name: str) -> Term | None:
    with suppress(*DEAD_ENDS):
        return antiderivative(body, name, context)
    return None


def integral_bounds(state: BinderProof, total: Term) -> Iterator[tuple[Partial, Term]]:
    """Estimates of the partial sums, each with the end from which it may hold on one side."""
    inside, point = at_any_point(state.context, total)
    body, low = enter(total, point)[0], total.args[1]
    primitive = _primitive(inside, body, point.data) if is_explicit(total) else None
    if primitive is None:
        yield from _along_a_running_sum(state, total)
        return

    def at(x: Term) -> Term:
        return substitute(primitive, {point.data: x})

    first, half = enter(total, low)[0], num(1, 2)
    yield (lambda end: first + at(end) - at(low)), low
    yield (lambda end: at(end + 1) - at(low)), low - 1
    yield (lambda end: first + at(end + half) - at(low + half)), low


def _along_a_running_sum(state: BinderProof, total: Term) -> Iterator[tuple[Partial, Term]]:
    """With S(t) the sum of a(s) up to t, the sum of a(t) f(S(t)) is a Riemann sum of f."""
    inside, point = at_any_point(state.context, total)
    body, x = enter(total, point)[0], state.fresh("x", total, point)
    for running in linear_binders(body):
        if running.op == "sum" and point.data in running.args[2].variables:
            inner = state.at_context(inside)
            rate = inner.form(replace(body, {running: var(x)}) / enter(running, point)[0]).term
            shape = None if point.data in rate.variables else _primitive(inside, rate, x)
            if shape is not None:
                yield from _gains(
                    total, substitute(shape, {x: with_ends(running, running.args[1], point)}), point
                )


def _gains(total: Term, primitive: Term, point: Term) -> Iterator[tuple[Partial, Term]]:
    def at(end: Term) -> Term:
        return substitute(primitive, {point.data: end})

    low = total.args[1]
    yield (lambda end: at(end) - at(low - 1)), low - 1
    yield (lambda end: enter(total, low)[0] + at(end) - at(low)), low


def with_bound(state: BinderProof, total: Term, estimate: Partial, start: Term, side: int) -> BinderProof:
    """Add that the sum is at most the estimate, or with side -1 at least."""
    return up_to(state, partial(gap, total, estimate, side), state.form(start).term, total.args[2])


def with_estimates(state: BinderProof, total: Term) -> BinderProof:
    """Add the value of a sum, or else a bound on each side."""
    with suppress(*DEAD_ENDS):
        if found := with_value(state, total):
            return found[0]
    for estimate, start in islice(integral_bounds(state, total), 2):
        for side in (1, -1):
            with suppress(*DEAD_ENDS):
                state = with_bound(state, total, estimate, start, side)
                break
    return state


def gap(total: Term, estimate: Partial, side: int, end: Term) -> Term:
    return estimate(end) - _head(total, end) if side > 0 else _head(total, end) - estimate(end)
