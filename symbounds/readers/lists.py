"""The list in an `@file`: one row or one column of numbers or formulas, kept as exact text."""

import json
import math
import re
from collections.abc import Set
from dataclasses import dataclass
from itertools import dropwhile, islice
from typing import TYPE_CHECKING

from symbounds import files, memory
from symbounds.errors import InputError, notify
from symbounds.readers.cells import (
    Row,
    as_text,
    counts_rows,
    detect_delimiter,
    lines,
    lone_empty_cells,
    rows,
)
from symbounds.readers.numbers import detect_numerals, is_missing, is_number, quoted
from symbounds.syntax import as_term
from symbounds.syntax.numerals import doubtful_comma

if TYPE_CHECKING:
    from symbounds.readers.dataset import Floats

MAX_LIST_BYTES = 200 * 10**6

_PLAIN = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_PLAIN_COLUMN = re.compile(rf"(?:{_PLAIN}\r?\n)*+(?:{_PLAIN})?")
_FRACTION_OR_POWER = re.compile(rf"{_PLAIN}(?:/{_PLAIN}|\*{_PLAIN})?(?:\^{_PLAIN})?")
_LIKE_A_FORMULA = re.compile(r"(?:pi|e)(?:[-+*/^].*)?|[a-z0-9]+\([-+0-9. */^]+\).*|log\(.*")
_FIRST_OPERAND = re.compile(r"\w+(?= *[-+*/^])")
_SEPARATORS = re.compile(r'[\s,;|"]+')
_WHOLE_LINES = "\0"  # a delimiter that no text holds
_DECIMAL_COMMA = re.compile(r"[+-]?[0-9]+(?:,([0-9]+))?(?:[eE][+-]?[0-9]+)?")
_BRACKETED = re.compile(r"\s*\[([^][]*)\]\s*")
_EMPTY_ENTRY = re.compile(r"[\[,]\s*,")
_ZERO_PADDED = re.compile(r"0[0-9]")
_REMEDY = "Write one number a line, with decimal points."


@dataclass(frozen=True, eq=False)
class SavedSpectrum:
    """The ends of the enclosures that `spectrum --json` wrote."""

    lower: "Floats"
    upper: "Floats"

    @property
    def m(self) -> int:
        return len(self.upper)


class ListFile:
    """A file that is read only once, though a sweep asks for its list many times."""

    def __init__(self, path: files.PathLike) -> None:
        self._source, self._content = f"'{path}'", files.read_bytes(path, limit=MAX_LIST_BYTES)
        self._entries: list[str] | SavedSpectrum | None = None

    def entries(self, variables: Set[str]) -> list[str] | SavedSpectrum:
        if self._entries is None:
            self._entries = parse_list(self._content, self._source, variables)
        return self._entries


def parse_list(content: bytes, source: str, variables: Set[str] = frozenset()) -> list[str] | SavedSpectrum:
    """The entries, each spelled so that the formula language reads it exactly.

    A formula may use only `variables`. That tells the entry m/2 from a header such as mg/l.
    """
    if content.startswith(b"\x93NUMPY"):
        from symbounds.readers.arrays import exact_list

        return exact_list(content, source)
    text = as_text(content, source)
    if text and _PLAIN_COLUMN.fullmatch(text):
        return text.split()
    if text.lstrip().startswith("{"):
        return _parse_spectrum(text, source)
    notes: list[str] = []
    if bracketed := _BRACKETED.fullmatch(text):  # as Python, NumPy or JSON print a list
        if gap := _EMPTY_ENTRY.search(text):
            line = text.count("\n", 0, gap.end()) + 1
            raise InputError(f"{source}, line {line}: an entry is empty.")
        _refuse_doubtful_comma(bracketed[1], source)
        table = rows(bracketed[1], "," if "," in text else " ", source)
        entries = [(row.line, 0, cell) for row in table for cell in row.cells if cell]
    else:
        entries = _entries(text, source, variables, notes)
    if not entries:
        raise InputError(f"{source} holds no numbers.")
    numerals = detect_numerals(((line, cell) for line, _, cell in entries), source, _REMEDY)
    numbers = []
    for line, column, cell in entries:
        number = numerals.plain(cell)
        if number is None and not (_FRACTION_OR_POWER.fullmatch(cell) or _is_formula(cell, variables)):
            place = f"line {line}, column {column}" if column else f"line {line}"
            raise InputError(f"{source}, {place}: {numerals.complaint(cell)}.")
        numbers.append(number or cell)
    for note in notes:
        notify(note)
    return numbers


def _is_numeral(cell: str) -> bool:
    return _FRACTION_OR_POWER.fullmatch(cell) is not None or is_number(cell)


def _is_formula(text: str, variables: Set[str]) -> bool:
    """Whether the text is one entry such as 0.6*m, and not just numbers side by side."""
    if all(map(_is_numeral, filter(None, _SEPARATORS.split(text)))):
        return False
    try:
        return as_term(text).variables <= variables
    except InputError:
        return False


def _is_entry(text: str, variables: Set[str]) -> bool:
    return _is_numeral(text) or _is_formula(text, variables)


def _is_heading(cells: list[str], variables: Set[str]) -> bool:
    """A title or a header. A mistyped entry is neither, so that it is reported and not skipped."""
    if cells == ["", "0"]:  # pandas' header for a series with no name
        return True
    filled = [cell for cell in cells if cell]
    first, operand = filled[0], _FIRST_OPERAND.match(filled[0])
    if is_missing(first) or _LIKE_A_FORMULA.fullmatch(first) or (operand and operand[0] in variables):
        return False
    return (first[0].isalpha() or first[0] in "#%") and not all(_is_entry(cell, variables) for cell in filled)


def _has_a_formula_a_line(text: str, source: str, variables: Set[str]) -> bool:
    """Whether each line is one entry and some are formulas, whose commas and spaces then separate nothing."""
    filled = (pair for pair in enumerate(map(str.strip, lines(text)), 1) if pair[1])
    below_headings = dropwhile(lambda pair: _is_heading([pair[1]], variables), filled)
    body = [pair for pair in below_headings if not _is_comment(pair[1])]
    others = [cell for _, cell in body if not _is_numeral(cell)]
    if not others or not all(_is_formula(cell, variables) for cell in others):
        return False
    # A space may mean a product, as in 2 m. It may also separate the entries of a row, or follow an index.
    line, words = body[0][0], body[0][1].split()
    is_row = len(body) == 1 and not words[-1].isidentifier()
    is_indexed = len(body) > 1 and counts_rows([cell.split()[0] for _, cell in body])
    if len(words) > 1 and (is_row or is_indexed) and all(_is_entry(word, variables) for word in words):
        raise InputError(
            f"{source}, line {line}: {quoted(' '.join(words))} is ambiguous: it could be one formula or "
            f"{len(words)} entries. Write one entry a line, with * for a product."
        )
    return True


def _is_comment(start: str) -> bool:
    return start.startswith("# ") or start == "#"


def _skipped(skipped: list[Row], kind: str, delimiter: str, source: str) -> list[str]:
    if not skipped:
        return []
    line, cells = skipped[-1]
    place = f"line {line}" if len(skipped) == 1 else f"{len(skipped):,} lines, up to line {line},"
    return [f"Skipped {place} of {source} as a {kind}: {quoted(delimiter.join(cells))}."]


def _refuse_split_numbers(body: list[Row], delimiter: str, source: str) -> None:
    """Lines like 2 500 or 0,05 split into cells, though each may be meant as one number."""
    if all(is_number(delimiter.join(row.cells)) for row in body):
        line, cells = body[0]
        raise InputError(
            f"{source}, line {line}: {quoted(delimiter.join(cells))} is ambiguous: it could be one number "
            f"or {len(cells)}. {_REMEDY}"
        )


def _refuse_doubtful_comma(text: str, place: str) -> None:
    if '"' not in text and (doubt := doubtful_comma(text)):
        raise InputError(f"{place}: {doubt} {_REMEDY}")


def _may_be_an_entry(headings: list[Row]) -> bool:
    """Whether the last heading is like "about 4.5". Skipping an eigenvalue would make a bound too low."""
    words = " ".join(headings[-1].cells).split()
    is_under_header = len(headings) > 1 and len(words) < 3 and headings[-2].line == headings[-1].line - 1
    return words[0][0].isalpha() and any(
        is_number(word) and (is_under_header or not word.isdecimal()) for word in words
    )


def _entries(text: str, source: str, variables: Set[str], notes: list[str]) -> list[tuple[int, int, str]]:
    """The (line, column, cell) of each entry; the column is 0 where there is only one."""
    notes += lone_empty_cells(text, source)
    has_formulas = _has_a_formula_a_line(text, source, variables)
    delimiter = _WHOLE_LINES if has_formulas else detect_delimiter(text, source, None, _REMEDY)
    table = list(rows(text, delimiter, source))
    body = list(dropwhile(lambda row: _is_heading(row.cells, variables), table))
    headings = table[: len(table) - len(body)]
    if headings and _may_be_an_entry(headings):
        raise InputError(
            f"{source}, line {headings[-1].line}: {quoted(' '.join(headings[-1].cells))} is not a number. "
            "If the line is a title, start it with #."
        )
    comments = [row for row in body if _is_comment(row.cells[0])]
    body = [row for row in body if not _is_comment(row.cells[0])]
    notes += _skipped(headings, "title", delimiter, source) + _skipped(comments, "comment", delimiter, source)
    if body and not headings and (name := "".join(body[0].cells)) in variables:
        notes.append(f"Took {quoted(name)} in line {body[0].line} of {source} as an entry, not as a header.")
    if len(body) == 1:
        line, cells = body[0]
        if any(map(_ZERO_PADDED.match, cells[1:])):
            _refuse_split_numbers(body, delimiter, source)
        if delimiter == ",":
            _refuse_doubtful_comma(next(islice(lines(text), line - 1, None)), f"{source}, line {line}")
        filled = [column for column, cell in enumerate(cells) if cell]
        return [(line, column + 1, cells[column]) for column in range(filled[0], filled[-1] + 1)]
    header = headings[-1].cells if headings else []
    if delimiter == "," and len(header) < 2 and _has_decimal_commas(body, bool(header), source):
        return [(row.line, 0, ",".join(row.cells)) for row in body]
    columns = sorted({column for row in body for column, cell in enumerate(row.cells) if cell})
    if len(columns) == 2 and _is_index(body, columns[0], header):
        if len(header) < 2:
            _refuse_split_numbers(body, delimiter, source)
        notes.append(f"Left out column {columns.pop(0) + 1} of {source}: it is a row index.")
    if len(columns) > 1:
        line, cells = next((row for row in body if sum(map(bool, row.cells)) > 1), body[0])
        raise InputError(
            f"{source}, line {line}: a list is one row or one column, but this file has several of both "
            f"({quoted(delimiter.join(cells))}). {_REMEDY}"
        )
    return [(row.line, 0, "".join(row.cells[columns[0] : columns[0] + 1])) for row in body]


def _has_decimal_commas(body: list[Row], named: bool, source: str) -> bool:
    """Whether lines like 1,5 are one number each. They might be two."""
    if all(len(row.cells) == 1 for row in body):
        return False
    matches = [_DECIMAL_COMMA.fullmatch(",".join(row.cells)) for row in body]
    fractions = [match[1] for match in matches if match]
    if not all(matches) or not any(fractions):
        return False
    padded = any(digits and len(digits) > 1 and digits[0] == "0" for digits in fractions)
    if padded or not all(fractions[:-1]) or (named and not counts_rows([row.cells[0] for row in body])):
        return True
    line, cells = next(row for row in body if len(row.cells) == 2)
    raise InputError(
        f"{source}, line {line}: {quoted(','.join(cells))} is ambiguous: it could be one number with a "
        f"decimal comma, or two numbers. {_REMEDY}"
    )


def _is_index(body: list[Row], column: int, header: list[str]) -> bool:
    cells = ["".join(row.cells[column : column + 1]) for row in body]
    unnamed = len(header) == column + 2 and not header[column] and all(map(is_number, cells))
    return unnamed or (counts_rows(cells) and (len(header) > 1 or len(cells) > 2))


def _parse_spectrum(text: str, source: str) -> SavedSpectrum:
    """The output of `spectrum --json`. What `--top` cut lies between 0 and the last one listed."""
    import numpy as np

    try:
        content = json.loads(text)
        size, listed = content["m"], content["eigenvalues"]
        ends = [(_outward(entry["lower"], -1), _outward(entry["upper"], 1)) for entry in listed]
        lower, upper = np.array(ends).T
        ordered = np.all(lower <= upper) and np.all(np.diff(lower) <= 0) and np.all(np.diff(upper) <= 0)
        if not (ordered and np.isfinite(ends).all() and isinstance(size, int) and size >= len(ends)):
            raise ValueError
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(
            f"{source} is neither a list of numbers nor the output of `spectrum --json`."
        ) from None
    memory.require(f"Reading {source}", size, "eigenvalues", bytes_each=16)
    cut = (0, size - len(ends))
    return SavedSpectrum(np.pad(np.maximum(lower, 0), cut), np.pad(upper, cut, mode="edge"))


def _outward(number: str, direction: int) -> float:
    return 0.0 if number == "0" else math.nextafter(float(number), direction * math.inf)
