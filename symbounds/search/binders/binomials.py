"""Lemmas about sums of binomial coefficients: Pascal's rule, the binomial theorem and Sauer's bound."""

from symbounds.kernel.functions.row import exp
from symbounds.kernel.lambdas import Lambda
from symbounds.kernel.rules import Proof, equation
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, call, num, substitute, var
from symbounds.search.binders.closing import by_numbers
from symbounds.search.binders.inductive import by_induction
from symbounds.search.binders.lemmas import FIRST, LAST, I, Schema, f, over
from symbounds.search.binders.proof import BinderProof

M, D = FIRST, LAST  # the size of the set, and of the largest subset
W, X, Y, RATE = var("w"), var("x"), var("y"), var("l")
_NATURAL = (Fact(M), Fact(D))


def _weighted(size: Term, weight: Term, last: Term) -> Term:
    return over("sum", call("binomial", size, I) * weight, ZERO, last)


def _is_zero(state: BinderProof) -> Proof:
    return state.adding_up()


def _as_before(state: BinderProof) -> Proof:
    """Pascal's rule is algebra once D + 1 is known to be inside the row, at its end, or beyond it."""

    def same(state: BinderProof) -> Proof:
        return state.adding_up(state.hypothesis)

    def at_the_end(state: BinderProof) -> Proof:
        return state.equal(M.data, D).adding_up(substitute(state.hypothesis, {M.data: D}))

    def outside(state: BinderProof) -> Proof:
        return state.split(M - D, at_the_end, same)

    return state.split(M - D - 1, same, outside)


_PASCAL_SIDES = _weighted(M + 1, f(), D), _weighted(M, f(), D) + _weighted(M, f(I + 1), D - 1)
_PASCAL = [
    Schema(fact, *_NATURAL, by=lambda state: by_induction(state, D.data, ZERO, _as_before, _is_zero))
    for fact in equation(*_PASCAL_SIDES)
]


def _by_pascal(state: BinderProof, weight: Term, last: Term) -> BinderProof:
    for lemma in _PASCAL:
        state = lemma.specialized(state, {"f": Lambda((I.data,), weight)}, n=last)
    return state


def _power(size: Term) -> Term:
    return X**I * exp(RATE * I) * Y ** (size - I)


_BASE, _ROW = X * exp(RATE) + Y, _weighted(M, _power(M), M)


def _next_row(state: BinderProof) -> Proof:
    weight = _power(M + 1)
    lower, upper = _weighted(M, weight, M), _weighted(M, substitute(weight, {I.data: I + 1}), M)
    state = _by_pascal(state, weight, M + 1)
    for sign in (ONE, num(-1)):
        state = state.termwise(((sign, lower), (sign, upper), (-sign * _BASE, _ROW)), method=_is_zero)
    row = _weighted(M + 1, weight, M + 1)
    for fact in equation(row, _BASE * _ROW):
        state = state.evidently(fact)
    state = state.rewriting(row, _BASE * _ROW).defining(call("abs", _BASE))
    return state.adding_up(call("abs", _BASE) * state.hypothesis)


_EXACT = Schema(
    Fact(-call("abs", _ROW - _BASE**M)),
    Fact(M),
    by=lambda state: by_induction(state, M.data, ZERO, _next_row, _is_zero, peel=False),
)
THEOREM = [
    Schema(fact, Fact(M), by=lambda state: by_numbers(_EXACT.specialized(state)))
    for fact in equation(_ROW, _BASE**M)
]

_TRUNCATED = _weighted(M, X**I, D)


def _first_row(state: BinderProof) -> Proof:
    row, rest = _weighted(ZERO, X**I, D), over("sum", call("binomial", ZERO, I) * X**I, ZERO + 1, D)
    return by_numbers(state.defining(row).cut(row, ZERO).termwise(((num(-1), rest),), method=_is_zero))


def _next_truncated_row(state: BinderProof) -> Proof:
    parts = (X, _weighted(M, X**I, D - 1)), (num(-1), _weighted(M, X ** (I + 1), D - 1))
    state = _by_pascal(state, X**I, D)
    pascal, last = state.facts[-1].term, call("binomial", M, D) * X ** (D + 1)
    state = state.termwise(parts, method=_is_zero)
    return state.defining(last).adding_up((1 + X) * state.hypothesis, pascal, state.facts[-1].term, last)


_BELOW_THE_POWER = Schema(
    Fact((1 + X) ** M - _TRUNCATED),
    *_NATURAL,
    Fact(X, True),
    by=lambda state: by_induction(state, M.data, ZERO, _next_truncated_row, _first_row, peel=False),
)
SUBSETS, _WEIGHTED_SUBSETS = _weighted(M, ONE, D), _weighted(M, W**I, D)


def _by_weights(state: BinderProof) -> Proof:
    state, tilted = _BELOW_THE_POWER.specialized(state, x=W * X), _weighted(M, (W * X) ** I, D)
    whole, state = state.facts[-1].term, state.termwise(((ONE, tilted), (-(X**D), _WEIGHTED_SUBSETS)))
    return state.adding_up(whole / X**D, state.facts[-1].term / X**D)


# Chernoff's bound on the start of a row. Sauer's is the case w = 1, x = d/m.
CHERNOFF = Schema(
    Fact((1 + W * X) ** M / X**D - _WEIGHTED_SUBSETS),
    *_NATURAL,
    Fact(W, True),
    Fact(X, True),
    Fact(1 - X),
    by=_by_weights,
)
