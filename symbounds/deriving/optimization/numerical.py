"""The optimum to a number of digits, where no parameter is left and no closed form is found."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial

from flint import arb

from symbounds.deriving.obligations import as_printed
from symbounds.deriving.optimization.arguments import any_of, thoroughly
from symbounds.deriving.optimization.choices import Argument, Choice
from symbounds.deriving.optimization.landscape import Landscape
from symbounds.deriving.optimization.objective import LEAST, Objective, no_better, within_factor
from symbounds.deriving.optimization.unimodal import Unimodal
from symbounds.deriving.optimization.values import value_at
from symbounds.deriving.problem import Problem
from symbounds.kernel.points import sign
from symbounds.kernel.terms import ONE, Term, num, substitute
from symbounds.numeric import Enclosure, enclose_term
from symbounds.numeric.enclosure import decimal_above, decimal_below
from symbounds.search.prove.prover import DEAD_ENDS
from symbounds.search.samples import Samples
from symbounds.syntax import as_term

MAX_DIGITS = 30  # the kernel's intervals have 38
_FEWEST_DIGITS = 3  # to fall back on
_BITS, _SECTIONS = 384, 220  # which find the place to 45 digits
_FLOAT_DIGITS = 12
_RESTARTS = 3  # of the simplex method, which can stall
_GUARD = 3  # digits of the value, and of the bracket around the place, beyond those of the factor


def numerical(objective: Objective, digits: int) -> Choice | None:
    landscape = Landscape(objective, _BITS, _SECTIONS)
    for place in landscape.best_places:
        if objective.is_integer:
            with suppress(*DEAD_ENDS):
                return _best_integer(objective, place, landscape.best_integers[0])
        for wanted in (
            () if objective.is_integer else dict.fromkeys([min(digits, MAX_DIGITS), _FEWEST_DIGITS])
        ):
            with suppress(*DEAD_ENDS):
                return _near(objective, place, wanted)
    return None


def _near(objective: Objective, place: arb, digits: int) -> Choice:
    exact = _fraction(place)
    point = as_term(decimal_above(exact, digits + 1))
    point = point if objective.seems_feasible(point) else as_term(decimal_below(exact, digits + 1))
    argument = Argument(objective.problem, objective.sense)
    value = _rounded_value(argument, {objective.name: point}, digits)
    factor = _factor(value, digits)
    width = min(digits + 2 * _GUARD, MAX_DIGITS + _GUARD + 2)
    low, high = as_term(decimal_below(exact, width)), as_term(decimal_above(exact, width))
    bracketed = partial(Unimodal(objective).within, low=low, high=high)
    argument.prove(
        within_factor(objective.formula, value, factor, objective.sense),
        any_of(bracketed, thoroughly),
    )
    return argument.choice({objective.name: point}, value, factor)


def numerical_in_several(problem: Problem, sense: int, digits: int) -> Choice | None:
    """By the simplex method in floats. The bound on the optimum is left to the general prover."""
    from scipy.optimize import minimize

    def cost(place: Sequence[float]) -> float:
        table = Samples(
            [{n: arb(round(x) if n in problem.integers else x) for n, x in zip(problem.names, place)}]
        )
        value = sense * float(table.values(problem.formula)[0])
        return value if math.isfinite(value) and problem.region.holds_at(table)[0] else sys.float_info.max

    starts = [[float(point[name]) for name in problem.names] for point in problem.samples.points]
    place = min(starts, key=cost)
    for _ in range(_RESTARTS):
        place = list(minimize(cost, place, method="Nelder-Mead", options={"xatol": 0, "fatol": 0}).x)
    digits, argument = min(digits, _FLOAT_DIGITS), Argument(problem, sense)
    point = {
        name: as_term(str(round(x)) if name in problem.integers else f"{x:.{digits + 1}g}")
        for name, x in zip(problem.names, place)
    }
    value = _rounded_value(argument, point, digits)
    for factor in dict.fromkeys(_factor(value, wanted) for wanted in (digits, 1)):
        with suppress(*DEAD_ENDS):
            argument.prove(within_factor(problem.formula, value, factor, sense), thoroughly)
            return argument.choice(point, value, factor)
    return argument.choice(point, value, None)


def _rounded_value(argument: Argument, point: dict[str, Term], digits: int) -> Term:
    """Proves the point feasible, and a decimal to be reached there."""
    argument.feasible(point)
    reached = substitute(argument.problem.formula, point)
    enclosure, places = enclose_term(reached, digits + 2 * _GUARD), digits + _GUARD
    is_least = argument.sense == LEAST
    value = as_term(
        decimal_above(enclosure.upper, places) if is_least else decimal_below(enclosure.lower, places)
    )
    argument.prove(no_better(value, reached, argument.sense))
    return value


def _factor(value: Term, digits: int) -> Term:
    """A negative value is weakened by a factor below 1."""
    return as_printed(num(10 ** (digits + 1) + sign(value), 10 ** (digits + 1)))


def _best_integer(objective: Objective, place: arb, best: arb) -> Choice:
    point, below = [as_printed(num(_fraction(x) // 1)) for x in (best, place)]
    low, high = [end if objective.seems_feasible(end) else point for end in (below, below + 1)]
    argument, (value, same) = Argument(objective.problem, objective.sense), value_at(objective, point)
    argument.feasible({objective.name: point})
    argument.prove(objective.no_better(value, objective.at(point)), same)
    bracketed = partial(Unimodal(objective).within, low=low, high=high)
    argument.prove(objective.no_better(objective.formula, value), any_of(bracketed, thoroughly))
    return argument.choice({objective.name: point}, value, ONE)


def _fraction(x: arb) -> Fraction:
    return Enclosure.of(x.mid(), 2 * MAX_DIGITS).lower
