"""The text of a claims file as TOML: where its keys stand, and what to say of the typos that people make."""

from __future__ import annotations

import re
import tomllib
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from symbounds.errors import InputError

_STRING = r'"""(?:\\.|[^\\])*?"{3,5}|' r"'''.*?'{3,5}|" r'"(?:\\.|[^"\\\n])*"|' r"'[^'\n]*'"
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|#[^\n]*", re.DOTALL)
_HEADER = re.compile(r"""\[(\[?)\s*["']?(\w+)["']?\s*(?:\.\s*(\w+)[\w.]*\s*)?\]\]?\s*$""")
_KEY = re.compile(r"""(?:"([^"]*)"|'([^']*)'|([\w-]+))\s*[=.]\s*(?:["']([^"']*))?""")

_LATEX_LIKE_ESCAPES = (
    r"[bf][a-z]+|nu|neq?|not|nabla|rho|right|r(?:ceil|floor|angle|vert)|ref|rm"
    r"|tau|theta|times|tilde|tanh?|tfrac|top?|text[a-z]*"
)
_ESCAPE = re.compile(rf"\\(?:(?P<latex>{_LATEX_LIKE_ESCAPES})(?![a-z])|.)", re.DOTALL)
# What to say of a line that is not TOML, by what it looks like. The first that fits is used.
_TYPOS = {
    r"^\s*```": "Remove the Markdown fence.",
    r"""^[^"']*[“”‘’]""": 'Write straight quotes (") in the place of curly ones.',
    r"""^[^"']*[^\S \t]""": "The line has a non-breaking or other special space. Write a plain one.",
    r"^\s*[\w-]+\([^()]*\)\s*=": 'Put a key with arguments in quotes, as in "f(x)" = "x^2".',
    r"\\": "Put text with backslashes in 'single quotes'.",
    r"""^\s*[\w-]+\s*=\s*\[?\s*[^"'\s[{][^"'#]*[-+*/^<>a-z][^"']*$""": "Put text and formulas in quotes.",
}


@dataclass
class Section:
    """Where a table and its keys stand in the file. tomllib keeps no positions."""

    line: int = 1
    keys: dict[str, int] = field(default_factory=dict)
    tables: dict[str, list[Section]] = field(default_factory=dict)
    id: str = ""


def locate(text: str) -> Section:
    """The line of each table and key."""

    def without_lookalikes(match: re.Match[str]) -> str:
        """Drop a comment, and empty a string of several lines: either may look like a key."""
        found = match[0]
        if "\n" in found:
            return '""' + "\n" * found.count("\n")
        return "" if found.startswith("#") else found

    root = current = Section()
    for number, line in enumerate(_STRING_OR_COMMENT.sub(without_lookalikes, text).split("\n"), 1):
        if header := _HEADER.match(line.strip()):
            name, inner = header[2], header[3]
            parent = root.tables[name][-1] if inner and name in root.tables else root
            current = Section(number)
            parent.keys.setdefault(inner or name, number)
            parent.tables.setdefault(inner or name, []).append(current)
        elif key := _KEY.match(line.strip()):
            name = key[1] or key[2] or key[3]
            current.keys.setdefault(name, number)
            if name == "id":
                current.id = key[4] or ""
    return root


def parse_toml(text: str, file: str) -> dict[str, Any]:
    _refuse_swallowed_latex(text, file)
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(str(error), text, file) from None
    except (ValueError, ArithmeticError, RecursionError):
        raise InputError(f"{file}: a number is too long, or brackets are nested too deep.") from None


def placed_error(file: str, line: int, claim: str, message: str) -> InputError:
    within = f", claim {claim}" if claim else ""
    return InputError(f"{file}, line {line}{within}: {message}")


def _syntax_error(message: str, text: str, file: str) -> InputError:
    position = re.search(r" \(at (?:line (\d+), column (\d+)|end of document)\)", message)
    line = int(position[1]) if position and position[1] else text.rstrip().count("\n") + 1
    cause = message[: position.start()] if position else message
    column = f" at column {position[2]}" if position and position[2] else ""
    content = text.split("\n")[line - 1][:500]
    advice = next((f" {remedy}" for pattern, remedy in _TYPOS.items() if re.search(pattern, content)), "")
    return _error_at(text, file, line, f"This is not valid TOML{column}: {cause}.{advice}")


def _refuse_swallowed_latex(text: str, file: str) -> None:
    r"""TOML would read "\theta" as a tab and the name heta, with no complaint."""
    for string in _STRING_OR_COMMENT.finditer(text):
        for escape in _ESCAPE.finditer(string[0]) if string[0].startswith('"') else ():
            if escape["latex"]:
                line = text.count("\n", 0, string.start() + escape.start()) + 1
                message = (
                    f"In double quotes, TOML reads the start of {escape[0][:40]} as a control character."
                )
                advice = "Put text with backslashes in 'single quotes'. For a formula, see `symbounds latex`."
                raise _error_at(text, file, line, f"{message} {advice}")


def _error_at(text: str, file: str, line: int, message: str) -> InputError:
    """For a fault that is found before the file is parsed."""
    root = locate(text)
    begun = [(s.line, s.id) for sections in root.tables.values() for s in sections if s.line <= line]
    claim = max(begun, default=(0, ""))[1]
    return placed_error(file, line, f"'{claim}'" if claim else "", message)
