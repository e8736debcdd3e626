"""Notation that looks like a product or a power, and that authors also use for something else."""

import re
from collections.abc import Iterable

from symbounds.kernel.terms import Term
from symbounds.syntax.cursor import BRACKETS
from symbounds.syntax.latex_cursor import NAME_STARTS, OPERAND_STARTS, LatexCursor
from symbounds.syntax.latex_notation import GREEK
from symbounds.syntax.latex_tokens import FUNCTIONS
from symbounds.syntax.names import CONSTANTS, USAGE
from symbounds.syntax.printer import show
from symbounds.syntax.tokens import Token

# Letters that name functions so often that even f(x + 1) is not taken for a product.
FUNCTION_LETTERS = {
    *"fghoEFGHIOPQTW",
    *("ell", "phi", "varphi", "psi", "chi", "sigma", "zeta", "omega"),
    *("Gamma", "Lambda", "Omega", "Pi", "Phi", "Psi", "Theta"),
}
LOSS_LETTERS = {*"JKLRV"}  # constants as often as losses, risks and kernels
RATES = ("gamma", "delta", "epsilon", "eta", "rho")  # raised to a horizon T, and hardly ever vectors
_PROSE = ("and", "or", "if", "in", "for", "all", "where", "otherwise", "whp", "bits", "nats")
NO_VARIABLES = {*_PROSE, *USAGE, "inf", "oo", "NaN", "True", "False"}
# Runs of letters that are a word without its command, and no product.
BARE_WORD = re.compile(
    rf"[A-Za-z]{{5,}}|(?!abcd)(?=.*[aeiou])[A-Za-z][a-z]{{3}}"
    rf"|.*({'|'.join(FUNCTIONS)}|sqrt|Var|Cov|poly).*"
    rf"|{'|'.join([*GREEK.values(), *NO_VARIABLES])}"
    "|Pr|KL|VC|var|cov|tr|Tr|det|dim|sup|lim|arg|sgn|sign|mod|rank|diag|err|loss|lg|cot|sec|gcd|MSE|eps"
)


class DoubtingCursor(LatexCursor):
    def __init__(self, text: str, tokens: list[Token], functions: Iterable[str]) -> None:
        super().__init__(text, tokens)
        self.functions = set(functions)
        self.arguments: dict[str, frozenset[str]] = {}  # the variables in each value of an unknown function

    def refuse_bare_word(self) -> None:
        token = self.next
        starts_run = (
            self.last.end != token.start or self.last.kind != "name" or len(self.written(self.last)) > 1
        )
        run = re.compile("[A-Za-z]{2,40}").match(self.text, token.start)
        if run and starts_run and BARE_WORD.fullmatch(run[0]):
            advice = r"For a name, write \mathrm{...} or its command; for a product, put spaces in."
            raise self.error(f"'{run[0]}' is ambiguous: it may be a word. {advice}")

    def refuse_operator(self, name: str, token: Token) -> None:
        r"""E X, \Delta t, \mathrm{Var}\,X and \mathrm{d}x are no products."""
        following, source = self.visible(self.index).kind, self.written(token)
        if source.startswith(r"\operatorname") and following not in BRACKETS:
            raise self.error(f"The operator '{name}' is unknown.", token)
        if following == "|" and "|" in self.open or following not in OPERAND_STARTS or following in BRACKETS:
            return
        is_word = (
            token.kind == "word" and name not in CONSTANTS and not source.startswith((r"\mathit", r"\mathtt"))
        )
        is_acronym = len(name) > 1 and name.isupper()
        if (
            is_word
            and not is_acronym
            or name.partition("_")[0] == "E"
            or name == "Delta"
            and following in NAME_STARTS
        ):
            raise self.error(
                rf"This is ambiguous: '{name}' may be an operator. For a product, put \cdot here."
            )

    def refuse_application(self, factor: Term, bracket: int, inside: Term) -> None:
        """Refuses a name, or its power, before a bracket that may hold its argument."""
        base, exponent = factor.args if factor.op == "pow" else (factor, None)
        if base.op not in ("var", "entry", *CONSTANTS) or base.data in self.arguments:
            return
        name, opener = base.data or base.op, self.tokens[bracket]
        if self.is_product(name, exponent, bracket, inside):
            return
        advice = rf"For {show(factor * inside)}, put \cdot here."
        if exponent or name in CONSTANTS:
            raise self.error(f"This is ambiguous: '{name}' may be a function. {advice}", opener)
        applied = f"{name}({', '.join(map(show, [*base.args, inside]))})"
        raise self.error(f"This is ambiguous. {advice} For {applied}, add --function {name}.", opener)

    def is_product(self, name: str, exponent: Term | None, bracket: int, inside: Term) -> bool:
        """`a(b + c)` is one, because a sum needs its brackets. `a(b)` and `f(b + c)` may not be."""
        opener = self.tokens[bracket]
        if opener.kind == "group" or name in self.functions:  # SymPy writes f{\left(x \right)}
            return False
        letter, *suffixes = name.split("_")
        is_power = exponent is not None and show(exponent) != "-1"
        is_sum, is_own_argument = inside.op == "add", name in inside.variables
        is_word = len(letter) > 1 and letter.removeprefix("var") not in GREEK.values()
        is_usual = letter in FUNCTION_LETTERS and not (is_power and letter in ("sigma", "T"))
        if is_usual or is_word or {"cal", "frak", "scr"} & set(suffixes):
            return is_sum and is_own_argument and letter != "E"
        is_spaced = re.search(r"\\[,;: ]", self.text[self.tokens[bracket - 1].end : opener.start])
        if is_spaced or name == "e" and exponent:
            return True
        is_raised = self.tokens[self.after(bracket)].kind in ("^", "!")
        is_number = is_power or is_own_argument or name in CONSTANTS
        if is_number or is_raised:
            return bool(inside.args) and inside.op != "entry"
        if letter in LOSS_LETTERS or {"prime", "min", "max"} & set(suffixes):
            return is_sum and inside.args[0].op != "var"  # L(1 + x), but not L(w + v)
        return is_sum

    def refuse_label(self, base: Term) -> None:
        """The superscripts of h^{reg}, w^{(t)} and x^T are no powers."""
        parts = self.script_tokens()
        letters = "".join(part.text for part in parts)
        is_name = base.op in ("var", "entry", "pi")
        is_rate = base.op == "var" and base.data in RATES
        is_rate = is_rate and self.tokens[self.after(self.index)].kind not in OPERAND_STARTS
        if letters in ("T", "-T") and not (_is_scalar(base) or is_rate):
            raise self.error("This superscript is ambiguous: it may be a transpose. For a power, rename T.")
        if is_name and self.is_bracketed_script():
            advice = "If it is an index, move it to the subscript; if a power, leave the brackets out."
            raise self.error(f"This superscript is ambiguous. {advice}")
        source = self.text[parts[0].start : parts[-1].end] if parts else ""
        is_word = re.fullmatch(
            r"[A-Za-z]{3,}|[A-Z]{2}|(\\(text|mathrm|mathsf|mbox)|\{\s*\\rm)[^}]*\}", source
        )
        if is_word and not _is_scalar(base):
            advice = r"If it is a label, move it to the subscript; if a product, put \cdot in."
            raise self.error(f"This superscript is ambiguous. {advice}")


def _is_scalar(term: Term) -> bool:
    """Whether the term cannot be a vector, as 2, 1/x and 1 - x cannot."""
    if term.op == "add":
        return any(map(_is_scalar, term.args))
    if term.op in ("mul", "neg"):
        return all(map(_is_scalar, term.args))
    return term.op in ("num", "e", "inv") or term.data == "T"
