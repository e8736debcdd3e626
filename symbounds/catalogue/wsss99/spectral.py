"""Section 5 of WSSS99: bounds from the eigenvalues of the Gram matrix."""

from dataclasses import replace

from sympy import IndexedBase, Min, Product, Symbol, sqrt

from symbounds.bounds.environment import Computed, Expr
from symbounds.bounds.theorem import Detail, Hypothesis, Input, Spread, Theorem, cited, count, ledger
from symbounds.catalogue.notation import (
    CONFIDENCE,
    EIGENVALUES,
    INDEPENDENT,
    MARGIN,
    SAMPLE_SIZE,
    SCALE,
    C,
    P,
    U,
    a,
    c,
    delta,
    epsilon,
    gamma,
    i,
    k,
    k_star,
    lambda_,
    ln,
    log2,
    m,
    n,
)
from symbounds.catalogue.own_theorems import B3, COROLLARY_A1
from symbounds.catalogue.wsss99 import cutoffs
from symbounds.catalogue.wsss99.constants import ALPHA0, CHAIN, COVERING, DIAGONAL, IDENTITY, c_prime
from symbounds.catalogue.wsss99.errors import MARGIN_ERROR, U_AT_MOST_2M, alpha_bound_holds

c_id, lower, sigma, tau = Symbol("c_id"), Symbol("lower"), Symbol("sigma"), Symbol("tau")


def log_cover(constant: Expr, scale: Expr) -> Expr:
    """The right side of (21), with P for the product of the first k* eigenvalues."""
    ratio = constant * P ** (1 / k_star) * log2(m + 1) / ((k_star - 1) * scale**2)
    return k_star / (2 * ln(2)) + k_star / 2 * log2(ratio) + 2


K_STAR = Computed(
    "the least k >= 1 with lambda_(k+1) <= k*tau",
    r"\min\{k \ge 1 : \lambda_{k+1} \le k \tau\}",
    cutoffs.k_star,
    total=True,
)
_PRODUCT = Computed(
    "lambda_1 * ... * lambda_(k_star)",
    r"\lambda_1 \cdots \lambda_{k^*}",
    lambda env: env.list.product(env.integer(k_star)),
    Product(lambda_[i], (i, 1, k_star)),
    total=True,
)
_LEMMA_5_7 = Hypothesis(
    "1 = n_1 <= n_2 <= ...", name="Lemma 5.7: n_j is monotone", test=cutoffs.n_j_increases
)
_LEMMA_5_7_CLAIMS = ledger("wsss99", "lemma-5.7-monotone lemma-5.7-supremum lemma-5.7-sandwich")


def _k_star_is_2_or_more(condition: str, alternative: str) -> Hypothesis:
    return Hypothesis(
        "k_star >= 2",
        f"The printed formula divides by k* - 1, and k* >= 2 holds only if {condition}. "
        f"Use {alternative}, which has no such condition.",
        name="k* >= 2",
    )


THM_5_2 = Theorem(
    name="wsss99.thm5.2",
    source="WSSS99, Theorem 5.2",
    gives="an error bound from the margin and the Gram spectrum",
    setting=f"{INDEPENDENT} The kernel and the threshold are fixed in advance. No bias is learned.",
    inputs=(SAMPLE_SIZE, MARGIN, CONFIDENCE, EIGENVALUES),
    constants=(ALPHA0, *CHAIN),
    hypotheses=(
        "m >= 1",
        "gamma > 0",
        "0 < delta < 1",
        _LEMMA_5_7,
        _k_star_is_2_or_more("gamma^2 < a*lambda_2*log2(m+1)", "a smaller gamma, or improved.margin"),
        U_AT_MOST_2M,
        alpha_bound_holds(delta / 2),
    ),
    formula=MARGIN_ERROR,
    where={U: log_cover(a, gamma), P: _PRODUCT, k_star: K_STAR, tau: gamma**2 / (a * log2(m + 1))},
    details=(c_prime, a, count(k_star), Detail(U, "up")),
    error_bound=True,
    spread=Spread("U", cutoffs.log_cover_ends),
    rests_on=(
        *ledger("wsss99", "constant-c constant-a alpha-bound k-star-margin-corrected"),
        *ledger("wsss99", "covering-below-u covering-bound-has-room error-bound-nonnegative-corrected"),
        *_LEMMA_5_7_CLAIMS,
        *COROLLARY_A1,
        *B3,
    ),
)

# In Theorem 5.3 the paper's c is 172.66, so the c of Theorem 5.8 is called c_id.
C_ID = replace(IDENTITY, symbol=c_id)
_THM_5_3_CONSTANTS = (
    C_ID,
    DIAGONAL,
    replace(
        COVERING,
        symbol=c,
        meaning="2 ln(2) c_id^2 C^2, rounded up to two decimals",
        default=COVERING.default.subs(c, c_id),
        listed=True,
    ),
)

THM_5_3 = Theorem(
    name="wsss99.thm5.3",
    source="WSSS99, Theorem 5.3",
    gives="a bound on log2 of the covering number of the kernel's unit ball",
    inputs=(SAMPLE_SIZE, SCALE, EIGENVALUES),
    constants=_THM_5_3_CONSTANTS,
    hypotheses=(
        "m >= 1",
        "epsilon > 0",
        _LEMMA_5_7,
        _k_star_is_2_or_more("epsilon^2 < c*lambda_2*log2(m+1)", "a smaller epsilon, or improved.covering"),
    ),
    formula=U,
    where={U: log_cover(c, epsilon), P: _PRODUCT, k_star: K_STAR, tau: epsilon**2 / (c * log2(m + 1))},
    details=(Detail(c, "up"), count(k_star)),
    spread=Spread("U", cutoffs.log_cover_ends),
    rests_on=(
        *ledger("wsss99", "constant-c k-star-scale-corrected covering-bound-has-room"),
        *_LEMMA_5_7_CLAIMS,
        *B3,
    ),
)

THM_5_6 = Theorem(
    name="wsss99.thm5.6",
    source="WSSS99, Theorem 5.6 and Lemma 5.7",
    gives="an upper bound on the n-th entropy number of a diagonal operator",
    setting="The scalars are real. A C below 6 is claimed for the Euclidean norm only.",
    inputs=(
        Input(n, "number of balls", "integer"),
        Input(sigma, "entries of the diagonal; those left out are 0", "list"),
    ),
    constants=(replace(DIAGONAL, listed=True),),
    hypotheses=("n >= 1", _LEMMA_5_7),
    formula=C * lower,
    where={
        lower: (P / n) ** (1 / k),
        P: Computed(
            "sigma_1 * ... * sigma_k",
            r"\sigma_1 \cdots \sigma_k",
            lambda env: env.list.product(env.integer(k)),
            Product(IndexedBase(sigma)[i], (i, 1, k)),
            total=True,
        ),
        k: Computed(
            "the least k >= 1 with n*sigma_(k+1)^k <= sigma_1 * ... * sigma_k",
            r"\min\{k \ge 1 : n \sigma_{k+1}^k \le \sigma_1 \cdots \sigma_k\}",
            cutoffs.supremum_index,
            total=True,
        ),
    },
    details=(Detail(lower, "down"), count(k)),
    rests_on=(*_LEMMA_5_7_CLAIMS, *cited("the theorem of Carl and Stephani (1990), as WSSS99 quotes it")),
)

THM_5_8 = Theorem(
    name="wsss99.thm5.8",
    source="WSSS99, Theorem 5.8",
    gives="a bound on the dyadic entropy number e_(k+1) of the identity from l_2^m to l_inf^m",
    inputs=(Input(m, "dimension", "integer"), Input(k, "log2 of the number of cubes", "integer")),
    # Theorem B1 lowers c only in the weaker form (35).
    constants=(replace(IDENTITY, least=IDENTITY.default, grounds=()),),
    hypotheses=("m >= 1", "k >= 1"),
    formula=Min(1, c * sqrt(log2(m / k + 1) / k)),
    rests_on=cited("Schütt (1984), with the constant of a preprint by Williamson, Smola and Schölkopf"),
)

ENTRIES = (THM_5_2, THM_5_3, THM_5_6, THM_5_8)
