"""A proof under construction that can take the rules about binders, and keeps every fact that it finds."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol, Self

from symbounds.kernel.binder_rules import Combination, General, Instance, Supremum, Termwise
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.calculus_rules import Cut, Shift
from symbounds.kernel.context import Context
from symbounds.kernel.function_rules import Congruence, Specialize
from symbounds.kernel.lambdas import Lambda
from symbounds.kernel.ranges import ends, enter
from symbounds.kernel.rules import Have, Obligation, Proof
from symbounds.kernel.sorts import marked, sort_of_name
from symbounds.kernel.statements import Fact, Sequent, facts_of
from symbounds.kernel.terms import ZERO, Term, add, fresh_name, renamed, substitute, subterms, var
from symbounds.search import forms
from symbounds.search.prove.partial_proof import BOUND, PartialProof, Solver, Stuck
from symbounds.search.prove.prover import Prover

Method = Callable[["BinderProof"], Proof]

_UNKNOWN = frozenset(("entry", "dot", "norm", *BINDERS))


class BinderSolver(Solver, Protocol):
    scalar: Prover
    cutoffs: int
    lemmas: dict[Sequent, Proof]

    def define(self, state: BinderProof, part: Term) -> BinderProof: ...
    def apart(self) -> BinderSolver: ...


@dataclass(frozen=True)
class BinderProof(PartialProof):
    solver: BinderSolver
    hypothesis: Term = ZERO  # of the innermost induction whose step this is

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
        return after.keeping(self._carried(after.context))

    def _carried(self, context: Context) -> tuple[Fact, ...]:
        """The facts of a later context, less those that were set aside."""
        count = len(self.context.facts)
        return (
            self.facts + context.facts[count:]
            if context.facts[:count] == self.context.facts
            else context.facts
        )

    def at(self, obligation: Obligation) -> Self:
        """A new proof, of what a rule leaves open."""
        context, goal, _ = obligation
        return replace(self, context=context, facts=self._carried(context), goal=goal, steps=())

    def at_context(self, context: Context) -> Self:
        return self.at(Obligation(context, self.goal, BOUND))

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

    def supremum(
        self, binder: Term, bound: Term, strict: bool = False, method: Method = PartialProof.prove
    ) -> Self:
        """Add the fact that a supremum is at most the bound, from the same of its body."""
        name = self.fresh(binder.data, binder, bound)
        return self.defining(bound).apply(lambda *p: Supremum(binder, bound, strict, name, *p), method)

    def cut(self, binder: Term, at: Term) -> Self:
        """Add that a binder is made of its two `pieces`, after showing that the point is in range."""
        low, high = ends(binder)
        last = at + 1 if BINDERS[binder.op].integer else at
        between = ([] if low is None else [Fact(last - low)]) + ([] if high is None else [Fact(high - at)])
        return self.defining(at).evidently(*between).apply(lambda then: Cut(binder, at, then))

    def shift(self, binder: Term, scale: Term, offset: Term) -> Self:
        return self.apply(lambda then: Shift(binder, scale, offset, then))

    def evidently(self, *facts: Fact) -> Self:
        """Have facts that need no tactic."""
        return self.within(-1).having(facts).within(self.budget)

    def by_lemma(self, fact: Fact, method: Method = PartialProof.prove) -> Self:
        """Have a fact that follows from the facts about numbers alone. A small context is much quicker."""
        plain = [f for f in dict.fromkeys(self.context.facts) if not forms.has(f.term, _UNKNOWN)]
        lemma = Sequent(tuple(plain), self.context.integers, fact)
        if lemma not in self.solver.lemmas:
            start = self.at_context(Context(lemma.integers, lemma.premises)).towards(fact)
            self.solver.lemmas[lemma] = method(start)
        return self.use(lemma, self.solver.lemmas[lemma])

    def suffices(self, fact: Fact, method: Method) -> Self:
        """Go on to another goal. The method proves the present one from it."""
        rest = method(replace(self, steps=())._then(lambda then: Have(fact, BOUND, then)).towards(self.goal))
        return replace(self, goal=fact, steps=(*self.steps, lambda proof: Have(fact, proof, rest)))

    def adding_up(self, *terms: Term) -> Proof:
        """Close a goal that has the normal form of this sum of terms, each of plain sign."""
        return self.ring(add(*terms)).close()

    def rewriting(self, old: Term, new: Term) -> Self:
        """Replace a part of the goal, outside the bodies of binders, by one that is shown to be equal."""
        name, before = self.fresh(marked("x", old.sort), old, new), self.goal.term
        pattern = forms.replace(before, {old: var(name)})
        if name not in pattern.variables:
            return self
        after = substitute(pattern, {name: new})

        def from_after(state: BinderProof) -> Proof:
            state = state.apply(lambda then: Congruence(pattern, name, old, new, then))
            return state.adding_up(after, before - after)

        return self.defining(before).suffices(Fact(after, self.goal.strict), from_after)

    def specialize(
        self, lemma: Sequent, proof: Proof, values: Mapping[str, Term], functions: Mapping[str, Lambda]
    ) -> Self:
        """Use a lemma about unknown functions, after proving its premises for these."""
        rule = partial(Specialize, lemma, proof, tuple(values.items()), tuple(functions.items()))
        state = self.defining(*values.values()).having([rule(BOUND).instance(p) for p in lemma.premises])
        conclusion = rule(BOUND).instance(lemma.goal)
        state = state.defining(conclusion.term).apply(rule)
        # The lemma's names for bound variables give way to those of the goal.
        own = {_unnamed(p): p for p in subterms(self.goal.term, bodies=False) if p.op in BINDERS}
        theirs = [p for p in subterms(conclusion.term, bodies=False) if p.op in BINDERS]
        term = forms.replace(conclusion.term, {p: own.get(_unnamed(p), p) for p in theirs})
        return state.have_as(Fact(term, conclusion.strict), conclusion.term)


def _unnamed(binder: Term) -> Term:
    return renamed(binder, marked("?", sort_of_name(binder.data)))  # no user's variable has this name
