"""The `tested` steps of Theorems A and R1. Each check yields whether its claim holds, case by case."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import comb
from random import Random
from typing import Any, NamedTuple

import numpy as np

from .. import small_cases as small
from ..formulas import catalogue_formula, mp, to_mpf
from . import values

Margins = Sequence[Sequence[int]]  # of one function: a pair of margins for each pair of points
DELTA = Fraction(1, 20)


class Bad(NamedTuple):
    """A swap, a function with margins above `gamma` on the first half, and its errors on the second."""

    swap: tuple[int, ...]
    function: Margins
    gamma: Fraction
    errors: frozenset[int]


def _half(function: Margins, swap: Sequence[int]) -> list[int]:
    return [pair[side] for pair, side in zip(function, swap)]


def _bad_swaps(functions: Sequence[Margins], slack: Fraction) -> Iterator[Bad]:
    """`gamma` is the least margin less the slack."""
    for function in functions:
        for swap in product(*[[side for side in (0, 1) if pair[side] > 0] for pair in function]):
            errors = frozenset(i for i, side in enumerate(swap) if function[i][1 - side] <= 0)
            yield Bad(swap, function, min(_half(function, swap)) - slack, errors)


def _random_class(random: Random, pairs: int) -> list[Margins]:
    def margins() -> list[int]:
        return random.sample([random.randint(1, 3), random.choice((-1, 0, 0, 0, 0, 0, 2))], 2)

    return [[margins() for _ in range(pairs)] for _ in range(random.randint(2, 4))]


def swap_inclusions() -> Iterator[bool]:
    for random in small.seeded(12):
        bad = list(_bad_swaps(_random_class(random, 5), Fraction(1, 8)))
        for s, t in product(bad, bad):
            if s.gamma <= t.gamma:
                differing = {i for i in range(5) if s.swap[i] != t.swap[i]}
                # The lowest and the highest corner of the cube bound every other centre in it.
                for shift in (-s.gamma / 2, s.gamma / 2):
                    low = {i for i, v in enumerate(_half(t.function, s.swap)) if v + shift <= s.gamma / 2}
                    yield differing & t.errors <= low <= differing


def _is_rare(fraction: Fraction, n: int, cubes: int) -> bool:
    return all(fraction / 2 <= 1 - small.fair_tail(n, r) + Fraction(cubes, 2**r) for r in range(n + 1))


def swap_fraction() -> Iterator[bool]:
    for random in small.seeded(12):
        functions = _random_class(random, 8)
        found = [
            (bad, small.covering_number([_half(f, bad.swap) for f in functions], bad.gamma / 2))
            for bad in _bad_swaps(functions, Fraction(1, 8))
        ]
        for n, most in product(range(1, 9), range(1, 5)):
            swaps = {bad.swap for bad, cubes in found if len(bad.errors) >= n and cubes <= most}
            yield _is_rare(Fraction(len(swaps), 2**8), n, most)


def margins_must_be_strict() -> Iterator[bool]:
    for m in range(6, 9):
        functions = list(product([(0, 1), (1, 0)], repeat=m))
        found = [bad for bad in _bad_swaps(functions, Fraction(0)) if len(bad.errors) == m]
        # Every margin is 0 or 1, so one cube of half-width gamma/2 holds the class.
        yield all(bad.gamma == 1 for bad in found)
        yield not _is_rare(Fraction(len({bad.swap for bad in found}), 2**m), m, 1)


def bias_sets() -> Iterator[bool]:
    for m in range(1, 5):
        for labels, centre in product(product((-1, 1), repeat=m), product(range(3), repeat=m)):
            sets = {
                tuple(2 * c + y * twice_b <= 0 for c, y in zip(centre, labels)) for twice_b in range(-5, 6)
            }
            yield len(sets) <= m + 1


def binomial_median() -> Iterator[bool]:
    for m in range(1, 41):
        for n in range(1, m + 1):
            yield 2 * sum(comb(m, k) * n**k * (m - n) ** (m - k) for k in range(n, m + 1)) >= m**m


def least_n() -> Iterator[bool]:
    for delta in (Fraction(1, 2), DELTA, Fraction(1, 10**6)):
        previous = 0
        for u in range(13):
            level = delta / ((u + 1) * (u + 2)) / 8
            r = u + next(bits for bits in range(100) if level * 2**bits >= 1)
            n = values.detail("improved.covering-error", "n", m=1000, u=u, delta=delta)
            yield 1 - small.fair_tail(n, r) <= level < 1 - small.fair_tail(n - 1, r) and n >= previous
            previous = n


def coverage() -> Iterator[bool]:
    """The class errs on any `size` of the equally likely points, so its worst errs on those not drawn."""
    random = np.random.default_rng(0)
    for points, size, m in ((2000, 100, 5500), (20000, 40, 115000)):
        u = sum(comb(points, i) for i in range(size + 1)).bit_length()
        limit = values.upper("improved.covering-error", m=m, u=u, delta=DELTA)
        drawn = [np.bincount(random.integers(points, size=m), minlength=points) for _ in range(100)]
        worst = [Fraction(min(size, int(np.sum(counts == 0))), points) for counts in drawn]
        yield sum(error > limit for error in worst) <= DELTA * len(worst)


def hoeffding() -> Iterator[bool]:
    for n in range(1, 41):
        for r in range(n // 2 + 1):
            yield to_mpf(small.fair_tail(n, n - r)) <= mp.exp(-mp.mpf((n - 2 * r) ** 2) / (2 * n))


def corollary_a1() -> Iterator[bool]:
    for m, delta in product((1, 100, 10**6), (Fraction(99, 100), Fraction(1, 10**9))):
        for U in {1, min(2 * m, 50), 2 * m}:
            printed = catalogue_formula("wsss99.thm4.4")(m, U, delta)
            yield to_mpf(values.upper("improved.covering-error", m=m, u=U + 1, delta=delta)) <= printed


def margin_coverage() -> Iterator[bool]:
    """The points are uniform on a circle and positive on an arc. The classifier almost touches them."""
    random, m = np.random.default_rng(0), 2000
    for name, arc in (("improved.margin", np.pi), ("improved.margin-bias", 2.0)):
        exceeded = 0
        for _ in range(10):
            angles = random.uniform(0, 2 * np.pi, m)
            start, end = 0.9 * angles.min(), angles[angles < arc].max()
            if arc == np.pi:  # a line through the origin turns both ends together
                start = 0.9 * min(angles.min(), angles[angles > arc].min() - arc)
                end = start + arc
            else:
                end += 0.1 * (arc - end)
            scores = np.cos(angles - (start + end) / 2) - np.cos((end - start) / 2)
            margin = float(np.min(np.where(angles < arc, scores, -scores)))
            spectrum = values.eigenvalues(np.column_stack([np.cos(angles), np.sin(angles)]))
            limit = values.upper(name, m=m, gamma=margin, delta=DELTA, eigenvalues=spectrum)
            exceeded += (start + abs(end - arc)) / (2 * np.pi) > limit
        yield exceeded <= DELTA * 10


def random_labels() -> Iterator[bool]:
    m = 8
    cube = list(product((0, 1), repeat=m))
    subcubes = [[h for h in cube if not any(h[free:])] for free in range(m + 1)]
    classes: list[Any] = subcubes + [random.sample(cube, random.randint(1, 40)) for random in small.seeded(8)]
    # The entry spends half of its delta on this theorem.
    bounds = {
        delta: [values.detail("improved.random-labels", "U", m=m, k=k, delta=2 * delta) for k in range(m + 1)]
        for delta in (DELTA, Fraction(1, 4), Fraction(2, 5))
    }
    for functions in classes:
        dimension = small.fat_dimension(functions, 0)
        errors = Counter((np.array(cube)[:, None] != np.array(functions)).sum(axis=2).min(axis=1).tolist())
        for delta, U in bounds.items():
            yield sum(count for k, count in errors.items() if U[k] < dimension) <= delta * 2**m
