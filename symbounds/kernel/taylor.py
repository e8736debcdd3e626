"""A Taylor enclosure of a term over a box: far narrower than interval evaluation when the box is small."""

from collections.abc import Mapping
from functools import lru_cache

from flint import arb, arb_series

from symbounds.kernel.functions.row import Series
from symbounds.kernel.functions.table import FUNCTIONS
from symbounds.kernel.intervals import REALS, Interval
from symbounds.kernel.limits import INTERVAL_BITS, Undecided, check_time, precision
from symbounds.kernel.points import Undefined, Value, evaluate
from symbounds.kernel.terms import Term


def taylor_enclosure(term: Term, box: Mapping[str, Interval], order: int) -> Interval:
    """Holds the term's values on the box, and is bounded only if the term is defined on all of it."""
    if not all(side.bounded for side in box.values()):
        return REALS
    check_time()
    with precision(INTERVAL_BITS):
        point: dict[str, Value] = {name: side.ball() for name, side in box.items()}
        total = arb(0)
        try:
            # Move one variable at a time to its centre; Lagrange's remainder bounds what each move changes.
            for name, side in sorted(box.items()):
                remainder = _coefficients(term, name, point, order + 1)[order]
                point[name] = (side.lo + side.hi) / 2
                central = _coefficients(term, name, point, order)[1:] if order > 1 else []
                radius = arb((side.hi - side.lo) / 2)
                for k, coefficient in enumerate([*central, remainder], 1):
                    extreme = coefficient * radius**k
                    total += extreme.union(-extreme if k % 2 else arb(0))
            return Interval.of(total + evaluate(term, INTERVAL_BITS, point))
        except (Undecided, Undefined):
            return REALS


@lru_cache(maxsize=4096)
def _constant(term: Term) -> Value:
    return evaluate(term, INTERVAL_BITS)


def _coefficients(term: Term, name: str, point: Mapping[str, Value], length: int) -> list[arb]:
    found = _Expansion(name, point, length).series(term).coeffs()
    return (found + [arb(0)] * length)[:length]


class _Expansion:
    """Arb's series may cancel a common zero or give nan, so each row checks its domain with these methods."""

    def __init__(self, name: str, point: Mapping[str, Value], length: int) -> None:
        self.name, self.point, self.length = name, point, length
        self.done: dict[Term, Series] = {}

    def series(self, term: Term) -> Series:
        if term not in self.done:
            check_time()
            result = self._compute(term)
            if result.prec < self.length or not all(c.is_finite() for c in result.coeffs()):
                raise Undecided("not smooth on the box")
            self.done[term] = result
        return self.done[term]

    def _compute(self, term: Term) -> Series:
        if term.op == "var" and term.data == self.name:
            return arb_series([arb(self.point[self.name]), 1], prec=self.length)
        if self.name not in term.variables:
            value = evaluate(term, INTERVAL_BITS, self.point) if term.variables else _constant(term)
            return arb_series([arb(value)], prec=self.length)
        row = FUNCTIONS[term.op]
        if row.series:
            return row.series(self, *term.args)
        if row.meaning:
            for arg in term.args:
                self.series(arg)
            for fact in row.domain(*term.args):
                self.positive(fact.term)
            return self.series(row.meaning(*term.args))
        raise Undecided("not smooth")

    def constant(self, term: Term) -> Value | None:
        return None if term.variables else _constant(term)

    def nonzero(self, term: Term) -> int:
        """The sign that the term has throughout."""
        value = self.series(term)[0]
        if not (value > 0 or value < 0):
            raise Undecided("not smooth on the box")
        return 1 if value > 0 else -1

    def positive(self, term: Term) -> Series:
        if self.nonzero(term) < 0:
            raise Undecided("not defined on the box")
        return self.series(term)
