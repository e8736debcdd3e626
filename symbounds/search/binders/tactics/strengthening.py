"""Induction on a claim that is stronger than the goal."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from symbounds.kernel.ranges import ends, enter
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, facts_of
from symbounds.kernel.terms import ONE, ZERO, Term, add, substitute, subterms
from symbounds.search.binders.closing import by_numbers, informative
from symbounds.search.binders.expansion import at_any_point, linear_binders, separated
from symbounds.search.binders.inductive import by_induction, up_to
from symbounds.search.binders.instances import applications
from symbounds.search.binders.partial_sums import Partial
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.reindexing import indexes
from symbounds.search.binders.tactics.induction import lengths
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.binders.tactics.summing import is_recurrence
from symbounds.search.forms import Form

_MAX_CLAIMS = 3


def _recurrences(state: BinderProof) -> list[Term]:
    return [fact.term for fact in state.facts if is_recurrence(state, fact.term)]


def _ahead(state: BinderProof, term: Term, name: str) -> Term:
    """The part of the term whose unknown values have the highest index, if others have a lower one."""

    def offsets(part: Term) -> list[int]:
        return [int(o.data) for _, o in indexes(state.context, part, name) if o.op == "num" and o.data.q == 1]

    if len(set(offsets(term))) < 2:
        return ZERO
    weights = separated(state.context, term, name)
    return add(*[w * product for product, w in weights.items() if max(offsets(term)) in offsets(product)])


def with_a_remainder(state: BinderProof) -> Iterator[Move]:
    """What the last step leaves for the next to cancel belongs in the claim, as in summation by parts."""
    totals = [total for total in linear_binders(state.goal.term) if total.op == "sum"]
    for name, anchor in lengths(state) if totals else ():
        if f"{name}_" not in state.context.integers:
            claims = dict.fromkeys(_claims(state, totals, name))
            for claim in islice(claims, _MAX_CLAIMS):
                yield Move(1, partial(_stronger, claim, name, anchor))


def _claims(state: BinderProof, totals: list[Term], name: str) -> Iterator[Term]:
    for total in [total for total in totals if name in total.args[2].variables]:
        line = state.form(state.goal.term).linear(total)
        if line is None or not (side := state.context.enclose(line[0]).sign(strict=True)):
            continue
        # The goal is scaled so that the sum's coefficient does not move with its length.
        goal = state.goal.term / (line[0] if side > 0 else -line[0])
        inside, point = at_any_point(state.context, total)
        inner, body = state.at_context(inside), side * enter(total, point)[0]
        leftovers = [_ahead(inner, body, point.data)]
        for hypothesis in _recurrences(state):
            for fact in facts_of(enter(hypothesis, point)[0])[:1]:
                ahead = _ahead(inner, fact.term, point.data)
                leftovers += [-ahead * ratio for ratio in _ratios(inner, body, fact.term, point.data)]
        for leftover in leftovers:
            if Form(leftover, inside).term is not ZERO:
                last = substitute(leftover, {point.data: total.args[2]})
                yield state.form(goal - last).term


def _ratios(state: BinderProof, body: Term, term: Term, name: str) -> Iterator[Term]:
    """Multiples of the term that cancel an unknown value of the summand."""
    ours, theirs = state.form(body), state.form(term)
    for atom in ours.slots:
        if name in atom.variables and atom.op in ("entry", "dot"):
            a, b = ours.linear(atom), theirs.linear(atom)
            if a and b:
                yield state.form(a[0] / b[0]).term


def _stronger(claim: Term, name: str, anchor: Term, state: BinderProof) -> Proof:
    state = state.defining(claim).suffices(Fact(claim), lambda rest: rest.within(-1).prove())
    return by_induction(state, name, anchor)


def by_unrolling(state: BinderProof) -> Iterator[Move]:
    """r(t + 1) <= q r(t) + c keeps r(t) - c/(1 - q) below q^t times its first value."""
    for hypothesis in _recurrences(state):
        inside, point = at_any_point(state.context, hypothesis)
        for fact in facts_of(enter(hypothesis, point)[0]) if ends(hypothesis)[0] else ():
            yield from _unrollings(state, state.at_context(inside), hypothesis, fact.term, point)


def _unrollings(
    state: BinderProof, inner: BinderProof, hypothesis: Term, term: Term, point: Term
) -> Iterator[Move]:
    name, ahead = point.data, _ahead(inner, term, point.data)
    value = substitute(-ahead, {name: point - 1})
    weights, own = separated(inner.context, term - ahead, name), separated(inner.context, value, name)
    constant = weights.pop(ONE, ZERO)
    if not own or weights.keys() != own.keys():
        return
    ratio = inner.form((term - ahead - constant) / value).term
    if name in ratio.variables or ratio is ONE:
        return
    level = ZERO if constant is ZERO else constant / (1 - ratio)
    offset = min(offset.data for _, offset in indexes(inner.context, value, name) if offset.op == "num")
    unknowns = {part.data for part in subterms(value) if part.op == "entry" and name in part.variables}
    low = hypothesis.args[1]

    def claim(end: Term) -> Term:
        first, last = [substitute(value, {name: at}) - level for at in (low, end)]
        return ratio ** (end - low) * first - last

    found = applications(state.goal.term, *[fact.term for fact in informative(state)])
    parts = [*found, *subterms(*[part for part in found if part.op == "mean"])]
    arguments = [part.args[-1] for part in parts if part.op == "entry" and part.data in unknowns]
    for argument in [argument for argument in arguments if argument.variables][:1]:
        yield Move(1, partial(_unrolled, claim, low, state.form(argument - int(offset)).term))


def _unrolled(claim: Partial, low: Term, end: Term, state: BinderProof) -> Proof:
    return by_numbers(up_to(state, claim, low, end))
