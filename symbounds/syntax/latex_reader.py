"""LaTeX from a manuscript to the formula language. What a reader could take two ways is refused."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from symbounds.errors import InputError
from symbounds.kernel.binders import ITERATED
from symbounds.kernel.statements import RELATIONS, Statement
from symbounds.kernel.terms import ONE, Term, call, mul
from symbounds.syntax.cursor import BRACKETS, CLOSERS
from symbounds.syntax.latex_binders import BinderReader
from symbounds.syntax.latex_cursor import NAME_STARTS, OPERAND_STARTS
from symbounds.syntax.latex_dots import filled_in
from symbounds.syntax.latex_layout import formula_tokens
from symbounds.syntax.names import BUILT_IN, CONSTANTS, USAGE, Vocabulary, logarithm
from symbounds.syntax.notation import NOTATION, usage
from symbounds.syntax.numerals import read_decimal
from symbounds.syntax.printer import show
from symbounds.syntax.tokens import Token, ambiguity


@dataclass(frozen=True)
class Translation:
    formula: str
    variables: tuple[str, ...]
    functions: tuple[str, ...]  # not built in: they need a definition
    sequences: tuple[str, ...]

    def to_json(self) -> dict[str, object]:
        return {"status": "ok", **vars(self)}


def from_latex(text: str, vocabulary: Vocabulary = BUILT_IN, functions: Iterable[str] = ()) -> Translation:
    """`functions` names letters that are applied to a bracket after them, not multiplied by it."""
    tokens = formula_tokens(text)
    # A first reading finds the sequences: sigma_k is a plain variable unless sigma_{k+1} occurs too.
    scout = LatexReader(text, tokens, vocabulary, functions, None)
    scout.whole(scout.formula)
    taken = {*scout.variables, *scout.functions, *scout.built_in, *CONSTANTS, *USAGE}
    sequences = {stem: f"{stem}_seq" if stem in taken else stem for stem in scout.sequences}
    reader = LatexReader(text, tokens, vocabulary, functions, sequences)
    formula = reader.whole(reader.formula)
    if (
        clash := (reader.variables | reader.ever_indices) & reader.built_in
        or reader.variables & reader.functions
    ):
        raise InputError(f"'{min(clash)}' is used both as a function and as a number. Rename one of them.")
    names = reader.variables, reader.functions, reader.sequences.values()
    return Translation(formula, *[tuple(sorted(kind)) for kind in names])


class LatexReader(BinderReader):
    def formula(self) -> str:
        first = self.sum()
        start = self.next
        links = self.chain(first)
        if {"<", ">"} <= {link.op[0] for link in links}:
            raise self.error("These relations point both ways. Give one chain at a time.", start)
        return show(Statement(tuple(links)) if links else first)

    def ambiguous(self, token: Token, *readings: Term | str) -> InputError:
        return ambiguity(self.text, token.start, *[r if isinstance(r, str) else show(r) for r in readings])

    def add_summand(self, terms: list[Term], sign: Token) -> None:
        if sign.kind == "+" and self.kinds(2) == ["dots", "+"]:
            self.index += 2
            self.fill_in("sum", terms, self.tokens[self.index - 2])
        else:
            super().add_summand(terms, sign)

    def fill_in(self, op: str, items: list[Term], dots: Token) -> None:
        """Replaces the run a_1, a_2 at the end of `items`, the dots and the a_k after them by one term."""
        if self.next.kind in NAME_STARTS:
            resume, stem = self.index, self.stem() + self.marks()
            self.index = resume
            self.sequences.setdefault(stem, stem)
            last = self.power()
            if self.is_scout:  # it read the run before the dots showed that it is a sequence
                return
            if filled := filled_in(op, items, last):
                items[:] = filled
                return
        raise self.error(rf"Dots are read only between entries of a sequence, counting up. Use \{op}.", dots)

    def product(self) -> Term:
        return mul(*self.factors())

    def factors(self) -> list[Term]:
        starts = [self.next]
        factors = [self.power()]
        while True:
            operator = self.take("*", "/")
            if operator and operator.kind == "/":
                divisor = self.signed(self.power)
                if self.adjacent_factor():
                    above, start, factor = mul(*factors), self.next, self.power()
                    raise self.ambiguous(start, above / (divisor * factor), above / divisor * factor)
                factors.append(call("inv", divisor))
            elif dots := self.take("dots"):
                self.take("*")
                self.fill_in("prod", factors, dots)
            elif operator:
                starts = [self.next]
                factors.append(self.signed(self.power))
            elif self.adjacent_factor(starts):
                starts.append(self.next)
                factors.append(self.juxtaposed(factors[-1]))
            else:
                return factors

    def adjacent_factor(self, starts: Sequence[Token] = ()) -> bool:
        return self.bar_opens(starts) if self.next.kind == "|" else self.next.kind in OPERAND_STARTS

    def juxtaposed(self, before: Term) -> Term:
        """The factor after `before`, with no sign between them."""
        place, last, start = self.index, self.last, self.visible(self.index)
        atom = self.atom()
        if start.kind in BRACKETS and last.kind not in BRACKETS.values():
            self.refuse_application(before, place, atom)
        is_number = before.op == "num" and last.kind not in BRACKETS.values()
        if is_number and start.kind in ("frac", "number") and re.fullmatch(r"\d+/\d+", show(atom)):
            raise self.ambiguous(start, before + atom, before * atom)
        if start.kind == "number":
            touches = last.end == start.start and last.kind in ("name", "number")
            if is_number or touches and (self.next.kind != "^" or last.kind == "number"):
                raise self.error("An operator is missing before this number.", start)
        if start.kind == "(" and atom.op == "num" and self.next.kind == "end" and last.end < start.start:
            raise self.error(
                r"This may be an equation's number. Leave it out, or put \cdot before it.", start
            )
        if start.kind == "word" and self.may_be_remark(start, atom):
            raise self.error(r"This may be a remark. Leave it out, or put \cdot before it.", start)
        return self.raised(atom)

    def may_be_remark(self, word: Token, atom: Term) -> bool:
        return atom.op == "var" and bool(re.match(r"\\(text|mbox)", self.written(word)))

    def power(self) -> Term:
        return self.raised(self.atom())

    def raised(self, term: Term) -> Term:
        while mark := self.take("!", "^"):
            if mark.kind == "^":
                self.refuse_label(term)
            term = self.factorial(term) if mark.kind == "!" else term ** self.script()
            if mark.kind == self.next.kind == "^":
                raise self.error("A double superscript needs braces.")
        return term

    def argument(self) -> Term:
        """What TeX takes as one argument: a group, or a single digit or letter."""
        token = self.next
        if token.kind == "number" and token.text[1:]:
            if not self.written(token).isdigit():
                raise self.error("Put this number in braces.")
            self.tokens[self.index] = Token("number", token.text[1:], token.start + 1, token.end)
            return read_decimal(token.text[0])
        if token.kind in ("name", "word"):
            face = self.face(self.index)
            self.index += 1
            return self.variable(self.name((face, token.text, "", ""), token.text, token))
        if token.kind not in ("group", "number", "frac", "sqrt"):
            raise self.error("Expected an argument in braces.")
        with self.inside(token):
            return self.group(token) if self.take("group") else self.atom()

    def last_argument(self) -> Term:
        r"""As `argument`, but \sqrt10 and \frac123 are taken for slips."""
        if self.next.kind == "number" and self.next.text[1:]:
            raise self.error("TeX takes only the first digit of this number. Put braces in.")
        return self.argument()

    def script(self) -> Term:
        token = self.next
        if token.kind == "number" and token.text[1:]:
            mark = self.last.text
            raise self.ambiguous(
                token, f"{mark}{{{token.text}}}", f"{mark}{{{token.text[0]}}} {token.text[1:]}"
            )
        return self.argument()

    def atom(self) -> Term:
        is_braced_name = self.next.kind == "group" and self.tokens[self.after(self.index)].kind in (
            "_",
            "prime",
        )
        if self.next.kind in NAME_STARTS or is_braced_name:
            return self.named()
        token = self.take(*OPERAND_STARTS)
        if token is None:
            raise self.missing_operand()
        if token.kind == "number":
            return read_decimal(token.text)
        if token.kind in ("⟨", "left‖"):
            return self.geometric(token)
        if token.kind in CLOSERS and token.kind != "group":
            return self.fenced(token)
        if token.kind == "frac":
            above, below = self.argument(), self.last_argument()
            self.refuse_derivative(above, below, token)
            is_plain_product = above.op == "mul" and all(factor.op != "inv" for factor in above.args)
            return mul(*(above.args if is_plain_product else [above]), call("inv", below))
        if token.kind == "binom":
            return call("binomial", self.argument(), self.last_argument())
        if token.kind == "sqrt":
            degree = self.bracketed(self.last) if self.take("[") else None
            return self.last_argument() ** (ONE / degree) if degree else call("sqrt", self.last_argument())
        with self.inside(token):
            if token.kind == "group":
                return self.unprinted_group(token)
            if token.kind in (*ITERATED, "extreme"):
                return self.binder(token)
            readers = {"int": self.integral, "operator": self.operator, "function": self.application}
            return readers[token.kind](token)

    def fenced(self, opener: Token) -> Term:
        first, before = self.next, self.tokens[self.index - 2]
        term = self.bracketed(opener)
        if "|" in opener.kind and "|" in first.kind and term.args[0].op == "abs":
            raise self.error(r"Double bars may be a norm. For that, write \|...\|.", opener)
        if opener.kind in ("[", "{") and term.op == "var" and before.kind != "name":
            raise self.error("These brackets may mean a set or a part of a number. Leave them out.", opener)
        return term

    def refuse_derivative(self, above: Term, below: Term, token: Token) -> None:
        def leading(term: Term) -> object:
            while term.op in ("mul", "pow"):
                term = term.args[0]
            return term.data

        if below.op == "mul" and leading(below) in ("d", "delta") and leading(above) == leading(below):
            raise self.error("This may be a derivative. If it is a fraction, reorder its factors.", token)

    def group(self, opener: Token) -> Term:
        term = self.sum()
        if infix := self.take("over", "choose"):
            below = self.sum()
            if infix.kind == "over":
                self.refuse_derivative(term, below, infix)
            term = term / below if infix.kind == "over" else call("binomial", term, below)
        self.close(opener)
        return term

    def outer_kinds(self, opener: int) -> list[str]:
        """The kinds of the tokens in a group, but for those in its own brackets and scripts."""
        kinds, place = [], opener + 1
        while place < self.partners.get(opener, 0):
            kinds.append(self.tokens[place].kind)
            place = self.after(place + 1 if kinds[-1] in ("^", "_") else place)
        return kinds

    def unprinted_group(self, opener: Token) -> Term:
        """Braces that are no command's argument. They must not group what the page shows ungrouped."""
        place = self.index - 1
        kinds, before = set(self.outer_kinds(place)), self.tokens[place - 1].kind
        is_single = self.partners.get(place + 1, place + 1) + 1 == self.partners.get(place)
        term = self.group(opener)
        if is_single or kinds & {"over", "choose"}:
            return term
        is_raised = self.next.kind in ("^", "!")
        if kinds & {"+", "-"}:
            is_misread = before not in ("end", "+", ",", *RELATIONS, *CLOSERS) or is_raised
            is_misread = is_misread or self.next.kind in ("*", "/") or self.adjacent_factor()
        else:
            is_compound = (
                term.op == "mul" and "frac" not in kinds or bool(kinds & {"*", "/", "extreme", *ITERATED})
            )
            is_misread = is_compound and (is_raised or before == "/") or is_raised and "function" in kinds
        if is_misread:
            raise self.error("This is ambiguous: braces do not show on the page. Put brackets here.", opener)
        return term

    def application(self, token: Token) -> Term:
        applied = self.function(token)
        place = self.index
        # SymPy writes \log{\left(x \right)}^{2} for the logarithm's square.
        is_braced = self.is_bracketed_script()
        is_sympy = is_braced and self.text.startswith(r"{\left(", self.next.start)
        self.index += is_braced
        if opener := self.take(*BRACKETS):
            arguments = self.listed(opener, single=token.text not in ("min", "max"))
            self.index += is_braced
            inside = arguments[0]
            if self.next.kind == "!" and not arguments[1:]:
                if is_braced or not inside.args or token.text == "exp":
                    raise self.ambiguous(
                        self.next, applied(call("factorial", inside)), f"({show(applied(inside))})!"
                    )
                return self.bare_argument(applied, self.raised(inside))
            # Brackets that the argument needs for itself do not show where the function ends.
            if inside.args and not arguments[1:] and not is_sympy and token.text != "exp":
                self.refuse_longer_argument(token, applied, inside)
            return applied(*arguments)
        if self.next.kind != "group":
            return self.bare_argument(applied, self.power())
        kinds = self.outer_kinds(place)
        if {"+", "-"} & set(kinds[1:]) and not {"over", "choose"} & set(kinds):
            raise self.error("This is ambiguous: braces do not show on the page. Put brackets here.")
        argument = self.argument()
        if self.next.kind in ("^", "!"):
            raise self.error(
                "This is ambiguous: it may apply to the function or to its argument. Add brackets."
            )
        return self.bare_argument(applied, argument)

    def function(self, token: Token) -> Callable[..., Term]:
        """The function that `token` names, with the base and the power that follow it."""
        name, scripts = token.text, {}
        self.built_in.add(name)
        while self.next.kind in ("^", "_") and self.next.kind not in scripts:
            mark = self.next.kind
            if mark == "_" and name != "log":
                raise self.error(f"'{name}' cannot take a subscript: it is used as {usage(name)}.")
            self.index += 1
            if self.is_bracketed_script() and mark == "^":
                raise self.error("A superscript in brackets may mean that the function is iterated.")
            scripts[mark] = self.argument() if mark == "_" and self.next.text[:1] != "1" else self.script()
        if "^" in scripts and show(scripts["^"]).startswith("-"):
            raise self.error("A negative power on a function may mean its inverse or its reciprocal.", token)

        def applied(*arguments: Term) -> Term:
            try:
                term = (
                    logarithm(arguments[0], scripts["_"])
                    if "_" in scripts
                    else self.vocabulary.built_in(name, list(arguments))
                )
            except InputError as error:
                raise self.error(str(error), token) from None
            return term ** scripts["^"] if "^" in scripts else term

        return applied

    def refuse_longer_argument(self, token: Token, applied: Callable[..., Term], inside: Term) -> None:
        r"""As in \ln(1 + x)^2 and \sin(n + 1)x."""
        start = self.next
        if self.take("^"):
            exponent = self.script()
            raise self.ambiguous(start, applied(inside**exponent), applied(inside) ** exponent)
        is_spaced = "\\" in self.text[self.last.end : start.start]
        if NOTATION[token.text].takes_angle and inside.op == "add" and start.kind == "name" and not is_spaced:
            factor = self.power()
            raise self.ambiguous(start, applied(inside * factor), applied(inside) * factor)

    def bare_argument(self, applied: Callable[..., Term], argument: Term) -> Term:
        """A function's value, where no bracket shows the end of its argument."""
        start = self.next
        if self.take("/"):
            divisor = self.power()
            raise self.ambiguous(start, applied(argument / divisor), applied(argument) / divisor)
        if start.kind != "function" and self.adjacent_factor():
            factor = self.power()
            raise self.ambiguous(start, applied(argument * factor), applied(argument) * factor)
        return applied(argument)
