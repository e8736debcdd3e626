"""A manuscript's operators. Each is a part, which is stated if it can be, and an unknown quantity if not."""

import re
from collections.abc import Callable
from dataclasses import replace

from symbounds.errors import InputError
from symbounds.kernel.statements import RELATIONS
from symbounds.kernel.terms import INFINITY, Term, call, mul, var
from symbounds.syntax.cursor import BRACKETS, CLOSERS
from symbounds.syntax.latex_cursor import BIG_OPERATORS, NAME_STARTS
from symbounds.syntax.latex_dots import filled_in
from symbounds.syntax.manuscript.pieces import Family, Kind, Symbol, Unread
from symbounds.syntax.manuscript.symbols import SymbolReader
from symbounds.syntax.names import CONSTANTS
from symbounds.syntax.printer import variance_of
from symbounds.syntax.tokens import Token

# What an operator cannot be said to reach past, or to take in.
_BREAKS = ("pm", "mp", "forall", "exists", "sim", "to", "mapsto", "implies", "Rightarrow", "iff", ":", "cup")
_LATTICE = {"wedge": "min", "land": "min", "vee": "max", "lor": "max"}


class ManuscriptReader(SymbolReader):
    def read(self) -> list[Term]:
        """The term, or the comparisons of the chain. A side of a link can only be a term."""
        self.factor_brackets = set()
        self.signs: list[str] = []  # before each product that is open
        self.stretched: set[int] = set()  # the starts of the operators that reach past a plus or a minus
        self.atom_start = 0

        def formula() -> list[Term]:
            first = self.sum()
            return [call(op, a, b) for a, op, b in (self.chain(first) if self.is_hypothesis else [])] or [
                first
            ]

        try:
            return self.whole(formula)
        except Unread:
            raise
        except InputError as error:
            raise self.error(str(error).splitlines()[0]) from None

    def product(self) -> Term:
        start, count = self.index, len(self.signs)
        self.signs.append(self.last.kind if start else "+")
        try:
            term = mul(*self.factors())
        finally:
            del self.signs[count:]
        if term.op == "mul":
            signs = {self.tokens[p].text for p in self.outer(start, self.index) if self.tokens[p].kind == "*"}
            if signs == {"cdot"}:
                self.found.dotted.add(term)
        return term

    def atom(self) -> Term:
        start, kind = self.index, self.next.kind
        if kind == "left|":
            term = self.absolute()
        elif kind == "function" and self.next.text in ("min", "max"):
            end = self.after(start + 1)
            term = self.attempt(start, end, super().atom) or self.part("real", start)
        elif kind in ("(", "[") and self.is_entry(self.after(start)):
            self.index = self.script_end(self.after(start) + 1)
            term = self.part("entry", start)
        elif kind == "prose" and self.is_whole_name():
            self.index += 1
            term = self.part("entry", start)
        elif kind == "group" and self.is_braced_name():
            term = self.named()
        elif kind == "group" and self.tokens[self.after(start)].kind in ("_", "prime"):
            self.index += 1
            term = self.unprinted_group(self.last)
        else:
            term = super().atom()
        self.atom_start = start
        return term

    def is_entry(self, place: int) -> bool:
        """Whether the script after a bracket picks a number out, as in (Ax)_i and (AB)_{jk}."""
        script = self.script_at(place + 1) if self.tokens[place].kind == "_" else []
        is_single = bool(script) and self.tokens[self.script_end(place + 1)].kind != "^"
        return is_single and all(
            token.text in (*"ijklpq,", "ell") or token.kind == "number" for token in script
        )

    def is_whole_name(self) -> bool:
        r"""Whether a few words are the whole side, and so name a quantity: \text{total loss}."""
        return len(self.tokens) == 2 and bool(re.fullmatch(r"[A-Za-z][A-Za-z0-9 -]{2,30}", self.next.text))

    def sum(self) -> Term:
        """With dots that cannot be filled in, a sum is one unknown part."""
        start, ends = self.index, [self.term_end(self.index)]
        while self.tokens[ends[-1]].kind in ("+", "-"):
            ends.append(self.term_end(ends[-1] + 1))
        if self.tokens[ends[-1]].text in _LATTICE and not ends[1:] and (term := self.lattice(ends[0])):
            return term
        outer = [self.tokens[place].kind for place in self.outer(start, ends[-1])]
        if "dots" not in outer[1:-1] or {"prose", "other"} & set(outer) or outer[-1] == "dots":
            return super().sum()
        if term := self.attempt(start, ends[-1], super().sum):
            return term
        return self.part("sum", start)

    def lattice(self, sign: int) -> Term | None:
        r"""a \wedge b, alone in its brackets, is the lesser of the two."""
        start, end = self.index, self.term_end(sign + 1)
        is_opened = not start or self.last.kind in CLOSERS
        if not is_opened or self.tokens[end].kind not in ("end", *CLOSERS.values()):
            return None
        left = self.power()
        if self.index != sign:
            raise self.ambiguous(self.next)
        self.index += 1
        right = self.power()
        if self.index != end:
            raise self.ambiguous(self.next)
        return call(_LATTICE[self.tokens[sign].text], left, right)

    def fenced(self, opener: Token) -> Term:
        if self.holds_one_name(self.index - 1):
            return super().fenced(opener)
        return self.bracketed(opener)

    def is_braced_name(self) -> bool:
        inner = self.index + 1
        is_name = self.tokens[inner].kind in NAME_STARTS and self.tokens[inner].text != "grad"
        return is_name and self.script_end(inner) == self.partners.get(self.index)

    def refuse_application(self, factor: Term, bracket: int, inside: Term) -> None:
        base = factor.args[0] if factor.op == "pow" else factor
        is_name = base.op == "var" and isinstance(self.found.pieces.get(base.data), Symbol)
        if (
            is_name
            and bracket not in self.factor_brackets
            and not self.found.pieces[base.data].latex.endswith(")")
        ):
            raise self.ambiguous(self.tokens[bracket])

    def juxtaposed(self, before: Term) -> Term:
        if self.last.kind == ")" and self.next.kind == "(" and self.holds_one_name(self.index):
            raise self.error("This is ambiguous: it may be the argument of a function.")
        return super().juxtaposed(before)

    def may_be_remark(self, word: Token, atom: Term) -> bool:
        return (
            self.last is word
            and word.text not in CONSTANTS
            and not self.scope.knows(word.text)
            and super().may_be_remark(word, atom)
        )

    def raised(self, term: Term) -> Term:
        start = self.atom_start
        while (mark := self.next.kind) in ("!", "^", "_", "prime"):
            if self.take("!"):
                term = self.factorial(term)
            elif self.is_entry(self.index) and self.last.kind in (")", "]"):
                self.index = self.script_end(self.index + 1)
                term = self.part("entry", start)
            elif mark == "^" and self.is_transposed(term, start):
                self.index = self.script_end(self.index + 1)
                return self.form(term, start)
            elif mark == "^" and not self.is_labelled(term):
                self.index += 1
                term = term ** self.script()
                if self.next.kind == "^" and not self.is_transposed(term, start):
                    raise self.error("A double superscript needs braces.")
            else:
                is_number = mark != "prime" and [t.kind for t in self.script_at(self.index + 1)] == ["+"]
                self.index = self.index + 1 if mark == "prime" else self.script_end(self.index + 1)
                if not is_number:
                    raise self.error("This script can be read only on a name.", self.last)
                term = self.part("sum", start, term)  # a positive part, of the sort of what is inside
        return term

    def is_labelled(self, term: Term) -> bool:
        """Whether the superscript here, on more than a name, is no power."""
        return self.is_mark(self.index) or term.op not in ("num", "e") and bool(self.label_at(self.index + 1))

    def is_transposed(self, term: Term, start: int) -> bool:
        piece = self.found.pieces.get(term.data) if term.op == "var" else None
        if isinstance(piece, Symbol):
            return self.is_transpose(piece.family.name, self.use_of(start))
        is_power = [token[:2] for token in self.script_at(self.index + 1)] == [("name", "T")]
        return self.is_transpose("", "") and not (is_power and self.is_scalar(term))

    def is_scalar(self, term: Term) -> bool:
        if term.op == "var":
            return self.is_number(term.data, term.data)
        if term.op in ("add", "mul", "neg"):
            return (any if term.op == "add" else all)(map(self.is_scalar, term.args))
        return term.op != "pow" or self.is_scalar(term.args[0])

    def form(self, row: Term, start: int) -> Term:
        r"""x^\top y, or x^\top A y."""
        if self.next.text == "cdot":
            self.index += 1
        if not self.adjacent_factor():
            raise self.error("A transpose is read only before the vector that it multiplies.", self.last)
        is_enclosed = self.open[-1:] == ["function"] or self.tokens[start - 1].kind == "/"
        column = [self.power()]
        while self.adjacent_factor() and not is_enclosed:
            column.append(self.juxtaposed(column[-1]))
        return self.part("form", start, row, mul(*column), is_stated=True)

    def absolute(self) -> Term:
        start, end = self.index, self.bracket_end(self.index)
        inside = self.attempt(start + 1, end - 1, self.sum)
        self.index = end
        self.put_subscript_first()
        if self.take("_"):
            self.index = self.script_end(self.index)
            return self.part("norm", start)
        return self.part("abs", start, inside, is_stated=True)

    def geometric(self, opener: Token) -> Term:
        start = self.index - 1
        end = self.bracket_end(start)
        inside = self.attempt(start + 1, end, lambda: self.listed(opener)) or []
        labels: list[str] = []
        while True:
            self.put_subscript_first()
            if self.next.kind != "_" and not self.is_mark(self.index):
                break
            labels += [token.text for token in self.script_at(self.index + 1)]
            self.index = self.script_end(self.index + 1)
        if opener.kind == "⟨":
            if "," not in self.kinds_in(start):
                raise self.error("An inner product takes two vectors.", opener)
            return self.part("dot", start, *inside, is_stated=len(inside) == 2 and not labels)
        self.found.norms.add("".join(labels))
        return self.part("norm", start, *inside, is_stated=len(inside) == 1 and labels in ([], ["2"]))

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
        if summands[1:]:
            doubt = self.error("This is ambiguous: brackets would show how far it reaches.", token)
            if self.signs[-1] == "-" and token.kind != "sum":
                raise doubt
            self.stretched.add(token.start)
            self.found.stretched |= dict.fromkeys(self.bound_by(start), doubt)
        return end

    def operand(self, token: Token) -> list[Term]:
        if token.start in self.stretched:
            return [self.sum()]
        return [self.signed(self.product)] if self.next.kind == "-" else self.factors()

    def binder(self, token: Token) -> Term:
        start, kind = self.index - 1, self.kind_of(token)
        end = self.extent(start)
        body = self.past_scripts(start + 1)
        if not token.text.startswith("ess") and self.has_plain_range(start, body):
            # Once only, since reading the body again at each level would take exponential time.
            term = self.attempt(start + 1, end, lambda: super(ManuscriptReader, self).binder(token))
            summands = self.reach(start)[1:]
            is_whole = all(not self.bound_by(start).isdisjoint(summand.free) for summand in summands)
            return self.part(kind, start, term, is_stated=is_whole)
        return self.part(kind, start, self.attempt(body, end, self.rest_of(token)))

    def kind_of(self, token: Token) -> Kind:
        return "real" if token.kind == "extreme" else "sum"

    def rest_of(self, token: Token) -> Callable[[], Term]:
        return lambda: mul(*self.operand(token))

    def has_plain_range(self, start: int, body: int) -> bool:
        r"""Whether the limits give a range. Those of \sum_{j > i} do not show where j ends."""
        span = self.attempt(start + 1, body, lambda: self.range(self.tokens[start]))
        is_open = (
            span is not None and span.high is INFINITY and "infty" not in self.kinds(body - start, start)
        )
        return span is not None and not (is_open and span.integer and span.low.op != "num")

    def integral(self, token: Token) -> Term:
        start = self.index - 1
        self.index = body = self.past_scripts(start + 1)
        place = self.differential()
        if place is None:  # it may stand in a fraction
            end = self.term_end(body)
            if self.tokens[end].kind in ("+", "-") and all(t.text != "d" for t in self.tokens[body:end]):
                raise self.ambiguous(token)
            last = max((p for p in self.outer(body, end) if self.tokens[p].text == "d"), default=end)
            if last < end:  # before an accent, as in d\mathbf{x}
                self.tokens[last] = self.tokens[last]._replace(kind="differential")
            term, self.index = self.attempt(body, last, self.product), end
            return self.part("sum", start, term)
        end = self.term_end(place)
        is_measure = self.tokens[place + 2].kind in ("(", "_", "^", "prime")
        if not is_measure and (
            self.tokens[place + 2].text != "d" or self.tokens[place + 2].kind == "differential"
        ):
            end = place + 2
        self.summands.clear()  # the differential ends those inside
        has_limits = len(self.script_marks(start + 1, body)) == 2 or "numbers" in self.kinds(
            body - start, start
        )
        if has_limits:
            term = self.attempt(start + 1, end, lambda: super(ManuscriptReader, self).integral(token))
        else:
            self.tokens[place] = self.tokens[place]._replace(kind="differential")
            term, self.index = self.attempt(body, place, self.sum), end
        self.summands.clear()
        return self.part("sum", start, term, is_stated=has_limits)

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

    def fill_in(self, op: str, items: list[Term], dots: Token) -> None:
        """As the strict reader does, for symbols with one subscript."""
        start = self.index
        last = self.power() if self.next.kind in NAME_STARTS else None
        symbol = self.found.pieces.get(last.data) if last and last.op == "var" else None
        if last and isinstance(symbol, Symbol) and symbol.family[2:] == (1, 0, 0) and not symbol.is_doubtful:

            def as_entry(term: Term) -> Term:
                piece = self.found.pieces.get(term.data) if term.op == "var" else None
                is_member = (
                    isinstance(piece, Symbol) and piece.family == symbol.family and not piece.is_doubtful
                )
                return Term("entry", piece.inputs, "a") if isinstance(piece, Symbol) and is_member else term

            if filled := filled_in(op, list(map(as_entry, items)), as_entry(last)):
                index, (_, low, high) = filled[-1].data, filled[-1].args
                member = self.member_of(symbol, index, start)
                items[len(filled) - 1 :] = [Term(op, (member, low, high), index)]
                return
        raise self.error(rf"Dots are read only between entries of a sequence, counting up. Use \{op}.", dots)

    def member_of(self, symbol: Symbol, index: str, start: int) -> Term:
        """The symbol with `index` for its subscript."""
        place, key = self.place_of(start), f"{symbol.family} at {index}"
        self.found.pieces.setdefault(index, Symbol(letter=index, family=Family(index, "", 0, 0, 0), **place))
        self.found.pieces[key] = replace(symbol, inputs=(var(index),), flat=None)
        self.found.indices.add(index)
        return var(key)
