"""The set of points that satisfy some facts: its edges, and a way to draw points from it."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from flint import arb, ctx

from symbounds.kernel.context import Context
from symbounds.kernel.intervals import is_finite
from symbounds.kernel.limits import Undecided, cached_property, check_time, precision
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, num, var
from symbounds.search.forms import Form, negated, quotient
from symbounds.search.samples import Point, Samples

Coordinates = Sequence[float]

# A coordinate s stands for a distance of exp(sinh(s)) from an edge: 3.8 is about 10^10, and 9 about 10^1760.
_STEPS = (0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8, 2, 2.3, 2.6, 3, 3.4, 3.8)
_LINE = [0.0, *[sign * s for s in _STEPS for sign in (1, -1)]]  # the samples of one variable
_FAR = (4.6, -4.6, 5.6, -5.6, 7.2, -7.2, 9.0, -9.0)
_SIMPLE = (0, 1, 2, 3, -1, 0.5, 4, -2)
# A random coordinate is at an edge, a simple value, normal or uniform. These are the running totals of odds.
_AT_EDGE, _AT_SIMPLE, _NORMAL = 0.12, 0.24, 0.7
_SAMPLES_PER_VARIABLE, _SAMPLE_REACH = 45, 3.3
_MAX_DRAWS = 6  # batches, while fewer than half of the wanted points satisfy the facts
_FAR_SAMPLES = 16  # for several variables
_ZERO_RADIUS = 1e-20  # a narrower ball around zero counts as zero
_MAX_COORDINATES = 100_000  # in one batch of points, so that many variables do not fill the memory
_ZERO_MARK = 1000.0  # a coordinate of 1000 + n asks for the value n itself


class Edge(NamedTuple):
    """`fact` says that a variable is above (side 1) or below (side -1) `value`."""

    value: Term
    side: int
    fact: Fact
    weight: Term  # fact.term = weight * side * (variable - value), with weight > 0


class Region:
    """The points at which the facts hold. What is sampled from it guides the search, and proves nothing."""

    def __init__(self, facts: tuple[Fact, ...], integers: frozenset[str], names: Iterable[str]) -> None:
        self.facts, self.integers = facts, integers
        self.context = Context(integers, facts)
        self.names = sorted({*names, *self.context.variables})
        self._edges: dict[str, list[Edge]] = {}

    @cached_property
    def forms(self) -> dict[Fact, Form]:
        found = {}
        for fact in self.facts:
            try:
                found[fact] = Form(fact.term, self.context)
            except Undecided:
                continue
        return found

    @cached_property
    def _facts_about(self) -> dict[str, list[Fact]]:
        found: dict[str, list[Fact]] = {name: [] for name in self.names}
        for fact in self.facts:
            for name in fact.term.variables:
                found[name].append(fact)
        return found

    def edges(self, name: str) -> list[Edge]:
        """The facts that are linear in the variable, solved for it."""
        if name not in self._edges:
            found = []
            for fact in dict.fromkeys(self._facts_about.get(name, ())):
                line = self.forms[fact].linear(var(name)) if fact in self.forms else None
                side = self.context.enclose(line[0]).sign(strict=True) if line else 0
                if line and side:
                    value = Form(quotient(negated(line[1]), line[0]), self.context).term
                    found.append(Edge(value, side, fact, line[0] if side > 0 else negated(line[0])))
            self._edges[name] = found
        return self._edges[name]

    @cached_property
    def order(self) -> list[str]:
        """Variables in the order of drawing: last come those that the most facts can be solved for."""

        def rank(name: str) -> tuple[int, bool, int, str]:
            check_time()
            holding = [fact for fact in self._facts_about[name] if fact not in settled]
            solved = [edge for edge in self.edges(name) if edge.fact not in settled]
            linked = sum(len(edge.fact.term.variables) > 1 for edge in solved)
            return len(holding) - len(solved), name in self.integers, -linked, name

        settled, order = set[Fact](), list[str]()
        ranks = {name: rank(name) for name in self.names}
        queue = sorted(ranks.values())
        while queue:
            best = heapq.heappop(queue)
            if ranks.get(name := best[-1]) == best:
                order.append(name)
                del ranks[name]
                facts = set(self._facts_about[name]) - settled
                settled |= facts
                for other in {other for fact in facts for other in fact.term.variables if other in ranks}:
                    ranks[other] = rank(other)
                    heapq.heappush(queue, ranks[other])
        return order[::-1]

    def batch(self, wanted: int) -> int:
        """How many of the wanted points to take at once."""
        return max(1, min(wanted, _MAX_COORDINATES // max(1, len(self.names))))

    def place(self, coordinates: Sequence[Coordinates], bits: int = 192) -> list[Point | None]:
        """The point for each row of coordinates, or None where a fact fails.

        A coordinate runs over the reals on a doubly logarithmic scale; an infinite one means the edge.
        """
        points: list[dict[str, arb]] = [{} for _ in coordinates]
        drawn: set[str] = set()
        with precision(bits):
            for index, name in enumerate(self.order):
                ends = [(end, side) for end, side in self.ends(name) if end.variables <= drawn]
                drawn.add(name)
                table = Samples(points, bits)
                lows, highs = [[table.values(end) for end, s in ends if s == side] for side in (1, -1)]
                for row, point in enumerate(points):
                    check_time()
                    lo = max([column[row] for column in lows], key=arb.mid, default=None)
                    hi = min([column[row] for column in highs], key=arb.mid, default=None)
                    point[name] = along(coordinates[row][index], lo, hi, name in self.integers)
        inside = self.holds_at(Samples(points, bits))
        return [
            p if fine and all(x.is_finite() for x in p.values()) else None for p, fine in zip(points, inside)
        ]

    def holds_at(self, table: Samples) -> list[bool]:
        """Whether each point seems to satisfy the facts. On an edge, a fact is a ball around zero."""
        inside = [True] * len(table.points)
        edges = {edge.fact for name in self.names for edge in self.edges(name)}
        for fact in self.facts:
            is_edge = fact in edges
            for row, value in enumerate(table.values(fact.term)):
                touching = not fact.strict and value.contains(0) and value.is_finite()
                inside[row] &= value > 0 or (touching and (is_edge or value.rad() < _ZERO_RADIUS))
        return inside

    def ends(self, name: str) -> list[tuple[Term, int]]:
        """The variable's edges and rational bounds, each with its side."""
        known = self.context.enclose(var(name))
        rational = [(num(end), side) for end, side in ((known.lo, 1), (known.hi, -1)) if is_finite(end)]
        return [(edge.value, edge.side) for edge in self.edges(name)] + rational

    def draw(self, random: Random, reach: float) -> list[float]:
        """Random coordinates for one point, most of them within `reach` of 0."""

        def coordinate() -> float:
            kind = random.random()
            if kind < _AT_EDGE:
                return random.choice((math.inf, -math.inf))
            if kind < _AT_SIMPLE:
                return _ZERO_MARK + random.choice(_SIMPLE)
            return random.gauss(0, 1) if kind < _NORMAL else random.uniform(-reach, reach)

        check_time()
        return [coordinate() for _ in self.order]

    @cached_property
    def far_samples(self) -> Samples:
        """A few points on extreme scales, where slow functions overtake each other."""
        random = Random(2)
        rows = (
            [[s] for s in _FAR]
            if len(self.names) == 1
            else [[random.choice(_FAR + (0, 1, -1)) for _ in self.names] for _ in range(_FAR_SAMPLES)]
        )
        return Samples([point for point in self.place(rows) if point is not None])

    def has_central_point(self) -> bool:
        """Whether the facts hold at the first few places that one would look."""
        rows = [[s] * len(self.names) for s in (0.0, _ZERO_MARK + 1, math.inf, -math.inf)]
        return any(point is not None for point in self.place(rows))

    def has_point(self) -> bool:
        return self.has_central_point() or bool(self.samples.points)

    @cached_property
    def samples(self) -> Samples:
        """A fixed spread of points; in order if there is one variable."""
        if len(self.names) == 1:
            rows = [[s] for s in (*_LINE, math.inf, -math.inf, *[_ZERO_MARK + n for n in _SIMPLE])]
            found = {p[self.names[0]].str(40): p for p in self.place(rows) if p is not None}
            return Samples(sorted(found.values(), key=lambda point: point[self.names[0]].mid()))
        random, points, wanted = Random(1), list[Point](), self.batch(_SAMPLES_PER_VARIABLE * len(self.names))
        for _ in range(_MAX_DRAWS):
            points += [
                p
                for p in self.place([self.draw(random, _SAMPLE_REACH) for _ in range(wanted)])
                if p is not None
            ]
            if 2 * len(points) >= wanted:
                break
        return Samples(points)


def is_free(coordinate: float) -> bool:
    """Whether a small change of the coordinate moves the point."""
    return abs(coordinate) < _ZERO_MARK / 2


@lru_cache(maxsize=4096)
def _stretch(s: float, bits: int) -> arb:
    """Every region draws the same coordinates. `bits` is the working precision."""
    return arb(s).sinh().exp()


def along(s: float, lo: arb | None, hi: arb | None, integer: bool) -> arb:
    """The value at coordinate s of a variable between two ends, either of which may be missing."""
    if integer:
        lo, hi = (None if lo is None else lo.lower().ceil()), (None if hi is None else hi.upper().floor())
    if math.isinf(s):
        end = (hi, lo) if s > 0 else (lo, hi)
        return next((x for x in end if x is not None), arb(0))
    if not is_free(s):
        value = arb(s - _ZERO_MARK)
    else:
        stretch = _stretch(s, ctx.prec)
        if lo is not None and hi is not None:
            value = lo + (hi - lo) * stretch / (1 + stretch)
        elif lo is not None or hi is not None:
            value = hi - 1 / stretch if lo is None else lo + stretch
        else:  # near 0 a cubic takes over, which crowds the points there
            value = stretch - 1 / stretch if abs(s) > 0.3 else arb(s) ** 3 * 6.87
    if integer:
        return (value.mid() + 0.5).mid().floor()
    return next((end for end in (lo, hi) if end is not None and end.overlaps(value)), value.mid())
