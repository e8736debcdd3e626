"""Examples that occur twice, within one sample or in both the training and the test sample.

Independent draws of discrete data do repeat, so repeats are judged against those that chance would give.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symbounds.readers.dataset import Dataset, Floats

_SIGNIFICANCE = 1e-3  # an overlap with less chance than this is not put down to chance
_DROPPED_BITS = (0, 29)  # a copy may have passed through single precision, or a file with fewer digits
_ENTRIES_A_BLOCK = 2**16

Keys = NDArray[np.uint64]


class Overlap(NamedTuple):
    seen: NDArray[np.bool_]  # for each test example, whether it is a training example too
    beyond_chance: bool
    discrete: bool  # one of the samples repeats an example of its own


def notes(data: Dataset) -> list[str]:
    size, distinct = len(data.points), _distinct(_keys(data.points))
    if distinct == size:
        return []
    return [
        f"Only {distinct:,} of the {size:,} examples of {data.source} are distinct (repeats: "
        f"{size - distinct:,}). If rows were copied and not drawn independently, the bounds do not hold."
    ]


def overlap(training: Floats, test: Floats) -> Overlap:
    test = test[:, : training.shape[1]]
    found = [_overlap(_keys(training, bits), _keys(test, bits)) for bits in _DROPPED_BITS]
    return next((each for each in found if each.beyond_chance), found[0])


def _overlap(training: Keys, test: Keys) -> Overlap:
    seen = np.isin(test, training)
    distinct_training, distinct_test = _distinct(training), _distinct(test)
    copies = np.unique(np.concatenate([training, test]), return_counts=True)[1]
    shared = distinct_training + distinct_test - len(copies)
    # A small test set is too little for statistics, but it is not fresh if none of it is.
    is_subset = bool(seen.all()) and 2 * distinct_training > len(training)
    is_unlikely = _chance(shared, copies[copies > 1], len(test) / copies.sum()) < _SIGNIFICANCE
    return Overlap(seen, is_subset or is_unlikely, distinct_training + distinct_test < copies.sum())


def _chance(shared: int, copies: NDArray[np.intp], test_share: float) -> float:
    """About the chance that so many of the repeated examples fall in both samples, by Chernoff's bound.

    If all were drawn independently, any split of the pooled examples would be as likely as the given one.
    """
    if not shared:
        return 1.0
    expected = float(np.mean(1 - test_share**copies - (1 - test_share) ** copies))
    observed = shared / len(copies)
    if observed <= expected:
        return 1.0
    sides = (observed, expected), (1 - observed, 1 - expected)
    divergence = sum(p * math.log(p / q) for p, q in sides if p)
    return math.exp(-len(copies) * divergence)


def _distinct(keys: Keys) -> int:
    return 1 + int(np.count_nonzero(np.diff(np.sort(keys))))


def _keys(points: Floats, dropped_bits: int = 0) -> Keys:
    """A hash of each row, with the last bits of its numbers rounded away."""
    salts = _mixed(np.arange(1, points.shape[1] + 1, dtype=np.uint64))
    keys, step = np.empty(len(points), np.uint64), _ENTRIES_A_BLOCK // points.shape[1] + 1
    for start in range(0, len(points), step):
        words = (points[start : start + step] + 0.0).view(np.uint64)  # adding 0 turns -0.0 into 0.0
        rounded = (words + np.uint64(2**dropped_bits // 2)) >> np.uint64(dropped_bits)
        keys[start : start + step] = _mixed(rounded ^ salts).sum(axis=1)
    return keys


def _mixed(words: Keys) -> Keys:
    """The finaliser of SplitMix64, in which each bit of a word reaches every other."""
    words = (words ^ (words >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ (words >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return words ^ (words >> np.uint64(31))
