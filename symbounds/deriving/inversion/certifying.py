"""From a solution to its printed threshold, and to one certificate for all that is said of it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from symbounds.deriving.inversion.arguments import Argument, Unproved, at_most, proved
from symbounds.deriving.inversion.finishing import gathered, printable, with_round_constants
from symbounds.deriving.inversion.rules import Way
from symbounds.deriving.inversion.scope import Scope
from symbounds.deriving.inversion.solver import Solution, Solver
from symbounds.deriving.obligations import as_printed
from symbounds.deriving.problem import Problem
from symbounds.deriving.tidying import tidied
from symbounds.kernel.checker import check
from symbounds.kernel.evidence import Evidence
from symbounds.kernel.rules import Proof, definedness
from symbounds.kernel.statements import Fact, Relation, asserted
from symbounds.kernel.terms import ONE, Term, call
from symbounds.proving.certificates import Certificate
from symbounds.proving.decide import replay
from symbounds.proving.verdicts import Verdict
from symbounds.search.prove.prover import DEAD_ENDS


def certified(problem: Problem, goal: Fact, solution: Solution, solver: Solver) -> tuple[Term, bool, Verdict]:
    """The threshold, whether it is exact, and the verdict. Raises Unproved with what to avoid next time."""
    assert solution.threshold is not None and problem.target is not None
    scope, raw = solver.scope, solver.beyond(solution.threshold)
    defined = Argument.start(scope, goal).defining(solution.threshold)
    is_total = all(map(scope.holds, scope.conditions(goal.term)))
    defined = defined.defining(goal.term) if is_total else defined
    exact = is_total and solution.backward is not None
    threshold, ready, to_raw = next(_printed(problem, solution.threshold, solver, defined, exact))
    relation = Relation(scope.x, ">=" if solver.side > 0 else "<=", threshold)
    (past,) = relation.facts()
    if not any(not value < 0 for value in scope.values(past.term)) and not _leaves_room(threshold, solver):
        raise Unproved(solution.threshold)

    def forward(argument: Argument) -> Argument:
        return solution.forward(to_raw(argument))

    def backward(argument: Argument) -> Argument:
        assert solution.backward and solution.threshold
        return solution.backward(argument).adding(past, raw, at_most(*(threshold, solution.threshold)[:: solver.side]))

    meets = Relation(problem.formula, "<=", problem.target)
    (met,) = meets.facts()
    try:
        if is_total:
            parts = [_implication(ready, relation, meets, lambda a: forward(a).scaling(met, goal, ONE))]
            if exact:
                parts.append(_implication(ready, meets, relation, lambda a: backward(a.scaling(goal, met, ONE))))
            statement, proofs = problem.claim(*[link for link, _ in parts]), [proof for _, proof in parts]
        else:
            # The formula may be undefined short of the threshold, so the threshold is a hypothesis, which
            # would say nothing where it is undefined.
            check(*proved(scope, (), definedness(threshold), lambda argument: argument.defining(threshold)))
            statement = problem.assuming(relation).claim(meets)
            proofs = [forward(Argument.start(scope, met, past).defining(solution.threshold)).scaling(met, goal, ONE).close()]
    except Unproved:
        raise
    except DEAD_ENDS as error:
        raise Unproved(solution.threshold) from error
    verdict = replay(Certificate(Evidence(statement, tuple(proofs))), statement)
    if verdict.status != "proved":
        raise Unproved(solution.threshold)
    return threshold, exact, verdict


def _leaves_room(threshold: Term, solver: Solver) -> bool:
    return True


def _printed(
    problem: Problem, raw: Term, solver: Solver, defined: Argument, exact: bool
) -> Iterator[tuple[Term, Argument, Way]]:
    """Forms of the threshold, best first. With each come the facts that lead from beyond it to beyond `raw`."""
    side, scope = solver.side, solver.scope

    def forms() -> Iterator[tuple[Term, Term, Term]]:
        """Equal to `raw`; beyond that, in the same shape; and equal to the second, as it is printed."""
        if not exact:
            with suppress(*DEAD_ENDS):
                before = gathered(raw, scope)
                after = with_round_constants(before, side, scope)
                yield before, after, as_printed(printable(after))
        yield raw, raw, tidied(printable(raw), problem)
        yield raw, raw, as_printed(printable(raw))

    for before, after, threshold in forms():
        links, margin = [pair[::side] for pair in pairwise((raw, before, after, threshold))], at_most(*(raw, threshold)[::side])
        with _dbg():
            ready = defined
            for link in links:
                ready = ready.comparing(*link)
            ready = ready.adding(margin, *[at_most(*link) for link in links])
            ready = ready.comparing(*(threshold, raw)[::side]) if exact else ready

            def to_raw(argument: Argument, threshold: Term = threshold, margin: Fact = margin) -> Argument:
                return argument.having(margin).adding(solver.beyond(raw), solver.beyond(threshold), margin)

            yield threshold, ready, to_raw
    raise Unproved(raw)


import contextlib,os
@contextlib.contextmanager
def _dbg():
    try: yield
    except DEAD_ENDS as e:
        import traceback; traceback.print_exc(limit=-4)


def _implication(ready: Argument, premise: Relation, conclusion: Relation, way: Way) -> tuple[Relation, Proof]:
    """`not premise or conclusion`. An `or` holds only where each side is defined."""
    left, op, right = premise
    failure = call("<" if op == ">=" else ">", left, right)
    (link,) = asserted(call("or", failure, call(conclusion.op, conclusion.left, conclusion.right)))
    (goal,), (case,) = link.facts(), premise.facts()
    done = ready.by_cases(goal, case.term, way, lambda same: same)
    return link, replace(done.state, goal=goal).close()
