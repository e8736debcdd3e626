"""The tables of a claims file, read so that every complaint names the file, the line and the claim."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from symbounds.errors import InputError, suggestion
from symbounds.ledger.claims.toml_text import Section, locate, parse_toml, placed_error

# Keys that people guess, where the nearest one by letters would mislead.
_OTHER_KEYS = {
    **dict.fromkeys(("hypothesis", "hypotheses", "assume", "assumes", "assumptions", "if"), "given"),
    **dict.fromkeys(("int", "ints"), "integers"),
    **dict.fromkeys(("iid", "independence"), "independent"),
    **dict.fromkeys(("claim", "formula"), "statement"),
    **dict.fromkeys(("status", "verdict"), "expect"),
    **dict.fromkeys(("name", "label"), "id"),
    **dict.fromkeys(("define", "definitions"), "let"),
}


@dataclass(frozen=True)
class Table:
    """A TOML table with typed access. A missing key reads as empty."""

    values: Mapping[str, Any]
    file: str
    section: Section
    claim: str = ""

    @classmethod
    def parse(cls, text: str, file: str) -> Table:
        return cls(parse_toml(text, file), file, locate(text))

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def named(self, claim: str) -> Table:
        return replace(self, claim=claim)

    def line(self, key: str = "") -> int:
        return self.section.keys.get(key, self.section.line)

    def error(self, key: str, message: str) -> InputError:
        return placed_error(self.file, self.line(key), self.claim, message)

    @contextmanager
    def blame(self, key: str) -> Iterator[None]:
        """Give the place of `key` to an error that does not know it, such as one in a formula."""
        try:
            yield
        except InputError as error:
            raise self.error(key, str(error)) from None

    def allow(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                meant = _OTHER_KEYS[key] if _OTHER_KEYS.get(key) in keys else key
                advice = suggestion(meant, keys) or f" The keys here are: {', '.join(keys)}."
                raise self.error(key, f"Unknown key '{key}'.{advice}")

    def require(self, key: str) -> str:
        if not self.text(key).strip():
            raise self.error(key, f"'{key}' is missing.")
        return self.text(key)

    def text(self, key: str) -> str:
        """A string. A bare number counts as its exact digits."""
        return self._as_text(key, self.values.get(key, ""))

    def texts(self, key: str) -> tuple[str, ...]:
        """A list of strings. A single string counts as a list of one."""
        value = self.values.get(key, [])
        return tuple(self._as_text(key, item) for item in (value if isinstance(value, list) else [value]))

    def groups(self, key: str) -> list[str | list[str]]:
        """A list of which each item is a string, or a list of strings."""
        value = self.values.get(key, [])
        return [
            [self._as_text(key, name) for name in item]
            if isinstance(item, list)
            else self._as_text(key, item)
            for item in (value if isinstance(value, list) else [value])
        ]

    def _as_text(self, key: str, value: Any) -> str:
        if isinstance(value, str):
            return value
        if type(value) in (int, Decimal) and Decimal(value).is_finite():
            return str(Decimal(value))
        raise self.error(key, f"'{key}' takes text in quotes.")

    def choice(self, key: str, choices: Collection[str], default: str = "") -> str:
        if key in self and self.text(key) not in choices:
            advice = suggestion(self.text(key), choices)
            raise self.error(key, f"'{key}' must be one of: {', '.join(choices)}.{advice}")
        return self.text(key) or default

    def flag(self, key: str, default: bool) -> bool:
        value = self.values.get(key, default)
        if not isinstance(value, bool):
            raise self.error(key, f"'{key}' takes true or false, without quotes.")
        return value

    def number(self, key: str, default: float, *, most: int, whole: bool = False) -> float:
        value = self.values.get(key)
        if value is None:
            return default
        kinds = (int,) if whole else (int, Decimal)
        if type(value) not in kinds or not Decimal(value).is_finite() or not 0 < value <= most:
            kind = "whole number" if whole else "number"
            raise self.error(key, f"'{key}' takes a {kind} above 0 and at most {most:,}.")
        return float(value)

    def table(self, key: str) -> Table:
        if not isinstance(self.values.get(key, {}), dict):
            raise self.error(key, f"'{key}' takes a table, as in {key} = {{ name = \"...\" }}.")
        return self._child(key, 0, self.values.get(key, {}))

    def tables(self, key: str) -> list[Table]:
        items = self.values.get(key, [])
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            form = "[[claim]], in double brackets" if key == "claim" else f"{key} = [{{ ... }}, {{ ... }}]"
            raise self.error(key, f"'{key}' takes a list of tables. Write {form}.")
        return [self._child(key, index, item) for index, item in enumerate(items)]

    def _child(self, key: str, index: int, values: Mapping[str, Any]) -> Table:
        sections = self.section.tables.get(key, [])
        section = sections[index] if index < len(sections) else Section(self.line(key))
        return replace(self, values=values, section=section)
