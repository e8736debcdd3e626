"""The command, what it keeps between runs, and its reports."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import symbounds as sb
from symbounds.ledger import claim_tests

PAPER = r"""
\[ x + x = 2x \]
\[ \frac{y}{y} = 1 \]
\[ R \le 2T \]
% symbounds: check
\begin{align}\label{square}
  (a + b)^2 &= a^2 + 2ab + b^2 \\
            &\le a^2 + b^2
\end{align}
"""
STATUSES = ["proved", "conditional", "open", "proved", "refuted"]


def kept():
    return {path.name: path.read_bytes() for path in Path("paper.certificates").iterdir()}


def test_a_second_run_searches_only_for_what_changed_though_every_line_has_moved(audit):
    first = audit(PAPER)
    files = kept()
    second = audit("A new paragraph.\n\n" + PAPER)
    assert [(link.status, link.searched) for link in first] == [(status, True) for status in STATUSES]
    assert [(link.status, link.searched) for link in second] == [(status, False) for status in STATUSES]
    assert [(link.added, link.witness) for link in second] == [(link.added, link.witness) for link in first]
    assert kept() == files
    third = audit(PAPER.replace("2T", "3T"))
    assert [link.line for link in third if link.searched] == [3]
    assert len(kept()) == len(files)
    assert all(link.searched for link in audit(PAPER, search=True))


def test_a_kept_proof_of_something_else_is_not_believed(audit):
    audit(r"\[ R \le 2T \]")
    [path] = [name for name in kept() if "+" not in name]
    sb.prove("R <= 2*T", given="R <= 2*T").certificate.save(Path("paper.certificates", path))
    assert audit(r"\[ R \le 2T \]").claims[0].status == "open"


def test_a_kept_folder_that_is_a_link_is_neither_read_nor_changed(audit):
    audit(PAPER)
    os.rename("paper.certificates", "elsewhere")
    os.symlink("elsewhere", "paper.certificates")
    files = kept()
    result = audit(r"\[ x + x = 2x \]")
    assert (result.claims[0].searched, kept()) == (True, files)
    assert "not kept" in result.notes[0]


@pytest.mark.parametrize(
    "name", ["paper.tex:5", "paper.tex:7", "./paper.tex:6:13", "paper.tex:4-90", "square"]
)
def test_only_takes_any_line_of_a_display_or_its_label(audit, name):
    assert [link.line for link in audit(PAPER, only=[name])] == [6, 7]


def test_only_leaves_the_other_certificates_and_failures_alone(audit):
    audit(PAPER)
    files = kept()
    assert audit(PAPER + "% symbounds: check", only="paper.tex:1").ok
    assert kept() == files


@pytest.mark.parametrize(
    ("name", "cause"),
    [("paper.tex:40", "nearest starts at line 5"), ("papr.tex:1", "mean 'paper.tex'"), ("7", "FILE:LINE")],
)
def test_only_says_why_it_finds_no_display(audit, name, cause):
    with pytest.raises(sb.InputError, match=cause):
        audit(PAPER, only=[name])


def test_the_output_leads_with_what_fails_and_suggests_comments(paper, run):
    code, out, _ = run(paper(PAPER, "draft/paper.tex"))
    assert code == 1
    assert out.splitlines()[:3] == [
        "draft/paper.tex:7:14: refuted",
        r"  source    &\le a^2 + b^2",
        "  read as   a^2 + 2*a*b + b^2 <= a^2 + b^2",
    ]
    assert "% symbounds: given y > 0; check\n" in out
    assert "% symbounds: given ...; check\n" in out
    assert out.splitlines()[-1].startswith("5 links: 2 proved, 1 conditional, 1 open, 1 refuted.")
    assert "conditional\n" not in run("draft/paper.tex", "--quiet")[1]


def test_json_places_each_link_and_each_display_without_one(paper, run):
    code, out, _ = run(paper("\\[ x = x \\]\n\\[ x^2 \\]\n\\input{missing}"), "--json")
    answer = json.loads(out)
    places = [(c["file"], c["line"], c["column"], c["status"]) for c in answer["claims"]]
    assert places == [("paper.tex", 1, 6, "proved"), ("paper.tex", 2, 1, "unread")]
    assert (code, answer["ok"], [problem["line"] for problem in answer["problems"]]) == (0, True, [3])


def test_root_widens_what_may_be_read(paper, run):
    paper(r"\[ x = x \]", "shared.tex")
    name = paper(r"\input{../shared}", "draft/paper.tex")
    assert sb.audit(name).claims == ()
    assert "shared.tex:1:6: proved" in run(name, "--root", ".")[1]
    assert run("ep99", "--root", ".")[0] == run("ep99", name)[0] == 2


def test_a_report_never_replaces_a_source(paper, run):
    paper(r"\[ x = x \]", "part.tex")
    code, _, error = run(paper(r"\input{part}"), "--report", "part.tex", "--force")
    assert (code, Path("part.tex").read_text()) == (2, r"\[ x = x \]")
    assert "a source of the manuscript" in error


def test_the_html_report_typesets_the_source_and_keeps_it_text(paper, run, tmp_path):
    name = paper(r"""
        \[ \binom{n}{k} \lesssim n^k \]
        \[ x \approx \text{<script>alert(1)</script>} \]
        \[ x \approx \href{https://example.org}{y} + \style{color:red}{z} + \text{&#60;b&#62;} \]
    """)
    run(str(tmp_path / name), "--report", "audit.html")
    page = Path("audit.html").read_text(encoding="utf-8").partition("<body>")[2]
    assert "<mfrac linethickness=" in page
    assert "≲" in page
    for unwanted in ("<script", "<b>", 'href="http', 'style="color', str(tmp_path)):
        assert unwanted not in page


def test_the_markdown_report_leads_with_what_fails(paper, run):
    run(paper("\\[ x = x \\]\n% symbounds: check\n\\[ x \\lesssim y \\]"), "--report", "audit.md")
    headings = [line for line in Path("audit.md").read_text().splitlines() if line.startswith("## ")]
    assert headings == ["## Marked check and not proved: 1 link", "## paper.tex"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_report_compiles_whatever_the_source_holds(paper, run):
    run(paper("\\[ \\frac{y}{y} = 1 \\]\n\\[ x \\approx \\undefined^a^b \\]"), "--report", "audit.tex")
    subprocess.run(["pdflatex", "-halt-on-error", "audit.tex"], check=True, capture_output=True, input=b"")


def test_each_link_is_a_pytest_case_and_so_is_a_check_that_marks_none(paper):
    test = claim_tests(paper("\\[ x := 1 \\]\n% symbounds: check\n\\[ x \\lesssim y \\]\n% symbounds: check"))
    passing, failing, idle = test.pytestmark[0].args[1]
    test(passing)
    with pytest.raises(pytest.fail.Exception, match=r"paper.tex:3:6 is unread, not proved"):
        test(failing)
    with pytest.raises(pytest.fail.Exception, match="marks no link"):
        test(idle)


def test_an_audit_and_its_links_show_in_a_notebook(audit):
    result = audit("\\[ \\frac{y}{y} = 1 \\]")
    assert "conditional" in result._repr_html_()
    assert "given y &gt; 0" in result["paper.tex:1"]._repr_html_()
