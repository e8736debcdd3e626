"""Finite products: as sums of logarithms, and by the inequality of the means."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbounds.kernel.functions.row import exp, ln
from symbounds.kernel.rules import Proof, equation
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, subterms
from symbounds.search.binders import products
from symbounds.search.binders.closing import by_numbers, informative
from symbounds.search.binders.expansion import linear_binders
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.reindexing import related
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.prove.prover import DEAD_ENDS


def _products(term: Term) -> list[Term]:
    return [part for part in subterms(term, bodies=False) if part.op == "prod"]


def by_the_means(state: BinderProof) -> Iterator[Move]:
    """The goal has a power of the mean, or a root of the product."""
    powers = [p.args[1] for p in subterms(state.goal.term, bodies=False) if p.op == "pow"]
    for product in _products(state.goal.term):
        has_sums = linear_binders(state.goal.term, *[fact.term for fact in informative(state)])
        if has_sums and any(power.variables & product.args[2].variables for power in powers):
            yield Move(1, partial(_below_the_mean, product))


def _below_the_mean(product: Term, state: BinderProof) -> Proof:
    has_root = any(p.op == "pow" and p.args[0] is product for p in subterms(state.goal.term))
    state = (products.MEANS_BY_ROOT if has_root else products.MEANS).on(state, product)
    with suppress(*DEAD_ENDS):
        return state.adding_up(state.facts[-1].term)
    facts = [fact.term for fact in informative(state)]
    state = related(state, linear_binders(state.goal.term, *facts))
    if not has_root:
        state = _to_a_larger_mean(state, product)
    return by_numbers(state)


def _to_a_larger_mean(state: BinderProof, product: Term) -> BinderProof:
    """With x^n in the goal, the product is at most that if the mean is at most x."""
    for power in subterms(state.goal.term, bodies=False):
        if power.op == "pow" and power.args[1].variables & product.args[2].variables:
            with suppress(*DEAD_ENDS):
                return products.BELOW_A_POWER.on(state, product, x=power.args[0])
    return state


def of_exponentials(state: BinderProof) -> Iterator[Move]:
    if found := [product for product in _products(state.goal.term) if product.args[0].op == "exp"]:
        yield Move(0, partial(_exponential, found))


def by_logarithms(state: BinderProof) -> Iterator[Move]:
    found = _products(state.goal.term)
    if found and all(state.context.shows(Fact(product, True)) for product in found):
        yield Move(1, partial(_exponential, found))


def _exponential(found: list[Term], state: BinderProof) -> Proof:
    for product in found:
        value = exp(Term("sum", (ln(product.args[0]), *product.args[1:]), product.data))
        for lemma, fact in zip(products.LOGARITHM, equation(product, value), strict=True):
            state = lemma.on(state.defining(value), product)
            state = state.have_as(fact, state.facts[-1].term)
        state = state.rewriting(product, value)
    return state.prove()
