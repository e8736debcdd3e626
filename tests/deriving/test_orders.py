"""Claims of the form A <~ B: how they are read, settled, saved and replayed."""

import json
from fractions import Fraction

import mpmath
import pytest

import symbounds as sb
from symbounds.cli import main
from symbounds.kernel.terms import num, var
from symbounds.proving.orders import Path, Settled
from symbounds.syntax import as_term


def check(claim, **options):
    return sb.prove(claim, timeout=120, **options)


def value(text, **at):
    return mpmath.mpf(sb.enclose(text, at={name: x for name, x in at.items() if name in text}).to_mpmath()[0])


@pytest.mark.parametrize("text", ["x - y <~ y", "x - y ≲ y", "y >~ x - y", "x - y = O(y)", "x = y + O(y)"])
def test_each_spelling_reads_alike(text):
    assert str(sb.Claim(text)) == "x - y <~ y"


@pytest.mark.parametrize(
    ("text", "options", "read"),
    [
        ("O = O(x + 1)", {}, "O = O*(x + 1)"),
        ("y = O(x)", {"let": {"O(t)": "2*t"}}, "y = 2*x"),
        ("y = O(x)", {"functions": "O"}, "y = O(x)"),
    ],
)
def test_a_variable_or_function_called_o_keeps_its_meaning(text, options, read):
    assert str(sb.Claim(text, **options)) == read


@pytest.mark.parametrize(
    ("text", "options", "complaint"),
    [
        ("x <~ y <~ z", {}, "no part of a chain"),
        ("x <= y <~ z", {}, "no part of a chain"),
        ("x <= y", {"given": "x <~ y"}, "no hypothesis"),
        ("x <= O(y)", {}, "ends an equation"),
        ("x = O(y) + 1", {}, "ends an equation"),
        ("x = O(y)", {"given": "O > 0"}, "both a variable"),
        ("x <~ y", {"fixed": "z"}, "no variable 'z'"),
        ("x <= y", {"fixed": "x"}, "belongs to a claim"),
        ("X <~ 1", {"random": "X"}, "are numbers"),
    ],
)
def test_a_misplaced_order_is_refused(text, options, complaint):
    with pytest.raises(sb.InputError, match=complaint):
        sb.Claim(text, **options)


def test_an_order_is_never_taken_for_an_inequality():
    with pytest.raises(sb.InputError, match="can only be checked"):
        sb.sharpen("c*x <~ x", constant="c")


def test_a_true_order_gets_a_constant_near_the_least():
    verdict = check("3*n - ln(n) <~ n", given="n >= 1")
    assert 3 <= Fraction(verdict.constant) <= 6
    inequality = f"abs(3*n - ln(n)) <= {verdict.constant}*n"
    assert sb.verify(verdict.certificate, claim=inequality, given="n >= 1").statement == verdict.statement


def test_a_constant_depends_only_on_what_is_fixed():
    claim, given = "(x + 1)/a <~ x", ["x >= 1", "a > 0"]
    verdict = check(claim, given=given, fixed="a")
    assert 2 / mpmath.mpf("0.01") <= value(verdict.constant, a="0.01") * (1 + 1e-12) <= 400
    assert sb.verify(verdict.certificate, claim=claim, given=given).status == "rejected"
    assert check(claim, given=given).status == "refuted"


def test_a_path_keeps_integers_whole_and_spares_the_name_c():
    verdict = check("C*ln(C) <~ C", given="C >= 1", integers="C")
    assert (verdict.status, verdict.parameter) == ("refuted", "C_1")
    for parameter in (float(verdict.start) + step for step in (0, 0.5, 7.25)):
        n = value(verdict.witness["C"], C_1=parameter)
        assert n == int(n) and mpmath.log(n) > parameter


def test_a_sum_is_bounded_by_induction():
    verdict = check("sum(1/t, t = 1..T) <~ ln(T)", given="T >= 2", integers="T")
    assert 1.5 / mpmath.log(2) <= value(verdict.constant) <= 10


def test_an_undefined_side_is_named():
    assert "undefined at x = 0" in check("1/x <~ 1/x", given="x >= 0").reason


def test_a_saved_refutation_replays_as_one(tmp_path, capsys):
    path = str(tmp_path / "path.json")
    for arguments in (["check", "n^2 = O(n)", "--given", "n >= 1", "--certificate", path], ["verify", path]):
        code = main([*arguments, "--json"])
        shown = json.loads(capsys.readouterr().out)
        assert (code, shown["status"], shown["constant"]) == (1, "refuted", None)
        assert value(shown["witness"]["n"], C=shown["from"]) > value(shown["from"])


@pytest.mark.parametrize(
    ("claim", "options"),
    [
        ("n^2 <~ n", {"given": "1 <= n <= 9"}),
        ("n^2 <~ n", {"given": "n >= 1", "integers": "n"}),
        ("n^2 <~ n", {"given": "n >= 1", "fixed": "n"}),
        ("n <~ n", {"given": "n >= 1"}),
    ],
)
def test_a_path_refutes_no_other_claim(claim, options):
    certificate = check("n^2 <~ n", given="n >= 1").certificate
    assert sb.verify(certificate, claim=claim, **options).status == "rejected"


@pytest.mark.parametrize(
    ("claim", "proved", "given", "answer"),
    [
        ("1 <~ -1", "abs(1) <= (-1)*(-1)", (), as_term("-1")),
        ("x^2 <~ 1", "abs(x^2) <= x^2*1", (), as_term("x^2")),
        ("x <~ 0", "abs(x) > C*0", "C >= 1", Path("C", num(1), {"x": var("x")})),
        ("x <~ 0", "abs(1) > C*0", "C >= 1", Path("C", num(1), {})),
    ],
)
def test_a_proof_with_a_forged_answer_is_rejected(claim, proved, given, answer):
    evidence = sb.prove(proved, given=given).certificate._evidence
    forged = sb.Certificate(evidence, Settled(sb.Claim(claim)._claimed, answer))
    assert sb.verify(sb.Certificate.loads(forged.dumps())).status == "rejected"


def test_a_claims_file_holds_orders_and_replays_them(tmp_path):
    path = tmp_path / "orders.toml"
    text = """
        given = ["n >= 1", "a >= 1"]
        timeout = 120
        claim = [
            { id = "fixed", statement = "a*n <~ n", fixed = ["a"] },
            { id = "uniform", statement = "a*n = O(n)", expect = "refuted" },
    """
    path.write_text(text + "]")
    first, second = sb.audit(path, jobs=1), sb.audit(path, jobs=1)
    assert first.ok and second.ok and not any(claim.searched for claim in second)
    assert second["fixed"].statement.startswith("abs(a*n) <= a*n")
    path.write_text(text + '{ id = "user", statement = "a*n <= n", uses = ["fixed"] }]')
    with pytest.raises(sb.InputError, match="names no constant"):
        sb.audit(path)


def test_the_certificate_of_another_claim_is_rejected_by_name():
    certificate = sb.prove("n^2 <~ n", given="n >= 1", timeout=600).certificate
    verdict = sb.verify(certificate, claim="n^3 <~ n", given="n >= 1")
    assert verdict.status == "rejected" and "it is about n^2 <~ n" in verdict.reason


def test_a_hypothesis_may_have_an_or():
    assert sb.prove("n + 1 <~ n", given="n >= 1 or n >= 2", timeout=120).status == "proved"


def test_no_ratio_is_reported_where_none_was_seen():
    assert "about 0." not in sb.prove("n + a <~ n", given=["n >= 1", "a = 1 or a = 2"], timeout=120).reason
