"""The exact value of an integral, from an antiderivative and its limits at the ends."""

from contextlib import suppress

from symbounds.kernel.calculus_rules import Antiderivative, Exhaust, pieces
from symbounds.kernel.derivative import derivative
from symbounds.kernel.points import Undefined
from symbounds.kernel.ranges import with_body, with_ends
from symbounds.kernel.rules import Proof, continuity, size
from symbounds.kernel.terms import INFINITY, ONE, ZERO, Term, add, call, num, substitute, subterms, var
from symbounds.search.binders.calculus.compact import on_a_compact_range
from symbounds.search.binders.calculus.limits import approach, in_the_limit, paths, remainder_within
from symbounds.search.binders.calculus.primitives import antiderivative, polynomial
from symbounds.search.binders.calculus.remembering import having
from symbounds.search.binders.calculus.steps import (
    AtPoint,
    Valued,
    as_combination,
    body_at,
    cut,
    entered,
    equated,
    nonnegative,
    plainly,
    samples,
    shown,
    sign_of_body,
    summed,
)
from symbounds.search.binders.proof import BinderProof
from symbounds.search.forms import replace
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS


def integral_value(state: BinderProof, integral: Term) -> Valued:
    inside, body, name = entered(state, integral)
    primitive = substitute(antiderivative(body, name, inside.context), {name: var(integral.data)})
    return _value(state, integral, Term("integral", (primitive, *integral.args[1:]), integral.data), 2)


def _value(state: BinderProof, integral: Term, primitive: Term, cuts: int) -> Valued:
    """`primitive` is an integral whose body is the antiderivative."""
    low, high = integral.args[1:]
    improper = [side for side, end in ((-1, low), (1, high)) if not _is_regular(state, primitive, end)]
    side = sign_of_body(state, integral)
    if side < 0:
        opposite = with_body(integral, -integral.args[0])
        state, value = _value(state, opposite, with_body(primitive, -primitive.args[0]), cuts)
        state, _ = as_combination(state, integral, ((num(-1), opposite),))
        return equated(state, integral, -value, integral - num(-1) * opposite, -(opposite - value))
    if not improper:
        return between(
            state if side else on_a_compact_range(state, integral), integral, primitive, rising=side > 0
        )
    if side and len(improper) == 1:
        if low is INFINITY:  # erfc(u) and -erfc(-u) have one derivative, and the second tends to 0
            tails = [part for part in subterms(primitive) if part.op == "erfc"]
            mirrored = {part: -call("erfc", -part.args[0]) for part in tails}
            primitive = with_body(primitive, replace(primitive.args[0], mirrored))
        return _with_one_limit(state, integral, primitive, improper[0])
    if not cuts:
        raise Stuck
    at = _cutting_point(state, integral)
    state = shown(state, *[b - a for a, b in ((low, at), (at, high)) if INFINITY not in (a, b)])
    values = []
    for piece in pieces(integral, at):
        state, value = _value(state, piece, primitive, cuts - 1)
        values.append(value)
    state, left, right, gap = cut(state, integral, at)
    return equated(state, integral, add(*values), gap, left - values[0], right - values[1])


def _is_regular(state: BinderProof, primitive: Term, end: Term) -> bool:
    if end is INFINITY:
        return False
    term = substitute(continuity(primitive.args[0], primitive.data).term, {primitive.data: end})
    with suppress(*DEAD_ENDS, Undefined):
        return bool(state.defining(term))
    return False


def _cutting_point(state: BinderProof, integral: Term) -> Term:
    """Where a linear part of the body changes sign, or else anywhere inside."""
    body, low, high = integral.args
    inside, body, name = entered(state, integral)
    for part in reversed(list(subterms(body))):
        if len(line := polynomial(part, name, inside.context)) == 2:
            at = state.form(-line[0] / line[1]).term
            gaps = [b - a for a, b in ((low, at), (at, high)) if INFINITY not in (a, b)]
            if all(samples(state, gap).sign(gap) > 0 and state.form(gap).term is not ZERO for gap in gaps):
                return at
    if INFINITY not in (low, high):
        return (low + high) / 2
    return ZERO if low is high else high - 1 if low is INFINITY else low + 1


def between(
    state: BinderProof, integral: Term, primitive: Term, signs: AtPoint | None = None, rising: bool = True
) -> Valued:
    """The fundamental theorem on a closed range. Unless the body is >= 0, the integral must be defined.

    `signs` adds what it takes to see that the body is >= 0 at a point.
    """
    low, high = integral.args[1:]
    name = state.fresh(integral.data, integral, primitive)
    function = body_at(primitive, var(name))
    of_slope = Term("integral", (derivative(function, name)[0], low, high), name)
    state = shown(state, high - low)

    def positive(inside: BinderProof) -> Proof:
        inside = shown(inside, size(inside.goal.term))
        return plainly((signs(inside, var(name)) if signs else inside).ring(body_at(integral, var(name))))

    if rising:
        state = state.apply(lambda *p: Antiderivative(function, name, low, high, *p), plainly, positive)
    else:
        state, _ = as_combination(state, of_slope, ((ONE, integral),))
        state = state.apply(lambda p, then: Antiderivative(function, name, low, high, p, None, then), plainly)
    gain = substitute(function, {name: high}) - substitute(function, {name: low})
    state, _ = as_combination(state, integral, ((ONE, of_slope),))
    return equated(state, integral, gain, integral - of_slope, of_slope - gain)


def exhausted(state: BinderProof, integral: Term, primitive: Term, bottom: Term, top: Term) -> BinderProof:
    """Have that an integral of a body >= 0 is at most top - bottom, if the antiderivative is between them."""
    p = state.fresh("p", integral, primitive, top, bottom)
    q = state.fresh("q", integral, primitive, top, bottom)

    def truncated(inside: BinderProof) -> Proof:
        part = with_ends(integral, var(p), var(q))
        above, below = top - body_at(primitive, var(q)), body_at(primitive, var(p)) - bottom
        inside, gain = between(shown(inside, above, below), part, primitive)
        return inside.adding_up(above, below, -(part - gain))

    def derive(start: BinderProof) -> BinderProof:
        start = shown(start, top - bottom)
        return start.apply(lambda *ps: Exhaust(integral, top - bottom, p, q, *ps), plainly, truncated)

    return having(state, integral, top - bottom - integral, derive)


def _with_one_limit(state: BinderProof, integral: Term, primitive: Term, side: int) -> Valued:
    """A body >= 0, and an antiderivative that is continuous at the other end."""
    fixed, end = integral.args[1:][::side]
    y = state.fresh("y", integral, primitive)
    inside, _, name = entered(state, integral)
    for u, point in paths(inside, body_at(primitive, var(name)), name, end, side, y):
        with suppress(*DEAD_ENDS):
            near = approach(body_at(primitive, point), y, state.context)
            with suppress(*DEAD_ENDS):
                start = state.form(substitute(u, {name: fixed})).term
                state = state.defining(start)
                break
    else:
        raise Stuck
    bottom, top = (body_at(primitive, fixed), near.limit)[::side]
    state, value = exhausted(state, integral, primitive, bottom, top), top - bottom

    def eventually(far: BinderProof) -> Proof:
        far, *parts, gap = cut(far.defining(point), integral, point)
        main, rest = parts[::side]
        far, gain = between(nonnegative(far, rest), main, primitive)
        far, total = remainder_within(far, near, y, var(y))
        bound = near.slack * var(y) ** -near.decay
        return far.adding_up(gap, rest, main - gain, bound + total if side > 0 else bound - total)

    state = in_the_limit(state, integral - value, near, y, start, eventually)
    return summed(state, -(integral - value), value - integral), value
