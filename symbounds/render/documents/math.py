"""Terms, statements and numbers as the spans of a document."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, is_dataclass, replace
from functools import lru_cache, partial
from typing import Any

from symbounds.kernel.statements import Relation, Statement, sides
from symbounds.kernel.terms import ZERO, Term, add, var
from symbounds.numeric import Enclosure
from symbounds.render.documents.model import Block, Code, Display, Line, Math, Paragraph, joined
from symbounds.syntax import latex, show
from symbounds.syntax.latex_notation import Notation
from symbounds.syntax.latex_writer import RELATION_SIGNS, terms_of
from symbounds.syntax.printer import chains

# Beyond these a typeset formula is too wide to read, and TeX's boxes overflow. Text can wrap.
_MAX_SIZE, _MAX_DEPTH, _MAX_GLYPHS = 500, 30, 1200
_UNBROKEN_SIZE = 30
_GAP = ";\xa0 "  # a comma would run into a list of integers
_DECIMAL = re.compile(r"(-?\d{1,60}(?:\.\d{1,60})?)(?:e\+?(-?\d{1,20}))?")


@dataclass(frozen=True)
class _Formula(Math):
    """Keeps its terms, so that it can be set again once all the names in its document are known."""

    terms: Sequence[Term] = field(compare=False)
    write: Callable[[Notation], str] = field(compare=False)


def _formula(terms: Sequence[Term], write: Callable[[Notation], str]) -> _Formula:
    return _Formula(write(Notation(terms)), terms, write)


def _formulas(terms: Sequence[Term], write: Callable[[Notation], list[str]]) -> list[_Formula]:
    write = lru_cache(maxsize=1)(write)
    pieces = enumerate(write(Notation(terms)))
    return [_Formula(text, terms, partial(lambda at, names: write(names)[at], at)) for at, text in pieces]


def in_one_notation(blocks: Sequence[Block]) -> list[Block]:
    """The blocks, with no two names in all of them set alike."""
    notation = Notation({term for found in _found_in(blocks) for term in found.terms})

    def reset(part: Any) -> Any:
        if isinstance(part, _Formula):
            return Math(part.write(notation))
        if isinstance(part, list | tuple):
            return type(part)(map(reset, part))
        return (
            replace(part, **{k: reset(v) for k, v in vars(part).items()})
            if is_dataclass(type(part))
            else part
        )

    return [reset(block) for block in blocks]


def _found_in(part: object) -> Iterator[_Formula]:
    if isinstance(part, _Formula):
        yield part
    elif isinstance(part, list | tuple) or is_dataclass(part):
        for inner in part if isinstance(part, list | tuple) else vars(part).values():
            yield from _found_in(inner)


def formula(term: Term) -> Line:
    return _formula([term], partial(latex, term)) if _fits([term]) else Code(show(term))


def number(value: object) -> Line:
    """A decimal, with its power of ten written out. Other text stays as it is."""
    parts = _DECIMAL.fullmatch(str(value))
    if parts is None:
        return str(value)
    return Math(parts[1] + (rf" \cdot 10^{{{parts[2]}}}" if parts[2] else ""))


def enclosure(value: Enclosure) -> Line:
    """As `str` shows it, and marked as rounded unless that is the value itself."""
    text = str(value)
    if text.startswith("["):
        return ["in ", text]
    return number(text) if value._in_full(value._digits) else ["≈\xa0", number(text)]


def enclosure_blocks(value: Enclosure) -> list[Block]:
    return [Paragraph(enclosure(value))]


def relations(links: Sequence[Relation]) -> Line:
    if not _fits(sides(links)):
        return Code(show(Statement(tuple(links))))

    def write(notation: Notation) -> list[str]:
        return chains(links, partial(latex, notation=notation), lambda op: RELATION_SIGNS.get(op, op))

    return joined(_formulas(sides(links), write), _GAP)


def point(values: Mapping[str, Term]) -> Line:
    return joined([relations([Relation(var(name), "=", value)]) for name, value in values.items()], _GAP)


def conclusion(statement: Statement) -> Display:
    """In pieces, so that a line can break before a relation or inside a long sum."""
    links = statement.conclusions
    if not _fits(sides(links)):
        return Display(Code(show(Statement(links))))
    return Display([*_formulas(terms_of(statement), partial(_pieces, links))])


def _pieces(links: Sequence[Relation], notation: Notation) -> list[str]:
    pieces: list[str] = []
    for place, link in enumerate(links):
        if place == 0 or link.left is not links[place - 1].right:
            pieces += [r"\quad\text{and}\quad"] * (place > 0) + _summands(link.left, notation)
        first, *rest = _summands(link.right, notation)
        pieces += [f"{RELATION_SIGNS.get(link.op, link.op)} {first}", *rest]
    return pieces


def conditions(statement: Statement) -> Line:
    integers = _names(statement.integers, r" \in \mathbb{Z}")
    laws = map(_law, statement.laws)
    return joined([relations(statement.given), integers, *laws], _GAP)


def _law(law: Statement) -> Line:
    names, given = _names(law.variables), conditions(law)
    scope: Line = [" for all ", names] if names else ""
    return ["(", relations(law.conclusions), scope, " with " * bool(given), given, ")"]


def _names(names: frozenset[str], suffix: str = "") -> Line:
    if not names:
        return ""
    return _formula([*map(var, names)], lambda notation: ", ".join(map(notation, sorted(names))) + suffix)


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
