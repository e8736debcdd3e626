"""What a report is made of, whatever its format. A plain string is always text, never markup."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Shared by the formats that have colour.
STATUS_COLOURS = {
    **dict.fromkeys(("proved", "ok", "sharp", "holds"), "1a7f37"),
    **dict.fromkeys(("refuted", "rejected", "undefined", "hypothesis-failed", "fails"), "c1272d"),
    **dict.fromkeys(("unknown", "vacuous"), "9a6700"),
    **dict.fromkeys(("tested", "bracketed"), "0e7490"),
    "cited": "4f46a5",
}
NEUTRAL_COLOUR = "57606a"


@dataclass(frozen=True)
class Math:
    """LaTeX that this package wrote. It is not escaped, so it must never be the user's own text."""

    latex: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Strong:
    text: str


@dataclass(frozen=True)
class Status:
    text: str

    @property
    def colour(self) -> str:
        return STATUS_COLOURS.get(self.text, NEUTRAL_COLOUR)


@dataclass(frozen=True)
class Link:
    """To the heading with this anchor."""

    text: str
    anchor: str


Span = str | Math | Code | Strong | Status | Link
Line = Span | Sequence["Line"]


@dataclass(frozen=True)
class Heading:
    text: Line
    level: int = 1  # 1 or 2, below the title
    anchor: str = ""  # ASCII letters, digits and hyphens


@dataclass(frozen=True)
class Paragraph:
    text: Line


@dataclass(frozen=True)
class Display:
    """A formula on lines of its own. It may be broken between its spans."""

    text: Line


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Line]


@dataclass(frozen=True)
class Fields:
    """Labelled lines. Those with nothing to say are left out."""

    rows: Sequence[tuple[str, Line]]

    def filled(self) -> list[tuple[str, Line]]:
        return [(label, value) for label, value in self.rows if spans(value)]


@dataclass(frozen=True)
class Table:
    headers: Sequence[str]
    rows: Sequence[Sequence[Line]]
    right: Sequence[str] = ()  # the headers of the columns to align right


@dataclass(frozen=True)
class Listing:
    """Text whose lines and indentation matter."""

    caption: str
    text: str


@dataclass(frozen=True)
class Picture:
    figure: Figure
    caption: str


Block = Heading | Paragraph | Display | Bullets | Fields | Table | Listing | Picture


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]


def spans(line: Line) -> list[Span]:
    """The line's spans in order, without empty text."""
    if isinstance(line, Span):
        return [line] if line else []
    return [span for part in line for span in spans(part)]


def indentation(line: str) -> int:
    """Of a line of a listing, capped so that the line keeps room."""
    return min(len(line) - len(line.lstrip(" ")), 40)


def joined(lines: Iterable[Line], separator: str = ", ") -> Line:
    return [[separator if place else "", line] for place, line in enumerate(filter(spans, lines))]
