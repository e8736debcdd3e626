"""Showing that a term is defined, given that its arguments are."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from symbounds.kernel.binder_rules import Dominate, Exists
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.functions.table import FUNCTIONS
from symbounds.kernel.intervals import is_finite as is_number
from symbounds.kernel.ranges import enter, is_finite, order, with_body
from symbounds.kernel.rules import definedness, size
from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, call, mul, num, subterms, var
from symbounds.search.binders.calculus.convergence import converges
from symbounds.search.binders.domination import dominated
from symbounds.search.binders.expansion import linear_binders
from symbounds.search.binders.family import random_variables, retargeted, with_moments
from symbounds.search.binders.instances import matches, quantifiers
from symbounds.search.binders.peaks import bounded_above
from symbounds.search.binders.proof import BinderProof
from symbounds.search.forms import signed
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS


def define(state: BinderProof, part: Term) -> BinderProof:
    if part.op == "inv" and part.args[0].op == "add":
        with suppress(*DEAD_ENDS):
            return _by_factors(state, part.args[0])
    if part.op not in BINDERS:
        for conditions in _sufficient(state, part):
            with suppress(*DEAD_ENDS):
                return state.having(conditions)
        raise Stuck
    state = state.having(order(part))
    if state.context.defines(part):
        return state
    if BINDERS[part.op].kind == "quantifier" or is_finite(part):
        return state.general(part)
    for method in CONVERGENCE:
        with suppress(*DEAD_ENDS):
            after = method(state, part)
            return after if after.context.defines(part) else under_another_name(after, part)
    raise Stuck


def _by_factors(state: BinderProof, term: Term) -> BinderProof:
    """The normal form multiplies a denominator out, and so hides its sign."""
    scale, factors = state.form(term).factors
    product = mul(num(scale), *[factor**power for factor, power in factors])
    side = state.context.enclose(product).sign(strict=True)
    if not side:
        raise Stuck
    return state.have_as(Fact(signed(term, side), True), signed(product, side))


def _sufficient(state: BinderProof, part: Term) -> Iterator[list[Fact]]:
    """Lists of facts, each of which puts the arguments in the function's domain."""
    if part.op == "pow" and part.args[1].op != "num":
        base, exponent = part.args
        if state.context.is_integer(exponent):
            yield from ([Fact(exponent)], [Fact(base, True)], [Fact(call("abs", base), True)])
        else:
            yield from ([Fact(base, True)], [Fact(base), Fact(exponent)])
        return
    conditions = list(FUNCTIONS[part.op].domain(*part.args))
    if len(conditions) == 1 and conditions[0].term.op == "abs":
        yield from ([Fact(side, True)] for side in (conditions[0].term.args[0], -conditions[0].term.args[0]))
    yield conditions


def under_another_name(state: BinderProof, binder: Term) -> BinderProof:
    """A fact has the same binder but for the names that it binds."""
    for other in linear_binders(*[fact.term for fact in state.facts]):
        if other.op == binder.op and other.size == binder.size and matches(other, binder, (), {}):
            rule = partial(Dominate, binder, ((ONE, other),), ZERO, state.fresh(binder.data, binder))
            return state.apply(rule, BinderProof.adding_up)
    raise Stuck


def bounded(state: BinderProof, binder: Term) -> BinderProof:
    """A mean, or an integral over a finite range, of a body that interval arithmetic bounds."""
    inner, body = state.context.inside(binder)
    bound, name = inner.enclose(size(body)).hi, state.fresh(binder.data, binder)
    if not is_number(bound):
        raise Stuck
    return state.apply(lambda *proofs: Dominate(binder, (), num(bound), name, *proofs), BinderProof.prove)


def within_a_mean(state: BinderProof, binder: Term) -> BinderProof:
    """It stands in the body of a mean that a fact has, as E[X] does in Var(X)."""
    if binder.op != "mean":
        raise Stuck
    known = with_moments(state.towards(definedness(binder)))
    for outer in linear_binders(*[fact.term for fact in known.facts]):
        for inner in linear_binders(outer.args[0]) if outer.op == "mean" else ():
            if (
                inner.size == binder.size
                and outer.data not in inner.variables
                and matches(inner, binder, (), {})
            ):
                entered = retargeted(known, definedness(inner)).instance(outer, var(known.fresh(outer.data)))
                return state.have(entered.goal, entered.close())
    raise Stuck


def by_its_length(state: BinderProof, binder: Term) -> BinderProof:
    if binder.sort != VECTOR:
        raise Stuck
    lengths = with_body(binder, size(binder.args[0]))
    rule = partial(Dominate, binder, ((ONE, lengths),), ZERO, state.fresh(binder.data, binder))
    return state.defining(lengths).apply(rule, BinderProof.adding_up)


def among_terms(state: BinderProof, binder: Term) -> BinderProof:
    """It stands in a term of a sum that a fact has, and so is defined."""
    for total in subterms(*[fact.term for fact in state.facts], bodies=False):
        if total.op in ("sum", "prod", "series"):
            for part in subterms(total.args[0], bodies=False):
                for values in matches(part, binder, [total.data], {}) if part.op == binder.op else ():
                    with suppress(*DEAD_ENDS, KeyError):
                        return state.within(-1).instance(total, values[total.data]).within(state.budget)
    raise Stuck


def beside_terms(state: BinderProof, binder: Term) -> BinderProof:
    """It is dominated by the means in one term of a defined sum."""
    indexes = [var(name) for name in sorted(binder.variables & state.context.integers)]
    own, before = {part.data for part in random_variables(binder)}, state.facts
    for total in linear_binders(*[fact.term for fact in state.facts]) if binder.op == "mean" else ():
        means = [inner for inner in linear_binders(total.args[0]) if inner.op == "mean"]
        if total.op == "sum" and any(part.data in own for mean in means for part in random_variables(mean)):
            for index in indexes:
                if all(map(state.context.shows, enter(total, index)[1])):
                    state = state.instance(total, index)
    if state.facts == before:
        raise Stuck
    return dominated(state, binder)


def assumed(state: BinderProof, binder: Term) -> BinderProof:
    """The last resort: the statement takes for granted that the binder exists."""
    for fact in state.facts:
        names, claim = quantifiers(fact.term)
        for values in matches(claim.args[0], binder, names, {}) if claim.op == "exists" else ():
            with suppress(*DEAD_ENDS):
                return _by_existence(state, fact.term, [values.get(name, var(name)) for name in names])
    raise Stuck


def _by_existence(state: BinderProof, claim: Term, points: list[Term]) -> BinderProof:
    for point in points:
        state = state.instance(claim, point)
        claim = state.facts[-1].term
    name = state.fresh(claim.args[0].data, claim)
    return state.apply(lambda *proofs: Exists(claim, name, *proofs), BinderProof.prove)


# The ways to show that a series, an integral, a mean or a supremum is finite, in order.
CONVERGENCE: list[Callable[[BinderProof, Term], BinderProof]] = [
    under_another_name,
    among_terms,
    within_a_mean,
    bounded,
    converges,
    dominated,
    beside_terms,
    by_its_length,
    bounded_above,
    assumed,
]
