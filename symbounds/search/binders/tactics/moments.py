"""Moment problems in which all is numeric: a linear program on a grid finds the multipliers."""

from collections.abc import Iterator
from fractions import Fraction
from operator import mul

from flint import arb

from symbounds.kernel.intervals import Interval, is_finite
from symbounds.kernel.signatures import COMPARISONS
from symbounds.kernel.terms import ONE, Term, num, subterms, var
from symbounds.search.binders.closing import informative
from symbounds.search.binders.family import Estimate, Family, termwise
from symbounds.search.binders.pointwise import ends, leaves, roots
from symbounds.search.forms import replace
from symbounds.search.samples import Samples

_NODES = 240
_FAR = 1000.0  # the reach of the grid on a side without an end
_DENOMINATORS = (12, 1000, 10**6)  # of the multipliers, in successive tries


def by_a_linear_program(family: Family, target: Term, side: int) -> Iterator[Estimate]:
    own = family.bodies[target]
    unknowns = leaves(family, own)
    if target.op != "mean" or len(unknowns) != 1:
        return
    x, context = var(family.state.fresh("x")), family.state.context
    stated = set(subterms(*[fact.term for fact in informative(family.state)], bodies=False))
    curves = {
        b: replace(body, {unknowns[0]: x}) for b, body in family.bodies.items() if b in stated or b is target
    }
    curves = {b: curve for b, curve in curves.items() if curve.variables == {x.data}}
    limits = {b: context.enclose(b) for b in curves if b is not target}
    if target not in curves or not limits:
        return
    grid = Samples([{x.data: arb(point)} for point in _grid(family, unknowns[0], own)], bits=64)
    table = {
        b: [float(value.mid()) if value.is_finite() else None for value in grid.values(c)]
        for b, c in curves.items()
    }
    rows = [row for row in zip(table[target], *[table[b] for b in limits]) if None not in row]
    found = _multipliers([(side * row[0], 1.0, *row[1:]) for row in rows], list(limits.values()))
    for denominator in _DENOMINATORS if found else ():
        weights = [Fraction(weight).limit_denominator(denominator) for weight in found[1:]]
        least = min(side * row[0] - sum(map(mul, map(float, weights), row[1:])) for row in rows)
        # A rounded constant may be exact. Otherwise leave room for what lies between the nodes.
        level = Fraction(least - (1e-4 if denominator > _DENOMINATORS[0] else 0)).limit_denominator(
            denominator**2
        )
        others = zip([level, *weights], [ONE, *[family.bodies[b] for b in limits]])
        terms = [(num(-c.numerator, c.denominator), body) for c, body in others if c]
        yield termwise(family, ((num(side), own), *terms))


def _grid(family: Family, unknown: Term, body: Term) -> list[float]:
    """Even between two ends, and otherwise ever wider apart; with both sides of each jump."""
    context = family.state.context
    events = [part for part in subterms(body, bodies=False) if part.op in COMPARISONS]
    jumps = [root for e in events for root in roots(context, e.args[0] - e.args[1], unknown)]
    low, high, *places = [
        None if term is None or term.variables else float(context.enclose(term).lo)
        for term in (*ends(family, unknown), *jumps)
    ]
    if low is not None and high is not None:
        return [low + (high - low) * k / _NODES for k in range(_NODES + 1)] + _around(places, low, high)
    steps = [k / 24 for k in range(_NODES // 2)] + [5 * (_FAR / 5) ** (k / 40) for k in range(41)]
    if low is None and high is None:
        return [sign * step for step in steps for sign in (1, -1)] + _around(places, -_FAR, _FAR)
    start, way = (low, 1) if low is not None else (high or 0.0, -1)
    return [start + way * step for step in steps] + _around(places, *sorted((start, start + way * _FAR)))


def _around(places: list[float | None], low: float, high: float) -> list[float]:
    points = [place + gap for place in places if place is not None for gap in (-1e-9, 0, 1e-9)]
    return [point for point in points if low <= point <= high]


def _multipliers(rows: list[tuple[float, ...]], limits: list[Interval]) -> list[float]:
    """The dual of minimising the first column's mean, over distributions with the others in limits."""
    from scipy.optimize import linprog

    # Each multiplier is a part that leans on the lower limit, less one that leans on the upper.
    sides = [
        (j, way, end)
        for j, known in enumerate(limits)
        for way, end in ((1, known.lo), (-1, known.hi))
        if is_finite(end)
    ]
    sizes = [max(map(abs, row)) for row in rows]
    result = linprog(
        [-1.0, *[-way * float(end) for _, way, end in sides]],
        A_ub=[
            [1 / size, *[way * row[j + 2] / size for j, way, _ in sides]] for row, size in zip(rows, sizes)
        ],
        b_ub=[row[0] / size for row, size in zip(rows, sizes)],
        bounds=[(None, None), *[(0, None)] * len(sides)],
    )
    if not result.success:
        return []
    weights = [0.0] * len(limits)
    for (j, way, _), value in zip(sides, result.x[1:]):
        weights[j] += way * float(value)
    return [float(result.x[0]), *weights]
