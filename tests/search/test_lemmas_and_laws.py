"""Laws, earlier lemmas and hints, in proofs about binders."""

import pytest

import symbounds as sb

HEAD = 'format = 1\ntitle = "Lemmas"\ntimeout = 20\n'
LAWS = """
sequences = ["s"]
laws = [
    { statement = "s(i) > 0", given = ["i >= 1"], integers = ["i"] },
    { statement = "s(i + 1) <= s(i)", given = ["i >= 1"], integers = ["i"] },
]
"""
HOEFFDING = """
random = ["X", "Y"]

[[claim]]
id = "hoeffding"
statement = "E[exp(l*X)] <= exp(l^2*(b - a)^2/8)"
given = ["a <= X <= b", "E[X] = 0"]
cited = "Hoeffding (1963)"
"""


@pytest.fixture
def verdicts(tmp_path):
    def audited(text):
        path = tmp_path / "claims.toml"
        path.write_text(HEAD + text)
        return {finding.id: finding.verdict for finding in sb.audit(path, jobs=1).claims}

    return audited


def claim(statement, name="ours", **keys):
    lines = [f"{key} = {value}" for key, value in keys.items()]
    return "\n".join(["\n[[claim]]", f'id = "{name}"', f'statement = "{statement}"', *lines, ""])


def test_laws_need_no_hints_even_for_an_induction(verdicts):
    found = verdicts(LAWS + claim("s(j) <= s(k)", given=["1 <= k <= j"], integers=["j", "k"]))
    assert (found["ours"].status, found["ours"].assumes) == ("proved", ())


def test_a_law_is_not_taken_outside_its_range(verdicts):
    assert verdicts(LAWS + claim("s(1) <= s(0)", timeout=1))["ours"].status != "proved"


def test_a_cited_lemma_applies_to_another_random_variable_and_is_listed(verdicts):
    ours = claim("E[exp(2*Y)] <= exp(2)", given=["-1 <= Y <= 1", "E[Y] = 0"], uses=["hoeffding"])
    verdict = verdicts(HOEFFDING + ours)["ours"]
    assert (verdict.status, verdict.assumes) == ("proved", ("hoeffding",))


def test_a_lemma_applies_to_a_formula_in_a_random_variable(verdicts):
    ours = claim("E[exp(Y - m)] <= exp(1/8)", given=["0 <= Y <= 1", "E[Y] = m"], uses=["hoeffding"])
    verdict = verdicts(HOEFFDING + ours)["ours"]
    assert (verdict.status, verdict.assumes) == ("proved", ("hoeffding",))


def test_a_lemma_is_not_applied_where_its_hypothesis_fails(verdicts):
    ours = claim("E[exp(2*Y)] <= exp(2)", given=["-1 <= Y <= 3", "E[Y] = 0"], uses=["hoeffding"])
    assert verdicts(HOEFFDING + ours)["ours"].status == "refuted"


def test_a_citation_is_listed_through_a_lemma_that_is_applied_to_other_functions(verdicts):
    given = ["-1 <= Y <= 1", "E[Y] = 0"]
    first = claim("E[exp(t*Y)] <= exp(t^2/2)", "signs", given=given, uses=["hoeffding"])
    ours = claim("E[exp(3*X)] <= exp(9/2)", given=["-1 <= X <= 1", "E[X] = 0"], uses=["signs"])
    verdict = verdicts(HOEFFDING + first + ours)["ours"]
    assert (verdict.status, verdict.assumes) == ("proved", ("hoeffding",))


def test_a_hinted_step_is_proved_and_then_used(verdicts):
    ours = claim(
        "f(8*x) + norm(y) <= 8*f(x) + norm(y)",
        functions=["f"],
        vectors=["y"],
        given=["f(2*u) <= 2*f(u) for all u"],
        hints='{ steps = ["f(4*x) <= 4*f(x)"] }',
    )
    assert verdicts(ours)["ours"].status == "proved"
