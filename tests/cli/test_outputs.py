"""No command loses a file, and a stream that fails is never taken for a verdict."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import symbounds as sb
from symbounds.render.documents import write_report
from symbounds.render.documents.model import Document, Paragraph

SAMPLES = Path(__file__).parent / "samples"
MANUSCRIPT = "# Audit: my paper\n\nWritten by hand, and checked with symbounds.\n"
TABLE = "a,b,y\n1,2,0\n2,3,0\n-1,-2,1\n-3,-1,1\n"
CLAIMS = '[[claim]]\nid = "square"\nstatement = "x^2 >= 0"\n'
SWEEP = ["eval", "x^2", "x=1..3", "--csv"]
SQUARES = "x,status,value,lower,upper\n1,ok,1,1,1\n2,ok,4,4,4\n3,ok,9,9,9\n"
SPECTRAL = ["eval", "wsss99.thm5.2", "m=1000..2000", "gamma=1", "delta=0.05"]
WRITERS = [
    SWEEP,
    ["check", "x^2 >= 0", "--certificate"],
    ["sharpen", "1 <= c", "--constant", "c", "--certificate"],
    ["audit", "missing.toml", "--report"],
    ["spectrum", "missing.csv", "--report"],
    ["certify", "missing.csv", "--report"],
    ["certify", "missing.csv", "--save"],
]


def shell(line, folder):
    """Runs a command line with its redirections."""
    script = f'"$0" -m symbounds {line}'
    return subprocess.run(["sh", "-c", script, sys.executable], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("name", ["paper.tex", "notes.MD"])
@pytest.mark.parametrize("command", WRITERS)
def test_a_manuscript_is_kept_and_the_work_does_not_start(run, command, name):
    Path(name).write_text(MANUSCRIPT)
    code, out, err = run(*command, name)
    assert (code, out, Path(name).read_text()) == (2, "", MANUSCRIPT)
    assert "--force" in err


@pytest.mark.parametrize("command", WRITERS)
def test_a_read_only_file_is_refused_even_by_force(run, command):
    Path("kept.md").touch(0o444)
    code, _, err = run(*command, "kept.md", "--force")
    assert code == 2 and "read-only" in err


def test_a_manuscript_behind_a_link_is_kept(run):
    Path("paper.tex").write_text(MANUSCRIPT)
    Path("out.csv").symlink_to("paper.tex")
    assert run(*SWEEP, "out.csv").code == 2
    assert run(*SWEEP, "out.csv", "--force").code == 0
    assert Path("paper.tex").read_text() == SQUARES


@pytest.mark.parametrize("name", ["report.md", "report.tex"])
def test_our_own_report_is_replaced_until_someone_edits_it(run, name):
    Path("claims.toml").write_text(CLAIMS)
    report = Path(name)
    report.write_text("\n")
    assert run("audit", "claims.toml", "--report", name).code == 0
    report.write_bytes(report.read_bytes().replace(b"\n", b"\r\n"))
    assert run("audit", "claims.toml", "--report", name).code == 0
    report.write_text(edited := report.read_text().replace("square", "my square"))
    assert (run("audit", "claims.toml", "--report", name).code, report.read_text()) == (2, edited)
    assert run("audit", "claims.toml", "--report", name, "--force").code == 0
    assert report.read_text() != edited


@pytest.mark.parametrize("sample", ["audit.md", "audit.tex", "certify.md", "spectrum.md"])
def test_a_report_of_the_first_release_is_replaced_but_not_a_paper_that_quotes_it(tmp_path, sample):
    old, report = (SAMPLES / f"unsigned-{sample}.txt").read_text(), tmp_path / sample
    document = Document("New", [Paragraph("fresh")])
    report.write_text(old)
    write_report(document, report)
    assert "fresh" in report.read_text()
    report.write_text(MANUSCRIPT + old)
    with pytest.raises(sb.InputError, match="did not write"):
        write_report(document, report)


@pytest.mark.parametrize(
    "name", ["ev.txt", "./ev.txt", "ev.txt/", "sub/../ev.txt", "soft", "hard", "here/ev.txt"]
)
def test_an_input_is_not_overwritten_under_any_name(run, name):
    Path("ev.txt").write_text("600\n400\n")
    Path("sub").mkdir()
    Path("soft").symlink_to("ev.txt")
    Path("here").symlink_to(".")
    os.link("ev.txt", "hard")
    code, _, err = run(*SPECTRAL, "eigenvalues=@ev.txt", "--csv", name, "--force")
    assert (code, Path("ev.txt").read_text()) == (2, "600\n400\n")
    assert "the input 'ev.txt'" in err


@pytest.mark.parametrize(
    "arguments",
    [
        ["audit", "in.md", "--report", "in.md"],
        ["certify", "in.md", "--save", "in.md"],
        ["certify", "other.csv", "--test", "in.md", "--report", "in.md"],
        ["spectrum", "in.md", "--report", "in.md"],
        ["certify", "in.md", "--save", "new.svg", "--plot", "./new.svg"],
    ],
)
def test_no_output_replaces_another_file_of_its_command(run, arguments):
    Path("in.md").write_text(TABLE)
    code, _, err = run(*arguments, "--force")
    assert (code, os.listdir(), Path("in.md").read_text()) == (2, ["in.md"], TABLE)
    assert "would overwrite" in err


def test_the_pictures_of_a_report_do_not_replace_an_input(run):
    data = Path("r-figures/figure-1.svg")
    data.parent.mkdir()
    data.write_text(TABLE)
    assert (run("spectrum", str(data), "--label", "y", "--report", "r.md").code, data.read_text()) == (
        2,
        TABLE,
    )


@pytest.mark.parametrize(
    "line",
    [
        "certify - --label y --save data.csv < data.csv",
        "eval x x=1..3 --csv data.csv >> data.csv",
        "certify data.csv --label y --save /dev/stdout >> data.csv",
    ],
)
def test_a_redirected_stream_counts_as_a_file_of_the_command(tmp_path, line):
    (tmp_path / "data.csv").write_text(TABLE)
    assert (shell(line, tmp_path).returncode, (tmp_path / "data.csv").read_text()) == (2, TABLE)


@pytest.mark.parametrize("target", ["/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/3 3>>"])
def test_an_open_stream_is_appended_to(tmp_path, target):
    (tmp_path / "log").write_text("earlier\n")
    assert shell(f"eval x^2 x=1..3 --csv {target} log", tmp_path).returncode == 0
    assert (tmp_path / "log").read_text() == "earlier\n" + SQUARES


def test_saving_from_python_meets_the_same_check(tmp_path):
    certificate = sb.prove("x^2 >= 0").certificate
    (tmp_path / "paper.tex").write_text(MANUSCRIPT)
    (tmp_path / "kept.json").touch(0o444)
    for name, cause in (
        ("paper.tex", "did not write"),
        ("kept.json", "read-only"),
        ("no/p.json", "no folder"),
    ):
        with pytest.raises(sb.InputError, match=cause):
            certificate.save(tmp_path / name)
    assert (tmp_path / "paper.tex").read_text() == MANUSCRIPT


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("eval pi > /dev/full", 2, "standard output: No space"),
        ("eval pi --digits 20000 --json > /dev/full", 2, "standard output: No space"),
        ("--help > /dev/full", 2, "No space"),
        ("eval x x=1..3 --csv /dev/full", 2, "'/dev/full': No space"),
        ("eval pi >&-", 2, "standard output: it is closed"),
        ("eval pi 1< /dev/null", 2, "standard output"),
        ("eval pi 2>&- <&-", 0, ""),
        ("eval 1+ 2>&-", 2, ""),
        ("eval 1+ 2> /dev/full", 2, ""),
        ("eval pi > /dev/full 2>&1", 2, ""),
    ],
)
def test_a_stream_that_fails_is_neither_a_verdict_nor_a_bug(tmp_path, line, code, message):
    result = shell(line, tmp_path)
    assert result.returncode == code and message in result.stderr
    assert result.stderr.count("\n") == bool(message)


def test_a_pipe_closed_between_two_blocks_of_output_is_no_refutation():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed:
        command = [sys.executable, "-m", "symbounds", "check", "x^2 >= 0", "--explain"]
        result = subprocess.run(command, stdout=closed, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (141, b"")
