"""A proof under construction that can take the rules about binders, and keeps every fact that it finds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol, Self

from symbounds.kernel.binder_rules import Combination, General, Instance, Termwise
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.ranges import enter
from symbounds.kernel.rules import Obligation, Proof
from symbounds.kernel.statements import Fact, facts_of
from symbounds.kernel.terms import ZERO, Term, fresh_name, subterms
from symbounds.search.prove.partial_proof import BOUND, PartialProof, Solver, Stuck
from symbounds.search.prove.prover import Prover

Method = Callable[["BinderProof"], Proof]


class BinderSolver(Solver, Protocol):
    scalar: Prover
    cutoffs: int

    def define(self, state: BinderProof, part: Term) -> BinderProof: ...


class BinderProof(PartialProof):
    solver: BinderSolver

    def spending(self, cost: int) -> Self:
        return replace(self, budget=self.budget - cost)

    def within(self, budget: int) -> Self:
        return replace(self, budget=budget)

    def fresh(self, name: str, *terms: Term) -> str:
        return fresh_name(
            name, self.context.variables.union(*[t.variables for t in (self.goal.term, *terms)])
        )

    def _then(self, step: Callable[[Proof], Proof]) -> Self:
        after = super()._then(step)
        return after.keeping(after.context.facts)

    def at(self, obligation: Obligation) -> Self:
        """A new proof, of what a rule leaves open."""
        context, goal, _ = obligation
        return replace(self, context=context, facts=context.facts, goal=goal, steps=())

    def apply(self, rule: Callable[..., Proof], *methods: Method) -> Self:
        """Take a rule that adds facts. Its fields end in one proof for each method, and then the rest."""
        *sides, _ = rule(*[BOUND] * (len(methods) + 1)).premises(self.context, self.goal)
        proofs = [method(self.at(side)) for method, side in zip(methods, sides, strict=True)]
        return self._then(lambda then: rule(*proofs, then))

    def finish(self, rule: Callable[..., Proof], *methods: Method) -> Proof:
        """Close by a rule such as induction, whose fields end in one proof for each method."""
        sides = list(rule(*[BOUND] * len(methods)).premises(self.context, self.goal))
        return self.close(rule(*[method(self.at(side)) for method, side in zip(methods, sides, strict=True)]))

    def having(self, facts: Sequence[Fact]) -> Self:
        state = self
        for fact in facts:
            state = state.have(fact)
        return state

    def defining(self, *terms: Term) -> Self:
        state = self
        for part in subterms(*[term for term in terms if not self.context.defines(term)], bodies=False):
            if not state.context.defines(part):
                state = state.solver.define(state, part)  # type: ignore[assignment]
                if not state.context.defines(part):
                    raise Stuck
        return state

    def instance(self, binder: Term, point: Term) -> Self:
        """Enter a defined binder at a point, after showing that the point is in range."""
        state = self.defining(point).having(enter(binder, point)[1])
        return state.apply(lambda then: Instance(binder, point, then))

    def general(self, binder: Term, method: Method = PartialProof.prove) -> Self:
        """Prove a quantifier, or that a finite sum is defined, at a fresh point."""
        name = self.fresh(binder.data, binder)
        count = len(facts_of(binder.args[0])) if BINDERS[binder.op].kind == "quantifier" else 1
        return self.apply(lambda *proofs: General(binder, name, proofs[:-1], proofs[-1]), *[method] * count)

    def termwise(
        self,
        parts: Combination,
        constant: Term = ZERO,
        strict: bool = False,
        method: Method = PartialProof.prove,
    ) -> Self:
        """Add the fact that sum(c * binder) + constant * mass >= 0, from the same of the bodies."""
        terms = [constant, *[term for part in parts for term in part]]
        name = self.fresh(parts[0][1].data, *terms)
        return self.defining(*terms).apply(lambda *p: Termwise(parts, constant, strict, name, *p), method)
