"""The order in which evidence decides a sort: declarations, the link, its display, the formulas nearby."""

from collections.abc import Sequence
from itertools import pairwise

from symbounds.kernel.terms import ONE, Term, var
from symbounds.syntax.manuscript.pieces import MATRIX, NUMBER, VECTOR, Sort, Symbol
from symbounds.syntax.manuscript.sorts import Sorts, is_applied, is_capital, is_iterate, is_timed
from symbounds.syntax.manuscript.usage import ITERATES

_POINTS = ITERATES - {"beta"}


class Evidence(Sorts):
    def settle(self, formulas: Sequence[Term]) -> None:
        """The surest evidence goes first, and nothing overturns it."""
        terms = list(self.walk(formulas))
        symbols = {term: piece for term in terms if isinstance(piece := self.piece(term), Symbol)}
        sides = [side for formula in formulas for side in formula.args]
        leaves = [leaf for side in sides for leaf in self.leaf_terms(side)]
        for term, symbol in symbols.items():
            if sort := self.declared(symbol):
                self.known.setdefault(self.slot(term), sort)
        for term in terms:
            self.matrix_products(term)
            self.identity(term)
        # Matrices have sums and powers too, and a function may be applied to each entry of an iterate.
        for term, symbol in symbols.items():
            if formulas[0].op == "=" and (is_capital(symbol) and term in leaves or is_timed(symbol)):
                self.adopt_if_agreed(term)
        for rule in (self.geometry, self.arithmetic, self.geometry):
            self.spread(rule, terms)
        for term, symbol in symbols.items():
            name = symbol.family.name
            if self.scope.knows(name) and name not in self.scope.defined and self.naming.owns(symbol):
                self.known.setdefault(self.slot(term), NUMBER)
            elif is_capital(symbol) or term in sides or term in leaves and symbol.letter in _POINTS:
                # An order may be of matrices, or hold entry by entry, and cx may be an inner product.
                self.adopt_if_agreed(term)
        self.spread(self.geometry, terms)
        self.is_guessing = True
        for rule in (self.geometry, self.comparison):
            self.spread(rule, terms)
        if self.scope.around:
            self.adopt_for_sides(leaves, terms)
            self.adopt_for_arguments({term: symbols[term] for term in symbols if term not in leaves}, symbols)
            self.spread(self.geometry, terms)

    def matrix_products(self, term: Term) -> None:
        """Ax is no product of numbers, even in an inequality, where it is compared entry by entry."""
        for first, second in pairwise(term.args if term.op == "mul" else ()):
            left, right = self.piece(first), self.piece(second)
            is_inverse = first.op == "pow" and first.args[1] == -ONE and self.scope.is_bare
            if is_inverse and self.is_odd(second) and any(s.letter in "AHQ" for s in self.leaves(first)):
                self.impose(first, MATRIX)  # as in A^{-1}B
            if not (isinstance(left, Symbol) and isinstance(right, Symbol) and right.letter in ITERATES):
                continue
            name = left.family.name
            if (
                not is_capital(left)
                or left.family.arguments
                or self.scope.knows(name)
                or name in self.found.numbers
            ):
                continue
            if (
                left.letter in ("ABHPQRUWX" if self.scope.is_bare else "AWX")
                or VECTOR in self.elsewhere(second)
                and NUMBER not in self.elsewhere(first)
            ):
                self.known.setdefault(self.slot(first), MATRIX)

    def identity(self, term: Term) -> None:
        """Beside another capital, as in exp(t(M - I)), I is the identity matrix."""
        capitals = [leaf for leaf in self.leaves(term) if is_capital(leaf)] if term.op == "add" else []
        if self.scope.is_bare and len(capitals) > 1 and any(symbol.latex == "I" for symbol in capitals):
            self.impose(term, MATRIX)

    def elsewhere(self, term: Term) -> set[Sort]:
        """What other formulas show of a name that has no sort yet."""
        piece, around = self.piece(term), self.scope.around
        if not (around and isinstance(piece, Symbol)) or self.of(term):
            return set()
        if self.scope.is_bare:
            return around.sorts_of(piece)
        is_known = self.scope.knows(piece.family.name) or piece.family.name in self.found.numbers
        return set() if is_known else around.sorts_of(piece) - {VECTOR}

    def adopt_if_agreed(self, term: Term) -> None:
        """Not for a function, whose letter changes its meaning too often."""
        symbol = self.piece(term)
        is_name = isinstance(symbol, Symbol) and not (symbol.is_doubtful or is_applied(symbol))
        sorts = self.elsewhere(term) if is_name else set()
        if sorts == {MATRIX} or sorts == {VECTOR} and not self.has_number_like(term):
            self.impose(term, *sorts)

    def has_number_like(self, term: Term) -> bool:
        """Whether the link itself uses the letter for a number, as in p_0/p_1."""
        letters = [symbol.letter for symbol in self.leaves(term)]
        others = [
            var(key)
            for key, piece in self.found.pieces.items()
            if isinstance(piece, Symbol) and piece.letter in letters
        ]
        return NUMBER in map(self.of, others)

    def adopt_for_sides(self, leaves: list[Term], terms: list[Term]) -> None:
        assert self.scope.around
        for term in leaves:
            sort = None if self.of(term) else self.scope.around.sort_in_display(term.data)
            if sort and (sort != VECTOR or self.scope.is_bare):
                self.impose(term, sort)
        for term in leaves:
            self.adopt_if_agreed(term)
        self.spread(self.geometry, terms)
        for term in leaves:
            symbol = self.piece(term)
            is_plain = isinstance(symbol, Symbol) and (is_applied(symbol) or not is_capital(symbol))
            if is_plain and self.elsewhere(term) == {NUMBER}:
                self.impose(term, NUMBER)

    def adopt_for_arguments(self, inner: dict[Term, Symbol], symbols: dict[Term, Symbol]) -> None:
        """What holds of a function of vectors holds of one of numbers, so a hint is enough."""
        for term, symbol in inner.items():
            if (
                symbol.letter not in ("f", "g", "h")
                and not is_applied(symbol)
                and VECTOR in self.elsewhere(term)
            ):
                self.impose(term, VECTOR)
        vectors = {
            symbol.letter
            for term, symbol in symbols.items()
            if self.of(term) == VECTOR or is_iterate(symbol) and not self.of(term)
        }
        vectors &= ITERATES - {"y"}
        for symbol in symbols.values() if self.scope.is_bare else ():
            for value in symbol.inputs[len(symbol.inputs) - symbol.family.arguments :]:
                leaves = [] if self.of(value) else list(self.leaves(value))
                hints = [leaf for leaf in leaves if leaf.letter != "y" and is_iterate(leaf)]
                if hints or any(leaf.letter in vectors and not leaf.inputs for leaf in leaves):
                    self.impose(value, VECTOR)
