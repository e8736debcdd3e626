"""Examples in memory, and what the user says about the table that they come from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symbounds.errors import InputError, option_name, several
from symbounds.readers.numbers import Numerals

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Column = str | int  # a name, or a number from 1; -1 is the last
Columns = Column | Sequence[Column] | None

MAX_MAGNITUDE = 2.0**200  # keeps every sum of products clear of overflow

_DECIMAL_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}


class Range(NamedTuple):
    """The values that a real target may take. The ends are rounded to floats, as the data is."""

    low: float
    high: float

    def __str__(self) -> str:
        return "..".join(repr(end).removesuffix(".0") for end in self)

    def checked(self, targets: Floats, place: Callable[[int], str]) -> Floats:
        """The targets, if all lie in the range; `place` names the row of one that does not."""
        check_values(targets[:, None], lambda row, _: place(row))
        for row in np.flatnonzero((targets < self.low) | (targets > self.high))[:1]:
            raise InputError(f"{place(int(row))}: the target {targets[row]} is outside the range {self}.")
        return targets


ANY_TARGET = Range(-MAX_MAGNITUDE, MAX_MAGNITUDE)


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
    targets: Range | None = None  # set if the label column holds real numbers
    categorical: Sequence[Column] = ()  # "auto" stands for all that hold text
    fitted_categorical: Sequence[int] = ()  # which of a classifier's features are categorical

    @classmethod
    def of(
        cls,
        label: Column | None,
        ignore: Columns,
        header: bool | None,
        index: bool | None,
        decimal: str | None,
        categorical: Columns = None,
    ) -> "Layout":
        """From the options as a user gives them."""
        for name, value in (("header", header), ("index", index)):
            if not isinstance(value, bool | np.bool_ | None):
                raise InputError(f"{option_name(name)} must be True, False or None, not {value!r}.")
        if decimal is not None and str(decimal) not in _DECIMAL_MARKS:
            raise InputError(f"{option_name('decimal')} must be 'point' or 'comma', not {decimal!r}.")
        header, index = (None if value is None else bool(value) for value in (header, index))
        mark = _DECIMAL_MARKS.get(str(decimal))
        return cls(label, several(ignore), header, index, mark, categorical=several(categorical))

    @property
    def takes_text(self) -> bool:
        return bool(self.categorical or self.fitted_categorical)

    @property
    def numerals(self) -> Numerals:
        return Numerals(self.decimal or ".", declared=self.decimal is not None)


@dataclass(frozen=True)
class Dataset:
    """Examples, with what messages need to point back into their file."""

    points: Floats  # one example a row
    source: str  # how messages name it
    labels: list[str] | None = None
    names: tuple[str, ...] | None = None  # of the features
    label_name: str | None = None
    sparse: bool = False  # LIBSVM text: a feature that is not named is 0
    notes: tuple[str, ...] = ()  # whatever was skipped or interpreted
    columns: tuple[int, ...] = ()  # where each feature stood in a table or an array, from 0
    keeps_index: bool = False  # a column that counts the rows is meant as a feature
    targets: Floats | None = None  # real ones, in place of labels
    # The values of each categorical feature, in order. `points` holds their positions there.
    categories: Mapping[int, tuple[str, ...]] = field(default_factory=dict)

    def with_features(self, chosen: Sequence[int], notes: Sequence[str] = ()) -> "Dataset":
        return replace(
            self,
            points=self.points[:, chosen],
            names=self.names and tuple(self.names[feature] for feature in chosen),
            columns=tuple(self.columns[feature] for feature in chosen),
            notes=(*self.notes, *notes),
            categories={
                new: self.categories[old] for new, old in enumerate(chosen) if old in self.categories
            },
        )

    def with_rows(self, chosen: Indices) -> "Dataset":
        return replace(
            self,
            points=self.points[chosen],
            labels=self.labels and [self.labels[row] for row in chosen.tolist()],
            targets=None if self.targets is None else self.targets[chosen],
        )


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
