"""Eigenvalues of a small Gram matrix to any number of digits, in Arb."""

import math

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from symbounds import progress
from symbounds.errors import InputError, option_name
from symbounds.gram.kernels import Kernel, Linear, Polynomial, Precomputed
from symbounds.gram.method import distinct_rows
from symbounds.gram.monomials import count_monomials
from symbounds.kernel.limits import precision
from symbounds.kernel.points import exact_value
from symbounds.readers.dataset import Floats

MAX_ORDER = 200
MAX_DIGITS = 1000

_MAX_ENTRIES = 10**6
_MAX_WORK = 5 * 10**9  # order^3 * bits, a minute or two
_MAX_BITS = 2**15
_GUARD_BITS = 64


def enclose_precisely(kernel: Kernel, points: Floats, digits: int) -> tuple[list[arb], bool]:
    """Balls for the leading eigenvalues, descending (the rest are 0), and whether each has all the digits."""
    if isinstance(kernel, Linear) and points.shape[1] < len(points):
        points = points.T  # X'X has the same eigenvalues, less some zeros
    order = len(points)
    if not 1 <= digits <= MAX_DIGITS:
        raise InputError(
            f"{option_name('digits')} must be from 1 to {MAX_DIGITS} for a spectrum, not {digits}."
        )
    if order > MAX_ORDER or points.size > _MAX_ENTRIES:
        raise InputError(
            f"Chosen digits are limited to order {MAX_ORDER} and {_MAX_ENTRIES:,} numbers of data. "
            f"This matrix has order {order:,}, from {points.size:,}. Leave out {option_name('digits')}."
        )
    zeros = order - _rank_above(kernel, points)
    wanted = math.ceil(digits * math.log2(10)) + 4
    bits = wanted + _GUARD_BITS
    while True:
        progress.report(f"Finding eigenvalues at {bits} bits")
        with precision(bits):
            balls = _eigenvalues(_gram(kernel, points))
        # If just as many balls hold 0 as the rank demands, those eigenvalues are exactly 0.
        if sum(ball.contains(0) for ball in balls) == zeros:
            balls = [arb(0) if ball.contains(0) else ball for ball in balls]
        reached = all(ball.is_exact() or ball.rel_accuracy_bits() >= wanted for ball in balls)
        bits *= 2
        if reached or bits > _MAX_BITS or order**3 * bits > _MAX_WORK:
            return balls, reached


def _gram(kernel: Kernel, points: Floats) -> arb_mat:
    if isinstance(kernel, Precomputed):
        return (arb_mat(points.tolist()) + arb_mat(points.T.tolist())) / 2
    return kernel.balls(points, points)


def _eigenvalues(matrix: arb_mat) -> list[arb]:
    """Arb's solver often fails on repeated eigenvalues. A small diagonal parts them.

    By Weyl's inequality it moves each by at most its norm, which is added to the radii.
    """
    order = matrix.nrows()
    scale = arb(max(abs(entry).upper() for entry in matrix.entries()))
    radius = arb(max(entry.rad() for entry in matrix.entries()))
    nudge, moved = scale * arb(2) ** -ctx.prec, arb(0)
    values = matrix.eig(multiple=True, nonstop=True)
    for extra in (2, 3, 4):
        if all(value.is_finite() for value in values):
            break
        with precision(extra * ctx.prec):
            nudged = matrix.mid()
            for i in range(order):
                nudged[i, i] += nudge * arb(i + 1).sqrt()
            values, moved = nudged.eig(multiple=True, nonstop=True), order * (nudge + radius)
    if not all(value.is_finite() for value in values):
        return [arb(0, (order * scale).upper())] * order
    # The i-th largest eigenvalue lies between the i-th largest lower end and the i-th largest upper end.
    lowers = sorted(((value.real - moved).lower() for value in values), reverse=True)
    uppers = sorted(((value.real + moved).upper() for value in values), reverse=True)
    return [lower.union(upper) for lower, upper in zip(lowers, uppers)]


def _rank_above(kernel: Kernel, points: Floats) -> int:
    """The exact rank, unless a polynomial kernel has irrational parameters."""
    if not isinstance(kernel, Linear | Polynomial | Precomputed):
        return distinct_rows(points)  # a Gaussian kernel is strictly positive definite
    exact = fmpq_mat(*points.shape, [fmpq(*x.as_integer_ratio()) for x in np.ravel(points).tolist()])
    if isinstance(kernel, Precomputed):
        return (exact + exact.transpose()).rank()
    products = exact * exact.transpose()
    if isinstance(kernel, Linear):
        return products.rank()
    gamma, coef0 = exact_value(kernel.gamma.term), exact_value(kernel.coef0.term)
    if gamma is None or coef0 is None:
        return min(distinct_rows(points), count_monomials(kernel, points.shape[1]))
    entries = [(gamma * product + coef0) ** kernel.degree for product in products.entries()]
    return fmpq_mat(len(points), len(points), entries).rank()
