"""A display as rows of items. What stands in braces, brackets or an inner environment is one item."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from symbounds.tex import standard
from symbounds.tex.document import Place, Problem
from symbounds.tex.standard import CLOSERS, OPENERS, SIZES, commands
from symbounds.tex.stream import Unreadable
from symbounds.tex.tokens import BEGIN, BLANK, COMMENT, END, PARAGRAPH, Token, spelled, trimmed


class Kind(Enum):
    ATOM = auto()
    TEXT = auto()
    BRACKETS = auto()  # with all that they hold
    DELIMITER = auto()  # one bracket, before they are paired
    OPERATOR = auto()
    RELATION = auto()
    CONNECTIVE = auto()  # such as \implies
    STOP = auto()  # punctuation
    SPACE = auto()
    GAP = auto()  # a space wide enough to part two formulas
    ALIGNMENT = auto()  # an & that leaves no space
    CELL = auto()  # an & that does
    COLUMN = auto()  # the & between two columns of formulas
    ROW = auto()


class Item(NamedTuple):
    kind: Kind
    tokens: Sequence[Token]
    row: int
    doubt: Problem | None = None  # why a link that holds it is unread

    @property
    def text(self) -> str:
        return spelled(self.tokens)

    @property
    def place(self) -> Place:
        return self.tokens[0].place


TABS = (Kind.ALIGNMENT, Kind.CELL, Kind.COLUMN)
LAYOUT = (Kind.SPACE, Kind.GAP, Kind.ROW, *TABS)
STACKS = commands("overset stackrel underset")

_KINDS = {
    **dict.fromkeys([*standard.COMPARISONS, *standard.OTHER_RELATIONS, *standard.ARROWS], Kind.RELATION),
    **dict.fromkeys([*standard.IMPLICATIONS, *standard.EQUIVALENCES], Kind.CONNECTIVE),
    **dict.fromkeys(standard.OPERATORS, Kind.OPERATOR),
    **dict.fromkeys([*OPENERS, *CLOSERS], Kind.DELIMITER),
    **dict.fromkeys([*",;.:", r"\colon", r"\vcentcolon"], Kind.STOP),
    **dict.fromkeys(commands("quad qquad hfill hfil enspace enskip eqno leqno"), Kind.GAP),
}
# In eighteenths of a quad.
_WIDTHS = {r"\!": -3, r"\,": 3, r"\thinspace": 3, r"\:": 4, r"\>": 4, r"\;": 5, "\\ ": 6, "~": 6}
_WIDTHS |= dict.fromkeys([*BLANK, PARAGRAPH], 0)
_GAP_WIDTH = 10
_SILENT = commands(
    "nonumber notag qedhere qed allowbreak nobreak displaybreak allowdisplaybreaks IEEEnonumber "
    "IEEEyesnumber IEEEyessubnumber numberthis displaystyle textstyle tiny scriptsize footnotesize small "
    "normalsize large Large centering noindent hline footnotemark"
)
_SILENT_WITH_ARGUMENT = commands(
    "label tag vspace footnote marginpar noalign raisetag stepcounter refstepcounter index"
)
_INTERTEXTS = commands("intertext shortintertext")
_SPACERS = commands("hspace mspace phantom hphantom")
# They take the space before a bracket away, in a common redefinition of \left and \right.
_IDIOMS = [(r"\mathopen", "{", "}"), (r"\mathclose", r"\bgroup"), (r"\aftergroup", r"\egroup")]
_HAS_COLUMNS = re.compile(r"(x*|fl)align|split")
_TAKES_ARGUMENT = re.compile(r"(x*alignat|alignedat|IEEEeqnarray(box)?|array|empheq)\*?")
_TAKES_OPTION = re.compile(r"(aligned(at)?|[lr]?gathered|multlined|IEEEeqnarray(box)?|array|empheq|dmath)\*?")
_POSITION = re.compile(r"\s*(-?\s*[0-9.]+\s*(pt|mm|cm|em|ex|in|mu)|-?[0-9.]*\\[a-z]*(jot|skip\w*))\s*")
_OVER = commands("over choose atop")


class _Cursor:
    """Walks over tokens whose braces and environments are balanced."""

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
        while self.peek() not in ("", "]", "}", END):
            self.argument()
        text = spelled(self.tokens[start : self.at])
        self.accept("]")
        return text


class Layout:
    """The rows of a display, without its labels, tags and prose."""

    def __init__(self, environment: str, tokens: Sequence[Token]) -> None:
        self.environment, self.label = environment, ""
        self.doubt: Problem | None = None  # of every link
        self.row_doubts: dict[int, Problem] = {}
        self.rows_of_comments: dict[Place, int] = {}  # for those that follow something
        self.is_one_formula = environment.startswith("multline")
        self._cursor = _Cursor(list(self._without_silent(_Cursor(tokens))))
        self._environments = [environment]
        self._items: list[Item] = []
        self._row = self._tabs = self._depth = 0
        self._last_row: int | None = None  # of the last thing typeset or the last row end
        self._skip_arguments(environment)
        if environment.endswith("cases"):
            raise Unreadable("A definition by cases has no links.")
        while self._cursor.at < len(self._cursor.tokens):
            self._scan()
        self.rows: list[list[Item]] = [[]]
        for item in self._folded(self._items):
            if item.kind == Kind.ROW:
                self.rows.append([])
            else:
                self.rows[-1].append(item)

    def _without_silent(self, cursor: _Cursor) -> Iterator[Token]:
        while cursor.at < len(cursor.tokens):
            start, token = cursor.at, cursor.tokens[cursor.at]
            cursor.at += 1
            if token.text in _SILENT_WITH_ARGUMENT:
                cursor.accept("*")
                argument = cursor.argument()
                self.label = self.label or (spelled(argument) if token.text == r"\label" else "")
                yield from (
                    skipped for skipped in cursor.tokens[start : cursor.at] if skipped.text == COMMENT
                )
            elif token.text == r"\displaybreak":
                cursor.option()
            elif token.text not in _SILENT:
                for idiom in _IDIOMS:
                    if all(cursor.text_at(start + offset) == text for offset, text in enumerate(idiom)):
                        cursor.at = start + len(idiom)
                        break
                else:
                    yield token

    def _skip_arguments(self, environment: str) -> None:
        cursor = self._cursor
        start = cursor.at
        if _TAKES_OPTION.fullmatch(environment):
            option = cursor.option()
            if environment.endswith("ed") and option not in ("t", "b", "c"):
                cursor.at = start
        if _TAKES_ARGUMENT.fullmatch(environment):
            argument = spelled(cursor.argument())
            if environment == "empheq":
                self._environments[-1] = argument

    def _scan(self) -> None:
        cursor = self._cursor
        start = cursor.at
        kind = self._kind()
        tokens = cursor.tokens[start : cursor.at]
        if kind is not None and kind not in (Kind.SPACE, Kind.GAP):
            self._last_row = self._row
        for token in tokens:
            if token.text == COMMENT and self._last_row is not None:
                self.rows_of_comments[token.place] = self._last_row
        if kind is not None:
            self._items.append(Item(kind, tokens, self._row))
        if kind == Kind.ROW:
            self._row, self._tabs = self._row + 1, 0

    def _kind(self) -> Kind | None:
        """Moves past one item. None if it leaves no trace."""
        cursor = self._cursor
        start, text = cursor.at, cursor.text_at(cursor.at)
        if text in _WIDTHS:
            width = 0
            while cursor.text_at(cursor.at) in _WIDTHS:
                width += _WIDTHS[cursor.text_at(cursor.at)]
                cursor.at += 1
            return Kind.GAP if width >= _GAP_WIDTH else Kind.SPACE
        if text == "{":
            return self._group()
        if text == BEGIN:
            return self._environment()
        cursor.at += 1
        if text in ("}", END):  # of a group or an environment that was opened up
            del self._environments[len(self._environments) - (text == END) :]
            return None
        if text == "&":
            self._tabs += 1
            if not _HAS_COLUMNS.match(self._environments[-1]):
                return Kind.CELL
            return Kind.ALIGNMENT if self._tabs % 2 else Kind.COLUMN
        if text in (r"\\", r"\newline"):
            cursor.at += cursor.text_at(cursor.at) == "*"
            end = cursor.at
            if not _POSITION.fullmatch(cursor.option() or ""):
                cursor.at = end
            return Kind.ROW
        if text in (r"\left", r"\right", *SIZES):
            self._depth += (text == r"\left") - (text == r"\right")
            cursor.argument()
            return Kind.DELIMITER
        if text in _OVER:
            self.doubt = Problem(cursor.tokens[start].place, f"This {text} has no braces around it.")
        return self._command(text) or self._symbol(text, start)

    def _command(self, text: str) -> Kind | None:
        """For those whose arguments belong to them."""
        cursor = self._cursor
        if text in ("^", "_", r"\mathop"):
            cursor.argument()
            return Kind.ATOM
        if text in _INTERTEXTS or text in standard.TEXTS:
            words = spelled(cursor.argument())
            return Kind.ROW if text in _INTERTEXTS else _KINDS.get(words, Kind.TEXT) if words else Kind.GAP
        if text in _SPACERS:
            cursor.accept("*")
            return Kind.SPACE if spelled(cursor.argument()).startswith("-") else Kind.GAP
        if text in STACKS or text in (r"\not", r"\mathrel", r"\mathbin", r"\underbrace"):
            if text in STACKS:
                cursor.argument()
            return _sign_kind(cursor.argument()) or Kind.ATOM
        if text.startswith(r"\x") and text in _KINDS:
            cursor.option()
            cursor.argument()
        return None

    def _symbol(self, text: str, start: int) -> Kind:
        cursor = self._cursor
        before, after = cursor.text_at(start - 1) if start else "", cursor.text_at(start + 1)
        if text == "." and (after.isdigit() or "." in (before, after)):
            return Kind.ATOM
        if text == "," and before.isdigit() and all(cursor.text_at(start + n).isdigit() for n in (1, 2, 3)):
            return Kind.ATOM
        self._depth += (text in OPENERS) - (text in CLOSERS)
        return _KINDS.get(text, Kind.ATOM)

    def _group(self) -> Kind | None:
        cursor = self._cursor
        start = cursor.at
        cursor.at = cursor.partners[start] + 1
        if self._stands_alone() and not self._has_over(start):  # as in \boxed{a = b}
            cursor.at = start + 1
            return None
        inner = trimmed(cursor.tokens[start + 1 : cursor.at - 1])
        if not inner and not self._follows_atom() and cursor.peek() not in ("^", "_"):
            return None
        return _sign_kind(inner) or Kind.ATOM

    def _has_over(self, start: int) -> bool:
        cursor, index = self._cursor, start + 1
        while index < cursor.partners[start] and cursor.text_at(index) not in _OVER:
            index = cursor.partners.get(index, index) + 1
        return index < cursor.partners[start]

    def _follows_atom(self) -> bool:
        return bool(self._items) and self._items[-1].kind == Kind.ATOM

    def _stands_alone(self) -> bool:
        """Whether what was just passed is all of its row, but for punctuation and what follows a gap."""
        before = (
            item.kind for item in reversed(self._items) if item.kind == Kind.ROW or item.kind not in LAYOUT
        )
        if next(before, Kind.ROW) != Kind.ROW:
            return False
        cursor, index = self._cursor, self._cursor.at
        while cursor.text_at(index) in (*_WIDTHS, ".", ","):
            index += 1
        return cursor.text_at(index) in ("", "}", END, r"\\", r"\quad", r"\qquad")

    def _environment(self) -> Kind | None:
        cursor = self._cursor
        start, name = cursor.at, cursor.tokens[cursor.at].note
        cursor.at = cursor.partners[start] + 1
        holds_rows = name in standard.INNER_DISPLAYS or name in standard.DISPLAYS
        if self._depth > 0 or not (holds_rows or name == "array" and self._stands_alone()):
            return Kind.ATOM
        cursor.at, self._tabs = start + 1, 0
        self._environments.append(name)
        self.is_one_formula |= name.startswith("multline")
        self._skip_arguments(name)
        return None

    def _folded(self, items: list[Item]) -> Iterator[Item]:
        ends = self._bracket_ends(items)
        index = 0
        while index < len(items):
            start = end = index
            while index <= end:  # brackets that run over rows overlap their \left. and \right.
                end = max(end, ends.get(index, index))
                index += 1
            if start < end:
                yield _brackets(items[start:index])
            else:
                item = items[start]
                yield item._replace(kind=Kind.ATOM) if item.kind == Kind.DELIMITER else item

    def _bracket_ends(self, items: list[Item]) -> dict[int, int]:
        r"""Pairs each \left with its \right, as TeX does, and each bracket with its own, as a reader does."""
        delimiters = [index for index, item in enumerate(items) if item.kind == Kind.DELIMITER]
        sized = self._pairs(
            items, {i: _SIDES[t] for i in delimiters if (t := items[i].tokens[0].text) in _SIDES}
        )
        sides = {index: side for index in delimiters if (side := _side(items[index]))}
        for left, right in sized.items():  # a brace beside cases has no partner
            if (left in sides) != (right in sides) and any(
                items[index].tokens[0].text == BEGIN for index in range(left, min(left + 3, right))
            ):
                sides.pop(left if left in sides else right)
        seen = self._pairs(items, sides)
        return {index: max(sized.get(index, 0), seen.get(index, 0)) for index in [*sized, *seen]}

    def _pairs(self, items: list[Item], sides: dict[int, int]) -> dict[int, int]:
        pairs: dict[int, int] = {}
        opened, stray = [], []
        for index, side in sides.items():
            if side > 0:
                opened.append(index)
            elif opened:
                pairs[opened.pop()] = index
            else:
                stray.append(index)
        for item in [items[index] for index in stray + opened]:
            self.row_doubts.setdefault(item.row, Problem(item.place, f"This {item.text} has no partner."))
        return pairs


_SIDES = {r"\left": 1, r"\right": -1}


def _side(delimiter: Item) -> int:
    """1 for a bracket that opens, -1 for one that closes, and 0 for a bar or none."""
    size, symbol = delimiter.tokens[0].text, delimiter.text[-1]
    shapes = {symbol, *[token.text for token in delimiter.tokens]}
    side = bool(shapes & {*OPENERS, "<"}) - bool(shapes & {*CLOSERS, ">"})
    return _SIDES.get(size, side) if side else 0


def _sign_kind(tokens: Sequence[Token]) -> Kind | None:
    """The kind of a relation or an operator that stands in braces by itself."""
    solid = [token.text for token in tokens if token.text not in ("{", "}", r"\mathrel", *_WIDTHS)]
    if solid and solid[0] in STACKS:
        solid = solid[-1:]
    kinds = {_KINDS.get(text) for text in solid if text not in (":", r"\not")}
    if kinds in ({Kind.RELATION}, {Kind.CONNECTIVE}, {Kind.OPERATOR}):
        return kinds.pop()
    return None


def _brackets(items: list[Item]) -> Item:
    """One item, without the rows and cells that the brackets run over."""
    tokens: list[Token] = []
    doubt = None
    before, between = items[0], []
    for item in items:
        if item.kind in LAYOUT:
            between.append(item)
            continue
        is_null = item.kind == Kind.DELIMITER and item.text.endswith(".")
        if not any(gap.kind == Kind.ROW for gap in between):
            tokens += [token for gap in between if gap.kind not in TABS for token in gap.tokens]
        elif is_null:
            tokens += item.tokens
            continue
        elif not _runs_on(before, item):
            doubt = Problem(item.place, "A bracket is still open here, and no operator joins the two rows.")
        tokens += item.tokens
        before, between = before if is_null else item, []
    return Item(Kind.BRACKETS, tokens, items[0].row, doubt)


def _runs_on(before: Item, after: Item) -> bool:
    if before.text == after.text == "-":  # some authors repeat the sign
        return False
    is_open = before.kind == Kind.DELIMITER and _side(before) > 0
    closes = after.kind == Kind.DELIMITER and _side(after) < 0
    return Kind.OPERATOR in (before.kind, after.kind) or before.kind == Kind.STOP or is_open or closes
