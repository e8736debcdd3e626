"""The value of a closed term with series and improper integrals, from bounds that the kernel has checked."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from flint import arb

from symbounds.kernel.checker import check
from symbounds.kernel.context import Context
from symbounds.kernel.limits import TooLarge, precision
from symbounds.kernel.points import Undefined, Value, evaluate
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ONE, ZERO, Term, num, substitute, subterms, var
from symbounds.search.binders.calculus.steps import Estimate, proof_of, size, size_below
from symbounds.search.binders.calculus.values import KINDS, closed_estimate, is_explicit, valued
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.reasoner import Reasoner
from symbounds.search.forms import replace
from symbounds.search.prove.prover import DEAD_ENDS, Prover

_BUDGET = 8


def value_of(term: Term, bits: int, at: Mapping[str, Value] = {}) -> Value:
    """As the kernel's `evaluate`. What is not proved to converge is Undecided, and never Undefined."""
    term = substitute(term, {name: num(value) for name, value in at.items() if not isinstance(value, arb)})
    binders = [part for part in subterms(term, bodies=False) if part.op in KINDS]
    term = replace(term, {b: value for b in binders if (value := _exact_value(b)) is not None})
    binders = [part for part in subterms(term, bodies=False) if part.op in KINDS]
    names = {binder: var(f"?{place}") for place, binder in enumerate(binders)}
    return evaluate(
        replace(term, names), bits, {**at, **{name.data: _ball(b, bits, at) for b, name in names.items()}}
    )


def _start() -> BinderProof:
    return BinderProof(Reasoner(Prover()), Context(), (), Fact(ONE), _BUDGET)


def _certify(state: BinderProof, estimate: Estimate) -> None:
    """Raises Rejected unless the kernel accepts that the binder is within the radius of the centre."""
    goal = Fact(estimate.radius - size(estimate.gap))
    check(Sequent((), frozenset(), goal), proof_of(size_below(state, estimate.gap, estimate.radius), goal))


@lru_cache(maxsize=256)
def _exact_value(binder: Term) -> Term | None:
    with suppress(*DEAD_ENDS, Undefined):
        if is_explicit(binder):
            state, value = valued(_start(), binder)
            _certify(state, Estimate(binder, value, ZERO))
            return value
    return None


def _ball(binder: Term, bits: int, at: Mapping[str, Value]) -> Value:
    with suppress(TooLarge):
        return evaluate(binder, bits, at)
    try:
        state, estimate = closed_estimate(_start(), binder, bits)
        _certify(state, estimate)
    except (*DEAD_ENDS, Undefined):
        kind = "a series" if binder.op == "series" else "an integral"
        raise TooLarge(f"{kind} is not shown to converge, or not quickly enough for these digits") from None
    with precision(bits):
        return evaluate(estimate.centre, bits) + arb(0, arb(evaluate(estimate.radius, bits)).abs_upper())
