"""An audit as a document: the first screen, then the slips, the constants and every other claim in full."""

from collections.abc import Iterator, Sequence

from symbounds.ledger.results import Audit, Finding, Paper
from symbounds.render.documents.model import (
    Block,
    Bullets,
    Code,
    Document,
    Heading,
    Link,
    Paragraph,
    Status,
    Strong,
    joined,
)
from symbounds.render.views.audits import (
    LIMITS,
    ClaimName,
    conclusion,
    limits_table,
    overview,
    place,
    severity,
    slip_line,
)
from symbounds.render.views.findings import account, evidence, headline

_MEANINGS = {
    "proved": "The kernel accepted a proof of the statement as it is typeset.",
    "refuted": "The kernel accepted an exact point that meets the hypotheses and breaks the conclusion.",
    "tested": "Outside the formula language. It survived a check on the stated range, which is no proof.",
    "cited": "Taken from elsewhere, and not checked.",
    "unknown": "Neither proved nor refuted.",
}


def audit_document(audit: Audit) -> Document:
    subject = " and ".join(paper.title or paper.name for paper in audit.papers)
    title = f"Audit of {len(audit.papers)} papers" if len(audit.papers) > 1 else f"Audit: {subject}"
    return Document(title, list(_Report(audit).blocks()))


def limits_blocks(audit: Audit, name: ClaimName) -> list[Block]:
    meaning = (
        "A limit with no remark is sharp: the claim is also proved monotone in the constant, so the limit "
        "lies between the two values. The guess is a closed form that fits."
    )
    table = limits_table(audit.claims, name)
    return [table, Paragraph(f"{LIMITS} {meaning}")] if table.rows else []


class _Report:
    def __init__(self, audit: Audit) -> None:
        self.audit = audit
        # Anchors are numbers, since an id may hold any character.
        self.anchors = {(claim.paper, claim.id): f"claim-{number}" for number, claim in enumerate(audit, 1)}

    def blocks(self) -> Iterator[Block]:
        audit = self.audit
        yield from overview(audit, self.link)
        yield Paragraph([Strong(conclusion(audit)), " The rest of this report has each claim in full."])
        if audit.errata:
            yield from self.errata()
        if excused := [claim for claim in audit if claim.excused]:
            yield Heading("Refuted formulas that are no error")
            yield from self.in_full(excused)
        if limits := limits_blocks(audit, self.link):
            yield Heading("Limits of the arguments")
            yield from limits
        for paper in audit.papers:
            yield from self.other_claims(paper)
        yield Heading("What the verdicts mean")
        used = {claim.status for claim in audit}
        yield Bullets(
            [[Status(status), " ", meaning] for status, meaning in _MEANINGS.items() if status in used]
        )
        yield Paragraph(
            "Summaries, notes, effects and advice come from the claims file, and are not checked."
        )
        if sources := [joined([Strong(p.name), p.title, p.source], ". ") for p in audit.papers if p.source]:
            yield Heading("Sources")
            yield Bullets(sources)

    def errata(self) -> Iterator[Block]:
        audit, slips = self.audit, self.audit._slips_with_claims()
        yield Heading("Errata")
        yield Paragraph("Each slip follows with the claims that show it, most serious first.")
        if minor := [slip_line(audit, slip, self.link(claims[0])) for slip, claims in slips if slip.minor]:
            yield Paragraph("The minor ones, in brief:")
            yield Bullets(minor)
        for number, (slip, claims) in enumerate(slips, 1):
            yield Heading(joined([f"Slip {number}", place(audit, slip)], ": "))
            if slip.summary:
                yield Paragraph(joined([Strong(severity(slip)), slip.summary, slip.outcome], " "))
            yield from self.in_full(claims)

    def link(self, claim: Finding) -> Link:
        return Link(self.audit._name(claim), self.anchors[claim.paper, claim.id])

    def in_full(self, claims: Sequence[Finding]) -> Iterator[Block]:
        for claim in claims:
            yield Heading(headline(claim, self.audit._name(claim)), 2, self.anchors[claim.paper, claim.id])
            corrections = claim.erratum.corrected_by if claim.erratum else ()
            anchors = [self.anchors.get((claim.paper, name)) for name in corrections]
            links = [Link(name, anchor) if anchor else name for name, anchor in zip(corrections, anchors)]
            yield from account(claim, joined(links))
            yield from evidence(claim)

    def other_claims(self, paper: Paper) -> Iterator[Block]:
        suffix = f" of {paper.name}" if len(self.audit.papers) > 1 else ""
        others = [claim for claim in self.audit if claim.paper == paper.name and not claim.erratum]
        if claims := [claim for claim in others if claim.id not in paper.transcriptions]:
            yield Heading(("Other claims" if any(c.erratum for c in self.audit) else "Claims") + suffix)
            yield from self.in_full(claims)
        if copies := [claim for claim in others if claim.id in paper.transcriptions]:
            yield Heading(f"Transcription checks{suffix}")
            yield Paragraph("Each compares a formula with a second typing of it, and proves nothing else.")
            yield from self.in_full(copies)
        if paper.definitions:
            yield Heading(f"Definitions{suffix}")
            yield Bullets([Code(f"{name} = {body}") for name, body in paper.definitions.items()])
