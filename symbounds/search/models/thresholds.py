"""The value at which a constant stops making a claim about functions or random variables false."""

from collections.abc import Mapping
from dataclasses import replace

from flint import fmpq

from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import Term, num, var
from symbounds.search.models.hunt import ModelHunt
from symbounds.search.numbers import simplest_between
from symbounds.search.refute.thresholds import Threshold
from symbounds.search.refute.witnesses import Witness

_SECONDS = 0.25  # of one hunt, for each unit of effort
_COARSE = fmpq(1, 20)  # the relative width at which halving stops
_HALVINGS = 12


class ModelThreshold(Threshold):
    """A hunt that finds nothing is slow, and proves little. So a simple value is guessed early, and
    counterexamples are then brought up to it, one digit at a time."""

    def _fails(self, value: fmpq, effort: int) -> bool:
        given = (*self.statement.given, Relation(var(self.constant), "=", num(value)))
        hunt = ModelHunt(replace(self.statement, given=given), refuting=True)
        return hunt.turn(_SECONDS * effort) is not None

    def narrow(self) -> None:
        assert self.bad is not None and self.good is not None
        bad, good = self.bad, self.good
        for _ in range(_HALVINGS):
            middle = self._between(bad, good)
            if middle is None or abs(good - bad) <= _COARSE * abs(good):
                break
            bad, good = (middle, good) if self._fails(middle, effort=2) else (bad, middle)
        width = good - bad
        guess = self.on_grid(simplest_between(*sorted((bad + width / 1000, good + width))), self.direction)
        good = guess if self.allows(guess) else good
        for digit in range(self.digits - 1, -1, -1):
            trial = good - self.direction * self.unit(good) * 10**digit
            if (trial - bad) * self.direction > 0:
                if not (self.allows(trial) and self._fails(trial, effort=6)):
                    break
                bad = trial
        self.bad, self.good = bad, good

    def after(self, value: fmpq, steps: int = 1) -> fmpq:
        """The guess may be far from the last counterexample, so a retreat starts from the guess."""
        return super().after(self.good if self.good is not None else value, steps)

    def learn(self, value: fmpq, witness: Mapping[str, Term], good: fmpq) -> None:
        self.bad, self.good = value, good
        self.narrow()

    def witness(self) -> Witness:
        return {}
