"""A proof under construction. Each step is tried on the kernel's own rule as it is taken."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Protocol, Self

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.functions.table import FUNCTIONS
from symbounds.kernel.rules import Bound, Equal, Have, Known, Proof, Ring, Split, Use
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ONE, Term, call, subterms
from symbounds.search.forms import Form
from symbounds.search.regions import Region

BOUND = Bound()
ABSURD = Fact(-ONE)


class Stuck(Exception):
    """This way does not lead to a proof within its budget."""


class Solver(Protocol):
    """What a partial proof asks of the prover."""

    def prove(self, state: PartialProof) -> Proof: ...
    def solve(self, sequent: Sequent, budget: int) -> Proof: ...
    def region(self, facts: tuple[Fact, ...], integers: frozenset[str], names: frozenset[str]) -> Region: ...


@dataclass(frozen=True)
class PartialProof:
    """The steps taken so far, and the goal that they leave open.

    A method named after a rule of the kernel takes that step, and returns a new partial proof.
    """

    solver: Solver
    context: Context
    facts: tuple[Fact, ...]  # the facts of the context that later goals should keep
    goal: Fact
    budget: int
    steps: tuple[Callable[[Proof], Proof], ...] = ()

    def close(self, proof: Proof = BOUND) -> Proof:
        """The whole proof, given one of the open goal: by default, interval arithmetic."""
        if proof is BOUND:
            list(proof.premises(self.context, self.goal))
        for step in reversed(self.steps):
            proof = step(proof)
        return proof

    def prove(self) -> Proof:
        return self.close(self.solver.prove(self.towards(self.goal)))

    def apart(self, lemma: Sequent) -> PartialProof:
        """A new proof, of the lemma from its own premises alone, with this budget."""
        context = Context(lemma.integers, lemma.premises)
        return PartialProof(self.solver, context, lemma.premises, lemma.goal, self.budget)

    def prove_apart(self, lemma: Sequent) -> Proof:
        return self.apart(lemma).prove()

    def towards(self, goal: Fact) -> Self:
        """A new proof, of another goal, from the same facts."""
        return replace(self, goal=goal, steps=())

    def keeping(self, facts: Iterable[Fact]) -> Self:
        """The same proof, with only these facts passed on to later goals."""
        return replace(self, facts=tuple(facts))

    def form(self, term: Term) -> Form:
        return Form(term, self.context)

    def region(self, relaxed: bool = False) -> Region:
        """Where the facts hold. If `relaxed`, integer variables take any real value."""
        names = self.goal.term.variables.union(*[fact.term.variables for fact in self.facts])
        return self.solver.region(
            self.facts, frozenset() if relaxed else self.context.integers & names, names
        )

    def _then(self, step: Callable[[Proof], Proof]) -> Self:
        """Take a step, and go on from its last premise."""
        *_, (context, goal, _) = step(BOUND).premises(self.context, self.goal)
        return replace(self, context=context, goal=goal, steps=(*self.steps, step))

    def have(self, fact: Fact, proof: Proof | None = None) -> Self:
        """Add a fact to the context, searching for its proof if none is given."""
        if proof is None and self.context.shows(fact):
            return self
        found = proof or self.towards(fact).prove()
        return self._then(lambda then: Have(fact, found, then))

    def have_as(self, fact: Fact, equal: Term) -> Self:
        """Have a fact whose term can be rewritten as one of plain sign."""
        state = self.defining(fact.term)
        return (
            state if state.context.shows(fact) else state.have(fact, state.towards(fact).ring(equal).close())
        )

    def ring(self, term: Term) -> Self:
        """Replace the goal by a term with the same normal form."""
        return (
            self if term is self.goal.term else self.defining(self.goal.term)._then(lambda p: Ring(term, p))
        )

    def equal(self, name: str, value: Term) -> Self:
        return self._then(lambda proof: Equal(name, value, proof))

    def known(self, term: Term) -> Self:
        after = self._then(lambda then: Known(term, then))
        return after.keeping(self.facts + after.context.facts[len(self.context.facts) :])

    def use(self, lemma: Sequent, proof: Proof | None, values: Mapping[str, Term] = {}) -> Self:
        state = self.defining(*values.values())
        for premise in lemma.premises:
            state = state.have(premise.at(values))
        return state._then(lambda then: Use(lemma, proof, tuple(sorted(values.items())), then))

    def split(self, term: Term, above: Callable[[Self], Proof], below: Callable[[Self], Proof]) -> Proof:
        """Prove the goal where term >= 0, and where term < 0."""
        state = self.defining(term)
        proofs = [
            branch(replace(state, context=state.context.assume(fact), facts=(*state.facts, fact), steps=()))
            for branch, fact in ((above, Fact(term)), (below, Fact(term).opposite()))
        ]
        return state.close(Split(term, *proofs))

    def cases(self, term: Term) -> Proof:
        """Split on the sign of the term, and search in both cases."""
        return self.split(term, PartialProof.prove, PartialProof.prove)

    def contradict(self, fact: Fact) -> Proof:
        """Close by proving the opposite of one of the facts from the others."""
        return self.keeping([other for other in self.facts if other != fact]).have(fact.opposite()).close()

    def defining(self, *terms: Term) -> Self:
        """Prove what the terms need in order to be defined."""
        state = self
        for part in subterms(*[term for term in terms if not self.context.defines(term)], bodies=False):
            if not state.context.defines(part):
                for condition in state._conditions(part):
                    state = (
                        state._have_nonzero(condition)
                        if condition.term.op == "abs"
                        else state.have(condition)
                    )
                if not state.context.defines(part):
                    raise Stuck
        return state

    def _conditions(self, term: Term) -> list[Fact]:
        """Facts that make the term defined. For a power, those that the samples suggest can be proved."""
        if term.op == "pow" and term.args[1].op != "num":
            base, exponent = term.args
            samples = self.towards(Fact(term)).region().samples
            natural = samples.allow(exponent)
            if self.context.is_integer(exponent):
                return [Fact(exponent)] if natural else [Fact(call("abs", base), True)]
            return [Fact(base), Fact(exponent)] if natural and samples.touches(base) else [Fact(base, True)]
        return [] if term.op in BINDERS else list(FUNCTIONS[term.op].domain(*term.args))

    def _have_nonzero(self, condition: Fact) -> Self:
        """Show that |u| > 0 from the sign of u, if the samples agree on one."""
        inner = condition.term.args[0]
        side = self.towards(condition).region().samples.sign(inner) if condition.strict else 0
        if not side or self.context.shows(condition):
            return self.have(condition)
        return self.have(Fact(inner if side > 0 else -inner, True))
