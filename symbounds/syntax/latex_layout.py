"""The one formula in a display. Rows, columns and gaps are taken out only where the formula runs on."""

import re
from collections.abc import Iterator
from itertools import groupby

from symbounds.kernel.statements import RELATIONS
from symbounds.syntax.cursor import CLOSERS
from symbounds.syntax.latex_tokens import tokenize_latex
from symbounds.syntax.tokens import Token, error_at

_DISPLAYS = re.compile(
    r"(equation|displaymath|math|align(ed)?(at)?|flalign|eqnarray|split|gather(ed)?|multlined?)\*?"
)
_SHIFTS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_BREAKS = ("line", "&", "gap", "space")
_PUNCTUATION = (",", "stop")
_OPERATORS = (*RELATIONS, "+", "-", "*", "/")
_OPENERS = set(CLOSERS) - {"|"}
_CLOSERS = set(CLOSERS.values()) - {"|"}
_EQUATION_NUMBER = re.compile(r"\((([A-Z]\.)?\d+(\.\d+)*[a-d]?|\*+)\)")


def formula_tokens(text: str) -> list[Token]:
    """The tokens of the formula that `text` displays, and an "end"."""
    tokens = _unwrapped(text, tokenize_latex(text))
    for token in tokens:
        if token.kind in ("begin", "finish") and not _DISPLAYS.fullmatch(token.text):
            raise error_at(text, token.start, "The formula language has nothing for this environment.")
        if token.kind in ("begin", "finish", "shift"):
            message = "This has no partner at the other end of the formula. Give one formula at a time."
            raise error_at(text, token.start, message)
    rows = [_bare_row(text, row) for row in _rows(tokens)]
    joined = _joined(text, _trimmed([token for row in rows for token in row]))
    return [*joined, Token("end", "", len(text), len(text))]


def _unwrapped(text: str, tokens: list[Token]) -> list[Token]:
    """Without the dollar signs and environments around the whole."""
    while True:
        tokens = _trimmed(tokens)
        inner = _trimmed(tokens[:-1]) if tokens and tokens[-1].kind in _PUNCTUATION else tokens
        if len(inner) < 2 or not _is_wrapper(inner[0], inner[-1]):
            return tokens
        opener, tokens = inner[0], inner[1:-1]
        if opener.text.rstrip("*").endswith("at"):
            if [token.kind for token in tokens[:3]] != ["group", "number", "end group"]:
                raise error_at(text, opener.end, "Expected the number of columns, in braces.")
            tokens = tokens[3:]
        elif opener.text.endswith("ed") and re.match(r"\s*\[[tcb]\]", text[opener.end :]):
            tokens = tokens[3:]


def _is_wrapper(first: Token, last: Token) -> bool:
    if first.kind == last.kind == "shift":
        return _SHIFTS.get(first.text) == last.text
    is_pair = (first.kind, last.kind) == ("begin", "finish") and first.text == last.text
    return is_pair and bool(_DISPLAYS.fullmatch(first.text))


def _trimmed(tokens: list[Token]) -> list[Token]:
    kept = [place for place, token in enumerate(tokens) if token.kind not in _BREAKS]
    return tokens[kept[0] : kept[-1] + 1] if kept else []


def _rows(tokens: list[Token]) -> Iterator[list[Token]]:
    """Each row after the first starts with its line break."""
    starts = [0, *[place for place, token in enumerate(tokens) if token.kind == "line"]]
    return (tokens[start:end] for start, end in zip(starts, [*starts[1:], len(tokens)]))


def _bare_row(text: str, row: list[Token]) -> list[Token]:
    r"""Without an equation number typed as \qquad (3), the closing punctuation, and the {} of `={}&`."""
    gap = max((place for place, token in enumerate(row) if token.kind == "gap"), default=0)
    before = _trimmed(row[:gap])
    is_number = _EQUATION_NUMBER.fullmatch("".join(token.text for token in row[gap + 1 :]).rstrip(".,"))
    if is_number and before and before[-1].kind not in _OPERATORS:
        row = row[:gap]
    while row[1:] and row[-1].kind in _BREAKS:
        row.pop()
    if row and row[-1].kind in _PUNCTUATION:
        row[-1] = row[-1]._replace(kind="full stop")
    kinds = ["line", *[token.kind for token in row], "line", "line"]
    empty = {
        place
        for place in range(len(row))
        if kinds[place + 1 : place + 3] == ["group", "end group"]
        and kinds[place] in (*_BREAKS, *_OPERATORS)
        and kinds[place + 3] in (*_BREAKS, *_OPERATORS)
    }
    return [token for place, token in enumerate(row) if not {place, place - 1} & empty]


def _joined(text: str, tokens: list[Token]) -> list[Token]:
    result: list[Token] = []
    has_relation = False
    relation_follows = _relation_follows(tokens)
    runs = [list(run) for _, run in groupby(tokens, lambda token: token.kind in (*_BREAKS, "full stop"))]
    for run, following in zip(runs, [*runs[1:], []]):
        if run[0].kind not in (*_BREAKS, "full stop"):
            result += run
            has_relation = has_relation or any(token.kind in RELATIONS for token in run)
        elif result and following:
            is_between_relations = has_relation and relation_follows[following[0]]
            if not runs_on(result[-1].kind, {t.kind for t in run}, following[0].kind, is_between_relations):
                message = "A second formula or a condition starts here. Give one formula at a time."
                raise error_at(text, following[0].start, message)
    return result


def _relation_follows(tokens: list[Token]) -> dict[Token, bool]:
    """For each token, whether the rest of its row holds a relation."""
    follows, found = {}, False
    for token in reversed(tokens):
        follows[token] = found = token.kind in RELATIONS or found and token.kind != "line"
    return follows


def runs_on(before: str, breaks: set[str], after: str, is_between_relations: bool) -> bool:
    """Whether what stands on the two sides of a break can only be one formula."""
    if "full stop" in breaks:
        return after in RELATIONS
    if "line" in breaks and before == after == "-":  # some authors repeat the sign
        return False
    if before in (*_OPERATORS, *_OPENERS, ",") or after in (*RELATIONS, *_CLOSERS, "*", "/"):
        return True
    # In `a < b \\ -c < d` the sign starts a new formula.
    return (after in ("+", "-") or breaks == {"space"}) and not is_between_relations
