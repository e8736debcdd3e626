"""Bounds on a mean from a sample of it, and what follows from them for one hypothesis or a class."""

from sympy import Integer, Symbol, exp, sqrt, symbols

from symbounds.bounds.theorem import Detail, Input, Theorem, cited
from symbounds.catalogue.notation import (
    CONFIDENCE,
    INDEPENDENT,
    SAMPLE_SIZE,
    A,
    C,
    M,
    c,
    delta,
    ln,
    m,
    n,
    p,
)
from symbounds.catalogue.standard.classification import KL, LARGEST_MEAN, loss, q, trace

variance, mu = symbols("variance mu")
H = Symbol("H")

_MAURER_PONTIL = "Maurer and Pontil, arXiv 0907.3740"
_SIZE = Input(n, "number of observations", "integer")
_MEAN = Input(q, "their mean; leave it out for the deviation alone", default=Integer(0))
_WIDTH = Input(M, "each lies in [0, M]", default=Integer(1))
_BOUNDED = ("M > 0", "0 <= q <= M", "0 < delta < 1")
_IID = "The observations are drawn independently from one distribution."

HOEFFDING = Theorem(
    name="hoeffding",
    source=f"Hoeffding's inequality, Theorem 1 of {_MAURER_PONTIL}",
    gives="an upper bound on a mean",
    setting=_IID,
    inputs=(_SIZE, CONFIDENCE, _MEAN, _WIDTH),
    hypotheses=("n >= 1", *_BOUNDED),
    formula=q + M * sqrt(ln(1 / delta) / (2 * n), evaluate=False),
    rests_on=cited("Hoeffding's inequality"),
)

BERNSTEIN = Theorem(
    name="bernstein",
    source=f"Bernstein's form of Bennett's inequality, Theorem 3 of {_MAURER_PONTIL}",
    gives="an upper bound on a mean, from the true variance",
    setting=f"{_IID} The variance is that of the distribution, not of the sample.",
    inputs=(_SIZE, Input(variance, "variance of one observation, or more"), CONFIDENCE, _MEAN, _WIDTH),
    hypotheses=("n >= 1", "variance >= 0", *_BOUNDED),
    formula=q + sqrt(2 * variance * ln(1 / delta) / n, evaluate=False) + M * ln(1 / delta) / (3 * n),
    rests_on=cited("Bennett's inequality"),
)

EMPIRICAL_BERNSTEIN = Theorem(
    name="empirical-bernstein",
    source=f"Theorem 4 of {_MAURER_PONTIL}",
    gives="an upper bound on a mean, from the sample variance",
    setting=_IID,
    inputs=(_SIZE, Input(variance, "sample variance, with the divisor n - 1"), CONFIDENCE, _MEAN, _WIDTH),
    hypotheses=("n >= 2", "variance >= 0", *_BOUNDED),
    formula=q + sqrt(2 * variance * ln(2 / delta) / n, evaluate=False) + 7 * M * ln(2 / delta) / (n - 1) / 3,
    rests_on=cited("the empirical Bernstein bound of Maurer and Pontil"),
)

DKW = Theorem(
    name="dkw",
    source="Dvoretzky, Kiefer and Wolfowitz, with Massart's constant, as in R's DistributionUtils",
    gives="the greatest distance of an empirical distribution function from the true one",
    setting=_IID,
    inputs=(_SIZE, CONFIDENCE),
    hypotheses=("n >= 1", "0 < delta < 1"),
    formula=sqrt(ln(2 / delta) / (2 * n), evaluate=False),
    error_bound=True,
    rests_on=cited("the Dvoretzky-Kiefer-Wolfowitz inequality, with the constant of Massart (1990)"),
)

OCCAM = Theorem(
    name="occam",
    source="Hoeffding's inequality, with delta shared among the hypotheses",
    gives="an error bound for every hypothesis of a finite class at once",
    setting=f"{INDEPENDENT} The class is fixed before seeing them, and the loss lies in [0, 1].",
    inputs=(
        SAMPLE_SIZE,
        Input(H, "number of hypotheses, or 1 over the prior weight of this one"),
        CONFIDENCE,
        Input(q, "its training error", default=Integer(0)),
    ),
    hypotheses=("m >= 1", "H >= 1", "0 <= q <= 1", "0 < delta < 1"),
    formula=q + sqrt((ln(H) + ln(1 / delta)) / (2 * m), evaluate=False),
    error_bound=True,
    rests_on=cited("Hoeffding's inequality"),
)

CATONI = Theorem(
    name="catoni",
    source="Catoni, Pac-Bayesian Supervised Classification, arXiv 0712.0248",
    gives="a bound on the expected loss of a hypothesis drawn from the posterior",
    setting=f"{INDEPENDENT} The prior and C are fixed before seeing them, and the loss lies in [0, 1].",
    inputs=(
        SAMPLE_SIZE,
        Input(q, "mean training loss under the posterior"),
        Input(KL, "relative entropy of the posterior to the prior, in nats"),
        Input(C, "inverse temperature for each example, lambda/m"),
        CONFIDENCE,
    ),
    hypotheses=("m >= 1", "0 <= q <= 1", "KL >= 0", "C > 0", "0 < delta < 1"),
    formula=(1 - exp(-C * q - (KL + ln(1 / delta)) / m)) / (1 - exp(-C)),
    error_bound=True,
    rests_on=cited("Catoni's PAC-Bayesian bound"),
)

TEST_LOSS = Theorem(
    name="test-loss",
    source="Hoeffding's inequality in its relative-entropy form",
    gives="a bound on an expected loss, from its mean on a test set",
    setting=f"{INDEPENDENT} The predictor was chosen without seeing them.",
    inputs=(
        Input(n, "number of test examples", "integer"),
        Input(loss, "mean loss on them"),
        Input(M, "the loss lies in [0, M]"),
        CONFIDENCE,
    ),
    hypotheses=("n >= 1", "M > 0", "0 <= loss <= M", "0 < delta < 1"),
    formula=M * p,
    where={p: LARGEST_MEAN, q: loss / M, c: ln(1 / delta) / n},
    details=(Detail(c, "up"),),
    rests_on=cited("Hoeffding's inequality in its relative-entropy form"),
)

RADEMACHER_LOSS = Theorem(
    name="rademacher-loss",
    source="the Rademacher bound for a bounded Lipschitz loss on a ball of a kernel's space",
    gives="a bound on an expected loss, from its training mean and the trace of the Gram matrix",
    setting=f"{INDEPENDENT} The kernel and A are fixed in advance.",
    inputs=(
        SAMPLE_SIZE,
        Input(loss, "mean training loss"),
        Input(trace, "trace of the Gram matrix"),
        Input(A, "bound on the norm of the function"),
        Input(M, "the loss lies in [0, M]"),
        Input(mu, "Lipschitz constant of the loss in the prediction"),
        CONFIDENCE,
    ),
    hypotheses=(
        "m >= 1",
        "trace >= 0",
        "A >= 0",
        "M > 0",
        "mu >= 0",
        "0 < delta < 1",
        "0 <= loss <= M",
    ),
    formula=loss + 2 * mu * A * sqrt(trace) / m + 3 * M * sqrt(ln(2 / delta) / (2 * m), evaluate=False),
    rests_on=cited("the empirical Rademacher bound", "the contraction principle for Rademacher averages"),
)

ENTRIES = (HOEFFDING, BERNSTEIN, EMPIRICAL_BERNSTEIN, DKW, OCCAM, CATONI, TEST_LOSS, RADEMACHER_LOSS)
