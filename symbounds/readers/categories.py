"""Categorical features, whose values are compared by equality."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from symbounds import memory
from symbounds.errors import InputError, counted, option
from symbounds.readers.dataset import Dataset, Floats
from symbounds.readers.labels import canonical_labels

Categories = Mapping[int, tuple[str, ...]]

# UCI's tables write ? for "not known", and it is an answer like any other in a column of categories.
_UNKNOWN = "?"


def advice_on_text() -> str:
    return f"For features that are categories, pass {option('categorical', 'auto')}."


def coded(cells: list[Any], place: Callable[[int], str]) -> tuple[Floats, tuple[str, ...]]:
    """The position of each cell among the sorted values, and those. A missing value is refused."""
    known = [row for row, cell in enumerate(cells) if not (isinstance(cell, str) and cell == _UNKNOWN)]
    spelt = [_UNKNOWN] * len(cells)
    values = canonical_labels((cells[row] for row in known), lambda at: place(known[at]), "value")
    for row, value in zip(known, values):
        spelt[row] = value
    positions = {value: position for position, value in enumerate(sorted(set(spelt)))}
    return np.array([positions[value] for value in spelt], dtype=np.float64), tuple(positions)


def question_notes(categories: Categories, source: str) -> list[str]:
    count = sum(_UNKNOWN in values for values in categories.values())
    return [f"Took '?' as a category of its own in {counted(count, 'column')} of {source}."] if count else []


@dataclass(frozen=True)
class Encoding:
    """One feature of 0 or 1 for each value of a categorical feature, and one more for all other values.

    No training example has the last. So kernel values against those examples are what they would be with a
    feature for every possible value, and the kernel does not depend on which values the sample holds.
    """

    categories: Categories

    @classmethod
    def of(cls, data: Dataset) -> "Encoding":
        return cls(
            {
                feature: tuple(values[int(code)] for code in np.unique(data.points[:, feature]))
                for feature, values in data.categories.items()
            }
        )

    @property
    def added(self) -> int:
        """How many more features there are once encoded."""
        return sum(map(len, self.categories.values()))

    def apply(self, data: Dataset) -> Dataset:
        """The numeric features, and after them those for the categories."""
        if data.categories.keys() != self.categories.keys():
            raise InputError(f"The categorical columns of {data.source} are not those of the training data.")
        if not self.categories:
            return data
        size, width = data.points.shape
        job = f"Encoding the {self.added:,} categories of {data.source}"
        memory.require(job, size, "rows", bytes_each=4 * 8 * (width + self.added))
        numeric = [feature for feature in range(width) if feature not in self.categories]
        points, start = np.zeros((size, width + self.added)), len(numeric)
        points[:, :start] = data.points[:, numeric]
        for feature, known in sorted(self.categories.items()):
            positions = {value: position for position, value in enumerate(known)}
            places = np.array([positions.get(value, len(known)) for value in data.categories[feature]])
            points[np.arange(size), start + places[data.points[:, feature].astype(np.intp)]] = 1
            start += len(known) + 1
        return replace(data, points=points, names=None, columns=(), categories={})
