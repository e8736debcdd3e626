"""Cut a box into smaller ones until interval or Taylor enclosures settle each."""

from collections.abc import Iterator
from functools import lru_cache

from flint import arb, fmpq

from symbounds.kernel.context import Context
from symbounds.kernel.intervals import Interval, is_finite
from symbounds.kernel.rules import Bound, Proof, Slope, Split, rate
from symbounds.kernel.statements import Fact
from symbounds.kernel.taylor import taylor_enclosure
from symbounds.kernel.terms import Term, num, var
from symbounds.search.forms import difference, has, is_linear
from symbounds.search.numbers import simplest_between
from symbounds.search.prove.goal import Goal, Move, OverBudget
from symbounds.search.prove.partial_proof import BOUND, PartialProof, Stuck
from symbounds.search.samples import Samples

_UNSUITABLE = frozenset(("entry", "sum", "prod", "binomial", "factorial"))

# Boxes allowed at budget 0. Their number grows as the square of the budget.
_BOXES_ON_A_LINE, _BOXES_IN_SPACE, _BOXES_UNBOUNDED = 150, 40, 10
# Cuts on the way to one box.
_BASE_DEPTH, _DEPTH_PER_VARIABLE, _DEPTH_UNBOUNDED = 24, 12, 14
_BOXES_ON_A_LATTICE, _DEPTH_ON_A_LATTICE = 400, 64
# The order of Taylor enclosures, whose cost grows quickly with the number of variables.
_ORDER_ON_A_LINE, _ORDER_IN_SPACE = 12, 3
_CORNER_VARIABLES = 6  # whose corners are looked at: 2^6 points
_CORNER_SLACK = 1e-12  # by which a corner may miss a hypothesis, and count as inside
_LEAST_ROOM = 1e-30  # a goal that is smaller at a corner counts as tight there
_SMALL_TERM = 30  # nodes; below this, plain intervals are cheap enough to try after Taylor's method
_WIDE_RATIO = 64  # of a positive interval's ends, beyond which it is cut at their geometric mean

Place = tuple[bool | None, ...]  # the way to a box: above or below each cut, or None onto a face


def bounded(goal: Goal) -> Iterator[Move]:
    """Bisect a bounded box on which the goal is nowhere tight."""
    box = [goal.context.enclose(var(name)) for name in goal.region.names]
    if box and all(side.bounded for side in box) and _has_room(goal) and _corners_have_room(goal, box):
        depth = _BASE_DEPTH + _DEPTH_PER_VARIABLE * len(box)
        yield Move(0, _Bisection(goal, depth, _BOXES_ON_A_LINE if len(box) == 1 else _BOXES_IN_SPACE).run)


def across_corners(goal: Goal) -> Iterator[Move]:
    """On a line, cutting around a maximum or a minimum is easier than finding where its arguments cross."""
    if len(goal.region.names) == 1 and has(goal.term, frozenset(("min", "max"))):
        yield from bounded(goal)


def unbounded(goal: Goal) -> Iterator[Move]:
    """A last resort: a few cuts, in case intervals settle the unbounded piece."""
    if (
        goal.names
        and not all(goal.context.enclose(var(n)).bounded for n in goal.region.names)
        and _has_room(goal)
    ):
        yield Move(1, _Bisection(goal, _DEPTH_UNBOUNDED, _BOXES_UNBOUNDED).run)


def on_a_lattice(goal: Goal) -> Iterator[Move]:
    """A curved equation in integers often has few solutions, and cuts close in on each, tight or not."""
    if goal.region.integers == set(goal.region.names) and not has(goal.term, _UNSUITABLE):
        forms = goal.region.forms
        if any(goal.context.enclose(fact.term).hi == 0 and not is_linear(forms[fact]) for fact in forms):
            yield Move(0, _Bisection(goal, _DEPTH_ON_A_LATTICE, _BOXES_ON_A_LATTICE, order=0).run)


def _has_room(goal: Goal) -> bool:
    """Whether the goal can be enclosed, and seems to stay clear of zero."""
    return not has(goal.term, _UNSUITABLE) and not goal.samples.touches(goal.term)


def _corners_have_room(goal: Goal, box: list[Interval]) -> bool:
    """Bisection cannot end if the goal is tight or singular at a corner, even an open one."""
    corners: list[dict[str, arb]] = [{}]
    for name, side in zip(goal.region.names[:_CORNER_VARIABLES], box):
        corners = [{**corner, name: arb(end)} for corner in corners for end in (side.lo, side.hi)]
    table = Samples(corners)
    inside = [
        not any(table.values(f.term)[row] < -_CORNER_SLACK for f in goal.linked)
        for row in range(len(corners))
    ]
    return all(value > _LEAST_ROOM for value, counts in zip(table.values(goal.term), inside) if counts)


class _Bisection:
    """Keeps the boxes that it has settled, so that a larger budget resumes the work."""

    def __init__(self, goal: Goal, depth: int, boxes: int, order: int | None = None) -> None:
        self.goal, self.depth, self.boxes = goal, depth, boxes
        self.order = (
            (_ORDER_ON_A_LINE if len(goal.names) == 1 else _ORDER_IN_SPACE) if order is None else order
        )
        self.settled: dict[Place, Proof | None] = {}
        self.faces: dict[Place, tuple[str, Term, int] | None] = {}
        self.boxes_left = 0

    def run(self, state: PartialProof) -> Proof:
        self.boxes_left = self.boxes * (state.budget + 1) ** 2 // 4 + self.boxes - len(self.settled)
        if (
            len(self.goal.names) == 1 and self.goal.hardness
        ):  # a power that is multiplied out cancels too much
            state = state.ring(self.goal.form.compact)
        return state.close(self._settle(state.context, state.goal, ()))

    def _settle(self, context: Context, goal: Fact, place: Place) -> Proof:
        if place not in self.settled:
            self.boxes_left -= 1
            if self.boxes_left < 0:
                raise OverBudget
            self.settled[place] = self._leaf(context, goal)
            self.faces[place] = None if self.settled[place] else self._lowest_face(context, goal)
        if found := self.settled[place]:
            return found
        if len(place) >= self.depth:
            raise Stuck
        if face := self.faces[place]:
            name, end, side = face
            on_face = self._settle(context, goal.at({name: end}), (*place, None))
            found = Slope(name, end, side, False, on_face, BOUND, BOUND)
        else:
            found = self._halves(context, goal, place)
        self.settled[place] = found
        return found

    def _halves(self, context: Context, goal: Fact, place: Place) -> Proof:
        box = {name: context.enclose(var(name)) for name in self.goal.region.names}
        names = self.goal.region.names if self.goal.linked else sorted(goal.term.variables)
        name = max(names, key=lambda n: self._width(n, box[n]), default=None)
        if name is None or box[name].lo == box[name].hi:
            raise Stuck
        cut = Fact(difference(var(name), num(_middle(box[name]))))
        halves = {True: cut, False: cut.opposite()}
        proofs = {
            above: self._settle(context.assume(halves[above]), goal, (*place, above))
            for above in self._worse_first(goal, box, name)
        }
        return Split(cut.term, proofs[True], proofs[False])

    def _leaf(self, context: Context, goal: Fact) -> Proof | None:
        """A proof on this box with no further cut, if there is one."""
        # On a line, intervals seldom succeed where a finite Taylor enclosure has failed.
        several = len(self.goal.region.names) > 1
        if context.contradictory or (several and self._is_plain(context, goal)):
            return BOUND
        if not self.order:
            return BOUND if not several and self._is_plain(context, goal) else None
        values = taylor_enclosure(goal.term, _box(context, goal.term), self.order)
        if values.bounded and values.above_zero(goal.strict):
            return Bound(self.order)
        doubtful = (
            not values.bounded
            or goal.term.size < _SMALL_TERM
            or self.goal.linked
            or self.goal.region.integers
        )
        return BOUND if not several and doubtful and self._is_plain(context, goal) else None

    def _is_plain(self, context: Context, goal: Fact) -> bool:
        return context.shows(goal) or (bool(self.goal.linked) and context.is_empty())

    def _lowest_face(self, context: Context, goal: Fact) -> tuple[str, Term, int] | None:
        """A variable in which the goal is monotone on the box, which saves a dimension."""
        box = _box(context, goal.term)
        if len(box) < 2 or self.goal.linked or self.goal.is_discrete:
            return None
        for name, known in box.items():
            if known.bounded and (side := context.enclose(_derivative(goal.term, name)).sign(strict=False)):
                end = num(known.lo if side > 0 else known.hi)
                step = Slope(name, end, side, False, BOUND, BOUND, BOUND)
                _, *conditions = step.premises(context, goal)
                if all(inner.shows(fact) for inner, fact, _ in conditions):
                    return name, end, side
        return None

    def _width(self, name: str, side: Interval) -> fmpq:
        """The side's length as a share of the variable's whole range."""
        whole = self.goal.context.enclose(var(name))
        if not self.order and side.lo < side.hi:
            # What blurs a product is the ratio of a side's ends, and most of all an end at 0.
            near, far = side.magnitude()[:2]
            return fmpq(3) if not near else 1 - near / far if is_finite(far) else 1 + 1 / near
        if not side.bounded:
            return 2 / (1 + abs(_middle(side)))
        scale = whole.hi - whole.lo if whole.bounded else 1 + max(abs(side.lo), abs(side.hi))
        return (side.hi - side.lo) / scale if scale else fmpq(0)

    def _worse_first(self, goal: Fact, box: dict[str, Interval], name: str) -> tuple[bool, bool]:
        """The harder half goes first, so that a hopeless search ends soon."""
        centre = {other: arb(_middle(side)) for other, side in box.items()}
        middle = _middle(box[name])
        halves = [box[name]._replace(lo=middle), box[name]._replace(hi=middle)]
        table = Samples([{**centre, name: arb(_middle(half))} for half in halves])
        above, below = table.values(goal.term)
        for row, value in enumerate((above, below)):
            real = not self.goal.region.integers
            if real and value < 0 and all(table.values(f.term)[row] > 0 for f in self.goal.state.facts):
                raise Stuck
        return (False, True) if below < above else (True, False)


def _box(context: Context, term: Term) -> dict[str, Interval]:
    return {name: context.enclose(var(name)) for name in sorted(term.variables)}


@lru_cache(maxsize=256)
def _derivative(term: Term, name: str) -> Term:
    return rate(term, name, 1)


def _middle(side: Interval) -> fmpq:
    """A simple rational at which to cut. A half-line is cut at about twice its end."""
    if side.bounded:
        if side.lo > 0 and side.hi > _WIDE_RATIO * side.lo:
            root = fmpq(2) ** ((side.hi / side.lo).floor().bit_length() // 2)
            return simplest_between(side.lo * root, side.lo * root * 3 / 2)
        slack = (side.hi - side.lo) / 16
        return simplest_between((side.lo + side.hi) / 2 - slack, (side.lo + side.hi) / 2 + slack)
    if is_finite(side.lo):
        if side.lo < 0:
            return fmpq(0)
        return fmpq(2 * side.lo.floor() + 2) if side.lo >= 1 else fmpq(1)
    return -_middle(side.negated()) if is_finite(side.hi) else fmpq(0)
