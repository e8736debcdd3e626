"""Hypotheses such as eta = 1/sqrt(T), which define a variable. It is written out before all else."""

from __future__ import annotations

from dataclasses import replace

from symbounds.deriving.asymptotics.lemmas import Lemma, by_normal_form, opening, sides_defined
from symbounds.deriving.problem import Problem
from symbounds.kernel.rules import Proof
from symbounds.kernel.sorts import REAL
from symbounds.kernel.statements import Relation, Statement
from symbounds.kernel.terms import Term, substitute


class Equations:
    """`problem` is the given one without the variables that its equations define. Its `names` stay."""

    def __init__(self, problem: Problem) -> None:
        self.values: list[tuple[str, Term]] = []
        while found := _definition(problem):
            link, name, value = found
            at = {name: value}
            self.values.append((name, value))
            given = [
                Relation(substitute(a, at), op, substitute(b, at))
                for a, op, b in problem.given
                if (a, op, b) != link
            ]
            given += [Relation(value, "=", value)] * (
                not replace(problem, given=tuple(given)).context.defines(value)
            )
            target = problem.target and substitute(problem.target, at)
            problem = replace(
                problem, formula=substitute(problem.formula, at), target=target, given=tuple(given)
            )
        self.problem = problem

    def lifted(self, lemma: Lemma, statement: Statement) -> tuple[Proof, ...]:
        """All the proofs of a statement under the equations, from the lemma that has them written out."""
        if not self.values:
            return (*[proof for _, proof in lemma.parts], *sides_defined(statement))
        proofs = []
        for goal, (sequent, proof) in zip(statement.goals(), lemma.parts, strict=True):
            state = opening(statement, goal)
            for name, value in self.values:
                state = state.equal(name, value)
            for premise in sequent.premises:
                state = by_normal_form(state, premise)
            proofs.append(state.use(sequent, proof).close())
        return (*proofs, *sides_defined(statement))


def _definition(problem: Problem) -> tuple[Relation, str, Term] | None:
    for link in problem.given:
        for one, other in ((link.left, link.right), (link.right, link.left)) if link.op == "=" else ():
            is_free = (
                one.op == "var" and one.sort == REAL and one.data not in (*problem.names, *problem.integers)
            )
            if is_free and one.data not in other.variables:
                return link, one.data, other
    return None
