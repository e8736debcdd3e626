"""Which pieces are numbers, vectors or matrices, as far as declarations and notation show it.

A wrong guess cannot end in a mix of sorts, since terms check theirs when they are made.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.signatures import COMPARISONS
from symbounds.kernel.terms import ZERO, Term, subterms
from symbounds.syntax.latex_notation import GREEK
from symbounds.syntax.manuscript.cursor import Findings
from symbounds.syntax.manuscript.naming import Naming
from symbounds.syntax.manuscript.pieces import MATRIX, NUMBER, VECTOR, Part, Piece, Scope, Sort, Symbol
from symbounds.syntax.manuscript.usage import ITERATES, NUMBER_WORDS, STEPS

_ROUNDS = 3  # evidence seldom passes through more names than this
SCALAR_LETTERS = {*"nmktcsh", *[name for name in GREEK.values() if name.islower()]} - {"theta", "phi", "xi"}
_OTHER_WORDS = re.compile(
    "(?i)diag|span|vec|prox|proj|softmax|conv|supp(ort)?|cone|epi|dom|ball|range|null|int|aff|ker"
)
_NORMAL = re.compile(r"(\\mathcal\s*)?\{?N\}?\s*(\\left)?\(\s*(0|\\mu)\s*,")  # a distribution
_LAYER = re.compile(r"\\(sigma|phi)\s*(\\left)?\(\s*[WU](?![^()]*(\\top|\^\{?T))[^()]*[a-z]")  # of a network
_POINT_MASS = re.compile(r"\\delta_\{\(?[XYZxyz]'?[_^].*\}")
_ENTRY_LETTERS = {*"ijkeuvab"}  # as in w(e), which is an entry of a bold w
LIKE_INSIDE = ("mean", "sum")


def is_capital(symbol: Symbol) -> bool:
    is_letter = len(symbol.letter) == 1 or symbol.letter in GREEK.values()
    return is_letter and symbol.letter[0].isupper() and symbol.gradient_of is None


def is_calligraphic(symbol: Symbol) -> bool:
    return not {"cal", "scr", "frak"}.isdisjoint(symbol.family.name.split("_")[1:])


def is_applied(symbol: Symbol) -> bool:
    return symbol.latex.endswith((")", "]")) and symbol.letter not in ITERATES


def is_timed(symbol: Symbol) -> bool:
    """As x_t, x_{k+1} and x^{(k)} are. But x_k may be a coordinate."""
    lower = symbol.family.lower
    return any(
        "t" in index.variables or "k" in index.variables and (index.op == "add" or place >= lower)
        for place, index in enumerate(symbol.inputs[: lower + symbol.family.upper])
    )


def is_iterate(symbol: Symbol) -> bool:
    r"""As x_t, \bar{x} and \theta, which are vectors more often than not."""
    is_marked = is_timed(symbol) or symbol.family.name.endswith(("_star", "_bar")) and symbol.letter != "beta"
    return symbol.letter in ("w", "theta") or symbol.letter in ITERATES and is_marked


class Sorts:
    def __init__(self, scope: Scope, found: Findings, naming: Naming) -> None:
        self.scope, self.found, self.naming = scope, found, naming
        self.known: dict[Hashable, Sort] = {}
        self.is_guessing = False

    def piece(self, term: Term) -> Piece | None:
        return self.found.pieces[term.data] if term.op == "var" else None

    def slot(self, term: Term) -> Hashable:
        """Under which the piece's sort is kept. A family has one."""
        piece = self.piece(term)
        return piece.family if isinstance(piece, Symbol) and not piece.is_doubtful else term

    def walk(self, roots: Sequence[Term]) -> Iterator[Term]:
        seen: set[Term] = set()
        pending = list(roots)
        while pending:
            for term in subterms(pending.pop()):
                if term not in seen:
                    seen.add(term)
                    yield term
                    piece = self.piece(term)
                    pending += (
                        piece.inputs
                        if isinstance(piece, Symbol)
                        else piece.inside
                        if isinstance(piece, Part)
                        else ()
                    )

    def declared(self, symbol: Symbol) -> Sort | None:
        name, scope = symbol.family.name, self.scope
        if (_LAYER.match(symbol.latex) or _POINT_MASS.fullmatch(symbol.latex)) and not scope.knows(name):
            return MATRIX
        if name.endswith(("_min", "_max")) and symbol.family.face != "bold" and symbol.letter not in ITERATES:
            return VECTOR if name in scope.vectors else NUMBER
        if symbol.gradient_of is not None:  # with an index for its subscript, it is a partial derivative
            is_partial = symbol.is_doubtful and any(
                by in STEPS or by.isdigit() for by in symbol.label_letters
            )
            return None if is_partial else VECTOR
        if (
            _NORMAL.match(symbol.latex)
            or symbol.letter == "Sigma"
            and scope.is_bare
            and not scope.knows(name)
        ):
            return MATRIX
        if symbol.is_doubtful:
            return (
                NUMBER
                if NUMBER_WORDS.fullmatch(symbol.letter)
                else MATRIX
                if _OTHER_WORDS.fullmatch(symbol.letter)
                else None
            )
        if self.naming.owns(symbol) and name in scope.vectors:
            return VECTOR
        if self.naming.owns(symbol) and (
            name in scope.random or name in scope.integers or name in scope.functions
        ):
            return NUMBER
        arguments = symbol.inputs[len(symbol.inputs) - symbol.family.arguments :]
        is_entry = arguments and all(value.variables <= _ENTRY_LETTERS for value in arguments)
        if symbol.family.face == "bold" and not is_entry:
            return MATRIX if is_capital(symbol) else VECTOR
        if _OTHER_WORDS.fullmatch(symbol.letter):
            return MATRIX
        is_index = name in self.found.indices and not symbol.family.arity and name not in "xyzwuv"
        return NUMBER if is_index or NUMBER_WORDS.fullmatch(symbol.letter) else None

    def spread(self, rule: Callable[[Term], None], terms: list[Term]) -> None:
        for _ in range(_ROUNDS):
            count = len(self.known)
            for term in terms:
                rule(term)
                self.agreement(term)
            if len(self.known) == count:
                return

    def agreement(self, term: Term) -> None:
        """What is added or equated has one sort, and so has each input of a family."""
        piece = self.piece(term)
        if term.op in ("add", "=", "!=") and (sort := next(filter(None, map(self.of, term.args)), None)):
            for arg in term.args:
                self.impose(arg, sort)
        elif isinstance(piece, Symbol) and not piece.is_doubtful:
            for place, value in enumerate(piece.inputs):
                if place < piece.family.lower and self.naming.is_flat(piece):
                    continue
                if (sort := self.of(value)) in (NUMBER, VECTOR):
                    self.known.setdefault((piece.family, place), sort)
                elif (piece.family, place) in self.known and not self.is_odd(value):
                    self.impose(value, self.known[piece.family, place])

    def geometry(self, term: Term) -> None:
        piece = self.piece(term)
        if isinstance(piece, Part) and piece.kind in ("norm", "dot", "form"):
            for inside in piece.inside:
                self.impose(inside, VECTOR)
        elif isinstance(piece, Symbol) and piece.gradient_of and piece.family.arguments == 1:
            if piece.family.name == f"grad_{piece.gradient_of}" and not piece.is_doubtful:
                self.impose(piece.inputs[-1], VECTOR)
        elif term.op == "mul" and self.is_guessing and VECTOR in map(self.of, term.args):
            self.impose(term, VECTOR)

    def arithmetic(self, term: Term) -> None:
        if term.op == "pow":
            self.impose(term.args[1], NUMBER)
            if not (any(map(is_capital, self.leaves(term.args[0]))) or self.is_opaque(term.args[0])):
                self.impose(term.args[0], NUMBER)
        elif term.op in BINDERS:
            for end in term.args[1:3]:
                self.impose(end, NUMBER)
        elif term.op not in ("add", "mul", "neg", *COMPARISONS):
            for arg in term.args:
                self.impose(arg, NUMBER)

    def comparison(self, term: Term) -> None:
        piece = self.piece(term)
        if term.op in ("<", "<=", ">", ">="):
            for side in term.args:
                self.impose(side, NUMBER)
        elif isinstance(piece, Part) and piece.kind == "real":
            for inside in piece.inside:
                self.impose(inside, NUMBER)

    def of(self, term: Term) -> Sort | None:
        piece = self.piece(term)
        if isinstance(piece, Part) and piece.kind == "form":
            row, column = map(self.of, piece.inside)
            return (
                NUMBER
                if row == column == VECTOR
                else MATRIX
                if MATRIX in (row, column)
                else self.known.get(term)
            )
        if isinstance(piece, Part) and piece.kind in LIKE_INSIDE and piece.inside:
            return self.of(piece.inside[0])
        if isinstance(piece, Part) and piece.kind not in LIKE_INSIDE:
            return NUMBER
        if piece:
            return self.known.get(self.slot(term))
        if term.op in ("neg", "pow", "sum", "series", "integral", "prod"):
            return self.of(term.args[0])
        if term.op == "add":
            sorts = set(map(self.of, term.args))
            return next((sort for sort in (MATRIX, VECTOR, NUMBER) if sort in sorts), None)
        if term.op != "mul":
            return None if term is ZERO else NUMBER
        others = [sort for sort in map(self.of, term.args) if sort != NUMBER]
        if term in self.found.dotted and VECTOR in others and len(others) == 2:
            return NUMBER if others == [VECTOR, VECTOR] else None
        if MATRIX in others:
            return VECTOR if others[-1] == VECTOR else None if others[-1] is None else MATRIX
        return NUMBER if not others else VECTOR if others.count(VECTOR) == 1 else None

    def impose(self, term: Term, sort: Sort) -> None:
        piece = self.piece(term)
        if isinstance(piece, Part) and piece.kind in LIKE_INSIDE and piece.inside:
            self.impose(piece.inside[0], sort)
        elif isinstance(piece, Symbol) and sort != NUMBER:
            is_odd = is_capital(piece) and not self.scope.knows(piece.family.name)
            is_odd = (
                is_odd and piece.letter != "Delta" and not (piece.letter == "Pi" and piece.family.arguments)
            )
            self.known.setdefault(self.slot(term), MATRIX if is_odd else sort)
        elif piece:
            self.known.setdefault(self.slot(term), sort)
        elif (
            term.op in ("add", "neg", "sum", "series", "integral")
            or term.op in ("pow", "prod")
            and sort != VECTOR
        ):
            for arg in term.args if term.op == "add" else term.args[:1]:
                self.impose(arg, sort)
        elif term.op == "mul":
            self.impose_on_product(term, sort)

    def impose_on_product(self, term: Term, sort: Sort) -> None:
        sorts = list(map(self.of, term.args))
        free = [factor for factor, own in zip(term.args, sorts) if own is None and factor is not ZERO]
        if sort == MATRIX:
            for factor in free:
                if self.is_odd(factor) or self.is_opaque(factor):
                    self.impose(factor, MATRIX)
        elif sort == NUMBER:
            if self.scope.is_bare and term in self.found.dotted and self.look_like_vectors(free[-2:]):
                for factor in free:
                    self.impose(factor, VECTOR if factor in free[-2:] else NUMBER)
                return
            is_dot = term in self.found.dotted and sorts.count(VECTOR) == len(free) == 1
            for factor in free if is_dot or not {VECTOR, MATRIX} & set(sorts) else ():
                self.impose(factor, VECTOR if is_dot else NUMBER)
        elif sort == VECTOR and VECTOR not in sorts and free:
            is_clear = self.is_guessing and all(self.is_coefficient(f) or self.is_odd(f) for f in free[:-1])
            if is_clear or len(free) == 1:
                self.impose(free[-1], VECTOR)
        elif sort == VECTOR and self.is_guessing:
            for factor in free:
                is_basis = any(symbol.letter == "e" for symbol in self.leaves(factor))
                self.impose(
                    factor, MATRIX if is_basis or self.is_odd(factor) or self.is_opaque(factor) else NUMBER
                )

    def look_like_vectors(self, factors: list[Term]) -> bool:
        r"""As the two of w \cdot x do, unlike the coordinates in w_i \cdot x_i."""
        symbols = [symbol for factor in factors for symbol in self.leaves(factor)]
        has_weights = any(s.letter == "w" and (is_timed(s) or not s.family.lower) for s in symbols)
        return len(factors) == 2 and has_weights and all(symbol.letter in ITERATES for symbol in symbols)

    def leaf_terms(self, term: Term) -> Iterator[Term]:
        """The pieces that are added, multiplied, raised or averaged to make the term."""
        piece = self.piece(term)
        if piece:
            yield term
        if isinstance(piece, Part) and piece.kind in LIKE_INSIDE:
            for inside in piece.inside:
                yield from self.leaf_terms(inside)
        elif term.op in ("add", "mul", "neg", "pow", "sum", "series", "integral", "prod"):
            for arg in term.args if term.op in ("add", "mul") else term.args[:1]:
                yield from self.leaf_terms(arg)

    def leaves(self, term: Term) -> Iterator[Symbol]:
        return (piece for piece in map(self.piece, self.leaf_terms(term)) if isinstance(piece, Symbol))

    def is_coefficient(self, term: Term) -> bool:
        return all(symbol.letter in SCALAR_LETTERS for symbol in self.leaves(term))

    def is_odd(self, term: Term) -> bool:
        """Whether it has a capital that is not known to be a number or a vector."""
        return any(
            is_capital(symbol)
            and self.known.get(symbol.family) in (None, MATRIX)
            and not self.scope.knows(symbol.family.name)
            for symbol in self.leaves(term)
        )

    def is_opaque(self, term: Term) -> bool:
        """Whether it holds a piece that is sure to be unknown, and may be anything."""
        piece = self.piece(term)
        if self.of(term) is not None:
            return False
        if isinstance(piece, Symbol):
            arguments = piece.inputs[len(piece.inputs) - piece.family.arguments :]
            return piece.is_doubtful or any(map(self.is_odd, arguments))
        if isinstance(piece, Part):
            return not piece.inside or self.is_opaque(piece.inside[0]) or piece.kind == "form"
        return any(map(self.is_opaque, term.args))
