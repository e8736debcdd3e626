"""A goal in one variable that vanishes to a high order at an end, as when poles cancel there."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from flint import arb, fmpq

from symbounds.kernel.intervals import is_finite
from symbounds.kernel.rules import Proof, Slope, continuity, distance, rate, segment, set_aside
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import Term, num, var
from symbounds.search.forms import is_transcendental
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.prove.strategies.slopes import continuous_on, running
from symbounds.search.samples import Samples, value_at

_HIGH_ORDER, _MAX_ORDER = 3, 14
_REWARD = 2  # added to the budget of the rest, once a zero of high order is out of the way
_MAX_SIZE = 4000  # nodes of a derivative
_HALVINGS, _STEPS = 8, 16  # of the piece at the end, and the points at which it is sampled
_SHARE = 0.25  # of its value at the end, that the last derivative keeps on that piece


def to_high_order(goal: Goal) -> Iterator[Move]:
    if _is_bounded(goal):
        yield from _moves(goal, range(_HIGH_ORDER, _MAX_ORDER + 1), cost=0)


def otherwise(goal: Goal) -> Iterator[Move]:
    """The rest are most often monotone, which is a shorter proof."""
    return _moves(goal, range(1, _HIGH_ORDER) if _is_bounded(goal) else range(_HIGH_ORDER, _MAX_ORDER + 1), 1)


def _is_bounded(goal: Goal) -> bool:
    return all(goal.context.enclose(var(name)).bounded for name in goal.names)


def _moves(goal: Goal, orders: range, cost: int) -> Iterator[Move]:
    """Near the end, integrate the first derivative that is not zero there. The rest has room."""
    if len(goal.region.names) != 1 or goal.region.integers or goal.is_discrete or not goal.is_normal:
        return
    name = goal.names[0]
    known = goal.context.enclose(var(name))
    if not any(map(is_transcendental, goal.form.slots)):
        return
    length = known.hi - known.lo if known.bounded else fmpq(2)
    for end, side, is_open in ((known.lo, 1, known.lo_open), (known.hi, -1, known.hi_open)):
        usable = is_finite(end) and (is_open or not goal.strict)
        slopes = _derivatives(goal, name, num(end), side, orders) if usable else []
        if len(slopes) in orders and (width := _reach(slopes[-1], name, end, side, length)):
            yield Move(cost, partial(_in_two_pieces, name, num(end), side, num(end + side * width), slopes))
            return


def _derivatives(goal: Goal, name: str, end: Term, side: int, orders: range) -> list[Term]:
    """Each derivative away from the end, up to the first that is positive there; none if there is none."""
    found, term = list[Term](), goal.form.compact
    at_end = Samples([{name: value_at(end, {})}])
    while term.size <= _MAX_SIZE:
        (value,) = at_end.values(term)
        if not (value.is_finite() and value.contains(0)):
            return found if value > 0 else []
        if len(found) == orders[-1]:
            break
        term = goal.state.form(rate(term, name, side)).compact
        found.append(term)
    return []


def _reach(term: Term, name: str, end: fmpq, side: int, length: fmpq) -> fmpq | None:
    """A power of two, up to which the term stays well above zero."""
    width = fmpq(1)
    while width >= length:
        width /= 2
    for _ in range(_HALVINGS):
        points = [{name: arb(end + side * width * k / _STEPS)} for k in range(_STEPS + 1)]
        first, *others = Samples(points).values(term)
        if all(value > _SHARE * first for value in others):
            return width
        width /= 2
    return None


def _in_two_pieces(
    name: str, end: Term, side: int, cut: Term, slopes: list[Term], state: PartialProof
) -> Proof:
    strict = state.goal.strict
    piece = (Fact(distance(name, end, side), strict), Fact(distance(name, cut, -side)))

    def integrated(state: PartialProof, slopes: list[Term]) -> Proof:
        goal = state.goal
        if not slopes:
            return state.prove()
        lemma = Sequent(piece, frozenset(), Fact(slopes[0], strict))
        rest = integrated(state.apart(lemma).defining(slopes[0]), slopes[1:])
        renaming = set_aside(state.context, name, goal.term, end)[1]
        closed, inside = [segment(state.context, goal, name, end, side, s) for s in (False, True)]
        continuous = continuous_on(running(state, closed, renaming, 2, continuity(goal.term, name)))
        rising = running(state, inside, renaming, 2, Fact(rate(goal.term, name, side), strict))
        start = state.towards(Fact(goal.term).at({name: end})).ring(num(0)).close()
        risen = rising.use(lemma, rest).ring(slopes[0]).close()
        return state.close(Slope(name, end, side, strict, start, continuous, risen))

    def beyond(state: PartialProof) -> Proof:
        return replace(state, budget=state.budget + (_REWARD if len(slopes) >= _HIGH_ORDER else 0)).prove()

    return state.split(piece[1].term, partial(integrated, slopes=slopes), beyond)
