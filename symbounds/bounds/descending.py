"""Lists of eigenvalues: sorted, exact, with each repeated value stored once and zeros left out."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cmp_to_key
from itertools import accumulate, pairwise
from math import log, prod
from typing import Any, TypeAlias

from flint import arb, fmpq

from symbounds.kernel import points
from symbounds.kernel.limits import cached_property, precision
from symbounds.kernel.terms import ZERO, Term, mul, num
from symbounds.numeric.refinement import float_log

Entry: TypeAlias = float | fmpq | Term  # a float is meant exactly; a term is closed
# An exact number as a closed term, or a function from a precision in bits to a value that encloses it.
Quantity = Term | Callable[[int], Any]

# A product of up to this many factors stays a term, so that an exact result is seen to be exact.
_MAX_SYMBOLIC_FACTORS = 64


class Descending:
    """Positive `values` in descending order, each `counts` times, followed by zeros without end."""

    def __init__(self, values: Sequence[Entry], counts: Sequence[int]) -> None:
        self.values, self.counts = values, counts
        self._ends = list(accumulate(counts))  # the index of each value's last repeat
        self.rank = self._ends[-1] if counts else 0  # the number of positive entries

    @classmethod
    def of(cls, values: Sequence[Any], counts: Sequence[int]) -> Descending:
        """From positive values and their counts, in any order."""
        keys = list(map(_ExactOrder, values)) if any(isinstance(v, Term) for v in values) else values
        order = sorted(range(len(values)), key=keys.__getitem__, reverse=True)
        return cls([values[place] for place in order], [counts[place] for place in order])

    @classmethod
    def of_floats(cls, array: Any) -> Descending:
        import numpy as np

        values, counts = np.unique(array[array > 0], return_counts=True)
        return cls(values[::-1].tolist(), counts[::-1].tolist())

    def entry(self, index: int) -> Term:
        """The entry at `index`, counted from 1."""
        return _term(self.values[bisect_left(self._ends, index)]) if index <= self.rank else ZERO

    def first(self, count: int) -> Descending:
        """The `count` largest entries."""
        if count >= self.rank:
            return self
        last = bisect_left(self._ends, count)
        counts = [*self.counts[:last], self.counts[last] - self._ends[last] + count]
        return Descending(self.values[: last + 1], counts)

    def is_descending(self) -> bool:
        return all(_compare(earlier, later) >= 0 for earlier, later in pairwise(self.values))

    def balls(self, bits: int) -> Iterator[tuple[arb, int]]:
        """Each value with its count. Call under `precision(bits)`."""
        for value, count in zip(self.values, self.counts):
            yield arb(points.evaluate(value, bits) if isinstance(value, Term) else value), count

    def product(self, count: int) -> Quantity:
        """The product of the first `count` entries."""
        head = self.first(count)
        if count > self.rank or len(head.values) <= _MAX_SYMBOLIC_FACTORS:
            return self.exact_product(count)
        return head._product_over(lambda value: value)

    def exact_product(self, count: int) -> Term:
        head = self.first(count)
        return ZERO if count > self.rank else mul(*[_term(v) ** n for v, n in zip(head.values, head.counts)])

    def log_determinant(self, weight: Callable[[int], Any]) -> Quantity:
        """The sum of ln(1 + weight * entry)."""

        def compute(bits: int) -> arb:
            with precision(bits):
                factor = arb(weight(bits))
                return self._product_over(lambda value: 1 + factor * value)(bits).log()

        return compute

    def _product_over(self, factor: Callable[[arb], arb]) -> Callable[[int], arb]:
        def compute(bits: int) -> arb:
            bits += self.rank.bit_length()  # each factor loses a rounding error
            with precision(bits):
                factors = (factor(v) if n == 1 else factor(v) ** n for v, n in self.balls(bits))
                return prod(factors, start=arb(1))

        return compute

    @cached_property
    def logs(self) -> Any:
        """The values' natural logarithms in floats, for tuning only."""
        import numpy as np

        return np.array([_log(value) for value in self.values])


def _term(value: Entry) -> Term:
    if isinstance(value, float):
        return num(*value.as_integer_ratio())
    return value if isinstance(value, Term) else num(value)


def _compare(left: Entry, right: Entry) -> int:
    if isinstance(left, Term) or isinstance(right, Term):
        return 0 if left is right else points.sign(_term(left) - _term(right))
    return 1 if left > right else -1 if left < right else 0


_ExactOrder = cmp_to_key(_compare)


def _log(value: Entry) -> float:
    if isinstance(value, Term):
        return float_log(lambda bits: points.evaluate(value, bits))
    return log(value) if isinstance(value, float) else log(int(value.p)) - log(int(value.q))
