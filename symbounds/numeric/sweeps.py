"""One input taken over a range of values, each an exact text."""

from typing import Any, NamedTuple

from flint import arb, fmpq

from symbounds.errors import InputError
from symbounds.kernel.limits import precision
from symbounds.numeric.enclosure import Enclosure
from symbounds.numeric.evaluation import closed_term, enclose_term
from symbounds.syntax.tokens import tokenize

MAX_POINTS = 10_000
_DEFAULT_POINTS = 11
_MAX_NATURAL_POINTS = 51  # for one point an integer or a decade
_WIDE_DECADES = 0.1  # over a wider geometric range, the usual digits tell the points apart
_SHOWN_DIGITS = 6
_WORKING_DIGITS = 100
_WORKING_BITS = 400


class Row(NamedTuple):
    """The outcome at one value of the input."""

    input: str
    status: str
    value: Enclosure | None
    reason: str


class Sweep(NamedTuple):
    subject: str
    name: str
    rows: tuple[Row, ...]

    def to_json(self) -> dict[str, Any]:
        rows = [row._asdict() | {"value": row.value and row.value.to_json()} for row in self.rows]
        return {"status": "ok", "sweep": self.name, "rows": rows}


def sweep_values(extent: str, *, points: int | None = None, geometric: bool = False) -> list[str]:
    """`extent` is `FROM..TO` or a comma-separated list.

    Values inside a range are rounded to short decimals, or to integers between integer ends that leave room.
    """
    if ".." not in extent:
        if points is not None or geometric:
            raise InputError("--points and --geometric need a range such as m=10..1000, not a list.")
        return _split(extent)
    first, _, last = (part.strip() for part in extent.partition(".."))
    if not first or not last or last.startswith("."):
        raise InputError(f"A range is written FROM..TO, with two dots, not '{extent[:80]}'.")
    if points is not None and not 2 <= points <= MAX_POINTS:
        raise InputError(f"A sweep has from 2 to {MAX_POINTS:,} points.")
    ends = [enclose_term(closed_term(text), _WORKING_DIGITS) for text in (first, last)]
    with precision(_WORKING_BITS):
        start, stop = (end._ball() for end in ends)
        if start.overlaps(stop):
            raise InputError(f"The range {extent[:80]} has equal ends.")
        if geometric and not start * stop > 0:
            raise InputError("A geometric sweep needs ends of one sign, and neither can be 0.")
        is_whole = start.is_integer() and stop.is_integer()
        span = abs((stop / start).log_base(10) if geometric else stop - start)
        count = points or _natural_count(span, geometric or is_whole)
        is_whole = is_whole and abs(stop - start) >= count - 1
        shares = [fmpq(step, count - 1) for step in range(1, count - 1)]
        inner = [
            start * (stop / start) ** arb(s) if geometric else start + (stop - start) * s for s in shares
        ]
        spacing = abs(stop - start) / count
        # Narrow ranges far from 0 need more digits to tell their points apart.
        digits = _SHOWN_DIGITS + int(abs(start / spacing).max(1).log_base(10).mid().floor().unique_fmpz())
        texts = [
            _short(value, _SHOWN_DIGITS if geometric and span > _WIDE_DECADES else digits, is_whole)
            for value in inner
        ]
    first, last = (end._in_full(_WORKING_DIGITS) or text for end, text in zip(ends, (first, last)))
    return list(dict.fromkeys([first, *texts, last]))


def _natural_count(span: arb, has_steps: bool) -> int:
    """One point an integer or a decade, where that makes a table of a sensible length."""
    steps = span.unique_fmpz() if has_steps and span < _MAX_NATURAL_POINTS else None
    return int(steps) + 1 if steps is not None and steps >= 2 else _DEFAULT_POINTS


def _short(value: arb, digits: int, is_whole: bool) -> str:
    if value.contains(0):
        return "0"
    if is_whole and abs(value) < 10**digits:
        return str((value.mid() + 0.5).mid().floor().unique_fmpz())
    rounded = str(Enclosure.of(value.mid(), digits))
    return str(enclose_term(closed_term(rounded), digits))  # without trailing zeros


def _split(extent: str) -> list[str]:
    """At the commas that are outside all brackets."""
    values, depth, start = [], 0, 0
    for token in tokenize(extent):
        depth += (token.kind in ("(", "[", "{")) - (token.kind in (")", "]", "}"))
        if token.kind == "end" or token.kind == "," and depth == 0:
            values.append(extent[start : token.start].strip())
            start = token.end
    return values
