"""The entries by name. They are loaded on first use, since they need SymPy."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cache, partial

from symbounds.bounds.bound import Bound
from symbounds.bounds.improve import ImprovementStep
from symbounds.bounds.theorem import Theorem
from symbounds.errors import InputError, suggestion

_NAME_SHAPE = re.compile(r"[A-Za-z]{2}[\w.-]{1,60}")
_MISSPELLING_SIMILARITY = 0.8


@cache
def theorems() -> Mapping[str, Theorem]:
    from symbounds.catalogue import ep99
    from symbounds.catalogue.improved import covering, vgamma
    from symbounds.catalogue.standard import classification, concentration, support_count
    from symbounds.catalogue.wsss99 import errors, spectral

    modules = (errors, spectral, ep99, covering, vgamma, classification, support_count, concentration)
    return {entry.name: entry for module in modules for entry in module.ENTRIES}


def _theorem(name: str) -> Theorem:
    if not isinstance(name, str):
        raise InputError(
            f"A bound is named by text, such as 'wsss99.thm4.4', not by a {type(name).__name__}."
        )
    if name.strip() not in theorems():
        endings = [known for known in theorems() if known.partition(".")[2] == name.strip().lower()]
        hint = suggestion(endings[0] if endings else name, theorems()) or " `symbounds bounds` lists them."
        raise InputError(f"There is no bound '{name[:80]}'.{hint}")
    return theorems()[name.strip()]


def bound(name: str) -> Bound:
    """An entry of the catalogue.

    Args:
        name: One of those that `symbounds bounds` lists.

    Raises:
        InputError: If there is no such entry. The message names the nearest.

    >>> entry = sb.bound("ep99.thm2")
    >>> for step in entry.improve(R=1, A=2, gamma=0.5).steps:
    ...     print(step.label, step.evaluation.value)
    as printed 200
    Theorem V1 16
    """
    entry = _theorem(name)
    return Bound._of(entry, bound, partial(_improvements, entry.name))


def _improvements(name: str) -> Sequence[ImprovementStep]:
    from symbounds.catalogue.improvements import IMPROVEMENTS

    return IMPROVEMENTS.get(name, ())


def is_bound_name(text: str) -> bool:
    """Whether the text is meant as the name of a bound, perhaps misspelt, and not as a formula."""
    text = text.strip()
    if not _NAME_SHAPE.fullmatch(text):
        return False
    is_dotted = re.match(r"[A-Za-z]\w*\.", text)  # no formula starts like that
    return bool(is_dotted or get_close_matches(text.lower(), theorems(), n=1, cutoff=_MISSPELLING_SIMILARITY))
