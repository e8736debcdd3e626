"""Each float building block against exact arithmetic."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb

from symbounds.gram import rounding
from symbounds.gram.dense import enclose_eigenvalues
from symbounds.gram.options import KernelOptions
from symbounds.gram.rounding import EXP_ERROR, exp_of_negative
from symbounds.kernel.limits import precision
from symbounds.learning.expansion import Expansion
from symbounds.numeric.enclosure import decimal_above

exact = np.vectorize(Fraction, otypes=[object])
KERNELS = [KernelOptions("linear"), KernelOptions("poly", "1/3", 4, "0.7"), KernelOptions("rbf", "0.1")]


def test_exp_is_within_its_stated_error():
    rng = np.random.default_rng(0)
    edges = [0, 5e-324, 2.0**-9, 3 * 2.0**-9, 47.999, 48, 700, 1e300]
    t = np.concatenate([edges, rng.uniform(0, 2, 2000), rng.uniform(0, 50, 1000)])
    with mpmath.workprec(120):
        worst = max(
            abs(mpmath.exp(-mpmath.mpf(x)) - y) for x, y in zip(t.tolist(), exp_of_negative(t).tolist())
        )
    assert worst <= float(EXP_ERROR)
    assert exp_of_negative(np.zeros(1))[0] == 1


@pytest.mark.parametrize("scale", [1, 1e60, 1e-160, 1e-315])
def test_sums_and_norms_are_bounded_from_above_and_closely(scale):
    values = np.random.default_rng(1).normal(size=500) * scale
    total, squares = exact(values).sum(), (exact(values) ** 2).sum()
    assert total <= rounding.sum_above(values) <= total + Fraction(scale * 1e-10 + 1e-300)
    assert squares <= rounding.norm_above(values) ** 2 <= squares * Fraction(1 + 1e-10)


def test_a_sum_that_cancels_in_floats_is_still_bounded():
    assert rounding.sum_above(np.array([1e16, 1.0, -1e16])) >= 1


@pytest.mark.parametrize("scale", [1, 1e-162])
def test_inner_products_of_a_tall_matrix_are_within_their_error(scale):
    matrix = (np.random.default_rng(2).normal(size=(900, 3)) + 5) * scale
    product, error = rounding.inner_products(matrix)
    assert 0 < ((exact(matrix).T @ exact(matrix) - exact(product)) ** 2).sum() <= error**2


@pytest.mark.parametrize("options", KERNELS, ids=lambda options: options.kernel)
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1e8), (1e-160, 0)])
def test_values_of_a_function_hold_the_exact_ones_under_cancellation(options, scale, offset):
    rng = np.random.default_rng(3)
    points = rng.normal(size=(40, 3)) * scale + offset
    weights = np.repeat(rng.normal(size=5) * 1e8, 2) * np.tile([1, -1], 5) + rng.normal(size=10)
    function = Expansion(options.build(3), np.repeat(points[:5], 2, axis=0), weights, 0.1 * scale)
    lower, upper = function.values(points)
    with precision(3000):
        balls = function.balls(points)
        assert all(arb(a) <= ball <= arb(b) for a, ball, b in zip(lower.tolist(), balls, upper.tolist()))


def test_a_sign_that_floats_cannot_tell_is_settled_exactly():
    function = Expansion.hyperplane(np.array([1e16, 1.0, -1e16]))
    assert function.signs(np.array([[1.0, 1, 1], [1, -1, 1], [1, 0, 1]])).tolist() == [1, -1, 0]
    far = Expansion(KernelOptions("rbf", 1).build(1), np.array([[0.0], [1.0]]), np.array([1.0, -1.0]))
    assert far.signs(np.array([[-100.0], [100.0]])).tolist() == [1, -1]


@pytest.mark.parametrize("fault", ["values", "vectors"])
def test_enclosures_survive_a_solver_that_is_wrong(monkeypatch, fault):
    values, vectors = np.array([1.0, 2.0, 3.0]), np.eye(3)
    wrong = (values + 0.01, vectors) if fault == "values" else (values / 1.21, vectors * 1.1)
    monkeypatch.setattr(np.linalg, "eigh", lambda matrix: wrong)
    lower, upper = enclose_eigenvalues(np.diag([1.0, 2.0, 3.0]), Fraction(0))
    assert np.all(lower <= [3, 2, 1]) and np.all(upper >= [3, 2, 1])


def test_decimals_round_upward():
    assert [decimal_above(x, 3) for x in (Fraction(1, 3), 1200, 1e-20, -0.1239)] == [
        "0.334",
        "1200",
        "1e-20",
        "-0.123",
    ]
