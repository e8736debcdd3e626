"""Whether a statement that did not come from text would be read, once printed, as itself.

The printer keeps every term's structure, so only names can mislead.
"""

from collections.abc import Sequence
from contextlib import suppress

from symbounds.errors import InputError
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.sorts import OUTCOME, sort_of_name, unmarked
from symbounds.kernel.statements import Statement, sides
from symbounds.kernel.terms import NAMED, subterms
from symbounds.syntax.binder_grammar import OMEGA
from symbounds.syntax.convert import as_name, as_term
from symbounds.syntax.names import is_infinite
from symbounds.syntax.notation import UNRESERVED
from symbounds.syntax.spellings import Spellings


def misreading(statements: Sequence[Statement], *, sequences_declared: bool = False) -> str:
    """How the statements would mislead if they were printed together; nothing if they would not.

    A claims file declares its sequences, so there one may be called `log_p`.
    """
    parts = [*statements, *[law for statement in statements for law in statement.laws]]
    terms = list(subterms(*sides([link for part in parts for link in part.conclusions + part.given])))
    if any(t.op in NAMED and sort_of_name(t.data) == OUTCOME and t.data != OMEGA.data for t in terms):
        return "it speaks of two outcomes at once, which cannot be written"
    named = [t for t in terms if t.op in NAMED and sort_of_name(t.data) != OUTCOME]
    sequences = {unmarked(term.data) for term in named if term.op in ("entry", "family")}
    variables = {unmarked(term.data) for term in named if term.op not in ("entry", "family")}
    variables.update(*[part.integers for part in parts])
    spellings = Spellings()
    for name in sorted(sequences | variables):
        if not _is_plain(name):
            return f"{name!a} cannot be the name of a variable or a sequence"
        try:
            spellings.note(name, name)
        except InputError:
            return f"{name!a} looks like another of its names"
    if any(is_infinite(end) for term in terms if term.op in BINDERS for end in term.args[1:3]):
        return "a variable at the end of a range would be read as infinity"
    if clash := UNRESERVED & {term.op for term in terms} & (variables | sequences):
        return f"'{min(clash)}' names both a built-in function and a variable or a sequence"
    for name in () if sequences_declared else sorted(sequences):
        if name in variables:
            return f"'{name}' names both a sequence and a variable, so {name}(...) would be read as a product"
        if name in UNRESERVED:
            continue  # the printed statement says that it is a sequence
        with suppress(InputError):
            as_term(f"{name}(1)")
            return f"the sequence '{name}' would be read as a built-in function"
    return ""


def _is_plain(name: str) -> bool:
    try:
        return as_name(name) == name
    except InputError:
        return False
