"""What a manuscript's formula is made of, before it is known what its names are.

The reader makes ordinary terms, all of them real. Each variable in them is the key of a piece.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from symbounds.errors import InputError
from symbounds.kernel.terms import Term

Sort = Literal["number", "vector", "matrix"]  # a matrix is whatever may be neither of the others
NUMBER: Sort = "number"
VECTOR: Sort = "vector"
MATRIX: Sort = "matrix"


class Around(Protocol):
    """What the rest of the manuscript shows."""

    def sort_in_display(self, key: str) -> Sort | None: ...

    def sorts_of(self, symbol: "Symbol") -> set[Sort]: ...

    def may_vary(self, constant: str) -> bool: ...

    def has_dual_norm(self) -> bool: ...


@dataclass(frozen=True)
class Scope:
    """What the author has said that names are."""

    integers: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    vectors: frozenset[str] = frozenset()
    random: frozenset[str] = frozenset()
    matrices: frozenset[str] = frozenset()
    defined: Mapping[str, int] = field(default_factory=dict)  # each with its number of parameters
    log_base: str | None = None
    taken: frozenset[str] = frozenset()  # the names in the hypotheses that are not LaTeX
    around: Around | None = None
    is_bare: bool = False  # the author has stated no hypotheses, so vectors are not declared either

    def declares(self, name: str) -> bool:
        return name in self.functions or name in self.vectors or name in self.random or name in self.defined

    def knows(self, name: str) -> bool:
        return self.declares(name) or name in self.taken or name in self.integers or name in self.matrices

    def has_number(self, name: str) -> bool:
        if name in self.functions or name in self.vectors or self.defined.get(name):
            return False
        return self.knows(name) and name not in self.random


class Unread(InputError):
    """`offset` counts characters in the text with the number `source`."""

    def __init__(self, reason: str, source: int, offset: int) -> None:
        super().__init__(reason)
        self.reason, self.source, self.offset = reason, source, offset

    def __reduce__(self) -> tuple[object, ...]:
        return Unread, (self.reason, self.source, self.offset)


@dataclass(frozen=True, kw_only=True)
class Piece:
    latex: str
    source: int
    offset: int
    letters: frozenset[str]  # all that it mentions

    def unread(self, reason: str) -> Unread:
        shown = self.latex if len(self.latex) <= 40 else self.latex[:37] + "..."
        return Unread(f"'{shown}' {reason}", self.source, self.offset)


class Family(NamedTuple):
    """The symbols that differ only in their indexes and arguments."""

    name: str  # with accents, marks and words in scripts
    face: str
    lower: int
    upper: int
    arguments: int
    marks: str = ""  # where each suffix of the name stood, since x^* is not x_*

    @property
    def arity(self) -> int:
        return self.lower + self.upper + self.arguments


@dataclass(frozen=True, kw_only=True)
class Symbol(Piece):
    """A name with its scripts and arguments."""

    letter: str
    family: Family
    inputs: tuple[Term, ...] = ()  # the subscripts, then the superscripts, then the arguments
    flat: str | None = None  # its name if the subscript is only a label, as x_t
    label_letters: frozenset[str] = frozenset()  # those that are part of the name, and might be indexes
    may_be_power: bool = False  # the superscript has no brackets, as in x^t
    is_doubtful: bool = False  # it has several readings, or an input that cannot be read
    gradient_of: str | None = None


Kind = Literal[
    "norm", "abs", "dot", "form", "mean", "variance", "chance", "indicator", "sum", "real", "entry"
]
AVERAGES = ("mean", "variance", "chance")


@dataclass(frozen=True, kw_only=True)
class Part(Piece):
    """An operator's value. Its text stands for it as an unknown, if it cannot be stated."""

    kind: Kind
    inside: tuple[Term, ...] = ()  # as far as it could be read
    is_stated: bool = False  # whether `inside` says all of it
    looks_plain: bool = False  # nothing in its text suggests a vector or a matrix

    def may_be_stated(self, scope: Scope) -> bool:
        return self.is_stated and (bool(scope.random) or self.kind not in AVERAGES)


Pieces = dict[str, Piece]
