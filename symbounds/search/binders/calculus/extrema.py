"""Two-sided bounds on a supremum without parameters: its body at a point, and a bound everywhere."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from flint import arb, fmpq

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.derivative import derivative
from symbounds.kernel.limits import Undecided, precision
from symbounds.kernel.points import Undefined, evaluate
from symbounds.kernel.ranges import ends, with_body
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ZERO, Term, num, substitute, var
from symbounds.search.binders.calculus.steps import Estimate, body_at, numeric_facts, plainly, summed
from symbounds.search.binders.peaks import peaks
from symbounds.search.binders.proof import BinderProof, Method
from symbounds.search.numbers import closed_forms, exact, simplest_between
from symbounds.search.prove.partial_proof import PartialProof, Stuck
from symbounds.search.prove.prover import DEAD_ENDS, Prover

_MAX_BUDGET = 5  # of the prover, for each inequality between numbers
_MAX_EXPONENT = 1000  # of 2, in a value that is written out as a fraction
_WINDOW = fmpq(1, 64)  # about the summit, relative to its size
_GRID = 512  # evenly spaced places, besides those that crowd towards the ends
_PROBE_BITS = 256
_NEAR_AN_END = 8  # an end is approached to this many times the bits wanted, so a gap like x^(1/8) closes


def attained(state: BinderProof, binder: Term) -> tuple[BinderProof, Term]:
    """Have that the supremum is its body at a stationary point or an end, if one of them seems highest."""
    highest = _height(binder, num(_summit(binder, _PROBE_BITS // 4)), _PROBE_BITS)
    for point in peaks(state, binder):
        with suppress(*DEAD_ENDS):
            if not _height(binder, point, _PROBE_BITS) < highest:
                value = body_at(binder, point)
                return _between(state, Estimate(binder, value, ZERO), point, value, _thoroughly), value
    raise Stuck


def supremum_estimate(state: BinderProof, binder: Term, bits: int) -> tuple[BinderProof, Estimate]:
    summit = _summit(binder, bits)
    with precision(bits + 8):
        height = +_height(binder, num(summit), 2 * _NEAR_AN_END * bits)
        centre, guesses = _fraction(height), closed_forms(height, 2.0 ** -min(bits, _PROBE_BITS))
    radius = (abs(centre) or fmpq(1)) / 2**bits
    estimate, ceiling = Estimate(binder, num(centre), num(radius)), num(centre + radius)
    # Intervals have a fixed precision, so the bound is either a closed form or follows from a tangent.
    attempts: list[tuple[Term, Method]] = [(guess, _thoroughly) for guess in guesses]
    if not BINDERS[binder.op].integer:
        attempts.append((ceiling, partial(_by_a_tangent, binder, summit, ceiling)))
    for bound, method in [*attempts, (ceiling, _thoroughly)]:
        with suppress(*DEAD_ENDS):
            return _between(state, estimate, num(summit), bound, method), estimate
    raise Stuck


def _between(state: BinderProof, estimate: Estimate, point: Term, bound: Term, method: Method) -> BinderProof:
    """Have the estimate, from the body at a point and a bound on it everywhere."""
    binder, centre, radius = estimate
    value = body_at(binder, point)
    state = _noting(state, value - centre + radius, centre + radius - bound)
    state = state.supremum(binder, bound, method=method).instance(binder, point)
    state = summed(state, radius - estimate.gap, bound - binder, centre + radius - bound)
    return summed(state, radius + estimate.gap, binder - value, value - centre + radius)


def _noting(state: BinderProof, *numbers: Term) -> BinderProof:
    """Have that each is >= 0, also where that is evident: a sum's interval is too wide to find it again."""
    for number in numbers:
        state = state.defining(number)
        state = state.have(Fact(number), plainly(state.towards(Fact(number))))
    return state


def _proof(lemma: Sequent) -> Proof:
    prover, context = Prover(), Context(lemma.integers, lemma.premises)
    for budget in range(_MAX_BUDGET + 1):
        with suppress(*DEAD_ENDS):
            return PartialProof(prover, context, lemma.premises, lemma.goal, budget).prove()
    raise Stuck


def _thoroughly(state: BinderProof) -> Proof:
    lemma = Sequent(numeric_facts(state, state.goal.term), state.context.integers, state.goal)
    return state.use(lemma, _proof(lemma)).close()


def _by_a_tangent(binder: Term, summit: fmpq, ceiling: Term, state: BinderProof) -> Proof:
    """In a window around the summit the body is below its tangent, which is all but flat."""
    (x,), p = map(var, state.goal.term.variables), var(state.fresh("p"))
    body, width = body_at(binder, x), (abs(summit) or fmpq(1)) * _WINDOW
    a, b = [num(simplest_between(summit + side * width, summit + (side + 1) * width)) for side in (-2, 1)]
    slope = derivative(body_at(binder, p), p.data)[0]
    window = tuple([Fact(gap) for point in (x, p) for gap in (point - a, b - point)])
    lemma = Sequent(window, frozenset(), Fact(body_at(binder, p) + slope * (x - p) - body))
    proof, at = _proof(lemma), {p.data: num(summit)}
    tangent, slope = substitute(lemma.goal.term, at), substitute(slope, at)
    rises = _height(with_body(binder, slope), ZERO, 4 * summit.height_bits()) > 0
    rest = slope * (b - x) if rises else -slope * (x - a)
    room = ceiling - body_at(binder, num(summit)) - slope * ((b if rises else a) - num(summit))

    def inside(near: BinderProof) -> Proof:
        near = _noting(near.use(lemma, proof, at), slope if rises else -slope, room)
        return near.adding_up(tangent, rest, room)

    return state.split(x - a, lambda right: right.split(b - x, inside, _thoroughly), _thoroughly)


def _fraction(value: arb) -> fmpq:
    if not (value.mid() == 0 or 2**-_MAX_EXPONENT < abs(value.mid()) < 2**_MAX_EXPONENT):
        raise Stuck
    return exact(value)


def _height(binder: Term, point: Term, bits: int) -> arb:
    try:
        with precision(bits):
            return arb(evaluate(body_at(binder, point), bits))
    except (Undefined, Undecided):
        raise Stuck from None


def _summit(binder: Term, bits: int) -> fmpq:
    """A point of the range where the body seems highest: the best of a grid, and then a ternary search."""
    working = 2 * _NEAR_AN_END * bits
    place = _chart(binder, working)

    def height(share: fmpq) -> arb:
        with suppress(Undefined, Undecided), precision(working):
            value = arb(evaluate(binder.args[0], working, {binder.data: arb(place(share))}))
            if value.is_finite():
                return value.lower()
        return arb.neg_inf()

    near = [fmpq(1, 2**k) for k in (*range(10, 64), *range(64, _NEAR_AN_END * bits + 1, 32))]
    shares = sorted([*near, *[fmpq(i, _GRID) for i in range(1, _GRID)], *[1 - share for share in near]])
    heights = list(map(height, shares))
    best = max(range(len(shares)), key=heights.__getitem__)
    low, middle, high = [shares[min(max(best + step, 0), len(shares) - 1)] for step in (-1, 0, 1)]
    top = heights[best]
    for _ in range(bits + 64 if low < middle < high else 0):
        for trial in ((low + middle) / 2, (middle + high) / 2):
            if low < trial < high and (there := height(trial)) > top:
                low, high = (low, middle) if trial < middle else (middle, high)
                middle, top = trial, there
                break
            low, high = (trial, high) if trial < middle else (low, trial)
    return place(middle)


def _chart(binder: Term, bits: int) -> Callable[[fmpq], fmpq]:
    """An increasing map from (0, 1) onto the range."""
    with precision(bits):
        low, high = [None if end is None else _fraction(arb(evaluate(end, bits))) for end in ends(binder)]

    def place(share: fmpq) -> fmpq:
        if low is not None and high is not None:
            return low + (high - low) * share
        rise, fall = share / (1 - share), (1 - share) / share
        point = low + rise if low is not None else high - fall if high is not None else rise - fall
        return fmpq(point.floor() if high is None else point.ceil()) if BINDERS[binder.op].integer else point

    return place
