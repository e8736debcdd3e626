"""The formula gets worse on each side of a point, since its slope has the sign of a rising term.

The point is kept a plain variable within the lemmas, so that they stay small however long its formula is.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbounds.deriving.optimization.arguments import (
    Filler,
    any_of,
    as_sum,
    by_cases,
    by_factoring,
    by_lemma,
    by_slope,
    knowing,
    oriented,
)
from symbounds.deriving.optimization.objective import Objective, corners
from symbounds.deriving.optimization.roots import two_sides
from symbounds.deriving.tidying import has_general_power
from symbounds.kernel.limits import cached_property
from symbounds.kernel.rules import Proof, distance
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ONE, Term, call, fresh_name, mul, num, var
from symbounds.search.forms import Form, signed
from symbounds.search.prove.partial_proof import PartialProof, Stuck
from symbounds.search.prove.prover import DEAD_ENDS


class Unimodal:
    def __init__(self, objective: Objective) -> None:
        self.objective = objective.relaxed
        self.z = var(fresh_name(f"{objective.name}_0", objective.problem.variables))
        self._lemmas: dict[int, tuple[Sequent, Proof] | None] = {}

    @cached_property
    def limits(self) -> list[Fact]:
        """The facts about the variable, also cleared of fractions: 1 - b*x > 0 is how x < 1/b gets used."""
        objective, cleared = self.objective, []
        for fact in objective.limits:
            form = Form(fact.term, objective.problem.context)
            if form.term_of(form.ratio.bottom).variables and (
                side := objective.sign(form.term_of(form.ratio.bottom))
            ):
                cleared.append(Fact(signed(form.term_of(form.ratio.top), side), fact.strict))
        return [*objective.limits, *cleared]

    @cached_property
    def indicator(self) -> tuple[Term, Term]:
        """(h, w), with h rising and w >= 0, such that the formula worsens at the rate w*h."""
        objective = self.objective
        if corners(objective.formula, objective.name) or (slope := objective.slope()) is None:
            raise Stuck
        slope = signed(slope, objective.sense)
        if side := objective.sign(slope):
            return num(side), signed(slope, side)
        for term, weight in self._indicators(slope):
            side = objective.direction(term)
            if side and objective.seems(signed(weight, side)):
                return signed(term, side), signed(weight, side)
        raise Stuck

    def _indicators(self, slope: Term) -> Iterator[tuple[Term, Term]]:
        """Ways to write the slope as a product of two terms."""
        objective, name, problem = self.objective, self.objective.name, self.objective.problem
        scale, factors = Form(slope, problem.context).factors
        factor = mul(*[f**n if n != 1 else f for f, n in factors if not objective.sign(f**n)])
        rest = mul(num(scale), *[f**n for f, n in factors if objective.sign(f**n)])
        groups = Form(factor, problem.context).grouped(lambda atom: name in atom.variables)
        if has_general_power(factor) and (sides := two_sides(factor, name, problem)):
            # The normal form knows that x^a*x^b = x^(a + b) in logarithms, but not always outside them.
            yield call("exp", call("ln", sides[0]) - call("ln", sides[1])) - 1, rest * sides[1]
        yield from [(factor, rest), (slope, ONE)]
        yield from [(factor / moving, rest * moving) for moving, _ in groups if moving.variables]
        yield slope * objective.x, 1 / objective.x

    def beyond(self, state: PartialProof, point: Term, side: int) -> PartialProof:
        """With the variable known to be on that side of the point, have that it is no better there."""
        if side not in self._lemmas:
            self._lemmas[side] = None
            self._lemmas[side] = self._lemma(side)
        if (found := self._lemmas[side]) is None:
            raise Stuck
        if (root := self.objective.unclamped(point)) is not point:
            with suppress(*DEAD_ENDS):
                state = self._turned(state, point, root, side)
        return by_lemma(state, *found, {self.z.data: point}, by_cases)

    def _turned(self, state: PartialProof, point: Term, root: Term, side: int) -> PartialProof:
        """Have the sign of h at a point that was moved from its root into the range."""
        objective, z, name, h = self.objective, self.z, self.objective.name, self.indicator[0]
        domain = [*self.limits, Fact(objective.x, strict=True)]
        domain = [f for f in domain if all(objective.seems_to_hold(f.at({name: p})) for p in (root, point))]
        premises = (
            *objective.ambient.facts,
            *domain,
            *[f.at({name: z}) for f in domain],
            Fact(distance(name, z, side)),
        )
        lemma = Sequent(premises, objective.problem.integers, oriented(h, objective.at(z, h), side))
        from_z = partial(by_slope, name=name, anchor=z, side=side, limits=domain, rising=PartialProof.prove)
        values = {name: point, z.data: root}
        state = by_lemma(state, lemma, any_of(by_factoring, from_z)(Filler().start(lemma)), values, by_cases)
        turned, at_root = [Fact(signed(objective.at(p, h), side)) for p in (point, root)]
        state = state.have(at_root, by_factoring(state.towards(at_root)))
        return state.have(turned, as_sum(state.towards(turned), [lemma.goal.at(values).term, at_root.term]))

    def _lemma(self, side: int) -> tuple[Sequent, Proof]:
        objective, z, name = self.objective, self.z, self.objective.name
        h, weight = self.indicator
        at_z = [fact.at({name: z}) for fact in self.limits]
        turned = Fact(signed(objective.at(z, h), side))
        premises = (
            *dict.fromkeys((*objective.problem.facts, *self.limits)),
            *at_z,
            Fact(distance(name, z, side)),
            turned,
        )
        goal = objective.gap(objective.formula, objective.at(z))
        lemma = Sequent(premises, objective.problem.integers, goal)
        from_z = partial(by_slope, name=name, anchor=z, side=side, limits=self.limits)

        def rising(state: PartialProof) -> Proof:
            growth = oriented(h, objective.at(z, h), side)
            state = state.have(Fact(weight))
            if name in h.variables:
                ways = by_factoring, partial(from_z, rising=PartialProof.prove), PartialProof.prove
                state = state.have(growth, any_of(*ways)(state.towards(growth)))
            return state.ring(weight * (growth.term + turned.term)).close()

        state = Filler().start(lemma)
        return lemma, from_z(state.keeping(premises[:-1]), rising=rising)

    def optimal_at(self, state: PartialProof, point: Term) -> Proof:
        """Prove that the formula is nowhere better than at the point, which is known to be in the range."""
        objective, name = self.objective, self.objective.name

        for gap in (objective.x - point, point - objective.x):
            if objective.seems(gap):  # the point is an end
                state = state.have(Fact(gap))

        def on(side: int, inner: PartialProof) -> Proof:
            return inner.close() if inner.context.is_empty() else self.beyond(inner, point, side).close()

        def at_or_above(inner: PartialProof) -> Proof:
            """At an upper end the slope has the wrong sign, but there the variable is the point itself."""
            if objective.seems(objective.at(point, self.indicator[0])):
                return on(1, inner)
            return inner.split(
                point - objective.x, lambda same: same.equal(name, point).prove(), partial(on, 1)
            )

        return state.split(objective.x - point, at_or_above, partial(on, -1))

    def within(self, state: PartialProof, low: Term, high: Term) -> Proof:
        """Prove a bound that holds from `low` to `high`, between which the formula turns."""
        objective = self.objective

        def outside(end: Term, side: int, inner: PartialProof) -> Proof:
            if inner.context.is_empty():
                return inner.close()
            at_end = inner.goal.at({objective.name: end})
            inner = knowing(self.beyond(inner, end, side), at_end)
            return inner.close()

        def up_to_high(inner: PartialProof) -> Proof:
            return inner.split(objective.x - low, PartialProof.prove, partial(outside, low, -1))

        return state.split(high - objective.x, up_to_high, partial(outside, high, 1))
