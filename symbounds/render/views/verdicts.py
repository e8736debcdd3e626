"""Claims, verdicts and sharpened constants."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from symbounds.kernel.statements import Statement
from symbounds.render.documents import math
from symbounds.render.documents.model import (
    BLANK,
    Block,
    Code,
    Display,
    Fields,
    Formula,
    Line,
    Listing,
    Paragraph,
    Status,
    Table,
    headline,
    lines,
)
from symbounds.syntax import as_term

if TYPE_CHECKING:
    from symbounds.proving import Claim, Sharpened, Verdict


def claim_blocks(claim: Claim) -> Iterator[Block]:
    claimed = claim._claimed
    yield Display(math.statement(claimed) if isinstance(claimed, Statement) else Code(str(claimed)))


def verdict_blocks(verdict: Verdict, explanation: str = "", saved_to: str | None = None) -> Iterator[Block]:
    statement = verdict._statement
    claim = Formula(verdict.statement, lambda: math.statement(statement) if statement else verdict.statement)
    yield Display([Status(verdict.status), "  ", claim])
    is_explained = bool(explanation) and verdict.status != "proved"  # the argument then says all of these
    place = "along" if verdict.parameter else "at"
    finding = [(place, witness(verdict, whole=False)), *sides(verdict), ("reason", verdict.reason)]
    yield Fields(
        [
            ("constant", verdict.constant and Code(verdict.constant)),
            *([] if is_explained else finding),
            ("assumes", lines(verdict.assumes)),
            ("note", lines(verdict.notes)),
            saved_row(saved_to, verdict.certificate is not None),
        ]
    )
    table = verdict._model.distribution if verdict._model else None
    if table and not explanation:  # which has the table too
        yield from (BLANK, Paragraph(f"With {table.caption}:"), Table(table.headers, table.rows))
    if explanation:
        yield from (BLANK, Listing("argument", explanation))


def witness(verdict: Verdict, whole: bool = True) -> Line:
    """Unless `whole`, it leaves out what the table of a distribution shows."""
    if model := verdict._model:
        values = model.fixed | model.random if whole else model.fixed
        separator = "; " if whole and model.random else ", "
        return Code(separator.join(f"{name} = {value}" for name, value in values.items())) if values else ""
    text = ", ".join(f"{name} = {value}" for name, value in (verdict.witness or {}).items())
    return Formula(text, lambda: math.point(verdict._point or {}))


def sides(verdict: Verdict) -> list[tuple[str, Line]]:
    return list(zip(("left side", "right side"), map(math.number, verdict.sides or ())))


def sharpened_blocks(
    result: Sharpened, explanation: str | None = None, saved_to: str | None = None
) -> Iterator[Block]:
    def at(value: str | None) -> Line:
        return value and [Code(result.constant), " = ", math.number(value)]

    standing = "a guess; the claim is proved at this value" if result.closed_form_proved else "a guess"
    yield headline(result.status, Code(result.statement))
    yield Fields(
        [
            ("proved at", at(result.proved_at)),
            ("refuted at", at(result.refuted_at)),
            ("closed form", result.closed_form and [closed_form(result), f" ({standing})"]),
            ("reason", result.reason),
            saved_row(saved_to, bool(result.certificates)),
        ]
    )
    if explanation:
        yield from (BLANK, Paragraph(["At ", at(result.proved_at), ":"], wrap=False))
        yield Listing("argument", explanation)


def closed_form(result: Sharpened) -> Line:
    text = result.closed_form or ""
    return Formula(text, lambda: math.formula(as_term(text)))


def saved_row(path: str | None, has_certificate: bool) -> tuple[str, Line]:
    return "certificate", path and (path if has_certificate else "none, so no file was written")
