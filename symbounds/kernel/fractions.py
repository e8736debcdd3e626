"""Exact rational functions whose variables are atoms: terms that algebra cannot open."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache, reduce
from operator import attrgetter, methodcaller
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly_ctx

from symbounds.kernel.limits import TooLarge, check_time
from symbounds.kernel.subprocesses import interruptibly
from symbounds.kernel.terms import Term, add, call, mul, num

Polynomial = Any  # an fmpq_mpoly

MAX_MONOMIALS = 3000
MAX_DEGREE = 400
MAX_ATOMS = 200
_MAX_PRODUCT_WORK = 10**8  # pairs of monomials times bits, in one call that cannot be interrupted
_SLOW_FACTORING, _SLOW_GCD = 10**5, 10**6  # monomials times bits, from which one call can take long
_MAX_FACTORED = (300, 60)  # monomials and degree: a larger polynomial is left whole
_DEPTH_AND_DIGEST = attrgetter("depth", "digest")


class StartAgain(Exception):
    """The choice of atoms was too narrow. It has been widened, and the work must be redone."""


class Ratio(NamedTuple):
    """The bottom is never zero at a point where the term that this came from is defined."""

    top: Polynomial
    bottom: Polynomial

    def constant(self) -> fmpq | None:
        if not (self.top.is_constant() and self.bottom.is_one()):
            return None
        return fmpq(0) if self.top.is_zero() else self.top.leading_coefficient()


@cache
def _ring(room: int) -> Any:
    return fmpq_mpoly_ctx.get(("a", room), "lex")


class Field:
    def __init__(self, room: int) -> None:
        if room > MAX_ATOMS:
            raise TooLarge("too many distinct subterms")
        self.ring = _ring(room)
        self.one = self.ring.constant(1)
        self.room = room
        self.atoms: dict[int, Term] = {}
        self._slots: dict[Term, int] = {}
        self._surds: set[int] = set()
        self._relations: list[tuple[int, int, Polynomial]] = []

    def constant(self, value: Any) -> Ratio:
        return Ratio(self.ring.constant(value), self.one)

    def whole(self, polynomial: Polynomial) -> Ratio:
        return Ratio(polynomial, self.one)

    def atom(self, term: Term, degree: int = 0, power: Polynomial = None) -> Ratio:
        """The variable that stands for `term`; if a degree is given, term^degree equals `power`."""
        slot = self._slots.get(term)
        if slot is None:
            # Later atoms lead the order, so division by a relation lowers the power of its own atom.
            slot = self.room - 1 - len(self.atoms)
            if slot < 0:
                raise StartAgain
            self.atoms[slot], self._slots[term] = term, slot
            if degree:
                self._relations.insert(0, (slot, degree, self.ring.gen(slot) ** degree - power))
                self._surds |= {slot} if power.is_constant() and not power.is_zero() else set()
        return Ratio(self.ring.gen(slot), self.one)

    def _reduced(self, polynomial: Polynomial) -> Polynomial:
        degrees = polynomial.degrees() if self._relations else ()
        for slot, degree, relation in self._relations:
            if degrees[slot] >= degree:
                polynomial = polynomial % relation
                degrees = polynomial.degrees()
        if len(polynomial) > MAX_MONOMIALS or polynomial.total_degree() > MAX_DEGREE:
            raise TooLarge("a polynomial is too large")
        return polynomial

    def ratio(self, top: Polynomial, bottom: Polynomial) -> Ratio:
        check_time()
        top = self._reduced(top)
        if bottom.is_one():
            return Ratio(top, bottom)
        bottom = self._reduced(bottom)
        if bottom.is_zero():
            raise TooLarge("division by zero")
        for slot, degree, _ in self._relations:
            # Clear the root of a number from the bottom, so that 1/sqrt(2) and sqrt(2)/2 are one.
            if slot in self._surds and (n := bottom.term_content().degrees()[slot]):
                filler = self.ring.gen(slot) ** (degree - n)
                top, bottom = self._reduced(top * filler), self._reduced(bottom * filler)
        if not bottom.is_constant() and not (common := _gcd(top, bottom)).is_one():
            top, bottom = top / common, bottom / common
        scale = bottom.leading_coefficient()
        return Ratio(top / scale, self.one if bottom.is_constant() else bottom / scale)

    def total(self, parts: Sequence[Ratio]) -> Ratio:
        """The sum. Polynomials are added at once, which spares reducing each partial sum.

        Fractions are added in order. Their form can depend on it, and stored certificates rest on that form.
        """
        if not all(part.bottom.is_one() for part in parts):
            return reduce(self.plus, parts)
        top = parts[0].top
        for part in parts[1:]:
            check_time()
            top = top + part.top
        return self.ratio(top, self.one)

    def plus(self, a: Ratio, b: Ratio) -> Ratio:
        if a.bottom is b.bottom or a.bottom == b.bottom:
            return self.ratio(a.top + b.top, a.bottom)
        common = _gcd(a.bottom, b.bottom)
        a_lacks, b_lacks = b.bottom / common, a.bottom / common
        return self.ratio(_product(a.top, a_lacks) + _product(b.top, b_lacks), _product(a.bottom, a_lacks))

    def times(self, a: Ratio, b: Ratio) -> Ratio:
        if a.top.is_constant() and a.bottom.is_one():
            check_time()
            return self.scaled(b, a.top.leading_coefficient())
        if len(a.top) * len(b.top) + len(a.bottom) * len(b.bottom) > 100 * MAX_MONOMIALS:
            raise TooLarge("a polynomial is too large")
        bottom = a.bottom if b.bottom is self.one else _product(a.bottom, b.bottom)
        return self.ratio(_product(a.top, b.top), bottom)

    def product(self, parts: Sequence[Ratio]) -> Ratio:
        """Monomials are multiplied at once, unless a relation could open their product into a vast sum."""
        if self._relations or not all(len(part.top) == 1 and part.bottom.is_one() for part in parts):
            return reduce(self.times, parts)
        top = parts[0].top
        for part in parts[1:]:
            check_time()
            top = top * part.top
        return self.ratio(top, self.one)

    def scaled(self, a: Ratio, factor: Any) -> Ratio:
        return Ratio(a.top * factor, a.bottom) if factor else self.constant(0)

    def power(self, a: Ratio, exponent: int) -> Ratio:
        if exponent < 0:
            return self.power(self.ratio(a.bottom, a.top), -exponent)
        if exponent <= 1:
            return a if exponent else self.constant(1)
        if max(_height(a.top), _height(a.bottom)) * exponent > 10**6:
            raise TooLarge("a number is too large")
        if len(a.top) == len(a.bottom) == 1 and not self._relations:
            return self.ratio(a.top**exponent, a.bottom**exponent)
        half = self.power(a, exponent // 2)
        return self.times(self.times(half, half), a) if exponent % 2 else self.times(half, half)

    def factors(self, a: Ratio) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
        """A constant and (polynomial, power) pairs whose product is `a`, which is not zero."""
        constant, result = fmpq(1), []
        for polynomial, side in ((a.top, 1), (a.bottom, -1)):
            if polynomial.is_constant():
                constant *= polynomial.leading_coefficient() ** side
                continue
            content = polynomial.term_content()
            pieces = [(self.ring.gen(slot), int(n)) for slot, n in enumerate(content.degrees()) if n]
            rest = polynomial / content * content.leading_coefficient()
            size, degree = len(rest), rest.total_degree()
            if degree > 1 and size <= _MAX_FACTORED[0] and degree <= _MAX_FACTORED[1]:
                slow = size * _height(rest) > _SLOW_FACTORING
                scale, found = interruptibly(methodcaller("factor"), rest) if slow else rest.factor()
            else:
                scale, found = fmpq(1), [(rest, 1)]
            for piece, n in pieces + found:
                lead = self.monomials(piece)[0][0]
                scale *= lead ** int(n)
                if not piece.is_constant():
                    result.append((piece / lead, side * int(n)))
            constant *= scale**side
        return constant, result

    def monomials(self, polynomial: Polynomial) -> list[tuple[fmpq, list[Term]]]:
        """Coefficients and factors, in an order that does not depend on the order of the atoms."""
        result = []
        for powers, coefficient in polynomial.terms():
            check_time()
            factors = [_raised(atom, int(powers[slot])) for slot, atom in self.atoms.items() if powers[slot]]
            result.append((coefficient, sorted(factors, key=_DEPTH_AND_DIGEST)))
        return sorted(result, key=lambda part: (-len(part[1]), [t.digest for t in part[1]]))

    def term(self, a: Ratio) -> Term:
        if a.bottom.is_one():
            return add(*[mul(*[num(c)] * (c != 1), *factors) for c, factors in self.monomials(a.top)])
        lead = self.monomials(a.bottom)[0][0]
        return self.term(self.whole(a.top / lead)) / self.term(self.whole(a.bottom / lead))


def _height(polynomial: Polynomial) -> int:
    return max(map(fmpq.height_bits, polynomial.coeffs()), default=0)


def _gcd(a: Polynomial, b: Polynomial) -> Polynomial:
    slow = min(len(a), len(b)) > 2 and sum([len(p) * (256 + _height(p)) for p in (a, b)]) > _SLOW_GCD
    return interruptibly(methodcaller("gcd", b), a) if slow else a.gcd(b)


def _product(a: Polynomial, b: Polynomial) -> Polynomial:
    """a * b, a monomial at a time if that is long work, so that the time limit is seen."""
    pairs = len(a) * len(b)
    if (
        pairs <= 32
        or pairs in (len(a), len(b))
        or pairs * (64 + _height(a) + _height(b)) <= _MAX_PRODUCT_WORK
    ):
        return a * b
    ring = a.context()
    total = ring.constant(0)
    for powers, coefficient in a.terms():
        check_time()
        total += ring.term(coefficient, powers) * b
    return total


@lru_cache(maxsize=4096)
def _raised(atom: Term, n: int) -> Term:
    if n > 1 and atom.op == "pow" and atom.args[1].op == "num" and atom.args[1].data.q > 1:
        return call("pow", atom.args[0], num(atom.args[1].data * n))  # a root's base is not negative
    return atom if n == 1 else atom**n
