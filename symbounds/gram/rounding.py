"""Bounds on the rounding errors of float64 arithmetic. docs/spectrum.md derives each one.

Scalar bounds are exact fractions, rounded once at the end. Array operations are followed by a step to the
next float. Only IEEE arithmetic is assumed, and that a matrix product is a sum of products in some order.
"""

import math
from fractions import Fraction
from functools import cache

import numpy as np
from flint import arb

from symbounds.kernel.limits import precision
from symbounds.readers.dataset import Floats

UNIT = Fraction(1, 2**53)
UNDERFLOW = Fraction(1, 2**1022)  # more than one operation can lose near 0
EXP_ERROR = 3 * UNIT  # absolute: under 1 for the table, 1 for the last addition, 0.1 for all else

_TINY_SQUARES = 2.0**-800  # a sum of squares below this may have lost terms to underflow
_RESCALING = 600  # the power of 2 that then lifts the entries clear of it
_LEAST_BLOCK = 256  # rows; smaller blocks would slow a product down
_EXP_STEPS = 256  # table entries for each unit of t
_EXP_CUTOFF = 48  # exp(-48) is below UNIT / 1000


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
    if squares < _TINY_SQUARES:  # scaling up by a power of 2 is exact
        flat, scale = np.ldexp(flat, _RESCALING), 2**_RESCALING
        squares = float(flat @ flat)
    bound = (Fraction(squares) + 2 * flat.size * UNDERFLOW) / (1 - growth(flat.size))
    return root_above(bound) / scale


def blocked_product(left: Floats, right: Floats) -> tuple[Floats, Fraction]:
    """left' right, and g: but for underflow, each entry is within g times that of |left|' |right|.

    Adding up blocks of rows brings g down from n roundings to about 2 sqrt(n).
    """
    rows = len(left)
    size = max(_LEAST_BLOCK, math.isqrt(rows))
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


@cache
def _exp_table() -> Floats:
    """exp(-k/256), each within UNIT: the balls are narrower than 2^-100, and the values at most 1."""
    with precision(128):
        steps = range(_EXP_STEPS * _EXP_CUTOFF + 1)
        return np.array([float((arb(-step) / _EXP_STEPS).exp().mid()) for step in steps])


def exp_of_negative(t: Floats) -> Floats:
    """exp(-t) for t >= 0, within EXP_ERROR. NumPy documents no error for its own exp."""
    t = np.minimum(t, _EXP_CUTOFF)
    steps = np.rint(t * _EXP_STEPS)
    r = steps / _EXP_STEPS - t  # exact, and |r| <= 2^-9, so the series after r^5 is below 2^-63
    series = r * (1 / 120)
    for coefficient in (1 / 24, 1 / 6, 1 / 2, 1):
        series += coefficient
        series *= r
    tabulated = _exp_table()[steps.astype(np.intp)]
    series *= tabulated
    series += tabulated
    return series
