"""Hypotheses that say something other than what their author most likely meant."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from symbounds.errors import InputError
from symbounds.kernel.sorts import OUTCOME, unmarked
from symbounds.kernel.statements import Relation, as_condition, sides
from symbounds.kernel.terms import Term, num, subterms, var
from symbounds.syntax.names import OMEGA

_SUBSCRIPTED = re.compile(r"(.+)_([ijkst]|[0-9]+)")


def refuse_random_definitions(hypotheses: Sequence[Relation]) -> None:
    """If S is not random, `S = 2*X` makes X constant, and then much that is false follows."""
    waiting = list(map(as_condition, hypotheses))
    while waiting:
        condition = waiting.pop()
        if condition.op in ("all", "all_integers", "and"):
            waiting += condition.args if condition.op == "and" else condition.args[:1]
        elif condition.op == "=" and (name := _tied_to_chance(*condition.args)):
            raise InputError(
                f"'{name}' is not random, so this makes something random constant. Define it with `let`, "
                f"or add `random {name}`. If it is constant, write the equation as a <= and a >=."
            )


def _tied_to_chance(left: Term, right: Term) -> str:
    """The S of `S = 2*X`, `2*X = S + 1` or `X - S = 0`. In `Y = X + b` and `X^2 = b^2` there is none."""
    if _is_random(left) == _is_random(right):
        return ""
    random, fixed = (left, right) if _is_random(left) else (right, left)
    is_size = random.op in ("abs", "norm") or random.op == "pow" and random.args[1] is num(2)
    if is_size and fixed.op not in ("var", "entry"):
        return ""
    summands = [term for term in (random.args if random.op == "add" else ()) if not _is_random(term)]
    names = [term for term in subterms(fixed, *summands) if term.op in ("var", "entry")]
    is_named = fixed.op in ("var", "entry")
    return next((unmarked(t.data) for t in ([fixed] if is_named else names) if not _is_random(t)), "")


def _is_random(term: Term) -> bool:
    return OMEGA.data in term.variables


def lone_index(conclusions: Sequence[Relation], hypotheses: Sequence[Relation]) -> str:
    """The i of `a_i >= 0`, if no hypothesis has another member of the family and the conclusions do.

    A reader takes that for all i, but here every name is fixed.
    """
    stated: defaultdict[str, set[tuple[Term, ...]]] = defaultdict(set)
    for family, indexes in _members(hypotheses):
        stated[family].add(indexes)
    free = frozenset().union(*[side.variables for side in sides(hypotheses)])
    bound = {term.data for term in subterms(*sides(hypotheses)) if term.op == "var"} - free
    for family, indexes in _members(conclusions):
        if len(stated[family]) == 1 and indexes not in stated[family]:
            for index in next(iter(stated[family])):
                if index.op == "var" and index.data not in bound and len(unmarked(index.data)) == 1:
                    return unmarked(index.data)
    return ""


def _members(relations: Sequence[Relation]) -> Iterator[tuple[str, tuple[Term, ...]]]:
    """Each family with its indexes, whether it is read as a function or as names such as a_1."""
    for term in subterms(*sides(relations)):
        if term.op == "entry":
            yield unmarked(term.data), tuple(arg for arg in term.args if arg.sort != OUTCOME)
        if term.op in ("var", "entry") and (parts := _SUBSCRIPTED.fullmatch(unmarked(term.data))):
            yield parts[1], (num(int(parts[2][:100])) if parts[2].isdigit() else var(parts[2]),)
