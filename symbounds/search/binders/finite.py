"""The search for a statement about numbers that has a sum or product of variable length."""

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

# The shares of the time for the search about numbers, and then for the tactics. The first has the rest.
_FIRST_TURN, _SECOND_TURN = 0.15, 0.4
_LONGEST_PLAN = 60  # seconds; a longer time limit only lengthens the last turn


def has_sums(statement: Statement) -> bool:
    parts = subterms(*sides(statement.conclusions))
    return not statement.laws and any(p.op in ITERATED and (p.args[2] - p.args[1]).variables for p in parts)


class SumSearch(Search):
    def candidates(self) -> Iterator[Evidence]:
        unit, found, is_exhausted = min(seconds_left(), _LONGEST_PLAN), None, False
        with suppress(OutOfTime), time_limit(_FIRST_TURN * unit):
            found = next(super().candidates(), None)
            is_exhausted = found is None
        if found:
            yield found
        found = None
        with suppress(OutOfTime), time_limit(seconds_left() if is_exhausted else _SECOND_TURN * unit):
            found = self._by_tactics()
        check_time()
        if found:
            yield found
        if not is_exhausted:
            yield from super().candidates()  # the prover remembers what it has tried

    def _by_tactics(self) -> Evidence | None:
        reasoner = Reasoner(Prover())
        for budget in count(1):
            cutoffs = reasoner.cutoffs
            with suppress(*DEAD_ENDS):
                proofs = [reasoner.solve(sequent, budget) for sequent in self.statement.sequents()]
                return Evidence(self.statement, tuple(proofs))
            if reasoner.cutoffs == cutoffs:
                break
        return None
