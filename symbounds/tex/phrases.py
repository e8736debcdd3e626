"""Cuts a row into phrases at its gaps and punctuation, and sets its remarks and conditions aside."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from symbounds.tex.document import Problem
from symbounds.tex.items import LAYOUT, TABS, Item, Kind, sides_of, solid
from symbounds.tex.prose import Role, Setting, known_role, role_of, words
from symbounds.tex.standard import ARROWS, COMPARISONS, GREEK, OTHER_RELATIONS, commands
from symbounds.tex.stream import Unreadable
from symbounds.tex.tokens import spelled

MAX_PHRASES = 200  # in one row
UNIVERSAL = re.compile(r"\\forall|\b[Ff]or\s+(?:all|any|every|each|arbitrary)\b")
PERHAPS = r"\text{perhaps"  # opens a condition that may not be the link's, and so is no hypothesis

_NUMBER = re.compile(r"[(\[] ?(([A-Z]\.?)?\d+(\.\d+)*[a-z]?|[ivx]+|(\*|\\star|\\ast|\\dagger| )+)'? ?[)\]]")
_NAME = re.compile(r"\(([A-Z]+\d*|[a-e])\)")  # before a formula
_CONSTANT = re.compile(r"([-+0-9./ {}]|\\[td]?frac|\\infty|\\pi)+")
_DOTS = re.compile(r"\\[lc]?dots|\.\.")
_FORMULA_IN_TEXT = re.compile(r"^(\\\w+\{[^{}$]*)\$([^$]*)\$[ .,]*\}$")  # \text{for $x > 0$}
_BREAKS = (Kind.GAP, Kind.CELL, Kind.COLUMN, Kind.STOP)
_BARS = {"|", " ", *commands("| left right lvert rvert lVert rVert")}


@dataclass
class Phrase:
    """Items with no gap or punctuation between them."""

    before: list[Item] = field(default_factory=list)  # the layout and punctuation since the last phrase
    items: list[Item] = field(default_factory=list)
    role: Role | None = None  # if it is words or a quantifier
    column: int = 0
    doubt: Problem | None = None  # of the formula that it is part of

    @property
    def first(self) -> Item:
        return self.items[0]

    @property
    def last(self) -> Item:
        return solid(self.items)[-1]

    @property
    def has_relation(self) -> bool:
        return any(item.kind == Kind.RELATION for item in self.items)

    @property
    def indent(self) -> tuple[int, bool]:
        """How many & stand before it, and whether a gap does."""
        return sum(item.kind in TABS for item in self.before), self.follows(Kind.GAP)

    @property
    def follows_and(self) -> bool:
        return any(item.kind == Kind.STOP and len(item.tokens) > 1 for item in self.before)

    def follows(self, kind: Kind) -> bool:
        return any(item.kind == kind for item in self.before)


@dataclass
class Row:
    phrases: list[Phrase] = field(default_factory=list)  # the mathematics
    provisos: list[str] = field(default_factory=list)
    endings: list[str] = field(default_factory=list)  # those of them that follow a formula
    logic: Item | None = None
    has_stop: bool = False  # after its last formula
    has_tab: bool = False

    @property
    def formula(self) -> Phrase | None:
        """The last phrase, if a formula has been stated or continued so far."""
        has_begun = any(phrase.has_relation or phrase.first.is_sign for phrase in self.phrases)
        return self.phrases[-1] if has_begun and self.phrases[-1].first.kind != Kind.CONNECTIVE else None


def read_row(items: Sequence[Item]) -> Row:
    *phrases, ending = _phrases(items)
    if len(phrases) > MAX_PHRASES:
        raise Unreadable(f"This row is past the limit of {MAX_PHRASES} separate parts.", items[0].place)
    row = Row(has_tab=any(item.kind in TABS for item in items))
    row.logic = next((phrase.first for phrase in phrases if phrase.role == Role.LOGIC), None)
    carried: list[Item] = []  # what stood before the phrases that are left out
    while phrases:
        phrase = phrases[0]
        if length := _aside(phrases, row):
            carried += phrase.before
            if phrase.role in (Role.AND, Role.LOGIC):
                carried.append(phrase.first._replace(kind=Kind.STOP))
        else:
            phrase.before, carried = carried + phrase.before, []
            row.phrases.append(phrase)
        del phrases[: length or 1]
    row.has_stop = any(item.kind == Kind.STOP for item in carried + ending.before)
    return row


def _phrases(items: Sequence[Item]) -> list[Phrase]:
    """The last has no items. It holds the layout and punctuation at the end of the row."""
    phrases, column = [Phrase()], 0
    settings = _settings(items)
    for item in items:
        column += item.kind == Kind.COLUMN
        role = None if item.kind in LAYOUT else role_of(item, next(settings))
        is_apart = role is not None or item.kind == Kind.CONNECTIVE
        if phrases[-1].items and (is_apart or item.kind in _BREAKS):
            phrases.append(Phrase())
        last = phrases[-1]
        if item.kind in _BREAKS or item.kind in LAYOUT and not last.items:
            last.before.append(item)
            continue
        if not last.items:
            last.role, last.column = role, column
        last.items.append(item)
        if is_apart:
            phrases.append(Phrase())
    return [*phrases, Phrase()] if phrases[-1].items else phrases


def _settings(items: Sequence[Item]) -> Iterator[Setting]:
    """One for each item that is no layout."""
    indexes = [-1, *[index for index, item in enumerate(items) if item.kind not in LAYOUT], len(items)]
    for previous, index, following in zip(indexes, indexes[1:], indexes[2:]):
        before, after = (
            items[previous] if previous >= 0 else None,
            next(iter(items[following : following + 1]), None),
        )
        left, right = items[max(previous, 0) : index], items[index + 1 : following + 1]
        is_marginal = after is None and any(item.kind in TABS for item in left)
        yield Setting(
            before,
            after,
            follows_break=before is None or is_marginal or any(item.kind in _BREAKS for item in left),
            follows_space=any(item.is_word_space for item in left),
            precedes_break=any(item.kind in (*_BREAKS, *TABS) or item.is_word_space for item in right),
        )


def _aside(phrases: list[Phrase], row: Row) -> int:
    """How many phrases from the first make up a remark or a condition. A condition is added to the row."""
    phrase, formula = phrases[0], row.formula
    if phrase.role in (Role.AND, Role.LOGIC):
        return 1
    if phrase.role is None:
        length, is_condition = _wordless_aside(phrases, formula, is_first=not row.phrases)
    else:
        length = _worded_aside(phrases, follows_formula=formula is not None)
        is_unexplained = phrase.first.kind == Kind.TEXT and not known_role(phrase.first)
        is_condition = phrase.role == Role.CONDITION or is_unexplained and _has_relation(phrases[:length])
        tokens = [token for part in phrases[:length] for item in part.items for token in item.tokens]
        is_condition |= any(token.text in ARROWS for token in tokens)  # `as n \to \infty` is no reason
    if is_condition:
        items = [*phrase.items, *[item for part in phrases[1:length] for item in (*part.before, *part.items)]]
        while items[-1].kind in LAYOUT:
            items.pop()
        text = spelled(token for item in items if item.kind not in TABS for token in item.tokens)
        row.provisos.append(_FORMULA_IN_TEXT.sub(r"\1} \2", text))
        row.endings += row.provisos[-1:] if row.phrases else []
    return length


def _has_relation(phrases: Sequence[Phrase]) -> bool:
    return any(phrase.has_relation for phrase in phrases)


def _worded_aside(phrases: list[Phrase], *, follows_formula: bool) -> int:
    """After a formula it runs to the end of the row. Before one, to where that starts."""
    phrase, *rest = phrases
    if (
        not rest
        or words(phrase.first).strip(" .,").endswith((")", "]", ":"))
        or rest[0].first.kind == Kind.RELATION
    ):
        return 1
    # A relation at an alignment point may be continued in the next row.
    is_aligned = any(item.kind == Kind.ALIGNMENT for part in rest for item in (*part.before, *part.items))
    if not _has_relation(rest):
        return 1 if not follows_formula and rest[0].first.is_sign else len(phrases)
    if follows_formula and not is_aligned:
        return _next_conditional_formula(phrases) or len(phrases)
    if phrase.role == Role.REASON and not follows_formula:
        return 1
    for index in range(2, 0 if follows_formula else len(phrases)):
        before, part = phrases[index - 1 : index + 1]
        if part.has_relation and part.first.kind != Kind.RELATION and not before.last.is_sign:
            is_consequence = before.role == Role.AND and not _has_relation(phrases[index + 1 :])
            if before.role != Role.CONDITION and (is_consequence or not _is_range(part)):
                return index
    for part in rest:
        part.doubt = Problem(
            phrase.first.place, "It is part of a remark or a condition, or cannot be told from one."
        )
    return 1


def _next_conditional_formula(phrases: list[Phrase]) -> int | None:
    """In `for x > 0, g(x) < 1 for x < 0`, the index of g(x) < 1."""
    for index in range(2, len(phrases) - 1):
        part, following = phrases[index : index + 2]
        is_apart = _has_relation(phrases[:index]) and (
            part.follows(Kind.GAP) or phrases[index - 1].role == Role.AND
        )
        if is_apart and part.has_relation and not _is_range(part) and following.role == Role.CONDITION:
            return index
    return None


def _wordless_aside(phrases: list[Phrase], formula: Phrase | None, *, is_first: bool) -> tuple[int, bool]:
    """The length of an equation number or a range, and whether it is a condition."""
    phrase, *rest = phrases
    first = phrase.first
    if first.kind == Kind.CONNECTIVE or formula and formula.last.is_sign or rest and rest[0].first.is_sign:
        return 0, False
    if first is phrase.last and first.kind == Kind.BRACKETS:
        is_number, is_name = _NUMBER.fullmatch(words(first)), _NAME.fullmatch(words(first))
        if is_number and formula and not rest or (is_number or is_name) and is_first and _has_relation(rest):
            return 1, False
        if formula and any(
            token.text in COMPARISONS or token.text in OTHER_RELATIONS for token in first.tokens
        ):
            return 1, True
    if formula and not phrase.follows_and:
        # In `x, y > 0` the relation comes with the last name.
        ranged = next((part for part in phrases if part.first is not part.last), phrase)
        is_list = any(_DOTS.search(item.text) for part in phrases[1:] for item in part.items)
        if restricts(ranged, formula.items) and (is_list or _is_range(ranged)):
            return len(phrases), True
    return 0, False


def _variables(sides: Sequence[Sequence[Item]]) -> set[str]:
    """The letters that stand alone on one of the sides, perhaps between bars."""
    bare = [[t.text for item in solid(side) for t in item.tokens if t.text not in _BARS] for side in sides]
    return {side[0] for side in bare if len(side) == 1 and (side[0].isalpha() or side[0] in GREEK)}


def _is_range(phrase: Phrase) -> bool:
    r"""Whether it only says where a variable lies, as `0 < x < 1` and `i \in S` do."""
    sides = ["".join(item.text for item in solid(side)) for side in sides_of(phrase.items)]
    is_fixed = any(item.text == r"\in" for item in phrase.items) or any(map(_CONSTANT.fullmatch, sides))
    return phrase.has_relation and is_fixed and bool(_variables(sides_of(phrase.items)))


def restricts(phrase: Phrase, formula: Sequence[Item]) -> bool:
    """Whether it bounds a variable of the formula. In `a/b < a` the variable is the bound."""
    sides = sides_of(phrase.items)
    names = {token.text for item in formula for token in item.tokens}
    return phrase.has_relation and bool(_variables(sides if _is_range(phrase) else sides[:-1]) & names)
