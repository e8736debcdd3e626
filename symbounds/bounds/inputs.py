"""From what a user typed to exact inputs, or to a message that names what is wrong."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from symbounds.bounds.environment import read, read_number
from symbounds.bounds.list_inputs import Enclosures, Formulas, opened, read_list
from symbounds.bounds.theorem import Theorem
from symbounds.errors import InputError, listed, suggestion
from symbounds.kernel.terms import Term, substitute
from symbounds.readers.lists import ListFile
from symbounds.syntax import as_term

LIST_LENGTH = "m"  # the input up to which a list is padded with zeros


@dataclass(frozen=True)
class Given:
    """The inputs as read. A value may be a formula in other inputs, as in `delta=1/m`."""

    numbers: Mapping[str, Term]
    entries: Formulas | Enclosures | None = None  # of the list input

    def at(self, name: str, value: Term) -> Given:
        return replace(self, numbers={**self.numbers, name: value})

    def closed(self) -> dict[str, Term]:
        """Each value, with those of the inputs in it substituted."""
        return {name: substitute(v, self.numbers) if v.variables else v for name, v in self.numbers.items()}


def read_inputs(theorem: Theorem, values: Mapping[str, Any], unknown: str = "") -> Given:
    """`unknown` names an input that gets its value later."""
    known = {item.name: item for item in theorem.arguments}
    names = [*known, *(constant.name for constant in theorem.constants)]
    numbers, entries = {}, None
    for name, value in values.items():
        if name not in names:
            hint = suggestion(name, names) or f" It takes {listed(names) or 'none'}."
            raise InputError(f"{theorem.name} has no input '{name[:80]}'.{hint}")
        if value is None:
            continue
        if name in known and known[name].kind == "list":
            value = opened(value, known.keys() - {name})
            entries = read_list(name, value)
            needs_length = LIST_LENGTH in known and unknown != LIST_LENGTH and values.get(LIST_LENGTH) is None
            if needs_length and hasattr(value, "m"):  # a spectrum knows its sample's size
                numbers[LIST_LENGTH] = as_term(value.m)
        elif isinstance(value, ListFile):
            raise InputError(f"'{name}' takes one number, not a file.")
        else:
            numbers[name] = read_number(value, f"the value of '{name}'")
    present = {*numbers, unknown, *[name for name, item in known.items() if item.kind == "list" and entries]}
    missing = [item for name, item in known.items() if item.required and name not in present]
    if missing:
        raise InputError(
            f"{theorem.name} needs {'; '.join(f'{item.name!r} ({item.meaning})' for item in missing)}."
        )
    _check_references(numbers, entries.variables if entries else frozenset(), unknown)
    _check_constants(theorem, {*numbers, unknown})
    return Given(numbers, entries)


def _check_references(numbers: Mapping[str, Term], in_list: frozenset[str], unknown: str) -> None:
    """A value may use only the inputs that are plain numbers, so no definition is circular."""
    plain = {name for name, value in numbers.items() if not value.variables} | {unknown}
    uses = {f"The value of '{name}'": value.variables for name, value in numbers.items()}
    uses["The list"] = in_list
    for what, variables in uses.items():
        if strays := sorted(variables - plain):
            raise InputError(
                f"{what} has {listed(strays)} in it. Give a number, or a formula in inputs that are numbers."
            )


def _check_constants(theorem: Theorem, given: set[str]) -> None:
    """Refuses a constant together with one that it is derived from, which would have no effect."""
    if given.isdisjoint(constant.name for constant in theorem.constants):
        return
    sources: dict[str, frozenset[str]] = {}
    for constant in theorem.constants:
        direct = read(constant.default).variables
        sources[constant.name] = direct.union(*[sources[name] for name in direct])
        if constant.name in given and (ignored := sorted(sources[constant.name] & given)):
            raise InputError(f"'{constant.name}' is derived from {listed(ignored)}. Give one or the other.")
