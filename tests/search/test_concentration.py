"""What follows from independence is proved with it, and never without it."""

import pytest

import symbounds as sb

SUM = "sum(X(i), i = 1..n)"
BOUNDED = ["n >= 1", "t >= 0", "-1 <= X(i) <= 1 for i = 1..n", "E[X(i)] = 0 for i = 1..n"]
SUB_GAUSSIAN = ["n >= 1", "E[exp(l*X(i))] <= exp(l^2/2) for i = 1..n, all l"]
PAIR = {"random": ["X", "Y"]}
FAMILY = {"random": ["X"], "integers": ["n"]}
CLAIMS = [
    ("E[X*Y] = E[X]*E[Y]", [], PAIR),
    ("E[prod(X(i), i = 1..n)] = prod(E[X(i)], i = 1..n)", ["n >= 0"], FAMILY),
    (f"E[{SUM}^2] <= n", BOUNDED, FAMILY),
    (f"P({SUM} >= t) <= exp(-t^2/(2*n))", BOUNDED, FAMILY),
]


@pytest.mark.parametrize(("claim", "given", "names"), CLAIMS, ids=[claim for claim, *_ in CLAIMS])
def test_a_claim_holds_with_independence_and_is_refuted_without(claim, given, names):
    assert sb.prove(claim, given=given, **names, independent=[names["random"]], timeout=60).status == "proved"
    assert sb.prove(claim, given=given, **names, timeout=60).status == "refuted"


def test_the_maximal_inequality_needs_no_independence():
    claim = "E[max(X(i), i = 1..n)] <= sqrt(2*ln(n))"
    assert sb.prove(claim, given=SUB_GAUSSIAN, **FAMILY, timeout=60).status == "proved"


@pytest.mark.parametrize(
    "claim",
    [
        "E[X(1)*X(1)] = E[X(1)]*E[X(1)]",
        "E[X(i)*X(j)] = E[X(i)]*E[X(j)]",
        "E[X(1)*(X(1) + X(2))] = E[X(1)]*E[X(1) + X(2)]",
        "E[X(1)*X(2 - ind(X(1) > 0))] = E[X(1)]*E[X(2 - ind(X(1) > 0))]",
    ],
)
def test_independence_is_not_used_twice_or_through_a_random_index(claim):
    integers = ["i", "j"] if "X(i)" in claim else []
    assert sb.prove(claim, random="X", independent=[["X"]], integers=integers, timeout=1).status != "proved"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        # A tail like 1/t, or 1/t^2, meets the hypotheses and leaves the conclusion undefined.
        ("P(X >= 1) <= 1 + E[X]^2", ["X >= 1", "P(X > t) <= 1/t for all t where t >= 1"]),
        ("E[X^2] >= E[X]^2", ["E[X] = 1"]),
    ],
)
def test_a_mean_that_may_be_infinite_is_never_taken_as_finite_in_silence(claim, given):
    verdict = sb.prove(claim, given=given, random="X", timeout=20)
    assert (verdict.status, "exists" in verdict.statement) == ("proved", True)
