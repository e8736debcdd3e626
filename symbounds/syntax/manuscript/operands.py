"""A manuscript's sums and products, and what stands in them: brackets, powers, transposes and norms."""

import re
from dataclasses import replace

from symbounds.kernel.terms import ZERO, Term, call, mul, var
from symbounds.syntax.cursor import CLOSERS
from symbounds.syntax.latex_cursor import NAME_STARTS
from symbounds.syntax.latex_dots import filled_in
from symbounds.syntax.manuscript.pieces import Family, Kind, Symbol
from symbounds.syntax.manuscript.symbols import SymbolReader
from symbounds.syntax.manuscript.usage import NUMBER_WORDS, USUAL_FUNCTIONS
from symbounds.syntax.tokens import Token

_LATTICE = {"wedge": "min", "land": "min", "vee": "max", "lor": "max"}


class OperandReader(SymbolReader):
    signs: list[str]  # before each product that is open
    atom_start: int  # of the atom that was read last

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
        elif kind == "word" and self.is_bare_functional(start):
            term = self.rest_of_product("entry", start)
        elif self.may_act_on_next(start):
            term = self.rest_of_product("sum", start)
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

    def rest_of_product(self, kind: Kind, start: int) -> Term:
        """As one unknown part, it is right whichever of the factors an operator takes in."""
        self.index = self.term_end(start)
        is_argument = self.open[-1:] == ["function"] and len(self.outer(start, self.index)) > 2
        if is_argument or self.tokens[start - 1].kind == "/":
            raise self.ambiguous(self.tokens[start])
        return self.part(kind, start)

    def may_act_on_next(self, start: int) -> bool:
        """As a measure or an operator does in P_n f, (P - Q)g and D_+ f."""
        if not self.scope.is_bare or self.tokens[start].kind not in ("name", "accent", "("):
            return False
        end = self.past_scripts(self.script_end(start))
        letter = next((token.text for token in self.tokens[start:end] if token.kind == "name"), "")
        return letter in ("P", "Q", "D") and self.visible(end).text in USUAL_FUNCTIONS

    def is_entry(self, place: int) -> bool:
        """Whether the script after a bracket picks a number out, as in (Ax)_i and (AB)_{jk}."""
        script = self.script_at(place + 1) if self.tokens[place].kind == "_" else []
        if not script or self.tokens[self.script_end(place + 1)].kind == "^":
            return False
        return all(token.text in (*"ijklpq,", "ell") or token.kind == "number" for token in script)

    def is_bare_functional(self, place: int) -> bool:
        r"""As in \det A, which gives a number."""
        word, following = self.tokens[place].text, self.tokens[self.past_scripts(place + 1)].kind
        is_bare = following in (*NAME_STARTS, "function", "sum", "operator")
        return is_bare and bool(NUMBER_WORDS.fullmatch(word)) and not self.scope.knows(word)

    def symbol_of(self, term: Term) -> Symbol | None:
        piece = self.found.pieces.get(term.data) if term.op == "var" else None
        return piece if isinstance(piece, Symbol) else None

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
        if self.is_open_ended(start):
            raise self.ambiguous(self.tokens[sign])
        left = self.power()
        if self.index != sign:
            raise self.ambiguous(self.next)
        self.index += 1
        right = self.power()
        if self.index != end:
            raise self.ambiguous(self.next)
        return call(_LATTICE[self.tokens[sign].text], left, right)

    def fenced(self, opener: Token) -> Term:
        end = self.after(self.index - 1)
        is_positive_part = self.tokens[end].kind == "_" and self.is_plus(end)
        if self.holds_one_name(self.index - 1) and not is_positive_part:
            return super().fenced(opener)
        return self.bracketed(opener)

    def is_braced_name(self) -> bool:
        inner = self.index + 1
        is_name = self.tokens[inner].kind in NAME_STARTS and self.tokens[inner].text != "grad"
        return is_name and self.script_end(inner) == self.partners.get(self.index)

    def refuse_application(self, factor: Term, bracket: int, inside: Term) -> None:
        """A name has judged its own bracket, unless braces hid it, as in {f_t}(x + y)."""
        symbol = self.symbol_of(factor.args[0] if factor.op == "pow" else factor)
        if symbol and bracket not in self.factor_brackets and not symbol.latex.endswith(")"):
            raise self.ambiguous(self.tokens[bracket])

    def juxtaposed(self, before: Term) -> Term:
        is_function = (
            self.last.kind == ")"
            or before.op == "var"
            and not self.tokens[self.atom_start].kind.startswith("left")
        )
        if (
            is_function
            and self.next.kind == "("
            and self.is_needless(self.index)
            and self.index not in self.factor_brackets
        ):
            raise self.error("This is ambiguous: it may be the argument of a function.")
        return super().juxtaposed(before)

    def may_be_remark(self, word: Token, atom: Term) -> bool:
        return self.last is word and not self.scope.knows(word.text) and super().may_be_remark(word, atom)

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
                is_number = mark != "prime" and self.is_plus(self.index)
                self.index = self.index + 1 if mark == "prime" else self.script_end(self.index + 1)
                if not is_number:
                    raise self.error("This script can be read only on a name.", self.last)
                # A positive part. A raised + may also be a pseudo-inverse, of the sort of what is inside.
                term = call("max", term, ZERO) if mark == "_" else self.part("sum", start, term)
        return term

    def is_plus(self, mark: int) -> bool:
        return [token.kind for token in self.script_at(mark + 1)] == ["+"]

    def is_labelled(self, term: Term) -> bool:
        """Whether the superscript here, on more than a name, is no power."""
        return self.is_mark(self.index) or term.op not in ("num", "e") and bool(self.label_at(self.index + 1))

    def is_transposed(self, term: Term, start: int) -> bool:
        if symbol := self.symbol_of(term):
            return self.is_transpose(symbol.family.name, self.use_of(start))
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
        with self.inside(self.last):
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

    def fill_in(self, op: str, items: list[Term], dots: Token) -> None:
        """As the strict reader does, for symbols with one subscript."""
        start = self.index
        last = self.power() if self.next.kind in NAME_STARTS else ZERO
        symbol = self.symbol_of(last)

        def as_entry(term: Term) -> Term:
            other = self.symbol_of(term)
            if not (symbol and other) or other.is_doubtful or other.family != symbol.family:
                return term
            return Term("entry", other.inputs, "a") if other.family.lower == other.family.arity == 1 else term

        filled = filled_in(op, list(map(as_entry, items)), as_entry(last))
        if not (symbol and filled):
            message = rf"Dots are read only between entries of a sequence, counting up. Use \{op}."
            raise self.error(message, dots)
        index, (_, low, high) = filled[-1].data, filled[-1].args
        items[len(filled) - 1 :] = [Term(op, (self.member_of(symbol, index, start), low, high), index)]

    def member_of(self, symbol: Symbol, index: str, start: int) -> Term:
        """The symbol with `index` for its subscript."""
        place, key = self.place_of(start), f"{symbol.family} at {index}"
        self.found.pieces.setdefault(index, Symbol(letter=index, family=Family(index, "", 0, 0, 0), **place))
        self.found.pieces[key] = replace(symbol, inputs=(var(index),), flat=None)
        self.found.indices.add(index)
        return var(key)
