"""A link of a manuscript, read under the declarations in force."""

from collections.abc import Sequence
from functools import lru_cache

from symbounds.kernel.limits import TooLarge
from symbounds.kernel.terms import call
from symbounds.syntax.definitions import vocabulary
from symbounds.syntax.latex_tokens import with_plain_letters
from symbounds.syntax.manuscript.cursor import Findings
from symbounds.syntax.manuscript.markup import tokens_of
from symbounds.syntax.manuscript.operators import ManuscriptReader
from symbounds.syntax.manuscript.pieces import Scope, Unread
from symbounds.syntax.manuscript.readings import Reading, UnknownPart, reading_of
from symbounds.syntax.manuscript.stating import SOME_BASE
from symbounds.syntax.names import Vocabulary

__all__ = ["Reading", "Scope", "UnknownPart", "Unread", "read_formulas", "read_link"]


def read_link(left: str, relation: str, right: str, scope: Scope, beside: Sequence[str] = ()) -> Reading:
    """The link, and then each of `beside`. The sources are numbered left, right, beside."""
    return _read([left, right, *beside], scope, relation)


def read_formulas(texts: Sequence[str], scope: Scope) -> Reading:
    """Terms or chains of relations, read together so that one symbol has one name in all of them."""
    return _read(texts, scope, None)


def _read(texts: Sequence[str], scope: Scope, relation: str | None) -> Reading:
    found, sides = Findings(), 2 if relation else 0
    tokens = with_plain_letters(*[list(tokens_of(text, source)) for source, text in enumerate(texts)])
    readers = [
        ManuscriptReader(text, tokens[source], source, source >= sides, scope, _words(scope.log_base), found)
        for source, text in enumerate(texts)
    ]
    for reader in readers:
        reader.survey()
    formulas = [reader.read(may_compare=reader.is_hypothesis) for reader in readers]
    try:
        if relation:
            formulas[:2] = [[call(relation, *formulas[0], *formulas[1])]]
        return reading_of(formulas, scope, found)
    except TooLarge as error:
        raise Unread(f"Past the limit: {error}.", 0, 0) from None


@lru_cache(maxsize=16)
def _words(log_base: str | None) -> Vocabulary:
    return vocabulary(log_base=log_base) if log_base else Vocabulary(log_base=SOME_BASE)
