"""One variable: cut the line at the goal's zeros, and set its hard ends apart from the rest."""

from collections.abc import Iterator

from flint import arb

from symbounds.kernel.intervals import is_finite
from symbounds.kernel.limits import precision
from symbounds.kernel.terms import Term, num, substitute, var
from symbounds.search.forms import difference
from symbounds.search.numbers import closed_forms, exact, simplest_between
from symbounds.search.prove.goal import Goal, Hopeless, Move
from symbounds.search.prove.rescalings import rescalings
from symbounds.search.prove.strategies.dominance import groupings, shares
from symbounds.search.prove.symmetry import by_one_side
from symbounds.search.samples import Samples, value_at

_ZOOMS = 14  # on a minimum; each keeps 2/9 of the interval, so about 9 digits in all
_ZERO_TOLERANCE, _ZERO_HEIGHT = 1e-7, 10**5  # of a closed form for its place
_MAX_CUTS = 3  # offered near one end
_LEAST_RUN = 3  # samples that an argument must cover
# The arguments that may work near an end, the most promising first.
_SLOPE, _DOMINANCE, _LIMIT, _HALF = range(4)


def _is_line(goal: Goal) -> bool:
    """Whether the goal is in normal form, in one real variable."""
    return (
        len(goal.region.names) == 1 and not goal.region.integers and not goal.is_discrete and goal.is_normal
    )


def _cutting(name: str, point: Term, cost: int) -> Move:
    return Move(cost, lambda state: state.cases(difference(var(name), point)))


def _at_a_zero(goal: Goal, name: str, zero: Term) -> Move:
    """Cut there. If the goal and its interval are symmetric about it, one piece gives the other."""
    mirrored = by_one_side(goal.state, difference(var(name), zero))
    return Move(0, mirrored) if mirrored else _cutting(name, zero, 0)


def at_zeros(goal: Goal) -> Iterator[Move]:
    """Cut at an inner zero, which becomes an edge of both pieces. A strict goal with one is false."""
    periodic = all(atom.op in ("sin", "cos") for atom in goal.form.slots if atom.variables)
    if not _is_line(goal) or (
        periodic and not goal.strict and not goal.context.enclose(var(goal.names[0])).bounded
    ):
        return
    name, values = goal.names[0], goal.samples.values(goal.term)
    xs = [point[name] for point in goal.samples.points]
    for i in range(1, len(xs) - 1):
        if (
            values[i - 1] > 0
            and values[i + 1] > 0
            and not (values[i] > values[i - 1] or values[i] > values[i + 1])
        ):
            if zero := _zero_between(goal.term, name, xs[i - 1], xs[i + 1]):
                if goal.strict:
                    raise Hopeless
                yield _at_a_zero(goal, name, zero)
                return
        elif xs[i].is_zero() and values[i].contains(0):
            yield _at_a_zero(goal, name, num(0))
            return


def _zero_between(term: Term, name: str, left: arb, right: arb) -> Term | None:
    """Zoom in on a minimum for as long as it keeps falling, then look for its exact place."""
    with precision(192):
        for round_number in range(_ZOOMS):
            xs = [(left + (right - left) * k / 9).mid() for k in range(10)]
            values = Samples([{name: x} for x in xs]).values(term)
            best = min(range(1, 9), key=lambda k: values[k].mid())
            left, right = xs[best - 1], xs[best + 1]
            if round_number and values[best] > 0.5 * values[0].max(values[9]):
                return None
        candidates = (
            [num(0)] if abs(left) < _ZERO_TOLERANCE else closed_forms(left, _ZERO_TOLERANCE, _ZERO_HEIGHT)
        )
    return next((c for c in candidates if Samples([{}]).vanishes(substitute(term, {name: c}))), None)


def near_an_end(goal: Goal) -> Iterator[Move]:
    """Cut off a piece at an end where the goal is zero or has no value."""
    if not _is_line(goal) or len(goal.samples.points) < 4:
        return
    name, count = goal.names[0], len(goal.samples.points)
    known = goal.context.enclose(var(name))
    if not is_finite(known.lo) and not is_finite(known.hi):
        yield _cutting(name, num(0), 1)
        return
    for inward, rows in ((1, range(count)), (-1, range(count - 1, -1, -1))):
        edges = [edge.value for edge in goal.region.edges(name) if edge.side == inward]
        end = max([value_at(edge, {}) for edge in edges], key=lambda v: (inward * v).mid(), default=None)
        there = arb.nan() if end is None else value_at(goal.term, {name: end})
        if not there > 0:
            cuts = [_cut(goal, rows, run) for run in _runs(goal, rows, inward, there.is_finite())]
            yield from [_cutting(name, cut, 1) for cut in dict.fromkeys(cuts) if cut][:_MAX_CUTS]
            return


def _runs(goal: Goal, rows: range, inward: int, regular: bool) -> list[int]:
    """For each argument that works near the end, the number of samples that it covers; the best first."""
    ranked = []
    for rescaling in rescalings(goal, goal.names[0]):
        signs = [rescaling.signs[row] for row in rows]
        first = next((sign for sign in signs if sign), 0)
        length = next((i for i, sign in enumerate(signs) if sign == -first), len(signs))
        # At a singular end, a goal that grows towards the end needs no limit.
        ranked.append(((_SLOPE if regular or first != inward else _LIMIT, rescaling.difficulty), length))
    for parts in groupings(goal) if not regular else ():
        leader = max(parts, key=lambda part: goal.samples.values(part)[rows[1]].mid())
        length = next(
            (n for n in range(2, len(rows) + 1) if shares(goal, parts, leader, rows[:n]) is None),
            len(rows) + 1,
        )
        ranked.append(((_DOMINANCE, (0, 0)), length - 1))
    if regular and goal.strict:  # rising strictly at first is enough
        ranked.append(((_HALF, (0, 0)), len(rows) // 2))
    return [length for _, length in sorted(ranked) if _LEAST_RUN <= length < len(rows)]


def _cut(goal: Goal, rows: range, run: int) -> Term | None:
    """A simple rational among the last samples of the run."""
    ends = sorted([exact(goal.samples.points[rows[i]][goal.names[0]]) for i in (run - _LEAST_RUN, run - 1)])
    margin = (ends[1] - ends[0]) / 8
    return num(simplest_between(ends[0] + margin, ends[1] - margin)) if margin else None
