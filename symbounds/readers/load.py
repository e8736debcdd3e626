"""Reading data from a path, standard input or an array. A format is told by content, not by name."""

import os
import sys
from dataclasses import replace
from typing import Any

import numpy as np

from symbounds import files, memory
from symbounds.errors import InputError, option
from symbounds.readers import arrays
from symbounds.readers.arff import is_arff, parse_arff
from symbounds.readers.cells import as_text
from symbounds.readers.dataset import Dataset, Layout
from symbounds.readers.delimited import parse_table
from symbounds.readers.libsvm import are_feature_names, feature_names, is_libsvm, parse_libsvm
from symbounds.readers.numbers import quoted
from symbounds.readers.workbook import is_workbook, parse_workbook

_COPIES_WHILE_READING = 3


def load(data: Any, layout: Layout, *, labels: Any = None, name: str = "X") -> Dataset:
    """`data` is a path, "-" for standard input, or array-like. `name` is what messages call an array."""
    if isinstance(data, str | os.PathLike):
        dataset, is_bare_array = _read(data, layout), False
    else:
        dataset = arrays.from_array(data, name, layout)
        is_bare_array = dataset.names is None  # and so meant as it is
    dataset = replace(dataset, keeps_index=is_bare_array or layout.index is False)
    if labels is None:
        return dataset
    return arrays.with_labels(dataset, labels, name.replace("X", "y"), layout)


def _read(path: files.PathLike, layout: Layout) -> Dataset:
    limit = memory.available() // _COPIES_WHILE_READING
    if path == "-":
        source = "standard input"
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("'-' reads the data from standard input, but nothing is piped in.")
        content = _read_pipe(limit)
    else:
        source, content = f"'{path}'", files.read_bytes(path, limit=limit)
    if content.startswith(arrays.NPY_SIGNATURE):
        return arrays.from_array(arrays.load_npy(content, source), source, layout)
    if arrays.is_npz(content):
        return arrays.parse_npz(content, source, layout)
    if is_workbook(content):
        return parse_workbook(content, source, layout)
    text = as_text(content, source)
    del content
    if is_arff(text):
        return parse_arff(text, source, layout)
    if not is_libsvm(text):
        return parse_table(text, source, layout)
    if layout.ignore or layout.takes_text:
        purpose = "to ignore" if layout.ignore else "of categories"
        raise InputError(f"{source} is LIBSVM text, which has no columns {purpose}.")
    return parse_libsvm(text, source, layout)


def _read_pipe(limit: int) -> bytes:
    content = bytearray()
    while piece := sys.stdin.buffer.read(2**24):
        content += piece
        if len(content) > limit:
            raise InputError(
                f"Standard input is larger than the {limit / 10**6:,.0f} MB that would fit in memory."
            )
    return bytes(content)


def aligned(data: Dataset, names: tuple[str, ...] | None, width: int) -> Dataset:
    """The data with its features in the order of those that a classifier was fitted on.

    LIBSVM text may name features that the classifier never saw. They come last.
    """
    if data.sparse and data.names:
        known = names if names and are_feature_names(names) else _numbering(data.names, width, data.source)
        order = {name: position for position, name in enumerate(dict.fromkeys((*known, *data.names)))}
        memory.require(f"Reading {data.source}", len(data.points), "rows", bytes_each=8 * len(order))
        points = np.zeros((len(data.points), len(order)))
        points[:, [order[name] for name in data.names]] = data.points
        return replace(data, points=points, names=tuple(order))
    if names and data.names and names != data.names and _are_comparable(names, data.names):
        for name in names:
            if data.names.count(name) != 1 or names.count(name) != 1:
                raise InputError(
                    f"{data.source} needs exactly one column {quoted(name)}, as in the training data."
                )
        unused = [quoted(name) for name in data.names if name not in names]
        notes = (f"Did not use {', '.join(unused)} of {data.source}.",) if unused else ()
        chosen = [data.names.index(name) for name in names]
        return data.with_features(chosen, notes)
    if (found := data.points.shape[1]) != width:
        advice = f" If one holds labels, name it with {option('label')}." if found == width + 1 else ""
        raise InputError(
            f"{data.source} has {found} feature columns, but the classifier takes {width}.{advice}"
        )
    return data


def _numbering(found: tuple[str, ...], width: int, source: str) -> tuple[str, ...]:
    """The names in LIBSVM text of the columns of a table. scikit-learn counts from 0, and LIBSVM from 1."""
    if found[0] == "0:":
        return feature_names(0, width)
    if len(found) < width:
        raise InputError(
            f"{source} has neither a feature 0 nor a feature {width}, so its indices could count from 0 or "
            f"from 1. Add 0:0 to one line if they count from 0, or {width}:0 if from 1."
        )
    return feature_names(1, width)


def _are_comparable(fitted: tuple[str, ...], given: tuple[str, ...]) -> bool:
    """Numbered columns are matched by name only to the same numbers, and otherwise by position."""
    if all(map(str.isdecimal, fitted)):
        return set(fitted) <= set(given)
    return not are_feature_names(fitted)
