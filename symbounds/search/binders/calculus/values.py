"""The value of a series or an integral, or numbers between which it lies."""

from collections.abc import Iterator
from contextlib import suppress

from flint import arb, fmpq

from symbounds.kernel.binder_rules import combined
from symbounds.kernel.calculus_rules import pieces, shifted
from symbounds.kernel.functions.row import sqrt
from symbounds.kernel.points import Undefined, evaluate
from symbounds.kernel.ranges import ends, order, with_body, with_ends
from symbounds.kernel.rules import Proof, size
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import INFINITY, ONE, ZERO, Term, mul, num, substitute, subterms, var
from symbounds.search import forms
from symbounds.search.binders.calculus.enclosures import integral_estimate, series_estimate
from symbounds.search.binders.calculus.integrals import integral_value
from symbounds.search.binders.calculus.remembering import as_lemma
from symbounds.search.binders.calculus.series import series_value
from symbounds.search.binders.calculus.steps import (
    Estimate,
    Valued,
    as_combination,
    cut,
    entered,
    equated,
    product_within,
    samples,
    shown,
    sign_of_body,
    size_below,
    summed,
    within_size,
)
from symbounds.search.binders.closing import atoms, by_numbers
from symbounds.search.binders.proof import BinderProof
from symbounds.search.forms import summands
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS

KINDS = ("series", "integral")
FAILURES = (*DEAD_ENDS, Undefined)


def is_explicit(binder: Term) -> bool:
    """Whether it is a series or an integral in whose body no unknown function varies."""
    return binder.op in KINDS and all(map(is_explicit, _inner(binder)))


def _inner(binder: Term) -> list[Term]:
    return [atom for atom in atoms(binder.args[0]) if binder.data in atom.variables]


def valued(state: BinderProof, binder: Term) -> Valued:
    """Have that the binder is defined, and equal to a term without it."""

    def find(start: BinderProof) -> tuple[BinderProof, Fact]:
        inner, value = _valued(start, binder)
        simple = inner.form(value).term
        return _sized(equated(inner, binder, simple, binder - value)[0], Estimate(binder, simple, ZERO))

    state, fact = as_lemma(state, binder, "value", find)
    gap = fact.term.args[1].args[0].args[0]
    return within_size(state, gap, ZERO), gap.args[1].args[0]


def _valued(state: BinderProof, binder: Term) -> Valued:
    if _inner(binder):
        return _from_inside(state, binder)
    if binder.op == "integral" and (kinks := _kinks(binder)):
        return _piecewise(state, binder, kinks[0])
    find = series_value if binder.op == "series" else integral_value
    with suppress(*FAILURES):
        return find(state, binder)
    parts = [with_body(binder, part) for part in summands(binder.args[0])]
    if len(parts) == 1:
        raise Stuck
    values = []
    for part in parts:
        state, value = find(state, part)
        values.append((ONE, value))
    state, total = as_combination(state, binder, tuple([(ONE, part) for part in parts]))
    return equated(
        state, binder, combined(values), binder - total, *[p - v for p, (_, v) in zip(parts, values)]
    )


def _from_inside(state: BinderProof, binder: Term) -> Valued:
    """The binders in the body have values of their own."""
    inside, body, name = entered(state, binder)
    values = {atom: valued(inside, atom)[1] for atom in atoms(body) if name in atom.variables}
    flat = with_body(binder, substitute(forms.replace(body, values), {name: var(binder.data)}))
    if _inner(flat):
        raise Stuck
    state, value = _valued(state, flat)

    def by_values(at: BinderProof) -> Proof:
        for atom in filter(is_explicit, atoms(at.goal.term)):
            at, _ = valued(at, atom)
        return by_numbers(at)

    state, _ = as_combination(state, binder, ((ONE, flat),), by_values)
    return equated(state, binder, value, binder - flat, flat - value)


def _kinks(integral: Term) -> list[Term]:
    parts = subterms(integral.args[0], bodies=False)
    return [part for part in parts if part.op in ("min", "max", "abs") and integral.data in part.variables]


def _piecewise(state: BinderProof, integral: Term, kink: Term) -> Valued:
    """Take the branch that holds throughout the range, after cutting it where the branches cross."""
    first, second = kink.args if kink.op != "abs" else (kink.args[0], -kink.args[0])
    excess = with_body(integral, first - second)
    if side := sign_of_body(state, excess):
        branch = first if (side > 0) != (kink.op == "min") else second
        smooth = with_body(integral, forms.replace(integral.args[0], {kink: branch}))
        state, value = _valued(state, smooth)
        state, _ = as_combination(state, integral, ((ONE, smooth),))
        return equated(state, integral, value, integral - smooth, smooth - value)
    inside, body, x = entered(state, excess)
    for at in forms.solutions(inside.form(body), x, inside.context):
        at = state.defining(at).form(at).term
        gaps = [b - a for a, b in ((integral.args[1], at), (at, integral.args[2])) if INFINITY not in (a, b)]
        if all(samples(state, gap).sign(gap) > 0 for gap in gaps):
            state, values = shown(state.defining(at), *gaps), []
            for piece in pieces(integral, at):
                state, value = _piecewise(state, piece, kink)
                values.append(value)
            state, left, right, seam = cut(state, integral, at)
            return equated(state, integral, values[0] + values[1], seam, left - values[0], right - values[1])
    raise Stuck


def _sized(state: BinderProof, estimate: Estimate) -> tuple[BinderProof, Fact]:
    """The estimate as one fact."""
    gap, radius = estimate.gap, estimate.radius
    state = summed(summed(state, radius - gap, radius - gap), radius + gap, radius + gap)
    return size_below(state, gap, radius), Fact(radius - size(gap))


def closed_estimate(state: BinderProof, binder: Term, bits: int) -> tuple[BinderProof, Estimate]:
    state = shown(state, *[fact.term for fact in order(binder)])
    if binder.op == "integral":
        return integral_estimate(state, binder, bits)
    if sign_of_body(state, binder) >= 0:
        return series_estimate(state, binder, bits)
    state, (opposite, centre, radius) = series_estimate(state, with_body(binder, -binder.args[0]), bits)
    state, value = as_combination(state, binder, ((num(-1), opposite),))
    state = summed(state, radius - (binder - -centre), radius + (opposite - centre), -(binder - value))
    state = summed(state, radius + (binder - -centre), radius - (opposite - centre), binder - value)
    return state, Estimate(binder, -centre, radius)


def estimated(state: BinderProof, binder: Term, bits: int) -> BinderProof:
    """Have bounds on a binder that is a multiple of one without parameters, to about this many bits."""
    state, fact = as_lemma(state, binder, bits, lambda start: _estimated(start, binder, bits))
    radius, less = fact.term.args
    return within_size(state, less.args[0].args[0], radius)


def by_estimate(state: BinderProof, binder: Term) -> BinderProof:
    """Only define such a binder."""
    state, factor, closed = _standardised(state, binder)
    return _moved_back(closed_estimate(state, closed[0], 0)[0], binder, factor, *closed)


def _estimated(state: BinderProof, binder: Term, bits: int) -> tuple[BinderProof, Fact]:
    inner, factor, closed = _standardised(state, binder)
    inner, estimate = closed_estimate(inner, closed[0], bits)
    ball = arb(evaluate(estimate.centre, 128, rough=True))
    error = ball.rad() + arb(evaluate(estimate.radius, 128, rough=True)).abs_upper()
    unit = fmpq(2) ** (_exponent(error) + 2)
    centre, radius = num((ball.mid().fmpq() / unit).floor() * unit), num(2 * unit)
    gap, room = (
        closed[0] - centre,
        [radius - estimate.radius + side * (estimate.centre - centre) for side in (-1, 1)],
    )
    inner = summed(inner, radius - gap, estimate.radius - estimate.gap, room[0])
    inner = size_below(summed(inner, radius + gap, estimate.radius + estimate.gap, room[1]), gap, radius)
    inner = _moved_back(inner, binder, factor, *closed)
    inner = product_within(inner.defining(factor), factor, size(factor), gap, radius)
    final, seam = Estimate(binder, factor * centre, size(factor) * radius), binder - factor * closed[0]
    inner = summed(inner, final.radius - final.gap, final.radius - factor * gap, -seam)
    inner = summed(inner, final.radius + final.gap, final.radius + factor * gap, seam)
    return _sized(inner, final)


def _exponent(ball: arb) -> int:
    mantissa, exponent = (ball + arb(2) ** -100).upper().man_exp()
    return int(exponent + mantissa.bit_length())


def _standardised(state: BinderProof, binder: Term) -> tuple[BinderProof, Term, tuple[Term, Term, Term]]:
    """A factor, and a binder without parameters with the scale and offset that lead to it."""
    if not binder.variables:
        return state, ONE, (binder, ONE, ZERO)
    for scale, offset in _changes_of_variable(state, binder):
        with suppress(*FAILURES):
            after = shown(state.defining(offset), scale, strict=True)
            moved = shifted(binder, scale, offset, 1)
            moved = with_ends(moved, *[e if e is INFINITY else after.form(e).term for e in moved.args[1:]])
            inside, body, x = entered(after, moved)
            if x in body.variables and not any(end.variables for end in moved.args[1:]):
                factor, rest = _separated(inside, body, x)
                closed = with_body(moved, substitute(rest, {x: var(moved.data)}))
                if not closed.variables:
                    return after, after.form(factor * scale).term, (closed, scale, offset)
    raise Stuck


def _separated(inside: BinderProof, body: Term, x: str) -> tuple[Term, Term]:
    """The body as a product of factors without the variable, and of those with it."""
    fixed, moving = list[Term](), list[Term]()
    for factor in body.args if body.op == "mul" else [body]:
        if factor.variables <= {x} or x not in factor.variables:
            (moving if x in factor.variables else fixed).append(factor)
        elif factor.op == "inv":
            outer, inner = _separated(inside, factor.args[0], x)
            fixed, moving = [*fixed, 1 / outer], [*moving, 1 / inner]
        else:
            constant, factors = inside.form(factor).factors
            fixed += [num(constant), *[f**n for f, n in factors if x not in f.variables]]
            moving += [f**n for f, n in factors if x in f.variables]
    return mul(*fixed), mul(*moving)


def _changes_of_variable(state: BinderProof, binder: Term) -> Iterator[tuple[Term, Term]]:
    low, high = ends(binder)
    yield ONE, ZERO
    if binder.op == "integral" and low is not None and high is not None:
        yield state.form(high - low).term, low
    elif binder.op == "integral":
        for name in sorted(binder.variables):
            yield from (
                (scale, ZERO) for scale in (var(name), 1 / var(name), sqrt(var(name)), 1 / sqrt(var(name)))
            )


def _moved_back(
    state: BinderProof, binder: Term, factor: Term, closed: Term, scale: Term, offset: Term
) -> BinderProof:
    """Have binder = factor * closed, where the closed binder is defined."""
    if binder is closed or (scale, offset) == (ONE, ZERO):
        return as_combination(state, binder, ((factor, closed),))[0]
    back = 1 / scale, -offset / scale
    state, moved = shown(state, back[0], strict=True).shift(closed, *back), shifted(closed, *back, 1)
    state, value = as_combination(state, binder, ((factor / scale, moved),))
    return equated(state, binder, factor * closed, binder - value, -factor * (closed - back[0] * moved))[0]
