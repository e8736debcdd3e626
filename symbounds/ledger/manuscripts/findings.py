"""The status of a link, from its mark and from what its search found."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from symbounds.kernel.statements import Statement
from symbounds.ledger.manuscripts import customs, suggestions
from symbounds.ledger.manuscripts.conditions import extended
from symbounds.ledger.manuscripts.jobs import FullJob
from symbounds.ledger.manuscripts.results import LinkFinding
from symbounds.ledger.manuscripts.statements import DEFINING, ReadLink
from symbounds.ledger.results import Erratum
from symbounds.proving.decide import _NOTES
from symbounds.syntax import show
from symbounds.tex.document import Link, Problem

_CONTRADICTORY = "The hypotheses in force contradict each other, so they prove nothing."
_LOOSE = "Look at it again: it fails as it is read. It may still hold, since {}."
_NEEDS_MORE = "It does not follow from the comments alone. It may be a definition, or rest on the prose."
_NARROWER = "It was proved only for a narrower range than the display gives."
_WIDER = "Look at it again: it fails in the range that the display gives, which the comments do not narrow."
_ATTACH = "Give the range in the display or, if that has none, on the line of its `check`."
_LOST = r"It is not clear which result this proof is of, so it inherits no comments. Name that by \ref."
_UNSETTLED = "A short search settled nothing."


class Examined(NamedTuple):
    """All that is known of a link."""

    link: Link
    read: ReadLink | Problem | None  # none if it is skipped
    job: FullJob | None  # none unless it is searched

    @property
    def mark(self) -> str:
        return mark_of(self.link)


def mark_of(link: Link) -> str:
    """A definition claims nothing, so `check` passes over it."""
    key = link.mark.key if link.mark else ""
    return "" if key == "check" and link.relation in DEFINING else key


def judged(blank: LinkFinding, examined: Examined, *, is_contradictory: bool) -> LinkFinding:
    """`blank` has the link's place and source."""
    link, read, job = examined
    found = replace(blank, checked=examined.mark == "check")
    if isinstance(read, ReadLink):
        found = _with_reading(found, read)
    if examined.mark == "skip":
        found = replace(found, status="skipped", reason=link.mark.text if link.mark else "")
    elif examined.mark == "cited":
        found = replace(found, status="cited", reason=link.mark.text if link.mark else "")
    elif link.relation in DEFINING:
        sides, is_reversed = (link.left.text, link.right.text), link.relation == "=:"
        let = suggestions.for_definition(read, sides, is_reversed) if isinstance(read, ReadLink) else ""
        found = replace(found, status="open", reason="It is a definition.", suggestion=let)
    elif isinstance(read, ReadLink) and job is not None:
        found = replace(found, searched=job.searched)
        if is_contradictory or job.verdict is not None and _NOTES["contradictory"] in job.verdict.notes:
            found = replace(found, status="unknown" if found.checked else "open", reason=_CONTRADICTORY)
        elif _narrows_proviso(link, job):
            found = replace(found, status="open", reason=_NARROWER)
        elif job.status == "proved":
            found = _proved(found, read, job)
        else:
            found = _failed(found, read, job) if found.checked else _open(found, link, read, job)
    else:
        found = replace(found, status="unread", reason=str(read))
    return replace(found, expected="proved" if found.checked else found.status)


def _narrows_proviso(link: Link, job: FullJob) -> bool:
    """Beside `for all x`, the author has left nothing unsaid about x."""
    written = {word.removeprefix("var") for word in re.findall("[A-Za-z]+", link.proviso)}
    return any(condition.subject.data.partition("_")[0] in written for condition in job.added)


def _with_reading(found: LinkFinding, read: ReadLink) -> LinkFinding:
    aside = (
        [f"The display adds {read.unread_proviso}, which is not read in full."] if read.unread_proviso else []
    )
    if read.lone_index:
        aside.append(f"A hypothesis is taken at one {read.lone_index} only, since it has no `for`.")
    if read.set_aside:
        aside.append(
            f"Not used, since the display has its own quantifier: {'; '.join(read.set_aside)}. " + _ATTACH
        )
    if read.is_lost:
        aside.append(_LOST)
    if read.counts:
        aside.append(
            f"Taken for an integer, as the end of a sum or product: {', '.join(sorted(read.counts))}."
        )
    return replace(
        found,
        statement=show(read.statement),
        given=read.given,
        unknown_parts=dict(read.reading.unknowns),
        held_constant=read.reading.constants,
        conventions=(*read.reading.conventions, *aside),
        _statement=read.statement,
        _definitions=tuple(value.written for value in read.hypotheses.definitions),
    )


def _proved(found: LinkFinding, read: ReadLink, job: FullJob) -> LinkFinding:
    assert job.verdict is not None
    found = replace(found, status="proved", reason=job.reason, verdict=job.verdict, notes=job.verdict.notes)
    if not job.added:
        return found
    statement, added = extended(read.statement, job.added), tuple(map(suggestions.stated, job.added))
    return replace(
        found,
        status="conditional",
        reason=f"The kernel accepted a proof that also assumes {' and '.join(added)}.",
        statement=show(statement),
        added=added,
        suggestion=suggestions.for_conditions(read, job.added),
        _statement=statement,
        _added=extended(Statement(()), job.added),
    )


def _failed(found: LinkFinding, read: ReadLink, job: FullJob) -> LinkFinding:
    if job.status == "unknown":
        reason = job.reason.replace("step proved first as a lemma", "further row in the display")
        return replace(found, status="unknown", reason=reason, notes=tuple(job.notes))
    if not read.is_exact:
        return replace(
            found,
            status="unknown",
            reason=_LOST if read.is_lost else _WIDER if read.set_aside else _LOOSE.format(read.gap),
            verdict=job.verdict,
            suggestion=suggestions.for_reading(read),
        )
    assert job.verdict is not None and job.verdict.certificate is not None
    if excuse := customs.excuse(job.verdict.certificate._evidence, read.counts):
        suggestion = (
            suggestions.comment(*excuse.entries) if excuse.entries else suggestions.for_integers(read)
        )
        return replace(
            found, status="unknown", reason=excuse.reason, verdict=job.verdict, suggestion=suggestion
        )
    return replace(
        found,
        status="refuted",
        reason=job.reason,
        verdict=job.verdict,
        erratum=Erratum(),
        suggestion=suggestions.for_integers(read),
    )


def _open(found: LinkFinding, link: Link, read: ReadLink, job: FullJob) -> LinkFinding:
    has_counterexample = job.status == "refuted"
    may_define = has_counterexample and link.relation == "="
    suggestion = suggestions.for_definition(read, (link.left.text, link.right.text)) if may_define else ""
    return replace(
        found,
        status="open",
        reason=_NEEDS_MORE if has_counterexample else _UNSETTLED,
        verdict=job.verdict,
        suggestion=suggestion or suggestions.for_open(read, has_counterexample=has_counterexample),
    )
