"""What a relation sign says, with all that is set over, under and beside it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from symbounds.tex.document import Problem
from symbounds.tex.items import Item, Kind
from symbounds.tex.standard import ARROWS, COMPARISONS, OTHER_RELATIONS, STACKS, TEXTS
from symbounds.tex.tokens import SPACE, Token, spelled

_COMPOUNDS = {":=": ":=", "=:": "=:", "<=": "<=", ">=": ">=", r"\not=": "!="}
_COLONS = (":", r"\colon", r"\vcentcolon")
_SIGNS = {*COMPARISONS, *OTHER_RELATIONS, *ARROWS, *_COLONS, r"\not"}
_DRESS = re.compile(
    r"\\(overset|stackrel|underset|underbrace|math[a-z]+|script[a-z]*style|rm|it|sf|bf|substack|limits)"
    rf"(?![a-z])|\\[ ,;!]|(?:{'|'.join(map(re.escape, sorted(TEXTS)))})(?![a-z])|[{{}}$^_]"
)
_DEFINITION = re.compile(r"def(n|inition)?\.?|\\(Delta|triangle|vartriangle|bigtriangleup)|:", re.IGNORECASE)
# The number of a step or of an equation, or words.
_REASON = re.compile(
    r"(\( ?([a-zA-Z]|[ivxIVX]+|[A-Z]?\.?[0-9.,]+[a-z]?|(\*|\\star|\\ast|\\d?dagger| )+) ?\)[ ,+]*){0,4}"
    r"|[0-9]+|[abefi]|.*\\(\w*ref|cite|circled|textcircled|ding|tikz|alph(?!a)|roman|arabic).*"
    r"|\(?(\\[a-z]+-)?[^\W\d]([-–\w .,'~+)]|(?<=[ ~])\()+"
)
_ACCENT = re.compile(r"""\\["'`]""")
# These change what the sign says.
_MODE = re.compile(
    r"\b(a\.? ?[se]|w\.? ?h\.? ?p|w\.? ?p|dist\w*|law|prob\w*|approx\w*|asym\w*|st|sd|lex"
    r"|want|set|goal|if|mod|poly|log|exp|const|L[0-9])\b(?!-)",
    re.IGNORECASE,
)


def joined_signs(row: Sequence[Item]) -> Iterator[Item]:
    """The row, with each := or <= as one item, and with a sign's scripts in it."""
    held: list[Item] = []  # the last item, and the spaces after it
    for item in row:
        if item.kind in (Kind.SPACE, Kind.ALIGNMENT) and held:
            held.append(item)
        elif held and _belong_together(held[0], item):
            tokens = [*held[0].tokens, *item.tokens]
            yield from (space for space in held[1:] if space.kind == Kind.ALIGNMENT)
            held = [item._replace(kind=Kind.RELATION, tokens=tokens)]
        else:
            yield from held
            held = [item]
    yield from held


def _belong_together(first: Item, second: Item) -> bool:
    if first.kind == Kind.RELATION:
        return second.kind == Kind.RELATION or second.tokens[0].text in (*_COLONS, "^", "_", r"\limits")
    return first.kind == Kind.STOP and first.text in _COLONS and second.text == "="


def annotations(signs: Iterable[Item]) -> set[str]:
    return {_parts(sign)[1] for sign in signs}


def condition_on(sign: Item) -> str:
    r"""A comparison that is set on the sign, as in \overset{x < 1}{\le}."""
    bare, annotation = _parts(sign)
    is_comparison = sum(token.text in COMPARISONS for token in sign.tokens) > len(bare) > 0
    return annotation if is_comparison and sign.tokens[0].text in STACKS else ""


def meaning(sign: Item, others: set[str]) -> tuple[str, list[Token], Problem | None]:
    """The relation, its bare tokens, and why a link with it is unread. `others` annotate those nearby."""
    bare, annotation = _parts(sign)
    text = "".join(":" if token.text in _COLONS else token.text for token in bare)
    relation = COMPARISONS.get(text) or _COMPOUNDS.get(text)
    if relation is None:
        return text, bare, Problem(sign.place, f"{text} is no equation or inequality between numbers.")
    if relation == "=" and _DEFINITION.fullmatch(annotation):
        return ":=", bare, None
    # (d) also stands for equality in distribution.
    is_step = annotation != "(d)" or relation != "=" or not others.isdisjoint(["(c)", "(e)"])
    is_set_over = sign.tokens[0].text not in _SIGNS or not annotation or annotation.startswith("(")
    is_reason = _REASON.fullmatch(annotation) and not _MODE.search(annotation.partition("\\")[0])
    if is_step and is_set_over and (is_reason or condition_on(sign)):
        return relation, bare, None
    return relation, bare, Problem(sign.place, f"The '{annotation}' on this sign may change what it says.")


def _parts(sign: Item) -> tuple[list[Token], str]:
    """The sign itself, and the text on it."""
    bare, annotation = [], []
    depth, takes_argument = 0, False
    for token in sign.tokens:
        if depth or takes_argument:
            depth += (token.text == "{") - (token.text == "}")
            takes_argument = takes_argument and token.text == SPACE
            annotation.append(token)
        elif token.text in (*STACKS, "^", "_"):
            takes_argument = True
        elif token.text in _SIGNS:
            bare.append(token)
    return bare, " ".join(_ACCENT.sub("", _DRESS.sub("", spelled(annotation))).split())
