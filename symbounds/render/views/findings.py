"""One claim of an audit in full, typeset, with its proof or the plot of its counterexample."""

from symbounds.ledger.results import Finding
from symbounds.render.documents import math
from symbounds.render.documents.model import (
    Block,
    Code,
    Display,
    Fields,
    Line,
    Listing,
    Paragraph,
    Status,
    joined,
)
from symbounds.render.views.derivations import answer_line
from symbounds.render.views.verdicts import sides, witness


def finding_blocks(claim: Finding) -> list[Block]:
    corrections = ", ".join(claim.erratum.corrected_by) if claim.erratum else ""
    return [Paragraph(headline(claim, claim.id)), *account(claim, corrections), *evidence(claim)]


def outcome(claim: Finding) -> Line:
    return [Status(claim.status), "" if claim.ok else f" (expected {claim.expected})"]


def headline(claim: Finding, name: str) -> Line:
    return [outcome(claim), " ", name, f", {claim.where}" if claim.where else ""]


def in_brief(claim: Finding) -> Line:
    statement = claim._statement
    if statement is None:
        return claim.written
    return joined([math.relations(statement.conclusions), math.conditions(statement)], " for ")


def account(claim: Finding, corrections: Line) -> list[Block]:
    """The statement, and all that is said about it."""
    statement, verdict, sharpest = claim._statement, claim.verdict, claim.sharpest
    is_evident = claim.status == "proved" or verdict is not None and verdict.sides is not None
    best: Line = ""
    if sharpest and sharpest.best.proved_at:
        limit = f" is the limit of this argument, for the printed {sharpest.printed}"
        best = [Code(sharpest.constant), " = ", math.number(sharpest.best.proved_at), limit]
    failed = verdict._failed if verdict is not None and claim.failed_link else None
    reason = {"tested": "range", "cited": "source"}.get(claim.status, "reason")
    rows: list[tuple[str, Line]] = [
        ("for", math.conditions(statement) if statement else ""),
        ("written", Code(claim.written) if statement else ""),
        ("with", Code("; ".join(claim._definitions))),
        ("bad link", failed and math.relations([failed])),
        *([("fails at", witness(verdict)), *sides(verdict)] if verdict is not None else []),
        (reason, "" if is_evident else claim.reason),
        ("assumes", ", ".join(claim.assumes)),
        ("constant", best),
        ("derived", "" if claim.derivation is None else Code(answer_line(claim.derivation))),
        ("no error", claim.excused),
        ("note", claim.note),
        *[("warning", note) for note in claim.notes],
        ("effect", claim._effect),
        ("instead", claim.erratum.instead if claim.erratum else ""),
        ("corrected by", corrections),
    ]
    return [Display(math.conclusion(statement)) if statement else Paragraph(claim.written), Fields(rows)]


def evidence(claim: Finding) -> list[Block]:
    """The proof, or the picture of the counterexample."""
    from symbounds.render.plots.counterexamples import counterexample_picture

    if claim.verdict is None:
        return []
    if claim.status == "proved":
        return [Listing("proof", claim.verdict.explain())]
    picture = counterexample_picture(claim.verdict)
    return [picture] if picture else []
