"""Verdicts on claims of the form A <~ B, each made from a verdict on the statement that settles it."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import import_module

from symbounds.kernel.limits import OutOfTime, Undecided, time_limit
from symbounds.kernel.rules import Rejected, require
from symbounds.kernel.statements import Statement
from symbounds.kernel.terms import Term
from symbounds.proving.certificates import Certificate
from symbounds.proving.decide import INTERNAL_FAULT, Lemma, assumptions_of, replay
from symbounds.proving.orders import Order, Settled
from symbounds.proving.verdicts import Verdict
from symbounds.syntax import misreading, show

_SEARCH = "symbounds.deriving.asymptotics.orders"  # a later package, so it is loaded by name


def replay_order(
    certificate: Certificate, order: Order | None = None, cited: Mapping[str, Statement] | None = None
) -> Verdict:
    """What the certificate establishes about its order claim, which must be `order` if that is given.

    With `cited`, it may assume no more than that.
    """
    settled = certificate._settled
    try:
        if settled is None:
            raise Rejected(f"it is about {show(certificate._evidence.statement)}, and not about {order}")
        order = order or settled.order
        require(not (cause := misreading([order.shape], sequences_declared=True)), str(cause))
        statement = order.settling(settled.answer)
    except (Rejected, Undecided) as error:
        return Verdict(
            status="rejected", statement=str(order), reason=f"The certificate is rejected: {error}."
        )
    verdict = replay(
        certificate, statement, dict(certificate._evidence.assumptions) if cited is None else cited
    )
    if verdict.status != "proved" or verdict.certificate is None:
        reason = (
            verdict.reason if verdict.status == "rejected" else "The certificate is rejected: it is no proof."
        )
        if str(order) != str(settled.order):
            reason = f"The certificate is rejected: it is about {settled.order}, and not about this claim."
        return Verdict(status="rejected", statement=str(order), reason=reason, seconds=verdict.seconds)
    kept = Certificate(verdict.certificate._evidence, Settled(order, settled.answer))
    verdict = replace(verdict, certificate=kept, _order=order)
    if isinstance(settled.answer, Term):
        return replace(verdict, constant=show(settled.answer))
    parameter, start, values = settled.answer
    return replace(
        verdict,
        status="refuted",
        statement=str(order),
        reason=f"No positive constant will do. For every {parameter} >= {show(start)} the hypotheses hold "
        f"there, and the size of the left side exceeds {parameter} times the right.",
        witness={name: show(values[name]) for name in sorted(values)},
        parameter=parameter,
        start=show(start),
        _statement=None,
        _point=values,
    )


def decide_order(order: Order, *, timeout: float = 10, lemmas: Sequence[Lemma] = ()) -> Verdict:
    started, search = time.perf_counter(), import_module(_SEARCH).OrderSearch(order, lemmas)
    cited = dict(pair for lemma in lemmas for pair in assumptions_of(lemma))
    verdict, limit = None, "The search has nothing left to try"
    try:
        with time_limit(timeout):
            for evidence, answer in search.candidates():
                verdict = replay_order(Certificate(evidence, Settled(order, answer)), order, cited)
                if verdict.status != "rejected":
                    break
    except OutOfTime:
        limit = f"The time limit of {timeout:g} s was reached"
    except Exception as error:  # the search is untrusted, so a fault in it costs a verdict and no more
        limit = f"{INTERNAL_FAULT} ({type(error).__name__})"
    if verdict is None or verdict.status == "rejected":
        reason = f"Neither proved nor refuted. {limit}. {search.account}".strip()
        verdict = Verdict(status="unknown", statement=str(order), reason=reason, _order=order)
    return replace(verdict, seconds=time.perf_counter() - started)
