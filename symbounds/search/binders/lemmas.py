"""Results that the tactics rest on, about numbers or about any finite sum. Each is proved only once."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from typing import TypeVar

from symbounds.kernel.context import Context
from symbounds.kernel.lambdas import Lambda
from symbounds.kernel.limits import cached_property
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ZERO, Term, call, substitute, var
from symbounds.search.binders.proof import BinderProof, Method
from symbounds.search.prove.partial_proof import PartialProof, Stuck
from symbounds.search.prove.prover import Prover

State = TypeVar("State", bound=PartialProof)

I, FIRST, LAST = var("i"), var("m"), var("n")  # noqa: E741
_SCHEMA_BUDGET = 2  # of the steps that a schema's method leaves to the search


class Lemma:
    """A goal and its premises. A bare term says that it is >= 0."""

    def __init__(
        self,
        goal: Term | Fact,
        *premises: Term | Fact,
        by: Callable[[PartialProof], Proof] = PartialProof.prove,
    ) -> None:
        claim, *facts = [fact if isinstance(fact, Fact) else Fact(fact) for fact in (goal, *premises)]
        self.sequent, self._method = Sequent(tuple(facts), frozenset(), claim), by

    @cached_property
    def proof(self) -> Proof:
        prover, (premises, integers, goal) = Prover(), self.sequent
        for budget in count(3):
            before = prover.cutoffs
            with suppress(Stuck):
                return self._method(PartialProof(prover, Context(integers, premises), premises, goal, budget))
            if prover.cutoffs == before:
                break
        raise Stuck

    def at(self, **values: Term) -> Term:
        return substitute(self.sequent.goal.term, values)

    def use(self, state: State, **values: Term) -> State:
        """Add the lemma at these values, after proving its premises there."""
        state = state.defining(*values.values())
        for premise in self.sequent.premises:
            state = state.have(premise.at(values))
        return state.use(self.sequent, self.proof, values)

    def close(self, state: PartialProof, **values: Term) -> Proof:
        """Prove a goal that has the normal form of the lemma at these values."""
        return self.use(state, **values).ring(self.at(**values)).close()


def positive(term: Term) -> Fact:
    return Fact(term, True)


class Schema:
    """A lemma about unknown functions over the integers from m to n, which is used by replacing them."""

    def __init__(self, goal: Fact, *premises: Fact, by: Method) -> None:
        self.sequent = Sequent(premises, goal.term.variables & {FIRST.data, LAST.data}, goal)
        self._method = by
        self._proof: Proof | None = None

    def on(self, state: BinderProof, binder: Term, **values: Term) -> BinderProof:
        """Add the lemma for the binder's range, with its body for f."""
        function = Lambda((binder.data,), binder.args[0])
        return self.specialized(state, {"f": function}, m=binder.args[1], n=binder.args[2], **values)

    def specialized(
        self, state: BinderProof, functions: Mapping[str, Lambda] = {}, **values: Term
    ) -> BinderProof:
        if self._proof is None:
            premises, integers, goal = self.sequent
            start = BinderProof(
                state.solver.apart(), Context(integers, premises), premises, goal, _SCHEMA_BUDGET
            )
            self._proof = self._method(start)
        return state.specialize(self.sequent, self._proof, values, functions)


def f(point: Term = I) -> Term:
    """The unknown function of the schemas."""
    return Term("entry", (point,), "f")


def over(op: str, body: Term, first: Term = FIRST, last: Term = LAST) -> Term:
    return Term(op, (body, first, last), I.data)


def each(term: Term, strict: bool = False) -> Fact:
    """The term is >= 0 throughout the range."""
    return Fact(over("all_integers", call(">" if strict else ">=", term, ZERO)), True)
