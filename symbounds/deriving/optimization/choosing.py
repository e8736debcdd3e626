"""Which method is tried for which problem, the strongest first."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from symbounds.deriving.optimization.balancing import balanced
from symbounds.deriving.optimization.choices import Choice
from symbounds.deriving.optimization.elimination import composed, remaining
from symbounds.deriving.optimization.exact import exact, optimal_points, proved_optimal
from symbounds.deriving.optimization.factors import with_factor
from symbounds.deriving.optimization.integers import rounded
from symbounds.deriving.optimization.limits import infimum
from symbounds.deriving.optimization.numerical import numerical, numerical_in_several
from symbounds.deriving.optimization.objective import Objective
from symbounds.deriving.problem import Problem
from symbounds.deriving.tidying import length
from symbounds.kernel.terms import ONE
from symbounds.search.prove.prover import DEAD_ENDS


def best(problem: Problem, sense: int) -> Choice | None:
    """An optimum or an infimum in closed form."""
    objectives = [Objective(problem, name, sense) for name in problem.names]
    if len(objectives) == 1:
        with suppress(*DEAD_ENDS):
            return exact(objectives[0]) or infimum(objectives[0])
        return None
    for objective, first in _exact_steps(objectives):
        with suppress(*DEAD_ENDS):
            if (rest := best(remaining(objective, first), sense)) and rest.point:
                return composed(objective, first, rest)
    return None


def good(problem: Problem, sense: int, digits: int) -> Choice | None:
    """A choice that is not known to be the best."""
    objectives = [Objective(problem, name, sense) for name in problem.names]
    if len(objectives) == 1:
        return _good(objectives[0], digits)
    steps = chain(_exact_steps(objectives), _inexact_steps(objectives, digits) if problem.parameters else ())
    for objective, first in steps:
        with suppress(*DEAD_ENDS):
            left = remaining(objective, first)
            if (
                rest := first.factor is not ONE and best(left, sense) or good(left, sense, digits)
            ) and rest.point:
                return composed(objective, first, rest)
    with suppress(*DEAD_ENDS):
        return None if problem.parameters else numerical_in_several(problem, sense, digits)
    return None


def _good(objective: Objective, digits: int) -> Choice | None:
    with suppress(*DEAD_ENDS):
        if objective.problem.variables == {objective.name}:
            return numerical(objective, digits)
        choice = rounded(objective) if objective.is_integer else balanced(objective)
        return choice and with_factor(objective, choice)
    return None


def _exact_steps(objectives: list[Objective]) -> Iterator[tuple[Objective, Choice]]:
    """The variables that have an optimum in closed form, first those whose formula is shortest."""
    guesses = [
        (objective, point) for objective in objectives for point in islice(optimal_points(objective), 1)
    ]
    for objective, point in sorted(guesses, key=lambda guess: length(guess[1])):
        with suppress(*DEAD_ENDS):
            yield objective, proved_optimal(objective, point)


def _inexact_steps(objectives: list[Objective], digits: int) -> Iterator[tuple[Objective, Choice]]:
    return ((objective, choice) for objective in objectives if (choice := _good(objective, digits)))
