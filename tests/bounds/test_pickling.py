"""Results can be stored, and passed between processes."""

import copy
import pickle

import pytest
import sympy

import symbounds as sb
from symbounds.catalogue.registry import theorems

INPUTS = {"m": 10**6, "gamma": "0.1", "delta": "0.05", "eigenvalues": "0.6*m,0.4*m"}
RESULTS = {
    "evaluation": lambda: sb.bound("improved.margin").evaluate(INPUTS),
    "failed evaluation": lambda: sb.bound("test-set").evaluate(n=1, k=2, delta="0.5"),
    "improvement": lambda: sb.bound("wsss99.thm5.2").improve(INPUTS),
    "solution": lambda: sb.Bound("1/x", given="x > 0").solve("x", target="0.3", digits=3),
    "constants": sb.constants,
    "own bound": lambda: sb.Bound("f(x)", let={"f(t)": "1/t"}, given="x > 0", name="test-set"),
    "own SymPy bound": lambda: sb.Bound(sympy.sqrt(sympy.Symbol("x", positive=True))),
    "huge enclosure": lambda: sb.enclose("exp(10^9)"),
    "proof": lambda: sb.prove("ln(1+x) <= x", given="x > -1"),
    "refutation": lambda: sb.prove("x^2 >= x"),
    "sharpened": lambda: sb.sharpen("2*x <= c + x^2", constant="c", digits=2),
}


def restored(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("name", theorems())
def test_every_entry_of_the_catalogue_pickles(name):
    assert restored(sb.bound(name)).to_json() == sb.bound(name).to_json()


@pytest.mark.parametrize("kind", RESULTS)
def test_every_kind_of_result_pickles_and_shows_as_before(kind):
    result = RESULTS[kind]()
    shown = result._repr_markdown_()  # fills whatever is cached
    for twin in (restored(result), copy.deepcopy(result)):
        assert (twin.to_json(), twin._repr_markdown_()) == (result.to_json(), shown)


def test_a_restored_claim_bound_end_and_error_still_work():
    assert sb.prove(restored(sb.Claim("x^2 >= 0"))).status == "proved"
    assert str(restored(sb.Bound("1/x", given="x > 0")).evaluate(x=4).value) == "0.25"
    end = sb.enclose("pi", digits=5000).upper
    assert restored(end) == end
    with pytest.raises(sb.InputError) as caught:
        sb.enclose("1/0")
    assert str(restored(caught.value)) == str(caught.value)
