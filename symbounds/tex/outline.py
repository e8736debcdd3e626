"""Finds the displays in a document's tokens, each with the comments that bear on it."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from symbounds.tex.comments import MARKS, Scopes, entries, is_proof
from symbounds.tex.document import Comment, Place, Problem
from symbounds.tex.expander import Expander
from symbounds.tex.standard import COMPARISONS, DISPLAYS, SECTIONS
from symbounds.tex.stream import Unreadable
from symbounds.tex.tokens import BEGIN, BLANK, COMMENT, END, FAULT, PARAGRAPH, Token, is_command, spelled

_CLOSERS = {"$$": "$$", r"\[": r"\]"}
# An author's environment may call \align and \endalign.
_BARE = {
    f"\\{prefix}{name}": (text, name) for name in DISPLAYS for prefix, text in (("", BEGIN), ("end", END))
}
_PROOF_OF = re.compile(r"(?:^|\bof\b)[^\\]*(?:\\[a-z]+\{[^\\]*)?\\\w*ref\*?\{([^{}]*)\}")
_LABEL = re.compile(r"\S+")
# What follows these in a title is a means of the proof, and not its subject.
_MEANS = re.compile(r"\b(using|via|assuming|given|from|by|with|following|modulo|see)\b(?![^{}]*\})", re.I)


@dataclass
class RawDisplay:
    environment: str
    place: Place
    end: Place
    comments: list[Comment]
    marks: list[Comment]  # of the whole display
    inline: list[str]
    is_lost: bool
    row_marks: dict[Place, list[Comment]] = field(default_factory=dict)  # by their token's place
    tokens: list[Token] = field(default_factory=list)
    unread: Problem | None = None


class Outline:
    def __init__(self, expander: Expander) -> None:
        self.displays: list[RawDisplay] = []
        self.comments: list[Comment] = []
        self._expander, self._stream = expander, expander.stream
        self.scopes = Scopes(expander.theorems)
        self._early: list[Token] | None = []  # comments that wait for the preamble's definitions
        self._display: RawDisplay | None = None
        self._inner: list[str] = []  # the environments open within the display
        self._dollars: list[tuple[Token, int]] = []  # the open inline formulas, each with its depth in groups
        self._just_closed: RawDisplay | None = None  # if nothing but its closing has followed
        self._inline: list[str] = []  # the formulas in the prose since the last display
        self._formula: list[Token] = []  # of the one that is open
        self._lines: dict[str, list[str]] = {}

    def read(self) -> None:
        while (token := self._expander.next()) is not None:
            if token.text == COMMENT:
                self._comment(token)
            elif not self._expander.in_package:
                self._take(self._recognised(token))
        self._abandon()
        with self._stream.only([]):
            self._settle_preamble()
        self.scopes.finish()
        self.displays = [display for display in self.displays if display.place not in self._expander.runaways]

    def lines(self, file: str) -> list[str]:
        if file not in self._lines:
            self._lines[file] = self._expander.sources.texts[file].split("\n")
        return self._lines[file]

    def _recognised(self, token: Token) -> Token:
        r"""With $$ as one token, and \align as \begin{align}."""
        if token.text in _BARE:
            text, name = _BARE[token.text]
            return token._replace(text=text, note=name)
        if token.text == "$":
            depth = len(self._expander.meanings.groups)
            if self._dollars and self._dollars[-1][1] >= depth:
                self._dollars.pop()
            elif self._stream.peek(past_blanks=False) == "$":
                self._stream.next()
                return token._replace(text="$$")
            else:
                self._dollars.append((token, depth))
            self._expander.in_math = bool(self._dollars or self._display)
        elif (token.text in (r"\(", r"\)") or token.note == "math") and not self._display:
            self._expander.in_math = token.text in (r"\(", BEGIN) or bool(self._dollars)
        return token

    def _take(self, token: Token) -> None:
        text = token.text
        if text == r"\label":
            self.scopes.label(self._look_ahead("{", "}"))
        if text == PARAGRAPH or text in _CLOSERS or text == BEGIN and token.note in DISPLAYS:
            self._end_inline()
        if self._display and self._take_in_display(self._display, token):
            return
        if self._expander.in_math and text not in ("$", r"\("):
            self._formula.append(token)
        elif self._formula:
            self._inline.append(spelled(self._formula))
            self._formula = []
        if text not in (*BLANK, END, "}", ".", ","):
            self._just_closed = None
        if text in _CLOSERS or text == BEGIN and token.note in DISPLAYS:
            self._open(token)
        elif text == BEGIN:
            self._settle_preamble()
            self.scopes.begin(token.note, *(self._title(token.note) if is_proof(token.note) else ("", "")))
            if token.note.rstrip("*") == "restatable":
                self._label_restatable()
        elif text == END:
            self.scopes.end(token.note)
        elif text in SECTIONS:
            self._settle_preamble()
            self.scopes.section()
            self._stream.accept("*")
            if is_proof(heading := self._look_ahead("[", "]") or self._look_ahead("{", "}")):
                self.scopes.turn_to(*_subject(heading))
        elif text == r"\]":
            self._expander.report(token.place, r"This \] closes nothing.")
        elif text in COMPARISONS and is_command(text) and not self._expander.in_math:
            self.scopes.take_marks()  # they are not meant for the next display that is known
            self._expander.report(token.place, f"This {text} stands in no display of a known kind.")
        elif is_command(text):
            self.scopes.recall(text)

    def _take_in_display(self, display: RawDisplay, token: Token) -> bool:
        """False if the token shows that the display was never closed."""
        text, name = token.text, token.note
        if text == END and name in self._inner:
            while self._inner.pop() != name:
                pass
        elif text == _CLOSERS.get(display.environment) or text == END and name == display.environment:
            self._close(display, token.place)
            return True
        elif text == BEGIN and (name not in DISPLAYS or token.depth and token.place == display.place):
            self._inner.append(name)
        elif text in (BEGIN, END, *_CLOSERS, *SECTIONS) or text == PARAGRAPH and display.environment == "$$":
            self._abandon()
            return False
        display.tokens.append(token)
        return True

    def _open(self, token: Token) -> None:
        self._settle_preamble()
        name, scopes = token.note or token.text, self.scopes
        self._display = RawDisplay(
            name,
            token.place,
            token.place,
            scopes.in_force(),
            scopes.take_marks(),
            self._inline,
            scopes.is_lost(),
        )
        self._inline = []
        self._stream.in_display = self._expander.in_math = True
        if name in _CLOSERS:
            self._expander.meanings.enter(token)

    def _close(self, display: RawDisplay, place: Place) -> None:
        self._end_inline()
        groups = self._expander.meanings.groups
        if groups and groups[-1].opener.text in _CLOSERS:
            self._expander.meanings.leave()
        # A macro's closing has the place of its call, which its argument may run past.
        places = [place] if display.unread else [place, *[token.place for token in display.tokens]]
        display.end = max([display.place, *[end for end in places if end.file == display.place.file]])
        # What a call made before it hit a limit is not the author's formula.
        runaways = self._expander.runaways
        display.tokens = [t for t in display.tokens if t.text == FAULT or t.place not in runaways]
        self.displays.append(display)
        self._display, self._just_closed = None, display
        self._inner.clear()
        self._stream.in_display = self._expander.in_math = False

    def _abandon(self) -> None:
        if display := self._display:
            display.unread = Problem(display.place, "This display is never closed.")
            self._expander.report(*display.unread)
            self._close(display, display.place)

    def _end_inline(self) -> None:
        for dollar, _ in self._dollars[:1]:
            if not dollar.depth:
                self._expander.report(dollar.place, "This $ is never closed.")
        self._dollars, self._expander.in_math = [], bool(self._display)

    def _look_ahead(self, opener: str, closer: str) -> str:
        """The argument that follows, which stays on the input."""
        if self._stream.peek() != opener:
            return ""
        first = self._stream.token()
        try:
            self._expander.spend(1)  # so that searches in vain are counted
            tokens = self._stream.before((closer,))
        except Unreadable:
            self._stream.push([first])
            return ""
        self._stream.push([first, *tokens, first._replace(text=closer)])
        return spelled(tokens)

    def _title(self, environment: str) -> tuple[str, str]:
        r"""From \begin{proof}[Proof of Theorem~\ref{label}], or an author's \begin{proofof}{label}."""
        code = [self._stream.token()] if self._stream.peek() == f"\\{environment}" else []
        title = self._look_ahead("[", "]") or ("" if environment == "proof" else self._look_ahead("{", "}"))
        self._stream.push(code)
        subject, label = _subject(title)
        return subject, label or (title if environment != "proof" and _LABEL.fullmatch(title) else "")

    def _label_restatable(self) -> None:
        r"""After \begin{restatable}{theorem}{main}, the command \main states it again."""
        with suppress(Unreadable):
            self._stream.optional()
            kind = self._stream.name()
            self.scopes.label(f"\\{self._stream.name()}", kind)

    def _settle_preamble(self) -> None:
        early, self._early = self._early, None
        for token in early or []:
            self._comment(token)

    def _comment(self, token: Token) -> None:
        if self._early is not None:
            self._early.append(token)
            return
        file, line, _ = token.place
        start = self.lines(file)[line - 1].lstrip()[:1]
        ends_line = start != "%"
        last = self.displays[-1] if self.displays and self.displays[-1].end[:2] == (file, line) else None
        if start == "}":  # the end of the macro call that holds a display
            last = last or self._just_closed
        for comment in entries(token, self._expander):
            self.comments.append(comment)
            is_mark = comment.key in MARKS
            if display := self._display:
                if is_mark and ends_line:
                    display.row_marks.setdefault(token.place, []).append(comment)
                else:
                    (display.marks if is_mark else display.comments).append(comment)
            elif is_mark and last and last is self._just_closed:
                last.marks.append(comment)
            else:
                self.scopes.add(comment)
                if last and not is_mark:  # it holds from its line on
                    last.comments.append(comment)
        if self._display:
            self._display.tokens.append(token)


def _subject(title: str) -> tuple[str, str]:
    """What the title says is proved, and the label of that."""
    subject = _MEANS.split(title)[0]
    match = _PROOF_OF.search(subject)
    return subject, match[1] if match else ""
