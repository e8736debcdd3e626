"""Running an audit: replay what is kept, then search for the rest in parallel."""

from __future__ import annotations

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from functools import partial
from graphlib import TopologicalSorter
from itertools import count
from pathlib import Path
from typing import Any

from symbounds.errors import InputError, check_timeout, option, suggestion
from symbounds.files import PathLike
from symbounds.ledger.bundled import PAPERS, ledgers
from symbounds.ledger.claims.model import ClaimsFile
from symbounds.ledger.claims.read import MAX_TIMEOUT, read_claims
from symbounds.ledger.derivations import DerivationJob
from symbounds.ledger.jobs import Job, SharpestJob, VerdictJob
from symbounds.ledger.orders import OrderJob
from symbounds.ledger.results import Audit, Erratum, Finding, Sharpest
from symbounds.ledger.starter import file_in
from symbounds.ledger.store import CertificateStore
from symbounds.ledger.workers import Overran, SearchFailed, Workers
from symbounds.syntax import show

MAX_JOBS = 256
MANUSCRIPT_SUFFIXES = (".tex", ".ltx", ".latex")
Progress = Callable[[int, int], None]  # jobs done, and in all
Runner = Callable[[Sequence[Job]], None]  # answers the jobs


def audit(
    *sources: PathLike,
    search: bool = False,
    only: Iterable[str] = (),
    timeout: float | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    root: PathLike | None = None,
) -> Audit:
    """Check every link of some LaTeX manuscripts, or every claim of some claims files, and return an `Audit`.

    Args:
        sources: Each is the path of a manuscript or a claims file, or a bundled ledger: "wsss99", "ep99" or
            "improved". With none, both papers are checked.
        search: Search again, and ignore the certificates kept from earlier runs.
        only: The ids to check, with the claims that they use; in a manuscript, displays as "paper.tex:41" or
            by their labels. By default, all.
        timeout: Seconds of search for each claim or link, in the place of the usual.
        jobs: How many searches run at once. By default one a core, up to 8. With 1, no worker is started.
        progress: Called as `progress(done, total)` as the work goes on.
        root: The folder outside which a manuscript may open nothing. By default its own.

    >>> sb.audit("ep99", only=["factor-5", "factor-5-corrected"]).summary
    '2 claims: 1 proved, 1 refuted. All as expected.'
    """
    started = time.perf_counter()
    timeout = None if timeout is None else check_timeout(timeout, at_most=MAX_TIMEOUT)
    _check_jobs(jobs)
    run = partial(_answer, search=search, cores=jobs, progress=progress or (lambda done, total: None))
    if any(is_manuscript(locate(source)) for source in sources):
        result = _audit_manuscripts(sources, root, _ids(only), timeout, run)
    elif root is not None:
        raise InputError(f"{option('root')} is for a manuscript, such as paper.tex.")
    else:
        result = _audit_claims(sources or PAPERS, _ids(only), timeout, run)
    return replace(result, seconds=time.perf_counter() - started)


def _audit_claims(
    sources: Sequence[PathLike], only: Sequence[str], timeout: float | None, run: Runner
) -> Audit:
    opened = _open(sources)
    wanted = _wanted([file for file, _ in opened], only)
    pairs = [
        pair for (file, store), ids in zip(opened, wanted) for pair in _jobs_of(file, store, ids, timeout)
    ]
    run([job for pair in pairs for job in pair if job is not None])
    return Audit(
        papers=tuple(file.paper for file, _ in opened),
        claims=tuple(_finding(*pair) for pair in pairs),
        notes=_complaints(store for _, store in opened),
    )


def _audit_manuscripts(
    sources: Sequence[PathLike],
    root: PathLike | None,
    only: Sequence[str],
    timeout: float | None,
    run: Runner,
) -> Audit:
    # An audit of claims files does not pay for loading the LaTeX reader.
    from symbounds.ledger.manuscripts.manuscript import Manuscript, select
    from symbounds.ledger.manuscripts.results import ManuscriptAudit

    paths = list({path.resolve(): path for path in map(locate, sources)}.values())
    if not all(map(is_manuscript, paths)):
        raise InputError("Manuscripts and claims files take an audit each.")
    stems = [path.stem for path in paths]
    opened = [
        Manuscript(path, root, path.stem if stems.count(path.stem) == 1 else str(path)) for path in paths
    ]
    select(opened, only)
    run([job for manuscript in opened for job in manuscript.jobs(timeout)])
    for manuscript in opened:
        manuscript.tidy_store()
    return ManuscriptAudit(
        papers=tuple(manuscript.paper for manuscript in opened),
        claims=tuple(finding for manuscript in opened for finding in manuscript.findings()),
        problems=tuple(problem for manuscript in opened for problem in manuscript.problems()),
        notes=_complaints(manuscript.store for manuscript in opened),
    )


def _complaints(stores: Iterable[CertificateStore]) -> tuple[str, ...]:
    return tuple(f"Certificates were not kept. {store.complaint}" for store in stores if store.complaint)


def is_manuscript(path: Path) -> bool:
    return path.suffix.lower() in MANUSCRIPT_SUFFIXES


def locate(source: PathLike) -> Path:
    """The file of a bundled ledger's name, the file that `init` writes in a folder, or the path itself."""
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"A source is a ledger's name or a path, not a {type(source).__name__}.")
    if source == "":
        raise InputError("The name of a ledger or file is empty.")
    shipped, path = ledgers(), Path(source)
    if source in shipped:
        return shipped[str(source)]
    if path.suffix == "" and len(path.parts) <= 1 and not os.path.lexists(path):
        choices = [*shipped, *[file.name for kind in ("*.toml", "*.tex") for file in Path().glob(kind)]]
        advice = suggestion(str(source), choices) or f" The bundled ledgers are: {', '.join(shipped)}."
        raise InputError(f"There is no ledger or file '{source}'.{advice}")
    return file_in(path)


def _check_jobs(jobs: int | None) -> None:
    if jobs is not None and not (isinstance(jobs, int) and 1 <= jobs <= MAX_JOBS):
        raise InputError(f"The number of jobs is a whole number from 1 to {MAX_JOBS}.")


def _ids(only: Iterable[str]) -> list[str]:
    ids = list(only) if isinstance(only, Iterable) and not isinstance(only, str) else [only]
    if not all(isinstance(name, str) for name in ids):
        raise InputError("'only' takes the ids of claims, as text.")
    return ids


def _open(sources: Sequence[PathLike]) -> list[tuple[ClaimsFile, CertificateStore]]:
    opened: dict[Path, tuple[ClaimsFile, CertificateStore]] = {}
    for source in sources:
        path = locate(source)
        file = read_claims(path)
        if any(other.paper.name == file.paper.name for other, _ in opened.values()):
            file = replace(file, paper=replace(file.paper, name=str(source)))
        # A ledger named by its name is part of the installed package, which an audit never changes.
        store = CertificateStore(path, writable=source not in ledgers() and path.is_file())
        opened.setdefault(path.resolve(), (file, store))
    return list(opened.values())


def _wanted(files: Sequence[ClaimsFile], only: Sequence[str]) -> list[set[str]]:
    """The ids to check in each file. `only` has ids, each of which may be written `paper:id`."""
    spellings = [
        {spelling: name for name in file.entries for spelling in (f"{file.paper.name}:{name}", name)}
        for file in files
    ]
    known = set[str]().union(*spellings)
    for name in only:
        if name not in known:
            raise InputError(f"There is no claim '{name}'.{suggestion(name, known)}")
    return [
        file.needed_by(ids[name] for name in only or file.entries if name in ids)
        for file, ids in zip(files, spellings)
    ]


def _jobs_of(
    file: ClaimsFile, store: CertificateStore, ids: set[str], timeout: float | None
) -> Iterable[tuple[VerdictJob, SharpestJob | None]]:
    earlier: dict[str, VerdictJob] = {}
    for name, entry in file.entries.items():
        if name in ids:
            seconds = timeout or entry.timeout
            kind = DerivationJob if entry.request else OrderJob if entry.order else VerdictJob
            earlier[name] = kind(entry, file, store, seconds, earlier)
            asked = entry.sharpening
            yield earlier[name], SharpestJob(entry, asked, store, seconds) if asked else None


def _answer(jobs: Sequence[Job], search: bool, cores: int | None, progress: Progress) -> None:
    """Answer each job after those that it needs: from what is kept if possible, and otherwise by a search."""
    order = TopologicalSorter({job: job.needs for job in jobs})
    order.prepare()
    done = count(1)

    def finish(job: Job) -> None:
        order.done(job)
        progress(next(done), len(jobs))

    waiting: deque[Job] = deque()  # for a free worker
    running: dict[Future[Any], Job] = {}
    workers = Workers(cores)
    try:
        while order.is_active():
            while ready := order.get_ready():
                for job in ready:
                    if not (search and job.is_searchable) and (job.recall() or job.failed_before()):
                        finish(job)
                    else:
                        waiting.append(job)
            while waiting and len(running) < workers.jobs:
                job = waiting.popleft()
                job.searched = True
                running[workers.submit(job.search(), job.limit)] = job
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job = running.pop(future)
                if isinstance(result := future.result(), Overran):
                    job.time_out()
                elif isinstance(result, SearchFailed):
                    job.give_up(f"The search failed: {result}.")
                else:
                    job.accept(result)
                finish(job)
    finally:
        workers.close()


def _finding(job: VerdictJob, sharpest: SharpestJob | None) -> Finding:
    entry, verdict, statement = job.entry, job.verdict, job.entry.statement
    if (entry.order or entry.request) and verdict is not None:
        statement = verdict._statement  # with the constant or the formulas that were found
    notes = job.notes + (sharpest.notes if sharpest else [])
    if sharpest and sharpest.best is not None and sharpest.best.status == "unknown":
        notes.append(sharpest.best.reason)
    if job.status == "unknown":
        missing = [used for used in job.needs if used.status not in ("proved", "cited")]
        notes += [f"It uses '{used.entry.id}', which is {used.status}." for used in missing]
    erratum = None  # an account of a mistake is shown only while the verdict bears it out
    if job.status == "refuted" or job.status == entry.expected:
        erratum = entry.erratum or (Erratum() if job.status == "refuted" else None)
    failed = verdict._failed if verdict is not None and statement and len(statement.conclusions) > 1 else None
    return Finding(
        paper=job.file.paper.name,
        id=entry.id,
        where=entry.where,
        status=job.status,
        expected=entry.expected,
        statement=show(statement) if statement else entry.written,
        written=entry.written,
        given=entry.given,
        note=entry.note,
        reason=job.reason,
        verdict=verdict,
        failed_link=show(failed) if failed else "",
        erratum=erratum,
        sharpest=(
            Sharpest(constant=sharpest.asked.constant, printed=sharpest.asked.printed, best=sharpest.best)
            if sharpest and sharpest.best is not None
            else None
        ),
        derivation=job.result if isinstance(job, DerivationJob) else None,
        notes=tuple(notes),
        searched=job.searched or bool(sharpest and sharpest.searched),
        _statement=statement,
        _definitions=entry.definitions,
    )
