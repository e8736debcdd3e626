"""Inequalities between means and sums that come from multipliers. Each has a false twin."""

import pytest
from flint import fmpq

import symbounds as sb
from symbounds.search.models.thresholds import ModelThreshold

SEQUENCES = {"functions": ["p"], "integers": ["n"]}
GAUSSIAN = ["E[exp(l*X)] <= exp(l^2/2) for all l", "t > 0"]
WEIGHTS = ["p(i) > 0 for i = 1..n", "n >= 1"]

# The claim with a place for a number, a number that makes it true, one that makes it false, and hypotheses.
CASES = {
    "markov": ("P(X >= c*m) <= {}/c", "1", "0.9", ["X >= 0", "E[X] <= m", "m > 0", "c > 0"]),
    "reverse-markov": ("P(X >= 1/8) >= {}", "1/7", "1/6", ["0 <= X <= 1", "E[X] >= 1/4"]),
    "second-moment": ("P(X > 0) >= {}*E[X]^2/E[X^2]", "1", "1.1", ["X >= 0", "E[X^2] > 0"]),
    "union": ("P(X + Y > s + t) <= {}*d", "2", "1", ["P(X > s) <= d", "P(Y > t) <= d"]),
    "chernoff": ("P(X <= -t) <= exp(-{}*t^2)", "1/2", "2", GAUSSIAN),
    "hoeffding": ("ln(E[exp(l*X)]) <= l*E[X] + l^2/{}", "8", "9", ["0 <= X <= 1"]),
    "jensen": ("E[ln(X)] <= ln({}*E[X])", "1", "0.9", ["X > 0"]),
    "cauchy-schwarz": ("E[X*Y]^2 <= {}*E[X^2]*E[Y^2]", "1", "0.9", []),
    "popoviciu": ("Var(X) <= (b - a)^2/{}", "4", "5", ["a <= X <= b"]),
    "moments": ("E[X^3] <= {}", "0.3", "0.25", ["0 <= X <= 1", "E[X] = 1/2", "E[X^2] = 1/3"]),
    "harmonic-mean": ("{}*n^2 <= sum(p(i), i = 1..n)*sum(1/p(i), i = 1..n)", "1", "1.1", WEIGHTS),
}


def decide(claim, given, timeout):
    text = " ".join([claim, *given])
    declared = SEQUENCES if "sum(" in claim else {"random": [name for name in "XY" if name in text]}
    return sb.prove(claim, given=given, timeout=timeout, **declared)


@pytest.mark.parametrize("name", CASES)
def test_a_true_inequality_is_proved_and_its_certificate_replays(name):
    claim, number, _, given = CASES[name]
    verdict = decide(claim.format(f"({number})"), given, 120)
    assert verdict.status == "proved"
    assert sb.verify(verdict.certificate).status == "proved"


@pytest.mark.parametrize("name", CASES)
def test_a_constant_that_is_too_good_is_not_proved(name):
    claim, _, number, given = CASES[name]
    assert decide(claim.format(f"({number})"), given, 0.5).status != "proved"


def test_a_bounded_variable_needs_no_assumption_that_its_variance_exists():
    assert "exists" not in decide("Var(X) <= (b - a)^2/4", ["a <= X <= b"], 120).statement


def test_a_variance_that_may_be_infinite_is_said_to_be_assumed():
    assert "exists" in decide("Var(X) >= 0", [], 120).statement


def test_the_union_bound_holds_for_any_number_of_events():
    claim = "P(max(X(i), i = 1..n) > t) <= {}*sum(P(X(i) > t), i = 1..n)"
    declared = {"given": "n >= 1", "integers": "n", "random": "X"}
    assert sb.prove(claim.format(1), timeout=120, **declared).status == "proved"
    assert sb.prove(claim.format(0.9), timeout=0.5, **declared).status != "proved"


def test_a_counterexample_is_brought_up_to_a_constant_that_is_best_only_in_the_limit():
    claim = sb.Claim("E[exp(l*X)] <= exp(c*l^2*(b - a)^2)", given=["a <= X <= b", "E[X] = 0"], random="X")
    search = ModelThreshold(claim._statement, "c", digits=6)
    assert search._fails(fmpq(1, 10), effort=1000)
    assert search._climbed(fmpq(1, 10), fmpq(1, 8)) == fmpq(1249999, 10**7)


def test_the_best_constant_in_popovicius_inequality_is_a_quarter():
    best = sb.sharpen(
        "Var(X) <= c", constant="c", given=["0 <= X <= 1", "0.2 <= c <= 0.25"], random="X", timeout=300
    )
    assert (best.status, best.refuted_at, best.proved_at) == ("sharp", "0.2499999", "0.25")
