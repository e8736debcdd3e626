"""The value of a term at one point: an exact rational where possible, otherwise an Arb ball."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from functools import lru_cache

from flint import arb, ctx, fmpq, fmpz

from symbounds.kernel.algebra import normal_form
from symbounds.kernel.binders import BINDERS, ITERATED
from symbounds.kernel.functions.elementary import larger
from symbounds.kernel.functions.row import Undefined as Undefined
from symbounds.kernel.functions.row import Value as Value
from symbounds.kernel.functions.row import domain_signs
from symbounds.kernel.functions.table import FUNCTIONS, constant
from symbounds.kernel.intervals import REALS, Interval
from symbounds.kernel.limits import (
    INTERVAL_BITS,
    MAX_EXACT_BITS,
    MAX_SIGN_BITS,
    MAX_SUMMANDS,
    SLOW_SPECIAL_BITS,
    TooLarge,
    Undecided,
    check_time,
    precision,
)
from symbounds.kernel.quadrature import integrate
from symbounds.kernel.ranges import is_finite
from symbounds.kernel.sorts import REAL
from symbounds.kernel.statements import Relation
from symbounds.kernel.subprocesses import interruptibly
from symbounds.kernel.terms import INFINITY, Term, num, substitute, subterms, var

_SLOW_CONSTANTS = dict.fromkeys(("e", "pi"), FUNCTIONS["exp"].slow_bits)
_ROUGH_BITS, _ROUGH_EVALUATIONS = 48, 4000  # for an integral in a sign or an interval, asked for very often
_MAX_INTEGRAL_BITS, _MAX_EVALUATIONS = 4000, 2 * 10**6
TRUE_AT = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "=": (0,), "!=": (-1, 1)}


def evaluate(term: Term, bits: int, at: Mapping[str, Value] = {}, rough: bool = False) -> Value:
    """One pass at the given precision. A variable that is a ball stands for all the points in it.

    If `rough`, an integral gets little effort, whatever the precision.
    """
    if bits > SLOW_SPECIAL_BITS:
        limits = [
            FUNCTIONS[part.op].slow_bits if part.args else _SLOW_CONSTANTS.get(part.op)
            for part in subterms(term)
        ]
        if any(limit is not None and bits > limit for limit in limits):
            return interruptibly(_evaluate, term, bits, dict(at), rough)
    return _evaluate(term, bits, at, rough)


def _evaluate(term: Term, bits: int, at: Mapping[str, Value], rough: bool) -> Value:
    with precision(bits):
        return _Evaluation(at, min(MAX_EXACT_BITS, 64 * bits), [MAX_SUMMANDS], rough).value(term)


def sign(term: Term, max_bits: int = MAX_SIGN_BITS) -> int:
    """The certain sign of a closed term."""
    bits = INTERVAL_BITS
    while True:
        try:
            with precision(bits):
                return _Evaluation({}, min(MAX_EXACT_BITS, 64 * bits), [MAX_SUMMANDS], True).sign(term)
        except Undecided as error:
            if bits >= max_bits or isinstance(error, TooLarge):
                raise
        bits *= 4


def holds(relation: Relation, at: Mapping[str, Term] = {}) -> bool:
    left, right = substitute(relation.left, at), substitute(relation.right, at)
    return sign(left - right) in TRUE_AT[relation.op]


def exact_value(term: Term) -> fmpq | None:
    """The value of a closed term, if the laws of exp, ln and roots show it to be rational."""
    try:
        evaluate(term, INTERVAL_BITS, rough=True)
    except TooLarge:
        return None
    except Undecided:
        try:
            evaluate(term, MAX_SIGN_BITS, rough=True)
        except (Undecided, Undefined):
            return None
    except Undefined:
        return None
    return _rational(term)


@lru_cache(maxsize=1024)
def _rational(defined: Term) -> fmpq | None:
    try:
        simple = normal_form(defined, _Constants())
    except Undecided:
        return None
    return simple.data if simple.op == "num" else None


class _Constants:
    """What the normal form may ask about closed terms."""

    def enclose(self, term: Term) -> Interval:
        return enclose_constant(term)

    def is_integer(self, term: Term) -> bool:
        return term.op == "num" and term.data.q == 1


@lru_cache(maxsize=4096)
def enclose_constant(term: Term) -> Interval:
    try:
        with precision(INTERVAL_BITS):
            return Interval.of(evaluate(term, INTERVAL_BITS, rough=True))
    except (Undecided, Undefined):
        return REALS


class _Evaluation:
    def __init__(
        self, at: Mapping[str, Value], exact_bits: int, summands_left: list[int], rough: bool
    ) -> None:
        self.at, self.exact_bits, self.summands_left = at, exact_bits, summands_left
        self.rough = rough
        self.done: dict[Term, Value] = {}

    def value(self, term: Term) -> Value:
        if term.op == "num":
            return term.data
        result = self.done.get(term)
        if result is None:
            result = self.done[term] = self.checked(self._compute(term))
        return result

    def checked(self, value: Value) -> Value:
        check_time()
        if isinstance(value, fmpq):
            return value if value.height_bits() <= self.exact_bits else arb(value)
        if not value.is_finite():
            raise Undecided("a value is too large, or too near a singularity")
        if value.is_exact() and abs(value.man_exp()[1]) <= self.exact_bits:
            return value.fmpq()
        return value

    def exactly(self, term: Term) -> fmpq:
        """The last resort for a term that has a value, too near a boundary for its ball to decide."""
        check_time()
        point = {name: self.at[name] for name in term.variables}
        if all(isinstance(value, fmpq) for value in point.values()):
            result = _rational(substitute(term, {name: num(value) for name, value in point.items()}))
            if result is not None:
                return result
        raise Undecided("a value is too near a boundary to decide")

    def sign(self, term: Term) -> int:
        value = self.value(term)
        if isinstance(value, arb) and not (value > 0 or value < 0):
            value = self.done[term] = self.exactly(term)
        return 1 if value > 0 else -1 if value < 0 else 0

    def integer(self, term: Term, parent: Term, reason: str) -> fmpz:
        value = self.value(term)
        if isinstance(value, arb) and value.contains_integer():
            value = self.exactly(term)
        if isinstance(value, arb) or value.q != 1:
            raise Undefined(parent, reason)
        return value.p

    def _compute(self, term: Term) -> Value:
        op, args = term.op, term.args
        if term.sort != REAL:
            raise TooLarge("only a number has a value")
        if op == "var":
            if term.data not in self.at:
                raise TooLarge(f"{term.data} has no value")
            value = self.at[term.data]
            return value if isinstance(value, arb) else fmpq(value)
        if not args:
            return constant(term)
        if op in BINDERS:
            return self._binder(term)
        for arg in args:
            self.value(arg)  # a function of something undefined is undefined, whatever its row says
        row = FUNCTIONS[op]
        if row.value:
            return row.value(self, term)
        if row.meaning:
            domain_signs(self, term, row.domain)
            return self.value(row.meaning(*args))
        raise TooLarge("a sequence has no value" if op == "entry" else f"{op} has no value at a point")

    def _integral(self, term: Term) -> Value:
        point = {name: self.value(var(name)) for name in term.variables}
        if not self.rough:
            return _integral(term, point, ctx.prec, _MAX_EVALUATIONS)
        if any(isinstance(value, arb) for value in point.values()):
            return _integral(term, point, _ROUGH_BITS, _ROUGH_EVALUATIONS)
        ball = _rough_integral(substitute(term, {name: num(value) for name, value in point.items()}))
        if ball is None:
            raise TooLarge("an integral is not evaluated with little effort")
        return ball

    def _binder(self, term: Term) -> Value:
        if term.op == "integral" and INFINITY not in term.args:
            return self._integral(term)
        if not is_finite(term) or BINDERS[term.op].kind == "quantifier":
            raise TooLarge("only a finite range is evaluated")
        body, *limits = term.args
        word = term.op if term.op in ITERATED else "max"
        first, last = [int(self.integer(t, term, f"a limit of {word} is not an integer")) for t in limits]
        self.summands_left[0] -= max(0, last - first + 1)
        if self.summands_left[0] < 0:
            raise TooLarge(f"sums and products are limited to {MAX_SUMMANDS:,} terms")
        total, join = _FOLDS[term.op]
        for index in range(first, last + 1):
            part = _Evaluation(
                {**self.at, term.data: fmpq(index)}, self.exact_bits, self.summands_left, self.rough
            )
            total = part.value(body) if total is None else self.checked(join(total, part.value(body)))
        if total is None:
            raise Undefined(term, "a maximum or minimum over an empty range")
        return total


def _integral(term: Term, at: Mapping[str, Value], bits: int, evaluations: int) -> Value:
    """The working precision is higher, since an end may be very near a singularity."""
    if bits > _MAX_INTEGRAL_BITS:
        raise TooLarge(f"integrals are limited to {_MAX_INTEGRAL_BITS:,} bits")
    try:
        with precision(4 * bits):
            return integrate(_Evaluation(at, 256 * bits, [MAX_SUMMANDS], False), term, bits, evaluations)
    except Undefined as error:  # an integrand need not be defined on an empty range
        raise TooLarge(f"an integral has a part with no value: {error}") from None


@lru_cache(maxsize=1024)
def _rough_integral(closed: Term) -> Value | None:
    try:
        return _integral(closed, {}, _ROUGH_BITS, _ROUGH_EVALUATIONS)
    except Undecided:
        return None


_FOLDS: dict[str, tuple[Value, Callable[[Value, Value], Value]]] = {
    "sum": (fmpq(0), operator.add),
    "prod": (fmpq(1), operator.mul),
    "sup_integers": (None, larger),
}
