"""Deep in a chain of claims, a kept certificate names its lemma instead of holding the proof."""

from functools import partial

import pytest

import symbounds as sb
from symbounds.ledger import jobs

audit = partial(sb.audit, jobs=1, timeout=2)
LAST = "c7"


@pytest.fixture(autouse=True)
def shallow(monkeypatch):
    monkeypatch.setattr(jobs, "MAX_HELD_DEPTH", 2)


def chain(first='hints.instances = [{ of = "law 1", at = { i = 0 } }]'):
    text = 'sequences = ["s"]\nlaws = [{ statement = "s(i + 1) <= s(i)" }]\n'
    for i in range(8):
        how = f'uses = "c{i - 1}"\nhints.instances = [{{ of = "law 1", at = {{ i = {i} }} }}]' if i else first
        text += f'[[claim]]\nid = "c{i}"\nstatement = "s({i} + 1) <= s(0)"\n{how}\n'
    return text


def kept(path, name):
    return path.with_suffix(".certificates") / f"{name}.json"


def alone(finding):
    return sb.verify(sb.Certificate.loads(finding.verdict.certificate.dumps()))


@pytest.mark.parametrize("cores", [1, 2])
def test_the_finding_stands_alone_and_the_kept_file_says_what_it_assumes(claims_file, cores):
    path = claims_file(chain())
    for searched in (True, False):
        last = audit(path, jobs=cores, timeout=20)[LAST]
        assert (last.status, last.assumes, last.searched) == ("proved", (), searched)
        assert (alone(last).status, alone(last).assumes) == ("proved", ())
    assert sb.verify(kept(path, LAST)).assumes == ("c6",)
    assert kept(path, LAST).stat().st_size < 1.1 * kept(path, "c3").stat().st_size


def test_a_citation_at_the_start_is_listed_at_the_end(claims_file):
    path = claims_file(chain('cited = "folklore"'))
    for last in (audit(path)[LAST], audit(path)[LAST]):
        assert last.status == "proved" and last.assumes == alone(last).assumes == ("c0",)


def test_a_lost_lemma_is_found_again_and_the_rest_replays(claims_file):
    path = claims_file(chain())
    audit(path)
    kept(path, "c5").unlink()
    result = audit(path)
    assert result.ok and [claim.id for claim in result if claim.searched] == ["c5"]


@pytest.mark.parametrize("other", ["s(7) <= s(0) - 1", "s(7) <= s(6)"])
def test_a_lemma_that_now_says_something_else_discharges_nothing(claims_file, other):
    audit(claims_file(chain()))
    last = audit(claims_file(chain().replace("s(6 + 1) <= s(0)", other)), timeout=0.3)[LAST]
    assert (last.status, last.searched) == ("unknown", True)


def test_a_folder_of_certificates_that_hold_every_proof_still_replays(claims_file, monkeypatch):
    path = claims_file(chain())
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "MAX_HELD_DEPTH", 100)
        audit(path)
    assert sb.verify(kept(path, LAST)).assumes == ()
    assert [(claim.status, claim.searched) for claim in audit(path)] == [("proved", False)] * 8
