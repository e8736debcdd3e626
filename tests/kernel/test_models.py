"""Models: each that the kernel accepts has a twin, lacking one premise, that it rejects."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from flint import fmpq

import symbounds as sb
from symbounds.kernel.encoding import dumps, loads
from symbounds.kernel.evidence import Evidence, accept
from symbounds.kernel.expansion import Expansion, Model, Table
from symbounds.kernel.models import conclusions, denials, hypotheses
from symbounds.kernel.rules import Bound, Rejected, Use
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import INFINITY, Term, num, var
from symbounds.syntax import as_term

SAMPLES = sorted((Path(__file__).parent / "samples" / "format-2" / "models").glob("*.json"))


def terms(*values):
    return tuple(
        num(fmpq(v)) if isinstance(v, int) or v[-1].isdigit() and "x" not in v else as_term(v) for v in values
    )


def values(**given):
    return tuple((name, terms(value)) for name, value in given.items())


def sequence(*listed, otherwise=0):
    return Table(("x",), tuple((terms(i), terms(v)) for i, v in enumerate(listed, 1)), terms(otherwise))


def function(name, *listed, otherwise=0):
    return name, (sequence(*listed, otherwise=otherwise),)


def variable(name, *outcomes):
    return name, tuple(Table((), (), terms(value)) for value in outcomes)


def space(*functions, weights=None):
    count = len(functions[0][1])
    return Model((), functions, terms(*(weights or [f"1/{count}"] * count)))


def claim(text, **options):
    return sb.Claim(text, **options)._statement


def refutes(statement, model):
    try:
        return accept(Evidence(statement, model=model)) is not None
    except Rejected:
        return False


def proving(model, cases):
    return replace(model, proofs=tuple((case, (Bound(),) * len(case.goals())) for case in cases))


def with_hypotheses_proved(statement, model):
    return proving(model, hypotheses(statement, statement.given, Expansion(model)))


SQUARES = claim("E[X^2] <= E[X]^2", random="X")
SUMS = claim("sum(a(i), i=1..n) <= a(1)", given="a(i) <= 1 for i = 1..n", functions="a", integers="n")


def test_the_conclusion_must_fail():
    assert refutes(SQUARES, space(variable("X", -1, 1)))
    assert not refutes(SQUARES, space(variable("X", 1, 1)))


@pytest.mark.parametrize(
    "weights", [["1/2", "1/4"], [2, -1], [1, 0], ["1/2", "1/4", "1/4"], ["1/e", "1 - 1/e"]]
)
def test_the_probabilities_are_positive_rationals_with_sum_one(weights):
    statement = claim("E[X] <= 0", random="X")
    assert refutes(statement, space(variable("X", 2, 1), weights=["3/4", "1/4"]))
    assert not refutes(statement, space(variable("X", 2, 1), weights=weights))


def test_a_sure_hypothesis_holds_at_every_outcome():
    statement = claim("Var(X) <= 0", given="X >= 0", random="X")
    assert refutes(statement, space(variable("X", 0, 1)))
    assert not refutes(statement, space(variable("X", 1, -1)))


def test_a_hypothesis_holds_to_both_ends_of_its_range():
    assert refutes(SUMS, Model(values(n=2), (function("a", 1, 1, 5),)))
    assert not refutes(SUMS, Model(values(n=2), (function("a", 1, 2),)))
    assert not refutes(SUMS, Model(values(n=2), (function("a", 2, 1),)))


@pytest.mark.parametrize(
    "given", [values(n="5/2"), (), values(n=2, m=1), (("n", terms(2, 2)),), values(n="x")]
)
def test_each_variable_has_one_value_of_its_kind(given):
    statement = claim("a(1) <= n", functions="a", integers="n")
    assert refutes(statement, Model(values(n=2), (function("a", 9),)))
    assert not refutes(statement, Model(given, (function("a", 9),)))


@pytest.mark.parametrize(
    "table",
    [
        sequence(otherwise="1/x"),
        sequence(otherwise="x*y"),
        sequence("ln(0)", otherwise=1),
        sequence("x", otherwise=1),
        Table(("x", "y"), (), terms(1)),
        Table(("x",), (), terms(1, 1)),
        Table(("x",), ((terms(1, 2), terms(1)),), terms(1)),
        Table(("x",), (), (Term("entry", (var("x"),), "f"),)),
    ],
)
def test_a_function_is_total_and_has_its_signature(table):
    statement = claim("f(2) <= 0", functions="f")
    assert refutes(statement, Model((), (function("f", otherwise="1/(1 + abs(x))"),)))
    assert not refutes(statement, Model((), (("f", (table,)),)))
    assert not refutes(statement, Model(()))


def test_an_argument_that_a_formula_ignores_must_still_be_defined():
    statement = claim("t > 0", given="f(ln(t)) = 0", functions="f")
    assert not refutes(statement, Model(values(t=-1), (function("f"),)))
    assert refutes(
        claim("t > 1", given="f(ln(t)) = 0", functions="f"), Model(values(t="1/2"), (function("f"),))
    )


def test_a_table_is_read_by_value_and_not_by_spelling():
    model = Model((), (function("f", 5, 7),))
    assert not refutes(claim("f(sqrt(2)^2) = 7", functions="f"), model)
    assert refutes(claim("f(sqrt(2)) = 7", functions="f"), model)


def test_vectors_have_the_dimension_of_the_model():
    statement = claim("dot(x, y) >= norm(x)", given="x != y", vectors=["x", "y"])

    def model(x, y, dimension=2):
        return Model((("→x", terms(*x)), ("→y", terms(*y))), dimension=dimension)

    assert refutes(statement, model((3, 4), (3, -1 - 1)))
    assert not refutes(statement, model((3, 4), (3, -1)))  # 5 >= 5
    assert not refutes(statement, model((3, 4), (1,)))
    assert not refutes(statement, model(("1/2", 0), ("1/2", 0)))
    assert not refutes(statement, model((), (), dimension=0))


def test_vectors_are_equal_only_in_every_coordinate():
    statement = claim("norm(x) <= 0", given="x = y", vectors=["x", "y"])
    assert refutes(statement, Model((("→x", terms(1, 2)), ("→y", terms(1, 2))), dimension=2))
    assert not refutes(statement, Model((("→x", terms(1, 2)), ("→y", terms(1, 3))), dimension=2))


def test_independent_variables_have_a_law_that_factors():
    statement = claim("E[X*Y] <= 0", random=["X", "Y"], independent=[["X", "Y"]])
    square = variable("X", 0, 0, 1, 1), variable("Y", 0, 1, 0, 1)
    assert refutes(statement, space(*square, weights=["1/6", "1/3", "1/6", "1/3"]))
    assert not refutes(statement, space(*square, weights=["1/6", "1/3", "1/3", "1/6"]))
    assert not refutes(statement, space(variable("X", 0, 1), variable("Y", 0, 1)))


def test_independence_in_pairs_is_not_mutual():
    parity = space(variable("X", 1, 1, -1, -1), variable("Y", 1, -1, 1, -1), variable("Z", 1, -1, -1, 1))
    assert refutes(claim("E[X*Y*Z] = 0", random=[*"XYZ"], independent=[[*"XY"], [*"YZ"], [*"XZ"]]), parity)
    assert not refutes(claim("E[X*Y*Z] = 0", random=[*"XYZ"], independent=[[*"XYZ"]]), parity)


def test_an_independent_family_is_constant_outside_its_listed_members():
    statement = claim("Var(X(1) + X(2)) <= 0", random="X", independent=["X"])
    assert refutes(statement, space(("X", (sequence(0), sequence(1)))))
    assert not refutes(statement, space(("X", (sequence(0, 0), sequence(1, 1)))))
    assert not refutes(statement, space(("X", (sequence(0), sequence(1, otherwise=1)))))


def test_a_hypothesis_about_all_numbers_needs_a_proof_that_is_checked():
    statement = claim("f(1) <= 0", given="f(u) >= 0 for all u", functions="f")
    square, line = [Model((), (function("f", otherwise=formula),)) for formula in ("x^2", "x")]
    assert refutes(statement, with_hypotheses_proved(statement, square))
    assert not refutes(statement, square)
    assert not refutes(statement, with_hypotheses_proved(statement, line))
    unproved = tuple((case, ()) for case, _ in with_hypotheses_proved(statement, line).proofs)
    assert not refutes(statement, replace(line, proofs=unproved))


def test_an_end_of_a_quantifier_counts_only_if_it_is_closed():
    line = Model((), (function("f", otherwise="x"),))
    for bracket, expected in (("(", True), ("[", False)):
        statement = claim("f(1) <= 0", given=f"f(u) > 0 for u in {bracket}0, 1]", functions="f")
        assert refutes(statement, with_hypotheses_proved(statement, line)) == expected


def test_a_bound_name_does_not_take_the_value_of_a_free_one():
    statement = claim("f(u) <= 0", given="f(u) >= 0 for all u", functions="f")
    assert not refutes(statement, Model(values(u=1), (function("f", otherwise="x"),)))


def test_a_law_must_hold_for_all_values_of_its_variables():
    law = claim("f(u) >= 0", functions="f")
    statement = replace(claim("f(u) <= 0", functions="f"), laws=(law,))
    square, line = [Model(values(u=1), (function("f", otherwise=formula),)) for formula in ("x^2", "x")]
    assert refutes(statement, with_hypotheses_proved(statement, square))
    assert not refutes(statement, with_hypotheses_proved(statement, line))
    assert not refutes(statement, line)


def test_a_quantified_conclusion_fails_only_at_a_point_of_its_range():
    statement = claim("f(k) <= 1 for k = 0..oo where k != 3", functions="f")
    model = Model((), (function("f", otherwise="x^2"),))
    outcomes = {
        k: refutes(statement, replace(model, point=(("k_0", *terms(k)),))) for k in (2, 1, -2, 3, "5/2")
    }
    assert outcomes == {2: True, 1: False, -2: False, 3: False, "5/2": False}
    assert not refutes(statement, model)


def test_a_conclusion_that_cannot_be_evaluated_needs_a_proof_of_its_opposite():
    for text, expected in (("sup(x^2, x in [0, 1]) >= 2", True), ("sup(x^2, x in [0, 1]) >= 1", False)):
        statement = claim(text)
        ((_, case),) = conclusions(statement, Expansion(Model(())))
        assert refutes(statement, proving(Model(()), denials(case.conclusions[0]))) == expected
        assert not refutes(statement, Model(()))


def test_a_counterexample_meets_the_existence_that_is_left_unsaid():
    statement = claim("a(1) <= 0 <= sum(a(j), j = 2..oo)^2", functions="a")
    assert not refutes(statement, Model((), (function("a", otherwise=1),)))
    statement = claim("a(1) <= 0 <= sum(b(j), j = 2..oo)^2", functions=["a", "b"])
    assert refutes(statement, Model((), (function("a", otherwise=1), function("b"))))


def test_a_constant_has_no_supremum_over_an_empty_range():
    statement = claim("t <= 1", given="sup(f(x), x in [t, 3]) = 0", functions="f")
    assert refutes(statement, Model(values(t=2), (function("f"),)))
    assert not refutes(statement, Model(values(t=4), (function("f"),)))


def test_a_constant_has_no_integral_between_ends_out_of_order():
    statement = claim("t <= 1", given="integral(f(x), x in [t, 3]) = 3 - t", functions="f")
    assert refutes(statement, Model(values(t=2), (function("f", otherwise=1),)))
    assert not refutes(statement, Model(values(t=4), (function("f", otherwise=1),)))


def test_the_example_beside_a_proof_is_checked():
    statement = claim("E[X]^2 >= 0", given="E[X] >= 1", random="X")
    assert accept(Evidence(statement, (Bound(),), model=space(variable("X", 1)))) is None
    with pytest.raises(Rejected, match="a hypothesis is false"):
        accept(Evidence(statement, (Bound(),), model=space(variable("X", 0))))


def test_a_claim_that_something_exists_is_not_refuted_by_an_undefined_body():
    mean = claim("E[1/X] >= 0", random="X").conclusions[0].left
    exists = Term("exists", (Term("series", (mean, num(1), INFINITY), "j"), INFINITY, INFINITY), "i")
    statement = replace(
        SQUARES, conclusions=(SQUARES.conclusions[0]._replace(left=exists, op=">", right=num(0)),)
    )
    assert not refutes(statement, space(variable("X", 0)))


PAIR = claim("E[X*Y] <= 0", random=["X", "Y"], independent=[["X", "Y"]])
QUANTIFIED = claim("u <= 1 for all u")
POSITIVE = claim("f(1) <= 0", functions="f")
ONE_EVERYWHERE = Model((), (function("f", otherwise=1),))
ON_AN_OUTCOME = replace(POSITIVE, conclusions=(Relation(SQUARES.conclusions[0].left.args[0], ">=", num(0)),))


@pytest.mark.parametrize(
    ("statement", "model", "reason"),
    [
        (PAIR, space(variable("X", "sqrt(2)"), variable("Y", 1)), "not rational"),
        (PAIR, space(variable("X", 1, 1), ("Y", ())), "does not define Y"),
        (QUANTIFIED, Model((), point=(("u_0", as_term("ln(0)")),)), "point is not made of numbers"),
        (replace(POSITIVE, laws=(replace(POSITIVE, laws=(POSITIVE,)),)), ONE_EVERYWHERE, "laws of its own"),
        (replace(POSITIVE, laws=(ON_AN_OUTCOME,)), ONE_EVERYWHERE, "speaks of an outcome"),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_a_model_is_rejected_for_the_premise_that_it_lacks(statement, model, reason):
    with pytest.raises(Rejected, match=reason):
        accept(Evidence(statement, model=model))


def test_a_proof_is_not_granted_a_law_that_holds_only_under_other_laws():
    conditional = replace(POSITIVE, laws=(POSITIVE,))
    proof = (Use(POSITIVE.sequents()[0], None, (), Bound()),)
    assert accept(Evidence(conditional, proof)) is None
    with pytest.raises(Rejected, match="laws of its own"):
        accept(Evidence(replace(POSITIVE, laws=(conditional,)), proof))


def test_a_witness_is_made_of_numbers():
    statement = claim("1 <= 0", given="norm(u) >= 0", vectors="u")
    with pytest.raises(Rejected, match="not a number"):
        accept(Evidence(statement, witness=(("→u", num(1)),)))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_stored_model_is_still_accepted_and_is_written_the_same(path):
    text = path.read_text(encoding="utf-8")
    assert sb.verify(path).status == ("proved" if path.stem == "example" else "refuted")
    assert dumps(loads(text)) == text


@pytest.mark.parametrize("change", [{"format": 1}, {"witness": []}, {"model": {}}, {"model": []}])
def test_a_damaged_model_is_not_read(change):
    document = json.loads(dumps(Evidence(SQUARES, model=space(variable("X", -1, 1)))))
    assert loads(json.dumps(document)).refutes
    with pytest.raises(Rejected):
        loads(json.dumps(document | change))
