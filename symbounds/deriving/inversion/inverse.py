"""`invert`: the threshold beyond which a formula meets a target, with the kernel's verdict on it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from symbounds.deriving.inversion.arguments import Unproved
from symbounds.deriving.inversion.certifying import certified
from symbounds.deriving.inversion.diagnosis import likely_sides, refuse_if_settled, what_would_help
from symbounds.deriving.inversion.rules import Step
from symbounds.deriving.inversion.scope import Scope
from symbounds.deriving.inversion.solver import Solution, Solver
from symbounds.deriving.problem import Problem
from symbounds.deriving.results import Derivation
from symbounds.kernel.statements import Fact
from symbounds.syntax import show

_MAX_BUDGET = 5  # steps that lose something, on the way to one condition
_MAX_ATTEMPTS = 12  # searches, each without what the proof of the last one failed on


@dataclass(frozen=True, kw_only=True)
class Inverse(Derivation):
    """What `invert` found.

    Attributes:
        status: "sufficient" if, within the hypotheses, the formula is at most the target wherever the
            variable is beyond the threshold. "exact" if it is so nowhere else. Otherwise "unknown".
        relation: ">=" or "<=": the side of the threshold on which the variable is to lie.
        threshold: A formula in the other variables, as text. It is not rounded for an integer variable.
        expr: The threshold in SymPy.
        reason: What was proved, or what might help.

    >>> found = sb.invert("exp(-2*n*t^2)", "n", target="delta", given=["t > 0", "0 < delta < 1"])
    >>> found.status, found.relation, found.threshold
    ('exact', '>=', 'ln(1/delta)/(2*t^2)')
    """

    relation: str | None = None
    threshold: str | None = None

    def _found(self) -> dict[str, Any]:
        return {"relation": self.relation, "threshold": self.threshold}


def inverse(problem: Problem, *, elementary: bool) -> Inverse:
    assert problem.target is not None
    (name,), goal = problem.names, Fact(problem.target - problem.formula)
    scope = Scope.of(problem.region, name)
    refuse_if_settled(problem, goal, scope)
    missing: dict[Fact, None] = {}
    sides = likely_sides(problem, goal, scope)
    for side in sides:
        for _ in range(_MAX_ATTEMPTS):
            solver = _solver(problem, scope, side, elementary)
            solution = best_solution(solver, goal)
            missing |= solver.missing
            if solution is None:
                break
            try:
                threshold, exact, verdict = certified(problem, goal, solution, solver)
            except Unproved as failure:
                if failure.culprit in scope.refused:
                    break
                scope.refused.add(failure.culprit)
                continue
            relation = ">=" if side > 0 else "<="
            converse = ", and that nothing short of it does" if exact else ""
            return Inverse(
                status="exact" if exact else "sufficient",
                relation=relation,
                threshold=show(threshold),
                reason=f"The kernel accepted a proof that this meets the target{converse}.",
                verdict=verdict,
                _problem=problem,
                _term=threshold,
            )

    def solves(narrower: Scope) -> bool:
        return any(_solutions(_solver(problem, narrower, sides[0], elementary), goal, 2))

    reason = f"No threshold for {name} was proved.{what_would_help(problem, goal, scope, missing, solves)}"
    return Inverse(status="unknown", reason=reason, _problem=problem)


def _solver(problem: Problem, scope: Scope, side: int, elementary: bool) -> Solver:
    ends = [end for end, above in problem.region.ends(scope.name) if above == side]
    return Solver(scope, side, ends, elementary)


def _solutions(solver: Solver, goal: Fact, most: int, rough: bool = False) -> Iterator[Solution]:
    """An exact one if there is one. Otherwise the best with the fewest losses, and with one more."""
    start = Step((goal,), lambda same: same, lambda same: same)
    solver.exact = True
    if (found := solver.follow(goal, start, solver.scope, 0)) and found.threshold and found.backward:
        yield found
        return
    solver.exact, solver.rough, last = False, rough, most
    for budget in range(most + 1):
        if budget <= last and (found := solver.follow(goal, start, solver.scope, budget)) and found.threshold:
            last = min(last, budget + 1)
            yield found


def best_solution(solver: Solver, goal: Fact) -> Solution | None:
    found = list(_solutions(solver, goal, _MAX_BUDGET))
    if not found:
        solver._solved.clear()
        found = list(_solutions(solver, goal, _MAX_BUDGET, rough=True))
    return solver.best(found)
