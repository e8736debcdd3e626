"""Eliminating the unknowns in which a lemma is linear, with multipliers that depend on its other variables.

A linear program at one value of those parameters chooses the premises. Their multipliers are then solved for
exactly, and the scalar prover gets only the signs of the multipliers and of what is left over.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from symbounds.kernel.algebra import with_algebra
from symbounds.kernel.context import Context
from symbounds.kernel.fractions import Ratio
from symbounds.kernel.rules import Proof, definedness
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import Term, add, var
from symbounds.search.binders.simplex import support, weights
from symbounds.search.prove.partial_proof import ABSURD, PartialProof, Solver, Stuck
from symbounds.search.samples import Point, Samples, extremity

_MAX_ROUNDS = 7  # facts learned about the parameters, and cases on them, along one branch


class Falsified(Exception):
    """The lemma is false at a point."""


class _Row(NamedTuple):
    fact: Fact
    slopes: dict[str, Ratio]
    constant: Ratio


class Elimination:
    def __init__(
        self, lemma: Sequent, candidates: Sequence[str], solver: Solver, prove: Callable[[Sequent], Proof]
    ) -> None:
        """The unknowns are the first of the candidates in which the lemma is jointly linear."""
        self.lemma, self.solver, self.prove = lemma, solver, prove
        facts, context = [lemma.goal, *lemma.premises], Context(lemma.integers, lemma.premises)
        self.field, ratios = with_algebra(context, lambda a: (a.field, [a.of(f.term) for f in facts]))
        self.unknowns = self._linear(candidates, ratios)
        self.goal, *rows = [self._row(fact, ratio) for fact, ratio in zip(facts, ratios)]
        self.rows = [row for row in rows if row.slopes]
        self.premises = tuple([f for f in lemma.premises if f.term.variables.isdisjoint(self.unknowns)])
        self.parameters = (context.variables | lemma.goal.term.variables).difference(self.unknowns)
        self.used: dict[Fact, None] = {}

    def _linear(self, candidates: Sequence[str], ratios: list[Ratio]) -> dict[str, int]:
        slots = {atom: slot for slot, atom in self.field.atoms.items()}
        nested = frozenset().union(*[atom.variables for atom in slots if atom.op != "var"])
        products = [powers for ratio in ratios for powers in ratio.top.monoms() if sum(powers) > 1]
        bottoms = [ratio.bottom.degrees() for ratio in ratios]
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

    def proof(self) -> tuple[Sequent, Proof]:
        """The lemma with the premises that it needs, and its proof. Raises Falsified or Stuck."""
        context = Context(self.lemma.integers, self.premises)
        proof = self._solve(
            PartialProof(self.solver, context, self.premises, self.lemma.goal, 0), _MAX_ROUNDS
        )
        return self.lemma._replace(premises=(*self.premises, *self.used)), proof

    def _solve(self, state: PartialProof, rounds: int) -> Proof:
        """The state's facts are those about the parameters."""
        samples = self.solver.region(
            state.facts, self.lemma.integers & self.parameters, self.parameters
        ).samples
        if not samples.points and state.facts:
            return self._by_contradiction(state)
        if not rounds:
            raise Stuck

        def again(inner: PartialProof) -> Proof:
            return self._solve(inner, rounds - 1)

        at = Samples([min(samples.points, key=_oddness, default={})])
        rows, multipliers, rest, is_about_goal = self._combination(at)
        for multiplier in multipliers:
            if not samples.allow(multiplier):
                return state.split(multiplier, again, again)
        for multiplier in multipliers:
            state = self._having(state, Fact(multiplier))
        self.used |= dict.fromkeys([row.fact for row in rows])
        state = replace(state, context=state.context.assume(*[row.fact for row in rows]))
        total = add(*[m * row.fact.term for m, row in zip(multipliers, rows)])
        is_strict = state.context.shows(Fact(total, True))
        if not is_about_goal:
            learned = Fact(rest, is_strict)
            state = self._having(state, definedness(rest)).have_as(learned, total)
            return again(state.keeping((*state.facts, learned)))
        left = Fact(rest, state.goal.strict and not is_strict)
        if at.values(rest)[0] < 0:
            raise Falsified

        def finish(inner: PartialProof) -> Proof:
            inner = self._having(self._having(inner, left), definedness(self.field.term(self.goal.constant)))
            return inner.ring(total + rest).close()

        if samples.allow(rest):
            return finish(state)
        return state.split(-rest, again, finish) if left.strict else state.split(rest, finish, again)

    def _combination(self, at: Samples) -> tuple[list[_Row], list[Term], Term, bool]:
        """Rows and multipliers that leave the most of the goal at a point, or that rule the point out."""
        field = self.field

        def value(ratio: Ratio) -> float:
            exact = ratio.constant()
            found = float(at.values(field.term(ratio))[0] if exact is None else exact)
            if found - found:  # not finite
                raise Stuck
            return found if exact is not None or at.signs(field.term(ratio))[0] else 0.0

        target, *columns = [{k: value(r) for k, r in row.slopes.items()} for row in (self.goal, *self.rows)]
        costs = [value(row.constant) for row in self.rows]
        chosen = support(columns, target, costs)
        if chosen is not None:
            rows = [self.rows[j] for j in chosen]
            found = weights(field, [row.slopes for row in rows], self.goal.slopes)
            rest, side = self.goal.constant, -1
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
        return rows, [field.term(weight) for weight in found], field.term(rest), chosen is not None

    def _having(self, state: PartialProof, fact: Fact) -> PartialProof:
        if state.context.shows(fact):
            return state
        lemma = Sequent(state.facts, self.lemma.integers & self.parameters, fact)
        return state.use(lemma, self.prove(lemma))

    def _by_contradiction(self, state: PartialProof) -> Proof:
        """No value of the parameters is left: refute the newest fact from the others."""
        *others, last = state.facts
        if last in self.premises:
            return self._having(state, ABSURD).close()
        return self._having(state.keeping(others), last.opposite()).close()


def _oddness(point: Point) -> tuple[int, float]:
    """Least at a point of moderate size with no coincidences, where a linear program is typical."""
    values = [abs(float(x)) for x in point.values()]
    special = len([x for x in values if x in (0, 0.5, 1, 2) or not 0.01 < x < 100])
    return special + len(values) - len(set(values)), extremity(point)
