"""Stored certificates keep their meaning. Damaged ones never crash the reader or establish a falsehood."""

import json
from pathlib import Path

import pytest
from fuzz_certificates import fuzz

import symbounds as sb
from symbounds.kernel.checker import RULES
from symbounds.kernel.encoding import loads
from symbounds.kernel.evidence import accept

SAMPLES = Path(__file__).parent / "samples" / "format-1"
EXPECTED = json.loads((SAMPLES.parent / "format-1.json").read_text(encoding="utf-8"))
TEXTS = [(SAMPLES / name).read_text(encoding="utf-8") for name in EXPECTED]
BINDER_TEXTS = [p.read_text(encoding="utf-8") for p in sorted(SAMPLES.parent.glob("format-2/rules/*.json"))]
BOUND = ["bound", 0]


def document(terms, conclusion, steps=(BOUND,), **changes):
    statement = {"conclusions": [conclusion], "given": [], "integers": [], "laws": []}
    parts = {
        "format": 1,
        "statement": statement,
        "proofs": [len(steps) - 1],
        "assumptions": [],
        "witness": None,
    }
    return {**parts, "terms": terms, "steps": list(steps), **changes}


def counterexample(terms, conclusion, witness):
    return document(terms, conclusion, steps=(), proofs=[], witness=witness)


def doubled(rows, op, times):
    """The rows, followed by op(t, t) of the last row, again and again."""
    return [*rows, *[[op, i, i] for i in range(len(rows) - 1, len(rows) - 1 + times)]]


@pytest.fixture
def verify(tmp_path):
    def run(content, **options):
        path = tmp_path / "certificate.json"
        path.write_text(json.dumps(content), encoding="utf-8")
        return sb.verify(path, **options)

    return run


@pytest.mark.parametrize("name", EXPECTED)
def test_a_stored_certificate_still_establishes_its_statement(name):
    verdict = sb.verify(SAMPLES / name)
    assert {"status": verdict.status, "statement": verdict.statement} == EXPECTED[name]
    assert sb.verify(sb.Certificate.loads(verdict.certificate.dumps())) == verdict


def test_a_stored_certificate_of_format_2_keeps_the_laws_of_its_assumption():
    verdict = sb.verify(SAMPLES.parent / "format-2" / "assumption-with-laws.json")
    assert (verdict.status, verdict.assumes) == ("proved", ("squares",))
    assert verdict.notes[0].endswith("s(i)^3 >= 0, given (for all i: s(i) = s(i + 1)^2)")
    assert json.loads(verdict.certificate.dumps())["format"] == 2


@pytest.mark.parametrize("text", BINDER_TEXTS, ids=lambda text: json.loads(text)["steps"][-1][0])
def test_a_stored_step_about_binders_is_still_accepted(text):
    assert accept(loads(text)) is None


def test_the_stored_certificates_use_every_rule_and_a_counterexample():
    documents = [json.loads(text) for text in TEXTS + BINDER_TEXTS]
    assert {step[0] for stored in documents for step in stored["steps"]} == set(RULES)
    assert any(stored["witness"] for stored in documents)


def test_damaged_certificates_never_crash_or_establish_what_mpmath_denies():
    counts = fuzz(TEXTS, mutations=1500)
    assert not [outcome for outcome in counts if outcome.isupper()]
    assert counts["refused by the reader"] > 100 and counts["rejected by the kernel"] > 100


@pytest.mark.parametrize(
    "changes",
    [
        {"format": 0},
        {"format": True},
        {"format": "1"},
        {"comment": "an unknown key"},
        {"proofs": [-1]},
        {"proofs": [False]},
        {"witness": []},
        {"terms": ["1", "0/0"]},
        {"terms": ["1", "0.0"]},
        {"terms": ["1", "٠"]},
        {"terms": ["1", ["neg", 1]]},
        {"terms": ["1", ["neg", 0, 0]]},
        {"terms": ["1", ["num"]]},
        {"terms": ["1", "0", ["var", "pi"]]},
        {"terms": ["1", "0", ["var", "x + 1"]]},
        {"steps": [["trust"]]},
        {"steps": [["bound"]]},
        {"steps": [["ring", 0, 0]]},
        {"steps": [["ring", 0, None]]},
        {"statement": {"conclusions": [[0, "=>", 1]], "given": [], "integers": [], "laws": []}},
    ],
    ids=str,
)
def test_the_reader_rejects_whatever_it_does_not_expect(verify, changes):
    assert verify(document(["1", "0"], [0, ">=", 1])).status == "proved"
    assert verify(document(["1", "0"], [0, ">=", 1]) | changes).status == "rejected"


@pytest.mark.parametrize("side", [["infinity"], ["family", "X"], ["origin"], ["var", "@w"]], ids=str)
def test_the_reader_rejects_a_comparison_of_a_number_with_anything_else(side):
    text = json.dumps(document(["1", ["<", 0, 0], side], [1, ">", 2], format=2))
    with pytest.raises(sb.InputError, match="does not take"):
        sb.Certificate.loads(text)


def test_a_newer_format_asks_for_an_upgrade(verify):
    with pytest.raises(sb.InputError, match="Upgrade"):
        verify({"format": 3})


def test_a_certificate_is_accepted_only_for_its_own_claim(verify):
    proof = document([["var", "x"], "0"], [0, ">=", 1])
    proof["statement"] |= {"given": [[0, ">", 1]], "integers": ["x"]}
    assert verify(proof, claim="0 <= x", given="0 < x", integers="x").status == "proved"
    assert verify(proof, claim="x >= 0", given="x > 0").status == "rejected"
    assert verify(proof, claim="x >= 0", integers="x").status == "rejected"
    assert verify(proof, claim="x > 0", given="x > 0", integers="x").status == "rejected"


@pytest.mark.parametrize(("name", "status"), [("p", "refuted"), ("π", "rejected")])
def test_a_variable_cannot_pose_as_a_constant(verify, name, status):
    assert verify(counterexample([["var", name], "3"], [0, ">", 1], [[name, 1]])).status == status


def assuming(*names):
    """0 >= 1, from assumptions that say so."""
    proof = document(["0", "1", ["neg", 1], ["add", 0, 2]], [0, ">=", 1])
    use = ["use", [[], [], [3, False]], None, [], 0]
    return proof | {
        "steps": [BOUND, use],
        "proofs": [1],
        "assumptions": [[n, proof["statement"]] for n in names],
    }


def test_what_a_certificate_assumes_is_spelt_out(verify):
    verdict = verify(assuming("Hoeffding"))
    assert verdict.assumes == ("Hoeffding",)
    assert any("Hoeffding" in note and "0 >= 1" in note for note in verdict.notes)
    assert verify(assuming("Hoeffding"), claim="0 >= 1").status == "rejected"


@pytest.mark.parametrize("names", [[""], ["a", "a"], ["\ud800"], ["\x1b[2K"]], ids=ascii)
def test_an_assumption_cannot_hide_behind_its_name(verify, names):
    assert verify(assuming(*names)).status == "rejected"


LONG_NUMBER = "7" * 4000
# Row 19 is a large term in y, and row 38 is another, to be put in y's place.
TWO_TOWERS = doubled([*doubled([["var", "y"]], "max", 18), ["abs", 18], "0"], "max", 18)
BOMBS = {
    "a long name, printed many times": document(doubled([["var", "x" * 20_000]], "mul", 18), [18, ">=", 0]),
    "a long number, squared many times": document(doubled([LONG_NUMBER], "mul", 18), [18, "<", 0]),
    "a large term in a large lemma": document(
        TWO_TOWERS, [20, ">", 20], [BOUND, ["use", [[], [], [19, False]], 0, [["y", 38]], 0]]
    ),
    "a large value in a large claim": counterexample([*TWO_TOWERS, ["inv", 15]], [39, ">", 20], [["y", 38]]),
    "a deep term": document([["var", "x"], *[["abs", i] for i in range(5000)]], [5000, ">=", 0]),
    "a deep proof": document(["0", "1"], [0, ">=", 1], [BOUND, *[["ring", 0, i] for i in range(20_000)]]),
    "a long sum": counterexample(["1", "1" + "0" * 12, ["sum", "i", 0, 0, 1]], [2, "<", 0], []),
    "a tower of powers": counterexample(doubled(["9"], "pow", 6), [6, ">", 0], []),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_short_certificate_cannot_ask_for_endless_work(verify, name):
    assert verify(BOMBS[name]).status == "rejected"


def test_a_statement_at_the_depth_limit_is_compared_without_a_crash(verify):
    deep = document([["var", "x"], *[["abs", i] for i in range(999)]], [999, ">=", 0])
    assert verify(deep, claim="x > 0").status == "rejected"
