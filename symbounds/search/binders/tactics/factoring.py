"""Means of products of independent variables."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.function_rules import Functions, mean
from symbounds.kernel.lambdas import Lambda
from symbounds.kernel.ranges import with_body
from symbounds.kernel.rules import Proof
from symbounds.kernel.sorts import REAL
from symbounds.kernel.terms import (
    ONE,
    Term,
    add,
    call,
    fresh_name,
    mul,
    subterms,
    var,
)
from symbounds.search.binders.closing import by_numbers, informative
from symbounds.search.binders.expansion import linear_binders
from symbounds.search.binders.independence import (
    balanced,
    dominated,
    groups,
    mean_of_product,
    product_rule,
    random_entries,
)
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move


def _means(state: BinderProof) -> list[Term]:
    found = subterms(state.goal.term, bodies=False) if groups(state) else ()
    return [part for part in found if part.op == "mean" and part.sort == REAL]


def _selectors(first: list[Term], second: list[Term]) -> Functions:
    """Selectors that are >= 0 on the first random variables, and < 0 on the second if those are others."""
    selectors = {}
    for entry in (*second, *first):
        names = tuple([fresh_name(f"i_{place}", entry.variables) for place in range(len(entry.args) - 1)])
        side = ONE if entry in first else -ONE
        if entry in first and any(other.data == entry.data for other in second):
            own = [other for other in first if other.data == entry.data]
            side = -mul(*[add(*[call("abs", var(n) - i) for n, i in zip(names, e.args[1:])]) for e in own])
        selectors[entry.data] = Lambda(names, side)
    return tuple(sorted(selectors.items()))


def products(state: BinderProof) -> Iterator[Move]:
    """Expand the goal's means into those of monomials, and factor those with independent parts."""
    for atom in _means(state):
        if atom.args[0].op == "prod":
            yield Move(1, partial(_over_a_range, atom))
    for product in subterms(state.goal.term, bodies=False):
        if (
            product.op == "prod"
            and product.args[0].op == "mean"
            and any(m.args[0].op == "exp" for m in _means(state))
        ):
            yield Move(1, partial(_as_one_mean, product))
    if any(
        _parts(state, product, atom.data) for atom in _means(state) for product, _ in _monomials(state, atom)
    ):
        yield Move(1, _expanded)


def _over_a_range(atom: Term, state: BinderProof) -> Proof:
    return by_numbers(mean_of_product(state, atom.args[0], atom.data))


def _as_one_mean(product: Term, state: BinderProof) -> Proof:
    factor = product.args[0]
    span = with_body(product, factor.args[0])
    state = mean_of_product(state, span, factor.data)
    return state.rewriting(product, mean(span, factor.data)).within(max(state.budget, 1)).prove()


def _monomials(state: BinderProof, atom: Term) -> list[tuple[Term, Term]]:
    """The body as products of random atoms, each with its coefficient."""
    form = state.form(atom.args[0])
    bottom = form.term_of(form.ratio.bottom)
    if atom.data in bottom.variables:
        return []
    return [
        (p, c if bottom is ONE else c / bottom) for p, c in form.grouped(lambda a: atom.data in a.variables)
    ]


def _parts(state: BinderProof, product: Term, outcome: str) -> tuple[Term, Term, Term] | None:
    """The product as two that have no random variable in common, with the group that holds them all."""
    first, *others = product.args if product.op in ("mul", "dot") else (product,)
    reads = {factor: set(random_entries(factor, outcome)) for factor in (first, *others)}
    left = [first, *[factor for factor in others if reads[factor] & reads[first]]]
    right = [factor for factor in others if factor not in left]
    names = {entry.data for entries in reads.values() for entry in entries}
    group = next((g for g in groups(state) if names <= {family.data for family in g.args}), None)
    return (mul(*left), mul(*right), group) if right and group else None


def _with_mean(state: BinderProof, product: Term, outcome: str) -> BinderProof:
    parts = _parts(state, product, outcome)
    if parts is None:
        return state.defining(mean(product, outcome))
    left, right, group = parts
    state = _with_mean(state.defining(mean(left, outcome)), right, outcome)
    selectors = _selectors(random_entries(left, outcome), random_entries(right, outcome))
    state, together = product_rule(state, mean(left, outcome), mean(right, outcome), group, selectors)
    state = dominated(state, mean(product, outcome), ((ONE, together),))
    return balanced(state, ((ONE, together), (-ONE, mean(product, outcome))))[0]


def _expanded(state: BinderProof) -> Proof:
    stated = [b for b in linear_binders(*[fact.term for fact in informative(state)]) if b.op == "mean"]
    for atom in dict.fromkeys([*_means(state), *[b for b in stated if b.args[0].op == "pow"]]):
        monomials = _monomials(state, atom)
        for product, _ in monomials:
            state = state if product is ONE else _with_mean(state, product, atom.data)
        parts = [(c, mean(product, atom.data)) for product, c in monomials if product is not ONE]
        if monomials and parts != [(ONE, atom)]:
            constant = add(*[c for product, c in monomials if product is ONE])
            state = balanced(state, (*parts, (-ONE, atom)), constant)[0]
    return by_numbers(state)
