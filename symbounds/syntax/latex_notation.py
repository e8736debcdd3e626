"""How names are typeset. They stay text, so none can smuggle in a command, and no two look alike."""

import re
import unicodedata
from collections.abc import Iterable

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.sorts import OUTCOME, REAL, unmarked
from symbounds.kernel.terms import NAMED, Term, subterms
from symbounds.syntax.names import OMEGA, USAGE

GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ",
        re.findall(
            r"\w+",
            "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
            "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega",
        ),
    )
)
_COMMANDS = GREEK | {"ℓ": "ell", "ϑ": "vartheta", "ϱ": "varrho"}
_TYPEFACES = {"SCRIPT": "mathcal", "DOUBLE-STRUCK": "mathbb", "FRAKTUR": "mathfrak"}
_FUNCTION_LETTERS = ("f", "g", "h", "F", "G", "phi", "psi")
_MARKS = {"prime": "'", "star": "^{*}"}


class Notation:
    """The LaTeX for each name in some terms.

    A name is set as an author would set it: delta and δ as the Greek letter, x1 and x_1 with a subscript.
    Where that would look like something else in the same terms, it is spelt out in typewriter type.
    """

    def __init__(self, terms: Iterable[Term]) -> None:
        parts = list(subterms(*terms))
        named = [
            term for term in parts if term.op in NAMED and term.op != "exists" and term.data != OMEGA.data
        ]
        sequences = {_look(unmarked(term.data)) for term in named if term.op == "entry"}
        indices = {_look(unmarked(term.data)) for term in named if term.op in BINDERS}
        # A function that is ever applied to more than a whole index is set as f(x), and no longer as f_x.
        reals = {term.data for term in named if term.op in BINDERS and not BINDERS[term.op].integer}
        whole = {term.data for term in named if term.op in BINDERS and BINDERS[term.op].integer}
        entries = [term for term in named if term.op == "entry"]
        self.applied = {term.data for term in entries if not all(_is_index(arg, reals) for arg in term.args)}
        counted = {term.data for term in entries if term.variables & whole}
        self.applied |= {term.data for term in entries if unmarked(term.data) in _FUNCTION_LETTERS} - counted
        owners: dict[str, str] = {}
        self._spelt_out: set[str] = set()
        # The name that is nearest to its typeset form keeps it.
        for name in sorted(
            {unmarked(term.data) for term in named}, key=lambda n: (n.isascii(), "_" not in n, n)
        ):
            head, tail = _parts(name.rstrip("'"))
            is_like_entry = tail and (_look(head) in sequences or _look(tail) in indices)
            if is_like_entry or head in USAGE or owners.setdefault(_look(name), name) != name:
                self._spelt_out.add(name)

    def __call__(self, name: str) -> str:
        name = unmarked(name)
        if name not in self._spelt_out:
            return _customary(name)
        stem = name.rstrip("'")
        return rf"\mathtt{{{_letters(stem)}}}{name[len(stem) :]}"


def _is_index(argument: Term, reals: set[str]) -> bool:
    is_plain = all(part.op not in ("entry", "inv") for part in subterms(argument))
    return (
        argument.sort == OUTCOME
        or argument.sort == REAL
        and is_plain
        and argument.variables.isdisjoint(reals)
    )


def _look(name: str) -> str:
    return re.sub(r"\\mathit|[{} ]", "", _customary(name))


def _parts(stem: str) -> tuple[str, str]:
    """What stands on the line, and the subscript."""
    parts = re.fullmatch(r"([^_]+)_(.+)|([^\W\d_]+)([0-9]+)", stem)
    return (parts[1] or parts[3], parts[2] or parts[4]) if parts else (stem, "")


def _customary(name: str) -> str:
    stem = name.rstrip("'")
    primes = name[len(stem) :]
    head, tail = _parts(stem)
    if tail in _MARKS and not primes:
        return _word(head) + _MARKS[tail]
    return _word(head) + (f"_{{{_word(tail)}}}" if tail else "") + primes


def _word(word: str) -> str:
    if word in _COMMANDS.values():
        return "\\" + word
    return _letters(word) if len(word) == 1 or word.isdigit() else rf"\mathit{{{_letters(word)}}}"


def _letters(word: str) -> str:
    return "".join(map(_letter, word)).strip()


def _letter(letter: str) -> str:
    if letter in _COMMANDS:
        return f"\\{_COMMANDS[letter]} "
    if letter.isascii() and letter.isalnum():
        return letter
    if letter == "_":
        return r"\_"
    description = unicodedata.name(letter, "")
    styled = re.fullmatch(rf"(?:MATHEMATICAL )?({'|'.join(_TYPEFACES)}) CAPITAL ([A-Z])", description)
    if styled:
        return rf"\{_TYPEFACES[styled[1]]}{{{styled[2]}}}"
    # pdfLaTeX sets accented Latin letters in text mode, and stops at other scripts.
    is_latin = description.startswith("LATIN") and letter <= "ÿ"
    return rf"\text{{{letter}}}" if is_latin else rf"\text{{[U+{ord(letter):04X}]}}"
