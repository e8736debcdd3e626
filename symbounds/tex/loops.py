"""The loops with which authors define a whole alphabet of macros, such as the calligraphic letters."""

import re

from symbounds.tex.expander import MAX_CALL_TOKENS, Command, Expander
from symbounds.tex.macros import made_by
from symbounds.tex.stream import Unreadable
from symbounds.tex.tokens import Token, spelled, trimmed

_ALPHABET = re.compile(r"([A-Za-z]), ?\.\.\. ?, ?([A-Za-z])")


def _repeat(expander: Expander, call: Token, name: Token, items: list[list[Token]]) -> None:
    body = expander.stream.argument()
    if len(items) * len(body) > MAX_CALL_TOKENS:
        raise Unreadable(f"{call.text} expands past the limit of {MAX_CALL_TOKENS:,} tokens.")
    head, tail = [*made_by(call, [r"\def"]), name, *made_by(call, "{")], [*made_by(call, "}"), *body]
    tokens = [token for item in items for token in (*head, *item, *tail)]
    expander.spend(len(tokens))
    expander.stream.push(tokens)


def _at_commas(tokens: list[Token]) -> list[list[Token]]:
    items: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text == "{") - (token.text == "}")
        if token.text == "," and not depth:
            items.append([])
        else:
            items[-1].append(token)
    return list(filter(None, map(trimmed, items)))


def _for(expander: Expander, call: Token) -> None:
    r"""\@for\x:=a,b\do{...} takes a list, and \@tfor\x:=ab\do{...} takes arguments."""
    stream = expander.stream
    name = stream.token()
    stream.before((":", "="))
    listed, items = stream.until((r"\do",)), []
    if call.text == r"\@for":
        items = _at_commas(expander.expanded(listed))
    else:
        with stream.only(listed):
            while stream.peek():
                items.append(stream.argument())
    _repeat(expander, call, name, items)


def _foreach(expander: Expander, call: Token) -> None:
    r"""\foreach \x in {A,...,Z} {...}. Other lists, and those in the text, belong to pictures."""
    stream = expander.stream
    taken = [] if expander.in_document else stream.before(("{",))
    listed = stream.before(("}",)) if taken else []
    letters = _ALPHABET.fullmatch(spelled(listed))
    if letters and re.fullmatch(r"\\[A-Za-z]+ in", spelled(taken)):
        items = [made_by(call, chr(code)) for code in range(ord(letters[1]), ord(letters[2]) + 1)]
        _repeat(expander, call, trimmed(taken)[0], items)


LOOPS: dict[str, Command] = {r"\@for": _for, r"\@tfor": _for, r"\foreach": _foreach}
