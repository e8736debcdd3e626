"""This project's own covering and error bounds. docs/improved.md has the proofs."""

from dataclasses import replace

from sympy import Integer, Max, Min, Rational, Sum, Symbol, ceiling, erf, floor, sqrt, symbols

from symbounds.bounds.environment import Computed, Expr
from symbounds.bounds.theorem import Case, Constant, Detail, Input, Theorem, cited, count, ledger
from symbounds.catalogue.ep99 import LAMBDA_1, NORM
from symbounds.catalogue.improved import counting, tuning
from symbounds.catalogue.notation import (
    CONFIDENCE,
    EIGENVALUES,
    INDEPENDENT,
    MARGIN,
    RANDOM_ERRORS,
    SAMPLE_SIZE,
    SCALE,
    A,
    C,
    U,
    d,
    delta,
    epsilon,
    gamma,
    i,
    lambda_,
    lambda_1,
    ln,
    log2,
    m,
    n,
)
from symbounds.catalogue.own_theorems import B1, B2, B3, R1, THEOREM_A, THEOREM_G
from symbounds.catalogue.wsss99.constants import BEST_C

L, Psi, W, kappa, r, rho, s, t, u = symbols("L Psi W kappa r rho s t u")
closed_form, volume = Symbol("B3"), Symbol("volume")

SAUER = cited("Sauer's lemma")


def swaps(delta: Expr) -> dict[Expr, Expr]:
    """Theorem A: the n of the error bound min(1, n/m), from u."""
    least_n = Computed(
        "the least n with P(Binomial(n, 1/2) <= r - 1) <= d/8",
        r"\min\{n : P(\mathrm{Bin}(n, 1/2) \le r - 1) \le d/8\}",
        counting.least_swaps,
    )
    return {n: least_n, r: u + ceiling(log2(8 / d)), d: delta / ((u + 1) * (u + 2))}


def gaussian(points: Expr) -> dict[Expr, Expr]:
    """Theorem G at half-width rho, for the given number of points."""
    shift = A**2 * lambda_1 / (2 * (s**2 + kappa * lambda_1))
    log_determinant = Computed(
        f"the sum of ln(1 + kappa*lambda_i/s^2) over i <= {points}",
        rf"\sum_{{i \le {points}}} \ln(1 + \kappa \lambda_i / s^2)",
        lambda env: env.list.first(env.integer(points)).log_determinant(env.at_bits(kappa / s**2)),
        Sum(ln(1 + kappa * lambda_[i] / s**2), (i, 1, points)),
    )
    psi = (shift + L / 2 - points * ln(erf(rho / (s * sqrt(2))))) / ln(2)
    return {Psi: psi, L: log_determinant, lambda_1: LAMBDA_1}


def gaussian_parameters(points: Expr) -> tuple[Input, Input]:
    """kappa and s of Theorem G, which are tuned unless they are given."""
    text, latex = "tuned to make Psi least", r"\text{tuned}"
    best_kappa = Computed(text, latex, lambda env: tuning.best(env, env.integer(points))[0], tuned=True)
    best_s = Computed(text, latex, lambda env: tuning.best(env, env.integer(points))[1], tuned=True)
    return (
        Input(kappa, "weight of the Gram matrix in the Gaussian measure", default=best_kappa),
        Input(s, "width of the Gaussian measure", default=best_s),
    )


SWAP_ERROR = Min(1, n / m)
SWAP_DETAILS = (count(u, "up"), count(n))
TRIVIAL = Case(Integer(1), when="u >= m")  # n exceeds u, and a vast n is slow to find
GAUSSIAN_HYPOTHESES = ("kappa >= 0", "s > 0")
UNIT_BALL = replace(NORM, default=Integer(1))
ELLIPSOID = Constant(C, "factor of Theorem B2", BEST_C, BEST_C, B2)
BALL_RADIUS = Input(
    t,
    "squared radius, over C^2, of the balls of Theorem B3",
    default=Computed("the t that makes B3 least", r"\arg\min B3", counting.best_radius),
)
CLOSED_FORM = {
    closed_form: volume / 2 + W * t,
    volume: Computed(
        "the sum of max(0, log2(A^2*lambda_i/t))",
        r"\sum_i \max(0, \log_2(A^2 \lambda_i / t))",
        counting.log_volume,
        Sum(Max(0, log2(A**2 * lambda_[i] / t)), (i, 1, m)),
    ),
    W: C**2 * log2(2 * m + 1) / epsilon**2,
}

COVERING_ERROR = Theorem(
    name="improved.covering-error",
    source="symbounds, Theorem A",
    gives="an error bound from the covering number on the sample",
    setting=f"{INDEPENDENT} The class and the threshold are fixed in advance. "
    "Every training margin is strictly above gamma.",
    inputs=(SAMPLE_SIZE, Input(u, "at least log2 N(gamma/2) on the sample", "integer"), CONFIDENCE),
    hypotheses=("m >= 1", "u >= 0", "0 < delta < 1"),
    formula=SWAP_ERROR,
    cases=(TRIVIAL,),
    where=swaps(delta),
    details=(count(r), count(n)),
    error_bound=True,
    rests_on=THEOREM_A,
    majorant=((4 * u + 5 + Rational("7.78") * ln(8 / d)) / m, "Hoeffding's inequality, as in Corollary A1"),
)

PSI = Theorem(
    name="improved.psi",
    source="symbounds, Theorem G",
    gives="a bound on log2 of the covering number of the kernel's ball at scale 2 rho",
    inputs=(
        SAMPLE_SIZE,
        EIGENVALUES,
        Input(rho, "half-width of the cubes"),
        UNIT_BALL,
        *gaussian_parameters(m),
    ),
    hypotheses=("m >= 1", "rho > 0", "A > 0", *GAUSSIAN_HYPOTHESES),
    formula=Psi,
    where=gaussian(m),
    details=(kappa, s),
    rests_on=THEOREM_G,
)

COVERING = Theorem(
    name="improved.covering",
    source="symbounds, Theorems B3 and G",
    gives="a bound on log2 of the covering number of the kernel's ball",
    inputs=(SAMPLE_SIZE, SCALE, EIGENVALUES),
    parameters=(UNIT_BALL, BALL_RADIUS, *gaussian_parameters(m)),
    constants=(ELLIPSOID,),
    hypotheses=("m >= 1", "epsilon > 0", "A > 0", "t > 0", *GAUSSIAN_HYPOTHESES),
    formula=Min(closed_form, Psi),
    where={**CLOSED_FORM, **gaussian(m), rho: epsilon / 2},
    details=(Detail(closed_form, "up"), t, Detail(Psi, "up"), kappa, s),
    rests_on=(*B1, *B2, *B3, *THEOREM_G),
)

# The least margin is not strictly above gamma, but Psi is continuous in rho: floor(Psi) + 1 leaves the room.
MARGIN_ERROR = Theorem(
    name="improved.margin",
    source="symbounds, Theorems A and G",
    gives="an error bound from the margin and the Gram spectrum",
    setting=f"{INDEPENDENT} The kernel and the threshold are fixed in advance. No bias is learned, "
    "and the function is rescaled to norm 1 only if the threshold is 0.",
    inputs=(SAMPLE_SIZE, MARGIN, CONFIDENCE, EIGENVALUES),
    parameters=gaussian_parameters(m),
    hypotheses=("m >= 1", "gamma > 0", "0 < delta < 1", *GAUSSIAN_HYPOTHESES),
    formula=SWAP_ERROR,
    cases=(TRIVIAL,),
    where={**swaps(delta), u: floor(Psi) + 1, **gaussian(m), rho: gamma / 2, A: Integer(1)},
    details=(Detail(Psi, "up"), *SWAP_DETAILS, kappa, s),
    error_bound=True,
    rests_on=(*THEOREM_A, *THEOREM_G),
)

MARGIN_BIAS_ERROR = replace(
    MARGIN_ERROR,
    name="improved.margin-bias",
    gives="an error bound from the margin and the Gram spectrum, with a learned bias",
    setting=f"{INDEPENDENT} The kernel is fixed in advance.",
    where={**MARGIN_ERROR.where, u: floor(Psi + log2(m + 1)) + 1},
    rests_on=(*MARGIN_ERROR.rests_on, *ledger("improved", "bias-sets")),
)

LABELLINGS = Computed(
    "ceil(log2(the sum of binomial(m, i) over i <= U))",
    r"\left\lceil \log_2 \sum_{i \le U} \binom{m}{i} \right\rceil",
    counting.sauer_bits,
)

RANDOM_LABELS = Theorem(
    name="improved.random-labels",
    source="symbounds, Theorems R1 and A",
    gives="an error bound from the errors on random labels",
    setting=f"{INDEPENDENT} The class is fixed in advance, and the hypothesis fits the sample. k is the true "
    "minimum over the class or below it: the error count of a heuristic fit is too large.",
    inputs=(SAMPLE_SIZE, RANDOM_ERRORS, CONFIDENCE),
    hypotheses=("m >= 1", "0 <= k <= m", "0 < delta < 1"),
    formula=SWAP_ERROR,
    cases=(TRIVIAL,),
    where={
        **swaps(delta / 2),
        u: LABELLINGS,
        U: Computed(
            "the greatest j <= m with P(Binomial(m - j, 1/2) >= k) > delta/2, or m if there is none",
            r"\max\{j : P(\mathrm{Bin}(m - j, 1/2) \ge k) > \delta/2\}",
            lambda env: counting.vc_from_random_labels(env, delta / 2),
        ),
    },
    details=(count(U, "up"), *SWAP_DETAILS),
    error_bound=True,
    rests_on=(*R1, *THEOREM_A, *SAUER),
)

ENTRIES = (COVERING_ERROR, PSI, COVERING, MARGIN_ERROR, MARGIN_BIAS_ERROR, RANDOM_LABELS)
