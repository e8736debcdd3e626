"""Proofs by induction whose step sees the last term of each sum apart."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symbounds.kernel.algebra import with_algebra
from symbounds.kernel.binder_rules import kind_of
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.ranges import is_finite, with_ends
from symbounds.kernel.rules import Induction, Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ZERO, Term, call, substitute, subterms, var
from symbounds.search.binders.closing import by_numbers
from symbounds.search.binders.expansion import simplified
from symbounds.search.binders.proof import BinderProof, Method
from symbounds.search.forms import has
from symbounds.search.prove.prover import DEAD_ENDS

_OPAQUE = frozenset(("entry", *BINDERS))
_EXTRA_EFFORT = 2  # for a step about numbers alone


def onward(state: BinderProof) -> Proof:
    """A step. If the sums cancel against the hypothesis, it is enough that the claim does not fall."""
    with suppress(*DEAD_ENDS):
        gain = simplified(state.context, state.goal.term - state.hypothesis)
        if has(state.goal.term, _OPAQUE) and not has(gain, _OPAQUE):
            state = state.by_lemma(Fact(gain), lambda lemma: by_numbers(lemma.spending(-_EXTRA_EFFORT)))
            return state.adding_up(state.hypothesis, gain)
    return state.prove()


def by_induction(
    state: BinderProof,
    name: str,
    anchor: Term,
    step: Method = onward,
    base: Method = BinderProof.prove,
    peel: bool = True,
) -> Proof:
    claim, state = state.goal.term, state.evidently(Fact(var(name) - anchor))

    def in_the_step(inner: BinderProof) -> Proof:
        former = inner.context.variables - state.context.variables
        facts = [fact for fact in inner.facts if not _is_stale(fact.term, former)]
        inner = replace(inner, hypothesis=claim).keeping(facts)
        return step(_peeled(inner, claim, name) if peel else inner)

    return state.finish(partial(Induction, name, anchor, 1), base, in_the_step)


def _is_stale(term: Term, former: frozenset[str]) -> bool:
    """Whether a fact is about unknown values or sums at the variable's former value."""
    values = [p for p in subterms(term, bodies=False) if p.op == "entry" or p.op in BINDERS]
    return kind_of(term) != "quantifier" and any(value.variables & former for value in values)


def _peeled(state: BinderProof, claim: Term, name: str) -> BinderProof:
    growing = [p for p in subterms(claim, bodies=False) if p.op in BINDERS and is_finite(p)]
    later = [(substitute(p, {name: var(name) + 1}), p.args[2]) for p in growing]
    shorter = [with_ends(binder, binder.args[1], end) for binder, end in later]
    if not shorter:
        return state
    terms = [claim, *shorter, state.goal.term]
    peeled = with_algebra(state.context, lambda algebra: [algebra.normal(term) for term in terms])[-1]
    return state.ring(simplified(state.context, peeled))


def up_to(
    state: BinderProof,
    claim: Callable[[Term], Term],
    low: Term,
    high: Term,
    step: Method = onward,
    base: Method = BinderProof.prove,
) -> BinderProof:
    """Add that claim(high) >= 0, by induction on a new variable, while all others stay fixed."""
    fact = Fact(claim(high))
    method = partial(_throughout, claim, low, high, step, base)
    if any(part.op == "entry" for part in subterms(fact.term)):
        return state.have(fact, method(state.towards(fact)))
    return state.by_lemma(fact, method)


def _throughout(
    claim: Callable[[Term], Term], low: Term, high: Term, step: Method, base: Method, state: BinderProof
) -> Proof:
    name = state.fresh("m", claim(low), high)
    throughout = Term("all_integers", (call(">=", claim(var(name)), ZERO), low, high), name)

    def below_the_end(inner: BinderProof) -> Proof:
        return step(inner.evidently(Fact(high - (var(name) + 1))))

    method = partial(by_induction, name=name, anchor=low, step=below_the_end, base=base)
    state = state.general(throughout, method).instance(throughout, high)
    return state.adding_up(state.facts[-1].term)
