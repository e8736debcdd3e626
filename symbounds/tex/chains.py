"""Joins the phrases of a display's rows into chains.

Two phrases are joined or parted only where the layout leaves no choice. Otherwise both are put in doubt.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from symbounds.tex.document import Problem
from symbounds.tex.items import LAYOUT, TABS, Item, Kind, awaits_operand
from symbounds.tex.phrases import PERHAPS, UNIVERSAL, Phrase, Row, restricts
from symbounds.tex.prose import words
from symbounds.tex.standard import IMPLICATIONS, commands
from symbounds.tex.tokens import SPACE, Token, spelled

_LIST = "It is one of a list, or stands beside other mathematics with no operator between them."
_ROWS = "It is not clear whether this row continues the one above."
_RIVALS = "It is not clear which formula of the row above this continues."
_DOTS = commands("vdots dots cdots ldots ddots vdotswithin shortvdotswithin")
_EQUIVALENCES = frozenset("⇔⟺") | commands("iff Leftrightarrow Longleftrightarrow")
_SUPPOSING = (":", r"\colon", "then")
_UNARY = ("-", "−", "+", r"\pm")


@dataclass(eq=False)
class Chain:
    """Sides with relations between them."""

    indent: tuple[int, bool]
    items: list[Item] = field(default_factory=list)
    has_relation: bool = False
    has_stop: bool = False
    is_conclusion: bool = False
    doubt: Problem | None = None  # of all its links
    provisos: list[str] = field(default_factory=list)
    endings: dict[str, set[int]] = field(default_factory=dict)  # the rows that a proviso ends
    rivals: list["Chain"] = field(default_factory=list)  # others in its row, which the next may continue

    @property
    def last(self) -> Item:
        return next(item for item in reversed(self.items) if item.kind not in LAYOUT and item.tokens)

    @property
    def is_unfinished(self) -> bool:
        return self.last.is_sign or awaits_operand(self.items)

    @property
    def text(self) -> str:
        return spelled(token for item in self.items for token in item.tokens)

    def add(self, phrase: Phrase) -> "Chain":
        self.items.append(Item(Kind.SPACE, [Token(SPACE, phrase.first.place)], phrase.first.row))
        self.items += [item for item in phrase.items if item.kind not in TABS]
        self.has_relation |= phrase.has_relation
        self.has_stop = False
        self.doubt = self.doubt or phrase.doubt
        return self

    def take_provisos(self, row: Row) -> None:
        for proviso in row.provisos:
            if proviso in row.endings and (proviso in self.endings or proviso not in self.provisos):
                self.endings.setdefault(proviso, set()).add(row.phrases[-1].last.row)
        self.provisos = list(dict.fromkeys(self.provisos + row.provisos))

    def provisos_at(self, rows: set[int]) -> list[str]:
        """A condition that ends another row may be that row's alone. A last `for all` is the chain's."""

        def holds(proviso: str) -> bool:
            ended = self.endings.get(proviso, rows)
            return bool(ended & rows or self.last.row in ended and UNIVERSAL.search(proviso))

        return [proviso if holds(proviso) else f"{PERHAPS} }} {proviso}" for proviso in self.provisos]

    def suspect(self, phrase: Phrase, message: str) -> None:
        """Puts its present side in doubt, because of the phrase."""
        self.items.append(Item(Kind.SPACE, (), phrase.first.row, Problem(phrase.first.place, message)))


def chains_of(rows: Sequence[Row], *, is_one_formula: bool) -> list[Chain]:
    joiner = _Joiner(is_one_formula)
    for row in rows:
        joiner.read(row)
    doubtful = [f"{PERHAPS} }} {proviso}" for row in rows for proviso in row.provisos][:1]
    for chain in joiner.chains:
        chain.provisos = chain.provisos or doubtful
    return joiner.chains


class _Joiner:
    def __init__(self, is_one_formula: bool) -> None:
        self.chains: list[Chain] = []
        self._is_one_formula = is_one_formula
        self._open: dict[int, Chain] = {}  # by column, those that the next row may continue
        self._unconnected = 0  # the index of the first chain after the last connective
        self._premise = ""  # with the \implies after it
        self._equivalence: Problem | None = None

    def read(self, row: Row) -> None:
        if not row.phrases:
            for chain in self._open.values():
                chain.provisos += row.provisos
            return
        are_dots = all(part.first.tokens[0].text in _DOTS and not part.has_relation for part in row.phrases)
        if are_dots and not any(chain.is_unfinished for chain in self._open.values()):
            self._open.clear()  # rows are left out here
            return
        current: Chain | None = None
        columns: dict[int, list[Chain]] = {}
        for phrase in row.phrases:
            if phrase.first.kind == Kind.CONNECTIVE:
                self._connect(phrase.first)
                current = None
                columns.clear()
                continue
            had_relation = current is not None and current.has_relation
            if above := self._above(phrase, current, columns):
                chain = self._below(above, phrase, row)
            else:
                chain = self._beside(current, phrase) if current else self._start(phrase)
            if chain is not current:
                columns.setdefault(phrase.column, []).append(chain)
            elif phrase.first.kind == Kind.RELATION and phrase.follows(Kind.COLUMN) and had_relation:
                columns[max(columns)].append(chain)  # the next row may continue either column
            current = chain
        if len(self._open) == 1:
            self._open.clear()
        for column, (*rivals, last) in columns.items():
            self._open[column] = last
            last.rivals, last.has_stop = [chain for chain in rivals if chain.has_relation], row.has_stop
            for chain in (*rivals, last):
                chain.take_provisos(row)

    def _above(self, phrase: Phrase, current: Chain | None, columns: dict[int, list[Chain]]) -> Chain | None:
        """The chain of an earlier row that the phrase stands under."""
        above = self._open.get(phrase.column)
        if current is None:
            return above or (next(iter(self._open.values())) if len(self._open) == 1 else None)
        return None if phrase.column in columns or above is current or current.last.is_sign else above

    def _connect(self, connective: Item) -> None:
        """What follows an implication or an equivalence is asserted under what precedes it, and only that."""
        problem = Problem(connective.place, f"It is one part of a statement with {connective.text}.")
        implies = any(token.text in IMPLICATIONS | _EQUIVALENCES for token in connective.tokens)
        for chain in self.chains[self._unconnected :]:
            if not chain.is_conclusion:
                chain.doubt = chain.doubt or problem
        if self._unconnected < len(self.chains):
            self._premise = f"{self.chains[-1].text} {connective.text}"
        is_assumed = implies and (
            self._premise or any(token.text in IMPLICATIONS for token in connective.tokens)
        )
        self._equivalence = None if is_assumed else problem
        self._unconnected = len(self.chains)
        self._open.clear()

    def _start(self, phrase: Phrase) -> Chain:
        chain = Chain(phrase.indent, doubt=self._equivalence)
        if self._premise:
            chain.is_conclusion, chain.provisos = True, [self._premise]
        self.chains.append(chain)
        return chain.add(phrase)

    def _start_in_doubt(self, chain: Chain, phrase: Phrase, message: str) -> Chain:
        chain.suspect(phrase, message)
        new = self._start(phrase)
        new.items.insert(0, chain.items[-1])
        return new

    def _beside(self, chain: Chain, phrase: Phrase) -> Chain:
        """The chain of a phrase that follows a gap or punctuation."""
        first = phrase.first
        are_formulas = chain.has_relation and phrase.has_relation and not chain.is_unfinished
        if first.kind == Kind.RELATION:
            return chain.add(phrase)
        if not phrase.follows(Kind.STOP):
            if chain.is_unfinished or first.is_sign and not (are_formulas and first.text in _UNARY):
                return chain.add(phrase)
            is_far = phrase.follows(Kind.COLUMN) or any(item.text == r"\qquad" for item in phrase.before)
            are_formulas &= not first.is_sign or is_far and first.text != "+"
        if not are_formulas:
            return self._start_in_doubt(chain, phrase, _LIST)
        if any(item.kind == Kind.STOP and words(item).strip(" ,") in _SUPPOSING for item in phrase.before):
            chain.doubt = Problem(first.place, "It may be the condition of the formula after it.")
            new = self._start(phrase)
            new.provisos.append(f"{PERHAPS} for }} {chain.text}")
            return new
        new = self._start(phrase)
        is_equation = any(item.text == "=" for item in phrase.items)
        if not (is_equation or phrase.follows_and) and restricts(phrase, chain.items):
            for either in (chain, new):  # in `f(t) < 1, t < T` the second may be a range
                either.provisos.append(f"{PERHAPS} for }} {new.text}")
        return new

    def _below(self, chain: Chain, phrase: Phrase, row: Row) -> Chain:
        """The chain of a phrase that starts a row or a column."""
        first, last = phrase.first, chain.last
        is_at_margin = row.has_tab and not phrase.indent[0]
        has_relation = any(part.has_relation for part in row.phrases if part.column == phrase.column)
        is_apart = chain.has_stop or phrase.follows(Kind.STOP)
        if last.text == first.text and first.is_sign:  # some authors repeat the sign
            if first.text == "-":
                chain.suspect(phrase, "The minus sign may be repeated from the row above.")
            else:
                while chain.items.pop() is not last:
                    pass
        elif first.kind == Kind.RELATION or chain.is_unfinished and not is_apart:
            pass
        elif first.kind == Kind.OPERATOR and not is_apart:
            may_start = first.text in _UNARY and (is_at_margin or has_relation and first.text != "+")
            if may_start and chain.has_relation and not self._is_one_formula:
                if is_at_margin and has_relation and first.text != "+":
                    return self._start(phrase)
                chain.suspect(phrase, _ROWS)
        else:
            is_level = not self._is_one_formula and (phrase.column > 0 or phrase.indent <= chain.indent)
            is_new = is_level and chain.has_relation and (has_relation or is_at_margin)
            if is_new or is_apart and (has_relation or not first.is_sign):
                return self._start(phrase)
            return self._start_in_doubt(chain, phrase, _ROWS)
        if chain.rivals and first.kind == Kind.RELATION:
            phrase.items[0] = first._replace(doubt=Problem(first.place, _RIVALS))
        elif chain.rivals and not last.is_sign:
            for rival in (chain, *chain.rivals):
                rival.suspect(phrase, _RIVALS)
        return chain.add(phrase)
