import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest

import symbounds as sb
from symbounds import proofs_checks
from symbounds.catalogue import formulas
from symbounds.kernel.terms import Term, num
from symbounds.ledger import bundled
from symbounds.ledger import run as running
from symbounds.ledger.claims.read import read_claims
from symbounds.ledger.store import CertificateStore
from symbounds.render.documents.terminal import show
from symbounds.render.views.audits import first_screen


@pytest.fixture(scope="module")
def papers():
    return sb.audit()


def test_both_papers_replay_as_expected_without_a_search(papers):
    assert [paper.name for paper in papers.papers] == ["wsss99", "ep99"]
    assert [claim.id for claim in papers if not claim.ok or claim.searched or claim.notes] == []
    counts = Counter(claim.status for claim in papers)
    assert counts["unknown"] == 0 and counts["proved"] + counts["refuted"] >= 50
    assert [claim.id for claim in papers if claim.assumes] == []


def test_each_erratum_says_what_falls_and_what_to_use_instead(papers):
    refuted = {claim.id for claim in papers if claim.status == "refuted" and not claim.excused}
    assert refuted <= {claim.id for claim in papers.errata}
    for claim in papers.errata:
        assert claim.erratum.falls and claim.erratum.instead, claim.id
        assert all(papers[name].status in ("proved", "tested") for name in claim.erratum.corrected_by)


def test_each_slip_is_one_sentence_and_each_serious_one_says_what_becomes_of_the_result(papers):
    for slip in papers.slips:
        assert slip.summary.endswith(".") and ". " not in slip.summary, slip.claims
        assert slip.minor or slip.outcome, slip.claims


def test_a_check_of_a_sign_is_never_offered_as_the_correction_of_a_theorem(papers):
    corrections = [papers[name] for claim in papers.errata for name in claim.erratum.corrected_by]
    assert [fix.id for fix in corrections if fix.written.endswith((") >= 0", ") >= 1"))] == []


@pytest.mark.parametrize(("columns", "most"), [(80, 60), (100, 52)])
def test_the_first_screen_has_the_constants_and_each_serious_slip(papers, monkeypatch, capsys, columns, most):
    monkeypatch.setenv("COLUMNS", str(columns))
    show(first_screen(papers))
    out = capsys.readouterr().out
    serious = [slip.summary for slip in papers.slips if not slip.minor]
    marks = ["172.66", "11051", "1382", *serious, "no error of the authors", "--all"]
    places = [" ".join(out.split()).index(mark) for mark in marks]
    assert places == sorted(places) and len(out.splitlines()) <= most


@pytest.mark.parametrize(
    ("name", "best"),
    [
        ("alpha-factor", mpmath.findroot(lambda a: a * mpmath.ln2 - 1 - mpmath.ln(a), 3)),
        ("sample-size-140", 200 * mpmath.ln2),
        ("factor-5", mpmath.findroot(lambda x: x - 2 * mpmath.log(mpmath.e * x, 2), 9)),
        ("constant-c-suffices", 2 * mpmath.ln2 * 1.86**2 * 36),
        ("constant-a-suffices", 128 * mpmath.ln2 * 1.86**2 * 36),
        ("identity-entropy-constant", mpmath.sqrt(mpmath.log(3, 2))),
        ("diagonal-entropy-factor", 3 + mpmath.sqrt(8)),
        ("ceiling-product", 2),
    ],
)
def test_a_constant_is_bracketed_around_its_best_value(papers, name, best):
    found = papers[name].sharpest.best
    assert Fraction(found.refuted_at) < float(best) <= Fraction(found.proved_at)
    assert float(found.proved_at) == pytest.approx(float(found.refuted_at), rel=2e-5)


def with_number_changed(term, old, new):
    if term is old:
        return new
    return Term(term.op, tuple(with_number_changed(arg, old, new) for arg in term.args), term.data)


@pytest.mark.parametrize("change", ["0.999", "1.001"])
@pytest.mark.parametrize(
    ("paper", "constant"),
    [("wsss99", value) for value in ("3.08", "1.86", "6", "8", "140", "17", "5", "16")]
    + [("ep99", value) for value in ("5", "4")],
)
def test_changing_a_constant_of_the_catalogue_breaks_the_audit(monkeypatch, papers, paper, constant, change):
    old, new = (
        num(*x.as_integer_ratio()) for x in (Fraction(constant), Fraction(constant) * Fraction(change))
    )
    changed = {
        name: definition._replace(body=with_number_changed(definition.body, old, new))
        for name, definition in formulas.definitions().items()
    }
    monkeypatch.setattr(formulas, "definitions", lambda: changed)
    # One claim that differs is enough to break the whole audit, and these are the quickest to decide.
    pins = [c.id for c in papers if c.paper == paper and c.id.startswith(("printed-", "constant-"))]
    pins = [name for name in pins if papers[name].sharpest is None]
    result = sb.audit(paper, only=pins, jobs=1)
    assert not result.ok and "refuted" in {claim.status for claim in result}


def test_an_edit_to_the_catalogues_source_breaks_the_audit(tmp_path):
    copy = tmp_path / "symbounds"
    shutil.copytree(Path(sb.__file__).parent, copy)
    shutil.copytree(Path(proofs_checks.__file__).parent, copy / "proofs_checks", dirs_exist_ok=True)
    source = copy / "catalogue" / "wsss99/errors.py"
    source.write_text(source.read_text("utf-8").replace('Rational("1.8")', 'Rational("1.81")'), "utf-8")
    command = [sys.executable, "-m", "symbounds", "audit", "wsss99", "--only", "printed-thm3.4"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 1 and "1 refuted" in run.stdout


def test_a_ledger_named_by_its_name_is_never_written_to():
    def snapshot():
        return {path: path.stat().st_mtime_ns for path in bundled.ledgers()["ep99"].parent.rglob("*.json")}

    before = snapshot()
    assert sb.audit("ep99", only=["even-n"], search=True)["even-n"].searched
    assert snapshot() == before


@pytest.mark.parametrize("ledger", bundled.ledgers())
def test_no_shipped_certificate_is_left_over(ledger):
    file = read_claims(bundled.ledgers()[ledger])
    store = CertificateStore(file.path, writable=False)
    decided = [entry for entry in file.entries.values() if entry.expected in ("proved", "refuted")]
    wanted = {store.path(entry.id) for entry in decided}
    wanted |= {store.path(entry.id, "+answer") for entry in decided if entry.request}
    assert set(store.folder.iterdir()) == wanted | {
        store.path(e.id, "+sharpest") for e in decided if e.sharpening
    }


@pytest.mark.parametrize("outcomes", [[True, False], []])
def test_a_check_that_fails_or_tries_nothing_is_not_called_tested(monkeypatch, outcomes):
    file = read_claims(bundled.ledgers()["ep99"])
    entries = {
        "least-norm-interpolant": replace(file.entries["least-norm-interpolant"], check=lambda: outcomes)
    }
    monkeypatch.setattr(running, "read_claims", lambda path: replace(file, entries=entries))
    result = sb.audit("ep99")
    assert (result["least-norm-interpolant"].status, result.ok) == ("unknown", False)


def test_the_prose_of_a_ledger_is_plain_text_since_reports_show_markup_as_it_is():
    for path in bundled.ledgers().values():
        for entry in read_claims(path).entries.values():
            assert "`" not in entry.note + (entry.erratum.instead if entry.erratum else ""), entry.id
