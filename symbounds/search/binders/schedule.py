"""One search for a statement about binders, vectors or unknown functions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from symbounds.kernel.binder_rules import Exists
from symbounds.kernel.binders import BINDERS, ITERATED
from symbounds.kernel.checker import steps_of
from symbounds.kernel.evidence import Evidence, accept
from symbounds.kernel.hypotheses import existence, obligations
from symbounds.kernel.rules import Proof, Rejected
from symbounds.kernel.signatures import CONDITIONS
from symbounds.kernel.sorts import REAL
from symbounds.kernel.statements import Relation, Sequent, Statement, sides
from symbounds.kernel.terms import subterms
from symbounds.search.binders.reasoner import Reasoner
from symbounds.search.prove.hints import Available, Hints
from symbounds.search.prove.prover import DEAD_ENDS, Prover


def is_beyond_numbers(statement: Statement) -> bool:
    return not statement.laws and any(
        term.sort != REAL or term.op in ("entry", *CONDITIONS, *BINDERS) and term.op not in ITERATED
        for term in subterms(*sides(statement.conclusions + statement.given))
    )


class BinderSearch:
    def __init__(
        self,
        statement: Statement,
        lemmas: Sequence[Available],
        assumptions: Mapping[str, Statement],
        hints: Hints,
    ) -> None:
        self.statement, self.lemmas, self.assumptions, self.hints = statement, lemmas, assumptions, hints
        self.reasoner = Reasoner(Prover())
        self.proofs: dict[Sequent, Proof] = {}

    def candidates(self) -> Iterator[Evidence]:
        """Evidence for the kernel to judge. It ends when more effort would change nothing."""
        unsaid = [link for link in existence(self.statement) if link not in self.statement.given]
        sequents = obligations(replace(self.statement, given=(*self.statement.given, *unsaid)))
        budget, cutoffs = 1, -1
        while self.reasoner.cutoffs > cutoffs:
            cutoffs = self.reasoner.cutoffs
            with suppress(*DEAD_ENDS):
                for sequent in sequents:
                    if sequent not in self.proofs:
                        self.proofs[sequent] = self.reasoner.solve(sequent, budget)
                yield self._evidence(tuple([self.proofs[sequent] for sequent in sequents]), unsaid)
                return
            budget += 1

    def _evidence(self, proofs: tuple[Proof, ...], unsaid: list[Relation]) -> Evidence:
        """The proofs, assuming that as little exists as they allow."""

        def assuming(links: list[Relation]) -> Evidence:
            return Evidence(replace(self.statement, given=(*self.statement.given, *links)), proofs)

        if not any(isinstance(step, Exists) for step in steps_of(proofs)):
            return assuming([])
        for link in list(unsaid):
            with suppress(Rejected):
                accept(assuming(fewer := [other for other in unsaid if other != link]))
                unsaid = fewer
        return assuming(unsaid)

    def account(self) -> str:
        return "A step proved first as a lemma may help."
