"""A SymPy object is carried over with SymPy's meaning, or refused."""

from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Dummy, Eq, Float, Product, Sum, Symbol

import symbounds as sb
from symbounds.syntax import as_term, show

x, i, j = sympy.symbols("x i j")
n, k = sympy.symbols("n k", integer=True)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.floats(allow_nan=False, allow_infinity=False, allow_subnormal=False))
def test_a_float_means_the_same_inside_sympy(number):
    assert sb.enclose(Float(number)).upper == Fraction(repr(number))


@pytest.mark.parametrize("digits", ["0.1", "2.718281828459045", "0.12345678901234567890123456789012345"])
def test_a_float_keeps_the_digits_that_were_typed(digits):
    assert sb.enclose(Float(digits)).upper == Fraction(digits)


def test_a_float_just_below_e_is_below_it():
    assert sb.prove(sympy.E * x <= 2.718281828459045 * x, given=[x >= 0]).status == "refuted"


@pytest.mark.parametrize("other", [Dummy("x"), Symbol("x", positive=True), Symbol("{x}")])
def test_two_symbols_are_never_one_variable(other):
    for claim, options in [
        (other <= x, {}),
        (x > 0, {"given": [other > 1]}),
        (x <= Symbol("y"), {"let": {"y": other}}),
    ]:
        with pytest.raises(sb.InputError, match="Two different SymPy symbols"):
            sb.Claim(claim, **options)


def test_an_index_does_not_capture_a_symbol_of_its_name():
    assert sb.enclose(sympy.harmonic(n, k).rewrite(Sum), at={n: 3, k: 2}).upper == Fraction(49, 36)


@pytest.mark.parametrize("binder", [Sum, Product])
def test_a_range_runs_either_way_as_in_sympy(binder):
    for first in range(-2, 4):
        for last in range(-2, 4):
            single = binder(2 * i + 1, (i, n, k)).subs({n: first, k: last})
            assert sb.enclose(single).upper == single.doit()
            nested = binder(Sum(j + 1, (j, 1, i)) * 2 + 9, (i, n, k))
            expected = binder(i * (i + 3) + 9, (i, first, last)).doit()
            assert sb.enclose(nested, at={n: first, k: last}).upper == expected


def test_a_claim_about_a_sum_holds_only_where_it_does_in_sympy():
    claim = Sum(i**2, (i, 1, n)) >= 0
    assert sb.prove(claim).status == "refuted"
    verdict = sb.prove(claim, given=["n >= 0"])
    assert (verdict.status, verdict.statement) == (
        "proved",
        "sum(i^2, i, 1, n) >= 0, given n >= 0 and integer n",
    )
    assert sb.Bound(Sum(i, (i, 1, n)), given=[n >= 1]).name == "sum(i, i, 1, n)"


@pytest.mark.parametrize(
    ("claim", "hypotheses"),
    [
        (Eq(sympy.floor(x), x), [sympy.factorial(x) > 0]),
        (Eq(sympy.binomial(n, 2), n * (n - 1) / 2), []),
        (Sum(i, (i, 1, x)) >= 0, [x >= 1]),
    ],
)
def test_a_claim_that_reaches_past_the_integers_is_refused(claim, hypotheses):
    with pytest.raises(sb.InputError, match="means the same as ours only if"):
        sb.Claim(claim, given=hypotheses)


@pytest.mark.parametrize(
    ("declared", "true", "false"),
    [
        ({"zero": False}, "y^2 > 0", "y > 0"),
        ({"zero": True}, "y = 0", "y > 0"),
        ({"positive": False}, "y <= 0", "y < 0"),
        ({"integer": False}, "floor(y) < y", "y > 0"),
        ({"odd": True, "positive": True}, "y >= 1", "y >= 2"),
        ({"nonnegative": True}, "y >= 0", "y > 0"),
    ],
)
def test_what_a_symbol_declares_is_a_hypothesis(declared, true, false):
    let = {"y": Symbol("t", **declared)}
    assert [sb.prove(claim, let=let).status for claim in (true, false)] == ["proved", "refuted"]


@pytest.mark.parametrize(
    "declared",
    [{key: True} for key in ("prime", "irrational", "rational", "imaginary", "complex", "infinite")]
    + [{"commutative": False}, {"even": False}],
)
def test_an_assumption_that_cannot_be_said_is_refused(declared):
    with pytest.raises(sb.InputError, match="cannot say"):
        sb.Claim("y >= 2", let={"y": Symbol("t", **declared)})


def test_a_symbol_is_evaluated_only_where_its_assumptions_hold():
    positive = Symbol("t", positive=True)
    assert sb.enclose(sympy.sqrt(positive**2), at={positive: 2}).upper == 2
    for formula, options in [
        (positive, {"at": {"t": -1}}),
        (positive, {"let": {"t": -1}}),
        (n, {"at": {n: 0.5}}),
    ]:
        with pytest.raises(sb.InputError, match="declares"):
            sb.enclose(formula, **options)


@pytest.mark.parametrize(
    ("name", "read"),
    [
        (r"\alpha", "alpha"),
        ("x_{1}", "x_1"),
        (r"\hat{x}_{i+1}", "hat_x_i_plus_1"),
        ("k^*", "k_star"),
        ("λ₂", "λ_2"),
    ],
)
def test_a_symbol_may_be_named_in_latex(name, read):
    symbol = Symbol(name)
    assert show(as_term(symbol)) == read
    assert sb.prove(symbol**2 >= symbol, integers=[symbol]).status == "proved"
    assert sb.enclose(symbol + 1, at={symbol: 2}).upper == 3
