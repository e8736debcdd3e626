"""The name that each symbol has in the formula language. No two get the same."""

from collections.abc import Hashable, Iterator, Sequence

from symbounds.kernel.terms import Term, subterms
from symbounds.syntax.latex_doubts import NO_VARIABLES
from symbounds.syntax.manuscript.cursor import Findings
from symbounds.syntax.manuscript.pieces import Family, Part, Scope, Symbol
from symbounds.syntax.names import CONSTANTS, INFINITIES
from symbounds.syntax.notation import OPERATOR_WORDS

_RESERVED = {
    *CONSTANTS,
    *NO_VARIABLES,
    *INFINITIES,
    "not",
    "iff",
    "then",
    "given",
    "when",
    "implies",
    "is",
    "mod",
}


class Naming:
    def __init__(self, scope: Scope, found: Findings, formulas: Sequence[Term]) -> None:
        self.scope, self.found = scope, found
        self.symbols = list(dict.fromkeys(self.in_view(formulas)))
        # A declaration speaks of one family of that name: x or x_t, but not both.
        self.owners: dict[str, Family | None] = {}
        best: dict[str, Symbol] = {}
        for symbol in sorted(filter(self.may_own, self.symbols), key=self.claim):
            family, first = symbol.family, best.setdefault(symbol.family.name, symbol)
            self.owners.setdefault(family.name, family)
            is_tied = family.arity == first.family.arity and family.face == first.family.face
            if family != first.family and is_tied and scope.knows(family.name):
                self.owners[family.name] = None  # x_t or x^{(t)}: the comments might speak of either
        self.assumed = {found.pieces[key] for key in found.hypothetical}
        self.indexed = {symbol.family for symbol in self.symbols if self.is_indexed(symbol)}
        self.names: dict[Hashable, str] = {}
        self.given_out: set[str] = set()
        self.unknowns: list[str] = []
        for symbol in sorted(self.symbols, key=lambda symbol: (not self.owns(symbol), self.claim(symbol))):
            self(symbol)
        self.base = self.fresh("base")

    def in_view(self, roots: Sequence[Term]) -> Iterator[Symbol]:
        """The symbols that are not hidden in a part that is sure to be unknown."""
        for term in subterms(*roots):
            piece = self.found.pieces[term.data] if term.op == "var" else None
            if isinstance(piece, Symbol) and not piece.is_doubtful:
                yield piece
                yield from self.in_view(piece.inputs[piece.family.lower if piece.flat else 0 :])
            elif isinstance(piece, Part) and piece.may_be_stated(self.scope):
                yield from self.in_view(piece.inside)

    def is_indexed(self, symbol: Symbol) -> bool:
        """x_t is one name, unless x is declared a family or has an index that varies."""
        if symbol.flat is None or self.owns(symbol) and self.scope.declares(symbol.family.name):
            return True
        # A quantifier may follow a hypothesis, in plain text.
        varying = self.found.indices | self.scope.taken if symbol in self.assumed else self.found.indices
        return any(not varying.isdisjoint(index.variables) for index in symbol.inputs[: symbol.family.lower])

    def may_own(self, symbol: Symbol) -> bool:
        name, scope, arity = symbol.family.name, self.scope, symbol.family.arity
        if name in scope.defined:
            return arity == scope.defined[name]
        if name in scope.functions:
            return arity > 0
        if name in scope.vectors or name in scope.random or not scope.knows(name):
            return True
        return not arity and symbol.family.face != "bold"

    def claim(self, symbol: Symbol) -> tuple[bool, ...]:
        """Least for the best claim to the plain name."""
        family = symbol.family
        is_other_face = family.face != "bold" if family.name in self.scope.vectors else bool(family.face)
        return (
            is_other_face,
            family.arity > 0,
            family.lower > 0 and symbol.flat is not None and family.arguments > 0,
        )

    def owns(self, symbol: Symbol) -> bool:
        return self.owners.get(symbol.family.name, symbol.family) == symbol.family and self.may_own(symbol)

    def is_flat(self, symbol: Symbol) -> bool:
        return symbol.flat is not None and symbol.family not in self.indexed

    def identity(self, symbol: Symbol) -> Hashable:
        return (
            (symbol.family, symbol.inputs[: symbol.family.lower]) if self.is_flat(symbol) else symbol.family
        )

    def name_for(self, symbol: Symbol) -> str:
        family = symbol.family
        name = symbol.flat if symbol.flat and self.is_flat(symbol) else family.name
        is_reserved = name in _RESERVED or name in OPERATOR_WORDS and self.is_operator(name)
        is_hidden = name in self.found.indices and (family.arity > 0 or bool(family.face))
        is_foreign = name == family.name and self.scope.knows(name) and not self.owns(symbol)
        if is_reserved or is_hidden or is_foreign or name in self.given_out:
            shape = "fn" if family.arguments else "var"
            return self.fresh(f"{name}_{'seq' if family.lower + family.upper else family.face or shape}")
        self.given_out.add(name)
        return name

    def is_operator(self, name: str) -> bool:
        """Whether the language may need the name, such as P, for its own operator."""
        return not self.scope.declares(name) and (bool(self.scope.random) or name not in ("E", "P"))

    def fresh(self, stem: str, number: int = 0) -> str:
        while (name := f"{stem}{number or ''}") in self.given_out or self.scope.knows(name):
            number += 1
        self.given_out.add(name)
        return name

    def __call__(self, symbol: Symbol) -> str:
        identity = self.identity(symbol)
        if identity not in self.names:
            self.names[identity] = self.name_for(symbol)
        return self.names[identity]

    def unknown(self, number: int) -> str:
        """The names u1, u2 and so on, but for those in use."""
        while len(self.unknowns) <= number:
            self.unknowns.append(self.fresh("u", len(self.unknowns) + 1))
        return self.unknowns[number]
