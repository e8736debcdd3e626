"""Explanations of proofs about sums, means and vectors name the argument, and only where it is used."""

import pytest

import symbounds as sb
from symbounds.kernel.terms import INFINITY, Term, var
from symbounds.proving.phrasing import Unprintable, text

NAMES = ("Term by term", "telescopes", "Cauchy-Schwarz", "Jensen", "Markov", "independence", "triangle")
SUMS = {"functions": "a", "integers": "n"}


@pytest.mark.parametrize(
    ("claim", "keywords", "named"),
    [
        ("sum(a(i)^2 - 2*a(i) + 1, i = 1..n) >= sum(-abs(a(i)), i = 1..n)", SUMS, "Term by term"),
        ("sum(a(i + 1) - a(i), i = 1..n) = a(n + 1) - a(1)", SUMS | {"given": "n >= 0"}, "telescopes"),
        ("sum(a(i), i = 1..n)^2 <= n*sum(a(i)^2, i = 1..n)", SUMS | {"given": "n >= 1"}, "Cauchy-Schwarz"),
        ("dot(u, v) <= norm(u)*norm(v)", {"vectors": "u, v"}, "Cauchy-Schwarz"),
        ("exp(E[X]) <= E[exp(X)]", {"random": "X"}, "Jensen"),
        ("P(X >= t) <= E[X]/t", {"random": "X", "given": ["X >= 0", "t > 0"]}, "Markov"),
        (
            "E[X*Y] = E[X]*E[Y]",
            {"random": "X, Y", "independent": "X, Y", "given": ["0 <= X <= 1", "0 <= Y <= 1"]},
            "independence",
        ),
    ],
)
def test_an_explanation_names_its_argument(claim, keywords, named):
    explanation = sb.prove(claim, timeout=60, **keywords).explain()
    assert named in explanation
    assert not any(name in explanation for name in NAMES[1:] if name != named), explanation


def test_a_term_with_two_outcomes_is_not_told_as_if_it_had_one():
    x, y = [Term("entry", (var(outcome),), name) for outcome, name in (("@w", "X"), ("@v", "Y"))]
    for term in (x * y, Term("mean", (x * y, INFINITY, INFINITY), "@v")):
        with pytest.raises(Unprintable):
            text(term)
