"""The tokens still to be read, and the ways in which TeX takes an argument from them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from symbounds.tex.document import Place
from symbounds.tex.tokens import BLANK, COMMENT, PARAGRAPH, Lexer, Token, spelled

# After these two faults, it is not known which of the following tokens belong to the formula.
UNCLOSED_BRACE = "This brace is never closed."
UNDECIDED = "Only TeX can tell which branch of this conditional is typeset."


class Unreadable(Exception):
    """A command cannot be carried out. Reading goes on after it."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.place = place  # unless it is the command's own


@dataclass
class Input:
    """An open file, or a list of tokens that is read by itself."""

    name: str = ""
    lexer: Lexer | None = None
    pending: list[Token] = field(default_factory=list)  # put back or expanded; the last is read first
    folders: tuple[Path, ...] = ()  # where the files that it names are sought
    is_package: bool = False
    is_preamble_only: bool = False


class Stream:
    """No argument reaches past the end of a file, or in a display past the end of a paragraph."""

    def __init__(self) -> None:
        self.inputs: list[Input] = []
        self.in_display = False
        self.passed_comments: list[Token] = []  # those between a command and its arguments
        self.rereads = 0

    def next(self, *, in_prose: bool = False) -> Token | None:
        """None at the end of the present input."""
        source = self.inputs[-1]
        if source.pending:
            return source.pending.pop()
        return source.lexer.next(in_prose=in_prose) if source.lexer else None

    def push(self, tokens: Sequence[Token]) -> None:
        self.inputs[-1].pending += reversed(tokens)

    def put_back(self, tokens: Sequence[Token]) -> None:
        """After a search in vain. It is counted, so that many such cannot take quadratic time."""
        self.push(tokens)
        self.rereads += len(tokens)

    @contextmanager
    def only(self, tokens: Sequence[Token]) -> Iterator[None]:
        """Within this, the input is just these tokens."""
        self.inputs.append(Input(pending=list(reversed(tokens))))
        try:
            yield
        finally:
            self.inputs.pop()

    def close_file(self) -> None:
        self.inputs[-1].lexer = None
        self.inputs[-1].pending.clear()

    def peek(self, *, past_blanks: bool = True) -> str:
        """The text of the next token, which stays. It is empty at the end."""
        seen = []
        while (token := self.next()) is not None:
            seen.append(token)
            if not past_blanks or token.text not in BLANK:
                break
        self.push(seen)
        return token.text if token else ""

    def token(self) -> Token:
        """The next that is not blank."""
        while (token := self.next()) is not None:
            if token.text not in BLANK:
                return token
            if token.text == COMMENT:
                self.passed_comments.append(token)
        raise Unreadable("An argument is missing.")

    def accept(self, text: str) -> bool:
        return self.peek() == text and bool(self.token())

    def argument(self) -> list[Token]:
        """One token, or what a pair of braces holds."""
        if self.peek() in ("}", PARAGRAPH):
            raise Unreadable("An argument is missing.")
        token = self.token()
        if token.text != "{":
            return [token]
        try:
            return self.before(("}",))
        except Unreadable:
            raise Unreadable(UNCLOSED_BRACE, token.place) from None

    def name(self) -> str:
        return spelled(self.argument())

    def optional(self, opener: str = "[", closer: str = "]") -> list[Token] | None:
        return self.until((closer,)) if self.accept(opener) else None

    def until(self, delimiter: tuple[str, ...]) -> list[Token]:
        """A delimited argument. As in TeX, it loses a pair of braces around the whole."""
        tokens = self.before(delimiter)
        if tokens and tokens[0].text == "{":
            with self.only(tokens):
                inner = self.argument()
            if len(inner) == len(tokens) - 2:
                return inner
        return tokens

    def before(self, delimiter: tuple[str, ...]) -> list[Token]:
        """The tokens up to the delimiter, where it stands outside braces. It is taken too."""
        tokens: list[Token] = []
        depth, length = 0, len(delimiter)
        while (token := self.next()) is not None:
            tokens.append(token)
            text = token.text
            may_end = text == delimiter[-1] and depth == delimiter[:-1].count("{")
            if may_end and tuple(token.text for token in tokens[-length:]) == delimiter:
                return tokens[:-length]
            depth += (text == "{") - (text == "}")
            if depth < 0 or text == PARAGRAPH and self.in_display:
                break
        self.put_back(tokens)
        raise Unreadable(f"An argument has no '{''.join(delimiter)}' to end it.")
