"""The bounds on a mean and the support-count bound, against mpmath and against exact coverage."""

import mpmath
import numpy as np
import pytest
from mpmath import exp, log, mpf, sqrt
from scipy import stats

import symbounds as sb


def value(name, **inputs):
    return float(sb.bound(name).evaluate(**inputs).value)


@pytest.mark.parametrize(
    ("name", "inputs", "expected"),
    [
        ("hoeffding", {"n": 50, "q": 1, "M": 3}, lambda: 1 + 3 * sqrt(log(20) / 100)),
        ("bernstein", {"n": 50, "variance": 2, "M": 3}, lambda: sqrt(4 * log(20) / 50) + log(20) / 50),
        (
            "empirical-bernstein",
            {"n": 50, "variance": 2, "M": 3},
            lambda: sqrt(4 * log(40) / 50) + log(40) / 7,
        ),
        ("dkw", {"n": 50}, lambda: sqrt(log(40)) / 10),
        ("occam", {"m": 50, "H": 1000, "q": "1/4"}, lambda: 0.25 + sqrt(log(20000)) / 10),
        (
            "catoni",
            {"m": 50, "q": 0, "KL": 2, "C": 3},
            lambda: (1 - (20 * exp(2)) ** (mpf(-1) / 50)) / (1 - exp(-3)),
        ),
        ("test-loss", {"n": 50, "loss": 0, "M": 7}, lambda: 7 - 7 * mpf(20) ** (mpf(-1) / 50)),
        (
            "rademacher-loss",
            {"m": 50, "loss": 1, "trace": 100, "A": 3, "M": 7, "mu": 5},
            lambda: 7 + 21 * sqrt(log(40)) / 10,
        ),
    ],
)
def test_a_standard_bound_has_its_textbook_value(name, inputs, expected):
    with mpmath.workdps(40):
        assert abs(mpf(str(sb.bound(name).evaluate(delta="0.05", **inputs).value)) - expected()) < 1e-27


def test_catonis_bound_at_its_best_constant_is_the_inverse_of_the_relative_entropy():
    q, p = 0.1, value("kl-inverse", q=0.1, c="(5 + ln(20))/200")
    best = np.log(p * (1 - q) / (q * (1 - p)))
    assert value("catoni", m=200, q=q, KL=5, C=best, delta=0.05) == pytest.approx(p, rel=1e-12)


def test_dkw_is_just_above_the_exact_quantile_of_kolmogorov():
    assert 1 < value("dkw", n=1000, delta=0.05) / stats.kstwo.isf(0.05, 1000) < 1.005


@pytest.mark.parametrize("p", [0.1, 0.3, 0.5, 0.9])
def test_the_bounds_on_a_mean_fail_with_at_most_the_chance_delta_for_a_coin(p):
    n, heads = 40, np.arange(41)
    for name, variance in {
        "hoeffding": lambda k: {},
        "bernstein": lambda k: {"variance": p * (1 - p)},
        "empirical-bernstein": lambda k: {"variance": k * (n - k) / (n * (n - 1))},
    }.items():
        fails = [value(name, n=n, q=k / n, delta=0.3, **variance(k)) < p for k in heads.tolist()]
        assert stats.binom.pmf(heads, n, p)[fails].sum() <= 0.3


@pytest.mark.parametrize(
    ("k", "m", "delta"), [(0, 100, "0.05"), (34, 300, "1e-40"), (98, 100, "0.9"), (9, 10, "0.05")]
)
def test_the_support_count_bound_is_the_root_of_its_defining_sum(k, m, delta):
    found = sb.bound("support-count").evaluate(m=m, k=k, delta=delta).value
    with mpmath.workdps(60):
        below, above = (
            mpf(delta)
            / m
            * sum(mpmath.binomial(i, k) * (1 - e) ** (i - m) for i in range(k, m))
            / mpmath.binomial(m, k)
            for e in (mpf(str(found)) + step for step in (mpf("-1e-28"), mpf("1e-28")))
        )
    assert below < 1 < above


def test_the_support_count_bound_is_1_when_all_are_kept_and_can_be_solved_for_the_sample_size():
    entry = sb.bound("support-count")
    assert entry.evaluate(m=5, k=5, delta=0.05).status == "vacuous"
    least = int(float(entry.solve("m", target=0.01, k=20, delta=0.05).value))
    assert (
        value("support-count", m=least, k=20, delta=0.05)
        <= 0.01
        < value("support-count", m=least - 1, k=20, delta=0.05)
    )
