"""Examples that the fit never sees: setting them aside, and how many of them count."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from symbounds.errors import InputError, counted, option_name
from symbounds.learning import repeats
from symbounds.learning.rows import Candidate
from symbounds.readers.dataset import Dataset, Floats

_SHARED_BY_ACCIDENT = 2  # real data with no other repeats often has a pair or two


def split(data: Dataset, share: Fraction, seed: int) -> tuple[Dataset, Dataset]:
    """The examples to fit on, and those held out. The choice depends only on their number and the seed."""
    size = len(data.points)
    held = round(share * size)
    if held < 1 or size - held < 2:
        outcome = "holds out none" if held < 1 else "leaves fewer than 2 to fit on"
        raise InputError(
            f"Of the {counted(size, 'example')} of {data.source}, this {option_name('holdout')} {outcome}."
        )
    order = np.random.default_rng(seed).permutation(size)
    return data.with_rows(np.sort(order[held:])), data.with_rows(np.sort(order[:held]))


class Freshness(NamedTuple):
    """How a test set stands to the training examples."""

    size: int
    obstacle: str = ""
    remark: str = ""
    doubted: int = 0  # examples that are not counted as successes

    @classmethod
    def of(cls, training: Floats, test: Floats, *, held_out: bool = False) -> "Freshness":
        overlap, size = repeats.overlap(training, test), len(test)
        seen = int(np.count_nonzero(overlap.seen))
        if held_out:  # the split is random, and a note counts the repeats of the whole sample
            return cls(size, remark=f" {seen:,} of them also occur in the training data." if seen else "")
        if overlap.beyond_chance:
            fault = (
                "Every test example is a training example"
                if seen == size
                else f"{seen:,} of the {size:,} test examples are training examples, "
                "more than chance explains"
            )
            return cls(size, f"{fault}. The bound needs fresh ones.")
        also = f" {seen:,} of them also occur in the training data"
        if seen > _SHARED_BY_ACCIDENT and not overlap.discrete:
            return cls(size, remark=f"{also}, and are not counted as successes.", doubted=seen)
        return cls(size, remark=f"{also}: check that they were drawn afresh." if seen else "")

    def test_set(self, failures: int, noun: str = "error") -> Candidate:
        if self.obstacle:
            return Candidate("test-set", obstacle=self.obstacle)
        # Leaving out successes only raises the bound, so it holds whether or not they were fresh.
        inputs = {"n": max(self.size - self.doubted, failures, 1), "k": failures}
        remark = f"{counted(failures, noun)} in {self.size:,} test examples.{self.remark}"
        return Candidate("test-set", inputs, remark=remark)
