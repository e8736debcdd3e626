"""Means of products of independent variables, and variances of their sums."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.calculus_rules import Swap
from symbounds.kernel.function_rules import Functions, mean
from symbounds.kernel.lambdas import Lambda
from symbounds.kernel.ranges import with_body
from symbounds.kernel.rules import Proof, equation
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import (
    ONE,
    ZERO,
    Term,
    add,
    call,
    fresh_name,
    mul,
    renamed,
    substitute,
    subterms,
    var,
)
from symbounds.search.binders.closing import by_numbers
from symbounds.search.binders.cumulants import affine, centre_of, premises
from symbounds.search.binders.independence import (
    balanced,
    dominated,
    groups,
    mean_of_product,
    member,
    newest,
    product_rule,
    random_entries,
    second_moment_of_sum,
)
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.forms import replace


def _means(state: BinderProof) -> list[Term]:
    found = subterms(state.goal.term, bodies=False) if groups(state) else ()
    return [part for part in found if part.op == "mean"]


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
    if any(
        _parts(state, product, atom.data) for atom in _means(state) for product, _ in _monomials(state, atom)
    ):
        yield Move(1, _expanded)


def _over_a_range(atom: Term, state: BinderProof) -> Proof:
    return by_numbers(mean_of_product(state, atom.args[0], atom.data))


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
    first, *others = product.args if product.op == "mul" else (product,)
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
    for atom in _means(state):
        monomials = _monomials(state, atom)
        for product, _ in monomials:
            state = state if product is ONE else _with_mean(state, product, atom.data)
        parts = [(c, mean(product, atom.data)) for product, c in monomials if product is not ONE]
        if monomials and parts != [(ONE, atom)]:
            constant = add(*[c for product, c in monomials if product is ONE])
            state = balanced(state, (*parts, (-ONE, atom)), constant)[0]
    return by_numbers(state)


def variance_of_a_sum(state: BinderProof) -> Iterator[Move]:
    """The goal has the mean square of a*S + b, for a sum S."""
    for atom in _means(state):
        if atom.args[0].op == "pow" and atom.args[0].args[1].data == 2:
            form = state.form(atom.args[0].args[0])
            random = [part for part in form.slots if atom.data in part.variables]
            if len(random) == 1 and random[0].op == "sum" and (line := affine(form, random[0])):
                yield Move(1, partial(_by_orthogonality, atom, random[0], *line))


def _inside_a_variance(squares: Term, outside: BinderProof, state: BinderProof) -> Proof:
    index = newest(state, outside)
    variance = member(squares, index)
    return state.instance(squares, index).instance(variance, var(state.fresh(variance.data))).close()


def _by_orthogonality(atom: Term, span: Term, scale: Term, offset: Term, state: BinderProof) -> Proof:
    """a*S + b is a times the sum of the terms' deviations from their means, whose cross terms vanish."""
    outcome, span = atom.data, renamed(span, state.fresh(span.data, span))
    is_centred = centre_of(state, span.args[0], outcome) is ZERO
    means = with_body(span, ZERO if is_centred else mean(span.args[0], outcome))
    deviations = span if is_centred else with_body(span, span.args[0] - means.args[0])
    squares = with_body(span, mean(deviations.args[0] ** 2, outcome))
    each = call("=", mean(deviations.args[0], outcome), ZERO)
    centred, bias = Term("all_integers", (each, *span.args[1:]), span.data), scale * means + offset
    for condition in [fact.term for fact in premises(state, span.args[0], outcome) if fact.term.op == "all"]:
        state = state.general(Term("all_integers", (condition, *span.args[1:]), span.data))
    if not is_centred:  # a variance that is defined has its mean inside it
        state = state.defining(squares).general(means, partial(_inside_a_variance, squares, state))
    state = state.defining(means)
    if not is_centred:
        state = state.apply(partial(Swap, means, span.data, None))
        for other in [part for part in subterms(offset, bodies=False) if part.op == "mean"]:
            state = balanced(state, ((scale, mean(span, outcome)), (-ONE, other)))[0]
    for fact in equation(bias, ZERO):
        state = state.have(fact, by_numbers(state.towards(fact)))
    state = second_moment_of_sum(state.general(centred), deviations, outcome, centred)

    def same_square(inner: BinderProof) -> Proof:
        point = newest(inner, state)
        own, moved, base = [substitute(t, {outcome: point}) for t in (span, deviations, atom.args[0].args[0])]
        inner, zero = balanced(inner, ((ONE, moved), (-ONE, own), (ONE, means)))
        difference = (scale * zero - bias) * (scale * moved + base)
        return inner.ring(
            difference if inner.form(inner.goal.term - difference).term is ZERO else -difference
        ).close()

    parts = (scale**2, mean(deviations**2, outcome)), (-ONE, atom)
    state, zero = balanced(state, parts, method=same_square)
    rest = Fact(replace(state.goal.term, {atom: scale**2 * squares}), state.goal.strict)
    return by_numbers(state.have(rest))
