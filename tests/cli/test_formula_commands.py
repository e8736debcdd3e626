"""`eval` and `latex`."""

import csv
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest

THEOREM = ["eval", "wsss99.thm4.4", "U=10", "delta=0.05"]


def theorem_4_4(m, U=10, delta=0.05):
    alpha = 3.08 * (1 + mpmath.ln(2 / delta) / U)
    logs = mpmath.log(5 * mpmath.e * m / U, 2) * mpmath.log(17 * m, 2)
    return float(2 / m * (U * (1 + alpha * logs) + mpmath.log(16 * m / delta, 2)))


def test_a_value_is_shown_with_the_formula_as_it_was_read(run):
    assert run("eval", "2 ln(2)", "--digits", "10") == (0, "2*ln(2)\n  ≈ 1.386294361\n", "")
    assert run("eval", "x²", "x=0.5").out == "x^2  at x = 0.5\n  = 0.25\n"


def test_a_thousand_digits_stay_on_one_line(run):
    with mpmath.workdps(1050):
        assert (
            mpmath.nstr(mpmath.ln(2), 1000, strip_zeros=False) in run("eval", "ln(2)", "--digits", "1000").out
        )


@pytest.mark.parametrize(
    ("formula", "status", "code"),
    [("1/3", "ok", 0), ("ln(0)", "undefined", 1), ("sum(i, i, 1, 10^30)", "unknown", 3)],
)
def test_the_exit_code_follows_the_status(run, formula, status, code):
    outcome = run("eval", formula, "--json")
    assert (outcome.code, outcome.json["status"], outcome.err) == (code, status, "")
    assert outcome.json.keys() >= {"value", "checks", "details"}
    assert (outcome.json["value"] is None) == (code != 0)


def test_a_bound_is_evaluated_by_its_name(run):
    assert float(run(*THEOREM, "m=10^6", "--json").json["value"]["upper"]) == pytest.approx(
        theorem_4_4(10**6)
    )


def test_a_formula_with_hypotheses_is_checked_before_it_is_evaluated(run):
    own = ["eval", "1/m", "--given", "m >= 2", "--int", "m", "--json"]
    statuses = [run(*own, f"m={m}").json["status"] for m in (4, 1, 2.5)]
    assert statuses == ["ok", "hypothesis-failed", "hypothesis-failed"]


def test_a_list_can_come_from_a_file(run):
    Path("spectrum..txt").write_text("4\n1\n1/4\n")
    bound = ["eval", "ep99.sec4.1", "A=1", "gamma=0.6", "--json"]
    from_file = run(*bound, "eigenvalues=@spectrum..txt")
    assert from_file.code == 0 and from_file == run(*bound, "eigenvalues=4,1,1/4")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["wsss99.thm44"], "wsss99.thm4.4"),
        ([*THEOREM[1:], "m=100", "digits=3"], "'digits'"),
        (["1/delta", "dleta=1"], "Did you mean 'delta'"),
        (["x", "x=1", "y=2"], "no variable 'y'"),
        (["x", "x=1", "x=2"], "twice"),
        (["x", "x"], "NAME=VALUE"),
        (["1", "--as-printed"], "applies to a bound"),
        (["1", "--csv", "out.csv"], "need a sweep"),
        (["x*y", "x=1..3", "y=1..3"], "Only one input"),
        (["x", "x=1..3", "--csv", "missing/out.csv"], "Cannot write"),
    ],
)
def test_bad_input_to_eval_is_named(run, arguments, cause):
    code, out, err = run("eval", *arguments)
    assert (code, out) == (2, "") and cause in err


def test_a_sweep_goes_on_past_an_undefined_point(run):
    rows = run("eval", "1/x", "x=-1..1", "--json").json["rows"]
    assert [(row["input"], row["status"]) for row in rows] == [("-1", "ok"), ("0", "undefined"), ("1", "ok")]
    assert "0.125" in run("eval", "1/x", "--sweep", "x=4,8").out


def test_a_sweep_of_a_bound_is_written_as_csv(run):
    assert run(*THEOREM, "m=10^4..10^6", "--geometric", "--csv", "errors.csv").code == 0
    rows = list(csv.DictReader(Path("errors.csv").read_text().splitlines()))
    assert [row["status"] for row in rows] == ["vacuous", "ok", "ok"]
    for m, row in zip([10**4, 10**5, 10**6], rows):
        assert Fraction(row["m"]) == m
        assert Fraction(row["lower"]) < Fraction(row["upper"]) == pytest.approx(theorem_4_4(m))


def test_what_latex_prints_can_be_evaluated(run):
    formula = run("latex", r"-\frac{1}{m} \log \binom{m}{1}", "--log-base", "2", "--json").json["formula"]
    assert run("eval", formula, "m=8", "--json").json["value"]["upper"] == "-0.375"


def test_ambiguous_latex_is_bad_input(run):
    code, out, err = run("latex", r"\ln 2x")
    assert (code, out) == (2, "") and "ln(2*x)  or  ln(2)*x" in err


def test_a_rounded_constant_is_not_shown_as_equal(run):
    assert "c_prime*scale^2 = 11050.24" in run("constants").out
    assert "c_prime*scale^2 <= 11051\n" in run("constants", "--digits", "5").out
