"""One manuscript in an audit: the jobs that its links need, and its findings once they are answered."""

from __future__ import annotations

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from symbounds.errors import InputError, option, suggestion
from symbounds.files import PathLike
from symbounds.ledger.manuscripts import statements
from symbounds.ledger.manuscripts.comments import Hypotheses, check_form, in_force
from symbounds.ledger.manuscripts.findings import Examined, judged, mark_of
from symbounds.ledger.manuscripts.jobs import Allowance, ConsistencyJob, FullJob, ShortJob
from symbounds.ledger.manuscripts.results import LinkFinding, ManuscriptPaper, SourceProblem
from symbounds.ledger.manuscripts.statements import DEFINING, Group, ReadLink
from symbounds.ledger.store import ManuscriptStore
from symbounds.tex.document import Comment, Display, Link, Place
from symbounds.tex.read import read_document

_PLACE = re.compile(r"(.+?):([0-9]{1,9})(?:-([0-9]{1,9})|:[0-9]+(?:#[0-9]+)?)?:?")
_MOST_LINES = 4  # of the source, for one link
J = TypeVar("J", bound=FullJob)


class Manuscript:
    def __init__(self, path: Path, root: PathLike | None, name: str) -> None:
        self.document = document = read_document(path, root)
        folder = path.parent if root is None else Path(root)
        self.paper = ManuscriptPaper(name=name, title=path.name, root=folder, files=tuple(document.sources))
        self.store = ManuscriptStore(path, writable=True)
        self.displays = document.displays  # those to check
        self._allowance = Allowance()
        self._lines = cache(lambda file: document.sources[file].split("\n"))
        self._jobs: dict[str, FullJob] = {}  # by name, so that equal statements share one
        self._examined: dict[int, Examined] = {}  # by the link's identity: a file may be read twice
        self._groups: dict[tuple[Comment, ...], list[tuple[Group, ConsistencyJob]]] = {}
        self._hypotheses: dict[tuple[Comment, ...], Hypotheses] = {}

    def displays_at(self, name: str) -> list[Display]:
        """Those that a label, `FILE:LINE`, `FILE:FIRST-LAST` or a whole file stands for."""
        file, lines = _span(name)
        files = self._files_named(file)
        return [d for d in self.document.displays if name and d.label == name or _meets(d, files, lines)]

    def _files_named(self, name: str) -> list[str]:
        """From the root, from the working folder, or failing those by the end of its path."""
        files, root = self.paper.files, self.document.root
        meant = {os.path.realpath(root / name), os.path.realpath(name)}
        exact = [file for file in files if os.path.realpath(root / file) in meant]
        return exact or [file for file in files if file.endswith(f"/{name}")]

    def no_display(self, name: str) -> InputError:
        (file, lines), displays = _span(name), self.document.displays
        if not (files := self._files_named(file)):
            advice = suggestion(file, [*self.paper.files, *filter(None, [d.label for d in displays])])
            usage = f"{option('only')} takes FILE:LINE, FILE:FIRST-LAST, a file or a display's label."
            return InputError(f"The manuscript has no file or label '{file}'.{advice or f' {usage}'}")
        starts = [display.place.line for display in displays if display.place.file in files]
        nearest = min(starts, key=lambda line: abs(line - lines.start), default=None)
        advice = f" The nearest starts at line {nearest}." if nearest else ""
        return InputError(f"There is no display at {name}.{advice}")

    def jobs(self, timeout: float | None) -> list[FullJob]:
        """Every comment is read first, so a faulty one stops the audit before any search."""
        for comment in self.document.comments:
            check_form(comment)
        links = [link for display in self.displays for link in display.links]
        scopes = [link.comments for link in links] + list(self.document.scopes if self._is_whole else ())
        for comments in dict.fromkeys(scopes):
            self._hypotheses[comments] = in_force(comments)
            self._groups[comments] = [
                (
                    group,
                    self._shared(ConsistencyJob(group.absurdity, self.store, timeout)),
                )
                for group in statements.groups(self._hypotheses[comments])
            ]
        around = statements.surroundings(self.document.displays)
        read = [
            None
            if mark_of(link) == "skip"
            else statements.read(link, self._hypotheses[link.comments], around[id(link)])
            for link in links
        ]
        for link, one in zip(links, read):
            if isinstance(one, ReadLink) and mark_of(link) == "check":
                one = statements.with_counts(one)
            job = self._job(link, one, timeout) if isinstance(one, ReadLink) else None
            self._examined[id(link)] = Examined(link, one, job)
        return list(self._jobs.values())

    @property
    def _is_whole(self) -> bool:
        return self.displays is self.document.displays

    def _job(self, link: Link, read: ReadLink, timeout: float | None) -> FullJob | None:
        if mark_of(link) == "check":
            return self._shared(FullJob(read.statement, self.store, timeout))
        if mark_of(link) or link.relation in DEFINING:
            return None
        parts = [part.name for part in read.reading.unknowns]
        return self._shared(ShortJob(read.statement, self.store, timeout, self._allowance, parts))

    def _shared(self, job: J) -> J:
        return self._jobs.setdefault(job.name, job)  # type: ignore[return-value]

    def tidy_store(self) -> None:
        """What a missing file would have needed is not thrown away."""
        if self._is_whole and not self.document.problems:
            self.store.keep_only(self._jobs)

    def named_links(self) -> Iterator[tuple[str, Display, Link | None]]:
        """Each link, and each display that has none. Those of one macro call are numbered."""
        seen = Counter[Place]()
        for display in self.displays:
            for link in display.links or [None]:
                place = link.place if link else display.place
                seen[place] += 1
                yield str(place) + (f"#{seen[place]}" if seen[place] > 1 else ""), display, link

    def findings(self) -> Iterator[LinkFinding]:
        for name, display, link in self.named_links():
            place = link.place if link else display.place
            blank = LinkFinding(
                paper=self.paper.name,
                id=name,
                where=str(place),
                status="unread",
                expected="unread",
                statement="",
                written=f"{link.left.text} {link.sign} {link.right.text}".strip() if link else display.source,
                reason=str(display.unread or ""),
                **place._asdict(),
                source=self._source(place, link.right.places[-1:] if link else [display.end]),
                relation=link.relation if link else "",
                label=display.label,
                _display=display.place,
            )
            if link is None:
                yield blank
            else:
                is_contradictory = any(job.status == "proved" for _, job in self._groups[link.comments])
                yield judged(blank, self._examined[id(link)], is_contradictory=is_contradictory)

    def _source(self, start: Place, ends: Sequence[Place]) -> str:
        """The line of a relation sign, and those over which its right side runs on."""
        last = max([start.line, *[end.line for end in ends if end.file == start.file]])
        lines = self._lines(start.file)[start.line - 1 : last][:_MOST_LINES]
        return "\n".join(line.strip() for line in lines)

    def problems(self) -> list[SourceProblem]:
        name = self.paper.name
        found = self.idle_marks() + [SourceProblem(name, *problem) for problem in self.document.problems]
        if not self._is_whole:
            found = [problem for problem in found if self._is_selected(problem.place)]
        return found + [SourceProblem(name, *problem) for problem in self._contradictions()]

    def _is_selected(self, place: Place) -> bool:
        return any(_meets(d, [place.file], range(place.line, place.line + 1)) for d in self.displays)

    def idle_marks(self) -> list[SourceProblem]:
        """Those that reach no link, or only definitions."""
        links = self.document.links
        used = {link.mark for link in links if mark_of(link)}
        idle = [
            *self.document.idle_marks,
            *[link.mark for link in links if link.mark and link.mark not in used],
        ]
        return [
            SourceProblem(
                self.paper.name, mark.place, f"This `{mark.key}` marks no link.", mark.key == "check"
            )
            for mark in dict.fromkeys(idle)
        ]

    def _contradictions(self) -> Iterator[tuple[Place, str]]:
        """A contradiction is not reported again for each scope within its own."""
        found = [
            group.values for pairs in self._groups.values() for group, job in pairs if job.status == "proved"
        ]
        distinct = list(dict.fromkeys(found))
        for values in distinct:
            if not any(set(other) < set(values) for other in distinct):
                place = values[-1].place
                listing = "; ".join(f"{value.written} ({_near(value.place, place)})" for value in values)
                yield (
                    place,
                    f"The hypotheses in force contradict each other, so they prove nothing: {listing}.",
                )


def select(manuscripts: Sequence[Manuscript], only: Sequence[str]) -> None:
    """Narrows the manuscripts to the displays that are named, if any is."""
    for name in only:
        if not any(manuscript.displays_at(name) for manuscript in manuscripts):
            raise manuscripts[0].no_display(name)
    for manuscript in manuscripts if only else ():
        wanted = {id(display) for name in only for display in manuscript.displays_at(name)}
        manuscript.displays = tuple(display for display in manuscript.displays if id(display) in wanted)


def _span(name: str) -> tuple[str, range]:
    """A file and some of its lines. A column, as in a link's id, changes nothing."""
    parts = _PLACE.fullmatch(name)
    return (
        (parts[1], range(int(parts[2]), int(parts[3] or parts[2]) + 1))
        if parts
        else (name, range(sys.maxsize))
    )


def _meets(display: Display, files: Sequence[str], lines: range) -> bool:
    start, end = display.place, display.end
    last = end.line if end.file == start.file else start.line
    if start.file in files and start.line < lines.stop and lines.start <= last:
        return True
    return any(link.place.file in files and link.place.line in lines for link in display.links)


def _near(place: Place, other: Place) -> str:
    return f"line {place.line}" if place.file == other.file else f"{place.file}:{place.line}"
