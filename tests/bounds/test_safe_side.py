"""What is printed of a bound is still a bound."""

import csv
import random
import re
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction

import pytest

import symbounds as sb
from symbounds.cli import main

# SciPy's beta.isf(0.05, 151, 9850) is 0.01716.
TEST_SET = {"n": 10000, "k": 150, "delta": "0.05"}


def printed(capsys, line):
    main(line.split())
    return capsys.readouterr().out


@pytest.mark.parametrize(("rounding", "mode"), [("up", ROUND_CEILING), ("down", ROUND_FLOOR)])
def test_directed_rounding_agrees_with_the_decimal_module(rounding, mode):
    draw = random.Random(1)
    for _ in range(500):
        top = draw.choice([draw.randint(-(10**9), 10**9), 10**9 - 1, 1 - 10**9, 10**9 + 1])
        bottom, digits = draw.choice([1, 3, 7, 10**4, 10**15]), draw.randint(1, 12)
        exact = Fraction(top, bottom)
        value = sb.Enclosure.of(exact, digits)._rounded(rounding)
        assert Decimal(str(value)) == Context(prec=digits, rounding=mode).divide(top, bottom)
        assert float(value) >= exact if rounding == "up" else float(value) <= exact


def test_a_bound_too_small_for_a_float_does_not_become_zero():
    assert float(sb.Bound("exp(-x)").evaluate(x=10**4).value) > 0


def test_an_upper_bound_is_rounded_up_wherever_it_is_shown(capsys):
    result = sb.bound("test-set").evaluate(TEST_SET, digits=2)
    line = "eval test-set n=10000 k=150 delta=0.05 --digits 2"
    assert str(result.value) == f"{result.value}" == "0.018"
    for text in (str(result), result._repr_markdown_(), result._repr_html_(), printed(capsys, line)):
        assert "0.018" in text and "0.017" not in text
    table = printed(capsys, line.replace("k=150", "k=140..160 --csv -"))
    rows = list(csv.DictReader(table.splitlines()))
    assert len(rows) == 21 and all(Fraction(row["value"]) >= Fraction(row["upper"]) for row in rows)


def test_a_formula_and_a_value_that_is_no_bound_are_rounded_to_nearest(capsys):
    assert "≈ 0.333\n" in printed(capsys, "eval 1/3 --digits 3")
    raw = sb.Bound("1/x", given="x > 5").evaluate(x=3, digits=3, as_printed=True)
    assert str(raw.value) == "0.333"


def test_a_lower_bound_is_rounded_down():
    for digits in range(1, 12):
        lower = sb.bound("wsss99.thm5.6").evaluate(n=5, sigma=[3, 2, 1], digits=digits).details["lower"]
        assert Fraction(str(lower)) <= lower.lower


@pytest.mark.parametrize(
    ("formula", "target", "answer"),
    [("1/x", "0.3", "3.34"), ("3*x", "2", "0.666"), ("1/x", "0.25", "4"), ("-x", "2/3", "-0.666")],
)
def test_a_solution_is_rounded_to_the_side_that_meets_the_target(capsys, formula, target, answer):
    given = "x>0" if formula != "-x" else "x>-9"
    shown = printed(capsys, f"solve {formula} --for x --target {target} --given {given} --digits 3")
    assert re.search(r"(least|greatest) x +(\S+)", shown)[2] == answer
    result = sb.Bound(formula, given=given).solve("x", target=target, digits=3)
    assert str(result.value) == answer and f"${answer}$" in result._repr_markdown_()


def test_a_solution_gets_more_digits_where_rounding_would_leave_the_hypotheses():
    result = sb.Bound("1/x", given="0 < x <= 3.4").solve("x", target="0.3", digits=1)
    assert Fraction(10, 3) <= Fraction(str(result.value)) <= Fraction("3.4")


def test_a_whole_solution_is_shown_in_full():
    result = sb.Bound("1/m", given="m >= 1", integers="m").solve("m", target="1/123451", digits=2)
    assert str(result.value) == "123451"


def test_derived_constants_are_rounded_up(capsys):
    assert "<= 1.106e4" in printed(capsys, "constants --digits 4")  # 64 * 172.66 = 11050.24


def test_improvements_are_rounded_up_and_their_gains_down():
    result = sb.bound("wsss99.thm5.2").improve(m=10**6, gamma="0.1", delta="0.05", eigenvalues="0.6*m,0.4*m")
    for step in result.steps:
        value = step.evaluation.value
        assert Fraction(str(sb.Enclosure.of(value, 6))) >= value.upper
        assert step.gain is None or Fraction(str(step.gain)) <= step.gain.lower
    assert "c ≈ 1.25896" in [step.label for step in result.steps]  # sqrt(log2(3)) = 1.2589529...
