"""When a term whose sort nothing shows should not be taken for a number."""

import re
from collections.abc import Sequence
from itertools import pairwise

from symbounds.kernel.terms import Term
from symbounds.syntax.manuscript.evidence import Evidence
from symbounds.syntax.manuscript.pieces import MATRIX, NUMBER, VECTOR, Part, Piece, Symbol
from symbounds.syntax.manuscript.sorts import (
    LIKE_INSIDE,
    SCALAR_LETTERS,
    is_applied,
    is_calligraphic,
    is_capital,
    is_iterate,
)
from symbounds.syntax.manuscript.usage import ITERATES

_MATRIX_LETTERS = {*"ABDHIMPQUVWX", "Sigma", "Phi", "Lambda", "Gamma", "Pi"}
_VECTOR_LETTERS = {*ITERATES, *"bpqrgead"}
_SET_NOTATION = re.compile(r"\\(\{|cup|cap|mathcal)")
_MAPS = {"sigma", "phi", "psi", "Phi", "Psi", "Pi", "A", "T"}  # often applied to a vector to give one

_OPTIMUM = re.compile(r"\\(?:min|max|inf|sup)_\W*(?:(?:math[a-z]+|bm|boldsymbol)\W+)?([A-Za-z]+)\b")


def _optimised(piece: Piece) -> str:
    r"""The x of \min_x f(x)."""
    match = _OPTIMUM.match(piece.latex)
    return match[1] if match else ""


class Doubts(Evidence):
    def refuse_doubtful(self, roots: Sequence[Term]) -> None:
        """Where nothing shows what an equation is about, it is about numbers, unless it looks otherwise."""
        for root in roots:
            for side in root.args if root.op == "=" else ():
                if doubt := self.doubt(side):
                    raise doubt[0].unread(f"{doubt[1]}. Declare what it is, or give a hypothesis about it.")
            if root.op == "=":
                self.refuse_problem(*root.args)
        orders = set[tuple[str, str]]()
        for term in self.walk(roots):
            pieces = map(self.piece, term.args if term.op == "mul" else ())
            capitals = [
                piece for piece in pieces if isinstance(piece, Symbol) and self.may_not_commute(piece)
            ]
            for first, second in pairwise(capitals):
                if (second.latex, first.latex) in orders and first.latex != second.latex:
                    raise first.unread("may be a matrix, which does not commute. Give a hypothesis about it.")
                orders.add((first.latex, second.latex))

    def refuse_problem(self, left: Term, right: Term) -> None:
        r"""In x_t = \min_x f(x) and in \min_x f(x) = g(x) + h(x), the \min names a problem, not its value."""
        subject, value = self.piece(left), self.piece(right)
        if isinstance(subject, Symbol) and is_iterate(subject):
            if value and _optimised(value) == subject.letter:
                raise value.unread("may stand for the point at which it is attained.")
        elif subject and (variable := _optimised(subject)) and variable not in self.found.indices:
            pieces = list(filter(None, map(self.piece, self.walk([right]))))
            names = [piece.family.name for piece in pieces if isinstance(piece, Symbol) and not piece.inputs]
            if variable in names and not any(map(_optimised, pieces)):
                raise subject.unread("may state a problem, and the right side its objective.")

    def may_not_commute(self, symbol: Symbol) -> bool:
        name = symbol.family.name
        if (
            not is_capital(symbol)
            or symbol.family.arguments
            or self.scope.knows(name)
            or name in self.found.numbers
        ):
            return False
        return symbol.family not in self.known or symbol.letter in _MATRIX_LETTERS

    def may_be_determinant(self, bars: Part) -> bool:
        """Whether what stands between single bars may be a matrix, so that they may be negative."""
        if not bars.inside:  # it cannot be read
            return bool(_MATRIX_LETTERS & bars.letters) and not _SET_NOTATION.search(bars.latex)
        [inside] = bars.inside
        for term in () if self.of(inside) in (NUMBER, VECTOR) else self.leaf_terms(inside):
            piece = self.piece(term)
            if isinstance(piece, Symbol) and not (is_calligraphic(piece) or is_applied(piece)):
                is_typical = piece.letter in _MATRIX_LETTERS - {"M"} or term is inside
                if self.is_odd(term) and (self.of(term) or is_typical and piece.letter not in "XYZ"):
                    return True
            elif isinstance(piece, Part) and piece.kind == "form" and self.of(piece.inside[0]) == MATRIX:
                return True
        return False

    def doubt(self, term: Term) -> tuple[Piece, str] | None:
        """Why a term whose sort nothing shows should not be taken for a number."""
        if self.of(term) is not None:
            return None
        piece = self.piece(term)
        if isinstance(piece, Symbol):
            is_suspect = self.is_suspect(piece) or self.elsewhere(term) - {NUMBER}
            return (piece, "may be no number") if is_suspect else None
        if isinstance(piece, Part):
            if piece.looks_plain:
                return None
            is_read = piece.kind in LIKE_INSIDE and piece.inside
            if piece.kind == "mean" and self.scope.is_bare:  # a sample, which is seldom a number
                for symbol in self.leaves(term):
                    if symbol.letter in ITERATES and symbol.family not in self.known:
                        return symbol, "may be no number"
            return self.doubt(piece.inside[0]) if is_read else (piece, "may be no number")
        free = [factor for factor in term.args if self.of(factor) is None]
        for factor, following in pairwise(free) if term.op == "mul" else ():
            for symbol in self.leaves(factor):
                if self.may_be_matrix(symbol, following, is_dotted=term in self.found.dotted):
                    return symbol, "may be a matrix"
        return next(filter(None, map(self.doubt, free)), None)

    def is_suspect(self, symbol: Symbol) -> bool:
        """Whether it looks like a set, a vector or the identity."""
        family = symbol.family
        arguments = {self.of(value) for value in symbol.inputs[len(symbol.inputs) - family.arguments :]}
        if is_calligraphic(symbol):  # a risk, a loss or a divergence, or else a set or a distribution
            return symbol.letter not in ("RLDHEJI" if is_applied(symbol) else "R") or symbol.latex.endswith(
                "{R}"
            )
        is_law = symbol.letter in ("P", "Q") and self.scope.is_bare and family.lower < 2
        if (is_law or family.name in ("I", "Omega", "Theta")) and not is_applied(symbol):
            return True
        if family.face == "bold" or re.search(r"\\o(times|dot|plus)", symbol.latex.partition("(")[0]):
            return True
        if symbol.letter in _MAPS and (symbol.is_doubtful or {VECTOR, MATRIX} & arguments):
            return True
        is_gradient = family.name.endswith("_prime") and VECTOR in arguments
        if (is_iterate(symbol) or is_gradient) and self.scope.is_bare:
            return True
        if symbol.letter in ITERATES and (symbol.is_doubtful or symbol.may_be_power):
            return not family.lower or symbol.flat is None
        return symbol.is_doubtful and (VECTOR in arguments or symbol.latex.endswith("\\}"))

    def may_be_matrix(self, symbol: Symbol, following: Term, *, is_dotted: bool) -> bool:
        """Going by its letter, and by the factor that follows."""
        letters = {other.letter for other in self.leaves(following) if other.family not in self.known}
        if symbol.family in self.known or letters <= SCALAR_LETTERS:
            return False
        if symbol.family.arguments or symbol.is_doubtful:
            is_inverse = "^{-1}" in symbol.latex and symbol.letter.isupper()
            is_odd = (
                any(map(self.is_odd, symbol.inputs))
                or is_capital(symbol)
                and VECTOR in map(self.of, symbol.inputs)
            )
            return is_inverse or is_odd and not letters.isdisjoint(_VECTOR_LETTERS)
        is_random_pair = {symbol.letter, *letters} <= {*"XYZ"}
        is_typical = symbol.letter in _MATRIX_LETTERS and (symbol.letter == "A" or not is_dotted)
        return (
            is_typical and not is_random_pair and not letters.isdisjoint({*_VECTOR_LETTERS, *_MATRIX_LETTERS})
        )
