"""What seems true where the hypotheses hold. The search goes by this, and the proof comes afterwards."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from itertools import islice, product
from typing import Any, TypeVar, cast

from flint import arb

from symbounds.kernel.context import Context, domain
from symbounds.kernel.limits import cached_property
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, subterms, var
from symbounds.search.regions import Region
from symbounds.search.samples import Point, Samples

T = TypeVar("T")

_MAX_TYPICAL, _MAX_CORNERS = 60, 32  # points
_NEAR, _FAR = 3.3, 6.0  # coordinates of corners: about 10^6 and 10^87 from an edge


@dataclass(frozen=True, eq=False)
class Scope:
    """The hypotheses and some guards, with the sample points that satisfy them all."""

    name: str  # the variable that is solved for
    facts: tuple[Fact, ...]
    integers: frozenset[str]
    table: Samples
    typical: int  # the table's first points are of ordinary size, and the rest extreme
    rows: Sequence[int]
    ends: Sequence[tuple[Term, int]]  # of the variable's range: 1 for a lower end, and -1 for an upper one
    outermost: Scope | None = None
    refused: set[object] = field(default_factory=set)  # facts and steps that looked right but found no proof
    _narrower: dict[Fact, Scope] = field(default_factory=dict)
    _holds: dict[Fact, bool] = field(default_factory=dict)
    _results: dict[object, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, region: Region, name: str) -> Scope:
        typical = [*region.samples.points[:_MAX_TYPICAL], *_corners(region, _NEAR)]
        points = [*typical, *_corners(region, _FAR), *region.far_samples.points]
        rows, ends = range(len(points)), region.ends(name) if name else ()
        return cls(name, region.facts, region.integers, Samples(points), len(typical), rows, ends)

    @property
    def root(self) -> Scope:
        """The hypotheses without the guards."""
        return self.outermost or self

    @cached_property
    def context(self) -> Context:
        return Context(self.integers, self.facts)

    @property
    def x(self) -> Term:
        return var(self.name)

    def moves(self, term: Term) -> bool:
        return self.name in term.variables

    def assuming(self, fact: Fact) -> Scope:
        if fact not in self._narrower:
            column = self.table.values(fact.term)
            rows = [row for row in self.rows if column[row] > 0 or not fact.strict and _is_zero(column[row])]
            narrower = replace(
                self,
                facts=(*self.facts, fact),
                rows=rows,
                outermost=self.root,
                _narrower={},
                _holds={},
                _results={},
            )
            self._narrower[fact] = narrower
        return self._narrower[fact]

    def values(self, term: Term) -> list[arb]:
        column = self.table.values(term)
        return [column[row] for row in self.rows]

    def holds(self, fact: Fact) -> bool:
        """Whether the fact seems to hold wherever its term is defined."""
        if self.outermost and self.name and not self.moves(fact.term):
            return self.outermost.holds(fact)  # a guard only hides samples from it
        if fact not in self._holds:
            self._holds[fact] = self.context.has_sign(fact) or self._holds_at_samples(fact)
        return self._holds[fact] and fact not in self.refused

    def _holds_at_samples(self, fact: Fact) -> bool:
        values = self.values(fact.term)
        if any(value < 0 for value in values) or not any(value.is_finite() for value in values):
            return False
        return not fact.strict or not any(
            _is_zero(v) for row, v in zip(self.rows, values) if row < self.typical
        )

    def sign(self, term: Term, strict: bool = True) -> int:
        """1 or -1 if the term seems to have that sign, and otherwise 0."""
        return 1 if self.holds(Fact(term, strict)) else -1 if self.holds(Fact(-term, strict)) else 0

    def signs(self, term: Term) -> tuple[int, ...]:
        """Those to try for a divisor. If a constant has none, each is tried, to learn which is missing."""
        if side := self.sign(term, strict=False):
            return (side,)
        return () if self.moves(term) else (1, -1)

    def conditions(self, *terms: Term) -> Iterator[Fact]:
        """What makes the terms defined, innermost first, but for what intervals show."""
        for part in subterms(*terms, bodies=False):
            if part.args and not self.context.in_domain(part):
                if part.op == "pow" and not self.context.is_integer(part.args[1]):
                    yield Fact(part.args[0], not self.holds(Fact(part.args[1])))
                elif part.op == "pow" and part.args[1].op != "num":
                    base, exponent = part.args
                    yield Fact(exponent) if self.holds(Fact(exponent)) else self.nonzero(base)
                else:
                    for fact in domain(part):
                        yield (
                            self.nonzero(fact.term.args[0]) if fact.term.op == "abs" and fact.strict else fact
                        )

    def defines(self, term: Term) -> bool:
        return all(map(self.holds, self.conditions(term)))

    def nonzero(self, term: Term) -> Fact:
        """A sign that keeps the term from 0."""
        return Fact(-term if self.sign(term, strict=False) < 0 else term, True)


def remembered(work: Callable[[Term, Scope], T]) -> Callable[[Term, Scope], T]:
    """The scope keeps the result, until a refusal changes what seems to hold."""

    @wraps(work)
    def recall(term: Term, scope: Scope) -> T:
        key = (work, term, len(scope.refused))
        if key not in scope._results:
            scope._results[key] = work(term, scope)
        return cast(T, scope._results[key])

    return recall


def _is_zero(value: arb) -> bool:
    return bool(value.is_finite() and value.contains(0))


def _corners(region: Region, reach: float) -> list[Point]:
    """Bounds are tightest where every variable is at an end of its range, or near one that is left out."""

    def coordinate(name: str, side: int) -> float:
        known = region.context.enclose(var(name))
        edges = [edge for edge in region.edges(name) if edge.side == -side]
        closed = edges or not (known.hi_open if side > 0 else known.lo_open)
        return side * (math.inf if closed and not any(edge.fact.strict for edge in edges) else reach)

    ends = [[coordinate(name, side) for side in (-1, 1)] for name in region.order]
    stride = max(1, 2 ** min(len(ends), 10) // _MAX_CORNERS - 1)  # odd, so that each variable takes both ends
    rows = list(islice(product(*ends), 0, stride * _MAX_CORNERS, stride))
    return [point for point in region.place(rows) if point is not None]
