"""Where to cut a descending list: the k* of Theorems 5.2 and 5.3, and the k of Lemma 5.7."""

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
from symbounds.kernel.terms import Term, num, var
from symbounds.numeric.refinement import PRECISIONS, least


def first_below_line(env: Environment, slope: Term) -> int:
    """The least k >= 1 with entry k+1 at most k * slope. The entries fall and the line rises."""
    entries = env.list
    return least(
        lambda k: env.holds(Relation(entries.entry(k + 1), "<=", k * slope)), 1, max(entries.rank, 1)
    )


def k_star(env: Environment) -> Term:
    return num(first_below_line(env, var("tau")))


def n_j_increases(env: Environment) -> bool:
    """By (26), n_(j+1)/n_j is (sigma_j/sigma_(j+1))^j. From the first zero on, n_j is infinite."""
    return env.list.is_descending()


def supremum_index(env: Environment) -> Term:
    """The least k with n <= n_(k+1), at which Lemma 5.7 puts the supremum."""
    entries = env.list

    def reaches(k: int) -> bool:
        threshold, product = var("n") * entries.entry(k + 1) ** k, entries.product(k)
        if not isinstance(product, Term):  # a long product is multiplied out exactly only at a near tie
            with precision(PRECISIONS[0]):
                gap = product(PRECISIONS[0]) - env.ball(threshold, PRECISIONS[0])
            if not gap.contains(0):
                return bool(gap > 0)
        return env.holds(Relation(threshold, "<=", entries.exact_product(k)))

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

    def end(env: Environment, extreme: Callable[[arb, arb], arb], bits: int) -> arb:
        with precision(bits):
            return reduce(extreme, _log_covers(env.list, env.ball("tau", bits), first, last, bits))

    return partial(end, lowest, arb.min), partial(end, highest, arb.max)


def _log_covers(entries: Descending, tau: arb, first: int, last: int, bits: int) -> Iterator[arb]:
    """(21) for each k from `first` to `last`, with the first k entries raised to (k - 1) tau at least."""
    values = list(chain.from_iterable(repeat(*instance) for instance in entries.first(last).balls(bits)))
    products = list(accumulate(values, mul, initial=arb(1)))
    above = len(values)  # entries from here on are certainly below the floor
    for k in range(first, last + 1):
        floor = (k - 1) * tau
        while above and values[above - 1] < floor:
            above -= 1
        # Those before `unsure` are certainly not below it. The rest of the first k are raised if need be.
        unsure = count = min(above, k)
        while unsure and not values[unsure - 1] >= floor:
            unsure -= 1
        ratio = reduce(
            mul, [(v / floor).max(1) for v in values[unsure:count]], products[unsure] / floor**unsure
        )
        yield (k + ratio.log()) / (2 * arb.const_log2()) + 2
