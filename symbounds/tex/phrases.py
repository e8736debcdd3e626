"""Cuts a row into phrases at its gaps and punctuation, and tells mathematics from remarks and conditions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from symbounds.tex.document import Problem
from symbounds.tex.items import LAYOUT, TABS, Item, Kind
from symbounds.tex.standard import COMPARISONS, GREEK, OTHER_RELATIONS, TEXTS
from symbounds.tex.tokens import spelled


class Role(Enum):
    """What words do to the formulas around them."""

    AND = auto()
    REASON = auto()
    CONDITION = auto()
    LOGIC = auto()  # no formula of the display is asserted by itself


def _starting(words: str) -> re.Pattern[str]:
    return re.compile(rf"[\s,.;(\[]*({words})(?![\w-])", re.IGNORECASE)


_ROLES = {
    Role.LOGIC: _starting(
        r"or|iff|if and only if|only if|implies|unless|otherwise|else|either|not|s\. ?t|subject to|subj"
        r"|such that|so that|there (is|exists?)|exists?|versus|vs"
    ),
    Role.CONDITION: _starting(
        r"for|if|when|whenever|where|with|provided|assuming|assume|suppose|given|as long as|as|on|under|in"
        r"|up to|almost|uniformly|eventually|a\. ?[se]|w\. ?p|w\.?h\.?p|wp|let"
    ),
    Role.REASON: _starting(r"by|since|because|using|from|due to|see|cf|recall|follows|via"),
    Role.AND: _starting(r"and|so|hence|thus|therefore|then|but|while|whereas|also|i\. ?e|that is|similarly"),
}
_SYMBOLS = {
    r"\forall": Role.CONDITION,
    "∀": Role.CONDITION,
    r"\because": Role.REASON,
    r"\therefore": Role.AND,
}
_SYMBOLS |= dict.fromkeys([r"\exists", r"\nexists", "∃", r"\pmod", r"\mod", r"\mid"], Role.LOGIC)
_HIDDEN_CONDITION = re.compile(
    r"\b(for (all|any|every|each|some)|if|when(ever)?|provided|probability|up to)\b"
)
_FONTS = "|".join(re.escape(name) for name in [*sorted(TEXTS), r"\mathrm", r"\rm"])
_DRESS = re.compile(rf"(?:{_FONTS})(?![a-z])\s?|[{{}}]|\\(?:left|right|[Bb]igg?[lr]?)\b")
_BLANKS = re.compile(r"\\[ ,;:]|~|\\q?quad")
_NUMBER = re.compile(r"[(\[] ?(([A-Z]\.?)?\d+(\.\d+)*[a-z]?|[ivx]+|(\*|\\star|\\ast|\\dagger| )+)'? ?[)\]]")
_REFERENCE = re.compile(r"\\(\w*ref|cite\w*|because)\b")
_CONSTANT = re.compile(r"([-+0-9./ {}]|\\[td]?frac|\\infty|\\pi)+")
_BREAKS = (Kind.GAP, Kind.CELL, Kind.COLUMN, Kind.STOP)
_SIGNS = (Kind.OPERATOR, Kind.RELATION)
_BARS = ("|", r"\|", r"\left", r"\right", r"\lvert", r"\rvert", r"\lVert", r"\rVert", " ")


@dataclass
class Phrase:
    """Items with no gap or punctuation between them."""

    before: list[Item] = field(default_factory=list)  # the layout and punctuation since the last phrase
    items: list[Item] = field(default_factory=list)
    role: Role | None = None  # if it is words or a quantifier
    column: int = 0
    doubt: Problem | None = None  # of the formula that it starts

    @property
    def solid(self) -> list[Item]:
        return [item for item in self.items if item.kind not in LAYOUT]

    @property
    def is_connective(self) -> bool:
        return self.items[0].kind == Kind.CONNECTIVE

    @property
    def has_relation(self) -> bool:
        return any(item.kind == Kind.RELATION for item in self.items)

    @property
    def follows_stop(self) -> bool:
        return any(item.kind == Kind.STOP for item in self.before)

    @property
    def starts_with_sign(self) -> bool:
        return self.items[0].kind in _SIGNS

    @property
    def ends_with_sign(self) -> bool:
        return self.solid[-1].kind in _SIGNS


@dataclass
class Row:
    phrases: list[Phrase] = field(default_factory=list)  # the mathematics
    provisos: list[str] = field(default_factory=list)
    logic: Item | None = None
    has_stop: bool = False  # after its last formula
    has_tab: bool = False


def read_row(items: Sequence[Item]) -> Row:
    phrases, ending = _phrases(items)
    row = Row(has_tab=any(item.kind in TABS for item in items))
    row.logic = next((phrase.items[0] for phrase in phrases if phrase.role == Role.LOGIC), None)
    carried: list[Item] = []  # what stood before the phrases that are left out
    index = 0
    while index < len(phrases):
        phrase = phrases[index]
        end = _end_of_aside(phrases, index, row)
        if end > index:
            is_and = phrase.role in (Role.AND, Role.LOGIC)
            carried += [*phrase.before, *[phrase.items[0]._replace(kind=Kind.STOP)] * is_and]
        else:
            phrase.before, carried = carried + phrase.before, []
            row.phrases.append(phrase)
        index = max(end, index + 1)
    row.has_stop = any(item.kind == Kind.STOP for item in carried + ending)
    return row


def _phrases(items: Sequence[Item]) -> tuple[list[Phrase], list[Item]]:
    """With the layout and punctuation after the last."""
    phrases, column = [Phrase()], 0
    solid = [index for index, item in enumerate(items) if item.kind not in LAYOUT]
    neighbours = [None, *[items[index] for index in solid], None]
    around = {index: (neighbours[count], neighbours[count + 2]) for count, index in enumerate(solid)}
    for index, item in enumerate(items):
        last = phrases[-1]
        column += item.kind == Kind.COLUMN
        role = _role(item, last, *around[index]) if index in around else None
        is_apart = role is not None or item.kind == Kind.CONNECTIVE
        if last.items and (is_apart or item.kind in _BREAKS):
            phrases.append(last := Phrase())
        if item.kind in _BREAKS or item.kind in LAYOUT and not last.items:
            last.before.append(item)
            continue
        if not last.items:
            last.role, last.column = role, column
        last.items.append(item)
        if is_apart:
            phrases.append(Phrase())
    return (phrases, []) if phrases[-1].items else (phrases[:-1], phrases[-1].before)


def words(item: Item) -> str:
    """Its text without fonts, with the spaces that are typeset."""
    return _BLANKS.sub(" ", _DRESS.sub("", item.text))


def _is_prose(item: Item) -> bool:
    if item.kind == Kind.BRACKETS:
        return any(token.text in TEXTS for token in item.tokens) or bool(_REFERENCE.search(item.text))
    return item.kind == Kind.TEXT


def _role(item: Item, phrase: Phrase, before: Item | None, after: Item | None) -> Role | None:
    """None for mathematics. Text is that where it serves as an operand or a name."""
    if item.tokens[0].text in _SYMBOLS:
        return _SYMBOLS[item.tokens[0].text]
    if not _is_prose(item) or before and before.kind in _SIGNS:
        return None
    text = words(item)
    is_bracketed = text.strip().startswith(("(", "["))
    is_spaced = text[0] == " " or bool(phrase.items and words(phrase.items[-1]).startswith(" "))
    is_apart = not phrase.items or is_spaced
    known = next((role for role, pattern in _ROLES.items() if pattern.match(text)), None)
    if known and (item.kind == Kind.TEXT or is_apart or after is None):
        is_name = text.isalpha() and after is not None and after.tokens[0].text in ("_", "^")
        return None if is_name else known
    if after and (after.kind in _SIGNS or after.tokens[0].text in ("_", "^")):
        return None
    is_sentence = len(text.split()) > 1 or text.strip().endswith(":")
    if item.kind == Kind.BRACKETS:
        is_remark = is_apart and before is not None and (after is None or after.kind == Kind.STOP)
    elif phrase.items:
        is_remark = is_bracketed and (is_spaced or is_sentence)
    else:
        is_remark = is_bracketed or is_sentence or before is not None and (after is None or text[-1] == " ")
    if (
        is_remark
        and item.kind == Kind.BRACKETS
        and not re.match(r"[(\[] ?(\\because|[^\W\d]{3}|\\\w*ref)", text)
    ):
        return None
    if is_remark:
        return Role.CONDITION if _HIDDEN_CONDITION.search(text) else Role.REASON
    return None


def _end_of_aside(phrases: list[Phrase], start: int, row: Row) -> int:
    """The index after the remark or condition that starts here, which is `start` if none does."""
    phrase = phrases[start]
    follows_formula = bool(row.phrases) and not row.phrases[-1].is_connective
    if phrase.role in (Role.AND, Role.LOGIC):
        return start + 1
    if phrase.role is None:
        end, is_condition = _end_of_wordless_aside(
            phrases, start, row.phrases[-1] if follows_formula else None
        )
    else:
        end, is_condition = _end_of_words(phrases, start, follows_formula), phrase.role == Role.CONDITION
    if is_condition:
        shown = phrases[start:end] if end > start + 1 or follows_formula else phrases[start : start + 2]
        items = [item for part in shown for item in (*part.before, *part.items)][len(phrase.before) :]
        row.provisos.append(
            spelled(token for item in items if item.kind not in TABS for token in item.tokens)
        )
    return end


def _end_of_words(phrases: list[Phrase], start: int, follows_formula: bool) -> int:
    phrase, rest = phrases[start], phrases[start + 1 :]
    if not rest or words(phrase.items[0]).strip(" .,").endswith((")", "]", ":")):
        return start + 1
    # A relation at the alignment point may be continued in the next row.
    is_aligned = any(item.kind == Kind.ALIGNMENT for part in rest for item in (*part.before, *part.items))
    has_relation = any(part.has_relation for part in rest)
    if (
        follows_formula
        and not (is_aligned and has_relation)
        or not (has_relation or rest[0].starts_with_sign)
    ):
        return len(phrases)
    if phrase.role == Role.REASON:
        return start + 1
    if not follows_formula:
        for index in range(start + 2, len(phrases)):
            part = phrases[index]
            if part.has_relation and not part.starts_with_sign and not phrases[index - 1].ends_with_sign:
                is_last = not any(later.has_relation for later in phrases[index + 1 :])
                if not _is_range(part) or is_last and phrases[index - 1].role == Role.AND:
                    return index
    for part in rest:
        part.doubt = Problem(phrase.items[0].place, "It is part of a condition, or cannot be told from one.")
    return start + 1


def _end_of_wordless_aside(phrases: list[Phrase], start: int, formula: Phrase | None) -> tuple[int, bool]:
    """An equation number or a range. With whether it is a condition."""
    phrase, following = phrases[start], phrases[start + 1 : start + 2]
    if formula and formula.ends_with_sign or following and following[0].starts_with_sign:
        return start, False
    first = phrase.items[0]
    if len(phrase.solid) == 1 and first.kind == Kind.BRACKETS:
        if _NUMBER.fullmatch(words(first)) and (formula and not following or not formula and following):
            return start + 1, False
        if formula and any(
            token.text in COMPARISONS or token.text in OTHER_RELATIONS for token in first.tokens
        ):
            return start + 1, True
    if (
        formula
        and formula.has_relation
        and not any(item.kind == Kind.STOP and item.tokens[0].text in TEXTS for item in phrase.before)
    ):
        rest = phrases[start:]
        ranged = next((part for part in rest if part.has_relation or len(part.solid) > 1), phrase)
        is_list = any(re.search(r"\\[lc]?dots|\.\.", item.text) for part in rest for item in part.items)
        if restricts(ranged, formula.items) and (is_list or _is_range(ranged) and _has_fixed_side(ranged)):
            return len(phrases), True
    return start, False


def _sides(phrase: Phrase) -> list[list[Item]]:
    sides: list[list[Item]] = [[]]
    for item in phrase.solid:
        if item.kind == Kind.RELATION:
            sides.append([])
        else:
            sides[-1].append(item)
    return sides


def _variables(phrase: Phrase) -> set[str]:
    """The letters that stand alone on a side, perhaps between bars."""
    sides = [[t.text for item in side for t in item.tokens if t.text not in _BARS] for side in _sides(phrase)]
    letters = {side[0] for side in sides if len(side) == 1}
    return {letter for letter in letters if letter.isalpha() or letter in GREEK}


def _has_fixed_side(phrase: Phrase) -> bool:
    is_member = any(item.text == r"\in" for item in phrase.items)
    return is_member or any(
        _CONSTANT.fullmatch("".join(item.text for item in side)) for side in _sides(phrase)
    )


def _is_range(phrase: Phrase) -> bool:
    """Whether it only says where a variable lies, as `0 < x < 1` and `i \\in S` do."""
    return phrase.has_relation and bool(_variables(phrase)) and _has_fixed_side(phrase)


def restricts(phrase: Phrase, formula: Sequence[Item]) -> bool:
    """Whether it has a side that is one of the formula's variables."""
    names = {token.text for item in formula for token in item.tokens}
    return phrase.has_relation and bool(_variables(phrase) & names)
