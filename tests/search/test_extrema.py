"""Certified digits of suprema and infima, against mpmath."""

import pytest
from mpmath import mp

import symbounds as sb


def at_stationary_point(function, start):
    return function(mp.findroot(lambda x: mp.diff(function, x), start))


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("sup(x*exp(-x), x in [0, oo))", lambda: 1 / mp.e),
        ("sup(x, x in [0, 1))", lambda: 1),
        ("sup(n^2/2^n, n = 1..oo)", lambda: mp.mpf(9) / 8),
        ("sup(1 - 1/n, n = 1..oo)", lambda: 1),
        ("sup(sin(x)/(1 + x), x in [0, 10])", lambda: at_stationary_point(lambda x: mp.sin(x) / (1 + x), 1)),
        ("2*inf(Gamma(x), x in [1, 2])", lambda: 2 * at_stationary_point(mp.gamma, 1.5)),
    ],
)
def test_the_digits_of_a_supremum_agree_with_mpmath(formula, value):
    found = sb.enclose(formula, digits=50, timeout=120)
    with mp.workdps(90):
        lower, upper = [mp.mpf(end.numerator) / end.denominator for end in (found.lower, found.upper)]
        assert lower - 1e-70 <= value() <= upper + 1e-70 and upper - lower < 1e-49


@pytest.mark.parametrize(
    "formula",
    ["sup(x, x in [0, oo))", "inf(-1/x, x in (0, 1])", "sup(x, x in (1, 1))", "sup(x, x in [0, exp(10^30)])"],
)
def test_what_is_infinite_empty_or_vast_has_no_value(formula):
    with pytest.raises(sb.InputError, match="not shown to be finite"):
        sb.enclose(formula, timeout=120)


def test_a_peak_that_the_grid_misses_costs_the_value_and_gives_no_wrong_one():
    with pytest.raises(sb.InputError, match="Not settled"):
        sb.enclose("sup(x*(1 - x) + max(0, 1 - 10^9*abs(x - 0.9001)), x in [0, 1])", digits=5, timeout=3)
