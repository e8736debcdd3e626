"""The value of each name of a theorem at given inputs, found when it is first needed."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from flint import arb, fmpq

from symbounds.bounds.descending import Descending, Quantity
from symbounds.bounds.formulas import value_of
from symbounds.errors import InputError
from symbounds.kernel import points
from symbounds.kernel.limits import Undecided, precision
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import Term, num, substitute, var
from symbounds.numeric import Enclosure, refine
from symbounds.numeric.refinement import PRECISIONS, compare, decided, float_log
from symbounds.syntax import as_relations, as_term, show

Expr = Any  # a SymPy expression; in a user's own bound, a Term

read = lru_cache(maxsize=1024, typed=True)(as_term)
read_relations = lru_cache(maxsize=1024)(as_relations)

MAX_EXPONENT = 600_000  # of ten, in an input
# Showing a value to be rational is slow, so it is tried only near a fraction whose denominator divides this:
# a decimal of twelve places, or a ninth or a seventh of one.
_LIKELY_DENOMINATOR = 9 * 7 * 10**12


class OutsideHypotheses(Exception):
    """A computed quantity was needed, but it means nothing where a hypothesis fails."""


@dataclass(frozen=True, eq=False)
class Computed:
    """A quantity that code has to find: a least integer, a root, or a sum over a list."""

    text: str  # its definition in words
    latex: str
    find: Callable[[Environment], Quantity]
    expr: Expr | None = None  # the same in SymPy, where SymPy can say it
    tuned: bool = False  # any value would be valid, so this one is chosen in floats
    total: bool = False  # defined even where a hypothesis fails


class Environment:
    """Evaluates formulas in names. A name is defined by a term in other names, or is computed."""

    def __init__(self, definitions: Mapping[str, Term | Computed], entries: Descending | None = None) -> None:
        self._definitions = definitions
        self.list = entries or Descending([], [])  # the theorem's list input, such as eigenvalues
        self.within_hypotheses = True
        self.memo: dict[str, Any] = {}  # for computed quantities that share their work
        # A name whose value has been found is in just one of these three.
        self._rationals: dict[str, fmpq] = {}
        self._terms: dict[str, Term] = {}  # in terms of the names in the other two
        self._enclosed: dict[str, Callable[[int], points.Value]] = {}  # from a precision to a ball

    def is_given(self, name: str) -> bool:
        """Whether the name has a formula, and is not left to be computed."""
        return isinstance(self._definitions.get(name), Term)

    def uses(self, name: str) -> bool:
        """Whether the name has been needed so far."""
        return name in self._rationals or name in self._terms or name in self._enclosed

    def set(self, name: str, quantity: Quantity) -> None:
        if not isinstance(quantity, Term):
            self._enclosed[name] = cache(quantity)
        elif quantity.op == "num":
            self._rationals[name] = quantity.data
        else:
            term = self._expanded(quantity)
            value = self._if_rational(term)
            if value is None:
                self._terms[name] = term
            else:
                self._rationals[name] = value

    def _if_rational(self, term: Term) -> fmpq | None:
        """The term's exact value, if it has one. A floor may take many bits, so it is settled here, once."""
        parts = term.args if term.op == "add" else (term,)
        is_rounded = all(part.op in ("floor", "ceil", "num") for part in parts)
        if not is_rounded and not term.variables.isdisjoint(self._enclosed):
            return None
        try:
            value = decided(self.at_bits(term), PRECISIONS if is_rounded else PRECISIONS[:1])
        except Undecided:
            return None
        return value if isinstance(value, fmpq) else None

    def _expanded(self, term: Term) -> Term:
        """Finds the values of the term's names, and substitutes those that are irrational terms."""
        for name in sorted(term.variables):
            if not self.uses(name):
                self.set(name, self._find(self._definitions[name]))
        return substitute(term, self._terms) if self._terms else term

    def _find(self, definition: Term | Computed) -> Quantity:
        if isinstance(definition, Term):
            return definition
        if not (definition.total or self.within_hypotheses):
            raise OutsideHypotheses
        return definition.find(self)

    def exact(self, formula: Expr) -> Term:
        """The formula as a term in which only the names that are known by enclosures remain."""
        term = self._expanded(read(formula))
        return substitute(term, {n: num(self._rationals[n]) for n in term.variables if n in self._rationals})

    def at_bits(self, formula: Expr) -> Callable[[int], points.Value]:
        """The function from a precision to the formula's value."""
        term = self._expanded(read(formula))
        if term.op == "num" or term.op == "var" and term.data in self._rationals:
            value = term.data if term.op == "num" else self._rationals[term.data]
            return lambda bits: value
        enclosed = term.variables.intersection(self._enclosed)

        def compute(bits: int) -> points.Value:
            at = {**self._rationals, **{name: self._enclosed[name](bits) for name in enclosed}}
            return value_of(term, bits, at)

        return compute

    def name_at_bits(self, name: str) -> Callable[[int], points.Value]:
        """`at_bits` for a name, which need not be one that the parser would accept."""
        value = self._rationals.get(name)
        return self.at_bits(var(name)) if value is None else lambda bits: value

    def ball(self, formula: Expr, bits: int) -> arb:
        with precision(bits):
            return arb(self.at_bits(formula)(bits))

    def enclose(self, formula: Expr, digits: int) -> Enclosure:
        compute = self.at_bits(formula)

        def exact_if_rational(bits: int) -> points.Value:
            value = compute(bits)
            if isinstance(value, fmpq):
                return value
            with precision(bits):
                may_be_rational = (value * _LIKELY_DENOMINATOR).contains_integer()
            closed = self.exact(formula) if may_be_rational else None
            exact = points.exact_value(closed) if closed and not closed.variables else None
            return value if exact is None else exact

        return refine(exact_if_rational, digits)

    def log(self, formula: Expr) -> float:
        """The natural logarithm of a positive formula, not certified."""
        return float_log(self.at_bits(formula))

    def integer(self, formula: Expr) -> int:
        """The value of a formula that is known to be an integer."""
        compute = self.at_bits(formula)

        def attempt(bits: int) -> int | None:
            value = compute(bits)
            whole = value.p if isinstance(value, fmpq) else value.unique_fmpz()
            return None if whole is None else int(whole)

        return decided(attempt)

    def holds(self, relation: str | Relation) -> bool:
        """Whether a relation or a chain holds. Raises Undecided, or Undefined if a side is undefined."""
        links = read_relations(relation) if isinstance(relation, str) else (relation,)
        return all(self._link_holds(link) for link in links)

    def _link_holds(self, link: Relation) -> bool:
        left, right = self.at_bits(link.left), self.at_bits(link.right)

        def attempt(bits: int) -> bool | None:
            a, b = left(bits), right(bits)
            if isinstance(a, arb) or isinstance(b, arb):
                with precision(bits):
                    a, b = arb(a), arb(b)
            return compare(a, link.op, b)

        try:
            return decided(attempt, PRECISIONS[:1])
        except Undecided:
            closed = Relation(self.exact(link.left), link.op, self.exact(link.right))
            if closed.left.variables | closed.right.variables:
                return decided(attempt)
            return points.holds(closed)  # exact arithmetic also settles an equality


class Unfit(InputError):
    """Inputs that do not fit together at one point, though they may at another."""


def read_number(value: Any, place: str) -> Term:
    """A value that the user gave. An error names `place`."""
    try:
        return read(value) if isinstance(value, str | int | float) else as_term(value)
    except InputError as error:
        raise InputError(f"In {place}: {error}") from None


def check_number(closed: Term, what: str) -> None:
    """Refuses a value that is undefined, or so large that each comparison with it would take seconds."""
    if closed.op == "num":
        return
    try:
        value = points.evaluate(closed, PRECISIONS[0])
    except points.Undefined as error:
        raise Unfit(f"{what}, {show(closed)[:200]}, is undefined: {error.reason}.") from None
    except Undecided:
        return
    if abs(arb(value)) > arb(10) ** MAX_EXPONENT:
        raise Unfit(f"{what} is beyond the limit of 10^{MAX_EXPONENT}.")
