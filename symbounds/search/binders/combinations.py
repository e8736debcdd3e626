"""A lemma about numbers as a sum of its premises, their multiples and their products."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations_with_replacement, islice
from typing import NamedTuple

from flint import fmpq

from symbounds.kernel.algebra import with_algebra
from symbounds.kernel.checker import check
from symbounds.kernel.context import Context
from symbounds.kernel.fractions import Polynomial, Ratio
from symbounds.kernel.rules import Have, Proof, Rejected, Ring, Split
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ONE, ZERO, Term, add, mul, num
from symbounds.search.binders.simplex import support, weights
from symbounds.search.forms import signed
from symbounds.search.prove.partial_proof import BOUND

Monomial = tuple[int, ...]  # the power of each atom, which may be negative

_STRICT: Monomial = ()  # the row in which the weights of the strict columns add up to 1
_MAX_PRODUCTS = 150  # of each kind
_MAX_PAIRED = 24  # facts


class Column(NamedTuple):
    """The product of `factors`, each of plain sign, is not negative, and it has these coefficients."""

    coefficients: dict[Monomial, fmpq]
    factors: tuple[Term, ...]
    strict: bool
    sources: tuple[Fact, ...]


class Combinations:
    """The premises and the opposite of the goal are refuted if a positive combination of them vanishes."""

    def __init__(self, lemma: Sequent) -> None:
        self.lemma, self.denial = lemma, lemma.goal.opposite()
        self.context = Context(lemma.integers, lemma.premises)
        facts = [self.denial, *lemma.premises]
        self.field, ratios = with_algebra(self.context, lambda a: (a.field, [a.of(f.term) for f in facts]))
        self.signs = {
            slot: (values.sign(strict=False), bool(values.sign(strict=True)))
            for slot, atom in self.field.atoms.items()
            for values in [self.context.enclose(atom)]
        }
        cleared = [self._cleared(fact, ratio) for fact, ratio in zip(facts, ratios)]
        self.facts = [column for column in cleared if column]
        self.rounded = [  # a positive integer is at least 1
            Column(_coefficients(ratio.top - 1), (fact.term - 1,), False, (fact,))
            for fact, ratio in zip(facts, ratios)
            if fact.strict and ratio.bottom.is_one() and self.context.is_integer(fact.term)
        ]

    @property
    def is_decisive(self) -> bool:
        """Whether the lemma is a linear program, so that no other means would do better."""
        keys = [key for fact in self.facts for key in fact.coefficients]
        if any(sum(key) > 1 for key in keys) or any(atom.op != "var" for atom in self.field.atoms.values()):
            return False
        sizes = {abs(value) for fact in self.facts for key, value in fact.coefficients.items() if any(key)}
        is_whole = len(self.facts) > len(self.lemma.premises) and all(len(f.factors) == 1 for f in self.facts)
        return is_whole and (not self.lemma.integers or sizes <= {1})

    def linear(self) -> tuple[Sequent, Proof] | None:
        return self._refutation(self.facts + self.rounded)

    def with_products(self) -> tuple[Sequent, Proof] | None:
        present = dict.fromkeys(monomial for fact in self.facts for monomial in fact.coefficients)
        if all(sum(monomial) <= 1 for monomial in present) or self.facts[0].sources != (self.denial,):
            return None
        first = list(islice(self._multiples(list(self.facts[0].coefficients)), _MAX_PRODUCTS))
        present |= dict.fromkeys(monomial for column in first for monomial in column.coefficients)
        others = [monomial for monomial in present if monomial not in self.facts[0].coefficients]
        pairs = islice(self._pairs(set(present)), _MAX_PRODUCTS)
        return self._refutation(
            [*self.facts, *first, *pairs, *islice(self._multiples(others), _MAX_PRODUCTS)]
        )

    def _cleared(self, fact: Fact, ratio: Ratio) -> Column | None:
        """The fact times its denominator, if that has a plain sign."""
        bottom = self.field.term(self.field.whole(ratio.bottom))
        side = self.context.enclose(bottom).sign(strict=True)
        if not side or not self.context.defines(bottom):
            return None
        factors = (fact.term,) if bottom is ONE else (fact.term, signed(bottom, side))
        return Column(_coefficients(ratio.top * side), factors, fact.strict, (fact,))

    def _signed(self, monomial: Monomial) -> tuple[int, bool]:
        """The monomial's sign, or 0, and whether it is strict."""
        side, strict = 1, True
        for slot, power in enumerate(monomial):
            if power:
                side *= self.signs[slot][0] if power % 2 else 1
                strict &= self.signs[slot][1]
        return side, strict

    def _times(self, column: Column, monomial: Monomial, side: int, strict: bool) -> Column:
        atoms = self.field.atoms
        powers = [atoms[slot] if n == 1 else atoms[slot] ** n for slot, n in enumerate(monomial) if n]
        moved = {
            tuple(map(int.__add__, key, monomial)): value * side for key, value in column.coefficients.items()
        }
        factors = (*column.factors, signed(mul(*powers), side))
        return Column(moved, factors, column.strict and strict, column.sources)

    def _multiples(self, wanted: list[Monomial]) -> Iterator[Column]:
        """Each premise times the monomials that turn one of its own into a wanted one."""
        seen = set[tuple[int, Monomial]]()
        equations = [self.context.enclose(fact.factors[0]).hi == 0 for fact in self.facts]
        for target in wanted:
            for index, fact in enumerate(self.facts):
                for own in (
                    fact.coefficients if index and (len(fact.coefficients) > 1 or equations[index]) else ()
                ):
                    factor = tuple(map(int.__sub__, target, own))
                    if (index, factor) in seen or not any(factor) or not any(map(min, own, target)):
                        continue
                    seen.add((index, factor))
                    if all(n >= 0 or self.signs[slot][1] for slot, n in enumerate(factor)):
                        side, strict = self._signed(factor)
                        if side or equations[index]:
                            yield self._times(fact, factor, side or 1, strict)

    def _pairs(self, present: set[Monomial]) -> Iterator[Column]:
        """The products of two facts that bring in no monomial of their highest degree."""
        ring = self.field.ring
        facts = [(fact, ring.from_dict(fact.coefficients)) for fact in self.facts[:_MAX_PAIRED]]
        for (a, p), (b, q) in combinations_with_replacement(facts, 2):
            if min(len(p), len(q)) > 1 and len(p) * len(q) <= 4 * len(present):
                product = _coefficients(self.field.ratio(p * q, self.field.one).top)
                degree = max(map(sum, product), default=0)
                if all(monomial in present or sum(monomial) < degree for monomial in product):
                    yield Column(product, a.factors + b.factors, a.strict and b.strict, a.sources + b.sources)

    def _refutation(self, columns: list[Column]) -> tuple[Sequent, Proof] | None:
        one = (0,) * self.field.room
        unit, columns = Column({one: fmpq(1)}, (), True, ()), list(columns)
        for monomial in dict.fromkeys([one, *[key for column in columns for key in column.coefficients]]):
            side, strict = self._signed(monomial)
            columns += [self._times(unit, monomial, side, strict)] if side else []
        rows = [{**column.coefficients, _STRICT: fmpq(int(column.strict))} for column in columns]
        chosen = support([{key: float(value) for key, value in row.items()} for row in rows], {_STRICT: 1.0})
        if chosen is None:
            return None
        exact = [{key: self.field.constant(value) for key, value in rows[j].items()} for j in chosen]
        found = [
            weight.constant()
            for weight in weights(self.field, exact, {_STRICT: self.field.constant(1)}) or ()
        ]
        if not found or any(weight is None or weight < 0 for weight in found):
            return None
        return self._proof([(num(weight), columns[j]) for weight, j in zip(found, chosen) if weight])

    def _proof(self, parts: list[tuple[Term, Column]]) -> tuple[Sequent, Proof] | None:
        goal, used = self.lemma.goal, {fact for _, column in parts for fact in column.sources}
        total = add(*[mul(weight, *column.factors) for weight, column in parts])
        # The signs of the multipliers come from the premises that are about their variables alone.
        scaling = [t for _, column in parts for t in column.factors if all(t is not f.term for f in used)]
        names = frozenset().union(*[term.variables for term in scaling])
        needed = [fact for fact in self.lemma.premises if fact in used or fact.term.variables <= names]
        for premises in (tuple(needed), self.lemma.premises):
            context = Context(self.lemma.integers, premises)
            if context.defines(goal.term):
                lemma, proof = self.lemma._replace(premises=premises), self._written(context, parts, total)
                with suppress(Rejected):  # the normal form may have leaned on a premise that is left out
                    check(lemma, proof)
                    return lemma, proof
        return None

    def _written(self, context: Context, parts: list[tuple[Term, Column]], total: Term) -> Proof:
        """The goal as a sum of terms of plain sign, where it is one, and otherwise a contradiction."""
        goal, own = self.lemma.goal, [part for part in parts if self.denial in part[1].sources]
        if len(own) == 1 and own[0][1].sources == (self.denial,) and own[0][1].factors[0] is self.denial.term:
            rest = add(*[mul(weight, *column.factors) for weight, column in parts if column is not own[0][1]])
            direct = rest / mul(own[0][0], *own[0][1].factors[1:])
            if context.shows(Fact(direct, goal.strict)):
                return Ring(direct, BOUND)
        absurd = Have(Fact(ZERO, True), Ring(total, BOUND), BOUND)
        return Split(-goal.term, absurd, BOUND) if goal.strict else Split(goal.term, BOUND, absurd)


def _coefficients(polynomial: Polynomial) -> dict[Monomial, fmpq]:
    return {tuple(map(int, powers)): value for powers, value in polynomial.terms()}
