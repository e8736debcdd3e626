"""`Bound` itself: a user's own, and what every entry has."""

import json
import pickle
import subprocess
import sys

import mpmath
import pytest
import sympy

import symbounds as sb
from symbounds.catalogue import is_bound_name
from symbounds.catalogue.formulas import definitions, formulas
from symbounds.catalogue.registry import theorems
from symbounds.kernel.terms import num, substitute
from symbounds.numeric import enclose_term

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


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("wsss99.thm44", "wsss99.thm4.4"), ("thm5.2", "wsss99.thm5.2"), ("testset", "test-set")],
)
def test_a_misspelt_name_gets_the_nearest(typed, meant):
    assert is_bound_name(typed)
    with pytest.raises(sb.InputError, match=f"Did you mean '{meant}'"):
        sb.bound(typed)


@pytest.mark.parametrize("formula", ["ln(2)", "x-y", "gamma", "alpha-beta", "1.5", "pi-3.14", "2x"])
def test_a_formula_is_not_taken_for_a_name(formula):
    assert not is_bound_name(formula)


@pytest.mark.parametrize("name", theorems())
def test_every_entry_describes_itself(name):
    entry = sb.bound(name)
    page = json.loads(json.dumps(entry.to_json()))
    assert is_bound_name(name)
    assert page["source"] and page["formula"] and page["latex"] and page["hypotheses"]
    assert not entry.expr.has(sympy.Function("log2"))
    if name.startswith("improved."):
        assert any("not peer-reviewed" in ground for ground in page["rests_on"])


@pytest.mark.parametrize("name", definitions())
def test_a_definition_is_its_sympy_formula(name, agrees):
    (symbols, expr), (parameters, body) = formulas()[name], definitions()[name]
    values = [1000, 7, 3, 5, 2, 4, 6][: len(symbols)]
    assert tuple(map(str, symbols)) == parameters
    term = substitute(body, {key: num(value) for key, value in zip(parameters, values)})
    assert agrees(enclose_term(term, 30), str(expr.subs(dict(zip(symbols, values))).evalf(40)))


def test_a_result_can_be_pickled():
    result = sb.bound("wsss99.thm4.4").evaluate(m=10**6, U=10, delta=0.05)
    assert pickle.loads(pickle.dumps(result)).to_json() == result.to_json()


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
