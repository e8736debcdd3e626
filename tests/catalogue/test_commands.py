import json
import shlex

import pytest

from symbounds.cli import main

THM_5_2 = "wsss99.thm5.2 m=10^6 gamma=0.1 delta=0.05 eigenvalues=0.6*m,0.4*m"


@pytest.fixture
def run(capsys):
    def run(line):
        code = main(shlex.split(line))
        captured = capsys.readouterr()
        return code, json.loads(captured.out) if "--json" in line else captured.out + captured.err

    return run


def test_constants_prints_the_chain(run):
    code, answer = run("constants --json")
    assert code == 0
    assert {name: link["rounded"] for name, link in answer["constants"].items()} == {
        "c": "172.66",
        "a": "11051",
        "threshold": "1382",
    }
    assert answer["constants"]["a"]["value"] == {"lower": "11050.24", "upper": "11050.24"}
    assert "drops a square" in " ".join(run("constants")[1].split())
    assert "C = 3 is an assumption" in run("constants C=3")[1]


def test_bounds_lists_every_entry_and_shows_one(run):
    listed = {entry["name"]: entry for entry in run("bounds --json")[1]["bounds"]}
    assert len(listed) == 41
    assert listed["wsss99.thm4.4"]["inputs"] == ["m", "U", "delta"]
    assert listed["wsss99.thm5.2"]["inputs"] == ["m", "gamma", "delta", "eigenvalues", "a"]
    assert "3.08" in listed["wsss99.thm4.4"]["formula"]
    assert all(name in run("bounds")[1] for name in ("improved.vgamma-empirical", "test-set"))
    assert all(word in run("bounds wsss99.thm5.2")[1] for word in ("k* >= 2", "a = 11051", r"\frac"))


def test_eval_gives_a_bound_with_its_checks(run):
    code, answer = run(f"eval {THM_5_2} --json")
    assert (code, answer["status"], answer["details"]["k_star"]) == (0, "ok", 2)
    assert all(check["holds"] is True for check in answer["checks"])
    assert "not peer-reviewed" in " ".join(run(f"eval {THM_5_2}")[1].split())


def test_eval_exits_with_1_at_a_failed_hypothesis(run):
    code, answer = run("eval wsss99.thm4.4 m=10 U=200 delta=0.05 --json")
    assert (code, answer["status"], answer["value"]) == (1, "hypothesis-failed", None)
    code, shown = run("eval wsss99.thm4.4 m=10 U=200 delta=0.05 --as-printed")
    assert code == 1
    assert "no bound  -475.78" in shown


def test_eval_reads_eigenvalues_from_a_file(run, tmp_path):
    (tmp_path / "values.txt").write_text("400000\n600000\n")
    from_file = THM_5_2.replace("0.6*m,0.4*m", f"@{tmp_path / 'values.txt'}")
    assert run(f"eval {from_file} --json")[1]["value"] == run(f"eval {THM_5_2} --json")[1]["value"]


def test_solve_prints_the_answer_or_exits_with_1(run):
    code, answer = run("solve test-set --for n --target 0.01 k=0 delta=0.05 --json")
    assert (code, answer["status"], answer["value"]) == (0, "ok", {"lower": "299", "upper": "299"})
    assert "least m" in run('solve "1/m" --for m --int m --given "m >= 1" --target 0.01')[1]
    code, shown = run("solve test-set --for k --target 0.001 n=10 delta=0.05")
    assert code == 1
    assert "cannot be reached" in shown


def test_improve_prints_one_table(run):
    code, answer = run(f"improve {THM_5_2} --json")
    assert (code, answer["steps"][0]["step"], answer["best"]["step"]) == (0, "as printed", "u from Theorem G")
    assert "ASSUMPTION" in run(f"improve {THM_5_2} C=3")[1]
    assert "No improvement" in run("improve test-set n=50 k=7 delta=0.025")[1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bounds wsss99.thm9", "Did you mean"),
        ("constants scael=2", "Did you mean 'scale'"),
        ("constants c=ln(0)", "undefined"),
        ("improve wsss99.thm4.4 m=10", "needs 'U'"),
        ("solve wsss99.thm4.4 --for m U=10 delta=0.05", "--target"),
        ("solve test-set --for n --target 0.1 k=0 delta=0.05 --int n", "apply to formulas"),
    ],
)
def test_bad_input_exits_with_2(run, line, message):
    code, shown = run(line)
    assert code == 2
    assert message in shown
