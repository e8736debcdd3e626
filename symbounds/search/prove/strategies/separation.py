"""Take dimensions from a box: bound independent parts each on its own, and a line by its two ends."""

from collections.abc import Iterator
from functools import partial

from flint import arb, fmpq

from symbounds.kernel.intervals import Interval
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, add, num, var
from symbounds.search.forms import summands
from symbounds.search.numbers import exact, simplest_between
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.samples import Samples, value_at

_LEAST_VARIABLES = 4  # fewer are bisected together
_LEAST_FOR_ENDS, _MOST_LINES = (
    3,
    3,
)  # variables; and those that are taken at both ends, each doubling the work
_STARTS, _STEPS, _FINEST = (
    4,
    80,
    2.0**-24,
)  # of the search for a part's minimum; the last is a share of a side


def independent_parts(goal: Goal) -> Iterator[Move]:
    """Each part is held to a little less than its minimum, so that they share the goal's room."""
    if len(goal.names) < _LEAST_VARIABLES or goal.linked or goal.region.integers or goal.is_discrete:
        return
    parts = _components([part for part in summands(goal.term) if part.variables])
    if len(parts) < 2 or not all(goal.context.enclose(var(name)).bounded for name in goal.names):
        return
    constant = add(*[part for part in summands(goal.term) if not part.variables])
    lows = [_least(goal, part) for part in parts]
    room = sum(lows, value_at(constant, {}))
    if room > 0:
        share = exact(room) / len(parts)
        bounds = [simplest_between(exact(low) - share * 7 / 8, exact(low) - share * 3 / 4) for low in lows]
        yield Move(0, partial(_summed, dict(zip(parts, bounds)), constant))


def at_both_ends(goal: Goal) -> Iterator[Move]:
    """A goal that is linear in a variable is least at an end, even where its slope changes sign."""
    box = {name: goal.context.enclose(var(name)) for name in goal.names}
    if len(box) < _LEAST_FOR_ENDS or goal.linked or not all(side.bounded for side in box.values()):
        return
    lines = {name: line for name in box if (line := goal.form.linear(var(name)))}
    unsettled = [name for name, line in lines.items() if not goal.samples.sign(line[0])]
    if 0 < len(unsettled) <= _MOST_LINES and len(lines) < len(box) and not goal.samples.touches(goal.term):
        side = box[unsettled[0]]
        yield Move(
            0, partial(_between_ends, var(unsettled[0]), num(side.lo), num(side.hi), lines[unsettled[0]][0])
        )


def _between_ends(x: Term, low: Term, high: Term, slope: Term, state: PartialProof) -> Proof:
    def beyond(end: Term, rise: Term, inner: PartialProof) -> Proof:
        return inner.ring(state.goal.at({x.data: end}).term + rise).close()

    ready = state.have(state.goal.at({x.data: low})).have(state.goal.at({x.data: high}))
    return ready.split(
        slope, partial(beyond, low, slope * (x - low)), partial(beyond, high, -slope * (high - x))
    )


def _components(terms: list[Term]) -> list[Term]:
    found: list[Term] = []
    for term in terms:
        joined = [other for other in found if other.variables & term.variables]
        found = [*[other for other in found if other not in joined], add(*joined, term)]
    return found


def _least(goal: Goal, part: Term) -> arb:
    """The least value that a search along the axes finds, from the best samples."""
    box = {name: goal.context.enclose(var(name)) for name in sorted(part.variables)}
    ranked = sorted(zip(goal.samples.values(part), goal.samples.points), key=lambda pair: pair[0].mid())
    found = []
    for value, point in [pair for pair in ranked if pair[0].is_finite()][:_STARTS]:
        step = 0.5
        for _ in range(_STEPS):
            nearby = [{**point, x: _moved(point[x], way, box[x])} for x in box for way in (step, -step)]
            lower = [pair for pair in zip(Samples(nearby).values(part), nearby) if pair[0] < value]
            if lower:
                value, point = min(lower, key=lambda pair: pair[0].mid())
            elif (step := step / 4) < _FINEST:
                break
        found.append(value.mid())
    return min(found, default=arb.nan())


def _moved(x: arb, share: float, side: Interval) -> arb:
    return (x + arb(share) * (side.hi - side.lo)).max(arb(side.lo)).min(arb(side.hi)).mid()


def _summed(bounds: dict[Term, fmpq], constant: Term, state: PartialProof) -> Proof:
    gaps = [part - num(bound) for part, bound in bounds.items()]
    for gap in gaps:
        state = state.have(Fact(gap))
    return state.ring(add(*gaps, constant + num(sum(bounds.values(), fmpq(0))))).close()
