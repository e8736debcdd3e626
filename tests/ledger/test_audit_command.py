import json
import shutil
from pathlib import Path

import pytest

from symbounds.cli import main

PAPER = """
    title = "[bold]Notes\\u001b[2J"
    claim = [
        { id = "fine", where = "Lemma 1", statement = "x^2 >= 0" },
        { id = "[red]slip", statement = "0 <= x <= 1", given = "0 <= x <= 2", instead = "Use 2." },
    ]"""


def test_the_starter_passes_its_own_audit(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["init"]) == 0
    assert main(["audit", "."]) == 0
    assert capsys.readouterr().out.endswith("All as expected.\n")


def test_init_overwrites_nothing(tmp_path, capsys):
    (tmp_path / "claims.toml").write_text("mine")
    (tmp_path / "link.toml").symlink_to(tmp_path / "nowhere")
    for target in (tmp_path, tmp_path / "claims.toml", tmp_path / "link.toml"):
        assert main(["init", str(target)]) == 2
        assert "already exists" in capsys.readouterr().err
    assert (tmp_path / "claims.toml").read_text() == "mine" and not (tmp_path / "nowhere").exists()


def test_an_unexpected_verdict_fails_and_the_json_has_its_witness(claims_file, capsys):
    assert main(["audit", str(claims_file(PAPER)), "--json", "--jobs", "1"]) == 1
    answer = json.loads(capsys.readouterr().out)
    fine, slip = answer["claims"]
    assert answer["ok"] is False
    assert {"paper": "paper", "id": "fine", "where": "Lemma 1", "witness": None}.items() <= fine.items()
    assert (slip["status"], slip["expected"], list(slip["witness"])) == ("refuted", "proved", ["x"])


def test_the_listing_puts_errata_first_and_keeps_text_as_text(claims_file, capsys):
    main(["audit", str(claims_file(PAPER)), "--jobs", "1", "--all"])
    out = capsys.readouterr().out
    assert out.index("[red]slip") < out.index("Use 2.") < out.index("fine")
    assert "[bold]Notes" in out and "\x1b" not in out
    assert out.endswith("2 claims: 1 proved, 1 refuted. 1 not as expected.\n")


def test_quiet_shows_only_what_is_not_as_expected_with_its_point(claims_file, capsys):
    assert main(["audit", str(claims_file(PAPER)), "--quiet", "--jobs", "1"]) == 1
    out = capsys.readouterr().out
    assert "[red]slip" in out and "fails at" in out and "x <= 1" in out
    assert "fine" not in out and "Errata" not in out


def test_a_refutation_by_an_undefined_side_says_what_is_undefined(claims_file, capsys):
    path = claims_file('claim = [{ id = "a", statement = "x/x = 1", expect = "refuted" }]')
    main(["audit", str(path), "--jobs", "1"])
    assert "division by zero" in capsys.readouterr().out


SLIPS = """
    slip = [
        { summary = "A typo.", minor = true, claims = "typo" },
        { where = "Section 2", summary = "A square is lost.", outcome = "Put it back.", claims = ["a", "b"] },
    ]
    claim = [
        { id = "typo", where = "(1)", statement = "1 > 5", expect = "refuted", falls = "theorem" },
        { id = "c", where = "(9)", statement = "1 > 4", expect = "refuted", falls = "step" },
        { id = "a", where = "(7)", statement = "1 > 2", expect = "refuted", falls = "remark" },
        { id = "b", where = "Theorem 1", statement = "1 > 3", expect = "refuted", falls = "theorem" },
        { id = "usual", statement = "x/x = 1", expect = "refuted", excused = "Nobody means x = 0." },
        { id = "copy", statement = "2*x = x + x", transcription = true },
    ]"""


def shown(capsys, *arguments):
    main(["audit", *map(str, arguments), "--jobs", "1"])
    return " ".join(capsys.readouterr().out.split())


def in_order(text, *marks):
    places = [text.index(mark) for mark in marks]
    return places == sorted(places)


def test_a_file_leads_with_what_needs_attention_and_leaves_out_what_holds(claims_file, capsys):
    out = shown(capsys, claims_file(PAPER))
    assert in_order(out, "Needs attention", "(expected proved) [red]slip", "fails at x =", "Use 2.", "--all")
    assert "fine" not in out and "What is wrong" not in out and "\x1b" not in out
    assert out.endswith("1 not as expected.")


def test_the_first_screen_of_a_long_file_counts_what_it_leaves_out(claims_file, capsys):
    claims = ", ".join(f'{{ id = "c{n}", statement = "{n} < 0" }}' for n in range(13))
    path = claims_file(f"claim = [{claims}]")
    out = shown(capsys, path)
    assert "c9" in out and "c10" not in out and "And 3 more." in out
    assert "c12" in shown(capsys, path, "--quiet")


def test_slips_are_counted_and_ranked_in_the_place_of_their_claims(claims_file, capsys):
    out = shown(capsys, claims_file(SLIPS))
    assert in_order(out, "3 slips", "as printed", "Section 2: A square is lost. Put it back.", "1 > 4", "(1)")
    assert "5 refuted, 1 of them through no error" in out and "usual" not in out
    assert "1 proved, 1 of them only checking" in out


def test_the_listing_keeps_excused_claims_and_transcriptions_apart(claims_file, capsys):
    out = shown(capsys, claims_file(SLIPS), "--all")
    marks = "A square is lost.", "1 > 2", "1 > 3", "1 > 4", "A typo.", "no error (1)", "Nobody means"
    assert in_order(out, *marks, "Transcription checks", "copy")


def test_the_json_has_the_slips_and_only_those_that_were_checked(claims_file, capsys):
    answer = json.loads(shown(capsys, claims_file(SLIPS), "--json"))
    slips = [(slip["claims"], slip["falls"], slip["where"]) for slip in answer["slips"]]
    assert slips == [
        (["a", "b"], "theorem", "Section 2"),
        (["c"], "step", "(9)"),
        (["typo"], "theorem", "(1)"),
    ]
    assert [claim["id"] for claim in answer["claims"] if claim["excused"]] == ["usual"]
    assert [claim["id"] for claim in answer["claims"] if claim["transcription"]] == ["copy"]
    (slip,) = json.loads(shown(capsys, claims_file(SLIPS), "--json", "--only", "a"))["slips"]
    assert (slip["claims"], slip["falls"]) == (["a"], "remark")


def test_a_slip_whose_claim_turns_out_true_is_not_reported(claims_file, capsys):
    out = shown(capsys, claims_file(SLIPS.replace("1 > 5", "5 > 1")))
    assert "proved (expected refuted) typo" in out and "2 slips" in out and "minor" not in out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('claims = "typo"', 'claims = "typos"', "'typo'"),
        ('claims = "typo"', 'claims = "copy"', "records no mistake"),
        ('claims = "typo"', 'claims = "usual"', "records no mistake"),
        ('claims = "typo"', 'claims = "a"', "already belongs"),
        ('claims = "typo"', "claims = []", "needs 'claims'"),
        ('summary = "A typo.", ', "", "'summary' is missing"),
        ("minor = true", 'minor = "yes"', "true or false"),
        ('expect = "refuted", excused', "excused", 'expect = "refuted"'),
        ("excused", 'falls = "step", excused', "cannot have 'falls'"),
    ],
)
def test_a_faulty_account_of_a_slip_gets_one_message(claims_file, capsys, old, new, message):
    assert main(["audit", str(claims_file(SLIPS.replace(old, new)))]) == 2
    assert message in capsys.readouterr().err


def test_a_name_as_the_view_prints_it_selects_one_claim_of_one_file(claims_file, capsys):
    paths = [str(claims_file(PAPER, name)) for name in ("one.toml", "two.toml")]
    main(["audit", *paths, "--jobs", "1"])
    assert "two:[red]slip" in capsys.readouterr().out
    main(["audit", *paths, "--only", "two:[red]slip", "--json"])
    claims = json.loads(capsys.readouterr().out)["claims"]
    assert [(claim["paper"], claim["id"]) for claim in claims] == [("two", "[red]slip")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([""], "is empty"),
        (["wss99"], "'wsss99'"),
        (["papr.toml"], "'paper.toml'"),
        (["paper"], "'paper.toml'"),
        (["."], "no file 'claims.toml'"),
        (["paper.toml", "--only", "fin"], "'fine'"),
        (["paper.toml", "--jobs", "0"], "jobs"),
        (["paper.toml", "--timeout", "nan"], "timeout"),
    ],
)
def test_a_bad_argument_gets_one_message(claims_file, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(claims_file(PAPER).parent)
    assert main(["audit", *arguments]) == 2
    captured = capsys.readouterr()
    assert message in captured.err and captured.out == ""


def test_the_ucb1_example_holds_and_finds_its_constants(tmp_path, capsys):
    example = shutil.copy(Path(__file__).parents[2] / "examples" / "ucb1.toml", tmp_path)
    assert main(["audit", str(example), "--json"]) == 0
    claims = json.loads(capsys.readouterr().out)["claims"]
    best = {c["sharpest"]["constant"]: float(c["sharpest"]["proved_at"]) for c in claims if c["sharpest"]}
    assert best == pytest.approx({"bonus": 2, "warmup": 8, "factor": 32**0.5}, rel=1e-5)
    assert [claim["id"] for claim in claims if claim["status"] == "cited" or claim["assumes"]] == []


def test_a_narrow_terminal_breaks_a_long_product_between_its_factors(claims_file, monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "60")
    factors = ["exp(1234.56789)", "exp(2345.67891)", "exp(3456.78912)", "exp(4567.89123)"]
    main(
        [
            "audit",
            str(claims_file(f'claim = [{{ id = "a", statement = "{"*".join(factors)} > 0" }}]')),
            "--jobs",
            "1",
            "--all",
        ]
    )
    assert set(factors) <= set(capsys.readouterr().out.split())
