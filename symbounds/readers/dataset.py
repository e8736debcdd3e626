"""Examples in memory, and how the columns of a table become features and labels."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from symbounds.errors import InputError, suggestion
from symbounds.readers.cells import counts_rows
from symbounds.readers.numbers import quoted, unquoted

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Column = str | int

MAX_MAGNITUDE = 2.0**200  # keeps every sum of products clear of overflow
FEWEST_TO_COUNT = 10  # fewer rows than this can count up by chance

_UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)?")
_INDEX_NAMES = {
    "index",
    "idx",
    "id",
    "row",
    "rowid",
    "row_id",
    "rownames",
    "row.names",
    "level_0",
    "no",
    "nr",
    "#",
}


@dataclass(frozen=True)
class Layout:
    """What the user says about a table. None leaves a question to the reader, which refuses to guess."""

    label: Column | None = None
    ignore: Sequence[Column] = ()
    header: bool | None = None
    index: bool | None = None
    decimal: str | None = None
    label_optional: bool = False  # a table to predict on may lack the label column
    fitted_names: tuple[str, ...] | None = None  # a classifier's features, none of which is an index
    fitted_width: int | None = None  # their number


@dataclass(frozen=True)
class Dataset:
    points: Floats  # one example a row
    source: str  # how messages name it
    labels: list[str] | None = None
    names: tuple[str, ...] | None = None  # of the features
    label_name: str | None = None
    sparse: bool = False  # LIBSVM text: a feature that is not named is 0
    notes: tuple[str, ...] = ()  # whatever was skipped or interpreted
    columns: tuple[int, ...] = ()  # where each feature stood in a table or an array, from 0
    keeps_index: bool = False  # a column that counts the rows is meant as a feature


@dataclass(frozen=True)
class Roles:
    """Positions of a table's columns, from 0."""

    features: list[int]
    label: int | None
    notes: tuple[str, ...]


def describe_column(position: int, names: Sequence[str] | None) -> str:
    named = f" ({quoted(names[position])})" if names and names[position] else ""
    return f"column {position + 1}{named}"


def assign_roles(
    columns: list[int], names: Sequence[str] | None, first_column: Sequence[str], layout: Layout, source: str
) -> Roles:
    """Find the label, the saved index and the features among the columns. `first_column` is its top cells."""

    def find(column: Column) -> int:
        return _find_column(column, columns, names, source)

    wanted = layout.label
    if layout.label_optional and wanted not in (names or ()):
        wanted = None
    label = None if wanted is None else find(wanted)
    ignored = {find(column) for column in layout.ignore}
    features = [column for column in columns if column != label and column not in ignored]
    notes = []
    if len(features) > 1 and features[0] == columns[0]:
        name = names[columns[0]] if names else None
        is_index = layout.index
        if is_index is None:
            is_index = not _was_fitted(name, len(features), layout) and _is_index(name, first_column, source)
        if is_index:
            notes.append(
                f"Left out {describe_column(features.pop(0), names)} of {source}: it is a row index."
            )
            by_number = str(wanted).isdecimal() and str(wanted) not in (names or ())
            if layout.index is None and by_number and label != columns[-1]:
                raise InputError(
                    f"{source} starts with a saved index, so label column {wanted} is ambiguous. Name the "
                    "column, count from the end (-1), or pass --index to count the index as column 1."
                )
    if not features:
        raise InputError(f"{source} has no feature columns.")
    return Roles(features, label, tuple(notes))


def _find_column(column: Column, columns: list[int], names: Sequence[str] | None, source: str) -> int:
    text = str(column).strip()
    for spelling in (str, _folded):
        matches = [position for position in columns if names and spelling(names[position]) == spelling(text)]
        if len(matches) > 1:
            raise InputError(
                f"{source} has {len(matches)} columns named {quoted(text)}. Give a number instead."
            )
        if matches:
            return matches[0]
    if re.fullmatch(r"-?[0-9]{1,9}", text):
        number = int(text)
        if not 1 <= abs(number) <= len(columns):
            raise InputError(
                f"{source} has no column {number}: they count from 1 to {len(columns)}, and -1 is the last."
            )
        return columns[number - 1 if number > 0 else number]
    if not names:
        raise InputError(
            f"{source} has no header, so no column is named {quoted(text)}. Give its number, from 1."
        )
    shown = ", ".join(quoted(names[position]) for position in columns[:8]) + ", ..." * (len(columns) > 8)
    raise InputError(
        f"{source} has no column {quoted(text)}.{suggestion(text, names) or f' It has {shown}.'}"
    )


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", unquoted(name)).casefold()


def _was_fitted(name: str | None, width: int, layout: Layout) -> bool:
    """Whether the classifier takes the first of `width` columns as a feature."""
    if name is not None and layout.fitted_names:
        return name in layout.fitted_names
    return name != "" and width == layout.fitted_width


def _is_index(name: str | None, cells: Sequence[str], source: str) -> bool:
    whole = all(cell.isdecimal() for cell in cells)
    if name is not None and _UNNAMED.fullmatch(name):
        if any(re.fullmatch(r"[+-]?\d*[.,]\d*[1-9]\d*", cell) for cell in cells):
            raise InputError(
                f"The first column of {source} has no name. Pass --index to leave it out, or --no-index."
            )
        return True
    if name is not None and name.casefold().rstrip(".") in _INDEX_NAMES:
        return len(set(cells)) == len(cells) and (
            whole or not any("." in cell or "," in cell for cell in cells)
        )
    counts = counts_rows(list(cells))
    if name is None and counts and len(cells) >= FEWEST_TO_COUNT:
        raise InputError(
            f"The first column of {source} counts the rows, so it may be a saved "
            "index. Pass --index to leave it out, or --no-index to keep it."
        )
    return False


def check_values(points: Floats, place: Callable[[int, int], str]) -> None:
    """Refuse the first value that is not a finite number of workable size; `place` names a row and column."""
    flat = points.ravel(order="K")
    with np.errstate(all="ignore"):
        if flat @ flat < MAX_MAGNITUDE**2 / 2:  # one fast pass clears ordinary data, and fails on NaN
            return
    for row, column in np.argwhere(~(np.abs(points) <= MAX_MAGNITUDE))[:1]:
        value = points[row, column]
        cause = (
            "the value is missing (NaN)" if np.isnan(value) else f"{value:g} is beyond the limit of 1.6e60"
        )
        raise InputError(f"{place(int(row), int(column))}: {cause}.")
