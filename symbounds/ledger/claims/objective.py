"""The [improve] table of a claims file: what to make small, and which constants may move."""

from __future__ import annotations

from collections.abc import Iterable

from symbounds.errors import InputError, suggestion
from symbounds.kernel.terms import Term
from symbounds.ledger.claims.model import Objective
from symbounds.ledger.claims.scopes import Scope, Shared, freed_name
from symbounds.ledger.claims.shorthands import read_term
from symbounds.ledger.claims.tables import Table
from symbounds.syntax import as_name

MAX_CONSTANTS = 30
_DIRECTIONS = ("minimize", "maximize")


def read_objective(shared: Shared) -> Objective | None:
    if "improve" not in shared.top:
        return None
    table = shared.top.table("improve")
    table.allow((*_DIRECTIONS, "constants"))
    keys = [key for key in _DIRECTIONS if key in table]
    if len(keys) != 1:
        raise table.error("maximize", "[improve] needs either 'minimize' or 'maximize'.")
    texts = table.texts("constants")
    with table.blame("constants"):
        constants = numbers_in_let(shared, texts)
    if not 1 <= len(texts) == len(constants) <= MAX_CONSTANTS:
        raise table.error("constants", f"'constants' lists from 1 to {MAX_CONSTANTS} names, each once.")
    words = Scope(shared, Table({}, table.file, table.section), constants).vocabulary
    formula = read_term(table, keys[0], words)
    for name in sorted(formula.variables - set(map(freed_name, constants))):
        advice = suggestion(name, shared.definitions.places)
        raise table.error(keys[0], f"'{keys[0]}' takes a formula in constants, and '{name}' is none.{advice}")
    if not formula.variables:
        raise table.error(
            keys[0], f"'{table.text(keys[0])}' depends on none of 'constants', so it cannot move."
        )
    integers = shared.integers.intersection(constants)
    return Objective(table.text(keys[0]), formula, keys == ["maximize"], constants, integers)


def numbers_in_let(shared: Shared, names: Iterable[str]) -> dict[str, Term]:
    """The value of each name, which the file's [let] must define as a number."""
    definitions, found = shared.definitions, {}
    for name in [as_name(text, dotted=True) for text in names]:
        if name not in definitions.places:
            raise InputError(f"There is no '{name}' in [let].{suggestion(name, definitions.places)}")
        definition = definitions.vocabulary.definitions[name]
        if definition.parameters or definition.body.variables:
            raise InputError(f"'{name}' is a formula in [let], and not a number.")
        found[name] = definition.body
    return found
