"""Reading one number that a user gives."""

from __future__ import annotations

from typing import Any

from flint import arb

from symbounds.bounds.environment import read
from symbounds.errors import InputError
from symbounds.kernel import points
from symbounds.kernel.limits import Undecided
from symbounds.kernel.terms import Term
from symbounds.syntax import as_term, show

MAX_EXPONENT = 600_000


class Unfit(InputError):
    """Inputs that do not fit together at one point, though they may at another."""


def read_number(value: Any, place: str) -> Term:
    try:
        return read(value) if isinstance(value, str | int | float) else as_term(value)
    except InputError as error:
        raise InputError(f"In {place}: {error}") from None


def check_number(closed: Term, what: str) -> None:
    """Refuses a value that is undefined, or so large that each comparison with it would take seconds."""
    if closed.op == "num":
        return
    try:
        value = points.evaluate(closed, 128)
    except points.Undefined as error:
        raise Unfit(f"{what}, {show(closed)[:200]}, is undefined: {error.reason}.") from None
    except Undecided:
        return
    if abs(arb(value)) > arb(10) ** MAX_EXPONENT:
        raise Unfit(f"{what} is beyond the limit of 10^{MAX_EXPONENT}.")
