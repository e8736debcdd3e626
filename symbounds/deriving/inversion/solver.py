"""The search for a threshold: steps lead from the goal to x >= T or x <= T, and the best T is kept."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from symbounds.deriving.inversion import isolating, lambert, relaxing
from symbounds.deriving.inversion.choosing import best
from symbounds.deriving.inversion.products import Polynomial, bases, polynomial, written
from symbounds.deriving.inversion.rules import Step, is_elementary, rearranged
from symbounds.deriving.inversion.scope import Scope
from symbounds.deriving.inversion.solutions import (
    NOTHING,
    Solution,
    all_of,
    carried,
    either,
    having,
    iterated,
    within,
)
from symbounds.kernel.limits import check_time
from symbounds.kernel.statements import Fact
from symbounds.search.prove.prover import DEAD_ENDS

Strategy = Callable[[Fact, Polynomial, Scope], Iterator[Step]]

SOLVING: tuple[Strategy, ...] = (
    isolating.undoing,
    isolating.solving_quadratics,
    lambert.solving_logarithms,
    isolating.taking_logarithms,
    isolating.multiplying_out,
)
# Each of these costs one from the budget.
RELAXING: tuple[Strategy, ...] = (
    relaxing.absorbing,
    relaxing.merging_factors,
    relaxing.joining_roots,
    relaxing.removing_root,
    relaxing.sharing,
    relaxing.bounding_functions,
)
_MAX_BUDGET = 5
_MAX_DEPTH, _MAX_GOALS, _MAX_GOAL_SIZE = 14, 400, 600  # goals open at once; goals in one round; nodes
_CHEAP_ROUND = 60  # goals, within which a search that has succeeded tries one more relaxation
_FEW_TERMS = 3  # with more, a relaxation may beat what the other steps found


class Solver:
    """For one side: 1 seeks x >= T, and -1 seeks x <= T. No choice depends on the clock."""

    def __init__(self, scope: Scope, side: int, elementary: bool) -> None:
        self.scope, self.side, self.elementary = scope, side, elementary
        self.missing: dict[Fact, None] = {}  # conditions on the parameters that barred a step
        self._exact = self._rough = False
        self._steps: dict[tuple[Fact, Scope, Strategy], list[Step]] = {}
        self._solved: dict[tuple[Fact, Scope, int], Solution | None] = {}
        self._open: list[Fact] = []

    def solution(self, goal: Fact, most: int = _MAX_BUDGET) -> Solution | None:
        """An exact one if there is one, and otherwise the best with the least budget, or with one more."""
        start = Step((goal,), NOTHING, NOTHING)
        for self._exact, self._rough in ((True, False), (False, False), (False, True)):
            self._solved, found, last = {}, [], 0 if self._exact else most
            for budget in range(most + 1):
                solution = self._follow(goal, start, self.scope, budget) if budget <= last else None
                if solution and solution.threshold and not solution.case:
                    found += [solution] if solution.backward or not self._exact else []
                    last = min(last, budget + (len(self._solved) <= _CHEAP_ROUND))
            if found:
                return best(found, self.side, self.scope)
        return None

    def _solve(self, goal: Fact, scope: Scope, budget: int) -> Solution | None:
        check_time()
        if scope.holds(goal):
            return Solution(None, within(scope, having(goal)), NOTHING)
        if not scope.moves(goal.term):
            self.missing[goal] = None
            return None
        terms = polynomial(goal.term, scope)
        standard = Fact(written(terms))
        key = (standard, scope, budget)
        if key not in self._solved:
            is_spent = len(self._open) >= _MAX_DEPTH or len(self._solved) >= _MAX_GOALS
            if standard in self._open or is_spent or standard.term.size > _MAX_GOAL_SIZE:
                return None
            self._open.append(standard)
            try:
                self._solved[key] = self._search(standard, terms, scope, budget)
            finally:
                self._open.pop()
        found, step = self._solved[key], rearranged(goal, standard)
        return carried(goal, step, found, scope, scope) if found and self._allows(goal, step) else None

    def _search(self, goal: Fact, terms: Polynomial, scope: Scope, budget: int) -> Solution | None:
        def by(strategies: Iterable[Strategy], left: int) -> Iterator[Solution]:
            for step in [
                step for strategy in strategies for step in self._offered(strategy, goal, terms, scope)
            ]:
                with suppress(*DEAD_ENDS):
                    if left >= 0 and (solution := self._follow(goal, step, scope, left)):
                        yield solution

        found = list(by(SOLVING, budget))
        if self._exact:
            for first, second in combinations([solution for solution in found if solution.case], 2):
                found += either(goal, first, second, self.side, scope)
            return best([s for s in found if s.backward and not s.case], self.side, scope)
        if not found and self._offered(relaxing.dropping_small_terms, goal, terms, scope):
            found += by([relaxing.dropping_small_terms], budget)
        elif not found or len(terms) > _FEW_TERMS:
            found += by(RELAXING, budget - 1)
        elif len(terms) == _FEW_TERMS:
            found += by([relaxing.absorbing, relaxing.bounding_functions], budget - 1)
        if self._rough and not found:
            found += by([relaxing.bounding_logarithms], budget - 1)
        if budget and scope.x in bases(terms) and any(base.op == "ln" for base in bases(terms)):
            for rough in list(found):
                with suppress(*DEAD_ENDS):
                    found += filter(None, [iterated(goal, terms, rough, self.side, scope)])
        return best(found, self.side, scope)

    def _offered(self, strategy: Strategy, goal: Fact, terms: Polynomial, scope: Scope) -> list[Step]:
        if (goal, scope, strategy) not in self._steps:
            steps = self._steps[goal, scope, strategy] = []
            with suppress(*DEAD_ENDS):
                steps += strategy(goal, terms, scope)
        return [step for step in self._steps[goal, scope, strategy] if self._allows(goal, step)]

    def _allows(self, goal: Fact, step: Step) -> bool:
        if (goal, step.goals) in self.scope.refused or self._exact and not step.backward:
            return False
        brings_inverse = is_elementary(goal.term) and not all(is_elementary(new.term) for new in step.goals)
        return not (self.elementary and brings_inverse)

    def _follow(self, goal: Fact, step: Step, scope: Scope, budget: int) -> Solution | None:
        """Solve the step's goals. What it needs of the variable becomes a guard, which is solved as well."""
        if step.reaches and step.reaches[0] != self.side:
            return None
        guarded, guards = scope, []
        for need in (*step.needs, *scope.conditions(*[new.term for new in step.goals])):
            if guarded.holds(need):
                continue
            if not scope.moves(need.term):
                self.missing[need] = None
                return None
            guard = None if need in scope.refused else self._solve(Fact(need.term), guarded, 0)
            if guard and guard.threshold is None:  # it fails only at the end of the range
                guard = (
                    next((Solution(end) for end, side in scope.ends if side == self.side), None)
                    if need.strict
                    else None
                )
            if guard is None:
                return None
            guards.append((need, guard))
            guarded = guarded.assuming(need)
        parts = list(guards)
        for new in step.goals:
            part = (
                Solution(step.reaches[1], NOTHING, NOTHING)
                if step.reaches
                else self._solve(new, guarded, budget)
            )
            if part is None:
                return None
            parts.append((new, part))
        joint = all_of(parts, self.side, scope)
        needs = (*[need for need, _ in guards], *step.backward_needs)
        step = replace(step, backward_needs=needs, backward=step.backward if self._exact else None)
        return joint and carried(goal, step, joint, scope, guarded)
