"""Finding values for the names in a pattern that make it a given term."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from symbounds.kernel.algebra import Algebra, with_algebra
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.sorts import REAL, VECTOR, marked, sort_of_name
from symbounds.kernel.terms import ORIGIN, ZERO, Term, renamed, substitute, var
from symbounds.search.forms import Form
from symbounds.search.prove.prover import DEAD_ENDS

Values = dict[str, Term]

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_ARITHMETIC = ("add", "mul", "neg", "inv")


def matches(
    pattern: Term, term: Term, names: Sequence[str], values: Values, context: Context | None = None
) -> list[Values]:
    """The one extension of `values` to `names` that turns the pattern into the term, or none.

    With a context, they need only be equal by arithmetic: a(i + 1) is a(n) at i = n - 1.
    """
    if pattern.sort != term.sort:
        return []
    if pattern.op == "var" and pattern.data in names and values.get(pattern.data, term) is term:
        return [{**values, pattern.data: term}]
    if pattern is term and pattern.variables.isdisjoint(names):
        return [values]
    found = _by_parts(pattern, term, names, values, context)
    if not found and context and (pattern.op in (*_ARITHMETIC, "var", "num") and term.sort in (REAL, VECTOR)):
        with suppress(*DEAD_ENDS):
            return _by_solving(pattern, term, names, values, context)
    return found


def _by_parts(
    pattern: Term, term: Term, names: Sequence[str], values: Values, context: Context | None
) -> list[Values]:
    if MIRRORED.get(term.op) == pattern.op:
        term = Term(pattern.op, term.args[::-1])
    if (pattern.op, len(pattern.args)) != (term.op, len(term.args)) or not pattern.args:
        return []
    bound = None
    if pattern.op in BINDERS and sort_of_name(pattern.data) == sort_of_name(term.data):
        bound = marked(f"?{pattern.depth}", sort_of_name(term.data))  # no user's variable has such a name
        pattern, term = renamed(pattern, bound), renamed(term, bound)
    elif pattern.data != term.data:
        return []
    found = [values]
    for inner, target in zip(pattern.args, term.args):
        found = [extended for known in found for extended in matches(inner, target, names, known, context)]
    return [known for known in found if all(bound not in value.variables for value in known.values())]


def _by_solving(
    pattern: Term, term: Term, names: Collection[str], values: Values, context: Context
) -> list[Values]:
    """Where at most one name is still open, and the pattern is linear in it."""
    open_names = [name for name in pattern.variables if name in names and name not in values]
    if len(open_names) > 1:
        return []
    unknowns = {name: var(marked("?", sort_of_name(name))) for name in open_names}
    gap = substitute(pattern, {**values, **unknowns}) - term
    if not unknowns:
        return [values] if Form(gap, context).term is ZERO else []
    ((name, unknown),) = unknowns.items()

    def coordinates(algebra: Algebra) -> list[Term]:
        return [algebra.field.term(weight) for _, weight in algebra.combination(gap)]

    for part in [gap] if gap.sort == unknown.sort else with_algebra(context, coordinates):
        if line := Form(part, context).linear(unknown):
            value = ZERO if line[1] is ZERO else Form(-line[1] / line[0], context).term
            value = ORIGIN if value is ZERO and unknown.sort == VECTOR else value
            if part is gap or Form(substitute(gap, {unknown.data: value}), context).term is ZERO:
                return [{**values, name: value}]
    return []
