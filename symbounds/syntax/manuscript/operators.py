"""A manuscript's operators. Each is a part, which is stated if it can be, and an unknown quantity if not."""

import re
from collections.abc import Callable

from symbounds.errors import InputError
from symbounds.kernel.statements import RELATIONS
from symbounds.kernel.terms import INFINITY, ONE, Term, call, mul
from symbounds.syntax.binder_grammar import Range
from symbounds.syntax.cursor import BRACKETS
from symbounds.syntax.latex_cursor import BIG_OPERATORS
from symbounds.syntax.manuscript.operands import OperandReader
from symbounds.syntax.manuscript.pieces import Kind, Unread
from symbounds.syntax.manuscript.reach import alike
from symbounds.syntax.printer import variance_of
from symbounds.syntax.tokens import Token

# What an operator cannot be said to reach past, or to take in.
_BREAKS = ("pm", "mp", "forall", "exists", "sim", "to", "mapsto", "implies", "Rightarrow", "iff", ":", "cup")
_LABEL = re.compile(r"\s*(\\left)?\(([0-9]+|[IVX]+|i+|[A-Ea-e])(\\right)?\)\s*")
_CARTESIAN = re.compile(r"\s*[ASUVXYZ](?:[_^]\S+?)?\s*\\times\s*(?:[ASUVXYZ]|\\[lc]?dots).*")
_STATED = ("sum", "prod", "max", "min", "sup", "inf")


class ManuscriptReader(OperandReader):
    def read(self, *, may_compare: bool) -> list[Term]:
        """The term, or the comparisons of the chain. A side of a link can only be a term."""
        self.factor_brackets, self.signs = set(), []
        self.stretched: set[int] = set()  # the starts of the operators that reach past a plus or a minus
        self.ranges: dict[Token, tuple[Range, int]] = {}  # each with the place after it
        try:
            return self.whole(lambda: self.term_or_chain(may_compare))
        except Unread:
            raise
        except InputError as error:
            raise self.error(str(error).splitlines()[0]) from None

    def term_or_chain(self, may_compare: bool) -> list[Term]:
        if _LABEL.fullmatch(self.text):
            raise self.error("This may be the label of a term.")
        if self.scope.is_bare and _CARTESIAN.fullmatch(self.text):
            raise self.error("This may be a product of sets.")
        first = self.sum()
        links = self.chain(first) if may_compare else []
        return [call(op, left, right) for left, op, right in links] or [first]

    def extent(self, start: int) -> int:
        """The place where the operator at `start` ends, if no bracket of its own does."""
        token, summands = self.tokens[start], self.reach(start)
        end, body = summands[-1].end, self.past_scripts(start + 1)
        outer = [self.tokens[place] for place in self.outer(body, end)]
        if not outer:
            raise self.error("Nothing follows this operator.", token)
        for part in outer:
            if part.kind == "prose" or part.kind == "other" and part.text in _BREAKS:
                raise self.error(f"The formula language has nothing for {self.written(part)}.", part)
        is_enclosed = self.tokens[start - 1].kind == "/" or self.open[-2:-1] == ["function"]
        if is_enclosed and (summands[1:] or any(part.kind in ("/", "*") for part in outer)):
            raise self.ambiguous(token)
        if not summands[1:] and (self.repeats_function(start, body, end) or self.binds_unseen(start, end)):
            raise self.error("This is ambiguous: brackets would show how far it reaches.", token)
        if summands[1:]:
            doubt = self.error("This is ambiguous: brackets would show how far it reaches.", token)
            if self.signs[-1] == "-" and token.kind != "sum":
                raise doubt
            self.stretched.add(token.start)
            self.found.stretched |= dict.fromkeys(self.bound_by(start), doubt)
        return end

    def repeats_function(self, start: int, body: int, end: int) -> bool:
        r"""In \sum_t f(x_t) - f(y), f(y) is often meant for each t. In a mean, that is no matter."""
        heads = [[token[:2] for token in self.tokens[place : place + 2]] for place in (body, end + 1)]
        is_alike = heads[0] == heads[1] and heads[0][-1][0] == "(" and self.tokens[end].kind == "-"
        is_mean = start > 0 and self.tokens[start - 1].kind == "end group"
        return self.tokens[start].kind == "sum" and is_alike and not is_mean

    def binds_unseen(self, start: int, end: int) -> bool:
        r"""In \sup_P H(Y) - H(Z), the letters do not show which summands depend on P."""
        is_followed = self.tokens[end].kind in ("+", "-") and self.tokens[end + 1].kind != "extreme"
        bound, seen = self.bound_by(start), self.letters(self.past_scripts(start + 1), end)
        return self.tokens[start].kind == "extreme" and is_followed and bool(bound) and not alike(bound, seen)

    def operand(self, token: Token) -> list[Term]:
        if token.start in self.stretched:
            return [self.sum()]
        return [self.signed(self.product)] if self.next.kind == "-" else self.factors()

    def binder(self, token: Token) -> Term:
        start = self.index - 1
        kind: Kind = "real" if token.kind == "extreme" and token.text != "lim" else "sum"
        end = self.extent(start)
        body = self.past_scripts(start + 1)
        if token.text in _STATED and self.has_plain_range(start, body):
            term = self.attempt(start + 1, end, lambda: super(ManuscriptReader, self).binder(token))
            summands = self.reach(start)[1:]
            is_whole = all(not self.bound_by(start).isdisjoint(summand.free) for summand in summands)
            return self.part(kind, start, term, is_stated=is_whole)
        return self.part(kind, start, self.attempt(body, end, self.rest_of(token)))

    def range(self, token: Token) -> Range:
        """Read once only: twice at each level, nested limits would take exponential time."""
        if token not in self.ranges:
            self.ranges[token] = super().range(token), self.index
        span, self.index = self.ranges[token]
        return span

    def counts(self, operator: Token, name: str, low: Term, high: Term) -> bool:
        is_whole = name in self.scope.integers or low is ONE and high.data in self.scope.integers
        return is_whole and operator.text in ("max", "min") or super().counts(operator, name, low, high)

    def rest_of(self, token: Token) -> Callable[[], Term]:
        return lambda: mul(*self.operand(token))

    def has_plain_range(self, start: int, body: int) -> bool:
        r"""Whether the limits give a range. Those of \sum_{j > i} do not show where j ends."""
        span = self.attempt(start + 1, body, lambda: self.range(self.tokens[start]))
        if span is None or span.high is not INFINITY or "infty" in self.kinds(body - start, start):
            return span is not None
        return not span.integer or span.low.op == "num"

    def integral(self, token: Token) -> Term:
        start = self.index - 1
        self.index = body = self.past_scripts(start + 1)
        place = self.differential()
        if place is None:  # it may stand in a fraction
            end = self.term_end(body)
            is_followed = self.tokens[end].kind in ("+", "-") and self.tokens[end + 1].kind != "int"
            if is_followed and all(t.text != "d" for t in self.tokens[body:end]):
                raise self.ambiguous(token)
            last = max((p for p in self.outer(body, end) if self.tokens[p].text == "d"), default=end)
            if last < end:  # before an accent, as in d\mathbf{x}
                self.tokens[last] = self.tokens[last]._replace(kind="differential")
            term, self.index = self.attempt(body, last, self.product), end
            return self.part("sum", start, term)
        following = self.tokens[place + 2]
        is_measure = following.kind in ("(", "_", "^", "prime")
        is_multiple = following.text == "d" and following.kind != "differential"
        scripts = self.script_marks(start + 1, body)
        has_limits = len(scripts) == 2 or "numbers" in self.kinds(body - start, start)
        is_measure |= following.kind == "name" and following.text != "d" and not has_limits
        end = self.term_end(place) if is_measure or is_multiple else place + 2
        self.summands.clear()  # the differential ends those inside
        is_stated = has_limits and self.shows_variable(body, place)
        if is_stated:
            term = self.attempt(start + 1, end, lambda: super(ManuscriptReader, self).integral(token))
        else:
            self.tokens[place] = self.tokens[place]._replace(kind="differential")
            term, self.index = self.attempt(body, place, self.sum), end
        self.summands.clear()
        return self.part("sum", start, term, is_stated=is_stated)

    def shows_variable(self, body: int, differential: int) -> bool:
        r"""In \int_0^1 f dx and \int_0^t V dM, the integrand is no constant, and M is no variable."""
        variable, letters = self.tokens[differential + 1].text, self.letters(body, differential)
        is_constant = all(self.is_number(letter, letter) for letter in letters)
        return variable.islower() and (variable in letters or is_constant)

    def operator(self, token: Token) -> Term:
        start, word = self.index - 1, token.text
        body = self.past_scripts(start + 1)
        is_plain, is_bracketed = body == start + 1, self.tokens[body].kind in BRACKETS
        self.index = body
        if is_braced := self.is_bracketed_at(body):
            body, is_bracketed = body + 1, True
        if word == "ind" and self.tokens[start + 1].kind == "_":
            return self.subscripted_indicator(token, start)
        if word in ("P", "ind"):
            if not is_bracketed:
                raise self.error("Expected a condition in brackets.")
            is_event = not {*RELATIONS, "in", "other", "prose"}.isdisjoint(self.kinds_in(body))
            if word == "ind" and not (is_event or self.holds_one_name(body)):
                raise self.error("Expected a condition in these brackets.")
            event = self.attempt(body, self.bracket_end(body), self.event)
            self.index += is_braced
            return self.part("chance" if word == "P" else "indicator", start, event, is_stated=is_plain)
        kind: Kind = "mean" if word == "E" else "variance"
        end = self.bracket_end(body) + is_braced if is_bracketed else self.extent(start)
        if is_bracketed and not self.may_run_on(word, body, end):
            last = end - 1 - is_braced
            given = next((p for p in self.outer(body + 1, last) if self.tokens[p].kind == "mid"), last)
            inside = self.attempt(body + 1, given, self.sum)
            self.index = end
            return self.part(kind, start, inside, is_stated=is_plain and given == last)
        end = self.extent(start)
        if is_plain and self.scope.random and token.start not in self.stretched:
            # Here the strict reader knows what is clear, such as E X E Y.
            if self.is_moment(start) and not self.found.has_round_mean:
                self.index = body
                moment = self.power()
                if self.index == end:
                    self.found.guesses.add(f"{self.latex(start, end)} is read as the mean of the power.")
                    return self.part(kind, start, moment, is_stated=True)
            self.index = start + 1
            value = super().operator(token)
            inside = variance_of(value) if word == "Var" else value.args[0]
            return self.part(kind, start, inside, is_stated=True)
        return self.part(kind, start, self.attempt(body - is_braced, end, self.rest_of(token)))

    def subscripted_indicator(self, token: Token, start: int) -> Term:
        """The subscript is a condition or an event. Were it a length, this would be a vector of ones."""
        end = self.script_end(start + 2)
        event = self.attempt(start + 1, end, lambda: super(ManuscriptReader, self).operator(token))
        is_event = not {*RELATIONS, "in", "{"}.isdisjoint(self.kinds(end - start, start))
        if event is None and not is_event:
            if not any(letter.isupper() and letter not in "NKT" for letter in self.letters(start, end)):
                raise self.error("This may be a vector of ones.", token)
            if self.next.kind == "(" and self.holds_one_name(end):
                self.index = self.bracket_end(end)
        return self.part("indicator", start, event, is_stated=True)

    def may_run_on(self, word: str, bracket: int, end: int) -> bool:
        """Whether the brackets may be the body's own, as in E(X - m)^2 and E[X - a][Y - b]."""
        following = self.tokens[end]
        is_needed = bool({"+", "-", "sum"} & set(self.kinds_in(bracket)))
        is_round = self.tokens[bracket].kind == "("
        if word != "E" or following.kind in BIG_OPERATORS and following.text in ("E", "P", "Var"):
            return False
        if following.kind == "^":
            return is_round or is_needed
        self.index = end
        return is_needed and (is_round and self.adjacent_factor() or following.kind == "[")
