"""The kernels, with scikit-learn's formulas: in floats with a bound on each entry's error, and in Arb."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, NamedTuple

import numpy as np
from flint import arb, arb_mat

from symbounds.errors import InputError
from symbounds.gram.parameters import Parameter
from symbounds.gram.rounding import EXP_ERROR, UNDERFLOW, exp_of_negative, growth, next_up, sum_above, up
from symbounds.readers.dataset import Dataset, Floats, Indices

MAX_DIAGONAL = 2.0**440  # the squares of a whole matrix of such entries still add up without overflow

_ENTRIES_A_BLOCK = 2**16  # stays in the processor's cache


class EntryError(NamedTuple):
    """A computed k(x, y) is within relative * sqrt(k(x, x) k(y, y)) + absolute of the exact one."""

    relative: Fraction
    absolute: Fraction


class Kernel(ABC):
    """`points` are examples, one a row. `centres` are the examples that a function is expanded over."""

    name: ClassVar[str]

    @abstractmethod
    def block(self, points: Floats, centres: Floats) -> Floats:
        """The computed k(point, centre), for each pair."""

    @abstractmethod
    def diagonal(self, points: Floats) -> Floats:
        """The computed k(point, point)."""

    @abstractmethod
    def entry_error(self, features: int) -> EntryError: ...

    @abstractmethod
    def balls(self, points: Floats, centres: Floats) -> arb_mat:
        """The exact block, enclosed at Arb's working precision."""

    def settings(self) -> dict[str, str | int]:
        """The options that make this kernel again."""
        return {"kernel": self.name}

    def centres(self, points: Floats, chosen: Indices) -> Floats:
        return points[chosen]

    def blocks(self, points: Floats, centres: Floats) -> Iterator[tuple[slice, Floats]]:
        step = max(16, _ENTRIES_A_BLOCK // max(1, len(centres)))
        for start in range(0, len(points), step):
            rows = slice(start, start + step)
            yield rows, self.block(points[rows], centres)

    def gram(self, points: Floats, chosen: Indices) -> Floats:
        """The computed Gram matrix of the chosen examples."""
        matrix = np.empty((len(chosen), len(chosen)))
        for rows, block in self.blocks(points[chosen], self.centres(points, chosen)):
            matrix[rows] = block
        return matrix

    def diagonal_above(self, points: Floats) -> Floats:
        relative, absolute = self.entry_error(points.shape[1])
        return next_up(next_up(self.diagonal(points) + up(absolute)) * up(1 / (1 - relative)))

    def trace_above(self, points: Floats) -> Fraction:
        return sum_above(self.diagonal_above(points))

    def gram_error(self, points: Floats) -> Fraction:
        """A bound on the 2-norm of the error of the computed Gram matrix."""
        relative, absolute = self.entry_error(points.shape[1])
        return relative * self.trace_above(points) + absolute * len(points)

    def check_range(self, data: Dataset) -> None:  # noqa: B027
        """Refuse examples on which the kernel would overflow."""


@dataclass(frozen=True)
class Linear(Kernel):
    name = "linear"

    def __str__(self) -> str:
        return "x.y"

    def block(self, points: Floats, centres: Floats) -> Floats:
        return points @ centres.T

    def diagonal(self, points: Floats) -> Floats:
        return np.einsum("ij,ij->i", points, points)

    def entry_error(self, features: int) -> EntryError:
        return EntryError(growth(features), 4 * features * UNDERFLOW)

    def balls(self, points: Floats, centres: Floats) -> arb_mat:
        return arb_mat(points.tolist()) * arb_mat(centres.T.tolist())


@dataclass(frozen=True)
class Polynomial(Kernel):
    name = "poly"
    gamma: Parameter
    coef0: Parameter
    degree: int

    def __str__(self) -> str:
        return f"({self.gamma.as_factor()} x.y + {self.coef0})^{self.degree}"

    def settings(self) -> dict[str, str | int]:
        return {
            "kernel": self.name,
            "kernel_gamma": str(self.gamma),
            "coef0": str(self.coef0),
            "degree": self.degree,
        }

    def block(self, points: Floats, centres: Floats) -> Floats:
        return self._power(Linear().block(points, centres))

    def diagonal(self, points: Floats) -> Floats:
        return self._power(Linear().diagonal(points))

    def _power(self, products: Floats) -> Floats:
        base = self.gamma.rounded * products + self.coef0.rounded
        power = base.copy()
        for _ in range(self.degree - 1):  # NumPy's own power documents no error
            power *= base
        return power

    def entry_error(self, features: int) -> EntryError:
        # The base takes d roundings for x.y, two for a rounded parameter, one to scale and one to add.
        underflow = 8 * self.degree * (features + 2) * Fraction(max(1, self.gamma.rounded)) * UNDERFLOW
        return EntryError(growth(self.degree * (features + 5)) + underflow, underflow)

    def balls(self, points: Floats, centres: Floats) -> arb_mat:
        gamma, coef0 = self.gamma.ball(), self.coef0.ball()
        entries = []
        for product in Linear().balls(points, centres).entries():
            base = gamma * product + coef0
            power = base
            for _ in range(self.degree - 1):  # Arb's power of a ball around 0 is nan
                power *= base
            entries.append(power)
        return arb_mat(len(points), len(centres), entries)

    def check_range(self, data: Dataset) -> None:
        with np.errstate(over="ignore"):
            too_large = np.flatnonzero(~(self.diagonal(data.points) <= MAX_DIAGONAL))
        if too_large.size:
            raise InputError(
                f"{data.source}, example {too_large[0] + 1}: the kernel {self} exceeds the limit of "
                f"{MAX_DIAGONAL:.0e}. Lower the degree or the kernel's gamma."
            )


@dataclass(frozen=True)
class Gaussian(Kernel):
    name = "rbf"
    gamma: Parameter
    scales: tuple[float, ...] = ()  # powers of 2 that multiply the first features

    def __str__(self) -> str:
        scaled = " on rescaled features" if self.scales else ""
        return f"exp(-{self.gamma.as_factor()} |x - y|^2){scaled}"

    def stretched(self, points: Floats) -> Floats:
        """The features that the kernel sees. These floats are meant exactly."""
        if not self.scales:
            return points
        return points * np.pad(self.scales, (0, points.shape[1] - len(self.scales)), constant_values=1)

    def settings(self) -> dict[str, str | int]:
        return {"kernel": self.name, "kernel_gamma": str(self.gamma)}

    def block(self, points: Floats, centres: Floats) -> Floats:
        from scipy.spatial.distance import cdist

        # cdist squares differences. The usual |x|^2 + |y|^2 - 2 x.y loses every digit far from the origin.
        distances = cdist(self.stretched(centres), self.stretched(points), "sqeuclidean").T
        return exp_of_negative(self.gamma.rounded * distances)

    def diagonal(self, points: Floats) -> Floats:
        return np.ones(len(points))

    def entry_error(self, features: int) -> EntryError:
        # A relative error g in t moves exp(-t) by at most g / (e (1 - g)), and 1/e < 3/8.
        slack = growth(features + 5)
        return EntryError(Fraction(0), Fraction(3, 8) * slack / (1 - slack) + EXP_ERROR)

    def balls(self, points: Floats, centres: Floats) -> arb_mat:
        points, centres = self.stretched(points), self.stretched(centres)
        gamma, products = self.gamma.ball(), Linear().balls(points, centres)
        left, right = ([sum(arb(x) * x for x in row) for row in side.tolist()] for side in (points, centres))
        return arb_mat(
            [
                [(gamma * (2 * products[i, j] - a - b)).exp() for j, b in enumerate(right)]
                for i, a in enumerate(left)
            ]
        )


@dataclass(frozen=True)
class Precomputed(Kernel):
    """An example is its row of kernel values against the training examples; a centre is a column number.

    A matrix that was computed in floats is rarely exactly symmetric or positive semidefinite. So it stands
    for every symmetric matrix whose entries are within `tolerance` of its own.
    """

    name = "precomputed"
    tolerance: float = 0.0

    def __str__(self) -> str:
        return "precomputed"

    def centres(self, points: Floats, chosen: Indices) -> Floats:
        return chosen[:, None].astype(np.float64)

    def block(self, points: Floats, centres: Floats) -> Floats:
        return points[:, centres[:, 0].astype(np.intp)]

    def diagonal(self, points: Floats) -> Floats:
        return points.diagonal()

    def entry_error(self, features: int) -> EntryError:
        return EntryError(Fraction(0), Fraction(self.tolerance))

    def balls(self, points: Floats, centres: Floats) -> arb_mat:
        return arb_mat(
            [[arb(x) + arb(0, self.tolerance) for x in row] for row in self.block(points, centres).tolist()]
        )
