"""Which spellings are one name, which are two, and which are too alike to tell."""

from __future__ import annotations

import unicodedata
from typing import Any

from symbounds.errors import InputError

# Most authors use either form for one letter, but some use both for two.
_VARIANTS = str.maketrans("ϵϕϑϱϰϴ", "εφθρκΘ")
# Greek and Cyrillic letters that print like Latin ones.
_LATIN_LOOK = str.maketrans(
    "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοАВЕКМНОРСТХаеорсухіјѕГПФ", "ABEZHIKMNOPTYXoABEKMHOPCTXaeopcyxijsΓΠΦ"
)
_INVISIBLE = "\u115f\u1160\u3164\uffa0"  # the Hangul fillers, which count as letters
_ORDINARY_FONTS = (
    "MATHEMATICAL ITALIC ",
    "PLANCK CONSTANT",
    "DOUBLE-STRUCK ITALIC SMALL E",
    "SCRIPT SMALL E",
)


def plain_letters(name: str) -> str:
    """The name as it is typed: 𝑥 is x and µ is μ, but ℓ, 𝒩 and 𝐱 are letters of their own."""
    return _upright(name).translate(_VARIANTS)


def _upright(name: str) -> str:
    return "".join(map(_upright_letter, unicodedata.normalize("NFC", name)))


def _upright_letter(letter: str) -> str:
    kind, *codes = unicodedata.decomposition(letter).split() or [""]
    if kind == "<font>":
        is_typography = unicodedata.name(letter).startswith(_ORDINARY_FONTS)
    else:
        is_typography = kind in ("<sub>", "<wide>") or letter in "µﬀﬁﬂﬃﬄ"
    return "".join(chr(int(code, 16)) for code in codes) if is_typography else letter


def not_a_letter(name: str, allowed: str) -> int | None:
    """The place of the first character that only passes for a letter, such as the ᴺ of 2ᴺ."""
    for place, letter in enumerate(name):
        if not letter.isascii() and letter not in allowed:
            is_shifted = unicodedata.decomposition(letter).startswith(("<super>", "<sub>"))
            if is_shifted or not letter.isalpha() or letter in _INVISIBLE:
                return place
    return None


class Spellings:
    """The names met in one claim. Two that a reader could take for one, or one for two, are refused."""

    def __init__(self, earlier: Spellings | None = None) -> None:
        self._earlier = earlier
        self._written: dict[str, tuple[str, str]] = {}  # by look: the name, and its variant letters
        self.symbols: dict[str, Any] = {}  # the SymPy symbol behind each name that has one
        self.has_sympy = False
        self._is_function: dict[str, bool] = {}
        self.signatures: dict[str, tuple[str | None, ...]] = {}  # the sorts of each unknown's arguments

    def note(self, name: str, written: str) -> None:
        look, variants = name, ""
        if not (name.isascii() and written.isascii()):
            look = name.translate(_LATIN_LOOK)
            variants = "".join(letter for letter in _upright(written) if ord(letter) in _VARIANTS)
        other, other_variants = self._first(look) or self._written.setdefault(look, (name, variants))
        if other != name:
            raise InputError(
                f"{name!a} and {other!a} are different names that look alike. Use one, or rename one."
            )
        if other_variants != variants:
            letter = (variants or other_variants)[0]
            raise InputError(
                f"'{name}' is written with both {letter} and {letter.translate(_VARIANTS)}. "
                "Use one form for one variable, or different names for two."
            )

    def _first(self, look: str) -> tuple[str, str] | None:
        return self._written.get(look) or (self._earlier._first(look) if self._earlier else None)

    def note_use(self, name: str, is_function: bool) -> None:
        """A name such as Phi is a variable or a built-in function, but not both in one claim."""
        if (
            self._earlier
            and self._earlier._used_as(name, not is_function)
            or self._is_function.setdefault(name, is_function) != is_function
        ):
            raise InputError(
                f"'{name}' is used both as a variable and as the built-in function. "
                f"For a product, write {name}*(...). Otherwise rename the variable."
            )

    def _used_as(self, name: str, is_function: bool) -> bool:
        return self._is_function.get(name) == is_function or bool(
            self._earlier and self._earlier._used_as(name, is_function)
        )

    def note_signature(self, name: str, sorts: tuple[str | None, ...]) -> tuple[str | None, ...]:
        """The sorts of the arguments, as far as all uses show them. None stands for 0, which has either."""
        first = self.signatures.get(name, sorts)
        if len(first) != len(sorts) or any(a and b and a != b for a, b in zip(first, sorts)):
            uses = [
                f"{name}({', '.join(s or 'real' for s in use)})" if use else name for use in (first, sorts)
            ]
            raise InputError(
                f"'{name}' is used both as {uses[0]} and as {uses[1]}. A name has one signature."
            )
        self.signatures[name] = tuple([a or b for a, b in zip(first, sorts)])
        return self.signatures[name]

    def note_symbol(self, name: str, symbol: Any) -> None:
        if self.symbols.setdefault(name, symbol) != symbol:
            raise InputError(
                f"Two different SymPy symbols are both read as '{name}'. Symbols differ if their assumptions "
                "do, or if one is a Dummy. Use one symbol, or rename one."
            )
