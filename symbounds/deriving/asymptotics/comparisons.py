"""A goal abs(A) <= constant*B whose constant is still open, and the search that applies rules to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from flint import fmpq

from symbounds.deriving.asymptotics.lemmas import Lemma, concluded, opening
from symbounds.deriving.asymptotics.ratios import Ratios, Size
from symbounds.deriving.asymptotics.wording import rounded_up
from symbounds.deriving.problem import Problem
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import ONE, ZERO, Term, add, num
from symbounds.search.forms import Form
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS

_MAX_DEPTH = 5  # of rules within rules
_TIE = 1 - 1e-9  # a supremum this near a round number is taken to be that number


class Effort(NamedTuple):
    slack: float  # the factor by which a constant exceeds what seems to be needed
    subgoals: int  # for one call of the general prover


class Dominated(NamedTuple):
    """The lemma says that constant*B + A >= 0 and constant*B - A >= 0, for an evidently positive constant."""

    constant: Term
    lemma: Lemma

    @property
    def margins(self) -> list[Term]:
        """The two terms that are >= 0."""
        return [goal.term for goal in self.lemma.goals()]


def bounds(a: Term, limit: Term) -> tuple[Relation, Relation]:
    return Relation(limit + a, ">=", ZERO), Relation(limit - a, ">=", ZERO)


def joined(
    problem: Problem, a: Term, b: Term, constant: Term, lemmas: Iterable[Lemma], margins: Sequence[Term] = ()
) -> Dominated:
    """From lemmas that make the signs of the margins evident."""
    statement = problem.claim(*bounds(a, constant * b))
    state = opening(statement)
    for lemma in lemmas:
        state = lemma.used(state)
    return Dominated(constant, concluded(statement, state, margins))


def raised(problem: Problem, a: Term, b: Term, found: Dominated, constant: Term) -> Dominated:
    """With a constant that is evidently no smaller. The sum of the margins shows that B >= 0."""
    spare = Form(constant - found.constant, problem.context).term / (2 * found.constant) * add(*found.margins)
    return joined(problem, a, b, constant, [found.lemma], [margin + spare for margin in found.margins])


def round_number(value: float | fmpq) -> Term:
    """The least number of two significant digits that is not below the value; 1 if that is 0."""
    exact = fmpq(*((value or 1) * _TIE).as_integer_ratio()) if isinstance(value, float) else value or fmpq(1)
    return num(rounded_up(exact))


def total(constants: Sequence[Term]) -> Term:
    number = sum([c.data for c in constants if c.op == "num"], fmpq(0))
    return add(*[num(number)] * bool(number), *[c for c in constants if c.op != "num"])


@dataclass(frozen=True)
class Comparison:
    """The ratio of A to B seems to be bounded by `size`."""

    search: Dominator
    a: Term
    b: Term
    size: Size
    effort: Effort
    depth: int

    @property
    def problem(self) -> Problem:
        return self.search.problem

    def constant(self, least_slack: float = 1) -> Term:
        """One that is worth a try."""
        worst = self.search.ratios.refined(self.a, self.b, self.size).number
        number = round_number(worst * max(self.effort.slack, least_slack))
        return number if self.size.weight is ONE else number * self.size.weight

    def inner(self, a: Term, b: Term, problem: Problem | None = None) -> Dominated:
        """The answer to a smaller comparison, under these hypotheses or others."""
        search = self.search.under(problem) if problem else self.search
        return search.dominate(a, b, self.effort, self.depth + 1)

    def by(self, constant: Term, lemmas: Iterable[Lemma], margins: Sequence[Term] = ()) -> Dominated:
        return joined(self.problem, self.a, self.b, constant, lemmas, margins)


# A rule gives the ways that it sees, each of which may raise Stuck.
Way = Callable[[], Dominated]
Rule = Callable[[Comparison], Iterable[Way]]


class Dominator:
    """Finds constants and proofs under one set of hypotheses. What it has proved is kept."""

    def __init__(self, problem: Problem, fixed: frozenset[str], rules: Sequence[Rule]) -> None:
        self.problem, self.fixed, self.rules = problem, fixed & problem.variables, rules
        self.ratios = Ratios(problem, self.fixed)
        self._proved: dict[tuple[Term, Term], Dominated] = {}
        self._tried: set[tuple[Term, Term, Effort]] = set()
        self._others: dict[Problem, Dominator] = {}

    def dominate(self, a: Term, b: Term, effort: Effort, depth: int = 0) -> Dominated:
        """Raises Stuck if no rule gives a proof."""
        if (a, b) in self._proved:
            return self._proved[a, b]
        if (a, b, effort) not in self._tried and depth <= _MAX_DEPTH and (size := self.ratios.size(a, b)):
            self._tried.add((a, b, effort))
            for rule in self.rules:
                for way in rule(Comparison(self, a, b, size, effort, depth)):
                    with suppress(*DEAD_ENDS):
                        return self._proved.setdefault((a, b), way())
        raise Stuck

    def under(self, problem: Problem) -> Dominator:
        if problem not in self._others:
            self._others[problem] = Dominator(problem, self.fixed, self.rules)
        return self._others[problem]
