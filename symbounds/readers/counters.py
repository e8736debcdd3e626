"""Columns that count the rows.

In a file that is sorted by class they give the label away, and new examples do not have them.
"""

import numpy as np

from symbounds.errors import InputError, option
from symbounds.readers.columns import FEWEST_TO_COUNT
from symbounds.readers.dataset import Dataset, Floats
from symbounds.readers.numbers import quoted

_LOG_ODDS = 14  # e^-14 is about one in a million
_TOP_ROWS = 50  # a first look at these rules out most features
_REGULAR_SHARE = 3 / 4  # of the steps of a counter, at least, are equal


def without_named_counters(data: Dataset) -> Dataset:
    """The data less each named column that counts the rows, with a note, as long as a feature is left."""
    if data.keeps_index or data.names is None or data.sparse:
        return data
    found = _counters(data.points)
    kept = [feature for feature in range(len(data.names)) if feature not in found]
    if not found or not kept:
        return data
    notes = [f"Left out {_describe(data, feature)} of {data.source}: it is a row index." for feature in found]
    return data.with_features(kept, notes)


def refuse_unnamed_counters(data: Dataset) -> None:
    """Without a name, a column could not be left out of later data as well."""
    if data.keeps_index or (data.names and not data.sparse) or data.points.shape[1] == 1:
        return
    for feature in _counters(data.points)[:1]:
        ignore = option("ignore", data.columns[feature] + 1)
        remedy = "Remove it" if data.sparse else f"Pass {ignore} to leave it out"
        raise InputError(
            f"{data.source}: {_describe(data, feature)} counts the rows, so it may be a saved index. "
            f"{remedy}, or pass {option('index', False)} to keep it."
        )


def notes(data: Dataset) -> list[str]:
    """Notes on the features that independent draws would hardly give."""
    found = []
    for feature in _distinct_at_the_top(data.points):
        values = data.points[:, feature]
        if _counts(values):
            finding = "counts the rows"
        elif _is_monotone(values):
            finding = "follows the order of the rows"
        elif _is_numbering(values):
            finding = "gives each row a number of its own"
        else:
            continue
        found.append(
            f"In {data.source}, {_describe(data, feature)} {finding}, and it is used as a feature. If it is "
            "an index, an identifier or a time, the bounds say nothing of new examples: leave it out."
        )
    return found


def _describe(data: Dataset, feature: int) -> str:
    if data.sparse and data.names:
        return f"feature {data.names[feature].rstrip(':')}"
    named = f" ({quoted(data.names[feature])})" if data.names and data.names[feature] else ""
    return f"column {data.columns[feature] + 1}{named}"


def _counters(points: Floats) -> list[int]:
    return [feature for feature in _distinct_at_the_top(points) if _counts(points[:, feature])]


def _distinct_at_the_top(points: Floats) -> list[int]:
    """The features that are worth a full pass: their first values are distinct, and whole or in order."""
    if len(points) < FEWEST_TO_COUNT:
        return []
    top = points[:_TOP_ROWS]
    steps = np.diff(top, axis=0)
    distinct = np.all(np.diff(np.sort(top, axis=0), axis=0) > 0, axis=0)
    ordered = np.all(steps > 0, axis=0) | np.all(steps < 0, axis=0)
    return np.flatnonzero(distinct & (ordered | np.all(top % 1 == 0, axis=0))).tolist()


def _counts(values: Floats) -> bool:
    """From any start, up or down: mostly by one fixed step, or in order with some rows filtered out."""
    if not _are_distinct_integers(values):
        return False
    steps = np.diff(values)
    is_regular = np.count_nonzero(steps == np.median(steps)) >= _REGULAR_SHARE * len(steps)
    return bool(is_regular) or (_is_monotone(values) and _is_numbering(values))


def _is_numbering(values: Floats) -> bool:
    """m independent draws from R values all differ with a chance of at most exp(-m (m - 1) / 2R)."""
    pairs = len(values) * (len(values) - 1) / 2
    return bool(pairs > _LOG_ODDS * (np.ptp(values) + 1)) and _are_distinct_integers(values)


def _are_distinct_integers(values: Floats) -> bool:
    return bool(np.all(values % 1 == 0)) and len(np.unique(values)) == len(values)


def _is_monotone(values: Floats) -> bool:
    steps = np.diff(values)
    return bool(np.all(steps > 0) or np.all(steps < 0))
