"""Text to tokens, including the symbols that arrive by pasting, and errors that point at a column."""

import re
import unicodedata
from typing import NamedTuple

from symbounds.errors import InputError
from symbounds.syntax.advice import DERIVATIVES, LIMITS, MATRICES
from symbounds.syntax.spellings import not_a_letter, plain_letters

MAX_LENGTH = 20_000
MAX_NESTING = 200
_SHOWN_AROUND_ERROR = 36

_SPELLINGS = {
    "-": "−–‐‑‒﹣－",
    "*": "×·⋅∙∗•",
    "/": "÷∕⁄",
    "^": ["**", "ˆ"],
    "<=": "≤⩽≦",
    ">=": "≥⩾≧",
    "!=": ["≠", "=\u0338"],
    "=": ["=="],
    "|": "∣",
    "and": ["∧", "&&", "&"],
}
SYMBOLS = {
    **{symbol: symbol for symbol in ("<=", ">=", "!=", "..", *"+-*/^<>=!|,()[]{}⌊⌋⌈⌉√")},
    **{spelling: symbol for symbol, spellings in _SPELLINGS.items() for spelling in spellings},
}
# These compare orders of growth. LaTeX's reader shares SYMBOLS, and does not read them.
ORDERS = {"<~": "<~", "≲": "<~", ">~": ">~", "≳": ">~"}
_ADVICE = {
    "\\": "For LaTeX, convert it first with `symbounds latex`.",
    "%": "Write a percentage as a number, such as 0.05.",
    ";": "Join relations with 'and', and separate arguments with commas.",
    "=>": "Write >= for 'at least', and give hypotheses separately.",
    "=<": "Write <= for 'at most'.",
    "<>": "Write != for 'not equal'.",
    **dict.fromkeys(("...", "…"), "A range has two dots, as in i = 1..n. A long sum is sum(term, i = 1..n)."),
    **dict.fromkeys("‖∥", "The length of a vector is norm(u)."),
    **dict.fromkeys("⟨⟩", "An inner product is dot(u, v)."),
    **dict.fromkeys("∇∂", DERIVATIVES),
    **dict.fromkeys("@⊤", MATRICES),
    **dict.fromkeys(("→", "->"), LIMITS),
    "∀": "Put the quantifier last, as in 'f(x) >= 0 for all x'.",
    "∑": "A sum is sum(term, i = 1..n).",
    "∫": "An integral is integral(term, x in [a, b]).",
}
_WORDS = {"∞": "oo", "∈": "in", "∨": "or"}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵃᵇᶜᵈᵏᵐᵖᵗˣʸ"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
_FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_LETTER = rf"[^\W\d{_RAISED}{_LOWERED}{_FRACTIONS}πˆ]"
_PART = rf"(?:_\{{[^\W_]+\}}|_π|{_LETTER}|[0-9{_LOWERED}])"
_TOKEN = re.compile(
    rf"""(?P<space>[\s\u200b-\u200d\u2060-\u2062\ufeff]+)
    |(?P<number>(?:[0-9]+(?:_[0-9]{{3}})*(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
    |(?P<name>(?:{_LETTER}|π(?=[_{_LOWERED}])){_PART}*(?:\.{_PART}+)*['′’]*|[π∞∈∨])
    |(?P<raised>[{_RAISED}]+)
    |(?P<fraction>[{_FRACTIONS}])
    |(?P<mistake>{"|".join(map(re.escape, _ADVICE))})
    |(?P<order>{"|".join(ORDERS)})
    |(?P<symbol>{"|".join(map(re.escape, sorted(SYMBOLS, key=len, reverse=True)))})""",
    re.VERBOSE,
)


class Token(NamedTuple):
    kind: str  # "number", "name", "raised", "fraction", "end", or the symbol itself
    text: str  # in its plain spelling
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    check_length(text)
    tokens, position = [], 0
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None or match.lastgroup == "mistake":
            found = match[0] if match else text[position]
            raise error_at(text, position, f"Unexpected {found!r}. {_ADVICE.get(found, '')}".strip())
        if match.lastgroup == "name" and (odd := not_a_letter(match[0], _LOWERED + "′’∞∈∨")) is not None:
            found = match[0][odd]
            raise error_at(
                text, position + odd, f"Unexpected {found!r}. Write powers with ^ and indexes with _."
            )
        if match.lastgroup != "space":
            tokens.append(Token(*_plain(str(match.lastgroup), match[0]), *match.span()))
        position = match.end()
    return [*tokens, Token("end", "", len(text), len(text))]


def _plain(kind: str, text: str) -> tuple[str, str]:
    if kind == "symbol":
        return SYMBOLS[text], SYMBOLS[text]
    if kind == "order":
        return ORDERS[text], ORDERS[text]
    if kind == "number":
        return kind, text.replace("−", "-").replace("_", "")
    if kind != "name":
        return kind, unicodedata.normalize("NFKC", text)
    if text in _WORDS:
        return kind, _WORDS[text]
    if not text.isascii() or "{" in text:
        text = re.sub(f"_?([{_LOWERED}]+)", r"_\1", re.sub("[{}]", "", re.sub("[′’]", "'", text)))
        plain = _TOKEN.fullmatch(plain_letters(text))
        text = plain[0] if plain and plain.lastgroup == "name" else text  # 𝜋𝑛 is one name, but πn is not
    return ("and", text) if text == "and" else (kind, "pi" if text == "π" else text)


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise InputError(f"The formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}.")


def error_at(text: str, position: int, message: str) -> InputError:
    """An error that quotes the text around `position` and points at it."""
    start, end = max(0, position - _SHOWN_AROUND_ERROR), position + _SHOWN_AROUND_ERROR
    before = "..." * (start > 0) + _visible(text[start:position])
    after = _visible(text[position:end]) + "..." * (end < len(text))
    return InputError(f"{message}\n  {before}{after}\n  {' ' * len(before)}^ column {position + 1}")


def ambiguity(text: str, position: int, *readings: str) -> InputError:
    choices = "  or  ".join(_visible(reading) for reading in readings)
    return error_at(text, position, f"This is ambiguous. Write  {choices}")


def _visible(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
