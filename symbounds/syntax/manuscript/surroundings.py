r"""What the formulas around a link show its names to be: x \in \mathbb{R}^d, \|x\|, x > 0.

Authors reuse their letters, so only the nearest formulas count.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from symbounds.errors import InputError
from symbounds.kernel.limits import TooLarge
from symbounds.kernel.statements import RELATIONS
from symbounds.kernel.terms import Term, call
from symbounds.syntax.manuscript.cursor import Findings
from symbounds.syntax.manuscript.evidence import Evidence
from symbounds.syntax.manuscript.markup import tokens_of
from symbounds.syntax.manuscript.naming import Naming
from symbounds.syntax.manuscript.operators import ManuscriptReader
from symbounds.syntax.manuscript.pieces import MATRIX, NUMBER, VECTOR, Scope, Sort, Symbol
from symbounds.syntax.manuscript.sorts import is_applied, is_capital
from symbounds.syntax.manuscript.stating import SOME_BASE
from symbounds.syntax.names import Vocabulary

Formula = tuple[tuple[str, str, str], ...]  # a display's links, or an inline formula with no relation named

_MENTIONS = 16  # of a letter, on either side of the link, that are looked at
_WITNESSES = 2  # among them, that show a sort
_REACH, _NORM_REACH = 200, 25  # formulas, inline ones included
_LETTER = re.compile(r"\\(?:var)?([A-Za-z]+)|(?<![A-Za-z])(?=([A-Za-z]{2,}))|([A-Za-z])")
_BARS = r"(?:\\\||\\[lr]?Vert|\|\|)"
_DUAL_NORM = re.compile(rf"{_BARS}\}}*(?:\^\{{?2\}}?)?\s*_[{{\s]*(?:\*|\\ast|\\star)")
_VARIABLE = re.compile(  # as in e = y - m, \pi \in [0, 1] and w(e)
    r"(?:^|[,{]|\\forall)\s*(e|\\pi)\s*(?:[=:]|\\(?:in|sim|colon|coloneqq|triangleq)(?![a-z]))"
    r"|(?<=[A-Za-z}])(?<!log|\\ln|sin|cos|tan)\((e|\\pi)\)"
)
_TELLING = re.compile(r"[<>=|^]|\\(?:[lg]e|[lr]?Vert|langle|nabla|frac|sqrt|log)")
_GROUP = r"\{(?:[^{}]|\{[^{}]{0,40}\}){0,40}\}"
_NAME = (
    rf"(?:\\(?:math[a-z]+|bm|boldsymbol|vec|(?:wide)?(?:hat|tilde)|bar)\s*)?(?:\\[A-Za-z]+|[A-Za-z]|{_GROUP})"
    rf"(?:'|[_^](?:{_GROUP}|\\[A-Za-z]+|\S)){{0,3}}"
)
_SPACE = r"\{*(?:\\math(?:bb|bf|ds)\s*\{*[RNZ]\}*|\\Re|[\[(][^\[\]()]{1,30}[\])]|\\\{[^:|]{1,16}?\\\})\}*"
_TYPING = re.compile(
    rf"(?:^|(?<=[{{,$])|\\forall)\s*(?P<names>{_NAME}(?:\s*,\s*(?:{_NAME}|\\[lc]?dots|\.\.\.)){{0,5}})\s*"
    rf"(?:\\in(?![a-z])|(?P<map>(?::|\\colon)[^:=]{{1,60}}?\\(?:to|rightarrow|mapsto)(?![a-z])))\s*"
    rf"{_SPACE}(?:_(?:{_GROUP}|\S))?(?P<power>\s*\^\s*(?:{_GROUP}|[^\s+]))?(?P<product>\s*\\times)?"
)
_SET = re.compile(rf"\\(?:in|subset(?:eq)?)(?![a-z])\s*({_NAME})\s*(?:$|[}},])|^({_NAME})\s*\\subset")
_ARRAY = re.compile(r"(?:\\left)?[(\[]?\s*\\begin\{(?:[pb]matrix|array)")
_COLLECTION = re.compile(r"(?:\\left|\\[Bb]igg?l?)?\\\{.*(?:[:,]|\\mid)")


class Formulas:
    """Those of a manuscript, in order. Each is read only when a link asks about one of its letters."""

    def __init__(self, formulas: Sequence[Formula]) -> None:
        self.texts = list(map(_text, formulas))
        read = cache(_shown_by)
        self.shown_at = lambda place: read(formulas[place])
        self.places: defaultdict[str, list[int]] = defaultdict(list)  # by a letter that stands there
        for place, text in enumerate(self.texts):
            for letter in {"".join(match) for match in _LETTER.findall(text)}:
                self.places[letter].append(place)
        self.variables: defaultdict[str, list[int]] = defaultdict(list)  # where e and pi are no constants
        for place, formula in enumerate(formulas):
            for match in [match for link in formula for match in _VARIABLE.findall(" ".join(link))]:
                self.variables["".join(match).lstrip("\\")].append(place)


class Surroundings(NamedTuple):
    """Of the display at one place among the formulas."""

    formulas: Formulas
    place: int

    def sort_in_display(self, key: str) -> Sort | None:
        return self.formulas.shown_at(self.place).get(key)

    def sorts_of(self, symbol: Symbol) -> set[Sort]:
        """By the nearest other formulas that show one. What follows a link counts as twice as far."""
        places, here, kin = self.formulas.places[symbol.letter], self.place, _kin(symbol)
        middle = bisect_left(places, here)
        near = [
            p for p in places[max(middle - _MENTIONS, 0) : middle + _MENTIONS] if 0 < abs(p - here) < _REACH
        ]
        near.sort(key=lambda other: max(here - other, 2 * (other - here)))
        return set(
            islice(filter(None, (self.formulas.shown_at(other).get(kin) for other in near)), _WITNESSES)
        )

    def may_vary(self, constant: str) -> bool:
        """Whether e or pi is the author's own variable in a formula nearby."""
        places = self.formulas.variables[constant]
        return bisect_left(places, self.place - _REACH) < bisect_left(places, self.place + _NORM_REACH)

    def has_dual_norm(self) -> bool:
        near = self.formulas.texts[max(self.place - _NORM_REACH, 0) : self.place + _NORM_REACH]
        return any(map(_DUAL_NORM.search, near))


def _text(formula: Formula) -> str:
    return " $ ".join(side for left, _, right in formula for side in (left, right))


def _kin(symbol: Symbol, *, is_map: bool = False) -> Hashable:
    r"""The same for x, x^*, \hat{x} and x_t. But x_i may be a coordinate, and x(i) too.

    A label y is one number as often as the vector of them all.
    """
    family = symbol.family
    name = re.sub("_(hat|bar|tilde|star|prime|plus|minus)", "", family.name)
    indexes = symbol.inputs[: family.lower + family.upper]
    lower = indexes[: family.lower]
    is_entry = any(index.variables & {*"ijkl"} or index.op == "num" and index.data for index in lower)
    return (
        name,
        family.face,
        is_map or symbol.latex.endswith((")", "]")),
        is_entry or len(indexes) > 1,
        name == "y" and bool(indexes),
    )


def _shown_by(formula: Formula) -> dict[Hashable, Sort]:
    shown: dict[Hashable, Sort] = {}
    if _TELLING.search(text := _text(formula)) or formula[0][1]:
        with suppress(InputError, TooLarge):
            shown = _inferred(formula)
    return shown | dict(_typed(text))


def _inferred(formula: Formula) -> dict[Hashable, Sort]:
    found, scope = Findings(), Scope()
    texts = dict.fromkeys(side for left, _, right in formula for side in (left, right) if side)
    read = {text: terms for text in texts if (terms := _terms(text, found))}
    links = [
        call(relation if relation in RELATIONS else "=", read[left][0], read[right][0])
        for left, relation, right in formula
        if left in read and right in read and relation in (*RELATIONS, ":=", "=:", r"\approx")
    ]
    roots = [*links, *[term for terms in read.values() for term in terms]]
    sorts = Evidence(scope, found, Naming(scope, found, roots))
    for left, relation, right in formula:
        for side, other in pairwise((left, right, left)) if "=" in relation else ():
            if side in read and (_ARRAY.match(other) or _COLLECTION.match(other)):
                sorts.impose(read[side][0], VECTOR if _ARRAY.match(other) else MATRIX)
    sorts.settle(roots)
    shown: dict[Hashable, Sort] = {}
    for term in sorts.walk(roots):
        if (piece := sorts.piece(term)) and (sort := sorts.of(term)):
            shown[term.data] = sort
            if isinstance(piece, Symbol) and (sort != MATRIX or is_capital(piece) and not is_applied(piece)):
                shown.setdefault(_kin(piece), sort)
    return shown


def _terms(text: str, found: Findings) -> list[Term]:
    """The term or the comparisons, or nothing if they cannot be read."""
    with suppress(InputError, TooLarge):
        words = Vocabulary(log_base=SOME_BASE)
        reader = ManuscriptReader(text, list(tokens_of(text, 0)), 0, False, Scope(), words, found)
        reader.survey()
        return reader.read(may_compare=True)
    return []


def _typed(text: str) -> Iterator[tuple[Hashable, Sort]]:
    r"""From x, y \in \mathbb{R}^d, f: X \to [0, 1] and S \subseteq T."""
    for match in _SET.finditer(text):
        if symbol := _symbol(match[1] or match[2]):
            yield _kin(symbol), MATRIX
    for match in _TYPING.finditer(text):
        power = (match["power"] or "").strip("^{} +")
        sort = MATRIX if r"\times" in power or match["product"] else VECTOR if power else NUMBER
        for symbol in filter(None, map(_symbol, re.findall(_NAME, match["names"]))):
            yield _kin(symbol, is_map=bool(match["map"])), sort


@lru_cache(maxsize=1024)
def _symbol(text: str) -> Symbol | None:
    found = Findings()
    pieces = [found.pieces.get(term.data) for term in _terms(text, found) if term.op == "var"]
    return next((piece for piece in pieces if isinstance(piece, Symbol)), None)
