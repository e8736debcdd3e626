"""A number, a formula's value, a sweep, and a translation from LaTeX."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from symbounds.render.documents.model import BLANK, Block, Fields, Paragraph, Status, Strong, Table, headline

if TYPE_CHECKING:
    from symbounds.numeric import Enclosure
    from symbounds.numeric.evaluation import Calculation
    from symbounds.numeric.sweeps import Sweep
    from symbounds.syntax.latex_reader import Translation

_SIGNS = {"=": "", "≈": "≈\xa0", "<=": "≤\xa0", ">=": "≥\xa0", "in": "in "}


def enclosure_blocks(value: Enclosure) -> Iterator[Block]:
    from symbounds.render.documents.math import number

    yield Paragraph([_SIGNS[value._relation], number(value)])


def calculation_blocks(result: Calculation) -> Iterator[Block]:
    point = ", ".join(f"{name} = {value}" for name, value in result.point.items())
    subject = f"{result.formula}  at {point}" if point else result.formula
    if result.value is None:
        yield headline(result.status, subject)
        yield Fields([("reason", result.reason)])
    else:
        sign = "=" if result.value._relation == "=" else "≈"
        yield Paragraph(subject, wrap=False)
        yield Paragraph(["  ", Strong(f"{sign} {result.value}")], wrap=False)


def sweep_blocks(sweep: Sweep) -> Iterator[Block]:
    rows = [(row.input, str(row.value or ""), Status(row.status)) for row in sweep.rows]
    yield Paragraph(sweep.subject, wrap=False)
    yield BLANK
    yield Table((sweep.name, "value", "status"), rows, right=[sweep.name])
    if first_of_status := {row.status: row for row in reversed(sweep.rows) if row.reason}:
        yield BLANK
        yield Fields([(f"{sweep.name} = {r.input}", r.reason) for r in reversed(first_of_status.values())])


def translation_blocks(translation: Translation) -> Iterator[Block]:
    functions, sequences = ", ".join(translation.functions), ", ".join(translation.sequences)
    yield Paragraph(Strong(translation.formula), wrap=False)
    yield Fields(
        [
            ("variables", ", ".join(translation.variables)),
            ("functions", functions and f"{functions} (define with --let, or declare with --function)"),
            ("sequences", sequences and f"{sequences} (declare with --function, --vector or --random)"),
        ]
    )
