"""Joins the phrases of a display into chains, and cuts those into links.

Two phrases are joined or parted only where the layout leaves no choice. Otherwise their links are unread.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from symbounds.tex.document import Latex, Link, Problem
from symbounds.tex.items import LAYOUT, TABS, Item, Kind, Layout
from symbounds.tex.phrases import Phrase, Row, read_row, restricts, words
from symbounds.tex.relations import joined_signs, meaning
from symbounds.tex.standard import ARROWS, COMPARISONS, IMPLICATIONS, commands
from symbounds.tex.tokens import FAULT, SPACE, Token, spelled, trimmed, written

_LIST = "It is one of a list, or stands beside a formula with no operator between them."
_ROWS = "It is not clear whether this row continues the one above."
_LOGIC = commands("land lor wedge vee")
_DOTS = commands("vdots dots cdots ldots ddots vdotswithin shortvdotswithin")
_WORD_SPACES = ("\\ ", "~", r"\;")
_LARGE_OPERATORS = commands("sum prod int min max sup inf lim limsup liminf operatorname mathop")


class Step(NamedTuple):
    link: Link
    rows: set[int]  # a mark at the end of one of these is the link's


@dataclass
class _Chain:
    items: list[Item]
    indent: tuple[int, bool]  # how many & stand before its start, and whether a gap does
    has_relation: bool = False
    has_stop: bool = False
    doubt: Problem | None = None  # of all its links
    provisos: list[str] = field(default_factory=list)
    rivals: list["_Chain"] = field(default_factory=list)  # others in its row, which the next may continue

    @property
    def last(self) -> Item:
        return next(item for item in reversed(self.items) if item.kind not in LAYOUT and item.tokens)

    @property
    def is_unfinished(self) -> bool:
        return self.last.kind in (Kind.OPERATOR, Kind.RELATION)

    def add(self, phrase: Phrase) -> None:
        if self.items:
            self.items.append(phrase.items[0]._replace(kind=Kind.SPACE, tokens=[_space(phrase)]))
        self.items += [item for item in phrase.items if item.kind not in TABS]
        self.has_relation |= phrase.has_relation
        self.has_stop = False
        self.doubt = self.doubt or phrase.doubt

    def suspect(self, phrase: Phrase, message: str) -> None:
        """Puts its present side in doubt, because of the phrase."""
        first = phrase.items[0]
        self.items.append(Item(Kind.ATOM, (), first.row, Problem(first.place, message)))


def _space(phrase: Phrase) -> Token:
    return phrase.items[0].tokens[0]._replace(text=SPACE, note="")


class _Chains:
    def __init__(self, is_one_formula: bool) -> None:
        self.all: list[_Chain] = []
        self._is_one_formula = is_one_formula
        self._open: dict[int, _Chain] = {}  # by column, those that the next row may continue
        self._last: _Chain | None = None
        self._connective: Item | None = None  # one that waits for the formula after it

    def read(self, row: Row) -> None:
        are_dots = [part.items[0].tokens[0].text in _DOTS and not part.has_relation for part in row.phrases]
        if are_dots and all(are_dots) and self._last and not self._last.is_unfinished:
            self._open.clear()  # rows are left out here
            return
        current: _Chain | None = None
        columns: dict[int, list[_Chain]] = {}
        for phrase in row.phrases:
            if phrase.is_connective:
                self._connect(phrase.items[0])
                current = None
                continue
            above = self._above(phrase, current, columns)
            if above:
                chain = self._below(above, phrase, row)
            else:
                chain = self._beside(current, phrase) if current else self._start(phrase)
            if chain is not current:
                columns.setdefault(phrase.column, []).append(chain)
            current = self._last = chain
        for chains in columns.values():
            chains[-1].rivals = [chain for chain in chains[:-1] if chain.has_relation]
            chains[-1].has_stop = row.has_stop
            for chain in chains:
                chain.provisos += row.provisos
        if columns:
            self._open = (self._open if len(self._open) > 1 else {}) | {
                c: chains[-1] for c, chains in columns.items()
            }

    def _above(
        self, phrase: Phrase, current: _Chain | None, columns: dict[int, list[_Chain]]
    ) -> _Chain | None:
        """The chain of an earlier row that the phrase stands under."""
        if current is None:
            only = next(iter(self._open.values())) if len(self._open) == 1 else None
            return self._open.get(phrase.column, only)
        is_taken = phrase.column in columns or self._open.get(phrase.column) is current
        return None if is_taken or current.is_unfinished else self._open.get(phrase.column)

    def _connect(self, connective: Item) -> None:
        problem = Problem(connective.place, f"It is one part of a statement with {connective.text}.")
        if self._last:
            self._last.doubt = self._last.doubt or problem
        is_conclusion = not self._last and any(token.text in IMPLICATIONS for token in connective.tokens)
        self._connective = None if is_conclusion else connective._replace(doubt=problem)
        self._open.clear()

    def _start(self, phrase: Phrase, doubt: str = "") -> _Chain:
        tabs = sum(item.kind in TABS for item in phrase.before)
        chain = _Chain([], (tabs, any(item.kind == Kind.GAP for item in phrase.before)))
        if self._connective:
            chain.doubt = self._connective.doubt
        if doubt:
            chain.suspect(phrase, doubt)
        chain.add(phrase)
        self.all.append(chain)
        return chain

    def _beside(self, chain: _Chain, phrase: Phrase) -> _Chain:
        """The chain of a phrase that follows a gap or punctuation."""
        first = phrase.items[0]
        is_signed = first.text in ("-", "+", r"\pm")
        if not phrase.follows_stop:
            is_between_relations = is_signed and chain.has_relation and phrase.has_relation
            is_new_column = is_between_relations and any(item.kind == Kind.COLUMN for item in phrase.before)
            if chain.is_unfinished or phrase.starts_with_sign and not is_between_relations:
                chain.add(phrase)
                return chain
            if (
                is_between_relations
                and not is_new_column
                and not any(i.text == r"\qquad" for i in phrase.before)
            ):
                chain.suspect(phrase, _LIST)
                return self._start(phrase, _LIST)
        elif first.kind == Kind.RELATION:
            chain.add(phrase)
            return chain
        if not (chain.has_relation and phrase.has_relation) or chain.is_unfinished:
            chain.suspect(phrase, _LIST)
            return self._start(phrase, _LIST)
        new = self._start(phrase)
        if restricts(phrase, chain.items) and not any(item.text == "=" for item in phrase.items):
            condition = spelled(token for item in new.items for token in item.tokens)
            chain.provisos.append(condition)
            new.provisos.append(condition)
        return new

    def _below(self, chain: _Chain, phrase: Phrase, row: Row) -> _Chain:
        """The chain of a phrase that starts a row or a column."""
        first, last = phrase.items[0], chain.last
        tabs = sum(item.kind in TABS for item in phrase.before)
        is_at_margin = row.has_tab and not tabs
        has_relation = any(part.has_relation for part in row.phrases if part.column == phrase.column)
        is_apart = chain.has_stop or phrase.follows_stop
        if last.kind == first.kind == Kind.RELATION and last.text == first.text:  # some authors repeat it
            chain.items.remove(last)
        elif last.text == first.text == "-":
            chain.suspect(phrase, "The minus sign may be repeated from the row above.")
        elif first.kind == Kind.RELATION or chain.is_unfinished and not is_apart:
            pass
        elif first.kind == Kind.OPERATOR and not is_apart:
            is_signed = first.text in ("-", r"\pm") or is_at_margin and first.text == "+"
            if is_signed and chain.has_relation and not self._is_one_formula:
                if is_at_margin and has_relation and first.text == "-":
                    return self._start(phrase)
                if is_at_margin or has_relation:
                    chain.suspect(phrase, _ROWS)
        else:
            indent = (tabs, any(item.kind == Kind.GAP for item in phrase.before))
            is_level = not self._is_one_formula and (phrase.column > 0 or indent <= chain.indent)
            stands_alone = has_relation and chain.has_relation or is_at_margin and chain.has_relation
            if is_apart and (has_relation or first.kind != Kind.OPERATOR) or is_level and stands_alone:
                return self._start(phrase)
            chain.suspect(phrase, _ROWS)
            return self._start(phrase, _ROWS)
        if chain.rivals:
            message = "It is not clear which formula of the row above this continues."
            if first.kind == Kind.RELATION:
                phrase.items[0] = first._replace(doubt=Problem(first.place, message))
            else:
                for rival in [chain, *chain.rivals]:
                    rival.suspect(phrase, message)
        chain.add(phrase)
        return chain


def steps(layout: Layout) -> Iterator[Step]:
    """The links of a display, without their comments."""
    items = [list(joined_signs(row)) for row in layout.rows]
    rows = [read_row(row) for row in items]
    chains = _Chains(layout.is_one_formula)
    for row in rows:
        chains.read(row)
    doubt = layout.doubt or _angle_brackets(items)
    if logic := next((row.logic for row in rows if row.logic), None):
        doubt = doubt or Problem(
            logic.place, f"The '{words(logic).strip()}' makes it part of a larger statement."
        )
    signs = [item for chain in chains.all for item in chain.items if item.kind == Kind.RELATION]
    provisos = [proviso for row in rows for proviso in row.provisos]
    for chain in chains.all:
        chain.doubt = doubt or chain.doubt
        chain.provisos = chain.provisos or provisos
        yield from _steps_of(chain, layout.row_doubts, signs)


def _angle_brackets(rows: Sequence[Sequence[Item]]) -> Problem | None:
    """Some authors type an inner product as <x, y>."""
    for row in rows:
        opener = None
        for item in row:
            if item.kind == Kind.RELATION and opener and item.tokens[0].text == ">":
                return Problem(opener.place, "This < and the > after it may be brackets.")
            if item.kind == Kind.RELATION and item.tokens[-1].text == "<":
                opener = item
            elif item.kind in (Kind.GAP, Kind.TEXT, Kind.CONNECTIVE, Kind.COLUMN):
                opener = None
    return None


def _steps_of(chain: _Chain, row_doubts: dict[int, Problem], all_signs: Sequence[Item]) -> Iterator[Step]:
    signs = [item for item in chain.items if item.kind == Kind.RELATION]
    sides: list[list[Item]] = [[]]
    for item in chain.items:
        if item.kind == Kind.RELATION:
            sides.append([])
        else:
            sides[-1].append(item)
    texts = [_text(side) for side in sides]
    doubts = [_doubt(side, row_doubts) for side in sides]
    for index, (before, after) in enumerate(pairwise(signs), 1):
        doubts[index] = doubts[index] or _two_formulas(before, sides[index], after)
    rows_with_signs = {sign.row for sign in signs}
    arrow = _arrow_between_comparisons(signs)
    for index, sign in enumerate(signs):
        relation, bare, doubt = meaning(sign, all_signs)
        left, right = texts[index : index + 2]
        place = bare[0].place if bare else sign.place
        if not (left.text and right.text):
            doubt = doubt or Problem(
                place, f"The relation has no {'right' if left.text else 'left'} side here."
            )
        doubt = (
            doubts[index] or doubts[index + 1] or _doubt([sign], row_doubts) or chain.doubt or arrow or doubt
        )
        proviso = ", ".join(dict.fromkeys(chain.provisos))
        own = sides[index + 1] if index else sides[0] + sides[1]
        rows = {item.row for item in own if item.tokens} - rows_with_signs | {sign.row}
        yield Step(Link(place, left, relation, right, spelled(bare), doubt, proviso), rows)


def _text(side: list[Item]) -> Latex:
    solid = [index for index, item in enumerate(side) if item.kind not in LAYOUT and item.tokens]
    kept = side[solid[0] : solid[-1] + 1] if solid else []
    return written(trimmed([token for item in kept for token in item.tokens]))


def _doubt(side: Sequence[Item], row_doubts: dict[int, Problem]) -> Problem | None:
    faults = (Problem(t.place, t.note) for item in side for t in item.tokens if t.text == FAULT)
    doubts = (item.doubt or (row_doubts.get(item.row) if item.kind not in LAYOUT else None) for item in side)
    return next(faults, None) or next(filter(None, doubts), None)


def _two_formulas(before: Item, side: list[Item], after: Item) -> Problem | None:
    r"""Whether a side between two relations may be the end of one formula and the start of another."""
    for item in side:
        if item.tokens and item.tokens[0].text in _LOGIC:
            return Problem(item.place, f"This {item.text} may join two formulas.")
    solid = [index for index, item in enumerate(side) if item.kind not in LAYOUT and item.tokens]
    for first, second in pairwise(solid) if before.row == after.row else ():
        is_spaced = any(t.text in _WORD_SPACES for item in side[first + 1 : second] for t in item.tokens)
        is_spaced |= side[second].kind == Kind.TEXT and words(side[second]).startswith(" ")
        is_operand = Kind.OPERATOR in (side[first].kind, side[second].kind) or side[first].text[0] in "^_"
        if is_spaced and not is_operand and side[first].tokens[0].text not in _LARGE_OPERATORS:
            return Problem(side[second].place, "A second formula may start after this space.")
    return None


def _arrow_between_comparisons(signs: Sequence[Item]) -> Problem | None:
    compares = [index for index, sign in enumerate(signs) if any(t.text in COMPARISONS for t in sign.tokens)]
    for sign in signs[compares[0] : compares[-1]] if compares else ():
        if sign.tokens[0].text in ARROWS:
            return Problem(sign.place, f"This {sign.tokens[0].text} may stand for an implication.")
    return None
