"""The result of `certify`: a classifier, and every bound on it."""

from collections.abc import Iterator

from symbounds.learning.applicable import BoundRow
from symbounds.learning.certify import Certification
from symbounds.numeric import Enclosure
from symbounds.numeric.enclosure import decimal_above, decimal_below
from symbounds.render.documents.model import (
    BLANK,
    Block,
    Bullets,
    Code,
    Document,
    Fields,
    Heading,
    Line,
    Paragraph,
    Picture,
    Status,
    Strong,
    Table,
)
from symbounds.render.plots.data import certification_figure
from symbounds.render.views.spectra import eigenvalue_blocks, spectrum_title

_ERROR_DIGITS, _DIMENSION_DIGITS = 6, 12


def certification_blocks(result: Certification) -> Iterator[Block]:
    yield Paragraph(Strong(conclusion(result)))
    if result._trained.unseparated:
        yield Paragraph(Strong(result._trained.unseparated, "doubtful"))
    yield from (BLANK, Fields(facts(result)))
    captions = {
        True: f"Bounds on the error, each with probability at least 1 - {_delta(result)} by itself",
        False: "Bounds on the V_gamma dimension of the unit ball on the sample, at the margin",
    }
    for is_error_bound, caption in captions.items():
        rows = [row for row in result.bounds if row.is_error_bound == is_error_bound]
        yield from (BLANK, Paragraph(Strong(caption)), _table(rows))
    yield from (BLANK, Paragraph(Strong("You must vouch that")), Bullets(result.assumes))
    if notes := _notes(result):
        yield from (BLANK, Paragraph(Strong("Notes")), Bullets(notes))


def certification_document(result: Certification) -> Document:
    blocks = [
        *certification_blocks(result),
        Picture(certification_figure(result), "The Gram spectrum, and the bounds side by side."),
        Heading("Inputs of each bound"),
        Table(("bound", "inputs"), [(Code(row.name), _inputs(row)) for row in result.bounds if row.inputs]),
        Heading(spectrum_title(result.spectrum)),
        *eigenvalue_blocks(result.spectrum, top=10),
    ]
    return Document("Certified bounds on the error of a classifier", blocks)


def conclusion(result: Certification) -> str:
    best = result.best
    if best is None:
        return "No bound applies to this classifier. A test set would give one."
    if best.status != "ok":
        return "No bound is below 1 on this sample."
    split = f", with delta split over {result._compared} bounds" if result._compared > 1 else ""
    claim = f"the error is at most {at_most(best)} ({best.name}{split})"
    return f"With probability at least 1 - {_delta(result)}, {claim}."


def facts(result: Certification) -> list[tuple[str, str]]:
    trained, classes = result._trained, result.classifier._classes
    source = f" of {trained.data.source}" if trained.data.source != "X" else ""
    support = "" if trained.support is None else f", {trained.support:,} support points"
    return [
        ("data", f"{result.m:,} examples{source}, {trained.data.points.shape[1]:,} features"),
        ("classes", f"{classes.positive} against {classes.negative or 'the rest'}"),
        ("kernel", str(trained.function.kernel)),
        ("classifier", trained.origin + support),
        ("training errors", f"{trained.errors:,}"),
        ("margin", _margin(result.margin)),
    ]


def at_most(row: BoundRow) -> str:
    """The row's value rounded up, so that what is shown is itself a bound."""
    digits = _ERROR_DIGITS if row.is_error_bound else _DIMENSION_DIGITS
    return "" if row.value is None else decimal_above(row.value.upper, digits)


def _table(rows: list[BoundRow]) -> Table:
    cells: list[list[Line]] = []
    for row, reason_above in zip(rows, ["", *(row.reason for row in rows)]):
        status = "n/a" if row.status == "hypothesis-failed" else row.status
        remark = "Likewise." if row.reason and row.reason == reason_above else row.reason
        cells.append([Code(row.name), at_most(row), Status(status), remark])
    return Table(("bound", "at most", "status", "remark"), cells, right=["at most"])


def _margin(margin: Enclosure | None) -> str:
    """Rounded down, since a margin that is copied into a bound must not be too large."""
    if margin is None:
        return "none: the function is 0"
    lower, upper = margin.lower, margin.upper
    for digits in range(12, 2, -1):
        if (upper - lower) * 10**digits <= abs(lower):
            return decimal_below(lower, digits)
    return f"[{decimal_below(lower, 3)}, {decimal_above(upper, 3)}]"


def _notes(result: Certification) -> list[str]:
    evaluated = [row for row in result.bounds if row.value and row._evaluation]
    own = [row.name for row in evaluated if any(g.kind == "own" for g in row._evaluation.rests_on)]
    unreviewed = f"{', '.join(own)}: these rest on this project's own proofs, which are not peer-reviewed."
    return [*result.notes, unreviewed] if own else list(result.notes)


def _delta(result: Certification) -> str:
    return f"({result._delta})" if " " in result._delta else result._delta


def _inputs(row: BoundRow) -> str:
    return ", ".join(
        "the spectrum" if name == "eigenvalues" else f"{name} = {value}" for name, value in row.inputs.items()
    )
