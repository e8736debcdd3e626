"""The oracle's functions at plain numbers, and the catalogue's formulas on top. The kernel plays no part."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from typing import Any

import mpmath
from mpmath import MPContext

from .oracle import NAMES, Near, NoValue, Number, Oracle, Unsure

mp = MPContext()  # of its own, so that the caller's precision is left alone
mp.dps = 120
_NOISE = mp.mpf(10) ** -80  # values closer than this, relatively, differ by rounding alone
_ROUNDING = mp.mpf(10) ** -100  # what a value is taken to have lost on its way to a function

Real = Any  # an mpf of that context


def to_mpf(value: Real | int | Fraction) -> Real:
    return mp.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else mp.mpf(value)


def close(a: Real, b: Real) -> bool:
    return bool(abs(a - b) <= _NOISE * max(abs(a), abs(b)))


def real(value: Any) -> Real:
    """The value, if it is defined."""
    if isinstance(value, mp.mpc) or not mp.isfinite(value):
        raise ArithmeticError("undefined")
    return mp.mpf(value)


def apply(name: str, *arguments: Real | int) -> Real:
    """A function of the formula language, by the oracle. Raises ArithmeticError where it gives no value."""
    oracle = Oracle({}, mp.dps, ties=True)
    try:
        result = oracle.apply(name, *[_for_oracle(mp.mpf(x)) for x in arguments])
    except (NoValue, Unsure):
        raise ArithmeticError("undefined") from None
    return to_mpf(result.value if isinstance(result, Near) else result)


def _for_oracle(x: Real) -> Number:
    if mp.isint(x) and abs(x) < 1 / _NOISE:
        return Fraction(int(x))
    return Near(mpmath.mp.make_mpf(x._mpf_), mpmath.mp.make_mpf((abs(x) * _ROUNDING)._mpf_))


def _logarithm(*arguments: Real) -> Real:
    """SymPy's log, whose base is e by default."""
    return apply("log" if arguments[1:] else "ln", *arguments)


CONSTANTS = {"e": +mp.e, "pi": +mp.pi}
FUNCTIONS: dict[str, Callable[..., Real]] = {
    **{name: partial(apply, name) for name in NAMES},
    "log": _logarithm,
}


@cache
def catalogue_formula(name: str) -> Callable[..., Real]:
    """Raises ArithmeticError where the formula is undefined."""
    from sympy import lambdify

    from symbounds.catalogue.formulas import formulas

    parameters, expr = formulas()[name]
    function = lambdify(parameters, expr, [{**CONSTANTS, **FUNCTIONS, "mpf": mp.mpf}, "mpmath"])
    return lambda *arguments: real(function(*map(to_mpf, arguments)))
