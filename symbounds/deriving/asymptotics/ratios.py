"""How large abs(A)/B seems to get. It steers the search, and proves nothing.

The ratio is read on shells of points: the same directions, ever further towards the edges of the hypotheses.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations
from random import Random
from typing import NamedTuple

import numpy as np
from flint import arb, fmpq

from symbounds.deriving.asymptotics.sums import StandIns
from symbounds.deriving.problem import Problem
from symbounds.deriving.tidying import length
from symbounds.kernel.limits import precision
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, Term, call, mul, num, subterms, var
from symbounds.search.forms import difference, has
from symbounds.search.refute.descent import Descent
from symbounds.search.samples import Samples

_BITS = 768
_SHELLS = (2.6, 4.4, 6.2, 9.0)  # as coordinates: about e^7, e^40, e^250 and e^4000
_SLOW_SHELLS = (0.9, 1.5, 2.0, 2.5)  # for a fixed variable, which the logarithm of another may have to outrun
_DIRECTIONS_PER_VARIABLE = 24
_GROWTH = math.log(1.1)  # from the other shells to the last, beyond which a ratio seems unbounded
_SURGE = math.log(1e6)  # and from the first shell to any
_EXPONENTS = [fmpq(q) for q in ("1/2", 1, "3/2", 2, 3, 4, 6, 8)]
_COST_OF_A_CHARACTER = 0.05  # in a weight, against the logarithm of how much it overshoots
_HUGE = 1e300


class Size(NamedTuple):
    """abs(A) seems to be at most number * weight * B, where the weight is in the fixed variables."""

    number: float
    weight: Term = ONE


class Ratios:
    def __init__(self, problem: Problem, fixed: frozenset[str]) -> None:
        self.problem, self.fixed, self._descent = problem, fixed, Descent(problem.region, _BITS)
        self._stand_ins = StandIns(problem)
        directions = list(self._directions())
        shells = [
            self._descent.placed([[path[k] for path in row] for row in directions])
            for k in range(len(_SHELLS))
        ]
        shells[0] += self._descent.placed([problem.region.draw(self._descent.random, 2) for _ in directions])
        self._placed = [entry for shell in shells for entry in shell]
        self._shell = np.array([place for place, shell in enumerate(shells) for _ in shell], dtype=int)
        self.samples = self._descent.table(self._placed)

    def _directions(self) -> Iterator[list[list[float]]]:
        """For each variable, its coordinate on each shell."""
        random, names = Random(3), self.problem.region.order

        def path(name: str) -> list[float]:
            side, offset = random.choice((1, -1)), random.choice((0, 0, -0.7, 0.7, -2))
            if random.random() < 1 / 2:
                return [random.choice((math.inf, -math.inf, -math.inf, 0, random.gauss(0, 1)))] * len(_SHELLS)
            if name in self.fixed and random.random() < 1 / 2:
                return [side * shell for shell in _SLOW_SHELLS]
            return [side * (shell + offset) for shell in _SHELLS]

        for _ in range(self.problem.region.batch(_DIRECTIONS_PER_VARIABLE * (len(names) + len(self.fixed)))):
            yield [path(name) for name in names]

    def evaluable(self, term: Term) -> Term:
        return self._stand_ins.evaluable(term)

    def logarithms(self, left: Term, right: Term) -> np.ndarray:
        """Of lower bounds on the ratio at each point: inf where no constant will do, -inf where unknown."""
        logs = self._logarithms(self.evaluable(left), self.evaluable(right))
        if has(left * right, frozenset(["sum"])):
            far = self._logarithms(self._stand_ins.far_out(left), self._stand_ins.far_out(right))
            return np.where((logs == -math.inf) & (self._shell > 0), far, logs)
        return logs

    def _logarithms(self, left: Term, right: Term) -> np.ndarray:
        pairs = zip(self.samples.values(left), self.samples.values(right))
        with precision(64):
            return np.array([_log_ratio(a, b) for a, b in pairs])

    def _is_bounded(self, logs: np.ndarray) -> bool:
        """Cancellation can hide the last shell, so growth up to the one before it counts too."""
        first, second, third, whole = [
            logs[self._shell <= last].max(initial=-math.inf) for last in range(len(_SHELLS))
        ]
        is_hidden = logs[self._shell == len(_SHELLS) - 1].max(initial=-math.inf) < third - _GROWTH
        inner = second if is_hidden else third
        return whole == -math.inf or whole <= min(inner + _GROWTH, first + _SURGE) and whole < math.inf

    def size(self, left: Term, right: Term) -> Size | None:
        """None if the ratio seems unbounded."""
        logs = self.logarithms(left, right)
        if self._is_bounded(logs):
            return Size(_number(logs.max(initial=-math.inf)))
        weights = self._weights(left, right, logs) if self.fixed and logs.max() < math.inf else []
        return min(weights, key=lambda pair: pair[0], default=(0, None))[1]

    def refined(self, left: Term, right: Term, size: Size) -> Size:
        """After a local search for the worst point."""
        left, right = self.evaluable(left), self.evaluable(size.weight * right)
        best = [self._placed[place] for place in np.argsort(-self.logarithms(left, right))[:1]]
        for _, point in self._descent.minima(call("ln", right / call("abs", left)), best, 1, fully=True):
            table = Samples([point], _BITS)
            found = _log_ratio(table.values(left)[0], table.values(right)[0])
            return size._replace(number=max(size.number, _number(found)))
        return size

    def _weights(self, left: Term, right: Term, logs: np.ndarray) -> Iterator[tuple[float, Size]]:
        """Each product of one or two powers of bases that bounds the ratio, with its cost."""
        columns = {base: self.logarithms(base, ONE) for base in self._bases(left, right)}
        known = np.all([np.isfinite(column) for column in columns.values()], axis=0)
        logs, typical = np.where(known, logs, -math.inf), known & (self._shell <= 1)
        powers = [
            (base, q, length(base) + 2 * (q != 1), np.where(known, column, 0) * float(q))
            for base, column in columns.items()
            for q in _EXPONENTS
        ]
        for count in (1, 2):
            found = False
            for chosen in combinations(powers, count):
                weight = np.sum([column for *_, column in chosen], axis=0)
                if (
                    len({base for base, *_ in chosen}) == count
                    and self._is_bounded(rest := logs - weight)
                    and typical.any()
                ):
                    cost = (
                        rest.max()
                        + weight[typical].mean()
                        + _COST_OF_A_CHARACTER * sum([size for _, _, size, _ in chosen])
                    )
                    found = True
                    yield (
                        cost,
                        Size(
                            _number(rest.max()),
                            mul(*[base if q == 1 else base ** num(q) for base, q, *_ in chosen]),
                        ),
                    )
            if found:
                return

    def _bases(self, left: Term, right: Term) -> list[Term]:
        """Positive formulas in the fixed variables, of which a constant is likely to be made."""
        problem, names = self.problem, [var(name) for name in sorted(self.fixed)]
        gaps = [
            difference(*(x, end)[::side])
            for x in names
            for end, side in problem.region.ends(x.data)
            if end.variables <= self.fixed
        ]
        parts = [part for part in subterms(left, right) if part.variables and part.variables <= self.fixed]
        sizes = [
            q if problem.sign(q, strict=False) > 0 else call("abs", q)
            for q in dict.fromkeys([*names, *gaps, *parts])
            if q.op not in ("neg", "inv")
        ]
        bases = [form for q in sizes for form in (q, 1 / q, 1 + q, 1 + 1 / q)]
        bases += [
            form for x in names for form in (1 + call("ln", x), 1 + call("ln", 1 / x), call("exp", x), x**x)
        ]
        return [base for base in dict.fromkeys(bases) if problem.context.shows(Fact(base, True))]


def _number(logarithm: float) -> float:
    return math.exp(min(logarithm, math.log(_HUGE) / 2))


def _log_ratio(left: arb, right: arb) -> float:
    if not (left.is_finite() and right.is_finite()):
        return -math.inf
    if right < 0 or right.is_zero() and not left.contains(0):
        return math.inf
    ratio = left.abs_lower() / right.abs_upper()
    return max(-_HUGE, min(_HUGE, float(ratio.log()))) if ratio > 0 else -math.inf
