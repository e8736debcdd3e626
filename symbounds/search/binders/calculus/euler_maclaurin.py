"""A long sum by Euler and Maclaurin's formula, derived for the terms at hand (DLMF 2.10.1).

On [k, k + 1] let P(x) be the sum of (-1)^(j+1) b_j(x - k) f^(j-1)(x) over j = 1..m, where m is even, b_j is
the Bernoulli polynomial over j!, and b_m is lowered by a constant. Then P' = f - b_m f^(m). If f^(m) >= 0,
the constant makes the last term positive, and at most a small multiple of f^(m).
"""

from functools import cached_property, partial
from math import factorial, log2, pi

from flint import fmpq, fmpq_poly

from symbounds.kernel.derivative import derivative
from symbounds.kernel.points import evaluate
from symbounds.kernel.ranges import with_body, with_ends
from symbounds.kernel.rules import Proof, size
from symbounds.kernel.terms import ONE, ZERO, Term, add, call, num, substitute, var
from symbounds.search.binders.calculus.compact import on_a_compact_range
from symbounds.search.binders.calculus.integrals import between
from symbounds.search.binders.calculus.steps import (
    Estimate,
    cut,
    dominated,
    entered,
    shown,
    size_below,
    summed,
    within_size,
)
from symbounds.search.binders.calculus.telescoping import Telescope
from symbounds.search.binders.proof import BinderProof
from symbounds.search.forms import signed
from symbounds.search.prove.partial_proof import Stuck

_MAX_ORDER = 60


def _order(first: int, bits: int) -> int:
    """The least even m for which m! / (2 pi first)^m, about the error, is small enough."""
    for m in range(2, _MAX_ORDER + 1, 2):
        if m * log2(2 * pi * first) - log2(factorial(m)) > bits:
            return m
    raise Stuck


def _bernoulli(j: int, t: Term) -> Term:
    coefficients = (fmpq_poly.bernoulli_poly(j) / factorial(j)).coeffs()
    return add(*[num(c) * t**n if n else num(c) for n, c in enumerate(coefficients) if c])


class _Formula:
    """For terms f >= 0 whose derivative of the even order m is >= 0 too."""

    def __init__(self, state: BinderProof, series: Term, m: int) -> None:
        inside, body, self.x = entered(state, series)
        self.series, self.start, self.m, self.derivatives = series, series.args[1] - 1, m, [body]
        for _ in range(m):
            self.derivatives.append(inside.form(derivative(self.derivatives[-1], self.x)[0]).term)
        # It exceeds |b_m| on [0, 1] by so much that interval arithmetic sees it.
        self.margin = num(sum(map(abs, fmpq_poly.bernoulli_poly(m).coeffs())) / factorial(m))

    def f(self, order: int, at: Term) -> Term:
        return substitute(self.derivatives[order], {self.x: at})

    def area(self, low: Term, high: Term) -> Term:
        return Term("integral", (self.series.args[0], low, high), self.series.data)

    def correction(self, k: Term, side: int) -> Term:
        """T, such that f(k) - (integral over [k, k + 1]) is at most T(k) - T(k + 1), or at least that."""
        weights = {j: fmpq.bernoulli(j) / factorial(j) for j in range(2, self.m + 1, 2)}
        weights[self.m] += side * self.margin.data
        return add(self.f(0, k) / 2, *[num(-weight) * self.f(j - 1, k) for j, weight in weights.items()])

    def deviation(self, k: Term) -> tuple[Term, Term]:
        """The formula's error on one step, and the bound on its size."""
        gap = self.f(0, k) - self.area(k, k + 1) - (self.correction(k, 0) - self.correction(k + 1, 0))
        return gap, self.margin * (self.f(self.m - 1, k + 1) - self.f(self.m - 1, k))

    def one_step(self, state: BinderProof) -> Proof:
        """Proves the bound of `deviation` at the one variable of the goal."""
        (k,) = map(var, state.goal.term.variables)
        m, x, piece = self.m, var(self.series.data), self.area(k, k + 1)
        weight = self.margin - _bernoulli(m, x - k)
        terms = [signed(_bernoulli(j, x - k), (-1) ** (j + 1)) * self.f(j - 1, x) for j in range(1, m)]
        larger, highest = (
            with_body(piece, self.f(0, x) + weight * self.f(m, x)),
            with_body(piece, self.f(m, x)),
        )

        def signs(inside: BinderProof, point: Term) -> BinderProof:
            return shown(inside, self.f(0, point), self.f(m, point))

        def error(point: Term) -> Term:
            return substitute(weight, {x.data: point}) * self.f(m, point)

        def bound_body(inside: BinderProof, point: Term, body: Term, bound: Term) -> BinderProof:
            inside = summed(signs(inside, point), bound - body, error(point))
            return summed(inside, bound + body, error(point), 2 * body)

        def pointwise(side: int, inside: BinderProof) -> Proof:
            (point,) = map(var, inside.goal.term.variables - k.variables)
            rest = (self.margin + side * _bernoulli(m, point - k)) * self.f(m, point)
            return signs(inside, point).adding_up(rest)

        state, gain = between(state, larger, with_body(piece, add(*terms, weight * self.f(m - 1, x))), signs)
        state, rise = between(state, highest, with_body(piece, self.f(m - 1, x)), signs)
        state = dominated(state, piece, ((ONE, larger),), ZERO, bound_body)
        gap, radius = self.deviation(k)
        state = state.termwise(((ONE, larger), (num(-1), piece)), method=partial(pointwise, -1))
        state = summed(state, radius + gap, state.facts[-1].term, -(larger - gain))
        parts = (num(-1), larger), (ONE, piece), (2 * self.margin, highest)
        state = state.termwise(parts, method=partial(pointwise, 1))
        state = summed(
            state, radius - gap, state.facts[-1].term, larger - gain, -2 * self.margin * (highest - rise)
        )
        return size_below(state, gap, radius).close()

    @cached_property
    def at_each_step(self) -> Term:
        gap, radius = self.deviation(var("k_"))
        return Term("all_integers", (call(">=", radius, size(gap)), *self.series.args[1:]), "k_")

    def telescope(self, side: int) -> Telescope:
        def link(state: BinderProof, k: Term) -> BinderProof:
            gap, radius = self.deviation(k)
            state = within_size(state.instance(self.at_each_step, k), gap, radius)
            state, _, _, seam = cut(state, self.area(self.start, k + 1), k)
            known = radius - gap if side > 0 else radius + gap
            return summed(state, result.gap(k), known, signed(seam, side))

        result = Telescope(
            self.series, lambda k: self.correction(k, side) - self.area(self.start, k), link, side
        )
        return result


def summed_by_integral(
    state: BinderProof, series: Term, last: Term, bits: int
) -> tuple[BinderProof, Estimate]:
    """An estimate of the series' partial sum, up to a number."""
    first = series.args[1]
    formula = _Formula(state, series, _order(int(evaluate(first, 64)), bits))
    state, partial_sum = (
        on_a_compact_range(state, formula.area(formula.start, first)),
        with_ends(series, first, last),
    )
    state, bounds, known = state.general(formula.at_each_step, formula.one_step), [], []
    for telescope in (formula.telescope(1), formula.telescope(-1)):
        state = telescope.up_to(state, last)
        bounds.append(telescope.remainder(first) - telescope.remainder(last + 1))
        known.append(telescope.total_gap(last))
    ends = [formula.f(formula.m - 1, at) for at in (first, last + 1)]
    radius = 2 * formula.margin * (ends[1] - ends[0])
    estimate = Estimate(partial_sum, bounds[1], radius)
    state = summed(shown(state, radius), radius - estimate.gap, known[0])
    return summed(state, radius + estimate.gap, known[1], radius), estimate
