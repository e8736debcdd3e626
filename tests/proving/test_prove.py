"""Verdicts on claims whose truth is known from the textbooks, by every kind of argument the search has."""

import json
import pickle
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest
import sympy

import symbounds as sb

LINES = (Path(__file__).parents[2] / "benchmarks" / "lemmas.jsonl").read_text().splitlines()
LEMMAS = {problem["id"]: problem for problem in map(json.loads, LINES)}

# One or two for each strategy. The benchmark runs them all.
TRUE = """
log-upper-sqrt log-sum log-abs-near-one log-over-x exp-beats-power exp-lipschitz kl-nonnegative kl-gaussian
entropy-at-most-one entropy-above-tent chernoff-two-plus hoeffding-two-sided mills-lower erfc-below-gaussian
sine-strictly-below cosine-kober atan-tail bernoulli-inequality weighted-am-gm schur cauchy-schwarz
learning-rate triangle pac-sample-size compound-above-e square-below-power stirling-robbins-lower
factorial-below-power binomial-lower central-binomial-lower harmonic-upper triangular floor-log floor-half
ceiling-ratio monomial-chain exp-fit three-variable-box unit-sum sine-plus-cosine polya-log
log-over-difference sine-double-identity cosine-mertens sine-half-angle logistic-self-concord
weighted-am-gm-closed
"""
FALSE = [name for name, problem in LEMMAS.items() if not problem["truth"]]


def verdict_on(name):
    problem = LEMMAS[name]
    return sb.prove(problem["claim"], given=problem["given"], integers=problem["integers"], timeout=60)


@pytest.mark.parametrize("name", TRUE.split())
def test_a_textbook_lemma_is_proved_and_its_saved_certificate_replays(name):
    verdict = verdict_on(name)
    assert (verdict.status, verdict.notes) == ("proved", ())
    again = sb.verify(sb.Certificate.loads(verdict.certificate.dumps()))
    assert (again.status, again.statement) == ("proved", verdict.statement)
    assert again.explain() == verdict.explain()


@pytest.mark.parametrize("name", FALSE)
def test_a_false_variant_is_refuted(name):
    assert verdict_on(name).status == "refuted"


@pytest.mark.parametrize(
    ("claim", "given", "witness"),
    [
        ("ln(1+x) < x", ["x > -1"], {"x": "0"}),
        ("x/x = 1", [], {"x": "0"}),
        ("sqrt(x)^2 >= x", [], {"x": "-1"}),
        ("-x*ln(x) < 1/e", ["x > 0"], {"x": "1/e"}),
        ("1/(7*x - 3)^2 > 0", [], {"x": "3/7"}),
        ("l <= 5*h", ["1 <= h <= l", "2^l <= (e*l/h)^(2*h)"], {"h": "1", "l": "6"}),
        ("x < 2.71", ["x = 2.71"], {"x": "271/100"}),
        ("exp(2.239990234375) <= 9.393239556139835855219644145108759403228759765625", [], {}),
    ],
)
def test_the_witness_is_the_simplest_point(claim, given, witness):
    assert sb.prove(claim, given=given).witness == witness


def test_a_counterexample_is_found_on_a_huge_scale():
    x = Fraction(sb.prove("ln(ln(x)) <= 6.9", given=["x >= 3"]).witness["x"])
    assert mpmath.log(mpmath.log(x.numerator)) > 6.9


def test_a_counterexample_is_found_on_a_tiny_scale_and_both_sides_are_given():
    verdict = sb.prove("ln(1/x) <= 36*x^(-1/100)", given=["0 < x <= 1"])
    x = mpmath.mpf(verdict.witness["x"])
    sides = [mpmath.log(1 / x), 36 * x ** mpmath.mpf("-0.01")]
    assert sides[0] > sides[1]
    assert [float(side) for side in verdict.sides] == pytest.approx([float(side) for side in sides], rel=1e-9)


def test_the_reason_tells_undefined_from_false_and_names_the_failing_link():
    assert "undefined" in sb.prove("0*ln(x) = 0").reason
    assert "x^2 <= x" in sb.prove("0 <= x^2 <= x", given=["x >= 0"]).reason


@pytest.mark.parametrize("given", [["x > 1", "x < 0"], ["exp(x) < x"], ["x < y", "y < z", "z < x"]])
def test_contradictory_hypotheses_are_pointed_out(given):
    verdict = sb.prove("x = 5", given=given)
    assert verdict.status == "proved"
    assert "hypotheses contradict" in verdict.notes[0]


def test_an_unknown_verdict_says_where_the_claim_is_tightest():
    claim = "Gamma(x)*Gamma(1 - x)*sin(pi*x) + (y - 1)^2 >= pi"  # the kernel lacks the reflection formula
    verdict = sb.prove(claim, given="0 < x < 1", timeout=4)
    assert (verdict.status, verdict.certificate, verdict.witness) == ("unknown", None, None)
    assert "tightest near x = " in verdict.reason and "may help" in verdict.reason


def test_an_unknown_verdict_says_if_the_sides_seem_equal():
    assert "identity" in sb.prove("atan(1/2) + atan(1/3) = pi/4", timeout=60).reason


def test_a_box_is_settled_on_a_face_where_the_goal_is_monotone():
    box = ["-1 <= a <= 1", "-1 <= b <= 1", "0 <= c <= 1", "0 <= d <= 1"]
    verdict = sb.prove("a*b*c - 3*a*d^2 + 5*b^2*d - 2*c*d + 4*a*c - c^3 >= -6.6", given=box, timeout=60)
    assert "or the sign of a derivative" in verdict.explain()


def test_the_same_claim_gets_the_same_certificate():
    first, second = [verdict_on("kl-nonnegative").certificate.dumps() for _ in range(2)]
    assert first == second


def test_the_explanation_shows_the_cases_and_the_derivative():
    lines = sb.prove("ln(1+x) <= x", given=["x > -1"]).explain().splitlines()
    assert [line.strip() for line in lines if "Case" in line] == ["Case x >= 0:", "Case x < 0:"]
    assert any("derivative in x is x/(x + 1)" in line for line in lines)
    assert len(lines) < 10


def test_the_explanation_counts_the_boxes_of_a_bisection():
    lines = verdict_on("normal-cdf-fit").explain().splitlines()
    assert any("bisection into" in line for line in lines) and len(lines) < 12


def test_a_sympy_claim_brings_its_symbols_assumptions():
    n = sympy.Symbol("n", integer=True)
    assert sb.prove(n**2 >= n).status == "proved"
    assert sb.prove("n^2 >= n").status == "refuted"


def test_verify_accepts_only_the_claim_that_is_named(tmp_path):
    path = tmp_path / "proof.json"
    sb.prove("ln(x) <= x - 1", given=["x > 0", "x < 9"]).certificate.save(path)
    assert sb.verify(path, claim="x - 1 >= ln(x)", given=["x < 9", "0 < x"]).status == "proved"
    assert sb.verify(path, claim="ln(x) <= x - 1", given=["x > 0"]).status == "rejected"


def test_a_verdict_is_not_a_truth_value_and_survives_pickling():
    verdict = sb.prove("exp(x) > x")
    with pytest.raises(TypeError, match="status"):
        bool(verdict)
    assert sb.verify(pickle.loads(pickle.dumps(verdict)).certificate).status == "proved"


@pytest.mark.parametrize(
    ("claim", "options", "message"),
    [
        ("x != 1", {}, "for hypotheses"),
        ("num >= 0", {"integers": ["nun"]}, "Did you mean 'num'"),
        ("x >= 0", {"timeout": 0}, "positive number of seconds"),
        ("x >= 0", {"given": ["x > 0"] * 201}, "at most 200"),
    ],
)
def test_bad_input_is_named(claim, options, message):
    with pytest.raises(sb.InputError, match=message):
        sb.prove(claim, **options)


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("ln(1 + exp(-10^20))*exp(10^20)", 1),
        ("(1 - exp(-exp(-10^9)))*exp(10^9)", 1),
        ("exp(2) - 1", mpmath.expm1(2)),
    ],
)
def test_cancellation_against_one_loses_no_digits(formula, value):
    assert float(sb.enclose(formula).upper) == pytest.approx(float(value), rel=1e-15)


def test_an_integer_above_minus_one_is_not_negative():
    assert sb.prove("ceil(n/2) + floor(n/2) = n", integers="n", timeout=60).status == "proved"


def test_an_explanation_says_when_it_goes_on_with_a_multiple():
    # The derivative of ln(1 + x) - x + x^2/2 is x^2/(1 + x).
    text = sb.prove("ln(1 + x) >= x - x^2/2", given="x >= 0").explain()
    assert "Multiply it by 2." in text.partition("is 2*x^2/(x + 1)")[0]
