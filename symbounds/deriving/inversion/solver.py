"""The search for a threshold: steps lead from the goal to x >= T or x <= T, and the best T is kept."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations

from symbounds.deriving.inversion import isolating, lambert, relaxing
from symbounds.deriving.inversion.arguments import Argument, Unproved
from symbounds.deriving.inversion.finishing import gathered
from symbounds.deriving.inversion.isolating import BOTH, EITHER, beyond, isolated
from symbounds.deriving.inversion.products import Polynomial, bases, expanded, polynomial, simplified, written
from symbounds.deriving.inversion.rules import Step, Way, is_elementary, rearranged
from symbounds.deriving.inversion.scope import Scope
from symbounds.kernel.limits import check_time
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, call, substitute
from symbounds.search.prove.prover import DEAD_ENDS

Strategy = Callable[[Fact, Polynomial, Scope], Iterator[Step]]

SOLVING: tuple[Strategy, ...] = (
    isolating.undoing,
    isolating.solving_quadratics,
    lambert.solving_logarithms,
    isolating.taking_logarithms,
    isolating.multiplying_out,
)
RELAXING: tuple[Strategy, ...] = (
    relaxing.absorbing,
    relaxing.merging_factors,
    relaxing.joining_roots,
    relaxing.sharing,
    relaxing.bounding_functions,
)
_MAX_DEPTH, _MAX_GOALS, _MAX_GOAL_SIZE = 14, 400, 600
_COST_OF_SYMBOL = 0.06  # as the logarithm of a ratio: twelve more symbols must halve the threshold
_SYMBOLS = {"add": 0, "mul": 0, "neg": 0, "inv": 0, "pow": 0, "max": 3, "min": 3}  # any other node counts 1
_NESTED_LOGARITHM = 7  # symbols
_WORST = 0.9  # the quantile that counts as the worst loss: a few points are always degenerate
_FAIR_LOSS, _STEEPER = math.log(1.8), 4  # beyond a factor that papers accept, a loss counts more
_MAX_LOSS = 50.0  # at one point, such as where one threshold is positive and another is not


@dataclass(frozen=True, eq=False)
class Solution:
    """`forward` leads from x beyond the threshold to the goal, and `backward` the other way."""

    threshold: Term | None  # None if the goal holds throughout
    forward: Way
    backward: Way | None = None
    case: Fact | None = None  # backward works only where this holds


class Solver:
    """For one side: 1 seeks x >= T, and -1 seeks x <= T."""

    def __init__(self, scope: Scope, side: int, ends: Sequence[Term], elementary: bool) -> None:
        self.scope, self.side, self.elementary = scope, side, elementary
        self.ends = ends  # of the variable's range, short of which all thresholds say the same
        self.exact = self.rough = False
        self.missing: dict[Fact, None] = {}  # conditions on the parameters that barred a step
        self._steps: dict[tuple[Fact, Scope, Strategy], list[Step]] = {}
        self._solved: dict[tuple[Fact, Scope, int, bool], Solution | None] = {}
        self._open: list[Fact] = []

    def beyond(self, threshold: Term) -> Fact:
        return beyond(self.scope.x, threshold, self.side)

    def solve(self, goal: Fact, scope: Scope, budget: int) -> Solution | None:
        """With at most `budget` steps that lose something on the way to each condition."""
        check_time()
        if scope.holds(goal):
            return Solution(None, _within(scope, lambda argument: argument.having(goal)), lambda same: same)
        if not scope.moves(goal.term):
            self.missing[goal] = None
            return None
        terms = polynomial(goal.term, scope)
        standard = Fact(written(terms))
        key = (standard, scope, budget, self.exact)
        if key not in self._solved:
            is_spent = len(self._open) >= _MAX_DEPTH or len(self._solved) >= _MAX_GOALS
            if standard in self._open or is_spent or standard.term.size > _MAX_GOAL_SIZE:
                return None
            self._open.append(standard)
            try:
                self._solved[key] = self._search(standard, terms, scope, budget)
            finally:
                self._open.pop()
        found = self._solved[key]
        return found and self._after(goal, rearranged(goal, standard), found, scope)

    def _search(self, goal: Fact, terms: Polynomial, scope: Scope, budget: int) -> Solution | None:
        found = list(self._by(SOLVING, goal, terms, scope, budget))
        for first, second in combinations([solution for solution in found if solution.case], 2):
            found += self._either(goal, first, second, scope)
        lighter = [] if found or self.exact else self._steps_of(relaxing.dropping_small_terms, goal, terms, scope)
        if lighter:
            found += self._by([relaxing.dropping_small_terms], goal, terms, scope, budget)
        elif budget and (not found or len(terms) > 3):
            found += self._by(RELAXING, goal, terms, scope, budget - 1)
        if self.rough and budget and not found:
            found += self._by([relaxing.bounding_logarithms], goal, terms, scope, budget - 1)
        found = [replace(solution, backward=None) if solution.case else solution for solution in found]
        if self.exact:
            return self.best([solution for solution in found if solution.backward])
        if budget and any(base.op == "ln" for base in bases(terms)):
            found += [better for rough in found for better in self._iterated(goal, terms, rough, scope)]
        return self.best(found)

    def _by(
        self, strategies: Sequence[Strategy], goal: Fact, terms: Polynomial, scope: Scope, budget: int
    ) -> Iterator[Solution]:
        for strategy in strategies:
            for step in self._steps_of(strategy, goal, terms, scope):
                with suppress(*DEAD_ENDS):
                    if (step.backward or not self.exact) and (found := self.follow(goal, step, scope, budget)):
                        yield found

    def _steps_of(self, strategy: Strategy, goal: Fact, terms: Polynomial, scope: Scope) -> list[Step]:
        if (goal, scope, strategy) not in self._steps:
            steps = self._steps[goal, scope, strategy] = []
            with suppress(*DEAD_ENDS):
                steps += strategy(goal, terms, scope)
        return [step for step in self._steps[goal, scope, strategy] if (goal, step.goals) not in scope.refused]

    def follow(self, goal: Fact, step: Step, scope: Scope, budget: int) -> Solution | None:
        """Solve the step's goals. What it needs of the variable becomes a guard, which is solved as well."""
        new = [fact.term for fact in step.goals]
        if self.elementary and is_elementary(goal.term) and not all(map(is_elementary, new)):
            return None
        inner, guards = scope, []
        for need in (*step.needs, *scope.conditions(*new)):
            if not inner.holds(need):
                guard = self.solve(Fact(need.term), inner, 0) if scope.moves(need.term) else None
                if guard is None or guard.threshold is None and need.strict:
                    self.missing.update({} if scope.moves(need.term) else {need: None})
                    return None
                guards.append((need, guard))
                inner = inner.assuming(need)
        parts = []
        for fact in step.goals:
            if not (part := self._terminal(fact) or self.solve(fact, inner, budget)):
                return None
            parts.append((fact, part))
        if not (joint := self._all([*guards, *parts], scope)):
            return None
        unproved = (*[need for need, _ in guards], *step.backward_needs)
        return self._after(goal, replace(step, backward_needs=unproved), joint, inner, scope)

    def _terminal(self, goal: Fact) -> Solution | None:
        if goal.term.op == "add" and len(goal.term.args) == 2:
            first, second = goal.term.args
            threshold = first if self.side < 0 else second.args[0] if second.op == "neg" else second
            if goal == self.beyond(threshold) and not self.scope.moves(threshold):
                if threshold is simplified(threshold, self.scope) or len(self._open) and self._is_line(self._open[-1]):
                    return Solution(threshold, lambda same: same, lambda same: same)
        return None

    def _is_line(self, goal: Fact) -> bool:
        return bases(polynomial(goal.term, self.scope)) == [self.scope.x]

    def _after(
        self, goal: Fact, step: Step, found: Solution, scope: Scope, outer: Scope | None = None
    ) -> Solution | None:
        """The solution of the step's goals, carried to the goal."""
        key, refused = (goal, step.goals), scope.refused
        if key in refused:
            return None
        forward = _chain(found.forward, _blamed(key, _within(scope, step.forward)))
        if not (self.exact and step.backward and found.backward) or (key, "backward") in refused:
            return Solution(found.threshold, forward)
        met = (outer or scope).assuming(goal) if step.backward_needs else scope
        cases = [need for need in step.backward_needs if not met.holds(need)]
        if len(cases) > 1:
            return Solution(found.threshold, forward)
        needs = _within(met, lambda argument: argument.having(*step.backward_needs))
        backward = _blamed((key, "backward"), _chain(needs, _within(scope, step.backward)))
        return Solution(found.threshold, forward, _chain(backward, found.backward), *cases)

    def _all(self, parts: list[tuple[Fact, Solution]], scope: Scope) -> Solution | None:
        """The farthest of the thresholds, leaving out those that are never the farthest."""

        def lead(ahead: Term, behind: Term, fact: Fact) -> Fact:
            return Fact(beyond(ahead, behind, self.side).term, fact.strict)

        bounded = [(fact, part.threshold, part) for fact, part in parts if part.threshold is not None]
        kept, implied = list(bounded), []
        for entry in bounded:
            fact, threshold, _ = entry
            rivals = [other[1] for other in kept if other is not entry]
            ahead = next((t for t in rivals if self.scope.holds(lead(t, threshold, fact))), None)
            if ahead is not None:
                kept.remove(entry)
                implied.append((fact, threshold, ahead))
            elif fact.strict:
                return None
        joins, farthest = [], kept[0][1] if kept else None
        for _, threshold, _ in kept[1:]:
            assert farthest is not None
            joins.append(BOTH[self.side].step({"b": self.scope.x, "u": threshold, "v": farthest}))
            farthest = call("max" if self.side > 0 else "min", threshold, farthest)

        def forward(argument: Argument) -> Argument:
            argument = _chain(*[join.backward for join in reversed(joins) if join.backward])(argument)
            for fact, threshold, ahead in reversed(implied):
                gap, past = lead(ahead, threshold, fact), Fact(self.beyond(threshold).term, fact.strict)
                argument = replace(argument, scope=self.scope).having(gap)
                argument = argument.adding(past, gap, self.beyond(ahead))
            known = scope
            for fact, part in parts:
                if fact.strict and part.threshold is not None:
                    past = Fact(self.beyond(part.threshold).term, True)
                    argument = replace(argument, scope=known.assuming(past)).having(fact)
                else:
                    argument = part.forward(argument)
                known = known.assuming(fact)
            return argument

        ways = [part.backward for _, _, part in kept if part.backward]
        backward = _chain(*ways, *[join.forward for join in joins]) if len(ways) == len(kept) else None
        return Solution(farthest, forward, backward)

    def _either(self, goal: Fact, first: Solution, second: Solution, scope: Scope) -> Iterator[Solution]:
        """The nearer of two thresholds, each of which is exact in one of two opposite cases."""
        u, v, case, other = first.threshold, second.threshold, first.case, second.case
        if not (u and v and case and other) or expanded(case.term + other.term, scope):
            return
        nearest = call("min" if self.side > 0 else "max", u, v)
        steps = [rule.step({"b": scope.x, "u": u, "v": v}) for rule in EITHER[self.side]]
        pairs = list(zip(steps, (first, second)))
        forwards = [_chain(step.backward, part.forward) for step, part in pairs if step.backward]
        backwards = [_chain(part.backward, step.forward) for step, part in pairs if part.backward]
        yield Solution(
            nearest,
            lambda argument: argument.by_cases(goal, steps[0].backward_needs[0].term, *forwards),
            lambda argument: argument.by_cases(self.beyond(nearest), case.term, *backwards),
        )

    def _iterated(self, goal: Fact, terms: Polynomial, rough: Solution, scope: Scope) -> Iterator[Solution]:
        """If the goal is x >= f(x) with f rising, and T is a threshold, so is f(T): below T, f(x) <= f(T)."""
        x, old = scope.x, rough.threshold
        for step, side, bound in isolated(goal, terms, x, scope) if old and x in bases(terms) else ():
            assert old is not None
            raw = substitute(bound, {scope.name: old})
            short = scope.assuming(self.beyond(old).opposite())
            needs = (*step.needs, *scope.conditions(bound))
            if side == self.side and all(map(scope.holds, needs)) and short.holds(beyond(raw, bound, side)):
                if all(map(self.scope.holds, self.scope.conditions(raw))) and (goal, raw) not in scope.refused:
                    yield self._iterate(goal, rough, step, bound, raw, short)

    def _iterate(self, goal: Fact, rough: Solution, step: Step, bound: Term, raw: Term, short: Scope) -> Solution:
        assert rough.threshold is not None
        threshold, old = simplified(raw, self.scope), self.beyond(rough.threshold)

        def short_of_it(argument: Argument) -> Argument:
            argument = argument.comparing(*(bound, raw)[:: self.side])
            gap = beyond(raw, bound, self.side)
            return step.forward(argument.adding(step.goals[0], gap, self.beyond(threshold)))

        cases = rough.forward, _blamed((goal, raw), _within(short, short_of_it))
        return Solution(threshold, _within(self.scope, lambda argument: argument.by_cases(goal, old.term, *cases)))

    def best(self, solutions: list[Solution]) -> Solution | None:
        """The one that is shortest, and nearest to the best of them at each sample."""
        thresholds = [solution.threshold for solution in solutions if solution.threshold is not None]
        if len(solutions) < 2 or len(thresholds) < len(solutions):
            return min(solutions, key=lambda solution: solution.threshold is not None, default=None)
        columns = [self._logarithms(threshold) for threshold in thresholds]
        least = [min(row) for row in zip(*columns)]

        def cost(place: int) -> float:
            losses = [min(a - b, _MAX_LOSS) if a > b else 0.0 for a, b in zip(columns[place], least)]
            typical = losses[: self.scope.typical]
            loss = (sorted(losses)[int(_WORST * len(losses))] + sum(typical) / len(typical)) / 2 if typical else 0.0
            return loss + _STEEPER * max(0.0, loss - _FAIR_LOSS) + _COST_OF_SYMBOL * _symbols(gathered(thresholds[place], self.scope))

        return solutions[min(range(len(solutions)), key=cost)]

    def _logarithms(self, threshold: Term) -> list[float]:
        """At each sample, signed so that less is better."""
        clamped = reduce(lambda a, b: call("max" if self.side > 0 else "min", a, b), self.ends, threshold)
        values = self.scope.table.values(clamped)
        logs = [float(value.log()) if value > 0 else -math.inf if value <= 0 else math.nan for value in values]
        return [self.side * log for log in logs]


def _symbols(term: Term, nested: bool = False) -> int:
    """How much a reader must take in. A logarithm within another is harder."""
    if not term.variables:
        return 0
    own = _SYMBOLS.get(term.op, 1) + _NESTED_LOGARITHM * (nested and term.op == "ln")
    return own + sum(_symbols(arg, nested or term.op == "ln") for arg in term.args)


def _chain(*ways: Way) -> Way:
    return lambda argument: reduce(lambda done, way: way(done), ways, argument)


def _within(scope: Scope, way: Way) -> Way:
    return lambda argument: way(replace(argument, scope=scope))


def _blamed(culprit: object, way: Way) -> Way:
    """If the way fails, the next search avoids the culprit."""

    def run(argument: Argument) -> Argument:
        try:
            return way(argument)
        except DEAD_ENDS as error:
            if isinstance(error, Unproved):
                argument.scope.refused.add(error.culprit)
            raise Unproved(culprit) from error

    return run
