"""Chernoff's method: Markov's inequality for exp(l*Z), with l chosen to suit the claimed bound."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from symbounds.kernel.binder_rules import kind_of
from symbounds.kernel.derivative import derivative
from symbounds.kernel.functions.row import exp, ln
from symbounds.kernel.ranges import with_body
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, facts_of
from symbounds.kernel.terms import ZERO, Term, add, mul, num, substitute, subterms, var
from symbounds.search.binders.closing import by_numbers
from symbounds.search.binders.expansion import linear_binders
from symbounds.search.binders.family import Family, indexes
from symbounds.search.binders.instances import at_points, quantifiers
from symbounds.search.binders.lemmas import Lemma, positive
from symbounds.search.binders.pointwise import affine, roots
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.events import Tail, tail_of
from symbounds.search.binders.tactics.markov import gaps
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS

u, v, w = map(var, "uvw")
_FROM_LOGARITHMS, _STRICTLY_FROM_LOGARITHMS = [
    Lemma(Fact(u - v * exp(-w), strict), positive(u), positive(v), Fact(ln(u) - ln(v) + w, strict))
    for strict in (False, True)
]
_RISING = Lemma(exp(u) * exp(-v) - 1, u - v)
_ORDERS = (">", ">=", "<", "<=")


class _Hypothesis(NamedTuple):
    """For every value of `name` in a range, a mean of an exponential is at most `limit`."""

    quantified: Term
    values: dict[str, Term]  # of its other names
    name: str
    mean: Term
    limit: Term


def by_chernoff(state: BinderProof) -> Iterator[Move]:
    tail = tail_of(state)
    if tail and tail.event.op in _ORDERS:
        hypotheses = list(_hypotheses(state))
        for hypothesis in hypotheses:
            yield Move(1, partial(_from_a_hypothesis, tail, hypothesis))
        is_plain = all(tail.probability.data not in b.variables for b in linear_binders(tail.event))
        if not hypotheses and is_plain and any(part.op == "exp" for part in subterms(tail.bound)):
            yield Move(2, partial(_from_scratch, tail))


def _hypotheses(state: BinderProof) -> Iterator[_Hypothesis]:
    seen = set[Term]()
    for quantified in [fact.term for fact in state.facts if kind_of(fact.term) == "quantifier"]:
        names, claim = quantifiers(quantified)
        means = [b for b in linear_binders(claim) if b.op == "mean" and b.args[0].op == "exp"]
        for values in indexes(quantified, state.goal.term) if len(means) == 1 else ():
            free, mean = [name for name in names if name not in values], substitute(means[0], values)
            if len(free) == 1 and free[0] in mean.variables and mean not in seen:
                seen.add(mean)
                values = {**values, free[0]: var(state.fresh(free[0], quantified))}
                gap, mean = facts_of(substitute(claim, values))[0].term, substitute(means[0], values)
                for limit in roots(state.context.assume(positive(mean)), gap, mean)[:1]:
                    yield _Hypothesis(quantified, values, values[free[0]].data, mean, limit)


def _from_a_hypothesis(tail: Tail, known: _Hypothesis, state: BinderProof) -> Proof:
    family = Family(state, tail.probability)
    (gap,), power = gaps(family.body(tail.probability)), family.body(known.mean).args[0]
    # On the edge of the event, the exponent is `level`.
    rate = family.normal(affine(family, power)[0] / affine(family, gap)[0])
    level = family.normal(power - rate * gap)
    if family.varies(level):
        raise Stuck

    def at(value: Term, state: BinderProof) -> Proof:
        put = {known.name: value}
        mean, limit, edge, scale = [substitute(term, put) for term in (known.mean, known.limit, level, rate)]
        points = [substitute(known.values[name], put) for name in quantifiers(known.quantified)[0]]
        state = state.within(-1).defining(value).evidently(Fact(scale)).within(state.budget)
        state = at_points(state, known.quantified, points).evidently(Fact(limit - mean))
        margin = substitute(state.form(ln(tail.bound) - ln(known.limit) + level).term, put)
        state = _with_markov(
            _with_margin(state, tail.bound, limit, edge, margin), tail.probability, mean, edge, scale
        )
        gaps = tail.bound - limit * exp(-edge), (limit - mean) * exp(-edge), state.facts[-1].term
        return state.ring(tail.scale * add(*gaps)).close()

    return _choosing(
        family.state, tail, _parameters(state, tail.bound, known.name, level, ln(known.limit)), at
    )


def _with_margin(state: BinderProof, bound: Term, limit: Term, edge: Term, margin: Term) -> BinderProof:
    """Add that bound >= limit * exp(-edge), by comparing logarithms."""
    state = state.evidently(positive(bound), positive(limit)).within(-1).defining(margin).within(state.budget)
    strict, logarithms = state.goal.strict, ln(bound) - ln(limit) + edge
    state = state.have(Fact(margin, strict), by_numbers(state.towards(Fact(margin, strict))))
    state = state.have_as(Fact(logarithms, strict), margin)
    lemma = _STRICTLY_FROM_LOGARITHMS if strict else _FROM_LOGARITHMS
    return lemma.use(state, u=bound, v=limit, w=edge)


def _choosing(
    state: BinderProof, tail: Tail, values: Iterator[Term], method: Callable[[Term, BinderProof], Proof]
) -> Proof:
    decay = state.form(-ln(tail.bound)).term
    for value in dict.fromkeys(values):
        with suppress(*DEAD_ENDS):
            return method(value, state)
        # A bound of 1 or more holds anyway. Leaving it out keeps the parameter away from 0.
        if not state.context.shows(positive(decay)):
            with suppress(*DEAD_ENDS):
                return state.split(-decay, by_numbers, partial(method, value))
    raise Stuck


def _parameters(state: BinderProof, bound: Term, name: str, level: Term, cumulant: Term) -> Iterator[Term]:
    """Where level - cumulant is stationary; or what would suit the bound if it were that maximum."""
    context, x = state.context, var(name)
    threshold, decay = state.form(derivative(level, name)[0]).term, state.form(-ln(bound)).term
    found: list[Term] = []
    with suppress(*DEAD_ENDS):
        found += roots(context, derivative(state.form(level - cumulant).term, name)[0], x)
    guesses = found if len(found) == 1 else []
    guesses += [2 * decay / threshold]  # exact for a quadratic, and Bernstein's choice
    for other in sorted((threshold.variables & decay.variables) - cumulant.variables):
        with suppress(*DEAD_ENDS):  # the maximum grows with the threshold at the rate of its maximiser
            guesses += [derivative(decay, other)[0] / derivative(threshold, other)[0]]
    for guess in [*guesses, *found]:
        with suppress(*DEAD_ENDS):
            if name not in guess.variables:
                scale, factors = state.form(guess).factors
                yield mul(num(scale), *[base if power == 1 else base**power for base, power in factors])


def _with_markov(state: BinderProof, probability: Term, mean: Term, edge: Term, scale: Term) -> BinderProof:
    """Add mean * exp(-edge) >= probability. The exponent less the edge is scale * the gap of the event."""

    def pointwise(inner: BinderProof) -> Proof:
        (weighted, opposed) = inner.goal.term.args
        power, event = weighted.args[1].args[0], opposed.args[1]
        (gap,) = gaps(event)

        def on(inner: BinderProof) -> Proof:
            inner = _RISING.use(inner.have_as(Fact(power - edge), scale * gap), u=power, v=edge)
            return inner.adding_up(_RISING.at(u=power, v=edge), 1 - event)

        return inner.split(gap, on, lambda off: off.ring(weighted).close())

    return state.termwise(((exp(-edge), mean), (num(-1), probability)), method=pointwise)


def _from_scratch(tail: Tail, state: BinderProof) -> Proof:
    """With no hypothesis on the generating function, the other tactics are asked to bound it."""
    family = Family(state, tail.probability)
    (gap,) = gaps(family.body(tail.probability))
    threshold = state.form(-family.value(gap)).term

    def at(value: Term, state: BinderProof) -> Proof:
        mean = with_body(tail.probability, exp(value * gaps(tail.event)[0]))
        state = state.evidently(Fact(value)).have(Fact(tail.bound - mean, state.goal.strict))
        state = _with_markov(state, tail.probability, mean, ZERO, value)
        return state.ring(tail.scale * (tail.bound - mean + state.facts[-1].term)).close()

    name = state.fresh("l")
    return _choosing(
        family.state, tail, _parameters(state, tail.bound, name, var(name) * threshold, ZERO), at
    )
