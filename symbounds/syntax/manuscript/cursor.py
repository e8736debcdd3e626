"""A place in a manuscript's formula, from which a reading can be tried and its text kept as a piece."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from symbounds.errors import InputError
from symbounds.kernel.limits import TooLarge
from symbounds.kernel.statements import RELATIONS
from symbounds.kernel.terms import Term, substitute, var
from symbounds.syntax.cursor import BRACKETS
from symbounds.syntax.manuscript.markup import MAX_DEPTH
from symbounds.syntax.manuscript.pieces import Kind, Part, Piece, Pieces, Scope, Unread
from symbounds.syntax.manuscript.reach import ReachingReader
from symbounds.syntax.names import Vocabulary
from symbounds.syntax.printer import show
from symbounds.syntax.tokens import Token

T = TypeVar("T")

_SPELT_OUT = {"name", "number", "accent", "other", "prose", "function", "operator", "extreme", "numbers"}
_SPELT_OUT |= {"differential", "stop"}
_SELDOM_NUMBERS = {*"xuvwIWUV", "theta"}


@dataclass
class Findings:
    """What the readers of a link and of its hypotheses share."""

    pieces: Pieces = field(default_factory=dict)
    # How each letter is used somewhere: by itself, with an argument, or with a superscript that counts steps.
    alone: set[str] = field(default_factory=set)
    applied: set[str] = field(default_factory=set)
    stepped: set[str] = field(default_factory=set)
    mentions: Counter[str] = field(default_factory=Counter)
    has_round_mean: bool = False  # as E(X), where the brackets are the operator's
    times: set[str] = field(default_factory=set)  # the superscripts of iterates, as t in w^t
    numbers: set[str] = field(default_factory=set)  # alone in a hypothesis
    hypothetical: set[str] = field(default_factory=set)  # the keys of the pieces in hypotheses
    indices: set[str] = field(default_factory=set)
    norms: set[str] = field(default_factory=set)  # the subscripts that norms have
    guesses: set[str] = field(default_factory=set)  # sentences on the choice between two readings
    dotted: set[Term] = field(default_factory=set)  # products with \cdot, which may be inner products
    stretched: dict[str, Unread] = field(default_factory=dict)  # indexes that must be free nowhere


class PieceCursor(ReachingReader):
    def __init__(
        self,
        text: str,
        tokens: list[Token],
        source: int,
        is_hypothesis: bool,
        scope: Scope,
        words: Vocabulary,
        found: Findings,
    ) -> None:
        super().__init__(text, tokens, words, (), {})
        self.source, self.is_hypothesis, self.scope, self.found = source, is_hypothesis, scope, found
        self.summands = {}
        self.ever_indices = found.indices

    def error(self, message: str, token: Token | None = None) -> Unread:
        return Unread(message, self.source, (token or self.next).start)

    def ambiguous(self, token: Token, *readings: Term | str) -> InputError:
        def written(term: Term) -> str:
            keys = term.variables.intersection(self.found.pieces)
            return show(substitute(term, {key: var(self.found.pieces[key].latex) for key in keys})).replace(
                ", base(0)", ""
            )[:80]

        choices = "  or  ".join(r if isinstance(r, str) else written(r) for r in readings)
        advice = f"It may be  {choices}" if choices else "Brackets would show what belongs together."
        return self.error(f"This is ambiguous. {advice}", token)

    def missing_operand(self) -> InputError:
        return self.lacking() or super().missing_operand()

    def unexpected(self) -> InputError:
        return self.lacking() or super().unexpected()

    def lacking(self) -> InputError | None:
        if self.next.kind not in ("other", "numbers", "infty", "in", "mid", "top", "dots", "prose"):
            return None
        return self.error(f"The formula language has nothing for {self.written(self.next)}.")

    def close(self, opener: Token) -> None:
        if self.next.kind == "," or self.lacking() or self.next.kind in RELATIONS:
            what = "a set" if opener.kind == "{" else "a list or a condition"
            raise self.lacking() or self.error(f"These brackets hold {what}, which has no value.", opener)
        try:
            super().close(opener)
        except InputError:
            if any(self.tokens[place] is opener for place in self.partners):
                raise self.error(f"'{self.written(self.next)}' cannot be read in this place.") from None
            raise self.error(f"This '{self.written(opener)}' is not closed.", opener) from None

    def inside(self, token: Token) -> AbstractContextManager[None]:  # type: ignore[override]
        if len(self.open) > 2 * MAX_DEPTH:  # no InputError, which an attempt would pass over
            raise TooLarge(f"operators and brackets are nested more than {2 * MAX_DEPTH} deep")
        return super().inside(token)

    def attempt(self, start: int, end: int, rule: Callable[[], T]) -> T | None:
        """What `rule` makes of exactly these tokens, if anything. Either way they are passed."""
        self.index, depth, count = start, len(self.open), len(self.indices)
        try:
            result = rule()
        except InputError:
            result = None
            del self.open[depth:], self.indices[count:]
        result, self.index = result if self.index == end else None, end
        return result

    def bracket_end(self, opener: int) -> int:
        if opener not in self.partners:
            raise self.error(
                f"This '{self.written(self.tokens[opener])}' is not closed.", self.tokens[opener]
            )
        return self.partners[opener] + 1

    def kinds_in(self, opener: int) -> list[str]:
        """Of what stands in this bracket, and in no further one."""
        return [self.tokens[p].kind for p in self.outer(opener + 1, self.partners.get(opener, opener))]

    def opens_list(self, place: int) -> bool:
        separators = {",", "stop", "mid", "in", *RELATIONS}
        return self.tokens[place].kind in BRACKETS and not separators.isdisjoint(self.kinds_in(place))

    def holds_one_name(self, opener: int) -> bool:
        places = self.outer(opener + 1, self.partners.get(opener, opener))
        places = [place for place in places if self.tokens[place].kind != "accent"]
        kinds = [self.tokens[place].kind for place in places]
        return (
            kinds in (["name"], ["word"], ["number"]) or kinds == ["group"] and self.holds_one_name(places[0])
        )

    def spelling(self, start: int, end: int) -> str:
        """The same for two texts that differ only in spaces, sizes of brackets and braces around a letter."""
        return " ".join(self._spelt(start, end))

    def _spelt(self, start: int, end: int) -> Iterator[str]:
        needless = set[int]()
        for place in range(start, end):
            token = self.tokens[place]
            if token.kind == "group" and self.partners.get(place) == place + 2:
                needless |= {place, place + 2}
            if place in needless:
                continue
            if token.kind == "word":
                yield f"{token.text}.{self.face(place)}"
            elif token.kind in ("*", "star"):
                yield "*" if self.tokens[place - 1].kind in ("^", "group") else token.text
            elif token.kind in ("accent", "operator"):
                yield "\\" + token.text.removeprefix("wide").replace("overline", "bar")
            else:
                yield token.text if token.kind in _SPELT_OUT else token.kind

    def latex(self, start: int, end: int) -> str:
        text = ""
        for place, token in enumerate(self.tokens[start:end], start):
            written = self.text[token.start : token.end] or token.text
            is_spaced = self.text[token.start - 1 : token.start] == " " and token.start < token.end
            is_moved = token.start != self.tokens[place - 1].end and written[0].isalpha()
            text += " " * (is_spaced or is_moved) + written
        return text.strip()

    def place_of(self, start: int) -> dict[str, Any]:
        """The fields that every piece has, for the one that ends here."""
        return {
            "latex": self.latex(start, self.index),
            "source": self.source,
            "offset": self.tokens[start].start,
            "letters": self.letters(start, self.index),
        }

    def kept(self, start: int, piece: Piece) -> Term:
        key = self.spelling(start, self.index)
        self.found.pieces.setdefault(key, piece)
        self.found.hypothetical.update([key] * self.is_hypothesis)
        self.arguments[key] = self.free_letters(start, self.index)
        return var(key)

    def part(self, kind: Kind, start: int, *inside: Term | None, is_stated: bool = False) -> Term:
        """The part from `start` to here."""
        read = tuple(term for term in inside if term is not None)
        part = Part(
            kind=kind,
            inside=read,
            is_stated=is_stated and len(read) == len(inside),
            looks_plain=not read and self.looks_plain(start, self.index),
            **self.place_of(start),
        )
        return self.kept(start, part)

    def looks_plain(self, place: int, end: int) -> bool:
        """Whether nothing suggests a vector, outside scripts, bars, inner products and arguments."""
        if any(map(self.may_transpose, range(place, end))):
            return False
        while (place := self.past_scripts(place)) < end:
            token, following = self.tokens[place], self.past_scripts(place + 1)
            is_applied = token.kind in ("name", "word", "function") and self.tokens[following].kind == "("
            if token.kind in ("other", "prose") or token[:2] in (("accent", "grad"), ("accent", "bold")):
                return False
            if token.kind == "name" and token.text in _SELDOM_NUMBERS and not is_applied:
                return False
            if token.kind == "[" and "," in self.kinds_in(place):  # an interval, or a vector
                return False
            is_closed = token.kind in ("left|", "left‖", "⟨")
            place = self.after(following) if is_applied else self.after(place) if is_closed else place + 1
        return True

    def may_transpose(self, place: int) -> bool:
        """Whether a transpose stands here, or a superscript T that is no limit of a sum."""
        if self.tokens[place].kind == "top":
            return True
        caret = place - 1 - (self.tokens[place - 1].kind == "group")
        is_raised = self.tokens[place].text == "T" and self.tokens[caret].kind == "^"
        return is_raised and self.tokens[caret - 1].kind not in ("end group", "sum", "prod")
