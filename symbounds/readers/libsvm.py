"""LIBSVM text: a label, then index:value pairs, with every other feature 0."""

import re
from array import array
from itertools import islice

import numpy as np

from symbounds import memory
from symbounds.errors import InputError
from symbounds.readers.cells import SAMPLE_ROWS, lines
from symbounds.readers.dataset import Dataset, Layout, check_values
from symbounds.readers.labels import read_labels
from symbounds.readers.numbers import Numerals, is_number, quoted

_EXAMPLE = re.compile(r"\s*[^\s,;:#]+(?:,\d+)*(?:\s+qid:\d+)?(?:\s+\d+:[^\s:;]+)+\s*(?:#.*)?", re.DOTALL)
_LONE_LABEL = re.compile(r"\s*[^\s,;|:#]+\s*(?:#.*)?", re.DOTALL)
_PAIR = re.compile(r"\s\d+:")


def is_libsvm(text: str) -> bool:
    """Whether examples are as many as the rows of a table. One may not do: a title may end in 10:45."""
    sample = [line for line in islice(lines(text), SAMPLE_ROWS) if line.partition("#")[0].strip()]
    table_rows = sum(not _PAIR.search(line) and not _LONE_LABEL.fullmatch(line) for line in sample)
    return sum(_EXAMPLE.fullmatch(line) is not None for line in sample) >= max(table_rows, 1)


def feature_names(first: int, width: int) -> tuple[str, ...]:
    """With the colon, to tell them from numbered columns, which say nothing of the first index."""
    return tuple(f"{index}:" for index in range(first, first + width))


def are_feature_names(names: tuple[str, ...]) -> bool:
    return names in (feature_names(0, len(names)), feature_names(1, len(names)))


def parse_libsvm(text: str, source: str, layout: Layout) -> Dataset:
    numerals = Numerals()
    labels, line_numbers = list[str](), list[int]()
    examples, indices, values = array("q"), array("q"), array("d")
    for number, line in enumerate(lines(text), 1):
        words = line.partition("#")[0].split()
        if not words:
            continue
        if ":" in words[0]:
            raise InputError(f"{source}, line {number}: the label is missing before {quoted(words[0])}.")
        if len(words) == 1 and not _LONE_LABEL.fullmatch(words[0]):
            raise InputError(f"{source}, line {number}: {quoted(words[0])} is not a label of LIBSVM text.")
        if "," in words[0]:
            raise InputError(
                f"{source}, line {number}: {quoted(words[0])} is a list of labels. Give each example one."
            )
        seen = set()
        for word in words[1:]:
            index, colon, cell = word.partition(":")
            if index == "qid":
                continue
            if not (colon and index.isdecimal() and len(index) < 16):
                raise InputError(f"{source}, line {number}: {quoted(word)} is not an index:value pair.")
            value = numerals.plain(cell)
            if value is None or int(index) in seen:
                cause = numerals.complaint(cell) if value is None else "the feature is given twice"
                raise InputError(f"{source}, line {number}, feature {index}: {cause}.")
            seen.add(int(index))
            examples.append(len(labels))
            indices.append(int(index))
            values.append(float(value))
        labels.append(words[0])
        line_numbers.append(number)
    classes = dict.fromkeys(labels)
    worded = [label for label in classes if not is_number(label)]
    if 0 < len(worded) < len(classes):
        raise InputError(
            f"{source}, line {line_numbers[labels.index(worded[0])]}: the label {quoted(worded[0])} is not a "
            "number, as others are. If the line is a title, start it with #."
        )
    first = min(1, min(indices))  # scikit-learn counts from 0, LIBSVM from 1
    width = max(indices) + 1 - first
    memory.require(
        f"Reading the {len(labels):,} rows of {source}", width, "features", bytes_each=8 * len(labels) + 70
    )
    points = np.zeros((len(labels), width))
    points[np.asarray(examples), np.asarray(indices) - first] = values
    check_values(points, lambda row, column: f"{source}, line {line_numbers[row]}, feature {column + first}")
    data = Dataset(points, source, names=feature_names(first, width), sparse=True)
    return read_labels(data, labels, layout, lambda row: f"{source}, line {line_numbers[row]}")
