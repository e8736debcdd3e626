"""The one place in which two sides differ, which is mostly where a step uses a hypothesis."""

from collections import Counter
from typing import NamedTuple

from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import ONE, ZERO, Term, add, mul

_INCREASING = ("exp", "ln", "log", "log2", "log10", "sqrt", "max", "min", "floor", "ceil", "sum", "prod")
_REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


class Difference(NamedTuple):
    relation: Relation
    sums: tuple[Term, ...]  # around it, the innermost first


def difference(link: Relation, sums: tuple[Term, ...] = ()) -> Difference:
    """Strips what both sides share. Factors and bases are taken to be positive, so it is only a guess."""
    left, op, right = link
    for kind, join, empty in (("add", add, ZERO), ("mul", mul, ONE)):
        first, second = (Counter(side.args if side.op == kind else [side]) for side in (left, right))
        if first & second and first != second:
            rests = [list(rest.elements()) for rest in (first - second, second - first)]
            left, right = (join(*rest) if rest else empty for rest in rests)
            is_negative = kind == "mul" and sum(map(_is_negative, (first & second).elements())) % 2
            return difference(Relation(left, _REVERSED[op] if is_negative else op, right), sums)
    if (left.op, left.data, len(left.args)) == (right.op, right.data, len(right.args)):
        places = [place for place, pair in enumerate(zip(left.args, right.args)) if pair[0] is not pair[1]]
        if places == [0] and (op == "=" or left.op in (*_INCREASING, "neg", "pow")):
            is_decreasing = left.op == "neg" or left.op == "pow" and _is_negative(left.args[1])
            inner = Relation(left.args[0], _REVERSED[op] if is_decreasing else op, right.args[0])
            if left.op in ("sum", "prod"):
                return difference(inner, (left, *sums))
            if left.data is None:
                return difference(inner, sums)
    return Difference(link, sums)


def _is_negative(term: Term) -> bool:
    return term.op == "neg" or term.op == "num" and term.data < 0
