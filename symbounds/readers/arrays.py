"""Arrays as datasets: NumPy's files, and arrays, lists, sparse matrices and pandas frames from Python."""

import io
import math
import zipfile
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from tokenize import TokenError
from typing import Any

import numpy as np

from symbounds import memory
from symbounds.errors import InputError, option
from symbounds.readers.categories import advice_on_text, coded, question_notes
from symbounds.readers.cells import SAMPLE_ROWS
from symbounds.readers.columns import assign_roles, describe_column
from symbounds.readers.dataset import Dataset, Floats, Layout, check_values
from symbounds.readers.labels import read_labels, real_numbers
from symbounds.readers.numbers import is_number, quoted

NPY_SIGNATURE = b"\x93NUMPY"

_MAX_HEADER = 10**6  # bytes; NumPy's default of 10,000 is too few for some 500 named fields
_FEATURE_KEYS = ("X", "x", "data", "features", "K")
_LABEL_KEYS = ("y", "Y", "labels", "label", "target")


def from_array(table: Any, source: str, layout: Layout) -> Dataset:
    """A dataset from anything array-like. A float64 array with no label column is not copied."""
    if hasattr(table, "toarray"):
        memory.require(f"Making {source} dense", table.shape[0], "rows", bytes_each=8 * table.shape[-1])
        table = table.toarray()
    names: list[str] | None = None
    if hasattr(table, "columns") and hasattr(table, "iloc"):
        names = [str(name).strip() for name in table.columns]
        columns = [table.iloc[:, position].to_numpy() for position in range(len(names))]
    elif (table := _as_array(table, source)).dtype.names:
        names = list(table.dtype.names)
        for name in names:
            if table.dtype[name].shape:
                raise InputError(f"{source}: the field {quoted(name)} holds an array, not one number a row.")
        columns = [table[name].ravel() for name in names]
    elif table.ndim in (1, 2):
        table = table[:, None] if table.ndim == 1 else table
        columns = list(table.T)
    else:
        raise InputError(f"{source} has {table.ndim} dimensions. It needs one row for each example.")
    if not columns or not len(columns[0]):
        raise InputError(f"{source} is empty.")

    if not names:
        layout = replace(layout, index=bool(layout.index))  # no index is looked for in a bare array
    whole = table if names is None and table.dtype.kind in "biuf" else None
    return from_columns(columns, names, source, layout, lambda row: f"row {row + 1}", whole)


def from_columns(
    columns: list[Any],
    names: list[str] | None,
    source: str,
    layout: Layout,
    row_name: Callable[[int], str],
    whole: Any = None,
) -> Dataset:
    """A dataset from one array a column. `whole` is their matrix of numbers, if they came as one."""

    def texts(column: int) -> set[str]:
        values = columns[column]
        return set() if values.dtype.kind in "biuf" else {str(value).strip() for value in values.tolist()}

    def place(row: int, column: int) -> str:
        return f"{source}, {row_name(row)}, {describe_column(column, names)}"

    first_column = [str(cell) for cell in columns[0][:SAMPLE_ROWS]]
    roles = assign_roles(list(range(len(columns))), names, first_column, layout, source, texts)
    categories = {}
    if whole is not None and len(roles.features) == len(columns) and not roles.categorical:
        points = whole.astype(np.float64, copy=False)
    else:
        points = np.empty((len(columns[0]), len(roles.features)))
        for feature, column in enumerate(roles.features):
            values, at = columns[column], partial(place, column=column)
            if column in roles.categorical:
                points[:, feature], categories[feature] = coded(values.tolist(), at)
            elif values.dtype.kind in "biuf":
                points[:, feature] = values
            elif values.dtype.kind in "OUST":
                points[:, feature] = _features(values.tolist(), layout, at)
            else:
                where = f"{source}, {describe_column(column, names)}"
                raise InputError(f"{where}: values of type {values.dtype} are not real numbers.")
    check_values(points, lambda row, feature: place(row, roles.features[feature]))
    data = roles.dataset(points, names, source, categories, question_notes(categories, source))
    if roles.label is None:
        return data
    return read_labels(data, columns[roles.label].tolist(), layout, partial(place, column=roles.label))


def _features(values: list[Any], layout: Layout, place: Callable[[int], str]) -> Floats:
    try:
        return real_numbers(values, layout.numerals, place)
    except InputError as error:
        is_text = all(isinstance(value, str) and not is_number(value) for value in values)
        raise InputError(f"{error} {advice_on_text()}" if is_text else str(error)) from None


def with_labels(data: Dataset, labels: Any, source: str, layout: Layout) -> Dataset:
    values = as_column(labels, len(data.points), data.source, source)
    return read_labels(data, values, layout, lambda row: f"{source}, row {row + 1}")


def as_column(labels: Any, rows: int, table: str, source: str) -> list[Any]:
    """One value for each of the rows of a table."""
    values = _as_array(labels, source)
    if values.shape not in ((rows,), (rows, 1)):
        raise InputError(f"{table} has {rows} rows, but {source} has the shape {values.shape}.")
    return values.ravel().tolist()


def _as_array(table: Any, source: str) -> Any:
    if isinstance(table, np.ma.MaskedArray) and np.ma.is_masked(table):
        raise InputError(f"{source}, row {np.argwhere(table.mask)[0][0] + 1}: a value is masked.")
    if isinstance(table, list | tuple):
        sizes = [len(row) if isinstance(row, list | tuple | np.ndarray) else 1 for row in table]
        for row, size in enumerate(sizes):
            if size != sizes[0]:
                raise InputError(
                    f"{source}, row {row + 1}: the row has {size} cells, but the first has {sizes[0]}."
                )
    try:
        return np.asarray(table)
    except (ValueError, TypeError):
        raise InputError(f"{source} is not a table of numbers.") from None


def load_npy(content: bytes, source: str) -> Any:
    """The array of a .npy file. Its header is read first, so that nothing is unpickled or over-allocated."""
    stream = io.BytesIO(content)
    try:
        shape, by_columns, dtype = _read_header(stream)
        if not dtype.hasobject:
            flat = np.frombuffer(content, dtype, math.prod(shape), stream.tell())
            return flat.reshape(shape, order="F" if by_columns else "C")
    except (ValueError, OverflowError, SyntaxError, TypeError, TokenError):
        raise InputError(f"{source} is a damaged or truncated .npy file.") from None
    raise InputError(
        f"{source} holds pickled Python objects, which are never loaded. Save an array of numbers."
    )


def _read_header(stream: io.BytesIO) -> tuple[tuple[int, ...], bool, Any]:
    npy = np.lib.format
    version = npy.read_magic(stream)
    if version == (1, 0):
        return npy.read_array_header_1_0(stream, _MAX_HEADER)
    if version == (3, 0):
        # Version 2 in UTF-8, with no public reader. The header is a Python literal, so escapes will do.
        header = stream.read(int.from_bytes(stream.read(4), "little"))
        escaped = header.decode().encode("ascii", "backslashreplace")
        stream = io.BytesIO(len(escaped).to_bytes(4, "little") + escaped)
    return npy.read_array_header_2_0(stream, _MAX_HEADER)


def is_npz(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04") and b".npy" in content[:300]


def parse_npz(content: bytes, source: str, layout: Layout) -> Dataset:
    """The features and labels of a .npz file, by their usual names or as its only matrix and vector."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            megabytes = sum(member.file_size for member in archive.infolist()) // 10**6
            memory.require(f"Unpacking {source}", megabytes, "MB of arrays", bytes_each=2 * 10**6)
            arrays = {
                name.removesuffix(".npy"): load_npy(archive.read(name), f"{source} ({quoted(name)})")
                for name in archive.namelist()
            }
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        raise InputError(f"{source} is a damaged or truncated .npz file.") from None
    if {"format", "shape", "data"} <= arrays.keys():
        raise InputError(f"{source} holds a SciPy sparse matrix. Save it as a dense array or as LIBSVM text.")
    features, label = _choose_arrays(arrays, layout)
    names_no_column = label is None and len(arrays) > 1 and not str(layout.label or 0).lstrip("-").isdecimal()
    if features is None or names_no_column:
        raise InputError(
            f"{source} holds the arrays {', '.join(map(quoted, arrays))}. Name the features 'X', "
            f"and the labels 'y' or with {option('label')}."
        )
    data = from_array(arrays[features], source, layout if label is None else replace(layout, label=None))
    if unused := [quoted(key) for key in arrays if key not in (features, label)]:
        data = replace(data, notes=(*data.notes, f"Did not use {', '.join(unused)} of {source}."))
    return data if label is None else with_labels(data, arrays[label], f"{source} ({quoted(label)})", layout)


def _choose_arrays(arrays: dict[str, Any], layout: Layout) -> tuple[str | None, str | None]:
    """The keys of the features and of the labels. Names decide before shapes do."""
    label = str(layout.label) if layout.label in arrays else None
    features = _named([key for key in arrays if key != label], _FEATURE_KEYS)
    if label is None and len(arrays) > 1 and (layout.label is None or layout.label_optional):
        others = [key for key in arrays if key != features]
        columns = [key for key in others if arrays[key].ndim and arrays[key].shape[1:] in ((), (1,))]
        label = _named(columns, _LABEL_KEYS)
        if label is None and features is None and {"arr_0", "arr_1"} <= set(columns):
            features, label = "arr_0", "arr_1"  # savez(file, X, y), where the shapes cannot tell
        vectors = [key for key in columns if features or arrays[key].ndim == 1]
        label = label or _only(vectors) or _named(others, (*_LABEL_KEYS, "arr_1"))
    rest = [key for key in arrays if key != label]
    matrices = [key for key in rest if arrays[key].ndim == 2]
    return features or _only(rest) or _only(matrices) or _named(rest, ["arr_0"]), label


def _named(keys: list[str], usual: Sequence[str]) -> str | None:
    """The first usual name among the keys, or else the only key like X_train or train_labels."""
    words = {name.lower() for name in usual}
    alike = [key for key in keys if not words.isdisjoint(key.lower().split("_"))]
    return next((name for name in usual if name in keys), _only(alike))


def _only(keys: list[str]) -> str | None:
    return keys[0] if len(keys) == 1 else None


def exact_list(content: bytes, source: str) -> list[str]:
    """The exact decimal expansions of a vector in a .npy file."""
    array = load_npy(content, source)
    if array.dtype.kind not in "iuf" or array.size == 0 or np.squeeze(array).ndim > 1:
        raise InputError(
            f"{source} must hold one row or column of numbers, not {array.dtype} of shape {array.shape}."
        )
    for position in np.flatnonzero(~np.isfinite(array))[:1]:
        raise InputError(f"{source}, entry {position + 1}: {array.flat[position]} is not a finite number.")
    values = array.astype(np.float64) if array.dtype.kind == "f" else array
    return [str(Decimal(value)) for value in values.ravel().tolist()]
