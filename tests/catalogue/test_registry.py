"""Finding entries and their formulas by name."""

import json

import pytest
import sympy

import symbounds as sb
from symbounds.catalogue import is_bound_name
from symbounds.catalogue.formulas import definitions, formulas
from symbounds.catalogue.registry import theorems
from symbounds.kernel.terms import num, substitute
from symbounds.numeric import enclose_term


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
    (symbols, expr), (parameters, body, *_) = formulas()[name], definitions()[name]
    values = [1000, 7, 3, 5, 2, 4, 6][: len(symbols)]
    assert tuple(map(str, symbols)) == parameters
    term = substitute(body, {key: num(value) for key, value in zip(parameters, values)})
    assert agrees(enclose_term(term, 30), str(expr.subs(dict(zip(symbols, values))).evalf(40)))
