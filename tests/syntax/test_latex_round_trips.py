"""What SymPy or this package typesets reads back with the same value, or is refused."""

import itertools
import random
import re

import mpmath
import pytest
import sympy
from latex2mathml.converter import convert

from symbounds import InputError
from symbounds.kernel.terms import Term, add, call, mul, num, var
from symbounds.render.documents import math as typeset
from symbounds.render.documents.model import Fields, Paragraph, spans
from symbounds.syntax import as_term, latex, vocabulary
from symbounds.syntax.latex_reader import from_latex

POINT = {"x": "0.7", "y": "1.9", "n": "3", "d": "2.3", "f": "0.4", "T": "2", "alpha": "1.3", "x_1": "0.3"}
POINT |= {"x_i": "1.1", "c_prime": "0.6", "k_star": "1.7", "rate": "0.9", "i": "2"}
FUNCTIONS = {
    **{
        name: getattr(mpmath, name)
        for name in ["ln", "exp", "sqrt", "sin", "cos", "atan", "tanh", "erf", "factorial", "binomial"]
    },
    "add": lambda *a: sum(a),
    "mul": lambda *a: mpmath.fprod(a),
    "neg": lambda a: -a,
    "inv": lambda a: 1 / a,
    "pow": mpmath.power,
    "abs": abs,
    "min": min,
    "max": max,
    "log": mpmath.log,
    "floor": mpmath.floor,
    "log2": lambda a: mpmath.log(a, 2),
    "log10": mpmath.log10,
    "e": lambda: +mpmath.e,
    "pi": lambda: +mpmath.pi,
}


def value(term, at):
    if term.op == "num":
        return mpmath.mpf(int(term.data.p)) / int(term.data.q)
    if term.op == "var":
        return mpmath.mpf(at[term.data])
    if term.op in ("sum", "prod"):
        first, last = (int(value(end, at)) for end in term.args[1:])
        parts = [value(term.args[0], {**at, term.data: i}) for i in range(first, last + 1)]
        return mpmath.fsum(parts) if term.op == "sum" else mpmath.fprod(parts)
    function = mpmath.gamma if term.op == "Gamma" else FUNCTIONS[term.op]  # SymPy writes some binomials so
    result = function(*[value(arg, at) for arg in term.args])
    if isinstance(result, mpmath.mpc) or not abs(result) < 1000:
        raise ArithmeticError
    return mpmath.mpf(result)


def share_read(cases):
    """Each case is LaTeX and the term that it stands for."""
    read = total = 0
    for source, term in cases:
        try:
            expected = value(term, POINT)
        except (ArithmeticError, ValueError):
            continue
        total += 1
        try:
            formula = from_latex(source, vocabulary(log_base="e")).formula
        except InputError:
            continue
        read += 1
        assert mpmath.almosteq(value(as_term(formula), POINT), expected, 1e-9, 1e-9), (source, formula)
    return read / total


def random_term(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(
            [var(rng.choice(list(POINT))), var("x"), num(rng.randint(1, 12), rng.choice([1, 1, 2, 3]))]
        )
    op = rng.choice([*FUNCTIONS, *["add", "mul", "mul", "pow"] * 4, "sum", "prod"])
    count = {"e": 0, "pi": 0, "mul": rng.choice([2, 3])}.get(op, 1)
    count = 2 if op in ("add", "pow", "min", "max", "log", "binomial") else count
    args = [random_term(rng, depth - 1) for _ in range(count)]
    if op in ("sum", "prod"):
        return Term(op, (rng.choice([add, mul])(args[0], var("i")), num(1), var("n")), "i")
    return call(op, *args)


def test_what_we_typeset_reads_back_with_the_same_value_or_is_refused():
    rng = random.Random(1)
    terms = [random_term(rng, 3) for _ in range(1500)]
    assert share_read((latex(term), term) for term in terms) > 0.85


def as_sympy(term):
    """Built with SymPy's own operations, so that it rearranges the expression as it likes."""
    if not term.args:
        return {"e": sympy.E, "pi": sympy.pi}.get(term.op) or (
            sympy.Symbol(term.data) if term.op == "var" else sympy.Rational(str(term.data))
        )
    args = [as_sympy(arg) for arg in term.args]
    if term.op in ("sum", "prod"):
        return (sympy.Sum if term.op == "sum" else sympy.Product)(
            args[0], (sympy.Symbol(term.data), *args[1:])
        )
    own = {"add": sympy.Add, "mul": sympy.Mul, "pow": sympy.Pow, "abs": sympy.Abs, "min": sympy.Min}
    own |= {"max": sympy.Max, "neg": lambda a: -a, "inv": lambda a: 1 / a}
    own |= {"log2": lambda a: sympy.log(a, 2), "log10": lambda a: sympy.log(a, 10)}
    return (own.get(term.op) or getattr(sympy, term.op))(*args)


def test_what_sympy_typesets_reads_back_with_the_same_value_or_is_refused():
    def cases(rng):
        for _ in range(500):
            term = random_term(rng, 3)
            if term.variables & {"rate", "x_i", "c_prime", "k_star"} or "x_i" in repr(term):
                continue  # SymPy's own spelling of these names loses them
            try:
                value(term, POINT)
                yield sympy.latex(as_sympy(term)), term
            except (ArithmeticError, ValueError):
                continue

    assert share_read(cases(random.Random(2))) > 0.75


NAMES = (
    "x1 x_1 x_01 δ delta δ_1 delta1 ℓ l ell 𝒩 N c' c_prime c'' c_prime' k_star x_δ x_delta x_1' x1' é ж u0436"
)


def look(source):
    return re.sub(r"\\mathit|[{} ]", "", source)


def test_no_two_names_in_a_formula_are_typeset_alike():
    terms = [*map(var, NAMES.split()), Term("entry", (num(1),), "x")]
    assert len(set(map(look, latex(add(*terms)).split(" + ")))) == len(terms)


def test_no_two_names_in_a_document_are_typeset_alike():
    first, *rest = [typeset.formula(var(name)) for name in NAMES.split()]
    fields, *paragraphs = typeset.in_one_notation([Fields([("name", first)]), *map(Paragraph, rest)])
    lines = [fields.filled()[0][1], *[paragraph.text for paragraph in paragraphs]]
    assert len({look(span.latex) for line in lines for span in spans(line)}) == len(NAMES.split())


def test_a_variable_looks_neither_like_an_entry_nor_like_a_built_in_function():
    assert latex(as_term("sum(x_i, i, 1, n)")).endswith(r"\mathtt{x\_i}")
    assert r"\mathtt{log\_2}" in latex(Term("entry", (var("x"),), "log_2"))


@pytest.mark.parametrize("name", [*NAMES.split(), "c'''", "c_1''", "k_star'", "ab''"])
def test_a_name_with_marks_takes_a_power_and_an_index(name):
    bases = [var(name), Term("entry", (var(name),), name)]
    for base, exponent in itertools.product(bases, [num(2), var(name)]):
        source = latex(call("factorial", base**exponent) + base)
        assert "'^" not in source and convert(source).startswith("<math")
