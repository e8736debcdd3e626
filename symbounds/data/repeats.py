"""Examples that occur twice, within one sample or in both the training and the test sample.

Independent draws of discrete data do repeat, so repeats are judged against those that chance would give.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symbounds.data.dataset import Dataset, Floats

_SIGNIFICANCE = 1e-3
_BITS = (53, 24)  # a copy may have passed through single precision, or through a file with fewer digits
_ENTRIES_A_BLOCK = 2**18

Keys = NDArray[np.int64]


class Overlap(NamedTuple):
    seen: NDArray[np.bool_]  # for each test example, whether it is a training example too
    beyond_chance: bool
    discrete: bool  # one of the samples repeats an example of its own


def notes(data: Dataset) -> list[str]:
    size, distinct = len(data.points), len(np.unique(_keys(data.points, _BITS[0])))
    if distinct == size:
        return []
    return [
        f"{size - distinct:,} of the {size:,} examples of {data.source} repeat an earlier one, which leaves "
        f"{distinct:,} distinct. If they are copies and not independent draws, the bounds do not hold."
    ]


def overlap(training: Floats, test: Floats) -> Overlap:
    found = [_overlap(_keys(training, bits), _keys(test[:, : training.shape[1]], bits)) for bits in _BITS]
    return next((each for each in found if each.beyond_chance), found[0])


def _overlap(training: Keys, test: Keys) -> Overlap:
    seen = np.isin(test, training)
    distinct_training, distinct_test = len(np.unique(training)), len(np.unique(test))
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


def _keys(points: Floats, bits: int) -> Keys:
    """A hash of each row, with its numbers rounded to so many bits."""
    keys, step = np.empty(len(points), np.int64), _ENTRIES_A_BLOCK // points.shape[1] + 1
    for start in range(0, len(points), step):
        mantissas, exponents = np.frexp(points[start : start + step])
        rounded = np.ldexp(np.rint(mantissas * 2.0**bits), exponents - bits) + 0.0  # -0.0 becomes 0.0
        keys[start : start + step] = [hash(row.tobytes()) for row in rounded]
    return keys
