"""The search for a proof: depth first over the strategies' moves, under a budget that grows.

No choice depends on the clock, so a search that ends in time always ends with the same proof.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from symbounds.kernel.context import Context
from symbounds.kernel.limits import Undecided, check_time
from symbounds.kernel.rules import Proof, Rejected
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import subterms, var
from symbounds.search.prove.algebraic.methods import differences
from symbounds.search.prove.algebraic.system import is_algebraic
from symbounds.search.prove.goal import Goal, Hopeless, Move, OverBudget
from symbounds.search.prove.partial_proof import BOUND, PartialProof, Stuck
from symbounds.search.prove.strategies import STRATEGIES, WITHOUT_POINTS
from symbounds.search.prove.subgoals import is_plain, restated
from symbounds.search.regions import Region

# The last three are how Arb and Python refuse a number or a term that is out of all proportion.
DEAD_ENDS = (Stuck, Rejected, Undecided, ArithmeticError, ValueError, RecursionError)
_MAX_DEPTH = 70  # goals open at once
_MAX_GOAL_SIZE = 6000  # nodes of its term
_FEW_SIZES = 2  # absolute values in the hypotheses; algebra alone would take cases on each
_MAX_REMEMBERED = 1500  # regions, which hold most of the memory
# The search goes deeper where the last step made the goal smaller, and less deep where it made it larger.
# Both are changes in `Goal.hardness`, in which a variable counts 3 and a function 2.5.
_REWARDED_DROP = 2.5  # adds 1 to the budget
_PENALISED_RISES = (1.2, 3, 6)  # each that is reached takes 1 from it


class Paused(Exception):
    """It is the turn of the search for a counterexample. What was learned so far is kept."""


@dataclass
class _Record:
    """What is known of one sequent."""

    proof: Proof | None = None
    failed_with: float = -1  # the largest budget that was not enough
    open: bool = False  # being tried now, so that to meet it again is to go in a circle
    goal: Goal | None = None
    # By strategy, without those that failed for good.
    moves: dict[int, list[Move]] = field(default_factory=dict)


class Prover:
    """Solves sequents, and remembers what came of each, so that a larger budget resumes the work."""

    def __init__(self) -> None:
        self.cutoffs = 0  # times that the budget ran out; a failure with none of these is final
        self.pause_at: float = math.inf  # raise Paused once this many goals have been tried
        self.meanwhile: Callable[[], None] = lambda: None  # called often, so that other work can take turns
        self._records: dict[Sequent, _Record] = {}
        self._regions: dict[object, Region] = {}
        self._hardness: list[float | None] = [None]  # of each open goal, or of the last normal one above it

    @property
    def goals_tried(self) -> int:
        return len(self._records)

    def region(self, facts: tuple[Fact, ...], integers: frozenset[str], names: frozenset[str]) -> Region:
        self.meanwhile()
        key = (facts, integers, names)
        if key not in self._regions:
            if len(self._regions) >= _MAX_REMEMBERED:
                self._regions.clear()
                for record in self._records.values():
                    if not record.open:
                        record.goal, record.moves = None, {}
            self._regions[key] = Region(facts, integers, names)
        return self._regions[key]

    def prove(self, state: PartialProof) -> Proof:
        """Prove the state's goal, by way of a lemma with just the facts that matter."""
        if not _is_evident(state):
            if len(self._hardness) == 1 and (proof := self.directly(state)):
                return proof
            state, sequent = restated(state)
            if not _is_evident(state):
                proof = self.solve(sequent, state.budget)
                if (state.context.facts, state.context.integers) == (sequent.premises, sequent.integers):
                    return state.close(proof)
                state = state.use(sequent, proof)
        return state.close()

    def directly(self, state: PartialProof) -> Proof | None:
        """A proof by algebra alone, from the hypotheses as they stand.

        It spares the sampling, and sees the symmetry that is lost once an equation is solved for a variable.
        """
        term = state.goal.term
        bounds = [fact.term for fact in state.facts if fact.term.op != "abs"]  # the others say that u != 0
        if not is_algebraic(term) or sum(part.op == "abs" for part in subterms(*bounds)) > _FEW_SIZES:
            return None
        plain = Context(facts=[f for f in state.facts if is_plain(f) and f.term.variables <= term.variables])
        is_box = all(plain.enclose(var(name)).bounded for name in term.variables)  # bisection may be shorter
        try:
            return differences(replace(state.defining(term), budget=0 if is_box else state.budget))
        except OverBudget:
            self.cutoffs += 1
        except DEAD_ENDS:
            pass
        return None

    def solve(self, sequent: Sequent, budget: int) -> Proof:
        """A proof whose moves cost at most the budget along each branch. Raises Stuck if none is found."""
        check_time()
        if self.goals_tried >= self.pause_at:
            raise Paused
        record = self._records.setdefault(sequent, _Record())
        if record.proof:
            return record.proof
        if record.open or len(self._hardness) > _MAX_DEPTH or record.failed_with == math.inf:
            raise Stuck
        before, record.open = self.cutoffs, True
        self._hardness.append(self._hardness[-1])
        try:
            goal = record.goal = record.goal or self._goal(sequent, budget)
            budget = self._adjusted_budget(goal, budget)
            if budget <= record.failed_with:
                self.cutoffs += 1
                raise Stuck
            record.proof = self._attempt(goal, record, budget)
        except DEAD_ENDS:
            if self.cutoffs == before:
                record.failed_with = math.inf
            else:
                record.failed_with = max(budget, record.failed_with) if record.goal else -1
            raise Stuck from None
        finally:
            record.open = False
            self._hardness.pop()
        record.goal, record.moves = None, {}
        return record.proof

    def _goal(self, sequent: Sequent, budget: int) -> Goal:
        premises, integers, fact = sequent
        names = fact.term.variables.union(*[premise.term.variables for premise in premises])
        region = self.region(premises, integers, names)
        if fact.term.size > _MAX_GOAL_SIZE or _looks_false(region, fact):
            raise Stuck
        return Goal(PartialProof(self, region.context, premises, fact, budget).defining(fact.term), region)

    def _adjusted_budget(self, goal: Goal, budget: int) -> int:
        """The budget for a goal, by how it compares with the last one in normal form above it."""
        last, hardness = self._hardness[-1], goal.hardness if len(self._hardness) > 2 else None
        if hardness is None:
            return budget
        self._hardness[-1] = hardness
        growth = 0 if last is None else hardness - last
        if growth <= -_REWARDED_DROP:
            return budget + 1
        return budget - len([rise for rise in _PENALISED_RISES if growth >= rise])

    def _attempt(self, goal: Goal, record: _Record, budget: int) -> Proof:
        """Try the moves in turn. One that fails with budget to spare is never tried again."""
        if _is_evident(goal.state):
            return goal.state.close()
        handicap = 0
        for moves, move in self._moves(goal, record, budget):
            before = self.cutoffs
            try:
                if move.cost + handicap > budget:
                    raise OverBudget
                return move.run(replace(goal.state, budget=budget - move.cost - handicap))
            except OverBudget:
                self.cutoffs += 1
            except DEAD_ENDS:
                if self.cutoffs == before:
                    moves.remove(move)
                else:
                    handicap += 1  # later choices get less, so that the first ones are followed deepest
            if handicap > budget:
                break
        raise Stuck

    def _moves(self, goal: Goal, record: _Record, budget: int) -> Iterator[tuple[list[Move], Move]]:
        """Each move, with the list that holds it. A strategy is asked once for each goal."""
        for index, (least_cost, strategy) in enumerate(STRATEGIES if goal.samples.points else WITHOUT_POINTS):
            if least_cost > budget:
                self.cutoffs += 1
                continue
            if index not in record.moves:
                record.moves[index] = []
                try:
                    for move in strategy(goal):
                        record.moves[index].append(move)
                except DEAD_ENDS:
                    pass
                except Hopeless:
                    record.failed_with = math.inf
                    return
            for move in list(record.moves[index]):
                yield record.moves[index], move


def _is_evident(state: PartialProof) -> bool:
    """Whether interval arithmetic alone proves the goal."""
    try:
        list(BOUND.premises(state.context, state.goal))
    except Rejected:
        return False
    return True


def _looks_false(region: Region, goal: Fact) -> bool:
    values = region.samples.values(goal.term) + region.far_samples.values(goal.term)
    return any(value <= 0 if goal.strict else value < 0 for value in values)
