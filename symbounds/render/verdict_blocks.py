"""Verdicts and sharpened constants as parts of a document."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbounds.render.documents import math as typeset
from symbounds.render.documents.model import Block, Code, Fields, Line, Paragraph, Status
from symbounds.syntax import as_term

if TYPE_CHECKING:
    from symbounds.proving import Claim, Sharpened, Verdict


def claim_blocks(claim: Claim) -> list[Block]:
    return [typeset.conclusion(claim._statement), Fields([("for", typeset.conditions(claim._statement))])]


def verdict_blocks(verdict: Verdict) -> list[Block]:
    statement = verdict._statement
    rows: list[tuple[str, Line]] = [
        ("for", typeset.conditions(statement) if statement else ""),
        *counterexample_rows(verdict),
        ("reason", verdict.reason),
        ("assumes", ", ".join(verdict.assumes)),
        *[("note", note) for note in verdict.notes],
    ]
    claim = typeset.conclusion(statement) if statement else Paragraph(verdict.statement)
    return [Paragraph(Status(verdict.status)), claim, Fields(rows)]


def counterexample_rows(verdict: Verdict) -> list[tuple[str, Line]]:
    if verdict.status != "refuted" or verdict._statement is None:
        return []
    is_chain = len(verdict._statement.conclusions) > 1
    left, right = verdict.sides or ("", "")
    return [
        ("bad link", typeset.relations([verdict._failed]) if is_chain and verdict._failed else ""),
        ("fails at", typeset.point(verdict._point or {})),
        ("left side", typeset.number(left)),
        ("right side", typeset.number(right)),
    ]


def sharpened_blocks(result: Sharpened) -> list[Block]:
    def at(value: str | None) -> Line:
        return [Code(result.constant), " = ", typeset.number(value)] if value else ""

    standing = ", at which the claim is proved" * result.closed_form_proved
    rows = [
        ("proved at", at(result.proved_at)),
        ("refuted at", at(result.refuted_at)),
        ("a guess", [closed_form(result), standing]),
        ("reason", result.reason),
    ]
    return [Paragraph([Status(result.status), " ", Code(result.statement)]), Fields(rows)]


def bracket(result: Sharpened) -> tuple[Line, Line, Line]:
    """The proved value, the refuted value and the status."""
    proved, refuted = (typeset.number(value or "") for value in (result.proved_at, result.refuted_at))
    return proved, refuted, Status(result.status)


def closed_form(result: Sharpened) -> Line:
    return typeset.formula(as_term(result.closed_form)) if result.closed_form else ""
