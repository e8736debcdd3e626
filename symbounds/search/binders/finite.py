"""The search for a statement about numbers that has a sum or product of variable length."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from symbounds.kernel.binders import ITERATED
from symbounds.kernel.evidence import Evidence
from symbounds.kernel.limits import OutOfTime, check_time, seconds_left, time_limit
from symbounds.kernel.statements import Statement, sides
from symbounds.kernel.terms import subterms
from symbounds.search.binders.reasoner import Reasoner
from symbounds.search.prove.prover import DEAD_ENDS, Prover
from symbounds.search.schedule import Search

# In each turn: the shares of the time for the search about numbers and then for the tactics, and the seconds
# beyond which a time limit no longer lengthens the turn. The search about numbers has the rest.
_TURNS = ((0.03, 0.2, 10), (0.12, 0.25, 60))


def has_sums(statement: Statement) -> bool:
    parts = subterms(*sides(statement.conclusions))
    return not statement.laws and any(p.op in ITERATED and (p.args[2] - p.args[1]).variables for p in parts)


class SumSearch(Search):
    def candidates(self) -> Iterator[Evidence]:
        whole, reasoner, is_exhausted = seconds_left(), Reasoner(Prover()), False
        for numbers, tactics, longest in _TURNS:
            unit, found = min(whole, longest), None
            with suppress(OutOfTime), time_limit(numbers * unit):
                found = next(super().candidates(), None)  # the prover remembers what it has tried
                is_exhausted = found is None
            yield from [found] if found else []
            found = None
            with suppress(OutOfTime), time_limit(math.inf if is_exhausted else tactics * unit):
                found = self._by_tactics(reasoner)
            check_time()
            yield from [found] if found else []
            if is_exhausted:
                return
        yield from super().candidates()

    def _by_tactics(self, reasoner: Reasoner) -> Evidence | None:
        for budget in count(1):
            cutoffs = reasoner.cutoffs
            with suppress(*DEAD_ENDS):
                proofs = [reasoner.solve(sequent, budget) for sequent in self.statement.sequents()]
                return Evidence(self.statement, tuple(proofs))
            if reasoner.cutoffs == cutoffs:
                break
        return None
