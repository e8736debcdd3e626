"""A choice of the variables, with the proofs of all that is said of it."""

from __future__ import annotations

from dataclasses import dataclass

from symbounds.deriving.optimization.arguments import Tactic, any_of, by_cases, start, thoroughly
from symbounds.deriving.optimization.objective import feasibility
from symbounds.deriving.problem import Problem
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, Relation
from symbounds.kernel.terms import Term
from symbounds.search.prove.partial_proof import PartialProof


@dataclass(frozen=True)
class Choice:
    point: dict[str, Term]  # empty for an infimum
    value: Term
    factor: Term | None  # by which the value may be worse than the optimum; None if that is not known
    conclusions: tuple[Relation, ...]
    proofs: dict[Fact, Proof]  # from the hypotheses of `problem`
    problem: Problem
    remark: str = ""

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

    def feasible(self, point: dict[str, Term], whole: bool = True) -> None:
        for relation in feasibility(self.problem, point, whole):
            self.prove(relation, any_of(PartialProof.close, by_cases, thoroughly))

    def known(self, state: PartialProof) -> PartialProof:
        return _having(state, self.proofs)

    def choice(self, point: dict[str, Term], value: Term, factor: Term | None, remark: str = "") -> Choice:
        return Choice(point, value, factor, tuple(self.conclusions), dict(self.proofs), self.problem, remark)


def _having(state: PartialProof, proofs: dict[Fact, Proof]) -> PartialProof:
    for fact, proof in proofs.items():
        state = state if state.context.shows(fact) else state.have(fact, proof)
    return state
