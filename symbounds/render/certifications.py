"""The result of `certify` in the terminal, and the wording that its reports share."""

from symbounds.learning.applicable import BoundRow
from symbounds.learning.certify import Certification
from symbounds.numeric import Enclosure
from symbounds.numeric.enclosure import decimal_above, decimal_below
from symbounds.render.terminal import emit, fields, status_text, table, text

HEADERS = ("bound", "at most", "status", "remark")

_DIGITS = 6


def at_most(row: BoundRow, digits: int = _DIGITS) -> str:
    """The row's value rounded up, so that what is shown is itself a bound."""
    if row.value is None:
        return ""
    return decimal_above(row.value.upper, digits if row.is_error_bound else 12)


def cells(result: Certification, is_error_bound: bool) -> list[tuple[str, str, str, str]]:
    """The name, value, status and reason of each row of one kind."""
    rows = [row for row in result.bounds if row.is_error_bound == is_error_bound]
    reasons_above = ["", *(row.reason for row in rows)]
    return [
        (
            row.name,
            at_most(row),
            "n/a" if row.status == "hypothesis-failed" else row.status,
            "Likewise." if row.reason and row.reason == above else row.reason,
        )
        for row, above in zip(rows, reasons_above)
    ]


def facts(result: Certification) -> list[tuple[str, str]]:
    subject, classes = result._trained, result.classifier._classes
    source = f" of {subject.data.source}" if subject.data.source != "X" else ""
    support = "" if subject.support is None else f", {subject.support:,} support points"
    return [
        ("data", f"{result.m:,} examples{source}, {subject.data.points.shape[1]:,} features"),
        ("classes", f"{classes.positive} against {classes.negative or 'the rest'}"),
        ("kernel", str(subject.function.kernel)),
        ("classifier", subject.origin + support),
        ("training errors", f"{subject.errors:,}"),
        ("margin", _margin(result.margin)),
    ]


def _margin(margin: Enclosure | None) -> str:
    """Rounded down, since a margin that is copied into a bound must not be too large."""
    if margin is None:
        return "none: the function is 0"
    lower, upper = margin.lower, margin.upper
    for digits in range(12, 2, -1):
        if (upper - lower) * 10**digits <= abs(lower):
            return decimal_below(lower, digits)
    return f"[{decimal_below(lower, 3)}, {decimal_above(upper, 3)}]"


def conclusion(result: Certification) -> str:
    best = result.best
    if best is None:
        return "No bound applies to this classifier. A test set would give one."
    if best.status != "ok":
        return "No bound is below 1 on this sample."
    split = f", with delta split over {result._compared} bounds" * (result._compared > 1)
    claim = f"the error is at most {at_most(best)} ({best.name}{split})"
    return f"With probability at least 1 - {_delta(result)}, {claim}."


def captions(result: Certification) -> tuple[str, str]:
    return (
        f"Bounds on the error, each with probability at least 1 - {_delta(result)} by itself",
        "Bounds on the V_gamma dimension of the unit ball on the sample, at the margin",
    )


def caveats(result: Certification) -> list[str]:
    own = [row.name for row in result.bounds if row.value and row.name.startswith(("improved.", "wsss99."))]
    unreviewed = f"{', '.join(own)}: these rest on this project's own proofs, which are not peer-reviewed."
    return [*result.notes, *[unreviewed] * bool(own)]


def _delta(result: Certification) -> str:
    return f"({result._delta})" if " " in result._delta else result._delta


def show_certification(result: Certification) -> None:
    emit(text(conclusion(result), "bold"))
    if result._trained.unseparated:
        emit(text(result._trained.unseparated, "yellow"))
    emit()
    fields(facts(result))
    for caption, is_error_bound in zip(captions(result), (True, False)):
        rows = [
            (name, value, status_text(status), reason)
            for name, value, status, reason in cells(result, is_error_bound)
        ]
        emit("", text(caption, "bold"), table(HEADERS, rows, right=["at most"]))
    emit("", text("You must vouch that", "bold"))
    fields(("-", sentence) for sentence in result.assumes)
    if notes := caveats(result):
        emit("", text("Notes", "bold"))
        fields(("-", note) for note in notes)
