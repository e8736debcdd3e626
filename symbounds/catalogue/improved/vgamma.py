"""This project's own bounds on the V_gamma dimension. docs/improved.md has the proofs."""

from sympy import Min, floor, symbols

from symbounds.bounds.environment import Computed
from symbounds.bounds.theorem import Case, Detail, Theorem, cited, count
from symbounds.catalogue.ep99 import (
    DIMENSION,
    GAP,
    LOSS,
    LOSS_HYPOTHESES,
    NORM,
    POWER_GAP,
    RADIUS,
    REPEATS,
    ROOT_EIGENVALUE,
)
from symbounds.catalogue.improved import counting, tuning
from symbounds.catalogue.improved.covering import (
    GAUSSIAN_HYPOTHESES,
    Psi,
    gaussian,
    gaussian_parameters,
    kappa,
    rho,
    s,
)
from symbounds.catalogue.notation import EIGENVALUES, SAMPLE_SIZE, A, B, M, R, gamma, p
from symbounds.catalogue.own_theorems import THEOREM_G, V1, V2, V3

N, N_D, Q, V, g = symbols("N N_D Q V g")

RESIDUAL_GAP = gamma / (p * B ** (1 - 1 / p))

VGAMMA = Theorem(
    name="improved.vgamma",
    source="symbounds, Theorem V1",
    gives="a bound on the V_gamma dimension",
    setting="There is no bias.",
    inputs=(RADIUS, NORM, GAP, DIMENSION, *LOSS),
    hypotheses=("R >= 0", *LOSS_HYPOTHESES, "D >= 1"),
    formula=floor(R**2 * A**2 / g**2),
    cases=(Case(Min(N_D, floor(R**2 * A**2 / g**2)), given=("D",)),),
    where={
        g: RESIDUAL_GAP,
        N_D: Computed(
            "the greatest N with 2^N <= the sum of 2^i*binomial(N, i) over i <= D",
            r"\max\{N : 2^N \le \sum_{i \le D} 2^i \binom{N}{i}\}",
            counting.most_shattered,
        ),
    },
    details=(g, count(N_D)),
    rests_on=(*POWER_GAP, *V1, *cited("the contraction principle for Rademacher averages")),
)

VGAMMA_BIAS = Theorem(
    name="improved.vgamma-bias",
    source="symbounds, Theorem V2",
    gives="a bound on the V_gamma dimension with a free bias",
    setting=REPEATS,
    inputs=(ROOT_EIGENVALUE, NORM, GAP, *LOSS),
    hypotheses=("M >= 0", *LOSS_HYPOTHESES),
    formula=2 * floor(Q) + 2,
    where={Q: M**2 * A**2 / g**2, g: RESIDUAL_GAP},
    details=(g, Q),
    rests_on=(*POWER_GAP, *V2),
)

VGAMMA_EMPIRICAL = Theorem(
    name="improved.vgamma-empirical",
    source="symbounds, Theorem V3",
    gives="a bound on the V_gamma dimension on the sample",
    setting="There is no bias.",
    inputs=(SAMPLE_SIZE, EIGENVALUES, NORM, GAP, *LOSS),
    parameters=gaussian_parameters(N),
    hypotheses=("m >= 1", *LOSS_HYPOTHESES, *GAUSSIAN_HYPOTHESES),
    formula=V,
    where={
        V: Computed(
            "N - 1 if Psi < N, otherwise m",
            r"\begin{cases} N - 1 & \Psi < N \\ m & \text{otherwise} \end{cases}",
            lambda env: env.exact("N - 1" if env.holds("Psi < N") else "m"),
        ),
        N: Computed(
            "the least N <= m for which floats show Psi < N, or m",
            r"\min(m, \min\{N : \Psi < N\})",
            tuning.fewest_unshattered,
            tuned=True,
        ),
        **gaussian(N),
        rho: g,
        g: RESIDUAL_GAP,
    },
    details=(g, count(N), Detail(Psi, "up"), kappa, s),
    rests_on=(*POWER_GAP, *V3, *THEOREM_G, *cited("Cauchy's interlacing theorem")),
)

ENTRIES = (VGAMMA, VGAMMA_BIAS, VGAMMA_EMPIRICAL)
