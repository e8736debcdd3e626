"""Steps whose two sides differ inside nested means, sums, suprema and monotone functions."""

import re

import pytest

import symbounds as sb

NAMES = {"random": "XYG", "vectors": "Gxz", "functions": "f", "integers": "n"}
# A claim with a hole, what makes it true, what makes it false, and its hypotheses.
STEPS = {
    "equal events": ("P(X >= t) <= P(exp(l*X) >= exp({}*t))", "l", "2*l", ["l > 0"]),
    "a mean of a sum": (
        "E[sum(ind(X(i) > 0), i = 1..n)] = {}*sum(P(X(i) > 0), i = 1..n)",
        "1",
        "2",
        ["n >= 1"],
    ),
    "a sum of means": ("sum(E[X(i)], i = 1..n) <= {}", "1", "0.9", ["n >= 1", "sum(X(i), i = 1..n) <= 1"]),
    "under a logarithm": ("ln(E[exp(X)]) <= ln(E[exp({})])", "Y", "Y - 1", ["X <= Y"]),
    "maxima": ("E[max(X(i), i = 1..n)] <= E[max(X(i) + {}, i = 1..n)]", "1", "-1", ["n >= 1"]),
    "a mean vector": ("E[norm(G - z)^2] = E[norm(G)^2] - {}*dot(E[G], z) + norm(z)^2", "2", "1", []),
    "a recurrence": (
        "E[X(n)] <= E[X(0)]/{}^n",
        "2",
        "3",
        ["n >= 0", "E[X(i + 1)] <= E[X(i)]/2 for i = 0..n"],
    ),
    "two events": ("E[X] <= 1 + {}*P(Y > 0)", "2", "1", ["X <= 3", "X <= 1 or Y > 0"]),
    "distances": (
        "sum(norm(x(i) - z)^2 - norm(x(i + 1) - z)^2, i = 1..n) <= {}*norm(x(1) - z)^2",
        *("1", "0.9", ["n >= 1"]),
    ),
}


def verdict(claim, given):
    used = set(re.findall(r"\w+", " ".join([claim, *given])))
    declared = {kind: sorted(used.intersection(names)) for kind, names in NAMES.items()}
    return sb.prove(claim, given=given, timeout=120, **declared)


@pytest.mark.parametrize("name", STEPS)
def test_a_step_is_proved_and_its_false_twin_is_refuted(name):
    claim, right, wrong, given = STEPS[name]
    assert verdict(claim.format(right), given).status == "proved"
    assert verdict(claim.format(wrong), given).status == "refuted"


def test_a_bound_on_the_tail_bounds_the_mean():
    assert verdict("E[X] <= 2", ["X >= 0", "P(X > t) <= 2*exp(-t) for all t where t >= 0"]).status == "proved"
