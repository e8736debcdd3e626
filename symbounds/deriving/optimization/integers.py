"""An integer choice, by rounding a real one."""

from __future__ import annotations

from contextlib import suppress

from symbounds.deriving.obligations import as_printed
from symbounds.deriving.optimization.balancing import good_points
from symbounds.deriving.optimization.choices import Argument, Choice
from symbounds.deriving.optimization.exact import optimal_points, proved_optimal, seems_optimal
from symbounds.deriving.optimization.guesses import parts_of
from symbounds.deriving.optimization.landscape import Landscape
from symbounds.deriving.optimization.objective import LEAST, Objective, placeholders
from symbounds.deriving.optimization.termwise import on_half_line, part_by_part
from symbounds.deriving.optimization.values import value_at
from symbounds.deriving.tidying import tidied
from symbounds.kernel.terms import Term, add, call, num, substitute
from symbounds.search.forms import Form
from symbounds.search.prove.prover import DEAD_ENDS

_TOLERATED = 0.8  # worst regret of a value with no rounding in it, in natural logarithms


def rounded(objective: Objective) -> Choice | None:
    """The factor is left for later, unless the choice is optimal."""
    relaxed = objective.relaxed
    real = next(optimal_points(relaxed), None) or next(good_points(relaxed), None)
    if real is None:
        return None
    shapes = (real, call("ceil", real), call("floor", real), call("floor", real + num(1, 2)))
    points = [as_printed(objective.clamped(shape)) for shape in shapes]
    points = [p for p in points if objective.problem.context.is_integer(p) and objective.seems_feasible(p)]
    # The nearest integer is the best only for a formula that is symmetric, as a parabola is.
    is_parabola = len(Form(objective.core.formula, objective.problem.context).coefficients(objective.x)) == 3
    for point in points:
        with suppress(*DEAD_ENDS):
            if (is_parabola or point is real) and seems_optimal(objective, point):
                return proved_optimal(objective, point)
    landscape = Landscape(objective)
    with suppress(*DEAD_ENDS):
        if (choice := _rounded_up(objective, real)) and landscape.regret(choice.value).worst < _TOLERATED:
            return choice
    for point in sorted(points, key=lambda point: landscape.regret(objective.at(point)).mean):
        with suppress(*DEAD_ENDS):
            argument, (value, same) = Argument(objective.problem, objective.sense), value_at(objective, point)
            argument.feasible({objective.name: point})
            argument.prove(objective.no_better(value, objective.at(point)), same)
            return argument.choice({objective.name: point}, value, None)
    return None


def _rounded_up(objective: Objective, real: Term) -> Choice | None:
    """ceil(z) lies between z and z + 1, and each part is worst at one of these."""
    wide, (z,) = on_half_line(objective), placeholders(objective, 1)
    parts = parts_of(objective)
    directions = {part: wide.direction(part) for part in parts if objective.name in part.variables}
    if objective.sense != LEAST or not all(directions.values()):
        return None
    bounds = {part: objective.at(z + 1 if side > 0 else z, part) for part, side in directions.items()}
    # The lower end that only being whole gives, m >= 1, is met by rounding up any positive number.
    unclamped = next(optimal_points(wide), real)
    real = unclamped if objective.seems_feasible(call("ceil", unclamped)) else real
    total = substitute(add(*[bounds.get(part, part) for part in parts]), {z.data: real})
    return part_by_part(
        objective, call("ceil", z), bounds, {z.data: real}, [tidied(total, objective.problem)]
    )
