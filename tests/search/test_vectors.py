"""Vectors and unknown functions: each step is proved, and its false twin is not."""

import re
from random import Random

import pytest
from scipy.optimize import linprog

import symbounds as sb
from symbounds.search.binders.simplex import support

CONVEX = "f(v) >= f(u) + dot(g(u), v - u) for all u, v"
SMOOTH = "f(v) <= f(u) + dot(g(u), v - u) + L/2*norm(v - u)^2 for all u, v"
CHORDS = "h(l*r + (1 - l)*s) <= l*h(r) + (1 - l)*h(s) for all l, r, s where 0 <= l <= 1"
NAMES = {"vectors": ["x", "y", "z", "p", "q", "g", "u", "v"], "functions": ["f", "h"]}

# A claim with a place for a constant, the constant that makes it true, one that does not, and the hypotheses.
STEPS = [
    ("dot(x, y) <= {}*norm(x)*norm(y)", "1", "0.9", []),
    ("norm(x - z) <= norm(x - y) + {}*norm(y - z)", "1", "0.9", []),
    ("norm(x + y)^2 <= (1 + t)*norm(x)^2 + (1 + {}/t)*norm(y)^2", "1", "0.9", ["t > 0"]),
    ("norm(p - q) <= {}*norm(x - y)", "1", "0.9", ["dot(x - p, q - p) <= 0", "dot(y - q, p - q) <= 0"]),
    ("f(y) <= f(x) - {}*t*norm(g(x))^2", "1/2", "0.6", ["0 < t <= 1/L", "L > 0", "y = x - t*g(x)", SMOOTH]),
    ("norm(g(x))^2 <= {}*L*f(x)", "2", "1.9", ["L > 0", "f(u) >= 0 for all u", SMOOTH]),
    ("dot(g(x) - g(y), x - y) >= {}", "0", "0.1", [CONVEX]),
    ("f(x) = {}*f(z)", "1", "2", ["x = 2*y", "y = z/2"]),
    ("h((a + b)/2) <= (h(a) + {}*h(b))/2", "1", "2", [CHORDS]),
    ("(h(a) - h(b))*(a - b) >= {}", "0", "0.1", ["h(r) <= h(s) for all r, s where r <= s"]),
    ("abs(h(a) - h(b)) <= {}", "2", "1.9", ["abs(h(r)) <= 1 for all r"]),
    ("dot(x, y)/norm(y)^2 = {}", "2", "3", ["norm(y) > 0", "x = 2*y"]),
    ("c*dot(x, y) <= {}*norm(x)", "1", "0.9", ["c^2 = 1", "norm(y) <= 1"]),
]


@pytest.mark.parametrize(("claim", "right", "wrong", "given"), STEPS)
def test_a_step_is_proved_and_its_false_twin_is_not(claim, right, wrong, given):
    used = set(re.findall(r"\w+", " ".join([claim, *given])))
    names = {kind: [name for name in declared if name in used] for kind, declared in NAMES.items()}
    assert sb.prove(claim.format(right), given=given, timeout=20, **names).status == "proved"
    assert sb.prove(claim.format(wrong), given=given, timeout=0.5, **names).status != "proved"


def test_the_simplex_method_finds_the_minimum_that_scipy_finds():
    random, solved = Random(1), 0
    for _ in range(60):
        columns = [{row: float(random.randint(-2, 2)) for row in range(3)} for _ in range(6)]
        target = {row: float(random.randint(-2, 2)) or 1.0 for row in range(3)}
        costs = [float(random.randint(-1, 4)) for _ in columns]

        def minimum(chosen, columns=columns, target=target, costs=costs):
            rows = [[columns[j][row] for j in chosen] for row in target]
            return linprog([costs[j] for j in chosen], A_eq=rows, b_eq=list(target.values())).fun

        expected, chosen = minimum(range(6)), support(columns, target, costs)
        assert (chosen is None) == (expected is None)
        if chosen:
            solved += 1
            assert minimum(chosen) == pytest.approx(expected)
    assert solved > 15
