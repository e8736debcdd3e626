"""Optima, inverses and rates."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import Term, var
from symbounds.render.documents import math
from symbounds.render.documents.model import (
    BLANK,
    Block,
    Code,
    Display,
    Fields,
    Formula,
    Line,
    Listing,
    Status,
    lines,
)
from symbounds.render.views.verdicts import saved_row
from symbounds.syntax import as_term, show

if TYPE_CHECKING:
    from symbounds.deriving.asymptotics.rates import Rate
    from symbounds.deriving.inversion import Inverse
    from symbounds.deriving.optimization import Optimum
    from symbounds.deriving.results import Derivation

_SIDES = {"oo": ("", ">="), "0": ("0 < ", "<=")}  # what stands before and after the variable of a rate


def optimum_blocks(result: Optimum, **options: Any) -> Iterator[Block]:
    point = [_relation(name, "=", term) for name, term in result._point.items()]
    digits = result.enclosure and str(result.enclosure)
    rows = [
        ("at", lines(point)),
        ("value", _formula(result._term)),
        (
            "about" if result.status == "achieved" else "optimum",  # then the digits are only the value's
            digits and digits != result.value and math.number(digits) or "",
        ),
        ("factor", result.status == "near-optimal" and math.number(result.factor) or ""),
    ]
    return _blocks(result, "", rows, **options)


def inverse_blocks(result: Inverse, **options: Any) -> Iterator[Block]:
    name, target = result._problem.names[0], result._problem.target
    threshold = _relation(name, result.relation, result._term) if result._term and result.relation else ""
    return _blocks(result, [" is at most ", _formula(target)], [("when", threshold)], **options)


def rate_blocks(result: Rate, **options: Any) -> Iterator[Block]:
    rows = [("leading", _formula(result._term))]
    if result.start is not None:
        above, beyond = _SIDES[str(result.to)]
        rows += [
            ("ratio", ["from ", math.number(result.lower), " to ", math.number(result.upper)]),
            ("when", [above, Code(result._problem.names[0]), f" {beyond} ", _text(result.start)]),
        ]
    return _blocks(result, "", rows, **options)


def answer_line(result: Derivation) -> str:
    """For an audit, which has one line for it."""
    answer, name = result._answer(), result._problem.names[0]
    if "threshold" in answer:
        return f"{result.status}: {name} {answer['relation']} {answer['threshold']}"
    if "leading" in answer:
        ratio, (above, beyond) = f"{answer['lower']} to {answer['upper']}", _SIDES[answer["to"]]
        return f"{ratio} times {answer['leading']}, for {above}{name} {beyond} {answer['from']}"
    place = "".join(f"{chosen} = {text}, " for chosen, text in (answer["at"] or {}).items())
    factor = f", within a factor of {answer['factor']}" if result.status == "near-optimal" else ""
    return f"{result.status}: {place}value {answer['value']}{factor}"


def _blocks(
    result: Derivation,
    aim: Line,
    rows: list[tuple[str, Line]],
    explanation: str | None = None,
    saved_to: str | None = None,
) -> Iterator[Block]:
    yield Display([Status(result.status), "  ", _formula(result._problem.formula), aim])
    fields = [*rows, ("reason", result.reason), saved_row(saved_to, result.certificate is not None)]
    yield Fields(fields, unwrapped=[label for label, _ in rows])
    if explanation:
        yield from (BLANK, Listing("argument", explanation))


def _formula(term: Term | None) -> Line:
    return None if term is None else Formula(show(term), lambda: math.formula(term))


def _text(text: str) -> Line:
    return Formula(text, lambda: math.formula(as_term(text)))


def _relation(name: str, op: str, term: Term) -> Line:
    link = Relation(var(name), op, term)
    return Formula(show(link), lambda: math.relations([link]))
