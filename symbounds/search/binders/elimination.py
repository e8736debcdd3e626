"""Eliminating the unknowns in which a lemma is linear, with multipliers that depend on its other variables.

A linear program at one value of those parameters chooses the premises. Their multipliers are then solved for
exactly, and the scalar prover gets only the signs of the multipliers and of what is left over.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from flint import fmpq

from symbounds.kernel.algebra import with_algebra
from symbounds.kernel.context import Context
from symbounds.kernel.fractions import Ratio
from symbounds.kernel.rules import Proof, definedness
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import Term, add, num, var
from symbounds.search.binders.simplex import support, weights
from symbounds.search.forms import signed, solutions
from symbounds.search.prove.partial_proof import ABSURD, PartialProof, Solver, Stuck
from symbounds.search.samples import Point, Samples, extremity

Branch = Callable[[PartialProof], Proof]

_MAX_ROUNDS = 8  # facts learned about the parameters, and cases on them, along one branch
_SMALL, _LARGE = 0.05, 50  # the sizes between which a sample is typical


class Falsified(Exception):
    """The lemma is false at a point."""


class _Row(NamedTuple):
    fact: Fact
    slopes: dict[str, Ratio]
    constant: Ratio


class _Combination(NamedTuple):
    """The goal is the sum of the multiples and the rest. Without the goal, they add up to the rest."""

    multiples: list[tuple[Term, Fact]]
    rest: Term
    has_goal: bool
    divisors: list[Term]


class _System:
    """A lemma as linear forms. The unknowns are the first of the candidates in which it is jointly linear."""

    def __init__(self, lemma: Sequent, candidates: Sequence[str], context: Context) -> None:
        facts = [lemma.goal, *lemma.premises]
        self.field, ratios = with_algebra(context, lambda a: (a.field, [a.of(f.term) for f in facts]))
        self.unknowns = self._linear(candidates, ratios)
        self.goal, *rows = [self._row(fact, ratio) for fact, ratio in zip(facts, ratios)]
        self.rows = [row for row in rows if not row.fact.term.variables.isdisjoint(self.unknowns)]

    def _linear(self, candidates: Sequence[str], ratios: list[Ratio]) -> dict[str, int]:
        slots = {atom: slot for slot, atom in self.field.atoms.items()}
        nested = frozenset().union(*[atom.variables for atom in slots if atom.op != "var"])
        products = [powers for ratio in ratios for powers in ratio.top.monoms() if sum(powers) > 1]
        bottoms = [ratio.bottom.degrees() for ratio in ratios if not ratio.bottom.is_one()]
        found: dict[str, int] = {}
        for name in candidates:
            slot = slots.get(var(name))
            if slot is None or name in nested or any(degrees[slot] for degrees in bottoms):
                continue
            if all(not p[slot] or p[slot] + sum([p[s] for s in found.values()]) == 1 for p in products):
                found[name] = slot
        return found

    def _row(self, fact: Fact, ratio: Ratio) -> _Row:
        (top, bottom), slopes, degrees = ratio, {}, ratio.top.degrees()
        for name, slot in self.unknowns.items():
            if degrees[slot] > 0:
                slope, top = divmod(top, self.field.ring.gen(slot))
                slopes[name] = self.field.ratio(slope, bottom)
        return _Row(fact, slopes, self.field.ratio(top, bottom))

    def _value(self, ratio: Ratio, at: Samples) -> float:
        exact = ratio.constant()
        if exact is not None:
            return float(exact)
        (ball,) = at.values(self.field.term(ratio))
        if not math.isfinite(float(ball)):
            raise Stuck
        return 0.0 if ball.contains(0) else float(ball)

    def combination(self, at: Samples) -> _Combination:
        """The one that leaves the most of the goal at a point, or else one that rules the point out."""
        field, forms = self.field, (self.goal, *self.rows)
        target, *columns = [{name: self._value(r, at) for name, r in row.slopes.items()} for row in forms]
        costs = [self._value(row.constant, at) for row in self.rows]
        chosen = support(columns, target, costs)
        if chosen is not None:
            rows, rest, side = [self.rows[j] for j in chosen], self.goal.constant, -1
            found = weights(field, [row.slopes for row in rows], self.goal.slopes)
        else:
            absurd = support([{**column, "": cost} for column, cost in zip(columns, costs)], {"": -1.0})
            if absurd is None:
                raise Falsified
            rows, rest, side = [self.rows[j] for j in absurd], field.constant(0), 1
            first = {**rows[0].slopes, "": field.constant(1)}
            found = weights(field, [first, *[row.slopes for row in rows[1:]]], {"": field.constant(1)})
        if found is None:
            raise Stuck
        for weight, row in zip(found, rows):
            rest = field.plus(rest, field.scaled(field.times(weight, row.constant), side))
        if chosen is not None and self._value(rest, at) < 0:
            raise Falsified
        bottoms = [factor for w in found for factor, _ in field.factors(field.whole(w.bottom))[1]]
        return _Combination(
            [(field.term(weight), row.fact) for weight, row in zip(found, rows)],
            field.term(rest),
            chosen is not None,
            [field.term(field.whole(bottom)) for bottom in bottoms],
        )


class Elimination:
    def __init__(
        self, lemma: Sequent, candidates: Sequence[str], solver: Solver, prove: Callable[[Sequent], Proof]
    ) -> None:
        self.lemma, self.solver, self.prove = lemma, solver, prove
        context = Context(lemma.integers, lemma.premises)
        system = _System(lemma, candidates, context)
        self.unknowns = list(system.unknowns)
        self.premises = tuple([f for f in lemma.premises if f.term.variables.isdisjoint(self.unknowns)])
        self.parameters = frozenset().union(*[f.term.variables for f in (lemma.goal, *lemma.premises)])
        self.parameters -= set(self.unknowns)
        self.integers = lemma.integers & self.parameters
        self._used: dict[Fact, None] = {}
        self._systems = {self._fixed(context): system}

    def proof(self) -> tuple[Sequent, Proof]:
        """The lemma with the premises that it needs, and its proof. Raises Falsified or Stuck."""
        start = PartialProof(
            self.solver, Context(self.integers, self.premises), self.premises, self.lemma.goal, 0
        )
        proof = self._solve(start, _MAX_ROUNDS)
        return self.lemma._replace(premises=(*self.premises, *self._used)), proof

    def _fixed(self, context: Context) -> frozenset[tuple[str, Term]]:
        """The parameters that have one value, which the normal form puts in their place."""
        ranges = {name: context.enclose(var(name)) for name in self.parameters}
        return frozenset((name, num(values.lo)) for name, values in ranges.items() if values.lo == values.hi)

    def _solve(self, state: PartialProof, rounds: int) -> Proof:
        """The state's facts are those about the parameters."""

        def again(inner: PartialProof) -> Proof:
            return self._solve(inner, rounds - 1)

        if state.context.contradictory:
            return state.close()
        if not rounds:
            raise Stuck
        if (label := _label(state)) is not None:
            return self._at_each_value(state, *label, again)
        samples = self.solver.region(state.facts, self.integers, self.parameters).samples
        if not samples.points and state.facts:
            return self._by_contradiction(state)
        if (fixed := self._fixed(state.context)) not in self._systems:
            self._systems[fixed] = _System(self.lemma, self.unknowns, state.context)
        found = self._systems[fixed].combination(Samples([_typical(samples, state.facts)]))
        for divisor in found.divisors:
            if not state.context.enclose(divisor).sign(strict=True):
                side = state.context.enclose(divisor).sign(strict=False) or samples.sign(divisor) or 1
                return state.split(signed(divisor, -side), again, again)
        for multiplier, _ in found.multiples:
            if not samples.allow(multiplier):
                return state.split(multiplier, again, again)
        return self._combined(state, found, samples, again)

    def _combined(self, state: PartialProof, found: _Combination, samples: Samples, again: Branch) -> Proof:
        for multiplier, _ in found.multiples:
            state = self._having(state, Fact(multiplier))
        used, rest = [fact for _, fact in found.multiples], found.rest
        self._used |= dict.fromkeys(used)
        state = self._having(replace(state, context=state.context.assume(*used)), definedness(rest))
        total = add(*[multiplier * fact.term for multiplier, fact in found.multiples])
        is_strict = state.context.shows(Fact(total, True))
        if not found.has_goal:
            learned = Fact(rest, is_strict)
            return again(state.have_as(learned, total).keeping((*state.facts, learned)))
        left = Fact(rest, state.goal.strict and not is_strict)

        def finish(inner: PartialProof) -> Proof:
            return self._having(inner, left).ring(total + rest).close()

        if samples.allow(rest):
            return finish(state)
        return state.split(-rest, again, finish) if left.strict else state.split(rest, finish, again)

    def _having(self, state: PartialProof, fact: Fact) -> PartialProof:
        if state.context.shows(fact):
            return state
        lemma = Sequent(state.facts, self.integers, fact)
        return state.use(lemma, self.prove(lemma))

    def _by_contradiction(self, state: PartialProof) -> Proof:
        """No value of the parameters is left: refute the newest fact from the others."""
        *others, last = state.facts
        if last in self.premises:
            return self._having(state, ABSURD).close()
        return self._having(state.keeping(others), last.opposite()).close()

    def _at_each_value(self, state: PartialProof, x: Term, values: list[fmpq], then: Branch) -> Proof:
        if len(values) > 1:
            return state.split(x - num((values[0] + values[1]) / 2), then, then)
        facts = Fact(x - num(values[0])), Fact(num(values[0]) - x)
        return then(self._having(self._having(state, facts[0]), facts[1]).keeping((*state.facts, *facts)))


def _label(state: PartialProof) -> tuple[Term, list[fmpq]] | None:
    """A variable that an equation such as y^2 = 1 leaves a few rational values, and those values."""
    for fact in state.facts:
        if len(fact.term.variables) == 1 and state.context.enclose(fact.term).hi == 0:
            (name,) = fact.term.variables
            known = state.context.enclose(var(name))
            roots = [state.form(root).term for root in solutions(state.form(fact.term), name, state.context)]
            if all(root.op == "num" for root in roots) and known.lo != known.hi:
                values = sorted({root.data for root in roots if known.lo <= root.data <= known.hi})
                return (var(name), values) if values else None
    return None


def _typical(samples: Samples, facts: Sequence[Fact]) -> Point:
    """A point of moderate size, away from edges and coincidences, where a linear program is not special."""
    slacks = [samples.values(fact.term) for fact in facts]

    def oddness(index: int) -> tuple[int, float]:
        values = [abs(float(x)) for x in samples.points[index].values()]
        special = [x for x in values if x in (0.5, 1, 2) or not _SMALL < x < _LARGE]
        tight = [column for column in slacks if not column[index] > _SMALL]
        return len(special) + len(tight) + len(values) - len(set(values)), extremity(samples.points[index])

    return samples.points[min(range(len(samples.points)), key=oddness)] if samples.points else {}
