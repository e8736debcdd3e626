"""From a point where a claim seems to fail to a simple exact one that the kernel confirms."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import islice, product, zip_longest

from flint import arb, fmpq

from symbounds.kernel.evidence import Evidence, accept
from symbounds.kernel.limits import Undecided
from symbounds.kernel.points import exact_value
from symbounds.kernel.rules import Rejected
from symbounds.kernel.statements import Statement
from symbounds.kernel.terms import Term, call, num, substitute, var
from symbounds.search.forms import Form
from symbounds.search.numbers import exact, roundings
from symbounds.search.regions import Region
from symbounds.search.samples import Point, Samples, extremity, value_at

Witness = dict[str, Term]

FAILS, MAY_FAIL, HOLDS = 2, 1, 0
_SIMPLE = [
    fmpq(q) for q in (0, 1, 2, -1, "1/2", 3, -2, "-1/2", 4, "1/3", "1/4", "3/2", 5, "2/3", "3/4", 10, "1/10")
]
_MAX_EXTREMITY = 30_000  # about 10^13000
_MAX_DOUBTFUL_EXTREMITY = 6  # further out, a doubt is most likely lost precision
_FAILING_TRIED, _DOUBTFUL_TRIED = 4, 2  # points of one table that are made exact
_IRRATIONAL = (40, 0)  # the complexity of a value that is not rational
_BATCH = 30  # simpler values tried at once
_MAX_SINGLY = 20  # variables; simplifying more one at a time costs their square
_JOINT = 300  # points, when all variables change at once


class Witnesses:
    def __init__(self, statement: Statement, region: Region, bits: int) -> None:
        self.statement, self.region, self.bits = statement, region, bits
        self.satisfiable = False  # whether a point that satisfies the hypotheses has been seen
        self._goals = statement.goals()
        self._refused: set[tuple[Term, ...]] = set()

    def confirms(self, witness: Mapping[str, Term]) -> bool:
        key = tuple([witness[name] for name in sorted(witness)])
        if key not in self._refused:
            try:
                return accept(Evidence(self.statement, witness=tuple(witness.items()))) is not None
            except Rejected:
                self._refused.add(key)
        return False

    def simple_values(self, name: str) -> list[Term]:
        return [num(q) for q in _SIMPLE if self._may_take(name, q)]

    def _may_take(self, name: str, value: fmpq) -> bool:
        known = self.region.context.enclose(var(name))
        return (value.q == 1 or name not in self.region.integers) and not known.meet(known.of(value)).empty

    def suspicion(self, table: Samples) -> list[int]:
        """For each point: FAILS, MAY_FAIL if a goal may be undefined or be zero though strict, or HOLDS."""
        scores = [HOLDS] * len(table.points)
        for goal in self._goals:
            for row, value in enumerate(table.values(goal.term)):
                if value < 0:
                    scores[row] = FAILS
                elif not value.is_finite() or (goal.strict and not value > 0):
                    scores[row] = max(scores[row], MAY_FAIL)
        inside = self.region.holds_at(table)
        self.satisfiable |= any(inside)
        return [score if fine else HOLDS for score, fine in zip(scores, inside)]

    def first_confirmed(self, candidates: list[Witness], doubts: int = 6) -> Witness | None:
        """The first that the kernel confirms. It is asked about at most `doubts` that do not clearly fail."""
        constant = cache(Samples([{}], self.bits).values)
        points = [{name: constant(value)[0] for name, value in c.items()} for c in candidates]
        for candidate, score in zip(candidates, self.suspicion(Samples(points, self.bits))):
            if score == MAY_FAIL:
                doubts -= 1
            if (score == FAILS or (score == MAY_FAIL and doubts >= 0)) and self.confirms(candidate):
                return candidate
        return None

    def among(self, table: Samples) -> Witness | None:
        """A simple exact counterexample near one of the points, the least extreme first."""
        scores = self.suspicion(table)
        sizes = {row: extremity(point) for row, point in enumerate(table.points) if scores[row] != HOLDS}
        rows = sorted(sizes, key=sizes.__getitem__)
        failing = [row for row in rows if scores[row] == FAILS and sizes[row] < _MAX_EXTREMITY]
        doubtful = [row for row in rows if scores[row] == MAY_FAIL and sizes[row] < _MAX_DOUBTFUL_EXTREMITY]
        for row in failing[:_FAILING_TRIED] + doubtful[:_DOUBTFUL_TRIED]:
            if found := self._exact(table.points[row]):
                return self.simplified(found)
        return None

    def _exact(self, point: Point) -> Witness | None:
        """The point in exact numbers, staying on each edge that it is on."""
        witness: Witness = {}
        for name in self.region.order:
            ends = [end for end, _ in self.region.ends(name)]
            ends += [value for root in self.region.roots(name).values() for value in (root, -root)]
            edges = [end for end in ends if end.variables <= witness.keys()]
            on = [edge for edge in edges if value_at(edge, point).overlaps(point[name])]
            witness[name] = self.closed(on[0], witness) if on else num(exact(point[name]))
        if self.confirms(witness):
            return witness
        return self.first_confirmed([{name: num(exact(value)) for name, value in point.items()}])

    def closed(self, term: Term, witness: Mapping[str, Term]) -> Term:
        """The term's value at the witness, in the shortest form that is at hand."""
        options = [substitute(term, witness)]
        try:
            options.insert(0, Form(options[0], self.region.context).term)
            if options[0].op != "num" and (square := exact_value(options[0] ** 2)) is not None:
                root = call("sqrt", num(square))
                options.insert(0, root if value_at(options[0], {}) > 0 else -root)
        except Undecided:
            pass
        return min(options, key=lambda option: option.size)

    def simplified(self, witness: Witness) -> Witness:
        """A counterexample that is shorter to write, if one is found nearby."""
        if len(witness) > _MAX_SINGLY:
            rounded = [islice(roundings(exact(value_at(x, {}))), _BATCH) for x in witness.values()]
            rows = zip_longest(*rounded, fillvalue=fmpq(0))
            return self.first_confirmed([dict(zip(witness, map(num, row))) for row in rows]) or witness
        for _ in range(3):
            before = witness
            for name in self.region.order:
                found = (self.first_confirmed(batch, doubts=2) for batch in self._simpler(witness, name))
                witness = next(filter(None, found), witness)
            if witness == before:
                break
        return self.simpler_together(witness) or witness

    def simpler_together(self, witness: Witness) -> Witness | None:
        """A simpler point that no change of one variable leads to, among the small numbers."""
        if len(witness) < 2 or any(value.op != "num" for value in witness.values()):
            return None
        small, each = [*_SIMPLE, *map(fmpq, range(6, 10))], int(_JOINT ** (1 / len(witness)))
        choices = [[q for q in small if self._may_take(name, q)][:each] for name in witness]

        def total(values: Iterable[fmpq]) -> float:
            return sum(_complexity(q)[0] for q in values)

        limit = total(value.data for value in witness.values())
        rows = sorted([row for row in product(*choices) if total(row) < limit], key=total)
        return self.first_confirmed([dict(zip(witness, map(num, row))) for row in rows], doubts=0)

    def _simpler(self, witness: Witness, name: str) -> Iterator[list[Witness]]:
        """Batches of points in which this variable is simpler. Variables on an edge may move with it."""
        point = {other: value_at(term, {}) for other, term in witness.items()}
        riders = {
            other: edge.value
            for other in self.region.order[self.region.order.index(name) + 1 :]
            for edge in self.region.edges(other)
            if edge.value.variables and value_at(edge.value, point).overlaps(point[other])
        }
        options = self._simpler_values(name, witness[name])
        for start in range(0, len(options), _BATCH):
            batch = []
            for option in options[start : start + _BATCH]:
                moved = {**witness, name: num(option)}
                batch.append(dict(moved))
                for other, edge_value in riders.items():
                    moved[other] = self.closed(edge_value, moved)
                if riders:
                    batch.append(moved)
            yield batch

    def _simpler_values(self, name: str, current: Term) -> list[fmpq]:
        value = current.data if current.op == "num" else exact(value_at(current, {}))
        near = [*_SIMPLE, *roundings(value)]
        for end in [end.data for end, _ in self.region.ends(name) if end.op == "num" and end.data]:
            near += [end + gap for gap in islice(roundings(value - end), 4)]
        if value and not fmpq(1, 1000) < abs(value) < 1000:
            decades, side = exact(abs(arb(value)).log_base(10)), 1 if value > 0 else -1
            near += [side * fmpq(10) ** int((decades * k / 40).floor()) for k in range(1, 41)]
        limit = _complexity(current.data) if current.op == "num" else _IRRATIONAL
        distinct = {(q.p, q.q): q for q in near if self._may_take(name, q) and _complexity(q) < limit}
        return sorted(distinct.values(), key=_complexity)


def _complexity(q: fmpq) -> tuple[float, float]:
    """Roughly the characters needed to write it, as a fraction or with a power of ten; then its height."""
    height = math.log10(int(abs(q.p) * q.q) + 1)
    top, bottom = str(abs(q.p)).rstrip("0"), str(q.q).rstrip("0")
    scientific = math.inf
    if bottom in ("1", "2", "5"):
        scientific = len(top) + (2 if top == bottom == "1" else 3)
    return min(height, scientific) + (0.2 if q < 0 else 0), height
