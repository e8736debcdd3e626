"""An upper bound on an absolute value or a maximum is two bounds, and so is a lower one on a minimum."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from symbounds.kernel.context import Context
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, subterms, var
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.rewriting import Offers, Supply, supplied
from symbounds.search.forms import Form, replace, summands

_KINKS = ("abs", "max", "min")


class _Kink(NamedTuple):
    """A part that is `first` where first - second has the sign of `side`, and otherwise `second`."""

    term: Term
    first: Term
    second: Term
    side: int
    slope: Term  # its coefficient

    def cases(self, state: BinderProof, method: Callable[[Term, BinderProof], Proof]) -> Proof:
        gap = self.first - self.second if self.side > 0 else self.second - self.first
        return state.split(gap, partial(method, self.first), partial(method, self.second))


def _kink(term: Term, context: Context) -> _Kink | None:
    """One that holds an unknown and counts against the term, which is then the lesser of two others."""
    unknown = var("?")
    for summand in summands(term):
        parts = [part for part in subterms(summand, bodies=False) if part.op in _KINKS]
        if parts and any(p.op in ("entry", "dot", "norm") for p in subterms(parts[-1], bodies=False)):
            part, side = parts[-1], -1 if parts[-1].op == "min" else 1
            line = Form(replace(term, {part: unknown}), context).linear(unknown)
            if line and context.defines(line[0]) and context.enclose(line[0]).sign(strict=False) == -side:
                first, second = (part.args[0], -part.args[0]) if part.op == "abs" else part.args
                return _Kink(part, first, second, side, line[0])
    return None


def has_kink(terms: list[Term], context: Context) -> bool:
    return any(_kink(term, context) for term in terms)


def opened(offers: Offers, context: Context) -> Offers:
    """The offers, with both sides in the place of each that has such a part."""
    found: dict[Fact, Supply] = {}
    for fact, supply in offers.items():
        if (kink := _kink(fact.term, context)) is None:
            found[fact] = supply
            continue
        for value in (kink.first, kink.second):
            side = Fact(replace(fact.term, {kink.term: value}), fact.strict)
            found[side] = partial(_supply, offers, fact, side, kink, value)
    return found


def _supply(
    offers: Offers, fact: Fact, side: Fact, kink: _Kink, value: Term, state: BinderProof
) -> BinderProof:
    def in_case(taken: Term, inner: BinderProof) -> Proof:
        return inner.adding_up(fact.term, kink.slope * (value - taken))

    state = supplied(state, offers, fact)
    return state.have(side, kink.cases(state.towards(side), in_case))


def on_both_sides(state: BinderProof, method: Callable[[BinderProof], Proof]) -> Proof:
    """Prove the goal by the method, once for each side of such a part if it has one."""
    kink = _kink(state.goal.term, state.context)
    if kink is None:
        return method(state)
    return kink.cases(
        state, lambda value, inner: method(inner.ring(replace(inner.goal.term, {kink.term: value})))
    )
