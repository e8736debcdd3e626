"""`invert`: the threshold beyond which a formula meets a target, with the kernel's verdict on it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from symbounds.deriving.inversion import diagnosis
from symbounds.deriving.inversion.arguments import Unproved
from symbounds.deriving.inversion.certifying import Certified, certified, meeting
from symbounds.deriving.inversion.numeric import sharpened
from symbounds.deriving.inversion.scope import Scope
from symbounds.deriving.inversion.solver import Solver
from symbounds.deriving.obligations import statement_of
from symbounds.deriving.problem import Problem
from symbounds.deriving.results import Derivation
from symbounds.kernel.statements import Fact
from symbounds.search.prove.prover import DEAD_ENDS
from symbounds.syntax import show

_MAX_ATTEMPTS = 12  # searches, each without what the proof of the last one failed on
_QUICK_BUDGET = 2  # of a search that only asks whether a further hypothesis would help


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
    (name,), (goal,) = problem.names, meeting(problem).facts()
    scope = Scope.of(problem.region, name)
    diagnosis.refuse_if_settled(problem, goal, scope)
    sides, missing = diagnosis.likely_sides(goal, scope), dict[Fact, None]()
    for side in sides:
        if found := _first_proved(problem, goal, Solver(scope, side, elementary), missing):
            return _result(problem, found, diagnosis.share_with_room(found.condition, scope))

    def solves(narrower: Scope) -> bool:
        try:
            return any(Solver(narrower, side, elementary).solution(goal, _QUICK_BUDGET) for side in sides)
        except DEAD_ENDS:
            return False

    advice = diagnosis.what_would_help(problem, goal, scope, missing, solves)
    return Inverse(status="unknown", reason=f"No threshold for {name} was proved.{advice}", _problem=problem)


def _first_proved(
    problem: Problem, goal: Fact, solver: Solver, missing: dict[Fact, None]
) -> Certified | None:
    scope, side = solver.scope, solver.side
    for _ in range(_MAX_ATTEMPTS):
        try:
            solution = solver.solution(goal)
        except DEAD_ENDS:
            solution = None
        missing |= solver.missing
        if not problem.parameters and not (solution and solution.backward):
            solution = sharpened(goal, solution, side, scope)
        if solution is None:
            break
        try:
            found = certified(problem, solution, side, scope)
        except Unproved as failure:
            if failure.culprit in scope.refused:
                break
            scope.refused.add(failure.culprit)
        else:
            return found if diagnosis.share_with_room(found.condition, scope) else None
    return None


def _result(problem: Problem, found: Certified, room: float) -> Inverse:
    _, relation, threshold = found.condition
    exact = found.exact and not problem.bounds
    converse = ", and that nothing short of it does" if exact else ""
    sentences = [f"The kernel accepted a proof that this meets the target{converse}."]
    if found.condition in statement_of(found.verdict).given:
        sentences.append("That the threshold is defined was proved apart from the certificate.")
    if room < 1:
        sentences.append(f"For some values of the others, the range of {problem.names[0]} may end before it.")
    if problem.bounds:
        sentences.append(f"The formula is an upper bound on {problem.bounds}.")
    return Inverse(
        status="exact" if exact else "sufficient",
        relation=relation,
        threshold=show(threshold),
        reason=" ".join(sentences),
        verdict=found.verdict,
        _problem=problem,
        _term=threshold,
    )
