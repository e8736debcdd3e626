"""Inequalities between numbers that the tactics apply term by term. Each is proved once in a process."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import TypeVar

from symbounds.kernel.context import Context
from symbounds.kernel.limits import cached_property
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import Term, substitute
from symbounds.search.prove.partial_proof import PartialProof, Stuck
from symbounds.search.prove.prover import Prover

State = TypeVar("State", bound=PartialProof)


class Lemma:
    """A goal and its premises. A bare term says that it is >= 0."""

    def __init__(
        self,
        goal: Term | Fact,
        *premises: Term | Fact,
        by: Callable[[PartialProof], Proof] = PartialProof.prove,
    ) -> None:
        claim, *facts = [fact if isinstance(fact, Fact) else Fact(fact) for fact in (goal, *premises)]
        self.sequent, self._method = Sequent(tuple(facts), frozenset(), claim), by

    @cached_property
    def proof(self) -> Proof:
        prover, (premises, integers, goal) = Prover(), self.sequent
        for budget in count(3):
            before = prover.cutoffs
            with suppress(Stuck):
                return self._method(PartialProof(prover, Context(integers, premises), premises, goal, budget))
            if prover.cutoffs == before:
                break
        raise Stuck

    def at(self, **values: Term) -> Term:
        return substitute(self.sequent.goal.term, values)

    def use(self, state: State, **values: Term) -> State:
        """Add the lemma at these values, after proving its premises there."""
        state = state.defining(*values.values())
        for premise in self.sequent.premises:
            state = state.have(premise.at(values))
        return state.use(self.sequent, self.proof, values)

    def close(self, state: PartialProof, **values: Term) -> Proof:
        """Prove a goal that has the normal form of the lemma at these values."""
        return self.use(state, **values).ring(self.at(**values)).close()


def positive(term: Term) -> Fact:
    return Fact(term, True)
