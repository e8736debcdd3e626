"""From the bytes of a text file to rows of cells."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple, NoReturn

from symbounds import files
from symbounds.errors import InputError
from symbounds.readers.numbers import is_number, quoted

SAMPLE_ROWS = 60  # the layout is judged from this many rows, and every later row is held to it

COMMENT_MARKS = ("#", "%", "//")

_DELIMITERS = "\t;|, "
_SAMPLE_CHARACTERS, _SAMPLE_CELLS = 10**6, 200  # of the text, and of a row, to judge the delimiter from
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[\r\n]')  # Excel's hint
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_LONE_EMPTY_CELL = re.compile(r'(?:^|[\r\n])""[ \t]*(?![^\r\n])')
_FOREIGN_FORMATS = {  # by how a file starts; the first match counts
    rb"PK\x03\x04.*xl/workbook": "an Excel workbook (xlsx)",
    rb"PK\x03\x04.{,100}opendocument\.spreadsheet": "an OpenDocument spreadsheet (ods)",
    rb"PK\x03\x04": "a zip archive",
    rb"\xd0\xcf\x11\xe0": "an Excel workbook (xls)",
    rb"\x1f\x8b": "compressed with gzip",
    rb"BZh9": "compressed with bzip2",
    rb"PAR1": "a Parquet file",
    rb"\x80[\x04\x05]": "a pickle, which is never loaded",
}


class Row(NamedTuple):
    line: int
    cells: list[str]


def as_text(content: bytes, source: str) -> str:
    """The text of a table or a list. A file of another format is refused by its name."""

    def refuse(what: str) -> NoReturn:
        raise InputError(f"{source} is {what}. Save the data as CSV or .npy.")

    for signature, what in _FOREIGN_FORMATS.items():
        if re.match(signature, content, re.DOTALL):
            refuse(what)
    text = files.decode(content)
    if "\0" in text:
        refuse("not a text file")
    return unicodedata.normalize("NFC", text.lstrip("\ufeff").rstrip("\x1a"))


def lines(text: str) -> Iterator[str]:
    """The lines with their endings, one at a time, so that a large file is not copied."""
    return (match[0] for match in _LINE.finditer(text))


def rows(text: str, delimiter: str, source: str) -> Iterator[Row]:
    """The rows that are not blank, with each cell stripped. A space stands for any run of white space."""
    # The csv module reads "2"5 as 25 and closes an open quote at the end. Its strict mode refuses "2" , too.
    mark = re.escape(delimiter)
    field = rf' *+(?:"(?:[^"]|"")*+"(?:(?!{mark})\s)*+|(?!")[^{mark}]*+)'
    well_quoted = re.compile(rf"{field}(?:{mark}{field})*+")
    above_data = True
    for row, raw in _records(text, delimiter, source):
        above_data = above_data and not any(map(is_number, row.cells))
        if any('"' in line for line in raw) and not well_quoted.fullmatch("".join(raw)):
            is_prose = raw[0].startswith(COMMENT_MARKS) or (above_data and not row.cells[0][:1].isdigit())
            if len(raw) > 1 or not is_prose:
                raise InputError(
                    f"{source}, line {row.line}: a quote opens here and does not close at the end of a cell."
                )
        yield row


def _records(text: str, delimiter: str, source: str) -> Iterator[tuple[Row, list[str]]]:
    """Each row, with the lines that it was read from."""
    consumed: list[str] = []

    def feed() -> Iterator[str]:
        for line in lines(text):
            consumed.append(line.replace("\t", " ").strip() + "\n" if delimiter == " " else line)
            yield consumed[-1]

    hint = _DECLARED_DELIMITER.match(text)
    line = 1
    try:
        for record in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True):
            cells, raw = list(map(str.strip, record)), consumed.copy()
            consumed.clear()
            if any(cells) and not (hint and line == 1):
                if len(raw) > 1 and _are_rows(raw, delimiter, len(cells)):
                    raise InputError(f"{source}, line {line}: a quote opens here and swallows the next rows.")
                yield Row(line, cells), raw
            line += len(raw)
    except csv.Error as error:
        raise InputError(f"{source}, line {line}: {error}. Is a quote left open?") from None


def _are_rows(raw: list[str], delimiter: str, width: int) -> bool:
    """Whether lines that quotes join into one row would be rows themselves, as between two stray quotes."""
    first, *later = (line.split(None if delimiter == " " else delimiter) for line in raw)
    return len(first) >= width and any(
        len(cells) == len(first) and any(is_number(cell.strip()) for cell in cells) for cells in later
    )


def lone_empty_cells(text: str, source: str) -> list[str]:
    """Notes on the rows "" under a title. Elsewhere that is how one column shows a missing value: refused."""
    if not _LONE_EMPTY_CELL.search(text):
        return []
    filled = [(number, line.strip()) for number, line in enumerate(lines(text), 1) if line.strip()]
    notes, above = [], ""
    for (number, line), (_, below) in pairwise([*filled, (0, "")]):
        if line != '""':
            above = line
        else:
            # One word above a number is a header, and then the first value is missing.
            ends_title = _is_wording(below) or " " in above or above.startswith(COMMENT_MARKS)
            if not (ends_title and all(_is_wording(top) for at, top in filled[:number] if at < number)):
                raise InputError(f"{source}, line {number}: the cell is empty.")
            notes.append(f'Took the "" of line {number} of {source} as a blank row, not a missing value.')
    return notes


def _is_wording(line: str) -> bool:
    text = line.lstrip('"')
    return line == '""' or text[:1].isalpha() or text.startswith(COMMENT_MARKS)


def filled_width(cells: list[str]) -> int:
    """The number of cells up to the last one that is not empty."""
    return max((position for position, cell in enumerate(cells, 1) if cell), default=0)


def usual_width(sample: list[Row]) -> int:
    """The commonest width among the rows that hold a number; the earlier one if two tie."""
    with_numbers = [row for row in sample if any(map(is_number, row.cells))] or sample
    return Counter(filled_width(row.cells) for row in with_numbers).most_common(1)[0][0]


def detect_delimiter(text: str, source: str, decimal: str | None, remedy: str) -> str:
    """The delimiter under which the largest share of the first rows reads as numbers."""
    if hint := _DECLARED_DELIMITER.match(text):
        return hint[1]

    shares = {
        delimiter: _numeric_shares(_trial_rows(text, delimiter, source))
        for delimiter in _DELIMITERS
        if delimiter in text[:_SAMPLE_CHARACTERS]
    }
    scores = {delimiter: sum(by_line.values()) for delimiter, by_line in shares.items()}
    best = max(scores, key=scores.__getitem__, default=",")
    # Spaces split what tabs split, and titles such as "Run 3" besides: only the rows with tabs count.
    if best == " " and (tabbed := shares.get("\t")):
        others = [line for line in shares[" "] if line not in tabbed]
        is_outside = len(others) <= len(tabbed) or all(shares[" "][line] < 1 for line in others)
        if is_outside and all(share >= shares[" "].get(line, 0) for line, share in tabbed.items()):
            return "\t"
    # "1,5;a" also splits at its comma, but no comma-separated file has a semicolon or tab in most rows.
    for delimiter in "\t;":
        if best == "," and scores.get(delimiter, 0) >= scores.get(best, 0) / 2 > 0:
            return delimiter
    # "70,5 180,2" splits as well at its commas, since 5 180 is a number too.
    is_doubtful = best == "," and (decimal == "," or scores.get(" ", 0) >= scores.get(",", 0) > 0)
    if is_doubtful and (row := _with_decimal_commas(_trial_rows(text, " ", source))):
        if decimal is None:
            raise InputError(
                f"{source}, line {row.line}: in {quoted(' '.join(row.cells))}, the commas could be "
                f"decimal marks or could separate columns. {remedy}"
            )
        return " " if decimal == "," else ","
    return best if scores.get(best) else _steadiest(text, source)


def _steadiest(text: str, source: str) -> str:
    """For a table with no numbers: the first delimiter that splits most rows into as many cells each."""
    for delimiter in _DELIMITERS.strip(" "):
        widths = [len(row.cells) for row in _trial_rows(text, delimiter, source)]
        for width, count in Counter(widths).most_common(1):
            if width > 1 and 2 * count > len(widths):
                return delimiter
    return ","


def _numeric_shares(sample: list[Row]) -> dict[int, float]:
    """By line, the share of numbers among the cells of each row that splits and has any."""
    split = {
        row.line: [cell for cell in row.cells[:_SAMPLE_CELLS] if cell] for row in sample if len(row.cells) > 1
    }
    counts = {line: sum(map(is_number, cells)) for line, cells in split.items()}
    return {line: count / len(split[line]) for line, count in counts.items() if count}


def _trial_rows(text: str, delimiter: str, source: str) -> list[Row]:
    """The first rows under a delimiter that may be the wrong one, as far as it can read them."""
    sample = []
    with suppress(InputError):
        for row, _ in islice(_records(text, delimiter, source), SAMPLE_ROWS):
            sample.append(row)
    return sample


def _with_decimal_commas(sample: list[Row]) -> Row | None:
    """The first row with a comma inside a number, if splitting at spaces leaves no comma elsewhere."""
    data = [row for row in sample if any(map(is_number, row.cells)) and any("," in c for c in row.cells)]
    fitting = [row for row in data if all(is_number(cell) for cell in row.cells if "," in cell)]
    return fitting[0] if 2 * len(fitting) > len(data) else None


def counts_rows(cells: list[str]) -> bool:
    """Whether the cells are 0, 1, 2, ... or 1, 2, 3, ..."""
    return any(cells == [str(n) for n in range(start, start + len(cells))] for start in (0, 1))
