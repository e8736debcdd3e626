"""Comparing enclosures exactly, also those whose ends are too large or too small to be Fractions."""

from functools import cmp_to_key

from symbounds.kernel.terms import Term, num
from symbounds.numeric import Enclosure


def is_below(left: Enclosure | None, right: Enclosure | None) -> bool:
    """Whether both exist, and all of one lies below all of the other."""
    return left is not None and right is not None and right._low.exceeds(left._high)


def _compare_upper_ends(left: Enclosure, right: Enclosure) -> int:
    return left._high.exceeds(right._high) - right._high.exceeds(left._high)


by_upper_end = cmp_to_key(_compare_upper_ends)


def hull(values: list[Enclosure], digits: int) -> Enclosure:
    """Of one enclosure or two."""
    first, last = values[0], values[-1]
    if first is last:
        return first
    lowest = last if first._low.exceeds(last._low) else first
    return Enclosure.between(lowest, max(first, last, key=by_upper_end), digits)


def upper_end(value: Enclosure) -> Term:
    return num(value._high.ratio) * num(2) ** value._high.shift
