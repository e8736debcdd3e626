"""Makes one item of each pair of brackets with what it holds, so that no link is sought inside."""

from collections.abc import Iterator, Sequence

from symbounds.tex.document import Problem
from symbounds.tex.items import LAYOUT, TABS, Item, Kind
from symbounds.tex.standard import CLOSERS, OPENERS
from symbounds.tex.tokens import BEGIN, Token

_SIZED = {r"\left": 1, r"\right": -1}


def folded(items: Sequence[Item], row_doubts: dict[int, Problem]) -> Iterator[Item]:
    r"""Pairs each \left with its \right, as TeX does, and each bracket with its own, as a reader does.

    A row with a bracket that has no partner is added to `row_doubts`.
    """
    delimiters = {index: item for index, item in enumerate(items) if item.kind == Kind.DELIMITER}
    sized = _pairs(
        items, {i: _SIZED.get(item.tokens[0].text, 0) for i, item in delimiters.items()}, row_doubts
    )
    sides = {index: _side(item) for index, item in delimiters.items()}
    for left, right in sized.items():
        first = next(items[index] for index in range(left + 1, right + 1) if items[index].kind not in LAYOUT)
        if first.tokens[0].text == BEGIN and not (sides[left] and sides[right]):  # a brace beside cases
            sides[left] = sides[right] = 0
    seen = _pairs(items, sides, row_doubts)
    index = 0
    while index < len(items):
        start = end = index
        while index <= end:  # the two kinds of pair overlap where brackets run over rows
            end = max(end, sized.get(index, 0), seen.get(index, 0))
            index += 1
        if start < end:
            yield _brackets(items[start:index])
        else:
            yield items[start]._replace(kind=Kind.ATOM) if start in delimiters else items[start]


def _pairs(items: Sequence[Item], sides: dict[int, int], row_doubts: dict[int, Problem]) -> dict[int, int]:
    pairs: dict[int, int] = {}
    opened, stray = [], []
    for index, side in sides.items():
        if side > 0:
            opened.append(index)
        elif side < 0 and opened:
            pairs[opened.pop()] = index
        elif side < 0:
            stray.append(index)
    for item in [items[index] for index in stray + opened]:
        row_doubts.setdefault(item.row, Problem(item.place, "A bracket of this row has no partner."))
    return pairs


def _side(delimiter: Item) -> int:
    """1 for a bracket that opens, -1 for one that closes, and 0 for a bar or none."""
    size, symbol = delimiter.tokens[0].text, delimiter.text[-1]
    shapes = {symbol, *[token.text for token in delimiter.tokens]}
    side = bool(shapes & {*OPENERS, "<"}) - bool(shapes & {*CLOSERS, ">"})
    return _SIZED.get(size, side) if side else 0


def _brackets(items: Sequence[Item]) -> Item:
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
