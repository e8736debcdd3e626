"""Names in LaTeX: their accents and subscripts, and whether each is a number, a function or a sequence."""

import re
from abc import abstractmethod
from collections.abc import Iterable
from itertools import pairwise

from symbounds.kernel.terms import ARITY, Term, call, var
from symbounds.syntax.cursor import BRACKETS
from symbounds.syntax.latex_cursor import NAME_STARTS
from symbounds.syntax.latex_doubts import NO_VARIABLES, DoubtingCursor
from symbounds.syntax.names import CONSTANTS, Vocabulary
from symbounds.syntax.printer import show
from symbounds.syntax.tokens import Token

_MARKS = {"prime": "_prime", "*": "_star", "star": "_star"}


class NameReader(DoubtingCursor):
    def __init__(
        self,
        text: str,
        tokens: list[Token],
        vocabulary: Vocabulary,
        functions: Iterable[str],
        sequences: dict[str, str] | None,
    ) -> None:
        super().__init__(text, tokens, functions)
        self.vocabulary = vocabulary
        self.is_scout = sequences is None
        self.sequences = sequences or {}  # from the letter as written to its name in the result
        self.variables: set[str] = set()
        self.built_in: set[str] = set()  # the functions met so far
        self.is_built_in: dict[str, bool] = {}  # of the names, such as Gamma, that may be either
        self.indices: list[str] = []  # of the sums and products that are still open
        self.ever_indices: set[str] = set()
        self.names: dict[tuple[str, ...], str] = {}  # from a symbol's parts to its name
        self.symbols: dict[str, tuple[str, ...]] = {}  # and back

    @abstractmethod
    def script(self) -> Term: ...

    def named(self) -> Term:
        first = self.index
        self.refuse_bare_word()
        stem = self.stem()
        face = self.face(first)
        early, subscript = self.marks(), list[Term]()
        self.put_subscript_first()
        label = late = ""
        if self.take("_"):
            resume = self.index
            self.index = self.after(resume)
            late, self.index = self.marks(), resume
            label = self.label(is_sequence=stem + early + late in self.sequences)
            subscript = [] if label else self.subscript()
            self.marks()
        name = self.name((face, stem, early + late, label), stem + early + label + late, self.tokens[first])
        if not subscript and (value := self.built_in_value(name, first)):
            return value
        if self.next.kind in BRACKETS and name not in CONSTANTS and self.is_applied(name, first):
            return self.function_value(name, subscript)
        self.refuse_operator(name, self.tokens[first])
        if not subscript:
            return self.variable(name)
        return Term("entry", tuple(subscript), self.sequences.setdefault(name, name))

    def built_in_value(self, name: str, first: int) -> Term | None:
        r"""As in \Gamma(x), \mathrm{kl}(p, q) and \Phi^{-1}(p), if the name is never anything else."""
        if not self.vocabulary.leaves_free(name) or name in self.functions:
            return None
        if name not in self.is_built_in:
            uses = [
                p for p, token in enumerate(self.tokens) if token.text == name and token.kind in NAME_STARTS
            ]
            self.is_built_in[name] = all(map(self.built_in_at, uses))
        if not self.is_built_in[name] or self.tokens[first].text != name:
            return None
        name, self.index = self.built_in_at(first) or (name, self.index)
        self.built_in.add(name)
        self.index += 1
        return call(name, *self.listed(self.last))

    def built_in_at(self, place: int) -> tuple[str, int] | None:
        """The function that the name at `place` would be, and the place of the bracket after it."""
        name, bracket = self.tokens[place].text, place + 1
        is_inverted = self.kinds(5, bracket) == ["^", "group", "-", "number", "end group"]
        if is_inverted and self.tokens[bracket + 3].text == "1":
            name, bracket = f"{name}_inv", bracket + 5
        if not self.vocabulary.leaves_free(name) or self.tokens[bracket].kind != "(":
            return None
        inner, commas = bracket + 1, 0
        while inner < self.partners.get(bracket, 0):
            commas += self.tokens[inner].kind == ","
            inner = self.partners.get(inner, inner) + 1
        return (name, bracket) if commas + 1 == ARITY[name] else None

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

    def subscript(self) -> list[Term]:
        parts = self.script_tokens()
        is_double = any(
            second.kind == "name" and (first.kind == "name" or first.text in ("0", "1"))
            for first, second in pairwise(parts)
        )
        if is_double:
            raise self.error(r"This may be one index or two. Put a comma in, or \cdot for a product.")
        if self.is_bracketed_script():
            raise self.error(
                "A subscript in brackets may mark an order statistic. Leave them out, or rename."
            )
        return self.listed(opener) if (opener := self.take("group")) else [self.script()]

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

    def function_value(self, name: str, subscript: list[Term]) -> Term:
        self.index += 1
        arguments = [*subscript, *self.listed(self.last)]
        self.functions.add(name)
        return self.as_written(name, arguments)

    def as_written(self, name: str, arguments: list[Term]) -> Term:
        value = f"{name}({', '.join(map(show, arguments))})"
        self.arguments[value] = frozenset[str]().union(*map(self.free_in, arguments))
        return var(value)  # the sorts are not known here, and only the text is needed

    def free_in(self, term: Term) -> frozenset[str]:
        return term.variables.union(*[self.arguments.get(name, ()) for name in term.variables])

    def variable(self, name: str) -> Term:
        if name in CONSTANTS:
            return CONSTANTS[name]
        if name in NO_VARIABLES:
            raise self.error(f"'{name}' cannot be a variable.", self.last)
        if name not in self.indices:
            if name in self.ever_indices:
                raise self.error(f"'{name}' is used after its sum ends. Bracket the whole term.", self.last)
            self.variables.add(name)
        return var(name)
