"""Which sorts each operation takes and gives. Whatever is not named here takes numbers and gives one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.sorts import LABEL, OUTCOME, REAL, VECTOR, IllSorted, Sort, sort_of_name

# A condition is 1 where it is true and 0 where it is false. The last four are undefined where they are false.
COMPARISONS = ("<", "<=", ">", ">=", "=", "!=")
CONNECTIVES = ("and", "or")
ASSERTIONS = ("all", "all_integers", "exists", "independent")
CONDITIONS = frozenset((*COMPARISONS, *CONNECTIVES, *ASSERTIONS))

_FIXED: dict[str, tuple[tuple[Sort, ...], Sort]] = {
    "origin": ((), VECTOR),
    "dot": ((VECTOR, VECTOR), REAL),
    "norm": ((VECTOR,), REAL),
    "infinity": ((), LABEL),
    "open": ((REAL,), LABEL),
    "family": ((), LABEL),
}
_OWN_RULE = frozenset(("var", "entry", "independent", *CONNECTIVES, *_FIXED, *BINDERS))


class Node(Protocol):
    op: str
    sort: Sort
    variables: frozenset[str]


def sort_of(op: str, args: Sequence[Node], data: Any) -> Sort:
    sorts = tuple([arg.sort for arg in args])
    if op not in _OWN_RULE and sorts.count(REAL) == len(sorts):
        return REAL
    sort = _sort_of_binder(op, args, data) if op in BINDERS else _sort_of_call(op, args, sorts, data)
    if sort is None:
        raise IllSorted(f"'{op}' does not take {', '.join(sorts)}")
    return sort


def _sort_of_call(op: str, args: Sequence[Node], sorts: tuple[Sort, ...], data: Any) -> Sort | None:
    if op in _FIXED:
        return _FIXED[op][1] if sorts == _FIXED[op][0] else None
    if op == "var":
        return sort_of_name(data)
    if op == "entry":  # a random variable is a function of the outcome, which comes first
        indexes = sorts[1:] if sorts[0] == OUTCOME else sorts
        return sort_of_name(data) if {sort_of_name(data), *indexes} <= {REAL, VECTOR} else None
    if op == "independent":
        return REAL if all(arg.op == "family" for arg in args) and len(set(args)) == len(args) else None
    if op in CONNECTIVES:
        return REAL if all(arg.op in COMPARISONS + CONNECTIVES for arg in args) else None
    if op == "mul":
        return VECTOR if sorts.count(VECTOR) == 1 and sorts.count(REAL) == len(sorts) - 1 else None
    if set(sorts) == {VECTOR}:
        return VECTOR if op in ("add", "neg") else REAL if op in ("=", "!=") else None
    return None


def _sort_of_binder(op: str, args: Sequence[Node], name: str) -> Sort | None:
    row, (body, low, high, *guards) = BINDERS[op], args
    ends = ["closed" if end.sort == REAL else end.op for end in (low, high)]
    if sort_of_name(name) not in row.sorts or ends[0] not in row.low or ends[1] not in row.high:
        return None
    if sort_of_name(name) != REAL and ends != ["infinity", "infinity"]:
        return None
    if row.kind == "quantifier":
        return REAL if all(part.op in CONDITIONS for part in (body, *guards)) else None
    if row.kind == "existence":
        is_infinite = body.op in BINDERS and BINDERS[body.op].kind in ("linear", "supremum")
        return REAL if is_infinite and name not in body.variables else None
    return body.sort if body.sort == REAL or body.sort == VECTOR and row.kind == "linear" else None
