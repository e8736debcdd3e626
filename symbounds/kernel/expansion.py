"""What a statement says in one model: about numbers alone, with no vector, mean or unknown function left.

A value is a tuple of coordinates. A number has one, and so has an outcome: its place in the list.
Each expanded term has the value and the domain that the original has in the model.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from symbounds.kernel.algebra import normal_form
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.limits import INTERVAL_BITS, TooLarge, Undecided, check_time
from symbounds.kernel.points import Undefined, evaluate
from symbounds.kernel.ranges import ends, extent, is_finite
from symbounds.kernel.rules import Proof, Values, require
from symbounds.kernel.signatures import ASSERTIONS
from symbounds.kernel.sorts import OUTCOME, VECTOR, sort_of_name, unmarked
from symbounds.kernel.statements import RELATIONS, Fact, Relation, Statement, as_condition
from symbounds.kernel.terms import ONE, ORIGIN, ZERO, Term, add, call, mul, num, substitute, var

Coordinates = tuple[Term, ...]

MAX_WRITTEN_OUT = 128  # integers of one range; a longer range keeps its binder


class Table(NamedTuple):
    """A total function: the value in the first row that has its arguments, or else a formula."""

    parameters: tuple[str, ...]
    rows: tuple[tuple[Coordinates, Coordinates], ...]
    formula: Coordinates

    def at(self, arguments: Coordinates) -> Coordinates:
        require(len(arguments) == len(self.parameters), "a function has the wrong number of arguments")
        value = [_filled(part, dict(zip(self.parameters, arguments))) for part in self.formula]
        for key, row in reversed(self.rows):
            if key == arguments:
                value = list(row)
            elif not any(a.op == b.op == "num" and a is not b for a, b in zip(key, arguments)):
                hit = mul(*[call("=", a, b) for a, b in zip(arguments, key)])
                miss = 1 - hit
                value = [
                    folded("add", folded("mul", hit, a), folded("mul", miss, b)) for a, b in zip(row, value)
                ]
        # An undefined argument leaves the value undefined, even if the formula ignores it.
        return tuple([folded("add", part, folded("mul", ZERO, *arguments)) for part in value])


@dataclass(frozen=True)
class Model:
    """A value for each name. A random variable has a table for each outcome, and any other function one."""

    values: tuple[tuple[str, Coordinates], ...]
    functions: tuple[tuple[str, tuple[Table, ...]], ...] = ()
    probabilities: Coordinates = (ONE,)
    dimension: int = 1
    point: Values = ()  # where a quantified conclusion fails
    proofs: tuple[tuple[Statement, tuple[Proof, ...]], ...] = ()  # of what evaluation cannot show


class Scope(NamedTuple):
    values: Mapping[str, Coordinates]
    bound: int = 0  # how many names have been made; each ends in its own number, so none captures another
    guards: tuple[Relation, ...] = ()
    integers: frozenset[str] = frozenset()

    def with_value(self, name: str, *value: Term) -> Scope:
        return self._replace(values={**self.values, name: value})

    def with_variable(self, name: str, count: int, integer: bool) -> Scope:
        names = [f"{unmarked(name)}_{self.bound + place}" for place in range(count)]
        integers = self.integers.union(names if integer else ())
        return self.with_value(name, *map(var, names))._replace(bound=self.bound + count, integers=integers)


def folded(op: str, *args: Term) -> Term:
    """The application, with arithmetic on rationals carried out."""
    numbers, rest = [a.data for a in args if a.op == "num"], [a for a in args if a.op != "num"]
    if op == "add":
        total = sum(numbers, fmpq(0))
        return add(*rest, num(total)) if total else add(*rest)
    if op == "mul":
        total = reduce(fmpq.__mul__, numbers, fmpq(1))
        if total == 0 and all(not part.args or Context().defines(part) for part in rest):
            return ZERO
        return mul(*rest) if total == 1 else mul(num(total), *rest)
    if not rest:
        with suppress(Undefined, Undecided):
            if isinstance(value := evaluate(call(op, *args), INTERVAL_BITS), fmpq):
                return num(value)
    return call(op, *args)


def _filled(formula: Term, values: Mapping[str, Term]) -> Term:
    if not formula.args or formula.op in BINDERS:
        return substitute(formula, values)
    return folded(formula.op, *[_filled(arg, values) for arg in formula.args])


def _integers_in(binder: Term, low: Term, high: Term) -> list[Term] | None:
    """The range written out, if it is a short one between two integers."""
    if is_finite(binder) and all(end.op == "num" and end.data.q == 1 for end in (low, high)):
        first, last = int(low.data), int(high.data)
        return [num(i) for i in range(first, last + 1)] if last - first < MAX_WRITTEN_OUT else None
    return None


class Expansion:
    def __init__(self, model: Model) -> None:
        self.model, self.functions = model, dict(model.functions)
        self.outermost = Scope(dict(model.values))
        self._done: dict[tuple[object, ...], Coordinates] = {}

    def width(self, name: str) -> int:
        return self.model.dimension if sort_of_name(name) == VECTOR else 1

    def entry(self, name: str, outcome: int | None, arguments: Coordinates) -> Coordinates:
        tables = self.functions.get(name, ())
        wanted = 1 if outcome is None else len(self.model.probabilities)
        require(len(tables) == wanted, f"the model does not define {unmarked(name)}")
        return tables[outcome or 0].at(arguments)

    def of(self, term: Term, scope: Scope) -> Coordinates:
        if not term.args and term.op != "var":
            return (ZERO,) * self.model.dimension if term is ORIGIN else (term,)
        key = (term, scope.bound, *[scope.values.get(name) for name in term.variables])
        if key not in self._done:
            check_time()
            self._done[key] = self._binder(term, scope) if term.op in BINDERS else self._call(term, scope)
        return self._done[key]

    def _call(self, term: Term, scope: Scope) -> Coordinates:
        op, args = term.op, [self.of(arg, scope) for arg in term.args]
        if op == "var":
            require(term.data in scope.values, f"the model gives {unmarked(term.data)} no value")
            return scope.values[term.data]
        if op == "entry":
            outcome = int(args.pop(0)[0].data) if term.args[0].sort == OUTCOME else None
            return self.entry(term.data, outcome, sum(args, ()))
        if op in ("dot", "norm"):
            product = folded("add", *[folded("mul", a, b) for a, b in zip(args[0], args[-1])])
            return (product if op == "dot" else folded("sqrt", product),)
        if op in ("=", "!="):
            parts = [folded(op, a, b) for a, b in zip(*args)]
            return (reduce(lambda a, b: folded("mul" if op == "=" else "max", a, b), parts),)
        if op in ("and", "or"):  # of numbers that are 0 or 1
            return (folded("mul" if op == "and" else "max", args[0][0], args[1][0]),)
        if op in ASSERTIONS:
            raise TooLarge("an assertion stands inside a formula")
        if op == "open":
            return (call(op, *args[0]),)
        # Only sums, negatives and multiples have several coordinates, and a number then scales each.
        return tuple([folded(op, *[arg[k % len(arg)] for arg in args]) for k in range(max(map(len, args)))])

    def _binder(self, term: Term, scope: Scope) -> Coordinates:
        op, body, name = term.op, term.args[0], term.data
        if op in ASSERTIONS:
            raise TooLarge("an assertion stands inside a formula")
        if op == "mean":
            weights = self.model.probabilities
            values = [self.of(body, scope.with_value(name, num(k))) for k in range(len(weights))]
            columns = [[folded("mul", p, x) for p, x in zip(weights, column)] for column in zip(*values)]
            return tuple([folded("add", *column) for column in columns])
        (low,), (high,) = [self.of(end, scope) for end in term.args[1:]]
        points = _integers_in(term, low, high)
        if points == [] and op != "sup_integers":
            return (ONE if op == "prod" else ZERO,) * (self.model.dimension if term.sort == VECTOR else 1)
        if points:
            values = [self.of(body, scope.with_value(name, point)) for point in points]
            if op == "sup_integers":
                return (reduce(lambda a, b: folded("max", a, b), [value for (value,) in values]),)
            return tuple([folded("add" if op == "sum" else "mul", *column) for column in zip(*values)])
        inside = scope.with_variable(name, 1, False)
        index = inside.values[name][0].data
        return tuple([_settled(Term(op, (part, low, high), index)) for part in self.of(body, inside)])

    def cases(
        self, statement: Statement, links: Sequence[Relation], own: bool = False
    ) -> Iterator[Statement]:
        """Statements that together say what the links do, apart from independence.

        With `own`, the links are those of a law, which holds for all values of its variables.
        """
        scope = Scope({}) if own else self.outermost
        for name in sorted(statement.variables) if own else ():
            require(sort_of_name(name) != OUTCOME, "a law speaks of an outcome")
            scope = scope.with_variable(name, self.width(name), name in statement.integers)
        scope = self._guarded(scope, [as_condition(link) for link in statement.given if own])
        for link in links:
            yield from self._cases(as_condition(link), scope)

    def _guarded(self, scope: Scope, guards: Sequence[Term]) -> Scope:
        more = [link for guard in guards for link in self._relations(guard, scope)]
        return scope._replace(guards=(*scope.guards, *more))

    def _relations(self, condition: Term, scope: Scope) -> list[Relation]:
        op, args = condition.op, condition.args
        if op == "and":
            return [link for arg in args for link in self._relations(arg, scope)]
        if op == "=" or op in RELATIONS and args[0].sort != VECTOR:
            return [Relation(a, op, b) for a, b in zip(self.of(args[0], scope), self.of(args[1], scope))]
        return [Relation(self.of(condition, scope)[0], ">", ZERO)]

    def _cases(self, condition: Term, scope: Scope) -> Iterator[Statement]:
        check_time()
        op = condition.op
        if op in ("all", "all_integers"):
            yield from self._quantified(condition, scope)
        elif op == "exists":  # in a finite space every mean does; anything else is to be shown defined
            if condition.args[0].op != "mean":
                yield from _defined(self.of(condition.args[0], scope), scope)
        else:
            for link in self._relations(condition, scope):
                yield Statement((link,), scope.guards, scope.integers)

    def _quantified(self, binder: Term, scope: Scope) -> Iterator[Statement]:
        name, (body, _, _, *guards) = binder.data, binder.args
        (low,), (high,) = [self.of(end, scope) for end in binder.args[1:3]]
        points = _integers_in(binder, low, high)
        if sort_of_name(name) == OUTCOME:
            points = [num(k) for k in range(len(self.model.probabilities))]
        if points is not None:
            for point in points:
                yield from self._cases(body, self._guarded(scope.with_value(name, point), guards))
            return
        inside = scope.with_variable(name, self.width(name), BINDERS[binder.op].integer)
        for end, edge, closed in zip(ends(binder), (low, high), ("<=", ">=")):
            if end is not None:
                (value,) = self.of(end, scope)
                yield from _defined([value], scope)
                in_range = Relation(value, closed[0] if edge.op == "open" else closed, inside.values[name][0])
                inside = inside._replace(guards=(*inside.guards, in_range))
        yield from self._cases(body, self._guarded(inside, guards))


def _defined(terms: Sequence[Term], scope: Scope) -> Iterator[Statement]:
    for term in terms:
        if term.args:
            yield Statement((Relation(call("abs", term), ">=", ZERO),), scope.guards, scope.integers)


def _settled(binder: Term) -> Term:
    """The binder's value, if its body is a constant."""
    body, context = binder.args[0], Context()
    if binder.data in body.variables or not context.defines(body):
        return binder
    length = extent(binder) if binder.op == "integral" else None
    if length is not None and context.defines(length):
        length = normal_form(length, context)
        return folded("mul", length, body) if context.has_sign(Fact(length)) else binder
    is_body = BINDERS[binder.op].kind == "supremum" or BINDERS[binder.op].kind == "linear" and body is ZERO
    return body if is_body and context.has_valid_range(binder) else binder
