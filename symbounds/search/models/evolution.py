"""Finds numbers for a problem's unknowns: simple ones at random, then by evolution, then simpler again."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import log2

import numpy as np

from symbounds.kernel.limits import check_time
from symbounds.kernel.terms import subterms
from symbounds.search.models.floats import Array, Floats
from symbounds.search.models.problems import Problem

_SIZES = (1, 2, 1 / 2, 3, 1 / 4, 4, 1 / 3, 3 / 2, 3 / 4, 2 / 3, 10, 1 / 10, 5, 9 / 10, 1 / 5, 8, 100, 1 / 100)
_SIMPLE = np.array([0, *[side * size for size in _SIZES for side in (1, -1)]], dtype=float)
_CHANCES = np.array([1 / 2, 1 / 4, 1 / 3, 3 / 4, 2 / 3, 1 / 10, 9 / 10, 1 / 5, 1 / 100, 99 / 100, 1 / 1000])
_WORK = 400_000  # operations in one generation
_FEWEST, _MOST = 24, 600  # points in one generation
_SURVIVING = 8  # one point in this many
_SIMPLIFICATIONS = 60


def as_fraction(value: float) -> Fraction:
    """The simplest fraction that the float stands for."""
    for limit in (10, 1000, 10**6, 10**12):
        near = Fraction(value).limit_denominator(limit)
        if abs(near - value) <= 1e-14 * abs(value):
            return near
    return Fraction(value)


@lru_cache(maxsize=4096)
def complexity(value: float) -> float:
    if not np.isfinite(value):
        return 100
    q = as_fraction(value)
    return (
        log2(abs(q.numerator) * q.denominator + 1) + (0.3 if q < 0 else 0) + (0.2 if q.denominator > 1 else 0)
    )


class Evolution:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.random = problem, np.random.default_rng(0)
        self.size = int(np.clip(_WORK // (problem.work + 1), _FEWEST, _MOST))
        self.is_integer = np.array([name in problem.integers for name in problem.names], dtype=bool)
        self.menus = [self._menu(name) for name in problem.names]
        kinds = [*[label[0] for label in problem.sketch.unknowns], *problem.points]
        self.first_of_kind = np.array([kinds.index(kind) for kind in kinds], dtype=int)
        self.is_satisfiable = False

    def _menu(self, name: str) -> Array:
        """Simple values that the hypotheses about this unknown alone allow, the simplest first."""
        problem = self.problem
        menu = _CHANCES if name in [chance.data for chance in problem.sketch.chances] else _SIMPLE
        own = [
            case.conclusions[0] for case, _ in problem.needs if case.variables == {name} and not case.given
        ]
        named = [
            float(part.data)
            for link in own
            for part in subterms(link.left, link.right)
            if part.op == "num" and part.data.height_bits() < 60
        ]
        menu = np.concatenate([menu, [x + step for x in named if x not in menu for step in (0, 1, -1)]])
        if name in problem.integers:
            menu = np.concatenate([menu[menu == np.round(menu)], [6, 7, 16, 30, 100]])
        floats, allowed = Floats({name: menu}), np.ones(len(menu), dtype=bool)
        with np.errstate(all="ignore"):
            for link in own:
                allowed &= floats.truth(link)
        return menu[allowed] if allowed.any() else menu

    def drawn(self, count: int) -> Array:
        """Each point has its own reach into the menus, so that many have the very simplest values only."""
        reach = self.random.choice([2, 3, 5, 5, 9, 9, 17, 40], size=count)
        rows = [menu[self.random.integers(np.minimum(reach, len(menu)))] for menu in self.menus]
        points = np.array(rows, dtype=float).reshape(len(rows), count)
        # In some, all the values of one function are the same.
        points[:, ::8] = points[self.first_of_kind][:, ::8]
        points[:, 0] = [menu[0] for menu in self.menus]
        return points

    def satisfies(self, generations: int) -> bool:
        return any(self.is_satisfiable for _ in self.run(generations))

    def run(self, generations: int) -> Iterator[Array | None]:
        """After each generation, None or a point that seems to be what is sought."""
        points = self.drawn(self.size)
        for generation in range(generations if self.menus else 1):
            check_time()
            scores = self.problem.scores(points)
            self.is_satisfiable |= bool((scores.violation == 0).any())
            found = points[:, scores.found][:, np.argsort(scores.margin[scores.found] > -1e-6, kind="stable")]
            if found.shape[1] and (best := self._simplest(found[:, :40])) is not None:
                yield best
                points = self.drawn(self.size)
                continue
            yield None
            # A tie is no nearer to a counterexample than any other point where the claim holds.
            margin = np.where(scores.margin < 1e-9, 0.5, scores.margin)
            fitness = np.where(scores.violation > 0, 1 + scores.violation, margin)
            if generation % 3 == 2:  # lets points from just outside the hypotheses breed too
                fitness = 8 * scores.violation + np.where(scores.violation > 0, scores.margin, margin)
            _, distinct = np.unique(fitness, return_index=True)
            points = self._offspring(points[:, distinct[: self.size // _SURVIVING]])

    def _offspring(self, parents: Array) -> Array:
        random, (count, kept) = self.random, parents.shape
        size = (self.size - kept) // 6  # for each move, and twice as many fresh values
        old, a, b = [parents[:, random.integers(kept, size=size)] for _ in range(3)]
        noise = 10 ** random.uniform(-2, 0.3, size=size) * random.normal(size=old.shape)
        copied = old[random.integers(count, size=count)] * random.choice([1, 1, -1], size=size)
        moved = np.hstack([self.drawn(2 * size), old * np.exp(noise), old + noise, copied])
        rate = random.choice([1 / count, 2 / count, 0.5, 1], size=5 * size)
        mutants = np.where(random.random(moved.shape) < rate, moved, np.hstack([a, b, old, old, old]))
        children = np.hstack([mutants, old + random.uniform(0.3, 1, size=size) * (a - b)])
        children[self.is_integer] = np.round(children[self.is_integer])
        return np.hstack([parents, np.clip(children, -1e6, 1e6)])

    def _cost(self, points: Array) -> Array:
        with np.errstate(all="ignore"):
            values = self.problem.floats(points).values
        rows = [np.broadcast_to(values[name], points.shape[1:]).tolist() for name in self.problem.names]
        return np.array([sum(map(complexity, column)) for column in zip(*rows)] or [0.0])

    def _simplest(self, points: Array) -> Array | None:
        points = points[:, self.problem.is_reliable(points)]
        if not points.shape[1]:
            return None
        is_undefined = self.problem.scores(points).margin > -1e-6
        return points[:, np.argmin(self._cost(points) + 20 * is_undefined)]

    def simplified(self, point: Array) -> Array:
        """Puts simpler values, for one unknown or for all that are equal, while the point stays good."""
        is_false = self.problem.scores(point[:, None]).margin[0] < -1e-6
        for _ in range(_SIMPLIFICATIONS):
            trials = self._simpler(point)
            if not trials:
                break
            points = np.array(trials[: 4 * self.size]).T
            scores = self.problem.scores(points)
            points = points[:, scores.found & ((scores.margin < -1e-6) | (not is_false))]
            best = self._simplest(points[:, :24]) if points.shape[1] else None
            if best is None:
                break
            point = best
        return point

    def _simpler(self, point: Array) -> list[Array]:
        """Points with less complex values, those that gain most first."""
        trials: list[tuple[float, Array]] = []
        values = point.tolist()
        for digits in (1, 2, 3, 5):
            rounded = [x if complexity(x) < 12 else float(f"{x:.{digits}g}") for x in values]
            trials.append((sum(map(complexity, values)) - sum(map(complexity, rounded)), np.array(rounded)))
        is_large = (abs(point) >= 3) & ~self.is_integer
        if is_large.any():  # a claim is often homogeneous in some of its values
            scaled = np.where(is_large, np.round(point / abs(point[is_large]).max(), 1), point)
            trials.append((sum(map(complexity, values)) - sum(map(complexity, scaled.tolist())), scaled))
        for place, value in enumerate(values):
            if not value or self.problem.names[place] in self.problem.solved:
                continue
            near = [float(f"{value:.{digits}g}") for digits in (1, 2, 3, 4, 6, 9)]
            near += [float(Fraction(value).limit_denominator(limit)) for limit in (1, 4, 10, 30)]
            alike = abs(point) == abs(value)
            for other in {*near, *self.menus[place][:20].tolist()}:
                gain = complexity(value) - complexity(other)
                if gain > 0:
                    trials.append((gain, np.where(np.arange(len(point)) == place, other, point)))
                    if alike.sum() > 1:
                        trials.append((gain * alike.sum(), np.where(alike, other * point / value, point)))
        trials = [t for t in trials if t[0] > 0 and (t[1][self.is_integer] % 1 == 0).all()]
        return [trial for _, trial in sorted(trials, key=lambda pair: -pair[0])]
