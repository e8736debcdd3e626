"""`Bound` itself: reading a formula and its inputs, and checking its hypotheses."""

import subprocess
import sys

import mpmath
import pytest
import sympy

import symbounds as sb

HOEFFDING = sb.Bound(
    "sqrt(ln(2/delta)/(2*m))", given=["m >= 1", "0 < delta < 1"], integers=["m"], error_bound=True
)


def test_a_users_bound_is_checked_and_evaluated(agrees):
    assert agrees(HOEFFDING.evaluate(m=1000, delta=0.05).value, mpmath.sqrt(mpmath.log(40) / 2000))
    assert HOEFFDING.evaluate(m=1, delta=0.05).status == "vacuous"
    assert HOEFFDING.evaluate(m=1.5, delta=0.05).status == "hypothesis-failed"
    assert HOEFFDING.hypotheses == ("m is an integer", "m >= 1", "0 < delta < 1")
    assert HOEFFDING.solve("m", target=0.01, delta=0.05).value.upper == 18445


def test_a_sympy_bound_keeps_its_expression_and_its_symbols_assumptions():
    n, x = sympy.Symbol("n", positive=True, integer=True), sympy.Symbol("x")
    entry = sb.Bound(x / n, given=x < 5)
    assert entry.expr == x / n
    assert entry.evaluate({n: 4, x: 2}).value.upper == 0.5
    for outside in ({n: -1, x: 2}, {n: 0.5, x: 2}, {n: 4, x: 5}):
        assert entry.evaluate(outside).status == "hypothesis-failed"


def test_a_users_formula_keeps_its_domain():
    result = sb.Bound("x/x").evaluate(x=0)
    assert (result.status, result.value) == ("undefined", None)
    assert sb.Bound("x", given="ln(x) < 1").evaluate(x=0).status == "hypothesis-failed"


def test_a_hypothesis_without_variables_is_checked_too():
    assert sb.Bound("x", given="pi < 3").evaluate(x=1).status == "hypothesis-failed"


def test_an_input_may_share_its_name_with_an_option():
    assert sb.Bound("digits + lambda + δ").evaluate({"digits": 1, "lambda": 2}, δ=3).value.upper == 6


def test_an_undecided_hypothesis_gives_no_bound():
    result = sb.Bound("x", given="atan(1/2) + atan(1/3) <= x*pi/4").evaluate(x=1, timeout=5)
    assert (result.status, result.value) == ("unknown", None)


def test_a_value_may_be_a_formula_in_other_inputs():
    assert HOEFFDING.evaluate(m=1000, delta="1/m").value == HOEFFDING.evaluate(m=1000, delta=0.001).value


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"m": 10, "U": 1}, "needs 'delta'"),
        ({"m": 10, "U": 1, "detla": 0.1}, "Did you mean 'delta'"),
        ({"m": 10, "u": 1, "delta": 0.1}, "Did you mean 'U'"),
        ({"m": "10 +", "U": 1, "delta": 0.1}, "In the value of 'm'"),
        ({"m": "1/0", "U": 1, "delta": 0.1}, "'m', 1/0, is undefined"),
        ({"m": "U", "U": "m", "delta": 0.1}, "has 'U' in it"),
        ({"m": "factorial(10^9)", "U": 1, "delta": 0.1}, "beyond the limit"),
        ({"m": [1], "U": 1, "delta": 0.1}, "In the value of 'm'"),
        ({"m": 10, "U": 1, "delta": float("nan")}, "finite"),
        ({"m": 10, "U": 1, "delta": 0.1, "digits": 0}, "number of digits"),
        ({"m": 10, "U": 1, "delta": 0.1, "timeout": 0}, "timeout"),
    ],
)
def test_bad_input_names_its_cause(inputs, message):
    with pytest.raises(sb.InputError, match=message):
        sb.bound("wsss99.thm4.4").evaluate(**inputs)


def test_a_bound_in_text_does_not_import_sympy():
    script = "import sys, symbounds; symbounds.Bound('2*x').evaluate(x=1); sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_greek_letter_stands_for_the_input_of_that_name():
    entry = sb.bound("test-set")
    assert entry.evaluate(n=50, k=7, δ="0.025") == entry.evaluate(n=50, k=7, delta="0.025")
    assert entry.solve("δ", target="0.3", n=50, k=7, digits=5).unknown == "delta"
    with pytest.raises(sb.InputError, match="given twice"):
        entry.evaluate(n=50, k=7, δ="0.025", delta="0.5")
    assert sb.Bound("δ - delta").evaluate(δ=3, delta=1).value.upper == 2


def test_a_rounded_value_is_not_said_to_be_equal():
    result = sb.Bound("x + y", given=["x < y"]).evaluate(x="1/4", y="1/3")
    assert result.checks[0].detail == "x = 0.25, y ≈ 0.33333333"


def test_a_users_bound_with_an_entrys_name_gets_none_of_its_improvements():
    inputs = {"R": 1, "A": 2, "gamma": "0.5"}
    assert len(sb.bound("ep99.thm2").improve(inputs).steps) == 2
    assert len(sb.Bound("100*R*A/gamma", name="ep99.thm2").improve(inputs).steps) == 1
