"""Choosing a soft-margin problem from candidates that are fixed in advance.

Delta is shared among all the candidates, tried or not. So the search may look at the data as it likes.
"""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import pdist

from symbounds import progress
from symbounds.errors import InputError
from symbounds.gram.kernels import Gaussian, Kernel, Linear
from symbounds.gram.linalg import spread
from symbounds.gram.parameters import parameter
from symbounds.learning import newton
from symbounds.learning.duality import Fit, certify_fit
from symbounds.learning.expansion import Expansion
from symbounds.learning.hinge import Problem, Sample
from symbounds.learning.loss import Loss
from symbounds.learning.request import Request
from symbounds.readers.dataset import Floats, Indices

GAMMAS = range(-16, 8)  # exponents of 4, as are the next two
COSTS, LINEAR_COSTS = range(-1, 7), range(-9, 7)
TUBES = range(-6, -1)  # exponents of 2, in widths of the range
MAX_EXAMPLES = 50_000  # distinct ones, for any kernel but the linear one

_INNER_TUBE = Fraction(63, 64)  # of the user's tube; the rest is room for the distance to the minimiser
_ACCURACY, _ROUGH_ACCURACY = 2.0**-9, 2.0**-3  # of the values, in margins or tubes
_LARGE, _TRIAL_SIZE = 3000, 1500  # a larger sample is first searched on so many of its examples
_FOLDS, _VALIDATED = 4, 400  # only as many folds are run as it takes to validate on so many examples
_GAIN = 0.995  # a move must lower the score by this factor
# Steps in gamma, C and the tube. Good candidates lie along a ridge on which C rises as gamma falls.
_MOVES = (
    (0, 1, 0),
    (-1, 0, 0),
    (1, 0, 0),
    (0, -1, 0),
    (-1, 1, 0),
    (1, -1, 0),
    (-1, 2, 0),
    (0, 0, -1),
    (0, 0, 1),
)

Place = tuple[int, int, int]


@dataclass(frozen=True)
class Family:
    """A grid of candidates, and where a search of it starts."""

    kernels: Sequence[Kernel]
    costs: Sequence[Fraction]
    tubes: Sequence[float]
    start: Place

    def __len__(self) -> int:
        return len(self.kernels) * len(self.costs) * len(self.tubes)

    def at(self, place: Place) -> Problem | None:
        if not all(0 <= i < len(axis) for i, axis in zip(place, (self.kernels, self.costs, self.tubes))):
            return None
        return Problem(self.kernels[place[0]], self.costs[place[1]], self.tubes[place[2]])


class Trial(NamedTuple):
    problem: Problem
    examples: int
    score: float  # not certified; lower is better


class Search(NamedTuple):
    candidates: int  # that share delta
    kernels: int  # among them
    tried: tuple[Trial, ...]
    criterion: str
    timed_out: bool
    notes: tuple[str, ...]


def select(request: Request, kernel: Kernel | None, sample: Sample) -> tuple[Fit, Search]:
    """The best fit that a local search finds. `kernel` is None if it is to be chosen too."""
    families = _families(request, kernel, sample)
    candidates, kernels = sum(map(len, families)), sum(len(family.kernels) for family in families)
    if request.holdout and request.kernel.kernel is None and kernel is None:  # nothing is fixed in advance
        families += _rescaled(families[0], sample)
    notes = []
    if kernel is None and families[0].start[0] in (0, len(GAMMAS) - 1) and len(families) == 2:
        notes.append(
            "The scale of the features is at the edge of the candidates, or beyond it. Change their units, "
            "by a factor that does not depend on the sample."
        )
    if len(sample.first) > MAX_EXAMPLES:
        if kernel is None:
            notes.append(f"Beyond {MAX_EXAMPLES:,} distinct examples, only the linear kernel is tried.")
        families = [family for family in families if isinstance(family.kernels[0], Linear)]
        if not families:
            raise InputError(
                f"A soft margin with this kernel takes up to {MAX_EXAMPLES:,} distinct examples, and there "
                f"are {len(sample.first):,}. The linear kernel has no limit."
            )
    searcher = _Searcher(request)
    if candidates == 1:
        progress.report("Fitting a soft margin")
        fit, criterion = searcher.fit(_start_of(families[0]), sample), ""
    elif request.holdout:
        fit, criterion = searcher.by_validation(families, sample), "validation loss"
    else:
        fit = searcher.by_bound(families, sample)
        criterion = "share kept" if request.loss is None else "bound on the loss, as a share of the greatest"
    if candidates > 1 and sample.size > _LARGE and request.deadline < math.inf:
        candidates *= 2  # the answer may be a fit on the trial's examples alone
    if timed_out := searcher.is_late():
        notes.append("The time ran out, so this is the best fit that had been found. Its bounds hold.")
    return fit, Search(candidates, kernels, tuple(searcher.tried), criterion, timed_out, tuple(notes))


def _families(request: Request, kernel: Kernel | None, sample: Sample) -> list[Family]:
    """The grids follow from the request alone. Only their starts look at the sample."""
    loss, tubes = request.loss, [0.0]
    if loss:
        tubes = [float(loss.tube * _INNER_TUBE)] if loss.tube else [float(loss.width) * 2.0**e for e in TUBES]
    unit = loss.width / 4 if loss else Fraction(1)

    def family(kernels: list[Kernel], first: int) -> Family:
        exponents, start = COSTS, 1
        if not isinstance(kernels[0], Gaussian):
            size = float(np.median(sample.diagonal_above(kernels[0])))
            exponents, start = LINEAR_COSTS, 1 - round(math.log(size + 1, 4))
        costs = [request.cost] if request.cost else [unit * Fraction(4) ** e for e in exponents]
        return Family(
            kernels,
            costs,
            tubes,
            (first, _within(start - exponents[0], costs), 0 if request.holdout else len(tubes) // 2),
        )

    if kernel is not None:
        return [family([kernel], 0)]
    gaussians: list[Kernel] = [Gaussian(parameter("gamma", f"4^({exponent})")) for exponent in GAMMAS]
    return [family(gaussians, _natural_gamma(sample.points)), family([Linear()], 0)]


def _within(index: int, axis: Sequence[object]) -> int:
    return min(max(index, 0), len(axis) - 1)


def _natural_gamma(points: Floats) -> int:
    """The place of the gamma nearest 1 over the median squared distance."""
    distances = pdist(points[spread(300, len(points))], "sqeuclidean")
    typical = float(np.median(distances[distances > 0])) if distances.any() else 1.0
    return _within(round(-math.log(typical, 4)) - GAMMAS[0], GAMMAS)


def _rescaled(gaussians: Family, sample: Sample) -> list[Family]:
    """The same grid on features of about equal spread, if theirs differ. Those of 0 and 1 are left alone."""
    points = sample.points
    is_binary = np.all((points == 0) | (points == 1), axis=0)
    exponents = np.where(is_binary, 0, np.clip(-np.frexp(points.std(axis=0))[1], -100, 100))
    scales = np.ldexp(1.0, exponents)
    if np.ptp(exponents) <= 1 and 0 < gaussians.start[0] < len(GAMMAS) - 1:
        return []
    kernels = [
        replace(k, scales=tuple(scales.tolist())) for k in gaussians.kernels if isinstance(k, Gaussian)
    ]
    return [
        replace(gaussians, kernels=kernels, start=(_natural_gamma(points * scales), *gaussians.start[1:]))
    ]


def _start_of(family: Family) -> Problem:
    problem = family.at(family.start)
    assert problem is not None
    return problem


def _trial_part(sample: Sample) -> Sample:
    """Its rows depend only on their number, so it is a sample of independent examples too."""
    return sample.of_rows(sample.shuffled()[:_TRIAL_SIZE])


def _seen_on(fit: Fit, sample: Sample) -> Fit:
    """A fit on a part, with its values on the whole."""
    lower, upper = fit.function.values(sample.points)
    return replace(fit, lower=lower, upper=upper)


class _Searcher:
    def __init__(self, request: Request) -> None:
        self.loss: Loss | None = request.loss
        self.deadline = request.deadline
        self.tried: list[Trial] = []
        self.best: tuple[float, Fit] | None = None  # on the whole sample

    def is_late(self) -> bool:
        return time.monotonic() > self.deadline

    def solve(self, problem: Problem, sample: Sample, accuracy: float) -> newton.Solution:
        """A small problem is always finished, so that a search has something to show at any timeout."""
        deadline = self.deadline if sample.size > _LARGE else math.inf
        return newton.solve(problem, sample, accuracy=accuracy * (problem.tube or 1), deadline=deadline)

    def fit(self, problem: Problem, sample: Sample) -> Fit:
        return certify_fit(problem, sample, self.solve(problem, sample, _ACCURACY).weights)

    def climb(
        self, family: Family, size: int, score: Callable[[Problem, float], float]
    ) -> tuple[float, Family]:
        """Moves to a neighbour while the score falls. `score` is also told the one to beat."""
        place, least, seen = family.start, math.inf, set()
        moves = [(0, 0, 0), *_MOVES]
        while moves and not (self.tried and self.is_late()):
            move = moves.pop(0)
            there = (place[0] + move[0], place[1] + move[1], place[2] + move[2])
            if there in seen or (problem := family.at(there)) is None:
                continue
            seen.add(there)
            progress.report("Choosing the kernel and C", len(self.tried))
            with progress.reported_to(lambda *_: None):
                self.tried.append(Trial(problem, size, found := score(problem, least)))
            if found < _GAIN * least:
                place, least, moves = there, found, [move, *_MOVES]
        return least, replace(family, start=place)

    def by_bound(self, families: list[Family], sample: Sample) -> Fit:
        if sample.size <= _LARGE:
            return self.least_bound(families, sample)[1]
        part = _trial_part(sample)
        score, fallback, starts = self.least_bound(families, part)
        # A trial that keeps nearly every example shows no direction.
        families = [start if found < 0.9 else family for family, (found, start) in zip(families, starts)]
        if not self.is_late():
            whole_score, fit, _ = self.least_bound(families, sample)
            if not self.is_late() or whole_score < score + 4 * math.sqrt(score / part.size):
                return fit
        return _seen_on(fallback, sample)

    def least_bound(
        self, families: list[Family], sample: Sample
    ) -> tuple[float, Fit, list[tuple[float, Family]]]:
        """The best score and its fit, and where each family's search ended."""
        self.best = None
        ends = [self.climb(f, sample.size, lambda p, bar: self.bound(p, sample, bar)) for f in families]
        score, fit = self.best or (1.0, self.fit(_start_of(families[0]), sample))
        return score, fit, ends

    def bound(self, problem: Problem, sample: Sample, bar: float) -> float:
        """The support-count bound, less its confidence term. What cannot beat `bar` is not certified."""
        weights = self.solve(problem, sample, _ACCURACY).weights
        hoped = self.risk(sample.copies[weights != 0].sum() / sample.size, problem.tube, 0)
        if hoped >= bar:
            return hoped
        fit = certify_fit(problem, sample, weights)
        score = self.risk(fit.kept / sample.size, problem.tube, fit.drift)
        if self.best is None or score < self.best[0]:
            self.best = score, fit
        return score

    def risk(self, kept: float, tube: float, drift: Fraction | int) -> float:
        if self.loss is None:
            return float(kept) if drift <= 1 else 1.0
        safe = float(self.loss.at(Fraction(tube) + drift) / self.loss.greatest)
        return safe + (1 - safe) * float(kept)

    def by_validation(self, families: list[Family], sample: Sample) -> Fit:
        """The fewest kept examples favour a large C. With a hold-out, only the predictor's quality counts."""
        order = sample.shuffled()
        fold = max(1, len(order) // _FOLDS)
        folds = min(_FOLDS, len(order), math.ceil(_VALIDATED / fold))
        turns = [np.roll(order, turn * fold) for turn in range(folds)]
        splits = [(rows[fold:][:_TRIAL_SIZE], rows[:fold][: 2 * _TRIAL_SIZE]) for rows in turns]
        parts = [(sample.of_rows(fitted), checked) for fitted, checked in splits]

        def score(problem: Problem, bar: float) -> float:
            return float(np.mean([self.validation_loss(problem, part, sample, rows) for part, rows in parts]))

        found = [self.climb(family, parts[0][0].size, score) for family in families]
        problem = _start_of(min(found, key=lambda pair: pair[0])[1])
        progress.report("Fitting a soft margin")
        if sample.size <= _LARGE:
            return self.fit(problem, sample)
        if not self.is_late():
            fit = self.fit(problem, sample)
            if not self.is_late():
                return fit
        return _seen_on(self.fit(problem, _trial_part(sample)), sample)

    def validation_loss(self, problem: Problem, part: Sample, sample: Sample, rows: Indices) -> float:
        weights = self.solve(problem, part, _ROUGH_ACCURACY).weights
        used, targets = np.flatnonzero(weights), sample.targets[sample.kinds[rows]]
        centres = problem.kernel.centres(part.all_points, part.first[used])
        function = Expansion(problem.kernel, centres, weights[used], part.offset + weights.sum())
        values = function.estimates(sample.all_points[rows])
        if self.loss:
            return float(self.loss.estimates(targets, values).mean())
        return float(np.clip(0.5 - targets * values, 0, 1).mean())  # the error, smoothed to break ties
