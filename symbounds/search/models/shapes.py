"""The shapes that a model may take, smallest first: lengths, a dimension, outcomes and kinds of function."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.limits import Undecided
from symbounds.kernel.models import groups
from symbounds.kernel.points import Undefined, holds
from symbounds.kernel.sorts import OUTCOME, VECTOR
from symbounds.kernel.statements import Statement, sides
from symbounds.kernel.terms import Term, num, subterms
from symbounds.search.models.formulas import FORMULAS

# Each choice has a cost, and shapes are tried in the order of their total.
_LENGTHS = {
    1: 0,
    2: 0.5,
    3: 1.5,
    0: 2,
    4: 2.5,
    -1: 3.5,
    6: 4,
    5: 4.5,
    8: 5.5,
    12: 6,
    30: 7,
    100: 8,
    1000: 8.5,
}
_DIMENSIONS = {1: 0, 2: 1.2, 3: 4.5}
_OUTCOMES = {1: 0, 2: 0.4, 3: 2, 4: 3.5}
_CLOSED_FORM_FROM = 8  # the length from which sequences are also tried as formulas
_MAX_COMBINATIONS = 600  # of lengths


class Shape(NamedTuple):
    lengths: tuple[tuple[str, int], ...]
    dimension: int
    outcomes: int  # of the space, or of each independent variable
    formula: str  # for a function that is read at infinitely many points
    listed: bool  # whether such a function has a table too
    alike: bool  # whether independent members of a family share one law, and sequences are formulas too
    tied: bool = False  # whether variables that share no independent group may depend on each other

    @property
    def is_long(self) -> bool:
        return any(length >= _CLOSED_FORM_FROM for _, length in self.lengths)


def all_terms(statement: Statement) -> list[Term]:
    parts = (statement, *statement.laws)
    return list(subterms(*sides([link for part in parts for link in part.conclusions + part.given])))


def shapes(statement: Statement, refuting: bool) -> Iterator[Shape]:
    """An example is nearly always of the least size, so there the kind of function changes first."""
    weight = 1 if refuting else 3
    terms = all_terms(statement)
    entries = [term for term in terms if term.op == "entry"]
    dimensions = _DIMENSIONS if any(term.sort == VECTOR for term in terms) else {1: 0}
    outcomes = _OUTCOMES if any(entry.args[0].sort == OUTCOME for entry in entries) else {1: 0}
    has_arguments = any(arg.sort != OUTCOME for entry in entries for arg in entry.args)
    is_endless = bool(statement.laws) or any(map(_is_endless, terms))
    styles = {("constant", True, False): 0.0}
    if has_arguments and is_endless:
        styles = {(name, False, False): row.cost for name, row in FORMULAS.items()}
        only_indexes = all(term.op == "all_integers" for term in filter(_is_endless, terms))
        styles |= {("constant", True, False): -0.5 if only_indexes else 1, ("quadratic", True, False): 5}
    costs = {}
    for (lengths, a), (dimension, b), (count, c) in product(
        _lengths(statement, terms), dimensions.items(), outcomes.items()
    ):
        for style, d in styles.items():
            shape = Shape(lengths, dimension, count, *style)
            costs[shape] = weight * (a + b + c) + d + 2 * shape.is_long
        if groups(statement) and has_arguments and count > 1:
            costs[Shape(lengths, dimension, count, "constant", True, True)] = 0.7 * a + b + c
        elif has_arguments and any(length >= _CLOSED_FORM_FROM for _, length in lengths):
            for name in ("constant", "geometric", "power", "step"):
                costs[Shape(lengths, dimension, count, name, False, True)] = (
                    a + b + c + FORMULAS[name].cost / 2
                )
    if len(groups(statement)) > 1:
        costs |= {
            shape._replace(tied=True): cost - 0.1 for shape, cost in costs.items() if shape.outcomes > 1
        }
    yield from sorted(costs, key=costs.__getitem__)


def _is_endless(term: Term) -> bool:
    """Whether this binder may read a function at points that cannot be listed."""
    if term.op not in BINDERS or term.op == "exists" or term.data[0] == "@":
        return False
    is_listed = BINDERS[term.op].integer and all(end.op != "infinity" for end in term.args[1:3])
    return not is_listed and any(part.op == "entry" for part in subterms(term))


def _lengths(statement: Statement, terms: list[Term]) -> list[tuple[tuple[tuple[str, int], ...], float]]:
    """Values for the integers that say where a function is read, with their costs."""
    places = [arg for term in terms if term.op == "entry" for arg in term.args]
    for binder in terms:
        if (
            binder.op in BINDERS
            and BINDERS[binder.op].integer
            and any(p.op == "entry" for p in subterms(binder))
        ):
            places += binder.args[1:3]
    names = sorted(statement.integers & statement.variables & {n for term in places for n in term.variables})
    found: list[tuple[tuple[tuple[str, int], ...], float]] = [((), 0.0)]
    for name in names:
        options = dict(_LENGTHS)
        # A hypothesis such as n >= 20 names the lengths that matter.
        for link in statement.given:
            for side in (link.left, link.right) if name in link.left.variables | link.right.variables else ():
                if side.op == "num" and side.data.q == 1 and abs(side.data) < 10**6:
                    options |= {n: options.get(n, 5) for n in (int(side.data), int(side.data) + 1)}
        longer = [((*row, (name, n)), cost + more) for row, cost in found for n, more in options.items()]
        allowed = (pair for pair in sorted(longer, key=lambda pair: pair[1]) if _allows(statement, pair[0]))
        found = list(islice(allowed, _MAX_COMBINATIONS if len(names) < 3 else _MAX_COMBINATIONS // 10))
    least = found[0][1] if found else 0
    return [(row, cost - least) for row, cost in found]


def _allows(statement: Statement, lengths: tuple[tuple[str, int], ...]) -> bool:
    """Whether no hypothesis about these integers alone, the last among them, is seen to fail."""
    point = {name: num(n) for name, n in lengths}
    for link in statement.given:
        names = link.left.variables | link.right.variables
        if lengths[-1][0] in names and names <= point.keys() and link.left.op not in BINDERS:
            with suppress(Undecided, Undefined):
                if not holds(link, point):
                    return False
    return True
