"""Successive difference substitution: cut a cone into smaller ones, until no coefficient is negative.

A cone is where some linear forms, its coordinates, are >= 0. The constant 1 is a form like any other, which
makes every polynomial homogeneous. To cut at u >= v is to take u - v as a coordinate in the place of u.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly_ctx

from symbounds.kernel.fractions import Polynomial
from symbounds.kernel.limits import check_time
from symbounds.kernel.rules import Have, Proof, Ring, Split
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, Term, num
from symbounds.search.prove.algebraic.system import System, written
from symbounds.search.prove.goal import OverBudget
from symbounds.search.prove.partial_proof import BOUND, Stuck

_MAX_CUTS = 36  # on the way to one cone; more means a zero that no corner will reach
_MAX_WRITTEN = 30_000  # monomials in a proof, which the kernel reads in a few seconds
_CONE_COST = 20  # the work on a cone besides its monomials, counted in monomials

Builder = Callable[[], Proof]  # terms are made only once every cone is settled


class Way(NamedTuple):
    """One way to settle a cone: polynomials to show >= 0, or > 0 if flagged, and the proof that follows."""

    needs: tuple[tuple[Polynomial, bool], ...]
    proof: Callable[[Sequence[Term]], Proof]  # from those polynomials, each as a term of plain sign
    tight: bool = True  # whether it is worth following into a corner at which a polynomial is zero


@dataclass(frozen=True)
class _Cone:
    coordinates: tuple[Polynomial, ...]  # linear forms in the atoms and 1
    signs: tuple[bool | None, ...]  # whether each is strictly positive; None if it may be negative
    needs: tuple[Polynomial, ...]  # the rest is written in the coordinates
    walls: tuple[tuple[Polynomial, Polynomial, bool], ...]  # linear facts yet to use, with their forms
    positive: tuple[tuple[Polynomial, Polynomial], ...]  # 1 and the strict linear facts, with their forms
    below: tuple[int, ...]  # the coordinate that each was last seen to exceed, or -1
    cuts: int = 0

    def exchanged(self, slot: int, local: Polynomial, form: Polynomial, strict: bool) -> _Cone:
        """The cone with `form`, which is `local` in the present coordinates, as the coordinate at `slot`."""
        ring, weight = local.context(), _weights(local)[slot]
        images = list(ring.gens())
        images[slot] = (images[slot] - (local - weight * images[slot])) / weight
        return replace(
            self,
            coordinates=_with(self.coordinates, slot, form),
            signs=_with(self.signs, slot, strict),
            needs=tuple([p.compose(*images) for p in self.needs]),
            walls=tuple([(p.compose(*images), known, sign) for p, known, sign in self.walls]),
            positive=tuple([(p.compose(*images), known) for p, known in self.positive]),
        )


def _with(items: tuple, slot: int, item: object) -> tuple:  # type: ignore[type-arg]
    return (*items[:slot], item, *items[slot + 1 :])


def _weights(linear: Polynomial) -> dict[int, fmpq]:
    return {powers.index(1): weight for powers, weight in linear.terms()}


def by_cones(system: System, ways: Sequence[Way], work: int) -> Proof:
    """Cut up the cone of the linear constraints until one of the ways settles each piece."""
    return _Subdivision(system, ways, work).prove()


class _Subdivision:
    def __init__(self, system: System, ways: Sequence[Way], work: int) -> None:
        self.system, self.ways, self.work, self.written = system, ways, work, 0
        self.ring = fmpq_mpoly_ctx.get(("t", system.ring.nvars() + 1), "lex")
        self.needs: list[Polynomial] = []
        for way in ways:
            self.needs += [p for p, _ in way.needs if p not in self.needs]
        self.places = [[(self.needs.index(p), strict) for p, strict in way.needs] for way in ways]

    def prove(self) -> Proof:
        gens = self.ring.gens()
        linear = [c for c in self.system.inequalities if c.polynomial.total_degree() == 1]
        walls = [(form := self._homogeneous(c.polynomial), form, c.strict) for c in linear]
        needs = tuple(map(self._homogeneous, self.needs))
        signs = (*[None] * (len(gens) - 1), True)
        forms = [gens[-1], *[form for form, _, strict in walls if strict]]
        positive = tuple(zip(forms, forms))
        return self._settle(_Cone(tuple(gens), signs, needs, tuple(walls), positive, (-1,) * len(gens)))()

    def _homogeneous(self, polynomial: Polynomial) -> Polynomial:
        degree = polynomial.total_degree()
        return self.ring.from_dict({(*powers, degree - sum(powers)): c for powers, c in polynomial.terms()})

    def _term(self, form: Polynomial) -> Term:
        return written(form, [*self.system.atoms, ONE, ONE][: self.ring.nvars()])

    def _settle(self, cone: _Cone) -> Builder:
        check_time()
        self.work -= _CONE_COST + sum(map(len, cone.needs))
        if self.work < 0:
            raise OverBudget
        cone = self._within_walls(cone)
        for way, places in zip(self.ways, self.places):
            if all(_is_evident(cone, cone.needs[place], strict) for place, strict in places):
                return self._leaf(cone, way, places)
        for wall, form, strict in cone.walls:
            if _is_evident(cone, -wall, not strict):
                return partial(self._outside, cone, wall, form, strict)
        if cone.cuts > _MAX_CUTS:
            raise Stuck
        used = [slot for slot in range(len(cone.signs)) if any(p.degrees()[slot] > 0 for p in cone.needs)]
        gens = self.ring.gens()
        if free := [slot for slot in used if cone.signs[slot] is None]:
            return self._cut(cone, gens[free[0]], free[0], free[0])
        for wall, _, _ in cone.walls:
            weights = _weights(wall)
            i, j = [next((s for s in weights if weights[s] * side > 0), -1) for side in (1, -1)]
            if i >= 0 and j >= 0:
                return self._cut(cone, gens[i] + gens[j] * (weights[j] / weights[i]), i, j)
        if not all(self._may_hold(cone, slot) for slot in used) or len(used) < 2:
            raise Stuck
        # Sort the coordinates, and then start again on their differences.
        pair = next(((i, j) for i, j in combinations(used, 2) if cone.below[i] == cone.below[j]), None)
        if pair is None:
            cone, pair = replace(cone, below=(-1,) * len(gens)), (used[0], used[1])
        return self._cut(cone, gens[pair[0]] - gens[pair[1]], *pair, sorting=True)

    def _within_walls(self, cone: _Cone) -> _Cone:
        """Take as a coordinate each linear fact that needs no cut, and forget those that are implied."""
        for index, (wall, form, strict) in enumerate(cone.walls):
            weights = _weights(wall)
            free = [slot for slot in weights if cone.signs[slot] is None]
            rising = [slot for slot in weights if weights[slot] > 0]
            if free or len(rising) == 1 or len(rising) == len(weights) > 0:
                cone = replace(cone, walls=cone.walls[:index] + cone.walls[index + 1 :])
                if free or len(rising) < len(weights) or (strict and len(weights) == 1):
                    cone = cone.exchanged((free or rising)[0], wall, form, strict)
                return self._within_walls(cone)
        return cone

    def _may_hold(self, cone: _Cone, slot: int) -> bool:
        """Whether some way is open at the corner where only this coordinate is not zero."""
        corner = [fmpq(int(other == slot)) for other in range(len(cone.signs))]
        values = [p(*corner) for p in cone.needs]
        return any(
            all(values[place] >= 0 if way.tight else values[place] > 0 for place, _ in places)
            for way, places in zip(self.ways, self.places)
        )

    def _cut(self, cone: _Cone, local: Polynomial, i: int, j: int, sorting: bool = False) -> Builder:
        """Where `local` is >= 0 it takes the place i, and elsewhere its negative takes the place j."""
        if cone.signs[i] and not cone.signs[j]:
            return self._cut(cone, -local, j, i, sorting)  # so that a strict coordinate gives way to another
        form, builders = local.compose(*cone.coordinates), []
        for side, slot, other in ((1, i, j), (-1, j, i)):
            part = cone.exchanged(slot, local * side, form * side, side < 0)
            below = _with(cone.below, slot, other) if sorting else cone.below
            builders.append(self._settle(replace(part, below=below, cuts=cone.cuts + 1)))
        return lambda: Split(self._term(form), builders[0](), builders[1]())

    def _leaf(self, cone: _Cone, way: Way, places: list[tuple[int, bool]]) -> Builder:
        self.written += sum([len(cone.needs[place]) for place, _ in places])
        if self.written > _MAX_WRITTEN:
            raise Stuck

        return lambda: way.proof([self._evident(cone, cone.needs[place], strict) for place, strict in places])

    def _outside(self, cone: _Cone, wall: Polynomial, form: Polynomial, strict: bool) -> Proof:
        """The cone is empty, since a linear fact fails on it."""
        failure = Fact(self._term(form), strict).opposite()
        return Have(failure, Ring(self._evident(cone, -wall, not strict), BOUND), BOUND)

    def _evident(self, cone: _Cone, p: Polynomial, strict: bool) -> Term:
        """A polynomial that passed `_is_evident`, as a term whose sign intervals show."""
        meanings = [self._term(form) for form in cone.coordinates]
        if strict and not _has_positive_monomial(cone, p) and (margin := _margin(cone, p)):
            (weight, local, form), degree = margin, int(p.total_degree())
            return written(p - weight * local**degree, meanings) + num(weight) * self._term(form) ** degree
        return written(p, meanings)


def _is_evident(cone: _Cone, p: Polynomial, strict: bool) -> bool:
    if min(p.coeffs(), default=0) < 0:
        return False
    free = [slot for slot, sign in enumerate(cone.signs) if sign is None and p.degrees()[slot] > 0]
    if free and any(powers[slot] % 2 for powers in p.monoms() for slot in free):
        return False
    return not strict or _has_positive_monomial(cone, p) or _margin(cone, p) is not None


def _has_positive_monomial(cone: _Cone, p: Polynomial) -> bool:
    return any(all(sign or not n for sign, n in zip(cone.signs, powers)) for powers in p.monoms())


def _margin(cone: _Cone, p: Polynomial) -> tuple[fmpq, Polynomial, Polynomial] | None:
    """A weight and a positive form, such that p less the weighted power is still evident."""
    for local, form in () if p.is_zero() else cone.positive:
        power = local ** p.total_degree()
        weight = min(p.coeffs()) / max(map(abs, power.coeffs()))
        if _is_evident(cone, p - weight * power, strict=False):
            return weight, local, form
    return None


def plain_way(system: System) -> Way:
    return Way(((system.goal, system.strict),), lambda terms: system.closed_as(terms[0]))


def outside_ways(system: System) -> list[Way]:
    """A cone on which a nonlinear constraint fails is empty."""

    def way(p: Polynomial, strict: bool) -> Way:
        failure = Fact(system.term(p), strict).opposite()
        return Way(
            ((-p, not strict),), lambda terms: Have(failure, Ring(terms[0], BOUND), BOUND), tight=False
        )

    return [way(p, strict) for p, strict, _ in system.constraints if p.total_degree() > 1]
