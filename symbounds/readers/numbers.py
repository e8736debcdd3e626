"""Numbers as they are spelled in files: decimal points or commas, with or without thousands groups."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from symbounds.errors import InputError

_MISSING = re.compile(r"[+-]?(nan|inf|infinity|∞)|n/?a|<na>|nat|null|none|\?|-|#[a-z/0]+[!?]?", re.IGNORECASE)
_TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "’": "'"})
_ONE_GROUP = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")  # such as 1,234, which has two readings


def _spelling(mark: str, group: str) -> re.Pattern[str]:
    """A number with this decimal mark, whose thousands may be grouped by `group`, spaces or apostrophes."""
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{group} '][0-9]{{3}})+"
    bare_mark = r"|\." if mark == "." else ""  # NumPy prints "1."
    return re.compile(
        rf"[+-]?(?:(?:{whole})(?:[{mark}][0-9]+{bare_mark})?|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?"
    )


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}
_TO_PLAIN = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


def _read(cell: str, mark: str) -> str | None:
    text = cell.translate(_TYPOGRAPHY)
    return text.translate(_TO_PLAIN[mark]) if _SPELLINGS[mark].fullmatch(text) else None


def is_number(cell: str) -> bool:
    """Whether the cell is a number under either decimal mark."""
    return _read(cell, ".") is not None or _read(cell, ",") is not None


def is_missing(cell: str) -> bool:
    """Whether the cell is empty, or one of the words that programs write for a missing or infinite value."""
    return not cell or _MISSING.fullmatch(cell) is not None


def quoted(cell: str) -> str:
    """The cell for a message: short, with control characters escaped."""
    return repr(cell if len(cell) <= 40 else cell[:37] + "...")


def shortened(items: list[str], most: int) -> str:
    """The first items for a message, with dots if there are more."""
    return ", ".join(items if len(items) <= most else [*items[:most], "..."])


def unquoted(cell: str) -> str:
    """The cell without the single quotes that Weka, SQL and Python put around text."""
    return cell[1:-1].strip() if len(cell) > 1 and cell[0] == cell[-1] == "'" else cell


@dataclass(frozen=True)
class Numerals:
    """One file's way to write numbers. Unless the user declared it, 1,234 is never taken for 1234."""

    mark: str = "."
    declared: bool = False

    def plain(self, cell: str) -> str | None:
        """The number as Python spells it; None if the cell is not one."""
        if not self.declared and self.mark not in cell and _ONE_GROUP.fullmatch(cell):
            return None
        return _read(cell, self.mark)

    def complaint(self, cell: str) -> str:
        """Why `plain` refused the cell."""
        if not cell:
            return "the cell is empty"
        if is_missing(cell):
            return f"{quoted(cell)} is a missing or infinite value"
        if is_number(cell):
            mark = "point" if self.mark == "." else "comma"
            return f"{quoted(cell)} does not fit the decimal {mark} of the other numbers"
        return f"{quoted(cell)} is not a number"


def detect_numerals(cells: Iterable[tuple[int, str]], source: str, remedy: str) -> Numerals:
    """The decimal mark, from the first of the (line, cell) pairs that can be read in one way only."""
    doubtful = None
    for line, cell in cells:
        if "," not in cell and "." not in cell:
            continue
        marks = [mark for mark in ".," if _read(cell, mark) is not None]
        if len(marks) == 1:
            return Numerals(marks[0])
        if marks and "," in cell:
            doubtful = doubtful or (line, cell)
    if doubtful:
        line, cell = doubtful
        raise InputError(
            f"{source}, line {line}: {quoted(cell)} is ambiguous: it could be {_read(cell, ',')} "
            f"(a decimal comma) or {_read(cell, '.')} (a thousands separator). {remedy}"
        )
    return Numerals()
