"""A choice of the variables, with the proofs of all that is said of it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from symbounds.deriving.optimization.arguments import Tactic, any_of, by_cases, start, thoroughly
from symbounds.deriving.optimization.objective import LEAST, feasibility, no_better
from symbounds.deriving.problem import Problem
from symbounds.kernel.derivative import derivative
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, Relation
from symbounds.kernel.terms import ONE, ZERO, Term, substitute
from symbounds.search.prove.partial_proof import PartialProof

evidently = any_of(PartialProof.close, by_cases, thoroughly)


class Path(NamedTuple):
    """The way to an infimum: for 0 < s < 1, the formula at `point` is no worse than `envelope`."""

    s: Term
    point: Term
    envelope: Term
    end: Term | None  # what the point tends to as s falls to 0; None if it has no bound
    side: int  # 1 for the lower end of the range, and -1 for the upper

    def assertions(self, problem: Problem, name: str, value: Term, sense: int) -> list[Relation]:
        """All that makes the value an infimum. Raises Undecided if the envelope may jump."""
        at_zero, at_point = {self.s.data: ZERO}, {name: self.point}
        _, is_continuous = derivative(self.envelope, self.s.data)
        return [
            *[Relation(substitute(condition.term, at_zero), ">", ZERO) for condition in is_continuous],
            Relation(substitute(self.envelope, at_zero), "=", value),
            *feasibility(problem, at_point, whole=False),
            no_better(self.envelope, substitute(problem.formula, at_point), sense),
            Relation(problem.formula, ">" if sense == LEAST else "<", value),
        ]


def along_path(s: Term) -> tuple[Relation, Relation]:
    return Relation(ZERO, "<", s), Relation(s, "<", ONE)


@dataclass(frozen=True)
class Choice:
    point: dict[str, Term]  # empty for an infimum
    value: Term
    factor: Term | None  # by which the value may be worse than the optimum; None if that is not known
    conclusions: tuple[Relation, ...]
    proofs: dict[Fact, Proof]  # from the hypotheses of `problem`
    problem: Problem
    path: Path | None = None  # for an infimum

    @property
    def reached(self) -> Relation:
        """That the value is reached at the point. Only the bound on the optimum comes after it."""
        return self.conclusions[-1 if self.factor is None else -2]

    def known(self, state: PartialProof) -> PartialProof:
        return _having(state, self.proofs)


class Argument:
    """The conclusions proved so far from a problem's hypotheses. Its methods raise Stuck if they fail."""

    def __init__(self, problem: Problem, sense: int) -> None:
        self.problem, self.sense, self.state = problem, sense, start(problem)
        self.conclusions: list[Relation] = []
        self.proofs: dict[Fact, Proof] = {}

    def prove(self, relation: Relation, tactic: Tactic = PartialProof.prove) -> None:
        self.proofs |= {fact: tactic(self.state.towards(fact)) for fact in relation.facts()}
        self.conclusions.append(relation)

    def feasible(self, point: dict[str, Term]) -> None:
        for relation in feasibility(self.problem, point, whole=True):
            self.prove(relation, evidently)

    def known(self, state: PartialProof) -> PartialProof:
        return _having(state, self.proofs)

    def choice(
        self, point: dict[str, Term], value: Term, factor: Term | None, path: Path | None = None
    ) -> Choice:
        return Choice(point, value, factor, tuple(self.conclusions), dict(self.proofs), self.problem, path)


def _having(state: PartialProof, proofs: dict[Fact, Proof]) -> PartialProof:
    for fact, proof in proofs.items():
        state = state if state.context.shows(fact) else state.have(fact, proof)
    return state
