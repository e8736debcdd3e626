import textwrap

import pytest

import symbounds as sb
from symbounds.cli import main

PATIENT = 120  # seconds: every search in these tests ends by itself


@pytest.fixture
def paper(tmp_path, monkeypatch):
    """Writes a source into the working folder, again at the same path if called again."""
    monkeypatch.chdir(tmp_path)

    def write(text, name="paper.tex"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return name

    return write


@pytest.fixture
def audit(paper):
    return lambda text, **options: sb.audit(paper(text), jobs=1, timeout=PATIENT, **options)


@pytest.fixture
def run(capsys):
    """The exit code, the output and the errors of `symbounds audit`."""

    def run(*arguments):
        code = main(["audit", *arguments, "--jobs", "1", "--timeout", str(PATIENT)])
        return code, *capsys.readouterr()

    return run
