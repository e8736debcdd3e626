"""Counterexamples and examples for statements about functions, vectors and random variables."""

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import symbounds as sb
from symbounds.proving.decide import Hints, decide, replay
from symbounds.render.plots.counterexamples import counterexample_picture
from symbounds.search.binders.schedule import BinderSearch
from symbounds.search.models.hunt import ModelHunt

STEPS = Path(__file__).parents[2] / "benchmarks" / "steps" / "models.jsonl"
KEYS = ("given", "integers", "functions", "vectors", "random", "independent")
CLAIMS = {
    step["id"]: sb.Claim(step["claim"], **{key: step[key] for key in KEYS if key in step})
    for step in map(json.loads, STEPS.read_text(encoding="utf-8").splitlines())
}
QUICK = [
    *("pinsker-constant-one", "entropy-below-log-of-one-fewer", "online-gradient-regret-half"),
    *("unit-vectors-are-parallel", "strong-convexity-doubled", "sup-of-product", "kurtosis-at-most-three"),
    *("variance-of-mean-squared-rate", "pairwise-for-mutual"),
    *("geometric-from-one", "random-index-of-independent"),
    *("bounded-partial-sums", "convex-is-monotone"),
]
DOUBLING = {"functions": "a", "given": ["a(0) = 1", "a(j + 1) = 2*a(j) for j = 0..oo"]}


@pytest.mark.parametrize("name", QUICK)
def test_a_false_step_has_a_counterexample_that_replays(name):
    evidence = next(ModelHunt(CLAIMS[name]._statement, refuting=True).refutations(120))
    verdict = sb.verify(sb.Certificate.loads(sb.Certificate(evidence).dumps()))
    assert verdict.status == "refuted"
    assert all(type(text) is str for text in json.loads(json.dumps(verdict.to_json()))["witness"].values())


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("E[X]^2 <= E[X^2]", {"random": "X"}),
        ("E[X*Y] = E[X]*E[Y]", {"random": ["X", "Y"], "independent": [["X", "Y"]]}),
        ("f(x) = f(y)", {"functions": "f", "given": "x = y"}),
    ],
)
def test_a_true_step_has_no_counterexample(text, options):
    assert ModelHunt(sb.Claim(text, **options)._statement, refuting=True).turn(0.2) is None


def test_a_sequence_is_given_by_small_values_at_which_the_claim_is_false():
    verdict = sb.prove("sum(a(i), i=1..n)^2 <= sum(a(i)^2, i=1..n)", functions="a", integers="n", timeout=60)
    a, b = (Fraction(verdict.witness[name]) for name in ("a(1)", "a(2)"))
    assert verdict.witness["n"] == "2" and max(abs(a), abs(b)) <= 2
    assert tuple(map(Fraction, verdict.sides)) == ((a + b) ** 2, a**2 + b**2)
    assert verdict.explain().startswith(f"Take n = 2, a(1) = {a}, a(2) = {b}.")
    assert counterexample_picture(verdict) is None


def test_a_distribution_is_a_table():
    verdict = sb.prove("E[X^2] <= E[X]^2", given=["X^2 = 1", "E[X] = 0"], random="X", timeout=60)
    assert verdict.witness == {"X": "-1 or 1, each with probability 1/2"}
    assert "  X   probability\n  -1  1/2\n  1   1/2\n" in verdict.explain()
    assert "<table" in verdict._repr_html_() and "probability" in verdict._repr_html_()


def test_a_dropped_independence_gives_a_joint_law():
    witness = sb.prove("E[X*Y] = E[X]*E[Y]", random=["X", "Y"], timeout=60).witness
    xs, ys, ps = ([*map(Fraction, witness[key][1:-1].split(", "))] for key in ("X", "Y", "P(outcome)"))
    products = [x * y for x, y in zip(xs, ys)]
    x, y, xy = (sum(p * value for p, value in zip(ps, values)) for values in (xs, ys, products))
    assert sum(ps) == 1 and xy != x * y


def test_a_statement_with_a_law_is_refuted_by_a_function_that_obeys_it():
    law = sb.Claim("f(u) <= f(v)", given="u <= v", functions="f")._statement
    statement = replace(sb.Claim("f(1) <= f(0)", functions="f")._statement, laws=(law,))
    assert decide(statement, timeout=60).status == "refuted"


def test_a_condition_on_numbers_is_refuted_at_a_point_without_sides():
    verdict = sb.prove("x <= 1 or x^2 >= 3", timeout=60)
    assert 1 < Fraction(verdict.witness["x"]) ** 2 < 3 and verdict.sides is None


def test_a_proof_says_which_existence_it_assumed_and_needs_its_example():
    claim = sb.Claim("E[X] >= 0", given="X >= 0", random="X")
    verdict = sb.prove(claim, timeout=60)
    assert verdict.status == "proved" and "assumes that E[X] exists" in verdict.notes[0]
    bare = sb.Certificate(replace(verdict.certificate._evidence, model=None))
    assert replay(verdict.certificate, claim._statement).status == "proved"
    assert "no example" in replay(bare, claim._statement).reason


def test_existence_that_contradicts_the_hypotheses_proves_nothing():
    assert sb.prove("sum(a(j), j = 0..oo) = -1", **DOUBLING, timeout=1).status == "unknown"
    claim = sb.Claim("sum(a(j), j = 1..oo) >= 0", given="a(j) >= 1 for j = 1..oo", functions="a")
    search = BinderSearch(claim._statement, (), {}, Hints())
    search.proved = search._proof()
    assert replay(sb.Certificate(search.proved), claim._statement).status == "rejected"
    assert "no example was found" in search.account()


def test_only_hypotheses_that_cannot_hold_get_a_note():
    fine = sb.prove("a(1) <= 1", given=["a(1) + a(2) = 1", "a(2) >= 0"], functions="a", timeout=60)
    absurd = sb.prove("a(1) <= 1", given=["a(1) <= 0", "a(1) >= 1"], functions="a", timeout=60)
    assert (fine.status, fine.notes) == ("proved", ())
    assert "contradict" in absurd.notes[0]
