"""The optimum found numerically, at many values of the parameters at once. It guides, and proves nothing."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

from flint import arb

from symbounds.deriving.optimization.objective import Objective
from symbounds.kernel.limits import cached_property, precision
from symbounds.kernel.terms import Term
from symbounds.search.regions import along
from symbounds.search.samples import NAN, Point, Samples, extremity

# Coordinates are those of a Region: s stands for a distance of exp(sinh(s)) from an end.
_GRID = [step / 3 for step in range(-12, 13)]
_FAR = [4.5, 5.0, 6.0, 7.0]
_NEAR_POINTS = 48
_SECTIONS = 24  # golden ones; each gains a fifth of a digit
_MAX_REGRET = 3.0  # in natural logarithms, so that one corner where all choices fail does not decide
_DIVERGENT = 0.9  # a formula is taken to diverge if its gain on each far scale keeps this share of the last


class Regret(NamedTuple):
    """Logarithms of the ratio to the optimum, over the parameters."""

    typical: float
    mean: float
    worst: float


class Landscape:
    def __init__(self, objective: Objective, bits: int = 192, sections: int = _SECTIONS) -> None:
        self.objective, self.bits, self.sections = objective, bits, sections
        points = [
            {n: x for n, x in point.items() if n != objective.name} for point in objective.samples.points
        ]
        distinct = {str(sorted(point.items())): point for point in points}
        self.table = Samples(list(distinct.values())[:_NEAR_POINTS], bits)

    @cached_property
    def _ends(self) -> list[tuple[arb | None, arb | None]]:
        ends, count = [self.objective.end(side) for side in (1, -1)], len(self.table.points)
        return list(zip(*[[None] * count if end is None else self.table.values(end) for end in ends]))

    def _place(self, coordinate: float) -> list[arb]:
        with precision(self.bits):
            return [along(coordinate, low, high, False) for low, high in self._ends]

    def _costs(self, places: Sequence[arb]) -> list[arb]:
        """The formula at one place for each point, so signed that less is better."""
        objective = self.objective
        table = Samples([{**p, objective.name: x} for p, x in zip(self.table.points, places)], self.bits)
        with precision(self.bits):
            return [objective.sense * value for value in table.values(objective.formula)]

    @cached_property
    def _grid(self) -> tuple[list[list[arb]], list[list[arb]]]:
        """For each point, places in order and the costs there."""
        places = [self._place(s) for s in sorted([*_GRID, *_FAR, *[-s for s in _FAR]])]
        return [list(row) for row in zip(*places)], [list(row) for row in zip(*map(self._costs, places))]

    @cached_property
    def best_places(self) -> list[arb]:
        """Golden sections around the best place on the grid."""
        brackets = []
        for places, costs in zip(*self._grid):
            best = min(range(len(costs)), key=lambda k: _rank(costs[k]))
            brackets.append((places[max(best - 1, 0)], places[best], places[min(best + 1, len(costs) - 1)]))
        with precision(self.bits):
            share, costs = (3 - arb(5).sqrt()) / 2, self._costs([best for _, best, _ in brackets])
            for _ in range(self.sections):
                trials = [(b + share * ((c if c - b > b - a else a) - b)).mid() for a, b, c in brackets]
                for k, (x, cost) in enumerate(zip(trials, self._costs(trials))):
                    a, b, c = brackets[k]
                    if _rank(cost) < _rank(costs[k]):
                        brackets[k], costs[k] = ((b, x, c) if x > b else (a, x, b)), cost
                    else:
                        brackets[k] = (a, b, x) if x > b else (x, b, c)
        return [best for _, best, _ in brackets]

    @cached_property
    def best_costs(self) -> list[arb]:
        if not self.objective.is_integer:
            return self._costs(self.best_places)
        return self._costs(self.best_integers)

    @cached_property
    def best_integers(self) -> list[arb]:
        with precision(self.bits):
            below, above = [
                [_inside(rounded(x), *ends) for x, ends in zip(self.best_places, self._ends)]
                for rounded in (arb.floor, arb.ceil)
            ]
        rows = zip(below, above, self._costs(below), self._costs(above))
        return [low if _rank(at_low) <= _rank(at_high) else high for low, high, at_low, at_high in rows]

    def regret(self, value: Term) -> Regret:
        """How far a value, which is a formula in the parameters, falls short of the optimum."""
        gaps = []
        with precision(self.bits):
            for found, best in zip(self.table.values(value), self.best_costs):
                if best.is_finite():
                    gap = abs(float((self.objective.sense * found / best).log()))
                    gaps.append(gap if gap < _MAX_REGRET else _MAX_REGRET)
        gaps = gaps or [_MAX_REGRET]
        return Regret(median(gaps), fmean(gaps), max(gaps))

    def divergence(self) -> tuple[Point, int] | None:
        """Parameters at which the formula seems to improve without bound, and the side of that end."""
        rows = zip(self.table.points, *self._grid)
        for point, places, costs in sorted(rows, key=lambda row: extremity(row[0])):
            for side in (1, -1):
                outward = list(zip(places, costs))[::-side]
                known = [
                    (x, cost) for x, cost in outward if cost.is_finite() and cost.rel_accuracy_bits() > 10
                ]
                is_open = all(end.is_open for end in self.objective.ends if end.side == side)
                if is_open and len(known) > len(_FAR):
                    (_, first), (_, second), (place, last) = known[-3:]
                    is_falling = second - last > _DIVERGENT * (first - second) > 0 and last < 0
                    if is_falling and self._is_in_range(point, place):
                        return point, side
        return None

    def _is_in_range(self, point: Point, place: arb) -> bool:
        """A hypothesis may limit the variable without giving it an end in closed form."""
        table = Samples([{**point, self.objective.name: place}], self.bits)
        pairs = [(fact, table.values(fact.term)[0]) for fact in self.objective.limits]
        return all(v.is_finite() and not (v <= 0 if fact.strict else v < 0) for fact, v in pairs)


def _rank(cost: arb) -> arb | float:
    """A cost that rounding has ruined counts as the worst that it may be."""
    return cost.upper() if cost.is_finite() else math.inf


def _inside(x: arb, low: arb | None, high: arb | None) -> arb:
    return NAN if low is not None and x < low or high is not None and x > high else x
