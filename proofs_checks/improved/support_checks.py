"""The `tested` steps of Theorem S1. Each check yields whether its claim holds, case by case."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import comb, prod

from . import values


def _risk(m: int, k: int, delta: Fraction) -> Fraction:
    return Fraction(values.upper("support-count", m=m, k=k, delta=delta))


def psi_root() -> Iterator[bool]:
    step = Fraction(1, 10**8)
    for m, delta in product(range(1, 13), (Fraction(1, 20), Fraction(9, 10))):
        for k in range(m):
            root = _risk(m, k, delta)
            below, above = (
                delta / m * sum(Fraction(comb(i, k), comb(m, k)) * (1 - e) ** (i - m) for i in range(k, m))
                for e in (root - step, root + step)
            )
            yield below < 1 < above


def kept_sets_sum() -> Iterator[bool]:
    chances = (Fraction(1, 2), Fraction(1, 3), Fraction(1, 6))
    for m in range(1, 7):
        total = Fraction(0)
        for k in range(1, m + 1):
            for sample in product(range(3), repeat=k):
                safe = range(min(sample) + 1, max(sample))
                if not any(x in safe for x in sample):
                    weight = comb(m, k) * prod(chances[x] for x in sample)
                    total += weight * sum(chances[x] for x in safe) ** (m - k)
        yield total == 1


def coverage() -> Iterator[bool]:
    """The unsafe share exceeds e exactly when fewer than r of the numbers lie in the top e."""
    for m, r, delta in product((10, 50, 200), (1, 3, 8), (Fraction(1, 20), Fraction(1, 2))):
        e = _risk(m, r, delta)
        yield sum(comb(m, i) * e**i * (1 - e) ** (m - i) for i in range(r)) <= delta
