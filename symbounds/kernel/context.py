"""A context: facts that are defined and true, and the interval evaluation that they narrow."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any

from flint import fmpq

from symbounds.kernel.binders import BINDERS, ITERATED
from symbounds.kernel.functions.table import FUNCTIONS
from symbounds.kernel.intervals import INF, NONNEGATIVE, POSITIVE, REALS, Interval
from symbounds.kernel.limits import INTERVAL_BITS, Undecided, check_time, precision
from symbounds.kernel.points import Undefined, enclose_constant, exact_value, sign
from symbounds.kernel.ranges import ends, enter, extent, is_finite, order
from symbounds.kernel.signatures import COMPARISONS, CONDITIONS
from symbounds.kernel.sorts import REAL, IllSorted, sort_of_name
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, add, call, fresh_name, subterms, var

_ALWAYS_INTEGER = frozenset(("floor", "ceil", "factorial", "binomial", "step", *CONDITIONS))
_INTEGER_OF_INTEGERS = frozenset(("add", "mul", "neg", "abs", "min", "max"))
_ARITHMETIC = ("add", "mul", "neg")
_BY_MEANING = ("norm", *COMPARISONS)  # the facts speak of their meanings, and not of their arguments
_ROUNDS = 3  # of passing bounds between the summands of a fact
_MAX_LINKED = 6
_ZERO, _ONE, _DIGEST = fmpq(0), fmpq(1), attrgetter("digest")


class Context:
    """Immutable, but for what it remembers."""

    def __init__(self, integers: Iterable[str] = (), facts: Iterable[Fact] = ()) -> None:
        self.integers = frozenset(integers)
        if any(sort_of_name(name) != REAL for name in self.integers):
            raise IllSorted("only a number can be an integer")
        self.variables = self.integers
        self.facts: tuple[Fact, ...] = ()
        self.contradictory = False
        self._bounds: dict[Any, Interval] = {}
        self._defined: set[Term] = set()
        self._enclosures: dict[Term, Interval] = {}
        # The enclosure of each binder's body is dear. More facts leave it valid, so `assume` keeps it.
        self._bodies: dict[Term, Interval] = {}
        self._take(facts)

    def _copy(self) -> Context:
        other = object.__new__(Context)
        vars(other).update(vars(self))
        return other

    def assume(self, *facts: Fact) -> Context:
        other = self._copy()
        other._bounds, other._defined, other._enclosures = dict(self._bounds), set(self._defined), {}
        other._bodies = dict(self._bodies)
        other._take(facts)
        return other

    def introduce(self, name: str, integer: bool) -> Context:
        """This context with one more variable, of which nothing else is known."""
        other = self.assume()
        other.variables |= {name}
        other.integers |= {name} if integer else set()
        return other

    def _take(self, facts: Iterable[Fact]) -> None:
        check_time()
        facts = tuple(facts)
        self.facts += facts
        self.variables = self.variables.union(*[fact.term.variables for fact in facts])
        for fact in facts:
            if fact.term.sort != REAL:
                raise IllSorted("only a number has a sign")
            for term in subterms(fact.term, bodies=False, known=self._defined):
                if term.args:
                    self._defined.add(term)
                    for condition in domain(term):
                        self._narrow(condition.term, _side(condition))
            self._narrow(fact.term, _side(fact))
        linking = [f for f in self.facts if f.term.op == "add" and 1 < len(_linear(f.term)[0]) <= _MAX_LINKED]
        for _ in range(_ROUNDS):
            if not any([self._pass_bounds(fact) for fact in linking]):  # noqa: C419 - each must run
                break

    def _pass_bounds(self, fact: Fact) -> bool:
        parts, changed = fact.term.args, False
        for i, part in enumerate(parts):
            if part.variables:
                others = self.enclose(add(*parts[:i], *parts[i + 1 :]))
                if others.hi is not INF:
                    allowed = _side(fact).plus(others.negated())
                    if self.enclose(part).meet(allowed) != self.enclose(part):
                        changed |= self._narrow(part, allowed)
        return changed

    def _narrow(self, term: Term, values: Interval) -> bool:
        """Record that the defined `term` lies in `values`."""
        check_time()
        if self.is_integer(term):
            values = values.integers()
        scale, core, shift = _affine(term)
        if not core:
            self.contradictory |= values.meet(Interval.of(shift)).empty
            return False
        before = self._bounds.get(core, REALS)
        after = before.meet(values.plus(Interval.of(-shift)).scaled(1 / scale))
        if after.empty:
            self.contradictory = True
        elif after != before:
            self._bounds[core], self._enclosures = after, {}
            self._bodies = {b: found for b, found in self._bodies.items() if not _may_narrow(term, b)}
            return True
        return False

    def is_integer(self, term: Term) -> bool:
        """True only if the term is an integer wherever it is defined."""
        op, args = term.op, term.args
        if term.size > 1000:
            check_time()
        if op in ("num", "var"):
            return term.data.q == 1 if op == "num" else term.data in self.integers
        if op in _ALWAYS_INTEGER or (op in _INTEGER_OF_INTEGERS and all(map(self.is_integer, args))):
            return True
        if op in ITERATED and args[0].op in _ALWAYS_INTEGER:
            return True
        if op == "pow" and all(map(self.is_integer, args)):
            return self.enclose(args[1]).lo >= 0
        if term.variables or enclose_constant(term).integers().empty:
            return False
        value = exact_value(term)
        return value is not None and value.q == 1

    def enclose(self, term: Term) -> Interval:
        """Holds the term's value at every point of the context where it is defined."""
        result = self._enclosures.get(term)
        if result is None:
            with precision(INTERVAL_BITS):
                result = self._enclose(term)
        return result

    def _enclose(self, term: Term) -> Interval:
        if term.op == "num":
            return Interval(term.data, term.data)
        result = self._enclosures.get(term)
        if result is not None:
            return result
        check_time()
        if term.sort != REAL:
            return REALS
        if term.op == "var":
            result = REALS
        elif not term.variables and (not term.args or enclose_constant(term).sign(strict=False)):
            result = enclose_constant(term)
        elif term.op in BINDERS:
            result = self._enclose_binder(term)
        elif term.op == "dot" and term.args[0] is term.args[1]:
            result = NONNEGATIVE
        elif term.op in _BY_MEANING and (meaning := FUNCTIONS[term.op].meaning):
            result = self._enclose(meaning(*term.args))
        else:
            result = FUNCTIONS[term.op].enclosure(*[self._enclose(arg) for arg in term.args]).shortened()
        scale, core, shift = _affine(term)
        known = self._bounds.get(core) if core else Interval.of(fmpq(0))
        if known is not None:
            if shift or scale != _ONE:
                known = known.scaled(scale).plus(Interval(shift, shift))
            result = result.meet(known)
        if self.integers and term.op in ("var", "add") and self.is_integer(term):
            result = result.integers()
        if result.empty:
            # The term has no value at any point. If it is known to be defined, there is no point.
            self.contradictory |= term in self._defined or term.op == "var"
            result = REALS
        self._enclosures[term] = result
        return result

    def inside(self, binder: Term, taken: frozenset[str] = frozenset()) -> tuple[Context, Term]:
        """The body of a binder at a fresh point, and the context in which that point is in range."""
        name = fresh_name(binder.data, self.variables | binder.variables | taken)
        body, in_range = enter(binder, var(name))
        # The bounds carry over but not the facts, which may hold this very binder.
        outer = self._copy()
        outer.facts, outer.variables = (), self.variables | binder.variables | {name}
        outer.integers |= {name} if BINDERS[binder.op].integer else set()
        return outer.assume(*in_range), body

    def _enclose_binder(self, term: Term) -> Interval:
        kind = BINDERS[term.op].kind
        if kind in ("quantifier", "existence"):
            return Interval.of(fmpq(1))
        if term not in self._bodies:
            inner, body = self.inside(term)
            self._bodies[term] = inner.enclose(body)
        values = self._bodies[term]
        if kind == "supremum":
            return values if is_finite(term) else values._replace(hi_open=values.hi is INF)
        if kind == "product":
            if values.lo >= 1:
                return Interval(fmpq(1), INF, False, True)
            return POSITIVE if values.above_zero(strict=True) else NONNEGATIVE if values.lo >= 0 else REALS
        mass = extent(term)
        return values.times(POSITIVE if mass is None else self._enclose(mass).larger(Interval.of(fmpq(0))))

    def has_sign(self, fact: Fact) -> bool:
        """Whether the fact is seen to hold wherever its term is defined."""
        if fact.term.sort != REAL:
            return False
        values = self.enclose(fact.term)
        if values.above_zero(fact.strict):
            return True
        if fact.term.variables or values.hi < 0:
            return False
        try:
            return sign(fact.term) >= fact.strict
        except (Undecided, Undefined):
            return False

    def in_domain(self, term: Term) -> bool:
        """Whether the outermost function is seen to have a value, given that its arguments do."""
        if term in self._defined or not term.args or term.op in _ARITHMETIC:
            return True
        row = FUNCTIONS[term.op]
        if term.op in BINDERS:
            if not (is_finite(term) and BINDERS[term.op].kind != "quantifier" and self.has_valid_range(term)):
                return False  # that takes a rule
            inner, body = self.inside(term)
            return inner.contradictory or inner.defines(body)
        if term.op == "independent":
            return any(known.op == term.op and set(term.args) <= set(known.args) for known in self._defined)
        if term.op == "pow":
            base, exponent = term.args
            if exponent.op == "num" and exponent.data.q == 1 and exponent.data.p >= 0:
                return True
            whole, natural = self.is_integer(exponent), self.has_sign(Fact(exponent))
            return (whole and natural) or self.has_sign(
                Fact(call("abs", base) if whole else base, not natural)
            )
        if row.integer_arguments and not all(map(self.is_integer, term.args)):
            return False
        return all(map(self.has_sign, row.domain(*term.args)))

    def has_valid_range(self, binder: Term) -> bool:
        """Whether the ends are seen to be defined, and to be integers and in order where they must."""
        row, numbers = BINDERS[binder.op], [end for end in ends(binder) if end is not None]
        if row.integer and row.kind != "quantifier" and not all(map(self.is_integer, numbers)):
            return False
        return all(map(self.defines, numbers)) and all(map(self.has_sign, order(binder)))

    def defines(self, term: Term) -> bool:
        if term not in self._defined:
            for part in subterms(term, bodies=False, known=self._defined):
                if not self.in_domain(part):
                    return False
                self._defined.add(part)
        return True

    def shows(self, fact: Fact) -> bool:
        return self.defines(fact.term) and self.has_sign(fact)

    def is_empty(self) -> bool:
        """Whether the facts are seen to contradict each other."""
        for fact in self.facts:
            self.enclose(fact.term)
        return self.contradictory


def domain(term: Term) -> Sequence[Fact]:
    """Signs that follow from the term's being defined."""
    return order(term) if term.op in BINDERS else FUNCTIONS[term.op].domain(*term.args)


def _may_narrow(term: Term, binder: Term) -> bool:
    """Whether a bound on the term could narrow the binder's body. Soundness does not rest on this."""
    return _unknowns((term,), bodies=False) <= _unknowns(binder.args, bodies=True)


@lru_cache(maxsize=2**12)
def _unknowns(terms: tuple[Term, ...], bodies: bool) -> frozenset[Term]:
    parts = subterms(*terms, bodies=bodies)
    return frozenset([p for p in parts if p.op in ("var", "entry") or p.op in BINDERS])


def _side(fact: Fact) -> Interval:
    return POSITIVE if fact.strict else NONNEGATIVE


@lru_cache(maxsize=2**15)
def _linear(term: Term) -> tuple[dict[tuple[Term, ...], fmpq], fmpq]:
    """The term as a constant plus multiples of products, so that a fact is found however it is arranged."""
    check_time()
    if term.op == "num":
        return {}, term.data
    if term.op not in (*_ARITHMETIC, "inv"):
        return {(term,): _ONE}, _ZERO
    parts = list(map(_linear, term.args))
    if term.op == "inv":
        return ({(term,): _ONE}, _ZERO) if parts[0][0] or not parts[0][1] else ({}, 1 / parts[0][1])
    if term.op == "add":
        total, shift = dict[tuple[Term, ...], fmpq](), _ZERO
        for products, constant in parts:
            shift = shift + constant if constant else shift
            for factors, weight in products.items():
                total[factors] = total[factors] + weight if factors in total else weight
        return {f: w for f, w in total.items() if w}, shift
    scale, moving = _ONE if term.op == "mul" else -_ONE, []
    for arg, (products, constant) in zip(term.args, parts):
        if products:
            moving.append(arg)
        else:
            scale = scale * constant
    if not moving or not scale:
        return {}, scale
    if len(moving) > 1:
        return {tuple(sorted(moving, key=_DIGEST)): scale}, _ZERO
    products, constant = _linear(moving[0])
    return {factors: weight * scale for factors, weight in products.items()}, constant * scale


@lru_cache(maxsize=2**15)
def _affine(term: Term) -> tuple[fmpq, frozenset[Any], fmpq]:
    """(scale, core, shift), with term = scale * core + shift. Bounds are kept by core."""
    products, shift = _linear(term)
    if len(products) < 2:
        return next(iter(products.values()), _ONE), frozenset(products), shift
    scale = products[min(products, key=lambda factors: list(map(_DIGEST, factors)))]
    return scale, frozenset([(f, (share := w / scale).p, share.q) for f, w in products.items()]), shift
