"""From a point in floats to an exact model, with proofs of what the kernel cannot evaluate."""

from __future__ import annotations

import math
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np
from flint import fmpq

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.expansion import Expansion, Model, folded
from symbounds.kernel.hypotheses import existence
from symbounds.kernel.limits import OutOfTime, Undecided, check_time, time_limit
from symbounds.kernel.models import (
    at_point,
    check_counterexample,
    check_example,
    conclusions,
    denials,
    evaluates_to_true,
    hypotheses,
)
from symbounds.kernel.points import Undefined, exact_value, holds
from symbounds.kernel.rules import Proof, Rejected, require
from symbounds.kernel.statements import Relation, Sequent, Statement, sides
from symbounds.kernel.terms import ZERO, Term, num, subterms
from symbounds.search.binders.reasoner import Reasoner
from symbounds.search.forms import Form
from symbounds.search.models.brackets import by_brackets
from symbounds.search.models.evolution import as_fraction
from symbounds.search.models.floats import Array, Floats
from symbounds.search.models.problems import Problem
from symbounds.search.models.shapes import Shape
from symbounds.search.models.sketches import is_unknown
from symbounds.search.prove.hints import Guide, Hints
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS, Prover
from symbounds.search.refute.hunt import Hunt
from symbounds.search.samples import value_at

_BUDGETS = (2, 4, 6)
_PATIENCE = 3.0  # seconds that may be lost on series and integrals, whose proofs are slow but likely


def exact_values(problem: Problem, point: Array) -> dict[str, Term]:
    """The unknowns as fractions, but for those that the equations determine."""
    values = {
        name: num(fmpq(*as_fraction(x).as_integer_ratio())) for name, x in zip(problem.names, point.tolist())
    }
    for name, root in reversed(problem.solved.items()):
        if value_at(value := _simplest(root, values), {}).is_finite():
            values[name] = min(value, Form(value, Context()).term, key=lambda term: term.size)
    return values


def exact_model(problem: Problem, values: Mapping[str, Term]) -> Model:
    model = problem.sketch.filled(lambda term: _simplest(term, values))
    return replace(model, point=tuple([(name, values[name]) for name in problem.points]))


def _simplest(term: Term, values: Mapping[str, Term]) -> Term:
    def fill(term: Term) -> Term:
        if term.op == "var":
            return values.get(term.data, ZERO) if is_unknown(term.data) else term
        return folded(term.op, *map(fill, term.args)) if term.args and term.op not in BINDERS else term

    term = fill(term)
    if term.args and not term.variables and (rational := exact_value(term)) is not None:
        return num(rational)
    return term


class Confirmer:
    """Keeps its proofs, since the next model often needs the same."""

    def __init__(self, statement: Statement, refuting: bool) -> None:
        self.statement, self.refuting = statement, refuting
        self.prover = Prover()
        self.proofs: dict[Statement, tuple[Proof, ...]] = {}
        self.failures: dict[Statement, float] = {}  # the seconds that were not enough
        self.patience = _PATIENCE
        self.latest: tuple[Shape, dict[str, Term]] | None = (
            None  # the shape and unknowns of a confirmed model
        )

    def confirmed(self, problem: Problem, point: Array, seconds: float) -> Model | None:
        """The model, if the kernel accepts it."""
        with suppress(Undefined, *DEAD_ENDS):
            values = exact_values(problem, point)
            model = self._with_proofs(problem, exact_model(problem, values), seconds)
            (check_counterexample if self.refuting else check_example)(self.statement, model)
            self.latest = problem.sketch.shape, values
            return model
        return None

    def _with_proofs(self, problem: Problem, model: Model, seconds: float) -> Model:
        statement, expansion = self.statement, Expansion(model)
        given = (*statement.given, *existence(statement)) if self.refuting else statement.given
        needed = []
        for case in dict.fromkeys(hypotheses(statement, given, expansion)):
            try:
                require(evaluates_to_true(case), "a hypothesis is false")
            except Undecided:
                needed.append(case)
        denied = self._denial(expansion) if self.refuting else []
        for case in needed:
            self._look_for_failure(problem, case)
        return replace(model, proofs=tuple([(case, self._proved(case, seconds)) for case in denied + needed]))

    def _denial(self, expansion: Expansion) -> list[Statement]:
        """What must be proved for a conclusion to fail: nothing, if evaluation shows it."""
        undecided: list[Relation] = []
        for _, case in conclusions(self.statement, expansion):
            if instance := at_point(case, dict(expansion.model.point)):
                try:
                    if not holds(instance):
                        return []
                except Undefined:
                    return []
                except Undecided:
                    undecided.append(instance)
        with np.errstate(all="ignore"):
            for denial in [denial for instance in undecided for denial in denials(instance)]:
                if Floats({}).truth(denial.conclusions[0]).all():
                    return [denial]
        raise Rejected("no conclusion fails")

    def _look_for_failure(self, problem: Problem, case: Statement) -> None:
        """A quantified hypothesis may fail between the points that were tried. That point is tried next."""
        if case.variables and case not in self.proofs and not _has_binders(case):
            hunt = Hunt(case)
            if witness := hunt.quick():
                problem.lessons += [float(value_at(value, {})) for value in witness.values()]
                raise Rejected("a hypothesis is false")

    def _proved(self, case: Statement, seconds: float) -> tuple[Proof, ...]:
        if case not in self.proofs and self.failures.get(case, 0) < seconds:
            allowed = max(seconds, self.patience) if _has_binders(case) else seconds
            self.failures[case], started = math.inf, time.monotonic()
            try:
                with time_limit(allowed):
                    self.proofs[case] = tuple([self._proof(s, _has_binders(case)) for s in case.sequents()])
            except OutOfTime:
                self.failures[case] = allowed
                check_time()
            finally:
                self.patience -= 0 if case in self.proofs else time.monotonic() - started
        if case not in self.proofs:
            raise Stuck
        return self.proofs[case]

    def _proof(self, sequent: Sequent, has_binders: bool) -> Proof:
        if has_binders:
            with suppress(*DEAD_ENDS):
                return by_brackets(sequent, self.prover)
        for budget in _BUDGETS:
            with suppress(*DEAD_ENDS):
                if has_binders:
                    return Reasoner(self.prover).solve(sequent, budget // 2)
                return Guide(self.prover, (), Hints()).prove(sequent, budget)
        raise Stuck


def _has_binders(case: Statement) -> bool:
    return any(part.op in BINDERS for part in subterms(*sides(case.conclusions + case.given)))
