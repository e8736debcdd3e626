"""An audit's job for a claim that asks for a derivation."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from symbounds.deriving.requests import Request
from symbounds.deriving.results import Derivation
from symbounds.kernel.rules import Rejected
from symbounds.ledger.jobs import VerdictJob, spelt
from symbounds.ledger.store import Damaged
from symbounds.proving.decide import replay


class DerivationJob(VerdictJob):
    result: Derivation | None = None

    @property
    def _request(self) -> Request:
        assert self.entry.request is not None
        return self.entry.request

    def _inputs(self) -> list[object]:
        return [spelt(self._request.shape), *[v for k, v in vars(self._request).items() if k != "shape"]]

    def recall(self) -> bool:
        # The last three are how an answer of the wrong shape shows.
        with suppress(Damaged, Rejected, KeyError, TypeError, ValueError):
            answer = self.store.answer(self.name, repr(self._inputs()))
            if answer and (certificate := self.store.certificate(self.name)):
                self._show(self._request.recalled(answer, replay(certificate)))
        return self.result is not None

    def search(self) -> Callable[[], Any]:
        return partial(self._request.answered, self.timeout)

    def accept(self, result: Any) -> None:
        self._remember("unknown" if result.verdict is None else "proved", result.reason)
        if result.verdict is None:
            self.give_up(result.reason)
        else:
            self._show(result)
            self.store.put_certificate(self.name, result.certificate)
            self.store.put_answer(self.name, repr(self._inputs()), result._answer())

    def _show(self, result: Derivation) -> None:
        assert result.verdict is not None
        self.result = result
        self._take(result.verdict, None)
