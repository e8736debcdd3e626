"""The parts of a display's rows."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from symbounds.tex.document import Place, Problem
from symbounds.tex.standard import commands
from symbounds.tex.tokens import Token, spelled

_LARGE_OPERATORS = commands("sum prod int min max sup inf lim limsup liminf operatorname mathop underset")
_WORD_SPACES = ("\\ ", "~", r"\;")


class Kind(Enum):
    ATOM = auto()
    TEXT = auto()
    BRACKETS = auto()  # with all that they hold
    DELIMITER = auto()  # one bracket, before they are paired
    OPERATOR = auto()
    RELATION = auto()
    CONNECTIVE = auto()  # such as \implies
    STOP = auto()  # punctuation
    SPACE = auto()
    GAP = auto()  # a space wide enough to part two formulas
    ALIGNMENT = auto()  # an & that leaves no space
    CELL = auto()  # an & that does
    COLUMN = auto()  # the & between two columns of formulas
    ROW = auto()


class Item(NamedTuple):
    kind: Kind
    tokens: Sequence[Token]
    row: int
    doubt: Problem | None = None  # why a link that holds it is unread

    @property
    def text(self) -> str:
        return spelled(self.tokens)

    @property
    def place(self) -> Place:
        return self.tokens[0].place

    @property
    def is_sign(self) -> bool:
        return self.kind in (Kind.OPERATOR, Kind.RELATION)

    @property
    def is_script(self) -> bool:
        return self.kind == Kind.ATOM and self.tokens[0].text in ("^", "_", r"\limits", r"\nolimits")

    @property
    def is_word_space(self) -> bool:
        """Narrower than a gap, but wider than the thin space between factors."""
        return self.kind == Kind.SPACE and any(token.text in _WORD_SPACES for token in self.tokens)


TABS = (Kind.ALIGNMENT, Kind.CELL, Kind.COLUMN)
LAYOUT = (Kind.SPACE, Kind.GAP, Kind.ROW, *TABS)


def solid(items: Sequence[Item]) -> list[Item]:
    return [item for item in items if item.kind not in LAYOUT]


def sides_of(items: Sequence[Item]) -> list[list[Item]]:
    """What stands before, between and after the relations."""
    sides: list[list[Item]] = [[]]
    for item in items:
        if item.kind == Kind.RELATION:
            sides.append([])
        else:
            sides[-1].append(item)
    return sides


def awaits_operand(items: Sequence[Item], end: int | None = None) -> bool:
    r"""Whether the items before `end` finish with something like \sup_x."""
    for index in reversed(range(len(items) if end is None else end)):
        item = items[index]
        if item.kind not in LAYOUT and not item.is_script:
            return item.kind != Kind.RELATION and item.tokens[0].text in _LARGE_OPERATORS
    return False
