"""Probabilities of compound events: complements, unions, and a bound shared among several."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations
from typing import NamedTuple

from symbounds.kernel.binder_rules import Combination, Termwise, combined
from symbounds.kernel.calculus_rules import Swap, swapped
from symbounds.kernel.ranges import enter, is_finite, with_body
from symbounds.kernel.rules import Proof
from symbounds.kernel.signatures import COMPARISONS
from symbounds.kernel.statements import Fact, facts_of
from symbounds.kernel.terms import ONE, ZERO, Term, add, call, num, renamed, var
from symbounds.search.binders.expansion import linear_binders
from symbounds.search.binders.independence import groups, newest
from symbounds.search.binders.pointwise import slope
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.signs import at_least_a_term
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.forms import negated, quotient, replace, summands

_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "=", "and": "or", "or": "and"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_MAX_SHARES = 3


class Tail(NamedTuple):
    """A goal that is scale * (bound - probability), with scale > 0."""

    probability: Term
    bound: Term
    scale: Term

    @property
    def event(self) -> Term:
        return self.probability.args[0]


def probabilities(*terms: Term) -> list[Term]:
    return [b for b in linear_binders(*terms) if b.op == "mean" and b.args[0].op in _OPPOSITES]


def _weights(state: BinderProof) -> tuple[dict[Term, Term], Term]:
    """The goal's probabilities with their coefficients, and the rest; or none if it is not linear in them."""
    goal, found = state.goal.term, probabilities(state.goal.term)
    weights = {p: state.form(slope(state.context, goal, p)).term for p in found}
    if not found or probabilities(*weights.values()):
        return {}, goal
    rest = [part for part in summands(goal) if not probabilities(part)]
    if state.form(goal - add(*rest) - combined([(w, p) for p, w in weights.items()])).term is not ZERO:
        rest = [state.form(replace(goal, dict.fromkeys(found, ZERO))).term]
    return {p: weight for p, weight in weights.items() if weight is not ZERO}, add(*rest)


def tail_of(state: BinderProof) -> Tail | None:
    weights, rest = _weights(state)
    for probability, weight in weights.items():
        if len(weights) == 1 and state.context.shows(Fact(-weight, True)):
            return Tail(probability, quotient(rest, negated(weight)), negated(weight))
    return None


def opposite(event: Term) -> Term:
    return call(_OPPOSITES[event.op], *(event.args if event.op in COMPARISONS else map(opposite, event.args)))


def _sides(event: Term) -> tuple[Term, ...]:
    """Of an inequality, the larger first."""
    return event.args if event.op in (">", ">=") else event.args[::-1]


def _is_a_maximum(term: Term) -> bool:
    return term.op == "sup_integers" and is_finite(term)


def alternatives(event: Term, name: str) -> list[Term]:
    """Simpler events, one of which holds wherever this one does."""
    if event.op == "or":
        return [part for arg in event.args for part in alternatives(arg, name)]
    if event.op in _MIRRORED:
        large, small = _sides(event)
        op = event.op if event.op in (">", ">=") else _MIRRORED[event.op]
        if large.op == "abs" and name in large.variables:
            return [call(op, large.args[0], small), call(_MIRRORED[op], large.args[0], negated(small))]
        if large.op == "max" and name in large.variables:
            return [part for arg in large.args for part in alternatives(call(op, arg, small), name)]
        if small.op == "min" and name in small.variables:
            return [
                part for arg in small.args for part in alternatives(call(_MIRRORED[op], arg, large), name)
            ]
    return [event]


def about_sums(state: BinderProof) -> Iterator[Move]:
    """Nothing is known of a random sum at one outcome, so its events are first cut into one-sided tails."""
    if _is_about_sums(state):
        yield from _simpler_events(state)


def by_events(state: BinderProof) -> Iterator[Move]:
    if not _is_about_sums(state):
        yield from _simpler_events(state)


def _is_about_sums(state: BinderProof) -> bool:
    return bool(groups(state)) and any(map(is_about_a_sum, probabilities(state.goal.term)))


def is_about_a_sum(mean: Term) -> bool:
    """Whether this is the probability of an event with a random sum."""
    sums = [total for total in linear_binders(mean.args[0]) if total.op == "sum"]
    return mean.args[0].op in _OPPOSITES and any(mean.data in total.variables for total in sums)


def is_one_sided(probability: Term) -> bool:
    event = probability.args[0]
    return event.op in _MIRRORED and alternatives(event, probability.data) == [event]


def _simpler_events(state: BinderProof) -> Iterator[Move]:
    weights, rest = _weights(state)
    signs = {p: state.context.enclose(weight).sign(strict=True) for p, weight in weights.items()}
    if len(weights) == 1:
        ((probability, side),) = signs.items()
        event = probability.args[0]
        if side > 0:
            other = with_body(probability, opposite(event))
            yield Move(0, partial(_replacing, probability, side, ((num(-1), other),), ONE))
        elif side < 0 and len(parts := alternatives(event, probability.data)) > 1:
            union = tuple([(ONE, with_body(probability, part)) for part in parts])
            yield Move(0, partial(_replacing, probability, side, union, ZERO))
    elif 1 < len(weights) <= _MAX_SHARES and set(signs.values()) == {-1}:
        written = summands(rest)
        orders = list(permutations(written)) if len(written) == len(weights) else []
        for shares in dict.fromkeys([*orders, (state.form(rest / len(weights)).term,) * len(weights)]):
            claims = [share + weight * p for share, (p, weight) in zip(shares, weights.items())]
            yield Move(0, partial(_separately, claims))


def by_a_union(state: BinderProof) -> Iterator[Move]:
    """For the probability that a maximum is large, or that it is not."""
    for probability, weight in _weights(state)[0].items():
        event, side = probability.args[0], state.context.enclose(weight).sign(strict=True)
        if side and event.op in _MIRRORED and _is_a_maximum(_sides(event)[side > 0]):
            other = ((num(-1), with_body(probability, opposite(event))),)
            yield Move(
                0,
                partial(_over_a_range, probability)
                if side < 0
                else partial(_replacing, probability, side, other, ONE),
            )


def _replacing(probability: Term, side: int, parts: Combination, constant: Term, state: BinderProof) -> Proof:
    """Put for a probability a combination of others, which is below it if the side is 1, and else above."""
    value = combined([(constant, ONE), *parts])
    terms = ((num(side), probability), *[(num(-side) * c, other) for c, other in parts])
    method = partial(_on_either_side, probability, state) if side < 0 else BinderProof.prove
    goal, weight = replace(state.goal.term, {probability: value}), _weights(state)[0][probability]

    def from_the_parts(last: BinderProof) -> Proof:
        last = last.spending(-1).termwise(terms, num(-side) * constant, method=method)
        return last.adding_up(goal, side * weight * last.facts[-1].term)

    return state.defining(value).suffices(Fact(goal, state.goal.strict), from_the_parts).prove()


def _on_either_side(probability: Term, outside: BinderProof, state: BinderProof) -> Proof:
    """Where |z| passes a level, z or -z does. Any other union is left to the search."""
    event = enter(probability, newest(state, outside))[0]
    if event.op not in _MIRRORED or (large := _sides(event)[0]).op != "abs":
        return state.prove()
    (passing,), parts = facts_of(event), alternatives(event, newest(state, outside).data)

    def by(part: Term, inner: BinderProof) -> Proof:
        return inner.have_as(facts_of(part)[0], passing.term).close()

    def happening(inner: BinderProof) -> Proof:
        return inner.split(large.args[0], *[partial(by, part) for part in parts])

    if passing.strict:
        return state.split(-passing.term, BinderProof.close, happening)
    return state.split(passing.term, happening, BinderProof.close)


def _over_a_range(probability: Term, state: BinderProof) -> Proof:
    """The union bound: a maximum passes a level only where one of its terms does."""
    event, outcome = probability.args[0], probability.data
    largest, level = _sides(event)
    largest = renamed(largest, state.fresh(largest.data, probability))
    is_weak = event.op in (">=", "<=")
    one = call(">=" if is_weak else ">", largest.args[0], level)
    chances = Term("sum", (with_body(probability, one), *largest.args[1:]), largest.data)
    count, point = swapped(chances), var(state.fresh(outcome, probability))

    def pointwise(inner: BinderProof) -> Proof:
        total, happens = enter(count, point)[0], enter(probability, point)[0]
        here, edge = _sides(happens)
        index = var(inner.fresh(here.data, here, edge))

        def below(member: BinderProof) -> Proof:
            member, own = at_least_a_term(member, total, index), enter(total, index)[0]
            member = member.have_as(Fact(1 - own, True), (1 - total) + (total - own))
            return member.split(
                member.goal.opposite().term if is_weak else member.goal.term, *[BinderProof.close] * 2
            )

        def none(inner: BinderProof) -> Proof:
            return inner.supremum(here, edge, is_weak, below).adding_up(total, -happens)

        return inner.split(total - 1, lambda some: some.adding_up(total - 1, 1 - happens), none)

    state = state.defining(chances).apply(partial(Swap, chances, point.data, None))
    state = state.apply(
        partial(Termwise, ((ONE, count), (num(-1), probability)), ZERO, False, point.data), pointwise
    )
    gain, weight = state.facts[-1].term + (chances - count), _weights(state)[0][probability]
    goal = replace(state.goal.term, {probability: chances})
    return state.suffices(
        Fact(goal, state.goal.strict), lambda last: last.adding_up(goal, -weight * gain)
    ).prove()


def _separately(claims: list[Term], state: BinderProof) -> Proof:
    return state.having([Fact(claim, state.goal.strict) for claim in claims]).adding_up(*claims)
