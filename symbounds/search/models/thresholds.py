"""The value at which a constant stops making a claim about functions or random variables false."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from symbounds.kernel.expansion import Model
from symbounds.kernel.models import check_counterexample
from symbounds.kernel.points import Undefined
from symbounds.kernel.statements import Relation, Statement
from symbounds.kernel.terms import Term, num, var
from symbounds.search.models.climbing import failing, neighbours
from symbounds.search.models.confirming import exact_model
from symbounds.search.models.hunt import ModelHunt
from symbounds.search.models.problems import Problem
from symbounds.search.models.shapes import Shape
from symbounds.search.models.sketches import Sketch
from symbounds.search.numbers import simplest_between
from symbounds.search.prove.prover import DEAD_ENDS
from symbounds.search.refute.thresholds import Threshold
from symbounds.search.refute.witnesses import Witness

_SECONDS = 0.25  # of one hunt, for each unit of effort
_COARSE = fmpq(1, 20)  # the relative width at which halving stops
_HALVINGS, _CLIMBS = 12, 60


class ModelThreshold(Threshold):
    """A hunt that finds nothing is slow, and proves little. So a simple value is guessed early, and
    counterexamples are then brought up to it: by moving the last one, or else by new hunts."""

    def __init__(self, statement: Statement, constant: str, digits: int) -> None:
        super().__init__(statement, constant, digits)
        self._models: dict[Term, Model] = {}  # by the constant's value
        self._latest: tuple[Shape, dict[str, Term]] | None = None  # with the values of its unknowns

    def _fails(self, value: fmpq, effort: int) -> bool:
        given = (*self.statement.given, Relation(var(self.constant), "=", num(value)))
        hunt = ModelHunt(replace(self.statement, given=given), refuting=True)
        if model := hunt.turn(_SECONDS * effort):
            self._models[num(value)], self._latest = model, hunt.confirmer.latest
        return model is not None

    def model(self) -> Model | None:
        return self._models.get(num(self.bad))

    def _climbed(self, bad: fmpq, good: fmpq) -> fmpq:
        """The value nearest to `good` at which the latest counterexample fails, as its numbers are moved."""
        if self._latest is None:
            return bad
        shape, drawn = self._latest
        problem = Problem(Sketch(self.statement, shape, refuting=True))
        statement, constant = problem.as_statement(), dict(problem.sketch.model.values)[self.constant][0].data
        if (
            statement is None
            or constant in problem.solved
            or any(value.op != "num" for value in drawn.values())
        ):
            return bad
        free = [name for name in drawn if name not in (constant, *problem.solved, *problem.integers)]
        best, reached = {name: value.data for name, value in drawn.items()}, bad
        for _ in range(_CLIMBS):
            points, limit, before = [best, *neighbours(best, free, problem.solved)], good, reached
            while (middle := self._between(reached, limit)) is not None:
                found = failing(statement, [{**point, constant: middle} for point in points])
                points, reached, limit = (found, middle, limit) if found else (points, reached, middle)
            if reached == before:
                break
            best = points[0]
        model = exact_model(problem, {name: num(value) for name, value in best.items()})
        if reached != bad:
            check_counterexample(self.statement, model)
            self._models[num(reached)] = model
        return reached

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
        with suppress(Undefined, *DEAD_ENDS):
            bad = self._climbed(bad, good)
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
