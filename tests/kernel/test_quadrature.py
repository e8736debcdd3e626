"""Integrals over finite ranges, against mpmath."""

import mpmath
import pytest

from symbounds.kernel.limits import OutOfTime, Undecided, time_limit
from symbounds.kernel.points import enclose_constant, evaluate
from symbounds.syntax import as_term, vocabulary

mp = mpmath.mp.clone()
mp.dps = 25


def term_of(text):
    return as_term(text, vocabulary({}, None))


@pytest.mark.parametrize(
    ("body", "function", "points"),
    [
        ("sqrt(x)", mp.sqrt, [1, 4]),  # the branch cut is near, and unguarded Arb gives 4.6694
        ("x^(1/3) + ln(x)", lambda x: mp.cbrt(x) + mp.ln(x), [1, 9]),
        ("x^x", lambda x: x**x, [1, 5]),
        ("atan(5*x) + asinh(3*x)", lambda x: mp.atan(5 * x) + mp.asinh(3 * x), [-2, -1, 0, 1, 3]),
        ("asin(x/5)", lambda x: mp.asin(x / 5), [-3, 4]),
        ("abs(x^2 - 2)", lambda x: abs(x**2 - 2), [0, mp.sqrt(2), 3]),
        ("max(x, 1/3) + floor(x)", lambda x: max(x, mp.mpf(1) / 3) + mp.floor(x), [0, mp.mpf(1) / 3, 1, 2]),
        ("ind(3*x > 1) + ind(0*x >= 0)", lambda x: (3 * x > 1) + 1, [0, mp.mpf(1) / 3, 1]),
        ("1/(1 + (1000*x - 300)^2)", lambda x: 1 / (1 + (1000 * x - 300) ** 2), [0, 0.29, 0.3, 0.31, 1]),
        ("Gamma(x) + lambertw(x) + zeta(x)", lambda x: mp.gamma(x) + mp.lambertw(x) + mp.zeta(x), [2, 4]),
        ("tanh(x)*Phi(x)", lambda x: mp.tanh(x) * mp.ncdf(x), [-3, 0, 4]),
        ("sum(x^k, k = 0..3)", lambda x: 1 + x + x**2 + x**3, [-1, 2]),
    ],
)
def test_an_integral_has_the_digits_that_mpmath_finds(body, function, points):
    ball = evaluate(term_of(f"integral({body}, x, {points[0]}, {points[-1]})"), 80)
    assert ball.rad() < 1e-19
    assert abs(mp.mpf(ball.mid().str(40, radius=False)) - mp.quad(function, points)) < 1e-19


@pytest.mark.parametrize(
    "body",
    [
        "1/x",
        "1/(3*x - 1)^2",
        "sqrt(x^2 - 1/4)",
        "ln(x^2 - 1/4)^0",
        "0*ln(abs(x) - 1/2)",
        "tan(2*x)",
        "(-1)^x",
    ],
)
def test_an_integrand_that_is_undefined_inside_gives_no_value(body):
    with pytest.raises(Undecided):
        evaluate(term_of(f"integral({body}, x, -1, 1)"), 60)


def test_ends_in_the_wrong_order_give_no_value():
    with pytest.raises(Undecided):
        evaluate(term_of("integral(x, x, 1, 0)"), 60)


def test_an_integral_that_runs_out_of_time_gives_no_value():
    with pytest.raises(OutOfTime), time_limit(0.05):
        evaluate(term_of("integral(sin(x^2), x, 0, 10^6)"), 200)


def test_a_context_gives_an_integral_little_effort():
    values = enclose_constant(term_of("integral(cos(x), x, 0, 10^9)"))
    assert values.lo < -1 and values.hi > 1
