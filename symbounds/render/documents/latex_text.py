"""Any text as LaTeX that pdfLaTeX prints as it stands."""

import re
import unicodedata

from symbounds.render.documents.model import printable
from symbounds.syntax.latex_notation import GREEK

_SIGN_NAMES = "le ge ne approx in infty to gets times cdot pm surd lfloor rfloor lceil rceil epsilon phi"
_MATH_SIGNS = dict(zip("≤≥≠≈∈∞→←×·±√⌊⌋⌈⌉ϵϕ", _SIGN_NAMES.split(), strict=True))
_ESCAPES = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # or a command before them would take them as its option
    **{sign: f"{sign}{{}}" for sign in "-,"},  # no ligatures
    **{sign: rf"\ensuremath{{\{name}}}" for sign, name in (GREEK | _MATH_SIGNS).items()},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "−": r"\ensuremath{-}",
    "²": r"\textsuperscript{2}",
    "³": r"\textsuperscript{3}",
    "…": r"\dots{}",
    "\n": " ",
    "\xa0": "~",
}
_KNOWN_TO_PDFLATEX = "ßæÆøØœŒłŁđĐðÐþÞı§°«»–—‘’“”"
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc")
)
_LONGEST_UNBROKEN = 16


def escaped(text: str) -> str:
    """A character with no glyph is shown by its code, and a long word may be broken."""
    text = text.replace("\xa0 ", " \xa0")  # TeX never breaks at a space that follows a tie
    return "".join(map(_word, re.split(r"(\s)", unicodedata.normalize("NFC", printable(text)))))


def _word(word: str) -> str:
    if len(word) <= _LONGEST_UNBROKEN:
        return "".join(map(_character, word))
    pieces = re.findall(rf"[^-+*/(,.]{{0,{_LONGEST_UNBROKEN}}}[-+*/(,.]?", word)
    # TeX reads a line whole, so a very long word needs its own line ends.
    return "\\allowbreak\n".join("".join(map(_character, piece)) for piece in pieces if piece)


def _character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isascii() or character in _KNOWN_TO_PDFLATEX:
        return character
    parts = re.fullmatch("([A-Za-z])(.)", unicodedata.normalize("NFD", character))
    if parts and parts[2] in _ACCENTS:
        return f"\\{_ACCENTS[parts[2]]}{{{parts[1]}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"
