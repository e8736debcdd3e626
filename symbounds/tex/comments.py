"""The entries of a `% symbounds:` comment, and where each is in force."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from symbounds.errors import InputError
from symbounds.tex.document import Comment, Place
from symbounds.tex.expander import Expander
from symbounds.tex.tokens import FAULT, RELAX, Token, spelled, tokenize

MARKS = ("check", "cited", "skip")

# A semicolon between dollar signs or within one level of brackets separates nothing.
_ENTRY = re.compile(
    r"(?:\$(?:\\.|[^$\\])*\$|\\.|\([^()$]*\)|[^;\s])(?:\$(?:\\.|[^$\\])*\$|\\.|\([^()$]*\)|[^;])*"
)
_MATH = re.compile(r"\\.|\$((?:\\.|[^$\\])*)\$|\$")
_PROOF = re.compile(r"proof|^(pf|prf|preuve|beweis|dem|sketch)\*?$", re.IGNORECASE)
_STATEMENT = re.compile(
    r"theorem|lemma|proposition|corollary|claim|fact|observation|restatable|^(thm|theo|lem|prop|cor|clm)",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"remark|definition|example|assumption|condition|^(rem|def|note|notation)", re.I)
_NAMED = re.compile(r"(?i)(^|\bof\b[^,]*)\b(theorem|thm|lem|prop|cor|claim|fact|result)")
_KINDS = {"thm": "the", "clm": "cla"}  # by their first letters
_LABEL_DEPTH = 5  # environments between a lemma and a label in it


def entries(comment: Token, expander: Expander) -> Iterator[Comment]:
    for entry in _ENTRY.finditer(comment.note):
        place = comment.place._replace(column=comment.place.column + entry.start())
        key, text = [*entry[0].strip().split(None, 1), ""][:2]
        if key == "check" and text:
            raise InputError(f"{place}: 'check' takes no value. Put a semicolon before '{text}'.")
        yield Comment(place, key, text, text if key in MARKS else _expanded(text, place, expander))


def _expanded(text: str, place: Place, expander: Expander) -> str:
    def replacement(match: re.Match[str]) -> str:
        if match[0] == "$":
            raise InputError(f"{place}: A $ in this comment is never closed.")
        if match[1] is None:
            return match[0]
        tokens = [expander.resolved(token) for token in expander.expanded(tokenize(match[1], place))]
        for token in tokens:
            if token.text == FAULT:
                raise InputError(f"{place}: {token.note}")
        return f"${spelled(token for token in tokens if token.text != RELAX)}$"

    if any("%" in re.sub(r"\\.", "", math) for math in _MATH.findall(text)):
        raise InputError(rf"{place}: A % would hide the rest of this formula. Write \% for the sign.")
    in_math, expander.in_math = expander.in_math, True
    value = _MATH.sub(replacement, text)
    expander.in_math = in_math
    return value


def one_mark(marks: Iterable[Comment]) -> Comment | None:
    """The last of several marks on one thing, which must agree."""
    last = None
    for mark in marks:
        if last and last.key != mark.key:
            raise InputError(f"{mark.place}: '{mark.key}' contradicts the '{last.key}' at {last.place}.")
        last = mark
    return last


@dataclass
class _Scope:
    environment: str
    comments: list[Comment] = field(default_factory=list)
    marks: list[Comment] = field(default_factory=list)  # waiting for the next display
    labels: list[str] = field(default_factory=list)
    lemma_before: list[Comment] = field(default_factory=list)
    kind: str = ""  # the environment that a restatable stands for
    has_proof: bool = False  # right after it
    is_lost: bool = False  # a proof whose lemma cannot be told


class Scopes:
    """The environments that are open, each with the comments that stand in it."""

    def __init__(self, theorems: dict[str, str]) -> None:
        self.ended: list[list[Comment]] = []  # what was in force at the end of each that had comments
        self._theorems = theorems
        self._preamble: list[Comment] = []
        self._open = [_Scope("")]
        self._lemma: list[Comment] = []  # the comments of the last one
        self._is_proved = True
        self._stated: defaultdict[str, list[_Scope]] = defaultdict(list)  # the lemmas, by their kind
        self._commented: set[str] = set()  # the kinds of those that have comments
        self._adjacent: _Scope | None = None  # the last lemma, if no heading or proof has followed
        self._is_lost = False  # whether the next proof is of a lemma that cannot be told
        self._labelled: dict[str, list[Comment]] = {}

    def add(self, comment: Comment) -> None:
        scope = self._open[-1]
        (scope.marks if comment.key in MARKS else scope.comments).append(comment)

    def in_force(self) -> list[Comment]:
        return [*self._preamble, *[comment for scope in self._open for comment in scope.comments]]

    def is_lost(self) -> bool:
        return any(scope.is_lost for scope in self._open)

    def take_marks(self) -> list[Comment]:
        marks = [mark for scope in self._open for mark in scope.marks]
        for scope in self._open:
            scope.marks.clear()
        return marks

    def label(self, name: str, kind: str = "") -> None:
        """That of an item or an equation also stands for the lemma that holds it."""
        lemma = next(filter(self._is_lemma, reversed(self._open[-_LABEL_DEPTH:])), self._open[-1])
        lemma.labels.append(name)
        lemma.kind = kind or lemma.kind

    def recall(self, label: str) -> None:
        """The lemma with this label, if there is one, is the one before the next proof."""
        if label in self._labelled:
            self._lemma, self._is_proved = self._labelled[label], False

    def turn_to(self, title: str, label: str) -> None:
        """A title names what is proved next. Numbers are not known here, so without a label one must fit."""
        if label in self._labelled:
            self.recall(label)
        elif label or _NAMED.search(title):
            kinds = set(map(_kind, re.findall(r"\b(?!the\b)[a-z]+", title.lower())))
            fitting = [lemma for kind in kinds for lemma in self._stated[kind][-2:]]
            is_adjacent = any(lemma is self._adjacent and not (label and lemma.labels) for lemma in fitting)
            if len(fitting) == 1 and not label:
                self._lemma, self._is_proved = fitting[0].comments, False
            elif not is_adjacent or any(
                not lemma.has_proof for lemma in fitting if lemma is not self._adjacent
            ):
                self._lemma, self._is_lost = [], bool(self._commented & kinds)

    def section(self) -> None:
        self._record(self._open[0])
        self._open[0], self._adjacent, self._is_lost = _Scope(""), None, False
        if self._is_proved:
            self._lemma = []

    def begin(self, name: str, title: str, label: str) -> None:
        """A proof inherits from the lemma before it, unless its title names another."""
        if name == "document":
            self._record(self._open[0])
            self._preamble, self._open[0].comments = self._open[0].comments, []
            return
        scope = _Scope(name, lemma_before=self._lemma)
        if is_proof(name):
            self.turn_to(title, label)
            scope.comments = list(self._lemma)
            scope.is_lost = self._is_lost
            if self._adjacent and self._adjacent.comments is self._lemma:
                self._adjacent.has_proof = True
            self._adjacent, self._is_lost = None, False
        self._open.append(scope)

    def end(self, name: str) -> None:
        while any(scope.environment == name for scope in reversed(self._open)):
            self._record(self._open[-1])
            scope = self._open.pop()
            if is_proof(scope.environment):
                self._lemma, self._is_proved = scope.lemma_before, True  # not a claim within the proof
            elif self._is_lemma(scope):
                self._lemma, self._is_proved = scope.comments, False
                kind = _kind(self._theorems.get(kind := scope.kind or scope.environment, kind))
                self._stated[kind].append(scope)
                self._commented.update([kind] * bool(scope.comments))
                self._adjacent, self._is_lost = scope, False
                self._labelled |= dict.fromkeys(scope.labels, scope.comments)
            if scope.environment == name:
                break

    def finish(self) -> None:
        while len(self._open) > 1:
            self.end(self._open[-1].environment)
        self.section()

    def _record(self, scope: _Scope) -> None:
        if scope.comments:
            self.ended.append(self.in_force())

    def _is_lemma(self, scope: _Scope) -> bool:
        """A remark or an example is one too, unless it stands between a lemma and its proof."""
        name = scope.environment
        if _ASIDE.search(self._theorems.get(name, name)):
            return self._is_proved
        return name in self._theorems or bool(_STATEMENT.search(name))


def _kind(word: str) -> str:
    """The same for Theorem, theorem and Thm."""
    return _KINDS.get(start := word[:3].lower(), start)


def is_proof(environment: str) -> bool:
    return bool(_PROOF.search(environment))
