"""Every claim of an audit in a few lines each, as `audit --all` prints them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from symbounds.ledger.results import Audit, Erratum, Finding
from symbounds.render.documents.model import (
    BLANK,
    Block,
    Faint,
    Fields,
    Heading,
    Line,
    Link,
    Paragraph,
    Status,
    Strong,
    Table,
    joined,
    lines,
)
from symbounds.render.views.audits import (
    LIMITS,
    as_written,
    evidence_rows,
    last_line,
    limits_table,
    place,
    severity,
)

_LONGEST_EXPANSION = 240  # characters; beyond this a formula is easier to read by its definitions


def listing_blocks(audit: Audit, *, explain: bool = False, quiet: bool = False) -> Iterator[Block]:
    """`quiet` leaves out everything that is as expected."""
    if not quiet:
        width = max(len(paper.name) for paper in audit.papers)
        yield from (Paragraph([Strong(p.name.ljust(width)), "  ", p.title]) for p in audit.papers)
        yield from _errata(audit, in_full=explain)
        yield from _other_claims(audit)
    if explain:
        yield Heading("Proofs")
        for claim in audit:
            if claim.verdict is not None and claim.status == "proved":
                yield from (BLANK, _headline(audit, claim), Paragraph(Faint(claim.statement)))
                yield Paragraph(claim.verdict.explain())
    yield from _unexpected(audit)
    yield from last_line(audit, audit.summary)


def _errata(audit: Audit, *, in_full: bool) -> Iterator[Block]:
    by_id = {(claim.paper, claim.id): claim for claim in audit}

    def account(claim: Finding) -> Iterator[Block]:
        erratum = claim.erratum or Erratum()
        corrections = filter(None, [by_id.get((claim.paper, other)) for other in erratum.corrected_by])
        is_shown = in_full or _is_abridged(claim) and len(claim.statement) <= _LONGEST_EXPANSION
        yield from (BLANK, _headline(audit, claim))
        yield Fields(
            [
                *as_written(claim).items(),
                ("in full", claim.statement if is_shown and claim._statement else ""),
                *evidence_rows(claim),
                ("no error", claim.excused),
                ("note", claim.note),
                ("instead", erratum.instead),
                *[(other.status, _in_brief(other)) for other in corrections],
            ]
        )

    for effect, group in groupby(audit._slips_with_claims(), lambda pair: severity(pair[0])):
        slips = list(group)
        yield Heading(f"Errata: {effect.lower().rstrip('.')} ({len(slips)})")
        for slip, claims in slips:
            if slip.summary:
                said = ": ".join(filter(None, [place(audit, slip), slip.summary]))
                yield from (BLANK, Paragraph(Strong(f"{said} {slip.outcome}")))
            yield from (block for claim in claims for block in account(claim))
    if excused := [claim for claim in audit if claim.excused]:
        yield Heading(f"Refuted formulas that are no error ({len(excused)})")
        yield from (block for claim in excused for block in account(claim))


def _other_claims(audit: Audit) -> Iterator[Block]:
    title = "Other claims" if any(claim.erratum for claim in audit) else "Claims"
    for paper in audit.papers:
        claims = [claim for claim in audit if claim.paper == paper.name]
        suffix = f" of {paper.name}" if len(audit.papers) > 1 else ""
        if sharpened := [claim for claim in claims if claim.sharpest]:
            yield Heading("Constants" + suffix)
            yield from (limits_table(sharpened, lambda claim: claim.id), Paragraph(LIMITS))
        others = [claim for claim in claims if not claim.erratum]
        yield from _table(title + suffix, [claim for claim in others if not audit._is_transcription(claim)])
        yield from _table("Transcription checks" + suffix, list(filter(audit._is_transcription, others)))


def _table(title: str, claims: Sequence[Finding]) -> Iterator[Block]:
    columns: dict[str, Sequence[Line]] = {
        "verdict": [Status(claim.status) for claim in claims],
        "where": [claim.where for claim in claims],
        "claim": [_described(claim) for claim in claims],
    }
    if filled := {header: cells for header, cells in columns.items() if any(cells)}:
        yield Heading(title)
        yield Table(list(filled), list(zip(*filled.values())), narrow=["where"], tight=True)


def _unexpected(audit: Audit) -> Iterator[Block]:
    if not audit.ok:
        yield Heading("Not as expected")
    for claim in audit:
        if not claim.ok:
            yield _headline(audit, claim)
            yield Fields([*as_written(claim).items(), *evidence_rows(claim)])
    if notes := [*(f"{audit._name(c)}: {note}" for c in audit for note in c.notes), *audit.notes]:
        yield Heading("Notes")
        yield from map(Paragraph, notes)


def _headline(audit: Audit, claim: Finding) -> Paragraph:
    warning = Strong("" if claim.ok else f"expected {claim.expected}", "doubtful")
    name = Link(audit._name(claim))
    return Paragraph(joined([Status(claim.status), Strong(claim.where), name, warning], "  "))


def _is_abridged(claim: Finding) -> bool:
    """Whether reading the claim changed more than its spacing, as expanding a definition does."""
    read = claim.statement.replace(" ", "")
    return any(part.replace(" ", "") not in read for part in (claim.written, *claim.given))


def _in_brief(claim: Finding) -> str:
    conditions = [f"{label} {text}" for label, text in as_written(claim).items() if label != "claim"]
    return ", ".join([f"{claim.id}: {claim.written}", *conditions])


def _described(claim: Finding) -> Line:
    beneath = {
        **as_written(claim),
        "assumes": ", ".join(claim.assumes),
        "from": claim.reason if claim.status == "cited" else "",
        "range:": claim.reason if claim.status == "tested" else "",
    }
    statement = _breakable(beneath.pop("claim"))
    return lines([Link(claim.id), statement, *[Faint(f"{k} {text}") for k, text in beneath.items() if text]])


def _breakable(formula: str) -> str:
    """With spaces around the factors of a long product, so that a narrow column cuts no name or number."""
    return re.sub(r"\S{40,}", lambda product: re.sub(r"(?<=\))([*/])(?!\*)", r" \1 ", product[0]), formula)
