"""Text, LaTeX and SymPy written from a term all say what the term says."""

import math
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symbounds import InputError
from symbounds.kernel.statements import Statement
from symbounds.kernel.terms import add, call, mul, num, var
from symbounds.syntax import as_relations, as_term, declared_by, latex, show, tidy, to_sympy, vocabulary
from symbounds.syntax.latex_reader import from_latex
from symbounds.syntax.names import ONE_ARGUMENT

x, y = var("x"), var("y")
FORMS = [
    *["{} + {}", "{} - {}", "{}*{}", "{}/{}", "{}^{}", "-{}", "({})", "({})!", "abs({})²"],
    *["min({}, {})", "max({}, {}, 1)", "log({}, {})", "binomial({}, {})", "sum({}, i, 1, {})"],
]
texts = st.recursive(
    st.sampled_from(["x", "δ", "λ_2", "i", "e", "pi", "1e-20000", "3e99999"])
    | st.from_regex(r"[0-9]{1,2}(\.[0-9]{1,12})?(e-?[0-9]{1,3})?", fullmatch=True),
    lambda inner: (
        st.builds(str.format, st.sampled_from(FORMS), inner, inner)
        | st.builds("{}({})".format, st.sampled_from(ONE_ARGUMENT), inner)
    ),
)
machine_made = st.recursive(
    st.sampled_from([x, y]) | st.builds(num, st.integers(-12, 12), st.integers(1, 12)),
    lambda inner: st.one_of(
        st.builds(call, st.sampled_from(["neg", "inv", "abs"]), inner),
        st.builds(lambda base, exponent: base**exponent, inner, st.integers(-2, 3)),
        st.lists(inner, min_size=2, max_size=3).map(lambda args: add(*args)),
        st.lists(inner, min_size=2, max_size=3).map(lambda args: mul(*args)),
    ),
    max_leaves=10,
)


def value(term):
    """In Python's exact arithmetic, at x = 3/7 and y = 0; None where it is undefined."""
    if not term.args:
        return (
            Fraction(str(term.data))
            if term.op == "num"
            else {"x": Fraction(3, 7), "y": Fraction(0)}[term.data]
        )
    args = [value(arg) for arg in term.args]
    if None in args or args[0] == 0 and (term.op == "inv" or term.op == "pow" and args[1] < 0):
        return None
    unary = {"neg": Fraction.__neg__, "inv": lambda a: 1 / a, "abs": abs, "pow": pow}
    return sum(args) if term.op == "add" else math.prod(args) if term.op == "mul" else unary[term.op](*args)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(texts)
def test_a_parsed_formula_reads_back_as_the_same_term(text):
    term = as_term(text)
    assert as_term(show(term)) is term


@settings(derandomize=True, max_examples=400, deadline=None)
@given(machine_made)
def test_printing_tidying_and_typesetting_keep_the_value_and_the_domain(term):
    assert value(as_term(show(term))) == value(term)
    assert value(tidy(term)) == value(term)
    assert value(as_term(from_latex(latex(term)).formula)) == value(term)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(machine_made.filter(lambda term: value(term) is not None))
def test_a_trip_through_sympy_keeps_the_value(term):
    assert value(as_term(to_sympy(term))) == value(term)


@pytest.mark.parametrize(
    ("term", "text"),
    [
        (add(x, num(-3), mul(num(-2), y)), "x - 3 - 2*y"),
        (num(-2) ** num(1, 3), "(-2)^(1/3)"),
        (x * num(2, 3), "x*(2/3)"),
        (call("inv", x + 1), "1/(x + 1)"),
        (num(10**40), "1e40"),
        (tidy(-x + 0 + y + 1), "y - x + 1"),
        (tidy(num(-1, 2) * x / y * -y), "x*y/(2*y)"),
    ],
)
def test_machine_made_terms_print_as_a_person_would_write_them(term, text):
    assert show(term) == text


def test_a_statement_shows_its_chains_hypotheses_and_integers():
    given = as_relations("0 < p < 1") + as_relations("1 > q")
    statement = Statement(as_relations("0 <= p^n <= 1"), given, frozenset("n"))
    assert show(statement) == "0 <= p^n <= 1, given 0 < p < 1 and 1 > q and integer n"


@pytest.mark.parametrize(
    ("text", "typeset"),
    [
        ("2/m*ln(1/delta)", r"\frac{2}{m} \, \ln\left(\frac{1}{\delta}\right)"),
        ("λ_2^2 - 2*3^n", r"\lambda_{2}^{2} - 2 \cdot 3^{n}"),
        ("(n + 1)!*ceil(k_star)", r"(n + 1)! \, \left\lceil k^{*}\right\rceil"),
        ("sum(i, i, 1, n)*y", r"\left(\sum_{i=1}^{n} i\right) \, y"),
        ("input + a_b_c", r"\mathit{input} + a_{\mathit{b\_c}}"),
    ],
)
def test_latex_is_what_an_author_would_type(text, typeset):
    assert latex(as_term(text)) == typeset


def test_a_symbol_name_cannot_put_a_command_into_latex():
    assert r"\input" not in latex(as_term(sympy.Symbol(r"\input{secret}$")))


X, N, I = sympy.symbols("x n i")


@pytest.mark.parametrize(
    ("expr", "text"),
    [
        (sympy.log(X, 2), "log2(x)"),
        (sympy.log(X, 2) * sympy.log(N, 2) / sympy.log(2), "log2(n)*log2(x)/ln(2)"),
        (sympy.log(X, 2) ** 2, "log2(x)^2"),
        (1 / sympy.sqrt(X), "1/sqrt(x)"),
        (X ** sympy.Rational(1, 3), "x^(1/3)"),
        (1 - 0.1 * X, "1 - 0.1*x"),
        (sympy.Rational("3.08") * X, "3.08*x"),
        (sympy.Min(X, N, 1), "min(1, n, x)"),
        (sympy.Sum(X * I, (X, 1, I), (I, 1, 9)), "sum(sum(i*x, x, 1, i), i, 1, 9)"),
        (sympy.Product(sympy.IndexedBase("s")[I], (I, 1, 9)), "prod(s(i), i, 1, 9)"),
        (sympy.E * sympy.pi * sympy.ceiling(X), "e*pi*ceil(x)"),
    ],
)
def test_a_sympy_expression_is_read_as_it_was_meant(expr, text):
    assert show(as_term(expr)) == text


def test_sympy_expressions_use_definitions_and_carry_assumptions():
    k = sympy.Symbol("k", positive=True, integer=True)
    assert show(as_term(sympy.Function("f")(X), vocabulary({"f(t)": "t^2", "x": "y"}))) == "y^2"
    assert as_relations(sympy.Eq(X, 1) & (N > 0)) == as_relations("x = 1 and n > 0")
    words = vocabulary()
    assert declared_by(words, as_term(k + X, words).variables) == (as_relations("k > 0"), {"k"})


@pytest.mark.parametrize(
    "expr",
    [sympy.oo, sympy.nan, sympy.I * X, sympy.Ei(X), X > 0, sympy.Symbol("e"), sympy.Function("f")(X)],
)
def test_sympy_beyond_the_language_is_refused(expr):
    with pytest.raises(InputError):
        as_term(expr)


@pytest.mark.parametrize("text", ["2*9^9^9", "factorial(10^9)/2", "1e1000000000*x"])
def test_sympy_is_kept_from_multiplying_out_huge_numbers(text):
    assert len(str(to_sympy(as_term(text)))) < 40
