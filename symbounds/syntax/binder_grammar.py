"""The part of the grammar that binds names: ranges, conditions and quantifiers.

statement   = (condition | sum "exists" | "(" statement ")") ("for" quantifiers)?
condition   = conjunction ("or" conjunction)*
conjunction = ("(" condition ")" | sum (RELATION sum)+) ("and" conjunction)?
quantifiers = (range | "all" "integers"? NAME ("," NAME)*) ("," quantifiers)? ("where" condition)?
range       = NAME "=" end ".." end | NAME "in" ("[" | "(") end "," end ("]" | ")")
"""

from abc import abstractmethod
from collections.abc import Iterator
from functools import partial, reduce
from itertools import islice, pairwise
from typing import NamedTuple

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.ranges import is_finite
from symbounds.kernel.sorts import VECTOR, unmarked
from symbounds.kernel.statements import RELATIONS
from symbounds.kernel.terms import INFINITY, Term, call, fresh_name, var
from symbounds.syntax.advice import COMPARED, declare, takes_numbers
from symbounds.syntax.cursor import BRACKETS, Cursor
from symbounds.syntax.names import CONSTANTS, INFINITIES, OMEGA, USAGE, Vocabulary, alike, is_infinite
from symbounds.syntax.notation import RANDOM_WORDS
from symbounds.syntax.tokens import MAX_NESTING, Token

RANGE_USAGE = {
    "sum": "sum(term, i = 1..n) or sum(term, i, from, to)",
    "prod": "prod(term, i = 1..n) or prod(term, i, from, to)",
    "integral": "integral(term, x in [a, b]) or integral(term, x, a, b)",
    **{name: f"{name}(term, i = 1..n)" for name in ("max", "min")},
    **{name: f"{name}(term, x in [a, b]) or {name}(term, i = 1..oo)" for name in ("sup", "inf")},
}


class Range(NamedTuple):
    name: str
    integer: bool
    low: Term
    high: Term


def mean(body: Term) -> Term:
    return Term("mean", (body, INFINITY, INFINITY), OMEGA.data)


def surely(condition: Term) -> Term:
    """A condition on random variables holds at every outcome."""
    if OMEGA.data not in condition.variables:
        return condition
    return Term("all", (condition, INFINITY, INFINITY), OMEGA.data)


def _conjunction(conditions: list[Term], op: str = "and") -> Term:
    return reduce(lambda left, right: call(op, left, right), conditions)


def conjuncts(condition: Term) -> list[Term]:
    return [c for arg in condition.args for c in conjuncts(arg)] if condition.op == "and" else [condition]


class BinderGrammar(Cursor):
    vocabulary: Vocabulary
    bound: list[str]  # the names that are bound here, with their marks, innermost last

    @abstractmethod
    def atom(self) -> Term: ...

    def take_word(self, word: str) -> Token | None:
        return self.take("name") if self.next.text == word else None

    def outermost(self, start: int) -> Iterator[tuple[Token, Token]]:
        """The tokens from `start` that are in no further bracket, each with the next, until one closes."""
        depth = 0
        for token, following in pairwise(self.tokens[start:]):
            if depth == 0 and token.kind not in BRACKETS.values():
                yield token, following
            depth += (token.kind in BRACKETS) - (token.kind in BRACKETS.values())
            if depth > MAX_NESTING:  # now, since each level looks ahead like this
                raise self.too_deep(token)
            if depth < 0:
                return

    def statement(self) -> list[Term]:
        """Conditions that all hold. Among others, a quantified one stands in brackets."""
        start = self.index
        keyword = self.keyword_for(start)
        if keyword is not None:
            return [surely(self.quantified(keyword))]
        conditions: list[Term] = []
        while not conditions or self.take("and"):
            if self.opens_assertion(self.index):
                opener = self.tokens[self.index]
                self.index += 1
                with self.inside(opener):
                    conditions += self.statement()
                self.close(opener)
                continue
            first, condition = self.index, self.existence() or self.condition()
            has_or = any(token.text == "or" for token, _ in self.outermost(first))
            if has_or and (conditions or self.next.kind == "and"):
                raise self.error("Beside a quantifier, put the 'or' in brackets.")
            conditions += map(surely, conjuncts(condition))
        return conditions

    def keyword_for(self, start: int) -> Token | None:
        return next(
            (t for t, after in self.outermost(start) if t.text == "for" and after.kind == "name"), None
        )

    def opens_assertion(self, place: int) -> bool:
        return self.tokens[place].kind == "(" and bool(
            self.keyword_for(place + 1) or self.says_exists(place + 1)
        )

    def says_exists(self, start: int) -> bool:
        """Whether an operator with its bracket stands here, and then the word `exists`."""
        if self.tokens[start].text not in (*RANDOM_WORDS, *RANGE_USAGE):
            return False
        marks = list(islice(self.outermost(start), 3))
        if len(marks) < 3 or marks[1][0].kind not in BRACKETS:
            return False
        word, following = marks[2]
        return word.text == "exists" and following.text in ("", ")", "for")

    def quantified(self, keyword: Token) -> Term:
        start = self.index
        if keyword is self.next:
            raise self.error("Put the quantifier last, as in 'f(x) >= 0 for all x'.")
        # The names are written after the body, but must be known inside it.
        self.index = self.tokens.index(keyword) + 1
        ranges = self.quantifiers()
        guards = conjuncts(self.condition()) if self.take_word("where") else []
        if any(guard.op == "or" and not Context().defines(guard) for guard in guards):
            raise self.error("After 'where', each side of an 'or' must be defined everywhere.", keyword)
        if self.next.kind in RELATIONS and not guards:
            raise self.error("Put a condition after 'where', as in 'for all x where x > 0'.")
        end, self.index = self.index, start
        body = self.inner_quantifier() or self.existence() or self.condition()
        if self.next is not keyword:
            raise self.unexpected()
        self.index = end
        del self.bound[-len(ranges) :]
        for span in ranges:
            self.refuse_subscripts(span, body, keyword)
        for name, integer, low, high in reversed(ranges):
            body, guards = Term("all_integers" if integer else "all", (body, low, high, *guards), name), []
        return body

    def inner_quantifier(self) -> Term | None:
        """The bracket in `(... for j = 1..i) for i = 1..n`."""
        opener = self.next
        keyword = self.keyword_for(self.index + 1) if opener.kind == "(" else None
        if keyword is None:
            return None
        self.index += 1
        with self.inside(opener):
            body = self.quantified(keyword)
        self.close(opener)
        return body

    def existence(self) -> Term | None:
        """`E[X] exists`, as a proof that leans on it prints it."""
        if not self.says_exists(self.index):
            return None
        start, term = self.next, self.atom()
        binder = term.args[0] if term.op == "neg" else term
        if binder.op not in BINDERS or is_finite(binder) or not self.take_word("exists"):
            raise self.error(
                "Only an expectation, a series, an integral or a supremum is said to exist.", start
            )
        return Term("exists", (binder, INFINITY, INFINITY), fresh_name("i", binder.variables))

    def quantifiers(self) -> list[Range]:
        ranges: list[Range] = []
        after_all = are_integers = False
        while not ranges or self.take(","):
            if self.next.text == "all" and self.tokens[self.index + 1].kind == "name":
                after_all, following = bool(self.take("name")), self.tokens[self.index + 1]
                is_word = following.kind == "name" and following.text not in ("in", "where")
                are_integers = is_word and bool(self.take_word("integers") or self.take_word("integer"))
            following = self.tokens[min(self.index + 1, len(self.tokens) - 1)]
            if after_all and following.kind != "=" and following.text != "in":
                name, declared = self.bound_name(), self.vocabulary.declared
                if name in declared.random or name in declared.functions:
                    raise self.error(
                        f"'for all' runs over numbers or vectors, and '{name}' is neither.", self.last
                    )
                is_integer = are_integers or name in declared.integers
                ranges.append(
                    Range(name if is_integer else declared.marked(name), is_integer, INFINITY, INFINITY)
                )
            else:
                ranges.append(self.range("Write 'for i = 1..n', 'for x in [a, b]' or 'for all x'."))
                self.refuse_declared(ranges[-1])
            self.bound.append(ranges[-1].name)
        return ranges

    def refuse_declared(self, span: Range) -> None:
        name, declared = span.name, self.vocabulary.declared
        if not span.integer and (name in declared.integers or name in declared.vectors):
            raise self.error(
                f"An interval is of real numbers, but '{name}' is declared otherwise. "
                f"Write '{name} = a..b' or 'all {name} where ...', or use another name.",
                self.last,
            )

    def refuse_subscripts(self, span: Range, body: Term, token: Token) -> None:
        """a_i is one name, and would not change with i."""
        for name in sorted(map(unmarked, body.variables)) if span.integer else ():
            stem, _, subscript = name.rpartition("_")
            if stem and subscript == span.name:
                raise self.error(
                    f"'{name}' is one name, and does not depend on {subscript}. "
                    f"For a sequence write {stem}({subscript}), with {declare('functions', stem)}.",
                    token,
                )

    def bound_name(self) -> str:
        token = self.take("name")
        if token is None:
            raise self.error("Expected the name of a variable.")
        if token.text in CONSTANTS or token.text in USAGE or "." in token.text:
            raise self.error(f"'{token.text}' cannot be an index.", token)
        return token.text

    def range(self, misuse: str) -> Range:
        name = self.bound_name()
        if self.take("="):
            low = self.range_end(-1, integer=True)
            if not self.take(".."):
                raise self.error(misuse)
            return Range(name, True, low, self.range_end(1, integer=True))
        opener = self.take("[", "(") if self.take_word("in") else None
        if opener is None:
            raise self.error(misuse)
        with self.inside(opener):
            low = self.range_end(-1, integer=False)
            high = self.range_end(1, integer=False) if self.take(",") else None
        closer = self.take("]", ")")
        if high is None or closer is None:
            raise self.error(misuse)
        is_open = opener.kind == "(", closer.kind == ")"
        low, high = [call("open", e) if o and e is not INFINITY else e for e, o in zip((low, high), is_open)]
        return Range(name, False, low, high)

    def range_end(self, side: int, *, integer: bool) -> Term:
        start, end = self.next, self.end(side)
        if not INFINITIES.isdisjoint(end.variables.difference(self.bound)):
            raise self.error("Infinity stands alone at the end of a range.", start)
        if integer and end.op == "num" and end.data.q != 1:
            raise self.error("The ends of i = a..b are integers. For real numbers, write x in [a, b].", start)
        return end

    def end(self, side: int) -> Term:
        """The lower or upper end of a range."""
        start, term = self.next, self.sum()
        if term.sort == VECTOR:
            raise self.error("The end of a range is a number, not a vector.", start)
        if not is_infinite(term) or not term.variables.isdisjoint(self.bound):
            return term
        if term is not (var(*term.variables) if side > 0 else -var(*term.variables)):
            raise self.error("A range runs upward: from -oo, or to oo.", start)
        return INFINITY

    def has_range_ahead(self) -> bool:
        """Whether the call that opens here has a range, as max(t, i = 1..n) does and max(a, b) does not."""
        comma = next((t for t, _ in self.outermost(self.index + 1) if t.kind == ","), None)
        if self.next.kind not in BRACKETS or comma is None:
            return False
        name, *rest = self.tokens[self.tokens.index(comma, self.index) + 1 :][:2]
        return name.kind == "name" and rest[0].text in ("=", "in")

    def binder(self, token: Token) -> Term:
        word, misuse = token.text, f"'{token.text}' is used as {RANGE_USAGE[token.text]}."
        has_range, opener = self.has_range_ahead(), self.take(*BRACKETS)
        index = next((after for t, after in self.outermost(self.index) if t.kind == ","), None)
        if opener is None or index is None or index.kind != "name":
            raise self.error(misuse, token)
        with self.inside(opener):
            self.bound.append(index.text)
            body = self.sum()
            self.bound.pop()
            if not self.take(","):
                raise self.error(misuse)
            span = self.range(misuse) if has_range else self.listed_range(word, misuse)
        self.close(opener)
        if has_range:
            self.refuse_subscripts(span, body, token)
            if word != "integral":
                self.refuse_declared(span)
        with self.sorts_checked(token, takes_numbers(word)):
            return self.over(token, body, span, misuse)

    def listed_range(self, word: str, misuse: str) -> Range:
        name = self.bound_name()
        # In this form a sum has always let `oo + 1` be a variable's successor.
        end = partial(self.range_end, integer=False) if word == "integral" else self.end
        ends = [end(side) for side in (-1, 1) if self.take(",")]
        if len(ends) != 2 or self.next.kind == "," or word in ("sup", "inf"):
            raise self.error(misuse)
        return Range(name, word != "integral", *ends)

    def over(self, token: Token, body: Term, span: Range, misuse: str) -> Term:
        word, (name, integer, low, high) = token.text, span
        endless = INFINITY in (low, high)
        if word in ("sup", "inf", "max", "min"):
            if word in ("max", "min") and (endless or not integer):
                wider = "sup" if word == "max" else "inf"
                raise self.error(
                    f"'{word}' takes finitely many integers. Over this range, write {wider}.", token
                )
            op, is_least = "sup_integers" if integer else "sup", word in ("inf", "min")
            return -Term(op, (-body, low, high), name) if is_least else Term(op, (body, low, high), name)
        if integer == (word == "integral"):
            raise self.error(misuse, token)
        if word == "integral":  # its ends do not count
            return Term(word, (body, *[e.args[0] if e.op == "open" else e for e in (low, high)]), name)
        if endless and (word == "prod" or low is INFINITY):
            what = "A product to infinity" if word == "prod" else "A sum from -oo"
            raise self.error(f"{what} is not in the language.", token)
        return Term("series" if endless else word, (body, low, high), name)

    def condition(self) -> Term:
        alternatives = [self.conjunction()]
        while self.take_word("or"):
            alternatives.append(self.conjunction())
        return _conjunction(alternatives, "or")

    def conjunction(self) -> Term:
        parts: list[Term] = []
        while not parts or self.next.kind == "and" and not self.opens_assertion(self.index + 1):
            if parts:
                self.take("and")
            parts += conjuncts(self.grouped_condition()) if self.opens_condition(self.index) else self.links()
        return _conjunction(parts)

    def links(self) -> list[Term]:
        start, chain = self.next, self.chain(self.sum())
        if not chain and (
            self.next.kind in ("end", "and", *BRACKETS.values()) or self.next.text in ("or", "for")
        ):
            raise self.error("Expected a relation: <, <=, >, >=, = or !=.")
        if not chain:
            raise self.unexpected()
        with self.sorts_checked(start, COMPARED):
            return [call(op, *alike([left, right])) for left, op, right in chain]

    def opens_condition(self, place: int) -> bool:
        if self.tokens[place].kind not in BRACKETS:
            return False
        return self.opens_condition(place + 1) or any(
            t.kind in RELATIONS for t, _ in self.outermost(place + 1)
        )

    def grouped_condition(self) -> Term:
        opener = self.take(*BRACKETS)
        if opener is None:
            raise self.error("Expected a condition in brackets.")
        with self.inside(opener):
            condition = self.condition()
        if self.next.kind == ",":
            raise self.error("Join conditions with 'and' or 'or'.")
        self.close(opener)
        return condition
