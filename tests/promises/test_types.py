"""What editors, type checkers and installers see of the package."""

import ast
from pathlib import Path

import pytest

import symbounds as sb

ROOT = Path(__file__).parents[2]
PROGRAM = """\
import symbounds as sb
from symbounds import Verdict

verdict: Verdict = sb.prove("x^2 >= 0", timeout=1)
sb.prove("x^2 >= 0", time_out=1)  # wrong
verdict.stats  # wrong
sb.proof  # wrong
count: int = sb.enclose("ln(2)")  # wrong
"""


def test_type_checkers_are_shown_the_names_that_load_at_run_time():
    nodes = ast.walk(ast.parse(Path(sb.__file__).read_text(encoding="utf-8")))
    shown = {
        alias.asname: node.module.removeprefix("symbounds.")
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module.startswith("symbounds.")
        for alias in node.names
    }
    assert shown == sb._HOMES


def test_mypy_finds_the_mistakes_in_a_users_program_and_no_others(monkeypatch):
    mypy = pytest.importorskip("mypy.api")
    monkeypatch.chdir(ROOT)  # for the project's settings, and its cache
    output, _, _ = mypy.run(["--follow-imports=silent", "-c", PROGRAM])
    found = {int(line.split(":")[1]) for line in output.splitlines() if ": error:" in line}
    assert found == {n for n, line in enumerate(PROGRAM.splitlines(), 1) if line.endswith("# wrong")}, output
