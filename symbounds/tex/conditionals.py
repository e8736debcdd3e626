"""Conditionals, and the other commands that steer expansion.

Where a test cannot be decided, both branches are read, and what they define differently is in doubt.
"""

import operator
import re
from collections.abc import Callable
from functools import partial

from symbounds.tex.expander import Command, Expander
from symbounds.tex.macros import Alias, Doubt, made_by, texts_of
from symbounds.tex.stream import UNDECIDED, Unreadable
from symbounds.tex.tokens import FAULT, SPACE, UNEXPANDED, Token, is_command, trimmed

_ORDERS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_TRUTHS = {Alias(r"\iftrue"): True, Alias(r"\iffalse"): False}
_MAX_DIGITS = 10
Test = Callable[[Expander], bool | None]


def _undecided(call: Token) -> Token:
    return Token(FAULT, call.place, note=UNDECIDED)


def _if(test: Test, expander: Expander, call: Token) -> None:
    holds = test(expander)
    if holds is None:
        expander.stream.push([_undecided(call)])
    if holds is not False or _skip(expander, call, (r"\else", r"\fi")) == r"\else":
        expander.conditionals.append(holds is not None)


def _else(expander: Expander, call: Token) -> None:
    if expander.conditionals and expander.conditionals[-1]:
        expander.conditionals.pop()
        _skip(expander, call, (r"\fi",))
    else:
        expander.stream.push([_undecided(call)])


def _fi(expander: Expander, call: Token) -> None:
    if not (expander.conditionals and expander.conditionals.pop()):
        expander.stream.push([_undecided(call)])


def _skip(expander: Expander, call: Token, ends: tuple[str, ...]) -> str:
    """Passes over a branch, and gives the command that ends it."""
    stream, depth = expander.stream, 0
    skipped: list[Token] = []
    while (token := stream.next()) is not None:
        name = expander.resolved(token).text
        if not depth and name in ends:
            return name
        is_new = bool(skipped) and skipped[-1].text == r"\newif"
        depth += (expander.is_conditional(token) and not is_new) - (name == r"\fi")
        skipped.append(token)
    stream.put_back(skipped)
    raise Unreadable(rf"This {call.text} has no \fi.")


def _same_meaning(expander: Expander) -> bool | None:
    meanings = expander.meanings
    tokens = [expander.stream.next(), expander.stream.next()]
    first, second = [meanings.copy_of(token.text if token else "") for token in tokens]
    if isinstance(first, Doubt) or isinstance(second, Doubt):
        return None
    if first == second:
        return True
    # A command that is not known here may be undefined, or a package's.
    unknown = [
        isinstance(meaning, Alias) and is_command(meaning.text) and not meanings.is_defined(meaning.text)
        for meaning in (first, second)
    ]
    return None if all(unknown) else False


def _same_character(expander: Expander) -> bool | None:
    tokens = [expander.next_expanded(), expander.next_expanded()]
    texts = [expander.resolved(token).text if token else FAULT for token in tokens]
    if any(text == FAULT or is_command(text) and text != r"\relax" for text in texts):
        return None
    return texts[0] == texts[1]


def _number(expander: Expander) -> int | None:
    digits = ""
    while len(digits) < _MAX_DIGITS and (token := expander.stream.next()) is not None:
        # The branches are not open yet, so the \else or \fi of this conditional has to wait.
        if token.text not in (r"\else", r"\fi") and expander.expand(token):
            continue
        if token.text in list("0123456789") or token.text == "-" and not digits:
            digits += token.text
        elif digits or token.text != SPACE:
            expander.stream.push([] if token.text == SPACE else [token])
            break
    return int(digits) if digits.strip("-") else None


def _in_order(expander: Expander) -> bool | None:
    first = _number(expander)
    if first is None or expander.stream.peek() not in _ORDERS:
        return None
    order, second = _ORDERS[expander.stream.token().text], _number(expander)
    return None if second is None else order(first, second)


def _is_defined(expander: Expander, name: str) -> bool | None:
    """A name that the author has not defined may be a package's."""
    if isinstance(expander.meanings.of(name), Doubt):
        return None
    return expander.meanings.is_defined(name) or (False if name in expander.meanings.own else None)


def _built_name(expander: Expander) -> str:
    r"""What stands before \endcsname, as a command."""
    tokens = []
    while (token := expander.next_expanded()) is not None and token.text != r"\endcsname":
        if token.text == FAULT or is_command(token.text):
            expander.stream.before((r"\endcsname",))
            raise Unreadable("Only TeX can tell the name that is built here.")
        tokens.append(token)
    return "\\" + "".join(texts_of(tokens))


def _choose(expander: Expander, call: Token, holds: bool | None) -> None:
    """Takes one of the two arguments that follow."""
    yes, no = expander.stream.argument(), expander.stream.argument()
    if holds is None:
        opening, middle, closing = made_by(
            call, [r"\ifodd", r"\else", r"\fi"]
        )  # a test that is never decided
        expander.stream.push([opening, *yes, middle, *no, closing])
    else:
        expander.stream.push(yes if holds else no)


def _ifthen_test(expander: Expander, test: list[Token]) -> bool | None:
    r"""One \equal, \isempty, \boolean or comparison of numbers, perhaps after \not."""
    stream = expander.stream
    holds = None
    with stream.only(test):
        is_negated = stream.accept(r"\not") or stream.accept(r"\NOT")
        if stream.accept(r"\equal"):
            first, second = [texts_of(expander.expanded(stream.argument())) for _ in range(2)]
            holds = None if FAULT in first + second else first == second
        elif stream.accept(r"\isempty"):
            holds = not trimmed(stream.argument())
        elif stream.accept(r"\boolean"):
            meaning = expander.meanings.copy_of(rf"\if{expander.name()}")
            holds = _TRUTHS.get(meaning) if isinstance(meaning, Alias) else None
        else:
            holds = _in_order(expander)
        return None if holds is None or stream.peek() else holds != is_negated


def _ifthenelse(expander: Expander, call: Token) -> None:
    _choose(expander, call, _ifthen_test(expander, expander.stream.argument()))


def _ifundefined(expander: Expander, call: Token) -> None:
    is_defined = _is_defined(expander, f"\\{expander.name()}")
    _choose(expander, call, None if is_defined is None else not is_defined)


def _ifnextchar(expander: Expander, call: Token) -> None:
    stream = expander.stream
    wanted, yes, no = stream.token(), stream.argument(), stream.argument()
    following = stream.peek()
    if following:
        stream.push([stream.token()])
    stream.push(yes if expander.resolved(wanted).text.replace(r"\bgroup", "{") == following else no)


def _expandafter(expander: Expander, call: Token) -> None:
    first, second = expander.stream.token(), expander.stream.token()
    if not expander.expand(second):
        expander.stream.push([second])
    expander.stream.push([first])


def _csname(expander: Expander, call: Token) -> None:
    name = _built_name(expander)
    if name.endswith(SPACE):  # LaTeX keeps a robust command's own meaning under this name
        expander.meanings.built_in[name] = Alias(name.rstrip())
    expander.stream.push(made_by(call, [name]))


def _noexpand(expander: Expander, call: Token) -> None:
    tokens = [expander.stream.token()] if call.text == r"\noexpand" else expander.stream.argument()
    expander.stream.push([token._replace(note=token.note or UNEXPANDED) for token in tokens])


def _string(expander: Expander, call: Token) -> None:
    """The characters of the tokens, with one that does nothing for each that would."""
    tokens = [expander.stream.token()] if call.text == r"\string" else expander.stream.argument()
    expander.stream.push(made_by(call, re.sub(r"[\\{}$%]", "?", "".join(texts_of(tokens)))))


unknown_conditional = partial(_if, lambda expander: None)
_TESTS: dict[str, Test] = {
    r"\iftrue": lambda expander: True,
    r"\iffalse": lambda expander: False,
    r"\ifmmode": lambda expander: expander.in_math,
    r"\ifx": _same_meaning,
    r"\if": _same_character,
    r"\ifnum": _in_order,
    r"\ifdefined": lambda expander: _is_defined(expander, expander.stream.token().text),
    r"\ifcsname": lambda expander: _is_defined(expander, _built_name(expander)),
    r"\ifodd": lambda expander: None,
}
EXPANDABLE: dict[str, Command] = {
    **{name: partial(_if, test) for name, test in _TESTS.items()},
    r"\else": _else,
    r"\fi": _fi,
    r"\ifthenelse": _ifthenelse,
    r"\@ifundefined": _ifundefined,
    r"\@ifnextchar": _ifnextchar,
    r"\expandafter": _expandafter,
    r"\csname": _csname,
    r"\noexpand": _noexpand,
    r"\unexpanded": _noexpand,
    r"\detokenize": _string,
    r"\string": _string,
}
