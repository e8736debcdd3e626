"""Delimited text as a dataset. A row is never dropped without a note, and a doubtful one is refused."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import dropwhile, islice, product, takewhile
from operator import gt, lt

import numpy as np

from symbounds import memory, progress
from symbounds.errors import InputError, counted, option
from symbounds.readers.categories import advice_on_text, coded, question_notes
from symbounds.readers.cells import (
    COMMENT_MARKS,
    SAMPLE_ROWS,
    Row,
    counts_rows,
    detect_delimiter,
    filled_width,
    lone_empty_cells,
    rows,
    usual_width,
)
from symbounds.readers.columns import assign_roles, describe_column
from symbounds.readers.dataset import Dataset, Floats, Layout, check_values
from symbounds.readers.labels import canonical, read_labels
from symbounds.readers.numbers import Numerals, detect_numerals, is_missing, is_number, quoted

_CELLS_A_CHUNK = 100_000
_BYTES_A_CELL, _BYTES_A_ROW = 16, 100  # while reading: two copies of each float; a label and a line number

# Only a small table of small integers starts with the example 0, 1, 2, ... by chance.
_MANY = 10  # fractions, or rows, in a table that is not such a one
_LONGEST_RUN_BY_CHANCE = 5


@dataclass(frozen=True)
class _Top:
    """What the first rows show of a table."""

    names: list[str] | None
    body: list[Row]  # its first rows
    width: int
    notes: list[str]


def parse_table(text: str, source: str, layout: Layout, delimiter: str = "") -> Dataset:
    remedy = f"Pass {option('decimal', 'comma')} or {option('decimal', 'point')}."
    delimiter = delimiter or detect_delimiter(text, source, layout.decimal, remedy)
    sample = list(islice(rows(text, delimiter, source), SAMPLE_ROWS))
    top = _read_top(sample, layout, source)
    names, notes = top.names, list(top.notes)
    if top.width == 1:
        notes += lone_empty_cells(text, source)
    columns = [c for c in range(top.width) if (names and names[c]) or any(_cell(row, c) for row in top.body)]

    def body() -> Iterator[Row]:
        return dropwhile(lambda row: row.line < top.body[0].line, rows(text, delimiter, source))

    @cache
    def distinct_cells() -> list[set[str]]:
        found: list[set[str]] = [set() for _ in range(top.width)]
        for row in _rectangular(body(), top, columns, source, []):
            for cells, cell in zip(found, row.cells):
                cells.add(cell)
        return found

    first_column = [_cell(row, columns[0]) for row in top.body]
    roles = assign_roles(columns, names, first_column, layout, source, lambda c: distinct_cells()[c])
    numeric = [column for column in roles.features if column not in roles.categorical]
    numerals = layout.numerals
    may_have_decimal_commas = ('"' if delimiter == "," else ",") in text
    if may_have_decimal_commas and not numerals.declared:
        measured = numeric if layout.targets is None or roles.label is None else [*numeric, roles.label]
        cells = ((row.line, _cell(row, column)) for row in body() for column in measured)
        numerals = detect_numerals(cells, source, remedy)

    most_rows = max(text.count("\n"), text.count("\r")) + 1
    row_bytes = _BYTES_A_CELL * len(roles.features) + _BYTES_A_ROW
    memory.require(f"Reading {source}", most_rows, "rows", bytes_each=row_bytes)
    checked = _rectangular(body(), top, columns, source, notes)
    blocks, lines = [], list[int]()
    texts = {column: list[str]() for column in (*roles.categorical, roles.label) if column is not None}
    while chunk := list(islice(checked, _CELLS_A_CHUNK // top.width + 1)):
        progress.report("Reading", chunk[-1].line, most_rows)
        blocks.append(_numbers(chunk, numeric, numerals, names, source))
        lines += [row.line for row in chunk]
        for column, kept in texts.items():
            kept += [sys.intern(row.cells[column]) for row in chunk]
    if not blocks:
        raise InputError(f"{source} holds no rows of numbers.")
    points = np.concatenate(blocks)

    def place(row: int, column: int) -> str:
        return f"{source}, line {lines[row]}, {describe_column(column, names)}"

    check_values(points, lambda row, feature: place(row, numeric[feature]))
    categories = {}
    if roles.categorical:
        points, numbers = np.empty((len(points), len(roles.features))), points
        points[:, [roles.features.index(column) for column in numeric]] = numbers
        for column in roles.categorical:
            feature = roles.features.index(column)
            points[:, feature], categories[feature] = coded(texts[column], partial(place, column=column))
    data = roles.dataset(points, names, source, categories, [*notes, *question_notes(categories, source)])
    if (label := roles.label) is None:
        return data
    data = read_labels(data, texts[label], layout, partial(place, column=label), numerals)
    name = names[label] if names else ""
    if layout.header is None and layout.label != name and canonical(name) in (data.labels or ()):
        doubt = (
            f"Took the row above line {lines[0]} of {source} as the header, though its "
            f"{quoted(name)} is also a label. If it is an example, pass {option('header', False)}."
        )
        return replace(data, notes=(*data.notes, doubt))
    return data


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith(COMMENT_MARKS) and not is_missing(row.cells[0])


def _read_top(sample: list[Row], layout: Layout, source: str) -> _Top:
    """Split the first rows into titles, a header and data."""
    if not sample:
        raise InputError(f"{source} is empty.")
    if not any(is_number(cell) for row in sample for cell in row.cells) and not layout.takes_text:
        raise InputError(f"{source} holds no rows of numbers. {advice_on_text()}")
    width = usual_width(sample)
    later = [row for row in sample[1:] if any(map(is_number, row.cells)) and not _is_comment(row)] or sample
    numeric = [c for c in range(width) if 2 * sum(is_number(_cell(row, c)) for row in later) >= len(later)]
    used = [c for c in range(width) if any(_cell(row, c) for row in later)]

    if layout.takes_text and not numeric:
        return _top_of_text(sample, layout, source)

    # An example that has lost its numbers still has a label like those of the others.
    labels = {cell for row in later for cell in row.cells if cell and not is_number(cell)}

    def is_title(row: Row) -> bool:
        return _is_title(row, used, numeric) and (row in later or labels.isdisjoint(row.cells))

    titles = list(takewhile(is_title, sample))
    # The one row that holds the name of the label column is the header, unless examples come before it.
    naming = [place for place, row in enumerate(sample) if _names_the_label(row, layout)]
    if len(naming) == 1 and layout.header is not False:
        above = sample[: naming[0]]
        if not any(numeric and all(is_number(_cell(row, column)) for column in numeric) for row in above):
            titles = above
    rest = sample[len(titles) :]
    names = None
    if rest and (_is_header(rest, numeric, layout, source) if layout.header is None else layout.header):
        names, rest = _completed(rest[0], rest[1:], width, source), rest[1:]
    elif titles and rest and layout.header is None:
        names = _header_among(titles, rest, width, source)
        titles = titles[:-1] if names else titles
    if not rest:
        raise InputError(f"{source} has a header but no rows of numbers.")
    if names:
        width = max(width, filled_width(names))
        names = [*names, *[""] * width][:width]
    body = [rest[0], *(row for row in rest[1:] if not _is_comment(row))]
    return _Top(names, body, width, _title_notes(titles, source))


def _top_of_text(sample: list[Row], layout: Layout, source: str) -> _Top:
    """With no column of numbers to go by, a header is a row whose words do not recur below it."""
    width = Counter(filled_width(row.cells) for row in sample).most_common(1)[0][0]
    titles = list(takewhile(lambda row: filled_width(row.cells) == 1 < width, sample))
    first, *below = sample[len(titles) :]
    has_header = layout.header
    if has_header is None:
        recurring = sum(any(_cell(row, c) == cell for row in below) for c, cell in enumerate(first.cells))
        has_header = _names_the_label(first, layout) or set(layout.fitted_names or "\0") <= set(first.cells)
        if not has_header and 2 * recurring <= width:
            has_header = True
            if recurring or len(below) < _MANY:
                raise InputError(
                    f"{source}, line {first.line}: this row could be column names or an example. "
                    f"Pass {option('header', True)} or {option('header', False)}."
                )
    if has_header and not below:
        raise InputError(f"{source} has a header but no rows.")
    names = _completed(first, below, width, source)[:width] if has_header else None
    return _Top(names, below if has_header else [first, *below], width, _title_notes(titles, source))


def _title_notes(titles: list[Row], source: str) -> list[str]:
    return [
        f"Skipped line {row.line} of {source} as a title: {quoted(' '.join(row.cells).strip())}."
        for row in titles
    ]


def _names_the_label(row: Row, layout: Layout) -> bool:
    return isinstance(layout.label, str) and not is_number(layout.label) and layout.label in row.cells


def _is_title(row: Row, used: list[int], numeric: list[int]) -> bool:
    """A comment, or a row that starts with words and is too short to be the header or an example.

    The examples fill the columns `used`, and have mostly numbers in the columns `numeric`.
    """
    filled = [cell for cell in row.cells if cell]
    if _is_comment(row) and row.cells[0] != "#":
        return not any(is_number(_cell(row, column)) for column in numeric[1:]) or len(filled) != len(used)
    if is_number(filled[0]) or is_missing(filled[0]) or all(_cell(row, column) for column in used[1:]):
        return len(used) == 1 and len(filled) > 1 and not is_number(filled[0])
    numbers = sum(is_number(_cell(row, column)) for column in numeric)
    return numbers == 0 or (numbers == 1 and len(filled) == 2 and used[0] in numeric and len(used) > 2)


def _is_header(rest: list[Row], numeric: list[int], layout: Layout, source: str) -> bool:
    line, cells = rest[0]
    over_numbers = [cells[column] for column in numeric if column < len(cells)]
    words = [cell for cell in over_numbers if not is_number(cell) and not is_missing(cell)]
    numbers = [cell for cell in over_numbers if is_number(cell)]
    if not numbers:
        return len(words) > 1 or any(not cell[0].isdigit() for cell in words)
    if _names_the_label(rest[0], layout):
        return not any(_names_the_label(row, layout) for row in rest[1:])
    # pandas names columns 0, 1, 2, ... when they have no names.
    if counts_rows(numbers) and not cells[0] and _cell(rest[-1], 0):
        return True
    if len(numbers) > 1 and len(rest) > 1 and _may_be_names(numbers, rest, numeric):
        raise InputError(
            f"{source}, line {line}: {', '.join(numbers[:3])}, ... could be column names or an example. "
            f"Pass {option('header', True)} or {option('header', False)}."
        )
    return False


def _may_be_names(numbers: list[str], rest: list[Row], numeric: list[int]) -> bool:
    """Whether the numbers of the first row may name columns, as positions, years or wavelengths do."""
    first, below = rest[0].cells, rest[1:]
    # A word that no later row repeats may be the name of a column of labels.
    named_columns = [
        [_cell(row, column) for row in below]
        for column, cell in enumerate(first)
        if cell[:1].isalpha() and not is_missing(cell) and all(cell not in row.cells for row in below)
    ]
    if counts_rows(numbers):
        fractions = sum("." in _cell(row, c) or "," in _cell(row, c) for row in below for c in numeric)
        starts_by_chance = fractions <= _MANY and (
            len(numbers) <= 2 or (fractions == 0 and len(below) <= _MANY)
        )
        return (
            (bool(named_columns) and len(below) > 1)
            or (numbers[0] == "0" and not starts_by_chance)
            or len(numbers) > _LONGEST_RUN_BY_CHANCE
        )
    values = [float(Numerals().plain(n) or Numerals(",").plain(n) or "nan") for n in numbers]
    is_ordered = all(map(lt, values, values[1:])) or all(map(gt, values, values[1:]))
    return is_ordered and any(1 < len(set(labels)) < len(labels) for labels in named_columns)


def _header_among(titles: list[Row], body: list[Row], width: int, source: str) -> list[str] | None:
    """The names in the last title, if it is a header that is commented out or lacks a name."""
    line, cells = titles[-1]
    if _is_comment(titles[-1]):
        names = [cells[0].lstrip("#%/ "), *cells[1:]]  # as numpy.savetxt writes it
        names = names if names[0] else names[1:]
        return names if filled_width(names) == width else None
    if sum(map(bool, cells)) == 1:
        if len(cells) == 1 and width == 2 and all("".join(row.cells).lstrip("-").isdecimal() for row in body):
            raise InputError(
                f"{source}, line {body[0].line}: under the one name {quoted(cells[0])}, this row could be "
                "two columns or one number with a decimal comma. Name every column, or use decimal points."
            )
        return None
    return _completed(titles[-1], body, width, source)


def _completed(header: Row, body: list[Row], width: int, source: str) -> list[str]:
    """A name for each column. Only a column of row names may lack its cell, as when R writes a table."""
    line, cells = header
    if len(cells) >= width:
        return cells
    first_column = [row.cells[0] for row in body]
    are_row_names = len(body) > 2 and counts_rows(first_column)
    if len(cells) == width - 1 and (are_row_names or not any(map(is_number, first_column))):
        return ["", *cells]
    raise InputError(
        f"{source}, line {line}: the header has {len(cells)} names, but the rows have {width} cells."
    )


def _rectangular(
    body: Iterator[Row], top: _Top, columns: list[int], source: str, notes: list[str]
) -> Iterator[Row]:
    """The rows, each checked to have the table's shape. Comments are skipped, with a note."""
    width, blank = top.width, sorted(set(range(top.width)) - set(columns))
    comments = []
    for row in body:
        if len(row.cells) != width or row.cells[0].startswith("# "):
            if _is_comment(row) and not any(map(is_number, row.cells[1:])):
                comments.append(row.line)
                continue
            if len(row.cells) < width or any(row.cells[width:]):
                size = max(filled_width(row.cells), min(len(row.cells), width))
                raise InputError(
                    f"{source}, line {row.line}: the row has {counted(size, 'cell')}, "
                    f"but the table has {counted(width, 'column')}."
                )
        for column in blank:
            if row.cells[column]:
                raise InputError(
                    f"{source}, line {row.line}, column {column + 1}: the cells above are empty."
                )
        yield row
    if comments:
        notes.append(f"Skipped {len(comments)} comment line(s) of {source}, the first at line {comments[0]}.")


def _numbers(
    chunk: list[Row], features: list[int], numerals: Numerals, names: list[str] | None, source: str
) -> Floats:
    if not features:
        return np.empty((len(chunk), 0))
    cells = [row.cells[column] for row in chunk for column in features]
    joined = "\0".join(cells)
    # float() is fast, but also takes nan, inf, 1_000 and other scripts' digits: those go the slow way.
    if joined.isascii() and not any(map(joined.__contains__, "nN_" + ("," if numerals.mark == "." else "."))):
        try:
            return np.array(list(map(float, joined.replace(",", ".").split("\0")))).reshape(len(chunk), -1)
        except ValueError:
            pass
    values = []
    for (line, column), cell in zip(product([row.line for row in chunk], features), cells):
        number = numerals.plain(cell)
        if number is None:
            advice = ""
            if is_number(cell):
                advice = (
                    f" If it has a thousands separator, pass {option('decimal', 'point')} or "
                    f"{option('decimal', 'comma')}."
                )
            elif not is_missing(cell) and not any(is_number(row.cells[column]) for row in chunk):
                advice = (
                    f" If the column is not a feature, name it with {option('label')} or {option('ignore')}."
                    f" {advice_on_text()}"
                )
            place = f"{source}, line {line}, {describe_column(column, names)}"
            raise InputError(f"{place}: {numerals.complaint(cell)}.{advice}")
        values.append(float(number))
    return np.array(values).reshape(len(chunk), -1)
