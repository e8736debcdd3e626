"""A formula as a function of one variable, with the others as parameters."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from flint import arb

from symbounds.deriving.optimization.roots import roots
from symbounds.deriving.problem import Problem
from symbounds.kernel.context import domain
from symbounds.kernel.derivative import derivative
from symbounds.kernel.intervals import is_finite
from symbounds.kernel.limits import Undecided, cached_property
from symbounds.kernel.statements import Fact, Relation, Statement
from symbounds.kernel.terms import ONE, ZERO, Term, add, call, fresh_name, num, substitute, subterms, var
from symbounds.search.forms import signed
from symbounds.search.samples import Samples

LEAST, GREATEST = 1, -1
_PEELED = ("add", "mul", "neg", "exp", "ln", "log2", "sqrt", "pow")
_DEFINED_SHARE = 0.97  # of the samples; at a few on an edge, rounding can leave a root without a value


class End(NamedTuple):
    value: Term
    side: int  # 1 if the variable lies above it, and -1 if below
    is_open: bool


@dataclass(frozen=True)
class Objective:
    problem: Problem
    name: str
    sense: int  # LEAST or GREATEST

    @property
    def formula(self) -> Term:
        return self.problem.formula

    @property
    def x(self) -> Term:
        return var(self.name)

    @property
    def is_integer(self) -> bool:
        return self.name in self.problem.integers

    @property
    def samples(self) -> Samples:
        return self.problem.samples

    def at(self, point: Term, term: Term | None = None) -> Term:
        """The formula, or another term, with the variable at this point."""
        return substitute(term or self.formula, {self.name: point})

    def no_better(self, left: Term, right: Term) -> Relation:
        return no_better(left, right, self.sense)

    def gap(self, left: Term, right: Term) -> Fact:
        """The fact that `left` is no better than `right`."""
        return self.no_better(left, right).facts()[0]

    @cached_property
    def ambient(self) -> Problem:
        """The problem without this variable, wherever its range is not empty."""
        problem = self.problem
        given = tuple(link for link in problem.given if self.name not in Statement((link,)).variables)
        lower, upper = [[end for end in self.all_ends if end.side == side] for side in (1, -1)]
        links = [
            Relation(low.value, "<" if low.is_open or high.is_open else "<=", high.value)
            for low, high in product(lower, upper)
            if low.value is not high.value
        ]
        # The ends must also have values, as with x <= sqrt(1 - y^2).
        parts = [part for part in subterms(*[end.value for end in self.all_ends]) if part.args]
        links += [Relation(f.term, ">" if f.strict else ">=", ZERO) for part in parts for f in domain(part)]
        without = replace(problem, given=given, integers=problem.integers - {self.name})
        new = [link for link in dict.fromkeys(links) if not all(map(without.context.shows, link.facts()))]
        return without.assuming(*new)

    @cached_property
    def core(self) -> Objective:
        """What is left when constants and rising functions are peeled off. It has the same optimal points."""
        term = self.formula
        moving = [arg for arg in term.args if self.name in arg.variables]
        if term.op == "add" and len(moving) < len(term.args):
            return self.of(add(*moving)).core
        if len(moving) != 1 or term.op not in _PEELED or term.op == "pow" and not self.seems(term.args[0]):
            return self
        inner = var(fresh_name("u", self.problem.variables))
        outer = derivative(
            Term(term.op, tuple(inner if a is moving[0] else a for a in term.args)), inner.data
        )[0]
        side = self.sign(substitute(outer, {inner.data: moving[0]}))
        return replace(self.of(moving[0]), sense=self.sense * side).core if side else self

    def of(self, formula: Term) -> Objective:
        """Another formula over the same range."""
        return replace(self, problem=self.problem.about(formula))

    @cached_property
    def relaxed(self) -> Objective:
        """The same over the reals. The bounds that being whole gives are kept, as in m >= 1 for m > 0."""
        if not self.is_integer:
            return self
        links = [Relation(self.x, ">=" if end.side > 0 else "<=", end.value) for end in self._whole_ends]
        problem = self.problem.assuming(*[link for link in links if link not in self.problem.given])
        return replace(self, problem=replace(problem, integers=problem.integers - {self.name}))

    @property
    def _whole_ends(self) -> list[End]:
        """The least and the greatest value of an integer variable, where they are numbers."""
        known = self.problem.context.enclose(self.x)
        ends = ((known.lo, 1), (known.hi, -1)) if self.is_integer else ()
        return [End(num(end), side, False) for end, side in ends if is_finite(end)]

    @cached_property
    def limits(self) -> tuple[Fact, ...]:
        """The facts about the variable."""
        return tuple(fact for fact in self.problem.facts if self.name in fact.term.variables)

    @cached_property
    def all_ends(self) -> list[End]:
        edges = self.problem.region.edges(self.name)
        found = [End(edge.value, edge.side, edge.fact.strict) for edge in edges]
        found += [
            whole
            for whole in self._whole_ends
            if any(end.side == whole.side and not end.value.variables for end in found)
        ]
        for fact in self.limits:
            if all(edge.fact != fact for edge in edges):
                for root in roots(fact.term, self.name, self.problem, by_sympy=False):
                    sides = [side for side in (1, -1) if self.seems(signed(self.x - root, side))]
                    found += [End(root, side, fact.strict) for side in sides if self.seems_defined(root)]
        return list(dict.fromkeys(found))

    @cached_property
    def ends(self) -> list[End]:
        """The ends of the range, less those that others hide."""
        kept = list(self.all_ends)
        for end in sorted(kept, key=lambda end: (end.is_open, -end.value.size)):
            rivals = [other for other in kept if other.side == end.side and other != end]
            if any(self.seems(signed(other.value - end.value, end.side)) for other in rivals):
                kept.remove(end)
        return kept

    def end(self, side: int) -> Term | None:
        """The lower end for 1 and the upper for -1; None if the range goes on for ever."""
        return extreme([end.value for end in self.ends if end.side == side], side)

    def slope(self, term: Term | None = None) -> Term | None:
        """The derivative of the formula, or of another term."""
        try:
            return derivative(term or self.formula, self.name)[0]
        except Undecided:
            return None

    def direction(self, term: Term) -> int:
        """1 if the term seems to rise with the variable, -1 if it seems to fall, and otherwise 0."""
        slope = self.slope(term)
        return 0 if slope is None else self.sign(slope)

    def sign(self, term: Term) -> int:
        """The sign at all the samples, near and far; 0 if they disagree."""
        return sum({*self.samples.signs(term), *self.problem.region.far_samples.signs(term)})

    def seems(self, term: Term) -> bool:
        """Whether the term is clearly negative at no sample."""
        return self.samples.allow(term) and self.problem.region.far_samples.allow(term)

    def seems_defined(self, term: Term) -> bool:
        """Whether the term has a value at the samples where the formula has one."""
        pairs = zip(self.samples.values(term), self.samples.values(self.formula))
        finite = [value.is_finite() for value, own in pairs if own.is_finite()]
        return bool(finite) and sum(finite) >= _DEFINED_SHARE * len(finite)

    def seems_to_hold(self, fact: Fact) -> bool:
        values: list[arb] = self.samples.values(fact.term)
        touches = fact.strict and any(value.is_finite() and value.contains(0) for value in values)
        return self.seems_defined(fact.term) and self.seems(fact.term) and not touches

    def seems_to_be_positive(self, term: Term) -> bool:
        return self.seems_to_hold(Fact(term, strict=True))

    def seems_feasible(self, point: Term) -> bool:
        facts = [fact.at({self.name: point}) for fact in self.limits]
        return self.seems_defined(point) and all(map(self.seems_to_hold, facts))

    def clamped(self, point: Term) -> Term:
        """The point, held within those closed ends that it seems to pass."""
        for end in self.ends:
            if not end.is_open and not self.seems(gap := signed(point - end.value, end.side)):
                point = end.value if self.seems(-gap) else call(_EXTREMES[end.side], point, end.value)
        return point

    def unclamped(self, point: Term) -> Term:
        """Undoes `clamped`, even after tidying."""
        if point.op in ("min", "max") and any(
            self.samples.vanishes(point.args[1] - e.value) for e in self.ends
        ):
            return self.unclamped(point.args[0])
        return point


_EXTREMES = {1: "max", -1: "min"}


def extreme(terms: list[Term], side: int) -> Term | None:
    """The greatest for 1, and the least for -1."""
    if len(terms) < 2:
        return terms[0] if terms else None
    return call(_EXTREMES[side], extreme(terms[:-1], side) or terms[0], terms[-1])


def corners(formula: Term, name: str) -> dict[Term, tuple[Term, ...]]:
    """Each abs, min and max that holds the variable, with its two branches."""
    parts = [
        part for part in subterms(formula) if part.op in ("abs", "min", "max") and name in part.variables
    ]
    return {part: (part.args[0], -part.args[0]) if part.op == "abs" else part.args for part in parts}


def placeholders(objective: Objective, count: int) -> list[Term]:
    return [
        var(fresh_name(f"{objective.name}_{k}", objective.problem.variables)) for k in range(1, count + 1)
    ]


def no_better(left: Term, right: Term, sense: int) -> Relation:
    return Relation(left, ">=" if sense == LEAST else "<=", right)


def weakened(value: Term, factor: Term, sense: int) -> Term:
    return value if factor is ONE else value / factor if sense == LEAST else value * factor


def within_factor(formula: Term, value: Term, factor: Term, sense: int) -> Relation:
    return no_better(formula, weakened(value, factor, sense), sense)


def feasibility(problem: Problem, point: dict[str, Term], whole: bool) -> list[Relation]:
    """That the point meets the hypotheses on its variables."""
    links = [link for link in problem.given if not Statement((link,)).variables.isdisjoint(point)]
    placed = [Relation(substitute(left, point), op, substitute(right, point)) for left, op, right in links]
    integers = [point[name] for name in point if whole and name in problem.integers]
    return placed + [Relation(call("floor", term), "=", term) for term in integers]


def assertions(
    problem: Problem, point: dict[str, Term], value: Term, factor: Term | None, sense: int
) -> list[Relation]:
    """All that a result with this point says."""
    reached = no_better(value, substitute(problem.formula, point), sense)
    bound = [within_factor(problem.formula, value, factor, sense)] if factor else []
    return [*feasibility(problem, point, whole=True), reached, *bound]
