"""Text to TeX's tokens, and back. Verbatim text and ordinary comments never become tokens."""

import re
from bisect import bisect_right
from collections.abc import Callable, Container, Iterable, Sequence
from typing import NamedTuple

from symbounds.tex.document import Latex, Place

SPACE = " "
PARAGRAPH, RELAX = r"\par", r"\relax"
# These four have a note: an environment's name, the words of a `% symbounds:` comment, or what went wrong.
BEGIN, END, COMMENT, FAULT = r"\begin", r"\end", "%", "%!"
UNEXPANDED = "unexpanded"  # the note of a token after \noexpand
BLANK = (SPACE, COMMENT)

_LINE_END = r"(?:\n[ \t]*(?![ \t]*\n))?"  # left alone before a blank line, which ends the paragraph
_TOKEN = re.compile(
    rf"""\\(?:verb\*?|lstinline(?:\[[^]\n]*\])?|mintinline\{{\w+\}})(?P<fence>[^\sA-Za-z{{[*]).*?(?P=fence)
    |\\(?P<address>url|href|nolinkurl|lstinline|mintinline\{{\w+\}})\{{[^{{}}\n]*\}}
    |(?P<word>\\[A-Za-z@]+)[ \t]*{_LINE_END}
    |(?P<control_space>\\(?:[ \t]+|(?=\n)|\Z)){_LINE_END}
    |(?P<paragraph>[ \t]*\n(?:[ \t]*\n)+[ \t]*)
    |(?P<space>[^\S\n]+(?:\n[ \t]*)?|\n[ \t]*)
    |%+[ \t]*(?i:symbounds)[ \t]*:(?P<comment>.*){_LINE_END}
    |(?P<ignored>%.*){_LINE_END}
    |(?P<symbol>\\?.)""",
    re.VERBOSE,
)
_MISSPELT = re.compile(r"%+\s*sy[mn]-?bou?nds?(\s*:|\s+(given|cited|skip|check\s*(;|$)))", re.IGNORECASE)
_PROSE = re.compile(r"[^\\{}$%\s][^\\{}$%\n]*")
_ENVIRONMENT = re.compile(r"\{([^{}\n]*)\}")
_TEXTS = {
    "control_space": "\\ ",
    "paragraph": PARAGRAPH,
    "space": SPACE,
    "fence": r"\verb",
    "address": r"\url",
}


class Token(NamedTuple):
    text: str
    place: Place
    depth: int = 0  # how many macro calls lie between it and the source
    note: str = ""


class Lexer:
    """Reads on demand, since the document itself says which environments are verbatim."""

    def __init__(
        self,
        name: str,
        text: str,
        verbatim: Container[str] = (),
        report: Callable[[Place, str], None] = lambda place, message: None,
    ) -> None:
        self.name, self.text, self.verbatim, self.report = name, text, verbatim, report
        self.position = 0
        self._line_starts = [0, *[match.end() for match in re.finditer("\n", text)]]

    def next(self, *, in_prose: bool = False) -> Token | None:
        """In prose, a run of ordinary characters is one token."""
        while (start := self.position) < len(self.text):
            match = in_prose and _PROSE.match(self.text, start) or _TOKEN.match(self.text, start)
            assert match
            self.position, group = match.end(), match.lastgroup
            if group == "comment":
                return Token(COMMENT, self._place(match.start(group)), note=match[group])
            if group != "ignored":
                text = _TEXTS.get(group, match[group]) if group else match[0]
                return Token(
                    SPACE if text == BEGIN and self._skip_verbatim(start) else text, self._place(start)
                )
            if _MISSPELT.match(match[0]):
                self.report(self._place(start), "This comment is ignored. Start it with '% symbounds:'.")
        return None

    def stop_after(self, line: int) -> None:
        if line < len(self._line_starts):
            self.text = self.text[: self._line_starts[line]]

    def _skip_verbatim(self, start: int) -> bool:
        """Passes over the environment that begins here, if it is verbatim."""
        name = _ENVIRONMENT.match(self.text, self.position)
        if not name or name[1] not in self.verbatim:
            return False
        closer = END + name[0]
        end = self.text.find(closer, name.end())
        self.position = len(self.text) if end < 0 else end + len(closer)
        if end < 0:
            self.report(self._place(start), f"This {BEGIN}{name[0]} has no {closer}.")
        return True

    def _place(self, position: int) -> Place:
        line = bisect_right(self._line_starts, position)
        return Place(self.name, line, position - self._line_starts[line - 1] + 1)


def tokenize(text: str, place: Place) -> list[Token]:
    """The tokens of a text that has no file of its own, all at one place."""
    return [token._replace(place=place) for token in iter(Lexer("", text).next, None)]


def is_command(text: str) -> bool:
    return text.startswith("\\")


def trimmed(tokens: Sequence[Token]) -> list[Token]:
    kept = [index for index, token in enumerate(tokens) if token.text not in (*BLANK, PARAGRAPH)]
    return list(tokens[kept[0] : kept[-1] + 1]) if kept else []


def written(tokens: Iterable[Token]) -> Latex:
    """The tokens as one line of LaTeX."""
    texts: list[str] = []
    places: list[Place] = []
    last = SPACE
    for text, place, _, note in tokens:
        if text in (COMMENT, FAULT) or text in (SPACE, PARAGRAPH) and last == SPACE:
            continue
        if text in (BEGIN, END) and note:
            text += f"{{{note}}}"
        follows_word = is_command(last) and last[-1].isalpha() and (text[0].isalnum() or text in "+-=<>")
        last = SPACE if text == PARAGRAPH else text
        texts.append(SPACE + last if follows_word else last)
        places += [place] * len(texts[-1])
    return Latex("".join(texts), tuple(places))


def spelled(tokens: Iterable[Token]) -> str:
    """The text of a name or a short argument."""
    return written(tokens).text.strip()
