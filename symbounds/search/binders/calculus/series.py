"""The exact value of a series: exponential, geometric, telescoping, or of a rational function."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from math import factorial

from symbounds.kernel.calculus_rules import Maclaurin, exponential_series, shifted
from symbounds.kernel.functions.row import exp
from symbounds.kernel.ranges import with_body
from symbounds.kernel.rules import Induction, Proof, size
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, add, call, num, substitute, subterms, var
from symbounds.search.binders.calculus.limits import approach, in_the_limit, remainder_within
from symbounds.search.binders.calculus.primitives import partial_fractions, polynomial
from symbounds.search.binders.calculus.steps import (
    Valued,
    as_combination,
    body_at,
    cut,
    entered,
    equated,
    nonnegative,
    plainly,
    product_within,
    shown,
    size_below,
    summed,
    within_size,
)
from symbounds.search.binders.calculus.telescoping import Telescope, limit_of_ratio, ratio_of, ratio_test
from symbounds.search.binders.proof import BinderProof, Method
from symbounds.search.forms import negated, summands
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS

_MAX_DEGREE = 4  # of a polynomial beside a geometric term


def series_value(state: BinderProof, series: Term) -> Valued:
    for method in (_exponential, _geometric, _telescoping):
        with suppress(*DEAD_ENDS):
            return method(state, series)
    raise Stuck


def _exponential(state: BinderProof, series: Term) -> Valued:
    """The ratio of terms is x/(k + s + 1): a multiple of the series of exp(x), from its term s + first on."""
    x, r, k = ratio_of(state, series)
    constant, slope = polynomial(1 / r, k, state.context)
    x, offset, first = state.form(x / slope).term, state.form(constant / slope - 1).term, series.args[1]
    whole, last = exponential_series(x), state.form(first + offset - 1).term
    state, head, tail, gap = cut(state.defining(x).apply(lambda then: Maclaurin(x, then)), whole, last)
    moved = shifted(tail, ONE, offset, 1)
    state = state.shift(tail, ONE, offset)
    scale = state.form(body_at(series, first) / body_at(moved, first)).term
    state, _ = as_combination(state, series, ((scale, moved),), _by_induction(state, series, x * r, k))
    head_value = state.form(head).term
    zeros = series - scale * moved, -scale * (tail - moved), -scale * gap, -scale * (exp(x) - whole)
    return equated(state, series, scale * (exp(x) - head_value), *zeros)


def _by_induction(state: BinderProof, series: Term, ratio: Term, name: str) -> Method:
    """For an identity between terms that agree at the first index and have the same ratio."""

    def method(inside: BinderProof) -> Proof:
        (k,) = inside.goal.term.variables - state.context.variables - series.variables
        gap, first = inside.goal.term, series.args[1]
        vanishing = Fact(-call("abs", gap))

        def step(at: BinderProof) -> Proof:
            following = substitute(gap, {k: var(k) + 1})
            at = within_size(summed(at, ZERO - call("abs", gap), vanishing.term), gap, ZERO)
            at, _ = equated(at, following, ZERO, substitute(ratio, {name: var(k)}) * gap)
            return at.close()

        def rule(*proofs: Proof) -> Proof:
            return Induction(k, first, 1, *proofs)

        inside = shown(inside, vanishing.term, method=lambda s: s.finish(rule, BinderProof.adding_up, step))
        return within_size(summed(inside, ZERO - call("abs", gap), vanishing.term), gap, ZERO).close()

    return method


def _geometric(state: BinderProof, series: Term, depth: int = _MAX_DEGREE) -> Valued:
    """S = first term + S shifted by one, and that is c*S plus a series of lower degree."""
    c, r, k = ratio_of(state, series)
    inside, body, k = entered(state, series)
    form = inside.form(body)
    if not depth or any(
        power < 0 and k in f.variables and polynomial(f, k, inside.context) for f, power in form.factors[1]
    ):
        raise Stuck
    if inside.form(r - 1).term is not ZERO and "factorial" in [part.op for part in subterms(body)]:
        raise Stuck
    first, index = series.args[1], var(series.data)
    state = shown(state, 1 - c, strict=True)
    state = state if state.context.defines(series) else ratio_test(state, series)
    state, head, tail, gap = cut(state, series, first)
    state, moved = state.shift(tail, ONE, ONE), shifted(tail, ONE, ONE, 1)
    parts, lower, zeros = [(c, series)], ZERO, [gap, tail - moved]
    if r is not ONE:
        rest = with_body(series, substitute(series.args[0], {series.data: index + 1}) - c * series.args[0])
        state, _ = as_combination(state, rest, ((ONE, moved), (-c, series)))
        state, lower = _geometric(state, rest, depth - 1)
        zeros += [-(rest - (moved + -c * series)), rest - lower]
    else:
        state, _ = as_combination(state, moved, tuple(parts))
        zeros += [moved - c * series]
    value = state.form((body_at(series, first) + lower) / (1 - c)).term
    return equated(state, series, value, *[zero / (1 - c) for zero in zeros])


def remainders(state: BinderProof, series: Term) -> Iterator[Term]:
    """Series whose bodies G seem to have G(k) - G(k + 1) for the terms of this one."""
    inside, body, k = entered(state, series)
    guesses = [g for part in summands(body) for g in (part, negated(part))] if body.op == "add" else []
    guesses += [-substitute(g, {k: var(k) - 1}) for g in guesses]
    with suppress(*DEAD_ENDS):
        guesses.append(add(*[c * _hurwitz(n, u) for c, u, n in partial_fractions(body, k, inside.context)]))
    for guess in guesses:
        if inside.form(guess - substitute(guess, {k: var(k) + 1}) - body).term is ZERO:
            yield with_body(series, substitute(inside.form(guess).term, {k: var(series.data)}))


def _hurwitz(n: int, u: Term) -> Term:
    """The sum of 1/v^n over v = u, u + 1, ..., less a constant if n = 1 (DLMF 25.11.12)."""
    if n == 1:
        return -call("digamma", u)
    return num((-1) ** n, factorial(n - 1)) * call("polygamma", num(n - 1), u)


def _telescoping(state: BinderProof, series: Term) -> Valued:
    """Terms >= 0 that are G(k) - G(k + 1) add up to G(first) less the limit of G."""
    remainder, first = next(remainders(state, series), None), series.args[1]
    if remainder is None:
        raise Stuck
    y = state.fresh("y", series)
    near = approach(body_at(remainder, var(y)), y, state.context)
    above = Telescope(series, lambda k: body_at(remainder, k) - near.limit)
    state, value, below = above.bounding(state), above.remainder(first), above._replace(side=-1)

    def eventually(far: BinderProof) -> Proof:
        last = call("ceil", var(y))
        far = summed(far.known(last), last - first, last - var(y), var(y) - first)
        far, _, tail, gap = cut(below.up_to(far, last), series, last)
        far, total = remainder_within(nonnegative(far, tail), near, y, last + 1)
        return far.adding_up(below.total_gap(last), gap, tail, near.slack * var(y) ** -near.decay - total)

    state = in_the_limit(state, series - value, near, y, first, eventually)
    return summed(state, -(series - value), value - series), value


def below_an_exponential(state: BinderProof, series: Term) -> tuple[BinderProof, Term]:
    """Have that a defined series is at most the exponential one with the same first two terms.

    That holds if (k + 1) times the ratio of its terms is largest in size at the start.
    """
    c, r, name = ratio_of(state, series)
    first, index = series.args[1], var(series.data)
    if first.op != "num" or limit_of_ratio(r, name)[0]:
        raise Stuck
    x = state.form(size(c * substitute(r, {name: first})) * (first + 1)).term
    scale = state.form(size(body_at(series, first)) * call("factorial", first)).term
    larger = with_body(series, scale * x ** (index - first) / call("factorial", index))
    state, value = _exponential(state, larger)
    k = var(state.fresh(larger.data, larger, series))

    def step(inside: BinderProof) -> Proof:
        ratio, most = c * substitute(r, {name: k}), x / (k + 1)
        term, following, bound = body_at(series, k), body_at(series, k + 1), body_at(larger, k + 1)
        inside = shown(inside, most - size(ratio))
        inside = product_within(inside, ratio, most, term, body_at(larger, k))
        inside = summed(inside, bound - following, most * body_at(larger, k) - ratio * term)
        inside = summed(inside, bound + following, most * body_at(larger, k) + ratio * term)
        return size_below(inside, following, bound).close()

    def pointwise(inside: BinderProof) -> Proof:
        term, bound, rule = body_at(series, k), body_at(larger, k), partial(Induction, k.data, first, 1)
        inside = shown(inside, bound - size(term), method=lambda s: s.finish(rule, plainly, step))
        return within_size(inside, term, bound).adding_up(bound - term)

    state = state.termwise(((ONE, larger), (-ONE, series)), method=pointwise)
    return summed(state, value - series, state.facts[-1].term, -(larger - value)), value
