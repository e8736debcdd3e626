"""From the needs of an expansion to a proof, and to the value of the variable from which it holds.

Every small term gets the same tolerance, which shrinks until interval arithmetic gives the ranges wanted.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

from flint import fmpq

from symbounds.deriving.asymptotics.expansions import Large, Need, Within
from symbounds.deriving.asymptotics.lemmas import by_normal_form, derived
from symbounds.deriving.asymptotics.scales import UNIT, Limit, NoExpansion, Scale
from symbounds.deriving.asymptotics.thresholds import Eventual, Take, exceeding
from symbounds.kernel.intervals import Interval
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, add, call, mul, num, var
from symbounds.search.forms import signed
from symbounds.search.prove.partial_proof import PartialProof

_TOLERANCES = [fmpq(1, n) for n in (1, 2, 3, 4, 5, 6, 8, 10, 16, 25, 50, 100, 10**3, 10**4, 10**6)]
_GRID = 240  # the ends of a range are rounded outward, to this many parts of the tolerance
LEAST = (1, 3, 16, 4 * 10**6)  # by depth: an X at which that many logarithms leave at least 1


class _TooWide(Exception):
    """The tolerance does not give a range that is wanted."""


class Estimate:
    """The steps that meet some needs. `context` holds what they will have proved."""

    def __init__(self, limit: Limit, needs: Iterable[Need], tolerance: fmpq) -> None:
        self.limit, self.tolerance = limit, tolerance
        self.depth = limit.depth
        self.context = limit.context.assume(*self.least())
        self.starts: list[Term] = []  # each is a least value of X
        self._steps: list[Take] = []
        self._small: set[Term] = set()
        self._ranges: dict[Term, Interval] = {}
        for need in dict.fromkeys(needs):
            if isinstance(need, Within):
                self._within(need)
            elif isinstance(need, Large):
                self._large(need)
            else:
                self._add(need.facts, need.take)
                self.starts += [need.start] if need.start else []

    @staticmethod
    def meeting(limit: Limit, needs: Sequence[Need]) -> Estimate:
        for tolerance in _TOLERANCES:
            with suppress(_TooWide):
                return Estimate(limit, needs, tolerance)
        raise NoExpansion("Its remainder was not bounded.")

    def least(self) -> list[Fact]:
        if self.depth >= len(LEAST):
            raise NoExpansion("Its logarithms are nested too deep.")
        return [Fact(self.limit.large - LEAST[self.depth]), Fact(var(self.limit.name), True)]

    def take(self, state: PartialProof) -> PartialProof:
        """The state, which has X past each of `starts`, with all the facts."""
        for step in self._steps:
            state = step(state)
        return state

    def _add(self, facts: Iterable[Fact], take: Take) -> None:
        self.context = self.context.assume(*facts)
        self._steps.append(take)

    def _after(self, eventual: Eventual, facts: Sequence[Fact], then: Take) -> None:
        self.starts += eventual.starts
        self.depth = max(self.depth, eventual.depth)
        self._add(facts, lambda state: then(eventual.have(state)))

    def _within(self, need: Within) -> None:
        if need.term not in self._ranges:
            parts = [
                mul(self._piece(coefficient, scale), *[remainder.term for remainder in remainders])
                for (scale, remainders), coefficient in need.expansion.terms.items()
            ]
            total, unit = add(*parts), self.tolerance / _GRID
            values = self.context.enclose(total)
            if not values.bounded:
                raise _TooWide
            low, high = (values.lo / unit).floor() * unit, (values.hi / unit).ceil() * unit
            self._ranges[need.term] = Interval(low, high)
            above, below = Fact(need.term - num(low)), Fact(num(high) - need.term)
            self._add(
                (above, below),
                lambda state: state.have_as(above, total - num(low)).have_as(below, num(high) - total),
            )
        found = self._ranges[need.term]
        if need.allowed and need.allowed.meet(found) != found:
            raise _TooWide

    def _piece(self, coefficient: Term, scale: Scale) -> Term:
        """Their product, which is made to lie within the tolerance if the scale vanishes."""
        limit, tolerance = self.limit, num(self.tolerance)
        small = limit.term(scale)
        piece = coefficient if scale == UNIT else coefficient * small
        if scale == UNIT or piece in self._small:
            return piece
        self._small.add(piece)
        values, size = limit.context.enclose(coefficient), call("abs", coefficient)
        if values.bounded and not coefficient.variables:
            most = size if values.lo != values.hi else num(abs(values.lo))
        else:
            side = values.sign(strict=True)
            most = signed(coefficient, side) if side else tolerance + size
        reasons = tuple([f"s*(t*(1/s - b/t) + (b - abs(c)) + (abs(c) {sign} c))" for sign in "+-"])
        lemma = derived("-t <= c*s <= t", ("s > 0", "t > 0", "b >= abs(c)", "1/s >= b/t"), reasons, "c")
        at = {"t": tolerance, "c": coefficient, "s": small, "b": most}
        large = exceeding(limit, 1 / small, limit.over(UNIT, scale), most / tolerance)
        self._after(
            large, lemma.goals(**at), lambda state: lemma.used(by_normal_form(state, Fact(most - size)), **at)
        )
        return piece

    def _large(self, need: Large) -> None:
        term = self.limit.term(need.scale)
        large, fact = (
            exceeding(self.limit, term, need.scale, need.least / need.coefficient),
            Fact(need.coefficient * term - need.least),
        )
        self._after(large, [fact], lambda state: state.have_as(fact, need.coefficient * large.fact.term))
