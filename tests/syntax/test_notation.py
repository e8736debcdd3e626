"""Each function has a notation that reads back, and an unreserved name stays free for other uses."""

import pytest
import sympy
from symbounds.proofs_checks.oracle import Oracle, near

import symbounds
from symbounds.errors import InputError
from symbounds.kernel.functions.table import FUNCTIONS, OF_NUMBERS
from symbounds.kernel.points import evaluate
from symbounds.kernel.statements import Relation, Statement
from symbounds.kernel.terms import ARITY, Term, call, num, var
from symbounds.syntax import as_term, from_sympy, latex, misreading, show, to_sympy, vocabulary
from symbounds.syntax.latex_reader import from_latex
from symbounds.syntax.notation import NOTATION, UNRESERVED

INSIDE = {
    "lambertw_lower": ["-1/5"],
    "factorial": ["4"],
    "binomial": ["5", "2"],
    "zeta": ["5/2"],
    "acosh": ["3"],
}
INSIDE |= {"polygamma": ["2", "1/3"], "zeta_derivative": ["1", "3"]}


def test_every_row_of_the_kernel_has_a_notation():
    assert set(OF_NUMBERS) - NOTATION.keys() == {"add", "mul", "neg", "inv", "pow"}
    assert NOTATION.keys() <= FUNCTIONS.keys()


@pytest.mark.parametrize("name", NOTATION)
def test_a_function_reads_back_from_text_and_latex(name):
    term = call(name, *map(var, "xy"[: ARITY[name]]))
    assert as_term(show(term)) is term
    translation = from_latex(latex(term))
    assert as_term(translation.formula) is term and not translation.functions


@pytest.mark.parametrize("name", NOTATION)
def test_a_function_has_the_oracles_value_here_in_sympy_and_back(name):
    term = call(name, *map(as_term, INSIDE.get(name, ["1/3", "3/5"][: ARITY[name]])))
    expected = pytest.approx(float(near(Oracle({}).value(show(term))).value))
    assert float(evaluate(term, 128)) == expected
    assert float(to_sympy(term).evalf()) == expected
    assert float(evaluate(from_sympy(to_sympy(term)), 128)) == expected


@pytest.mark.parametrize("name", sorted(UNRESERVED))
def test_an_unreserved_name_can_be_a_variable_a_definition_or_a_sequence(name):
    x = var(name)
    assert as_term(f"{name}(1 - {name})") is x * (1 - x)
    assert as_term(f"{name}^2") is x**2
    assert as_term(f"{name}(1, 2)", vocabulary({f"{name}(p, q)": "p + q"})) is num(1) + 2
    assert as_term(f"{name}(1)", vocabulary(sequences=[name])) is Term("entry", (num(1),), name)


def test_a_claim_cannot_have_both_the_function_and_a_variable_of_its_name():
    with pytest.raises(InputError, match="both as a variable and as the built-in function"):
        symbounds.prove("zeta(1 + x) >= 1", given=["x > 0", "zeta > 0"])
    assert "both" in misreading([Statement((Relation(call("Phi", num(1)), "<", var("Phi")),))])


def test_a_sequence_named_like_a_function_is_printed_as_one():
    entry = Term("entry", (num(-1),), "Gamma")
    statement = Statement((Relation(entry, "=", entry),))
    assert not misreading([statement])
    assert show(statement).endswith("given a sequence Gamma")


def test_sympys_gamma_is_refused_where_it_is_wider_than_ours():
    x = sympy.Symbol("x")
    with pytest.raises(InputError, match="x > 0"):
        symbounds.prove(x > 0, given=[sympy.gamma(x) > 1])
