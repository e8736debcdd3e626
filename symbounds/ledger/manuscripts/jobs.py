"""What an audit asks about a link. A job is named by its statement, so lines may move."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar

from symbounds.kernel.statements import Statement
from symbounds.ledger.claims.read import DEFAULT_TIMEOUT
from symbounds.ledger.jobs import Job, spelt
from symbounds.ledger.manuscripts.conditions import MAX_CONDITIONS, Conditions, added_in, extended
from symbounds.ledger.manuscripts.statements import denials
from symbounds.ledger.store import CertificateStore, Damaged, content_name
from symbounds.proving import Certificate, Verdict
from symbounds.proving.decide import replay

_SHARED_SECONDS, _LEAST_SHARE, _MOST_SHARE = 60, 0.1, 2
_CONSISTENCY_SECONDS = 4
_MOST_STRETCH = 4  # of a time that the caller did not set, on a busy machine
_TIDYING_SECONDS = 3  # beyond a search, for an example of the hypotheses and a last replay


class FullJob(Job):
    """Whether a statement is true."""

    FAILURE = "+unknown"
    KIND = "check"
    SECONDS: ClassVar[float] = DEFAULT_TIMEOUT

    def __init__(self, statement: Statement, store: CertificateStore, timeout: float | None) -> None:
        super().__init__(content_name(self.KIND, repr(spelt(statement))), store, timeout or self.SECONDS)
        self.statement, self.stretch = statement, 1 if timeout else _MOST_STRETCH
        self.verdict: Verdict | None = None
        self.added: Conditions = ()
        self.reason = ""

    @property
    def status(self) -> str:
        return "unknown" if self.verdict is None else self.verdict.status

    @property
    def limit(self) -> float:
        return self.stretch * self.timeout + _TIDYING_SECONDS

    def recall(self) -> bool:
        with suppress(Damaged):
            if certificate := self.store.certificate(self.name):
                self._take(replay(certificate, self._proved_by(certificate)))
        return self.verdict is not None

    def _proved_by(self, certificate: Certificate) -> Statement:
        """What the certificate has to be about."""
        return self.statement

    def search(self) -> Callable[[], Any]:
        from symbounds.ledger.manuscripts.search import fairly  # it needs NumPy

        return partial(fairly, self._task(), self.timeout, self.stretch)

    def _task(self) -> Callable[[float], Verdict]:
        from symbounds.ledger.manuscripts.search import search_fully

        return partial(search_fully, self.statement)

    def accept(self, result: Verdict) -> None:
        self._take(result)
        self._remember(self.status if self._is_settled else "unknown", self.reason)
        if self.verdict is not None and self.verdict.certificate is not None:
            self.store.put_certificate(self.name, self.verdict.certificate)

    @property
    def _is_settled(self) -> bool:
        """Whether no longer search could add anything."""
        return self.status != "unknown"

    def _take(self, verdict: Verdict) -> None:
        self.reason = verdict.reason
        if verdict.status in ("proved", "refuted"):
            self.verdict = verdict

    def give_up(self, reason: str) -> None:
        self.reason = reason

    def _inputs(self) -> list[object]:
        return [spelt(self.statement)]


class ConsistencyJob(FullJob):
    """Whether some hypotheses imply 0 >= 1. A refutation is an example of them."""

    KIND = "given"
    SECONDS = _CONSISTENCY_SECONDS

    def _proved_by(self, certificate: Certificate) -> Statement:
        conclusions = certificate._evidence.statement.conclusions
        return next(
            (goal for goal in denials(self.statement) if goal.conclusions == conclusions), self.statement
        )

    def _task(self) -> Callable[[float], Verdict]:
        from symbounds.ledger.manuscripts.search import search_contradiction

        return partial(search_contradiction, self.statement)


class Allowance:
    """The seconds that the short searches of one run share."""

    def __init__(self) -> None:
        self.jobs: set[str] = set()  # those that may need a search

    @property
    def share(self) -> float:
        return min(max(_SHARED_SECONDS / max(len(self.jobs), 1), _LEAST_SHARE), _MOST_SHARE)


class ShortJob(FullJob):
    """Whether a link that is not marked is true, perhaps under a few more conditions."""

    KIND = "link"
    SECONDS = _MOST_SHARE

    def __init__(
        self,
        statement: Statement,
        store: CertificateStore,
        timeout: float | None,
        allowance: Allowance,
        unknown_parts: Collection[str],
    ) -> None:
        super().__init__(statement, store, timeout)
        self.shared, self.unknown_parts = None if timeout else allowance, unknown_parts
        allowance.jobs.add(self.name)

    @property
    def limit(self) -> float:
        return super().limit + self.stretch * self.timeout  # it takes as long again to weaken the conditions

    @property
    def _is_settled(self) -> bool:
        return self.status == "proved"

    def recall(self) -> bool:
        """A kept counterexample is only a hint, so it answers together with the record of its search."""
        is_answered = super().recall() and self._is_settled or self.failed_before()
        if is_answered and self.shared:
            self.shared.jobs.discard(self.name)
        return is_answered

    def _proved_by(self, certificate: Certificate) -> Statement:
        return extended(self.statement, self._added_in(certificate))

    def _added_in(self, certificate: Certificate | None) -> Conditions:
        """Conditions count only in a proof that has an example of them."""
        evidence = certificate and certificate._evidence
        if not evidence or evidence.refutes or evidence.model is None:
            return ()
        added = added_in(evidence.statement, self.statement)
        return added if len(added) <= MAX_CONDITIONS else ()

    def _take(self, verdict: Verdict) -> None:
        super()._take(verdict)
        self.added = self._added_in(self.verdict.certificate) if self.verdict is not None else ()

    def search(self) -> Callable[[], Any]:
        self.timeout = self.shared.share if self.shared else self.timeout
        return super().search()

    def _task(self) -> Callable[[float], Verdict]:
        from symbounds.ledger.manuscripts.search import search_briefly

        return partial(search_briefly, self.statement, unknown_parts=self.unknown_parts)

    @property
    def _allotted(self) -> float:
        """A share changes with the number of links, which is no reason to search them all again."""
        return 0.0 if self.shared else self.timeout
