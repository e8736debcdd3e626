"""Bounding a series by terms G(k) - G(k + 1): from a guess, from the ratio of terms, or from an integral."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from flint import fmpq

from symbounds.kernel.calculus_rules import Exhaust, pieces
from symbounds.kernel.points import evaluate
from symbounds.kernel.ranges import with_body, with_ends
from symbounds.kernel.rules import Induction, Proof, size
from symbounds.kernel.terms import INFINITY, ONE, ZERO, Term, add, call, mul, num, substitute, var
from symbounds.search.binders.calculus.primitives import polynomial
from symbounds.search.binders.calculus.steps import (
    AtPoint,
    beside_rectangle,
    body_at,
    cut,
    dominated,
    entered,
    nonnegative,
    plainly,
    product_within,
    shown,
    size_below,
    summed,
    within_range,
    within_size,
)
from symbounds.search.binders.proof import BinderProof
from symbounds.search.forms import signed
from symbounds.search.prove.partial_proof import Stuck


class Telescope(NamedTuple):
    """The terms of a series are at most G(k) - G(k + 1), or at least that if `side` is -1."""

    series: Term
    remainder: Callable[[Term], Term]  # G
    link: AtPoint | None = None  # shows `gap` at an index where G is defined, if that is no plain matter
    side: int = 1

    def gap(self, k: Term) -> Term:
        return signed(self.remainder(k) - self.remainder(k + 1) - body_at(self.series, k), self.side)

    def total_gap(self, n: Term) -> Term:
        first = self.series.args[1]
        partial_sum = with_ends(self.series, first, n)
        return signed(self.remainder(first) - self.remainder(n + 1) - partial_sum, self.side)

    def added_up(self, state: BinderProof, n: Term) -> BinderProof:
        """Have `total_gap` at an integer variable that is at least the first index."""
        first = self.series.args[1]

        def linked(inside: BinderProof, k: Term) -> BinderProof:
            return self.link(inside, k) if self.link else shown(inside, self.gap(k))

        def base(inside: BinderProof) -> Proof:
            return linked(inside, first).adding_up(self.gap(first))

        def step(inside: BinderProof) -> Proof:
            # The normal form takes the last term off a sum only if it sees that there is one.
            for length in (n + 1 - first, n + 1 - inside.form(first).term):
                inside = summed(inside, length, n - first, ONE)
            inside = linked(inside, n + 1)
            return inside.adding_up(self.total_gap(n), self.gap(n + 1))

        def rule(*proofs: Proof) -> Proof:
            return Induction(n.data, first, 1, *proofs)

        return shown(state, self.total_gap(n), method=lambda goal: goal.finish(rule, base, step))

    def up_to(self, state: BinderProof, last: Term) -> BinderProof:
        """Have `total_gap` at any integer term that is at least the first index."""
        n = var(state.fresh("n", self.series, last))
        claim = Term("all_integers", (call(">=", self.total_gap(n), ZERO), *self.series.args[1:]), n.data)

        def at_any_index(inside: BinderProof) -> Proof:
            (index,) = map(var, inside.goal.term.variables - claim.variables)
            return self.added_up(inside, index).adding_up(self.total_gap(index))

        state = state.general(claim, at_any_index).instance(claim, last)
        return summed(state, self.total_gap(last), state.facts[-1].term)

    def bounding(self, state: BinderProof, positive: AtPoint | None = None) -> BinderProof:
        """Have that a series of terms >= 0 is at most G(first), where G >= 0."""
        bound = self.remainder(self.series.args[1])
        n = var(state.fresh("n", self.series, bound))

        def at_least_zero(inside: BinderProof, k: Term) -> BinderProof:
            return positive(inside, self.remainder(k)) if positive else shown(inside, self.remainder(k))

        def truncated(inside: BinderProof) -> Proof:
            inside = at_least_zero(self.added_up(inside, n), n + 1)
            return inside.adding_up(self.total_gap(n), self.remainder(n + 1))

        state = at_least_zero(state, self.series.args[1])
        return state.apply(lambda *p: Exhaust(self.series, bound, n.data, n.data, *p), plainly, truncated)


def ratio_of(state: BinderProof, series: Term) -> tuple[Term, Term, str]:
    """c, r and k: the next term is c * r times the term at k, and r is a rational function of k alone."""
    inside, body, k = entered(state, series)
    form = inside.form(body_at(series, var(k) + 1) / body)
    constant, factors = form.factors
    moving = [(factor, power) for factor, power in factors if k in factor.variables]
    if any(f.variables != {k} or not polynomial(f, k, inside.context) for f, _ in moving):
        raise Stuck
    r = mul(*[factor**power for factor, power in moving])
    return inside.form(form.term / r).term, r, k


def by_ratio(state: BinderProof, series: Term, q: Term) -> tuple[BinderProof, Term]:
    """If each term is at most q < 1 times the last in size, |series| <= |first term|/(1 - q)."""
    c, r, name = ratio_of(state, series)
    sizes = with_body(series, size(series.args[0]))
    state = shown(state, 1 - q, strict=True)

    def remainder(k: Term) -> Term:
        return body_at(sizes, k) / (1 - q)

    def link(inside: BinderProof, k: Term) -> BinderProof:
        ratio, term, following = c * substitute(r, {name: k}), body_at(series, k), body_at(series, k + 1)
        inside = shown(inside.defining(term, following), q - size(ratio))
        inside = product_within(inside, ratio, q, term, size(term))
        bound, product = q * size(term), ratio * term
        inside = summed(
            summed(inside, bound - following, bound - product), bound + following, bound + product
        )
        inside = size_below(inside, following, bound)
        return summed(inside, telescope.gap(k), (bound - size(following)) / (1 - q))

    def own_size(inside: BinderProof, _: Term, body: Term, bound: Term) -> BinderProof:
        return within_size(summed(inside, bound - size(body)), body, bound)

    telescope = Telescope(sizes, remainder, link)
    state = dominated(telescope.bounding(state), series, ((ONE, sizes),), ZERO, own_size)
    radius = remainder(series.args[1])
    for side in (-1, 1):
        state = state.termwise(((ONE, sizes), (num(side), series)), method=_at_most_its_size)
        state = summed(state, radius + signed(series, side), radius - sizes, state.facts[-1].term)
    return state, radius


def _at_most_its_size(state: BinderProof) -> Proof:
    bound = state.goal.term.args[0]
    state = within_size(summed(state, bound - bound), bound.args[0], bound)
    return state.close()


def ratio_test(state: BinderProof, series: Term) -> BinderProof:
    """D'Alembert's test: the ratio c * r(k) is below some q < 1 in size from some index on."""
    c, r, k = ratio_of(state, series)
    limit, excess = limit_of_ratio(r, k)
    first, room = series.args[1], 1 - size(c) * num(limit)
    state = shown(state, room, strict=True)
    if not excess:
        return by_ratio(state, series, size(c) * num(limit))[0]
    # |r(k)| <= limit + excess/k, so beyond this index the ratio has used at most half of the room.
    skipped = call("ceil", state.form(2 * size(c) * num(excess) / room).term)
    state = state.defining(skipped).known(skipped)
    last = (
        first + size(first) + skipped + _SETTLED
        if first.variables
        else num(abs(first.data) + _SETTLED) + skipped
    )
    head, tail = pieces(series, last)
    state = by_ratio(state, tail, 1 - room / 2)[0]
    return cut(state.defining(head), series, last)[0]


_SETTLED = 4  # small indexes, at which a ratio may be far from its limit


def limit_of_ratio(r: Term, k: str) -> tuple[fmpq, int]:
    """A guess at the limit of |r|, and at an integer N with |r(k)| <= limit + N/k."""
    values = {at: abs(evaluate(r, 256, {k: fmpq(at)})) for at in (_SETTLED + 1, 8, 16, 64, 2**20, 2**64)}
    guess = Fraction(float(values[2**64])).limit_denominator(1000)
    if guess > 1000:
        raise Stuck
    limit = fmpq(guess.numerator, guess.denominator)
    if r is ONE:
        return limit, 0
    return limit, 1 + max([0, *[int((2 * (value - limit) * at).ceil()) for at, value in values.items()]])


def integral_from(series: Term, low: Term) -> Term:
    return Term("integral", (series.args[0], low, INFINITY), series.data)


def below_integral(state: BinderProof, series: Term) -> BinderProof:
    """The integral test: terms that fall to 0 add up to at most the defined integral from one step before."""

    def remainder(k: Term) -> Term:
        return integral_from(series, k - 1)

    def link(inside: BinderProof, k: Term) -> BinderProof:
        inside, left, right, gap = cut(inside, remainder(k), k + 1 - 1)
        inside = beside_rectangle(inside, left, k, 1, 1)
        return summed(inside, telescope.gap(k), gap, inside.facts[-1].term)

    telescope = Telescope(series, remainder, link)
    return telescope.bounding(state, nonnegative)


def above_integral(state: BinderProof, series: Term) -> BinderProof:
    """The other half of the integral test. The series and the integral from its first index are defined."""
    area = integral_from(series, series.args[1])
    p, q = [var(state.fresh(name, series)) for name in "pq"]

    def link(inside: BinderProof, k: Term) -> BinderProof:
        inside, left, _, gap = cut(inside, integral_from(series, k), k + 1)
        inside = beside_rectangle(inside, left, k, -1, -1)
        return summed(inside, telescope.gap(k), -gap, inside.facts[-1].term)

    def truncated(inside: BinderProof) -> Proof:
        last, first = call("ceil", q), series.args[1]
        inside = summed(inside.known(last), last - first, last - q, q - first)
        inside, _, tail, gap = cut(telescope.up_to(inside, last), series, last)
        inside, reached, _, seam = cut(nonnegative(inside, tail), area, last + 1)
        inside, part, outside = within_range(summed(inside, last + 1 - q, last - q, ONE), reached, p, q)
        for piece in outside:
            inside = nonnegative(inside, piece)
        rest = reached - add(part, *outside)
        return inside.adding_up(telescope.total_gap(last), gap, tail, seam, rest, *outside)

    telescope = Telescope(series, partial(integral_from, series), link, -1)
    return nonnegative(state, series).apply(
        lambda *ps: Exhaust(area, series, p.data, q.data, *ps), plainly, truncated
    )
