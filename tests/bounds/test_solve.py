from fractions import Fraction
from itertools import count

import mpmath
import pytest

import symbounds as sb


def value(name, **inputs):
    return sb.bound(name).evaluate(**inputs).value


def test_the_least_m_meets_the_target_and_one_less_does_not():
    solution = sb.bound("wsss99.thm4.4").solve("m", target=0.1, U=10, delta=0.05)
    m = solution.value.upper
    assert (solution.status, solution.side, solution.value.lower) == ("ok", "least", m)
    at, below = (value("wsss99.thm4.4", m=size, U=10, delta=0.05) for size in (m, m - 1))
    assert at.upper <= Fraction(1, 10) < below.lower


def test_the_least_test_set_is_that_of_the_closed_form():
    solution = sb.bound("test-set").solve("n", target=0.01, k=0, delta=0.05)
    assert solution.value.upper == int(mpmath.ceil(mpmath.log(0.05) / mpmath.log(0.99)))


def test_a_rising_bound_gives_the_greatest_input():
    solution = sb.bound("test-set").solve("k", target=0.2674, n=50, delta=0.025)
    assert (solution.side, solution.value.upper, solution.missed_at) == ("greatest", 7, "8")


def test_a_target_met_with_equality_is_met():
    assert sb.bound("improved.covering-error").solve("m", target=0.085, u=10, delta=0.05).value.upper == 1000


def test_a_real_input_is_enclosed(agrees):
    solution = sb.bound("rademacher-margin").solve("gamma", target=0.1, m=10**4, trace="m", delta=0.05)
    assert agrees(solution.value, 2 / (100 * (mpmath.mpf("0.1") - 3 * mpmath.sqrt(mpmath.log(40) / 20000))))


def test_a_delta_far_below_the_floats_is_found(agrees):
    solution = sb.bound("test-set").solve("delta", target=0.5, n=5000, k=0)
    assert agrees(solution.value, mpmath.mpf(2) ** -5000)


def test_an_answer_at_an_unprovable_equality_is_still_enclosed():
    solution = sb.Bound("4*(atan(1/2) + atan(1/3))/(pi*x)", given="x > 0").solve("x", target=0.5, digits=5)
    assert 2 in solution.value


def test_the_least_m_is_found_among_the_teeth_of_a_stepped_bound():
    inputs = {"gamma": 0.5, "delta": 0.05, "eigenvalues": "0.6*m,0.4*m"}
    least = next(m for m in count(2) if value("improved.margin", m=m, **inputs).upper <= Fraction(1, 2))
    assert sb.bound("improved.margin").solve("m", target=0.5, **inputs).value.upper == least


def test_a_narrow_range_of_valid_inputs_is_not_stepped_over():
    solution = sb.bound("wsss99.thm3.4").solve("k", target=0.5, m=10**5, delta=0.05)
    k = solution.value.upper
    at, below = (value("wsss99.thm3.4", m=10**5, k=errors, delta=0.05) for errors in (k, k - 1))
    assert at.upper <= 0.5 < below.lower


def test_the_answer_may_be_where_the_hypotheses_begin():
    solution = sb.bound("pac-bayes").solve("m", target=0.9, q=0, KL=0, delta=0.5)
    assert solution.value.upper == 8
    assert "fails the hypothesis m >= 8" in solution.reason


def test_a_bound_that_is_not_monotone_is_said_to_be():
    solution = sb.bound("wsss99.thm4.4").solve("U", target=0.1025, m=10**6, delta=1e-12)
    assert solution.monotone is False
    assert any("not monotone" in note for note in solution.notes)
    assert any("missed again" in note for note in solution.notes)


def test_a_dip_between_the_first_samples_is_found(agrees):
    solution = sb.Bound("(x - 1234.5)^2 + 1").solve("x", target=1.25)
    assert agrees(solution.value, 1234)


def test_a_window_in_the_middle_of_a_plateau_is_found():
    solution = sb.bound("improved.random-labels").solve("k", target=0.5, m=10**5, delta=0.05)
    k = solution.value.upper
    at, below = (value("improved.random-labels", m=10**5, k=errors, delta=0.05) for errors in (k, k - 1))
    assert at.upper <= 0.5 < below.lower


def test_values_too_small_for_fractions_are_compared():
    solution = sb.bound("wsss99.lem3.3").solve("k", target="exp(-5.005)", a=1.8)
    assert (solution.value.upper, solution.monotone) == (501, None)


def test_a_target_out_of_reach_gives_no_value():
    solution = sb.bound("test-set").solve("delta", target="1e-9", n=100, k=50)
    assert (solution.status, solution.value, solution.proved) == ("not-reached", None, False)


def test_a_closed_formula_is_proved_out_of_reach():
    solution = sb.Bound("1/4 + 1/m", given="m >= 1", integers="m").solve("m", target=0.25)
    assert (solution.status, solution.proved) == ("unreachable", True)


def test_a_closed_formula_has_its_answer_proved_least():
    solution = sb.Bound("3/m", given="m >= 1", integers="m").solve("m", target=0.007)
    assert (solution.value.upper, solution.proved) == (429, True)


def test_a_hypothesis_that_always_fails_is_named():
    solution = sb.bound("wsss99.thm4.4").solve("m", target=0.1, U=10, delta=2)
    assert (solution.status, solution.value) == ("hypothesis-failed", None)
    assert "0 < delta < 1" in solution.reason
    solution = sb.bound("wsss99.thm5.2").solve("m", target=0.1, gamma=1, delta=0.05, eigenvalues=[9])
    assert (solution.status, solution.value) == ("not-reached", None)
    assert "k* >= 2" in solution.notes[0]


def test_a_search_that_runs_out_of_time_is_unknown():
    solution = sb.bound("test-set").solve("delta", target=0.6, n=10**11, k=5 * 10**10, timeout=0.2)
    assert (solution.status, solution.value) == ("unknown", None)


@pytest.mark.parametrize(
    ("unknown", "inputs", "message"),
    [
        ("gama", {}, "Did you mean 'gamma'"),
        ("eigenvalues", {}, "is a list"),
        ("delta", {}, "cannot be given a value too"),
        ("m", {"target": "x"}, "target must be a number"),
        ("m", {"target": "1/0"}, "target, 1/0, is undefined"),
        ("m", {"gamma": None}, "needs 'gamma'"),
        ("m", {"gamma": "ln(0)"}, "'gamma', ln.0., is undefined"),
        ("m", {"eigenvalues": "1,-1"}, "is negative"),
    ],
)
def test_bad_input_is_not_mistaken_for_a_target_out_of_reach(unknown, inputs, message):
    usual = {"target": 0.1, "gamma": 0.1, "delta": 0.05, "eigenvalues": "4,1"}
    with pytest.raises(sb.InputError, match=message):
        sb.bound("improved.margin").solve(unknown, **usual | inputs)


def test_a_count_that_is_whole_only_at_some_values_must_be_rounded():
    with pytest.raises(sb.InputError, match=r"Write floor\(n/20\) or ceil"):
        sb.bound("test-set").solve("n", target=0.1, k="n/20", delta=0.05)


def test_a_rounded_count_gets_the_least_value_among_its_teeth():
    def meets(m):
        k = m // 20
        return 1 - (mpmath.mpf("0.05") / (m * mpmath.binomial(m, k))) ** (mpmath.mpf(1) / (m - k)) <= 0.25

    solution = sb.bound("compression").solve("m", target=0.25, k="floor(m/20)", delta=0.05)
    assert solution.value.upper == next(filter(meets, count(1)))


def test_a_jagged_bound_gets_its_first_crossing():
    bound, target = sb.bound("improved.random-labels"), Fraction("0.82613")
    result = bound.solve("m", target=target, k="floor(m/2)", delta="0.05")
    values = {m: bound.evaluate(m=m, k=m // 2, delta="0.05").value for m in range(1000, 1120)}
    assert int(result.met_at) == min(m for m, value in values.items() if value.upper <= target) == 1094


def test_a_dip_in_a_plateau_is_found():
    bound = sb.bound("improved.random-labels")
    m = int(bound.solve("m", target="0.2", k=500, delta="0.05").met_at)
    below, there = (bound.evaluate(m=size, k=500, delta="0.05").value for size in (m - 1, m))
    assert there.upper <= Fraction(1, 5) < below.lower
