"""The audit of a manuscript, in the terminal and as a document. Both start with what fails."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby

from symbounds.errors import counted
from symbounds.ledger.manuscripts.results import STATUSES, LinkFinding, ManuscriptAudit
from symbounds.render.documents.model import (
    BLANK,
    Block,
    Bullets,
    Code,
    Document,
    Fields,
    Heading,
    Line,
    Link,
    Listing,
    Paragraph,
    Status,
    Strong,
    Table,
    joined,
)
from symbounds.render.views import links
from symbounds.render.views.audits import last_line
from symbounds.render.views.findings import evidence

Typesetter = Callable[[LinkFinding, Line], list[Block]]  # of a link and its place

_MOST_SHOWN = 20  # links of one status; the rest are only counted
_LONGEST_REPEATED = 80  # characters of hypotheses that the link before has too
_SECTIONS = {
    "conditional": "Proved if you confirm more",
    "open": "Open",
    "unread": "Not read",
    "proved": "Proved",
    "cited": "Cited",
    "skipped": "Skipped",
}
_MEANINGS = {
    "proved": "The kernel accepted a proof of the link as it is read, from the hypotheses shown.",
    "conditional": "Proved with added hypotheses, which can all hold. Confirm that the text has them.",
    "open": "Read, and not proved. It may be a definition or rest on the prose, so it is no erratum.",
    "refuted": "Marked as having all its hypotheses, and false at an exact point that meets them.",
    "unknown": "Marked as having all its hypotheses, and neither proved nor refuted.",
    "cited": "Taken from elsewhere, and not checked.",
    "skipped": "Left out by a comment.",
    "unread": "Its notation was not understood, so nothing is said of it.",
}
_SCOPE = (
    "A link is one relation between neighbouring sides of a display. Its hypotheses come from comments in "
    "the source. The prose is not read, and nothing checks that it agrees with those comments."
)


def terminal_blocks(
    audit: ManuscriptAudit, *, in_full: bool = False, explain: bool = False, quiet: bool = False
) -> Iterator[Block]:
    """`in_full` leaves nothing out, and `quiet` all that does not fail."""
    failing = [link for link in audit if not link.ok]
    yield from _accounts(audit, failing, explain=False)
    yield from [BLANK] if failing and (audit.problems or audit.notes) else ()
    for problem in sorted(audit.problems, key=lambda problem: not problem.fails):
        where = Strong(_place(audit, problem.paper, *problem.place), "bad" if problem.fails else "doubtful")
        yield Paragraph([where, " ", problem.message], wrap=False)
    yield from map(Paragraph, audit.notes)
    for status, title in () if quiet else _SECTIONS.items():
        found = [link for link in audit if link.ok and link.status == status]
        shown = found if in_full or explain else found[:_MOST_SHOWN]
        yield from [Heading(f"{title} ({len(found):,})")] if found else ()
        if in_full or explain or status in ("conditional", "open"):
            yield from _accounts(audit, shown, explain=explain)
        else:
            yield from (block for link in shown for block in _in_brief(audit, link))
        if len(shown) < len(found):
            yield Paragraph(f"And {len(found) - len(shown):,} more, which --all lists.")
    yield from last_line(audit, audit.summary)


def _place(audit: ManuscriptAudit, paper: str, file: str, line: int, column: int) -> str:
    """From the working folder, so that an editor can follow it."""
    root = next(one.root for one in audit.papers if one.name == paper)
    return f"{root / file}:{line}:{column}:"


def _headline(audit: ManuscriptAudit, link: LinkFinding, remark: Line = "") -> Paragraph:
    place = _place(audit, link.paper, link.file, link.line, link.column)
    return Paragraph([Strong(place), " ", Status(link.status), "  ", remark], wrap=False)


def _accounts(audit: ManuscriptAudit, found: Sequence[LinkFinding], *, explain: bool) -> Iterator[Block]:
    before = None
    for link in found:
        rows = dict(
            [("source", Code(link.source)), ("read as", links.reading(link)), *links.assumptions(link)]
        )
        given = links.hypotheses(link)
        if given == before and len(given) > _LONGEST_REPEATED:
            rows["given"] = "as above"
        yield from [BLANK] if before is not None else ()
        yield _headline(audit, link)
        yield Fields([*rows.items(), *links.outcome(link), ("add", Code(link.suggestion))], ("source", "add"))
        if explain and link.verdict is not None and link.verdict.status == "proved":
            yield Listing("proof", link.verdict.explain())
        before = given


def _in_brief(audit: ManuscriptAudit, link: LinkFinding) -> list[Block]:
    if link.status == "proved":
        return [_headline(audit, link, links.reading(link)), Fields(links.liberties(link))]
    return [_headline(audit, link, links.reason(link))]


def manuscript_blocks(audit: ManuscriptAudit) -> Iterator[Block]:
    """For Jupyter."""
    yield from _failures(audit, lambda link: links.typeset(link, audit._name(link)))
    rest = [link for link in audit if link.ok]
    rows = [(Status(link.status), audit._name(link), links.reading(link)) for link in rest[:_MOST_SHOWN]]
    yield from [Table(("status", "place", "read as"), rows)] if rows else ()
    more = f"And {len(rest) - len(rows):,} more. " if len(rest) > len(rows) else ""
    yield Paragraph([more, Code('audit["paper.tex:41"]'), " shows one link in full."])
    yield from last_line(audit, audit.summary)


def manuscript_document(audit: ManuscriptAudit, report_format: str) -> Document:
    """Places are named from the root, so that the report tells nothing of the machine."""
    title = "Audit of " + " and ".join(paper.title for paper in audit.papers)
    return Document(title, list(_report(audit, partial(links.typeset, can_quote=report_format == "html"))))


def _report(audit: ManuscriptAudit, typeset: Typesetter) -> Iterator[Block]:
    yield Paragraph(Strong(audit.summary))
    yield Paragraph(_SCOPE)
    used = {link.status for link in audit}
    yield Bullets([[Status(status), " ", _MEANINGS[status]] for status in STATUSES if status in used])
    yield from _failures(audit, lambda link: _failure(audit, link, typeset))
    proofs = {id(link): f"proof-{number}" for number, link in enumerate(audit, 1) if link.checked and link.ok}
    for (paper, file), in_file in groupby(audit, lambda link: (link.paper, link.file)):
        yield Heading(f"{paper}: {file}" if len(audit.papers) > 1 else file)
        for _, in_display in groupby(in_file, lambda link: link._display):
            yield from _display(list(in_display), proofs, typeset)
    if proofs:
        yield Heading("Proofs of the links marked check")
    for link in audit:
        if id(link) in proofs:
            yield Heading(audit._name(link), 2, proofs[id(link)])
            yield from (Paragraph(links.reading(link)), *evidence(link))


def _failure(audit: ManuscriptAudit, link: LinkFinding, typeset: Typesetter) -> list[Block]:
    heading = Heading(joined([audit._name(link), link.label]), 2)
    return [heading, *typeset(link, ""), *(evidence(link) if link.status == "refuted" else ())]


def _failures(audit: ManuscriptAudit, account: Callable[[LinkFinding], list[Block]]) -> Iterator[Block]:
    if failing := [link for link in audit if not link.ok]:
        yield Heading(f"Marked check and not proved: {counted(len(failing), 'link')}")
        yield from (block for link in failing for block in account(link))
    if audit.problems:
        yield from (Heading("Problems in the source"), Bullets(list(map(str, audit.problems))))


def _display(found: Sequence[LinkFinding], proofs: dict[int, str], typeset: Typesetter) -> Iterator[Block]:
    start = found[0]._display or found[0]
    yield Heading(joined([f"Display at line {start.line}", found[0].label]), 2)
    for link in found:
        proof = Link("proof", proofs[id(link)]) if id(link) in proofs else ""
        yield from typeset(link, joined([f"line {link.line}", proof]))
