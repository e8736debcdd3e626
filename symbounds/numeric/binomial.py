"""The binomial distribution's lower tail, certified at any size of n and of the probability."""

from collections.abc import Callable
from contextlib import suppress

from flint import arb, fmpq, fmpz

from symbounds.kernel.limits import TooLarge, Undecided, check_time, precision
from symbounds.numeric.refinement import compare, decided

MAX_TERMS = 10**7  # near the mean about 6 sqrt(n) are needed
_MAX_EXACT_WORK = 10**10  # terms times bits, in a tail summed as integers
_QUICK_BITS = 48  # settles all but near ties, which are then summed exactly
_BLOCK = 16  # terms between looks at the remainder


def mass(n: int, k: int, odds: arb) -> arb:
    """P(X = k), for n trials that each succeed with probability odds/(1 + odds)."""
    ways = arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()
    return (ways + k * odds.log() - n * odds.log1p()).exp()


def guard_bits(n: int) -> int:
    """What `mass` loses to cancellation between logarithms of size n ln n."""
    return n.bit_length() + 16


def at_most(n: int, k: int, odds: arb, bits: int) -> arb:
    """P(X <= k), to a relative error near 2^-bits. Call under `precision(bits + guard_bits(n))`."""
    if not 0 <= k < n:
        return arb(int(k >= n))
    if odds * (n - k + 1) > k:
        return _falling_tail(n, k, odds, bits)
    return 1 - _falling_tail(n, n - k - 1, 1 / odds, bits)


def _falling_tail(n: int, k: int, odds: arb, bits: int) -> arb:
    """The masses from k down to 0, in units of the first. k should not lie above the mode."""
    inverse_odds, negligible = 1 / odds, arb(2) ** -bits
    total = term = arb(1)
    j = k
    while j:
        for i in range(j, max(j - _BLOCK, 0), -1):
            term = term * inverse_odds * i / (n - i + 1)
            total += term
        j = max(j - _BLOCK, 0)
        # The ratio of one mass to the one before falls with j, so a geometric series bounds the rest.
        ratio = inverse_odds * j / (n - j + 1)
        if ratio < 1 and (rest := term * ratio / (1 - ratio)) < negligible * total:
            total += rest.union(0)
            break
        if k - j > MAX_TERMS or (j == k - _BLOCK and _terms_needed(n, k, ratio, bits) > MAX_TERMS):
            raise TooLarge(f"a binomial tail needs more than {MAX_TERMS:,} terms")
        check_time()
    return total * mass(n, k, odds)


def _terms_needed(n: int, k: int, ratio: arb, bits: int) -> arb:
    """An estimate, to refuse early: the masses fall at least like a Gaussian and like a geometric series."""
    gaussian = (arb(bits) * k * (n - k) / n).sqrt()
    return gaussian.min(bits / (1 - ratio)) if ratio < 1 else gaussian


def fair_tail_is_at_most(n: int, k: int, level: Callable[[int], arb | fmpq]) -> bool:
    """Whether P(Binomial(n, 1/2) <= k) <= level, also when the two are equal."""

    def attempt(bits: int) -> bool | None:
        with precision(bits + guard_bits(n)):
            return compare(at_most(n, k, arb(1), bits), "<=", arb(level(bits)))

    with suppress(Undecided):
        return decided(attempt, (_QUICK_BITS,))
    bound = level(128)
    if isinstance(bound, fmpq) and n * n <= _MAX_EXACT_WORK:
        return bool(sum_of_binomials(n, k) <= bound * fmpz(2) ** n)
    return decided(attempt)


def sum_of_binomials(n: int, k: int) -> fmpz:
    """The sum of binomial(n, i) over i <= k, exactly."""
    if k * min(n, k * n.bit_length()) > _MAX_EXACT_WORK:
        raise TooLarge("a sum of binomial coefficients is too long to take exactly")
    total, term = fmpz(0), fmpz(1)
    for i in range(k + 1):
        total += term
        term = term * (n - i) // (i + 1)
    return total


def fair_tail_estimate(n: int, k: int) -> arb:
    """Near P(Binomial(n, 1/2) <= k) at no cost in n, and not certified: it only says where to look."""
    if not 0 <= k < n:
        return arb(int(k >= n))
    with precision(64 + 2 * n.bit_length()):
        share = arb(2 * k + 1) / (2 * n)
        divergence = share * (2 * share).log() + (1 - share) * (2 - 2 * share).log()
        distance = abs((n * divergence).mid()).sqrt()
        return ((distance if 2 * k < n else -distance).erfc() / 2).mid()
