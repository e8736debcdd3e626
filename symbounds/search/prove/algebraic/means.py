"""Weighted AM-GM for two terms: a negative monomial is paid for by positive ones on either side of it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from math import gcd

from symbounds.kernel.rules import Proof
from symbounds.kernel.terms import add
from symbounds.search.prove.algebraic.system import System

Powers = tuple[int, ...]

_MAX_MONOMIALS, _MAX_DEGREE = 40, 40


def by_means(system: System) -> Proof | None:
    """A proof with no cases, if the nearest pair about each negative monomial leaves nothing negative."""
    rest, ring = system.goal, system.ring
    if system.strict or len(rest) > _MAX_MONOMIALS or rest.total_degree() > _MAX_DEGREE:
        return None
    if not all(system.state.context.enclose(a).lo >= 0 for a, n in zip(system.atoms, rest.degrees()) if n):
        return None
    weights = {tuple(map(int, powers)): c for powers, c in rest.terms()}
    positive = [powers for powers, c in weights.items() if c > 0]
    parts = []
    for middle in [powers for powers, c in weights.items() if c < 0]:
        nearest = min(_segments(middle, positive), default=None)
        if nearest is None:
            return None
        _, step, ahead, behind = nearest
        u, m, v = [ring.term(1, _moved(middle, step, n)) for n in (ahead, 0, -behind)]
        excess = weights[middle] * (m - (behind * u + ahead * v) / (ahead + behind))
        rest -= excess
        parts.append((excess, step))
    if min(rest.coeffs(), default=0) < 0:
        return None
    terms = [system.term(rest)]
    for excess, step in parts:
        gap = ring.term(1, [max(n, 0) for n in step]) - ring.term(1, [max(-n, 0) for n in step])
        terms.append(system.term(gap) ** 2 * system.term(excess / gap**2))  # no negative coefficient is left
    return system.closed_as(add(*terms))


def _segments(middle: Powers, ends: Collection[Powers]) -> Iterator[tuple[int, Powers, int, int]]:
    """Each pair of ends with `middle` between them: their distance, a step, and the steps to each."""
    rays: dict[Powers, int] = {}
    for end in ends:
        offset = _moved(end, middle, -1)
        steps = gcd(*offset)
        step = tuple([n // steps for n in offset])
        rays[step] = min(steps, rays.get(step, steps))
    for step, ahead in rays.items():
        if behind := rays.get(tuple([-n for n in step])):
            yield (ahead + behind) * sum(map(abs, step)), step, ahead, behind


def _moved(powers: Powers, step: Powers, times: int) -> Powers:
    return tuple([n + times * d for n, d in zip(powers, step)])
