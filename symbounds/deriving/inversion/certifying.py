"""From a solution to its printed threshold, and to one certificate for all that is said of it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from symbounds.deriving.inversion.arguments import Argument, Unproved, beyond, proved, searched
from symbounds.deriving.inversion.finishing import gathered, printable, with_round_constants
from symbounds.deriving.inversion.rules import Way
from symbounds.deriving.inversion.scope import Scope
from symbounds.deriving.inversion.solutions import Solution
from symbounds.deriving.obligations import accepted, as_printed
from symbounds.deriving.problem import Problem
from symbounds.deriving.tidying import tidied
from symbounds.kernel.checker import check
from symbounds.kernel.hypotheses import obligations
from symbounds.kernel.rules import Proof, definedness
from symbounds.kernel.statements import Relation, Statement, as_condition, asserted
from symbounds.kernel.terms import Term, call
from symbounds.proving.verdicts import Verdict
from symbounds.search.prove.prover import DEAD_ENDS


class Certified(NamedTuple):
    condition: Relation
    exact: bool
    verdict: Verdict


def meeting(problem: Problem) -> Relation:
    assert problem.target is not None
    return Relation(problem.formula, "<=", problem.target)


def implication(premise: Relation, conclusion: Relation) -> Relation:
    """`not premise or conclusion`. An `or` holds only where each side is defined, the threshold included."""
    failure = call("<" if premise.op == ">=" else ">", premise.left, premise.right)
    return asserted(call("or", failure, as_condition(conclusion)))[0]


def is_defined(threshold: Term, problem: Problem, scope: Scope | None = None) -> bool:
    """Whether the kernel sees that the threshold has a value wherever the hypotheses hold."""
    if problem.context.defines(threshold):
        return True
    with suppress(*DEAD_ENDS):
        scope = scope or Scope.of(problem.region, problem.names[0])
        check(*proved(scope, (), definedness(threshold), lambda argument: argument.defining(threshold)))
        return True
    return False


def certified(problem: Problem, solution: Solution, side: int, scope: Scope) -> Certified:
    """Raises Unproved, with what the next search should do without."""
    try:
        condition, exact, statement, proofs = _evidence(problem, solution, side, scope)
        proofs += tuple([searched(sequent).proof for sequent in obligations(statement)[len(proofs) :]])
    except Unproved:
        raise
    except DEAD_ENDS as error:
        raise Unproved(solution.threshold) from error
    verdict = accepted(statement, dict(zip(statement.goals(), proofs)))
    if verdict is None or scope.name in condition.right.variables:
        raise Unproved(solution.threshold)
    return Certified(condition, exact, verdict)


def _evidence(
    problem: Problem, solution: Solution, side: int, scope: Scope
) -> tuple[Relation, bool, Statement, tuple[Proof, ...]]:
    raw, meets = solution.threshold, meeting(problem)
    (goal,) = meets.facts()
    assert raw is not None
    is_total = scope.defines(goal.term)
    backward = solution.backward if is_total else None
    defined = Argument.start(scope, goal).defining(raw, *[goal.term] * is_total)
    threshold, ready = _printed(problem, raw, side, defined, exact=backward is not None)
    condition = Relation(scope.x, ">=" if side > 0 else "<=", threshold)
    (past,), past_raw = condition.facts(), beyond(scope.x, raw, side)

    def sufficient(argument: Argument) -> Argument:
        return solution.forward(argument.adding(past_raw, past, beyond(threshold, raw, side)))

    def necessary(argument: Argument) -> Argument:
        assert backward is not None
        return backward(argument).adding(past, past_raw, beyond(raw, threshold, side))

    if is_total:
        parts = [_implied(ready, condition, meets, sufficient)]
        parts += [_implied(ready, meets, condition, necessary)] if backward else []
        links, proofs = zip(*parts)
        return condition, backward is not None, problem.claim(*links), proofs
    # Short of the threshold the formula may be undefined, so the condition must be a hypothesis. That says
    # nothing where the threshold is undefined, which is therefore ruled out apart.
    if not is_defined(threshold, problem, scope):
        raise Unproved(raw)
    assumed = replace(ready.state, context=ready.state.context.assume(past))
    proof = sufficient(replace(ready, state=assumed)).close()
    return condition, False, problem.assuming(condition).claim(meets), (proof,)


def _forms(problem: Problem, raw: Term, side: int, scope: Scope, exact: bool) -> Iterator[tuple[Term, ...]]:
    """Chains from the raw threshold to a neat one, best first. Each equals the last, or is beyond it."""
    if not exact:
        with suppress(*DEAD_ENDS):
            joined = gathered(raw, scope)
            for form in dict.fromkeys([with_round_constants(joined, side, scope), joined]):
                yield raw, joined, form, as_printed(printable(form))
    yield raw, tidied(printable(raw), problem)
    yield raw, as_printed(printable(raw))


def _printed(problem: Problem, raw: Term, side: int, defined: Argument, exact: bool) -> tuple[Term, Argument]:
    """The threshold to print, shown to be defined and beyond the raw one, or equal to it if `exact`."""
    for terms in _forms(problem, raw, side, defined.scope, exact):
        with suppress(*DEAD_ENDS):
            ready, threshold = defined, terms[-1]
            for pair in pairwise(terms):
                ready = ready.comparing(*pair[::side])
            gaps = [beyond(later, earlier, side) for earlier, later in pairwise(terms)]
            ready = ready.adding(beyond(threshold, raw, side), *gaps)
            return threshold, ready.comparing(*(threshold, raw)[::side]) if exact else ready
    raise Unproved(raw)


def _implied(ready: Argument, premise: Relation, conclusion: Relation, way: Way) -> tuple[Relation, Proof]:
    link = implication(premise, conclusion)
    (goal,), (case,) = link.facts(), premise.facts()
    done = ready.by_cases(goal, case.term, way, lambda same: same)
    return link, replace(done.state, goal=goal).close()
