"""Terms, statements and numbers as the spans of a document."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, is_dataclass, replace
from functools import lru_cache, partial
from typing import Any

from symbounds.kernel.statements import Relation, Statement, sides
from symbounds.kernel.terms import ZERO, Term, add, var
from symbounds.render.documents.model import Block, Code, Formula, Line, Math, joined, spans
from symbounds.syntax import latex, show
from symbounds.syntax.latex_notation import Notation
from symbounds.syntax.latex_writer import RELATION_SIGNS, latex_clauses, latex_declarations, terms_of
from symbounds.syntax.printer import is_compound

# Beyond these a typeset formula is too wide to read, and TeX's boxes overflow. Text can wrap.
_MAX_SIZE, _MAX_DEPTH, _MAX_GLYPHS = 500, 30, 1200
_UNBROKEN_SIZE = 30
_GAP = ";\xa0 "  # a comma would run into a list of integers
_AND = r" \quad\text{and}\quad "
_DECIMAL = re.compile(r"(-?\d{1,60}(?:\.\d{1,60})?)(?:e\+?(-?\d{1,20}))?")


@dataclass(eq=False, repr=False)
class _Resettable(Math):
    """Keeps its terms, so that it can be set again once all the names in its document are known."""

    terms: Sequence[Term]
    write: Callable[[Notation], str]


def _resettable(terms: Sequence[Term], write: Callable[[Notation], str]) -> _Resettable:
    return _Resettable(write(Notation(terms)), terms, write)


def _resettables(terms: Sequence[Term], write: Callable[[Notation], list[str]]) -> list[_Resettable]:
    write = lru_cache(maxsize=1)(write)
    pieces = enumerate(write(Notation(terms)))
    return [_Resettable(text, terms, partial(lambda at, names: write(names)[at], at)) for at, text in pieces]


def in_one_notation(blocks: Sequence[Block]) -> list[Block]:
    """The blocks typeset, with no two names in all of them set alike."""
    typeset = _replaced(list(blocks), Formula, spans)
    terms: set[Term] = set()
    _replaced(typeset, _Resettable, lambda found: terms.update(found.terms))
    notation = Notation(terms)
    return list(_replaced(typeset, _Resettable, lambda found: Math(found.write(notation))))


def _replaced(part: Any, kind: type, replacement: Callable[[Any], object]) -> Any:
    """A copy of some blocks or spans, with each span of this kind replaced."""
    if isinstance(part, kind):
        return replacement(part)
    if isinstance(part, list | tuple):
        return [_replaced(inner, kind, replacement) for inner in part]
    if is_dataclass(type(part)):
        return replace(
            part, **{key: _replaced(inner, kind, replacement) for key, inner in vars(part).items()}
        )
    return part


def formula(term: Term) -> Line:
    return _resettable([term], partial(latex, term)) if _fits([term]) else Code(show(term))


def number(value: object) -> Line:
    """A decimal, with its power of ten written out. Other text stays as it is."""
    text = str(value)
    parts = _DECIMAL.fullmatch(text)
    if parts is None:
        return text
    return Formula(text, lambda: Math(parts[1] + (rf" \cdot 10^{{{parts[2]}}}" if parts[2] else "")))


def relations(links: Sequence[Relation]) -> Line:
    if not _fits(sides(links)):
        return Code(show(Statement(tuple(links))))
    return joined(_resettables(sides(links), partial(latex_clauses, links)), _GAP)


def point(values: Mapping[str, Term]) -> Line:
    return joined([relations([Relation(var(name), "=", value)]) for name, value in values.items()], _GAP)


def statement(whole: Statement) -> Line:
    return joined([conclusion(whole), conditions(whole)], ",\xa0given\xa0")


def conclusion(statement: Statement) -> Line:
    """In pieces, so that a line can break before a relation or inside a long sum."""
    links = statement.conclusions
    if not _fits(sides(links)):
        return Code(show(Statement(links)))
    return _resettables(terms_of(statement), partial(_pieces, links))


def _pieces(links: Sequence[Relation], notation: Notation) -> list[str]:
    pieces: list[str] = []
    if any(map(is_compound, links)):
        return [latex(links[0], notation)] if len(links) == 1 else [_AND.join(latex_clauses(links, notation))]
    for place, link in enumerate(links):
        if place == 0 or link.left is not links[place - 1].right:
            if place:
                pieces.append(_AND.strip())
            pieces += _summands(link.left, notation)
        first, *rest = _summands(link.right, notation)
        pieces += [f"{RELATION_SIGNS.get(link.op, link.op)} {first}", *rest]
    return pieces


def conditions(statement: Statement) -> Line:
    given = [link for link in statement.given if link.left.op != "independent"]
    declared = _resettables(terms_of(statement), partial(latex_declarations, statement))
    return joined([relations(given), *declared, *map(_law, statement.laws)], _GAP)


def _law(law: Statement) -> Line:
    names, given = _names(law.variables), conditions(law)
    scope: Line = [" for all ", names] if names else ""
    return ["(", relations(law.conclusions), scope, " with " if given else "", given, ")"]


def _names(names: frozenset[str]) -> Line:
    if not names:
        return ""
    return _resettable([*map(var, names)], lambda notation: ", ".join(map(notation, sorted(names))))


def _fits(terms: Sequence[Term]) -> bool:
    if sum(term.size for term in terms) > _MAX_SIZE or any(term.depth > _MAX_DEPTH for term in terms):
        return False
    return sum(len(re.sub(r"\\[a-z]+|[{}^_ ]", "", latex(term))) for term in terms) <= _MAX_GLYPHS


def _summands(term: Term, notation: Notation) -> list[str]:
    if term.op != "add" or term.size <= _UNBROKEN_SIZE:
        return [latex(term, notation)]
    return [
        *_summands(term.args[0], notation),
        *[latex(add(ZERO, arg), notation).removeprefix("0 ") for arg in term.args[1:]],
    ]
