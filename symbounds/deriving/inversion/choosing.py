"""Which of several thresholds to keep: one that is near the best of them everywhere, and short."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import reduce

from symbounds.deriving.inversion.finishing import gathered, symbols
from symbounds.deriving.inversion.scope import Scope
from symbounds.deriving.inversion.solutions import Solution
from symbounds.kernel.terms import Term, call

# A loss is the logarithm of a threshold's ratio to the best one at a sample.
_COST_OF_SYMBOL = 0.06  # so twelve more symbols must halve the threshold
_ONE_LINE = 16  # symbols, beyond which each counts double
_FAIR_LOSS, _STEEPER = math.log(2.6), 4  # beyond a factor that papers accept, a loss counts more
_WORST = 0.9  # the quantile that counts as the worst loss, since a few samples are always degenerate
_MAX_LOSS = 50.0  # as where one threshold is positive and another is not


def best(solutions: Sequence[Solution], side: int, scope: Scope) -> Solution | None:
    thresholds = [solution.threshold for solution in solutions if solution.threshold is not None]
    if len(solutions) < 2 or len(thresholds) < len(solutions):
        return min(solutions, key=lambda solution: solution.threshold is not None, default=None)
    columns = [_logarithms(threshold, side, scope) for threshold in thresholds]
    least = [min(row) for row in zip(*columns)]

    def cost(place: int) -> float:
        losses = [min(a - b, _MAX_LOSS) if a > b else 0.0 for a, b in zip(columns[place], least)]
        typical, extreme = sorted(losses[: scope.typical]), sorted(losses[scope.typical :])
        worst = max([part[int(_WORST * len(part))] for part in (typical, extreme) if part], default=0.0)
        loss = (worst + sum(typical) / max(1, len(typical))) / 2
        length = symbols(gathered(thresholds[place], scope.root))
        length += max(0, length - _ONE_LINE)
        return loss + _STEEPER * max(0.0, worst - _FAIR_LOSS) + _COST_OF_SYMBOL * length

    return solutions[min(range(len(solutions)), key=cost)]


def _logarithms(threshold: Term, side: int, scope: Scope) -> list[float]:
    """At each sample, signed so that less is better. All thresholds short of the range say the same."""
    ends = [end for end, above in scope.ends if above == side]
    values = scope.table.values(
        reduce(lambda a, b: call("max" if side > 0 else "min", a, b), ends, threshold)
    )
    return [side * (float(v.log()) if v > 0 else -math.inf if v <= 0 else math.nan) for v in values]
