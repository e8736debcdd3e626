"""A formula's value, a sweep, and a translation from LaTeX on the terminal."""

from __future__ import annotations

import csv
import io
from typing import TYPE_CHECKING

from symbounds.numeric import Enclosure
from symbounds.render.terminal import emit, fields, glyph, headline, status_text, table, text

if TYPE_CHECKING:
    from symbounds.numeric.evaluation import Calculation
    from symbounds.numeric.sweeps import Sweep
    from symbounds.syntax.latex_reader import Translation


def show_calculation(calculation: Calculation) -> None:
    point = ", ".join(f"{name} = {value}" for name, value in calculation.point.items())
    subject = calculation.formula + (f"  at {point}" if point else "")
    if calculation.value is None:
        headline(calculation.status, subject)
        fields([("reason", calculation.reason)])
    else:
        emit(subject, text(f"  {with_sign(calculation.value)}", "bold"), wrap=False)


def with_sign(value: Enclosure) -> str:
    """`= 0.25` if that is the value itself, otherwise its rounding after an approximation sign."""
    if value._in_full(value._digits):
        return f"= {value}"
    return f"{glyph('≈', '~')} {value}"


def show_sweep(sweep: Sweep) -> None:
    emit(sweep.subject, "", wrap=False)
    rows = [(row.input, row.value or "", status_text(row.status)) for row in sweep.rows]
    emit(table((sweep.name, "value", "status"), rows, right=[sweep.name]))
    first_of_status = {row.status: row for row in reversed(sweep.rows) if row.reason}
    if first_of_status:
        emit()
        fields((f"{sweep.name} = {row.input}", row.reason) for row in reversed(first_of_status.values()))


def sweep_csv(sweep: Sweep) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow([sweep.name, "status", "value", "lower", "upper"])
    for row in sweep.rows:
        ends = row.value.to_json().values() if row.value else ("", "")
        writer.writerow([row.input, row.status, row.value or "", *ends])
    return output.getvalue()


def show_translation(translation: Translation) -> None:
    emit(text(translation.formula, "bold"), wrap=False)
    functions, sequences = ", ".join(translation.functions), ", ".join(translation.sequences)
    fields(
        [
            ("variables", ", ".join(translation.variables)),
            ("functions", functions and f"{functions} (define with --let)"),
            ("sequences", sequences and f"{sequences} (declare in a claims file)"),
        ]
    )
