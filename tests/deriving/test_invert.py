"""`invert`, against thresholds that mpmath finds by bisection."""

import json

import mpmath
import pytest
from mpmath import e, exp, log, mpf, sqrt

import symbounds as sb
from symbounds.cli import main

PATIENCE = 600
DELTA, EPS = "0 < delta < 1", "0 < eps < 1"


def invert(formula, name, target, given=(), **options):
    return sb.invert(formula, name, target=target, given=given, timeout=PATIENCE, **options)


def crossing(gap, low, high):
    """Where gap changes sign between the two."""
    low, high = mpf(low), mpf(high)
    with mpmath.workdps(40):
        rising = gap(high) > 0
        assert (gap(low) > 0) != rising
        for _ in range(120):
            middle = sqrt(low * high)
            low, high = (low, middle) if (gap(middle) > 0) == rising else (middle, high)
    return float(low)


def value(result, **at):
    return float(str(sb.enclose(result.threshold, at=at, digits=15)))


def test_an_exact_inverse_is_proved_both_ways_in_one_certificate():
    result = invert("2*d*exp(-2*n*eps^2)", "n", "delta", ["d >= 1", "eps > 0", DELTA])
    assert (result.status, result.relation, result.threshold) == ("exact", ">=", "ln(2*d/delta)/(2*eps^2)")
    verdict = sb.verify(result.certificate)
    assert verdict.status == "proved"
    assert "n < ln(2*d/delta)/(2*eps^2) or" in verdict.statement
    assert "or n >= ln(2*d/delta)/(2*eps^2)" in verdict.statement


def test_a_quadratic_in_a_root_gives_an_upper_limit():
    result = invert("r + 2*sqrt(r*c)", "r", "eps", ["r > 0", "c > 0", "eps > 0"])
    assert (result.status, result.relation) == ("exact", "<=")
    assert value(result, c=7, eps=3) == pytest.approx(crossing(lambda r: r + 2 * sqrt(7 * r) - 3, 1e-9, 9))


def test_lamberts_function_is_used_unless_the_result_must_be_elementary():
    problem = "d*ln(n)/n", "n", "eps", ["n >= 3", "d >= 3", EPS]
    exact, plain = invert(*problem), invert(*problem, elementary=True)
    least = crossing(lambda n: 50 * log(n) / n - mpf("0.01"), 3, 1e9)
    assert exact.status == "exact" and "lambertw_lower" in exact.threshold
    assert value(exact, d=50, eps="0.01") == pytest.approx(least)
    assert plain.status == "sufficient" and "lambertw" not in plain.threshold
    assert least <= value(plain, d=50, eps="0.01") <= 1.6 * least


def test_the_better_of_two_rates_has_the_nearer_threshold():
    result = invert("min(a/n^2, 1/n)", "n", "eps", ["n > 0", "a > 0", "eps > 0"])
    assert result.status == "exact"
    assert [value(result, a=a, eps="0.01") for a in (4, 400)] == pytest.approx([20, 100])


def test_a_vc_sample_size_does_not_have_the_logarithm_of_the_dimension():
    given = ["m >= d", "d >= 1", EPS, DELTA]
    result = invert("4*(2*e*m/d)^d*exp(-m*eps^2/8)", "m", "delta", given, elementary=True, integers="m")
    d = mpf(10) ** 12
    least = crossing(lambda m: log(80) + d * log(2 * e * m / d) - m / 32, d, d**2)
    assert least <= value(result, d=10**12, eps="1/2", delta="1/20") <= 1.6 * least


def test_a_logarithm_of_a_logarithm_keeps_its_order():
    result = invert("ln(ln(n))/n", "n", "eps", ["n >= 3", "0 < eps <= 1/10"], elementary=True)
    least = crossing(lambda n: log(log(n)) / n - mpf(10) ** -30, 100, 1e40)
    assert least <= value(result, eps="10^-30") <= 1.2 * least


def test_unlike_terms_share_the_target():
    result = invert("a*exp(-n) + b/n", "n", "eps", ["n > 0", "a >= 1", "b > 0", EPS], elementary=True)
    for a, b in ((10**40, 1), (1, 1000)):
        least = crossing(lambda n, a=a, b=b: a * exp(-n) + b / n - mpf("0.1"), 1, 1e9)
        assert least <= value(result, a=a, b=b, eps="0.1") <= 2.1 * least


def test_a_bound_on_a_range_is_kept_within_that_range():
    result = invert("exp(x) - 1 - x", "x", "c", ["x > 0", "c > 0"], elementary=True)
    assert result.relation == "<="
    for c in ("0.000001", "0.5", "1000"):
        assert 0 < value(result, c=c) <= crossing(lambda x, c=c: exp(x) - 1 - x - mpf(c), 1e-6, 99)


def test_a_formula_may_be_undefined_short_of_the_threshold():
    result = invert("sqrt(ln(m/d)/m)", "m", "eps", ["m >= 1", "d >= 1", EPS], elementary=True)
    assert result.status == "sufficient" and "defined was proved apart from the certificate" in result.reason
    assert value(result, d=10**6, eps="1/2") >= 10**6


def test_with_no_parameters_the_threshold_is_a_number_to_six_digits():
    result = invert("ln(m)/m + 1/m^2", "m", "1/100", "m >= 2")
    least = crossing(lambda m: log(m) / m + 1 / m**2 - mpf("0.01"), 3, 1e9)
    assert least <= float(result.threshold) <= least * (1 + 1e-5)


def test_theorem_a_is_inverted_through_its_closed_upper_bound():
    result = invert("improved.covering-error", "m", "eps", EPS, elementary=True)
    assert result.status == "sufficient" and "upper bound on improved.covering-error" in result.reason
    for u, delta in ((0, "0.9"), (10, "0.05"), (500, "1e-9")):
        m = int(value(result, u=u, delta=delta, eps="0.1")) + 1
        error = sb.bound("improved.covering-error").evaluate(m=m, u=u, delta=delta)
        assert 0.04 <= float(str(error.value)) <= 0.1


@pytest.mark.parametrize(
    ("formula", "given", "advice"),
    [
        ("q + 1/sqrt(n)", ["n > 0", "q >= 0", "eps > 0"], "eps > q may help"),
        ("1/sqrt(n)", ["eps > 0"], "n > 0 may help"),
        ("a/n + n", ["n > 0", "a > 0", "eps > 0"], "one side of the formula's minimum"),
    ],
)
def test_an_unknown_says_what_may_help(formula, given, advice):
    result = invert(formula, "n", "eps", given)
    assert (result.status, result.threshold, result.certificate) == ("unknown", None, None)
    assert advice in result.reason


@pytest.mark.parametrize(("target", "message"), [("1", "cannot be reached"), ("2", "no threshold to find")])
def test_a_target_that_the_variable_does_not_decide_is_refused(target, message):
    with pytest.raises(sb.InputError, match=message):
        invert("1 + 1/n", "n", target, "n >= 1")


def test_the_command_prints_a_threshold_that_reads_back(capsys):
    given = ["--given", "n > 0", "--given", "eps > 0", "--timeout", str(PATIENCE)]
    assert main(["invert", "a/sqrt(n)", "a=3", "--for", "n", "--target", "eps", "--json", *given]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["status"], found["relation"]) == ("exact", ">=")
    assert str(sb.enclose(found["threshold"], at={"eps": "1/2"})) == "36"
