"""The maximum-margin classifier with no bias. Nothing here is trusted: its margin is certified afterwards.

The classifier is always `rebuild` of its support points, which is what makes it a compression scheme.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg, optimize

from symbounds import progress
from symbounds.gram.kernels import Kernel, Linear
from symbounds.gram.linalg import factor_gram, rescaled, spread
from symbounds.learning.expansion import Expansion
from symbounds.readers.dataset import Floats, Indices

_MAX_WORK = 10**10  # rows^2 * columns over all rounds: 1,000 to 2,000 support points, some 15 s
_MAX_ROUNDS = 100
_CANDIDATES = 400  # examples that join the support points in each round
_VIOLATION = 1e-9  # a margin that falls short of the least by this share counts as met


class HardMargin(NamedTuple):
    function: Expansion | None  # None if no separating function was found
    support: Indices
    dual: Expansion  # a non-negative mix of the signed examples: its norm limits every margin
    gave_up: bool = False  # at the limit of work, and not for want of a margin


def rebuild(kernel: Kernel, points: Floats, signs: Floats, support: Indices) -> Expansion:
    """The shortest function with one and the same margin at each support point. It reads no other example."""
    if isinstance(kernel, Linear):
        # Which features exist may depend on the other examples, so those that are 0 here play no part.
        normal, used = np.zeros(points.shape[1]), np.flatnonzero(points[support].any(axis=0))
        if len(used):
            normal[used] = rescaled(linalg.lstsq(rescaled(points[support][:, used]), signs[support])[0])
        return Expansion.hyperplane(normal)
    gram = rescaled(kernel.gram(points, support))
    try:
        weights = linalg.cho_solve(linalg.cho_factor(gram), signs[support])
    except linalg.LinAlgError:
        weights = linalg.lstsq(gram, signs[support])[0]
    return Expansion(kernel, kernel.centres(points, support), rescaled(weights))


def fit_hard_margin(kernel: Kernel, points: Floats, signs: Floats) -> HardMargin:
    """Solve on a working set, bring in the examples of least margin, and repeat."""
    working = spread(_CANDIDATES, len(points))
    separating, work = None, 0
    while True:
        progress.report("Fitting the classifier")
        features = _features(kernel, points, working)
        mix = _nearest_to_origin(features * signs[working, None])
        support, mix = working[mix > 0], mix[mix > 0]
        dual = Expansion(kernel, kernel.centres(points, support), rescaled(mix) * signs[support])
        function = rebuild(kernel, points, signs, support)
        margins = signs * function.estimates(points)
        if margins.min() > 0:
            separating = HardMargin(function, support, dual)
        # On the working set no margin should be below that of the support points. If one is under half
        # of it, floats cannot separate the set.
        least = margins[working].min()
        has_failed = not least > margins[support].max() / 2 > 0
        if has_failed or np.delete(margins, working).min(initial=np.inf) >= (1 - _VIOLATION) * least:
            return separating or HardMargin(None, support, dual)
        work += max(len(working) * features.size, _MAX_WORK // _MAX_ROUNDS)
        if work >= _MAX_WORK:
            return separating or HardMargin(None, support, dual, gave_up=True)
        margins[support] = -np.inf  # so that they stay in the working set
        count = min(len(points), len(support) + max(_CANDIDATES, len(support) // 2))
        working = np.sort(np.argpartition(margins, count - 1)[:count])


def _features(kernel: Kernel, points: Floats, chosen: Indices) -> Floats:
    if not isinstance(kernel, Linear):
        return factor_gram(rescaled(kernel.gram(points, chosen)))[0]
    features = rescaled(points[chosen])
    return features if features.shape[1] <= len(chosen) else linalg.qr(features.T, mode="economic")[1].T


def _nearest_to_origin(rows: Floats) -> Floats:
    """Weights, up to a factor, of the point of the rows' convex hull that is nearest to the origin.

    This is Lawson and Hanson's reduction of a least-distance problem to non-negative least squares.
    """
    system = np.vstack([rows.T, np.ones(len(rows))])
    target = np.zeros(len(system))
    target[-1] = 1
    try:
        return optimize.nnls(system, target, maxiter=10 * len(rows))[0]
    except RuntimeError:  # out of iterations
        return np.ones(len(rows))
