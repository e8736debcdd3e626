"""Sections 2 to 4 of Williamson, Shawe-Taylor, Schölkopf and Smola, Sample Based Generalization Bounds."""

from dataclasses import replace

from sympy import E, Integer, Rational, Symbol, exp, floor

from symbounds.bounds.environment import Expr
from symbounds.bounds.theorem import Detail, Hypothesis, Input, Theorem, cited, count, ledger
from symbounds.catalogue.notation import (
    CONFIDENCE,
    INDEPENDENT,
    RANDOM_ERRORS,
    SAMPLE_SIZE,
    SCALE,
    U,
    a,
    d,
    delta,
    epsilon,
    k,
    ln,
    log2,
    m,
)
from symbounds.catalogue.own_theorems import COROLLARY_A1, COROLLARY_A2
from symbounds.catalogue.wsss99.constants import ALPHA0, alpha0
from symbounds.syntax import as_term, show

growth, width = Symbol("growth"), Symbol("width")

LABEL_FACTOR, SAMPLE_FACTOR = Rational("1.8"), Integer(140)
COVER_BASE, COVER_RATIO = Integer(17), Integer(5)


def alpha(U: Expr, delta: Expr) -> Expr:
    """Definition 4.1."""
    return alpha0 * (1 + ln(1 / delta) / U)


def double_sample(delta: Expr) -> Expr:
    """The factor from U to log2 of the covering number on a double sample, in Proposition 4.2."""
    return alpha(U, delta) * log2(COVER_RATIO * E * m / U) * log2(COVER_BASE * m)


def vc_error(delta: Expr) -> Expr:
    """The error bound of Theorem 3.1."""
    return 2 / m * (alpha0 * (U + ln(1 / delta)) * log2(2 * E * m / (alpha0 * U)) + log2(8 * m / delta))


ALPHA_BOUND = 2 ** (-alpha(U, delta) * U) * (E * alpha(U, delta)) ** U
MARGIN_ERROR = 2 / m * (U * (1 + double_sample(delta / 2)) + log2(16 * m / delta))


def alpha_bound_holds(delta: Expr) -> Hypothesis:
    """2^(-alpha U) (e alpha)^U <= delta, in logarithms."""
    factor = alpha(U, delta)
    left, right = U * (1 + ln(factor) - factor * ln(2)), ln(delta)
    return Hypothesis(
        f"{show(as_term(left))} <= {show(as_term(right))}",
        "The swapping argument needs 2^(-alpha U) (e alpha)^U <= delta. Use a larger alpha0.",
        name="alpha-bound <= delta",
    )


U_AT_MOST_2M = Hypothesis(
    "1 <= U <= 2*m",
    "The printed formula is undefined at U = 0 and turns negative for large U. Any larger U up to 2m may "
    "stand in for a U below 1; beyond 2m only more examples or a larger margin give a bound.",
)

_LOG_COVER = Input(U, "floor of log2 of the covering number on the sample", "integer")
_CITED_ALPHA0 = replace(ALPHA0, least=None, grounds=())  # Theorem 3.1 is quoted with this value only
_THEOREM_3_1 = cited(
    "Corollary 6.31 of Shawe-Taylor, Bartlett, Williamson and Anthony (1998), as WSSS99 quotes it"
)
_COROLLARY_2_5 = cited(
    "the covering bound of Alon, Ben-David, Cesa-Bianchi and Haussler (1997), as WSSS99 quotes it"
)
_CONSISTENT = (
    f"{INDEPENDENT} The class is fixed in advance and holds the target. The hypothesis fits the sample."
)

ALPHA = Theorem(
    name="wsss99.alpha",
    source="WSSS99, Definition 4.1",
    gives="the factor from the fat-shattering dimension on a sample to that on a double sample",
    inputs=(Input(U, "dimension on the sample"), CONFIDENCE),
    constants=(ALPHA0,),
    hypotheses=("U > 0", "0 < delta < 1", alpha_bound_holds(delta)),
    formula=alpha(U, delta),
    rests_on=ledger("wsss99", "alpha-bound-real alpha-exceeds-3"),
)

COR_2_5 = Theorem(
    name="wsss99.cor2.5",
    source="WSSS99, Corollary 2.5",
    gives="a bound on log2 of the covering number at scale epsilon",
    inputs=(
        SAMPLE_SIZE,
        Input(d, "fat-shattering dimension at scale epsilon/4", "integer"),
        SCALE,
        Input(width, "length of the interval in which the functions take their values"),
    ),
    hypotheses=(
        Hypothesis("1 <= d <= m", "Use the dimension on the sample, which is at most m. At d = 0, N = 1."),
        "0 < epsilon < 1",
        Hypothesis("epsilon < 2*width", "So narrow a range shatters no point at this scale, and N = 1."),
    ),
    formula=1 + d * log2(2 * E * m * width / (d * epsilon)) * log2(4 * m * width**2 / epsilon**2),
    rests_on=(*ledger("wsss99", "fat-covering-at-least-1-corrected"), *_COROLLARY_2_5),
)

THM_3_1 = Theorem(
    name="wsss99.thm3.1",
    source="WSSS99, Theorem 3.1",
    gives="an error bound from the VC dimension on the sample",
    setting=_CONSISTENT,
    inputs=(SAMPLE_SIZE, Input(U, "bound on the VC dimension on the sample"), CONFIDENCE),
    constants=(_CITED_ALPHA0,),
    hypotheses=(
        "0 < delta < 1/2",
        Hypothesis("1 <= U <= m", "The dimension on the sample is at most m, and 1 may stand in for 0."),
    ),
    formula=vc_error(delta),
    error_bound=True,
    rests_on=(*ledger("wsss99", "vc-bound-nonnegative-corrected"), *_THEOREM_3_1),
)

LEM_3_3 = Theorem(
    name="wsss99.lem3.3",
    source="WSSS99, Lemma 3.3",
    gives="a bound on the probability that random labels force k errors though VC >= m - floor(a k)",
    setting="k is fixed before the labels are drawn. With the paper's random k the lemma is ill-posed.",
    inputs=(Input(k, "number of errors on random labels", "integer"), Input(a, "the paper's alpha")),
    hypotheses=("k >= 1", "1 <= a < 2"),
    formula=exp(-((1 - a / 2) ** 2) * k),
    rests_on=(
        *ledger("wsss99", "random-label-exponent"),
        *cited("Bernstein's inequality, for independent signs"),
    ),
)

THM_3_4 = Theorem(
    name="wsss99.thm3.4",
    source="WSSS99, Theorem 3.4",
    gives="an error bound from the errors on random labels",
    setting=_CONSISTENT,
    inputs=(SAMPLE_SIZE, RANDOM_ERRORS, CONFIDENCE),
    constants=(_CITED_ALPHA0,),
    hypotheses=(
        "0 < delta < 1/2",
        Hypothesis(f"m >= {SAMPLE_FACTOR}*log2(2/delta)", "improved.random-labels takes any m."),
        Hypothesis(
            "k >= m/2", "Random labels seldom force so many errors. improved.random-labels takes any k."
        ),
        Hypothesis("U >= 1", "The printed formula is undefined from U = 0 down. A smaller k may be used."),
    ),
    formula=vc_error(delta / 2),
    where={U: m - LABEL_FACTOR * k - 1},
    details=(Detail(U, "up"),),
    error_bound=True,
    rests_on=(
        *ledger("wsss99", "sample-size-140 dropped-floor-ceiling dropped-floor-repair"),
        *_THEOREM_3_1,
        *cited("Hoeffding's inequality"),
    ),
)

COR_3_5 = Theorem(
    name="wsss99.cor3.5",
    source="WSSS99, Corollary 3.5",
    gives="an error bound from the growth function on the sample",
    setting=_CONSISTENT,
    inputs=(
        SAMPLE_SIZE,
        Input(growth, "number of labellings of the sample by the class", "integer"),
        CONFIDENCE,
    ),
    constants=(_CITED_ALPHA0,),
    hypotheses=(
        "0 < delta < 1/2",
        Hypothesis("growth >= 2", "The printed formula divides by U = 0. Use growth = 2."),
        Hypothesis("log2(growth) <= m", "A sample has at most 2^m labellings."),
    ),
    formula=vc_error(delta),
    where={U: floor(log2(growth))},
    details=(count(U, "up"),),
    error_bound=True,
    rests_on=(*ledger("wsss99", "growth-bounds-dimension"), *_THEOREM_3_1),
)

PROP_4_2 = Theorem(
    name="wsss99.prop4.2",
    source="WSSS99, Proposition 4.2",
    gives="log2 of the factor from the covering number on a sample to that on a double sample",
    setting=f"{INDEPENDENT} The class, the scale and U are fixed in advance.",
    inputs=(SAMPLE_SIZE, _LOG_COVER, CONFIDENCE),
    constants=(ALPHA0,),
    hypotheses=(
        "0 < delta < 1",
        Hypothesis(f"1 <= U <= {COVER_RATIO}*m", "It fails for large U. The paper uses it only up to 2m."),
        alpha_bound_holds(delta),
    ),
    formula=1 + U * double_sample(delta),
    rests_on=(
        *ledger("wsss99", "swapping-step alpha-exceeds-3 alpha-bound"),
        *ledger("wsss99", "cover-base-17 cover-ratio-5 cover-exponent-repair"),
        *_COROLLARY_2_5,
    ),
)

LEM_4_3 = Theorem(
    name="wsss99.lem4.3",
    source="WSSS99, Lemma 4.3",
    gives="a bound on the error rate on the second half of a double sample",
    setting=f"{INDEPENDENT} The class, the threshold and U are fixed in advance.",
    inputs=(SAMPLE_SIZE, _LOG_COVER, CONFIDENCE),
    constants=(ALPHA0,),
    hypotheses=("0 < delta < 1", U_AT_MOST_2M, alpha_bound_holds(delta / 2)),
    formula=(U * (1 + double_sample(delta / 2)) + log2(4 / delta)) / m,
    error_bound=True,
    rests_on=(*ledger("wsss99", "alpha-bound"), *COROLLARY_A2),
)

THM_4_4 = Theorem(
    name="wsss99.thm4.4",
    source="WSSS99, Theorem 4.4",
    gives="an error bound from the covering number on the sample",
    setting=f"{INDEPENDENT} The class and the threshold are fixed in advance. "
    "Every training margin exceeds gamma.",
    inputs=(SAMPLE_SIZE, Input(U, "at least floor(log2 N(gamma/8)) on the sample"), CONFIDENCE),
    constants=(ALPHA0,),
    hypotheses=("0 < delta < 1", U_AT_MOST_2M, alpha_bound_holds(delta / 2)),
    formula=MARGIN_ERROR,
    error_bound=True,
    rests_on=(*ledger("wsss99", "alpha-bound error-bound-nonnegative-corrected"), *COROLLARY_A1),
)

ENTRIES = (ALPHA, COR_2_5, THM_3_1, LEM_3_3, THM_3_4, COR_3_5, PROP_4_2, LEM_4_3, THM_4_4)
