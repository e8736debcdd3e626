"""Which way plain bars face. One with no partner means "given", as in P(A | B) and KL(p || q)."""

from collections import Counter

from symbounds.syntax.cursor import CLOSERS
from symbounds.syntax.latex_cursor import BIG_OPERATORS
from symbounds.syntax.tokens import Token

_BARS = ("|", "‖")
_BEFORE_OPERAND = {"+", "-", "*", "/", ",", "=", "<", "<=", ">", ">=", "!=", "in", "function", *BIG_OPERATORS}


def with_even_bars(tokens: list[Token]) -> list[Token]:
    r"""Authors also write \lvert for "given", and at both ends. Where they do, no bar shows its side."""
    counts = Counter(token.kind for token in tokens)
    uneven = {
        side + bar: bar
        for bar in _BARS
        for side in ("left", "right")
        if counts[f"left{bar}"] != counts[f"right{bar}"]
    }
    return [token._replace(kind=uneven[token.kind]) if token.kind in uneven else token for token in tokens]


def with_bars_paired(tokens: list[Token]) -> list[Token]:
    levels: list[list[int]] = [[]]
    finished = []
    for place, token in enumerate(tokens):
        if token.kind in _BARS:
            levels[-1].append(place)
        elif token.kind in CLOSERS:
            levels.append([])
        elif token.kind in CLOSERS.values() and levels[1:]:
            finished.append(levels.pop())
    kinds: dict[int, str] = {}
    for places in filter(None, [*finished, *levels]):
        # ||x|| is a norm, but ||x| - |y|| is not.
        facing = _facing(tokens, places, doubled=True)
        if "mid" in facing.values():
            facing = _facing(tokens, places, doubled=False)
        kinds |= facing
    paired: list[Token] = []
    for place, token in enumerate(tokens):
        if kinds.get(place) == "twin":
            paired[-1] = paired[-1]._replace(end=token.end)
        else:
            paired.append(token._replace(kind=kinds[place]) if place in kinds else token)
    return paired


def _facing(tokens: list[Token], places: list[int], *, doubled: bool) -> dict[int, str]:
    kinds: dict[int, str] = {}
    pending: list[tuple[int, str]] = []
    for place in places:
        if place in kinds:
            continue
        bar, innermost = tokens[place].kind, pending[-1][1] if pending else ""
        before = kinds.get(place - 1) or (tokens[place - 1].kind if place else "(")
        before = kinds[place - 2] if before == "twin" else before
        is_operand_due = before in _BEFORE_OPERAND or before in CLOSERS
        if place > 1 and tokens[place - 2].kind in ("^", "_") and before in ("*", "+", "-"):
            is_operand_due = False
        if place and tokens[place - 1][:2] == ("operator", "ind"):  # a vector of ones
            is_operand_due = False
        has_twin = doubled and bar == "|" and [t.kind for t in tokens[place + 1 : place + 2]] == ["|"]
        if has_twin and (is_operand_due or innermost != "|"):
            bar, kinds[place + 1] = "‖", "twin"
        if innermost == bar and not is_operand_due:
            pending.pop()
            kinds[place] = f"right{bar}"
        elif bar == "|" and tokens[place - 1].kind == "name" and kinds.get(place - 2) == "right|":
            kinds[place] = "mid"  # in |a|b|c|, either pair may be the inner one
        else:
            pending.append((place, bar))
            kinds[place] = f"left{bar}"
    return kinds | {place: "mid" for place, _ in pending}
