"""The standard bounds that the papers' bounds are compared with."""

from sympy import Function, Integer, Symbol, binomial, sqrt, symbols

from symbounds.bounds.environment import Computed
from symbounds.bounds.theorem import Detail, Hypothesis, Input, Theorem, cited
from symbounds.catalogue.notation import CONFIDENCE, INDEPENDENT, SAMPLE_SIZE, c, delta, gamma, k, ln, m, n, p
from symbounds.catalogue.standard import inverses

loss, q, trace = symbols("loss q trace")
KL = Symbol("KL")

LARGEST_MEAN = Computed(
    "the largest p with q*ln(q/p) + (1 - q)*ln((1 - q)/(1 - p)) <= c",
    r"\sup\{p : \mathrm{kl}(q, p) \le c\}",
    inverses.kl_inverse,
    Function("kl_inverse")(q, c),
)

TEST_SET = Theorem(
    name="test-set",
    source="the one-sided Clopper-Pearson limit, as in SciPy's binomtest",
    gives="an error bound from the errors on a test set",
    setting=f"{INDEPENDENT} The classifier was chosen without seeing them.",
    inputs=(
        Input(n, "number of test examples", "integer"),
        Input(k, "errors on them", "integer"),
        CONFIDENCE,
    ),
    hypotheses=("n >= 1", "0 <= k <= n", "0 < delta < 1"),
    formula=p,
    at_most_one=True,
    where={
        p: Computed(
            "the largest p with P(Binomial(n, p) <= k) >= delta",
            r"\max\{p : P(\mathrm{Bin}(n, p) \le k) \ge \delta\}",
            inverses.clopper_pearson,
            Function("clopper_pearson")(n, k, delta),
        )
    },
    error_bound=True,
    rests_on=cited("the exact binomial interval of Clopper and Pearson"),
)

KL_INVERSE = Theorem(
    name="kl-inverse",
    source="the upper inverse of the binary relative entropy",
    gives="the largest mean within relative entropy c of q",
    inputs=(Input(q, "observed mean"), Input(c, "bound on the relative entropy, in nats")),
    hypotheses=("0 <= q <= 1", "c >= 0"),
    formula=p,
    at_most_one=True,
    where={p: LARGEST_MEAN},
)

PAC_BAYES = Theorem(
    name="pac-bayes",
    source="Maurer, A Note on the PAC Bayesian Theorem, arXiv cs/0411099",
    gives="a bound on the expected loss of a hypothesis drawn from the posterior",
    setting=f"{INDEPENDENT} The prior is fixed before seeing them, and the loss lies in [0, 1].",
    inputs=(
        SAMPLE_SIZE,
        Input(q, "mean training loss under the posterior"),
        Input(KL, "relative entropy of the posterior to the prior, in nats"),
        CONFIDENCE,
    ),
    hypotheses=("m >= 8", "0 <= q <= 1", "KL >= 0", "0 < delta < 1"),
    formula=p,
    at_most_one=True,
    where={p: LARGEST_MEAN, c: (KL + ln(2 * sqrt(m) / delta)) / m},
    details=(Detail(c, "up"),),
    error_bound=True,
    rests_on=cited("the PAC-Bayesian theorem in the form of Maurer (2004)"),
    majorant=("kl_inv(q, c)", "the definition of kl_inv"),
)

COMPRESSION = Theorem(
    name="compression",
    source="the Littlestone-Warmuth bound, with delta shared among the sets as in the hypergeo package",
    gives="an error bound for a classifier that is rebuilt from k training examples",
    setting=f"{INDEPENDENT} A rule fixed in advance rebuilds the classifier from the set of k examples "
    "alone, with no order and no side information, and it is right on all the others.",
    inputs=(SAMPLE_SIZE, Input(k, "number of examples kept", "integer"), CONFIDENCE),
    hypotheses=(Hypothesis("0 <= k < m", "Some examples must be left over to test on."), "0 < delta < 1"),
    formula=1 - (delta / (m * binomial(m, k))) ** (1 / (m - k)),
    at_most_one=True,
    error_bound=True,
    rests_on=cited("the sample compression bound of Littlestone and Warmuth"),
)

RADEMACHER_MARGIN = Theorem(
    name="rademacher-margin",
    source="Mohri, Rostamizadeh and Talwalkar, Foundations of Machine Learning, 2nd edition, (6.18)",
    gives="an error bound from the margin loss and the trace of the Gram matrix",
    setting=f"{INDEPENDENT} The kernel and gamma are fixed in advance. "
    "The function has norm at most 1 and no bias.",
    inputs=(
        SAMPLE_SIZE,
        Input(trace, "trace of the Gram matrix"),
        Input(gamma, "margin at which the loss is counted"),
        CONFIDENCE,
        Input(loss, "share of training margins below gamma, or the mean ramp loss", default=Integer(0)),
    ),
    hypotheses=("m >= 1", "trace >= 0", "gamma > 0", "0 < delta < 1", "0 <= loss <= 1"),
    formula=loss + 2 * sqrt(trace) / (m * gamma) + 3 * sqrt(ln(2 / delta) / (2 * m), evaluate=False),
    error_bound=True,
    rests_on=cited("Corollary 6.13 of Mohri, Rostamizadeh and Talwalkar"),
)

ENTRIES = (TEST_SET, KL_INVERSE, PAC_BAYES, COMPRESSION, RADEMACHER_MARGIN)
