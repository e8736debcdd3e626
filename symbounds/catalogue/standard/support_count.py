"""Campi and Garatti's bound from the number of examples that a rule keeps. docs/improved.md has a proof."""

from functools import partial

from flint import arb
from sympy import Function, Symbol

from symbounds.bounds.descending import Quantity
from symbounds.bounds.environment import Computed, Environment
from symbounds.bounds.theorem import Detail, Input, Theorem
from symbounds.catalogue.notation import CONFIDENCE, INDEPENDENT, SAMPLE_SIZE, M, delta, epsilon, k, m
from symbounds.catalogue.own_theorems import S1
from symbounds.kernel.limits import SLOW_SPECIAL_BITS, Undecided, check_time, precision
from symbounds.kernel.subprocesses import interruptibly
from symbounds.kernel.terms import ONE
from symbounds.numeric import binomial

_MAX_STEPS = 200  # of Newton's method

safe_loss = Symbol("safe_loss")


def _risk(env: Environment) -> Quantity:
    size, kept = env.integer("m"), env.integer("k")
    if kept == size:
        return ONE
    if kept == size - 1:
        return env.exact("1 - delta/m^2")

    def compute(bits: int) -> arb:
        working = bits + 2 * binomial.guard_bits(size)
        with precision(working):
            solve = partial(interruptibly, _log_odds) if bits > SLOW_SPECIAL_BITS else _log_odds
            return 1 / (1 + (-solve(size, kept, env.ball("delta", working), bits)).exp())

    return compute


def _log_odds(size: int, kept: int, level: arb, bits: int) -> arb:
    """Of the root e. Newton's method only steers: Psi rises, so a change of sign proves the enclosure."""

    def log_psi(x: arb) -> tuple[arb, arb]:
        """ln Psi and its slope, for Psi = delta P(B > k) / (e m P(B = k)) with B binomial(m, e)."""
        odds = x.exp()
        e = odds / (1 + odds)
        tail = binomial.at_most(size, size - kept - 1, 1 / odds, bits + binomial.guard_bits(size))
        ratio = tail / binomial.mass(size, kept, odds)
        return (level * ratio / (e * size)).log(), (size - kept) * e / ratio + (size + 1) * e - kept - 1

    # ln Psi is convex in the log-odds, so Newton's method converges from any start.
    reach = (size / level).log()
    x, width = ((kept + (2 * kept * reach).sqrt() + reach) / (size - kept)).log().mid(), arb(2) ** -bits
    for _ in range(_MAX_STEPS):
        check_time()
        value, slope = log_psi(x)
        step = value / slope
        x = (x - step).mid()
        if step.contains(0) or abs(step) ** 2 * size < width:
            radius = width + 4 * step.rad()
            below, above = (x - radius).mid(), (x + radius).mid()
            if log_psi(below)[0] < 0 < log_psi(above)[0]:
                return below.union(above)
    raise Undecided("Newton's method did not settle")


_RISK = Computed(
    "the root e of (delta/m)*sum of binomial(i, k)/binomial(m, k)*(1 - e)^(i - m) over k <= i < m = 1, "
    "or 1 if k = m",
    r"\min\{e : \frac{\delta}{m} \sum_{i=k}^{m-1} \frac{\binom{i}{k}}{\binom{m}{k}} (1-e)^{i-m} \ge 1\}",
    _risk,
    Function("support_risk")(m, k, delta),
)
_SOURCE = "Campi and Garatti, Compression, Generalization and Learning, JMLR 24(339), 2023"
_SETTING = (
    f"{INDEPENDENT} A rule that is fixed in advance, and blind to their order, calls some examples safe and "
    "keeps the others. Adding or removing safe examples never changes what is safe."
)
_INPUTS = (
    SAMPLE_SIZE,
    Input(k, "number of examples kept, with their copies, or more", "integer"),
    CONFIDENCE,
)
_HYPOTHESES = ("m >= 1", "0 <= k <= m", "0 < delta < 1")

SUPPORT_COUNT = Theorem(
    name="support-count",
    source=_SOURCE,
    gives="a bound on the chance that a new example is not safe",
    setting=_SETTING,
    inputs=_INPUTS,
    hypotheses=_HYPOTHESES,
    formula=epsilon,
    where={epsilon: _RISK},
    at_most_one=True,
    error_bound=True,
    rests_on=S1,
)

SUPPORT_COUNT_LOSS = Theorem(
    name="support-count-loss",
    source=f"a corollary of {_SOURCE}",
    gives="a bound on an expected loss that is small at safe examples",
    setting=_SETTING,
    inputs=(*_INPUTS, Input(safe_loss, "bound on the loss at a safe example"), Input(M, "bound on any loss")),
    hypotheses=(*_HYPOTHESES, "0 <= safe_loss <= M"),
    formula=safe_loss + (M - safe_loss) * epsilon,
    where={epsilon: _RISK},
    details=(Detail(epsilon, "up"),),
    rests_on=S1,
)

ENTRIES = (SUPPORT_COUNT, SUPPORT_COUNT_LOSS)
