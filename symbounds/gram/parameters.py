"""A number that the user gave as a formula: exact, with its float for the fast paths."""

from dataclasses import dataclass

from flint import arb, ctx

from symbounds.errors import InputError
from symbounds.kernel.limits import Undecided, precision
from symbounds.kernel.points import Undefined, evaluate, sign
from symbounds.kernel.terms import Term
from symbounds.syntax import Formula, as_term, show

_RANGE = 200  # in bits, each side of 1


@dataclass(frozen=True)
class Parameter:
    term: Term
    rounded: float  # within two roundings of the exact value

    def __str__(self) -> str:
        return show(self.term)

    def as_factor(self) -> str:
        text = str(self)
        return text if text.replace(".", "").isdecimal() else f"({text})"

    def ball(self) -> arb:
        return arb(evaluate(self.term, ctx.prec))


def closed_term(name: str, value: Formula) -> Term:
    try:
        term = as_term(value)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if term.variables:
        raise InputError(f"{name} must be a number, not {show(term)}.")
    return term


def sign_of(name: str, term: Term) -> int:
    try:
        return sign(term)
    except (Undefined, Undecided):
        raise InputError(f"{name} is undefined, or its value cannot be told.") from None


def parameter(name: str, value: Formula, *, zero_allowed: bool = False) -> Parameter:
    term = closed_term(name, value)
    direction = sign_of(name, term)
    if direction == 0 and zero_allowed:
        return Parameter(as_term(0), 0.0)
    if direction <= 0:
        least = "0 or more" if zero_allowed else "above 0"
        raise InputError(
            f"{name} must be {least}, or the kernel is not positive semidefinite. It is {show(term)}."
        )
    for bits in (128, 4096):
        try:
            with precision(bits):
                ball = arb(evaluate(term, bits))
        except Undecided:
            continue
        if ball.rel_accuracy_bits() >= 64 and arb(2) ** -_RANGE < ball < arb(2) ** _RANGE:
            return Parameter(term, float(ball.mid()))
    raise InputError(f"{name} must lie between 1e-60 and 1e60. It is {show(term)}.")
