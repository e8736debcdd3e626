"""What Theorems A, R1, V1 and B3 leave to be computed. Each extreme integer is certified on both sides."""

from flint import arb

from symbounds.bounds.descending import Quantity
from symbounds.bounds.environment import Environment, Expr, read
from symbounds.catalogue.wsss99.cutoffs import first_below_line
from symbounds.kernel.limits import precision
from symbounds.kernel.terms import Term, call, num
from symbounds.numeric import binomial
from symbounds.numeric.refinement import PRECISIONS, compare, decided, least


def least_swaps(env: Environment) -> Term:
    """n of Theorem A: the least with P(Binomial(n, 1/2) <= r - 1) <= d/8."""
    k, level = env.integer("r") - 1, env.at_bits("d/8")
    rough = env.ball("d/8", PRECISIONS[0]).mid()
    guess = least(lambda n: binomial.fair_tail_estimate(n, k) <= rough, 2 * k)
    return num(least(lambda n: binomial.fair_tail_is_at_most(n, k, level), 2 * k, guess=guess))


def vc_from_random_labels(env: Environment, delta: Expr) -> Term:
    """U of Theorem R1. With N = m - j, P(Binomial(N, 1/2) >= k) is P(Binomial(N, 1/2) <= N - k)."""
    m, k, level = env.integer("m"), env.integer("k"), env.at_bits(delta)
    rough = env.ball(delta, PRECISIONS[0]).mid()
    guess = least(lambda n: binomial.fair_tail_estimate(n, n - k) > rough, k, m + 1)
    unshattered = least(lambda n: not binomial.fair_tail_is_at_most(n, n - k, level), k, m + 1, guess)
    return num(m - unshattered if unshattered <= m else m)


def sauer_bits(env: Environment) -> Term:
    """The least u with 2^u at least the sum of binomial(m, i) over i <= U, which is 2^m times a fair tail."""
    m = env.integer("m")
    dimension = min(env.integer("floor(U)"), m)
    if 2 * dimension >= m:
        return num(m)
    if 2 * dimension + 1 == m:
        return num(m - 1)

    def attempt(bits: int) -> int | None:
        with precision(bits + binomial.guard_bits(m)):
            size = m + binomial.at_most(m, dimension, arb(1), bits).log() / arb.const_log2()
            whole = size.ceil().unique_fmpz()
        if whole is None and bits > PRECISIONS[0]:  # the sum may be a power of 2
            return (binomial.sum_of_binomials(m, dimension) - 1).bit_length()
        return None if whole is None else int(whole)

    return num(decided(attempt))


def most_shattered(env: Environment) -> Term:
    """N_D of Theorem V1. The sum is 3^N P(Binomial(N, 2/3) <= D), and it is odd, so it never equals 2^N."""
    dimension = env.integer("D")

    def too_many(n: int) -> bool:
        def attempt(bits: int) -> bool | None:
            with precision(bits + binomial.guard_bits(n)):
                cells = binomial.at_most(n, dimension, arb(2), bits) * arb(1.5) ** n
                return compare(cells, "<", 1)

        return decided(attempt)

    return num(least(too_many, dimension + 1, 5 * dimension) - 1)


def best_radius(env: Environment) -> Term:
    """The t that makes B3 least.

    B3 is convex in ln t, with slope W t - j/(2 ln 2) where j of the A^2 lambda_i exceed t.
    """
    slope = read("1/(2*ln(2)*W*A^2)")
    k = first_below_line(env, slope)
    return read("A^2") * call("min", env.list.entry(k), k * slope)


def log_volume(env: Environment) -> Quantity:
    """The sum of max(0, log2(A^2 lambda_i / t))."""

    def compute(bits: int) -> arb:
        with precision(bits + env.list.rank.bit_length()):
            product, weight = arb(1), env.ball("A^2/t", bits)
            for value, count in env.list.balls(bits):
                if weight * value < 1:
                    break
                product *= (weight * value).max(1) ** count
            return product.log() / arb.const_log2()

    return compute if env.list.rank else num(0)
