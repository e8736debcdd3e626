"""Derivations that a claims file asks for, and what is believed of the answers that are kept."""

import json

import pytest
import sympy

import symbounds as sb
from symbounds.cli import main

FILE = """
timeout = 120
given = ["a > 0", "0 < delta < 1"]
[[claim]]
id = "step"
optimize = { formula = "a/h + h", over = "h" }
given = ["h > 0"]
[[claim]]
id = "size"
invert = { formula = "exp(-n*a)", for = "n", target = "delta" }
[[claim]]
id = "lead"
rate = { formula = "3/n + 5/n^2", in = "n" }
given = ["n >= 1"]
"""


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kept")
    (folder / "p.toml").write_text(FILE)
    first = sb.audit(folder / "p.toml", jobs=1)
    return first, {path.name: path.read_text() for path in (folder / "p.certificates").iterdir()}


@pytest.fixture
def paper(kept, tmp_path):
    (tmp_path / "p.certificates").mkdir()
    for name, text in kept[1].items():
        (tmp_path / "p.certificates" / name).write_text(text)
    (tmp_path / "p.toml").write_text(FILE)
    return tmp_path / "p.toml"


def test_each_kind_is_derived_and_its_formula_feeds_a_bound(kept):
    a, n, delta = sympy.symbols("a n delta")
    expected = {"step": 2 * sympy.sqrt(a), "size": sympy.log(1 / delta) / a, "lead": 3 / n}
    assert kept[0].ok and {claim.id: claim.derivation.expr for claim in kept[0]} == expected
    assert sb.Bound(kept[0]["step"].derivation.expr).evaluate(a=9).value.upper == 6


def test_a_second_run_replays_the_same_answers(kept, paper, capsys):
    again = sb.audit(paper, jobs=1)
    assert not any(claim.searched for claim in again)
    for key in ("derivation", "statement", "status"):
        assert [claim.to_json()[key] for claim in again] == [claim.to_json()[key] for claim in kept[0]]
    assert main(["audit", str(paper)]) == 0
    assert "size, exact: n >= ln(1/delta)/a" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("step", {"value": "sqrt(a)"}),
        ("step", {"at": {"h": "a"}}),
        ("step", {"status": "infimum"}),
        ("step", {"at": None}),
        ("size", {"threshold": "1/a"}),
        ("size", {"relation": "<="}),
        ("lead", {"from": "0"}),
        ("lead", {"upper": "1"}),
        ("lead", {"leading": "("}),
    ],
)
def test_an_answer_that_its_certificate_does_not_prove_is_derived_again(kept, paper, name, change):
    path = paper.with_suffix(".certificates") / f"{name}+answer.json"
    record = json.loads(path.read_text())
    record["answer"] |= change
    path.write_text(json.dumps(record))
    found = sb.audit(paper, only=[name], jobs=1)[name]
    assert found.searched and found.to_json()["derivation"] == kept[0][name].to_json()["derivation"]


def test_a_certificate_with_a_further_hypothesis_is_not_believed(kept, paper):
    stronger = sb.optimize("a/h + h", "h", given=["a > 0", "h > 0", "a < 1"], timeout=120)
    (paper.with_suffix(".certificates") / "step.json").write_text(stronger.certificate.dumps())
    assert stronger.value == kept[0]["step"].derivation.value
    assert sb.audit(paper, only=["step"], jobs=1)["step"].searched


def test_a_kept_threshold_is_not_believed_unless_it_is_defined(paper):
    threshold, folder = "ln(1/delta)/a + sqrt(a - 1)", paper.with_suffix(".certificates")
    given = ["a > 0", "0 < delta < 1", f"n >= {threshold}"]
    (folder / "size.json").write_text(
        sb.prove("exp(-n*a) <= delta", given=given, timeout=120).certificate.dumps()
    )
    record = json.loads((folder / "size+answer.json").read_text())
    record["answer"] |= {"status": "sufficient", "threshold": threshold}
    (folder / "size+answer.json").write_text(json.dumps(record))
    assert sb.audit(paper, only=["size"], jobs=1)["size"].derivation.threshold == "ln(1/delta)/a"


def test_a_kept_rate_still_says_that_its_start_may_be_undefined(tmp_path):
    (tmp_path / "p.toml").write_text('claim = [{ id = "a", rate = { formula = "n + sqrt(a)", in = "n" } }]')
    for is_searched in (True, False):
        found = sb.audit(tmp_path / "p.toml", jobs=1, timeout=120)["a"]
        assert found.searched == is_searched and "This holds only where" in found.notes[0]


def test_a_problem_with_no_answer_is_unknown_and_says_why(tmp_path):
    (tmp_path / "p.toml").write_text('claim = [{ id = "a", optimize = { formula = "-x^2", over = "x" } }]')
    found = sb.audit(tmp_path / "p.toml", jobs=1, timeout=120)["a"]
    assert (found.status, found.derivation) == ("unknown", None) and "no lower bound" in found.reason


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ('optimize = { formula = "x^2", over = "y" }', "no variable 'y'"),
        ('optimize = { formula = "x^2" }', "'over' is missing"),
        ('invert = { formula = "x^2", for = "x" }', "'target' is missing"),
        ('rate = { formula = "x*y", in = "x, y" }', "one variable"),
        ('rate = { formula = "x", in = "x", to = 1 }', "oo, 0"),
        ('rate = { formula = "x", in = "x" }\ncited = "a book"', "cannot have 'cited'"),
    ],
)
def test_a_faulty_derivation_is_refused_at_its_line(tmp_path, claim, message):
    (tmp_path / "p.toml").write_text(f'[[claim]]\nid = "a"\n{claim}\n')
    with pytest.raises(sb.InputError, match=message):
        sb.audit(tmp_path / "p.toml")


def test_improving_a_proof_holds_the_constants_of_a_derivation(tmp_path):
    (tmp_path / "p.toml").write_text("""
        let = { c = 5 }
        improve = { minimize = "c", constants = ["c"] }
        claim = [
            { id = "step", statement = "x*(1 - x) <= c" },
            { id = "best", optimize = { formula = "h + (c - 4)/h", over = "h" }, given = ["h > 0"] },
        ]""")
    change = sb.improve(tmp_path / "p.toml", timeout=600).changes["c"]
    assert (change.after, change.held) == ("5", "'best' is a derivation")
