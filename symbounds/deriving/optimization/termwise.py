"""Short values for a point such as min(a, b) or ceil(a), by bounding each part of the formula on its own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from symbounds.deriving.obligations import as_printed
from symbounds.deriving.optimization.arguments import Filler, as_sum, by_cases, by_lemma
from symbounds.deriving.optimization.choices import Argument, Choice
from symbounds.deriving.optimization.exact import optimal_points
from symbounds.deriving.optimization.guesses import parts_of
from symbounds.deriving.optimization.objective import LEAST, Objective, extreme, placeholders
from symbounds.deriving.tidying import tidied
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, Relation, Sequent
from symbounds.kernel.terms import ZERO, Term, add, substitute, var
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.prove.prover import DEAD_ENDS
from symbounds.syntax import tidy


def on_half_line(objective: Objective) -> Objective:
    """The same formula, over all positive values of the variable."""
    return replace(objective, problem=objective.ambient.assuming(Relation(objective.x, ">", ZERO)))


def by_pairs(objective: Objective) -> Choice | None:
    """The step-size lemma: one part is balanced against each of the others, and the most cautious wins."""
    if objective.sense != LEAST or not objective.seems_to_be_positive(objective.x):
        return None
    wide, parts = on_half_line(objective), parts_of(objective)
    moving = [part for part in parts if objective.name in part.variables]
    for lone in moving:
        side, others = wide.direction(lone), [part for part in moving if part is not lone]
        if not side or any(wide.direction(part) != -side or not wide.seems(part) for part in [*others]):
            continue
        points = [next(optimal_points(wide.of(lone + part)), None) for part in others]
        ends = [
            tidied(end.value, objective.problem)
            for end in objective.ends
            if end.side == side and not end.is_open
        ]
        if all(points) and wide.seems(lone):
            names = placeholders(objective, len(points) + len(ends))
            bounds = {part: objective.at(z, part) for part, z in zip(others, names)}
            bounds[lone] = add(*[objective.at(z, lone) for z in names])
            values = dict(zip([z.data for z in names], [*filter(None, points), *ends]))
            sums = [
                objective.at(values[z.data], lone + part)
                for z, part in zip(names, [*others, *[ZERO] * len(ends)])
            ]
            pieces = [
                tidied(piece, objective.problem) for piece in (*[p for p in parts if p not in moving], *sums)
            ]
            with suppress(*DEAD_ENDS):
                return part_by_part(objective, extreme(names, side) or ZERO, bounds, values, pieces)
    return None


def part_by_part(
    objective: Objective,
    shape: Term,
    bounds: Mapping[Term, Term],
    values: Mapping[str, Term],
    pieces: Sequence[Term],
) -> Choice:
    """Each part, at the point `shape`, is at most its bound. Both are in placeholders with positive `values`.

    The bounds and the constant parts add up to the pieces. Raises Stuck if that is not proved.
    """
    point, value = as_printed(substitute(shape, values)), as_printed(tidy(add(*pieces)))
    argument, ambient = Argument(objective.problem, objective.sense), objective.ambient
    argument.feasible({objective.name: point})
    premises = (*ambient.facts, *[Fact(var(name), True) for name in values])

    def by_bounds(state: PartialProof) -> Proof:
        gaps = []
        for part, bound in bounds.items():
            lemma = Sequent(premises, ambient.integers, Fact(bound - objective.at(shape, part)))
            state = by_lemma(state, lemma, by_cases(Filler().start(lemma)), values, by_cases)
            gaps.append(lemma.goal.at(values).term)
        return as_sum(state, gaps)

    argument.prove(objective.no_better(value, objective.at(point)), by_bounds)
    return argument.choice({objective.name: point}, value, None)
