"""`check`, `verify` and `sharpen`."""

from fractions import Fraction
from pathlib import Path

import pytest

TRUE = ["ln(1+x) <= x", "--given", "x > -1"]


def test_a_proof_repeats_the_statement_as_it_was_read(run):
    code, out, _ = run("check", "-x² ≤ 0")
    assert (code, out.split("\n")[0]) == (0, "proved  -x^2 <= 0")


def test_a_refutation_gives_an_exact_point(run):
    arguments = ["check", "n^2 <= 2^n", "--given", "n >= 1", "--int", "n"]
    outcome = run(*arguments, "--json")
    assert (outcome.code, outcome.json["status"], outcome.json["witness"]) == (1, "refuted", {"n": "3"})
    assert outcome.json.keys() >= {"statement", "reason", "seconds"}
    assert "n = 3" in run(*arguments).out


def test_an_unknown_claim_exits_with_3_and_writes_no_certificate(run):
    hard = "erf(x)^2 + sin(erf(x)^50)^2/10^9 <= 1 - exp(-4*x^2/pi) + erf(x)^100/10^9"
    code, out, _ = run("check", hard, "--timeout", "0.001", "--certificate", "proof.json")
    assert code == 3 and "no file was written" in out
    assert not Path("proof.json").exists()


def test_definitions_and_the_log_base_reach_the_prover(run):
    claim = ["check", "f(4) > 1.5", "--let", "f(t)=log(t)", "--log-base"]
    assert [run(*claim, base).code for base in ("2", "e")] == [0, 1]


def test_explain_adds_the_argument(run):
    explanation = run("check", *TRUE, "--explain", "--json").json["explanation"]
    assert explanation.split("\n")[-1].strip() in run("check", *TRUE, "--explain").out


def test_a_certificate_is_accepted_for_its_own_claim_only(run):
    run("check", *TRUE, "--certificate", "proof.json")
    assert run("verify", "proof.json", "--json").json["statement"] == "ln(1 + x) <= x, given x > -1"
    assert run("verify", "proof.json", "--claim", *TRUE).code == 0
    other = run("verify", "proof.json", "--claim", "ln(1+x) <= x", "--json")
    assert (other.code, other.json["status"]) == (1, "rejected")


@pytest.mark.parametrize(("arguments", "cause"), [([], "no file"), (["--given", "x > 0"], "add --claim")])
def test_bad_input_to_verify_is_named(run, arguments, cause):
    code, _, err = run("verify", "absent.json", *arguments)
    assert code == 2 and cause in err


def test_sharpen_brackets_the_best_constant(run):
    arguments = ["sharpen", "x*(1-x)/3 <= c", "--constant", "c", "--digits", "3"]
    outcome = run(*arguments, "--json")
    assert outcome.code == 0
    assert Fraction(outcome.json["refuted_at"]) < Fraction(1, 12) <= Fraction(outcome.json["proved_at"])
    assert f"c = {outcome.json['proved_at']}" in run(*arguments).out


def test_sharpen_saves_and_explains_the_proof_at_the_proved_value(run):
    arguments = ["sharpen", "x*(1-x) <= c", "--constant", "c", "--digits", "3"]
    answer = run(*arguments, "--certificate", "proof.json", "--explain", "--json").json
    replayed = run("verify", "proof.json", "--claim", "x*(1-x) <= c", "--given", f"c = {answer['proved_at']}")
    assert replayed.code == 0
    assert answer["explanation"] in run(*arguments, "--explain").out


def test_verify_takes_the_flags_of_check_and_keeps_to_its_timeout(run):
    run("check", *TRUE, "--certificate", "proof.json")
    assert run("verify", "proof.json", "--claim", *TRUE, "--timeout", "30").code == 0
    late = run("verify", "proof.json", "--timeout", "1e-9")
    assert late.code == 2 and "Raise --timeout" in late.err


@pytest.mark.parametrize(
    ("path", "cause"), [("absent/proof.json", "no folder 'absent'"), (".", "is a folder")]
)
def test_a_certificate_that_cannot_be_written_is_refused_before_the_search(run, monkeypatch, path, cause):
    monkeypatch.delattr("symbounds.proving.prove")
    code, _, err = run("check", *TRUE, "--certificate", path)
    assert code == 2 and cause in err


def test_each_command_takes_the_declarations_of_unknowns(run):
    claim = "f(1)^2 + norm(u) + X^2 + Y^2 >= 0"
    flags = ["--function", "f", "--vector", "u", "--random", "X,Y", "--independent", "X,Y"]
    checked = run("check", claim, *flags, "--certificate", "proof.json", "--timeout", "60", "--json")
    assert checked.json["statement"] == f"{claim}, given vector u and random X, Y and independent X, Y"
    assert run("verify", "proof.json", "--claim", claim, *flags, "--json").json["status"] == "proved"
    assert run("verify", "proof.json", "--claim", claim, *flags[:-2], "--json").json["status"] == "rejected"
    assert "no constant 'c'" in run("sharpen", claim, "--constant", "c", *flags).err


@pytest.mark.parametrize(
    ("claim", "flag"),
    [("E[X] = 0", "--random X"), ("f(1) = 0", "--function f"), ("norm(u) > 0", "--vector u")],
)
def test_a_missing_declaration_is_named_by_its_flag(run, claim, flag):
    code, _, err = run("check", claim)
    assert code == 2 and flag in err


def test_an_explained_refutation_says_each_thing_once(run):
    out = run("check", "x^2 >= x", "--explain").out
    assert [out.count(part) for part in ("x = 1/2", "0.25", "The conclusion is false")] == [1, 1, 1]
