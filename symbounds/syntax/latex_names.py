"""Names in LaTeX: their accents and subscripts, and whether each is a number, a function or a sequence."""

import re
from abc import abstractmethod
from collections.abc import Iterable
from itertools import pairwise

from symbounds.kernel.terms import Term, var
from symbounds.syntax.cursor import BRACKETS, CLOSERS, Cursor
from symbounds.syntax.latex_notation import GREEK
from symbounds.syntax.latex_tokens import FUNCTIONS
from symbounds.syntax.names import CONSTANTS, USAGE, Vocabulary
from symbounds.syntax.printer import show
from symbounds.syntax.tokens import Token

NAME_STARTS = ("name", "word", "accent")
OPERAND_STARTS = {"number", "function", "frac", "binom", "sqrt", "sum", "prod", *NAME_STARTS, *CLOSERS}

# Letters that name functions so often that even f(x + 1) is not taken for a product.
_FUNCTION_LETTERS = {
    *"fghoEFGHIOPQTW",
    *("ell", "phi", "varphi", "psi", "chi", "sigma", "zeta", "omega"),
    *("Gamma", "Lambda", "Omega", "Pi", "Phi", "Psi", "Theta"),
}
_LOSS_LETTERS = {*"JKLRV"}  # constants as often as losses, risks and kernels
_RATES = ("gamma", "delta", "epsilon", "eta", "rho")  # raised to a horizon T, and hardly ever vectors
_PROSE = ("and", "or", "if", "in", "for", "all", "where", "otherwise", "whp", "bits", "nats")
_NO_VARIABLES = {*_PROSE, *USAGE, "inf", "oo", "NaN", "True", "False"}
# Runs of letters that are a word without its command, and no product.
_BARE_WORD = re.compile(
    rf"[A-Za-z]{{5,}}|(?!abcd)(?=.*[aeiou])[A-Za-z][a-z]{{3}}"
    rf"|.*({'|'.join(FUNCTIONS)}|sqrt|Var|Cov|poly).*"
    rf"|{'|'.join([*GREEK.values(), *_NO_VARIABLES])}"
    "|Pr|KL|VC|var|cov|tr|Tr|det|dim|sup|lim|arg|sgn|sign|mod|rank|diag|err|loss|lg|cot|sec|gcd|MSE|eps"
)
_MARKS = {"prime": "_prime", "*": "_star", "star": "_star"}


class NameReader(Cursor):
    def __init__(
        self,
        text: str,
        tokens: list[Token],
        vocabulary: Vocabulary,
        functions: Iterable[str],
        sequences: dict[str, str] | None,
    ) -> None:
        super().__init__(text, list(tokens))
        self.vocabulary, self.declared = vocabulary, frozenset(functions)
        self.functions = set(self.declared)
        self.is_scout = sequences is None
        self.sequences = sequences or {}  # from the letter as written to its name in the result
        self.variables: set[str] = set()
        self.indices: list[str] = []  # of the sums and products that are still open
        self.ever_indices: set[str] = set()
        self.arguments: dict[str, frozenset[str]] = {}  # the variables in each value of an unknown function
        self.names: dict[tuple[str, ...], str] = {}  # from a symbol's parts to its name
        self.symbols: dict[str, tuple[str, ...]] = {}  # and back
        self.partners = _partners(tokens)

    @abstractmethod
    def script(self) -> Term: ...

    def kinds(self, count: int, start: int | None = None) -> list[str]:
        start = self.index if start is None else start
        return [token.kind for token in self.tokens[start : start + count]]

    def visible(self, place: int) -> Token:
        """The first token from `place` on that prints something."""
        while self.tokens[place].kind == "group":
            place += 1
        return self.tokens[place]

    def named(self) -> Term:
        first = self.index
        self.refuse_bare_word()
        stem = self.stem()
        face = self.face(first)
        early, subscript = self.marks(), None
        self.put_subscript_first()
        label = late = ""
        if self.take("_"):
            resume = self.index
            self.index = self.after(resume)
            late, self.index = self.marks(), resume
            label = self.label(is_sequence=stem + early + late in self.sequences)
            subscript = None if label else self.subscript()
            self.marks()
        name = self.name((face, stem, early + late, label), stem + early + label + late, self.tokens[first])
        if self.next.kind in BRACKETS and name not in CONSTANTS and self.is_applied(name, first):
            return self.function_value(name, subscript)
        self.refuse_operator(name, self.tokens[first])
        if subscript is None:
            return self.variable(name)
        return Term("entry", (subscript,), self.sequences.setdefault(name, name))

    def after(self, place: int) -> int:
        """The place after the token or the bracket at `place`."""
        return min(self.partners.get(place, place) + 1, len(self.tokens) - 1)

    def put_subscript_first(self) -> None:
        """TeX sets x^2_n as it does x_n^2."""
        start = self.index
        if self.next.kind == "^" and self.tokens[middle := self.after(start + 1)].kind == "_":
            end = self.after(middle + 1)
            self.tokens[start:end] = self.tokens[middle:end] + self.tokens[start:middle]
            for place in range(start, end):
                self.partners.pop(place, None)
            self.partners |= {start + a: start + b for a, b in _partners(self.tokens[start:end]).items()}

    def face(self, place: int) -> str:
        r"""What sets \mathrm{N} apart from N, and \mathsf{N} from both."""
        token = self.visible(place)
        if token.kind != "word" or token.text in CONSTANTS:
            return ""
        return "sans" if r"\mathsf" in self.written(token) else "word"

    def name(self, parts: tuple[str, ...], name: str, token: Token) -> str:
        """One name for one symbol, such as x'_k and x_k', and never the same for two."""
        name = self.names.setdefault(parts, name)
        if self.symbols.setdefault(name, parts) != parts:
            raise self.error(f"Two different symbols would both be called '{name}'. Rename one.", token)
        return name

    def stem(self) -> str:
        """A letter or word, with any accent or typeface as a suffix."""
        token = self.take(*NAME_STARTS, "group")
        if token is None:
            raise self.error("Expected a letter.")
        if token.kind in ("name", "word"):
            return token.text
        with self.inside(token):
            stem = self.stem()
        if token.kind == "group":
            self.close(token)
            return stem
        return f"{stem}_{re.sub('^(wide|math)', '', token.text).replace('overline', 'bar')}"

    def marks(self) -> str:
        """Primes and stars, which are part of a name."""
        marks: list[str] = []
        while True:
            start = end = self.index
            if self.next.kind == "^":
                start += 1
                end = self.partners.get(start, start)
            elif self.next.kind != "prime":
                return "".join(marks)
            raised = [kind for kind in self.kinds(end + 1 - start, start) if "group" not in kind]
            if not raised or not set(raised) <= set(_MARKS):
                return "".join(marks)
            marks += [_MARKS[kind] for kind in raised]
            self.index = end + 1

    def script_tokens(self) -> list[Token]:
        """Those of the subscript or superscript that starts here, without its braces."""
        if self.next.kind != "group":
            return [self.next]
        return self.tokens[self.index + 1 : self.partners.get(self.index, self.index)]

    def label(self, is_sequence: bool) -> str:
        r"""A subscript that only tells names apart, as in \lambda_{\max} or P_{d,k}, and is no index."""
        parts, is_braced = self.script_tokens(), self.next.kind == "group"
        kinds = {part.kind for part in parts}
        if (
            not parts
            or not kinds <= {"name", "word", "number", "function", ","}
            or any(part.text in self.ever_indices for part in parts)
            or (is_sequence and not kinds & {"word", "function"})
        ):
            return ""
        if not is_braced and kinds == {"number"}:
            return f"_{show(self.script())}"
        self.index += len(parts) + (2 if is_braced else 0)
        return "_" + re.sub(r"\W+", "_", "".join(part.text for part in parts))

    def subscript(self) -> Term:
        parts = self.script_tokens()
        kinds = [part.kind for part in parts]
        is_double = any(
            second.kind == "name" and (first.kind == "name" or first.text in ("0", "1"))
            for first, second in pairwise(parts)
        )
        if is_double or "," in kinds:
            raise self.error(r"A sequence takes one index, and this may be two. For a product, put \cdot in.")
        if self.is_bracketed_script():
            raise self.error(
                "A subscript in brackets may mark an order statistic. Leave them out, or rename."
            )
        return self.script()

    def is_bracketed_script(self) -> bool:
        inner = self.index + 1
        is_bracket = self.next.kind == "group" and self.tokens[inner].kind in BRACKETS
        return is_bracket and self.partners.get(inner, 0) + 1 == self.partners.get(self.index)

    def is_applied(self, name: str, first: int) -> bool:
        """Whether the name that began at `first` is declared a function, or has a list of arguments."""
        if name in self.functions:
            return True
        place, end = self.index + 1, self.partners.get(self.index, 0)
        while place < end and self.tokens[place].kind != ",":
            place = self.partners.get(place, place) + 1
        before = self.tokens[first - 1]
        if place < end and before.kind == "name" and before.end == self.tokens[first].start:
            raise self.error(r"For a function's name of several letters, write \operatorname{...}.", before)
        return place < end and self.next.kind == "("

    def function_value(self, name: str, subscript: Term | None) -> Term:
        self.index += 1
        arguments = [*([subscript] if subscript else []), *self.listed(self.last)]
        self.functions.add(name)
        value = f"{name}({', '.join(map(show, arguments))})"
        self.arguments[value] = frozenset[str]().union(*map(self.free_in, arguments))
        return var(value)  # no term applies an unknown function, and only its text is needed

    def free_in(self, term: Term) -> frozenset[str]:
        return term.variables.union(*[self.arguments.get(name, ()) for name in term.variables])

    def variable(self, name: str) -> Term:
        if name in CONSTANTS:
            return CONSTANTS[name]
        if name in _NO_VARIABLES:
            raise self.error(f"'{name}' cannot be a variable.", self.last)
        if name not in self.indices:
            if name in self.ever_indices:
                raise self.error(f"'{name}' is used after its sum ends. Bracket the whole term.", self.last)
            self.variables.add(name)
        return var(name)

    def refuse_bare_word(self) -> None:
        token = self.next
        starts_run = (
            self.last.end != token.start or self.last.kind != "name" or len(self.written(self.last)) > 1
        )
        run = re.compile("[A-Za-z]{2,40}").match(self.text, token.start)
        if run and starts_run and _BARE_WORD.fullmatch(run[0]):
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
        is_usual = letter in _FUNCTION_LETTERS and not (is_power and letter in ("sigma", "T"))
        if is_usual or is_word or {"cal", "frak", "scr"} & set(suffixes):
            return is_sum and is_own_argument and letter != "E"
        is_spaced = re.search(r"\\[,;: ]", self.text[self.tokens[bracket - 1].end : opener.start])
        if is_spaced or name == "e" and exponent:
            return True
        is_raised = self.tokens[self.after(bracket)].kind in ("^", "!")
        is_number = is_power or is_own_argument or name in CONSTANTS
        if is_number or is_raised:
            return bool(inside.args) and inside.op != "entry"
        if letter in _LOSS_LETTERS or {"prime", "min", "max"} & set(suffixes):
            return is_sum and inside.args[0].op != "var"  # L(1 + x), but not L(w + v)
        return is_sum

    def refuse_label(self, base: Term) -> None:
        """The superscripts of h^{reg}, w^{(t)} and x^T are no powers."""
        parts = self.script_tokens()
        letters = "".join(part.text for part in parts)
        is_name = base.op in ("var", "entry", "pi")
        is_rate = base.op == "var" and base.data in _RATES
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


def _partners(tokens: list[Token]) -> dict[int, int]:
    """From the place of each opening bracket or brace to that of its closer. Plain bars have no direction."""
    partners, pending = {}, []
    for place, token in enumerate(tokens):
        if token.kind in CLOSERS and token.kind != "|":
            pending.append(place)
        elif pending and token.kind == CLOSERS[tokens[pending[-1]].kind]:
            partners[pending.pop()] = place
    return partners
