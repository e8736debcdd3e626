"""Short decimals on the safe side of an exact number."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction


def decimal_above(value: Fraction | float, digits: int) -> str:
    return _decimal(value, digits, ROUND_CEILING)


def decimal_below(value: Fraction | float, digits: int) -> str:
    return _decimal(value, digits, ROUND_FLOOR)


def _decimal(value: Fraction | float, digits: int, rounding: str) -> str:
    exact, context = Fraction(value), Context(digits, rounding)
    rounded = context.normalize(context.divide(Decimal(exact.numerator), Decimal(exact.denominator)))
    return format(rounded, "f" if -5 <= rounded.adjusted() < max(digits, 6) else "e")
