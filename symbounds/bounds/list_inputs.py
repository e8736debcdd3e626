"""Reading a list that a user gives: as text, as a sequence, or as a spectrum's enclosures."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any

from flint import fmpq

from symbounds.bounds.descending import Descending
from symbounds.bounds.environment import Unfit, check_number, read_number
from symbounds.errors import InputError, for_caller
from symbounds.kernel import points
from symbounds.kernel.limits import cached_property
from symbounds.kernel.terms import Term, substitute
from symbounds.readers.lists import ListFile
from symbounds.syntax.numerals import doubtful_comma

MAX_ENTRIES = 10**7
_PLAIN_DECIMAL = re.compile(r"[0-9]{1,400}(\.[0-9]{0,400})?([eE][+-]?[0-9]{1,3})?")
_PUNCTUATION = re.compile(r"[(\[{}\]),]")


@dataclass(frozen=True)
class Enclosures:
    """A list known by the ends of its entries' enclosures. They are one object if the list is exact."""

    lower: Descending
    upper: Descending
    variables: frozenset[str] = frozenset()

    def ends(self, numbers: Mapping[str, Term]) -> tuple[Descending, Descending]:
        return self.lower, self.upper


@dataclass(frozen=True)
class Formulas:
    """A list as typed. Plain decimals are read at once; any other entry is kept with its first place."""

    name: str
    decimals: list[fmpq]
    counts: list[int]
    others: list[tuple[Term, int, int]]  # with its place and its count

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*[term.variables for term, _, _ in self.others])

    def ends(self, numbers: Mapping[str, Term]) -> tuple[Descending, Descending]:
        entries = self._sorted(numbers) if self.variables else self._fixed
        return entries, entries

    @cached_property
    def _fixed(self) -> Descending:
        return self._sorted({})

    def _sorted(self, numbers: Mapping[str, Term]) -> Descending:
        values, counts = list(self.decimals), list(self.counts)
        for term, place, count in self.others:
            closed = substitute(term, numbers)
            check_number(closed, f"Entry {place} of '{self.name}'")
            exact = points.exact_value(closed)
            if (sign := points.sign(closed) if exact is None else exact) < 0:
                raise _negative(self.name, place)
            if sign > 0:
                values.append(closed if exact is None else exact)
                counts.append(count)
        return Descending.of(values, counts)


def _negative(name: str, place: int) -> Unfit:
    spectrum = for_caller(command="symbounds spectrum", python="symbounds.spectrum")
    return Unfit(
        f"Entry {place} of '{name}' is negative. If rounding made it so, its neighbours are not reliable "
        f"either: `{spectrum}` gives certified eigenvalues."
    )


def opened(value: Any, variables: Set[str]) -> Any:
    """The list in a file, if the value names one; or else the value. Its formulas may use `variables`."""
    if isinstance(value, str) and value.startswith("@"):
        value = ListFile(value[1:])
    return value.entries(variables) if isinstance(value, ListFile) else value


def read_list(name: str, value: Any) -> Formulas | Enclosures:
    if isinstance(value, str):
        value = _split(name, value)
    elif hasattr(value, "lower") and hasattr(value, "m"):
        return _read_enclosures(name, value.lower, value.upper)
    elif getattr(getattr(value, "dtype", None), "kind", "") == "f" and value.ndim:
        return _read_enclosures(name, value, value)
    elif isinstance(value, Mapping | Set | bytes):
        raise InputError(f"'{name}' must be a list of numbers, not a {type(value).__name__}.")
    elif not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0:
        value = [value]
    items = list(islice(value, MAX_ENTRIES + 1))
    if not 0 < len(items) <= MAX_ENTRIES:
        raise InputError(f"'{name}' {f'has more than {MAX_ENTRIES:,} entries' if items else 'is empty'}.")
    return _read_entries(name, items)


def _read_entries(name: str, items: list[Any]) -> Formulas:
    def spelling(place: int, item: Any) -> str | Term:
        is_short = (
            isinstance(item, str) or type(item) is float or type(item) is int and item.bit_length() < 64
        )
        return str(item) if is_short else read_number(item, f"entry {place} of '{name}'")

    keys = [spelling(place, item) for place, item in enumerate(items, 1)]
    counts = Counter(keys)
    plain = [key for key in counts if isinstance(key, str) and _PLAIN_DECIMAL.fullmatch(key)]
    others = []
    if len(plain) < len(counts):
        unread = counts.keys() - plain
        for place, key in enumerate(keys, 1):
            if key in unread:
                unread.remove(key)
                others.append((read_number(key, f"entry {place} of '{name}'"), place, counts[key]))
    # Sorting by floats leaves the exact sort little to do, and Decimal is ten times as fast as the parser.
    positive = sorted(filter(Decimal, plain), key=float, reverse=True)
    decimals = [fmpq(*Decimal(key).as_integer_ratio()) for key in positive]
    return Formulas(name, decimals, [counts[key] for key in positive], others)


def _read_enclosures(name: str, lower: Any, upper: Any) -> Enclosures:
    import numpy as np

    lower, upper = np.asarray(lower, dtype=float), np.asarray(upper, dtype=float)
    if upper.ndim != 1 or lower.shape != upper.shape or not upper.size:
        raise InputError(f"'{name}' must be one row of numbers, not an array of shape {upper.shape}.")
    for wrong, complaint in (
        (~(np.isfinite(lower) & np.isfinite(upper)), "is not finite"),
        (lower > upper, "has its lower end above its upper end"),
    ):
        if wrong.any():
            raise InputError(f"Entry {wrong.argmax() + 1} of '{name}' {complaint}.")
    if (upper < 0).any():
        raise _negative(name, (upper < 0).argmax() + 1)
    highest = Descending.of_floats(upper)
    return Enclosures(highest if np.array_equal(lower, upper) else Descending.of_floats(lower), highest)


def _split(name: str, text: str) -> list[str]:
    """At the commas that are outside all brackets. One pair of square brackets may hold the whole list."""
    text = text.strip()
    if re.fullmatch(r"\[[^][]*\]", text):
        text = text[1:-1]
    if doubt := doubtful_comma(text):
        raise InputError(
            f"In '{name}', {doubt} Write no comma inside a number, and a space after each comma of the list."
        )
    parts, depth, start = [], 0, 0
    for mark in _PUNCTUATION.finditer(text):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if mark[0] == "," and depth == 0:
            parts.append(text[start : mark.start()].strip())
            start = mark.end()
    return [*parts, text[start:].strip()]
