"""The two things that an audit asks about a claim: its verdict, and its best constant.

Each is answered from what was kept if that replays, and by a search otherwise.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cache, partial
from importlib.metadata import version
from typing import Any, ClassVar

from symbounds.kernel.statements import Statement
from symbounds.ledger.claims.model import Check, ClaimsFile, Entry, Sharpening
from symbounds.ledger.store import CertificateStore, Damaged
from symbounds.proving import Sharpened, Verdict
from symbounds.proving.decide import Lemma, decide, replay
from symbounds.proving.sharpening import replay_sharpened, sharpen_statement
from symbounds.syntax import show

SHARPEN_TIME_FACTOR = 6  # sharpening decides the claim at several values


class Job(ABC):
    FAILURE: ClassVar[str]  # names the kept record of a search that gave nothing

    def __init__(self, entry: Entry, store: CertificateStore, timeout: float) -> None:
        self.entry, self.store, self.timeout = entry, store, timeout
        self.needs: list[VerdictJob] = []
        self.searched = False
        self.notes: list[str] = []

    @property
    def is_searchable(self) -> bool:
        return self.entry.expected not in ("cited", "tested")

    @abstractmethod
    def recall(self) -> bool:
        """Answer without a search, if that can be done."""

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
        reason = self.store.failure(self.entry.id, self.FAILURE, self._attempt())
        if reason is not None:
            self.give_up(reason)
            self.notes.append("The unknown is from an earlier run. --search or another timeout tries again.")
        return reason is not None

    def time_out(self) -> None:
        reason = f"The time limit of {self.timeout:g} s was reached, and the search was stopped."
        self.give_up(reason)
        self._remember("unknown", reason)

    def _remember(self, status: str, reason: str) -> None:
        if status == "unknown":
            self.store.put_failure(self.entry.id, self.FAILURE, self._attempt(), reason)
        else:
            self.store.forget_failure(self.entry.id, self.FAILURE)

    def _attempt(self) -> str:
        return repr((_release(), float(self.timeout), self._inputs()))


class VerdictJob(Job):
    FAILURE = "+unknown"

    def __init__(
        self,
        entry: Entry,
        file: ClaimsFile,
        store: CertificateStore,
        timeout: float,
        earlier: Mapping[str, VerdictJob],
    ) -> None:
        super().__init__(entry, store, timeout)
        self.file = file
        self.needs = [earlier[name] for name in entry.uses]
        self.verdict: Verdict | None = None
        self.status, self.reason = "unknown", ""

    @property
    def _statement(self) -> Statement:
        assert self.entry.statement is not None
        return self.entry.statement

    def recall(self) -> bool:
        if self.entry.check is not None:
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
        verdict = replay(
            certificate, self._statement, self._cited() if certificate._evidence.assumptions else {}
        )
        if verdict.status == "rejected":
            return False
        self._take(verdict)
        return True

    def _cited(self) -> dict[str, Statement]:
        """All that the claim may assume: the citations that it uses, directly or not."""
        used = [self.file.entries[name] for name in self.file.needed_by(self.entry.uses)]
        return {entry.id: entry.statement for entry in used if entry.expected == "cited" and entry.statement}

    def _lemmas(self) -> list[Lemma]:
        return [
            Lemma(used.entry.id, used._statement, None if used.verdict is None else used.verdict.certificate)
            for used in self.needs
            if used.status in ("proved", "cited")
        ]

    def _inputs(self) -> list[object]:
        return [
            _spelt(self._statement),
            *[_spelt(lemma.statement) for lemma in self._lemmas()],
            self.entry.hints,
        ]

    def search(self) -> Callable[[], Any]:
        return partial(
            decide, self._statement, timeout=self.timeout, lemmas=self._lemmas(), hints=self.entry.hints
        )

    def accept(self, result: Verdict) -> None:
        self._take(result)
        self._remember(result.status, result.reason)
        if result.certificate is not None:
            self.store.put_certificate(self.entry.id, result.certificate)

    def give_up(self, reason: str) -> None:
        self.reason = reason

    def _take(self, verdict: Verdict) -> None:
        self.verdict, self.status, self.reason = verdict, verdict.status, verdict.reason
        self.notes += verdict.notes


class SharpestJob(Job):
    FAILURE = "+unsharp"

    def __init__(self, entry: Entry, asked: Sharpening, store: CertificateStore, timeout: float) -> None:
        super().__init__(entry, store, timeout * SHARPEN_TIME_FACTOR)
        self.asked = asked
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
        return [_spelt(self.asked.statement), self.asked.constant, self.asked.digits]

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


def _spelt(statement: Statement) -> object:
    return (
        statement.conclusions,
        statement.given,
        sorted(statement.integers),
        list(map(_spelt, statement.laws)),
    )


@cache
def _release() -> str:
    return version("symbounds")
