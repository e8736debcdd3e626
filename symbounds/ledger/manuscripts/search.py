"""The searches that a worker makes for a link: a full one, or a short one that may add conditions."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace

from symbounds.kernel.evidence import Evidence, accept
from symbounds.kernel.expansion import Model
from symbounds.kernel.limits import OutOfTime, seconds_left, time_limit
from symbounds.kernel.rules import Rejected
from symbounds.kernel.statements import Statement
from symbounds.ledger.manuscripts.conditions import (
    MAX_CONDITIONS,
    Conditions,
    extended,
    separates,
    trials,
    would_be_assumed,
)
from symbounds.ledger.manuscripts.statements import denials
from symbounds.proving import Certificate, Verdict
from symbounds.proving.decide import decide, replay
from symbounds.search.binders.schedule import is_beyond_numbers
from symbounds.search.models.hunt import ModelHunt
from symbounds.search.prove.prover import DEAD_ENDS
from symbounds.search.refute.hunt import Hunt
from symbounds.syntax import show

_TEST_SHARE = 0.25  # of the time left, for one look for a model
_FIRST_STEPS = 12  # of that look; a counterexample to a link is nearly always tiny
_EXAMPLE_SECONDS = 0.2
_SPENT = {"clock": 0.01, "processor": 0.01}  # seconds, on the searches of this process


def fairly(search: Callable[[float], Verdict], seconds: float, stretch: float) -> Verdict:
    """Gives a search these seconds of the processor, if that takes at most `stretch` times as long.

    Its failure is remembered, so that should not depend on how busy the machine was.
    """
    started, used = time.monotonic(), time.thread_time()
    load = round(_SPENT["clock"] / _SPENT["processor"], 1)
    verdict = search(min(max(load, 1), stretch) * seconds)
    _SPENT["clock"] += time.monotonic() - started
    _SPENT["processor"] += time.thread_time() - used
    return verdict


def search_fully(statement: Statement, seconds: float) -> Verdict:
    """A proof comes with an example of its hypotheses if one is near, so that later runs need not look."""
    verdict = decide(statement, timeout=seconds)
    if verdict.status != "proved" or verdict.certificate is None:
        return verdict
    return replace(replay(_with_example(verdict.certificate._evidence), statement), seconds=verdict.seconds)


def search_contradiction(absurdity: Statement, seconds: float) -> Verdict:
    """A prover needs a goal to work back from, so the denial of each hypothesis is tried as one."""
    verdict, goals = decide(absurdity, timeout=seconds / 2), denials(absurdity)
    for goal in goals:
        if verdict.status == "unknown":
            verdict = decide(goal, timeout=seconds / 2 / len(goals))
    return verdict


def search_briefly(statement: Statement, seconds: float, unknown_parts: Collection[str]) -> Verdict:
    """A proof, perhaps of the statement with conditions added. Failing that, a counterexample or unknown."""
    search = _ShortSearch(statement)
    with suppress(OutOfTime), time_limit(seconds):
        search.prove(unknown_parts)
    if search.proof is not None:
        with suppress(OutOfTime), time_limit(seconds):
            search.weaken(searching=False)
            search.weaken(searching=True)
        if len(search.added) <= MAX_CONDITIONS:
            return replay(_with_example(search.proof), extended(statement, search.added))
    if search.counterexamples:
        # The last meets the most conditions. Any says more than one that divides by zero.
        hints = [replace(found, statement=statement) for found in reversed(search.counterexamples)]
        return replay(Certificate(min(hints, key=_is_undefined)), statement)
    return Verdict(status="unknown", statement=show(statement), reason="A short search settled nothing.")


class _ShortSearch:
    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.counterexamples: list[Evidence] = []
        self.proof: Evidence | None = None
        self.added: Conditions = ()  # what the proof needs

    def prove(self, unknown_parts: Collection[str]) -> None:
        """Under the first set of conditions that can hold and that no counterexample meets."""
        for added in trials(self.statement, unknown_parts):
            trial = extended(self.statement, added)
            is_false = self._is_false(trial)  # in any case, for a better hint
            if added and would_be_assumed(self.statement):
                return
            if is_false or added and separates(trial):
                continue
            example = _example(trial, _TEST_SHARE * seconds_left()) if added else None
            if added and example is None:
                continue
            evidence = self._decide(trial, seconds_left())
            if evidence is None:
                return
            if not evidence.refutes:
                self.proof, self.added = replace(evidence, model=evidence.model or example), added
                return

    def weaken(self, *, searching: bool) -> None:
        """Drops or loosens each condition where the proof still holds or, if `searching`, another does."""
        for condition in reversed(self.added):
            place = self.added.index(condition)
            for instead in [(), *[(weaker,) for weaker in condition.weaker()]]:
                added = (*self.added[:place], *instead, *self.added[place + 1 :])
                if proof := self._searched(added) if searching else self._adapted(added):
                    self.proof, self.added = proof, added
                    break

    def _adapted(self, added: Conditions) -> Evidence | None:
        assert self.proof is not None
        stated, trial = extended(self.statement, self.added), extended(self.statement, added)
        unsaid = [link for link in self.proof.statement.given if link not in stated.given]
        evidence = replace(self.proof, statement=replace(trial, given=(*trial.given, *unsaid)))
        return evidence if _is_accepted(evidence) else None

    def _searched(self, added: Conditions) -> Evidence | None:
        assert self.proof is not None
        trial = extended(self.statement, added)
        evidence = None if self._is_false(trial) else self._decide(trial, seconds_left() / 2)
        if evidence is None or evidence.refutes:
            return None
        return replace(evidence, model=evidence.model or self.proof.model)

    def _is_false(self, trial: Statement) -> bool:
        """By a counterexample that is known already, or by a look at the simplest points."""
        if any(_is_accepted(replace(known, statement=trial)) for known in self.counterexamples):
            return True
        if found := _simplest_counterexample(trial):
            self.counterexamples.append(found)
        return found is not None

    def _decide(self, trial: Statement, seconds: float) -> Evidence | None:
        certificate = None
        with suppress(OutOfTime), time_limit(seconds):  # leaves no time for explaining an unknown
            certificate = decide(trial, timeout=seconds).certificate
        if certificate is not None and certificate._evidence.refutes:
            self.counterexamples.append(certificate._evidence)
        return certificate._evidence if certificate else None


def _simplest_counterexample(statement: Statement) -> Evidence | None:
    with suppress(OutOfTime, *DEAD_ENDS):
        if not is_beyond_numbers(statement):
            witness = Hunt(statement).quick()
            return None if witness is None else Evidence(statement, witness=tuple(sorted(witness.items())))
        with time_limit(_TEST_SHARE * seconds_left()):
            hunt = ModelHunt(statement, refuting=True)
            return next((evidence for _ in range(_FIRST_STEPS) for evidence in hunt.refutations(0)), None)
    return None


def _example(statement: Statement, seconds: float) -> Model | None:
    """Values at which the kernel finds all the hypotheses true."""
    with suppress(OutOfTime, *DEAD_ENDS), time_limit(seconds):
        return ModelHunt(statement, refuting=False).turn(seconds)
    return None


def _with_example(proof: Evidence) -> Certificate:
    if proof.model is None and proof.statement.given:
        proof = replace(proof, model=_example(proof.statement, _EXAMPLE_SECONDS))
    return Certificate(proof)


def _is_undefined(counterexample: Evidence) -> bool:
    failure = accept(counterexample)
    return failure is not None and failure.undefined is not None


def _is_accepted(evidence: Evidence) -> bool:
    with suppress(Rejected):
        accept(evidence)
        return True
    return False
