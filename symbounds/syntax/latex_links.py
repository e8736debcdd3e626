"""A link of a manuscript, read under the declarations in force."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from symbounds.errors import InputError
from symbounds.syntax.definitions import vocabulary
from symbounds.syntax.latex_reader import from_latex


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
    taken: frozenset[str] = frozenset()  # other names in use, which no unknown part may have


class UnknownPart(NamedTuple):
    name: str
    latex: str


@dataclass(frozen=True)
class Reading:
    """Formulas in the formula language, with the declarations that they need."""

    formulas: tuple[str, ...]
    given: tuple[str, ...] = ()  # what the notation itself says, such as that a norm is not negative
    integers: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    vectors: frozenset[str] = frozenset()
    random: frozenset[str] = frozenset()
    unknowns: tuple[UnknownPart, ...] = ()
    constants: tuple[str, ...] = ()  # the names held constant under an expectation
    conventions: tuple[str, ...] = ()  # sentences that say what else was assumed
    is_exact: bool = True  # otherwise a counterexample to the reading may be none to the source


class Unread(InputError):
    """`offset` counts characters in the text with the number `source`."""

    def __init__(self, reason: str, source: int, offset: int) -> None:
        super().__init__(reason)
        self.reason, self.source, self.offset = reason, source, offset


def read_link(left: str, relation: str, right: str, scope: Scope, beside: Sequence[str] = ()) -> Reading:
    """The link, and then each of `beside`. The sources are numbered left, right, beside."""
    reading = read_formulas([left, right, *beside], scope)
    first, second, *rest = reading.formulas
    return Reading(**{**vars(reading), "formulas": (f"{first} {relation} {second}", *rest)})


def read_formulas(texts: Sequence[str], scope: Scope) -> Reading:
    """Terms or chains of relations, read together so that one symbol has one name in all of them."""
    words, read = vocabulary(log_base=scope.log_base), []
    for source, text in enumerate(texts):
        try:
            read.append(from_latex(text, words, scope.functions))
        except InputError as error:
            column = re.search(r"\^ column (\d+)$", str(error))
            raise Unread(str(error).splitlines()[0], source, int(column[1]) - 1 if column else 0) from None
    names = {name for one in read for name in (*one.variables, *one.functions, *one.sequences)}
    return Reading(
        tuple(one.formula for one in read),
        integers=scope.integers & names,
        functions=frozenset(name for one in read for name in (*one.functions, *one.sequences)),
        vectors=scope.vectors & names,
        random=scope.random & names,
    )
