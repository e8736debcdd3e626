"""Facts about a binder, derived once in a search: its turns are short, and may end at any point."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

from symbounds.kernel.context import Context
from symbounds.kernel.rules import Obligation, Proof, definedness
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import Term
from symbounds.search.binders.calculus.steps import numeric_facts, proof_of
from symbounds.search.binders.closing import atoms, once
from symbounds.search.binders.proof import BinderProof
from symbounds.search.prove.partial_proof import BOUND
from symbounds.search.prove.prover import Prover

Derivation = Callable[[BinderProof], tuple[BinderProof, Fact]]  # takes steps that add facts, and names one

_lemmas: WeakKeyDictionary[Prover, dict[object, tuple[Sequent, Proof]]] = WeakKeyDictionary()


def as_lemma(
    state: BinderProof, binder: Term, topic: object, derive: Derivation, *others: Term
) -> tuple[BinderProof, Fact]:
    """Have a fact about the binder, and none of those that lead to it. It is derived once in a search."""
    if atoms(*binder.args):
        inner, fact = once(state, (topic, binder, state.facts), lambda: derive(state.towards(state.goal)))
        return state.have(fact, proof_of(inner, fact)), fact
    premises = numeric_facts(state, binder, *others)
    integers = state.context.integers & binder.variables.union(*[fact.term.variables for fact in premises])
    key, found = (topic, binder, premises, integers), _lemmas.setdefault(state.solver.scalar, {})
    if key not in found:
        start = state.at(Obligation(Context(integers, premises), definedness(binder), BOUND))
        inner, fact = once(state, key, lambda: derive(start))
        found[key] = Sequent(premises, integers, fact), proof_of(inner, fact)
    lemma, proof = found[key]
    return state if lemma.goal in state.facts else state.use(lemma, proof), lemma.goal


def having(
    state: BinderProof, binder: Term, term: Term, derive: Callable[[BinderProof], BinderProof]
) -> BinderProof:
    """As `as_lemma`, for a term that is known beforehand and shown to be >= 0."""
    return as_lemma(state, binder, term, lambda start: (derive(start), Fact(term)), term)[0]
