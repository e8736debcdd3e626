"""The rules that enter a binder: at a given point, or at one about which nothing else is known.

Each adds facts to the context and goes on with `then`. A binder is shown to be defined by a fact that has it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from symbounds.kernel.algebra import with_algebra
from symbounds.kernel.binders import BINDERS, ITERATED
from symbounds.kernel.context import Context
from symbounds.kernel.ranges import enter, extent, is_finite, nonempty
from symbounds.kernel.rules import Obligation, Proof, definedness, require, size
from symbounds.kernel.sorts import LABEL, sort_of_name
from symbounds.kernel.statements import Fact, facts_of
from symbounds.kernel.terms import ONE, ZERO, Term, add, call, subterms, var

Combination = tuple[tuple[Term, Term], ...]  # coefficients and binders
Proofs = tuple[Proof, ...]


def kind_of(term: Term) -> str:
    return BINDERS[term.op].kind if term.op in BINDERS else ""


def require_range(context: Context, binder: Term) -> None:
    require(context.has_valid_range(binder) or context.defines(binder), "a range is not shown to be valid")


def fresh_point(context: Context, binder: Term, name: str, *others: Term) -> tuple[Context, Term]:
    """The context in which `name` is any point of the binder's range, and the body there."""
    taken = context.variables.union(*[term.variables for term in (binder, *others)])
    require(name not in taken, "the name of a fresh point is in use")
    require(sort_of_name(name) == sort_of_name(binder.data), "a fresh point is of the wrong sort")
    body, facts = enter(binder, var(name))
    return context.introduce(name, BINDERS[binder.op].integer).assume(*facts), body


def is_tame(term: Term, parameters: Iterable[str] = ()) -> bool:
    """Whether the term is surely measurable in the parameters and in the names that it binds.

    A supremum or a quantifier over a continuum need not be, so it may mention none of them.
    """
    binders = [part for part in subterms(term) if part.op in BINDERS]
    moving = {*parameters, *[binder.data for binder in binders]}
    wild = [b for b in binders if BINDERS[b.op].kind != "linear" and not BINDERS[b.op].integer]
    return all(binder.variables.isdisjoint(moving) for binder in wild)


@dataclass(frozen=True, eq=False)
class Instance(Proof):
    """At a point of its range, the body of a defined binder is defined; true, or at most the supremum."""

    binder: Term
    point: Term
    then: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        binder, kind = self.binder, kind_of(self.binder)
        require(kind not in ("", "existence"), "this is not a binder with a range")
        require(context.defines(binder), "a binder is entered before it is shown to be defined")
        require(context.defines(self.point), "a point is not shown to be defined")
        require(self.point.sort == sort_of_name(binder.data), "a point is of the wrong sort")
        require(not BINDERS[binder.op].integer or context.is_integer(self.point), "a point is not an integer")
        body, in_range = enter(binder, self.point)
        require(all(map(context.shows, in_range)), "a point is not shown to be in range")
        if kind == "quantifier":
            facts = facts_of(body)
        else:
            facts = (Fact(binder - body) if kind == "supremum" else definedness(body),)
        yield Obligation(context.assume(*facts), goal, self.then)


@dataclass(frozen=True, eq=False)
class General(Proof):
    """A quantifier holds, or a finite sum or product is defined, if its body is so at a fresh point."""

    binder: Term
    name: str
    proofs: Proofs
    then: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        binder, is_quantifier = self.binder, kind_of(self.binder) == "quantifier"
        require(is_quantifier or binder.op in BINDERS and is_finite(binder), "this binder may be infinite")
        require_range(context, binder)
        inside, body = fresh_point(context, binder, self.name)
        facts = facts_of(body) if is_quantifier else (definedness(body),)
        require(len(facts) == len(self.proofs), "the proofs do not match the body")
        for fact, proof in zip(facts, self.proofs):
            yield Obligation(inside, fact, proof)
        yield Obligation(context.assume(definedness(binder)), goal, self.then)


@dataclass(frozen=True, eq=False)
class Exists(Proof):
    """A binder that is assumed to exist is defined, once its range is valid and its body is defined."""

    assumed: Term
    name: str
    proof: Proof
    then: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        require(self.assumed.op == "exists" and context.defines(self.assumed), "existence is not assumed")
        binder = self.assumed.args[0]
        require_range(context, binder)
        inside, body = fresh_point(context, binder, self.name)
        yield Obligation(inside, definedness(body), self.proof)
        yield Obligation(context.assume(definedness(binder)), goal, self.then)


@dataclass(frozen=True, eq=False)
class Supremum(Proof):
    """A supremum is defined, and at most a bound that holds at a fresh point. A maximum is attained."""

    binder: Term
    bound: Term
    strict: bool
    name: str
    proof: Proof
    then: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        binder = self.binder
        require(kind_of(binder) == "supremum", "this is not a supremum")
        require(is_finite(binder) or not self.strict, "a supremum over an infinite range may reach its bound")
        require(context.defines(self.bound), "a bound is not shown to be defined")
        require_range(context, binder)
        inside, body = fresh_point(context, binder, self.name, self.bound)
        yield Obligation(inside, Fact(self.bound - body, self.strict), self.proof)
        yield Obligation(context.assume(Fact(self.bound - binder, self.strict)), goal, self.then)


def _same_end(context: Context, a: Term, b: Term) -> bool:
    if a is b or LABEL in (a.sort, b.sort):
        return a is b
    return with_algebra(context, lambda algebra: algebra.of(a - b).top.is_zero())


def _pointwise(
    context: Context, binder: Term, name: str, parts: Combination, constant: Term
) -> tuple[Context, Term, list[Term]]:
    """A fresh point of a range that `binder` shares with the parts, and all the bodies there."""
    require(kind_of(binder) == "linear", "this binder is not linear")
    require(constant is ZERO or extent(binder) is not None, "a constant has no sum over an infinite range")
    terms = [constant, *[term for part in parts for term in part]]
    require(all(map(context.defines, terms)), "a coefficient or a binder is not shown to be defined")
    require_range(context, binder)
    for _, other in parts:
        shared = other.op == binder.op and all(
            _same_end(context, a, b) for a, b in zip(binder.args[1:], other.args[1:])
        )
        require(shared, "two binders have different ranges")
    inside, body = fresh_point(context, binder, name, *terms)
    bodies = [enter(other, var(name))[0] for _, other in parts]
    return inside.assume(*map(definedness, bodies)), body, bodies


def combined(parts: Iterable[tuple[Term, Term]]) -> Term:
    return add(*[b if c is ONE else c if b is ONE else c * b for c, b in parts if c is not ZERO])


@dataclass(frozen=True, eq=False)
class Termwise(Proof):
    """Linearity and order: an inequality between the bodies passes to their sums, integrals or means."""

    parts: Combination
    constant: Term
    strict: bool
    name: str
    proof: Proof
    then: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        require(len(self.parts) > 0, "there is no binder to compare")
        binder, coefficients = self.parts[0][1], [c for c, _ in self.parts]
        inside, _, bodies = _pointwise(context, binder, self.name, self.parts, self.constant)
        require(not self.strict or all(map(context.shows, nonempty(binder))), "the range may be empty")
        pointwise = combined([*zip(coefficients, bodies), (self.constant, ONE)])
        yield Obligation(inside, Fact(pointwise, self.strict), self.proof)
        mass = extent(binder) or ZERO
        if binder.op in ITERATED and not context.shows(Fact(mass)):
            mass = call("max", mass, ZERO)
        total = combined([*self.parts, (self.constant, mass)])
        yield Obligation(context.assume(Fact(total, self.strict)), goal, self.then)


@dataclass(frozen=True, eq=False)
class Dominate(Proof):
    """A series, integral or mean is defined if its body is dominated by those of defined ones."""

    binder: Term
    parts: Combination
    constant: Term
    name: str
    proof: Proof
    then: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        inside, body, bodies = _pointwise(context, self.binder, self.name, self.parts, self.constant)
        require(BINDERS[self.binder.op].integer or is_tame(self.binder), "a body may not be measurable")
        sizes = [(c, size(other)) for (c, _), other in zip(self.parts, bodies)]
        yield Obligation(inside, Fact(combined([*sizes, (self.constant, ONE)]) - size(body)), self.proof)
        yield Obligation(context.assume(definedness(self.binder)), goal, self.then)
