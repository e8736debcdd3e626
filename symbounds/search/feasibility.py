"""Points on curves and in slivers, which drawing misses: Newton's method on the facts that fail."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice, product

from flint import arb, arb_mat

from symbounds.kernel.limits import precision
from symbounds.kernel.statements import Fact
from symbounds.search.forms import solutions
from symbounds.search.regions import Region
from symbounds.search.samples import Point, Samples, extremity

_BITS = 320
_NUDGE = arb(2) ** -160  # relative, for difference quotients
_BLUR = arb(2) ** -140  # relative: a fact that is zero this near a point counts as zero at it
_MARGIN = arb(2) ** -60  # that a strict fact is steered to
_DAMPING = arb(2) ** -100  # keeps the equations solvable when facts repeat each other
_STARTS = 12
_STEPS = 40
_LENGTHS = (2, 1, *[2.0**-k for k in range(1, 12)])  # of a step; twice Newton's suits a double root
_MAX_VARIABLES = 40
_SMALL, _MAX_ROWS, _MAX_SOLVED = (1, 2, 3, 0, -1, 4, 5, -2, 7), 100, 40  # for integer points


def seems_feasible(region: Region) -> bool:
    """Whether a point was found that satisfies the facts as far as 40 digits can tell."""
    if region.has_point():
        return True
    if len(region.names) > _MAX_VARIABLES:
        return False
    reals = [name for name in region.names if name not in region.integers]
    if not reals and any(region.holds_at(Samples(_on_the_lattice(region)))):
        return True
    for start in _starts(region):
        point = _newton(region.facts, start, region.names)
        if len(reals) < len(region.names):
            rounded = {name: (point[name] + 0.5).mid().floor() for name in point if name not in reals}
            point = _newton(region.facts, {**point, **rounded}, reals)
        with precision(_BITS):
            blurred = {name: x + arb(0, _BLUR) * x if name in reals else x for name, x in point.items()}
        if region.holds_at(Samples([blurred], _BITS))[0]:
            return True
    return False


def _on_the_lattice(region: Region) -> list[Point]:
    """Small integers for all variables but one, which is next to where a fact is zero."""
    found = list[Point]()
    for form, name in islice(product(region.forms.values(), region.names), _MAX_SOLVED):
        for root in solutions(form, name, region.context) if len(form.term.variables) > 1 else ():
            others = [other for other in region.names if other != name]
            rows = islice(product(map(arb, _SMALL), repeat=len(others)), _MAX_ROWS)
            table = Samples([dict(zip(others, row)) for row in rows])
            values = [(value + 0.5).mid().floor() for value in table.values(root)]
            found += [{**point, name: x} for point, x in zip(table.points, values) if x.is_finite()]
    return found


def _starts(region: Region) -> list[Point]:
    """Points of moderate size that satisfy the linear facts, or failing that none of the facts."""
    linear = tuple(dict.fromkeys(edge.fact for name in region.names for edge in region.edges(name)))
    points = Region(linear, frozenset(), region.names).samples.points
    points = points or Region((), frozenset(), region.names).samples.points
    moderate = sorted(points, key=extremity)[: 3 * _STARTS]
    return moderate[::3]


def _newton(facts: Sequence[Fact], point: Point, names: Sequence[str]) -> Point:
    """Move the named variables by the shortest steps that would mend the failing facts, were they linear."""
    with precision(_BITS):
        for _ in range(_STEPS if names else 0):
            error = _error(facts, point)
            if not error > 0:
                break
            step = _step(facts, point, names)
            trials = [
                {**point, **{name: (point[name] + length * move).mid() for name, move in zip(names, step)}}
                for length in _LENGTHS
            ]
            errors = [_error(facts, trial) for trial in trials]
            better = [row for row in range(len(trials)) if errors[row] < error]
            if not better:
                break
            point = trials[min(better, key=errors.__getitem__)]
    return point


def _shortfalls(fact: Fact, table: Samples) -> list[arb]:
    return [((_MARGIN if fact.strict else 0) - value).mid() for value in table.values(fact.term)]


def _error(facts: Sequence[Fact], point: Point) -> arb:
    table = Samples([point], _BITS)
    return sum([_shortfalls(fact, table)[0].max(0) ** 2 for fact in facts], arb(0)).mid()


def _step(facts: Sequence[Fact], point: Point, names: Sequence[str]) -> list[arb]:
    nudges = [(_NUDGE * (abs(point[name]) or 1)).mid() for name in names]
    nearby = [{**point, name: point[name] + nudge} for name, nudge in zip(names, nudges)]
    table = Samples([point, *nearby], _BITS)
    rows = [row for fact in facts if (row := _shortfalls(fact, table))[0] >= 0]
    slopes = arb_mat([[(row[0] - moved) / nudge for moved, nudge in zip(row[1:], nudges)] for row in rows])
    gram = slopes * slopes.transpose()
    for i in range(len(rows)):
        gram[i, i] = gram[i, i] * (1 + _DAMPING) if gram[i, i] > 0 else 1
    weights = gram.mid().solve(arb_mat([row[:1] for row in rows]), nonstop=True, algorithm="approx")
    return (slopes.transpose() * weights).entries()
