"""Evgeniou and Pontil, On the V_gamma dimension for regression in Reproducing Kernel Hilbert Spaces."""

from sympy import Integer, Min, Symbol, ceiling

from symbounds.bounds.environment import Computed, Environment
from symbounds.bounds.theorem import Case, Constant, Hypothesis, Input, Theorem, cited, ledger
from symbounds.catalogue.notation import EIGENVALUES, A, B, D, M, R, gamma, lambda_, lambda_1, p
from symbounds.catalogue.own_theorems import V1, V2
from symbounds.errors import InputError
from symbounds.kernel.terms import ONE, Term

factor = Symbol("factor")


def _loss_bound(env: Environment) -> Term:
    """The default of B, which has no effect at p = 1."""
    if env.holds("p > 1"):
        raise InputError("With p > 1 the input 'B' is needed too: a bound on the loss.")
    return ONE


RADIUS = Input(R, "radius of the data in feature space")
ROOT_EIGENVALUE = Input(M, "M^2 bounds the eigenvalues of every Gram matrix")
NORM = Input(A, "radius of the ball of functions")
GAP = Input(gamma, "scale of the V_gamma dimension")
DIMENSION = Input(D, "dimension of the feature space, if finite", "integer", optional=True)
LOSS = (
    Input(p, "power of the loss", default=Integer(1)),
    Input(
        B,
        "bound on the loss",
        default=Computed("1, which serves only for p = 1", "1", _loss_bound, total=True),
    ),
)
LOSS_HYPOTHESES = ("A > 0", "gamma > 0", "p >= 1", "B > 0")
LAMBDA_1 = Computed(
    "the largest eigenvalue", r"\lambda_{\max}", lambda env: env.list.entry(1), lambda_[1], total=True
)
REPEATS = (
    "M^2 bounds Gram matrices with repeated points too; if only those of distinct points, use sqrt(2)*M."
)

FACTOR = Constant(factor, "factor from the growth function", Integer(5), Integer(5), V1)
BIAS_FACTOR = Constant(factor, "cost of a free bias", Integer(4), Integer(4), V2)

_B_AT_LEAST_1 = Hypothesis(
    "B >= 1", "The paper's gap gamma/(p*B) is too wide below 1. Use B = 1, or the improved bound."
)
_MARGIN_TERM = (R**2 + 1) * (A**2 + 1) / gamma**2
_Q = M**2 * A**2 / gamma**2
POWER_GAP = ledger("ep99", "power-gap-corrected power-gap-below")
_EIGENVALUE_CLAIMS = ledger("ep99", "eigenvalue-bound-floor power-eigenvalue-bound-corrected")

THM_2 = Theorem(
    name="ep99.thm2",
    source="EP99, proof of Theorem 2",
    gives="a bound on the V_gamma dimension",
    setting="There is no bias. B bounds the loss of every function in the ball.",
    inputs=(RADIUS, NORM, GAP, DIMENSION, *LOSS),
    constants=(FACTOR,),
    hypotheses=("R >= 0", *LOSS_HYPOTHESES, "D >= 1"),
    formula=factor * _MARGIN_TERM,
    cases=(
        Case(factor * Min(D + 2, (p * B) ** 2 * _MARGIN_TERM), when="p > 1", given=("D",)),
        Case(factor * (p * B) ** 2 * _MARGIN_TERM, when="p > 1"),
        Case(factor * Min(D + 2, _MARGIN_TERM), given=("D",)),
    ),
    rests_on=(*ledger("ep99", "radius-bound-holds power-bound-holds"), *POWER_GAP, *V1),
)

THM_3 = Theorem(
    name="ep99.thm3",
    source="EP99, Theorem 3, part 1",
    gives="a bound on the V_gamma dimension",
    setting="There is no bias.",
    inputs=(ROOT_EIGENVALUE, NORM, GAP, *LOSS),
    hypotheses=("M > 0", *LOSS_HYPOTHESES),
    formula=ceiling(_Q),
    cases=(Case((p * B) ** 2 * _Q, when="p > 1", hypotheses=(_B_AT_LEAST_1,)),),
    rests_on=(*_EIGENVALUE_CLAIMS, *POWER_GAP, *V1),
)

THM_3_BIAS = Theorem(
    name="ep99.thm3-bias",
    source="EP99, Theorem 3, part 2",
    gives="a bound on the V_gamma dimension with a free bias",
    setting=REPEATS,
    inputs=(ROOT_EIGENVALUE, NORM, GAP, *LOSS),
    constants=(BIAS_FACTOR,),
    hypotheses=("M > 0", *LOSS_HYPOTHESES),
    formula=factor * ceiling(_Q),
    cases=(
        Case(
            factor * (p * B) ** 2 * _Q,
            when="p > 1",
            hypotheses=(
                _B_AT_LEAST_1,
                Hypothesis(
                    "(p*B*M*A/gamma)^2 >= 1/2",
                    "The printed formula falls below 2, yet a bias alone can shatter 2 points. "
                    "The authors set such small cases aside, by assuming N > 4. Use improved.vgamma-bias.",
                ),
            ),
        ),
    ),
    rests_on=(*ledger("ep99", "bias-bound-holds"), *POWER_GAP, *V2),
)

SEC_4_1 = Theorem(
    name="ep99.sec4.1",
    source="EP99, Section 4.1",
    gives="a bound on the V_gamma dimension on the sample",
    setting="There is no bias.",
    inputs=(EIGENVALUES, NORM, GAP, *LOSS),
    hypotheses=LOSS_HYPOTHESES,
    formula=THM_3.formula.subs(M**2, lambda_1),
    where={lambda_1: LAMBDA_1},
    cases=(Case((p * B) ** 2 * _Q.subs(M**2, lambda_1), when="p > 1", hypotheses=(_B_AT_LEAST_1,)),),
    details=(lambda_1,),
    rests_on=(*_EIGENVALUE_CLAIMS, *POWER_GAP, *cited("Cauchy's interlacing theorem"), *V1),
)

ENTRIES = (THM_2, THM_3, THM_3_BIAS, SEC_4_1)
