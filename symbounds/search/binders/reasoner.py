"""Depth first over the tactics, under a budget. Each goal is first tried as a matter of numbers alone."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from symbounds.kernel.context import Context
from symbounds.kernel.limits import check_time
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import Term
from symbounds.search.binders.closing import AT_A_GLANCE, by_numbers
from symbounds.search.binders.domains import define
from symbounds.search.binders.instances import among_integers, instantiated, is_about_integers
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.signs import with_signs
from symbounds.search.binders.tactics import TACTICS
from symbounds.search.binders.tactics.cases import undecided
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.prove.partial_proof import PartialProof, Stuck
from symbounds.search.prove.prover import DEAD_ENDS, Prover
from symbounds.search.regions import Region

# A move may fail at this many goals, doubled for each unit of budget, before the next one has its turn.
_FAILURES_PER_MOVE = 16


class _TurnIsOver(Exception):
    """A move has had its share of the effort. What was learned so far is kept."""


@dataclass
class _Record:
    """What is known of one goal in one context."""

    proof: Proof | None = None
    failed_with: float = -math.inf  # the largest budget that was not enough
    open: bool = False  # being tried now, so that to meet it again is to go in a circle
    prepared: BinderProof | None = None


class Reasoner:
    """Proves goals, and remembers what came of each, so that a larger budget resumes the work."""

    def __init__(self, scalar: Prover) -> None:
        self.scalar = scalar
        self.cutoffs = 0  # a failure during which this does not rise is final
        self.lemmas: dict[Sequent, Proof] = {}
        self._records: dict[object, _Record] = {}
        self._failures = 0
        self._turn_ends: float = math.inf  # at this many failures

    def region(self, facts: tuple[Fact, ...], integers: frozenset[str], names: frozenset[str]) -> Region:
        return self.scalar.region(facts, integers, names)

    def define(self, state: BinderProof, part: Term) -> BinderProof:
        return define(state, part)

    def apart(self) -> Reasoner:
        """One that remembers nothing, so that a lemma's proof does not depend on when it is first needed."""
        return Reasoner(Prover())

    def solve(self, sequent: Sequent, budget: int) -> Proof:
        context = Context(sequent.integers, sequent.premises)
        return BinderProof(self, context, sequent.premises, sequent.goal, budget).prove()

    def prove(self, state: PartialProof) -> Proof:
        """With a negative budget, no tactic is tried."""
        assert isinstance(state, BinderProof)
        check_time()
        with suppress(*DEAD_ENDS):
            return state.close()
        if is_about_integers(state, state.goal) and (proof := among_integers(state, state.goal)):
            return proof
        context = state.context
        key = context.facts, context.integers, context.variables, state.facts, state.goal
        record = self._records.setdefault(key, _Record())
        if record.proof:
            return record.proof
        if record.open or state.budget <= record.failed_with:
            self.cutoffs += not record.open and record.failed_with < math.inf
            raise Stuck
        if state.budget > 1 and record.failed_with < state.budget - 1:  # a short proof is found much sooner
            with suppress(Stuck):
                return self.prove(state.spending(1))
            if record.failed_with == math.inf:
                raise Stuck
        self.scalar.meanwhile()
        before, record.open = self.cutoffs, True
        try:
            record.proof = self._search(state, record)
        except DEAD_ENDS:
            self._failures += state.budget >= 0
            record.failed_with = state.budget if self.cutoffs > before else math.inf
            raise Stuck from None
        finally:
            record.open = False
        record.prepared = None
        return record.proof

    def _search(self, state: BinderProof, record: _Record) -> Proof:
        budget = state.budget
        if record.prepared is None:
            known = instantiated(state).defining(state.goal.term)
            state = with_signs(known)
            state = state if state.facts == known.facts else instantiated(state)
            record.prepared = state if budget >= 0 else None
        else:
            state = record.prepared.within(budget)
        with suppress(*DEAD_ENDS):
            # An indicator hides too much from the scalar prover, and cases on it come next.
            return by_numbers(state.within(AT_A_GLANCE if budget >= 0 and undecided(state) else -1))
        if budget < 0:
            self.cutoffs += 1
            raise Stuck
        for move in self._moves(state):
            if move.is_safe:
                return move.run(state.spending(move.cost))
            if proof := self._in_turn(move, state):
                return proof
        return by_numbers(state.spending(1))  # with more effort, if there is any left

    def _moves(self, state: BinderProof) -> Iterator[Move]:
        for tactic in TACTICS:
            with suppress(*DEAD_ENDS):
                for move in tactic(state):
                    if move.cost <= state.budget:
                        yield move
                        continue
                    self.cutoffs += 1
                    if state.budget == 0:  # most goals are met here, and free moves come first
                        break

    def _in_turn(self, move: Move, state: BinderProof) -> Proof | None:
        outer = self._turn_ends
        if self._failures >= outer:
            raise _TurnIsOver
        self._turn_ends = min(outer, self._failures + _FAILURES_PER_MOVE * 2**state.budget)
        try:
            return move.run(state.spending(move.cost))
        except DEAD_ENDS:
            return None
        except _TurnIsOver:
            self.cutoffs += 1
            if self._failures >= outer:
                raise
            return None
        finally:
            self._turn_ends = outer
