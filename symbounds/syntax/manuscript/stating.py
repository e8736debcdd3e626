"""Pieces to terms of the formula language. A number that cannot be stated becomes an unknown part."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, cast

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.sorts import REAL, VECTOR, IllSorted, marked
from symbounds.kernel.terms import ZERO, Term, call, mul, var
from symbounds.syntax.binder_grammar import mean
from symbounds.syntax.manuscript import pieces, sorts
from symbounds.syntax.manuscript.cursor import Findings
from symbounds.syntax.manuscript.doubts import Doubts
from symbounds.syntax.manuscript.naming import Naming
from symbounds.syntax.manuscript.pieces import AVERAGES, Part, Piece, Scope, Symbol, Unread
from symbounds.syntax.names import alike, as_vector

SOME_BASE = Term("entry", (ZERO,), "base")  # of a bare log, where none is declared
_POINTWISE = re.compile("[a-z]|ell|phi|psi|sigma")  # unlike H(X), which depends on the whole distribution
_COUNTS = {*"ijkmnt", "epsilon", "delta"}


class Use(NamedTuple):
    """One place where a name stands in the result."""

    name: str
    piece: Piece
    value: Term
    is_unknown: bool
    is_averaged: bool


class Stating:
    def __init__(self, scope: Scope, found: Findings, naming: Naming, known: Doubts) -> None:
        self.scope, self.found, self.naming, self.sorts = scope, found, naming, known
        self.uses: list[Use] = []
        self.unknowns: dict[tuple[str, tuple[str, ...]], str] = {}  # by the text and the indexes around it
        self.bound: list[str] = []
        self.averages = 0  # how many expectations are open

    def term(self, term: Term) -> Term:
        if term is SOME_BASE:
            return var(self.naming.base)
        if piece := self.sorts.piece(term):
            return self.piece(term, piece)
        if term.op in BINDERS:
            index = self.found.pieces.get(term.data)
            if index and self.sorts.of(var(term.data)) == pieces.VECTOR:
                raise index.unread("is a vector, but runs over numbers.")
            ends = [self.term(end) for end in term.args[1:3]]
            with self.binding(term.data):
                return self.made(term, [self.term(term.args[0]), *ends])
        args = [self.term(arg) for arg in term.args]
        if term.op == "pow" and args[0].op == "e" and args[1].sort == REAL:
            return call("exp", args[1])  # the form in which the search knows a moment generating function
        vectors = [arg for arg in args if arg.sort == VECTOR]
        if term in self.found.dotted and len(vectors) == 2:
            return mul(*[arg for arg in args if arg.sort != VECTOR], call("dot", *vectors))
        return self.made(term, alike(args) if term.op in ("add", "=", "!=") else args)

    def made(self, term: Term, args: list[Term]) -> Term:
        try:
            return Term(term.op, tuple(args), term.data)
        except IllSorted:
            piece = next(use.piece for use in reversed(self.uses) if use.value.sort == VECTOR)
            raise piece.unread("seems to be a vector, but stands where a number belongs.") from None

    @contextmanager
    def binding(self, index: str) -> Iterator[None]:
        self.bound.append(index)
        try:
            yield
        finally:
            self.bound.pop()

    def piece(self, term: Term, piece: Piece) -> Term:
        sort, used, unknowns = self.sorts.of(term), len(self.uses), len(self.unknowns)
        if sort == pieces.MATRIX:
            raise piece.unread("may be a matrix, and matrices are not in the language.")
        try:
            return self.symbol(term, piece) if isinstance(piece, Symbol) else self.part(cast(Part, piece))
        except Unread:
            del self.uses[used:]
            while len(self.unknowns) > unknowns:
                self.unknowns.popitem()
            if sort == pieces.VECTOR or self.sorts.doubt(term):
                raise
        return self.unknown(term.data, piece)

    def unknown(self, text: str, piece: Piece) -> Term:
        indexes = tuple(dict.fromkeys(self.bound))
        if (text, indexes) not in self.unknowns:
            self.unknowns[text, indexes] = self.naming.unknown(len(self.unknowns))
        name = self.unknowns[text, indexes]
        value = Term("entry", tuple(map(var, indexes)), name) if indexes else var(name)
        self.uses.append(Use(name, piece, value, True, self.averages > 0))
        return value

    def symbol(self, term: Term, symbol: Symbol) -> Term:
        family, is_vector = symbol.family, self.sorts.of(term) == pieces.VECTOR
        is_declared = self.scope.declares(family.name) and self.naming.owns(symbol)
        if family.name in self.bound and not family.arity and not family.face:
            return var(family.name)
        is_index = is_vector or is_declared and not family.arguments  # f^k(x) may be a power or an iterate
        if symbol.is_doubtful or symbol.may_be_power and not is_index:
            raise symbol.unread("can be read in several ways, and is not plainly a number.")
        if not symbol.label_letters.isdisjoint(self.bound):
            raise symbol.unread("is one name, but seems to change with an index.")
        inputs = symbol.inputs[family.lower :] if self.naming.is_flat(symbol) else symbol.inputs
        count = len(self.uses)
        values = [self.input(symbol, place, is_declared) for place in range(-len(inputs), 0)]
        is_functional = family.arguments and not is_declared and not _POINTWISE.fullmatch(symbol.letter)
        if is_functional and any(map(self.is_random, self.uses[count:])):
            raise symbol.unread("may depend on the distribution, and not on the value.")
        name = self.naming(symbol)
        written = marked(name, VECTOR if is_vector else REAL)
        value = Term("entry", tuple(values), written) if values else var(written)
        self.uses.append(Use(name, symbol, value, False, self.averages > 0))
        return value

    def input(self, symbol: Symbol, place: int, is_declared: bool) -> Term:
        term, count = symbol.inputs[place], len(self.uses)
        is_plain = is_declared or place < -symbol.family.arguments and self.is_horizon(term)
        is_odd = self.sorts.is_odd(term) or self.sorts.doubt(term) or self.is_function(term)
        is_argument = place >= -symbol.family.arguments
        if not is_plain and (is_odd or is_argument and self.may_be_anything(term, symbol)):
            raise symbol.unread("has an argument that may be no number or vector.")
        value = self.term(term)
        has_unknown = any(use.is_unknown for use in self.uses[count:])
        if has_unknown and not is_declared and self.sorts.of(term) is None:
            raise symbol.unread("has an argument that may be no number or vector.")
        sort = self.sorts.known.get((symbol.family, place + len(symbol.inputs)))
        if value is not ZERO and (value.sort == VECTOR) != (sort == pieces.VECTOR):
            raise symbol.unread("takes a number in one place, and a vector in another.")
        return value

    def may_be_anything(self, argument: Term, function: Symbol) -> bool:
        """Whether nothing shows what the argument is. A word, such as det or cov, may take a matrix."""
        sort = self.sorts.of(argument)
        if not self.scope.is_bare or sort == pieces.VECTOR or sort and function.family.face != "word":
            return False
        return not all(
            isinstance(symbol := self.sorts.piece(leaf), Symbol)
            and not symbol.family.arguments
            and (symbol.letter in _COUNTS or symbol.family.name in self.bound)
            for leaf in self.sorts.leaf_terms(argument)
        )

    def is_function(self, term: Term) -> bool:
        r"""Whether an argument is itself a function or a policy, as in H(p) beside p(j), and in V(\pi)."""
        return (
            term.op in ("e", "pi")
            or not self.sorts.of(term)
            and any(
                symbol.letter in ("f", "g", "h")
                or symbol.family.name in self.found.applied
                or symbol.family.face == "word"
                for symbol in self.sorts.leaves(term)
                if not symbol.family.arguments and symbol.family not in self.sorts.known
            )
        )

    def is_horizon(self, term: Term) -> bool:
        """As in x_T and x_{N+1}."""
        capitals = filter(sorts.is_capital, self.sorts.leaves(term))
        return all(symbol.family.name in ("T", "N", "K", "M") for symbol in capitals)

    def is_random(self, use: Use) -> bool:
        if not self.scope.random:
            return False
        if use.is_unknown or not isinstance(use.piece, Symbol):
            letters = {name.partition("_")[0] for name in (*self.scope.random, *self.scope.defined)}
            words = set(re.findall("[A-Za-z]+", use.piece.latex))
            return use.is_averaged or not letters.isdisjoint(use.piece.letters | words)
        names = {use.name, use.piece.gradient_of}
        if not self.scope.knows(use.name):  # another shape of a random name, its copy X', or its average
            names |= {use.piece.family.name, re.sub("_(prime|bar|hat|tilde)", "", use.piece.family.name)}
        return not self.scope.random.isdisjoint(names)

    def part(self, part: Part) -> Term:
        if not part.may_be_stated(self.scope):
            raise part.unread("cannot be stated, and is not plainly a number.")
        if part.kind == "abs" and (self.is_size(part.inside[0]) or self.sorts.may_be_determinant(part)):
            raise part.unread("may be the size of a set, or a determinant.")
        if part.kind == "norm" and not self.is_euclidean(part):
            raise part.unread("may be another norm.")
        count = len(self.uses)
        self.averages += part.kind in AVERAGES
        try:
            inside = [self.term(term) for term in part.inside]
        finally:
            self.averages -= part.kind in AVERAGES
        random = (self.is_random(use) or use.name in self.scope.defined for use in self.uses[count:])
        if part.kind in AVERAGES and not any(random):
            raise part.unread("has nothing in it that is declared random.")
        try:
            if part.kind == "abs" and inside[0].sort == VECTOR and self.are_bars_a_norm(self.uses[count:]):
                return call("norm", *inside)
            if part.kind in ("norm", "dot", "form"):
                return call("norm" if part.kind == "norm" else "dot", *map(as_vector, inside))
            if part.kind in AVERAGES:
                return mean((inside[0] - mean(inside[0])) ** 2 if part.kind == "variance" else inside[0])
            return call("abs", *inside) if part.kind == "abs" else inside[0]
        except IllSorted:
            raise part.unread("mixes up vectors and numbers.") from None

    def are_bars_a_norm(self, inside: list[Use]) -> bool:
        """Beside double bars, single ones may be another norm, or be taken entry by entry."""
        names = {use.name for use in inside if use.value.sort == VECTOR}
        return not self.found.norms and names <= {*self.scope.vectors, *self.scope.defined}

    def is_size(self, term: Term) -> bool:
        symbol = self.sorts.piece(term)
        if not isinstance(symbol, Symbol):
            return False
        if symbol.latex.endswith(")") and not sorts.is_calligraphic(symbol):  # as in |N(v)|
            return self.scope.is_bare and self.sorts.is_odd(term)
        return self.sorts.is_odd(term) and symbol.letter not in "XYZ" or sorts.is_calligraphic(symbol)

    def is_euclidean(self, norm: Part) -> bool:
        """A norm with no subscript is the inner product's, unless the link has others to compare it with."""
        others = self.found.norms - ({"", "2"} if self.scope.vectors else {""})
        is_dual = any("*" in label or label in ("star", "ast") for label in others)
        is_dual = is_dual or bool(
            (around := self.scope.around) and self.scope.is_bare and around.has_dual_norm()
        )
        return norm.latex.rstrip("} ").endswith("2") or not (is_dual or others and not self.scope.vectors)
