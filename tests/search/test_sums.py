"""Steps about finite sums, products, recurrences and suprema are proved, and their false twins are not."""

import re

import pytest

import symbounds as sb
from symbounds.kernel.context import Context
from symbounds.kernel.points import exact_value
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import num, substitute, var
from symbounds.search.binders.antidifferences import antidifference
from symbounds.syntax import Vocabulary
from symbounds.syntax.parser import parse_term

NONNEGATIVE = "a(i) >= 0 for i = 1..n"
# A claim with a hole, what makes it true, what makes it false, and its hypotheses.
STEPS = {
    "one term": ("sum(a(i), i = 1..n) >= {}*a(k)", "1", "2", ["1 <= k <= n", NONNEGATIVE]),
    "weights": (
        "sum(a(i)*b(i), i = 1..n) <= {}",
        "B",
        "B/2",
        [NONNEGATIVE, "sum(a(i), i = 1..n) = 1", "b(i) <= B for i = 1..n"],
    ),
    "triangle": ("abs(sum(a(i), i = 1..n)) <= sum({}(a(i)), i = 1..n)", "abs", "", []),
    "telescoping": ("sum(a(i + 1) - a(i), i = 1..n) = a({}) - a(1)", "n + 1", "n", ["n >= 1"]),
    "nested": (
        "sum(sum(a(i)*b(j), j = 1..n), i = 1..n) = sum(a(i), i = 1..n)*sum({}(i), i = 1..n)",
        "b",
        "a",
        ["n >= 1"],
    ),
    "geometric": (
        "sum(q^i*a(i), i = 1..n) <= {}/(1 - q)",
        "q",
        "q^2",
        ["0 < q < 1", "a(i) <= 1 for i = 1..n"],
    ),
    "integral": ("sum(1/i^2, i = 1..n) <= {}", "2", "3/2", ["n >= 1"]),
    "recurrence": (
        "a(n) <= {}",
        "q^n*a(0)",
        "q^(n + 1)*a(0)",
        ["n >= 0", "q > 0", "a(i + 1) <= q*a(i) for i = 0..n - 1"],
    ),
    "product": (
        "prod(1 - a(i), i = 1..n) {} 1 - sum(a(i), i = 1..n)",
        ">=",
        "<=",
        ["0 <= a(i) <= 1 for i = 1..n"],
    ),
    "means": ("prod(a(i), i = 1..n) {} (sum(a(i), i = 1..n)/n)^n", "<=", "<", ["n >= 1", NONNEGATIVE]),
    "soft maximum": ("ln(sum(exp(a(i)), i = 1..n)) <= max(a(i), i = 1..n) + {}", "ln(n)", "0", ["n >= 1"]),
    "peak": ("sup(x*B - x^2, x in (-oo, oo)) = B^2/{}", "4", "2", []),
    "binomial theorem": ("sum(binomial(n, i)*q^i, i = 0..n) = ({} + q)^n", "1", "2", ["n >= 0"]),
    "Sauer": ("sum(binomial(n, i), i = 0..k) <= ({}*n/k)^k", "e", "1", ["1 <= k <= n"]),
}


def status(claim, given):
    text = " ".join([claim, *given])
    functions = [name for name in "ab" if f"{name}(" in text]
    integers = [name for name in "nk" if re.search(rf"\b{name}\b", text)]
    return sb.prove(claim, given=given, integers=integers, functions=functions, timeout=60).status


@pytest.mark.parametrize("name", STEPS)
def test_a_step_is_proved_and_its_false_twin_is_refuted(name):
    claim, right, wrong, given = STEPS[name]
    assert status(claim.format(right), given) == "proved"
    assert status(claim.format(wrong), given) == "refuted"


@pytest.mark.parametrize("text", ["k^3", "k^2*2^k + k", "k/3^k", "1/(k*(k + 1))", "1/(4*k^2 - 1)"])
def test_a_closed_form_agrees_with_adding_the_terms(text):
    term = parse_term(text, Vocabulary())
    closed = antidifference(Context(["k"], [Fact(var("k") - 1)]), term, "k")

    def at(formula, k):
        return substitute(formula, {"k": num(k)})

    assert exact_value(at(closed, 7) - at(closed, 1)) == sum(exact_value(at(term, k)) for k in range(2, 8))
