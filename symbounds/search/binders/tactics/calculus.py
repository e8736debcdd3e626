"""Series and integrals: their values and digits, moving their ranges, and comparing one with the other."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from symbounds.kernel.calculus_rules import shifted
from symbounds.kernel.rules import Proof
from symbounds.kernel.terms import INFINITY, ONE, ZERO, Term, add, subterms, var
from symbounds.search.binders.calculus.convergence import defined_alike, majorant
from symbounds.search.binders.calculus.series import below_an_exponential
from symbounds.search.binders.calculus.steps import (
    as_combination,
    beside_rectangle,
    body_at,
    cut,
    plainly,
    shown,
    within_range,
)
from symbounds.search.binders.calculus.telescoping import above_integral, below_integral, integral_from
from symbounds.search.binders.calculus.values import KINDS, estimated, is_explicit, valued
from symbounds.search.binders.closing import by_numbers
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS

_BITS = (16, 40)  # to which binders are bounded, at a rising cost
_MAX_PAIRS = 4


def _explicit(state: BinderProof) -> list[Term]:
    return [part for part in subterms(state.goal.term, bodies=False) if is_explicit(part)]


def by_values(state: BinderProof) -> Iterator[Move]:
    if binders := _explicit(state):
        yield Move(0, partial(_with_values, binders))
        for series in binders:
            if series.op == "series" and any(part.op == "factorial" for part in subterms(series)):
                yield Move(0, partial(_with_an_exponential, series))
        for cost, bits in enumerate(_BITS, 1):
            yield Move(cost, partial(_with_bounds, binders, bits))


def _with_values(binders: list[Term], state: BinderProof) -> Proof:
    before = state.goal
    for binder in binders:
        with suppress(*DEAD_ENDS):
            after, value = valued(state, binder)
            state = after.rewriting(binder, value)
    if state.goal == before:
        raise Stuck
    with suppress(*DEAD_ENDS):
        return plainly(state)
    return state.prove()


def _with_an_exponential(series: Term, state: BinderProof) -> Proof:
    if _slope(state, series) >= 0:
        raise Stuck
    return by_numbers(below_an_exponential(state, series)[0])


def _with_bounds(binders: list[Term], bits: int, state: BinderProof) -> Proof:
    before = state
    for binder in binders:
        with suppress(*DEAD_ENDS):
            state = estimated(state, binder, bits)
    if state is before:
        raise Stuck
    return by_numbers(state)


def by_majorants(state: BinderProof) -> Iterator[Move]:
    """Replace the unknowns in a body by the bounds that the hypotheses give."""
    for binder in subterms(state.goal.term, bodies=False):
        if binder.op in KINDS and not is_explicit(binder) and _slope(state, binder) < 0:
            with suppress(*DEAD_ENDS):
                yield Move(1, partial(_below, binder, majorant(state, binder)))


def _below(binder: Term, larger: Term, state: BinderProof) -> Proof:
    state = state.defining(larger).termwise(((ONE, larger), (-ONE, binder)), method=plainly)
    with suppress(*DEAD_ENDS):
        state, _ = valued(state, larger)
    return by_numbers(state)


def _in_goal(state: BinderProof) -> list[Term]:
    return [atom for atom in subterms(state.form(state.goal.term).term, bodies=False) if atom.op in KINDS]


def _have_one_body(a: Term, b: Term) -> bool:
    return body_at(a, var("?")) is body_at(b, var("?"))


def to_one_range(state: BinderProof) -> Iterator[Move]:
    """Cut a binder of the goal down to the range of another, or move it there."""
    if any(part.op in KINDS for part in subterms(state.goal.term, bodies=False)):
        yield from islice(_alignments(state), _MAX_PAIRS)


def _alignments(state: BinderProof) -> Iterator[Move]:
    own = _in_goal(state)
    for binder in own:
        for other in dict.fromkeys([*own, *defined_alike(state, binder)]):
            pairs = list(zip(binder.args[1:], other.args[1:]))
            gaps = [
                state.form(a - b).term if INFINITY not in (a, b) else ZERO if a is b else ONE
                for a, b in pairs
            ]
            if other.op != binder.op or set(gaps) == {ZERO}:
                continue
            if other in own or _have_one_body(binder, other):
                yield Move(0 if _have_one_body(binder, other) else 1, partial(_cut_down, binder, other))
            if not _have_one_body(binder, other) and all(
                (a is INFINITY) == (b is INFINITY) for a, b in pairs
            ):
                yield Move(1, partial(_moved, binder, other))


def _cut_down(binder: Term, other: Term, state: BinderProof) -> Proof:
    state, part, outside = within_range(state, binder, *other.args[1:])
    state = state.rewriting(binder, add(part, *outside))
    with suppress(*DEAD_ENDS):
        return _with_rectangles(outside, state)
    return state.ring(state.form(state.goal.term).term).prove()


def _moved(binder: Term, other: Term, state: BinderProof) -> Proof:
    (a, b), (c, d) = binder.args[1:], other.args[1:]
    scale = ONE if INFINITY in (a, b) else state.form((b - a) / (d - c)).term
    offset = state.form(b - d if a is INFINITY else a - scale * c).term
    state = shown(state.defining(offset), scale, strict=True).shift(binder, scale, offset)
    moved = shifted(binder, scale, offset, 1)
    return state.rewriting(binder, moved if scale is ONE else scale * moved).prove()


def by_rectangles(state: BinderProof) -> Iterator[Move]:
    parts = [p for p in subterms(state.goal.term, bodies=False) if p.op == "integral" and not is_explicit(p)]
    if any(INFINITY not in part.args for part in parts):
        yield Move(0, partial(_with_rectangles, parts))


def _slope(state: BinderProof, binder: Term) -> int:
    """1 if the goal is seen to grow with the binder, and -1 if to fall."""
    form = state.form(state.goal.term)
    alike = [atom for atom in form.slots if atom.op == binder.op and state.form(atom - binder).term is ZERO]
    line = form.linear(alike[0]) if alike else None
    return state.context.enclose(line[0]).sign(strict=False) if line else 0


def _with_rectangles(binders: list[Term], state: BinderProof) -> Proof:
    """Bound each integral of a monotone body by the rectangle at one of its ends."""
    before = state
    for integral in binders:
        if integral.op == "integral" and INFINITY not in integral.args and (side := _slope(state, integral)):
            for end, end_side in zip(integral.args[1:], (-1, 1)):
                with suppress(*DEAD_ENDS):
                    state = beside_rectangle(state.within(-1), integral, end, end_side, side).within(
                        before.budget
                    )
                    break
    if state is before:
        raise Stuck
    return by_numbers(state)


def integral_test(state: BinderProof, named: bool) -> Iterator[Move]:
    """Compare a series with the integral of its body: one that the goal names, or else one with a value."""
    parts = list(subterms(state.goal.term, bodies=False))
    every = [part for part in parts if part.op == "series"]
    for series in every:
        areas = [
            p for p in parts if p.op == "integral" and p.args[2] is INFINITY and _have_one_body(p, series)
        ]
        if (areas if named else not areas and all(map(is_explicit, every))) and (
            side := _slope(state, series)
        ):
            first = series.args[1]
            starts = [area.args[1] for area in areas] or ([first - 1, first] if side < 0 else [first])
            yield from [Move(0 if areas else 1, partial(_against_integral, series, s, side)) for s in starts]


def _against_integral(series: Term, start: Term, side: int, state: BinderProof) -> Proof:
    state, _, tail, _ = cut(state, series, start if side < 0 else start - 1)
    area = integral_from(tail, tail.args[1] - 1 if side < 0 else tail.args[1])
    if state.context.defines(known := integral_from(series, start)):
        state, _ = as_combination(state, area, ((ONE, known),))
    else:
        state, _ = valued(state, area)
    return by_numbers((below_integral if side < 0 else above_integral)(state, tail))
