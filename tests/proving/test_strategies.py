"""Claims that each need one particular argument, beside near misses that the same argument must not prove."""

import pytest

import symbounds as sb
from symbounds.kernel.checker import steps_of
from symbounds.kernel.rules import Ring

POSITIVE = ["a > 0", "b > 0", "c > 0"]
COINS = ["0 < p < 1", "0 < q < 1"]
RELATIVE_ENTROPY = "p*ln(p/q) + (1 - p)*ln((1 - p)/(1 - q))"
# Each has the claim, with # for a constant; one value at which it is true and one at which it is false; the
# hypotheses; and the integers.
CLAIMS = {
    "Kearns and Saul": (
        "(1 - p)*exp(-t*p) + p*exp(t*(1 - p)) <= exp((1 - 2*p)*t^2/(#*ln((1 - p)/p)))",
        ("4", "4.1"),
        ["0 < p < 1/2"],
        "",
    ),
    "McAllester": ("q <= p + sqrt(#*p*r) + 2*r", ("2", "1.5"), [*COINS, f"{RELATIVE_ENTROPY} <= r"], ""),
    "Gautschi": ("#*x^(1 - s) < Gamma(x + 1)/Gamma(x + s)", ("1", "1.01"), ["x > 0", "0 < s < 1"], ""),
    "a rational function at infinity": (
        "atan((2*x^3 + x)/(x^3 + 5)) < #",
        ("1.2", "1.1"),
        ["x > 0"],
        "",
    ),
    "a power of high degree": (
        "exp(-t) - (1 - t/30)^30 <= t^2*exp(-t)/#",
        ("30", "70"),
        ["0 <= t <= 30"],
        "",
    ),
    "errors about other variables": (
        "abs(x*y - a*b) < #",
        ("2.25", "2.2"),
        ["abs(x - a) < 1/2", "abs(y - b) < 1/2", "abs(a) <= 2", "abs(b) <= 2"],
        "",
    ),
    "a point on a circle": (
        "exp(-t)*(3*c - 4*s) + t > -#",
        ("5.1", "4.9"),
        ["0 <= t <= 4", "s^2 + c^2 = 1"],
        "",
    ),
    "a sum of logarithms": ("x*y <= #", ("32", "31"), ["x > 0", "y > 0", "log2(x) + log2(y) = 5"], ""),
    "a multiple of an equation": ("x^2 + y^2 + x^3 = x + # - x*y^2", ("1", "2"), ["x^2 + y^2 = 1"], ""),
    "a hypothesis with a pole": ("x^2 + 1/x^2 >= #", ("4.25", "4.3"), ["x + 1/x = 5/2"], ""),
    "any angle": ("cos(sin(x)) > sin(cos(x)) + #", ("0.1", "0.11"), [], ""),
    "a chain of roots": ("z - y < #", ("0.5", "0.49"), ["y > 0", "z >= 0", "y^2 = x", "z^2 = x + y"], ""),
    "a product below a constant": ("prod(1 + 1/3^k, k, 1, n) < #", ("1.6", "1.56"), ["n >= 1"], "n"),
    "Wallis's product": ("prod((2*k - 1)/(2*k), k, 1, n) < 1/sqrt(#*n)", ("2", "3.3"), ["n >= 1"], "n"),
    "factors of an integer": (
        "a + b + c <= #",
        ("17", "16"),
        [*POSITIVE, "a != b", "b != c", "a != c", "a*b*c = 39"],
        "a b c",
    ),
}


def attempt(name, value):
    claim, values, given, integers = CLAIMS[name]
    return sb.prove(claim.replace("#", values[value]), given=given, integers=integers.split(), timeout=60)


@pytest.mark.parametrize("name", CLAIMS)
def test_the_claim_is_proved_with_no_doubt_about_its_hypotheses(name):
    verdict = attempt(name, 0)
    assert (verdict.status, verdict.notes) == ("proved", ())


@pytest.mark.parametrize("name", CLAIMS)
def test_its_near_miss_is_refuted(name):
    assert attempt(name, 1).status == "refuted"


def test_a_symmetric_polynomial_is_expanded_in_one_order_only():
    def expansions(weight):
        claim = f"{weight}*a^7 + b^7 + c^7 + a*b*c*(a + b + c)^4 >= 28*(a*b*c)^2*(a + b + c)"
        steps = steps_of(sb.prove(claim, given=POSITIVE, timeout=60).certificate._evidence.proofs)
        return sum(isinstance(step, Ring) and step.term.size > 150 for step in steps)

    assert expansions(1) == 1 < expansions(2)


@pytest.mark.parametrize(
    ("given", "has_point"),
    [(["1 < 3*x < 4"], True), (["1 < 3*x < 3"], False), (["x/(1 - 1) > 0"], False), (["x - x > 0"], False)],
)
def test_a_box_with_no_integer_point_gets_a_note(given, has_point):
    verdict = sb.prove("x^2 >= 0", given=given, integers=["x"], timeout=60)
    assert verdict.status == "proved" and bool(verdict.notes) != has_point


def test_a_proved_falsehood_shows_that_the_hypotheses_contradict_each_other():
    verdict = sb.prove("1 < 0", given=["0 < a < b", "b*c < a*c", "c > 0"], timeout=60)
    assert verdict.status == "proved" and "contradict each other" in verdict.notes[0]
