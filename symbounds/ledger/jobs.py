"""The two things that an audit asks about a claim: its verdict, and its best constant.

Each is answered from what was kept if that replays, and by a search otherwise.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import version
from typing import Any, ClassVar

from symbounds.errors import option
from symbounds.kernel.checker import steps_of
from symbounds.kernel.evidence import applies
from symbounds.kernel.function_rules import Specialize
from symbounds.kernel.rules import Use
from symbounds.kernel.statements import Statement
from symbounds.ledger.claims.model import Check, ClaimsFile, Entry, Sharpening
from symbounds.ledger.inlining import inlined
from symbounds.ledger.store import CertificateStore, Damaged
from symbounds.proving import Certificate, Sharpened, Verdict
from symbounds.proving.decide import Lemma, decide, replay
from symbounds.proving.sharpening import replay_sharpened, sharpen_statement
from symbounds.syntax import show

GRACE_SECONDS = 0.7  # a search keeps to its own time, and is killed if it overruns by this much
SHARPEN_TIME_FACTOR = 6  # sharpening decides the claim at several values
# Were each certificate to hold all the proofs before it, a chain of claims would cost its length squared.
# So a lemma that rests on this many others in a row is only named, and its proof is put back on reading.
MAX_HELD_DEPTH = 12


class Job(ABC):
    """One thing to find out about a claim, once the jobs in `needs` are answered."""

    FAILURE: ClassVar[str]  # names the kept record of a search that gave nothing

    def __init__(self, name: str, store: CertificateStore, timeout: float) -> None:
        self.name, self.store, self.timeout = name, store, timeout
        self.needs: list[VerdictJob] = []
        self.searched = False
        self.notes: list[str] = []

    @property
    def is_searchable(self) -> bool:
        return True

    @property
    def limit(self) -> float:
        """The seconds after which its search is killed."""
        return self.timeout + GRACE_SECONDS

    @property
    def _allotted(self) -> float:
        """A search that failed is made again if this has changed."""
        return self.timeout

    @abstractmethod
    def recall(self) -> bool:
        """Answer without a search, if that can be done. `needs` are answered first."""

    @abstractmethod
    def search(self) -> Callable[[], Any]:
        """The task for a worker, once `needs` are answered."""

    @abstractmethod
    def accept(self, result: Any) -> None: ...

    @abstractmethod
    def give_up(self, reason: str) -> None: ...

    @abstractmethod
    def _inputs(self) -> list[object]:
        """What the search is given, in a form whose repr is the same in every run."""

    def failed_before(self) -> bool:
        """Answer unknown if this very search was made in an earlier run, and gave nothing."""
        reason = self.store.failure(self.name, self.FAILURE, self._attempt())
        if reason is not None:
            self.give_up(reason)
            search = option("search", True)
            self.notes.append(f"The unknown is from an earlier run. {search} or another timeout tries again.")
        return reason is not None

    def time_out(self) -> None:
        reason = f"The time limit of {self.timeout:g} s was reached, and the search was stopped."
        self.give_up(reason)
        self._remember("unknown", reason)

    def _remember(self, status: str, reason: str) -> None:
        if status == "unknown":
            self.store.put_failure(self.name, self.FAILURE, self._attempt(), reason)
        else:
            self.store.forget_failure(self.name, self.FAILURE)

    def _attempt(self) -> str:
        """The release is part of it, since a later search may succeed."""
        return repr((_release(), float(self._allotted), self._inputs()))


class VerdictJob(Job):
    """Whether the claim is true."""

    FAILURE = "+unknown"

    def __init__(
        self,
        entry: Entry,
        file: ClaimsFile,
        store: CertificateStore,
        timeout: float,
        earlier: Mapping[str, VerdictJob],
    ) -> None:
        super().__init__(entry.id, store, timeout)
        self.entry, self.file = entry, file
        self.needs = [earlier[name] for name in entry.uses]
        self.verdict: Verdict | None = None
        self.status, self.reason = "unknown", ""
        self.depth = 0  # the length of the longest chain of claims that its proof really uses

    @property
    def is_searchable(self) -> bool:
        return self.entry.expected not in ("cited", "tested")

    @property
    def _statement(self) -> Statement:
        assert self.entry.statement is not None
        return self.entry.statement

    def recall(self) -> bool:
        if self.entry.expected == "tested":
            assert self.entry.check is not None
            self._test(self.entry.check)
        elif self.entry.expected == "cited":
            self.status, self.reason = "cited", self.entry.basis
        else:
            return self._replay()
        return True

    def _test(self, check: Check) -> None:
        outcomes = list(check())
        if outcomes and all(outcomes):
            self.status, self.reason = "tested", self.entry.basis
        else:
            self.reason = (
                f"The check fails in {outcomes.count(False)} of {len(outcomes)} cases: {self.entry.basis}"
            )

    def _replay(self) -> bool:
        try:
            certificate = self.store.certificate(self.entry.id)
        except Damaged:
            self.notes.append("Its kept certificate was damaged, so it was searched again.")
            return False
        if certificate is None:
            return False
        verdict = self._replayed(certificate)
        if verdict.status == "rejected":
            return False
        self._take(verdict, certificate)
        return True

    def _replayed(self, certificate: Certificate) -> Verdict:
        whole = inlined(certificate, self._proved())
        return replay(whole, self._statement, self._cited() if whole._evidence.assumptions else {})

    def _proved(self) -> dict[str, Certificate]:
        """The certificates of the proved claims that it uses."""
        verdicts = {used.entry.id: used.verdict for used in self.needs if used.status == "proved"}
        return {name: v.certificate for name, v in verdicts.items() if v is not None and v.certificate}

    def _cited(self) -> dict[str, Statement]:
        """All that the claim may assume: the citations that it uses, directly or not."""
        used = [self.file.entries[name] for name in self.file.needed_by(self.entry.uses)]
        return {entry.id: entry.statement for entry in used if entry.expected == "cited" and entry.statement}

    def _lemmas(self) -> list[Lemma]:
        return [
            used._as_lemma_of(self._statement) for used in self.needs if used.status in ("proved", "cited")
        ]

    def _as_lemma_of(self, user: Statement) -> Lemma:
        certificate = None if self.verdict is None else self.verdict.certificate
        if certificate is not None and self.depth >= MAX_HELD_DEPTH and applies(self._statement, user):
            return Lemma(self.entry.id, certificate._evidence.statement, None)
        return Lemma(self.entry.id, self._statement, certificate)

    def _inputs(self) -> list[object]:
        return [
            spelt(self._statement),
            *[spelt(lemma.statement) for lemma in self._lemmas()],
            self.entry.hints,
        ]

    def search(self) -> Callable[[], Any]:
        return partial(
            decide, self._statement, timeout=self.timeout, lemmas=self._lemmas(), hints=self.entry.hints
        )

    def accept(self, result: Verdict) -> None:
        kept = result.certificate
        if kept is not None and not self._proved().keys().isdisjoint(result.assumes):
            result = replace(self._replayed(kept), seconds=result.seconds)
            if result.status == "rejected":
                self.give_up(result.reason)
                return
        self._take(result, kept)
        self._remember(result.status, result.reason)
        if kept is not None:
            self.store.put_certificate(self.entry.id, kept)

    def give_up(self, reason: str) -> None:
        self.reason = reason

    def _take(self, verdict: Verdict, kept: Certificate | None) -> None:
        self.verdict, self.status, self.reason = verdict, verdict.status, verdict.reason
        self.notes += verdict.notes
        if kept is not None and self.needs:
            steps = steps_of(kept._evidence.proofs)
            applied = {step.lemma for step in steps if isinstance(step, Use | Specialize)}
            depths = {used.entry.id: used.depth for used in self.needs}
            for name, lemma in self._proved().items():
                if applied.intersection(lemma._evidence.statement.sequents()):
                    self.depth = max(self.depth, depths[name] + 1)


class SharpestJob(Job):
    """The best value of the claim's constant."""

    FAILURE = "+unsharp"

    def __init__(self, entry: Entry, asked: Sharpening, store: CertificateStore, timeout: float) -> None:
        super().__init__(entry.id, store, timeout * SHARPEN_TIME_FACTOR)
        self.entry, self.asked = entry, asked
        self.best: Sharpened | None = None

    def recall(self) -> bool:
        try:
            certificates = self.store.sharpest(self.entry.id, self.asked.digits)
        except Damaged:
            self.notes.append(
                f"The kept certificates for {self.asked.constant} were damaged, and searched again."
            )
            return False
        if certificates:
            self.best = replay_sharpened(self.asked.statement, self.asked.constant, certificates)
        return self.best is not None

    def search(self) -> Callable[[], Any]:
        asked = self.asked
        return partial(
            sharpen_statement, asked.statement, asked.constant, digits=asked.digits, timeout=self.timeout
        )

    def _inputs(self) -> list[object]:
        return [spelt(self.asked.statement), self.asked.constant, self.asked.digits]

    def accept(self, result: Sharpened) -> None:
        self.best = result
        self._remember(result.status, result.reason)
        if result.certificates:
            self.store.put_sharpest(self.entry.id, self.asked.digits, result.certificates)

    def give_up(self, reason: str) -> None:
        statement = show(self.asked.statement)
        self.best = Sharpened(
            status="unknown", constant=self.asked.constant, statement=statement, reason=reason
        )


def spelt(statement: Statement) -> object:
    """The statement with its sets in order."""
    return (
        statement.conclusions,
        statement.given,
        sorted(statement.integers),
        list(map(spelt, statement.laws)),
    )


@cache
def _release() -> str:
    return version("symbounds")
