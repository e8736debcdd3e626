"""Where to cut a descending list: k*, Lemma 5.7's k, and the radius of Theorem B3."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import accumulate, chain, repeat
from operator import mul

from flint import arb

from symbounds.bounds.descending import Descending, Quantity
from symbounds.bounds.environment import Environment, read
from symbounds.kernel.limits import precision
from symbounds.kernel.points import Undefined
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import Term, call, num, var
from symbounds.numeric.refinement import least


def _first_below_line(point: Environment, slope: Term) -> int:
    """The least k >= 1 with entry k+1 at most k * slope. The entries fall and the line rises."""
    entries = point.list
    return least(
        lambda k: point.holds(Relation(entries.entry(k + 1), "<=", k * slope)), 1, max(entries.rank, 1)
    )


def k_star(point: Environment) -> Term:
    return num(_first_below_line(point, var("tau")))


def n_j_increases(point: Environment) -> bool:
    """By (26), n_(j+1)/n_j is (sigma_j/sigma_(j+1))^j. From the first zero on, n_j is infinite."""
    return point.list.is_descending()


def supremum_index(point: Environment) -> Term:
    """The least k with n <= n_(k+1), at which Lemma 5.7 puts the supremum."""
    entries = point.list

    def reaches(k: int) -> bool:
        floor, product = var("n") * entries.entry(k + 1) ** k, entries.product(k)
        if not isinstance(product, Term):
            with precision(128):
                gap = product(128) - point.ball(floor, 128)
            if not gap.contains(0):
                return bool(gap > 0)
        return point.holds(Relation(floor, "<=", entries.exact_product(k)))

    return num(least(reaches, 1, max(entries.rank, 1)))


def log_cover_ends(lowest: Environment, highest: Environment) -> tuple[Quantity, Quantity]:
    """The least and the greatest right side of (21) over all spectra between two, given that k* >= 2.

    k* grows with each eigenvalue, so it lies between its values at the two ends. For a fixed k*, (21) grows
    with each eigenvalue too, and the first k* of them exceed (k* - 1) tau. It is not monotone in k*.
    """
    last = highest.integer("k_star")
    first = max(lowest.integer("k_star"), 2)
    if last < first:
        raise Undefined(read("1/(k_star - 1)"), "division by zero")

    def end(point: Environment, extreme: Callable[[arb, arb], arb], bits: int) -> arb:
        with precision(bits):
            return reduce(extreme, _log_covers(point.list, point.ball("tau", bits), first, last, bits))

    return partial(end, lowest, arb.min), partial(end, highest, arb.max)


def _log_covers(entries: Descending, tau: arb, first: int, last: int, bits: int) -> Iterator[arb]:
    """(21) for each k from `first` to `last`, with the first k entries raised to (k - 1) tau at least."""
    values = list(chain.from_iterable(repeat(*run) for run in entries.first(last).balls(bits)))
    products = list(accumulate(values, mul, initial=arb(1)))
    above = len(values)  # entries from here on are certainly below the floor
    for k in range(first, last + 1):
        floor = (k - 1) * tau
        while above and values[above - 1] < floor:
            above -= 1
        unsure = count = min(above, k)
        while unsure and not values[unsure - 1] >= floor:
            unsure -= 1
        ratio = reduce(
            mul, [(v / floor).max(1) for v in values[unsure:count]], products[unsure] / floor**unsure
        )
        yield (k + ratio.log()) / (2 * arb.const_log2()) + 2


def best_radius(point: Environment) -> Term:
    """B3 is convex in ln t, with slope W t - j/(2 ln 2) where j of the A^2 lambda_i exceed t."""
    slope = read("1/(2*ln(2)*W*A^2)")
    k = _first_below_line(point, slope)
    return read("A^2") * call("min", point.list.entry(k), k * slope)


def log_volume(point: Environment) -> Quantity:
    """The sum of max(0, log2(A^2 lambda_i / t))."""

    def compute(bits: int) -> arb:
        with precision(bits + point.list.rank.bit_length()):
            product, weight = arb(1), point.ball("A^2/t", bits)
            for value, count in point.list.balls(bits):
                if weight * value < 1:
                    break
                product *= (weight * value).max(1) ** count
            return product.log() / arb.const_log2()

    return compute if point.list.rank else num(0)
