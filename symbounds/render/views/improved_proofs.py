"""A claims file with better constants."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from symbounds.numeric.enclosure import brief
from symbounds.render.documents import math
from symbounds.render.documents.model import BLANK, Block, Code, Fields, Line, Listing, Table, headline, lines

if TYPE_CHECKING:
    from symbounds.ledger.improving import Change, ImprovedProof


def improved_blocks(result: ImprovedProof, explanation: Mapping[str, str] = {}) -> Iterator[Block]:
    after = [" to ", math.number(brief(result.after))] if result.after is not None else ""
    yield headline(
        result.status,
        [Code(result.objective), " from " if after else " = ", math.number(brief(result.before)), after],
    )
    yield Fields([("reason", result.reason), ("note", lines(result.notes))])
    if result.changes:
        rows: list[list[Line]] = [
            [Code(name), Code(c.before), Code(c.after), _limits(c)] for name, c in result.changes.items()
        ]
        yield from (BLANK, Table(["constant", "before", "after", "limited by"], rows))
    for name, argument in explanation.items():
        yield from (BLANK, Listing(name, f"{name}: {result.verdicts[name].statement}\n{argument}"))


def _limits(change: Change) -> str:
    if change.held:
        return f"held: {change.held}"
    sides = [(change.below, "below"), (change.above, "above")]
    return "; ".join(f"{', '.join(claims)} from {side}" for claims, side in sides if claims)
