"""Two-sided bounds on a series or integral without parameters, by terms that the kernel can evaluate.

What is cut off at a singular end or at infinity is bounded by a power, which is guessed from values.
"""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

from flint import arb, fmpq

from symbounds.kernel.calculus_rules import pieces
from symbounds.kernel.context import Context
from symbounds.kernel.limits import Undecided, precision
from symbounds.kernel.points import Undefined, evaluate
from symbounds.kernel.ranges import with_body
from symbounds.kernel.rules import Obligation, Proof, size
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import INFINITY, ONE, ZERO, Term, fresh_name, mul, num, subterms, var
from symbounds.search.binders.calculus.compact import on_a_compact_range
from symbounds.search.binders.calculus.euler_maclaurin import summed_by_integral
from symbounds.search.binders.calculus.integrals import exhausted
from symbounds.search.binders.calculus.primitives import natural, polynomial
from symbounds.search.binders.calculus.steps import (
    Estimate,
    body_at,
    cut,
    dominated,
    joined,
    product_within,
    samples,
    shown,
    size_below,
    summed,
)
from symbounds.search.binders.calculus.telescoping import below_integral, by_ratio, integral_from, ratio_of
from symbounds.search.binders.proof import BinderProof
from symbounds.search.forms import signed
from symbounds.search.prove.partial_proof import BOUND, Stuck
from symbounds.search.prove.prover import DEAD_ENDS

_PROBE_BITS = 1024
_PROBES = (0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 64, 128, 256)  # halvings of the distance to the end
_MARGINS = [fmpq(*pair) for pair in ((3,), (1,), (1, 2), (1, 3), (1, 4), (1, 8), (1, 16))]
_MAX_ADDED = 2**12  # terms of a series that are added one by one


class Majorant(NamedTuple):
    """The body is at most c * d^(margin - 1) in size at a distance d from a finite end, and at most
    c * |x|^(-margin - 1) towards infinity. `side` is 1 at the upper end."""

    end: Term
    side: int
    c: Term
    margin: fmpq

    def power(self, x: Term, extra: int) -> Term:
        if self.end is INFINITY:
            return signed(x, self.side) ** num(extra - 1 - self.margin)
        return (x if self.end is ZERO and self.side < 0 else signed(self.end - x, self.side)) ** num(
            extra - 1 + self.margin
        )

    def at(self, x: Term) -> Term:
        return self.c * self.power(x, 0)

    def beyond(self, x: Term) -> Term:
        """Its integral between the point and the end."""
        return self.c * self.power(x, 1) / num(self.margin)

    def nearer(self, start: Term, halvings: int) -> Term:
        if self.end is INFINITY:
            return num(start.data * fmpq(2) ** halvings)
        point = self.end + (start - self.end) * num(1, 2**halvings)
        return num(exact) if isinstance(exact := evaluate(point, 64 + halvings), fmpq) else point


def _size_at(binder: Term, point: Term) -> arb:
    try:
        with precision(_PROBE_BITS):
            return abs(arb(evaluate(body_at(binder, point), _PROBE_BITS))).upper()
    except Undefined:
        raise Stuck from None


def _majorant(binder: Term, end: Term, side: int, start: Term) -> Majorant:
    """The best of a few powers that seems to bound the body from `start` to the end."""
    points = [Majorant(end, side, ONE, fmpq(1)).nearer(start, n) for n in _PROBES]
    binder = with_body(binder, _waves(binder.args[0])[1]) if end is INFINITY else binder
    sizes = [_size_at(binder, point) for point in points]
    for margin in _MARGINS if end is INFINITY else _MARGINS[1:]:
        unit = Majorant(end, side, ONE, margin)
        with precision(_PROBE_BITS):
            ratios = [(s / evaluate(unit.at(at), _PROBE_BITS)).upper() for s, at in zip(sizes, points)]
            if ratios[-1] <= 1.25 * max(ratios[:-2]):
                mantissa, exponent = (4 * max(*ratios, arb(2) ** -4096)).upper().man_exp()
                return unit._replace(c=num(fmpq(2) ** int(exponent + mantissa.bit_length())))
    raise Stuck


def _is_singular(integral: Term, end: Term) -> bool:
    """Whether the body is undefined somewhere near the end, on either side."""
    with suppress(Undefined, Undecided), precision(256):
        near = arb(evaluate(end, 256)) + arb(0, 2.0**-100)
        return not arb(evaluate(_smoothed(integral.args[0]), 256, {integral.data: near})).is_finite()
    return True


def _smoothed(term: Term) -> Term:
    """A jump is no singularity, though a ball around it has no value."""
    if term.op in ("floor", "ceil", "step", "<", "<=", ">", ">="):
        return ONE
    return Term(term.op, tuple(map(_smoothed, term.args)), term.data) if term.args else term


def _singular_point(state: BinderProof, integral: Term) -> Term | None:
    """The zero of a linear part, inside the range, at which the body is not smooth."""
    for part in subterms(integral.args[0]):
        if len(line := polynomial(part, integral.data, state.context)) == 2:
            at = state.form(-line[0] / line[1]).term
            gaps = [
                b - a for a, b in ((integral.args[1], at), (at, integral.args[2])) if INFINITY not in (a, b)
            ]
            if all(state.context.enclose(gap).lo > 0 for gap in gaps) and _is_singular(integral, at):
                return at
    return None


def _with_area(state: BinderProof, majorant: Majorant, binder: Term, start: Term) -> BinderProof:
    """Have that the majorant's integral from a point to the end, or its series beyond, is at most `beyond`.

    The lemma is about any such point: intervals could not tell a very near one from the end.
    """
    x, s = var(binder.data), var(fresh_name("s", {binder.data}))
    area = Term("integral", (majorant.at(x), *(s, majorant.end)[:: majorant.side]), x.data)
    series, radius = Term("series", (majorant.at(x), s + 1, INFINITY), x.data), majorant.beyond(s)
    distance = signed(s if majorant.end is INFINITY else majorant.end - s, majorant.side)
    is_series = binder.op == "series"

    def derive(any_point: BinderProof) -> BinderProof:
        whole = integral_from(series, s + 1 - 1) if is_series else area
        bottom, top = (-radius, ZERO) if majorant.side > 0 else (ZERO, radius)
        primitive = with_body(whole, signed(majorant.beyond(x), -majorant.side))
        after = exhausted(any_point, whole, primitive, bottom, top)
        if is_series:
            return summed(
                below_integral(after, series), radius - series, top - bottom - whole, whole - series
            )
        return summed(after, radius - area, top - bottom - area)

    goal = Fact(radius - (series if is_series else area))
    lemma = Sequent((Fact(distance, True),), frozenset([s.data] if is_series else []), goal)
    alone = state.at(Obligation(Context(lemma.integers, lemma.premises), goal, BOUND))
    return state.use(lemma, derive(alone).close(), {s.data: start})


def _dominated_by(state: BinderProof, piece: Term, majorant: Majorant) -> BinderProof:
    """Have that an integral up to the end lies within the majorant's of 0."""
    start, larger = piece.args[1 if majorant.side > 0 else 2], with_body(piece, majorant.at(var(piece.data)))
    return _compared(_with_area(state, majorant, piece, start), piece, larger, majorant.beyond(start))


def _waves(term: Term) -> tuple[Term, Term]:
    """The term as a product of factors that lie in [-1, 1] and may oscillate, and of the others."""
    if term.op == "mul":
        waves, others = zip(*map(_waves, term.args))
        return mul(*[wave for wave in waves if wave is not ONE]), mul(*others)
    base = term.args[0] if term.op == "pow" and natural(term.args[1]) else term
    return (term, ONE) if base.op in ("sin", "cos") else (ONE, term)


def _within(state: BinderProof, body: Term, bound: Term) -> BinderProof:
    """Have bound - body >= 0 and bound + body >= 0."""
    wave, rest = _waves(body)
    if wave is ONE or not all(samples(state, gap).allow(gap) for gap in (bound - rest, bound + rest)):
        return shown(state, bound - body, bound + body)
    state = size_below(shown(state.defining(body), bound - rest, bound + rest, 1 - size(wave)), rest, bound)
    state = product_within(state, wave, ONE, rest, bound)
    return summed(
        summed(state, bound - body, ONE * bound - wave * rest), bound + body, ONE * bound + wave * rest
    )


def _compared(state: BinderProof, binder: Term, larger: Term, radius: Term) -> BinderProof:
    """Have |binder| <= radius, from larger <= radius and the same order of the bodies."""

    def bound_body(inside: BinderProof, point: Term, body: Term, bound: Term) -> BinderProof:
        plain = body_at(larger, point)
        inside = _within(inside, body, plain)
        return summed(summed(inside, bound - body, plain - body), bound + body, plain + body)

    def pointwise(side: int, inside: BinderProof) -> Proof:
        (point,) = map(var, inside.goal.term.variables)
        body, plain = body_at(binder, point), body_at(larger, point)
        return _within(inside, body, plain).adding_up(plain + body if side > 0 else plain - body)

    state = dominated(state, binder, ((ONE, larger),), ZERO, bound_body)
    for side in (-1, 1):
        state = state.termwise(((ONE, larger), (num(side), binder)), method=partial(pointwise, side))
        state = summed(state, radius + signed(binder, side), radius - larger, state.facts[-1].term)
    return state


def _bounded(state: BinderProof, binder: Term, radius: Term) -> tuple[BinderProof, Estimate]:
    state = summed(
        summed(state, radius - (binder - ZERO), radius - binder), radius + (binder - ZERO), radius + binder
    )
    return state, Estimate(binder, ZERO, radius)


def _exact(state: BinderProof, binder: Term) -> tuple[BinderProof, Estimate]:
    state = summed(summed(state, ZERO - (binder - binder)), ZERO + (binder - binder))
    return state, Estimate(binder, binder, ZERO)


def integral_estimate(state: BinderProof, integral: Term, bits: int) -> tuple[BinderProof, Estimate]:
    """The radius is about 2^-bits of the body's size. With no bits, only convergence is of use."""
    low, high = integral.args[1:]
    improper = [
        (end, side) for end, side in ((low, -1), (high, 1)) if end is INFINITY or _is_singular(integral, end)
    ]
    at = _singular_point(state, integral)
    if at is None and not improper:
        return _exact(
            state if state.context.defines(integral) else on_a_compact_range(state, integral), integral
        )
    if at is None and len(improper) == 1:
        return _with_one_end_cut_off(state, integral, *improper[0], bits)
    if at is None:
        middle = (
            ZERO
            if low is high
            else high - 1
            if low is INFINITY
            else low + 1
            if high is INFINITY
            else (low + high) / 2
        )
        at = state.form(middle).term
    found = []
    for piece in pieces(integral, at):
        state, estimate = integral_estimate(state, piece, bits)
        found.append(estimate)
    return joined(state, integral, at, *found)


def _with_one_end_cut_off(
    state: BinderProof, integral: Term, end: Term, side: int, bits: int
) -> tuple[BinderProof, Estimate]:
    other = integral.args[1 if side > 0 else 2]
    if end is INFINITY:
        start = num(side * (max(state.context.enclose(signed(other, side)).hi.ceil(), 0) + 2))
    else:
        start = state.form(end + (other - end) / 8).term
    majorant = _majorant(integral, end, side, start)
    if not state.context.defines(integral):
        main, rest = pieces(integral, start)[::side]
        state = cut(on_a_compact_range(_dominated_by(state, rest, majorant), main), integral, start)[0]
    at = majorant.nearer(start, int((bits / majorant.margin).ceil()))
    if end is INFINITY and bits and (soon := _negligible_from(integral, start, bits)):
        at, majorant = soon, _majorant(integral, end, side, soon)
    main, rest = pieces(integral, at)[::side]
    state = _dominated_by(cut(state, integral, at)[0], rest, majorant)
    state, small = _bounded(state, rest, majorant.beyond(at))
    state, large = _exact(state, main)
    return joined(state, integral, at, *(large, small)[::side])


def _negligible_from(binder: Term, start: Term, bits: int) -> Term | None:
    """A point not far beyond `start`, from which the body seems too small to count."""
    binder = with_body(binder, _waves(binder.args[0])[1])
    points = [num(start.data * 2**n) for n in range(_MAX_ADDED.bit_length())]
    sizes = [_size_at(binder, point) * abs(point.data) for point in points]
    negligible = max(sizes) * arb(2) ** -bits
    return next((p for n, p in enumerate(points[:-2]) if all(s <= negligible for s in sizes[n:])), None)


def series_estimate(state: BinderProof, series: Term, bits: int) -> tuple[BinderProof, Estimate]:
    first = int(evaluate(series.args[1], 64))
    if last := _negligible_from(series, num(max(first, 0) + 4), bits):
        head, tail = pieces(series, last)
        state, rest = _negligible(state, tail, num(last.data + 1))
    else:
        last = num(max(first, 0) + min(max(16, bits**2 // 32), _MAX_ADDED))
        head, tail = pieces(series, last)
        state, rest = _slow(state, tail, last, bits)
    state, added = _exact(state.defining(head), head)
    return joined(state, series, last, added, rest)


def _negligible(state: BinderProof, tail: Term, first: Term) -> tuple[BinderProof, Estimate]:
    with suppress(*DEAD_ENDS):
        c, r, k = ratio_of(state, tail)
        ratios = [abs(arb(evaluate(c * r, 64, {k: at}))) for at in (first.data, fmpq(2**40))]
        q = num((1 + max([ratio.upper().fmpq() for ratio in ratios])) / 2)
        state, radius = by_ratio(state, tail, q)
        return _bounded(state, tail, radius)
    return _by_majorant(state, tail, _majorant(tail, INFINITY, 1, first))


def _by_majorant(state: BinderProof, tail: Term, majorant: Majorant) -> tuple[BinderProof, Estimate]:
    last = tail.args[1].args[0]
    larger, radius = with_body(tail, majorant.at(var(tail.data))), majorant.beyond(last)
    state = _with_area(state, majorant, tail, last)
    return _bounded(_compared(state, tail, larger, radius), tail, radius)


def _slow(state: BinderProof, tail: Term, last: Term, bits: int) -> tuple[BinderProof, Estimate]:
    """Euler and Maclaurin's formula reaches an index so far out that a power bounds the rest."""
    majorant = _majorant(tail, INFINITY, 1, last)
    far = majorant.nearer(last, int((bits / majorant.margin).ceil()))
    state, middle = summed_by_integral(state, tail, far, bits)
    state, rest = _by_majorant(state, pieces(tail, far)[1], majorant)
    return joined(state, tail, far, middle, rest)
