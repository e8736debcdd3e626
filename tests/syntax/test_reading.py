"""The formula language: what text means, and how bad text is refused."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq, fmpz

from symbounds import InputError
from symbounds.kernel.terms import E, Term, add, call, mul, num, var
from symbounds.syntax import as_name, as_relations, as_term, show, vocabulary

x, y, z = var("x"), var("y"), var("z")


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("0.1", num(1, 10)),
        ("1e-400", num(fmpq(1, 10**400))),
        ("2.50E+3", num(2500)),
        ("-x^2", -(x**2)),
        ("x^y^z", x ** (y**z)),
        ("x**-y*z", x ** (-y) * z),
        ("x-y-z", add(x, -y, -z)),
        ("x/y/z", mul(x, call("inv", y), call("inv", z))),
        ("x/x", mul(x, call("inv", x))),
        ("2e", 2 * E),
        ("min(x, y, z)", call("min", x, call("min", y, z))),
        ("log(x, 3)", call("log", x, num(3))),
        ("sum(x^i, i, 1, y)", Term("sum", (x ** var("i"), num(1), y), "i")),
        ("1e1000000000", num(10) ** 1000000000),
        ("25e-1000000001", num(5, 2) * num(10) ** -num(1000000000)),
        *[(name, var(name)) for name in ("gamma", "lambda", "N", "E", "I", "δ", "λ_2", "c'", "ϖ1")],
    ],
)
def test_text_becomes_the_term_that_it_spells(text, term):
    assert as_term(text) is term


@pytest.mark.parametrize(
    ("pasted", "typed"),
    [
        ("2x − 3×y·z", "2*x - 3*y*z"),
        ("2 ln(2)", "2*ln(2)"),
        ("2 ln 2", "2*ln(2)"),
        ("2(1+x)(1-x)", "2*(1+x)*(1-x)"),
        ("p(1-p)", "p*(1-p)"),
        ("√x + √(2πn)", "sqrt(x) + sqrt(2*pi*n)"),
        ("x² + 10⁻³ + 2ⁿ⁺¹", "x^2 + 10^-3 + 2^(n+1)"),
        ("x^2 y", "x^2*y"),
        ("n!/k!", "factorial(n)/factorial(k)"),
        ("2^n!", "2^factorial(n)"),
        ("||x| - |y||", "abs(abs(x) - abs(y))"),
        ("2|x||y|", "2*abs(x)*abs(y)"),
        ("⌊x⌋ + ⌈y⌉", "floor(x) + ceil(y)"),
        ("[1 + x]*e^{-x}", "(1+x)*e^(-x)"),
        ("\ufeff1\u00a0+\u2009x\n", "1+x"),
        ("log₂(λ₂) + log_3(x_{i})", "log2(λ_2) + log(x_i, 3)"),
        ("µ + ϵ + 𝑥 + ½", "μ + ε + x + 1/2"),
        ("1_000_000", "1000000"),
        ("binomial(200,100)", "binomial(200, 100)"),
    ],
)
def test_pasted_forms_mean_what_their_typed_forms_do(pasted, typed):
    assert as_term(pasted) is as_term(typed)


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("1/2x", ["1/(2*x)", "(1/2)*x"]),
        ("1/2 ln(2)", ["1/(2*ln(2))", "(1/2)*ln(2)"]),
        ("a/2(1+x)", ["a/(2*(1+x))", "(a/2)*(1+x)"]),
        ("e^2x", ["e^(2*x)", "e^2*x"]),
        ("√2x", ["sqrt(2*x)", "sqrt(2)*x"]),
        ("√x²", ["sqrt(x²)", "sqrt(x)²"]),
        ("ln x/2", ["ln(x/2)", "ln(x)/2"]),
        *[(text, ["1000", "1.000"]) for text in ("1,000", "2*(1,000)", "ln(1,000)", "max(1,000)")],
        ("max(x, 1,500)", ["1500", "1.500"]),
    ],
)
def test_an_ambiguous_formula_is_refused_with_its_readings(text, readings):
    with pytest.raises(InputError, match="ambiguous") as refusal:
        as_term(text)
    assert "  or  ".join(readings) in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "cause", "column"),
    [
        ("1 + * 2", "found '*'", 5),
        ("2*(1+x", "never closed", 3),
        ("(1+x]", "should be closed here", 5),
        ("x)", "closes nothing", 2),
        ("x +", "the formula ends", 4),
        ("1 000", "operator is missing", 3),
        ("0,5", "Write 0.5", 2),
        ("1 + sqr(x)", "Did you mean 'sqrt'", 5),
        ("arctan(x)", "Did you mean 'atan'", 1),
        ("np.sqrt(x)", "Did you mean 'sqrt'", 1),
        ("gamma(1 + x)", "For a product, write gamma", 1),
        ("f(x)", "f*(...)", 1),
        ("log(x)", "log_base", 1),
        ("2ln2", "ln(2)", 2),
        ("sin^2(x)", "sin(x)^2", 4),
        ("binomial(n)", "binomial(n, k)", 1),
        ("sum(i, 1, n)", "sum(term, i, from, to)", 1),
        ("sum(1, e, 1, 3)", "cannot be an index", 8),
        ("n!!", "double factorial", 3),
        ("|2|x|-1|", "abs(...)", 5),
        ("x or y", "not part of a formula", 3),
        ("x <= 1", "makes this a relation", 3),
        (r"\frac12", "symbounds latex", 1),
        ("__import__('os')", "Unexpected", 12),
        ("x\x1b[2J", r"'\x1b'", 2),
    ],
)
def test_an_error_names_its_cause_and_points_at_its_column(text, cause, column):
    with pytest.raises(InputError) as refusal:
        as_term(text)
    message, quoted, pointer = str(refusal.value).split("\n")
    assert cause in message
    assert pointer == " " * (column + 1) + f"^ column {column}"
    assert quoted.isprintable()


@pytest.mark.parametrize(
    "text",
    ["1+" * 10_000 + "1", "(" * 201 + "x" + ")" * 201, "-" * 300 + "x", "x^" * 300 + "x", "x" + "² " * 2000],
    ids=["long", "brackets", "signs", "powers", "superscripts"],
)
def test_input_past_a_limit_is_refused(text):
    with pytest.raises(InputError, match="limit"):
        as_term(text)


def test_input_at_the_limits_is_read():
    assert as_term("(" * 200 + "x" + ")" * 200) is x
    assert len(as_term("+".join(["x"] * 10_000)).args) == 10_000
    assert as_term("9" * 20_000).data == fmpz(10) ** 20_000 - 1
    assert as_term("1e" + "9" * 5000).args[1].data == fmpz(10) ** 5000 - 1


def test_a_chain_is_its_links():
    links = as_relations("0 < x ≤ y and y ≠ 1")
    assert links == ((num(0), "<", x), (x, "<=", y), (y, "!=", num(1)))


@pytest.mark.parametrize("text", ["x", "0 < x, y < 1", "x > 0 or x", "x => 0", "x < 1 and", "", True])
def test_what_is_no_chain_of_relations_is_refused(text):
    with pytest.raises(InputError):
        as_relations(text)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.05, "0.05"),
        (-1e-300, "-1e-300"),
        (np.float32(0.1), "0.1"),
        (np.int64(-7), "-7"),
        (Fraction(-1, 3), "(-1)/3"),
        (Decimal("1E+1000000"), "10^1000000"),
    ],
)
def test_a_python_number_means_what_it_prints_as(value, text):
    assert as_term(value) is as_term(text)


@pytest.mark.parametrize("value", [float("nan"), float("inf"), Decimal("NaN"), None, True, 1j, [1], b"1"])
def test_what_is_no_real_number_is_refused(value):
    with pytest.raises(InputError):
        as_term(value)


@pytest.mark.parametrize(("base", "read"), [(2, "log2(x)"), ("e", "ln(x)"), ("3", "log(x, 3)")])
def test_a_bare_log_takes_the_declared_base(base, read):
    assert show(as_term("log(x)", vocabulary(log_base=base))) == read


@pytest.mark.parametrize("base", [1, 0, -2, "b"])
def test_an_impossible_base_is_refused(base):
    with pytest.raises(InputError, match="base of log"):
        vocabulary(log_base=base)


def test_definitions_expand_in_any_order_and_extend_a_base():
    base = vocabulary({"paper.thm4.4(m)": "1/m"}, sequences=["s"])
    names = vocabulary({"g(a, b)": "f(b) - a", "f(x)": "k*x", "k": 2}, base=base)
    assert show(as_term("g(s(i), paper.thm4.4(y))", names)) == "2*(1/y) - s(i)"


def test_a_parameter_or_an_index_hides_a_definition_and_captures_no_argument():
    names = vocabulary({"i": 5, "f(i)": "i + 1", "total(a)": "sum(a*j, j, 1, 3)"})
    assert show(as_term("f(2)*sum(i, i, 1, i)", names)) == "(2 + 1)*sum(i, i, 1, 5)"
    assert as_term("total(j)", names).variables == {"j"}


@pytest.mark.parametrize(
    ("let", "cause"),
    [
        ({"a": "b", "b": "a"}, "circular"),
        ({"f(x)": "f(x - 1)"}, "f uses f"),
        ({"f": "1", "f(x)": "x"}, "twice"),
        ({"f(x, x)": "x"}, "repeated"),
        ({"ln(x)": "x"}, "built-in"),
        ({"2a": "1"}, "not a name"),
        ({"a": "1 +"}, "definition of 'a'"),
        ({"a0": "x"} | {f"a{n + 1}": f"a{n}*a{n}" for n in range(80)}, "limit"),
        ({"a0": "7" * 10_000} | {f"a{n + 1}": f"a{n}*a{n}" for n in range(15)}, "characters"),
        ({"f0(x)": "x + x"} | {f"f{n + 1}(x)": f"f{n}(f{n}(x))" for n in range(80)}, "limit"),
        ({"f0(x)": "sin(x)"} | {f"f{n + 1}(x)": f"f{n}(f{n}(x))" for n in range(80)}, "nested"),
    ],
)
def test_a_bad_definition_is_refused(let, cause):
    with pytest.raises(InputError, match=cause):
        vocabulary(let)


def test_a_name_is_spelt_as_formulas_spell_it():
    assert as_name(" λ₂ ") == "λ_2"
