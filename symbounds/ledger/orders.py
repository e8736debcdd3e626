"""An audit's job for a claim of the form A <~ B."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from symbounds.kernel.statements import Statement
from symbounds.ledger.inlining import inlined
from symbounds.ledger.jobs import VerdictJob
from symbounds.proving import Certificate, Verdict
from symbounds.proving.orders import Order
from symbounds.proving.settling import decide_order, replay_order


class OrderJob(VerdictJob):
    @property
    def _order(self) -> Order:
        assert self.entry.order is not None
        return self.entry.order

    @property
    def _statement(self) -> Statement:
        """It only tells which lemmas apply, and whether the claim has changed."""
        return self._order.shape

    def _replayed(self, certificate: Certificate) -> Verdict:
        whole = inlined(certificate, self._proved())
        return replay_order(Certificate(whole._evidence, certificate._settled), self._order, self._cited())

    def _inputs(self) -> list[object]:
        return [*super()._inputs(), "<~", sorted(self._order.fixed)]

    def search(self) -> Callable[[], Any]:
        return partial(decide_order, self._order, timeout=self.timeout, lemmas=self._lemmas())
