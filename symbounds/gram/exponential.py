"""exp(-t) on arrays with a proved error. NumPy's exp documents none."""

from functools import cache

import numpy as np
from flint import arb

from symbounds.gram.rounding import UNIT
from symbounds.kernel.limits import precision
from symbounds.readers.dataset import Floats

EXP_ERROR = 3 * UNIT  # absolute: under 1 for the table, 1 for the last addition, 0.1 for all else

_STEPS = 256
_CUTOFF = 48  # exp(-48) is below UNIT / 1000


@cache
def _table() -> Floats:
    """exp(-k/256), each within UNIT: the balls are narrower than 2^-100, and the values at most 1."""
    with precision(128):
        return np.array([float((arb(-step) / _STEPS).exp().mid()) for step in range(_STEPS * _CUTOFF + 1)])


def exp_of_negative(t: Floats) -> Floats:
    """exp(-t) for t >= 0, within EXP_ERROR."""
    t = np.minimum(t, _CUTOFF)
    steps = np.rint(t * _STEPS)
    r = steps / _STEPS - t  # exact, and |r| <= 2^-9, so the series after r^5 is below 2^-63
    series = r * (1 / 120)
    for coefficient in (1 / 24, 1 / 6, 1 / 2, 1):
        series += coefficient
        series *= r
    tabulated = _table()[steps.astype(np.intp)]
    series *= tabulated
    series += tabulated
    return series
