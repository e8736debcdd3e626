"""The soft-margin problem, one for classes and for real targets.

Minimise ||f - offset||^2 / 2 + C (sum of the losses), with the norm of the kernel k + 1. An example's loss is
max(0, s (y - f(x)) - tube), summed over its sides s: its label for a class, and both signs for a real target.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from symbounds.gram.kernels import Kernel, Precomputed
from symbounds.readers.dataset import Floats, Indices


class Problem(NamedTuple):
    kernel: Kernel
    cost: Fraction  # C
    tube: float  # 0 for classes


@dataclass(frozen=True, eq=False)
class Sample:
    """The distinct examples. Copies would only make the solver's equations singular."""

    all_points: Floats  # with the copies
    first: Indices  # where each distinct example first occurs
    kinds: Indices  # for each of all the examples, which distinct one it is
    targets: Floats
    copies: Floats
    two_sided: bool  # the targets are real numbers
    offset: float = 0.0

    @classmethod
    def of(cls, points: Floats, targets: Floats, *, offset: float | None, merge: bool = True) -> "Sample":
        """Real targets come with an `offset`. Without it they are +1 and -1."""
        first = kinds = np.arange(len(points))
        if merge:
            rows = np.ascontiguousarray(np.column_stack([points, targets]))
            whole = rows.view(np.dtype((np.void, rows.itemsize * rows.shape[1]))).ravel()
            _, first, kinds = np.unique(whole, return_index=True, return_inverse=True)
        copies = np.bincount(kinds).astype(np.float64)
        return cls(points, first, kinds, targets[first], copies, offset is not None, offset or 0.0)

    @property
    def points(self) -> Floats:
        return self.all_points[self.first]

    @property
    def size(self) -> int:
        return int(self.copies.sum())

    def shuffled(self) -> Indices:
        return np.random.default_rng(0).permutation(len(self.all_points))

    def of_rows(self, rows: Indices) -> "Sample":
        """Some of all the examples, as a part."""
        chosen, copies = np.unique(self.kinds[rows], return_counts=True)
        return replace(self.part(chosen), copies=copies.astype(np.float64))

    def part(self, chosen: Indices) -> "Sample":
        """Some of the distinct examples, each with its copies. `kinds` means nothing in a part."""
        return replace(
            self, first=self.first[chosen], targets=self.targets[chosen], copies=self.copies[chosen]
        )

    def has_side(self, sign: int) -> Floats:
        """1 for each example that has a loss on this side, and otherwise 0."""
        return (self.two_sided | (self.targets == sign)) * 1.0

    def diagonal_above(self, kernel: Kernel) -> Floats:
        if isinstance(kernel, Precomputed):  # its diagonal is that of the whole matrix
            return kernel.diagonal_above(self.all_points)[self.first]
        return kernel.diagonal_above(self.points)
