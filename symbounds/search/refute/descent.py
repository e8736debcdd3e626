"""Numerical search of a region for the points where a term is least, compared with its own size."""

from __future__ import annotations

import math
from collections.abc import Iterator
from random import Random

from symbounds.kernel.limits import check_time, precision
from symbounds.kernel.terms import ONE, Term, add, call
from symbounds.search.forms import summands
from symbounds.search.regions import Region, is_free
from symbounds.search.samples import Point, Samples, extremity

Row = list[float]  # a point's coordinates in the region
Placed = tuple[Row, Point]

_REACH = 10.8  # as a coordinate: about 10^10000
_MAX_AXES = 20  # tried in one step
_MODERATE = 2.5  # as a coordinate: about 400
_FIRST_STEP, _LEAST_STEP = 0.5, 1e-13  # in coordinates
_MAX_REPORTED_EXTREMITY = 100  # a tight point that is further out would tell the user nothing
_LEAST_ACCURACY = 8  # bits, for a margin to be compared


class Descent:
    """A random local search. `tightest` is the least margin that it has met, with its point."""

    def __init__(self, region: Region, bits: int) -> None:
        self.region, self.bits = region, bits
        self.random = Random(7)
        self.tightest: tuple[float, Point] | None = None

    def drawn(self, per_variable: int) -> list[Row]:
        count = self.region.batch(per_variable * len(self.region.order))
        return [self.region.draw(self.random, (4, 7, _REACH)[i % 3]) for i in range(count)]

    def placed(self, rows: list[Row]) -> list[Placed]:
        """The rows that give a point of the region, each with that point."""
        points = self.region.place(rows, self.bits)
        return [(row, point) for row, point in zip(rows, points) if point is not None]

    def table(self, placed: list[Placed]) -> Samples:
        return Samples([point for _, point in placed], self.bits)

    def minima(self, term: Term, starts: list[Placed], effort: int, fully: bool) -> Iterator[Placed]:
        """Descend from the best starts, on each scale: until the term is negative or, if `fully`, least."""
        table = self.table(starts)
        for scale in _scales(term)[: 2 + 2 * effort if effort else 1] if starts else ():
            margins = _margins(table, term, scale)
            ranked = sorted(range(len(starts)), key=margins.__getitem__)
            moderate = [i for i in ranked if all(abs(s) < _MODERATE for s in starts[i][0])]
            chosen = (
                ranked[:1] + moderate[: effort - 1]
                if fully
                else moderate[: effort or 1] + ranked[: effort or 1]
            )
            for i in dict.fromkeys(chosen):
                yield self._descend(term, scale, starts[i], margins[i], 20 + 20 * effort, fully)

    def _descend(self, term: Term, scale: Term, at: Placed, margin: float, steps: int, fully: bool) -> Placed:
        (row, point), step = at, _FIRST_STEP
        momentum = [0.0] * len(row)
        for _ in range(steps):
            if step < _LEAST_STEP or (margin < 0 and not fully) or not any(map(is_free, row)):
                break
            nearby = self.placed([_moved(row, move) for move in self._moves(step, momentum)])
            margins = _margins(self.table(nearby), term, scale)
            if nearby and min(margins) < margin:
                margin = min(margins)
                better, point = nearby[margins.index(margin)]
                move = [new - old if is_free(old) else 0 for old, new in zip(row, better)]
                momentum = [m / 2 + d for m, d in zip(momentum, move)]
                row, step = better, max(step / 2, min(1.0, max(map(abs, move))))
            else:
                step /= 4
        is_reported = scale is not ONE and extremity(point) < _MAX_REPORTED_EXTREMITY
        if is_reported and margin < (self.tightest or (math.inf,))[0]:
            self.tightest = margin, point
        return row, point

    def _moves(self, step: float, momentum: Row) -> Iterator[Row]:
        """Random steps of three sizes, a step along each axis, and more of what has worked."""
        axes = range(len(momentum))
        tried = axes if len(axes) <= _MAX_AXES else self.random.sample(axes, _MAX_AXES)
        for size in (step / 4, step, step * 4):
            yield from [[size * self.random.gauss(0, 1) for _ in axes] for _ in tried]
        for axis in tried:
            yield from [[side * step if i == axis else 0.0 for i in axes] for side in (1, -1)]
        yield from [[times * m for m in momentum] for times in (1, 4)]


def _moved(row: Row, move: Row) -> Row:
    check_time()
    return [max(-_REACH, min(_REACH, s + d)) if is_free(s) else s for s, d in zip(row, move)]


def _scales(term: Term) -> list[Term]:
    """Sizes to measure the term against. Near a tight point, only a ratio shows which way it is heading."""
    parts = sorted([part for part in summands(term) if part.variables], key=lambda part: part.size)
    sides = add(*[call("abs", part) for part in term.args]) if term.op == "add" else ONE
    return list(dict.fromkeys([sides, ONE, *[call("abs", part) for part in parts]]))


def _margins(table: Samples, term: Term, scale: Term) -> list[float]:
    """term / scale, as floats that keep their order; infinite where nothing is known."""
    with precision(64):
        ratios = [value / size for value, size in zip(table.values(term), table.values(scale))]
        known = [ratio.is_finite() and ratio.rel_accuracy_bits() > _LEAST_ACCURACY for ratio in ratios]
        return [float(ratio.mid().asinh()) if fine else math.inf for ratio, fine in zip(ratios, known)]
