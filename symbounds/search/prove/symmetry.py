"""Without loss of generality: prove one case, and get the others from it by a symmetry of the problem."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations, permutations
from typing import NamedTuple

from flint import arb

from symbounds.kernel.intervals import is_finite
from symbounds.kernel.limits import precision
from symbounds.kernel.rules import Proof, Rejected
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ZERO, Term, add, substitute, var
from symbounds.search.forms import difference
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.regions import along
from symbounds.search.samples import Point, Samples

Substitution = Mapping[str, Term]
Finish = Callable[[PartialProof], Proof]

_MAX_PERMUTED = 5  # variables


class Symmetry(NamedTuple):
    values: Substitution
    images: Mapping[Fact, Fact]  # the fact that each becomes


def _names(state: PartialProof) -> list[str]:
    return sorted(state.goal.term.variables.union(*[fact.term.variables for fact in state.facts]))


def _generic_point(state: PartialProof, names: Sequence[str]) -> Point:
    point = {}
    with precision(192):
        for place, name in enumerate(names):
            known = state.context.enclose(var(name))
            lo, hi = [arb(end) if is_finite(end) else None for end in (known.lo, known.hi)]
            point[name] = along(0.35 + 0.1 * (place + 2) ** 0.5, lo, hi, name in state.context.integers)
    return point


def _symmetries(state: PartialProof, candidates: Sequence[Substitution]) -> Iterator[Symmetry]:
    """Those that seem to keep the goal and the facts, judged at points that are in no way special.

    The variables rise in one and fall in the other, so that a - b is not taken for abs(a - b).
    """
    names = _names(state)
    here = Samples([_generic_point(state, order) for order in (names, names[::-1])])
    moved = [
        {**point, **{name: here.values(value)[k] for name, value in candidate.items()}}
        for candidate in [{}, *candidates]
        for k, point in enumerate(here.points)
    ]
    table = Samples(moved)

    def becomes(fact: Fact, row: int, other: Fact) -> bool:
        pairs = zip(table.values(fact.term)[2 * row : 2 * row + 2], here.values(other.term))
        matches = [value.overlaps(image) for value, image in pairs if value.is_finite()]
        return bool(matches) and all(matches) and other.strict >= fact.strict

    for row, values in enumerate(candidates, 1):
        integers = state.context.integers
        if becomes(state.goal, row, state.goal) and all(
            state.context.is_integer(values[name]) for name in integers & values.keys()
        ):
            images = {
                fact: other for fact in state.facts for other in state.facts if becomes(fact, row, other)
            }
            if all(fact in images for fact in state.facts):
                yield Symmetry(values, images)


def _applied(state: PartialProof, lemma: Sequent, proof: Proof, symmetry: Symmetry) -> Proof:
    for fact, image in symmetry.images.items():
        state = state.have_as(fact.at(symmetry.values), image.term)
    state = state.use(lemma, proof, symmetry.values)
    with suppress(Rejected):
        return state.close()
    return state.ring(lemma.goal.at(symmetry.values).term).close()


def _lemma(state: PartialProof, assumed: Iterable[Fact], finish: Finish) -> tuple[Sequent, Proof]:
    lemma = Sequent((*state.facts, *assumed), state.context.integers, state.goal)
    return lemma, finish(state.apart(lemma).defining(state.goal.term))


def by_one_side(state: PartialProof, pivot: Term) -> Finish | None:
    """A way to prove only the case pivot >= 0, if a reflection or a swap turns it into the other."""
    names = sorted(pivot.variables)
    if len(names) > _MAX_PERMUTED:
        return None
    candidates: list[Substitution] = [{a: var(b), b: var(a)} for a, b in combinations(names, 2)]
    candidates.append({name: -var(name) for name in _names(state)})
    for name in names:
        line = state.form(pivot).linear(var(name))
        if line and not line[0].variables:
            mirror = -var(name) if line[1] is ZERO else state.form(-2 * line[1] / line[0]).term - var(name)
            candidates.append({name: mirror})
    for symmetry in _symmetries(state, candidates):
        if state.form(pivot + substitute(pivot, symmetry.values)).ratio.top.is_zero():
            return partial(_mirrored, pivot, symmetry)
    return None


def _mirrored(pivot: Term, symmetry: Symmetry, state: PartialProof) -> Proof:
    lemma, proof = _lemma(state, [Fact(pivot)], PartialProof.prove)

    def below(half: PartialProof) -> Proof:
        return _applied(half.have_as(Fact(pivot).at(symmetry.values), -pivot), lemma, proof, symmetry)

    return state.split(pivot, lambda half: half.use(lemma, proof).close(), below)


def in_order(state: PartialProof, keys: Sequence[Term], finish: Finish) -> Proof | None:
    """Order the keys, each a term in one variable, as far as permutations allow; None if they do not."""
    names = _names(state)
    if len(names) > _MAX_PERMUTED:
        return None
    found = list(_symmetries(state, [dict(zip(names, map(var, order))) for order in permutations(names)]))
    orbits = ((key, {substitute(key, s.values): s for s in reversed(found)}) for key in keys)
    key, orbit = next(((key, orbit) for key, orbit in orbits if len(orbit) > 1), (ZERO, {}))
    if not orbit:
        return None
    assumed = [Fact(difference(key, other)) for other in orbit if other is not key]
    rest = [other for other in keys if other is not key]
    lemma, proof = _lemma(state, assumed, lambda inner: in_order(inner, rest, finish) or finish(inner))
    first, *others = orbit
    return _largest(lambda case, top: _applied(case, lemma, proof, orbit[top]), first, {}, others, state)


def _largest(
    close: Callable[[PartialProof, Term], Proof],
    top: Term,
    leads: Mapping[Term, Term],
    others: Sequence[Term],
    state: PartialProof,
) -> Proof:
    """Cases on which term is largest. `leads` has top - term, as a sum of facts, for those already beaten."""
    if not others:
        for beaten, lead in leads.items():
            state = state.have_as(Fact(difference(top, beaten)), lead)
        return close(state, top)
    rival, gap = others[0], difference(top, others[0])
    overtaken = {top: -gap} | {beaten: add(lead, -gap) for beaten, lead in leads.items()}
    return state.split(
        gap,
        partial(_largest, close, top, {**leads, rival: gap}, others[1:]),
        partial(_largest, close, rival, overtaken, others[1:]),
    )
