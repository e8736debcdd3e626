"""What the `% symbounds:` comments say, before any formula in them is read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache

from symbounds.errors import InputError, suggestion
from symbounds.proving.claims import MAX_HYPOTHESES
from symbounds.syntax import as_name, vocabulary
from symbounds.syntax.declarations import read_declarations
from symbounds.syntax.latex_links import Scope, read_formulas
from symbounds.syntax.names import Declarations
from symbounds.syntax.tokens import tokenize
from symbounds.tex.document import Comment, Place

MARKS = ("check", "cited", "skip")
# Each key, with an example. Declarations are applied in this order, so a group finds its members random.
_EXAMPLES = {
    "integers": "n, k",
    "functions": "f, a",
    "vectors": "x, w",
    "random": "X, Y",
    "independent": "X, Y",
    "matrices": "A, H",
    "log_base": "e",
    "let": "r = 1/n",
    "given": "n >= 1",
}
_LATEX = re.compile(r"\$([^$]+)\$(\s+for\s[^$]+)?")
_NAME = r"\s*(?:\\[A-Za-z]+|[A-Za-z])(?:_\w|_\{\w+\})?\s*"
_SEVERAL = re.compile(rf"({_NAME}(?:,{_NAME})+)((?:[<>]|\\(?:[lg]eq?|in)(?![A-Za-z])).+)")
_INTERVAL = re.compile(
    r"((?:(?!\\not)[^,<>=])+?)\\in\s*(?:\\left)?([(\[])([^,\[\]]+),([^,\[\]]+?)(?:\\right)?([)\]])\s*"
)
_DEFINITION = re.compile(r"(.+?)(?::?=|\\coloneqq|\\triangleq)(.+)")
_HEAD = re.compile(r"([^()]+)(?:\(([^()]+)\))?")
# The reader's advice names flags or keywords, which a manuscript does not have.
_REWORDINGS = (
    (r'--(function|vector|random) (\S+?)(?=\.?(?:\s|$))|(functions|vectors|random)=\["(\S+?)"\]', None),
    (r"(?<=or declare one with ).*", "`log_base e` or `log_base 2`."),
    (r"For LaTeX, convert it first.*", "Put LaTeX between dollar signs."),
)


@dataclass(frozen=True)
class Value:
    """A hypothesis, or the right side of a definition."""

    place: Place
    written: str  # the whole of it, as the author has it
    latex: str  # what stands between dollar signs
    text: str  # in the formula language; after LaTeX, only a quantifier
    name: str = ""  # that it defines
    parameters: tuple[str, ...] = ()

    @property
    def head(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})" if self.parameters else self.name


@dataclass(frozen=True)
class Hypotheses:
    """All that some comments say together."""

    declared: Declarations
    matrices: frozenset[str]
    log_base: str | None
    definitions: tuple[Value, ...]
    given: tuple[Value, ...]
    scope: Scope = field(default_factory=Scope)  # what a link's place adds

    @property
    def values(self) -> tuple[Value, ...]:
        return self.definitions + self.given


def in_force(comments: Sequence[Comment]) -> Hypotheses:
    """Declarations and hypotheses add up. A later `let` of a name, or `log_base`, replaces an earlier one."""
    for comment in comments:
        check_form(comment)
    by_key = {key: [comment for comment in comments if comment.key == key] for key in _EXAMPLES}
    declared = Declarations()
    for key in ("integers", "functions", "vectors", "random", "independent"):
        for comment in by_key[key]:
            with blamed(comment.place):
                names = names_of(comment.value)
                declared = read_declarations(
                    **{key: [names] if key == "independent" else names}, base=declared
                )
    given = {(v.latex, v.text): v for comment in by_key["given"] for v in _hypotheses(comment)}
    if len(given) > MAX_HYPOTHESES:
        raise InputError(f"{by_key['given'][-1].place}: At most {MAX_HYPOTHESES} hypotheses may be in force.")
    definitions = {value.name: value for value in map(_definition, by_key["let"])}
    # A definition shows what its name is. But a group would lose its independence, so that stays a fault.
    shown = definitions.keys() - frozenset().union(*declared.independent)
    return Hypotheses(
        declared._replace(
            functions=declared.functions - shown,
            vectors=declared.vectors - shown,
            random=declared.random - shown,
        ),
        frozenset(name for comment in by_key["matrices"] for name in names_of(comment.value)),
        _log_base(by_key["log_base"][-1].value) if by_key["log_base"] else None,
        tuple(definitions.values()),
        tuple(given.values()),
    )


@lru_cache(maxsize=4096)
def check_form(comment: Comment) -> None:
    """Finds the faults of an entry that do not depend on the others."""
    key, value = comment.key, comment.value
    if key in MARKS:
        return
    with blamed(comment.place):
        if key not in _EXAMPLES:
            keys = [*_EXAMPLES, *MARKS]
            advice = suggestion(key, keys) or f" The keys are: {', '.join(keys)}."
            raise InputError(f"A comment has no key '{key[:40]}'.{advice}")
        if not value:
            raise InputError(f"'{key}' needs a value, as in `{key} {_EXAMPLES[key]}`.")
        if key in ("given", "let"):
            tokenize((_hypotheses(comment)[0] if key == "given" else _definition(comment)).text)
        elif key == "log_base":
            vocabulary(log_base=_log_base(value))
        else:
            names_of(value)


@contextmanager
def blamed(place: Place) -> Iterator[None]:
    """Bad input within this is a fault of the comment at this place."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {reworded(str(error))}") from None


def reworded(message: str) -> str:
    """The message, advising comments."""

    def declaration(match: re.Match[str]) -> str:
        key, name = filter(None, match.groups())
        return f"`{key if key == 'random' else key.rstrip('s') + 's'} {name}`"

    for pattern, replacement in _REWORDINGS:
        message = re.sub(pattern, replacement or declaration, message)
    return message


def chains(latex: str) -> list[str]:
    r"""A condition as plain chains: `x, y > 0` is two, and `x \in (0, 1]` is `0 < x \le 1`."""
    several = _SEVERAL.fullmatch(latex.strip())
    conditions = [name + several[2] for name in several[1].split(",")] if several else [latex]
    return [_interval(parts) if (parts := _INTERVAL.fullmatch(one)) else one for one in conditions]


def _interval(parts: re.Match[str]) -> str:
    subject, opening, low, high, closing = (part.strip() for part in parts.groups())
    below = "" if low.replace(" ", "") == r"-\infty" else low + (" < " if opening == "(" else r" \le ")
    above = "" if high.lstrip("+ ") == r"\infty" else (" < " if closing == ")" else r" \le ") + high
    return below + subject + above


def _hypotheses(comment: Comment) -> list[Value]:
    latex, text = _split(comment.value)
    return [Value(comment.place, comment.text, chain, text) for chain in chains(latex)]


def _definition(comment: Comment) -> Value:
    is_latex = _LATEX.fullmatch(comment.value) is not None
    parts = _DEFINITION.fullmatch(comment.value.strip("$") if is_latex else comment.value)
    head = parts and _HEAD.fullmatch(re.sub(r"\$|\\left\b|\\right\b", "", parts[1]).strip())
    if not parts or not head:
        raise InputError("A definition is written as `let r = 1/n` or `let f(x) = x^2`.")
    fence = "$" if is_latex or "$" in parts[1] else ""
    name, parameters = _name(head[1], bool(fence)), names_of(f"{fence}{head[2]}{fence}") if head[2] else ()
    body = f"${parts[2]}$" if is_latex else parts[2].strip()
    return Value(comment.place, comment.text, *_split(body), name, parameters)


def _split(value: str) -> tuple[str, str]:
    """The value's LaTeX, and its text in the formula language."""
    if parts := _LATEX.fullmatch(value):
        return parts[1].strip(), parts[2] or ""
    if "$" in value:
        raise InputError("A formula stands between one pair of dollar signs, or has none.")
    return "", value


@lru_cache(maxsize=4096)
def names_of(value: str) -> tuple[str, ...]:
    """Of `a, b`, `$a$, $b$` or `$a, b$`."""
    names = [
        _name(part, is_latex=place % 2 == 1)
        for place, run in enumerate(value.split("$"))
        for part in run.split(",")
        if part.strip()
    ]
    if not names:
        raise InputError("Names are separated by commas, as in `n, k`.")
    return tuple(names)


def _name(text: str, is_latex: bool) -> str:
    return as_name(_formula(text) if is_latex else text.strip())


def _log_base(value: str) -> str:
    latex, text = _split(value)
    return _formula(latex) + text if latex else text


def _formula(latex: str) -> str:
    reading = read_formulas([latex], Scope())
    if reading.unknowns:
        raise InputError(f"'{latex[:80]}' is neither a name nor a number.")
    return reading.formulas[0]
