"""What a letter is, going by the declarations, by custom, and by how the rest of the link uses it."""

import re
from typing import Literal

from symbounds.kernel.statements import RELATIONS
from symbounds.syntax.cursor import BRACKETS
from symbounds.syntax.latex_cursor import NAME_STARTS, OPERAND_STARTS
from symbounds.syntax.latex_doubts import FUNCTION_LETTERS, LOSS_LETTERS, RATES
from symbounds.syntax.manuscript.cursor import PieceCursor
from symbounds.syntax.names import CONSTANTS

Bracket = Literal["arguments", "factor", "either"]

STEPS = {*"tkijsl", "ell", "tau"}
ITERATES = {*"xyzwuv", "theta", "beta"}
USUAL_FUNCTIONS = {*"fghF", "ell"}  # and hardly ever coefficients
NUMBER_WORDS = re.compile("[Tt]r|trace|det|dim|rank|deg|KL|TV|VC|[Vv]ol|dist|diam")
# Before a sum in brackets these are coefficients, unless the link applies them too.
_COEFFICIENTS = {*"nmktcd", "alpha", "beta", "gamma", "epsilon", "eta", "lambda", "kappa"}
_BASES = {*RATES, *"pqrcndmk", "alpha", "lambda", "kappa"}
_COEFFICIENT_VECTORS = ("beta", "theta", "bold")  # as in x'\beta
_ORDERS = ("O", "o", "Theta", "Omega", "omega", "poly", "polylog")
_PHASE = re.compile(r"(e\}?\^\{|\\exp\s*(\\left)?\()[-\s\d]*(\\pi\s*)?$")
_AS_INDEX = re.compile(r"_\{?\s*i\b")
_EVENT_SIGNS = {*RELATIONS, "in"}


class UsageReader(PieceCursor):
    def survey(self) -> None:
        """Looks over the tokens, before any formula is read."""
        for place in range(len(self.tokens) - 1):
            self.refuse_outsider(place)
            self.settle_operator(place)
            is_round = self.tokens[place][:2] == ("operator", "E") and self.tokens[place + 1].kind == "("
            self.found.has_round_mean |= is_round and not self.is_moment(place)
            self.found.mentions[self.tokens[place].text] += 1
        for start, end in self.name_places():
            use = self.use_of(start)
            is_argument = self.tokens[start - 1].kind in ("^", "_", "sqrt")
            superscript = self.superscript(self.script_end(start), end)
            if superscript in (["0"], ["1"]) or superscript[1:] == ["+", "1"] and superscript[0] in STEPS:
                self.found.stepped.add(use)
            if use.split()[-1].rstrip("_") in ITERATES - {"beta"} and STEPS.intersection(superscript[:1]):
                self.found.times.add(superscript[0])
            if use == "Delta" and self.tokens[end].kind in NAME_STARTS:  # it may be an increment
                continue
            if is_argument or self.tokens[end].kind not in BRACKETS:
                if not superscript or superscript[0].isdigit() and use not in self.found.stepped:
                    self.found.alone.add(use)
                    self.found.numbers.update([use] * self.is_hypothesis)
            elif self.tokens[end].kind == "(" and (self.opens_list(end) or self.is_needless(end)):
                self.found.applied.add(use)

    def is_moment(self, place: int) -> bool:
        """As E(X - m)^2, which is E[(X - m)^2] unless the author also writes E(X)."""
        is_round = self.tokens[place].text == "E" and self.tokens[place + 1].kind == "("
        is_sum = is_round and not {"+", "-"}.isdisjoint(self.kinds_in(place + 1))
        return is_sum and self.tokens[self.after(place + 1)].kind == "^"

    def use_of(self, start: int) -> str:
        """The letter with its accents and marks, and whether it has a subscript."""
        end = self.script_end(start)
        use, last = self.spelling(start, end), self.past_scripts(end)
        marks = "".join(t.kind[0] for t in self.tokens[end:last] if t.kind in ("prime", "*", "star"))
        return use + marks.replace("s", "*") + "_" * ("_" in self.script_marks(end, last))

    def script_marks(self, place: int, end: int) -> dict[str, int]:
        marks: dict[str, int] = {}
        while place < end:
            marks.setdefault(self.tokens[place].kind, place + 1)
            place = place + 1 if self.tokens[place].kind == "prime" else self.script_end(place + 1)
        return marks

    def superscript(self, start: int, end: int) -> list[str]:
        place = self.script_marks(start, end).get("^")
        tokens = self.tokens[place : self.script_end(place)] if place else []
        return [t.text for t in tokens if t.kind not in ("group", "end group", "*", "star", "prime")]

    def refuse_outsider(self, place: int) -> None:
        """What not even an unknown part may hold."""
        token, before, following = self.tokens[place], self.tokens[place - 1], self.tokens[place + 1]
        if token.kind in ("name", "word") and token.text in self.scope.matrices:
            raise self.error(f"'{token.text}' is a matrix, and matrices are not in the language.", token)
        if token.kind in ("name", "word") and token.text in _ORDERS and self.is_order(place):
            raise self.error(f"{token.text}(.) is no quantity: two of them do not cancel.", token)
        if token[:2] == ("accent", "grad"):
            end = self.past_scripts(place + 1)
            if "2" in self.superscript(place + 1, end) or self.tokens[end].text == "grad":
                raise self.error("A Hessian is a matrix, and matrices are not in the language.", token)
        if token.kind == "other" and token.text in ("pm", "mp") and before.kind != "{":
            raise self.error("This stands for two formulas, one for each sign.", token)
        if token[:2] == ("name", "d") and self.may_be_differential(place):
            raise self.error("This may be a differential.", token)
        is_starred = token[:2] == ("*", "*") and before.kind == "name"
        if is_starred and following.kind == "(" and self.holds_one_name(place + 1):
            raise self.error("This star may be a superscript.", token)
        if token.kind == "*" and token.text in ("*", "ast") and self.may_be_convolution(place):
            raise self.error("This star may be a convolution.", token)
        if token[:2] == ("name", "i") and self.may_be_imaginary(place):
            raise self.error(
                "This may be the imaginary unit, and complex numbers are not in the language.", token
            )
        if (
            token.kind == "prime"
            and self.scope.is_bare
            and self.visible(place + 1).text in _COEFFICIENT_VECTORS
        ):
            raise self.error("This prime may be a transpose.", token)
        if token.kind == "dots" and before.kind in BRACKETS and following.kind in BRACKETS.values():
            raise self.error("These dots stand for something that is left out.", token)

    def may_be_convolution(self, place: int) -> bool:
        before, following = self.tokens[place - 1], self.visible(place + 1)
        is_between = before.kind not in ("^", "_", "group") and following.kind in NAME_STARTS
        names = {before.text, following.text} & {*USUAL_FUNCTIONS, "mu", "nu", "phi", "rho"}
        return is_between and any(not self.is_number(name, name) for name in names)

    def may_be_imaginary(self, place: int) -> bool:
        """As in e^{itX}, where nothing else shows i to be an index."""
        start = self.tokens[place].start
        is_exponent = _PHASE.search(self.text[max(start - 20, 0) : start]) is not None
        is_factor = self.visible(place + 1).kind in (*NAME_STARTS, "⟨", "(")
        return is_exponent and is_factor and self.scope.is_bare and not _AS_INDEX.search(self.text)

    def may_be_differential(self, place: int) -> bool:
        """As in s + ds, and in dX_t where no integral stands."""
        before, following = self.tokens[place - 1], self.tokens[place + 1]
        if before.kind == "+" and self.tokens[place - 2][:2] == following[:2]:
            return True
        is_process = following.text in (*"xXYBW", "theta") and self.tokens[place + 2].kind == "_"
        is_timed = is_process and self.visible(place + 3).text == "t"
        return is_timed and not self.scope.knows("d") and {"int", "frac"}.isdisjoint(self.kinds(place, 0))

    def is_order(self, place: int) -> bool:
        r"""As in \tilde{O}(n), but not in \Pi_\Omega(y) or in \theta \in \Theta(r)."""
        start, end = place, place + 1
        while self.tokens[start - 1].kind in ("group", "accent"):
            end += self.tokens[start - 1].kind == "group" and self.tokens[end].kind == "end group"
            start -= 1
        is_script = self.tokens[start - 1].kind in ("_", "^") and self.tokens[end - 1].kind != "name"
        is_script = is_script or self.tokens[place - 1].kind in ("_", "^", "in")
        is_applied = self.visible(self.past_scripts(end)).kind in BRACKETS
        if self.tokens[place].text == "omega":  # within a side, it is a modulus or a weight
            is_applied &= self.source == 1 and not place and self.tokens[self.after(end)].kind == "end"
        return is_applied and not is_script and not self.scope.declares(self.tokens[place].text)

    def settle_operator(self, place: int) -> None:
        r"""E[X], P(X > t) and 1\{x > 0\} are operators with no special typeface, and \max(a, b) is none."""
        token = self.tokens[place]
        if token.kind == "function" and token.text in ("min", "max"):
            bracket = place + 1 + (self.tokens[place + 1].kind == "group")
            if self.tokens[bracket].kind not in BRACKETS or "," not in self.kinds_in(bracket):
                self.tokens[place] = token._replace(kind="extreme")
        letter = token.text
        if token.kind not in ("name", "word", "number") or letter not in ("E", "P", "I", "1"):
            return
        is_dressed = (
            self.tokens[place - 1].kind in ("accent", "_", "^") or self.tokens[place + 1].kind == "end group"
        )
        if is_dressed or self.scope.declares(letter):
            return
        bracket = self.past_scripts(place + 1)
        if letter == "E":
            is_operator = self.tokens[bracket].kind in (*BRACKETS, "left|", "left‖", "sum", "extreme")
            is_operator = is_operator and "," not in self.kinds_in(bracket)[:2]
            is_operator = is_operator or token.kind != "name" and self.tokens[bracket].kind in OPERAND_STARTS
        else:
            opener = self.tokens[bracket].kind
            is_chance = token[:2] == ("word", "P") and opener in ("{", "[")
            is_operator = is_chance or opener in BRACKETS and bool(_EVENT_SIGNS & {*self.kinds_in(bracket)})
        if is_operator:
            self.tokens[place] = token._replace(kind="operator", text=letter if letter in "EP" else "ind")

    def is_number(self, name: str, use: str) -> bool:
        """Whether the hypotheses treat the name as a number."""
        if "_" in use and self.scope.knows(name) or name in self.scope.vectors:
            return False
        return self.scope.has_number(name) or use in self.found.numbers or use in CONSTANTS

    def is_needless(self, bracket: int) -> bool:
        """Whether a product would do without this bracket. That of (x^*)^2 is needed."""
        end = self.after(bracket)
        is_marked = not {"^", "prime"}.isdisjoint(self.kinds(end - bracket, bracket))
        return self.holds_one_name(bracket) and not (is_marked and self.tokens[end].kind == "^")

    def bracket_role(self, name: str, letter: str, use: str, bracket: int, *, is_raised: bool) -> Bracket:
        """What the bracket after a name holds: a(b + c) may be a product, or a function's value."""
        kinds, is_round = self.kinds_in(bracket), self.tokens[bracket].kind == "("
        value: Bracket = "arguments" if is_round and not is_raised else "either"
        is_function = name in self.scope.functions or bool(self.scope.defined.get(name))
        if self.opens_list(bracket) or is_function and "_" not in use:
            return value
        is_applied, is_alone = use in self.found.applied, use in self.found.alone
        end = self.after(bracket)
        if self.is_needless(bracket):
            return "either" if self.is_number(name, use) else value
        is_sum = bool({"+", "-"} & set(kinds[1:]))
        is_own_argument = is_sum and is_alone and letter in self.letters(bracket, end)
        if not is_applied and (self.is_number(name, use) or is_own_argument):
            return "factor"
        texts = [token.text for token in self.tokens[bracket + 1 : end - 1]]
        is_step = len(texts) == 3 and texts[0] in {*STEPS, "n"} and is_sum and texts[2].isdigit()
        if is_step and is_raised and (letter in ITERATES or "_" in use) and not is_alone:
            return "either"  # as in w_i^2(k + 1)
        is_usual = letter in FUNCTION_LETTERS and not (is_raised and letter in ("sigma", "T", "G", "H"))
        if self.scope.is_bare and is_sum and is_usual and letter not in USUAL_FUNCTIONS and not is_applied:
            return "either"  # as in H(a + b)
        is_usual = is_usual or ".word" in use or bool(re.search(r"_(cal|frak|scr|min|max)", name))
        is_needed = is_sum or self.tokens[end].kind in ("^", "!")
        if is_usual or is_applied:
            return "either" if is_alone else value
        if is_alone or is_needed and (letter in _COEFFICIENTS or is_raised or not is_round):
            return "factor"
        if letter in LOSS_LETTERS and not is_needed:
            return value
        return "factor" if is_sum and kinds[0] == "number" else "either"

    def may_count_steps(self, name: str, letter: str, use: str, script: list[str]) -> bool:
        """Whether a superscript with no brackets may be an index, as in x^t and x^0."""
        is_counter = script[0] in STEPS and (not script[1:] or script[1] in ("+", "-"))
        is_stage = is_counter or script[0] in ("0", "n", "T", "m", "N", "K") or script == ["1"]
        if name in self.scope.vectors:  # it has no powers, but a coordinate does
            return is_counter or "_" not in use and (is_stage or use in self.found.stepped)
        if (
            self.is_number(name, use)
            or name in self.scope.random
            or name in self.scope.functions
            and "_" in use
        ):
            return False
        is_label = (
            self.scope.is_bare and len(script) == 1 and script[0].isalpha() and script[0] not in "pqrnmd"
        )
        is_label |= self.scope.is_bare and script[0] in set("ABCDEFGHIJLPQRSUVWXYZ") and "_" in use
        is_base = use in self.found.alone and letter not in ITERATES and script[0] != "t"
        is_base &= script[0].islower() and (letter.islower() or not self.scope.is_bare)
        if "_" in use and (is_counter or is_label) and not is_base:  # of a coordinate, or an eigenvalue
            return True
        is_process = letter[0].isupper() and use not in self.found.alone
        if is_label and (script == ["theta"] or is_process and script[0] not in ("alpha", "beta")):
            return True  # as in V^\mu and x^\theta
        if use in self.found.stepped and use not in self.found.alone:
            return is_counter or script in (["0"], ["1"], ["n"], ["T"], ["m"])
        if not is_counter:
            return name in self.scope.functions and is_stage or script == ["0"]
        if use not in self.found.alone:
            is_timed = script[0] in self.found.times or self.open[-1:] == ["("] and "arguments" in self.open
            return letter not in _BASES or "_" in use or is_timed
        is_inside = not {"left‖", "⟨", "arguments"}.isdisjoint(self.open)
        is_timed = script[0] == "t" or use in self.found.stepped
        return letter in ITERATES and (is_inside or is_timed and letter != "beta")
