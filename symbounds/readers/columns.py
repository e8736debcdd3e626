"""Which column of a table is the label, which is a saved index, and which are features."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from symbounds.errors import InputError, option, suggestion
from symbounds.readers.cells import counts_rows
from symbounds.readers.dataset import Column, Dataset, Floats, Layout
from symbounds.readers.numbers import is_missing, is_number, quoted, shortened, unquoted

FEWEST_TO_COUNT = 10  # fewer rows than this can count up by chance

_NAMES_SHOWN = 8
_MOST_CODES = 10  # distinct integers beside text, as in 2, 3, 4, more
_UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)?")  # as pandas reads back a column with no name
_INDEX_NAME = re.compile(r"index|idx|id|row|row_?id|row\.?names|level_0|no|nr|#")
_FRACTIONAL = re.compile(r"[+-]?\d*[.,]\d*[1-9]\d*")


@dataclass(frozen=True)
class Roles:
    """Positions of a table's columns, from 0."""

    features: list[int]
    label: int | None
    categorical: list[int]  # among the features
    notes: tuple[str, ...]

    def dataset(
        self,
        points: Floats,
        names: Sequence[str] | None,
        source: str,
        categories: Mapping[int, tuple[str, ...]],
        notes: Sequence[str] = (),
    ) -> Dataset:
        """`names` are those of all the table's columns."""
        return Dataset(
            points,
            source,
            names=tuple(names[column] for column in self.features) if names else None,
            label_name=names[self.label] if names and self.label is not None else None,
            notes=(*notes, *self.notes),
            columns=tuple(self.features),
            categories=categories,
        )


def describe_column(position: int, names: Sequence[str] | None) -> str:
    named = f" ({quoted(names[position])})" if names and names[position] else ""
    return f"column {position + 1}{named}"


def assign_roles(
    columns: list[int],
    names: Sequence[str] | None,
    first_column: Sequence[str],
    layout: Layout,
    source: str,
    texts: Callable[[int], set[str]],
) -> Roles:
    """Find the label, the saved index and the features among the columns.

    `first_column` is its top cells, and `texts` gives the distinct cells of a column that may hold text.
    """

    def find(column: Column) -> int:
        return find_column(column, columns, names, source)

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
                    f"column, count from the end (-1), or pass {option('index', True)} to count the index "
                    "as column 1."
                )
    if not features:
        raise InputError(f"{source} has no feature columns.")
    categorical = _fitted_categorical(features, names, layout)
    for given in layout.categorical:
        if given == "auto":
            found = [c for c in features if _holds_text(texts(c), f"{source}, {describe_column(c, names)}")]
        else:  # a list with commas, unless a column has that very name
            parts = [given] if given in (names or ()) else str(given).split(",")
            found = [find(part) for part in parts]
        for column in set(found).difference(features):
            raise InputError(f"{source}: {describe_column(column, names)} is categorical, but no feature.")
        categorical += found
    return Roles(features, label, sorted(set(categorical)), tuple(notes))


def _fitted_categorical(features: list[int], names: Sequence[str] | None, layout: Layout) -> list[int]:
    """The columns that a classifier takes as categorical: by name if they have its names, or by position."""
    fitted = layout.fitted_names
    if names and fitted and (set(fitted) <= set(names) or not all(map(str.isdecimal, fitted))):
        wanted = {fitted[feature] for feature in layout.fitted_categorical}
        return [column for column in features if names[column] in wanted]
    return [column for feature, column in enumerate(features) if feature in layout.fitted_categorical]


def _holds_text(cells: set[str], place: str) -> bool:
    """A word among measurements is more likely a slip than a category, so it is refused."""
    numbers = [cell for cell in cells if is_number(cell)]
    words = sorted(cell for cell in cells.difference(numbers) if not is_missing(cell))
    if words and (len(numbers) > _MOST_CODES or any(map(_FRACTIONAL.fullmatch, numbers))):
        raise InputError(
            f"{place}: {quoted(words[0])} stands among numbers. Mend it, or if they are all categories, "
            f"name the columns with {option('categorical')}."
        )
    return bool(words)


def find_column(column: Column, columns: list[int], names: Sequence[str] | None, source: str) -> int:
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
    shown = shortened([quoted(names[position]) for position in columns], _NAMES_SHOWN)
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
    """Whether the first column is a saved index, by its name (None if there is no header) and top cells."""
    if name is None:
        if len(cells) < FEWEST_TO_COUNT or not counts_rows(list(cells)):
            return False
        doubt = "counts the rows, so it may be a saved index"
    elif _UNNAMED.fullmatch(name):
        if not any(map(_FRACTIONAL.fullmatch, cells)):
            return True
        doubt = "has no name"
    else:
        are_identifiers = len(set(cells)) == len(cells) and not any("." in c or "," in c for c in cells)
        return are_identifiers and _INDEX_NAME.fullmatch(name.casefold().rstrip(".")) is not None
    raise InputError(
        f"The first column of {source} {doubt}. Pass {option('index', True)} to leave it out, or "
        f"{option('index', False)} to keep it."
    )
