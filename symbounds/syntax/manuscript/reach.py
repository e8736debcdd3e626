r"""How far an operator with no brackets reaches.

\sup_f A(f) + c ends before the c, but \sup_f A(f) - B(f) takes in all that mentions the f.
"""

from collections.abc import Iterable
from typing import NamedTuple

from symbounds.kernel.statements import RELATIONS
from symbounds.syntax.cursor import CLOSERS
from symbounds.syntax.latex_cursor import BIG_OPERATORS, NAME_STARTS
from symbounds.syntax.latex_reader import LatexReader

_STOPS = {*RELATIONS, *CLOSERS.values(), ",", "stop", "mid", "in", "and", "or", "over", "choose"}
_STOPS |= {"differential", "end"}
_BOUNDS = {
    "in",
    "=",
    "sim",
    "to",
    "rightarrow",
    "downarrow",
    "uparrow",
    "subset",
    "subseteq",
    ":",
    "colon",
    "!=",
}


class Summand(NamedTuple):
    end: int
    free: frozenset[str]
    bound: frozenset[str]  # by its operators that stand in no bracket


class ReachingReader(LatexReader):
    summands: dict[int, Summand]

    def script_end(self, start: int) -> int:
        while self.tokens[start].kind == "accent":
            start += 1
        return self.after(start)

    def past_scripts(self, place: int) -> int:
        while (kind := self.tokens[place].kind) in ("^", "_", "prime"):
            place = place + 1 if kind == "prime" else self.script_end(place + 1)
        return place

    def outer(self, start: int, end: int) -> list[int]:
        """The places from `start` to `end` that are in no further bracket or script."""
        places = []
        while (start := self.past_scripts(start)) < end:
            places.append(start)
            start = self.after(start) if self.tokens[start].kind != "end" else end
        return places

    def letters(self, start: int, end: int) -> frozenset[str]:
        return frozenset(token.text for token in self.tokens[start:end] if token.kind in ("name", "word"))

    def bound_by(self, operator: int) -> frozenset[str]:
        r"""The letters that an operator's subscript may bind: x in x \in A, and i in 1 \le i \le n."""
        place = operator + 1
        if self.tokens[place].kind == "^":
            place = self.script_end(place + 1)
        if self.tokens[place].kind != "_" or self.tokens[operator][:2] == ("operator", "ind"):
            return frozenset()
        start, end = place + 1, self.script_end(place + 1)
        while self.tokens[start].kind == "group" or self.tokens[start].text == "substack":
            start += 1
        bound, is_naming = set[str](), True
        for place in self.outer(start, end):
            token = self.tokens[place]
            if token.kind in _BOUNDS or token.kind == "other" and token.text in _BOUNDS:
                is_naming = False
            elif token.kind in RELATIONS:
                is_naming = any(self.tokens[p].kind in RELATIONS for p in self.outer(place + 1, end))
                is_pair = token.kind == "<" and self.tokens[place + 1].text == "j"
                is_naming = is_naming or is_pair or not bound
            elif token.kind == "," and self.tokens[place + 1].kind not in ("dots", "number"):
                is_naming = self.tokens[place - 1].kind != "dots" or is_naming
            elif is_naming:
                bound |= self.letters(place, self.after(place))
        return frozenset(bound)

    def free_letters(self, start: int, end: int) -> frozenset[str]:
        """Those that no operator here binds."""
        free: set[str] = set()
        bound: set[str] = set()
        while start < end:
            token = self.tokens[start]
            if token.kind in BIG_OPERATORS or token.text in ("cup", "cap", "bigcup", "bigcap"):
                bound |= self.bound_by(start)
            if token.kind in ("name", "word") and token.text not in bound:
                free.add(token.text)
            if start in self.partners:
                free |= self.free_letters(start + 1, self.partners[start]) - bound
            start = self.partners.get(start, start) + 1
        return frozenset(free)

    def term_end(self, place: int) -> int:
        """The place of the first sign from `place` on that adds or subtracts, or of whatever ends the sum."""
        is_operand_due = True
        while (kind := self.tokens[place].kind) not in _STOPS and (is_operand_due or kind not in ("+", "-")):
            is_operand_due = kind in ("+", "-", "*", "/", "function", *BIG_OPERATORS)
            place = self.past_scripts(self.after(place))
        return place

    def summand(self, start: int) -> Summand:
        if start not in self.summands:
            end = self.term_end(start)
            operators = [place for place in self.outer(start, end) if self.is_open_ended(place)]
            bound = frozenset[str]().union(*map(self.bound_by, operators))
            self.summands[start] = Summand(end, self.free_letters(start, end), bound)
        return self.summands[start]

    def is_open_ended(self, place: int) -> bool:
        """Whether an operator stands here that no bracket of its own closes."""
        token = self.tokens[place]
        if token.kind == "operator":
            return token.text == "E" and self.tokens[self.past_scripts(place + 1)].kind not in ("[", "(", "{")
        return token.kind in BIG_OPERATORS

    def reach(self, operator: int) -> list[Summand]:
        """The summands that the operator takes in, from its own on."""
        found = [self.summand(operator)]
        bound, count = set(found[0].bound), 1
        if not bound and self.tokens[operator].kind != "operator":  # as in \sup f - g
            bound = set(found[0].free)
        while bound and self.tokens[found[-1].end].kind in ("+", "-"):
            following = self.summand(found[-1].end + 1)
            if not found[0].bound and self.tokens[found[-1].end + 1].kind in BIG_OPERATORS:
                break  # as in \sup f - \inf f
            found.append(following)
            if alike(bound, following.free):
                bound, count = bound | following.bound, len(found)
            else:
                bound -= following.bound
        return found[:count]

    def name_places(self) -> list[tuple[int, int]]:
        """Where each name starts, and where it ends with its scripts."""
        found, place = [], 0
        while (token := self.tokens[place]).kind != "end":
            if token.kind in NAME_STARTS:
                end = self.script_end(place)
                is_argument = self.tokens[place - 1].kind in ("^", "_", "sqrt")
                found.append((place, end if is_argument else self.past_scripts(end)))
                place = end
            else:
                place += 1
        return found


def alike(bound: Iterable[str], free: frozenset[str]) -> bool:
    r"""A matrix U binds its rows u_j too."""
    return any(letter in free or letter.lower() in free for letter in bound)
