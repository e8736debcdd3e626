"""The polynomial kernel as inner products of monomials, for data with more rows than there are monomials."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from symbounds.gram.dense import Brackets, enclose_squared_singular_values
from symbounds.gram.kernels import Polynomial
from symbounds.gram.rounding import growth, root_above
from symbounds.readers.dataset import Floats

# An underflow is later multiplied by at most sqrt(MAX_DIAGONAL) and sqrt(MAX_DEGREE!), some 200 times over.
_UNDERFLOW_IN_A_MONOMIAL = Fraction(1, 2**500)


def count_monomials(kernel: Polynomial, features: int) -> int:
    return math.comb(features + (kernel.coef0.rounded > 0) + kernel.degree - 1, kernel.degree)


def enclose_by_monomials(kernel: Polynomial, points: Floats) -> Brackets:
    """With z = (sqrt(gamma) x, sqrt(coef0)), the kernel is (z.z')^p: expand it by multinomials."""
    factors = list(math.sqrt(kernel.gamma.rounded) * points.T)
    if kernel.coef0.rounded > 0:
        factors.append(np.full(len(points), math.sqrt(kernel.coef0.rounded)))
    monomials = np.empty((count_monomials(kernel, points.shape[1]), len(points)))
    for monomial, chosen in zip(monomials, combinations_with_replacement(range(len(factors)), kernel.degree)):
        orderings = math.factorial(kernel.degree) // math.prod(map(math.factorial, Counter(chosen).values()))
        monomial[:] = math.sqrt(orderings)
        for factor in chosen:
            monomial *= factors[factor]
    # Each factor takes three roundings to make and one to multiply in; the coefficient takes two.
    norm = root_above(kernel.trace_above(points))
    distance = growth(4 * kernel.degree + 2) * norm + _UNDERFLOW_IN_A_MONOMIAL * monomials.size
    return enclose_squared_singular_values(monomials.T, 2 * norm * distance + distance**2)
