"""Optima in closed form: stationary points, corners and ends."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import arb

from symbounds.deriving.optimization.arguments import Tactic, any_of, as_sum, by_factoring, thoroughly
from symbounds.deriving.optimization.choices import Argument, Choice
from symbounds.deriving.optimization.objective import Objective, corners
from symbounds.deriving.optimization.roots import roots
from symbounds.deriving.optimization.unimodal import Unimodal
from symbounds.deriving.optimization.values import value_at
from symbounds.deriving.tidying import tidied
from symbounds.kernel.rules import Proof
from symbounds.kernel.terms import ONE, Term, call, num
from symbounds.search.forms import replace
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.prove.prover import DEAD_ENDS
from symbounds.search.samples import Samples

_NUDGES = (num(1001, 1000), num(999, 1000))  # a point that is not optimal is beaten by one of these multiples
_MAX_BRANCHES = 16


def exact(objective: Objective, last_resort: Tactic = thoroughly) -> Choice | None:
    for point in optimal_points(objective):
        with suppress(*DEAD_ENDS):
            return proved_optimal(objective, point, last_resort)
    return None


def optimal_points(objective: Objective) -> Iterator[Term]:
    """The points that the samples say are optimal."""
    for point in _candidates(objective):
        if objective.seems_feasible(point) and seems_optimal(objective, point):
            yield tidied(point, objective.problem)


def turning_points(objective: Objective) -> Iterator[Term]:
    """Where the formula has a corner or no slope, whether in its range or not."""
    name, formula = objective.name, objective.formula
    slopes = [objective.slope(branch) for branch in _branches(formula, name)]
    pivots = [pivot for a, b in corners(formula, name).values() for pivot in _branches(a - b, name)]
    found = (root for term in filter(None, slopes + pivots) for root in roots(term, name, objective.problem))
    return filter(objective.seems_defined, found)


def _candidates(objective: Objective) -> Iterator[Term]:
    closed = [side for side in (1, -1) if any(e.side == side and not e.is_open for e in objective.ends)]
    ends = [end for side in closed if (end := objective.end(side))]
    yield from ends
    turns = []
    for root in turning_points(objective):
        turns.append(root)
        yield objective.clamped(root)
    # With corners, the optimum passes from one turning point to another as the parameters move.
    for place, first in enumerate(turns):
        for second in turns[:place] if corners(objective.formula, objective.name) else ():
            yield from [objective.clamped(call(op, second, first)) for op in ("min", "max")]
    if len(ends) == 2:
        low, high = ends
        is_high = call(">=", *[objective.at(end) for end in ends[:: objective.sense]])
        yield low + (high - low) * is_high


def _branches(formula: Term, name: str) -> list[Term]:
    found = corners(formula, name)
    if not found or 2 ** len(found) > _MAX_BRANCHES:
        return [formula]
    corner, sides = found.popitem()
    return [branch for side in sides for branch in _branches(replace(formula, {corner: side}), name)]


def seems_optimal(objective: Objective, point: Term) -> bool:
    """Whether no sample, and no point just beside this one, is better."""
    best = objective.at(point)
    gap = objective.gap(objective.formula, best)
    if not objective.seems_defined(best) or not objective.seems(gap.term):
        return False
    samples = objective.samples
    for nearby in (point + 1, point - 1) if objective.is_integer else [point * nudge for nudge in _NUDGES]:
        moved: list[dict[str, arb]] = [
            {**place, objective.name: value} for place, value in zip(samples.points, samples.values(nearby))
        ]
        table = Samples(moved)
        inside = objective.problem.region.holds_at(table)
        if any(is_inside and value < 0 for is_inside, value in zip(inside, table.values(gap.term))):
            return False
    return True


def proved_optimal(objective: Objective, point: Term, last_resort: Tactic = thoroughly) -> Choice:
    """Raises Stuck if it is not proved."""
    argument = Argument(objective.problem, objective.sense)
    argument.feasible({objective.name: point})
    value, same = value_at(objective, point)
    reached = objective.at(point)
    argument.prove(objective.no_better(value, reached), same)
    worse, equal = objective.gap(objective.formula, reached), objective.gap(reached, value)

    def by_slopes(state: PartialProof) -> Proof:
        state = argument.known(state)
        state = state.have(worse, Unimodal(objective).optimal_at(state.towards(worse), point))
        return as_sum(state.have(equal, same(state.towards(equal))), [worse.term, equal.term])

    argument.prove(
        objective.no_better(objective.formula, value), any_of(by_factoring, by_slopes, last_resort)
    )
    return argument.choice({objective.name: point}, value, factor=ONE)
