"""A verdict rests on the kernel alone, whatever the search or a lemma offers."""

from dataclasses import replace

import pytest

import symbounds as sb
from symbounds.kernel.statements import Relation, Statement
from symbounds.kernel.terms import ZERO, var
from symbounds.proving.decide import Hints, Lemma, decide
from symbounds.search.schedule import Search
from symbounds.syntax import as_relations, latex, show, vocabulary

INSTANCE = Hints(instances=[("squares", {"i": var("n")})])


def statement(text):
    return Statement(as_relations(text, vocabulary(sequences=["s"])))


def test_a_proof_of_another_claim_decides_nothing(monkeypatch):
    other = sb.prove("1 > 0").certificate._evidence
    monkeypatch.setattr(Search, "candidates", lambda self: iter([other]))
    verdict = sb.prove("x > 0")
    assert (verdict.status, verdict.statement) == ("unknown", "x > 0")


def test_a_lemma_does_not_carry_an_assumption_to_sequences_with_other_laws():
    laws = (statement("s(t) >= s(0)^2"),)
    cited = Lemma("cited", replace(statement("s(1) >= 0"), laws=laws), None)
    claim = replace(statement("s(1) + 1 > 0"), laws=laws)
    verdict = decide(claim, lemmas=[cited])
    assert verdict.assumes == ("cited",)
    lemma = Lemma("proved", claim, verdict.certificate)
    assert decide(statement("s(1) + 2 > 0"), lemmas=[lemma], timeout=1).status != "proved"


@pytest.mark.parametrize(("law", "status"), [("s(i) = i^2", "proved"), ("s(i) <= -1", "rejected")])
def test_the_kernel_decides_whether_an_assumption_applies(law, status):
    squares = (statement("s(i) = i^2"),)
    cited = Lemma("squares", replace(statement("s(i) >= 0"), laws=squares), None)
    proved = decide(replace(statement("s(n) >= 0"), laws=squares), lemmas=[cited], hints=INSTANCE)
    evidence = sb.Certificate.loads(proved.certificate.dumps())._evidence
    assert evidence.assumptions == (("squares", cited.statement),)
    moved = replace(evidence, statement=replace(evidence.statement, laws=(statement(law),)))
    assert sb.verify(sb.Certificate(moved)).status == status


def test_a_citation_does_not_stand_in_for_the_law_of_another_lemma():
    cited = Lemma("squares", replace(statement("s(i) >= 0"), laws=(statement("s(i) = i^2"),)), None)
    claim = statement("s(n) + 1 > 0")
    true = replace(claim, laws=(statement("s(i) >= 0"),))
    lemma = Lemma("lemma", true, decide(true).certificate)
    assert lemma.certificate is not None
    false = replace(claim, laws=(statement("s(i) <= -1"),))
    assert decide(false, lemmas=[cited, lemma], timeout=2).status != "proved"


def test_a_goal_that_a_case_makes_constant_does_not_stop_the_search():
    assert sb.prove("factorial(n) >= (n/e)^n", given="n >= 0", integers="n").status == "proved"


def test_a_law_is_printed_with_its_quantifier():
    claim = replace(statement("s(x) > 5"), laws=(statement("s(x) > x"),))
    assert show(claim) == "s(x) > 5, given (for all x: s(x) > x)"
    assert r"\text{for all } x" in latex(claim)


@pytest.mark.parametrize("name", ["log", "sqrt", "π"])
def test_a_sequence_cannot_pass_for_a_function(name, tmp_path):
    # True of any sequence, but ln(x)^2 and sqrt(x)^2 are undefined at x = -1.
    text = decide(statement("s(x)^2 >= 0")).certificate.dumps()
    path = tmp_path / "proof.json"
    for spelling, status in (("s", "proved"), (name, "rejected")):
        path.write_text(text.replace('"s"', f'"{spelling}"'), encoding="utf-8")
        assert sb.verify(path).status == status


@pytest.mark.parametrize("place", ["law", "assumption"])
def test_a_law_or_an_assumption_cannot_name_a_variable_like_a_constant(place):
    proved = decide(statement("s(1)^2 >= 0")).certificate._evidence
    for name, status in (("y", "proved"), ("π", "rejected")):
        extra = Statement((Relation(var(name), ">", ZERO),))
        evidence = (
            replace(proved, statement=replace(proved.statement, laws=(extra,)))
            if place == "law"
            else replace(proved, assumptions=(("cited", extra),))
        )
        assert sb.verify(sb.Certificate(evidence)).status == status
