"""Bounds on the rounding errors of float64 arithmetic. docs/spectrum.md derives each one.

Scalar bounds are exact fractions, rounded once at the end. Array operations are followed by a step to the
next float. Only IEEE arithmetic is assumed, and that a matrix product is a sum of products in some order.
"""

import math
from fractions import Fraction

import numpy as np

from symbounds.readers.dataset import Floats

UNIT = Fraction(1, 2**53)
UNDERFLOW = Fraction(1, 2**1022)  # more than one operation can lose near 0

_RESCALING = 600


def growth(roundings: int) -> Fraction:
    """The relative error that so many roundings can add up to."""
    return roundings * UNIT / (1 - roundings * UNIT)


def up(value: Fraction) -> float:
    nearest = float(value)
    return nearest if nearest >= value else math.nextafter(nearest, math.inf)


def down(value: Fraction) -> float:
    return 0.0 - up(-value)


def next_up(values: Floats) -> Floats:
    return np.nextafter(values, np.inf)


def next_down(values: Floats) -> Floats:
    return np.nextafter(values, -np.inf)


def root_above(value: Fraction) -> Fraction:
    return Fraction(math.nextafter(math.sqrt(up(value)), math.inf))


def sum_above(values: Floats) -> Fraction:
    """An upper bound on the exact sum, whatever order NumPy adds in."""
    slack = growth(values.size)
    magnitude = Fraction(float(np.abs(values).sum())) / (1 - slack)
    return Fraction(float(values.sum())) + slack * magnitude + 2 * values.size * UNDERFLOW


def norm_above(matrix: Floats) -> Fraction:
    """An upper bound on the Frobenius norm."""
    flat, scale = matrix.ravel(order="K"), 1
    squares = float(flat @ flat)
    if squares < 2.0**-800:  # the squares may have underflowed, and scaling up by a power of 2 is exact
        flat, scale = np.ldexp(flat, _RESCALING), 2**_RESCALING
        squares = float(flat @ flat)
    bound = (Fraction(squares) + 2 * flat.size * UNDERFLOW) / (1 - growth(flat.size))
    return root_above(bound) / scale


def blocked_product(left: Floats, right: Floats) -> tuple[Floats, Fraction]:
    """left' right, and g: but for underflow, each entry is within g times that of |left|' |right|.

    Adding up blocks of rows brings g down from n roundings to about 2 sqrt(n).
    """
    rows = len(left)
    size = max(256, math.isqrt(rows))
    total = left[:size].T @ right[:size]
    for start in range(size, rows, size):
        total += left[start : start + size].T @ right[start : start + size]
    return total, growth(min(size, rows) + math.ceil(rows / size))


def inner_products(matrix: Floats) -> tuple[Floats, Fraction]:
    """The matrix of inner products of the columns, and a bound on the 2-norm of its error."""
    product, slack = blocked_product(matrix, matrix)
    underflow = 4 * matrix.size * UNDERFLOW
    squared_norm = (sum_above(product.diagonal()) + underflow) / (1 - slack)
    return product, slack * squared_norm + underflow
