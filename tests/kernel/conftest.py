from fractions import Fraction

import pytest
from flint import arb, fmpq
from mpmath import mp, mpf
from symbounds.proofs_checks.oracle import Near, near

from symbounds.kernel.intervals import Interval, is_finite


@pytest.fixture
def encloses():
    """Whether an interval, a ball or a rational holds the oracle's value, give or take the oracle's error."""

    def exact(end):
        return Fraction(int(end.p), int(end.q))

    def binary(point):
        mantissa, exponent = point.man_exp()
        return mpf((int(mantissa), int(exponent)))

    def check(values, expected):
        if isinstance(values, arb):
            with mp.workprec(8000):
                value, error = near(expected)
                return abs(binary(values.mid()) - value) <= binary(values.rad()) + 4 * error
        lo, hi, lo_open, hi_open = Interval.of(values) if isinstance(values, fmpq) else values
        for end, is_open, side in ((lo, lo_open, 1), (hi, hi_open, -1)):
            if not is_finite(end):
                continue
            if isinstance(expected, Near):
                with mp.workprec(8000):
                    if side * (expected.value - near(exact(end)).value) < -4 * expected.error:
                        return False
            elif side * (expected - exact(end)) < 0 or (is_open and expected == exact(end)):
                return False
        return True

    return check
