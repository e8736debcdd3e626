"""Excel workbooks (xlsx), read by openpyxl. A sheet then follows the rules of any table."""

import csv
import io
import re
import warnings
import zipfile
from dataclasses import replace
from typing import Any

from symbounds import memory
from symbounds.errors import InputError
from symbounds.readers.dataset import Dataset, Layout
from symbounds.readers.delimited import parse_table
from symbounds.readers.numbers import quoted, shortened

_BYTES_IN_MEMORY = 4  # for each unpacked byte


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04") and b"xl/workbook" in content


def parse_workbook(content: bytes, source: str, layout: Layout) -> Dataset:
    sheets = _filled_sheets(content, source)
    if not sheets:
        raise InputError(f"{source} is empty.")
    tables = [name for name, rows in sheets.items() if _is_table(rows)] or list(sheets)
    if len(tables) > 1:
        names = shortened([quoted(name) for name in tables], 5)
        raise InputError(f"{source} has data in the sheets {names}. Save the one that you mean by itself.")
    rows = sheets.pop(tables[0])
    notes = [f"Did not use the sheet {quoted(name)} of {source}: it holds no table." for name in sheets]
    width, text = max(map(len, rows)), io.StringIO()
    # One line a row, so that a line number in a message is that of the row.
    csv.writer(text, delimiter="\t").writerows([*map(_cell, row), *[""] * (width - len(row))] for row in rows)
    try:
        data = parse_table(text.getvalue(), source, replace(layout, decimal=None), "\t")
    except InputError as error:
        raise InputError(re.sub(r", line (?=\d)", ", row ", str(error), count=1)) from None
    return replace(data, notes=(*notes, *data.notes))


def _is_table(rows: list[tuple[Any, ...]]) -> bool:
    """Remarks and citations fill one cell a row."""
    return sum(len(row) - row.count(None) > 1 for row in rows) > 1


def _filled_sheets(content: bytes, source: str) -> dict[str, list[tuple[Any, ...]]]:
    import openpyxl

    try:
        megabytes = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) // 10**6
        memory.require(f"Unpacking {source}", megabytes, "MB of cells", bytes_each=_BYTES_IN_MEMORY * 10**6)
        with warnings.catch_warnings(action="ignore"):  # about styles
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs state too few rows
            sheets = {sheet.title: list(sheet.values) for sheet in book.worksheets}
    except InputError:
        raise
    except Exception:  # the library lets through whatever its zip and XML parsers raise
        raise InputError(f"{source} is a damaged or truncated Excel workbook (xlsx).") from None
    return {name: rows for name, rows in sheets.items() if any(v is not None for row in rows for v in row)}


def _cell(value: Any) -> str:
    return "" if value is None else " ".join(str(value).split())
