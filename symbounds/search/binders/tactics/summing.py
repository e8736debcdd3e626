"""Adding up what is known of each term: a hypothesis over the range, or a bound on part of a body."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbounds.kernel.binder_rules import kind_of
from symbounds.kernel.ranges import ends, enter
from symbounds.kernel.rules import Obligation, Proof
from symbounds.kernel.sorts import REAL
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, Term, add, call, substitute, subterms, var
from symbounds.search.binders.closing import by_numbers, informative
from symbounds.search.binders.expansion import at_any_point, expansion, linear_binders
from symbounds.search.binders.instances import instantiated
from symbounds.search.binders.partial_sums import is_explicit, with_estimates
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.reindexing import indexes, related
from symbounds.search.binders.signs import with_sign, with_signs
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.binders.triggers import VALUES, quantifiers
from symbounds.search.forms import negated, replace, summands
from symbounds.search.prove.partial_proof import BOUND, Stuck
from symbounds.search.prove.prover import DEAD_ENDS

_MAX_SUMMED = 8  # facts, for one range


def _sums(*terms: Term) -> list[Term]:
    return [part for part in linear_binders(*terms) if part.op == "sum"]


def _unknowns(term: Term, name: str) -> list[Term]:
    return [part for part in subterms(term, bodies=False) if part.op in VALUES and name in part.variables]


def is_recurrence(state: BinderProof, hypothesis: Term) -> bool:
    """Whether a hypothesis over integers ties unknown values at different indexes."""
    if hypothesis.op != "all_integers" or quantifiers(hypothesis)[1].op == "exists":
        return False
    return len(set(indexes(state.context, hypothesis.args[0], hypothesis.data))) > 1


def _spans(state: BinderProof) -> list[Term]:
    """Sums that stand for the ranges to add over: the goal's own, or else those of the recurrences."""
    own = [total for total in _sums(state.goal.term) if _unknowns(total.args[0], total.data)]
    found = list(own)
    for hypothesis in [] if own else [fact.term for fact in state.facts if is_recurrence(state, fact.term)]:
        low, high = ends(hypothesis)
        arguments = [p.args[-1] for p in subterms(state.goal.term, bodies=False) if p.op == "entry"]
        lasts = [high] if high else [a - 1 for a in arguments if a.sort == REAL and a.variables]
        body = add(*[_size(part) for part in _unknowns(hypothesis.args[0], hypothesis.data)])
        found += [Term("sum", (body, low, last), hypothesis.data) for last in lasts if low]
    return found


def _size(term: Term) -> Term:
    return term if term.sort == REAL else call("norm", term)


def _facts_inside(state: BinderProof, totals: list[Term]) -> tuple[str, list[Term]]:
    """A point of the range that the sums share, and what is known of their unknown values there."""
    inside, point = at_any_point(state.context, totals[0])
    outside = [
        p for p in subterms(state.goal.term, bodies=False) if p.op == "entry" or kind_of(p) == "supremum"
    ]
    probe = add(*[enter(total, point)[0] for total in totals], *map(_size, outside))
    inner = state.at(Obligation(inside, Fact(probe), BOUND)).within(-1)
    facts = informative(with_signs(instantiated(inner)))
    return point.data, list(dict.fromkeys([f.term for f in facts if _unknowns(f.term, point.data)]))


def a_recurrence_of_means(state: BinderProof) -> Iterator[Move]:
    """It telescopes far more often than it gives a bound on each term."""
    if _has_a_recurrence_of_means(state):
        yield from _over_each_range(state)


def the_hypotheses(state: BinderProof) -> Iterator[Move]:
    is_quantified = any(
        kind_of(p) in ("quantifier", "supremum") for p in subterms(*[f.term for f in state.facts])
    )
    has_supremum = any(kind_of(part) == "supremum" for part in subterms(state.goal.term, bodies=False))
    if (is_quantified or has_supremum) and not _has_a_recurrence_of_means(state):
        yield from _over_each_range(state)


def _has_a_recurrence_of_means(state: BinderProof) -> bool:
    claims = [fact.term.args[0] for fact in state.facts if is_recurrence(state, fact.term)]
    return any(binder.op == "mean" for binder in linear_binders(*claims))


def _over_each_range(state: BinderProof) -> Iterator[Move]:
    groups: dict[object, list[Term]] = {}
    for total in _spans(state):
        groups.setdefault(total.args[1:], []).append(total)
    return (Move(1, partial(_summed, totals)) for totals in groups.values())


def _summed(totals: list[Term], state: BinderProof) -> Proof:
    name, facts = _facts_inside(state, totals)
    if not facts:
        raise Stuck
    low, high = totals[0].args[1:]
    state = state.evidently(Fact(high - low + 1))
    with suppress(*DEAD_ENDS):  # a bound that is not negative at one point is not negative
        state = _at_first(state, facts, name, low, high)
    terms = [
        *facts[:_MAX_SUMMED],
        *_by_bounds(state, [enter(t, var(name))[0] for t in totals] + facts, facts, name),
    ]
    binders = linear_binders(state.goal.term, *[fact.term for fact in informative(state)])
    for term in dict.fromkeys(terms):
        with suppress(*DEAD_ENDS):
            total = Term("sum", (term, low, high), name)
            state = state.within(-1).termwise(((ONE, total),)).within(state.budget)
            binders.append(total)
    state = _with_the_ends(related(state, binders), facts, name, low, high)
    with suppress(*DEAD_ENDS):
        return by_numbers(state)
    parts = _sums(*[expansion(state.context, binder) for binder in binders])
    for total in filter(is_explicit, parts):
        state = with_estimates(state, total)
    return by_numbers(state)


def _with_the_ends(state: BinderProof, facts: list[Term], name: str, low: Term, high: Term) -> BinderProof:
    """The signs of the means that telescoping leaves at the two ends."""
    means = dict.fromkeys([part for term in facts for part in _unknowns(term, name) if part.op == "mean"])
    for end in [substitute(mean, {name: end}) for mean in means for end in (low, high)]:
        with suppress(*DEAD_ENDS):
            state = with_sign(state.within(-1).defining(end), end).within(state.budget)
    return state


def _at_first(state: BinderProof, facts: list[Term], name: str, low: Term, high: Term) -> BinderProof:
    state = state.evidently(Fact(high - low))
    for term in facts:
        if any(part.op in ("abs", "norm") for part in map(negated, summands(term))):
            state = state.evidently(Fact(term).at({name: low}))
    return state


def _by_bounds(state: BinderProof, bodies: list[Term], facts: list[Term], name: str) -> Iterator[Term]:
    """Differences between a summand and the same with a bound in place of an unknown value. Some are >= 0."""
    for part, bound in _bounds(facts, name):
        swaps = {part: bound}
        if part.op in ("abs", "norm"):
            (inner,) = part.args
            swaps |= {inner: bound} if part.op == "abs" else {call("dot", inner, inner): bound**2}
        for term in dict.fromkeys([term for body in bodies for term in summands(body)]):
            gap = replace(term, swaps) - term
            is_plain = state.form(gap / (bound - part)).term.variables.isdisjoint([name])
            if not is_plain and not _unknowns(replace(term, swaps), name) or _is_weighted(term, part, name):
                yield from (gap, -gap)


def _is_weighted(term: Term, part: Term, name: str) -> bool:
    return term.op == "mul" and part in term.args and sum([name in a.variables for a in term.args]) > 1


def _bounds(facts: list[Term], name: str) -> Iterator[tuple[Term, Term]]:
    """The facts that compare one moving term with a fixed one."""
    for term in facts:
        moving = [part for part in summands(term) if name in part.variables]
        fixed = [part for part in summands(term) if name not in part.variables]
        if len(moving) == 1 and fixed:
            part, bound = moving[0], add(*map(negated, fixed))
            yield (part.args[0], add(*fixed)) if part.op == "neg" else (part, bound)
