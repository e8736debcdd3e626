import json
import math
import re
from html import unescape

import pytest

import symbounds as sb
from symbounds.cli import main
from symbounds.render.plots.counterexamples import counterexample_picture

NOTE = r"<i>50% of $x_1$ & \emph{more}</i>"
CLAIMS = f"""
title = '{NOTE}'

[[claim]]
id = "tangent"
statement = "ln(1 + x) <= x"
given = ["x > -1"]

[[claim]]
id = "square #1"
where = '{NOTE}'
statement = "0 <= x^2 <= x"
given = ["x >= 0"]
expect = "refuted"
note = '{NOTE}'
falls = "hypothesis"
corrected_by = "square"

[[claim]]
id = "square"
statement = "x^2 <= c*x"
given = ["0 <= x <= 1"]
let = {{ c = 3 }}
sharpen = "c"

[[claim]]
id = "long"
cited = "a source"
statement = "{" + ".join(f"δ_{i}^2" for i in range(40))} >= -{"9" * 2000}"

[[claim]]
id = "deep"
cited = "a source"
statement = "{"1/(1 + " * 90}1{")" * 90} > 0"

[[claim]]
id = "wide"
cited = "a source"
statement = "{"W" * 60}^2 >= 0"
given = ["{" < ".join(["W" * 60, *[f"{'W' * 60}{i}" for i in range(40)]])}"]

[[claim]]
id = "prose"
text = '{NOTE}'
cited = "Euler"
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    (folder / "paper.toml").write_text(CLAIMS, encoding="utf-8")

    def write(suffix):
        path = folder / f"report{suffix}"
        assert main(["audit", str(folder / "paper.toml"), "--jobs", "1", "--report", str(path)]) == 0
        return path

    return write


@pytest.mark.parametrize("suffix", [".html", ".md", ".tex"])
def test_the_first_screen_is_followed_by_errata_constants_and_proofs(report, suffix):
    text = report(suffix).read_text(encoding="utf-8")
    marks = [
        "What is wrong",
        "and not checked",
        "Errata",
        "Slip 1",
        "along x",
        "Limits of the arguments",
        "Other claims",
        "tangent",
    ]
    places = [text.index(mark) for mark in marks]
    assert places == sorted(places)
    assert NOTE not in text


def test_the_page_holds_the_plot_the_proof_and_the_authors_words(report):
    path = report(".html")
    page = path.read_text(encoding="utf-8")
    text = unescape(re.sub("<[^>]*>", "", page))
    proof = sb.audit(path.with_name("paper.toml"))["tangent"].verdict.explain()
    assert page.count("<img") == 1 and proof in text and NOTE in text
    links = re.findall('href="#(.*?)"', page)
    assert len(set(links)) == 2 and set(links) <= set(re.findall(' id="(.*?)"', page))


def test_the_pictures_of_a_markdown_report_are_beside_it(report):
    path = report(".md")
    (picture,) = re.findall(r"!\[\]\((.*?)\)", path.read_text(encoding="utf-8"))
    assert b"<svg" in (path.parent / picture).read_bytes()


def test_the_latex_report_compiles_with_nothing_off_the_page(report, typeset_pdf):
    log = typeset_pdf(report(".tex")).with_suffix(".log").read_text(errors="replace")
    assert "Overfull" not in log


def test_the_latex_report_is_also_an_appendix(report, typeset_pdf):
    paper = report(".tex").with_name("main.tex")
    packages = re.findall(r"(?m)^\\usepackage.*", report(".tex").read_text(encoding="utf-8"))
    body = r"\begin{document}Text\appendix\input{report}\typeout{THE PAPER GOES ON}\end{document}"
    paper.write_text("\n".join([r"\documentclass{article}", *packages, body]))
    log = typeset_pdf(paper).with_suffix(".log").read_text(errors="replace")
    assert "figure-1.pdf" in log and "THE PAPER GOES ON" in log


def test_the_report_of_a_bundled_paper_compiles(tmp_path, typeset_pdf, capsys):
    assert main(["audit", "ep99", "--json", "--report", str(tmp_path / "ep99.tex")]) == 0
    refuted = [
        claim for claim in json.loads(capsys.readouterr().out)["claims"] if claim["status"] == "refuted"
    ]
    assert len(list(tmp_path.glob("ep99-figures/*.pdf"))) == len(refuted)
    assert typeset_pdf(tmp_path / "ep99.tex").exists()


def test_a_bad_suffix_is_refused_before_the_audit(capsys):
    assert main(["audit", "no-such-ledger", "--report", "audit.docx"]) == 2
    assert ".html, .md or .tex" in capsys.readouterr().err


def curves(claim, **options):
    """The points of the left side, the right side and their difference."""
    sides, gap = counterexample_picture(sb.prove(claim, **options)).figure.axes
    lines = [line for line in (*sides.lines, *gap.lines) if line.get_label().endswith("side")]
    return [{x: y for x, y in line.get_xydata() if not math.isnan(y)} for line in lines]


def test_a_plot_shows_both_sides_only_where_the_hypotheses_hold():
    left, right, _ = curves("sqrt(x) <= x", given=["1/10 <= x"])
    assert len(left) > 50 and min(left) >= 0.1
    assert left == pytest.approx({x: math.sqrt(x) for x in left})
    assert right == pytest.approx({x: x for x in left})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["λ_2", "größe", "日", "k_star", "x'", "a_b_c", "_x", "Upsilon"])
def test_any_name_can_label_an_axis(name, tmp_path):
    figure = counterexample_picture(sb.prove(f"{name} >= 1")).figure
    figure.savefig(tmp_path / "picture.svg")
    assert figure.axes[0].get_xlabel()


def test_an_integer_is_plotted_at_integers():
    left, right, _ = curves("n^2 <= 2^n", given=["n >= 0"], integers=["n"])
    assert left == {n: n**2 for n in range(12)} and right == {n: 2**n for n in range(12)}


def test_a_gap_too_small_for_floats_is_drawn_with_its_true_sign():
    *_, gap = curves("1 + x^2/10^25 <= 1", given=["x >= 1"])
    assert gap == pytest.approx({x: x**2 / 1e25 for x in gap}, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("claim", "given"),
    [("ln(x) <= 1000", "x >= 1"), ("ln(x) >= -1000", "x > 0"), ("x/x = 1", "x >= 0"), ("x < 0", "x = 3")],
)
def test_an_extreme_or_lonely_counterexample_is_still_drawn(claim, given, tmp_path):
    figure = counterexample_picture(sb.prove(claim, given=given)).figure
    figure.savefig(tmp_path / "picture.svg")
    assert any(math.isfinite(x + y) for x, y in figure.axes[0].lines[0].get_xydata())


def test_names_in_different_claims_of_a_report_are_typeset_apart(tmp_path):
    claims = tmp_path / "paper.toml"
    claims.write_text(
        '[[claim]]\nid = "a"\nstatement = "x1^2 >= 0"\n[[claim]]\nid = "b"\nstatement = "x_1^2 >= 0"\n'
    )
    assert main(["audit", str(claims), "--jobs", "1", "--report", str(tmp_path / "report.tex")]) == 0
    report = (tmp_path / "report.tex").read_text(encoding="utf-8")
    assert r"\mathtt{x1}" in report and "x_{1}^{2}" in report
