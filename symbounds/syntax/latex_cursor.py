"""A place in LaTeX's tokens, from which brackets and scripts can be seen whole."""

from symbounds.syntax.cursor import BRACKETS, CLOSERS, Cursor
from symbounds.syntax.tokens import Token

NAME_STARTS = ("name", "word", "accent")
BIG_OPERATORS = ("sum", "prod", "int", "extreme", "operator")
OPERAND_STARTS = {"number", "function", "frac", "binom", "sqrt", *BIG_OPERATORS, *NAME_STARTS, *CLOSERS}


class LatexCursor(Cursor):
    def __init__(self, text: str, tokens: list[Token]) -> None:
        super().__init__(text, list(tokens))
        self.partners = partners_of(tokens)

    def kinds(self, count: int, start: int | None = None) -> list[str]:
        start = self.index if start is None else start
        return [token.kind for token in self.tokens[start : start + count]]

    def visible(self, place: int) -> Token:
        """The first token from `place` on that prints something."""
        while self.tokens[place].kind == "group":
            place += 1
        return self.tokens[place]

    def after(self, place: int) -> int:
        """The place after the token or the bracket at `place`."""
        return min(self.partners.get(place, place) + 1, len(self.tokens) - 1)

    def script_tokens(self) -> list[Token]:
        """Those of the subscript or superscript that starts here, without its braces."""
        if self.next.kind != "group":
            return [self.next]
        return self.tokens[self.index + 1 : self.partners.get(self.index, self.index)]

    def is_bracketed_script(self) -> bool:
        return self.is_bracketed_at(self.index)

    def is_bracketed_at(self, place: int) -> bool:
        """Whether braces stand here with one bracket in them, and nothing else."""
        if self.tokens[place].kind != "group" or self.tokens[place + 1].kind not in BRACKETS:
            return False
        return self.partners.get(place + 1, 0) + 1 == self.partners.get(place)

    def put_subscript_first(self) -> None:
        """TeX sets x^2_n as it does x_n^2."""
        start = self.index
        if self.next.kind == "^" and self.tokens[middle := self.after(start + 1)].kind == "_":
            end = self.after(middle + 1)
            self.tokens[start:end] = self.tokens[middle:end] + self.tokens[start:middle]
            for place in range(start, end):
                self.partners.pop(place, None)
            self.partners |= {start + a: start + b for a, b in partners_of(self.tokens[start:end]).items()}


def partners_of(tokens: list[Token]) -> dict[int, int]:
    """From the place of each opening bracket or brace to that of its closer. Plain bars have no direction."""
    partners, pending = {}, []
    for place, token in enumerate(tokens):
        if token.kind in CLOSERS and token.kind != "|":
            pending.append(place)
        elif pending and _closes(token.kind, tokens[pending[-1]].kind):
            partners[pending.pop()] = place
    return partners


def _closes(closer: str, opener: str) -> bool:
    return closer == CLOSERS[opener] or opener + closer in ("[)", "(]")  # an interval may be half open
