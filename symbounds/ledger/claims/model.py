"""A claims file once it is read, before anything is checked."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from symbounds.deriving.requests import Request
from symbounds.kernel.statements import Statement
from symbounds.kernel.terms import Term
from symbounds.ledger.results import Erratum, Paper
from symbounds.proving.decide import Hints
from symbounds.proving.orders import Order

# Yields whether each case holds. Only the bundled ledgers have these.
Check = Callable[[], Iterable[bool]]


@dataclass(frozen=True)
class Sharpening:
    constant: str
    printed: str
    statement: Statement  # with the constant left free
    digits: int


@dataclass(frozen=True)
class Objective:
    written: str
    formula: Term  # with the constants left free
    maximize: bool
    constants: Mapping[str, Term]  # those that may move, with their values in [let]
    integers: frozenset[str]


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: str
    where: str
    written: str
    given: tuple[str, ...]
    definitions: tuple[str, ...]  # the claim's own `let`, each as `name = formula`
    statement: Statement | None  # None outside the formula language
    order: Order | None = None  # in the place of a statement, for A <~ B
    request: Request | None = None  # likewise, for a derivation
    expected: str
    basis: str  # the source if cited, the range if tested
    check: Check | None
    uses: tuple[str, ...]
    hints: Hints
    timeout: float
    sharpening: Sharpening | None
    note: str
    erratum: Erratum | None


@dataclass(frozen=True)
class ClaimsFile:
    path: Path
    paper: Paper
    entries: Mapping[str, Entry]
    objective: Objective | None = None

    def needed_by(self, ids: Iterable[str]) -> set[str]:
        """These claims and all that they use, directly or not."""
        found: set[str] = set()
        waiting = list(ids)
        while waiting:
            name = waiting.pop()
            if name not in found:
                found.add(name)
                waiting.extend(self.entries[name].uses)
        return found
