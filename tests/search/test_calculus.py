"""Series and integrals: convergence, values, comparison and digits."""

from fractions import Fraction

import mpmath
import pytest

import symbounds as sb

mp = mpmath.mp.clone()
mp.dps = 60


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("sum(1/j^2, j, 1, inf) <= 2", []),
        ("sum(6/(pi*t)^2, t = 1..oo) = 1", []),
        ("sum(1/(k*(k + 1)), k = 1..oo) = 1", []),
        ("sum(r^k, k = 0..oo) = 1/(1 - r)", ["0 < r < 1"]),
        ("sum(x^k/factorial(k), k = 2..oo) = exp(x) - 1 - x", []),
        ("integral(x^2, x in [0, a]) = a^3/3", ["a >= 0"]),
        ("integral(sin(x), x in [0, a]) <= 2", ["a >= 0"]),
        ("integral(exp(-r*t), t in [0, oo)) = 1/r", ["r > 0"]),
        ("integral(exp(cos(x)), x in [0, 1]) < 2.35", []),
    ],
)
def test_a_true_claim_is_proved_with_a_certificate(claim, given):
    verdict = sb.prove(claim, given=given, timeout=30)
    assert verdict.status == "proved"
    assert sb.verify(verdict.certificate).status == "proved"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("sum(1/j, j = 1..oo) <= 100", []),
        ("sum(r^k, k = 0..oo) = 1/(1 - r)", ["r > 1"]),
        ("integral(1/x^2, x in [-1, 1]) = -2", []),
        ("integral(exp(-r*t), t in [0, oo)) = 1/r", ["r < 0"]),
    ],
)
def test_what_diverges_is_not_proved(claim, given):
    assert sb.prove(claim, given=given, timeout=0.7).status != "proved"


@pytest.mark.parametrize(
    ("formula", "digits", "value"),
    [
        ("integral(sqrt(ln(1/x)), x, 0, 1) + sum(1/j^2, j = 1..oo)", 30, mp.sqrt(mp.pi) / 2 + mp.zeta(2)),
        ("integral(x^3, x, -1, 1) + 1/3", 30, mp.mpf(1) / 3),
        ("sum(1/factorial(2*k), k = 0..oo)", 40, mp.cosh(1)),
        ("sum(exp(-k^2), k = 1..oo)", 40, (mp.jtheta(3, 0, 1 / mp.e) - 1) / 2),
        ("integral(x/(exp(x) - 1), x, 0, oo)", 15, mp.zeta(2)),
        ("sum(1/j^(3/2), j = 1..oo)", 5, mp.zeta(1.5)),
    ],
)
def test_digits_agree_with_mpmath(formula, digits, value):
    found = sb.enclose(formula, digits=digits, timeout=120)
    exact, slack = Fraction(mp.nstr(value, 60)), Fraction(1, 10**55)
    assert found.lower - slack <= exact <= found.upper + slack


@pytest.mark.parametrize(
    "formula",
    ["sum(1/j, j = 1..oo)", "sum((-1)^j/j, j = 1..oo)", "sum(2^j, j = 0..oo)", "integral(1/x, x, 0, 1)"],
)
def test_what_diverges_has_no_digits(formula):
    with pytest.raises(sb.InputError) as caught:
        sb.enclose(formula, timeout=2)
    assert caught.value.status == "unknown"


def test_a_mean_is_the_integral_of_its_tail_only_if_the_variable_is_not_negative():
    claim = "E[X] = integral(P(X > t), t in (0, oo))"
    assert sb.prove(claim, given="X >= 0", random="X", timeout=30).status == "proved"
    assert sb.prove(claim, random="X", timeout=1).status != "proved"
