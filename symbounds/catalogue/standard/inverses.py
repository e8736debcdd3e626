"""The largest p of the binomial tail and of the relative entropy, by Newton's method.

Floats and midpoints only steer. A root is returned when an interval Newton step proves it: if
x - f(x)/f'(X) lies inside X, for an x in X, then f has a root there.
"""

from collections.abc import Callable
from functools import partial
from math import isfinite

from flint import arb

from symbounds.bounds.descending import Quantity
from symbounds.bounds.environment import Environment
from symbounds.kernel.limits import SLOW_SPECIAL_BITS, Undecided, check_time, precision
from symbounds.kernel.subprocesses import interruptibly
from symbounds.kernel.terms import ONE
from symbounds.numeric import binomial

_MAX_STEPS = 200  # of Newton's method
_SPARE_BITS = 32


def _root(newton: Callable[[arb], tuple[arb, arb]], slope: Callable[[arb], arb], x: arb, bits: int) -> arb:
    """`newton` gives f(x) and the point to try next. The root is found to 2^-bits, or as rounding allows."""
    for _ in range(_MAX_STEPS):
        check_time()
        residual, following = newton(x)
        around = x + arb(0, 4 * abs(residual / slope(x)).upper())
        root = x - residual / slope(around)
        is_proved = root.is_finite() and around.contains(root)
        if is_proved and (residual.contains(0) or root.rad() < arb(2) ** -bits):
            return root
        if residual.contains(0) or not following.is_finite():
            break
        x = following.mid()
    raise Undecided("Newton's method did not settle")


def clopper_pearson(env: Environment) -> Quantity:
    """The largest p with P(Binomial(n, p) <= k) >= delta."""
    n, k = env.integer("n"), env.integer("k")
    if k == n:
        return ONE
    if k == 0:
        return env.exact("1 - delta^(1/n)")
    if k == n - 1:
        return env.exact("(1 - delta)^(1/n)")
    mirrored = env.holds("delta > 1/2")  # then count the failures, so that the tail is the small one

    def compute(bits: int) -> arb:
        working = bits + binomial.guard_bits(n)
        with precision(working):
            level = env.ball("1 - delta" if mirrored else "delta", working)
            solve = partial(interruptibly, _log_odds) if bits > SLOW_SPECIAL_BITS else _log_odds
            log_odds = solve(n, n - k - 1 if mirrored else k, level, bits)
            return 1 / (1 + (log_odds if mirrored else -log_odds).exp())

    return compute


def _log_odds(n: int, k: int, level: arb, bits: int) -> arb:
    """Where the tail equals `level`. Its logarithm is concave in the log-odds, so any start converges."""

    def slope(x: arb) -> arb:
        odds = x.exp()
        return -(n - k) * binomial.mass(n, k, odds) / (1 + 1 / odds)

    def newton(x: arb) -> tuple[arb, arb]:
        tail = binomial.at_most(n, k, x.exp(), bits)
        return tail - level, x - (tail / level).log() * tail / slope(x)

    return _root(newton, slope, _first_log_odds(n, k, level), bits)


def _first_log_odds(n: int, k: int, level: arb) -> arb:
    """A start for Newton's method."""
    from scipy.special import betainccinv

    p = float(betainccinv(k + 1, n - k, float(level))) if n < 2**53 else 0.0
    odds = arb(p) / (1 - arb(p)) if isfinite(p) and 0 < p < 1 else arb(k + 1) / (n - k)
    return odds.log().mid()


def kl_inverse(env: Environment) -> Quantity:
    """The largest p with kl(q, p) <= c."""
    if env.holds("q = 1") or env.holds("c = 0"):
        return env.exact("q")
    if env.holds("q = 0"):
        return env.exact("1 - exp(-c)")

    def compute(bits: int) -> arb:
        with precision(bits + _SPARE_BITS):
            q, rest, c = (env.ball(name, bits + _SPARE_BITS) for name in ("q", "1 - q", "c"))
            return q - rest * (-_log_shrinkage(q, rest, c, bits).exp()).expm1()

    return compute


def _log_shrinkage(q: arb, rest: arb, c: arb, bits: int) -> arb:
    """ln y at the root, where 1 - p = (1 - q) e^-y. kl is convex in y, and Newton starts above the root."""

    def gain(y: arb) -> arb:  # p - q
        return -rest * (-y).expm1()

    def slope(x: arb) -> arb:
        y = x.exp()
        return y * gain(y) / (q + gain(y))

    def newton(x: arb) -> tuple[arb, arb]:
        y = x.exp()
        residual = rest * y - q * (gain(y) / q).log1p() - c
        return residual, x + (-residual / slope(x)).log1p()

    # kl >= (1 - q) y + q ln q, and kl >= (p - q)^2/(2p).
    start = (c - q * q.log()) / rest
    reach = ((2 * q * c).sqrt() + 2 * c) / rest
    if reach < 0.5:
        start = start.min(-(-reach).log1p())
    return _root(newton, slope, start.log().mid(), bits)
