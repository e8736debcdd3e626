"""The search for a model: each shape in turn, and the smaller ones again with more effort."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from symbounds.kernel.evidence import Evidence, accept
from symbounds.kernel.expansion import Model
from symbounds.kernel.limits import OutOfTime, check_time, time_limit
from symbounds.kernel.points import Undefined
from symbounds.kernel.ranges import with_ends
from symbounds.kernel.rules import Rejected
from symbounds.kernel.statements import Relation, Statement
from symbounds.kernel.terms import INFINITY
from symbounds.search.models.confirming import Confirmer
from symbounds.search.models.evolution import Evolution
from symbounds.search.models.problems import Problem
from symbounds.search.models.shapes import Shape, shapes
from symbounds.search.models.sketches import Sketch
from symbounds.search.prove.prover import DEAD_ENDS

# In each round: how many shapes, how many generations for each, and the seconds for one proof.
_ROUNDS = ((6, 2, 0.15), (10, 8, 0.4), (30, 3, 0.4), (20, 25, 1.0), (120, 50, 2.0))
_SKETCH_SECONDS = 0.5
_MOST_WORK = 400_000  # for one point, times the square of the round's seconds: a costly problem waits
_FIRST_STEPS = 4
_ATTEMPTS = 3  # exact models, for one shape in one round


class ModelHunt:
    """Looks for a counterexample or, unless `refuting`, for an example. The kernel has confirmed each."""

    def __init__(self, statement: Statement, *, refuting: bool) -> None:
        self.statement, self.refuting = statement, refuting
        self.confirmer = Confirmer(statement, refuting)
        self.tried: dict[Shape, Evolution | None] = {}
        self.is_exhausted = False
        self._steps = self.steps()

    @property
    def is_satisfiable(self) -> bool:
        """Whether the hypotheses were seen to hold, in floats."""
        return any(evolution and evolution.is_satisfiable for evolution in self.tried.values())

    @property
    def unconfirmed(self) -> int:
        """How many facts about a promising model were neither evaluated nor proved."""
        return len(self.confirmer.failures.keys() - self.confirmer.proofs.keys())

    def turn(self, seconds: float) -> Model | None:
        """Go on for about this long."""
        deadline = time.monotonic() + seconds
        for model in self._steps:
            if model or time.monotonic() > deadline:
                return model
        self.is_exhausted = True
        return None

    def refutations(self, seconds: float) -> Iterator[Evidence]:
        """One turn. A model that is only a point is given as one."""
        if model := self.turn(seconds):
            is_point = not (model.functions or model.proofs or model.point or self.statement.laws)
            point = Evidence(
                self.statement, witness=tuple([(name, value[0]) for name, value in model.values])
            )
            yield point if is_point and _is_accepted(point) else Evidence(self.statement, model=model)

    def steps(self) -> Iterator[Model | None]:
        """None after each short step, so that the caller can take turns."""
        ordered = list(islice(shapes(self.statement, self.refuting), _ROUNDS[-1][0]))
        for count, generations, seconds in _ROUNDS:
            for shape in ordered[:count]:
                if shape not in self.tried:
                    self.tried[shape] = _prepared(self.statement, shape, self.refuting)
                evolution = self.tried[shape]
                if evolution and not (self.refuting and evolution.problem.work > _MOST_WORK * seconds**2):
                    with suppress(*DEAD_ENDS):
                        yield from self._search(evolution, generations, seconds)
                yield None

    def _search(self, evolution: Evolution, generations: int, seconds: float) -> Iterator[Model | None]:
        seen: list[list[float]] = []
        for point in evolution.run(generations):
            if point is None:
                yield None
                continue
            point = evolution.simplified(point)
            if point.tolist() not in seen:
                yield self.confirmer.confirmed(evolution.problem, point, seconds)
            seen.append(point.tolist())
            if len(seen) >= _ATTEMPTS:
                return


def _prepared(statement: Statement, shape: Shape, refuting: bool) -> Evolution | None:
    with suppress(OutOfTime, Undefined, *DEAD_ENDS), time_limit(_SKETCH_SECONDS):
        return Evolution(Problem(Sketch(statement, shape, refuting)))
    check_time()
    return None


def _is_accepted(evidence: Evidence) -> bool:
    with suppress(Rejected):
        return accept(evidence) is not None
    return False


def _shortened(link: Relation) -> Relation:
    """A hypothesis for i = first..oo, as one for a few of them."""
    binder = link.left
    if binder.op != "all_integers" or binder.args[1] is INFINITY or binder.args[2] is not INFINITY:
        return link
    return link._replace(left=with_ends(binder, binder.args[1], binder.args[1] + _FIRST_STEPS))


def seems_satisfiable(statement: Statement) -> bool:
    """Whether the hypotheses can hold, as far as floats can tell, and a recurrence for its first steps."""
    statement = replace(statement, given=tuple(map(_shortened, statement.given)))
    for shape in islice(shapes(statement, refuting=False), _ROUNDS[1][0]):
        if evolution := _prepared(statement, shape, refuting=False):
            with suppress(*DEAD_ENDS):
                if evolution.satisfies(_ROUNDS[1][1]):
                    return True
    return False
