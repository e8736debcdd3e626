"""Cuts the chains of a display into links, and says of each doubtful one why it is."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from symbounds.tex.chains import Chain, chains_of
from symbounds.tex.document import Latex, Link, Problem
from symbounds.tex.items import LAYOUT, Item, Kind, awaits_operand, sides_of, solid
from symbounds.tex.layout import Layout
from symbounds.tex.phrases import PERHAPS, read_row
from symbounds.tex.prose import is_prose, words
from symbounds.tex.relations import annotations, condition_on, joined_signs, meaning
from symbounds.tex.standard import ARROWS, COMPARISONS, commands
from symbounds.tex.tokens import FAULT, spelled, written

_LOGIC = commands("land lor wedge vee")


class Step(NamedTuple):
    link: Link  # without its comments
    rows: set[int]  # a mark at the end of one of these is the link's


def steps(layout: Layout, numbering: set[str]) -> Iterator[Step]:
    """`numbering` holds what the last annotated display set on its signs, and is kept up to date."""
    items = [list(joined_signs(row)) for row in layout.rows]
    rows = [read_row(row) for row in items]
    doubt = layout.doubt or _angle_brackets(items)
    if logic := next((row.logic for row in rows if row.logic), None):
        doubt = Problem(logic.place, f"The '{words(logic).strip()}' makes it part of a larger statement.")
    own = annotations(item for row in items for item in row if item.kind == Kind.RELATION) - {""}
    names = own | numbering
    if own:
        numbering.clear()
        numbering |= own
    for chain in chains_of(rows, is_one_formula=layout.is_one_formula):
        chain.doubt = doubt or chain.doubt
        yield from _steps_of(chain, layout.row_doubts, names)


def _steps_of(chain: Chain, row_doubts: Mapping[int, Problem], names: set[str]) -> Iterator[Step]:
    signs = [item for item in chain.items if item.kind == Kind.RELATION]
    sides = sides_of(chain.items)
    texts = [_text(side) for side in sides]
    doubts = [_doubt(side, row_doubts) or _doubtful_ending(side) for side in sides]
    for index, (before, after) in enumerate(pairwise(signs), 1):
        doubts[index] = doubts[index] or _two_formulas(sides[index], is_one_row=before.row == after.row)
    of_all = chain.doubt or _arrow_between_comparisons(signs)
    rows_with_signs = {sign.row for sign in signs}
    for index, sign in enumerate(signs):
        relation, bare, doubt = meaning(sign, names)
        left, right = texts[index : index + 2]
        place = bare[0].place if bare else sign.place
        if not (left.text and right.text):
            doubt = Problem(place, f"The relation has no {'right' if left.text else 'left'} side here.")
        doubt = of_all or doubts[index] or doubts[index + 1] or _doubt([sign], row_doubts) or doubt
        own = sides[index + 1] if index else sides[0] + sides[1]
        rows = {item.row for item in solid(own)} - rows_with_signs | {sign.row}
        provisos = filter(None, dict.fromkeys([*chain.provisos_at(rows), condition_on(sign)]))
        proviso = ", ".join(sorted(provisos, key=lambda text: text.startswith(PERHAPS)))
        yield Step(Link(place, left, relation, right, spelled(bare), doubt, proviso), rows)


def _text(side: Sequence[Item]) -> Latex:
    kept = [index for index, item in enumerate(side) if item.kind not in LAYOUT]
    return written(token for item in (side[kept[0] : kept[-1] + 1] if kept else ()) for token in item.tokens)


def _doubt(side: Sequence[Item], row_doubts: Mapping[int, Problem]) -> Problem | None:
    faults = [Problem(t.place, t.note) for item in side for t in item.tokens if t.text == FAULT]
    doubts = [*faults, *[item.doubt for item in side], *[row_doubts.get(item.row) for item in solid(side)]]
    return next(filter(None, doubts), None)


def _doubtful_ending(side: Sequence[Item]) -> Problem | None:
    """Words or a bracket that may be a remark or a factor, and a ! that may belong to !=."""
    kept = [index for index, item in enumerate(side) if item.kind not in LAYOUT]
    if len(kept) < 2 or side[kept[-2]].is_sign or awaits_operand(side, kept[-1]):
        return None
    last, between = side[kept[-1]], side[kept[-2] + 1 : kept[-1]]
    if last.text == "!" and between and last is side[-1]:
        return Problem(last.place, r"Write \ne, or leave a space after a factorial.")
    is_spaced = any(item.is_word_space for item in between)
    is_aside = last.kind == Kind.TEXT and words(last).startswith((" ", "("))
    is_number = last.kind == Kind.BRACKETS and words(last).strip("()[]*.0123456789") == ""
    if is_aside or is_spaced and (is_prose(last) or is_number):
        return Problem(last.place, r"This may be a remark or a factor. A \quad before it makes it a remark.")
    return None


def _two_formulas(side: Sequence[Item], *, is_one_row: bool) -> Problem | None:
    """Whether a side between two relations may be the end of one formula and the start of another."""
    before = None
    for index, item in enumerate(side):
        if item.kind in LAYOUT:
            continue
        if item.tokens[0].text in _LOGIC:
            return Problem(item.place, f"This {item.text} may join two formulas.")
        if is_one_row and before is not None and not (item.is_sign or side[before].is_sign):
            is_spaced = any(space.is_word_space for space in side[before + 1 : index])
            is_spaced |= item.kind == Kind.TEXT and words(item).startswith(" ")
            is_differential = words(item).strip() == "d" and any(i.text == r"\int" for i in side[:index])
            if is_spaced and not (is_differential or awaits_operand(side, index)):
                return Problem(item.place, "A second formula may start after this space.")
        before = index
    return None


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


def _arrow_between_comparisons(signs: Sequence[Item]) -> Problem | None:
    compares = [index for index, sign in enumerate(signs) if any(t.text in COMPARISONS for t in sign.tokens)]
    for sign in signs[compares[0] : compares[-1]] if compares else ():
        if sign.tokens[0].text in ARROWS:
            return Problem(sign.place, f"This {sign.tokens[0].text} may stand for an implication.")
    return None
