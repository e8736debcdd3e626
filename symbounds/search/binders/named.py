"""Named results about finite sums and products. Each is proved once, and then specialised."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from symbounds.kernel.context import Context
from symbounds.kernel.lambdas import Lambda
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ZERO, Term, call, var
from symbounds.search.binders.proof import BinderProof

I, FIRST, LAST = var("i"), var("m"), var("n")  # noqa: E741
_BUDGET = 2  # of the steps that a lemma's method leaves to the search


def f(point: Term = I) -> Term:
    """The unknown function of the lemmas."""
    return Term("entry", (point,), "f")


def over(op: str, body: Term, first: Term = FIRST, last: Term = LAST) -> Term:
    return Term(op, (body, first, last), I.data)


def each(term: Term, strict: bool = False) -> Fact:
    """The term is >= 0 throughout the range."""
    return Fact(over("all_integers", call(">" if strict else ">=", term, ZERO)), True)


class Lemma(NamedTuple):
    premises: tuple[Fact, ...]
    goal: Fact
    method: Callable[[BinderProof], Proof]

    @property
    def sequent(self) -> Sequent:
        return Sequent(self.premises, self.goal.term.variables & {FIRST.data, LAST.data}, self.goal)

    def on(self, state: BinderProof, binder: Term, body: Term | None = None, **values: Term) -> BinderProof:
        """Add the lemma for the binder's range, with its body or the given one for f."""
        function = Lambda((binder.data,), body or binder.args[0])
        return self.at(state, {"f": function}, m=binder.args[1], n=binder.args[2], **values)

    def at(self, state: BinderProof, functions: Mapping[str, Lambda] = {}, **values: Term) -> BinderProof:
        sequent = self.sequent
        if self not in _proofs:
            context = Context(sequent.integers, sequent.premises)
            start = BinderProof(state.solver.apart(), context, sequent.premises, sequent.goal, _BUDGET)
            _proofs[self] = self.method(start)
        return state.specialize(sequent, _proofs[self], values, functions)


_proofs: dict[Lemma, Proof] = {}
