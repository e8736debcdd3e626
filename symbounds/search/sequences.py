"""Statements about sequences that come with laws, lemmas or hints: two searches take turns at them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from symbounds.kernel.binders import BINDERS, ITERATED
from symbounds.kernel.evidence import Evidence
from symbounds.kernel.limits import OutOfTime, check_time, seconds_left, time_limit
from symbounds.kernel.signatures import CONDITIONS
from symbounds.kernel.sorts import REAL
from symbounds.kernel.statements import Statement, sides
from symbounds.kernel.terms import subterms
from symbounds.search.binders.schedule import BinderSearch
from symbounds.search.prove.hints import Available, Hints
from symbounds.search.schedule import Search

_FIRST_TURN = 0.01  # of the time, for the scalar prover, unless hints lead it
_SECOND_TURN = 0.5  # of what is left, for the reasoner


def is_guided(statement: Statement, lemmas: Sequence[Available], hints: Hints) -> bool:
    parts = list(subterms(*sides(statement.conclusions + statement.given)))
    if any(p.sort != REAL or p.op in (*CONDITIONS, *BINDERS) and p.op not in ITERATED for p in parts):
        return False
    has_sequences = bool(statement.laws) or any(part.op == "entry" for part in parts)
    return has_sequences and (bool(lemmas) or hints != Hints(hints.witness))


class SequenceSearch:
    """The scalar prover follows hints to the letter, and is the quicker. The reasoner finds its own way."""

    def __init__(
        self,
        statement: Statement,
        lemmas: Sequence[Available],
        assumptions: Mapping[str, Statement],
        hints: Hints,
    ) -> None:
        self.scalar = Search(statement, lemmas, assumptions, hints)
        self.binders = BinderSearch(statement, lemmas, assumptions, hints)
        self.is_led = hints != Hints(hints.witness)

    def candidates(self) -> Iterator[Evidence]:
        turns: list[tuple[Search | BinderSearch, float]] = [
            (self.scalar, _SECOND_TURN if self.is_led else _FIRST_TURN),
            (self.binders, _SECOND_TURN),
            (self.scalar, math.inf),
        ]
        while turns:
            search, share = turns.pop(0)
            with suppress(OutOfTime):
                is_alone = all(other is search for other, _ in turns)
                with time_limit(math.inf if is_alone else share * seconds_left()):
                    found = next(search.candidates(), None)
                turns = [turn for turn in turns if turn[0] is not search]
                yield from [found] if found else []
            check_time()

    def account(self) -> str:
        return self.scalar.account() if self.scalar.statement.laws else self.binders.account()
