import re
from html import unescape

import pytest

import symbounds as sb
from symbounds.cli import main
from symbounds.render.documents import html, markdown, terminal, write_report
from symbounds.render.documents.model import Code, Display, Document, Fields, Formula, Math, Status, lines

CLAIMS = """
[let]
c = 1

[[claim]]
id = "wrong"
statement = "f(x) >= c"
let = { c = 7, "f(t)" = "t^2 + 3" }
expect = "refuted"
corrected_by = "right"

[[claim]]
id = "right"
statement = "x^2 + 3 >= c"
let = { c = "5/2" }

[[claim]]
id = "unexpected"
statement = "c <= 1"
let = { c = 1.25 }
"""
WRONG, RIGHT, UNEXPECTED = "c = 7; f(t) = t^2 + 3", "c = 5/2", "c = 1.25"


def words(text):
    return set(re.findall(r"[A-Za-z]{4,}", text))


@pytest.fixture(scope="module")
def claims(tmp_path_factory):
    path = tmp_path_factory.mktemp("paper") / "paper.toml"
    path.write_text(CLAIMS)
    return path


@pytest.mark.parametrize(
    ("flags", "definitions"),
    [([], [WRONG, UNEXPECTED]), (["--all"], [WRONG, RIGHT, RIGHT, UNEXPECTED]), (["--quiet"], [UNEXPECTED])],
)
def test_a_claim_is_listed_with_its_own_definitions(claims, capsys, flags, definitions):
    assert main(["audit", str(claims), "--jobs", "1", *flags]) == 1
    out = " ".join(capsys.readouterr().out.split())
    assert all(out.count(f"with {text}") >= definitions.count(text) for text in definitions)


def test_a_claim_is_reported_with_its_own_definitions(claims):
    report = claims.with_suffix(".md")
    assert main(["audit", str(claims), "--jobs", "1", "--report", str(report)]) == 1
    text = report.read_text(encoding="utf-8")
    for written, definitions in [("f(x) >= c", WRONG), ("x^2 + 3 >= c", RIGHT), ("c <= 1", UNEXPECTED)]:
        assert f"- **written:** `{written}`\n- **with:** `{definitions}`\n" in text


@pytest.mark.parametrize(
    ("command", "make"),
    [
        ("check x^2>=x", lambda: sb.prove("x^2>=x")),
        ("constants", sb.constants),
        (
            "eval test-set n=100 k=3 delta=0.05",
            lambda: sb.bound("test-set").evaluate(n=100, k=3, delta="0.05"),
        ),
        (
            "improve wsss99.thm4.4 m=100 U=10 delta=0.05",
            lambda: sb.bound("wsss99.thm4.4").improve(m=100, U=10, delta="0.05"),
        ),
    ],
)
def test_jupyter_says_all_that_the_terminal_says(capsys, command, make):
    main(command.split())
    assert words(capsys.readouterr().out) <= words(make()._repr_markdown_())


def test_the_terminal_shows_a_formula_without_typesetting_it(capsys):
    formula = Formula("x^2", lambda: pytest.fail("It was typeset."))
    terminal.show([Display(formula), Fields([("both", lines([formula, "", formula]))])])
    assert capsys.readouterr().out == "x^2\n  both  x^2\n        x^2\n"


def test_each_format_typesets_a_formula_and_breaks_a_field_into_lines(tmp_path):
    blocks = [Fields([("two", lines([Formula("x^2", lambda: Math("x^{2}")), Code("y")]))])]
    write_report(Document("Title", blocks), tmp_path / "report.tex")
    assert r"\fit{$x^{2}$}\newline \texttt{y}" in (tmp_path / "report.tex").read_text()
    assert markdown.fragment(blocks) == "- **two:**\n  - $x^{2}$\n  - `y`\n"
    assert "</math></span><br><code>y</code>" in html.fragment(blocks)


def test_markdown_joins_the_pieces_of_a_formula_that_stands_beside_text():
    line = Display([Status("proved"), " ", Math("a"), Math("< b")])
    assert markdown.fragment([line]) == "**proved** $a < b$\n"


def test_a_bound_is_called_unreviewed_exactly_if_it_rests_on_an_argument_of_this_project():
    result = sb.certify([[1, 2], [-2, -1]] * 50, [1, -1] * 50)
    listed = re.search(r"<li>([^<]*): these rest on", unescape(result._repr_html_()))[1].split(", ")
    evaluated = [row for row in result.to_json()["bounds"] if row["value"]]
    assert listed == [row["name"] for row in evaluated if "peer-reviewed" in " ".join(row["rests_on"])]
    assert "ep99.sec4.1" in listed and "compression" not in listed
