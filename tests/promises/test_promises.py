"""Programs written against a release keep working, and the files that it wrote still open whole."""

import json
import re
import runpy
import shutil
from pathlib import Path

import pytest

import symbounds as sb

HERE = Path(__file__).parent
RECORD = runpy.run_path(str(HERE / "record.py"))
RELEASES = sorted(path.parent for path in HERE.glob("*/readings.json"))
assert RELEASES


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def readings(request, tmp_path, monkeypatch):
    """What a release made of its own files, a copy of which is now the working folder."""
    monkeypatch.chdir(shutil.copytree(request.param / "files", tmp_path / "files"))
    return json.loads((request.param / "readings.json").read_text(encoding="utf-8"))


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def strengthened(line):
    """A verdict may rise from tested or cited to proved."""
    return re.sub(r" is (tested|cited)$", " is proved", line)


@pytest.mark.parametrize("part", RECORD["INTERFACE"])
def test_all_that_a_release_offered_is_still_offered(part):
    offered = RECORD["offered"](part)
    for release in RELEASES:
        promised = (release / f"{part}.txt").read_text(encoding="utf-8").splitlines()
        assert promised
        broken = [line for line in promised if line not in offered and strengthened(line) not in offered]
        assert not broken, f"promised by {release.name}, and no longer true:\n" + "\n".join(broken)


def test_stored_certificates_and_classifiers_give_the_answers_that_they_gave(readings):
    assert {line: RECORD["reading"](line) for line in readings["commands"]} == readings["commands"]


def test_a_stored_claims_file_is_audited_from_its_kept_folder_with_no_search(readings, monkeypatch, request):
    # A later release tries each unknown again. All else that is kept must serve as it is.
    release = request.node.callspec.params["readings"].name
    monkeypatch.setattr("symbounds.ledger.jobs._release", lambda: release)
    kept = contents("paper.certificates")
    audit = sb.audit("paper.toml", jobs=1)
    assert RECORD["findings"](audit) == readings["audit"]
    assert [claim.id for claim in audit if claim.searched] == []
    assert contents("paper.certificates") == kept


def test_a_new_required_parameter_or_a_changed_default_breaks_a_promise_and_a_new_option_does_not():
    def lost(function):
        return set(RECORD["parameters"]("f", lambda x, *, n=1: 0)) - set(RECORD["parameters"]("f", function))

    assert not lost(lambda x, n=1, *, new=None: 0)
    assert lost(lambda x, *, n=1, new: 0) == {"f requires (x)"}
    assert lost(lambda x, *, n=2: 0) == {"f defaults to n=1"}
    assert lost(lambda *, x, n=1: 0) == {"f takes x at place 0"}
