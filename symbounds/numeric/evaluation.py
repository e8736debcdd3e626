"""A formula's value, to any number of certified digits."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, NamedTuple

from flint import arb

from symbounds.errors import InputError, listed, suggestion
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.limits import OutOfTime, Undecided, time_limit
from symbounds.kernel.points import Undefined, Value, evaluate, exact_value, holds
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import Term, call, subterms, var
from symbounds.numeric.enclosure import Enclosure
from symbounds.numeric.refinement import refine
from symbounds.syntax import Formula, Vocabulary, as_name, as_term, declared_by, show, vocabulary
from symbounds.syntax.names import instantiate

_MAX_QUOTED = 200

Evaluator = Callable[[Term, int], Value]  # from a closed term and a number of bits


class NoValue(InputError):
    """The formula is well formed, but its `status` is "undefined", or "unknown" within the limits."""

    @property
    def status(self) -> str:
        return self.args[1]

    def __str__(self) -> str:
        return self.args[0]


class Calculation(NamedTuple):
    """A formula's value at a point, or the reason why it has none."""

    formula: str
    point: dict[str, str]
    status: str
    value: Enclosure | None
    reason: str

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "statement": self.formula,
            "value": self.value and self.value.to_json(),
            "reason": self.reason,
            "checks": [],
            "details": {"at": self.point},
        }


def closed_term(
    formula: Formula,
    at: Mapping[str, Formula] = {},
    let: Mapping[str, Formula] = {},
    log_base: Formula | None = None,
    timeout: float = 30,
) -> Term:
    """The formula with the point put in."""
    names = vocabulary(let, log_base)
    term, point = as_term(formula, names), _read_point(at, names)
    closed = _substituted(term, point)
    _require_declared(names, term, point, timeout)
    return closed


def _require_declared(names: Vocabulary, term: Term, point: Mapping[str, Term], timeout: float) -> None:
    """SymPy has simplified by what its symbols declare, so elsewhere the formula may not be the user's."""
    relations, integers = declared_by(names, term.variables)
    whole = [Relation(call("floor", var(name)), "=", var(name)) for name in sorted(integers)]
    for relation in (*relations, *whole):
        with suppress(Undefined, Undecided, OutOfTime), time_limit(timeout):
            if holds(relation, point):
                continue
        raise InputError(f"A SymPy symbol declares that {show(relation)}, which is not shown at this point.")


def enclose_term(term: Term, digits: int, *, timeout: float = 30, values: Evaluator = evaluate) -> Enclosure:
    with value_within(timeout):
        return refine(_values_of(term, values), digits)


@contextmanager
def value_within(timeout: float) -> Iterator[None]:
    """Limits the time, and turns each way of failing to find a value into NoValue."""
    try:
        with time_limit(timeout):
            yield
    except Undefined as error:
        raise NoValue(why_undefined(error), "undefined") from None
    except Undecided as error:
        raise NoValue(f"Not settled: {error}.", "unknown") from None
    except OutOfTime:
        raise NoValue(f"Not settled in {timeout:g} seconds.", "unknown") from None


def why_undefined(error: Undefined) -> str:
    part = show(error.term)
    part = part if len(part) <= _MAX_QUOTED else part[:_MAX_QUOTED] + "..."
    return f"{part} is undefined: {error.reason}."


def _values_of(term: Term, values: Evaluator) -> Callable[[int], Value]:
    """The term's value by precision, exact if it is a rational in disguise, such as sqrt(2)^2."""
    exactly = cache(lambda: exact_value(term))
    has_series = any(part.op in BINDERS for part in subterms(term))

    def value(bits: int) -> Value:
        ball = values(term, bits)
        # Looking for an exact value would add a long sum up again, so it is tried only near an integer.
        if not isinstance(ball, arb) or has_series and not ball.contains_integer() or exactly() is None:
            return ball
        return exactly()

    return value


def calculate(
    term: Term, at: Mapping[str, Formula], names: Vocabulary, digits: int, timeout: float, values: Evaluator
) -> Calculation:
    """Like `enclose`, but having no value is an outcome, and an input that is never used is an error."""
    point = _read_point(at, names)
    closed = _substituted(term, point)
    if unused := point.keys() - term.variables:
        raise InputError(f"The formula has no variable {listed(sorted(unused))}.")
    read = show(term), {name: show(value) for name, value in point.items()}
    try:
        return Calculation(*read, "ok", enclose_term(closed, digits, timeout=timeout, values=values), "")
    except NoValue as outcome:
        return Calculation(*read, outcome.status, None, str(outcome))


def _read_point(at: Mapping[str, Formula], names: Vocabulary) -> dict[str, Term]:
    """Each input's value, which must be a closed formula. Keys may be SymPy symbols."""
    if not isinstance(at, Mapping):
        raise InputError("A point maps names to values, as in {'x': '1/2'}.")
    point = {}
    for key, value in at.items():
        name = as_name(key)
        if name in point or name in names.definitions:
            raise InputError(f"'{name}' is given twice.")
        try:
            point[name] = as_term(value, names)
        except InputError as error:
            raise InputError(f"In the value of '{name}': {error}") from None
        if variables := sorted(point[name].variables):
            raise InputError(f"The value of '{name}' must be a number, but has {listed(variables)} in it.")
    return point


def _substituted(term: Term, point: Mapping[str, Term]) -> Term:
    missing = term.variables - point.keys()
    if missing:
        unused = sorted(point.keys() - term.variables)
        near = [f" '{name}' is not in the formula.{suggestion(name, missing)}" for name in unused]
        raise InputError(f"No value is given for {listed(sorted(missing))}.{''.join(near)}")
    return instantiate(term, point)
