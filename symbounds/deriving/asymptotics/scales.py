"""Scales: products of powers of X, ln(X), ln(ln(X)) and of exponentials of scales, as X grows.

X is the variable, or its reciprocal if that tends to 0. The exponents may hold the other variables.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cmp_to_key, reduce

from symbounds.deriving.asymptotics.lemmas import AT_LENGTH, Lemma, attempt
from symbounds.deriving.problem import Problem
from symbounds.kernel.derivative import derivative
from symbounds.kernel.statements import Fact, Relation
from symbounds.kernel.terms import ONE, ZERO, Term, call, mul, num, var
from symbounds.search.forms import Form, signed
from symbounds.search.prove.partial_proof import Stuck
from symbounds.syntax import show, tidy


class NoExpansion(Stuck):
    """The message says what stands in the way, as a sentence for the user."""


@dataclass(frozen=True)
class Scale:
    """Each base with its exponent. The base k is the k-fold logarithm of X, and a scale s is exp(s)."""

    powers: frozenset[tuple[int | Scale, Term]] = frozenset()

    @staticmethod
    def of(base: int | Scale, exponent: Term = ONE) -> Scale:
        return Scale(frozenset([(base, exponent)]))

    @property
    def depth(self) -> int:
        """How many logarithms deep it goes."""
        return max([base if isinstance(base, int) else base.depth for base, _ in self.powers], default=0)


UNIT = Scale()


def logarithm(base: int | Scale) -> Scale:
    return Scale.of(base + 1) if isinstance(base, int) else base


class Limit:
    """One variable on its way to oo or to 0, while the others are held."""

    def __init__(self, problem: Problem, to: str = "oo") -> None:
        (self.name,) = problem.names
        self.problem, self.side = problem, 1 if to == "oo" else -1
        self.large = var(self.name) if self.side > 0 else 1 / var(self.name)
        self.context = problem.context
        self.lemmas: list[Lemma] = []  # of the signs that intervals do not show
        self.depth = 0  # of the logarithms in the expansions so far
        self._normal: dict[Term, Term] = {}
        self._fractions: list[Term] = []  # exponents with a sum below the line, as they were first met
        self._signs: dict[Term, int] = {}

    def normal(self, term: Term) -> Term:
        """A product of irreducible factors, so that equal coefficients are one term and signs show."""
        if term not in self._normal:
            scale, factors = Form(term, self.context).factors
            parts = []
            for factor, n in factors:
                if self.context.enclose(factor).sign(strict=False) < 0:
                    scale, factor = scale * (-1) ** abs(n), Form(-factor, self.context).term
                parts.append(factor if n == 1 else factor**n)
            self._normal[term] = mul(*[num(scale)] * (scale != 1 or not parts), *parts)
        return self._normal[term]

    def sign(self, term: Term) -> int:
        """The strict sign of a term in the other variables, or 0 if none is proved."""
        if side := self.context.enclose(term).sign(strict=True):
            return side
        if term not in self._signs:
            samples = self.problem.region.samples
            side = 0 if samples.touches(term) else samples.sign(term)
            link = Relation(signed(term, side), ">", ZERO)
            lemma = attempt(self.problem.claim(link), AT_LENGTH) if side else None
            self._signs[term] = side if lemma else 0
            if lemma:
                self.lemmas.append(lemma)
                self.context = self.context.assume(Fact(link.left, True))
        return self._signs[term]

    def required_sign(self, term: Term) -> int:
        if side := self.sign(term):
            return side
        raise NoExpansion(f"It depends on the sign of {show(tidy(term))}: a hypothesis on that may help.")

    def scale(self, powers: Iterable[tuple[int | Scale, Term]]) -> Scale:
        total: dict[int | Scale, Term] = {}
        for base, exponent in powers:
            total[base] = total[base] + exponent if base in total else exponent
        normal = [(base, self.normal(exponent)) for base, exponent in total.items()]
        for _, exponent in normal:
            self._parts(exponent)
        return Scale(frozenset([pair for pair in normal if pair[1] is not ZERO]))

    def times(self, a: Scale, b: Scale) -> Scale:
        return self.scale([*a.powers, *b.powers])

    def power(self, scale: Scale, exponent: Term) -> Scale:
        return self.scale([(base, exponent * own) for base, own in scale.powers])

    def over(self, a: Scale, b: Scale) -> Scale:
        return self.times(a, self.power(b, num(-1)))

    def exponential(self, scale: Scale, coefficient: Term) -> Scale:
        """exp(coefficient*scale), for a scale that grows."""
        levels = [base for base, _ in scale.powers if isinstance(base, int) and scale == Scale.of(base)]
        return self.scale([(levels[0] - 1 if levels and levels[0] else scale, coefficient)])

    def ranked(self, scale: Scale) -> list[tuple[int | Scale, Term]]:
        """Its bases with their exponents, the fastest first."""

        def compare(a: tuple[int | Scale, Term], b: tuple[int | Scale, Term]) -> int:
            if isinstance(a[0], int) and isinstance(b[0], int):
                return a[0] - b[0]
            return self.growth(self.over(logarithm(b[0]), logarithm(a[0])))

        return sorted(scale.powers, key=cmp_to_key(compare))

    def growth(self, scale: Scale) -> int:
        """1 if the scale tends to oo, -1 if to 0, and 0 if it is 1."""
        return self.required_sign(self.ranked(scale)[0][1]) if scale.powers else 0

    def largest(self, scales: Iterable[Scale]) -> Scale:
        return reduce(lambda a, b: a if self.growth(self.over(a, b)) >= 0 else b, scales)

    def level(self, depth: int) -> Term:
        return call("ln", self.level(depth - 1)) if depth else self.large

    def term(self, scale: Scale) -> Term:
        def factor(base: int | Scale, exponent: Term) -> Term:
            if isinstance(base, Scale):
                return call("exp", exponent * self.term(base))
            level = self.level(base)
            return mul(*[level if part is ONE else level**part for part in self._parts(exponent)])

        return mul(*sorted([factor(*pair) for pair in scale.powers], key=lambda part: part.digest))

    def _parts(self, exponent: Term) -> list[Term]:
        """Summands of an exponent whose powers the normal form can multiply.

        It cannot tell that x^(a/(a + b))*x^(b/(a + b)) is x, so each fraction is written by way of the first.
        """
        if not self._is_fraction(exponent):
            return [exponent]
        for fraction in self._fractions:
            name = min(fraction.variables)
            multiple = self.normal(derivative(exponent, name)[0] / derivative(fraction, name)[0])
            rest = self.normal(exponent - multiple * fraction)
            if multiple.op == "num" and not self._is_fraction(rest):
                return [multiple * fraction] + [rest] * (rest is not ZERO)
        self._fractions.append(exponent)
        return [exponent]

    def _is_fraction(self, term: Term) -> bool:
        return bool(term.variables) and len(Form(term, self.context).ratio.bottom) > 1
