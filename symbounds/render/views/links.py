"""One link of a manuscript: its source beside how it was read, and what became of it."""

from symbounds.kernel.statements import Statement
from symbounds.ledger.manuscripts.results import LinkFinding
from symbounds.render.documents import math
from symbounds.render.documents.model import (
    Block,
    Code,
    Display,
    Fields,
    Formula,
    Line,
    Quoted,
    Status,
    joined,
    lines,
)
from symbounds.render.views.findings import evidence
from symbounds.render.views.verdicts import witness
from symbounds.syntax import show

Rows = list[tuple[str, Line]]


def link_blocks(link: LinkFinding) -> list[Block]:
    return [*typeset(link, link.where), *(evidence(link) if link.status in ("proved", "refuted") else ())]


def typeset(link: LinkFinding, place: Line) -> list[Block]:
    """For a document, where the link itself can be set."""
    formula = Quoted(link.written) if link.relation else Code(link.source)
    rows: Rows = [("at", place), ("read as", reading(link)), *assumptions(link), *outcome(link)]
    return [Display([Status(link.status), " ", formula]), Fields(rows)]


def reading(link: LinkFinding) -> Line:
    statement = link._statement
    if statement is None:
        return ""
    return Formula(show(Statement(statement.conclusions)), lambda: math.relations(statement.conclusions))


def assumptions(link: LinkFinding) -> Rows:
    """The hypotheses, and all that the reading takes for granted."""
    statement = link._statement
    if statement is None:
        return []
    given = show(statement).partition(", given ")[2]
    return [("given", Formula(given, lambda: math.conditions(statement))), *liberties(link)]


def liberties(link: LinkFinding) -> Rows:
    parts: list[Line] = [
        [Code(name), " stands for ", Quoted(latex)] for name, latex in link.unknown_parts.items()
    ]
    return [
        ("where", lines(parts)),
        ("not random", Code(", ".join(link.held_constant))),
        ("note", lines([*link.conventions, *link.notes])),
    ]


def outcome(link: LinkFinding) -> Rows:
    """Why it has its status, and what to do about it."""
    verdict, reason = link.verdict, link.reason
    point: Line = ""
    if verdict is not None and verdict.status == "refuted":
        values = [
            [side, " ", math.number(value)] for side, value in zip(("left", "right"), verdict.sides or ())
        ]
        point = joined([witness(verdict), joined(values)], ": ")
        is_evident = verdict.sides is not None and "undefined" not in verdict.sides
        reason = "" if link.status == "refuted" and is_evident else reason
    return [
        ("to confirm", Code(" and ".join(link.added))),
        (
            "source" if link.status == "cited" else "reason",
            "" if link.status in ("proved", "conditional") else reason,
        ),
        (
            "fails at" if link.status == "refuted" else "hint",
            point if link.status == "refuted" or not point else ["the reading fails at ", point],
        ),
        ("add", Code(link.suggestion)),
    ]
