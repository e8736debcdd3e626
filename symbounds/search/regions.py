"""The set of points that satisfy some facts: its edges, and a way to draw points from it."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product, repeat
from operator import and_
from random import Random
from typing import Any, NamedTuple

from flint import arb, ctx

from symbounds.kernel.context import Context
from symbounds.kernel.intervals import is_finite
from symbounds.kernel.limits import Undecided, cached_property, check_time, precision
from symbounds.kernel.statements import Fact, Statement
from symbounds.kernel.terms import Term, add, call, num, var
from symbounds.search.forms import Form, negated, quotient, summands
from symbounds.search.samples import Point, Samples

Coordinates = Sequence[float]
Ends = Sequence[tuple[Term, int]]  # each with its side

# A coordinate s stands for a distance of exp(sinh(s)) from an edge: 3.8 is about 10^10, and 9 about 10^1760.
_STEPS = (0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8, 2, 2.3, 2.6, 3, 3.4, 3.8)
_LINE = [0.0, *[sign * s for s in _STEPS for sign in (1, -1)]]  # the samples of one variable
_FAR = (4.6, -4.6, 5.6, -5.6, 7.2, -7.2, 9.0, -9.0)
_SIMPLE = (0, 1, 2, 3, -1, 0.5, 4, -2)
# A random coordinate is at an edge, a simple value, normal or uniform. These are the running totals of odds.
_AT_EDGE, _AT_SIMPLE, _NORMAL = 0.12, 0.24, 0.7
_SAMPLES_PER_VARIABLE, _SAMPLE_REACH = 45, 3.3
_MAX_DRAWS = 6  # batches, while fewer than half of the wanted points satisfy the facts
_MAX_OPENED = 3  # absolute values in one hypothesis, each of which doubles it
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
        self._roots: dict[str, dict[Fact, Term]] = {}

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

    def roots(self, name: str) -> dict[Fact, Term]:
        """Each half of an equation a*name^2 + c = 0, with the size that it gives the variable."""
        if name not in self._roots:
            found = {}
            for fact in self._facts_about.get(name, ()) if name not in self.integers else ():
                is_equation = fact in self.forms and self.context.enclose(fact.term).hi == 0
                parts = self.forms[fact].binomial(name) if is_equation else None
                if parts and parts[1] == 2:
                    found[fact] = call("sqrt", quotient(negated(parts[2]), parts[0]))
            self._roots[name] = found
        return self._roots[name]

    @cached_property
    def order(self) -> list[str]:
        """Variables in the order of drawing: last come those that the most facts can be solved for."""

        def rank(name: str) -> tuple[int, bool, bool, int, str]:
            check_time()
            holding = [fact for fact in self._facts_about[name] if fact not in settled]
            solved = [edge for edge in self.edges(name) if edge.fact not in settled]
            linked = sum(len(edge.fact.term.variables) > 1 for edge in solved)
            rooted = [fact for fact in self.roots(name) if fact not in settled]
            halves = sum(self.context.enclose(edge.fact.term).hi == 0 for edge in solved) + len(rooted)
            surplus = max(0, halves - 2)  # one variable meets only one equation
            return (
                len(holding) - len(solved) - len(rooted) + surplus,
                name in self.integers,
                not rooted,
                -linked,
                name,
            )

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
        table, drawn = Samples(points, bits), set[str]()
        finite = [True] * len(points)
        with precision(bits):
            for name, places in zip(self.order, zip(*coordinates)):
                ends = tuple([(end, side) for end, side in self.ends(name) if end.variables <= drawn])
                roots = [root for root in self.roots(name).values() if root.variables <= drawn]
                drawn.add(name)
                if roots:
                    side = self.context.enclose(var(name)).sign(strict=False)
                    column = [
                        x * (side or math.copysign(1, s)) for x, s in zip(table.values(roots[0]), places)
                    ]
                elif any(end.variables for end, _ in ends):
                    column = _column(places, ends, name in self.integers, table)
                else:
                    column = _fixed_column(places, ends, name in self.integers, bits)
                for point, value in zip(points, column):
                    point[name] = value
                finite = list(map(and_, finite, map(arb.is_finite, column)))
        return [p if fine else None for p, fine in zip(points, map(and_, finite, self.holds_at(table)))]

    def holds_at(self, table: Samples) -> list[bool]:
        """Whether each point seems to satisfy the facts. On an edge, a fact is a ball around zero."""
        inside = [True] * len(table.points)
        edges = {edge.fact for name in self.names for edge in self.edges(name)}
        edges.update(*map(self.roots, self.names))
        for fact in self.facts:
            is_edge = fact in edges
            for row, value in enumerate(table.values(fact.term)):
                if not value > 0:
                    touching = not fact.strict and value.contains(0) and value.is_finite()
                    inside[row] &= touching and (is_edge or value.rad() < _ZERO_RADIUS)
        return inside

    def ends(self, name: str) -> list[tuple[Term, int]]:
        """The variable's edges and rational bounds, each with its side."""
        known = self.context.enclose(var(name))
        rational = [(num(end), side) for end, side in ((known.lo, 1), (known.hi, -1)) if is_finite(end)]
        return list(dict.fromkeys([(edge.value, edge.side) for edge in self.edges(name)] + rational))

    def draw(self, random: Random, reach: float) -> list[float]:
        """Random coordinates for one point, most of them within `reach` of 0."""
        return _draw(random, len(self.order), reach)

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
        if "samples" in vars(self) and self.samples.points:
            return True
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
        points, wanted = list[Point](), self.batch(_SAMPLES_PER_VARIABLE * len(self.names))
        for turn in range(_MAX_DRAWS):
            points += [p for p in self.place(_batch(len(self.order), wanted, turn)[0]) if p is not None]
            if 2 * len(points) >= wanted:
                break
        return Samples(points)


@lru_cache(maxsize=4)
def region_of(statement: Statement) -> Region:
    """Where the hypotheses hold. The hunt's samples serve again to ask whether they can."""
    facts = [part for fact in statement.premises() for part in _opened(fact)]
    return Region(tuple(facts), statement.integers & statement.variables, statement.variables)


def _opened(fact: Fact) -> list[Fact]:
    """abs(u) <= c as u <= c and -u <= c, which may be edges to draw between."""
    parts = summands(fact.term)
    sizes = [part for part in parts if part.op == "neg" and part.args[0].op == "abs"]
    if not 0 < len(sizes) <= _MAX_OPENED:
        return [fact]
    rest = [part for part in parts if part not in sizes]
    choices = product(*[(u, negated(u)) for u in (part.args[0].args[0] for part in sizes)])
    return [Fact(add(*rest, *chosen), fact.strict) for chosen in choices]


def _draw(random: Random, variables: int, reach: float) -> list[float]:
    def coordinate() -> float:
        kind = random.random()
        if kind < _AT_EDGE:
            return random.choice((math.inf, -math.inf))
        if kind < _AT_SIMPLE:
            return _ZERO_MARK + random.choice(_SIMPLE)
        return random.gauss(0, 1) if kind < _NORMAL else random.uniform(-reach, reach)

    check_time()
    return [coordinate() for _ in range(variables)]


@lru_cache(maxsize=32)
def _batch(variables: int, count: int, turn: int) -> tuple[list[list[float]], Any]:
    """The coordinates that every region draws in this turn, and the state of the generator after them."""
    random = Random(1)
    if turn:
        random.setstate(_batch(variables, count, turn - 1)[1])
    return [_draw(random, variables, _SAMPLE_REACH) for _ in range(count)], random.getstate()


def _column(places: Coordinates, ends: Ends, integer: bool, table: Samples) -> list[arb]:
    """The values of one variable, between ends that may differ from point to point of the table."""
    check_time()
    nearest: list[Sequence[arb | None]] = []
    for side, choose in ((1, max), (-1, min)):
        columns = [table.values(end) for end, s in ends if s == side]
        found = [choose(row, key=arb.mid) for row in zip(*columns)] if len(columns) != 1 else columns[0]
        nearest.append(found or [None] * len(table.points))
    lows, highs = [list(column) * (len(places) // len(column)) for column in nearest]
    return list(map(along, places, lows, highs, repeat(integer)))


@lru_cache(maxsize=128)
def _fixed_column(places: Coordinates, ends: Ends, integer: bool, bits: int) -> list[arb]:
    return _column(places, ends, integer, Samples([{}], bits))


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
    if lo is not None and lo.overlaps(value):
        return lo
    return hi if hi is not None and hi.overlaps(value) else value.mid()
