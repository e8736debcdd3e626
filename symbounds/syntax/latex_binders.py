"""LaTeX's big operators and their ranges: sums, integrals, extremes, means, norms and indicators."""

import re
from abc import abstractmethod
from functools import reduce

from symbounds.errors import InputError
from symbounds.kernel.terms import INFINITY, ONE, Term, call, mul
from symbounds.syntax.advice import CONDITIONAL
from symbounds.syntax.binder_grammar import Range, mean
from symbounds.syntax.cursor import BRACKETS
from symbounds.syntax.latex_names import NameReader
from symbounds.syntax.latex_notation import GREEK
from symbounds.syntax.names import CONSTANTS
from symbounds.syntax.printer import show
from symbounds.syntax.tokens import Token

# A range such as 1 \le i \le n does not say whether it is of integers. With these letters nobody doubts it.
_COUNTERS = (*"ijkmn",)
_REALS = (*"uvwxyz", "varepsilon", *GREEK.values())


class BinderReader(NameReader):
    @abstractmethod
    def factors(self) -> list[Term]: ...

    @abstractmethod
    def power(self) -> Term: ...

    @abstractmethod
    def adjacent_factor(self) -> bool: ...

    @abstractmethod
    def ambiguous(self, token: Token, *readings: Term | str) -> InputError: ...

    def expect(self, kind: str, misuse: str) -> Token:
        if token := self.take(kind):
            return token
        raise self.error(misuse)

    def binder(self, token: Token) -> Term:
        before, word = self.tokens[self.index - 2].kind, token.text
        index, integer, low, high = self.range(token)
        self.indices.append(index)
        self.ever_indices.add(index)
        factors = self.operand(token)
        self.indices.pop()

        def over(*parts: Term) -> Term:
            if word in ("sum", "prod"):
                return Term("series" if high is INFINITY else word, (mul(*parts), low, high), index)
            op = "sup_integers" if integer else "sup"
            if word in ("min", "inf"):
                return -Term(op, (-mul(*parts), low, high), index)
            return Term(op, (mul(*parts), low, high), index)

        # A constant factor may leave a sum, but not a product, a divisor or a function's argument.
        is_linear = word == "sum" and before != "/" and self.open[-2:-1] != ["function"]
        if factors[1:] and not is_linear and index not in self.free_in(factors[-1]):
            raise self.ambiguous(token, over(*factors), over(*factors[:-1]) * factors[-1])
        return over(*factors)

    def operand(self, token: Token) -> list[Term]:
        """The factors that the big operator at `token` reaches."""
        return self.factors()

    def range(self, token: Token) -> Range:
        word, is_iterated = token.text, token.kind != "extreme"
        example = r"{i=1}^{n}" if is_iterated else r"{i=1,\dots,n} or with x \in [a, b]"
        misuse = rf"Write the limits as in \{word}_{example}."
        upper = self.limit(1) if self.take("^") else None
        if self.kinds(2) != ["_", "group"]:
            raise self.error(misuse, token)
        self.index += 2
        if self.kinds(2) == ["name", "="]:
            name, self.index = self.next.text, self.index + 2
            low = self.end(-1)
            high = self.counted_up(low, misuse) if self.next.kind == "," else None
            self.expect("end group", misuse)
            given = [end for end in (upper, high, self.limit(1) if self.take("^") else None) if end]
            if len(given) != 1:
                raise self.error(misuse)
            span = Range(name, True, low, given[0])
        else:
            span = self.member(misuse) if self.kinds(2) == ["name", "in"] else self.between(token, misuse)
            if not self.take("end group") or upper or self.next.kind == "^":
                raise self.error(misuse, token)
        if span.name in CONSTANTS or is_iterated and not span.integer:
            raise self.error(misuse, token)
        if is_iterated and (span.low is INFINITY or word == "prod" and span.high is INFINITY):
            raise self.error(
                "A product to infinity, or a sum from minus infinity, is not in the language.", token
            )
        self.refuse_downward(token, span.low, span.high, slack=1 if is_iterated else 0)
        return span

    def refuse_downward(self, token: Token, low: Term, high: Term, slack: int) -> None:
        ends = [show(end) for end in (low, high) if end.sort == ONE.sort]
        numbers = [int(end) for end in ends if re.fullmatch(r"-?\d{1,9}", end)]
        if numbers[1:] and numbers[1] < numbers[0] - slack:
            raise self.error("These limits run downward, which authors read in several ways.", token)

    def end(self, side: int) -> Term:
        signs = 1 if self.next.kind in ("+", "-") else 0
        if self.kinds(1, self.index + signs) != ["infty"]:
            return self.sum()
        if (self.next.kind == "-") != (side < 0):
            raise self.error(r"A range runs upward: from -\infty, or to \infty.")
        self.index += signs + 1
        return INFINITY

    def limit(self, side: int) -> Term:
        """A script that ends a range."""
        if self.next.kind == "infty":
            return self.end(side)
        if self.next.kind != "group" or "infty" not in self.kinds(3)[1:]:
            return self.script()
        opener = self.expect("group", "")
        end = self.end(side)
        self.close(opener)
        return end

    def counted_up(self, low: Term, misuse: str) -> Term:
        r"""The end of `, \dots, n` or `, 2, \dots`, after the first of the integers."""
        self.expect(",", misuse)
        if self.next.kind != "dots":
            if low.op != "num" or self.sum().data != low.data + 1:
                raise self.error("Dots are read only in steps of 1, upward.", self.last)
            self.take(",")
        self.expect("dots", misuse)
        return self.end(1) if self.take(",") else INFINITY

    def member(self, misuse: str) -> Range:
        name, self.index = self.next.text, self.index + 2
        if whole := self.take("numbers"):
            return Range(name, whole.text == "Z", INFINITY, INFINITY)
        opener = self.take(*BRACKETS)
        if opener is None:
            raise self.error(f"A set is not in the language. {misuse}")
        low = self.end(-1)
        if opener.kind == "{":
            high = self.counted_up(low, misuse)
            self.close(opener)
            return Range(name, True, low, high)
        if opener.kind == "[" and low is not INFINITY and self.take("]"):
            return Range(name, True, ONE, low)
        self.expect(",", misuse)
        high, closer = self.end(1), self.take("]", ")")
        if closer is None:
            raise self.error(misuse)
        return Range(name, False, _end(low, opener.kind == "("), _end(high, closer.kind == ")"))

    def between(self, token: Token, misuse: str) -> Range:
        r"""As in 1 \le i \le n, k \ge 0 and x > 0."""
        low, high, is_open = INFINITY, INFINITY, [False, False]
        if self.kinds(2) in (["name", ">"], ["name", ">="]):
            name, is_open[0], self.index = self.next.text, self.kinds(2)[1] == ">", self.index + 2
            low = self.end(-1)
        else:
            low, first = self.end(-1), self.take("<", "<=")
            letter, second = self.take("name"), self.take("<", "<=")
            if not (first and letter and second):
                raise self.error(misuse, token)
            name, high, is_open = letter.text, self.end(1), [first.kind == "<", second.kind == "<"]
        if self.counts(token, name, low, high):
            low = low + 1 if is_open[0] and low is not INFINITY else low
            return Range(name, True, low, high - 1 if is_open[1] and high is not INFINITY else high)
        if name not in _REALS:
            advice = rf"Write {name} = 1, \dots, n or {name} \in [a, b]."
            raise self.error(f"This is ambiguous: '{name}' may be an integer or real. {advice}", token)
        return Range(name, False, _end(low, is_open[0]), _end(high, is_open[1]))

    def counts(self, operator: Token, name: str, low: Term, high: Term) -> bool:
        """Whether a range that is written with inequalities is of integers."""
        return operator.kind != "extreme" or name in _COUNTERS

    def integral(self, token: Token) -> Term:
        misuse = r"Write an integral as in \int_a^b f(x) \, dx, with both limits, and dx last."
        limits: dict[str, Term] = {}
        if (
            self.kinds(4) == ["_", "group", "numbers", "end group"]
            and self.tokens[self.index + 2].text == "R"
        ):
            self.index, limits = self.index + 4, {"_": INFINITY, "^": INFINITY}
        while self.next.kind in ("_", "^") and self.next.kind not in limits:
            mark = self.expect(self.next.kind, "").kind
            limits[mark] = self.limit(1 if mark == "^" else -1)
        place = self.differential()
        if len(limits) < 2 or place is None:
            raise self.error(misuse, token)
        self.refuse_downward(token, limits["_"], limits["^"], slack=0)
        index = self.tokens[place + 1].text
        self.tokens[place] = self.tokens[place]._replace(kind="differential")
        self.indices.append(index)
        self.ever_indices.add(index)
        body = self.sum()
        self.indices.pop()
        self.expect("differential", misuse)
        self.index += 1
        is_outer = self.next.kind == "differential"
        if (
            index in CONSTANTS
            or self.next.kind in ("(", "_", "^", "prime")
            or self.next.text == "d"
            and not is_outer
        ):
            raise self.error(f"This is ambiguous: it may be a measure, or d may be a number. {misuse}")
        return Term("integral", (body, limits["_"], limits["^"]), index)

    def differential(self) -> int | None:
        """The place of the d that closes the integral whose body starts here."""
        place, inner = self.index, 0
        while (token := self.tokens[place]).kind not in (
            "end",
            "differential",
            "end group",
            *BRACKETS.values(),
        ):
            inner += token.kind == "int"
            if token.text == "d" and self.tokens[place + 1].kind == "name":
                if not inner:
                    return place
                inner -= 1
            place = self.after(place + 1 if token.kind in ("^", "_") else place)
        return None

    def operator(self, token: Token) -> Term:
        """An expectation, a probability, a variance or an indicator."""
        word = token.text
        self.built_in.add(word)
        if word == "ind" and self.kinds(2) == ["_", "group"]:
            self.index += 2
            is_bracketed = (
                self.next.kind in BRACKETS and self.tokens[self.after(self.index)].kind == "end group"
            )
            event = self.event() if is_bracketed else self.condition()
            self.expect("end group", "Expected the end of the condition.")
            return event
        if self.next.kind in ("_", "^"):
            raise self.error(
                "An expectation or a probability is over all that is random, and takes no script."
            )
        if self.next.kind in BRACKETS:
            inside = self.kinds(self.partners.get(self.index, self.index) - self.index)
            if inside.count("|") % 2:
                raise self.error(CONDITIONAL, token)
        if word in ("ind", "P"):
            return self.event() if word == "ind" else mean(self.event())

        def applied(term: Term) -> Term:
            return mean(term if word == "E" else (term - mean(term)) ** 2)

        opener = self.take(*BRACKETS)
        body = self.listed(opener, single=True)[0] if opener else self.power()
        # Brackets that the body needs for itself do not show where the mean ends: E(X - m)^2 is a variance.
        needs_brackets, is_round, start = body.op in ("add", "sum"), opener and opener.kind == "(", self.next
        if word == "E" and (is_round or needs_brackets) and self.take("^"):
            exponent = self.script()
            raise self.ambiguous(start, applied(body**exponent), applied(body) ** exponent)
        is_constant = start.kind == "operator" and start.text != "ind"
        if word == "E" and (not opener or is_round and needs_brackets) and not is_constant:
            if self.take("/"):
                divisor = self.power()
                raise self.ambiguous(start, applied(body / divisor), applied(body) / divisor)
            if self.take("*") or self.adjacent_factor():
                factor = self.power()
                raise self.ambiguous(start, applied(body * factor), applied(body) * factor)
        return applied(body)

    def event(self) -> Term:
        opener = self.take(*BRACKETS)
        if opener is None:
            raise self.error("Expected a condition in brackets.")
        with self.inside(opener):
            condition = self.condition()
        self.close(opener)
        return condition

    def condition(self) -> Term:
        """Chains joined by `and` and commas, or by `or`. Authors do not agree on how the two mix."""
        parts, words = [self.comparison()], set()
        while word := self.take("and", ",", "or"):
            words.add("or" if word.kind == "or" else "and")
            if len(words) > 1:
                raise self.error("This is ambiguous: it has both 'and' and 'or'. Write it as text.", word)
            parts.append(self.comparison())
        return reduce(lambda left, right: call(min(words), left, right), parts)

    def comparison(self) -> Term:
        links = [call(op, left, right) for left, op, right in self.chain(self.sum())]
        if not links:
            raise self.error(
                "An event is written as a relation, such as X > t. Sets are not in the language."
            )
        return reduce(lambda left, right: call("and", left, right), links)

    def geometric(self, opener: Token) -> Term:
        """A norm or an inner product. Which names are vectors is left to the claim's declarations."""
        word = "dot" if opener.kind == "⟨" else "norm"
        arguments = self.listed(opener, single=word == "norm")
        if word == "dot" and len(arguments) != 2:
            raise self.error("An inner product takes two vectors.", opener)
        self.put_subscript_first()
        if self.take("_") and (word == "dot" or self.next.kind == "infty" or show(self.script()) != "2"):
            raise self.error("Only one inner product and its norm are in the language.", opener)
        self.built_in.add(word)
        return self.as_written(word, arguments)


def _end(value: Term, is_open: bool) -> Term:
    return call("open", value) if is_open and value is not INFINITY else value
