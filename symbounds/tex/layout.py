"""A display as rows of items. What stands in braces, brackets or an inner environment is one item."""

import re
from collections.abc import Sequence

from symbounds.tex import standard
from symbounds.tex.brackets import folded
from symbounds.tex.cursor import Cursor, label_of, tidied
from symbounds.tex.document import Place, Problem
from symbounds.tex.items import LAYOUT, Item, Kind
from symbounds.tex.standard import CLOSERS, OPENERS, SIZES, STACKS, TEXTS, UPRIGHT, commands
from symbounds.tex.stream import UNCLOSED_BRACE, UNDECIDED, Unreadable
from symbounds.tex.tokens import BEGIN, BLANK, COMMENT, END, PARAGRAPH, Token, spelled, trimmed

_KINDS = {
    **dict.fromkeys([*standard.COMPARISONS, *standard.OTHER_RELATIONS, *standard.ARROWS], Kind.RELATION),
    **dict.fromkeys([*standard.IMPLICATIONS, *standard.EQUIVALENCES], Kind.CONNECTIVE),
    **dict.fromkeys(standard.OPERATORS, Kind.OPERATOR),
    **dict.fromkeys([*OPENERS, *CLOSERS], Kind.DELIMITER),
    **dict.fromkeys([*",;.:", r"\colon", r"\vcentcolon"], Kind.STOP),
    **dict.fromkeys(commands("quad qquad hfill hfil enspace enskip"), Kind.GAP),
}
# In eighteenths of a quad.
_WIDTHS = {r"\!": -3, r"\,": 3, r"\thinspace": 3, r"\:": 4, r"\>": 4, r"\;": 5, "\\ ": 6, "~": 6}
_WIDTHS |= dict.fromkeys([*BLANK, PARAGRAPH], 0)
_GAP_WIDTH = 10
_INTERTEXTS = commands("intertext shortintertext")
_HAS_COLUMNS = re.compile(r"(x*|fl)align|split")
_TAKES_ARGUMENT = re.compile(r"(x*alignat|alignedat|IEEEeqnarray(box)?|array|empheq)\*?")
_TAKES_OPTION = re.compile(r"(aligned(at)?|[lr]?gathered|multlined|IEEEeqnarray(box)?|array|empheq|dmath)\*?")
_POSITION = re.compile(r"\s*(-?\s*[0-9.]+\s*(pt|mm|cm|em|ex|in|mu)|-?[0-9.]*\\[a-z]*(jot|skip\w*))\s*")
_OVER = commands("over choose atop")
_ABBREVIATION = re.compile(r"(s\.t|w\.p|w\.h\.p|a\.s|a\.e|i\.e)\b\.?")  # typed as if it were mathematics
_LONGEST_ABBREVIATION = 7


class Layout:
    """The rows of a display, without its labels, tags and prose."""

    def __init__(self, environment: str, tokens: Sequence[Token]) -> None:
        self.label = label_of(tokens)
        faults = (Problem(t.place, t.note) for t in tokens if t.note in (UNCLOSED_BRACE, UNDECIDED))
        self.doubt = next(faults, None)  # of every link
        self.row_doubts: dict[int, Problem] = {}
        self.rows_of_comments: dict[Place, int] = {}  # for those that follow something
        self.is_one_formula = environment.startswith("multline")
        self._cursor = Cursor(list(tidied(tokens)))
        self._environments = [environment]
        self._items: list[Item] = []
        self._row = self._tabs = 0
        self._brackets = self._lefts = 0  # how many are open
        self._last_row: int | None = None  # of the last thing typeset or the last row end
        self._skip_arguments(environment)
        if environment.endswith("cases"):
            raise Unreadable("A definition by cases has no links.")
        while self._cursor.at < len(self._cursor.tokens):
            self._scan()
        self.rows: list[list[Item]] = [[]]
        for item in folded(self._items, self.row_doubts):
            if item.kind == Kind.ROW:
                self.rows.append([])
            else:
                self.rows[-1].append(item)

    def _skip_arguments(self, environment: str) -> None:
        cursor = self._cursor
        start = cursor.at
        if _TAKES_OPTION.fullmatch(environment):
            option = cursor.option()
            if environment.endswith("ed") and not set(option or "") <= set("tbc|"):
                cursor.at = start
        if _TAKES_ARGUMENT.fullmatch(environment) and cursor.peek() != BEGIN:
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
            if text == END:
                self._environments.pop()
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
            self._lefts += (text == r"\left") - (text == r"\right")
            shape = spelled(cursor.argument())
            self._brackets += (text in SIZES) * ((shape in OPENERS) - (shape in CLOSERS))
            return Kind.DELIMITER
        if text in _OVER and not self._lefts:
            self.doubt = Problem(cursor.tokens[start].place, f"This {text} has no braces around it.")
        return self._command(text) or self._symbol(text, start)

    def _command(self, text: str) -> Kind | None:
        """For those whose arguments belong to them."""
        cursor = self._cursor
        if text in ("^", "_"):
            cursor.argument()
            return Kind.ATOM
        if text in _INTERTEXTS or text in TEXTS:
            words = spelled(cursor.argument())
            return Kind.ROW if text in _INTERTEXTS else _KINDS.get(words, Kind.TEXT) if words else Kind.GAP
        if text in UPRIGHT and text != r"\rm":
            cursor.accept("*")
            return _upright_kind(cursor.argument())
        if text in STACKS or text in (r"\not", r"\mathrel", r"\mathbin", r"\mathop", r"\underbrace"):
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
        if text.isalpha() and not before.isalpha():
            cursor.at = start
            found = _ABBREVIATION.match(cursor.ahead(_LONGEST_ABBREVIATION))
            cursor.at += found.end() if found else 1
            return Kind.TEXT if found else Kind.ATOM
        if text == "." and (after.isdigit() or "." in (before, after)):
            return Kind.ATOM
        if text == "," and before.isdigit() and all(cursor.text_at(start + n).isdigit() for n in (1, 2, 3)):
            return Kind.ATOM
        self._brackets += (text in OPENERS) - (text in CLOSERS)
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
        if inner and inner[0].text == r"\rm":
            return _upright_kind(inner[1:])
        if inner and inner[0].text in TEXTS and Cursor(inner).partners.get(1) == len(inner) - 1:
            return Kind.TEXT  # as in a coloured remark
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
        holds_rows |= f"\\{name}" in standard.FONT_SIZES and self._stands_alone()
        is_in_brackets = self._brackets > 0 or self._lefts > 0
        if is_in_brackets or not (holds_rows or name == "array" and self._stands_alone()):
            return Kind.ATOM
        cursor.at, self._tabs = start + 1, 0
        self._environments.append(name)
        self.is_one_formula |= name.startswith("multline")
        self._skip_arguments(name)
        return None


def _upright_kind(letters: Sequence[Token]) -> Kind:
    r"""\mathrm{d} is a symbol, but \mathrm{for} may be prose."""
    is_word = sum(token.text.isalpha() for token in letters) > 1 or any(t.text in TEXTS for t in letters)
    return Kind.TEXT if is_word else Kind.ATOM


def _sign_kind(tokens: Sequence[Token]) -> Kind | None:
    """The kind of a relation or an operator that stands in braces by itself."""
    solid = [
        token.text for token in tokens if token.text not in ("{", "}", r"\mathrel", r"\mathop", *_WIDTHS)
    ]
    if solid == [":"]:  # of a := that is built by hand
        return Kind.RELATION
    if solid and solid[0] in STACKS:
        solid = solid[-1:]
    kinds = {_KINDS.get(text) for text in solid if text not in (":", r"\not")}
    if kinds in ({Kind.GAP}, {Kind.RELATION}, {Kind.CONNECTIVE}, {Kind.OPERATOR}):
        return kinds.pop()
    return None
