"""Expands macros and carries out definitions, conditionals and inputs, in the order in which TeX would."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from symbounds.errors import InputError
from symbounds.tex.document import Place, Problem
from symbounds.tex.macros import UNDEFINED, Alias, Doubt, Macro, Meaning, Meanings, Parameter, made_by
from symbounds.tex.sources import Sources
from symbounds.tex.standard import ARITIES, FONT_SIZES, SECTIONS, VERBATIM
from symbounds.tex.stream import UNCLOSED_BRACE, Stream, Unreadable
from symbounds.tex.tokens import BEGIN, BLANK, END, FAULT, UNEXPANDED, Token, is_command, spelled

MAX_DEPTH = 200  # macros within macros; a loop over two alphabets needs about 50
MAX_NESTING = 50  # commands that expand their own arguments, within each other
MAX_CALL_TOKENS = 100_000  # from one call in the source
# All expansion and reading again may come to this many tokens, and so many for each character of the sources.
MAX_TOKENS, MAX_TOKENS_A_CHARACTER = 1_000_000, 10

Command = Callable[["Expander", Token], None]
_HEADINGS = SECTIONS | {r"\maketitle"}
_GROUP_OPENERS, _GROUP_CLOSERS = ("{", r"\bgroup", r"\begingroup"), ("}", r"\egroup", r"\endgroup")


class Language(NamedTuple):
    """What is known before the author defines anything."""

    expandable: Mapping[str, Command]
    executable: Mapping[str, Command]
    unknown_conditional: Command
    macros: Mapping[str, Meaning]


class Expander:
    def __init__(self, language: Language, sources: Sources) -> None:
        self.language, self.sources = language, sources
        self.stream = Stream()
        self.meanings = Meanings(language.macros)
        self.problems: dict[Place, Problem] = {}
        self.in_math = self.in_document = self.is_next_global = False
        self.conditionals: list[bool] = []  # for each open one, whether its test could be decided
        self.verbatim = set(VERBATIM)
        self.theorems: dict[str, str] = {}  # the title of each environment made by \newtheorem
        self.packages: set[str] = set()
        self.at_begin_document: list[Token] = []
        self.runaways: set[Place] = set()  # calls that hit a limit
        self._callers: dict[Place, str] = {}
        self._spent_at: Counter[Place] = Counter()
        self._spent = self._nesting = 0
        self._follows_command = False

    @property
    def in_package(self) -> bool:
        return bool(self.stream.inputs) and self.stream.inputs[-1].is_package

    def report(self, place: Place, message: str) -> None:
        self.problems.setdefault(place, Problem(place, message))

    def next(self) -> Token | None:
        r"""The next token that is typeset. \begin and \end come with their environment's name."""
        stream = self.stream
        while stream.inputs:
            if stream.passed_comments:
                return stream.passed_comments.pop(0)
            token = stream.next(in_prose=not stream.in_display)
            if token is None:
                stream.inputs.pop()
            elif not self.expand(token) and (token := self._executed(self.resolved(token))):
                return token
        self._close_groups(0)
        return None

    def expand(self, token: Token) -> bool:
        """Puts the token's expansion back on the input, if it has one."""
        text = token.text
        # Classes define headings in TeX's own terms, which would hide them.
        meaning = None if token.note or text in _HEADINGS and not self.in_math else self.meanings.of(text)
        if isinstance(meaning, Doubt):
            self.stream.push([token._replace(text=FAULT, note=meaning.reason)])
        elif isinstance(meaning, Macro):
            self._run(Expander._call, token)
        elif token.note or not is_command(text):
            return False
        elif command := self.language.expandable.get(name := meaning.text if meaning else text):
            self._run(command, token._replace(text=name))
        elif self.is_conditional(token):
            self._run(self.language.unknown_conditional, token)
        else:
            if self.in_math and name in ARITIES:
                self._run(Expander._brace_arguments, token._replace(text=name))
            return False
        return True

    def _brace_arguments(self, command: Token) -> None:
        """Puts braces around each macro that is a whole argument of this standard command."""
        stream = self.stream
        tokens: list[Token] = []
        try:
            if command.text == r"\sqrt" and (index := stream.optional()) is not None:
                tokens += [*made_by(command, "["), *index, *made_by(command, "]")]
            for remaining in reversed(range(ARITIES[command.text])):
                first = stream.peek()
                if first == "{" and not remaining:
                    break
                macro = self.meanings.of(first)
                is_whole = first == "{" or isinstance(macro, Macro) and Parameter() not in macro.parameters
                argument = stream.argument()
                tokens += (
                    [*made_by(command, "{"), *argument, *made_by(command, "}")] if is_whole else argument
                )
        finally:
            stream.push(tokens)
        self.spend(len(tokens))

    def resolved(self, token: Token) -> Token:
        meaning = None if token.note else self.meanings.of(token.text)
        return token._replace(text=meaning.text) if isinstance(meaning, Alias) else token

    def is_conditional(self, token: Token) -> bool:
        r"""Whether a \fi belongs to it. A package's \ifsomething{...}{...} has none."""
        name = self.resolved(token).text
        if not name.startswith(r"\if") or name in (r"\iff", r"\ifthenelse"):
            return False
        if isinstance(self.meanings.of(token.text), Macro):
            return False
        return name in self.language.expandable or self.stream.peek() != "{"

    def next_expanded(self) -> Token | None:
        """The next token of the present input that has no expansion."""
        while (token := self.stream.next()) is not None and self.expand(token):
            pass
        return token

    def expanded(self, tokens: Sequence[Token]) -> list[Token]:
        with self.stream.only(tokens):
            return list(iter(self.next_expanded, None))

    def name(self) -> str:
        """An argument that names a file or an environment."""
        return spelled(self.expanded(self.stream.argument()))

    def define(self, name: str, meaning: Meaning) -> None:
        if not all(self.conditionals):
            meaning = self.meanings.perhaps(name, meaning)
        # Sizes stay sizes and environments stay environments, whatever a class adds to them.
        if not (self.in_package and (name in FONT_SIZES or name in (BEGIN, END))):
            self.meanings.define(name, meaning, is_global=self.is_next_global)
        self.is_next_global = False

    def spend(self, tokens: int) -> None:
        self._spent += tokens
        if self._spent + self.stream.rereads > MAX_TOKENS + MAX_TOKENS_A_CHARACTER * self.sources.size:
            raise Unreadable(
                f"The document expands past the limit of {MAX_TOKENS:,} tokens, "
                f"and {MAX_TOKENS_A_CHARACTER} for each of its characters."
            )

    def _run(self, command: Command, token: Token) -> None:
        """Where the command fails, a fault takes its place."""
        self._nesting += 1
        try:
            self.spend(1)
            if self._nesting > MAX_NESTING:
                raise self._runaway(token, f"{MAX_NESTING} nested arguments")
            command(self, token)
        except (Unreadable, InputError) as error:
            place = getattr(error, "place", None) or token.place
            # A class's own machinery may need more of TeX than there is here. That is not the author's fault.
            if self.in_math or not (token.depth and (self.in_package or "@" in token.text)):
                self.report(place, str(error))
            self.stream.push([Token(FAULT, place, note=str(error))])
            self.is_next_global = False
        finally:
            self._nesting -= 1

    def _call(self, call: Token) -> None:
        macro = self.meanings.of(call.text)
        assert isinstance(macro, Macro)
        if call.place in self.runaways:
            return
        self._callers.setdefault(call.place, call.text)
        if call.depth >= MAX_DEPTH:
            raise self._runaway(call, f"{MAX_DEPTH} nested macros")
        tokens = macro.expansion(self.stream, call, MAX_CALL_TOKENS - self._spent_at[call.place])
        if tokens is None:
            self.spend(MAX_CALL_TOKENS)
            raise self._runaway(call, f"{MAX_CALL_TOKENS:,} tokens")
        self._spent_at[call.place] += len(tokens) + 1
        self.spend(len(tokens))
        self.stream.push(tokens)

    def _runaway(self, call: Token, limit: str) -> Unreadable:
        """Stops this call, and spares later calls of the same macro the work."""
        name = self._callers.get(call.place, call.text)
        message = f"{name} expands past the limit of {limit}. Does it call itself?"
        self.runaways.add(call.place)
        if isinstance(self.meanings.own.get(name), Macro):
            self.meanings.own[name] = Doubt(message)
        return Unreadable(message)

    def _executed(self, token: Token) -> Token | None:
        """Carries out a token that has no expansion, and gives it back if it is typeset."""
        text = token.text
        if token.note == UNEXPANDED:
            self.stream.push([token._replace(note="")])
            return None
        if token.note:
            if text == END:
                self._leave(token)
        elif command := self.language.executable.get(text):
            self._run(command, token)
            return None
        elif text in _GROUP_OPENERS:
            self.meanings.enter(token, is_argument=self._follows_command and text == "{")
        elif text in _GROUP_CLOSERS:
            groups = self.meanings.groups
            self._follows_command = bool(groups) and groups[-1].is_argument
            if groups and groups[-1].opener.text in _GROUP_OPENERS:
                self.meanings.leave()
            elif text == "}" and not token.depth:
                self.report(token.place, "This brace closes nothing.")
            return token
        if text not in BLANK and not text.startswith("["):
            self._follows_command = is_command(text) and not token.note
        return token

    def begin(self, token: Token) -> None:
        r"""As in LaTeX, \begin{name} opens a group and calls \name."""
        name = self.name() or "?"
        if name == "document":
            if self.stream.inputs[-1].is_preamble_only:
                return self.stream.close_file()
            if self.in_document:
                return None
            self.in_document = True
            self._close_groups(0)
            self.conditionals.clear()
        opener = token._replace(note=name)
        self.meanings.enter(opener)
        hook = self.at_begin_document if name == "document" else []
        # Comments of the preamble are expanded at \begin{document}, so the hook comes first.
        return self.stream.push([*hook, opener, *self._code(token, f"\\{name}")])

    def end(self, token: Token) -> None:
        name = self.name() or "?"
        if name != "document":
            self.stream.push([*self._code(token, f"\\end{name}"), token._replace(note=name)])
        elif all(self.conditionals):  # otherwise TeX may read on
            self.stream.close_file()

    def _code(self, token: Token, name: str) -> list[Token]:
        meaning = self.meanings.own.get(name)
        return made_by(token, [name]) if meaning and meaning not in UNDEFINED else []

    def _leave(self, end: Token) -> None:
        groups = self.meanings.groups
        for index in reversed(range(max(len(groups) - MAX_DEPTH, 0), len(groups))):
            if groups[index].opener.note == end.note:
                self._close_groups(index + 1)
                self.meanings.leave()
                return
        self.report(end.place, f"This {END}{{{end.note}}} has no {BEGIN}.")

    def _close_groups(self, count: int) -> None:
        """Ends all groups but so many, and reports those that the author left open."""
        while len(self.meanings.groups) > count:
            opener = self.meanings.leave()
            if opener.text == "{" and not opener.depth:
                self.report(opener.place, UNCLOSED_BRACE)
            elif opener.text == BEGIN and opener.note != "document":
                self.report(opener.place, f"This {BEGIN}{{{opener.note}}} has no {END}.")
