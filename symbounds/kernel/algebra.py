"""The normal form: a term as a rational function of atoms, by the laws of its functions.

Every law here takes for granted that the term is defined. Callers show that first.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from math import lcm
from typing import Any, Protocol, TypeVar

from flint import fmpq, fmpz

from symbounds.kernel.binders import BINDERS, ITERATED
from symbounds.kernel.fractions import MAX_DEGREE, Field, Polynomial, Ratio, StartAgain
from symbounds.kernel.functions.row import exp, ln
from symbounds.kernel.functions.table import FUNCTIONS
from symbounds.kernel.functions.trigonometric import SINE_SQUARED
from symbounds.kernel.intervals import Interval
from symbounds.kernel.limits import check_time
from symbounds.kernel.ranges import is_finite
from symbounds.kernel.sorts import LABEL, VECTOR, IllSorted, marked, sort_of_name
from symbounds.kernel.terms import (
    ONE,
    ORIGIN,
    PI,
    ZERO,
    E,
    Term,
    call,
    fresh_name,
    mul,
    num,
    substitute,
    subterms,
    var,
)

T = TypeVar("T")

_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47)
MAX_ROOT = 24  # the finest root that is related to the other powers of its base
_MAX_UNROLLED = 40
_MAX_MULTIPLE = 8  # of an angle, in the addition formulas
_PEELED = {"sum": "add", "prod": "mul", "sup_integers": "max"}


class Knowledge(Protocol):
    def enclose(self, term: Term) -> Interval: ...
    def is_integer(self, term: Term) -> bool: ...


def normal_form(term: Term, known: Knowledge) -> Term:
    return with_algebra(known, lambda algebra: algebra.normal(term))


def with_algebra(known: Knowledge, work: Callable[[Algebra], T]) -> T:
    """Run `work`, again each time that it finds a finer root, a lower offset, an angle or too many atoms."""
    room, choices = 8, dict[Any, Any]()
    while True:
        algebra = Algebra(known, Field(room), choices)
        try:
            return work(algebra)
        except StartAgain:
            room *= 2 if len(algebra.field.atoms) == room else 1


class Algebra:
    def __init__(self, known: Knowledge, field: Field, choices: dict[Any, Any]) -> None:
        self.known, self.field, self._choices = known, field, choices
        self._done: dict[Term, Ratio] = {}

    def of(self, term: Term) -> Ratio:
        result = self._done.get(term)
        if result is None:
            result = self._done[term] = self._compute(term)
        return result

    def normal(self, term: Term) -> Term:
        simple = self.field.term(self.of(term))
        return ORIGIN if simple is ZERO and term.sort == VECTOR else simple

    def constant(self, term: Term) -> fmpq | None:
        return self.of(term).constant()

    def is_integer(self, term: Term) -> bool:
        return self.known.is_integer(term)

    def leads_with_minus(self, term: Term) -> bool:
        """True of one of t and -t, unless t is zero."""
        return bool(self.of(term).top.leading_coefficient() < 0)

    def sign(self, term: Term, strict: bool) -> int:
        as_written = self.known.enclose(term).sign(strict)
        return as_written or self.known.enclose(self.normal(term)).sign(strict)

    def _opaque(self, term: Term) -> Ratio:
        if term.op in ("var", "floor", "ceil"):
            values = self.known.enclose(term)
            if values.lo == values.hi:
                return self.field.constant(values.lo)
        return self.field.atom(term)

    def _compute(self, term: Term) -> Ratio:
        op, args, field = term.op, term.args, self.field
        match op:
            case "num":
                return field.constant(term.data)
            case "origin":
                return field.constant(0)
            case "infinity":
                raise IllSorted("the end of a range has no normal form")
            case "dot":
                return self._dot(*args)
            case "independent":
                return field.constant(1)
            case "e":
                return self._exp(field.constant(1))
            case "var" | "pi":
                return self._opaque(term)
            case "add":
                return field.total([self.of(arg) for arg in args])
            case "mul":
                return field.product([self.of(arg) for arg in args])
            case "neg":
                return field.scaled(self.of(args[0]), -1)
            case "inv":
                return field.power(self.of(args[0]), -1)
            case "exp":
                return self._exp(self.of(args[0]))
            case "ln":
                return self._ln(args[0])
            case "pow":
                return self._power(*args)
            case "abs":
                side = self.known.enclose(args[0]).sign(strict=False)
                return field.scaled(self.of(args[0]), side) if side else self._size(args[0], fmpq(1))
            case "floor" | "ceil":
                return self._rounded(op, self.of(args[0]))
            case "factorial":
                return self._factorial(args[0])
            case "binomial":
                return self._binomial(*args)
            case "sin" | "cos":
                return self._circular(op, self.of(args[0]))
        if op in BINDERS:
            return self._binder(term)
        row = FUNCTIONS[op]
        if row.parity and _coefficient(self.normal(args[0]))[0] < 0:
            return field.scaled(self.of(call(op, self.normal(-args[0]))), row.parity)
        if row.rewrite and (simpler := row.rewrite(self, *args)):
            return self.of(simpler)
        if row.meaning:
            return self.of(row.meaning(*args))
        return self._opaque(Term(op, tuple([self.normal(arg) for arg in args]), term.data))

    def magnitudes(self, term: Term, nonnegative: bool, nonzero: bool) -> list[tuple[Ratio, int]]:
        """Quantities >= 0 whose powers multiply to |term|, which is not the zero polynomial."""
        field = self.field
        constant, factors = field.factors(self.of(term))
        ranges = [self.known.enclose(field.term(field.whole(factor))) for factor, _ in factors]
        signs = [values.sign(strict=False) for values in ranges]
        unsigned = [i for i, side in enumerate(signs) if not side]
        if nonnegative and len(unsigned) == 1 and factors[unsigned[0]][1] % 2:
            # The last sign follows from the others, unless one of them can vanish.
            others = [(r, n) for i, (r, (_, n)) in enumerate(zip(ranges, factors)) if i != unsigned[0]]
            if nonzero or all(n < 0 or r.sign(strict=True) for r, n in others):
                minus_signs = (constant < 0) + sum(n for side, (_, n) in zip(signs, factors) if side < 0)
                signs[unsigned[0]] = -1 if minus_signs % 2 else 1
        result = [(field.constant(p), n) for p, n in _prime_powers(abs(constant))]
        for side, (factor, n) in zip(signs, factors):
            size = field.whole(factor * side)
            if not side:
                size = field.atom(call("abs", field.term(field.whole(factor))), 2, factor**2)
            result.append((size, n))
        return result

    def _ln(self, arg: Term) -> Ratio:
        field = self.field
        if arg.op in ("e", "exp"):
            return self.of(arg.args[0]) if arg.args else field.constant(1)
        if arg.op == "inv":
            return self.of(-ln(arg.args[0]))
        if arg.op == "sqrt":
            return self.of(ln(arg.args[0]) / 2)
        if arg.op == "pow" and self.known.enclose(arg.args[0]).above_zero(strict=True):
            return self.of(arg.args[1] * ln(arg.args[0]))
        if arg.op == "mul" and all(self.known.enclose(part).above_zero(strict=False) for part in arg.args):
            return reduce(field.plus, [self.of(ln(part)) for part in arg.args])
        total = field.constant(0)
        for size, n in self.magnitudes(arg, nonnegative=True, nonzero=True):
            inner = field.term(size)
            opens = inner.op in ("e", "exp") or (inner.op == "pow" and inner is not arg)
            total = field.plus(total, field.scaled(self.of(ln(inner)) if opens else field.atom(ln(inner)), n))
        return total

    def _finest(self, base: Term, exponent: fmpq) -> int:
        """The root of `base` that all its powers are built from, or 0 if this power is left alone."""
        degree = lcm(self._choices.get(base, 1), int(exponent.q))
        if degree > MAX_ROOT or abs(exponent) * degree > MAX_DEGREE // 4:
            return 0
        if self._choices.setdefault(base, degree) != degree:
            self._choices[base] = degree
            raise StartAgain
        return degree

    def _summands(self, x: Ratio) -> list[tuple[Ratio, fmpq, Term]]:
        """Each part of the sum, and the same as a number times a term."""
        field = self.field
        parts = [field.ratio(field.ring.term(c, powers), x.bottom) for powers, c in x.top.terms()]
        return [(part, *_coefficient(field.term(part))) for part in parts]

    def _exp(self, exponent: Ratio) -> Ratio:
        field, total = self.field, self.field.constant(1)
        for _, scale, unit in self._summands(exponent):
            if unit.op == "ln" and abs(scale) <= MAX_DEGREE:
                factor = self._size(unit.args[0], scale, nonnegative=True)
            elif degree := self._finest(exp(unit), scale):
                factor = field.power(field.atom(_exp_of(fmpq(1, degree), unit)), int(scale * degree))
            else:
                factor = field.power(field.atom(_exp_of(abs(scale), unit)), 1 if scale > 0 else -1)
            total = field.times(total, factor)
        return total

    def _power(self, base: Term, exponent: Term) -> Ratio:
        p, constant_base = self.of(exponent).constant(), self.of(base).constant()
        if p is not None and abs(p) <= (MAX_DEGREE if constant_base is None else 10**4):
            if p.q == 1:
                return self.field.power(self.of(base), int(p))
            return self._size(base, p, nonnegative=True)
        if self.sign(base, strict=True) > 0:
            return self._exp(self.of(exponent * ln(base)))
        if constant_base == 0 and self.sign(exponent, strict=True) > 0:
            return self.field.constant(0)
        # The lowest member is a defined power, so this holds for a base that is zero or negative as well.
        steps = self.steps_down(("pow", self.normal(base)), exponent)
        lowest = self._opaque(call("pow", self.normal(base), self.normal(exponent - steps)))
        return self.field.times(lowest, self.field.power(self.of(base), steps))

    def _size(self, base: Term, p: fmpq, nonnegative: bool = False) -> Ratio:
        """|base|^p, for p other than 0."""
        field, total = self.field, self.field.constant(1)
        if self.of(base).top.is_zero():
            return field.constant(0)
        for size, n in self.magnitudes(base, nonnegative, nonzero=p < 0):
            total = field.times(total, self._root(size, p * n))
        return total

    def _root(self, size: Ratio, p: fmpq) -> Ratio:
        field, inner = self.field, self.field.term(size)
        if p.q == 1:
            return field.power(size, int(p))
        if inner.op in ("e", "exp"):
            return self._exp(field.scaled(self.of(ln(inner)), p))
        whole, part = field.power(size, int(p.floor())), p - p.floor()
        if degree := self._finest(call("sqrt", inner), part):
            root = field.atom(inner ** num(1, degree), degree, size.top)
            return field.times(whole, field.power(root, int(part * degree)))
        return field.times(whole, field.atom(inner ** num(part)))

    def _rounded(self, op: str, x: Ratio) -> Ratio:
        field, whole = self.field, self.field.constant(0).top
        for powers, coefficient in x.top.terms() if x.bottom.is_one() else ():
            monomial = field.ring.term(1, powers)
            if self.known.is_integer(field.term(field.whole(monomial))):
                whole += monomial * (coefficient.floor() if coefficient.q == 1 or monomial.is_one() else 0)
        rest = field.plus(x, field.whole(-whole))
        return field.plus(field.whole(whole), self._opaque(call(op, field.term(rest))))

    def steps_down(self, family: Any, term: Term) -> int:
        """How far `term` is above the lowest member of its family that differs from it by an integer."""
        value = self.of(term)
        offset = int(_constant_part(value.top).floor()) if value.bottom.is_one() else 0
        key = (family, self.field.term(self.field.plus(value, self.field.constant(-offset))))
        lowest = self._choices.setdefault(key, offset)
        if offset < lowest:
            self._choices[key] = offset
            raise StartAgain
        return offset - lowest if offset - lowest <= _MAX_UNROLLED else 0

    def _factorial(self, n: Term) -> Ratio:
        value = self.of(n).constant()
        if value is not None and 0 <= value <= 1000:
            return self.field.constant(fmpz.fac_ui(int(value.floor())))
        # The lowest member is the argument of a defined factorial, so it is not negative.
        steps = self.steps_down("factorial", n)
        lowest = self.field.atom(call("factorial", self.normal(n - steps)))
        return reduce(self.field.times, [self.of(n - i) for i in range(steps)], lowest)

    def _binomial(self, n: Term, k: Term) -> Ratio:
        for side in (k, n - k):
            if self.sign(side, strict=True) < 0:
                return self.field.constant(0)
            count = self.of(side).constant()
            if count is not None and count <= _MAX_UNROLLED:
                return self.of(mul(*[(n - i) / (i + 1) for i in range(int(count.floor()))]))
        if self.sign(k, strict=False) > 0 and self.sign(n - k, strict=False) > 0:
            return self.of(call("factorial", n) / call("factorial", k) / call("factorial", n - k))
        return self._opaque(call("binomial", self.normal(n), self.normal(k)))

    def _binder(self, term: Term) -> Ratio:
        """An atom under a standard name, less any last terms that set it apart from one met before."""
        if BINDERS[term.op].kind in ("quantifier", "existence"):
            return self.field.constant(1)
        name = fresh_name(marked("i", sort_of_name(term.data)), term.args[0].variables - {term.data})
        body = substitute(term.args[0], {term.data: var(name)})
        first, last = [end if end.sort == LABEL else self.normal(end) for end in term.args[1:]]
        if not is_finite(term):
            return self._alike(term, Term(term.op, (body, first, last), name))
        if term.op in ITERATED and self.sign(last - first, strict=True) < 0:
            return self.field.constant(0 if term.op == "sum" else 1)
        span = self.of(last - first).constant()
        short = span is not None and span <= _MAX_UNROLLED
        peel = short or self.steps_down((term.op, body, first), last) > 0
        # What is left of a maximum must not be empty.
        if peel and self.sign(last - first, strict=term.op not in ITERATED) > 0:
            rest, final = (
                Term(term.op, (body, first, self.normal(last - 1)), name),
                substitute(body, {name: last}),
            )
            return self.of(call(_PEELED[term.op], rest, final))
        if span == 0 and term.op not in ITERATED:
            return self.of(substitute(body, {name: last}))
        return self._alike(term, Term(term.op, (body, first, last), name))

    def _alike(self, written: Term, standard: Term) -> Ratio:
        """One atom for binders with one standard form. If it takes a proof to show that they are defined,
        that atom is the first of them as it was written, about which there are facts."""
        if is_finite(standard) and not any(
            p.op == "entry" or p.op in BINDERS for p in subterms(standard.args[0])
        ):
            return self.field.atom(standard)
        return self.field.atom(self._choices.setdefault(("binder", standard), written))

    def _dot(self, u: Term, v: Term) -> Ratio:
        field, total = self.field, self.field.constant(0)
        for a, weight in self.combination(u):
            for b, other in self.combination(v):
                product = field.atom(call("dot", *sorted((a, b), key=lambda vector: vector.digest)))
                total = field.plus(total, field.times(field.times(weight, other), product))
        return total

    def combination(self, vector: Term) -> list[tuple[Term, Ratio]]:
        """A vector's atoms and their weights. Sorts keep it linear in them, and them out of the bottom."""
        field, (top, bottom) = self.field, self.of(vector)
        slots = [
            slot for slot, atom in field.atoms.items() if atom.sort == VECTOR and top.degrees()[slot] > 0
        ]
        return [(field.atoms[slot], field.ratio(top.derivative(slot), bottom)) for slot in slots]

    def _circular(self, op: str, x: Ratio) -> Ratio:
        """An angle is opened by the addition formulas if another angle has a part in common with it."""
        field, moving = self.field, [entry for entry in self._summands(x) if entry[2].variables]
        angle = frozenset([field.term(x), field.term(field.scaled(x, -1))])
        families = [self._angles_with(unit, angle, abs(scale)) for _, scale, unit in moving]
        steps = [reduce(fmpq.gcd, family.values()) for family in families]
        too_fine = any(max(family.values()) > _MAX_MULTIPLE * step for family, step in zip(families, steps))
        if too_fine or all(len(family) == 1 for family in families):
            return self._symmetric(op, x)
        rest = reduce(field.plus, [field.scaled(part, -1) for part, _, _ in moving], x)
        sine, cosine = self._symmetric("sin", rest), self._symmetric("cos", rest)
        for (part, scale, _), step in zip(moving, steps):
            count = int(abs(scale) / step)
            s, c = [self._symmetric(name, field.scaled(part, fmpq(1, count))) for name in ("sin", "cos")]
            for _ in range(count):
                sine, cosine = (
                    field.plus(field.times(sine, c), field.times(cosine, s)),
                    field.plus(field.times(cosine, c), field.scaled(field.times(sine, s), -1)),
                )
        return sine if op == "sin" else cosine

    def _angles_with(self, unit: Term, angle: frozenset[Term], scale: fmpq) -> dict[Any, fmpq]:
        """The angles met so far that hold a multiple of `unit`, each with that multiple."""
        family: dict[Any, fmpq] = self._choices.setdefault(("angles", unit), {(angle, scale): scale})
        if (angle, scale) not in family:
            family[angle, scale] = scale
            raise StartAgain
        return family

    def _symmetric(self, op: str, x: Ratio) -> Ratio:
        field, arg = self.field, self.field.term(x)
        if x.top.is_zero():
            return field.constant(0 if op == "sin" else 1)
        scale, unit = _coefficient(arg)
        if scale < 0:
            return field.scaled(self._symmetric(op, field.scaled(x, -1)), FUNCTIONS[op].parity)
        if unit is PI and (12 * scale).q == 1:
            twelfths = (int(12 * scale) + (6 if op == "cos" else 0)) % 24
            square = SINE_SQUARED.get(min(twelfths % 12, -twelfths % 12))
            if square is not None:
                return field.scaled(self.of(call("sqrt", num(square))), 1 if twelfths < 12 else -1)
        cosine = field.atom(call("cos", arg))
        return cosine if op == "cos" else field.atom(call("sin", arg), 2, 1 - cosine.top**2)


def _coefficient(term: Term) -> tuple[fmpq, Term]:
    """The leading number of a product in normal form, and the rest."""
    if term.op == "num":
        return term.data, ONE
    if term.op != "mul":
        return fmpq(1), term
    scale, head = _coefficient(term.args[0])
    return scale, mul(*[head] * (head is not ONE), *term.args[1:])


def _exp_of(scale: fmpq, unit: Term) -> Term:
    if unit is ONE:
        return E if scale == 1 else exp(num(scale))
    return exp(unit if scale == 1 else num(scale) * unit)


def _constant_part(polynomial: Polynomial) -> fmpq:
    return next((c for powers, c in polynomial.terms() if not any(powers)), fmpq(0))


def _prime_powers(value: fmpq) -> list[tuple[fmpz, int]]:
    """Powers whose product is the positive `value`: of small primes, and of what is left."""
    result = []
    for rest, side in ((value.p, 1), (value.q, -1)):
        for prime in _PRIMES if rest.bit_length() > 40 else ():
            count = 0
            while rest % prime == 0:
                step = 1
                while rest % fmpz(prime) ** (2 * step) == 0:
                    step *= 2
                rest, count = rest // fmpz(prime) ** step, count + step
                check_time()
            result += [(fmpz(prime), side * count)] * (count > 0)
        result += [(p, side * int(n)) for p, n in (rest.factor() if rest.bit_length() <= 40 else [(rest, 1)])]
    return result
