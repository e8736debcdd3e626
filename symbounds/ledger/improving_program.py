"""The best constants that finitely many cuts allow, first in floats and then as short exact numbers."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
from flint import arb, fmpq
from scipy.optimize import minimize

from symbounds.kernel.limits import precision
from symbounds.kernel.terms import Term, subterms
from symbounds.search.numbers import decade, exact, simplest_between
from symbounds.search.samples import Samples

Values = dict[str, fmpq]

_NUDGE = 2.0**-40  # for difference quotients, which Arb takes without cancellation
_FEASIBLE = 1e-9  # how far a cut may be missed in floats, as a relative change of the constants
_TIE = 1e-40  # a smaller margin counts as 0
_ACTIVE = 1e-6  # and how near it must be, to count as a limit
_SHALLOW = 1e-5  # a cut that is missed by less is not worth another trial
_UNDEFINED = -1e3  # the margin of a cut where it has no value
_INERTIA = 1e-7  # keeps a constant where it is, if the objective does not care
_MAX_DIGITS = 9
_MAX_DENOMINATOR = 100  # of a fraction that is no decimal
_STEPS = 30


@dataclass(frozen=True)
class Cut:
    """A claim at one point. It asks that `margin`, a formula in the constants, be at least 0."""

    claim: str
    margin: Term
    strict: bool = False


@dataclass
class Program:
    """Make `objective` small. Changes are measured against each constant's size at the centre."""

    objective: Term
    integers: Collection[str]
    cuts: list[Cut] = field(default_factory=list)
    slack: dict[str, float] = field(default_factory=dict)  # by claim: how far to keep from its cuts

    def value(self, values: Values) -> float:
        return float(_at(values).values(self.objective)[0])

    def broken(self, values: Values) -> list[Cut]:
        """The cuts that these exact values miss."""
        table = _at(values)
        margins = [(cut, table.values(cut.margin)[0]) for cut in self.cuts]
        return [cut for cut, margin in margins if not margin > (_TIE if cut.strict else -_TIE)]

    def missed(self, cuts: list[Cut], values: Values) -> list[Cut]:
        """Those that the values miss by more than rounding will mend."""
        local = _Linearised(replace(self, cuts=cuts), values, list(values))
        return [cut for cut, margin in zip(cuts, local.margins(np.zeros(len(values)))) if margin < -_SHALLOW]

    def solve(self, centre: Values, radius: float, held: Mapping[str, fmpq] = {}) -> Values | None:
        """The best values within `radius` of the centre, or None if none was found that meets the cuts."""
        start = {**centre, **held}
        # An integer that is rounded within a cut has no gradient. It moves only when values are rounded.
        parts = subterms(*[cut.margin for cut in self.cuts])
        stepwise = {
            name for part in parts if part.op == "ceil" for name in part.variables if name in self.integers
        }
        free = [name for name in centre if name not in held and name not in stepwise]
        # A cut that cannot move is checked here: with no gradient, it would stall the solver.
        moving = [cut for cut in self.cuts if not cut.margin.variables.isdisjoint(free)]
        if replace(self, cuts=[cut for cut in self.cuts if cut not in moving]).broken(start):
            return None
        if not free:
            return start
        local = _Linearised(replace(self, cuts=moving), start, free)
        found = minimize(
            lambda step: local.at(step)[0][0] + _INERTIA * step @ step,
            np.zeros(len(free)),
            jac=lambda step: local.at(step)[1][0] + 2 * _INERTIA * step,
            constraints=[{"type": "ineq", "fun": local.margins, "jac": local.slopes}] if moving else [],
            bounds=[(-radius, radius)] * len(free),
            method="SLSQP",
            options={"maxiter": _STEPS, "ftol": _FEASIBLE / 10},
        )
        return local.values(found.x) if (local.margins(found.x) > -_FEASIBLE).all() else None

    def rounded(self, best: Values, old: Values, radius: float, loss: float) -> Values | None:
        """Short numbers near the best. Each is fixed in turn, and the others then make up for it.

        `loss` is the share of the objective that this may cost in all.
        """
        order = sorted(best, key=lambda name: (name not in self.integers, name in self.objective.variables))
        held: Values = {}
        for name in order:
            least = self.value(best)
            options = []
            for candidate in _short_numbers(best[name], old.get(name), name in self.integers):
                if found := self.solve(best, radius, {**held, name: candidate}):
                    options.append(found)
                    if name not in self.integers and self.value(found) <= least + abs(least) * loss / len(
                        order
                    ):
                        break
            if not options:
                return None
            best = min(options, key=self.value)
            held[name] = best[name]
        return best

    def limits(self, values: Values) -> dict[str, tuple[list[str], list[str]]]:
        """For each constant, the claims that keep it from falling, and those that keep it from rising."""
        local, here = _Linearised(self, values, list(values)), np.zeros(len(values))
        rows = zip(self.cuts, local.margins(here), local.slopes(here))
        active = [(cut.claim, slopes) for cut, margin, slopes in rows if margin < _ACTIVE and cut.claim]

        def against(place: int, side: int) -> list[str]:
            return list(dict.fromkeys(claim for claim, slopes in active if side * slopes[place] > _ACTIVE))

        return {name: (against(place, 1), against(place, -1)) for place, name in enumerate(values)}


class _Linearised:
    """The objective and the cuts with their gradients, each scaled to have slope 1 at the centre."""

    def __init__(self, program: Program, centre: Values, free: Sequence[str]) -> None:
        self.centre, self.free = centre, free
        self.terms = [program.objective, *[cut.margin for cut in program.cuts]]
        self.slack = np.array(
            [program.slack.get(cut.claim, 0) + 10 * _FEASIBLE * cut.strict for cut in program.cuts]
        )
        self._tabulated = lru_cache(maxsize=4)(self._tabulate)
        # Held constants count too, so that a cut has the same scale whichever are held.
        around = [{**centre, name: q + _size(q) * exact(arb(_NUDGE))} for name, q in centre.items()]
        table = _at(centre, *around)
        self.scales = [_length(table.values(term)) for term in self.terms]

    def values(self, step: np.ndarray) -> Values:
        moved = {
            name: self.centre[name] + _size(self.centre[name]) * exact(arb(s))
            for name, s in zip(self.free, step.tolist())
        }
        return {**self.centre, **{name: exact(arb(float(q))) for name, q in moved.items()}}

    def at(self, step: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self._tabulated(tuple(np.nan_to_num(step)))

    def margins(self, step: np.ndarray) -> np.ndarray:
        return self.at(step)[0][1:] - self.slack

    def slopes(self, step: np.ndarray) -> np.ndarray:
        return self.at(step)[1][1:]

    def _tabulate(self, step: tuple[float, ...]) -> tuple[np.ndarray, np.ndarray]:
        here = self.values(np.array(step))
        around = [
            {**here, name: here[name] + _size(self.centre[name]) * exact(arb(_NUDGE))} for name in self.free
        ]
        table = _at(here, *around)
        columns = [(table.values(term), scale) for term, scale in zip(self.terms, self.scales)]
        values = np.array([float(column[0] / scale) for column, scale in columns])
        slopes = [[float((x - column[0]) / scale) / _NUDGE for x in column[1:]] for column, scale in columns]
        undefined = np.array([-_UNDEFINED] + [_UNDEFINED] * (len(values) - 1))
        return np.where(np.isfinite(values), values, undefined), np.nan_to_num(slopes, posinf=0, neginf=0)


def _at(*points: Values) -> Samples:
    with precision(192):
        return Samples([{name: arb(q) for name, q in point.items()} for point in points])


def _size(value: fmpq) -> fmpq:
    return abs(value) or fmpq(1)


def _length(column: Sequence[arb]) -> arb:
    """Of the gradient, from the values at a point and beside it. It is 1 if there is none."""
    length = sum([(x - column[0]).mid() ** 2 for x in column[1:]], arb(0)).sqrt().mid() / _NUDGE
    return length if length > 0 else arb(1)


def _short_numbers(value: fmpq, old: fmpq | None, is_integer: bool) -> Iterator[fmpq]:
    """The value that the constant had, then ever longer numbers on both sides of the best one."""
    found = [] if old is None else [old]
    if is_integer:
        found += [fmpq(value.floor()), *[fmpq((value * k / 4).ceil()) for k in (4, 3, 2, 1, 6, 8)]]
    elif not value or float(abs(value) / _size(old or value)) < _ACTIVE:
        found.append(fmpq(0))
    for digits in range(_MAX_DIGITS if value and not is_integer else 0):
        unit = fmpq(10) ** (decade(value) - digits)
        found += sorted(
            [(value / unit).floor() * unit, (value / unit).ceil() * unit], key=lambda q: abs(q - value)
        )
        if digits == 2:  # an equation among the constants may ask for a fraction
            near = abs(value) / 10**7
            fraction = simplest_between(value - near, value + near)
            found += [fraction] * (fraction.q <= _MAX_DENOMINATOR)
    yield from {(q.p, q.q): q for q in found}.values()
