"""An audit in the terminal: its first screen, or the full listing."""

import re
from collections.abc import Sequence
from itertools import groupby

from rich.text import Text

from symbounds.ledger.results import Audit, Erratum, Finding
from symbounds.render.audit_overview import (
    LIMITS,
    conclusion,
    evidence_rows,
    hypotheses,
    limit_cells,
    overview,
    place,
    severity,
)
from symbounds.render.documents.model import Link
from symbounds.render.documents.terminal import show_blocks
from symbounds.render.terminal import emit, fields, status_text, table, text

_LONGEST_EXPANSION = 240  # characters; beyond this a formula is easier to read by its definitions
_WHERE_WIDTH = 18


def show_overview(audit: Audit) -> None:
    show_blocks(overview(audit, lambda claim: Link(audit._name(claim), "")))
    _heading("To see more")
    fields(
        [
            ("--only ID", "one claim in full; add --explain for its proof"),
            ("--all", "every slip, claim and constant"),
            ("--report audit.html", "all of that typeset, with proofs and plots"),
        ]
    )
    emit("", _verdict(audit, conclusion(audit)))


def show_listing(audit: Audit, *, explain: bool = False, quiet: bool = False) -> None:
    """`quiet` leaves out everything that is as expected."""
    if not quiet:
        _papers(audit)
        _errata(audit, in_full=explain)
        for paper in audit.papers:
            claims = [claim for claim in audit if claim.paper == paper.name]
            suffix = f" of {paper.name}" if len(audit.papers) > 1 else ""
            _constants("Constants" + suffix, claims)
            others = [claim for claim in claims if not claim.erratum]
            title = "Other claims" if any(claim.erratum for claim in audit) else "Claims"
            _listing(title + suffix, [claim for claim in others if not audit._is_transcription(claim)])
            _listing("Transcription checks" + suffix, list(filter(audit._is_transcription, others)))
    if explain:
        _proofs(audit)
    _surprises(audit)
    emit("", _verdict(audit, audit.summary))


def _verdict(audit: Audit, sentence: str) -> Text:
    return text(sentence, "bold green" if audit.ok else "bold red")


def _papers(audit: Audit) -> None:
    width = max(len(paper.name) for paper in audit.papers)
    for paper in audit.papers:
        emit(Text.assemble(text(paper.name.ljust(width), "bold"), "  ", text(paper.title)))


def _errata(audit: Audit, *, in_full: bool) -> None:
    by_id = {(claim.paper, claim.id): claim for claim in audit}

    def account(claim: Finding) -> None:
        erratum = claim.erratum or Erratum()
        keys = [(claim.paper, other) for other in erratum.corrected_by]
        corrections = [by_id[key] for key in keys if key in by_id]
        is_shown = in_full or _is_abridged(claim) and len(claim.statement) <= _LONGEST_EXPANSION
        emit("", _headline(audit, claim))
        fields(
            [
                ("claim", claim.written),
                ("given", hypotheses(claim)),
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
        _heading(f"Errata: {effect.lower().rstrip('.')} ({len(slips)})")
        for slip, claims in slips:
            if slip.summary:
                said = ": ".join(filter(None, [place(audit, slip), slip.summary]))
                emit("", text(f"{said} {slip.outcome}", "bold"))
            for claim in claims:
                account(claim)
    if excused := [claim for claim in audit if claim.excused]:
        _heading(f"Refuted formulas that are no error ({len(excused)})")
        for claim in excused:
            account(claim)


def _constants(title: str, claims: Sequence[Finding]) -> None:
    rows = [(c.id, best.constant, best.printed, *limit_cells(best)) for c in claims if (best := c.sharpest)]
    if rows:
        _heading(title)
        constants = table(("claim", "name", "printed", "limit of this argument", "fails at", "guess"), rows)
        constants.collapse_padding = True
        emit(constants, LIMITS)


def _listing(title: str, claims: Sequence[Finding]) -> None:
    rows = [(status_text(c.status), c.where, _described(c)) for c in claims if not c.erratum]
    if rows:
        _heading(title)
        listing = table(("verdict", "where", "claim"), rows)
        listing.collapse_padding = True
        listing.columns[1].max_width = _WHERE_WIDTH
        if not any(where for _, where, _ in rows):
            del listing.columns[1]
        emit(listing)


def _proofs(audit: Audit) -> None:
    _heading("Proofs")
    for claim in audit:
        if claim.verdict is not None and claim.status == "proved":
            emit("", _headline(audit, claim), text(claim.statement, "dim"), claim.verdict.explain())


def _surprises(audit: Audit) -> None:
    if not audit.ok:
        _heading("Not as expected")
    for claim in audit:
        if not claim.ok:
            emit(_headline(audit, claim))
            fields([("claim", claim.written), ("given", hypotheses(claim)), *evidence_rows(claim)])
    warnings = [f"{audit._name(claim)}: {note}" for claim in audit for note in claim.notes]
    if warnings or audit.notes:
        _heading("Notes")
        emit(*warnings, *audit.notes)


def _heading(title: str) -> None:
    emit("", text(title, "bold underline"))


def _headline(audit: Audit, claim: Finding) -> Text:
    parts = [
        status_text(claim.status),
        text(claim.where, "bold"),
        text(audit._name(claim), "cyan"),
        text("" if claim.ok else f"expected {claim.expected}", "bold yellow"),
    ]
    return Text("  ").join(filter(None, parts))


def _is_abridged(claim: Finding) -> bool:
    """Whether reading the claim changed more than its spacing, as expanding a definition does."""
    read = claim.statement.replace(" ", "")
    return any(part.replace(" ", "") not in read for part in (claim.written, *claim.given))


def _in_brief(claim: Finding) -> str:
    return f"{claim.id}: {claim.written}" + (f", given {hypotheses(claim)}" if hypotheses(claim) else "")


def _described(claim: Finding) -> Text:
    beneath = {
        "given": hypotheses(claim),
        "assumes": ", ".join(claim.assumes),
        "from": claim.reason if claim.status == "cited" else "",
        "range:": claim.reason if claim.status == "tested" else "",
    }
    lines = [text(f"{label} {value}", "dim") for label, value in beneath.items() if value]
    return Text("\n").join([text(claim.id, "cyan"), text(_breakable(claim.written)), *lines])


def _breakable(formula: str) -> str:
    """With spaces around the factors of a long product, so that a narrow column cuts no name or number."""
    return re.sub(r"\S{40,}", lambda product: re.sub(r"(?<=\))([*/])(?!\*)", r" \1 ", product[0]), formula)
