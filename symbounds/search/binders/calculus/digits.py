"""The value of a closed term with series, integrals and suprema, from bounds that the kernel has checked."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from flint import arb

from symbounds.kernel.binder_rules import kind_of
from symbounds.kernel.checker import check
from symbounds.kernel.context import Context
from symbounds.kernel.limits import TooLarge, precision
from symbounds.kernel.points import Undefined, Value, evaluate
from symbounds.kernel.ranges import is_finite
from symbounds.kernel.rules import size
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ONE, ZERO, Term, num, substitute, subterms, var
from symbounds.search.binders.calculus.extrema import attained, supremum_estimate
from symbounds.search.binders.calculus.steps import Estimate, proof_of, size_below
from symbounds.search.binders.calculus.values import KINDS, closed_estimate, is_explicit, valued
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.reasoner import Reasoner
from symbounds.search.forms import replace
from symbounds.search.prove.prover import DEAD_ENDS, Prover

_BUDGET = 8
_FAILURES = {
    op: f"{name} is not shown to converge, or not quickly enough for these digits"
    for op, name in (("series", "a series"), ("integral", "an integral"))
}
_NO_SUPREMUM = "a supremum or infimum is not shown to be finite, or not to these digits"


def value_of(term: Term, bits: int, at: Mapping[str, Value] = {}) -> Value:
    """As the kernel's `evaluate`. What is not proved to converge is Undecided, and never Undefined."""
    term = substitute(term, {name: num(value) for name, value in at.items() if not isinstance(value, arb)})
    term = replace(term, {b: value for b in _unending(term) if (value := _exact_value(b)) is not None})
    names = {binder: var(f"?{place}") for place, binder in enumerate(_unending(term))}
    return evaluate(
        replace(term, names), bits, {**at, **{name.data: _ball(b, bits, at) for b, name in names.items()}}
    )


def _unending(term: Term) -> list[Term]:
    parts = subterms(term, bodies=False)
    return [part for part in parts if part.op in KINDS or kind_of(part) == "supremum" and not is_finite(part)]


def _start() -> BinderProof:
    return BinderProof(Reasoner(Prover()), Context(), (), Fact(ONE), _BUDGET)


def _certify(state: BinderProof, binder: Term, centre: Term, radius: Term) -> None:
    """Raises Rejected unless the kernel accepts that the binder is within the radius of the centre."""
    estimate = Estimate(binder, centre, radius)
    goal = Fact(estimate.radius - size(estimate.gap))
    check(Sequent((), frozenset(), goal), proof_of(size_below(state, estimate.gap, estimate.radius), goal))


@lru_cache(maxsize=256)
def _exact_value(binder: Term) -> Term | None:
    with suppress(*DEAD_ENDS, Undefined):
        if is_explicit(binder):
            state, value = (valued if binder.op in KINDS else attained)(_start(), binder)
            _certify(state, binder, value, ZERO)
            return value
    return None


def _ball(binder: Term, bits: int, at: Mapping[str, Value]) -> Value:
    with suppress(TooLarge):
        return evaluate(binder, bits, at)
    try:
        estimated = closed_estimate if binder.op in KINDS else supremum_estimate
        state, estimate = estimated(_start(), binder, bits)
        _certify(state, binder, estimate.centre, estimate.radius)
    except (*DEAD_ENDS, Undefined):
        raise TooLarge(_FAILURES.get(binder.op, _NO_SUPREMUM)) from None
    with precision(bits):
        return evaluate(estimate.centre, bits) + arb(0, arb(evaluate(estimate.radius, bits)).abs_upper())
