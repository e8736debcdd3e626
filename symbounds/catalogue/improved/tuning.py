"""Choosing kappa and s of Theorem G in floats. Any choice is valid, so nothing here is trusted.

With x = rho/s, T = kappa lambda_1/s^2, mu = A^2 lambda_1/rho^2 and r_i = lambda_i/lambda_1,

    2 ln(2) Psi = x^2 mu/(1 + T) + sum ln(1 + T r_i) - 2 m ln erf(x/sqrt 2).

All the work is on logarithms, so that inputs far outside the range of floats tune as well as any.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from symbounds.bounds.descending import Descending
from symbounds.bounds.environment import Environment
from symbounds.kernel.terms import ZERO, Term, num
from symbounds.numeric.refinement import least
from symbounds.syntax import as_term

_DIGITS = 7  # Psi is flat at its minimum, so rounding here costs about 10^-14 of it
_LOG_X_LIMIT = 300.0  # keeps x^2 within the floats
_MAX_EXPONENT = 700  # keeps e to this power within the floats
_LOG_T_NEGLIGIBLE = -40  # 1 + T is then 1 in floats
_W_NEGLIGIBLE = 1e-9  # a smaller ln(1 + T) is the root finder's error, and T is 0
_LOG_X_LINEAR = -20  # below this, erf is linear to a float's precision
_X_TAIL = 8  # from here on, -ln erf(x/sqrt 2) is the normal tail to a float's precision
_LOG_NEGLIGIBLE_EIGENVALUE = -100  # in units of (rho/A)^2
_ROUNDING_ROOM = 1e-10  # so that the certified check agrees with the floats


@dataclass(frozen=True)
class _Objective:
    """Psi as a function of ln x and ln T. Each r_i is stored once, with its count."""

    log_m: float
    log_mu: float
    log_ratios: Any
    counts: Any

    def log_erf_slope(self, log_x: float) -> float:
        """ln of the derivative in ln x of m ln erf(x/sqrt 2)."""
        return self.log_m + math.log(2 / math.pi) / 2 + log_x - math.exp(2 * log_x) / 2 - _log_erf(log_x)

    def log_dimension(self, log_t: float) -> float:
        """ln of the sum of r_i/(1 + T r_i)."""
        import numpy as np

        terms = self.log_ratios - np.logaddexp(0, log_t + self.log_ratios)
        return float(terms[0] + np.log(self.counts @ np.exp(terms - terms[0])))

    def best_log_t(self, log_x: float) -> float:
        """For a fixed x, where (1 + T)^2 times that sum, which increases, reaches x^2 mu."""

        def slope(log_t: float) -> float:
            return 2 * _softplus(log_t) + self.log_dimension(log_t) - 2 * log_x - self.log_mu

        return -math.inf if slope(_LOG_T_NEGLIGIBLE) >= 0 else _crossing(slope, 0)

    def best_log_x(self, log_t_over_x2: float) -> float:
        """For a fixed kappa, under which T grows as x^2: a point where the derivative in x vanishes."""

        def slope(log_x: float) -> float:
            log_t = log_t_over_x2 + 2 * log_x
            log_shift_slope = 2 * log_x + self.log_mu - 2 * _softplus(log_t)
            log_volume_slope = log_t + self.log_dimension(log_t)
            return log_shift_slope + _softplus(log_volume_slope - log_shift_slope) - self.log_erf_slope(log_x)

        return _crossing(slope, 0)

    def best_pair(self) -> tuple[float, float]:
        """ln x and ln T. With x at its best, Psi is convex in w = ln(1 + T) >= 0, and w grows with x."""

        def w(log_x: float) -> float:
            return self.log_mu + 2 * log_x - self.log_erf_slope(log_x)

        def slope(log_x: float) -> float:
            at = max(w(log_x), 0)
            return min(w(log_x), at + self.log_dimension(_log_expm1(at)) - self.log_erf_slope(log_x))

        log_x = _crossing(slope, 0)
        return log_x, _log_expm1(w(log_x)) if w(log_x) > _W_NEGLIGIBLE else -math.inf

    def psi(self, log_x: float, log_t: float) -> float:
        import numpy as np
        from scipy.special import log_ndtr

        shift = math.exp(min(2 * log_x + self.log_mu - _softplus(log_t), _MAX_EXPONENT))
        volume = float(self.counts @ np.logaddexp(0, log_t + self.log_ratios))
        x = math.exp(log_x)
        log_miss = math.log(-_log_erf(log_x)) if x < _X_TAIL else math.log(2) + log_ndtr(-x)
        return (shift / 2 + volume / 2 + math.exp(min(self.log_m + log_miss, _MAX_EXPONENT))) / math.log(2)


def _softplus(x: float) -> float:
    """ln(1 + e^x)."""
    return max(x, 0) + math.log1p(math.exp(-abs(x)))


def _log_expm1(x: float) -> float:
    """ln(e^x - 1)."""
    return x + math.log(-math.expm1(-x)) if x > 0 else -math.inf


def _log_erf(log_x: float) -> float:
    """ln erf(x/sqrt 2)."""
    if log_x < _LOG_X_LINEAR:
        return log_x + math.log(2 / math.pi) / 2
    z = math.exp(log_x) / math.sqrt(2)
    return math.log(math.erf(z)) if z < 1 else math.log1p(-math.erfc(z))


def _crossing(rising: Callable[[float], float], start: float) -> float:
    """Where a function goes from negative to positive, searching outward from `start`."""
    from scipy.optimize import brentq

    sign, stride = (1 if rising(start) < 0 else -1), 1.0
    while sign * rising(start + sign * stride) < 0:
        start, stride = start + sign * stride, 2 * stride
    return float(brentq(rising, start, start + sign * stride, xtol=1e-11, maxiter=500, disp=False))


def _decimal(logarithm: float) -> Term:
    """The number with that natural logarithm, as a short decimal."""
    if logarithm == -math.inf:
        return ZERO
    exponent = math.floor(logarithm / math.log(10))
    return as_term(f"{10 ** (logarithm / math.log(10) - exponent):.{_DIGITS - 1}f}e{exponent}")


def _tuned(env: Environment, entries: Descending, count: int) -> tuple[float, float, float]:
    """ln kappa, ln s and Psi for `count` points, keeping whichever of kappa and s the user gave."""
    import numpy as np

    log_rho = env.log("rho")
    # With no eigenvalue above 0, Psi falls to 0 with s: tune as if for one that is negligible.
    logs = (
        entries.logs
        if entries.rank
        else np.array([2 * (log_rho - env.log("A")) + _LOG_NEGLIGIBLE_EIGENVALUE])
    )
    counts = np.array(entries.counts or [1], dtype=float)
    objective = _Objective(math.log(count), 2 * (env.log("A") - log_rho) + logs[0], logs - logs[0], counts)
    per_kappa = float(logs[0]) - 2 * log_rho  # ln of T/(kappa x^2)
    if env.is_given("kappa"):
        log_t_over_x2 = env.log("kappa") + per_kappa if env.holds("kappa > 0") else -math.inf
        log_x = log_rho - env.log("s") if env.is_given("s") else objective.best_log_x(log_t_over_x2)
        log_x = min(log_x, _LOG_X_LIMIT)
        log_t = log_t_over_x2 + 2 * log_x
    elif env.is_given("s"):
        log_x = min(log_rho - env.log("s"), _LOG_X_LIMIT)
        log_t = objective.best_log_t(log_x)
    else:
        log_x, log_t = objective.best_pair()
    return log_t - 2 * log_x - per_kappa, log_rho - log_x, objective.psi(log_x, log_t)


def best(env: Environment, count: int) -> tuple[Term, Term]:
    """kappa and s for Psi on `count` points with the largest `count` eigenvalues."""
    if "kappa and s" not in env.memo:
        log_kappa, log_s, _ = _tuned(env, env.list.first(count), count)
        env.memo["kappa and s"] = _decimal(log_kappa), _decimal(log_s)
    return env.memo["kappa and s"]


def fewest_unshattered(env: Environment) -> Term:
    """N of Theorem V3. The least Psi is concave in N and not negative at 0, so it crosses N only once."""

    def unshattered(count: int) -> bool:
        return _tuned(env, env.list.first(count), count)[2] < count * (1 - _ROUNDING_ROOM)

    return num(least(unshattered, 1, env.integer("m")))
