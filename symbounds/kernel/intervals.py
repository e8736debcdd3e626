"""Intervals with exact rational ends, each open or closed, possibly infinite. All rounding is outward."""

from __future__ import annotations

from collections.abc import Callable
from functools import total_ordering
from typing import Any, NamedTuple

from flint import arb, fmpq

from symbounds.kernel.limits import INTERVAL_BITS


@total_ordering
class Infinity:
    """Compares with rationals, which Python's float infinity does not."""

    def __lt__(self, other: object) -> bool:
        return self is MINUS_INF and other is not self

    def __gt__(self, other: object) -> bool:
        return self is INF and other is not self

    def __neg__(self) -> Infinity:
        return MINUS_INF if self is INF else INF


INF, MINUS_INF = Infinity(), Infinity()
End = Any  # an fmpq or an Infinity

_ZERO, _ONE = fmpq(0), fmpq(1)
_HUGE = fmpq(2) ** 8192  # ends beyond this, or nearer 0 than its inverse, move outward
_HUGE_BALL, _TINY_BALL = arb(_HUGE), arb(1 / _HUGE)


def is_finite(end: End) -> bool:
    return type(end) is not Infinity


def _below(ball: arb) -> End:
    """A rational at or below the whole ball."""
    end = ball.lower()
    if not ball.is_finite() or end < -_HUGE_BALL:
        return MINUS_INF
    if end > _HUGE_BALL:
        return _HUGE
    if abs(end) < _TINY_BALL:
        return _ZERO if end >= 0 else -1 / _HUGE
    return end.fmpq()


def _short_below(end: End) -> End:
    return _below(arb(end)) if is_finite(end) and end.height_bits() > 4 * INTERVAL_BITS else end


def _short_above(end: End) -> End:
    return -_below(arb(-end)) if is_finite(end) and end.height_bits() > 4 * INTERVAL_BITS else end


def _corner(a: End, a_open: bool, b: End, b_open: bool) -> tuple[End, bool]:
    """The product of two ends, and whether it is out of reach."""
    if not a or not b:
        return _ZERO, (bool(a) or a_open) and (bool(b) or b_open)
    if is_finite(a) and is_finite(b):
        return a * b, a_open or b_open
    return INF if (a > 0) == (b > 0) else MINUS_INF, True


class Interval(NamedTuple):
    lo: End
    hi: End
    lo_open: bool = False
    hi_open: bool = False

    @staticmethod
    def of(value: fmpq | arb) -> Interval:
        if isinstance(value, fmpq):
            return Interval(value, value)
        lo, hi = _below(value), -_below(-value)
        return Interval(lo, hi, bool(value > 0) and not lo, bool(value < 0) and not hi)

    @property
    def empty(self) -> bool:
        if self.hi is INF and self.lo is not INF:
            return False
        return self.lo_open or self.hi_open if self.lo == self.hi else self.lo > self.hi

    @property
    def bounded(self) -> bool:
        return is_finite(self.lo) and is_finite(self.hi)

    def above_zero(self, strict: bool) -> bool:
        return self.lo > 0 if self.lo else self.lo_open or not strict

    def sign(self, strict: bool) -> int:
        """1 or -1 if the whole interval lies on that side of zero; otherwise 0."""
        return 1 if self.above_zero(strict) else -1 if self.negated().above_zero(strict) else 0

    def meet(self, other: Interval) -> Interval:
        lo, lo_open = max((self.lo, self.lo_open), (other.lo, other.lo_open))
        hi, hi_closed = min((self.hi, not self.hi_open), (other.hi, not other.hi_open))
        return Interval(lo, hi, lo_open, not hi_closed)

    def join(self, other: Interval) -> Interval:
        lo, lo_open = min((self.lo, self.lo_open), (other.lo, other.lo_open))
        hi, hi_closed = max((self.hi, not self.hi_open), (other.hi, not other.hi_open))
        return Interval(lo, hi, lo_open, not hi_closed)

    def shortened(self) -> Interval:
        lo, hi = _short_below(self.lo), _short_above(self.hi)
        return self if lo is self.lo and hi is self.hi else Interval(lo, hi, self.lo_open, self.hi_open)

    def negated(self) -> Interval:
        return Interval(-self.hi, -self.lo, self.hi_open, self.lo_open)

    def plus(self, other: Interval) -> Interval:
        lo = self.lo + other.lo if is_finite(self.lo) and is_finite(other.lo) else MINUS_INF
        hi = self.hi + other.hi if is_finite(self.hi) and is_finite(other.hi) else INF
        return Interval(lo, hi, self.lo_open or other.lo_open, self.hi_open or other.hi_open)

    def scaled(self, factor: fmpq) -> Interval:
        """The multiples by a number other than zero."""
        lo, hi, lo_open, hi_open = self if factor.p > 0 else self.negated()
        size = abs(factor)
        return Interval(
            lo * size if is_finite(lo) else lo,
            hi * size if is_finite(hi) else hi,
            lo_open or not is_finite(lo),
            hi_open or not is_finite(hi),
        )

    def times(self, other: Interval) -> Interval:
        if self.lo is self.hi and self.lo and is_finite(self.lo) and not (self.lo_open or self.hi_open):
            return other.scaled(self.lo)
        if self.lo >= 0 and other.lo >= 0:
            lo, lo_open = _corner(self.lo, self.lo_open, other.lo, other.lo_open)
            hi, hi_open = _corner(self.hi, self.hi_open, other.hi, other.hi_open)
            return Interval(lo, hi, lo_open, hi_open)
        if self.hi < 0:
            return self.negated().times(other).negated()
        if other.hi < 0:
            return self.times(other.negated()).negated()
        corners = [
            _corner(a, a_open, b, b_open)
            for a, a_open in ((self.lo, self.lo_open), (self.hi, self.hi_open))
            for b, b_open in ((other.lo, other.lo_open), (other.hi, other.hi_open))
        ]
        lo, lo_open = min(corners)
        hi, hi_closed = max([(value, not is_open) for value, is_open in corners])
        return Interval(lo, hi, lo_open, not hi_closed)

    def inverse(self) -> Interval:
        """The inverses of the members other than zero."""
        if self.lo < 0 < self.hi or self.lo == self.hi == 0:
            return REALS
        if self.lo < 0:
            return self.negated().inverse().negated()
        lo, lo_open = (1 / self.hi, self.hi_open) if is_finite(self.hi) else (_ZERO, True)
        return Interval(lo, 1 / self.lo if self.lo else INF, lo_open, self.lo_open)

    def magnitude(self) -> Interval:
        return self.join(self.negated()).meet(NONNEGATIVE) if self.lo < 0 < self.hi else self._unsigned()

    def _unsigned(self) -> Interval:
        return self.negated() if self.lo < 0 else self

    def larger(self, other: Interval) -> Interval:
        lo, lo_open = max((self.lo, self.lo_open), (other.lo, other.lo_open))
        return self.join(other)._replace(lo=lo, lo_open=lo_open)

    def integers(self) -> Interval:
        """The narrowest interval with the same integers."""
        lo, hi = self.lo, self.hi
        if is_finite(lo):
            lo = fmpq(lo.floor() + 1 if self.lo_open else lo.ceil())
        if is_finite(hi):
            hi = fmpq(hi.ceil() - 1 if self.hi_open else hi.floor())
        return Interval(lo, hi, not is_finite(lo), not is_finite(hi))

    def image(self, rising: Callable[[fmpq], fmpq | arb], whole: Interval) -> Interval:
        """The image under a strictly increasing function whose values all lie in `whole`."""
        lo = Interval.of(rising(self.lo)).lo if is_finite(self.lo) else MINUS_INF
        hi = Interval.of(rising(self.hi)).hi if is_finite(self.hi) else INF
        return Interval(lo, hi, self.lo_open, self.hi_open).meet(whole)

    def ball(self) -> arb:
        """A ball that holds this bounded interval."""
        return arb(self.lo).union(arb(self.hi))


REALS = Interval(MINUS_INF, INF, True, True)
POSITIVE = Interval(_ZERO, INF, True, True)
NONNEGATIVE = Interval(_ZERO, INF, False, True)
UNIT = Interval(-_ONE, _ONE)
