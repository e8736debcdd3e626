"""The value of a term at one point: an exact rational where possible, otherwise an Arb ball."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from flint import arb, fmpq, fmpz

from symbounds.kernel.algebra import normal_form
from symbounds.kernel.functions import rational_power
from symbounds.kernel.intervals import REALS, Interval
from symbounds.kernel.limits import (
    INTERVAL_BITS,
    MAX_EXACT_BITS,
    MAX_SUMMANDS,
    TooLarge,
    Undecided,
    check_time,
    precision,
)
from symbounds.kernel.statements import Relation
from symbounds.kernel.subprocesses import SLOW_BITS, SLOW_SPECIAL_BITS, interruptibly
from symbounds.kernel.terms import BINDERS, ONE, Term, num, substitute, subterms

Value = Any  # an fmpq or a finite arb

MAX_SIGN_BITS = 2**15
_ENTIRE = frozenset(("exp", "erf", "erfc", "sin", "cos", "atan", "sinh", "cosh", "tanh"))
_SPECIAL = frozenset(("erf", "erfc", "factorial", "binomial"))
_ARITHMETIC = frozenset(("num", "var", "add", "mul", "neg", "inv", "abs", "min", "max", *BINDERS))
TRUE_AT = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "=": (0,), "!=": (-1, 1)}


class Undefined(Exception):
    """`term` certainly has no value."""

    def __init__(self, term: Term, reason: str) -> None:
        super().__init__(term, reason)
        self.term, self.reason = term, reason

    def __str__(self) -> str:
        return self.reason


def evaluate(term: Term, bits: int, at: Mapping[str, Value] = {}) -> Value:
    """One pass at the given precision. A variable that is a ball stands for all the points in it."""
    if bits > SLOW_SPECIAL_BITS:
        ops = {part.op for part in subterms(term)}
        if ops & _SPECIAL or (bits > SLOW_BITS and ops - _ARITHMETIC):
            return interruptibly(_evaluate, term, bits, dict(at))
    return _evaluate(term, bits, at)


def _evaluate(term: Term, bits: int, at: Mapping[str, Value]) -> Value:
    with precision(bits):
        return _Evaluation(at, min(MAX_EXACT_BITS, 64 * bits), [MAX_SUMMANDS]).value(term)


def sign(term: Term, max_bits: int = MAX_SIGN_BITS) -> int:
    """The certain sign of a closed term."""
    bits = INTERVAL_BITS
    while True:
        try:
            with precision(bits):
                return _Evaluation({}, min(MAX_EXACT_BITS, 64 * bits), [MAX_SUMMANDS]).sign(term)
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
        evaluate(term, INTERVAL_BITS)
    except Undecided:
        try:
            evaluate(term, MAX_SIGN_BITS)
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
            return Interval.of(evaluate(term, INTERVAL_BITS))
    except (Undecided, Undefined):
        return REALS


class _Evaluation:
    def __init__(self, at: Mapping[str, Value], exact_bits: int, summands_left: list[int]) -> None:
        self.at, self.exact_bits, self.summands_left = at, exact_bits, summands_left
        self.done: dict[Term, Value] = {}

    def value(self, term: Term) -> Value:
        if term.op == "num":
            return term.data
        result = self.done.get(term)
        if result is None:
            result = self.done[term] = self._tidy(self._compute(term))
        return result

    def _tidy(self, value: Value) -> Value:
        check_time()
        if isinstance(value, fmpq):
            return value if value.height_bits() <= self.exact_bits else arb(value)
        if not value.is_finite():
            raise Undecided("a value is too large, or too near a singularity")
        if value.is_exact() and abs(value.man_exp()[1]) <= self.exact_bits:
            return value.fmpq()
        return value

    def _exactly(self, term: Term) -> fmpq:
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
            value = self.done[term] = self._exactly(term)
        return 1 if value > 0 else -1 if value < 0 else 0

    def _integer(self, term: Term, parent: Term, reason: str) -> fmpz:
        value = self.value(term)
        if isinstance(value, arb) and value.contains_integer():
            value = self._exactly(term)
        if isinstance(value, arb) or value.q != 1:
            raise Undefined(parent, reason)
        return value.p

    def _compute(self, term: Term) -> Value:
        op, args = term.op, term.args
        if op == "var":
            if term.data not in self.at:
                raise TooLarge(f"{term.data} has no value")
            value = self.at[term.data]
            return value if isinstance(value, arb) else fmpq(value)
        if op in ("e", "pi"):
            return arb.const_e() if op == "e" else arb.pi()
        if op in BINDERS:
            return self._series(term)
        values = [self.value(arg) for arg in args]
        x = values[0]
        if op == "add" and len(args) == 2 and args[1].op == "neg":
            for power, other, side in ((args[0], args[1].args[0], 1), (args[1].args[0], args[0], -1)):
                if power.op == "exp" and other is ONE:
                    return side * arb(self.value(power.args[0])).expm1()  # exp(t) - 1 with no cancellation
        if op in ("add", "mul"):
            for other in values[1:]:
                x = self._tidy(x + other if op == "add" else x * other)
            return x
        if op in _ENTIRE:
            return getattr(arb(x), op)()
        match op:
            case "neg":
                return -x
            case "abs":
                return abs(x)
            case "inv":
                if self.sign(args[0]) == 0:
                    raise Undefined(term, "division by zero")
                return 1 / self.value(args[0])
            case "min" | "max":
                return _extreme(op, x, values[1])
            case "pow" | "sqrt":
                return self._power(term, args[0], args[1] if op == "pow" else num(1, 2))
            case "ln":
                return self._ln(args[0], term)
            case "log2" | "log10" | "log":
                return self._logarithm(term, args[0], args[1] if op == "log" else num(int(op[3:])))
            case "xlogx":
                return fmpq(0) if self.sign(args[0]) == 0 else x * self._ln(args[0], term)
            case "tan":
                if self.sign(Term("cos", args)) == 0:
                    raise Undefined(term, "tangent of an odd multiple of pi/2")
                return arb(x).tan()
            case "floor" | "ceil":
                return self._round(op, args[0])
            case "factorial" | "binomial":
                n, *k = [self._integer(arg, term, f"{op} of a non-integer") for arg in args]
                if n < 0:
                    raise Undefined(term, f"{op} of a negative number")
                return self._binomial(n, *k) if k else self._factorial(n)
        raise TooLarge("a sequence has no value")

    def _ln(self, arg: Term, term: Term) -> arb:
        side = self.sign(arg)
        if side <= 0:
            raise Undefined(term, "logarithm of a negative number" if side else "logarithm of zero")
        if arg.op == "add" and len(arg.args) == 2 and ONE in arg.args:
            rest = arb(self.value(arg.args[arg.args[0] is ONE]))
            if abs(rest) < 0.5:
                return rest.log1p()  # 1 + rest may have lost all of rest
        return arb(self.value(arg)).log()

    def _logarithm(self, term: Term, arg: Term, base: Term) -> Value:
        top, bottom = self._ln(arg, term), self._ln(base, term)
        if not (bottom > 0 or bottom < 0) and self.sign(base - 1) == 0:
            raise Undefined(term, "logarithm to base 1")
        result, x, b = top / bottom, self.value(arg), self.value(base)
        if isinstance(x, fmpq) and isinstance(b, fmpq) and abs(result) * b.height_bits() < self.exact_bits:
            n = result.unique_fmpz()
            if n is not None and b ** int(n) == x:
                return fmpq(n)
        return result

    def _power(self, term: Term, base: Term, exponent: Term) -> Value:
        a, b = self.value(base), self.value(exponent)
        natural = isinstance(b, fmpq) and b.q == 1 and b > 0
        if natural and isinstance(a, arb) and not (a > 0 or a < 0):
            return arb(0, (a.abs_upper() ** arb(b)).abs_upper())  # Arb gives nan for a ball around zero
        side = self.sign(base)
        if side == 0:
            if self.sign(exponent) < 0:
                raise Undefined(term, "division by zero")
            return fmpq(0 if self.sign(exponent) else 1)
        odd = False
        if side < 0:
            b = fmpq(self._integer(exponent, term, "root or fractional power of a negative number"))
            odd = b.p % 2 == 1
        a = abs(self.value(base))
        if isinstance(a, fmpq) and isinstance(b, fmpq) and b != 0:
            size = rational_power(a if b > 0 else 1 / a, abs(b), self.exact_bits)
        else:
            size = arb(a) ** arb(b)
        return -size if odd else size

    def _round(self, op: str, arg: Term) -> Value:
        x = self.value(arg)
        if isinstance(x, arb):
            rounded = getattr(x, op)()
            if rounded.is_exact() or abs(x) > arb(2) ** MAX_SIGN_BITS:
                return rounded
            x = self._exactly(arg)
        return fmpq(getattr(x, op)())

    def _factorial(self, n: fmpz) -> Value:
        exact = n * n.bit_length() <= self.exact_bits
        return fmpq(fmpz.fac_ui(int(n))) if exact else arb(n + 1).gamma()

    def _binomial(self, n: fmpz, k: fmpz) -> Value:
        k = min(k, n - k)
        if k < 0:
            return fmpq(0)
        if k * n.bit_length() <= self.exact_bits:
            return fmpq((n - k + 1).rising(int(k)) // fmpz.fac_ui(int(k)))
        return arb(n + 1).gamma() / (arb(k + 1).gamma() * arb(n - k + 1).gamma())

    def _series(self, term: Term) -> Value:
        body, *limits = term.args
        first, last = [int(self._integer(t, term, f"a limit of {term.op} is not an integer")) for t in limits]
        self.summands_left[0] -= max(0, last - first + 1)
        if self.summands_left[0] < 0:
            raise TooLarge(f"sums and products are limited to {MAX_SUMMANDS:,} terms")
        total = fmpq(0 if term.op == "sum" else 1)
        for index in range(first, last + 1):
            part = _Evaluation({**self.at, term.data: fmpq(index)}, self.exact_bits, self.summands_left)
            total = self._tidy(total + part.value(body) if term.op == "sum" else total * part.value(body))
        return total


def _extreme(op: str, a: Value, b: Value) -> Value:
    """Ball comparisons mean "certainly", so when neither holds both balls count."""
    if a <= b:
        return a if op == "min" else b
    if b <= a:
        return b if op == "min" else a
    return getattr(arb(a), op)(arb(b))
