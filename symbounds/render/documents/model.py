"""What a view is made of, wherever it is shown. A plain string is always text, never markup.

Every command loads this module, so its classes generate only `__init__`: the rest would slow start-up.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TONES = {
    **dict.fromkeys(("proved", "ok", "sharp", "holds"), "good"),
    **dict.fromkeys(("refuted", "rejected", "undefined", "hypothesis-failed", "fails"), "bad"),
    **dict.fromkeys(("unknown", "undecided", "vacuous"), "doubtful"),
    **dict.fromkeys(("tested", "bracketed", "conditional"), "partial"),
    **dict.fromkeys(("optimal", "infimum", "exact"), "good"),
    **dict.fromkeys(("near-optimal", "achieved", "sufficient"), "partial"),
    "cited": "cited",
}
_COLOURS = {"good": "1a7f37", "bad": "c1272d", "doubtful": "9a6700", "partial": "0e7490", "cited": "4f46a5"}
_GREY = "57606a"
# Control characters, and the marks that reorder or break a line.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


@dataclass(eq=False, repr=False)
class Math:
    """LaTeX that this package wrote. It is not escaped, so it must never be the user's own text."""

    latex: str


@dataclass(eq=False, repr=False)
class Formula:
    """`text` in the terminal. The other writers call `typeset`, so the terminal never pays for LaTeX."""

    text: str
    typeset: Callable[[], Line]


@dataclass(eq=False, repr=False)
class Code:
    text: str


class Quoted(Code):
    """An author's own LaTeX. HTML typesets it if that is safe, and elsewhere it is code."""


@dataclass(eq=False, repr=False)
class Strong:
    text: str
    tone: str = ""  # as a status has; it colours the text in the terminal


@dataclass(eq=False, repr=False)
class Faint:
    text: str


class Break:
    """The end of a line within a field or a cell."""


@dataclass(eq=False, repr=False)
class Status:
    text: str

    @property
    def tone(self) -> str:
        return _TONES.get(self.text, "")

    @property
    def colour(self) -> str:
        return _COLOURS.get(self.tone, _GREY)


@dataclass(eq=False, repr=False)
class Link:
    """To the heading with this anchor. The terminal needs none, and only colours the text."""

    text: str
    anchor: str = ""


Span = str | Math | Code | Strong | Faint | Break | Status | Link
Line = Span | Formula | Sequence["Line"] | None


@dataclass(eq=False, repr=False)
class Heading:
    text: Line
    level: int = 1  # 1 or 2, below the title
    anchor: str = ""  # ASCII letters, digits and hyphens


@dataclass(eq=False, repr=False)
class Paragraph:
    text: Line
    wrap: bool = True  # if false, the terminal keeps a long line whole, so that it can be copied


BLANK = Paragraph("")  # an empty line in the terminal; the other formats space their blocks themselves


@dataclass(eq=False, repr=False)
class Display:
    """A formula on lines of its own. It may be broken between its spans."""

    text: Line


@dataclass(eq=False, repr=False)
class Bullets:
    items: Sequence[Line]


@dataclass(eq=False, repr=False)
class Fields:
    """Labelled lines. Those with nothing to say are left out."""

    rows: Sequence[tuple[str, Line]]
    unwrapped: Sequence[str] = ()  # the labels whose lines the terminal keeps whole

    def filled(self) -> list[tuple[str, Line]]:
        return [(label, value) for label, value in self.rows if spans(value, plain=True)]


@dataclass(eq=False, repr=False)
class Table:
    headers: Sequence[str]
    rows: Sequence[Sequence[Line]]
    right: Sequence[str] = ()  # the headers of the columns to align right
    narrow: Sequence[str] = ()  # those of the columns that the terminal keeps narrow
    tight: bool = False  # less space between the columns in the terminal


@dataclass(eq=False, repr=False)
class Listing:
    """Text whose lines and indentation matter."""

    caption: str
    text: str


@dataclass(eq=False, repr=False)
class Picture:
    figure: Figure
    caption: str


Block = Heading | Paragraph | Display | Bullets | Fields | Table | Listing | Picture


@dataclass(eq=False, repr=False)
class Document:
    title: str
    blocks: Sequence[Block]


def spans(line: Line, *, plain: bool = False) -> list[Span]:
    """The line's spans in order, without empty ones. Formulas are typeset, unless `plain`."""
    if line is None or not getattr(line, "text", line):
        return []
    if isinstance(line, Formula):
        return [line.text] if plain else spans(line.typeset())
    if isinstance(line, Span):
        return [line]
    return [span for part in line for span in spans(part, plain=plain)]


def indentation(line: str) -> int:
    """Of a line of a listing, capped so that the line keeps room."""
    return min(len(line) - len(line.lstrip(" ")), 40)


def joined(parts: Iterable[Line], separator: Span = ", ") -> Line:
    """The parts that are not empty, with the separator between them."""
    filled = [part for part in parts if spans(part, plain=True)]
    return [[separator if place else "", part] for place, part in enumerate(filled)]


def lines(parts: Iterable[Line]) -> Line:
    return joined(parts, Break())


def headline(status: str, subject: Line) -> Paragraph:
    return Paragraph([Status(status), "  ", subject], wrap=False)


def printable(text: str) -> str:
    """The text with anything that could steer a terminal written out as an escape."""
    return _UNPRINTABLE.sub(lambda match: " " if match[0] == "\t" else ascii(match[0])[1:-1], text)
