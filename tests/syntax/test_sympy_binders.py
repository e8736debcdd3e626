"""SymPy's series, integrals, unknown functions and pieces are converted exactly, or refused."""

import pytest
import sympy
from sympy import Function, IndexedBase, Integral, Or, Piecewise, Product, Sum, oo

import symbounds as sb
from symbounds.syntax import as_term, from_sympy, show, to_sympy, vocabulary

x, y, a, b, X = sympy.symbols("x y a b X")
i, j, n = sympy.symbols("i j n", integer=True)
f, K = Function("f"), IndexedBase("K")


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (Sum(1 / i**2, (i, 1, oo)), "sum(1/i^2, i = 1..oo)"),
        (Integral(x, (x, 0, 1)), "integral(x, x in [0, 1])"),
        (Integral(x, (x, 1, 0)), "-integral(x, x in [0, 1])"),
        (Integral(f(x), (x, oo, a)), "-integral(f(x), x in [a, oo))"),
        (Integral(f(x), (x, -oo, oo)), "integral(f(x), x in (-oo, oo))"),
        (Integral(x, (x, a, b)), "integral(x, x in [a, max(a, b)]) - integral(x, x in [b, max(a, b)])"),
        (K[i, j] + f(x, y), "f(x, y) + K(i, j)"),
        (Piecewise((x, x > 0), (0, True)), "ind(x > 0)*x"),
        (
            Piecewise((1, x > 1), (x, x > 0), (2, True)),
            "ind(x > 1) + (1 - ind(x > 1))*(ind(x > 0)*x + (1 - ind(x > 0))*2)",
        ),
    ],
)
def test_an_expression_is_read_as_sympy_means_it(expression, text):
    assert show(from_sympy(expression, vocabulary())) == text


def test_a_hypothesis_shows_which_way_an_integral_runs():
    claim = sb.Claim(Integral(f(x), (x, a, b)) >= 0, given=[a <= b, Or(a > 0, b < 1)])
    assert str(claim) == "integral(f(x), x in [a, b]) >= 0, given a <= b and (a > 0 or b < 1)"


def test_a_symbol_may_be_declared_random():
    assert str(sb.Claim(X**2 <= 1, given=Or(X > 0, X < -1), random=[X])) == str(
        sb.Claim("X^2 <= 1", given="X > 0 or X < -1", random="X")
    )


@pytest.mark.parametrize(
    ("claim", "keywords", "message"),
    [
        (Product(f(i), (i, 1, oo)) > 0, {}, "product to infinity"),
        (Sum(f(i), (i, -oo, oo)) > 0, {}, "from -oo"),
        (Integral(f(x), x) > 0, {}, "both of its limits"),
        (Integral(sympy.sin(x) / x, (x, -1, 1)) > y, {}, "defined throughout"),
        (y > 0, {"given": sympy.Eq(y, Sum(f(i), (i, 1, oo)))}, "keeps one sign"),
        (Piecewise((sympy.log(x), x > 0), (0, True)) < y, {}, "defined everywhere"),
        (Piecewise((x, x > 0)) < y, {}, "last condition"),
        (Function("g", positive=True)(x) > y, {}, "assumptions"),
        (f(x) > f(x, y), {}, "one signature"),
        (f(x).diff(x) > 0, {}, "Derivatives"),
        (sympy.Symbol("Y", positive=True) > y, {"random": "Y"}, "hypothesis"),
    ],
)
def test_what_would_change_its_meaning_is_refused(claim, keywords, message):
    with pytest.raises(sb.InputError, match=message):
        sb.Claim(claim, **keywords)


def test_a_conditionally_convergent_series_is_not_refuted_as_undefined():
    claim = sympy.Le(Sum((-1) ** i / i, (i, 1, oo)), 1, evaluate=False)
    assert sb.prove(claim, timeout=0.5).status == "unknown"


@pytest.mark.parametrize(
    ("text", "value"),
    [("sum(1/2^i, i = 0..oo)", 2), ("integral(exp(x), x in (-oo, 0])", 1), ("3*ind(1 < 2 or 2 < 1)", 3)],
)
def test_sympy_finds_the_value_of_what_is_written_for_it(text, value):
    assert to_sympy(as_term(text)).doit() == value


def test_a_supremum_is_not_written_for_sympy():
    with pytest.raises(sb.InputError, match="suprema"):
        to_sympy(as_term("sup(x, x in [0, 1))"))
