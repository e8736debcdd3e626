"""The range of a binder: how to enter it, and what it needs in order to be valid."""

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.statements import Fact, facts_of
from symbounds.kernel.terms import INFINITY, ONE, Term, substitute


def ends(binder: Term) -> tuple[Term | None, Term | None]:
    """The numbers at both ends; None where there is no end."""
    low, high = [
        None if end is INFINITY else end.args[0] if end.op == "open" else end for end in binder.args[1:3]
    ]
    return low, high


def is_finite(binder: Term) -> bool:
    return BINDERS[binder.op].integer and INFINITY not in binder.args[1:3]


def enter(binder: Term, point: Term) -> tuple[Term, list[Fact]]:
    """The body at a point, and the facts that put the point in range."""
    at, (low, high) = {binder.data: point}, ends(binder)
    low_open, high_open = [binder.op == "integral" or end.op == "open" for end in binder.args[1:3]]
    facts = [] if low is None else [Fact(point - low, low_open)]
    facts += [] if high is None else [Fact(high - point, high_open)]
    facts += [fact for guard in binder.args[3:] for fact in facts_of(substitute(guard, at))]
    return substitute(binder.args[0], at), facts


def nonempty(binder: Term) -> list[Fact]:
    """Facts that hold exactly if a valid range without guards has a point."""
    low, high = ends(binder)
    if low is None or high is None:
        return []
    return [Fact(high - low, binder.op == "integral" or "open" in [end.op for end in binder.args[1:3]])]


def order(binder: Term) -> list[Fact]:
    """What a binder needs of the order of its ends. A sum may run backward: it is then empty."""
    if binder.op == "integral":
        return [Fact(fact.term) for fact in nonempty(binder)]
    return nonempty(binder) if BINDERS[binder.op].kind == "supremum" else []


def extent(binder: Term) -> Term | None:
    """A linear binder's value for the body 1, if that is finite. For a sum it may have to be raised to 0."""
    low, high = ends(binder)
    if low is None or high is None:
        return ONE if binder.op == "mean" else None
    return high - low + 1 if binder.op == "sum" else high - low


def with_body(binder: Term, body: Term) -> Term:
    """The same binder over another body, in which its name is bound."""
    return Term(binder.op, (body, *binder.args[1:]), binder.data)


def with_ends(binder: Term, low: Term, high: Term) -> Term:
    """The same body over another range. A series that gains an end is a sum."""
    op = "sum" if binder.op == "series" and high is not INFINITY else binder.op
    return Term(op, (binder.args[0], low, high, *binder.args[3:]), binder.data)
