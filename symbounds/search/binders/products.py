"""Lemmas about finite products: their sign, their logarithm, and the inequality of the means."""

from symbounds.kernel.functions.row import exp, ln
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ZERO, Term, var
from symbounds.search.binders.inductive import by_induction
from symbounds.search.binders.lemmas import FIRST, LAST, Schema, each, f, over
from symbounds.search.binders.proof import BinderProof, Method
from symbounds.search.prove.lemmas import to_logarithms

_PRODUCT, _SUM, _COUNT, _X = over("prod", f()), over("sum", f()), LAST - FIRST + 1, var("x")
_MEAN = _SUM / _COUNT


def _from_empty(step: Method) -> Method:
    """Induction from the empty range. The step knows the hypotheses at the new point."""

    def at_next(state: BinderProof) -> Proof:
        for hypothesis in [fact.term for fact in state.facts if fact.term.op == "all_integers"]:
            state = state.instance(hypothesis, LAST + 1)
        return step(state)

    def evaluated(state: BinderProof) -> Proof:
        return state.ring(state.form(state.goal.term).term).close()

    def forward(state: BinderProof) -> Proof:
        return by_induction(state, LAST.data, FIRST - 1, at_next, evaluated)

    def either(state: BinderProof) -> Proof:
        return (
            forward(state) if state.context.shows(Fact(_COUNT)) else state.split(_COUNT, forward, evaluated)
        )

    return either


def _adding_up(*terms: Term) -> Method:
    return lambda state: state.defining(*terms).adding_up(*terms)


_NEXT = f(LAST + 1)
SIGN = {
    strict: Schema(Fact(_PRODUCT, strict), each(f(), strict), by=_from_empty(_adding_up(_PRODUCT * _NEXT)))
    for strict in (False, True)
}


AT_MOST_ONE = Schema(
    Fact(1 - _PRODUCT),
    each(f()),
    each(1 - f()),
    by=_from_empty(_adding_up((1 - _PRODUCT) * _NEXT, 1 - _NEXT)),
)
AT_LEAST_ONE = Schema(
    Fact(_PRODUCT - 1), each(f() - 1), by=_from_empty(_adding_up((_PRODUCT - 1) * _NEXT, _NEXT - 1))
)

_GAP = _PRODUCT - exp(over("sum", ln(f())))
LOGARITHM = [
    Schema(Fact(gap), each(f(), True), by=_from_empty(_adding_up(gap * _NEXT))) for gap in (_GAP, -_GAP)
]

# Each factor is at most x exp(f/x - 1), for any x > 0.
_MAJORANT, _FACTOR = _X**_COUNT * exp(_SUM / _X - _COUNT), _X * exp(_NEXT / _X - 1)


def _one_more_factor(state: BinderProof) -> Proof:
    state = state.have(Fact(_FACTOR - _NEXT))
    return _adding_up((_MAJORANT - _PRODUCT) * _NEXT, _MAJORANT * (_FACTOR - _NEXT))(state)


_BELOW_EXPONENTIAL = Schema(
    Fact(_MAJORANT - _PRODUCT), each(f()), Fact(_X, True), Fact(_COUNT), by=_from_empty(_one_more_factor)
)


def _at_the_mean(state: BinderProof) -> Proof:
    def positive(state: BinderProof) -> Proof:
        state = _BELOW_EXPONENTIAL.on(state, _PRODUCT, x=_MEAN)
        return state.adding_up(state.facts[-1].term)

    def zero(state: BinderProof) -> Proof:
        rest = over("prod", f(), last=LAST - 1)
        state = SIGN[False].on(state, rest).have(Fact(_SUM - f(LAST))).have(Fact(-f(LAST)))
        return state.adding_up(_MEAN**_COUNT, rest * -f(LAST))

    return state.have(Fact(_SUM)).split(-_SUM, zero, positive)


_MEANS_PREMISES = (each(f()), Fact(LAST - FIRST))
MEANS = Schema(Fact(_MEAN**_COUNT - _PRODUCT), *_MEANS_PREMISES, by=_at_the_mean)
BELOW_A_POWER = Schema(
    Fact(_X**_COUNT - _PRODUCT),
    *_MEANS_PREMISES,
    Fact(_X - _MEAN),
    Fact(_X, True),
    by=lambda state: _adding_up(_MAJORANT - _PRODUCT, _X**_COUNT * (1 - exp(-(_COUNT * (_X - _MEAN) / _X))))(
        _BELOW_EXPONENTIAL.on(state, _PRODUCT)
    ),
)
_Y = var("y")


def _by_logarithms(state: BinderProof) -> Proof:
    def positive(state: BinderProof) -> Proof:
        state = state.use(*to_logarithms(False), {"a": _X**LAST, "b": _Y})
        return state.adding_up(_Y ** (1 / LAST) * (exp(state.facts[-1].term / LAST) - 1))

    def absurd(state: BinderProof) -> Proof:
        return state.equal(_X.data, ZERO).have_as(Fact(-_Y), ZERO**LAST - _Y).close()

    return state.split(
        -_Y, lambda zero: zero.equal(_Y.data, ZERO).adding_up(_X), lambda s: s.split(-_X, absurd, positive)
    )


_ROOT = Schema(
    Fact(_X - _Y ** (1 / LAST)), Fact(_X), Fact(_Y), Fact(LAST - 1), Fact(_X**LAST - _Y), by=_by_logarithms
)


def _by_the_root(state: BinderProof) -> Proof:
    state = MEANS.on(SIGN[False].on(state, _PRODUCT), _PRODUCT).have(Fact(_SUM))
    return _ROOT.specialized(state, x=_MEAN, y=_PRODUCT, n=_COUNT).close()


MEANS_BY_ROOT = Schema(Fact(_MEAN - _PRODUCT ** (1 / _COUNT)), *_MEANS_PREMISES, by=_by_the_root)
