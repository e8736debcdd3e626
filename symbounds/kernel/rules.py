"""The rules about numbers. A rule checks what it can of a goal, and yields what is left to prove."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from flint import fmpq

from symbounds.kernel.algebra import with_algebra
from symbounds.kernel.context import Context
from symbounds.kernel.derivative import derivative
from symbounds.kernel.functions.table import FUNCTIONS
from symbounds.kernel.limits import MAX_TAYLOR_ORDER
from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.statements import Fact, Relation, Sequent
from symbounds.kernel.taylor import taylor_enclosure
from symbounds.kernel.terms import Term, call, fresh_name, num, var

Values = tuple[tuple[str, Term], ...]


class Rejected(Exception):
    """A certificate does not establish its statement. The message says which premise fails."""


class Obligation(NamedTuple):
    context: Context
    goal: Fact
    proof: Proof


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


def size(term: Term) -> Term:
    return call("norm" if term.sort == VECTOR else "abs", term)


def definedness(term: Term) -> Fact:
    """The fact that says only that the term is defined."""
    return Fact(size(term))


def equation(left: Term, right: Term) -> tuple[Fact, ...]:
    return Relation(left, "=", right).facts()


class Proof:
    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Bound(Proof):
    """Interval evaluation shows the goal, or a contradiction. A positive order means a Taylor enclosure."""

    order: int = 0

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        require(0 <= self.order <= MAX_TAYLOR_ORDER, "the Taylor order is out of range")
        if self.order:
            box = {name: context.enclose(var(name)) for name in goal.term.variables}
            values = taylor_enclosure(goal.term, box, self.order)
            shown = values.bounded and values.above_zero(goal.strict)
        else:
            shown = context.contradictory or context.shows(goal)
        require(shown or context.is_empty(), "interval evaluation does not show the goal")
        yield from ()


@dataclass(frozen=True, eq=False)
class Ring(Proof):
    """The goal is defined and has the same normal form as a term that is proved."""

    term: Term
    proof: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        require(context.defines(goal.term), "a term is rewritten before it is shown to be defined")
        same = with_algebra(context, lambda algebra: algebra.of(goal.term - self.term).top.is_zero())
        require(same, "a rewritten term is not equal to the original")
        yield Obligation(context, Fact(self.term, goal.strict), self.proof)


@dataclass(frozen=True, eq=False)
class Split(Proof):
    """A defined term is >= 0 or it is < 0."""

    term: Term
    above: Proof
    below: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        require(context.defines(self.term), "a case split is on a term that is not shown to be defined")
        yield Obligation(context.assume(Fact(self.term)), goal, self.above)
        yield Obligation(context.assume(Fact(self.term).opposite()), goal, self.below)


@dataclass(frozen=True, eq=False)
class Have(Proof):
    """Prove a fact, then use it."""

    fact: Fact
    proof: Proof
    then: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        yield Obligation(context, self.fact, self.proof)
        yield Obligation(context.assume(self.fact), goal, self.then)


@dataclass(frozen=True, eq=False)
class Equal(Proof):
    """Replace a variable, in the goal and the facts, by a term that is equal to it."""

    name: str
    value: Term
    proof: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        gap = var(self.name) - self.value
        require(context.shows(Fact(gap)) and context.shows(Fact(-gap)), "the two sides are not shown equal")
        values = {self.name: self.value}
        moved = [fact.at(values) for fact in context.facts if self.name in fact.term.variables]
        yield Obligation(context.assume(*moved), goal.at(values), self.proof)


@dataclass(frozen=True, eq=False)
class Known(Proof):
    """Use the defining facts of a function, such as floor(x) <= x < floor(x) + 1."""

    term: Term
    then: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        row = FUNCTIONS.get(self.term.op)
        if row is None or row.facts is None:
            raise Rejected("this function has no defining facts")
        require(context.defines(self.term), "a defining fact is used where the function may be undefined")
        shown = [then for given, then in row.facts(*self.term.args) if all(map(context.shows, given))]
        require(bool(shown), "a condition of a defining fact is not shown")
        yield Obligation(context.assume(*[fact for then in shown for fact in then]), goal, self.then)


@dataclass(frozen=True, eq=False)
class Use(Proof):
    """Use an instance of a lemma. A lemma with no proof must be a law or an assumption of the certificate."""

    lemma: Sequent
    proof: Proof | None
    values: Values
    then: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        values = dict(self.values)
        require(all(map(context.defines, values.values())), "a lemma is used at an undefined value")
        for name in self.lemma.integers:
            require(context.is_integer(values.get(name, var(name))), f"a lemma needs {name} to be an integer")
        for premise in self.lemma.premises:
            require(context.shows(premise.at(values)), "a hypothesis of a lemma is not shown")
        yield Obligation(context.assume(self.lemma.goal.at(values)), goal, self.then)


def set_aside(context: Context, name: str, *terms: Term) -> tuple[Context, dict[str, Term]]:
    """Rename a variable throughout the context, which frees its name for a running value."""
    old = fresh_name(name, context.variables.union([name], *[term.variables for term in terms]))
    renaming = {name: var(old)}
    integers = [old if other == name else other for other in context.integers]
    return Context(integers, [fact.at(renaming) for fact in context.facts]), renaming


def segment(context: Context, goal: Fact, name: str, anchor: Term, side: int, strict: bool) -> Context:
    """The context in which `name` is real and runs between the anchor and its own former value."""
    aside, renaming = set_aside(context, name, goal.term, anchor)
    x, start = var(name), Fact(anchor).at(renaming).term
    low, high = (start, renaming[name])[::side]
    return aside.assume(Fact(x - low, strict), Fact(high - x, strict))


def ray(context: Context, goal: Fact, name: str, strict: bool, *others: Term) -> Context:
    """The context in which `name` is real and runs upward from its own former value."""
    aside, renaming = set_aside(context, name, goal.term, *others)
    return aside.assume(Fact(var(name) - renaming[name], strict))


def continuity(term: Term, name: str) -> Fact:
    """A fact that holds only where the term is defined and continuous in the variable."""
    result = definedness(term)
    for condition in derivative(term, name)[1]:
        result = definedness(result.term + call("ln", condition.term))
    return result


def rate(term: Term, name: str, side: int) -> Term:
    slope = derivative(term, name)[0]
    return slope if side > 0 else -slope


def distance(name: str, anchor: Term, side: int) -> Term:
    return var(name) - anchor if side > 0 else anchor - var(name)


@dataclass(frozen=True, eq=False)
class Slope(Proof):
    """The mean value theorem: the goal holds at the anchor, and does not fall on the way from there.

    `side` is 1 if the variable is above the anchor, and -1 if below. If `strict`, it rises instead.
    """

    name: str
    anchor: Term
    side: int
    strict: bool
    at_anchor: Proof
    continuous: Proof
    rising: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        name, anchor, side = self.name, self.anchor, self.side
        require(side in (1, -1), "the side is neither 1 nor -1")
        require(
            context.shows(Fact(distance(name, anchor, side), self.strict)), "the anchor is not on that side"
        )
        start = Fact(goal.term, goal.strict and not self.strict).at({name: anchor})
        yield Obligation(context, start, self.at_anchor)
        closed, inside = [segment(context, goal, name, anchor, side, strict) for strict in (False, True)]
        yield Obligation(closed, continuity(goal.term, name), self.continuous)
        yield Obligation(inside, Fact(rate(goal.term, name, side), self.strict), self.rising)


def tail(goal: Fact, name: str, slack: Term, decay: Term) -> Fact:
    return Fact(goal.term + slack * var(name) ** -decay)


@dataclass(frozen=True, eq=False)
class Limit(Proof):
    """The goal falls as x grows, and from `start` on it is at least -slack/x^decay, which tends to 0."""

    name: str
    start: Term
    slack: Term
    decay: Term
    continuous: Proof
    falling: Proof
    eventually: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        name, fixed = self.name, (self.start, self.slack)
        require(self.decay.op == "num" and self.decay.data > fmpq(0), "the decay is not a positive number")
        require(
            all(name not in term.variables for term in fixed),
            "the start or the slack depends on the variable",
        )
        require(all(map(context.defines, fixed)), "the start or the slack is not shown to be defined")
        closed, inside = [ray(context, goal, name, strict, *fixed) for strict in (False, True)]
        yield Obligation(closed, continuity(goal.term, name), self.continuous)
        yield Obligation(inside, Fact(rate(goal.term, name, -1), goal.strict), self.falling)
        far = closed.assume(Fact(var(name) - self.start))
        yield Obligation(far, tail(goal, name, self.slack, self.decay), self.eventually)


def stairs(context: Context, goal: Fact, name: str, anchor: Term, side: int) -> Context:
    """The context of an induction step: `name` runs from the anchor to one short of its former value."""
    facts = segment(context, goal, name, anchor, side, strict=False)
    aside = Context(facts.integers | {name}, facts.facts)
    former = set_aside(context, name, goal.term, anchor)[1][name]
    return aside.assume(Fact(distance(name, former, -side) - 1), goal)


@dataclass(frozen=True, eq=False)
class Induction(Proof):
    """The goal holds at the anchor, and passes from each integer to the next one away from it."""

    name: str
    anchor: Term
    side: int
    base: Proof
    step: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        name, anchor, side = self.name, self.anchor, self.side
        require(side in (1, -1), "the side is neither 1 nor -1")
        require(name in context.integers and context.is_integer(anchor), "induction is not over integers")
        require(context.shows(Fact(distance(name, anchor, side))), "the anchor is not on that side")
        yield Obligation(context, goal.at({name: anchor}), self.base)
        yield Obligation(
            stairs(context, goal, name, anchor, side), goal.at({name: var(name) + num(side)}), self.step
        )
