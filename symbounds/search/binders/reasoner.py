"""Depth first over the tactics, under a budget. Each goal is first tried as a matter of numbers alone."""

from __future__ import annotations

from contextlib import suppress

from symbounds.kernel.context import Context
from symbounds.kernel.limits import check_time
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import Term
from symbounds.search.binders.closing import by_numbers
from symbounds.search.binders.domains import define
from symbounds.search.binders.instances import instantiated
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics import TACTICS
from symbounds.search.prove.partial_proof import PartialProof, Stuck
from symbounds.search.prove.prover import DEAD_ENDS, Prover
from symbounds.search.regions import Region


class Reasoner:
    def __init__(self, scalar: Prover) -> None:
        self.scalar = scalar
        self.cutoffs = 0  # a failure during which this does not rise is final
        self._open: set[tuple[tuple[Fact, ...], Fact]] = set()

    def region(self, facts: tuple[Fact, ...], integers: frozenset[str], names: frozenset[str]) -> Region:
        return self.scalar.region(facts, integers, names)

    def define(self, state: BinderProof, part: Term) -> BinderProof:
        return define(state, part)

    def solve(self, sequent: Sequent, budget: int) -> Proof:
        context = Context(sequent.integers, sequent.premises)
        return BinderProof(self, context, sequent.premises, sequent.goal, budget).prove()

    def prove(self, state: PartialProof) -> Proof:
        assert isinstance(state, BinderProof)
        check_time()
        with suppress(*DEAD_ENDS):
            return state.close()
        key = state.context.facts, state.goal
        if key in self._open:
            raise Stuck
        self._open.add(key)
        try:
            return self._search(state)
        finally:
            self._open.remove(key)

    def _search(self, state: BinderProof) -> Proof:
        state = instantiated(state).defining(state.goal.term)
        with suppress(*DEAD_ENDS):
            return by_numbers(state)
        for tactic in TACTICS:
            with suppress(*DEAD_ENDS):
                for cost, run in tactic(state):
                    if cost > state.budget:
                        self.cutoffs += 1
                        continue
                    with suppress(*DEAD_ENDS):
                        return run(state.spending(cost))
        raise Stuck
