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

# The search about numbers has a short first turn, and the last. The tactics lose their work when they are
# stopped, so they have one turn. Each is a share of the time, up to these seconds.
_FIRST_TURN, _LONGEST_FIRST_TURN = 0.06, 0.6
_SECOND_TURN, _LONGEST_SECOND_TURN = 0.45, 25


def has_sums(statement: Statement) -> bool:
    parts = subterms(*sides(statement.conclusions))
    return not statement.laws and any(p.op in ITERATED and (p.args[2] - p.args[1]).variables for p in parts)


class SumSearch(Search):
    def candidates(self) -> Iterator[Evidence]:
        whole, found, is_exhausted = seconds_left(), None, False
        with suppress(OutOfTime), time_limit(min(_FIRST_TURN * whole, _LONGEST_FIRST_TURN)):
            found = next(super().candidates(), None)
            is_exhausted = found is None
        if found:
            yield found
        found, seconds = None, min(_SECOND_TURN * whole, _LONGEST_SECOND_TURN)
        with suppress(OutOfTime), time_limit(seconds_left() if is_exhausted else seconds):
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
