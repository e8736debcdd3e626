"""What a command means, and for how long: TeX's macros and groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from symbounds.tex.standard import COMMANDS
from symbounds.tex.stream import Stream, Unreadable
from symbounds.tex.tokens import COMMENT, Token

NO_VALUE, TRUE, FALSE = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"


class Parameter(NamedTuple):
    kind: Literal["plain", "until", "optional", "flag", "braced", "marked"] = "plain"
    delimiter: tuple[str, ...] = ()  # what ends it, the two brackets around it, or what announces it
    default: tuple[str, ...] = (NO_VALUE,)

    def read(self, stream: Stream, call: Token) -> list[Token]:
        found, otherwise = None, self.default
        if self.kind == "plain" or self.kind == "braced" and stream.peek() == "{":
            found = stream.argument()
        elif self.kind == "until":
            found = stream.until(self.delimiter)
        elif self.kind == "optional":
            found = stream.optional(*self.delimiter)
        elif self.kind == "marked" and stream.accept(*self.delimiter):
            found = stream.argument()
        elif self.kind == "flag":
            otherwise = (TRUE if stream.accept(*self.delimiter) else FALSE,)
        return made_by(call, otherwise) if found is None else found


class Macro(NamedTuple):
    parameters: tuple[Parameter, ...] = ()
    body: tuple[str | int, ...] = ()  # a number stands for an argument
    prefix: tuple[str, ...] = ()  # what must follow the name

    def expansion(self, stream: Stream, call: Token, limit: int) -> list[Token] | None:
        """Arguments keep their places, and the rest takes that of the call. None if it is past the limit."""
        if not all(stream.accept(text) for text in self.prefix):
            raise Unreadable(f"{call.text} must be followed by '{''.join(self.prefix)}'.")
        arguments = [parameter.read(stream, call) for parameter in self.parameters]
        if sum(len(arguments[part]) if isinstance(part, int) else 1 for part in self.body) > limit:
            return None
        place, depth = call.place, call.depth + 1
        tokens: list[Token] = []
        for part in self.body:
            tokens += arguments[part] if isinstance(part, int) else [Token(part, place, depth)]
        return tokens


class Alias(NamedTuple):
    r"""Made by \let: a character, or what a command means before the author defines anything."""

    text: str


class Doubt(NamedTuple):
    """A meaning that only TeX could tell. A link that uses it is unread."""

    reason: str


Meaning = Macro | Alias | Doubt
UNDEFINED = (Alias(r"\relax"), Alias(r"\undefined"), Alias(r"\@undefined"))


def made_by(call: Token, texts: Sequence[str]) -> list[Token]:
    return [Token(text, call.place, call.depth + 1) for text in texts]


def texts_of(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens if token.text != COMMENT)


def body_of(texts: Sequence[str], count: int) -> tuple[str | int, ...]:
    """With #1 to #9 as numbers from 0, and ## as #."""
    body: list[str | int] = []
    rest = iter(texts)
    for text in rest:
        if text != "#" or (following := next(rest, "")) == "#":
            body.append(text)
        elif following in [str(number + 1) for number in range(count)]:
            body.append(int(following) - 1)
        else:
            raise Unreadable(f"The definition has no parameter #{following}.")
    return tuple(body)


@dataclass
class Group:
    opener: Token
    is_argument: bool  # of a command that is not known, which may not make a group of it
    replaced: dict[str, tuple[int, Meaning | None]] = field(default_factory=dict)


class Meanings:
    """A definition lasts to the end of its group, unless it is global."""

    def __init__(self, built_in: Mapping[str, Meaning]) -> None:
        self.built_in = dict(built_in)
        self.own: dict[str, Meaning] = {}
        self.groups: list[Group] = []
        self._global_definitions: dict[str, int] = {}  # how many each name has had

    def of(self, name: str) -> Meaning | None:
        return self.own.get(name) or self.built_in.get(name)

    def copy_of(self, name: str) -> Meaning:
        return self.of(name) or Alias(name)

    def is_defined(self, name: str) -> bool:
        if name in self.own:
            return self.own[name] not in UNDEFINED
        return name in self.built_in or name in COMMANDS

    def define(self, name: str, meaning: Meaning, *, is_global: bool = False) -> None:
        count = self._global_definitions.get(name, 0)
        if is_global:
            self._global_definitions[name] = count + 1
        elif self.groups and self.groups[-1].replaced.get(name, (-1,))[0] != count:
            self.groups[-1].replaced[name] = count, self.own.get(name)
        self.own[name] = meaning

    def perhaps(self, name: str, meaning: Meaning) -> Meaning:
        """The meaning after a definition that TeX may or may not carry out."""
        if not self.is_defined(name) or self.of(name) == meaning:
            return meaning
        return Doubt(f"{name} has more than one definition, and only TeX can tell which holds.")

    def enter(self, opener: Token, *, is_argument: bool = False) -> None:
        self.groups.append(Group(opener, is_argument))

    def leave(self) -> Token:
        """Ends the innermost group, and gives what opened it."""
        group = self.groups.pop()
        for name, (count, before) in group.replaced.items():
            if count == self._global_definitions.get(name, 0):
                inner = self.own.pop(name)
                if before is not None:
                    self.own[name] = before
                if group.is_argument:
                    self.define(name, self.perhaps(name, inner))
        return group.opener
