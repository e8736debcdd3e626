"""One link of a manuscript: its source beside how it was read, and what became of it."""

from dataclasses import replace

from symbounds.ledger.manuscripts.results import LinkFinding
from symbounds.proving import Verdict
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
    shown = evidence(link) if link.status in ("proved", "refuted") else []
    return [*typeset(link, link.where), Fields([("add", Code(link.suggestion))]), *shown]


def typeset(link: LinkFinding, place: Line, *, can_quote: bool = True) -> list[Block]:
    """For a document. In a format that cannot set the author's LaTeX, the reading takes its place."""
    formula: Line = Quoted(link.written) if link.relation else Code(link.source)
    rows: Rows = [("at", place)]
    if link._statement is not None and link.status != "cited":
        rows += [("read as", reading(link)) if can_quote else ("written", formula)]
        formula = formula if can_quote else math.conclusion(link._statement)
        # The notes of a link with no verdict are about the run.
        rows += assumptions(link if link.verdict is not None else replace(link, notes=()))
    return [Display([Status(link.status), "\xa0", formula]), Fields(rows + outcome(link))]


def reading(link: LinkFinding) -> Line:
    statement = link._statement
    if statement is None:
        return ""
    return Formula(
        " and ".join(map(show, statement.conclusions)), lambda: math.relations(statement.conclusions)
    )


def hypotheses(link: LinkFinding) -> str:
    return link.statement.partition(", given ")[2]


def assumptions(link: LinkFinding) -> Rows:
    """The hypotheses, and all that the reading takes for granted."""
    statement = link._statement
    if statement is None:
        return []
    conditions = Formula(hypotheses(link), lambda: math.conditions(statement))
    return [("with", Code("; ".join(link._definitions))), ("given", conditions), *liberties(link)]


def liberties(link: LinkFinding) -> Rows:
    parts: list[Line] = [
        [Code(name), " stands for ", Quoted(latex)] for name, latex in link.unknown_parts.items()
    ]
    return [
        ("where", lines(parts)),
        ("not random", Code(", ".join(link.held_constant))),
        ("note", lines([*link.conventions, *link.notes])),
    ]


def reason(link: LinkFinding) -> str:
    """The place in it is cut down to what differs from the link's own."""
    place, _, message = link.reason.partition(": ")
    if link.status != "unread" or not place.startswith(f"{link.file}:"):
        return link.reason
    line, column = place.split(":")[-2:]
    return message if place == link.where else f"{message} (line {line}, column {column})"


def outcome(link: LinkFinding) -> Rows:
    """Why it has its status."""
    verdict, rows = link.verdict, list[tuple[str, Line]]()
    if added := link._added:
        rows.append(("to confirm", Formula(" and ".join(link.added), lambda: math.conditions(added))))
    elif link.status == "refuted" and verdict is not None:
        is_evident = verdict.sides is not None and "undefined" not in verdict.sides
        rows += [("fails at", _point(verdict)), ("reason", "" if is_evident else link.reason)]
    elif link.status != "proved":
        rows.append(("from" if link.status == "cited" else "reason", reason(link)))
        # That two unknown parts can differ tells nobody anything.
        if verdict is not None and (link.checked or not link.unknown_parts):
            rows.append(("hint", ["as read, it fails at ", _point(verdict)]))
    return rows


def _point(verdict: Verdict) -> Line:
    values = [[side, " ", math.number(value)] for side, value in zip(("left", "right"), verdict.sides or ())]
    return joined([witness(verdict) if verdict.witness else "these numbers", joined(values)], ": ")
