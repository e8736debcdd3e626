"""A manuscript's names, with their accents, scripts and arguments."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from symbounds.kernel.terms import ZERO, Term
from symbounds.syntax.cursor import BRACKETS
from symbounds.syntax.latex_cursor import NAME_STARTS, OPERAND_STARTS
from symbounds.syntax.latex_doubts import RATES
from symbounds.syntax.manuscript.pieces import Family, Symbol
from symbounds.syntax.manuscript.usage import ITERATES, STEPS, UsageReader
from symbounds.syntax.names import CONSTANTS
from symbounds.syntax.tokens import Token

_MARKS = {"prime": "prime", "*": "star", "star": "star", "+": "plus", "-": "minus"}
# Letters that may be a name, such as OPT and Reg, or a product.
_RUN = re.compile(r"[A-Z]{3,}|[A-Z][a-z]{2}|[a-z][aeiou][a-z]")
_APPLIED_RUN = re.compile(r"[A-Z]{2}|[A-Za-z][a-z]{1,2}(?<![fgh])")
# Superscripts that are no powers: a policy, a word, or a list.
_LABEL = re.compile(r"pi( .*)?|([a-z] ){2,}[a-z]|[A-Z]( [A-Z])+|.* , .*")
_NO_EXPONENTS = ("other", "accent", "word", "prose", "*", "star", "prime", "+")
_INDEX_LETTERS = {*"ijklmnst", "ell"}


@dataclass
class _Draft:
    """A symbol while it is being read."""

    letter: str
    name: str
    face: str = ""
    marks: str = ""
    flat: str | None = None
    lower: list[Term] = field(default_factory=list)
    upper: list[Term] = field(default_factory=list)
    arguments: list[Term] = field(default_factory=list)
    label_letters: frozenset[str] = frozenset()
    may_be_power: bool = False
    may_be_product: bool = False
    is_doubtful: bool = False
    gradient_of: str | None = None

    def mark(self, suffix: str, place: str) -> None:
        self.name += f"_{suffix}"
        self.marks += place
        self.flat = self.flat and f"{self.flat}_{suffix}"


class SymbolReader(UsageReader):
    factor_brackets: set[int]  # those after a name that were found to hold a factor

    def variable(self, name: str) -> Term:
        """The letter just passed, which was a command's whole argument."""
        if name in CONSTANTS:
            return self.constant(name)
        return self.symbol(self.index - 1, _Draft(name, name, self.face(self.index - 1)))

    def name(self, parts: tuple[str, ...], name: str, token: Token) -> str:
        return name

    def named(self) -> Term:
        first = self.index
        if [token.text for token in self.script_at(first)] == ["bold", "0"]:
            self.index = self.script_end(first)
            return ZERO
        draft, use = self.head()
        if self.index == first + 1 and (value := self.built_in_value(draft.name, first)):
            return value
        if draft.name != "e" or self.next.kind in ("_", "prime") or self.is_mark(self.index):
            self.scripts(draft, use)
        self.take_arguments(draft, use)
        if draft.may_be_product:
            self.take_all(first)
        self.refuse_application_without_brackets(draft, first)
        if draft.name in CONSTANTS and self.index == first + 1:
            return self.constant(draft.name)
        return self.symbol(first, draft)

    def constant(self, name: str) -> Term:
        r"""The e or \pi just passed. It is an error, an edge or a policy for some, but not in e^x or 2\pi."""
        around, exponent = self.scope.around, self.superscript(self.index, self.past_scripts(self.index))
        is_usual = (
            exponent not in ([], ["2"]) if name == "e" else self.tokens[self.index - 2].kind == "number"
        )
        if around and around.may_vary(name) and not is_usual:
            if self.scope.is_bare:
                raise self.error(
                    f"This {name} may be a variable, as it is nearby.", self.tokens[self.index - 1]
                )
            self.found.guesses.add(f"{name} is read as the constant, though it is a variable nearby.")
        return CONSTANTS[name]

    def built_in_value(self, name: str, first: int) -> Term | None:
        is_other = name in ("Phi", "zeta") and {name, f"{name}_inv"}.isdisjoint(self.scope.taken)
        if is_other or self.scope.declares(name):  # potentials and noise, more often than not
            return None
        return super().built_in_value(name, first)

    def symbol(self, first: int, draft: _Draft) -> Term:
        if draft.flat and self.scope.knows(draft.flat):  # the comments call it x_t, and not x(t)
            labels = frozenset[str]().union(*map(self.free_in, draft.lower))
            draft = replace(draft, name=draft.flat, flat=None, lower=[], label_letters=labels)
        counts = len(draft.lower), len(draft.upper), len(draft.arguments)
        piece = Symbol(
            letter=draft.letter,
            family=Family(draft.name, draft.face, *counts, draft.marks),
            inputs=(*draft.lower, *draft.upper, *draft.arguments),
            flat=draft.flat,
            label_letters=draft.label_letters,
            may_be_power=draft.may_be_power,
            is_doubtful=draft.is_doubtful or draft.may_be_product,
            gradient_of=draft.gradient_of,
            **self.place_of(first),
        )
        if draft.name in self.scope.matrices:
            raise piece.unread("is a matrix, and matrices are not in the language.")
        return self.kept(first, piece)

    def head(self) -> tuple[_Draft, str]:
        """The symbol up to its scripts, and how the survey knows it."""
        first = self.index
        if self.next[:2] == ("accent", "grad"):
            return self.gradient()
        if run := self.letter_run():
            self.index += len(run)
            may_be_product = not self.scope.knows(run) and not self.opens_list(self.past_scripts(self.index))
            return _Draft(run, run, "word", may_be_product=may_be_product), f"{run}.word"
        while self.tokens[first].kind == "group":
            first += 1
        use, face = self.use_of(first), self.face(self.index)
        letter, *accents = self.stem().split("_")
        if "grad" in accents:
            raise self.error("This gradient cannot be read.", self.tokens[first])
        face = "bold" if "bold" in accents else face
        draft = _Draft(letter, "_".join([letter, *[a for a in accents if a != "bold"]]), face)
        is_bare_word = face == "word" and self.written(self.last) == letter and not self.scope.knows(letter)
        draft.may_be_product = is_bare_word and self.tokens[self.past_scripts(self.index)].kind != "("
        if draft.name == "Delta" and self.next.kind in NAME_STARTS and not self.is_number("Delta", use):
            draft, use = self.head()  # an increment, or a product
            draft.may_be_product |= draft.letter not in (*ITERATES, "s") or "Delta" in self.found.alone
            draft.name, draft.label_letters = f"Delta_{draft.name}", frozenset([draft.letter])
        return draft, use

    def gradient(self) -> tuple[_Draft, str]:
        self.index += 1
        end = self.past_scripts(self.index)
        if self.tokens[end].kind not in NAME_STARTS or "^" in self.script_marks(self.index, end):
            if self.next.kind != "_" or self.tokens[end].kind in BRACKETS and not self.holds_one_name(end):
                raise self.error("A gradient is read only of a named function.", self.last)
            return _Draft("nabla", "grad", gradient_of=""), "nabla_"
        by = [token.text for token in self.tokens[self.index + 1 : end] if "group" not in token.kind]
        self.index = end
        draft, use = self.head()
        draft.is_doubtful |= len(by) > 1 or bool(by) and not (by[0].isalpha() and by[0] not in STEPS)
        draft.label_letters |= frozenset(by)
        draft.gradient_of, draft.name = draft.name, "_".join(["grad", *by[:1], draft.name])
        return draft, use

    def letter_run(self) -> str:
        """The letters from here, if they may be one name."""
        end, tokens = self.index, self.tokens
        while tokens[end].kind == "name" and tokens[end].end == tokens[end].start + 1:
            if end > self.index and tokens[end].start != tokens[end - 1].end or end > self.index + 8:
                break
            end += 1
        letters = [token.text for token in tokens[self.index : end]]
        run, bracket = "".join(letters), self.past_scripts(end)
        if len(run) < 2 or self.last.kind == "name" and self.last.end == self.next.start:
            return ""
        if self.scope.knows(run) and run not in ("in", "or"):
            return run
        is_applied = tokens[bracket].kind == "(" and (run.isupper() or self.opens_list(bracket))
        is_subject = (
            not self.source and not self.index and tokens[bracket].kind == "end" and self.scope.is_bare
        )
        is_labelled = (
            tokens[end].kind == "_" and sum(t.kind in ("name", "word") for t in self.script_at(end + 1)) > 2
        )
        if (
            run.isupper()
            and (is_subject or is_labelled)
            and not self.scope.knows(run[0])
            and self.found.mentions[run[0]] == 1
        ):
            return run  # as SR in SR = ..., and in SR_{ucb}
        if not (_RUN.fullmatch(run) or is_applied and _APPLIED_RUN.fullmatch(run)):
            return ""
        uses = "".join(re.findall(r"(?<![\\A-Za-z])[A-Za-z](?![A-Za-z])", self.text))
        known = [name in uses or self.scope.knows(name) or name in self.found.numbers for name in letters]
        return "" if all(known) or sum(known) > 1 else run

    def script_at(self, place: int) -> list[Token]:
        return [t for t in self.tokens[place : self.script_end(place)] if "group" not in t.kind]

    def is_mark(self, place: int) -> bool:
        """Whether a superscript of primes, stars or a lone sign stands here."""
        script = self.script_at(place + 1) if self.tokens[place].kind == "^" else []
        return bool(script) and all(token.kind in _MARKS for token in script)

    def label_at(self, place: int) -> str:
        r"""A script that is a word, as in \lambda_{\max}."""
        script = self.script_at(place)
        if [token.kind for token in script] == ["(", "word", ")"]:
            script = script[1:2]
        kinds = {token.kind for token in script}
        if len(script) == 1 and kinds <= set(_MARKS):
            return _MARKS[script[0].kind]
        if not kinds <= {"word", "function", "extreme", "prose", "number", ","}:
            return ""
        text = "".join(token.text for token in script)
        is_plain = re.fullmatch(r"[A-Za-z0-9 ,.-]+", text) and not kinds <= {"number", ","}
        return re.sub(r"\W+", "_", text) if is_plain else ""

    def scripts(self, draft: _Draft, use: str) -> None:
        """All of them, up to a power or a transpose."""
        while True:
            self.put_subscript_first()
            mark, start = self.next.kind, self.index + 1
            if mark not in ("prime", "_", "^"):
                return
            end = start if mark == "prime" else self.script_end(start)
            if mark == "prime" or self.is_mark(self.index):
                for token in self.script_at(start) if mark == "^" else [self.next]:
                    draft.mark(_MARKS[token.kind], "^")
            elif mark == "^" and self.is_transpose(draft.name, use):
                return
            elif label := self.label_at(start):
                draft.mark(label, mark)
                draft.label_letters |= set(label.split("_"))
            elif mark == "_":
                self.lower_script(draft, start, end)
            elif not self.upper_script(draft, use, start, end):
                return
            self.index = end

    def is_transpose(self, name: str, use: str) -> bool:
        """Of the superscript here. Only a number is raised to the power T."""
        script = self.script_at(self.index + 1)
        if [token.text for token in script] != ["T"] or script[0].kind == "word":
            return [token.text for token in script] in (["top"], ["T"])
        is_last = self.tokens[self.script_end(self.index + 1)].kind not in OPERAND_STARTS
        if is_last and (use in self.found.stepped or name in self.scope.vectors and "_" not in use):
            return False
        is_rate = name in RATES or use in self.found.alone and name not in ITERATES
        return not (self.is_number(name, use) or is_last and is_rate)

    def lower_script(self, draft: _Draft, start: int, end: int) -> None:
        script = self.script_at(start)
        kinds, texts = {token.kind for token in script}, [token.text for token in script]
        is_run = kinds == {"name"} and len(script) > 1
        if is_run and not (set(texts) <= _INDEX_LETTERS and len(script) <= 3):
            draft.mark("".join(texts), "_")
            draft.label_letters |= frozenset(texts)
            return
        draft.is_doubtful |= bool(draft.lower) or "word" in kinds
        if kinds <= {"name", "number", ","} and script and "." not in "".join(texts):
            draft.flat = f"{draft.name}_{''.join(texts).replace(',', '_')}"
        is_glued = any(
            second.kind == "name" and (first.kind == "name" or first.text in ("0", "1"))
            for first, second in pairwise(script)
        )
        lower: list[Term | None]
        if is_run:  # a_{ij}
            lower = [self.attempt(p, p + 1, self.argument) for p in range(start + 1, start + 1 + len(script))]
        elif self.tokens[start].kind == "group":
            listed = self.attempt(start + 1, end, lambda: self.listed(self.tokens[start]))
            lower = [*listed] if listed else [None]
        else:
            lower = [self.attempt(start, end, self.script)]
        draft.lower = [term for term in lower if term]
        draft.is_doubtful |= None in lower or is_glued and not is_run or self.is_bracketed_at(start)

    def upper_script(self, draft: _Draft, use: str, start: int, end: int) -> bool:
        """Takes the superscript, unless it is a power."""
        name, use = self.as_known(draft, use)
        script, is_number = self.script_at(start), self.is_number(name, use)
        texts = [token.text for token in script]
        if draft.upper or not script or is_number and draft.name in CONSTANTS:
            return False
        upper = None
        if self.is_bracketed_at(start):
            upper = self.attempt(start + 2, end - 1, lambda: self.listed(self.tokens[start + 1]))
            draft.is_doubtful |= is_number or draft.letter in "nmdk" or self.tokens[start + 1].kind != "("
        elif self.may_count_steps(name, draft.letter, use, texts):
            step = self.attempt(start, end, self.script)
            upper = [step] if step else None
            is_iterate = draft.letter in ITERATES - {"beta"} and use not in self.found.alone
            draft.may_be_power = not (is_iterate and texts[0] in ("t", "0"))
        elif self.scope.is_bare and len(draft.lower) == 2 and texts in (["-", "1"], ["n"]):
            pass  # it may be an entry of a matrix's inverse or power
        elif is_number or not (script[0].kind in _NO_EXPONENTS or _LABEL.fullmatch(" ".join(texts))):
            return False
        draft.upper = upper or []
        draft.is_doubtful |= upper is None
        return True

    def as_known(self, draft: _Draft, use: str) -> tuple[str, str]:
        """The name and its use. If the comments have the name with its subscript, that is no index."""
        name = draft.flat if draft.flat and self.scope.knows(draft.flat) else draft.name
        is_whole = name == draft.flat or not draft.lower and self.scope.knows(name)
        return name, use.rstrip("_") if is_whole else use

    def take_arguments(self, draft: _Draft, use: str) -> None:
        is_raised = self.next.kind == "^" and not self.is_transpose(draft.name, use)
        start = self.past_scripts(self.index) if is_raised else self.index
        is_braced = self.is_bracketed_at(start)
        bracket = start + is_braced
        if self.tokens[bracket].kind not in BRACKETS:
            return
        name, use = self.as_known(draft, use)
        is_complete = self.scope.defined.get(name) == len(draft.lower) + len(draft.upper) > 0
        role = self.bracket_role(name, draft.letter, use, bracket, is_raised=is_raised)
        if draft.gradient_of is not None and not is_raised:
            role = "arguments"
        elif is_complete or draft.name == "e" and is_raised:
            role = "factor"
        if role == "factor":
            self.factor_brackets.add(start)
            return
        self.open.append("arguments")
        end, opener = self.bracket_end(bracket), self.tokens[bracket]
        arguments = self.attempt(bracket + 1, end, lambda: self.listed(opener))
        self.open.pop()
        self.index += is_braced
        draft.arguments = arguments or []
        following = self.index
        is_curried = self.next.kind == "(" and (self.opens_list(following) or self.is_needless(following))
        if is_curried:
            self.index = self.bracket_end(self.index)
        draft.is_doubtful |= arguments is None or role == "either"
        draft.may_be_product |= is_curried or role == "either" and not self.opens_list(bracket)

    def take_all(self, first: int) -> None:
        """A product's last factor alone takes a power, and its first alone is a divisor or an argument."""
        if self.tokens[first - 1].kind == "/" or self.open[-1:] == ["function"]:
            raise self.ambiguous(self.tokens[first])
        if self.next.kind == "^" and self.is_transpose("", ""):
            return  # a number before a vector may stand inside the transpose
        self.index = self.past_scripts(self.index)
        self.take("!")

    def refuse_application_without_brackets(self, draft: _Draft, first: int) -> None:
        r"""\mathrm{tr} A, \mathrm{d}x and E X are no products."""
        following = self.visible(self.past_scripts(self.index)).kind
        is_braced = self.next.kind == "group" and self.visible(self.index).text in ("f", "g")
        if is_braced and draft.letter.isupper() and not draft.arguments:
            raise self.error(f"This is ambiguous: '{draft.name}' may be an operator.", self.tokens[first])
        if draft.arguments or draft.is_doubtful or draft.may_be_product:
            return
        if self.scope.knows(draft.name) and draft.name != "E":
            return
        is_word = draft.face == "word" and not (len(draft.name) > 1 and draft.name.isupper())
        if (is_word or draft.letter == "E") and following in OPERAND_STARTS - set(BRACKETS):
            message = rf"This is ambiguous: '{draft.name}' may be an operator. For a product, put \cdot here."
            raise self.error(message, self.tokens[first])
