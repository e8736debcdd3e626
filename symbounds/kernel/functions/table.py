"""All the rows by name."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from flint import arb

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.functions import (
    conditions,
    discrete,
    elementary,
    probability,
    special,
    trigonometric,
    vectors,
)
from symbounds.kernel.functions.row import Function, Value
from symbounds.kernel.intervals import REALS, Interval
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ARITY, Term, subterms, var

FUNCTIONS: dict[str, Function] = {}


def declare(rows: Mapping[str, Function]) -> None:
    """Enter rows in the table. One with no enclosure takes that, and its domain, from its meaning."""
    for name, row in rows.items():
        ARITY[name], FUNCTIONS[name] = row.arity, row if row.enclosure is not None else _completed(row)


def _completed(row: Function) -> Function:
    if row.meaning is None:
        return replace(row, enclosure=lambda *args: REALS)
    parameters = [f"x{place}" for place in range(row.arity)]
    parts = list(subterms(row.meaning(*map(var, parameters))))
    # Facts cannot say that a number is an integer, which these domains may ask.
    if any(p.args and (FUNCTIONS[p.op].integer_arguments or _is_general_power(p)) for p in parts):
        raise ValueError("the domain of this meaning has to be stated in its row")

    def enclosure(*args: Interval) -> Interval:
        found = dict(zip(map(var, parameters), args))
        for part in parts:
            if part.args:
                found[part] = FUNCTIONS[part.op].enclosure(*[found[arg] for arg in part.args]).shortened()
            elif part.op != "var":
                found[part] = Interval.of(constant(part))
            if found[part].empty:
                return REALS
        return found[parts[-1]]

    def domain(*args: Term) -> Sequence[Fact]:
        inner = [fact for part in parts if part.args for fact in FUNCTIONS[part.op].domain(*part.args)]
        return [*row.domain(*args), *[fact.at(dict(zip(parameters, args))) for fact in inner]]

    return replace(row, enclosure=enclosure, domain=domain)


def _is_general_power(term: Term) -> bool:
    return term.op == "pow" and term.args[1].op != "num"


def constant(term: Term) -> Value:
    """The value of a number, of e or of pi."""
    return term.data if term.op == "num" else arb.const_e() if term.op == "e" else arb.pi()


for _family in (elementary, trigonometric, discrete, special, probability):
    declare(_family.ROWS)
OF_NUMBERS = tuple(FUNCTIONS)  # the rest take vectors, conditions, names or ranges
declare(conditions.ROWS | vectors.ROWS)
declare(dict.fromkeys(("entry", "open"), Function(slow_bits=None)))
declare(dict.fromkeys(BINDERS, Function(arity=3, slow_bits=None)))
