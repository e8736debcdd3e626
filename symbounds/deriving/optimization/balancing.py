"""A choice that balances the parts of a formula, where no optimum in closed form is found."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations

from symbounds.deriving.optimization import guesses
from symbounds.deriving.optimization.choices import Argument, Choice
from symbounds.deriving.optimization.landscape import Landscape
from symbounds.deriving.optimization.objective import Objective
from symbounds.deriving.optimization.termwise import by_pairs
from symbounds.deriving.optimization.values import value_at
from symbounds.deriving.tidying import Tidier, length, tidied
from symbounds.kernel.terms import Term, call
from symbounds.search.forms import has
from symbounds.search.prove.prover import DEAD_ENDS

# A choice is scored by its mean and worst regret, and by the characters of its value.
_WORST_WEIGHT, _CHARACTER_WEIGHT = 0.3, 0.0006
_KEPT = 4  # guesses that go on to the next round
_USELESS = 0.7  # a typical regret, in natural logarithms
_PRINTABLE = 130  # characters of a value, beyond which a shorter and weaker one is preferred


def balanced(objective: Objective) -> Choice | None:
    """A feasible point and its value. The factor is left for later."""
    for point in good_points(objective):
        with suppress(*DEAD_ENDS):
            value, same = value_at(objective, point)
            if length(value) > _PRINTABLE and (shorter := by_pairs(objective)):
                return shorter
            argument = Argument(objective.problem, objective.sense)
            argument.feasible({objective.name: point})
            argument.prove(objective.no_better(value, objective.at(point)), same)
            return argument.choice({objective.name: point}, value, None)
    return None


def good_points(objective: Objective) -> Iterator[Term]:
    """The best first."""
    contest = _Contest(objective.core)
    contest.enter(guesses.first_guesses(objective.core))
    for count in (_KEPT, 2):
        for guess in contest.leaders()[:count]:
            contest.enter(guesses.refinements(objective.core, objective.unclamped(guess)))
    contest.enter(scaled for guess in contest.leaders() for scaled in (2 * guess, guess / 2))
    for _ in range(2):
        contest.enter(contest.combinations())
    return (tidied(point, objective.problem) for point in contest.leaders() if contest.is_useful(point))


class _Contest:
    def __init__(self, objective: Objective) -> None:
        self.objective, self.landscape, self.tidier = (
            objective,
            Landscape(objective),
            Tidier(objective.problem),
        )
        self.scores: dict[Term, float] = {}
        self._seen: set[str] = set()

    def enter(self, points: Iterable[Term]) -> None:
        objective = self.objective
        for guess in points:
            # Guesses that are equal are known by their digits.
            digits = " ".join(x.str(10, radius=False) for x in objective.samples.values(guess))
            is_plain = objective.name not in guess.variables and not has(guess, frozenset(["abs"]))
            if is_plain and digits not in self._seen:
                self._seen.add(digits)
                with suppress(*DEAD_ENDS):
                    self._score(guess)

    def _score(self, guess: Term) -> None:
        objective = self.objective
        for point in filter(
            objective.seems_feasible, guesses.safeguarded(objective, self.tidier.arranged(guess))
        ):
            regret = self.landscape.regret(value := objective.at(point))
            self.scores[point] = (
                regret.mean + _WORST_WEIGHT * regret.worst + _CHARACTER_WEIGHT * length(value)
            )

    def leaders(self) -> list[Term]:
        return sorted(self.scores, key=self.scores.__getitem__)[:_KEPT]

    def combinations(self) -> Iterator[Term]:
        """Each leader with each other guess, since two that fail in different regimes can mend each other."""
        leaders = self.leaders()
        plain = sorted(self.scores, key=length)[: 3 * _KEPT]
        pairs = [*combinations(leaders, 2), *[(a, b) for a in leaders[:2] for b in plain]]
        for a, b in pairs:
            if not self.objective.sign(a - b):
                yield from (call("min", a, b), call("max", a, b), a + b)

    def is_useful(self, point: Term) -> bool:
        return self.landscape.regret(self.objective.at(point)).typical < _USELESS
