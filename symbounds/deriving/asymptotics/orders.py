"""The search for what settles a claim A <~ B: a constant with its proof, or a path that refutes it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from symbounds.deriving.asymptotics.comparisons import Dominator, Effort, bounds, raised, round_number
from symbounds.deriving.asymptotics.domination import RULES
from symbounds.deriving.asymptotics.equations import Equations
from symbounds.deriving.asymptotics.lemmas import AT_LENGTH, concluded, known, opening, required, share
from symbounds.deriving.asymptotics.lemmas import Lemma as Proved
from symbounds.deriving.asymptotics.paths import PathSearch
from symbounds.deriving.asymptotics.wording import readable
from symbounds.deriving.obligations import as_printed
from symbounds.deriving.problem import Problem
from symbounds.deriving.results import advice_on_signs
from symbounds.deriving.tidying import length
from symbounds.kernel.evidence import Evidence
from symbounds.kernel.limits import OutOfTime, check_time, time_limit
from symbounds.kernel.statements import Fact, Relation
from symbounds.kernel.terms import ONE, ZERO, Term, call, mul, num
from symbounds.proving.decide import Lemma, decide
from symbounds.proving.orders import Order, Path
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS
from symbounds.syntax import show, tidy

Candidate = tuple[Evidence, Term | Path]

# Each round: the slack of its constants, the subgoals for one call of the prover, and its share of the time.
_ROUNDS = ((1, 40, 0.75), (2, 60, 0.7), (10, 300, 1))
_REFUTING_SHARE = 0.3  # if the ratio seems bounded
_MAX_DIRECTIONS, _DIRECTION_SHARE = 6, 0.7
_PLAIN_CONSTANTS = (1, 2, 4, 10, 100, 10**4)  # for claims with no numerical values to go by
_PLAIN_SHARE = 0.3


class OrderSearch:
    """Untrusted. `account` says what was seen, if nothing is settled."""

    def __init__(self, order: Order, lemmas: Sequence[Lemma] = ()) -> None:
        self.order, self.lemmas, self.account = order, lemmas, ""
        self.problem = Problem(
            order.left, tuple(sorted(order.fixed)), order.shape.given, order.shape.integers, order.right
        )

    def candidates(self) -> Iterator[Candidate]:
        has_values = not self.order.has_unknowns and self.problem.region.has_point()
        if self.lemmas or not has_values:
            yield from self._by_trial()
        if not has_values:
            return
        if self._is_undefined():
            return
        equations = Equations(self.problem)
        dominator = Dominator(equations.problem, self.order.fixed, RULES)
        size = dominator.ratios.size(*_sides(equations.problem))
        self.account = f"The ratio seems unbounded.{advice_on_signs(self.problem)}"
        refuting = (self._refutations, _REFUTING_SHARE if size else 1)
        turns: list[tuple[Callable[[], Candidate], float]] = [refuting]
        if size:
            weight = "" if size.weight is ONE else f"*{show(size.weight)}"
            seen = f"The ratio seems bounded, by about {size.number:.3g}{weight}."
            self.account = seen if size.number else ""  # 0 where no sample has a value
            turns = [
                (partial(self._dominated, dominator, equations, Effort(slack, each)), whole)
                for slack, each, whole in _ROUNDS
            ]
            turns.insert(1, refuting)
        for turn, part in turns:
            found = []
            with suppress(OutOfTime, *DEAD_ENDS), time_limit(share(part) if part < 1 else math.inf):
                found.append(turn())
            check_time()
            yield from found
        yield from self._by_trial() if not size else ()

    def _is_undefined(self) -> bool:
        samples = self.problem.region.samples
        both = call("abs", self.order.left) + call("abs", self.order.right)
        if all(value.is_finite() for value in samples.values(both)):
            return False
        verdict = decide(self.problem.claim(Relation(both, ">=", ZERO)), timeout=share(0.05))
        if verdict.status == "refuted":
            place = ", ".join(f"{name} = {value}" for name, value in (verdict.witness or {}).items())
            self.account = (
                f"A side is undefined{place and ' at '}{place}, which the hypotheses must rule out."
            )
        return verdict.status == "refuted"

    def _dominated(self, dominator: Dominator, equations: Equations, effort: Effort) -> Candidate:
        problem, (left, right) = equations.problem, _sides(equations.problem)
        found = dominator.dominate(left, right, effort)
        constant = self._short(found.constant)
        found = raised(problem, left, right, found, constant)
        return self._evidence(equations, constant, found.lemma), constant

    def _evidence(self, equations: Equations, constant: Term, lemma: Proved) -> Evidence:
        """From the bounds on both sides, to the one on the size."""
        left, right = _sides(equations.problem)
        reduced = equations.problem.claim(Relation(call("abs", left), "<=", constant * right))
        size = known("abs(x) <= y", "y + x >= 0", "y - x >= 0")
        state = size.used(lemma.used(opening(reduced)), x=left, y=constant * right)
        statement = self.order.settling(constant)
        return Evidence(statement, equations.lifted(concluded(reduced, state), statement))

    def _short(self, constant: Term) -> Term:
        if not constant.variables:
            return as_printed(round_number(self.problem.context.enclose(constant).hi))
        number, *rest = (
            constant.args if constant.op == "mul" and constant.args[0].op == "num" else (ONE, constant)
        )
        forms = [
            as_printed(tidy(number * readable(mul(*rest), self.problem))),
            readable(constant, self.problem),
            as_printed(constant),
        ]
        return min([form for form in forms if self.problem.context.has_sign(Fact(form))], key=length)

    def _refutations(self) -> Candidate:
        search = PathSearch(self.order, self.problem)
        for direction in islice(search.directions(), _MAX_DIRECTIONS):
            with suppress(OutOfTime, StopIteration), time_limit(share(_DIRECTION_SHARE)):
                return next(search.refutations(direction))
            check_time()
        raise Stuck

    def _by_trial(self) -> Iterator[Candidate]:
        """Ever larger constants go to the general prover, with the lemmas."""
        for number in _PLAIN_CONSTANTS:
            verdict = decide(
                self.order.settling(num(number)), timeout=share(_PLAIN_SHARE), lemmas=self.lemmas
            )
            check_time()
            if verdict.status == "proved" and verdict.certificate is not None:
                yield verdict.certificate._evidence, num(number)
            elif verdict.status == "unknown":  # it may be the absolute value that is in the way
                equations = Equations(self.problem)
                left, right = _sides(equations.problem)
                with suppress(*DEAD_ENDS):
                    lemma = required(equations.problem.claim(*bounds(left, number * right)), AT_LENGTH)
                    yield self._evidence(equations, num(number), lemma), num(number)


def _sides(problem: Problem) -> tuple[Term, Term]:
    assert problem.target is not None
    return problem.formula, problem.target
