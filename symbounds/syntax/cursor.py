"""What the readers of formulas and of LaTeX share: a place in the tokens, and the grammar above products."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from symbounds.errors import InputError
from symbounds.kernel.limits import TooLarge
from symbounds.kernel.sorts import IllSorted
from symbounds.kernel.statements import RELATIONS, Relation
from symbounds.kernel.terms import ZERO, Term, add, call
from symbounds.syntax.advice import ADDED, takes_numbers
from symbounds.syntax.names import alike, within_size
from symbounds.syntax.tokens import MAX_NESTING, Token, ambiguity, error_at

T = TypeVar("T")

BRACKETS = {"(": ")", "[": "]", "{": "}"}
# These are LaTeX's alone. A group is the braces that it does not print.
_LATEX_CLOSERS = {"left|": "right|", "left‖": "right‖", "⟨": "⟩", "group": "end group"}
CLOSERS = {**BRACKETS, "⌊": "⌋", "⌈": "⌉", "|": "|", **_LATEX_CLOSERS}
_BRACKET_FUNCTIONS = {"⌊": "floor", "⌈": "ceil", "|": "abs", "left|": "abs"}


class Cursor(ABC):
    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text, self.tokens = text, tokens
        self.index = 0
        self.open: list[str] = []  # what the reader is inside, innermost last

    @abstractmethod
    def product(self) -> Term: ...

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    @property
    def last(self) -> Token:
        return self.tokens[self.index - 1]

    def take(self, *kinds: str) -> Token | None:
        if self.next.kind not in kinds:
            return None
        self.index += 1
        return self.last

    def since(self, token: Token) -> str:
        return self.text[token.start : self.last.end]

    def written(self, token: Token) -> str:
        return self.text[token.start : token.end][:40]

    def error(self, message: str, token: Token | None = None) -> InputError:
        return error_at(self.text, (token or self.next).start, message)

    def too_deep(self, token: Token) -> InputError:
        return self.error(f"The formula is nested more deeply than the limit of {MAX_NESTING}.", token)

    @contextmanager
    def inside(self, token: Token) -> Iterator[None]:
        if len(self.open) == MAX_NESTING:
            raise self.too_deep(token)
        self.open.append(token.kind)
        yield
        self.open.pop()

    @contextmanager
    def sorts_checked(self, token: Token, message: str) -> Iterator[None]:
        """Says what is wrong, and where, if the term that is made inside mixes up vectors and numbers."""
        try:
            yield
        except IllSorted:
            raise self.error(message, token) from None

    def whole(self, rule: Callable[[], T]) -> T:
        if self.next.kind == "end":
            raise InputError("The formula is empty.")
        try:
            result = rule()
        except TooLarge as error:
            raise self.error(f"Past the limit: {error}.", self.last) from None
        if self.next.kind != "end":
            raise self.unexpected()
        return result

    def unexpected(self) -> InputError:
        token = self.next
        if token.kind == ",":
            self.refuse_comma_in_number(self.index)
            return self.error("Unexpected ','. Give one formula, or one chain of relations, at a time.")
        if token.kind in RELATIONS:
            return self.error(f"Expected a value, but '{self.written(token)}' makes this a relation.")
        if token.kind in CLOSERS.values():
            return self.error(f"This '{self.written(token)}' closes nothing.")
        return self.error(f"Unexpected '{self.written(token)}'.")

    def missing_operand(self) -> InputError:
        found = "the formula ends" if self.next.kind == "end" else f"found '{self.written(self.next)}'"
        return self.error(f"Expected a number, a name or a bracket, but {found}.")

    def refuse_comma_in_number(self, comma: int) -> None:
        before, at, after = self.tokens[comma - 1 : comma + 2]
        if (
            before.text.isdigit()
            and after.kind == "number"
            and after.start - before.end == len(self.written(at))
        ):
            readings = [f"{before.text}.{after.text}"] * ("." not in after.text)
            if re.match(r"\d{3}(?!\d)", after.text):
                readings.insert(0, before.text + after.text)
            if len(readings) == 2:
                raise ambiguity(self.text, at.start, *readings)
            if readings:
                raise self.error(f"A number cannot hold a comma. Write {readings[0]}", at)

    def chain(self, left: Term) -> list[Relation]:
        links = []
        while relation := self.take(*RELATIONS):
            links.append(Relation(left, relation.kind, left := self.sum()))
        return links

    def sum(self) -> Term:
        terms = [self.signed(self.product)]
        while sign := self.take("+", "-"):
            self.add_summand(terms, sign)
            if terms[-1].sort != terms[0].sort and len({t.sort for t in terms if t is not ZERO}) > 1:
                raise self.error(ADDED, sign)
        return within_size(add(*alike(terms)))

    def add_summand(self, terms: list[Term], sign: Token) -> None:
        term = self.signed(self.product)
        terms.append(-term if sign.kind == "-" else term)

    def signed(self, rule: Callable[[], Term]) -> Term:
        sign = self.take("+", "-")
        if sign is None:
            return rule()
        with self.inside(sign):
            term = self.signed(rule)
        return -term if sign.kind == "-" else term

    def factorial(self, term: Term) -> Term:
        if self.next.kind == "!":
            raise self.error("There is no double factorial. For a factorial's factorial, write (n!)!.")
        with self.sorts_checked(self.last, takes_numbers("!")):
            return call("factorial", term)

    def bracketed(self, opener: Token) -> Term:
        with self.inside(opener):
            term = self.sum()
        self.close(opener)
        if opener.kind not in _BRACKET_FUNCTIONS:
            return term
        with self.sorts_checked(opener, takes_numbers(_BRACKET_FUNCTIONS[opener.kind])):
            return call(_BRACKET_FUNCTIONS[opener.kind], term)

    def listed(self, opener: Token, *, single: bool = False) -> list[Term]:
        """A function's arguments, up to the bracket that closes `opener`."""
        with self.inside(opener):
            arguments, commas = [self.sum()], []
            while self.take(","):
                commas.append(self.index - 1)
                arguments.append(self.sum())
        self.close(opener)
        # In max(x, 1,500) or max(1,000) the comma is part of a number; in binomial(10,100) it is not.
        spaced = any(self.tokens[comma].end < self.tokens[comma + 1].start for comma in commas)
        for comma in commas:
            after = self.tokens[comma + 1].text
            if single or re.fullmatch(r"\d{3}", after) and (spaced or after[0] == "0"):
                self.refuse_comma_in_number(comma)
        if single and commas:
            raise self.error("This function takes one argument.", self.tokens[commas[0]])
        return arguments

    def close(self, opener: Token) -> None:
        if self.take(CLOSERS[opener.kind]):
            return
        if self.next.kind == "end":
            raise self.error(f"This '{self.written(opener)}' is never closed.", opener)
        if self.next.kind == ",":
            self.refuse_comma_in_number(self.index)
        raise self.error(f"The '{self.written(opener)}' of column {opener.start + 1} should be closed here.")

    def bar_opens(self, starts: Sequence[Token]) -> bool:
        """Whether a `|` after an operand opens a pair. `starts` began the adjacent factors before it."""
        if [kind for kind in self.open if kind in CLOSERS][-1:] == ["|"]:
            return False
        if starts and starts[-1].kind != "|" and any(start.kind == "|" for start in starts):
            raise self.error(
                "These bars can be paired in two ways. Put * between factors, or write abs(...)."
            )
        return True
