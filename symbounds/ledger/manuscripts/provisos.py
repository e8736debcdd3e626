r"""What a display says beside a link, as in `\forall x > 0`: its hypotheses, and the names that it binds."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from symbounds.errors import InputError
from symbounds.ledger.manuscripts.comments import chains, names_of
from symbounds.tex.phrases import PERHAPS, UNIVERSAL

_QUANTIFIER = re.compile(
    r"\\forall|\\(?:text|textrm|mbox)\s*\{\s*(?:for(?: all| any| every| each)?|if|when(?:ever)?)\s*\}"
)
_BARE_NAMES = re.compile(r"(?:\\[,;: ]|[\s,~]|\\(?!in\b|[lgn]eq?\b|[lg]t\b)[A-Za-z]+\b|[A-Za-z])+")
_REALS = re.compile(r"\\in\s*\{?\\mathbb\s*(?:\{\s*R\s*\}|R)\}?\s*$")
_WORDS = re.compile(r"\\(?:text[a-z]*|mbox)\s*\{[^{}$]*[}$]|\\q?quad|\\[,;: ]|[~$]")
_REST_OF_WORDS = re.compile(r"^[A-Za-z -]*[}$]")  # after `for all`
_RELATION = re.compile(r"[<>=]|\\(?:in|[lgn]eq?(?:slant)?|[lg]t)(?![A-Za-z])")
_ARROW = r"\\(?:implies|iff|(?:Long(?:left)?r|Leftr|R)ightarrow)(?![a-z])"
_CONNECTIVE = re.compile(rf"{_ARROW}$")
_SUPPOSITION = re.compile(rf"\b(?:if|when|whenever)\b|{_ARROW}")
_WHOLE_RANGE = re.compile(rf"\\in(?![A-Za-z])|({_RELATION.pattern})[^,]+({_RELATION.pattern})")
_LETTER = re.compile(r"\\[A-Za-z]+|(?<![A-Za-z])[A-Za-z](?![A-Za-z])")


class Proviso(NamedTuple):
    chains: tuple[str, ...]  # the LaTeX that may be read as hypotheses
    is_complete: bool  # whether it says nothing else
    bound: frozenset[str]  # the names whose whole range it gives
    is_real: bool  # whether that is the real line


def proviso_of(text: str) -> Proviso:
    certain, doubtful, _ = text.partition(PERHAPS)
    certain = _unbracketed(certain.strip().removesuffix(","))
    certain, is_premise = _CONNECTIVE.subn("", certain)  # it may be only the last of several
    quantifier = _QUANTIFIER.match(certain)
    condition = certain[quantifier.end() :].strip() if quantifier else certain
    names, is_real = _REALS.subn("", condition)
    if (quantifier or is_real) and _BARE_NAMES.fullmatch(names):
        condition = ""
    is_worded = r"\text" in condition
    read = tuple(chains(condition)) if condition and not is_worded else ()
    return Proviso(read, not (doubtful or is_worded or is_premise), _bound(text), bool(is_real))


def _unbracketed(text: str) -> str:
    return text[1:-1].strip() if text[:1] + text[-1:] == "()" else text


def _bound(text: str) -> frozenset[str]:
    r"""The x of `\forall x \le y`. A whole range, as in `x \in S` and `0 < x < y`, needs no quantifier."""
    first, *quantified = UNIVERSAL.split(text)
    clauses = [_REST_OF_WORDS.sub(_letters_of, clause) for clause in quantified]
    if _WHOLE_RANGE.search(first) and not _SUPPOSITION.search(first):
        clauses.append(first)
    plain = [_unbracketed(_WORDS.sub(",", clause).strip(" ,}")) for clause in clauses]
    return frozenset(name for clause in plain for part in _outer_parts(clause) for name in _subjects(part))


def _letters_of(words: re.Match[str]) -> str:
    return ",".join([*_LETTER.findall(words[0]), ""])


def _subjects(comparison: str) -> Sequence[str]:
    """Where no plain name is compared, as in |x| < 1, any of its letters may be bound."""
    sides = _RELATION.split(comparison)
    subject = " ".join(sides[1:-1]) or next((side for side in sides if _LETTER.search(side)), "")
    try:
        return names_of(f"${subject}$")
    except InputError:
        return [letter.removeprefix("\\").removeprefix("var") for letter in _LETTER.findall(subject)]


def _outer_parts(text: str) -> list[str]:
    """Between the commas that stand in no brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if character == "," and depth <= 0:
            parts.append("")
        else:
            parts[-1] += character
    return parts
