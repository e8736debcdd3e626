"""Tokens to terms, by recursive descent. Nothing is simplified, and nothing ambiguous is guessed.

sum       = signed (("+" | "-") signed)*
signed    = ("+" | "-")* product
product   = power (("*" | "/")? power)*
power     = atom ("!" | SUPERSCRIPT)* ("^" ("+" | "-")* power)?
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from symbounds.errors import InputError, suggestion
from symbounds.kernel.binders import ITERATED
from symbounds.kernel.sorts import VECTOR, IllSorted, unmarked
from symbounds.kernel.statements import RELATIONS, Relation, asserted, sides
from symbounds.kernel.terms import Term, call, mul, var
from symbounds.syntax import advice
from symbounds.syntax.advice import declare
from symbounds.syntax.binder_grammar import RANGE_USAGE, BinderGrammar, mean
from symbounds.syntax.cursor import BRACKETS, CLOSERS
from symbounds.syntax.names import (
    CONSTANTS,
    ONE_ARGUMENT,
    OTHER_SPELLINGS,
    USAGE,
    Vocabulary,
    as_vector,
    catalogue,
    check_printable,
    logarithm,
)
from symbounds.syntax.notation import OPERATOR_WORDS, RANDOM_WORDS
from symbounds.syntax.numerals import read_decimal
from symbounds.syntax.spellings import Spellings
from symbounds.syntax.tokens import ORDERS, Token, ambiguity, tokenize

_OPERAND_STARTS = {"name", "number", "fraction", "√", *CLOSERS}
# Read as factors, these would silently change a claim's meaning.
_PROSE = {"or", "not", "if", "iff", "then", "for", "given", "where", "when", "implies", "in", "is", "mod"}
_ONE_ORDER = "A claim with <~ compares two formulas, and is no hypothesis and no part of a chain."
_BIG_O = "O(...) ends an equation, as in A = O(B) or A = G + O(B). For a product, write O*(...)."
_OPERATORS = re.compile(r"(?:[EP𝔼ℙ𝐄𝐏𝖤𝖯𝕍]|Pr|Prob|Var|Cov)(?:_\w+)?")


def parse_term(text: str, vocabulary: Vocabulary, bound: Iterable[str] = ()) -> Term:
    """`bound` names variables that hide definitions of the same name."""
    parser = _Parser(text, vocabulary, bound)
    term = parser.whole(parser.sum)
    if vocabulary.definitions:
        check_printable(term)
    return term


def parse_relations(text: str, vocabulary: Vocabulary) -> tuple[Relation, ...]:
    parser = _Parser(text, vocabulary, ())
    links = tuple([link for condition in parser.whole(parser.statement) for link in asserted(condition)])
    if vocabulary.definitions:
        check_printable(*sides(links))
    return links


def parse_order(text: str, vocabulary: Vocabulary) -> tuple[Term, Term] | None:
    """The sides of A <~ B, B >~ A or A = O(B); None for other text. A = G + O(B) is about A - G."""
    if "O" not in text and not any(sign in text for sign in ORDERS):
        return None
    parser = _Parser(text, vocabulary, ())
    parser.spell_out_big_o()
    if not any(token.kind in ORDERS for token in parser.tokens):
        return None
    left, right = parser.whole(parser.order)
    if vocabulary.definitions:
        check_printable(left, right)
    return left, right


def _advice(name: str, vocabulary: Vocabulary) -> str:
    product = f"For a product, write {name}*(...)."
    if not _OPERATORS.fullmatch(name):
        indexed = f"{name}(i) with {declare('functions', name)}"
        return f"{product} For one of several numbers, write {name}_1, or {indexed}."
    if name not in RANDOM_WORDS:
        return f"{advice.PROBABILITY} {product}"
    if vocabulary.declared.random:
        return f"It is an operator only before a bracket, and if nothing else is called {name}. {product}"
    return f"No variable is declared random. A claim names them, as in {declare('random', 'X')}. {product}"


def _is_applied(name: Token, following: Token) -> bool:
    """Whether the name is written like a function or an operator: f(x), a[i], E [X] or E|X|."""
    if _OPERATORS.fullmatch(name.text):
        return following.kind in BRACKETS or following.kind == "|" and name.end == following.start
    return following.kind == "(" or following.kind in BRACKETS and name.end == following.start


class _Parser(BinderGrammar):
    def __init__(self, text: str, vocabulary: Vocabulary, bound: Iterable[str]) -> None:
        super().__init__(text, tokenize(text))
        self.vocabulary, self.bound = vocabulary, list(bound)
        self.spellings = vocabulary.spellings or Spellings()
        # A name that stands alone somewhere is no function, so p(1-p) is a product.
        self.standing_alone = {
            token.text for token, following in pairwise(self.tokens) if not _is_applied(token, following)
        }

    def spell_out_big_o(self) -> None:
        """Make a closing `= O(B)` read as `<~ (B)`, unless O is the user's own variable or function."""
        marks = [token for token, _ in self.outermost(0)]
        kinds = [token.text if token.text == "O" else token.kind for token in marks]
        if "O" in self.standing_alone or self.vocabulary.has("O") or "O" not in kinds:
            return
        place = self.tokens.index(marks[kinds.index("O")])
        before, opener = self.tokens[place - 1], self.tokens[place + 1]
        if opener.kind != "(":
            return
        relations = [kind for kind in kinds if kind in (*RELATIONS, *ORDERS)]
        is_last = [
            kind for kind in kinds[kinds.index("O") + 1 :] if kind not in ("(", ")", "end")
        ] == [] and kinds[kinds.index("O") :].count("(") <= 1
        if relations != ["="] or before.kind not in ("=", "+", "-") or not is_last:
            raise self.error(_BIG_O, self.tokens[place])
        self.tokens[place - 1 : place + 1] = [before._replace(kind="<~", text="O")]

    def order(self) -> tuple[Term, Term]:
        start, left = self.next, self.sum()
        if self.next.kind == "=" and any(token.kind == "<~" and token.text == "O" for token in self.tokens):
            self.take("=")
            with self.sorts_checked(start, advice.ADDED):
                left = left - self.sum()
        sign = self.take(*ORDERS)
        right = self.sum() if sign else left
        if sign is None or self.next.kind in (*RELATIONS, "and"):
            raise self.error(_ONE_ORDER) if self.next.kind in (*RELATIONS, "and") else self.unexpected()
        if VECTOR in (left.sort, right.sort):
            raise self.error(advice.takes_numbers("<~"), start)
        return (left, right) if sign.kind == "<~" else (right, left)

    def product(self) -> Term:
        first = self.next
        factors, starts = [self.power()], [first]
        while True:
            if self.take("*"):
                starts = [self.next]
                factors.append(self.signed(self.power))
            elif self.take("/"):
                starts, numerator = [self.next], self.since(first)
                with self.sorts_checked(starts[0], "A vector cannot be a divisor."):
                    factors.append(call("inv", self.signed(self.power)))
                if self.adjacent_factor():
                    divisor = self.since(starts[0])
                    if re.fullmatch(r"d/d\w", numerator + divisor) and self.vocabulary.declared.unknowns:
                        raise self.error(advice.DERIVATIVES, first)
                    raise self.ambiguous(f"{numerator}({divisor}*", ")", f"({numerator}{divisor})*")
            elif self.adjacent_factor(starts):
                starts.append(self.next)
                factors.append(self.power())
            elif len(factors) == 1:
                return factors[0]
            else:
                with self.sorts_checked(first, advice.MULTIPLIED):
                    return mul(*factors)

    def adjacent_factor(self, starts: Sequence[Token] = ()) -> bool:
        """Whether a factor follows with no operator before it."""
        token = self.next
        if token.kind == "|":
            return self.bar_opens(starts)
        if token.kind in ("number", "fraction"):
            raise self.error("An operator is missing before this number.")
        return token.kind in _OPERAND_STARTS and token.text not in _PROSE

    def unexpected(self) -> InputError:
        if self.next.kind in ORDERS:
            return self.error(_ONE_ORDER)
        if self.next.text in _PROSE:
            return self.error(
                f"'{self.next.text}' is not part of a formula here. Hypotheses are given separately."
            )
        return super().unexpected()

    def ambiguous(self, joined: str, closer: str, apart: str) -> InputError:
        """The next factor may belong to what came before it, or stand apart."""
        start = self.next
        self.power()
        factor = self.since(start)
        return ambiguity(self.text, start.start, joined + factor + closer, apart + factor)

    def power(self) -> Term:
        first = self.next
        base = self.atom()
        while mark := self.take("!", "raised"):
            with self.sorts_checked(mark, advice.RAISED):
                base = base ** self.pasted(mark) if mark.kind == "raised" else self.factorial(base)
        caret = self.take("^")
        if caret is None:
            return base
        head, start = self.since(first), self.next
        with self.inside(caret):
            exponent = self.signed(self.power)
        if VECTOR in (base.sort, exponent.sort):
            raise self.error(advice.RAISED, caret)
        touching = self.last.end == self.next.start and self.last.kind in ("number", "name")
        if touching and self.adjacent_factor():
            raise self.ambiguous(f"{head}({self.since(start)}*", ")", f"{self.since(first)}*")
        return base**exponent

    def pasted(self, token: Token) -> Term:
        """A superscript or a one-character fraction."""
        try:
            return parse_term(token.text, self.vocabulary, self.bound)
        except InputError:
            raise self.error("Cannot read this exponent. Write it with ^.", token) from None

    def atom(self) -> Term:
        token = self.take(*_OPERAND_STARTS)
        if token is None:
            raise self.missing_operand()
        if token.kind == "number":
            return read_decimal(token.text)
        if token.kind == "fraction":
            return self.pasted(token)
        if token.kind == "name":
            try:
                return self.named(token)
            except IllSorted:
                raise self.error(advice.takes_numbers(token.text), token) from None
        if token.kind == "√":
            with self.sorts_checked(token, advice.takes_numbers("sqrt")):
                return call("sqrt", *self.arguments(token))
        return self.bracketed(token)

    def named(self, token: Token) -> Term:
        name, vocabulary = token.text, self.vocabulary
        try:
            self.spellings.note(name, self.text[token.start : token.end])
        except InputError as error:
            raise self.error(str(error), token) from None
        if self.next.kind == "[" and self.is_index_ahead() and not self.is_operator(name):
            if vocabulary.declared.has_unknown(name):
                raise self.error(f"A name takes no [...]. Write {name}(...).", token)
            raise self.error(f"A name takes no [...]. {_advice(name, vocabulary)}", token)
        if bound := next((other for other in reversed(self.bound) if unmarked(other) == name), None):
            if self.next.kind == "(" and vocabulary.declared.has_unknown(name):
                raise self.error(
                    f"Here '{name}' is the bound variable, and takes no arguments. Rename it.", token
                )
            return var(bound)
        if vocabulary.has(name) and vocabulary.declared.has_unknown(name):
            return self.unknown(token)
        if self.is_operator(name):
            return self.operator(token)
        if vocabulary.leaves_free(name):
            is_function = self.next.kind == "(" and name not in self.standing_alone
            self.note_use(token, is_function)
            if is_function:
                return self.application(token)
        if name in ITERATED or name in ("max", "min") and self.has_range_ahead():
            return self.binder(token)
        if vocabulary.is_function(name):
            return self.application(token)
        if name.startswith("log_") and name != "log_" and self.next.kind in BRACKETS:
            if not re.fullmatch(r"[0-9.]+|\w", name[4:]):
                raise self.error(vocabulary.unknown_function(name), token)
            base = self.pasted(token._replace(text=name[4:]))
            return logarithm(self.arguments(token)[0], base)
        if name in vocabulary.definitions:
            return vocabulary.definitions[name].body
        is_unknown_call = self.next.kind == "(" and name not in self.standing_alone and len(name) > 2
        if ("." in name or is_unknown_call) and name in catalogue():
            return self.catalogued(token)
        if "." in name:
            last = name.rpartition(".")[2]  # as in np.sqrt
            hint = suggestion(
                name, [last] if last in (*USAGE, *CONSTANTS) else [*vocabulary.definitions, *catalogue()]
            )
            raise self.error(f"Unknown name '{name}'.{hint}", token)
        if joined := re.fullmatch(r"(ln|sqrt)([0-9]+)", name):
            raise self.error(f"Write {joined[1]}({joined[2]}).", token)
        called = _is_applied(token, self.next) and name not in self.standing_alone
        is_odd = self.next.kind != "(" or bool(_OPERATORS.fullmatch(name))
        if called and is_odd and name not in CONSTANTS and not self.closes_bars():
            raise self.error(f"'{name}' is written like a function. {_advice(name, vocabulary)}", token)
        if vocabulary.declared.random and self.lacks_brackets(name):
            raise self.error("This may be an expectation. Write E[X], or put * in a product.", token)
        misspelt = OTHER_SPELLINGS.get(name) in USAGE and self.next.kind == "name"
        if called and self.next.kind == "(" or misspelt:
            raise self.error(vocabulary.unknown_function(name), token)
        return CONSTANTS.get(name) or var(name)

    def catalogued(self, token: Token) -> Term:
        name, definition = token.text, catalogue()[token.text]
        minus, *rest = self.tokens[self.index : self.index + 2]
        if (
            minus.kind == "-"
            and minus.start == token.end
            and (joined := f"{name}_{rest[0].text}") in catalogue()
        ):
            raise ambiguity(self.text, minus.start, joined, f"{name} - {rest[0].text}")
        opener = self.take("(") if definition.parameters else None
        arguments = self.listed(opener) if opener else []
        try:
            return definition.applied(name, arguments)
        except InputError as error:
            raise self.error(str(error), token) from None

    def note_use(self, token: Token, is_function: bool) -> None:
        try:
            self.spellings.note_use(token.text, is_function)
        except InputError as error:
            raise self.error(str(error), token) from None

    def lacks_brackets(self, name: str) -> bool:
        """Whether this is E X or EX, as authors write them."""
        if name in ("E", "Var"):
            return self.next.kind == "name" and self.next.text not in _PROSE
        return name[0] == "E" and name[1:] in self.vocabulary.declared.random

    def closes_bars(self) -> bool:
        return self.next.kind == "|" and not self.bar_opens(())

    def is_index_ahead(self) -> bool:
        """Whether this is x[i] or x[1]: nobody brackets a lone factor."""
        name, (opener, *rest) = self.last.text, self.tokens[self.index : self.index + 3]
        is_function = self.vocabulary.is_function(name) and name not in self.bound or name.startswith("log_")
        return self.last.end == opener.start and rest[-1].kind == "]" and not is_function

    def application(self, token: Token) -> Term:
        name = token.text
        if self.next.kind in ("^", "raised"):
            raise self.error(f"Put the power after the argument, as in {name}(x)^2.")
        bare = name in (*ONE_ARGUMENT, "log") and self.next.kind in _OPERAND_STARTS
        if not bare and self.next.kind not in BRACKETS:
            usage = USAGE.get(name, f"{name}(...)")
            raise self.error(f"'{name}' is a function, and is used as {usage}.", token)
        arguments = self.arguments(token, single=name in ONE_ARGUMENT)
        try:
            if self.vocabulary.leaves_free(name):
                return self.vocabulary.built_in(name, arguments)
            return self.vocabulary.apply(name, arguments)
        except InputError as error:
            raise self.error(str(error), token) from None

    def arguments(self, function: Token, *, single: bool = True) -> list[Term]:
        opener = self.take(*BRACKETS)
        return self.listed(opener, single=single) if opener else [self.bare_argument(function)]

    def bare_argument(self, function: Token) -> Term:
        """The argument of `√x` or `ln 2`, if nothing after it could belong to it as well."""
        start = self.next
        with self.inside(function):
            argument = self.atom()
        head = f"{'sqrt' if function.kind == '√' else function.text}({self.since(start)}"
        if self.adjacent_factor():
            raise self.ambiguous(f"{head}*", ")", f"{head})*")
        mark = self.take("^", "raised", "!", *["/"] * (function.kind != "√"))
        if mark is None:
            return argument
        if mark.kind in ("^", "/"):
            self.signed(self.atom)
        raise ambiguity(self.text, mark.start, f"{head}{self.since(mark)})", f"{head}){self.since(mark)}")

    def unknown(self, token: Token) -> Term:
        opener = self.take("(")
        arguments = self.listed(opener) if opener else []
        try:
            return self.vocabulary.unknown(token.text, arguments, self.spellings)
        except InputError as error:
            raise self.error(str(error), token) from None

    def is_operator(self, name: str) -> bool:
        """Whether the name stands here for one of the language's operators, which reserve no names."""
        if name not in OPERATOR_WORDS or self.vocabulary.has(name) or self.next.kind not in BRACKETS:
            return False
        if name in ("sup", "inf") and self.has_range_ahead():
            return True
        return name not in self.standing_alone and (
            name not in RANDOM_WORDS or bool(self.vocabulary.declared.random)
        )

    def operator(self, token: Token) -> Term:
        name = token.text
        if name in RANGE_USAGE:
            return self.binder(token)
        marks = [mark.text for mark, _ in self.outermost(self.index + 1)] if name in RANDOM_WORDS else []
        if marks.count("|") % 2 or "given" in marks[1:-1]:
            raise self.error(advice.CONDITIONAL, token)
        if name in ("ind", "P"):
            condition = self.grouped_condition()
            return mean(condition) if name == "P" else condition
        arguments = self.arguments(token, single=name != "dot")
        if name == "dot" and len(arguments) != 2:
            raise self.error("'dot' is used as dot(u, v).", token)
        if name in ("dot", "norm"):
            with self.sorts_checked(
                token, f"'{name}' takes vectors. Declare them, as in {declare('vectors', 'u')}."
            ):
                return call(name, *map(as_vector, arguments))
        return mean(arguments[0] if name == "E" else (arguments[0] - mean(arguments[0])) ** 2)
