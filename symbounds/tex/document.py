"""What is read from a manuscript: displays, their links, the comments in force, and problems."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class Place(NamedTuple):
    """A character of a source. The file is named from the root, and lines and columns count from 1."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Problem(NamedTuple):
    """What could not be read, as a sentence."""

    place: Place
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


@dataclass(frozen=True, slots=True)
class Latex:
    """LaTeX on one line, with the author's macros expanded."""

    text: str
    places: tuple[Place, ...]  # of each character, or of the macro call that it comes from

    def place_of(self, offset: int) -> Place:
        """Past the end, it is the last character's. The text must not be empty."""
        return self.places[min(offset, len(self.places) - 1)]


@dataclass(frozen=True, slots=True)
class Comment:
    """One entry of a `% symbounds:` line, such as `given n >= 1`. Semicolons separate entries."""

    place: Place
    key: str  # the first word, whatever it is
    text: str  # the rest, as written
    value: str  # the same, with the author's macros expanded between dollar signs


@dataclass(frozen=True, slots=True)
class Link:
    """One relation between two neighbouring sides of a display."""

    place: Place  # of the relation sign, or of the macro call that holds it
    left: Latex
    relation: str  # "=", "<", "<=", ">", ">=", "!=", ":=" or "=:"; any other is LaTeX, and the link is unread
    right: Latex
    sign: str  # the relation in LaTeX, without what is set over it
    unread: Problem | None = None  # why the sides cannot be trusted; they are then only fit to be shown
    proviso: str = ""  # a condition that the display sets beside it, such as `\forall x > 0`
    comments: tuple[Comment, ...] = ()  # those in force, in the order of the text, without the marks
    mark: Comment | None = None  # its key is "check", "cited" or "skip"
    attached: frozenset[Place] = frozenset()  # of the comments within its display, or on the line of its mark
    is_lost: bool = False  # its proof names a lemma that cannot be told, so it lacks that lemma's comments


@dataclass(frozen=True, slots=True)
class Display:
    """One displayed formula, or several in one environment."""

    place: Place  # of its opening, or of the macro call that holds that
    end: Place
    environment: str  # such as "align*", "$$" or "\["
    label: str  # the first, if it has any
    source: str  # its lines, as written
    links: tuple[Link, ...]
    unread: Problem | None = None  # why it has no links
    inline: tuple[str, ...] = ()  # the formulas in the prose since the display before, with macros expanded


@dataclass(frozen=True, slots=True)
class Document:
    """A manuscript, in the order in which TeX would read it."""

    root: Path
    sources: dict[str, str]  # the text of each file that was read, by name, with "\n" for line ends
    displays: tuple[Display, ...]
    comments: tuple[Comment, ...]  # all of them, with the marks
    scopes: tuple[tuple[Comment, ...], ...]  # what is in force at the end of each scope that has comments
    idle_marks: tuple[Comment, ...]  # the marks that reach no link
    problems: tuple[Problem, ...]

    @property
    def links(self) -> list[Link]:
        return [link for display in self.displays for link in display.links]
