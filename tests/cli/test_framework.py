"""What holds for every command: help, flags, exit codes, and behaving well in a pipeline."""

import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from symbounds.cli.commands import COMMANDS
from symbounds.cli.progress import progress
from symbounds.render.documents import terminal
from symbounds.render.documents.model import Fields, Paragraph, Table, headline

PROGRAM = [sys.executable, "-m", "symbounds"]


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_json_and_help_with_an_example(run, name):
    code, out, _ = run(name, "--help")
    assert code == 0 and "--json" in out
    assert f"symbounds {name}" in out.partition("Example")[2]
    assert name in run().out


def test_json_may_stand_before_the_command(run):
    assert run("--json", "eval", "-1/4").json["value"] == {"lower": "-0.25", "upper": "-0.25"}


def test_the_version_is_the_installed_one(run):
    assert run("--version") == (0, f"symbounds {version('symbounds')}\n", "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chek"], "Did you mean 'check'?"),
        (["prove", "x > 0"], "Did you mean 'check'?"),
        (["eval", "1", "--digit", "5"], "Did you mean '--digits'?"),
        (["eval", "1", "-digits", "5"], "Did you mean '--digits'?"),
        (["check", "x > 0", "--given"], "--given needs a value"),
        (["check", "x > 0", "--given", "--json"], "--given needs a value"),
        (["check", "x", "=", "1"], "in quotes"),
        (["check", "x > 0", "--timeout", "nan"], "positive number of seconds"),
        (["check"], "CLAIM"),
        (["audit", "--report", "a.md", "--report", "a.tex"], "--report is given twice"),
        (["sharpen", "x < c"], "--constant"),
        (["eval", "1", "--digits", "many", "--json"], "'many'"),
    ],
)
def test_a_bad_command_line_gets_one_message_and_exit_code_2(run, arguments, cause):
    code, out, err = run(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize(
    "arguments",
    [
        ["-2^2", "--json"],
        ["--json", "-x", "x=4"],
        ["-h^2", "--digits=5", "h=-2", "--json"],
        ["--json", "--", "--x", "x=-4"],
        ["--let", "a=-4", "-abs(a)", "--json"],
    ],
)
def test_a_formula_may_start_with_a_minus_sign(run, arguments):
    assert run("eval", *arguments).json["value"] == {"lower": "-4", "upper": "-4"}


@pytest.mark.parametrize(
    ("failure", "code"), [(KeyboardInterrupt, 130), (MemoryError, 2), (ZeroDivisionError, 70)]
)
def test_an_interruption_or_a_crash_is_never_taken_for_a_verdict(run, monkeypatch, failure, code):
    def fail(*arguments):
        raise failure

    monkeypatch.setattr("symbounds.cli.eval.calculate", fail)
    outcome = run("eval", "1")
    assert (outcome.code, outcome.out) == (code, "")
    assert ("Traceback" in outcome.err) == (code == 70)


def test_a_closed_pipe_ends_the_program_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed_pipe:
        result = subprocess.run([*PROGRAM, "eval", "pi"], stdout=closed_pipe, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (141, b"")


def test_an_ascii_terminal_gets_escapes_and_no_colour():
    environment = os.environ | {"PYTHONIOENCODING": "ascii", "FORCE_COLOR": "1"}
    result = subprocess.run(
        [*PROGRAM, "eval", "1/δ", "δ=3", "--digits", "3"], capture_output=True, env=environment
    )
    assert result.stdout.decode("ascii").split("\n")[:2] == [r"1/\u03b4  at \u03b4 = 3", "  ~ 0.333"]


def test_evaluating_a_formula_loads_no_heavy_package():
    script = "import sys; from symbounds.cli import main; main(['eval', 'ln(2)']); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "flint" in modules
    assert not {"sympy", "numpy", "scipy", "mpmath", "matplotlib"} & set(modules)


def test_user_text_is_neither_markup_nor_a_control_sequence(capsys):
    nasty = "[bold]a[/bold] :smile: \x1b[2J"
    table = Table([nasty], [[nasty]])
    terminal.show([Paragraph(nasty), table, headline("proved", nasty), Fields([("label", nasty)])])
    assert capsys.readouterr().out.count(r"[bold]a[/bold] :smile: \x1b[2J") == 5


def test_progress_is_silent_off_a_terminal(capsys):
    with progress("Working", 2) as done:
        done(1)
    assert capsys.readouterr() == ("", "")
