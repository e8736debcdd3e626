"""Exact asymptotic expansions: a term as a sum of coefficient * scale * remainders.

A remainder is itself a term, such as (ln(1 + u) - u)/u^2, that stays bounded in the limit. So an expansion is
an identity, which the kernel checks by its normal form, and all that is left to prove is a range for each
remainder. Each expansion lists what that takes in `needs`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from symbounds.deriving.asymptotics.lemmas import Lemma
from symbounds.deriving.asymptotics.scales import UNIT, Limit, NoExpansion, Scale
from symbounds.kernel.intervals import Interval
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ZERO, Term, add, num
from symbounds.search.prove.partial_proof import PartialProof

_MAX_MONOMIALS = 120


class Imprecise(NoExpansion):
    """What is known has cancelled, so a higher order is needed."""


class Remainder(NamedTuple):
    term: Term
    vanishes: bool  # whether it can be made as small as is wanted


class Monomial(NamedTuple):
    scale: Scale
    remainders: tuple[Remainder, ...] = ()


@dataclass(frozen=True, eq=False)
class Within:
    """The term equals a bounded expansion. It is to get a range, which must lie in `allowed`."""

    term: Term
    expansion: Expansion
    allowed: Interval | None = None


@dataclass(frozen=True, eq=False)
class Step:
    """Facts that follow from the needs before it, once the variable has passed `start`, if there is one."""

    facts: tuple[Fact, ...]
    take: Callable[[PartialProof], PartialProof]
    start: Term | None = None


@dataclass(frozen=True, eq=False)
class Large:
    """The term, which is coefficient * scale with a scale that grows, is to be at least `least`."""

    coefficient: Term
    scale: Scale
    least: Term


Need = Within | Step | Large


def instance(lemma: Lemma, **values: Term) -> Step:
    return Step(tuple(lemma.goals(**values)), lambda state: lemma.used(state, **values))


def rewritten(fact: Fact, equal: Term) -> Step:
    return Step((fact,), lambda state: state.have_as(fact, equal))


@dataclass(frozen=True, eq=False)
class Expansion:
    limit: Limit
    terms: Mapping[Monomial, Term] = field(default_factory=dict)  # each with its coefficient, never 0
    needs: tuple[Need, ...] = ()

    @staticmethod
    def of(limit: Limit, coefficient: Term, scale: Scale = UNIT, *remainders: Remainder) -> Expansion:
        return _gathered(limit, [(Monomial(scale, remainders), coefficient)], ())

    def needing(self, *needs: Need) -> Expansion:
        """With these needs met before its own."""
        return Expansion(self.limit, self.terms, tuple(dict.fromkeys([*needs, *self.needs])))

    def __add__(self, other: Expansion) -> Expansion:
        return _gathered(self.limit, [*self.terms.items(), *other.terms.items()], self.needs + other.needs)

    def __mul__(self, other: Expansion) -> Expansion:
        products = [
            (Monomial(self.limit.times(a.scale, b.scale), _sorted(a.remainders + b.remainders)), c * d)
            for a, c in self.terms.items()
            for b, d in other.terms.items()
        ]
        return _gathered(self.limit, products, self.needs + other.needs)

    def scaled(self, coefficient: Term, scale: Scale = UNIT) -> Expansion:
        return self * Expansion.of(self.limit, coefficient, scale)

    def over(self, coefficient: Term, scale: Scale) -> Expansion:
        return self.scaled(1 / coefficient, self.limit.over(UNIT, scale))

    def shifted(self, constant: Term) -> Expansion:
        return self + Expansion.of(self.limit, constant)

    def only(self, keep: Callable[[Monomial], bool]) -> Expansion:
        return Expansion(self.limit, {m: c for m, c in self.terms.items() if keep(m)}, self.needs)

    @property
    def is_exact(self) -> bool:
        return not any(monomial.remainders for monomial in self.terms)

    @property
    def top(self) -> Scale:
        return self.limit.largest(dict.fromkeys(monomial.scale for monomial in self.terms))

    def leading(self) -> tuple[Term, Scale]:
        """The coefficient and the scale of a term beside which all the rest vanishes."""
        if not self.terms:
            raise NoExpansion("A part of it is 0 throughout, and so has no leading term.")
        top = self.top
        coefficient = self.terms.get(Monomial(top))
        if coefficient is None:
            raise Imprecise("Its leading terms cancel, or do not settle.")
        self.limit.required_sign(coefficient)
        self.over(coefficient, top).shifted(num(-1)).require_vanishing()
        return coefficient, top

    def require_vanishing(self) -> None:
        for (scale, remainders), coefficient in self.terms.items():
            growth = self.limit.growth(scale)
            is_tame = any(r.vanishes for r in remainders) and self.limit.context.enclose(coefficient).bounded
            if growth > 0 or growth == 0 and not is_tame:
                raise Imprecise("Its leading terms cancel, or do not settle.")


def _sorted(remainders: Iterable[Remainder]) -> tuple[Remainder, ...]:
    return tuple(sorted(remainders, key=lambda remainder: remainder.term.digest))


def _gathered(limit: Limit, terms: Iterable[tuple[Monomial, Term]], needs: tuple[Need, ...]) -> Expansion:
    parts: dict[Monomial, list[Term]] = {}
    for monomial, coefficient in terms:
        parts.setdefault(monomial, []).append(coefficient)
    if len(parts) > _MAX_MONOMIALS:
        raise NoExpansion("Its expansion grows too long.")
    total = {monomial: limit.normal(add(*summands)) for monomial, summands in parts.items()}
    return Expansion(limit, {m: c for m, c in total.items() if c is not ZERO}, tuple(dict.fromkeys(needs)))
