"""The chain of constants, changed constants, and the steps of improvement."""

from fractions import Fraction
from itertools import pairwise

import mpmath
import pytest

import symbounds as sb
from symbounds.catalogue.improvements import IMPROVEMENTS

TWO_DIRECTIONS = {"m": 10**6, "gamma": 0.1, "delta": 0.05, "eigenvalues": "0.6*m,0.4*m"}


def rounded(**inputs):
    return [link.rounded for link in sb.constants(**inputs).values()]


def test_the_papers_constants_are_derived(agrees):
    result = sb.constants()
    assert rounded() == ["172.66", "11051", "1382"]
    assert agrees(result.c.value, 2 * mpmath.log(2) * mpmath.mpf("1.86") ** 2 * 36)
    assert (result.a.value.upper, result.threshold.value.lower) == (Fraction("11050.24"), Fraction("1381.28"))
    assert "gamma^2 < 11051*lambda_2" in result.note
    assert not result.assumes


def test_the_chain_rounds_exactly_at_ties():
    assert rounded(C=3, scale=2) == ["43.17", "173", "87"]
    assert rounded(c="1/sqrt(ln(2))", C=1) == ["2", "129", "16"]  # a is above 128, the threshold at 16


def test_a_constant_must_be_positive():
    with pytest.raises(sb.InputError, match="C > 0"):
        sb.constants(C=0)


def test_a_changed_constant_flows_through_to_the_bound():
    entry = sb.bound("wsss99.thm5.2")
    changed = entry.evaluate(**TWO_DIRECTIONS, C=3)
    assert (changed.details["c_prime"].upper, changed.details["a"].upper) == (Fraction("43.17"), 2763)
    assert changed.value == entry.evaluate(**TWO_DIRECTIONS, a=2763).value
    assert changed.value.upper < entry.evaluate(**TWO_DIRECTIONS).value.lower


@pytest.mark.parametrize(
    ("constant", "proved", "assumed"),
    [("C", 4.162, 4.161), ("c", 1.259, 1.258), ("scale", 2, 1.9), ("a", 153, 129), ("alpha0", 3.053, 3.052)],
)
def test_a_value_that_nothing_proves_is_an_assumption(constant, proved, assumed):
    entry = sb.bound("wsss99.thm5.2")
    assert not entry.evaluate(**TWO_DIRECTIONS, **{constant: proved}).assumes
    (assumption,) = entry.evaluate(**TWO_DIRECTIONS, **{constant: assumed}).assumes
    assert assumption.startswith(f"{constant} = {assumed} is an assumption")


def test_a_constant_is_proved_only_where_its_argument_reaches():
    assert sb.bound("wsss99.thm5.8").evaluate(m=1000, k=100, c=1.259).assumes
    assert sb.bound("wsss99.thm3.1").evaluate(m=1000, U=1, delta=0.1, alpha0=3.06).assumes
    assert not sb.bound("wsss99.thm3.1").evaluate(m=1000, U=1, delta=0.1, alpha0="77/25").assumes


def test_the_alpha_bound_is_checked_at_the_changed_factor():
    result = sb.bound("wsss99.thm4.4").evaluate(m=10**6, U=1000, delta=0.05, alpha0=3)
    assert [check.name for check in result.checks if not check.holds] == ["alpha-bound <= delta"]


def test_no_assumption_makes_a_negative_number_an_error_bound():
    result = sb.bound("wsss99.thm3.1").evaluate(m=1000, U=1000, delta=0.1, alpha0=100)
    assert (result.status, result.value) == ("hypothesis-failed", None)


def test_a_constant_and_one_derived_from_it_cannot_both_be_given():
    with pytest.raises(sb.InputError, match="'a' is derived from 'C'"):
        sb.bound("wsss99.thm5.2").evaluate(**TWO_DIRECTIONS, a=5000, C=3)


def test_theorem_5_2_improves_step_by_step():
    result = sb.bound("wsss99.thm5.2").improve(**TWO_DIRECTIONS)
    values = [step.evaluation.value for step in result.steps]
    assert all(after.upper < before.lower for before, after in pairwise(values))
    assert values[-1] == sb.bound("improved.margin").evaluate(**TWO_DIRECTIONS).value
    assert result.best is result.steps[-1]
    assert float(result.steps[-1].gain) == pytest.approx(float(values[-2]) / float(values[-1]))
    assert not any(step.evaluation.assumes for step in result.steps)


def test_a_what_if_step_is_never_the_best_while_it_is_assumed():
    result = sb.bound("wsss99.thm5.6").improve(n=4, sigma="4,2,1", C=3)
    assert [step.label for step in result.steps] == ["as printed", "what if C = 3", "C ≈ 4.16194"]
    assert result.best is result.steps[-1]


def test_an_improvement_is_found_where_the_printed_bound_fails():
    result = sb.bound("wsss99.thm5.2").improve(m=10**4, gamma=1, delta=0.05, eigenvalues=[10**4])
    assert (result.steps[0].evaluation.status, result.status, result.gain) == (
        "hypothesis-failed",
        "ok",
        None,
    )


INPUTS = {
    "m": 10**5,
    "U": 10,
    "delta": 0.05,
    "k": 50000,
    "growth": 1000,
    "n": 9,
    "sigma": "4,2,1",
    "eigenvalues": "100,10,1",
    "gamma": 0.3,
    "epsilon": 0.3,
    "R": 1,
    "A": 1,
    "M": 1,
}


@pytest.mark.parametrize("name", IMPROVEMENTS)
def test_every_improvement_ends_below_the_printed_bound(name):
    entry = sb.bound(name)
    result = entry.improve({key: INPUTS[key] for key in entry.inputs if key in INPUTS})
    assert all(step.evaluation.is_bound for step in result.steps)
    assert result.steps[-1].evaluation.value.upper < result.steps[0].evaluation.value.lower
