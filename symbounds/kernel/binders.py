"""The table of binders. Each is op(body, low, high, *guards), and binds the name in `data`.

The name is bound in the body and the guards, but not in the ends.
"""

from typing import Literal, NamedTuple

from symbounds.kernel.sorts import OUTCOME, REAL, VECTOR, Sort

# What may stand at the end of a range: a number that belongs to it, one that does not, or no end at all.
_CLOSED, _INFINITE = frozenset(["closed"]), frozenset(["infinity"])
_ANY_END = _CLOSED | _INFINITE | {"open"}


class Binder(NamedTuple):
    kind: Literal["linear", "product", "supremum", "quantifier", "existence"]
    integer: bool  # whether the name runs over integers
    low: frozenset[str]
    high: frozenset[str]
    sorts: tuple[Sort, ...] = (REAL,)  # of the name


BINDERS = {
    # The ends are integers, and the body is defined at each integer from one to the other.
    "sum": Binder("linear", True, _CLOSED, _CLOSED),
    "prod": Binder("product", True, _CLOSED, _CLOSED),
    # Likewise, and it converges absolutely.
    "series": Binder("linear", True, _CLOSED, _INFINITE),
    # Lebesgue's: low <= high, and the body is defined and integrable strictly between them.
    "integral": Binder("linear", False, _CLOSED | _INFINITE, _CLOSED | _INFINITE),
    # The expectation: the body is defined at every outcome, and integrable.
    "mean": Binder("linear", False, _INFINITE, _INFINITE, (OUTCOME,)),
    # The range is not empty, and the body is defined and bounded above on it.
    "sup": Binder("supremum", False, _ANY_END, _ANY_END),
    "sup_integers": Binder("supremum", True, _CLOSED | _INFINITE, _CLOSED | _INFINITE),
    # 1 if the body is defined and true throughout the range wherever each guard is. Otherwise undefined.
    "all": Binder("quantifier", False, _ANY_END, _ANY_END, (REAL, VECTOR, OUTCOME)),
    "all_integers": Binder("quantifier", True, _CLOSED | _INFINITE, _CLOSED | _INFINITE),
    # The body is a binder. 1 unless that fails to be defined only by being infinite or not measurable.
    "exists": Binder("existence", False, _INFINITE, _INFINITE),
}
ITERATED = ("sum", "prod")  # those that are an operation repeated finitely often
