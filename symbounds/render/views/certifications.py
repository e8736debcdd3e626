"""The result of `certify`: a predictor, and every bound on it."""

from collections.abc import Iterator
from importlib.metadata import version

from symbounds.catalogue import bound
from symbounds.learning.certification import Certification
from symbounds.learning.rows import BoundRow, Kind
from symbounds.learning.selection import Search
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
from symbounds.render.views.bounds import bound_blocks
from symbounds.render.views.spectra import eigenvalue_blocks, spectrum_title

_ERROR_DIGITS, _DIMENSION_DIGITS = 6, 12


def certification_blocks(result: Certification) -> Iterator[Block]:
    summary = result._summary
    yield Paragraph(Strong(conclusion(result)))
    yield from (Paragraph(Strong(text, "doubtful")) for text in (summary.unseparated, summary.advice) if text)
    yield from (BLANK, Fields(facts(result)))
    for kind, caption in _captions(result).items():
        if rows := [row for row in result.bounds if row._kind == kind]:
            yield from (BLANK, Paragraph(Strong(caption)), _table(rows))
    if summary.search:
        yield from (BLANK, *_search(summary.search))
    yield from (BLANK, Paragraph(Strong("You must vouch that")), Bullets(result.assumes))
    if notes := _notes(result):
        yield from (BLANK, Paragraph(Strong("Notes")), Bullets(notes))


def certification_document(result: Certification, command: str = "") -> Document:
    """`command` is the command line that gave the result."""
    blocks = [
        *certification_blocks(result),
        Picture(certification_figure(result), "The Gram spectrum, and the bounds side by side."),
        Heading("Inputs of each bound"),
        Table(("bound", "inputs"), [(Code(row.name), _inputs(row)) for row in result.bounds if row.inputs]),
        Heading("Formula and source of each bound"),
        *(block for name in dict.fromkeys(row.name for row in result.bounds) for block in _statement(name)),
        Heading(spectrum_title(result.spectrum)),
        *eigenvalue_blocks(result.spectrum, top=10),
        Heading("How this was made"),
        Fields([("command", Code(command)), ("version", f"symbounds {version('symbounds')}")]),
    ]
    subject = "the loss of a predictor" if result._summary.regression else "the error of a classifier"
    return Document(f"Certified bounds on {subject}", blocks)


def _statement(name: str) -> list[Block]:
    title, fields = bound_blocks(bound(name))
    assert isinstance(fields, Fields)
    return [
        title,
        Fields([row for row in fields.rows if row[0] in ("source", "formula", "instead", "where")]),
    ]


def _captions(result: Certification) -> dict[Kind, str]:
    each = f"each with probability at least 1 - {_delta(result)} by itself"
    if (regression := result._summary.regression) is None:
        return {
            "error": f"Bounds on the error, {each}",
            "dimension": "Bounds on the V_gamma dimension of the unit ball on the sample, at the margin",
        }
    event = f"|y - f(x)| > {regression.tube}" if regression.tube else "an example leaves a tube"
    return {
        "loss": f"Bounds on the expected loss, {each}",
        "tube": f"Bounds on the chance that {event}, {each}",
        "dimension": "Bounds on the V_gamma dimension of the ball of radius ||f||, for the kernel k + 1",
    }


def conclusion(result: Certification) -> str:
    best, regression = result.best, result._summary.regression
    if best is None:
        subject = "predictor" if regression else "classifier"
        return f"No bound applies to this {subject}. A test set would give one."
    if best.status != "ok":
        return f"No bound is below {'the greatest loss' if regression else '1'} on this sample."
    split = f", with delta split over {result._compared} bounds" if result._compared > 1 else ""
    risk = f"the expected loss, with f clipped to {regression.loss.range}," if regression else "the error"
    claim = f"{risk} is at most {at_most(best)} ({best.name}{split})"
    return f"With probability at least 1 - {_delta(result)}, {claim}."


def facts(result: Certification) -> list[tuple[str, str]]:
    summary = result._summary
    classes, baseline, regression, held = (
        summary.classes,
        summary.baseline,
        summary.regression,
        summary.holdout,
    )
    source = f" of {summary.source}" if summary.source != "X" else ""
    features = f", {summary.features:,} features" if summary.features else ""
    support = "" if summary.support is None else f", {summary.support:,} support points"
    found = [
        ("data", f"{result.m:,} examples{source}{features}"),
        ("held out", f"{held.examples:,} more, drawn with the seed {held.seed}" if held else ""),
        ("classes", f"{classes.positive} against {classes.negative or 'the rest'}" if classes else ""),
        ("kernel", summary.kernel or ""),
        ("predictor" if regression else "classifier", summary.origin + support),
    ]
    if regression:
        found += [("loss", str(regression.loss)), ("training loss", regression.training_loss)]
    else:
        found.append(("training errors", f"{summary.errors:,}"))
        found.append(("margin", _margin(result.margin) if summary.kernel else ""))
    if baseline:
        verb = "has the mean loss" if regression else "errs on"
        found.append(("baseline", f"always {baseline.prediction} {verb} {baseline.risk:.3g} in training"))
    return found


def _search(search: Search) -> list[Block]:
    caption = f"Candidates tried, scored by the {search.criterion} (not certified)"
    has_tubes = bool(search.tried[0].problem.tube)
    headers = ("kernel", "C", *(["tube"] if has_tubes else []), "examples", "score")
    rows = [
        [
            str(kernel),
            f"{float(cost):.6g}",
            *([f"{tube:.6g}"] if has_tubes else []),
            f"{size:,}",
            f"{score:.4f}",
        ]
        for (kernel, cost, tube), size, score in search.tried
    ]
    return [Paragraph(Strong(caption)), Table(headers, rows, right=headers[1:])]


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
    names = ", ".join(dict.fromkeys(own))
    unreviewed = f"{names}: these rest on this project's own proofs, which are not peer-reviewed."
    notes = [note for note in result.notes if note != result._summary.advice]
    return [*notes, unreviewed] if own else notes


def _delta(result: Certification) -> str:
    return f"({result._delta})" if " " in result._delta else result._delta


def _inputs(row: BoundRow) -> str:
    return ", ".join(
        "the spectrum" if name == "eigenvalues" else f"{name} = {value}" for name, value in row.inputs.items()
    )
