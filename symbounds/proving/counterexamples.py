"""A model in words: each value as text, and the random ones as a table."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

from flint import fmpq

from symbounds.kernel.expansion import Coordinates, Model, Table
from symbounds.kernel.models import law_of
from symbounds.kernel.sorts import OUTCOME, VECTOR, unmarked
from symbounds.kernel.statements import Statement
from symbounds.kernel.terms import ZERO, Term, var
from symbounds.search.models.shapes import all_terms
from symbounds.syntax import show, tidy


class Distribution(NamedTuple):
    caption: str
    headers: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    def lines(self) -> list[str]:
        widths = [max(map(len, column)) for column in zip(self.headers, *self.rows)]
        return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in (self.headers, *self.rows)]


class Description(NamedTuple):
    fixed: dict[str, str]
    random: dict[str, str]  # the same as `distribution`, as text
    distribution: Distribution | None
    has_unlisted: bool  # whether some function is 0 wherever it is not listed


def exact_text(value: Term) -> str:
    """A fraction in lowest terms, such as 3/2, unless a power of ten is much shorter."""
    short = show(tidy(value))
    return str(value.data) if value.op == "num" and len(str(value.data)) <= len(short) + 7 else short


def described(statement: Statement, model: Model) -> Description:
    entries = {term.data: term for term in all_terms(statement) if term.op == "entry"}
    fixed = {unmarked(name): _value(value) for name, value in model.values}
    for name, value in model.point:  # the expansion numbers the names that it binds
        plain = name.rpartition("_")[0]
        is_alone = (
            plain not in fixed and sum(other.rpartition("_")[0] == plain for other, _ in model.point) == 1
        )
        fixed[plain if is_alone else name] = exact_text(value)
    columns: dict[str, list[str]] = {}
    for name, tables in model.functions:
        if name in entries:
            widths = [
                model.dimension if a.sort == VECTOR else 1 for a in entries[name].args if a.sort != OUTCOME
            ]
            columns |= _columns(unmarked(name), tables, widths)
    fixed |= {label: column[0] for label, column in columns.items() if len(set(column)) == 1}
    random = {label: column for label, column in columns.items() if label not in fixed}
    has_unlisted = any(table.rows and _is_zero(table) for _, tables in model.functions for table in tables)
    if not random:
        return Description(fixed, {}, None, has_unlisted)
    return Description(fixed, *_distribution(random, [p.data for p in model.probabilities]), has_unlisted)


def _value(coordinates: Coordinates) -> str:
    texts = list(map(exact_text, coordinates))
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def _is_zero(table: Table) -> bool:
    return set(table.formula) == {ZERO}


def _columns(name: str, tables: Sequence[Table], widths: Sequence[int]) -> Iterator[tuple[str, list[str]]]:
    """Each listed value of a function and then its formula, at each outcome."""

    def label(arguments: Coordinates) -> str:
        starts = [sum(widths[:place]) for place in range(len(widths))]
        parts = [_value(arguments[start : start + width]) for start, width in zip(starts, widths)]
        return f"{name}({', '.join(parts)})" if parts else name

    keys = list(dict.fromkeys(key for table in tables for key, _ in table.rows))
    if all(part.op == "num" for key in keys for part in key):
        keys.sort(key=lambda key: [part.data for part in key])
    for key in keys:
        yield label(key), [_value(table.at(key)) for table in tables]
    if not (keys and all(map(_is_zero, tables))):
        parameters = tuple(map(var, tables[0].parameters))
        formulas = [_value(table._replace(rows=()).at(parameters)) for table in tables]
        yield label(parameters), [f"{text} otherwise" if keys else text for text in formulas]


def _distribution(columns: dict[str, list[str]], weights: list[fmpq]) -> tuple[dict[str, str], Distribution]:
    joint = law_of(list(zip(*columns.values())), weights)
    joint = {row: joint[row] for row in sorted(joint, key=lambda row: list(map(_rank, row)))}
    laws = {label: law_of(column, weights) for label, column in columns.items()}
    laws = {label: {x: law[x] for x in sorted(law, key=_rank)} for label, law in laws.items()}
    is_product = all(p == prod([law[x] for law, x in zip(laws.values(), row)]) for row, p in joint.items())
    if is_product and len(laws) > 1:
        rows = [(label, x, str(p)) for label, law in laws.items() for x, p in law.items()]
        texts = {label: f"{_law(law)}, independently" for label, law in laws.items()}
        return texts, Distribution(
            "these independent variables", ("variable", "value", "probability"), tuple(rows)
        )
    table = Distribution(
        "this distribution", (*columns, "probability"), tuple([(*x, str(p)) for x, p in joint.items()])
    )
    if is_product:
        return {label: _law(law) for label, law in laws.items()}, table
    labels = (*columns, "P(outcome)")
    return {label: f"[{', '.join(column)}]" for label, column in zip(labels, zip(*table.rows))}, table


def _rank(text: str) -> Fraction:
    """Rationals are put in order, and other values stay as they come."""
    return Fraction(text) if re.fullmatch(r"-?\d{1,99}(/\d{1,99})?", text) else Fraction(0)


def _law(law: dict[str, fmpq]) -> str:
    chances = list(map(str, law.values()))
    if len(set(chances)) == 1:
        return f"{' or '.join(law)}, each with probability {chances[0]}"
    return f"{' or '.join(law)}, with probabilities {', '.join(chances[:-1])} and {chances[-1]}"
