"""From each printed bound to the best known one, a step at a time."""

from dataclasses import replace

from sympy import Integer, ceiling, floor, sqrt

from symbounds.bounds.environment import Environment, Expr
from symbounds.bounds.improve import ImprovementStep
from symbounds.bounds.theorem import Constant, Detail, Theorem
from symbounds.catalogue import ep99
from symbounds.catalogue.improved import covering
from symbounds.catalogue.improved.covering import CLOSED_FORM, closed_form, u
from symbounds.catalogue.improved.vgamma import VGAMMA, VGAMMA_BIAS, VGAMMA_EMPIRICAL, g
from symbounds.catalogue.notation import A, M, R, U, delta, epsilon, gamma, lambda_1, log2, m
from symbounds.catalogue.own_theorems import B1, B2, B3, COROLLARY_A1, THEOREM_A, V1
from symbounds.catalogue.wsss99 import errors, spectral
from symbounds.catalogue.wsss99.constants import ALPHA0, BEST_ALPHA0, DIAGONAL, IDENTITY, MARGIN_SCALE


def _lowered(theorem: Theorem, *constants: Constant) -> list[ImprovementStep]:
    """The same formula, with one more constant at its least proved value at each step."""
    steps, values = [], {}
    for constant in constants:
        values[constant.name] = constant.least
        least = Environment({}).enclose(constant.least, 6)._rounded("up")  # proved from here upward
        label = f"{constant.name} {'=' if least._relation == '=' else '≈'} {least}"
        steps.append(ImprovementStep(label, theorem, dict(values)))
    return steps


def _theorem_a_on(source: Theorem, bits: Expr, *hypotheses: str) -> Theorem:
    """Theorem A on the inputs of `source`, with u found from them."""
    return replace(
        covering.COVERING_ERROR,
        inputs=source.inputs,
        hypotheses=("m >= 1", "0 < delta < 1", *hypotheses),
        where={**covering.swaps(delta), u: bits},
        details=covering.SWAP_DETAILS,
        setting=source.setting,
    )


def _theorem_v1_on(source: Theorem, radius: Expr) -> Theorem:
    """Theorem V1 on the inputs of `source`, with R found from them."""
    where = {**VGAMMA.where, R: radius, **source.where}
    return replace(VGAMMA, inputs=source.inputs, hypotheses=source.hypotheses, where=where, cases=())


_B3_GROUNDS = (*B1, *B2, *B3)
_B3_STEPS = {**CLOSED_FORM, covering.t: covering.BALL_RADIUS.default, A: Integer(1)}
_B3_COVERING = replace(
    covering.COVERING,
    parameters=(),
    hypotheses=("m >= 1", "epsilon > 0"),
    formula=closed_form,
    where=_B3_STEPS,
    details=(covering.t,),
    rests_on=_B3_GROUNDS,
)
# B3 is continuous in the scale, so floor(B3) + 1 leaves room for a gamma strictly below the margin.
_B3_ERROR = replace(
    covering.MARGIN_ERROR,
    parameters=(),
    constants=(covering.ELLIPSOID,),
    hypotheses=("m >= 1", "gamma > 0", "0 < delta < 1"),
    where={**covering.swaps(delta), u: floor(closed_form) + 1, **_B3_STEPS, epsilon: gamma / 2},
    details=(Detail(closed_form, "up"), *covering.SWAP_DETAILS),
    rests_on=(*THEOREM_A, *_B3_GROUNDS),
)
_B3_IN_PRINTED_ERROR = replace(
    _B3_ERROR,
    constants=(covering.ELLIPSOID, ALPHA0),
    hypotheses=(*_B3_ERROR.hypotheses, errors.U_AT_MOST_2M),
    formula=errors.MARGIN_ERROR,
    cases=(),
    where={U: floor(closed_form) + 1, **_B3_STEPS, epsilon: gamma / 2},
    details=(Detail(closed_form, "up"), Detail(U, "up")),
    rests_on=(*COROLLARY_A1, *THEOREM_A, *_B3_GROUNDS),
)
_SAUER_ERROR = replace(
    _theorem_a_on(errors.THM_3_1, covering.LABELLINGS, "U >= 0"), rests_on=(*THEOREM_A, *covering.SAUER)
)
_GROWTH_ERROR = _theorem_a_on(errors.COR_3_5, ceiling(log2(errors.growth)), "growth >= 1")
# V1 caps the size of a shattered set, so V3 may be applied as if the sample were one point larger than that.
_V3_AT_ANY_SIZE = replace(
    VGAMMA_EMPIRICAL,
    inputs=ep99.SEC_4_1.inputs,
    hypotheses=ep99.SEC_4_1.hypotheses,
    where={**VGAMMA_EMPIRICAL.where, m: floor(lambda_1 * A**2 / g**2) + 1},
    rests_on=(*VGAMMA_EMPIRICAL.rests_on, *V1),
)

# By the name of the printed bound. Each step takes that bound's inputs.
IMPROVEMENTS: dict[str, list[ImprovementStep]] = {
    **{entry.name: _lowered(entry, ALPHA0) for entry in (errors.ALPHA, errors.PROP_4_2, errors.LEM_4_3)},
    "wsss99.thm3.1": [ImprovementStep("Sauer's lemma and Theorem A", _SAUER_ERROR)],
    "wsss99.thm3.4": [ImprovementStep("exact binomial tails, Theorems R1 and A", covering.RANDOM_LABELS)],
    "wsss99.cor3.5": [ImprovementStep("Theorem A", _GROWTH_ERROR)],
    "wsss99.thm4.4": [
        *_lowered(errors.THM_4_4, ALPHA0),
        ImprovementStep("Theorem A", _theorem_a_on(errors.THM_4_4, floor(U) + 1, "U >= 0")),
    ],
    "wsss99.thm5.2": [
        *_lowered(spectral.THM_5_2, ALPHA0, DIAGONAL, IDENTITY, MARGIN_SCALE),
        ImprovementStep("U from Theorem B3", _B3_IN_PRINTED_ERROR, {"alpha0": BEST_ALPHA0}),
        ImprovementStep("error from Theorem A", _B3_ERROR),
        ImprovementStep("u from Theorem G", covering.MARGIN_ERROR),
    ],
    "wsss99.thm5.3": [
        *_lowered(spectral.THM_5_3, DIAGONAL, spectral.C_ID),
        ImprovementStep("Theorem B3", _B3_COVERING),
        ImprovementStep("the lesser of B3 and Theorem G", covering.COVERING),
    ],
    "wsss99.thm5.6": _lowered(spectral.THM_5_6, DIAGONAL),
    "ep99.thm2": [ImprovementStep("Theorem V1", VGAMMA)],
    "ep99.thm3": [ImprovementStep("Theorem V1, with R = M", _theorem_v1_on(ep99.THM_3, M))],
    "ep99.thm3-bias": [ImprovementStep("Theorem V2", VGAMMA_BIAS)],
    "ep99.sec4.1": [
        ImprovementStep("Theorem V1, with R^2 = lambda_1", _theorem_v1_on(ep99.SEC_4_1, sqrt(lambda_1))),
        ImprovementStep("Theorem V3", _V3_AT_ANY_SIZE),
    ],
}
