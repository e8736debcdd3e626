"""Walks over the tokens of a display, and takes out those that leave no trace in the formula."""

import re
from collections.abc import Iterator, Sequence

from symbounds.tex.macros import made_by
from symbounds.tex.prose import limits
from symbounds.tex.standard import FONT_SIZES, commands
from symbounds.tex.stream import Unreadable
from symbounds.tex.tokens import BEGIN, BLANK, COMMENT, END, PARAGRAPH, Token, spelled, trimmed

_SILENT = FONT_SIZES | commands(
    "nonumber notag qedhere qed allowbreak nobreak allowdisplaybreaks IEEEnonumber IEEEyesnumber "
    "IEEEyessubnumber displaystyle textstyle scriptstyle centering noindent hline footnotemark "
    "linenomath endlinenomath ignorespaces ignorespacesafterend unskip mathstrut strut normalfont"
)
_SILENT_WITH_ARGUMENT = commands(
    "label vspace footnote marginpar noalign raisetag stepcounter refstepcounter index vphantom"
)
_TAGS = commands("tag eqno leqno")
# How many arguments come before the content of each.
_BOXES = {r"\resizebox": 2, r"\scalebox": 1, r"\adjustbox": 1, r"\fbox": 0, r"\makebox": 0}
_SPACERS = commands("hspace mspace phantom hphantom")
_KERNS = commands("kern mkern hskip mskip")
_LENGTH = re.compile(r" ?-? ?[0-9.]+ ?(pt|mm|cm|em|ex|in|mu)")
_LONGEST_LENGTH = 16
# They only mend the space around a bracket or a differential.
_IDIOMS = {
    **dict.fromkeys(commands("mathopen mathclose mathop"), (("{", "}"), (r"\bgroup",))),
    r"\aftergroup": ((r"\egroup",),),
}


class Cursor:
    """The braces and environments must be balanced."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.at = tokens, 0
        self.partners: dict[int, int] = {}
        opened: list[int] = []
        for index, token in enumerate(tokens):
            if token.text in ("{", BEGIN):
                opened.append(index)
            elif token.text in ("}", END):
                if not opened:
                    raise Unreadable("This brace closes nothing.", token.place)
                if tokens[opened[-1]].note != token.note:
                    break
                self.partners[opened.pop()] = index
        if opened:
            raise Unreadable("This brace or environment is never closed.", tokens[opened[-1]].place)

    def solid(self, index: int) -> int:
        """The first index from here that holds no blank."""
        while index < len(self.tokens) and self.tokens[index].text in (*BLANK, PARAGRAPH):
            index += 1
        return index

    def text_at(self, index: int) -> str:
        return self.tokens[index].text if index < len(self.tokens) else ""

    def ahead(self, count: int) -> str:
        return "".join(token.text for token in self.tokens[self.at : self.at + count])

    def peek(self) -> str:
        return self.text_at(self.solid(self.at))

    def argument(self) -> list[Token]:
        """The next token, or what the next braces hold."""
        start = self.solid(self.at)
        if self.text_at(start) in ("", "}", END):
            return []
        self.at = self.partners.get(start, start) + 1
        return (
            trimmed(self.tokens[start + 1 : self.at - 1]) if start in self.partners else [self.tokens[start]]
        )

    def accept(self, text: str) -> bool:
        return self.peek() == text and bool(self.argument())

    def option(self) -> str | None:
        if not self.accept("["):
            return None
        start = self.at
        while self.peek() not in ("", "]", "}", END, r"\\"):
            self.argument()
        text = spelled(self.tokens[start : self.at])
        self.accept("]")
        return text


def label_of(tokens: Sequence[Token]) -> str:
    cursor = Cursor(tokens)
    cursor.at = next(
        (index + 1 for index, token in enumerate(tokens) if token.text == r"\label"), len(tokens)
    )
    return spelled(cursor.argument())


def tidied(tokens: Sequence[Token]) -> Iterator[Token]:
    r"""Without labels, tags, styles and negative spaces, and with \quad for a space of any other length.

    A tag that states a condition becomes text at the end of its row.
    """
    cursor = Cursor(tokens)
    condition: list[Token] = []
    dollars: set[int] = set()  # those around a formula in a box
    while (start := cursor.at) < len(tokens):
        token = tokens[start]
        cursor.at += 1
        space = "-"
        if token.text in (r"\\", END):
            yield from condition
            condition = []
        if token.text in _TAGS:
            condition += _tag_condition(token, cursor)
        elif token.text in _BOXES:
            if not (pair := _boxed_dollars(token, cursor)):
                yield token._replace(text=r"\mbox")
            dollars.update(pair)
        elif token.text in _SILENT_WITH_ARGUMENT or token.text in _SPACERS:
            cursor.accept("*")
            argument = spelled(cursor.argument())
            if token.text in _SPACERS:
                space = argument if token.text.endswith("space") else ""
        elif token.text in _KERNS and (length := _LENGTH.match(cursor.ahead(_LONGEST_LENGTH))):
            cursor.at, space = cursor.at + length.end(), length[0].strip()
        elif token.text == r"\displaybreak":
            cursor.option()
        elif idioms := [i for i in _IDIOMS.get(token.text, ()) if cursor.ahead(len(i)) == "".join(i)]:
            cursor.at += len(idioms[0])
        elif token.text not in _SILENT and start not in dollars:
            yield token
        if not space.startswith("-"):
            yield token._replace(text=r"\quad")
        yield from (skipped for skipped in tokens[start + 1 : cursor.at] if skipped.text == COMMENT)
    yield from condition


def _boxed_dollars(box: Token, cursor: Cursor) -> list[int]:
    """Moves to the content of the box. If that is one formula, these are the places of its dollar signs."""
    cursor.accept("*")
    for _ in range(_BOXES[box.text]):
        cursor.argument()
    while cursor.option() is not None:
        pass
    start = cursor.solid(cursor.at)
    outer, index = [], start + 1
    while (index := cursor.solid(index)) < cursor.partners.get(start, start):
        outer.append(index)
        index = cursor.partners.get(index, index) + 1
    dollars = [index for index in outer if cursor.text_at(index) == "$"]
    return dollars if dollars == outer[:1] + outer[-1:] else []


def _tag_condition(tag: Token, cursor: Cursor) -> list[Token]:
    r"""Moves past the tag. That of \eqno is all the rest of the display."""
    cursor.accept("*")
    content = cursor.argument()
    while tag.text != r"\tag" and cursor.peek() not in ("", "}", END, r"\\"):
        content += cursor.argument()
    if not limits(spelled(content)):
        return []
    return [*made_by(tag, [r"\quad", r"\text", "{"]), *content, *made_by(tag, "}")]
