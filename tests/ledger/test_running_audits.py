import json
import os
import select
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial
from pathlib import Path, PureWindowsPath

import pytest

import symbounds as sb
from symbounds.ledger import jobs as job_kinds
from symbounds.ledger.workers import SearchFailed, Workers

PAPER = """
    let = { c = 2 }
    claim = [
        { id = "square", statement = "x^2 + 1 >= c*x" },
        { id = "wrong", statement = "x^2 >= x", expect = "refuted" },
        { id = "factor", statement = "c*(x^2 + 1) >= 1", sharpen = { constant = "c", digits = 3 } },
    ]"""
CITING = """
    integers = ["n"]
    claim = [
        { id = "basel", statement = "sum(1/j^2, j, 1, n) <= pi^2/6", cited = "Euler" },
        { id = "below-2", statement = "sum(1/j^2, j, 1, n) < 2", uses = "basel", timeout = 1 },
        { id = "below-3", statement = "sum(1/j^2, j, 1, n) < 3", uses = "below-2", timeout = 1 },
    ]"""
OPEN = """
    claim = [
        { id = "open", statement = "abs(sin(n)) > 1/n^50", given = "n >= 2", integers = "n", timeout = 0.2 },
        { id = "easy", statement = "1 < 2" },
    ]"""

audit = partial(sb.audit, jobs=1)


def searched(result):
    return [claim.id for claim in result if claim.searched]


def forbid_search(monkeypatch):
    for name in ("decide", "sharpen_statement"):
        monkeypatch.setattr(job_kinds, name, lambda *_, **__: pytest.fail("searched"))


def test_a_second_run_gives_the_same_findings_without_a_search(claims_file, monkeypatch):
    path = claims_file(PAPER)
    first = audit(path)
    forbid_search(monkeypatch)
    second = audit(path)
    assert first.ok and searched(first) == ["square", "wrong", "factor"] and searched(second) == []
    assert [(c.status, c.witness, c.notes) for c in first] == [(c.status, c.witness, c.notes) for c in second]
    best = second["factor"].sharpest.best
    assert Fraction(best.refuted_at) < 1 <= Fraction(best.proved_at) < Fraction("1.01")


def test_only_a_changed_claim_is_searched_again(claims_file):
    audit(claims_file(PAPER))
    assert searched(audit(claims_file(PAPER.replace("x^2 >= x", "x^3 >= x")))) == ["wrong"]


def test_a_changed_definition_cannot_hide_behind_an_old_certificate(claims_file):
    audit(claims_file(PAPER))
    result = audit(claims_file(PAPER.replace("c = 2", "c = 2.1")))
    assert (result["square"].status, result.ok) == ("refuted", False)


def test_search_ignores_what_is_kept(claims_file):
    path = claims_file(PAPER)
    audit(path)
    assert searched(audit(path, search=True)) == ["square", "wrong", "factor"]


@pytest.mark.parametrize(
    "damage", [b"", b"[]", b'{"format": 1, "digits": 3, "certificates": [5]}', b"\xff\x00", None]
)
def test_a_damaged_certificate_is_found_again(claims_file, damage):
    path = claims_file(PAPER)
    audit(path)
    for kept in path.with_suffix(".certificates").iterdir():
        kept.write_bytes(kept.read_bytes()[:-20] if damage is None else damage)
    result = audit(path)
    assert result.ok and searched(result) == ["square", "wrong", "factor"]
    assert "damaged" in result["square"].notes[0]
    assert searched(audit(path)) == []


def test_another_claims_certificate_proves_nothing(claims_file):
    path = claims_file(PAPER)
    audit(path)
    folder = path.with_suffix(".certificates")
    shutil.copy(folder / "square.json", folder / "wrong.json")
    assert audit(path)["wrong"].status == "refuted"
    assert sb.verify(folder / "square.json").status == "proved"


def test_a_cited_assumption_is_listed_however_far_back_it_lies(claims_file):
    path = claims_file(CITING)
    for result in (audit(path), audit(path)):
        assert [(c.status, c.assumes) for c in result] == [("cited", ()), *[("proved", ("basel",))] * 2]
    assert searched(result) == []


@pytest.mark.parametrize(("old", "new"), [("pi^2/6", "5"), (', uses = "basel"', "")])
def test_a_certificate_may_not_lean_on_an_assumption_that_is_gone(claims_file, old, new):
    audit(claims_file(CITING))
    result = audit(claims_file(CITING.replace(old, new)), timeout=0.2)
    assert searched(result) == ["below-2", "below-3"]
    assert not any(claim.assumes for claim in result)


def test_a_refuted_claim_is_not_offered_as_a_lemma(claims_file):
    text = 'claim = [{ id = "a", statement = "x > 1" }, { id = "b", statement = "x > 0", uses = "a" }]'
    assert [claim.status for claim in audit(claims_file(text))] == ["refuted", "refuted"]


def test_the_link_that_fails_is_named(claims_file):
    text = 'claim = [{ id = "a", statement = "0 <= x^2 <= x^3 <= 1", given = "0 <= x <= 1" }]'
    assert audit(claims_file(text))["a"].failed_link == "x^2 <= x^3"


def test_a_claim_that_times_out_stops_no_other_and_is_remembered(claims_file):
    path = claims_file(OPEN)
    first, second = audit(path), audit(path)
    assert [claim.status for claim in first] == [claim.status for claim in second] == ["unknown", "proved"]
    assert not second.ok and searched(second) == [] and "earlier run" in second["open"].notes[0]
    assert searched(audit(path, timeout=0.3)) == ["open"]


def test_a_constant_with_no_best_value_is_searched_for_once(claims_file):
    path = claims_file('claim = [{ id = "a", let = { c = 1 }, statement = "c^2 >= 0", sharpen = "c" }]')
    first, second = audit(path), audit(path)
    assert first["a"].sharpest.best.status == second["a"].sharpest.best.status == "unknown"
    assert second.ok and searched(second) == []


def test_contradictory_hypotheses_are_reported_on_every_run(claims_file):
    path = claims_file('claim = [{ id = "a", statement = "x > 5", given = ["x > 1", "x < 0"] }]')
    for _ in range(2):
        assert "contradict" in " ".join(audit(path)["a"].notes)


@pytest.mark.parametrize(
    ("check", "status"),
    [
        ('increasing = { formula = "x^2", in = "x" }, given = "x >= 0"', "proved"),
        ('increasing = { formula = "x^2", in = "x" }', "refuted"),
        ('increasing = { formula = "max(x, 0)", in = "x", strictly = true }', "refuted"),
        ('decreasing = { formula = "x*(1 - x)", in = "x" }, given = "x >= 0", integers = "x"', "proved"),
        ('decreasing = { formula = "x*(1 - x)", in = "x" }, given = "x >= 0"', "refuted"),
        ('increasing = { formula = "x*x_next", in = "x" }, given = "x_next > 0"', "proved"),
        ('within = { formula = "1/(1 + x^2)", from = 0, to = 1 }', "proved"),
        ('within = { formula = "1/(1 + x^2)", from = 0.1 }', "refuted"),
        ('invariant = { formula = "v/g^2", scale = { g = 1, v = 2 } }, given = "g > 0"', "proved"),
        ('invariant = { formula = "v/g", scale = { g = 1, v = 2 } }, given = "g > 0"', "refuted"),
        ('invariant = { condition = "g^2 < 5*v", scale = { g = 1, v = 2 } }', "proved"),
        ('invariant = { condition = "g < 5*v", scale = { g = 1, v = 2 } }', "refuted"),
    ],
)
def test_a_one_line_check_has_its_meaning(claims_file, check, status):
    assert audit(claims_file(f'claim = [{{ id = "a", {check} }}]'))["a"].status == status


def test_any_id_is_kept_inside_the_folder_under_its_own_name(claims_file, tmp_path):
    ids = ["../up", "A", "a", "a+sharpest", "eq: (3)", ".", "δ"]
    path = claims_file(
        "".join(f'[[claim]]\nid = "{name}"\nstatement = "{n} < 9"\n' for n, name in enumerate(ids))
    )
    audit(path)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["paper.certificates", "paper.toml"]
    assert len({file.name.lower() for file in (tmp_path / "paper.certificates").iterdir()}) == len(ids)
    assert searched(audit(path)) == []


def test_a_folder_that_cannot_be_written_costs_only_a_note(claims_file, tmp_path):
    (tmp_path / "paper.certificates").write_text("mine")
    result = audit(claims_file(PAPER), only=["square"])
    assert result.ok and "not kept" in result.notes[0]
    assert (tmp_path / "paper.certificates").read_text() == "mine"


def test_a_link_in_the_folder_is_not_written_through(claims_file, tmp_path):
    (tmp_path / "paper.certificates").mkdir()
    (tmp_path / "thesis.tex").write_text("mine")
    (tmp_path / "paper.certificates" / "square.json").symlink_to(tmp_path / "thesis.tex")
    assert audit(claims_file(PAPER), only=["square"]).ok
    assert (tmp_path / "thesis.tex").read_text() == "mine"


def test_only_brings_in_the_claims_that_are_used(claims_file):
    assert [claim.id for claim in audit(claims_file(CITING), only=["below-2"])] == ["basel", "below-2"]


def test_two_files_of_one_name_are_told_apart(claims_file, tmp_path):
    (tmp_path / "old").mkdir()
    paths = [
        claims_file('claim = [{ id = "a", statement = "1 < 2" }]', name) for name in ("p.toml", "old/p.toml")
    ]
    result = audit(*paths, paths[0])
    assert [claim.paper for claim in result] == ["p", str(paths[1])]
    assert result["p:a"] is result.claims[0]
    with pytest.raises(sb.InputError, match="Several files"):
        result["a"]


def test_workers_give_the_verdicts_of_the_sample_file(tmp_path):
    result = sb.audit(shutil.copy(Path(__file__).with_name("format-1.toml"), tmp_path), jobs=2)
    assert [claim.id for claim in result if not claim.ok] == []
    assert result["mistake"].witness == {"n": "-1"}
    assert json.loads(json.dumps(result.to_json()))["ok"] is True


def test_a_stuck_crashed_or_faulty_task_stops_no_other():
    workers = Workers(2)
    try:
        tasks = [
            (partial(time.sleep, 60), 0.5),
            (partial(os._exit, 1), 60),
            (partial(int, "x"), 60),
            (os.getpid, 60),
        ]
        *failed, process = [future.result() for future in [workers.submit(*task) for task in tasks]]
    finally:
        workers.close()
    assert all(isinstance(result, SearchFailed) for result in failed)
    assert process != os.getpid()
    with pytest.raises(ProcessLookupError):
        os.kill(process, 0)


def test_a_claims_file_becomes_pytest_cases(claims_file, tmp_path):
    path = claims_file('claim = [{ id = "good", statement = "1 < 2" }, { id = "bad", statement = "x > 0" }]')
    module = tmp_path / "test_paper.py"
    module.write_text(f"from symbounds.ledger import claim_tests\ntest_claims = claim_tests({str(path)!r})")
    run = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 1 passed" in run.stdout and "bad is refuted, not proved" in run.stdout


@pytest.mark.parametrize("only", [3, [3], None])
def test_only_takes_ids_as_text(only):
    with pytest.raises(sb.InputError, match="ids of claims"):
        sb.audit("ep99", only=only)


def test_a_law_takes_a_fixed_number_as_an_entry(claims_file):
    path = claims_file("""
        timeout = 60
        sequences = ["s", "B"]
        laws = [{ statement = "s(i) <= B(0)" }]
        claim = [
            { id = "double", statement = "s(n) <= 2*B(0)", given = ["B(0) > 0"] },
            { id = "half", statement = "s(n) <= B(0)/2", given = ["B(0) > 0"] },
        ]
    """)
    assert [claim.status for claim in sb.audit(path).claims] == ["proved", "refuted"]


def test_no_id_gives_a_file_name_that_windows_forbids(claims_file, tmp_path):
    ids = ["con", "nul", "con.x", "Aux.1", "COM1", "lpt9.a.b", "prn.", "a.", "a ", "İ" * 100, "x" * 100]
    path = claims_file("".join(f'[[claim]]\nid = "{name}"\nstatement = "1 < 9"\n' for name in ids))
    audit(path)
    names = [file.name for file in (tmp_path / "paper.certificates").iterdir()]
    assert len(names) == len(ids) and max(map(len, names)) < 128
    assert not any(PureWindowsPath(name).is_reserved() for name in names)
    assert searched(audit(path)) == []


def test_a_certificate_kept_under_a_devices_name_still_replays(claims_file, tmp_path):
    (tmp_path / "paper.certificates").mkdir()
    sb.prove("1 < 9").certificate.save(tmp_path / "paper.certificates" / "con.json")
    assert searched(audit(claims_file('claim = [{ id = "con", statement = "1 < 9" }]'))) == []


PARENT = """
import sys
from functools import partial
from symbounds.ledger.workers import Workers
task = f"import os; os.dup2(os.open({sys.argv[1]!r}, os.O_WRONLY), 9); os.write(9, b'!'); {sys.argv[2]}"
Workers(2).submit(partial(exec, task), 60).result()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a worker first finishes its current operation")
@pytest.mark.parametrize(
    ("name", "work"),
    [
        ("SIGTERM", "sum(range(10**10))"),
        ("SIGKILL", "sum(range(10**10))"),
        ("SIGHUP", "os.read(os.pipe()[0], 1)"),
    ],
)
def test_a_busy_worker_ends_with_its_parent(tmp_path, name, work):
    os.mkfifo(tmp_path / "alive")
    parent = subprocess.Popen([sys.executable, "-c", PARENT, tmp_path / "alive", work])
    with open(tmp_path / "alive", "rb", buffering=0) as alive:
        assert alive.read(1) == b"!"
        parent.send_signal(getattr(signal, name))
        parent.wait()
        assert select.select([alive], [], [], 10)[0] and alive.read(1) == b""


def test_a_search_that_ignores_its_timeout_is_stopped_and_remembered(claims_file, monkeypatch):
    monkeypatch.setattr(job_kinds.VerdictJob, "search", lambda _: partial(time.sleep, 600))
    path = claims_file('claim = [{ id = "a", statement = "1 < 2" }]')
    first, second = [sb.audit(path, timeout=0.1, jobs=2) for _ in range(2)]
    assert first["a"].status == "unknown" and "time limit of 0.1 s" in first["a"].reason
    assert searched(second) == []


def test_audits_run_from_several_threads_at_once(claims_file):
    path = claims_file(CITING.replace("timeout = 1", "timeout = 30"))
    with ThreadPoolExecutor(3) as threads:
        results = list(threads.map(lambda jobs: sb.audit(path, jobs=jobs, search=True), [1, 1, 2]))
    assert all(result.ok for result in results)


def test_certificates_do_not_grow_along_a_chain_of_lemmas_that_are_not_needed(claims_file, tmp_path):
    claim = '[[claim]]\nid = "c{0}"\nstatement = "ln(1 + x) <= x + {0}"\nuses = {1}\n'.format
    path = claims_file(
        'given = "x >= 0"\n' + "".join(claim(i, [f"c{i - 1}"] if i else []) for i in range(30))
    )
    assert audit(path).ok
    kept = [tmp_path / "paper.certificates" / f"c{i}.json" for i in range(30)]
    sizes = [file.stat().st_size for file in kept]
    assert max(sizes[15:]) < 1.3 * max(sizes[:15])
    assert sb.verify(kept[-1]).status == "proved"


def test_a_lemma_checked_from_an_assumption_is_not_taken_as_checked_without_it(claims_file):
    certificate = audit(claims_file(CITING))["below-3"].verdict.certificate
    honest = sb.Certificate.loads(certificate.dumps())
    bare = sb.Certificate.loads(json.dumps({**json.loads(certificate.dumps()), "assumptions": []}))
    assert [sb.verify(each).status for each in (honest, bare, bare)] == ["proved", "rejected", "rejected"]
