"""A link of a manuscript, read under the declarations in force."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from symbounds.kernel.sorts import VECTOR, unmarked
from symbounds.kernel.statements import RELATIONS, Relation
from symbounds.kernel.terms import Term, call
from symbounds.syntax.definitions import vocabulary
from symbounds.syntax.latex_tokens import with_plain_letters
from symbounds.syntax.manuscript.cursor import Findings
from symbounds.syntax.manuscript.markup import tokens_of
from symbounds.syntax.manuscript.naming import Naming
from symbounds.syntax.manuscript.operators import ManuscriptReader
from symbounds.syntax.manuscript.pieces import Part, Scope, Symbol, Unread
from symbounds.syntax.manuscript.sorts import Sorts, is_capital
from symbounds.syntax.manuscript.stating import SOME_BASE, Stating, Use
from symbounds.syntax.names import Vocabulary
from symbounds.syntax.printer import chains, show

__all__ = ["Reading", "Scope", "UnknownPart", "Unread", "read_formulas", "read_link"]

_SUFFIXES = ("star", "hat", "bar", "tilde", "prime", "min", "max")
_RANGES = {
    "norm": "{} >= 0",
    "abs": "{} >= 0",
    "variance": "{} >= 0",
    "chance": "0 <= {} <= 1",
    "indicator": "0 <= {} <= 1",
}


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


def read_link(left: str, relation: str, right: str, scope: Scope, beside: Sequence[str] = ()) -> Reading:
    """The link, and then each of `beside`. The sources are numbered left, right, beside."""
    found = Findings()
    first, second, *rest = _parsed([left, right, *beside], scope, found, sides=2)
    return _Link([[call(relation, *first, *second)], *rest], scope, found).reading()


def read_formulas(texts: Sequence[str], scope: Scope) -> Reading:
    """Terms or chains of relations, read together so that one symbol has one name in all of them."""
    found = Findings()
    return _Link(_parsed(texts, scope, found, sides=0), scope, found).reading()


@lru_cache(maxsize=16)
def _words(log_base: str | None) -> Vocabulary:
    return vocabulary(log_base=log_base) if log_base else Vocabulary(log_base=SOME_BASE)


def _parsed(texts: Sequence[str], scope: Scope, found: Findings, sides: int) -> list[list[Term]]:
    """Each text as one term, or as the comparisons of its chain. The first `sides` must be terms."""
    all_tokens = with_plain_letters(*[list(tokens_of(text, source)) for source, text in enumerate(texts)])
    readers = [
        ManuscriptReader(text, tokens, source, scope, _words(scope.log_base), found)
        for source, (text, tokens) in enumerate(zip(texts, all_tokens))
    ]
    for reader in readers:
        reader.survey(is_hypothesis=reader.source >= sides)
    return [reader.read(is_side=reader.source < sides) for reader in readers]


class _Link:
    def __init__(self, formulas: list[list[Term]], scope: Scope, found: Findings) -> None:
        roots = [term for formula in formulas for term in formula]
        self.scope, self.found, self.roots = scope, found, roots
        self.naming = Naming(scope, found, roots)
        self.sorts = Sorts(scope, found, self.naming)
        self.sorts.settle(roots)
        self.refuse_doubts()
        self.stating = Stating(scope, found, self.naming, self.sorts)
        self.formulas = [list(map(self.stating.term, formula)) for formula in formulas]
        self.uses = self.stating.uses
        self.stated = [term for formula in self.formulas for term in formula]
        self.base = (
            self.naming.base if any(self.naming.base in term.variables for term in self.stated) else ""
        )
        for index, doubt in found.stretched.items():
            if any(index in map(unmarked, term.variables) for term in self.stated):
                raise doubt

    def refuse_doubts(self) -> None:
        """Where nothing shows what an equation is about, it is about numbers, unless it looks otherwise."""
        for root in self.roots:
            for side in root.args if root.op == "=" else ():
                if doubt := self.sorts.doubt(side):
                    raise doubt[0].unread(f"{doubt[1]}. Declare what it is, or give a hypothesis about it.")
        orders = set[tuple[str, str]]()
        for term in self.sorts.walk(self.roots):
            pieces = [self.sorts.piece(factor) for factor in (term.args if term.op == "mul" else ())]
            capitals = [
                p
                for p in pieces
                if isinstance(p, Symbol)
                and is_capital(p)
                and not p.family.arguments
                and p.family not in self.sorts.known
            ]
            for first, second in pairwise(capitals):
                if (second.latex, first.latex) in orders and first.latex != second.latex:
                    raise first.unread("may be a matrix, which does not commute. Give a hypothesis about it.")
                orders.add((first.latex, second.latex))

    def reading(self) -> Reading:
        scope, uses = self.scope, self.uses
        named = [use for use in uses if use.name not in scope.defined]
        random = frozenset(use.name for use in named if self.stating.is_random(use))
        vectors = frozenset(use.name for use in named if use.value.sort == VECTOR)
        indexed = {use.name for use in named if use.value.op == "entry"}
        unknowns = {use.name: use for use in reversed(uses) if use.is_unknown}
        unknowns = {name: unknowns[name] for name in self.stating.unknowns.values()}
        base = self.base
        return Reading(
            formulas=tuple(map(_shown, self.formulas)),
            given=(*self.ranges(unknowns), *([f"{base} > 1"] if base else [])),
            integers=scope.integers & {use.name for use in named},
            functions=frozenset(
                name for name in indexed if name in scope.functions or name not in vectors | random
            ),
            vectors=vectors,
            random=random,
            unknowns=tuple(UnknownPart(name, use.piece.latex) for name, use in unknowns.items()),
            constants=tuple(sorted({use.name for use in named if use.is_averaged} - random)),
            conventions=tuple(self.conventions(vectors, random, unknowns)),
            is_exact=not (unknowns or base or random - scope.random or any(map(self.is_loose, named))),
        )

    def ranges(self, unknowns: dict[str, Use]) -> Iterator[str]:
        for name, use in unknowns.items():
            if isinstance(use.piece, Part) and use.piece.kind in _RANGES:
                indexes = ", ".join(self.naming.fresh("i", 1) for _ in use.value.args)
                fact = _RANGES[use.piece.kind].format(f"{name}({indexes})" if indexes else name)
                yield f"{fact} for all {indexes}" if indexes else fact

    def conventions(
        self, vectors: frozenset[str], random: frozenset[str], unknowns: dict[str, Use]
    ) -> Iterator[str]:
        if guessed := sorted(vectors - self.scope.vectors):
            yield f"Read as vectors of an inner product space: {', '.join(guessed)}."
        if guessed := sorted(random - self.scope.random - set(unknowns)):
            yield f"Read as random: {', '.join(guessed)}."
        parts = [(name, use.piece) for name, use in unknowns.items()]
        if limits := [
            name for name, p in parts if isinstance(p, Part) and p.kind in ("real", "sum", "mean", "variance")
        ]:
            yield f"Taken to be finite: {', '.join(limits)}."
        if self.base:
            yield f"No base of log is declared, so it is any {self.base} > 1."

    def is_loose(self, use: Use) -> bool:
        """Whether the source ties the name to others, in a way that the reading leaves out."""
        symbol, scope = use.piece, self.scope
        if not isinstance(symbol, Symbol) or scope.declares(use.name) and symbol.gradient_of is None:
            return False
        if symbol.gradient_of is not None:
            names = {other.piece.family.name for other in self.uses if isinstance(other.piece, Symbol)}
            return symbol.gradient_of in names or scope.knows(symbol.gradient_of) or scope.knows(use.name)
        if symbol.family.arguments or symbol.family.upper or use.value.sort == VECTOR and not scope.vectors:
            return True
        if re.search(r"^Delta_[a-z]|_(plus|minus|d?dot)", symbol.family.name) and not scope.knows(use.name):
            return True
        # A coordinate x_i of a vector x, or x(t) where the comments speak of x_t.
        is_coordinate = (
            symbol.family.lower > 0 and use.value.sort != VECTOR and symbol.family.name in scope.vectors
        )
        is_split = use.value.op == "entry" and any(
            name.startswith(f"{symbol.family.name}_") and name[len(symbol.family.name) + 1 :] not in _SUFFIXES
            for name in scope.taken
        )
        return is_coordinate or is_split


def _shown(formula: list[Term]) -> str:
    if formula[0].op not in RELATIONS:
        return show(formula[0])
    return " and ".join(chains([Relation(t.args[0], t.op, t.args[1]) for t in formula], show, str))
