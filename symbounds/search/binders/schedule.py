"""One search for a statement about binders, vectors or unknown functions."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING

from symbounds.kernel.binder_rules import Exists
from symbounds.kernel.binders import BINDERS, ITERATED
from symbounds.kernel.checker import check, steps_of
from symbounds.kernel.evidence import Evidence, accept
from symbounds.kernel.hypotheses import existence, obligations
from symbounds.kernel.limits import OutOfTime, check_time, time_limit
from symbounds.kernel.rules import Proof, Rejected
from symbounds.kernel.signatures import CONDITIONS
from symbounds.kernel.sorts import REAL
from symbounds.kernel.statements import Relation, Sequent, Statement, sides
from symbounds.kernel.terms import subterms
from symbounds.search.binders.guided import GuidedReasoner, cited_in
from symbounds.search.binders.reasoner import Reasoner
from symbounds.search.prove.hints import Available, Hints
from symbounds.search.prove.partial_proof import ABSURD
from symbounds.search.prove.prover import DEAD_ENDS, Prover
from symbounds.search.refute.hunt import Hunt
from symbounds.syntax import show

if TYPE_CHECKING:
    from symbounds.search.models.hunt import ModelHunt

# The hunt for a counterexample has a first look, a share of the prover's time, and early on a second share.
_FIRST_LOOK, _SHARE = 0.02, 0.2
_EARLY_SHARE, _EARLY_SECONDS = 0.3, 0.3
_FIRST_DESCENT = 0.05  # seconds
_QUICK_EFFORTS = 2  # of the hunt for a point, which come before the hunt for a model
_GREATEST_EFFORT = 4
_FEASIBILITY_SECONDS = 1


def is_beyond_numbers(statement: Statement) -> bool:
    return bool(statement.laws) or any(
        term.sort != REAL or term.op in ("entry", *CONDITIONS, *BINDERS) and term.op not in ITERATED
        for term in subterms(*sides(statement.conclusions + statement.given))
    )


class _Refuted(Exception):
    """The hunt has found something, so the prover is to stop."""


class BinderSearch:
    """The prover leads, and pauses at its goals to let the hunt catch up. So neither loses any work."""

    def __init__(
        self,
        statement: Statement,
        lemmas: Sequence[Available],
        assumptions: Mapping[str, Statement],
        hints: Hints,
    ) -> None:
        self.statement, self.lemmas, self.assumptions, self.hints = statement, lemmas, assumptions, hints
        self.reasoner = GuidedReasoner(lemmas, assumptions, hints)
        self.proofs: dict[Sequent, Proof] = {}
        self.budget, self.cutoffs = 1, 0
        self.hunt: ModelHunt | None = None
        self.proved: Evidence | None = None
        self._refutations: list[Evidence] = []

    def candidates(self) -> Iterator[Evidence]:
        """Evidence for the kernel to judge. It ends when more effort would change nothing."""
        steps = self._hunting()
        pause = self.reasoner.scalar.meanwhile = self._pacing(steps)
        while True:
            with suppress(_Refuted):
                pause()
                self.proved = self._proof()
                break
            yield from self._refutations
        if self.proved:
            yield from self._with_example(self.proved)
        else:
            yield from chain.from_iterable(steps)

    def _hunting(self) -> Iterator[list[Evidence]]:
        """What each short step of the hunt finds."""
        points = _scalar_hunts(self.statement, self.hints)
        yield from islice(points, _QUICK_EFFORTS)
        from symbounds.search.models.hunt import ModelHunt  # it needs NumPy

        self.hunt = ModelHunt(self.statement, refuting=True)
        while not self.hunt.is_exhausted:
            yield list(self.hunt.refutations(0))
        yield from points

    def _pacing(self, steps: Iterator[list[Evidence]]) -> Callable[[], None]:
        started, hunted = time.monotonic(), 0.0

        def pause() -> None:
            nonlocal hunted
            proving = time.monotonic() - started - hunted
            due = _FIRST_LOOK + _SHARE * proving + min(_EARLY_SHARE * proving, _EARLY_SECONDS)
            while hunted < due and (found := next(steps, None)) is not None:
                hunted, self._refutations = time.monotonic() - started - proving, found
                if found:
                    raise _Refuted

        return pause

    def _proof(self) -> Evidence | None:
        """Ever deeper. After an interruption it goes on at the budget that it had reached."""
        unsaid = [link for link in existence(self.statement) if link not in self.statement.given]
        sequents = obligations(replace(self.statement, given=(*self.statement.given, *unsaid)))
        while True:
            with suppress(*DEAD_ENDS):
                for sequent in sequents:
                    if sequent not in self.proofs:
                        self.proofs[sequent] = self.reasoner.solve(sequent, self.budget)
                return self._evidence(tuple([self.proofs[sequent] for sequent in sequents]), unsaid)
            if self.reasoner.cutoffs == self.cutoffs:
                return None
            self.budget, self.cutoffs = self.budget + 1, self.reasoner.cutoffs

    def _with_example(self, evidence: Evidence) -> Iterator[Evidence]:
        """A proof that leans on what was left unsaid counts only if all its hypotheses can hold."""
        if evidence.statement.given == self.statement.given:
            yield evidence
            return
        from symbounds.search.models.hunt import ModelHunt

        if model := ModelHunt(evidence.statement, refuting=False).turn(math.inf):
            yield replace(evidence, model=model)

    def _evidence(self, proofs: tuple[Proof, ...], unsaid: list[Relation]) -> Evidence:
        """The proofs, assuming that as little exists as they allow."""

        def assuming(links: list[Relation]) -> Evidence:
            statement = replace(self.statement, given=(*self.statement.given, *links))
            return Evidence(statement, proofs, cited_in(proofs, self.assumptions))

        if not any(isinstance(step, Exists) for step in steps_of(proofs)):
            return assuming([])
        for link in list(unsaid):
            with suppress(Rejected):
                accept(assuming(fewer := [other for other in unsaid if other != link]))
                unsaid = fewer
        return assuming(unsaid)

    def account(self) -> str:
        """What was found, and what might help."""
        if self.proved and self.proved.statement.given == self.statement.given:
            return "A proof was found, but the kernel did not accept it."
        if self.proved:
            assumed = " and ".join(map(show, self.proved.statement.given[len(self.statement.given) :]))
            return (
                f"The claim follows if {assumed}, but no example was found that meets this and the"
                " hypotheses, so they may contradict each other."
            )
        if self.hunt is None or not any(self.hunt.tried.values()):
            return "A step proved first as a lemma may help."
        if self.statement.given and not self.hunt.is_satisfiable:
            return "No small example that satisfies the hypotheses was found: check them."
        if self.hunt.unconfirmed:
            return "In floating point it seemed to fail, but no exact counterexample was confirmed."
        return "No small counterexample was found. A step proved first as a lemma may help."


def _scalar_hunts(statement: Statement, hints: Hints) -> Iterator[list[Evidence]]:
    """The hunts for a point, each with more effort, if the statement is about numbers and conditions."""
    terms = subterms(*sides(statement.conclusions + statement.given))
    if any(
        term.sort != REAL or term.op == "entry" or term.op in BINDERS and term.op not in ITERATED
        for term in terms
    ):
        return
    with suppress(*DEAD_ENDS):
        hunt, hinted = Hunt(statement), dict(hints.witness)
        witness = hinted if hinted and hunt.witnesses.confirms(hinted) else hunt.quick()
        effort, seconds = 1, _FIRST_DESCENT
        while True:
            yield [] if witness is None else [Evidence(statement, witness=tuple(sorted(witness.items())))]
            if effort > _GREATEST_EFFORT:
                return
            witness, seconds = None, 2 * seconds  # a descent cannot pause, so it starts again with more time
            with suppress(OutOfTime), time_limit(seconds):
                witness, effort = hunt.deep(effort), effort + 1
            check_time()


def hypotheses_status(statement: Statement) -> str:
    """As for numbers: "satisfiable", "contradictory" or "unseen"."""
    from symbounds.search.models.hunt import seems_satisfiable

    if not statement.given:
        return "satisfiable"
    with suppress(OutOfTime), time_limit(_FEASIBILITY_SECONDS):
        if seems_satisfiable(statement):
            return "satisfiable"
    with suppress(OutOfTime, *DEAD_ENDS), time_limit(_FEASIBILITY_SECONDS):
        absurd = Sequent(tuple(statement.premises()), statement.integers, ABSURD)
        check(absurd, Reasoner(Prover()).solve(absurd, 2))
        return "contradictory"
    return "unseen"
