"""An interval that certainly holds a value, and the digits that it certifies."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from functools import cmp_to_key
from typing import Any, Literal

from flint import arb, fmpq, fmpz

from symbounds.display import Displayed
from symbounds.kernel.terms import Term, num
from symbounds.numeric.ends import End, ends_of_ball
from symbounds.syntax.numerals import decimal_digits, write_decimal

Rounding = Literal["nearest", "up", "down"]

GUARD_DIGITS = 3  # computed, and written to JSON, beyond those asked for
_BRIEF_DIGITS = 8  # of a value in a sentence
_INTERVAL_DIGITS = 3  # of each end, where an interval is shown in place of a value
_FLOAT_DIGITS = 25  # more than a float resolves
_SPARE_BITS = 32  # kept in the ends, so that rounding them outward costs no digit
# An exact decimal is written in full up to this length: Python's int and Fraction read no more than 4,300.
_MAX_EXACT_DIGITS = 4000
_FEWEST_DIGITS = 3  # a bound of up to 44.4 would otherwise be shown as 4e1


def bits_for(digits: int) -> int:
    """Bits that resolve `digits` digits and the guard digits: log2(10) < 10/3."""
    return (digits + GUARD_DIGITS) * 10 // 3 + 1


@dataclass(frozen=True, repr=False)
class Enclosure(Displayed):
    """An interval that certainly holds a value: `lower <= value <= upper`, exactly.

    `str` shows only certain digits. The value of a bound is printed, and made a float, by rounding to the
    side on which it stays a bound.

    >>> root = sb.enclose("sqrt(2)", digits=5)
    >>> print(root, root.lower**2 < 2 < root.upper**2)
    1.4142 True
    """

    _low: End
    _high: End
    _digits: int
    _rounding: Rounding = field(default="nearest", compare=False)

    @classmethod
    def of(cls, value: Any, digits: int = 30) -> Enclosure:
        """Enclose a number.

        Args:
            value: An exact number, an Arb ball or an enclosure. A float means its binary value.
            digits: How many digits to show.

        >>> print(sb.Enclosure.of(0.1, digits=20))
        0.10000000000000000555
        """
        if isinstance(value, Enclosure):
            return cls(value._low, value._high, digits, value._rounding)
        if isinstance(value, arb):
            return cls(*ends_of_ball(value, bits_for(digits) + _SPARE_BITS), digits)
        end = End(fmpq(value) if isinstance(value, fmpq | fmpz) else fmpq(*value.as_integer_ratio()))
        return cls(end, end, digits)

    @classmethod
    def between(cls, low: Any, high: Any, digits: int = 30) -> Enclosure:
        """Enclose everything between two numbers.

        Args:
            low: Anything that `of` takes. Its lower end is used.
            high: Likewise. Its upper end is used.
            digits: How many digits to show, at most.

        >>> print(sb.Enclosure.between(1, 2))
        [1, 2]
        """
        first, last = cls.of(low, digits)._low, cls.of(high, digits)._high
        if first.exceeds(last):
            raise ValueError("the ends of an enclosure are in the wrong order")
        return cls(first, last, digits)

    @property
    def lower(self) -> Any:
        """A Fraction; or an mpmath number beyond about 10^±600000, where a Fraction would fill the memory."""
        return self._low.number()

    @property
    def upper(self) -> Any:
        """A Fraction or an mpmath number, as `lower` is."""
        return self._high.number()

    @property
    def is_exact(self) -> bool:
        """Whether the two ends are equal."""
        return self._low == self._high

    def to_mpmath(self) -> tuple[Any, Any]:
        """The two ends as mpmath numbers, rounded outward whatever mpmath's own precision is.

        >>> sb.enclose("1/4").to_mpmath()
        (mpf('0.25'), mpf('0.25'))
        """
        bits = bits_for(self._digits) + _SPARE_BITS
        return self._low.mpf(bits, "f"), self._high.mpf(bits, "c")

    def to_json(self) -> dict[str, str]:
        """The two ends as decimal strings rounded outward, which are equal if the value is an exact decimal.

        >>> sb.enclose("1/3", digits=2).to_json()
        {'lower': '0.33333', 'upper': '0.33334'}
        """
        exact = self._in_full(max(self._digits, _MAX_EXACT_DIGITS))
        digits = self._digits + GUARD_DIGITS
        return {
            "lower": exact or _outward(self._low, digits, up=False),
            "upper": exact or _outward(self._high, digits, up=True),
        }

    def _rounded(self, rounding: Rounding) -> Enclosure:
        """The same interval, to be printed with this rounding wherever it goes."""
        return replace(self, _rounding=rounding)

    def _ball(self) -> arb:
        """At the working precision."""
        return self._low.ball().union(self._high.ball())

    def __contains__(self, number: Any) -> bool:
        """For an int, a Fraction, a Decimal, a float's binary value or an mpmath number."""
        point = Enclosure.of(arb(number) if hasattr(number, "_mpf_") else number)
        return not self._low.exceeds(point._low) and not point._high.exceeds(self._high)

    def __float__(self) -> float:
        """A float on the safe side of a bound. Otherwise the nearest to the upper end, not certified."""
        is_down = self._rounding == "down"
        number = float(_outward(self._low if is_down else self._high, _FLOAT_DIGITS, up=not is_down))
        if self._rounding == "nearest":
            return number
        safe = -math.inf if is_down else math.inf
        if math.isfinite(number):
            point = End(fmpq(*number.as_integer_ratio()))
            is_safe = not (point.exceeds(self._low) if is_down else self._high.exceeds(point))
        else:
            is_safe = number == safe
        return number if is_safe else math.nextafter(number, safe)

    def __str__(self) -> str:
        """The value rounded, to no more digits than are certain; an interval if too few are."""
        end = {"up": self._high, "down": self._low}.get(self._rounding)
        shown = self if end is None else Enclosure(end, end, self._digits)
        return shown._in_full(self._digits) or self._decimal() or self._interval()

    def __repr__(self) -> str:
        return "Enclosure({lower}, {upper})".format(**self.to_json())

    @property
    def _relation(self) -> str:
        """How the value stands to what `str` shows: =, ≈, <=, >= or in."""
        if self._in_full(self._digits):
            return "="
        return "in" if str(self)[0] == "[" else {"nearest": "≈", "up": "<=", "down": ">="}[self._rounding]

    def _stated(self, name: str) -> str:
        return f"{name} {self._relation} {self}"

    def _in_full(self, limit: int) -> str | None:
        """The value, if it is exactly a decimal of at most `limit` digits."""
        if not self.is_exact or self._low.shift:
            return None
        value = self._low.ratio
        if not value:
            return "0"
        decimal = decimal_digits(abs(value))
        return _signed(write_decimal(*decimal), value < 0) if decimal and len(decimal[0]) <= limit else None

    def _decimal(self) -> str | None:
        """The value rounded to as many digits as are certain, if enough are."""
        if self._low.ratio.p * self._high.ratio.p <= 0:
            return None
        digits = self._digits + 4 * GUARD_DIGITS
        unit = max(self._low.magnitude(), self._high.magnitude()) - digits
        # The ends in units of 10^unit: the one nearer to 0, and the one further from it.
        inner, outer = sorted(
            [
                abs(self._low.in_units(unit, digits=digits, up=False)),
                abs(self._high.in_units(unit, digits=digits, up=True)),
            ]
        )
        length, is_negative = len(str(inner)), self._low.ratio < 0
        fewest = max(length - self._digits, len(str(outer - inner)), 2)
        # Rounding is monotone: where both ends round alike, so does everything between them.
        # Next to a tie such as 0.15, one digit more is certain although the one asked for is not.
        for dropped in (fewest, fewest - 1, *range(fewest + 1, length)):
            if length - dropped < min(self._digits, _FEWEST_DIGITS):
                continue
            step = fmpz(10) ** dropped
            if self._rounding == "nearest":
                count = (inner + step // 2) // step
                if count != (outer + step // 2) // step:
                    continue
            elif (self._rounding == "up") != is_negative:
                count = (outer + step - 1) // step
            else:
                count = inner // step
            text = str(count)
            number = write_decimal(text[: length - dropped], unit + dropped + len(text) - 1, padding=0)
            return _signed(number, is_negative)
        return None

    def _interval(self) -> str:
        low = _outward(self._low, _INTERVAL_DIGITS, up=False)
        return f"[{low}, {_outward(self._high, _INTERVAL_DIGITS, up=True)}]"


def _outward(end: End, digits: int, *, up: bool) -> str:
    """The end as a decimal of about `digits` digits, rounded up or down."""
    if not end.ratio:
        return "0"
    unit = end.magnitude() - digits + 1
    count = end.in_units(unit, digits=digits, up=up)
    text = str(abs(count))
    return _signed(write_decimal(text.rstrip("0"), unit + len(text) - 1), count < 0)


def _signed(magnitude: str, is_negative: bool) -> str:
    return f"-{magnitude}" if is_negative else magnitude


def is_below(left: Enclosure | None, right: Enclosure | None) -> bool:
    """Whether both exist, and all of one lies below all of the other."""
    return left is not None and right is not None and right._low.exceeds(left._high)


def _compare_upper_ends(left: Enclosure, right: Enclosure) -> int:
    return left._high.exceeds(right._high) - right._high.exceeds(left._high)


by_upper_end = cmp_to_key(_compare_upper_ends)


def hull(values: list[Enclosure], digits: int) -> Enclosure:
    """The least enclosure that holds the one or two given."""
    first, last = values[0], values[-1]
    if first is last:
        return first
    lowest = last if first._low.exceeds(last._low) else first
    return Enclosure.between(lowest, max(first, last, key=by_upper_end), digits)


def upper_end(value: Enclosure) -> Term:
    return num(value._high.ratio) * num(2) ** value._high.shift


def decimal_above(value: Fraction | float, digits: int) -> str:
    """The least decimal of `digits` digits that is not below the value."""
    return _rounded_decimal(value, digits, ROUND_CEILING)


def decimal_below(value: Fraction | float, digits: int) -> str:
    return _rounded_decimal(value, digits, ROUND_FLOOR)


def _rounded_decimal(value: Fraction | float, digits: int, rounding: str) -> str:
    exact, context = Fraction(value), Context(digits, rounding)
    rounded = context.normalize(context.divide(Decimal(exact.numerator), Decimal(exact.denominator)))
    return format(rounded, "f" if -5 <= rounded.adjusted() < max(digits, 6) else "e")


def brief(value: Enclosure) -> str:
    return str(Enclosure.of(value, _BRIEF_DIGITS))


def stated(values: Mapping[str, Enclosure | int]) -> str:
    """As in "k = 2, x ≈ 1.4142136"."""
    return ", ".join(
        f"{name} = {value}" if isinstance(value, int) else Enclosure.of(value, _BRIEF_DIGITS)._stated(name)
        for name, value in values.items()
    )


def rounded_up(value: Enclosure) -> str:
    """The upper end as a short decimal."""
    return Enclosure.of(value, _BRIEF_DIGITS - GUARD_DIGITS).to_json()["upper"]
