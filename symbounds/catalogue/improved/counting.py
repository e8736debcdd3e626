"""The least and greatest integers of Theorems A, R1 and V1. Each is guessed, then certified on both sides."""

from flint import arb

from symbounds.bounds.environment import Environment, Expr
from symbounds.kernel.limits import precision
from symbounds.kernel.terms import Term, num
from symbounds.numeric import binomial
from symbounds.numeric.refinement import decided, least


def least_swaps(point: Environment) -> Term:
    """n(u, delta) of Theorem A."""
    k, level = point.integer("r") - 1, point.at_bits("d/8")
    rough = point.ball("d/8", 128).mid()
    guess = least(lambda n: binomial.fair_tail_estimate(n, k) <= rough, 2 * k)
    return num(least(lambda n: binomial.fair_tail_is_at_most(n, k, level), 2 * k, guess=guess))


def vc_from_random_labels(point: Environment, delta: Expr) -> Term:
    """U of Theorem R1. With N = m - j, P(Binomial(N, 1/2) >= k) is P(Binomial(N, 1/2) <= N - k)."""
    m, k, level = point.integer("m"), point.integer("k"), point.at_bits(delta)
    rough = point.ball(delta, 128).mid()
    guess = least(lambda n: binomial.fair_tail_estimate(n, n - k) > rough, k, m + 1)
    unshattered = least(lambda n: not binomial.fair_tail_is_at_most(n, n - k, level), k, m + 1, guess)
    return num(m - unshattered if unshattered <= m else m)


def sauer_bits(point: Environment) -> Term:
    """The least u with 2^u at least the sum of binomial(m, i) over i <= U, which is 2^m times a fair tail."""
    m = point.integer("m")
    dimension = min(point.integer("floor(U)"), m)
    if 2 * dimension >= m:
        return num(m)
    if 2 * dimension + 1 == m:
        return num(m - 1)

    def attempt(bits: int) -> int | None:
        with precision(bits + binomial.guard_bits(m)):
            size = m + binomial.at_most(m, dimension, arb(1), bits).log() / arb.const_log2()
            whole = size.ceil().unique_fmpz()
        if whole is None and bits > 128:  # the sum may be a power of 2
            return (binomial.sum_of_binomials(m, dimension) - 1).bit_length()
        return None if whole is None else int(whole)

    return num(decided(attempt))


def most_shattered(point: Environment) -> Term:
    """N_D of Theorem V1. The sum is 3^N P(Binomial(N, 2/3) <= D), and it is odd, so it never equals 2^N."""
    dimension = point.integer("D")

    def too_many(n: int) -> bool:
        def attempt(bits: int) -> bool | None:
            with precision(bits + binomial.guard_bits(n)):
                cells = binomial.at_most(n, dimension, arb(2), bits) * arb(1.5) ** n
                return True if cells < 1 else False if cells > 1 else None

        return decided(attempt)

    return num(least(too_many, dimension + 1, 5 * dimension) - 1)
