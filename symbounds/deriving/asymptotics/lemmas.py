"""Small lemmas, each found once by the general prover, and the steps that join them into one proof."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import count, zip_longest
from typing import NamedTuple

from symbounds.kernel.checker import check
from symbounds.kernel.context import Context
from symbounds.kernel.hypotheses import obligations
from symbounds.kernel.limits import OutOfTime, check_time, seconds_left, time_limit
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, Relation, Sequent, Statement
from symbounds.kernel.terms import ZERO, Term, add, var
from symbounds.proving.decide import decide
from symbounds.search.binders.finite import has_sums
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.reasoner import Reasoner
from symbounds.search.binders.schedule import is_beyond_numbers
from symbounds.search.forms import Form
from symbounds.search.prove.hints import Guide, Hints
from symbounds.search.prove.partial_proof import PartialProof, Stuck
from symbounds.search.prove.prover import DEAD_ENDS, Paused, Prover
from symbounds.syntax import as_relations, as_term

_LONGEST_PLAN = 60  # seconds; a longer time limit lengthens no single step
_GUARD_SHARE = 0.45  # of the time left, for one attempt
BRIEFLY, AT_LENGTH = 15, 120  # subgoals, for an attempt that is a shortcut, and for one that is needed
_EVIDENT = Fact(ZERO)
_BUDGET = 4  # of the prover, for side conditions such as that a logarithm is defined


class Lemma(NamedTuple):
    """A proved statement, goal by goal."""

    parts: tuple[tuple[Sequent, Proof], ...]

    def used(self, state: PartialProof, **values: Term) -> PartialProof:
        """The state with the lemma's conclusions at these values. Its hypotheses are proved on the way."""
        for sequent, proof in self.parts:
            state = state.use(sequent, proof, values)
        return state

    def closing(self, state: PartialProof) -> Proof:
        return self.used(state).close()

    def goals(self, **values: Term) -> list[Fact]:
        return [sequent.goal.at(values) for sequent, _ in self.parts]


def share(part: float) -> float:
    """This part of the time left, in seconds."""
    return part * min(seconds_left(), _LONGEST_PLAN)


def attempt(statement: Statement, subgoals: float = math.inf) -> Lemma | None:
    """The statement as a lemma, if the general prover finds a proof within so many subgoals.

    A count, unlike a clock, gives the same result on every machine. Time is only a guard.
    """
    found = None
    with (
        suppress(OutOfTime, Paused, *DEAD_ENDS),
        time_limit(share(_GUARD_SHARE) if subgoals < math.inf else math.inf),
    ):
        is_plain = not (is_beyond_numbers(statement) or has_sums(statement))
        found = lemma_from(
            statement, _by_numbers(statement, subgoals) if is_plain else _by_tactics(statement)
        )
    check_time()
    return found


def _by_numbers(statement: Statement, subgoals: float) -> Iterator[Proof]:
    prover = Prover()
    prover.pause_at = subgoals
    if subgoals < math.inf:  # the prover tries algebra before it looks at samples, which can take long
        samples = prover.region(tuple(statement.premises()), statement.integers, statement.variables).samples
        if not all(samples.allow(goal.term) for goal in statement.goals()):
            raise Stuck
    for sequent in statement.sequents():
        for budget in count(2, 2):
            cutoffs = prover.cutoffs
            with suppress(Stuck):
                proof = Guide(prover, (), Hints()).prove(sequent, budget)
                break
            if prover.cutoffs == cutoffs:
                raise Stuck
        check(sequent, proof)
        yield proof


def _by_tactics(statement: Statement) -> Sequence[Proof]:
    verdict = decide(statement, timeout=seconds_left())
    if verdict.status != "proved" or verdict.certificate is None or verdict._statement != statement:
        raise Stuck
    return verdict.certificate._evidence.proofs[: len(statement.goals())]


@lru_cache(maxsize=256)
def known(conclusion: str, *given: str, integers: tuple[str, ...] = ()) -> Lemma:
    """A standard lemma, which is sure to be true."""
    return required(_statement(conclusion, given, integers))


@lru_cache(maxsize=16)
def derived(conclusion: str, given: tuple[str, ...], reasons: tuple[str, ...], size_of: str) -> Lemma:
    """A standard lemma that needs no search. Its reasons may use that abs(size_of) bounds both signs."""
    statement = _statement(conclusion, given)
    state = size_bounds().used(opening(statement), x=var(size_of))
    return concluded(statement, state, [as_term(reason) for reason in reasons])


def _statement(conclusion: str, given: Iterable[str], integers: Iterable[str] = ()) -> Statement:
    hypotheses = tuple([link for text in given for link in as_relations(text)])
    return Statement(as_relations(conclusion), hypotheses, frozenset(integers))


def size_bounds() -> Lemma:
    return known("-abs(x) <= x <= abs(x)")


def required(statement: Statement, subgoals: float = math.inf) -> Lemma:
    if lemma := attempt(statement, subgoals):
        return lemma
    raise Stuck


class MayBeUndefined(Stuck):
    """A side of a hypothesis with `or` was not shown to be defined."""


def sides_defined(statement: Statement) -> Iterator[Proof]:
    """What the kernel asks beyond the goals: that each side of a hypothesis with `or` is defined."""
    for premises, integers, goal in obligations(statement)[len(statement.goals()) :]:
        link, *given = [Relation(f.term, ">" if f.strict else ">=", ZERO) for f in (goal, *premises)]
        if not (lemma := attempt(Statement((link,), tuple(given), integers), AT_LENGTH)):
            raise MayBeUndefined
        yield lemma.parts[0][1]


def opening(statement: Statement, goal: Fact = _EVIDENT, *, binders: bool = False) -> PartialProof:
    """An empty proof, from the statement's hypotheses."""
    facts = tuple(statement.premises())
    context = Context(statement.integers, facts)
    if binders or is_beyond_numbers(statement):
        return BinderProof(Reasoner(Prover()), context, facts, goal, _BUDGET)
    return PartialProof(Prover(), context, facts, goal, _BUDGET)


def combined(state: PartialProof, fact: Fact, parts: Iterable[Term]) -> PartialProof:
    """Have a fact whose term is the sum of these, each of which has an evident sign."""
    return state.have_as(fact, add(*parts))


def by_normal_form(state: PartialProof, fact: Fact) -> PartialProof:
    """Have a fact whose sign is evident as it stands, or once it is simplified."""
    state = state.defining(fact.term)
    return state if state.context.shows(fact) else state.have_as(fact, Form(fact.term, state.context).term)


def concluded(statement: Statement, state: PartialProof, reasons: Sequence[Term | None] = ()) -> Lemma:
    """Each goal equals its reason, a term of evident sign. With no reason, it simplifies to such a term."""
    proofs = []
    for goal, reason in zip_longest(statement.goals(), reasons):
        aimed = replace(state, goal=goal)
        proofs.append((aimed.ring(reason) if reason else by_normal_form(aimed, goal)).close())
    return lemma_from(statement, proofs)


def lemma_from(statement: Statement, proofs: Iterable[Proof]) -> Lemma:
    return Lemma(tuple(zip(statement.sequents(), proofs, strict=True)))
