"""A second opinion on formulas, from Python's own parser, exact fractions and mpmath.

It shares no code with symbounds. An inexact value carries an estimate of its error, so that rounding is not
mistaken for a sign: a question that the estimate leaves open raises Unsure.
"""

import ast
import math
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, NamedTuple, cast

import mpmath
from mpmath import mp, mpf

MAX_EXACT_BITS = 50_000
MAX_SUMMANDS = 2000
SIGNS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "=": (0,), "!=": (-1, 1)}


class NoValue(Exception):
    """The formula is undefined at the point."""


class Unsure(Exception):
    """The precision or the size allowed does not settle the question."""


class Near(NamedTuple):
    value: Any
    error: Any


Number = Fraction | Near


def near(x: Number) -> Near:
    return x if isinstance(x, Near) else _rounded(mpf(x.numerator) / x.denominator, 0)


def _rounded(value: Any, error: Any) -> Near:
    if value and abs(mpmath.mag(value)) > 10**9:
        raise Unsure
    return Near(value, error + 64 * mp.eps * abs(value))


def _bits(x: Fraction) -> int:
    return x.numerator.bit_length() + x.denominator.bit_length()


def _plus(a: Number, b: Number) -> Number:
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return a + b
    a, b = near(a), near(b)
    return _rounded(a.value + b.value, a.error + b.error)


def _times(a: Number, b: Number) -> Number:
    if a == 0 or b == 0:
        return Fraction(0)
    if isinstance(a, Fraction) and isinstance(b, Fraction) and _bits(a) + _bits(b) < MAX_EXACT_BITS:
        return a * b
    a, b = near(a), near(b)
    return _rounded(a.value * b.value, abs(a.value) * b.error + abs(b.value) * a.error + a.error * b.error)


def _minus(a: Number, b: Number) -> Number:
    return _plus(a, _times(Fraction(-1), b))


def _smooth(function: Callable[[Any], Any], x: Number, largest: float = math.inf) -> Near:
    """The error is estimated by moving the argument by its own."""
    value, error = near(x)
    if abs(value) > largest or (error > 1e-3 and largest < math.inf):
        raise Unsure
    result = mpmath.re(function(value))
    return _rounded(result, 2 * max(abs(function(value + step) - result) for step in (error, -error)))


def _quantile(p: Any) -> Any:
    with mp.extraprec(max(0, -mpmath.mag(p))):  # or 2p - 1 would lose p
        return mpmath.sqrt(2) * mpmath.erfinv(2 * p - 1)


def _kl_inverse(q: Any, c: Any) -> Any:
    """By Newton's method from above, as kl is convex in p, with more digits, as it is flat near q."""
    if max(-mpmath.mag(c), -mpmath.mag(1 - q), (c + 1) / (1 - q)) > mp.prec:
        raise Unsure
    tolerance = +mp.eps
    with mp.extraprec(2 * mp.prec):
        p = 1 - (1 - q) * mpmath.exp(-(c + 1) / (1 - q))
        for _ in range(1000):
            entropy = (q * mpmath.ln(q / p) if q else 0) + (1 - q) * mpmath.ln((1 - q) / (1 - p))
            step = (entropy - c) * p * (1 - p) / (p - q)
            p -= step
            if abs(step) < tolerance * min(p, 1 - p):
                return p
    raise Unsure


@lru_cache(maxsize=2**14)
def _remembered(function: Callable[..., Any], bits: int, *arguments: Any) -> Any:
    return function(*arguments)


class Smooth(NamedTuple):
    """A function of one argument, x, or of an order and x."""

    function: Callable[..., Any]
    inside: tuple[str, ...] = ()  # formulas that are positive in the domain
    ends: Mapping[str, str] = {}  # those at whose zero there is a value too, with that value
    largest: float = 1e8  # beyond this, mpmath is slow or its error is hard to estimate


_SMOOTH = {
    **{name: Smooth(getattr(mpmath, name)) for name in ("exp", "erf", "erfc", "sinh", "cosh")},
    **{name: Smooth(getattr(mpmath, name), largest=math.inf) for name in ("atan", "tanh", "asinh")},
    **{name: Smooth(getattr(mpmath, name), largest=1e300) for name in ("sin", "cos")},
    "asin": Smooth(mpmath.asin, ends={"1 + x": "-pi/2", "1 - x": "pi/2"}),
    "acos": Smooth(mpmath.acos, ends={"1 + x": "pi", "1 - x": "0"}),
    "acosh": Smooth(mpmath.acosh, ends={"x - 1": "0"}),
    "atanh": Smooth(mpmath.atanh, ("1 + x", "1 - x")),
    "Gamma": Smooth(mpmath.gamma, ("x",), largest=1e7),
    "lngamma": Smooth(mpmath.loggamma, ("x",)),
    "digamma": Smooth(mpmath.digamma, ("x",)),
    "polygamma": Smooth(mpmath.polygamma, ("x",)),
    "zeta": Smooth(mpmath.zeta, ("x - 1",), largest=1e4),
    "zeta_derivative": Smooth(lambda n, x: mpmath.zeta(x, derivative=n), ("x - 1",), largest=50),
    "lambertw": Smooth(mpmath.lambertw, ends={"x + 1/e": "-1"}),
    "lambertw_lower": Smooth(lambda x: mpmath.lambertw(x, -1), ("-x",), {"x + 1/e": "-1"}),
    "Phi": Smooth(mpmath.ncdf, largest=1e4),
    "Phi_inv": Smooth(_quantile, ("x", "1 - x")),
}
NAMES = (
    *_SMOOTH,
    *("ln", "log", "log2", "log10", "sqrt", "xlogx", "abs", "min", "max", "floor", "ceil", "tan"),
    *("factorial", "binomial", "kl", "kl_inv"),
)
_AT_ZERO = {
    **dict.fromkeys(("exp", "cos", "cosh", "erfc"), 1),
    **dict.fromkeys(("erf", "sin", "atan", "sinh", "tanh", "asin", "asinh", "atanh", "lambertw"), 0),
}


@lru_cache(maxsize=4096)
def _parsed(formula: str) -> ast.expr:
    if re.search(r"[0-9]{4000}", formula):  # Python refuses to read a much longer number
        raise Unsure
    source = formula.replace("^", "**").encode()  # a node's offsets count bytes
    tree = ast.parse(source, mode="eval").body
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            digits, _, exponent = source[node.col_offset : node.end_col_offset].decode().partition("e")
            if abs(int(exponent or 0)) > 10**5:
                raise Unsure
            node.value = Fraction(digits) * Fraction(10) ** int(exponent or 0)  # type: ignore[assignment]
    return tree


class Oracle:
    """With `ties`, a value that agrees with a boundary to half the digits is taken to lie on it."""

    def __init__(self, point: Mapping[str, str | Number], digits: int = 50, ties: bool = False) -> None:
        self.point, self.digits, self.ties = point, digits, ties

    def value(self, formula: str) -> Number:
        with mp.workdps(self.digits):
            return self._value(_parsed(formula))

    def holds(self, left: str, relation: str, right: str) -> bool:
        with mp.workdps(self.digits):
            return self._sign(_minus(self.value(left), self.value(right))) in SIGNS[relation]

    def apply(self, name: str, *arguments: Number) -> Number:
        """One function of the formula language, at numbers. One that has no domain to check gets no error."""
        with mp.workdps(self.digits):
            if name in _SMOOTH and not (_SMOOTH[name].inside or _SMOOTH[name].ends):
                return Near(_SMOOTH[name].function(near(*arguments).value), 0)  # so no size is too large
            return self._call(name, *arguments)

    def _sign(self, x: Number) -> int:
        if isinstance(x, Fraction):
            return (x > 0) - (x < 0)
        if abs(x.value) > 4 * x.error:
            return 1 if x.value > 0 else -1
        if self.ties and x.error < mpf(10) ** (-self.digits // 2):
            return 0
        raise Unsure

    def _floor(self, x: Number) -> Fraction:
        if isinstance(x, Fraction):
            return Fraction(math.floor(x))
        if x.error > 0.01:
            raise Unsure
        nearest = Fraction(int(mpmath.nint(x.value)))
        return nearest - (self._sign(_minus(x, nearest)) < 0)

    def _integer(self, x: Number) -> int:
        whole = self._floor(x)
        if self._sign(_minus(x, whole)):
            raise NoValue
        return int(whole)

    def _over(self, a: Number, b: Number) -> Number:
        if self._sign(b) == 0:
            raise NoValue
        return _times(a, 1 / b if isinstance(b, Fraction) else _smooth(lambda t: 1 / t, b))

    def _ln(self, x: Number) -> Number:
        if self._sign(x) <= 0:
            raise NoValue
        return Fraction(0) if x == 1 else _smooth(mpmath.ln, x)

    def _power(self, base: Number, exponent: Number) -> Number:
        side = self._sign(base)
        if side == 0:
            if self._sign(exponent) < 0:
                raise NoValue
            return Fraction(self._sign(exponent) == 0)
        if side < 0:
            n = self._integer(exponent)
            return _times(Fraction(-1 if n % 2 else 1), self._power(_minus(Fraction(0), base), Fraction(n)))
        if isinstance(base, Fraction) and isinstance(exponent, Fraction):
            root = Fraction(math.isqrt(base.numerator), math.isqrt(base.denominator))
            if exponent.denominator == 2 and root * root == base:
                base, exponent = root, 2 * exponent
            if exponent.denominator == 1 and abs(exponent) * _bits(base) < MAX_EXACT_BITS:
                return base**exponent.numerator
        return self._call("exp", _times(exponent, self._ln(base)))

    def _value(self, node: Any) -> Number:
        match node:
            case ast.Constant():
                return cast(Fraction, node.value)
            case ast.Name("e" | "pi" as name):
                return _rounded(+getattr(mp, name), 0)
            case ast.Name(name):
                given = self.point[name]
                return self._value(_parsed(given)) if isinstance(given, str) else given
            case ast.UnaryOp(ast.USub(), operand):
                return _minus(Fraction(0), self._value(operand))
            case ast.BinOp(left, op, right):
                apply = {ast.Add: _plus, ast.Sub: _minus, ast.Mult: _times, ast.Div: self._over}
                return apply.get(type(op), self._power)(self._value(left), self._value(right))
            case ast.Call(ast.Name("sum" | "prod" as name), [body, ast.Name(index), first, last]):
                return self._series(name, body, index, first, last)
        return self._call(node.func.id, *[self._value(arg) for arg in node.args])

    def _series(self, name: str, body: ast.expr, index: str, *limits: ast.expr) -> Number:
        first, last = [self._integer(self._value(limit)) for limit in limits]
        if last - first > MAX_SUMMANDS:
            raise Unsure
        total: Number = Fraction(name == "prod")
        for i in range(first, last + 1):
            part = Oracle({**self.point, index: Fraction(i)}, self.digits, self.ties)._value(body)
            total = _plus(total, part) if name == "sum" else _times(total, part)
        return total

    def _call(self, name: str, x: Number, *others: Number) -> Number:
        match name:
            case "ln":
                return self._ln(x)
            case "log" | "log2" | "log10":
                return self._over(self._ln(x), self._ln(others[0] if others else Fraction(name[3:])))
            case "sqrt":
                return self._power(x, Fraction(1, 2))
            case "xlogx":
                return _times(x, self._ln(x)) if self._sign(x) else Fraction(0)
            case "abs":
                return abs(x) if isinstance(x, Fraction) else Near(abs(x.value), x.error)
            case "min" | "max":
                y = self._call(name, *others) if others[1:] else others[0]
                try:
                    return x if (self._sign(_minus(x, y)) > 0) == (name == "max") else y
                except Unsure:
                    return Near(near(x).value, 6 * (near(x).error + near(y).error))
            case "floor":
                return self._floor(x)
            case "ceil":
                return -self._floor(_minus(Fraction(0), x))
            case "factorial" | "binomial":
                return self._count(*map(self._integer, (x, *others)))
            case "tan":
                return self._over(self._call("sin", x), self._call("cos", x))
            case "kl":
                return self._entropy(x, *others)
            case "kl_inv":
                return self._entropy_inverse(x, *others)
        if name not in _SMOOTH:
            raise Unsure  # an entry of a sequence
        return self._of_table(name, others[0], x) if others else self._of_table(name, x)

    def _of_table(self, name: str, x: Number, *order: Number) -> Number:
        function, inside, ends, largest = _SMOOTH[name]
        at, orders = Oracle({"x": x}, self.digits, self.ties), list(map(self._integer, order))
        for formula in (*inside, *ends):
            side = self._sign(at._value(_parsed(formula)))
            if side == 0 and formula in ends:
                return self._value(_parsed(ends[formula]))
            if side <= 0:
                raise NoValue
        if min(orders, default=0) < 0:
            raise NoValue
        if x == 0 and name in _AT_ZERO:
            return Fraction(_AT_ZERO[name])
        result = _smooth(partial(_remembered, function, mp.prec, *orders), x, largest)
        return _rounded(result.value, near(x).error) if name in ("sin", "cos") else result

    def _entropy(self, p: Number, q: Number) -> Number:
        total: Number = Fraction(0)
        for a, b in ((p, q), (_minus(Fraction(1), p), _minus(Fraction(1), q))):
            total = _plus(total, _minus(self._call("xlogx", a), _times(a, self._ln(b))))
        return total

    def _entropy_inverse(self, q: Number, c: Number) -> Number:
        signs = [self._sign(x) for x in (q, _minus(Fraction(1), q), c)]
        if min(signs) < 0:
            raise NoValue
        if 0 in signs[1:]:
            return q
        (q_value, q_error), (c_value, c_error) = near(q if signs[0] else Fraction(0)), near(c)
        low, high = [
            _remembered(_kl_inverse, mp.prec, q_value + side * q_error, c_value + side * c_error)
            for side in (-1, 1)
        ]
        return _rounded(low, high - low)

    def _count(self, n: int, k: int | None = None) -> Number:
        if n < 0:
            raise NoValue
        if k is None:
            return Fraction(math.factorial(n)) if n <= 2000 else _smooth(mpmath.factorial, Fraction(n), 1e7)
        if not 0 <= k <= n:
            return Fraction(0)
        if min(k, n - k) * n.bit_length() < MAX_EXACT_BITS:
            return Fraction(math.comb(n, k))
        return self._over(self._count(n), _times(self._count(k), self._count(n - k)))
