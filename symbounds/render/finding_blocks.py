"""One claim of an audit as part of a document."""

from symbounds.ledger.results import Finding
from symbounds.render.audit_overview import outcome
from symbounds.render.documents import math as typeset
from symbounds.render.documents.model import Block, Code, Fields, Line, Listing, Paragraph, joined
from symbounds.render.plots.counterexamples import counterexample_picture
from symbounds.render.verdict_blocks import bracket, counterexample_rows


def finding_blocks(claim: Finding) -> list[Block]:
    corrections = ", ".join(claim.erratum.corrected_by) if claim.erratum else ""
    return [Paragraph(headline(claim, claim.id)), *account(claim, corrections), *evidence(claim)]


def headline(claim: Finding, name: str) -> Line:
    return [outcome(claim), " ", name, f", {claim.where}" if claim.where else ""]


def in_brief(claim: Finding) -> Line:
    statement = claim._statement
    if statement is None:
        return claim.written
    return joined([typeset.relations(statement.conclusions), typeset.conditions(statement)], " for ")


def account(claim: Finding, corrections: Line) -> list[Block]:
    """The statement, and all that is said about it."""
    statement, verdict, sharpest = claim._statement, claim.verdict, claim.sharpest
    is_evident = claim.status == "proved" or verdict is not None and verdict.sides is not None
    best: Line = ""
    if sharpest and sharpest.best.proved_at:
        best = [
            Code(sharpest.constant),
            " = ",
            bracket(sharpest.best)[0],
            f" is the limit of this argument, for the printed {sharpest.printed}",
        ]
    rows: list[tuple[str, Line]] = [
        ("for", typeset.conditions(statement) if statement else ""),
        ("written", Code(claim.written) if statement else ""),
        *(counterexample_rows(verdict) if verdict is not None else []),
        (
            {"tested": "range", "cited": "source"}.get(claim.status, "reason"),
            "" if is_evident else claim.reason,
        ),
        ("assumes", ", ".join(claim.assumes)),
        ("constant", best),
        ("no error", claim.excused),
        ("note", claim.note),
        *[("warning", note) for note in claim.notes],
        ("effect", claim._effect),
        ("instead", claim.erratum.instead if claim.erratum else ""),
        ("corrected by", corrections),
    ]
    return [Paragraph(claim.written) if statement is None else typeset.conclusion(statement), Fields(rows)]


def evidence(claim: Finding) -> list[Block]:
    """The proof, or the picture of the counterexample."""
    if claim.verdict is None:
        return []
    if claim.status == "proved":
        return [Listing("proof", claim.verdict.explain())]
    picture = counterexample_picture(claim.verdict)
    return [picture] if picture else []
