"""Quick values of terms at many points, to steer the search. nan stands for undefined or out of reach."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import ClassVar
from weakref import WeakSet

from flint import arb

from symbounds.kernel.binders import BINDERS, ITERATED
from symbounds.kernel.functions.table import FUNCTIONS, constant
from symbounds.kernel.limits import check_time, precision
from symbounds.kernel.sorts import REAL
from symbounds.kernel.terms import Term, subterms

Point = Mapping[str, arb]

NAN = arb.nan()
# At this precision a whole column of these takes too little time to watch the clock.
_FAST, _FAST_BITS = ("neg", "inv", "abs", "min", "max", "sqrt", "ln"), 400
_MAX_SUMMANDS = 64
_MAX_SHARED_SUMMANDS = 2000
_MAX_KEPT = 1_200_000  # values of about 100 bytes, in all tables together


def sign_of(value: arb) -> int:
    return 1 if value > 0 else -1 if value < 0 else 0


class Samples:
    _tables: ClassVar[WeakSet["Samples"]] = WeakSet()
    _kept = 0

    def __init__(self, points: Sequence[Point], bits: int = 192) -> None:
        self.points, self.bits = points, bits
        self._values: dict[Term, list[arb]] = {}

    def values(self, term: Term) -> list[arb]:
        check_time()
        if term in self._values:
            return self._values[term]
        known = len(self._values)
        with precision(self.bits):
            column = self._column(term)
        self._count((len(self._values) - known) * len(self.points))
        return column

    def _count(self, values: int) -> None:
        """Forget every table's values once there are too many, so that memory does not grow with time."""
        Samples._tables.add(self)
        Samples._kept += values
        if Samples._kept > _MAX_KEPT:
            Samples._kept = 0
            for table in Samples._tables:
                table._values.clear()

    def signs(self, term: Term) -> list[int]:
        return [sign_of(value) for value in self.values(term)]

    def sign(self, term: Term) -> int:
        """The sign that the term has wherever it clearly has one; 0 if it has both, or none."""
        return sum(set(self.signs(term)))

    def allow(self, term: Term) -> bool:
        """Whether the term is nowhere clearly negative."""
        return not any(value < 0 for value in self.values(term))

    def defined(self, term: Term) -> bool:
        """Whether the term has a value at most points: at extreme ones it may be out of reach."""
        return 4 * sum([value.is_finite() for value in self.values(term)]) >= 3 * len(self.points)

    def vanishes(self, term: Term) -> bool:
        return self.defined(term) and not any(self.signs(term))

    def touches(self, term: Term) -> bool:
        """Whether the term seems to be zero at one of the points."""
        return any(value.is_finite() and value.contains(0) for value in self.values(term))

    def _column(self, term: Term) -> list[arb]:
        column = self._values.get(term)
        if column is None:
            if term.variables or len(self.points) <= 1:
                column = self._compute(term)
            else:
                column = Samples([{}], self.bits)._column(term) * len(self.points)
            self._values[term] = column
        return column

    def _compute(self, term: Term) -> list[arb]:
        op = term.op
        if op == "var":
            return [point.get(term.data, NAN) for point in self.points]
        if term.sort != REAL:
            return [NAN] * len(self.points)
        if not term.args:
            return [arb(constant(term))] * len(self.points)
        if op in BINDERS and (op not in ITERATED or any(part.op == "entry" for part in subterms(term))):
            return [NAN] * len(self.points)
        if op in BINDERS:
            limits = zip(self.points, self._column(term.args[1]), self._column(term.args[2]))
            return [self._series(term, *row) for row in limits]
        row = FUNCTIONS[op]
        if row.quick is None:
            return self._column(row.meaning(*term.args)) if row.meaning else [NAN] * len(self.points)
        columns = [self._column(arg) for arg in term.args]
        if op in ("add", "mul"):
            total = columns[0]
            for column in columns[1:]:
                check_time()
                total = list(map(row.quick, total, column))
            return total
        if op in _FAST and self.bits <= _FAST_BITS:
            return list(map(row.quick, *columns))
        results = []
        for arguments in zip(*columns):
            check_time()
            results.append(row.quick(*arguments))
        return results

    def _series(self, term: Term, point: Point, first: arb, last: arb) -> arb:
        alone = term.args[0].variables <= {term.data} and not term.args[1].variables
        limit = _MAX_SHARED_SUMMANDS if alone else _MAX_SUMMANDS
        if not (first.is_integer() and last.is_integer() and abs(last - first) < limit):
            return NAN
        count = max(0, int(float(last - first)) + 1)
        totals = (
            _shared_totals(term.op, term.args[:2], term.data, self.bits)
            if alone
            else [arb(int(term.op == "prod"))]
        )
        indices = [{**point, term.data: first + i} for i in range(len(totals) - 1, count)]
        for value in Samples(indices, self.bits).values(term.args[0]) if indices else ():
            totals.append(totals[-1] + value if term.op == "sum" else totals[-1] * value)
        return totals[count]


@lru_cache(maxsize=16)
def _shared_totals(op: str, body_and_first: tuple[Term, ...], index: str, bits: int) -> list[arb]:
    """The partial sums or products found so far, of a series whose terms are the same at every point."""
    return [arb(int(op == "prod"))]


def value_at(term: Term, point: Point) -> arb:
    return Samples([point]).values(term)[0]


def extremity(point: Point) -> float:
    """How far the point is from order one, in natural logarithms."""
    with precision(53):
        return sum([abs(float(abs(x.mid()).log())) for x in point.values() if not x.mid().is_zero()])
