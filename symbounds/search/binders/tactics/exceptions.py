"""Comparing sums term by term but for one index, which a guard or an indicator singles out."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.binder_rules import combined
from symbounds.kernel.calculus_rules import pieces
from symbounds.kernel.ranges import enter
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, Term, num, subterms, var
from symbounds.search.binders.expansion import identically, linear_binders
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.linearity import Linear, linear_in, range_of
from symbounds.search.binders.tactics.moves import Move


def but_one_index(state: BinderProof) -> Iterator[Move]:
    totals = [total for total in linear_binders(state.goal.term) if total.op == "sum"]
    if not totals:
        return
    binders = totals + [fact.term for fact in state.facts if fact.term.op == "all_integers"]
    points = [
        other
        for binder in binders
        for test in subterms(*(binder.args[:1] if binder in totals else binder.args[3:]))
        if test.op in ("=", "!=")
        for own, other in (test.args, test.args[::-1])
        if own is var(binder.data) and binder.data not in other.variables and state.context.is_integer(other)
    ]
    for point in points[:1]:
        linear = linear_in(state, state.goal.term, range_of(state, totals[0]))
        if linear.parts:
            yield Move(1, partial(_apart, linear, point))


def _apart(linear: Linear, point: Term, state: BinderProof) -> Proof:
    (parts, rest), first = linear, linear.parts[0][1]
    name = var(state.fresh("i", point))
    body = combined([(weight, enter(total, name)[0]) for weight, total in parts])
    whole = Term("sum", (body, *first.args[1:]), name.data)
    upto, after = pieces(whole, point)
    before, single = pieces(upto, point - 1)
    left = Fact(enter(whole, point)[0] + rest, state.goal.strict)
    state = state.have(left).termwise((*parts, (num(-1), whole)), method=identically)
    merged, state = state.facts[-1].term, state.cut(whole, point).cut(upto, point - 1)
    state = state.termwise(((ONE, before),)).termwise(((ONE, after),))
    return state.adding_up(left.term, merged, whole - (upto + after), upto - (before + single), before, after)
