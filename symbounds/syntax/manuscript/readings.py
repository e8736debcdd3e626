"""What a link and its hypotheses were read as, with all that the reading assumes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from symbounds.kernel.sorts import VECTOR, unmarked
from symbounds.kernel.statements import RELATIONS, Relation
from symbounds.kernel.terms import Term, subterms
from symbounds.syntax.manuscript.cursor import Findings
from symbounds.syntax.manuscript.doubts import Doubts
from symbounds.syntax.manuscript.naming import Naming
from symbounds.syntax.manuscript.pieces import Part, Scope, Symbol
from symbounds.syntax.manuscript.stating import Stating, Use
from symbounds.syntax.manuscript.usage import ITERATES
from symbounds.syntax.printer import chains, show

_RANGES = {
    **dict.fromkeys(("norm", "abs", "variance"), "{} >= 0"),
    **dict.fromkeys(("chance", "indicator"), "0 <= {} <= 1"),
}
_MAY_BE_INFINITE = ("real", "sum", "mean", "variance")
# Operations, and words of the formula language, that speak of infinitely many points at once.
_ENDLESS = {"series", "integral", "sup", "sup_integers", "inf", "for", "oo"}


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
    gap: str = ""  # why a counterexample to the reading may be none to the source


def reading_of(formulas: list[list[Term]], scope: Scope, found: Findings) -> Reading:
    """Each formula is one term, or the comparisons of a chain."""
    roots = [term for formula in formulas for term in formula]
    naming = Naming(scope, found, roots)
    sorts = Doubts(scope, found, naming)
    sorts.settle(roots)
    sorts.refuse_doubtful(roots)
    stating = Stating(scope, found, naming, sorts)
    return _Summary(stating, [list(map(stating.term, formula)) for formula in formulas]).reading()


class _Summary:
    def __init__(self, stating: Stating, formulas: list[list[Term]]) -> None:
        self.stating, self.scope, self.found, self.formulas = stating, stating.scope, stating.found, formulas
        self.roots = [term for formula in formulas for term in formula]
        self.free = {unmarked(name) for term in self.roots for name in term.variables}
        self.operations = {term.op for term in subterms(*self.roots)}
        self.uses = [use for use in stating.uses if use.name not in self.scope.defined]
        self.unknowns = {use.name: use for use in self.uses if use.is_unknown}
        self.vectors = frozenset(use.name for use in self.uses if use.value.sort == VECTOR)
        self.random = frozenset(use.name for use in self.uses if stating.is_random(use))
        self.base = stating.naming.base if stating.naming.base in self.free else None

    def reading(self) -> Reading:
        for index in sorted(self.free.intersection(self.found.stretched)):
            raise self.found.stretched[index]
        scope, families = self.scope, self.vectors | self.random
        applied = {use.name for use in self.uses if use.value.op == "entry"}
        return Reading(
            formulas=tuple(map(_shown, self.formulas)),
            given=tuple(self.given()),
            integers=scope.integers & {use.name for use in self.uses},
            functions=frozenset(name for name in applied if name in scope.functions or name not in families),
            vectors=self.vectors,
            random=self.random,
            unknowns=tuple(UnknownPart(name, use.piece.latex) for name, use in self.unknowns.items()),
            constants=tuple(sorted({use.name for use in self.uses if use.is_averaged} - self.random)),
            conventions=tuple(self.conventions()),
            gap=next(self.gaps(), ""),
        )

    def given(self) -> Iterator[str]:
        for name, use in self.unknowns.items():
            if isinstance(use.piece, Part) and use.piece.kind in _RANGES:
                if use.piece.kind == "abs" and self.stating.sorts.may_be_determinant(use.piece):
                    continue
                indexes = ", ".join(self.stating.naming.fresh("i", 1) for _ in use.value.args)
                fact = _RANGES[use.piece.kind].format(f"{name}({indexes})" if indexes else name)
                yield f"{fact} for all {indexes}" if indexes else fact
        if self.base:
            yield f"{self.base} > 1"

    def conventions(self) -> Iterator[str]:
        parts = [
            use for use in self.uses if isinstance(use.piece, Part) and use.piece.kind in _MAY_BE_INFINITE
        ]
        guesses = {
            "Read as vectors of an inner product space": self.vectors - self.scope.vectors,
            "Read as numbers, though they may be vectors": set(self.unsorted()),
            "Read as random": self.random - self.scope.random - set(self.unknowns),
            "Read as the special function": self.operations & {"Gamma", "kl", "kl_inv"},
            "Taken to be finite": {use.name for use in parts},
        }
        for guess, names in guesses.items():
            if names:
                yield f"{guess}: {', '.join(sorted(names))}."
        yield from sorted(self.found.guesses)
        if self.base:
            yield f"No base of log is declared, so it is any {self.base} > 1."

    def unsorted(self) -> Iterator[str]:
        """The iterates, such as x_t, that nothing shows to be numbers."""
        for use in self.uses:
            symbol = use.piece
            if isinstance(symbol, Symbol) and symbol.letter in ITERATES and not use.is_unknown:
                is_iterate = symbol.family.lower + symbol.family.upper > 0 or self.scope.is_bare
                yield from [use.name] * (is_iterate and symbol.family not in self.stating.sorts.known)

    def gaps(self) -> Iterator[str]:
        """What the notation may say, and the reading does not."""
        if self.unknowns:
            yield f"the reading does not know what is behind {', '.join(self.unknowns)}"
        if self.base:
            yield "no base of log is declared"
        if guessed := self.random - self.scope.random:
            yield f"no comment says that {min(guessed)} is random"
        if self.found.guesses:
            yield "the notation has a second reading"
        for index in sorted(self.implied_quantifiers()):
            yield f"a hypothesis may be meant for every {index}, and is taken at one only"
        for use in filter(self.is_loose, self.uses):
            if isinstance(use.piece, Symbol) and use.piece.gradient_of is not None:
                yield f"the reading does not tie {use.name} to its function"
            yield f"the notation may say more of {use.name} than the comments do"

    def implied_quantifiers(self) -> set[str]:
        """The indexes that a sum binds and that also stand free, as in a_i > 0 meant for all i."""
        indices = self.found.indices & self.free - self.scope.taken
        entries = [term for root in self.roots[1:] for term in subterms(root) if term.op == "entry"]
        return {index for entry in entries for index in indices & entry.variables}

    def is_loose(self, use: Use) -> bool:
        """Whether the source ties the name to others, in a way that the reading leaves out."""
        symbol, scope = use.piece, self.scope
        if not isinstance(symbol, Symbol):
            return False
        family = symbol.family
        if symbol.gradient_of is not None:
            # Some smooth function has any finitely many values and gradients.
            is_finite = _ENDLESS.isdisjoint(self.operations | scope.taken)
            is_whole = use.name == f"grad_{symbol.gradient_of}" and symbol.gradient_of not in scope.defined
            return not (is_finite and is_whole)
        members = [name for name in scope.taken if re.fullmatch(rf"{family.name}_(\d+|[A-Za-z])", name)]
        if members and use.value.op == "entry":  # x(t), where the comments speak of x_0
            return True
        if scope.declares(use.name):
            return False
        if use.name == "i":  # it may be the imaginary unit
            return not scope.knows("i") and "i" not in self.found.numbers and "entry" not in self.operations
        if family.arguments or family.upper or use.value.sort == VECTOR and not scope.vectors:
            return True
        is_coordinate = family.lower > 0 and use.value.sort != VECTOR and family.name in scope.vectors
        is_derived = re.search(r"^Delta_[a-z]|_(plus|minus|d?dot)", family.name) and not scope.knows(use.name)
        return bool(is_coordinate or is_derived)


def _shown(formula: list[Term]) -> str:
    if formula[0].op not in RELATIONS:
        return show(formula[0])
    return " and ".join(chains([Relation(t.args[0], t.op, t.args[1]) for t in formula], show, str))
