"""A goal that falls towards an end at which it has no value, but a limit that is not negative."""

from collections.abc import Iterator
from functools import partial

from flint import arb

from symbounds.kernel.rules import Limit, Proof, continuity, distance, rate, ray, set_aside, tail
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, Term, add, num, var
from symbounds.search.forms import is_root, is_transcendental, quotient
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.prove.rescalings import Rescaling
from symbounds.search.prove.strategies.change_of_variable import NEW, changing
from symbounds.search.prove.strategies.slopes import continuous_on, divided, monotone, reaching, running
from symbounds.search.samples import Samples

# From x = _START on, each part of the goal is to be at least -_SLACK/x^decay.
_START, _SLACK = num(4), 1000
_DECAYS = (ONE, num(1, 2))
_FAR_DECADES, _FAR_SAMPLES = 9, 8  # that is first tried at x = 10^9, for this many values of the others
_MAX_RESCALINGS = 3


def from_infinity(goal: Goal) -> Iterator[Move]:
    """Use the limit at +infinity, after a change of variable if the end lies elsewhere."""
    for rescaling in (
        sorted(monotone(goal), key=lambda r: r.difficulty)[:_MAX_RESCALINGS] if goal.is_normal else ()
    ):
        name, side, x = rescaling.name, rescaling.direction, var(rescaling.name)
        edges = [edge for edge in goal.region.edges(name) if edge.side == side]
        if name in goal.region.integers:
            continue
        if not edges and side < 0:
            parts = _parts(goal, rescaling)
            for decay in [decay for decay in _DECAYS if _parts_vanish(goal, name, parts, decay)][:1]:
                yield Move(1, partial(_limit, rescaling, parts, decay))
        elif not edges:
            yield Move(1, partial(changing, name, -NEW, -x, None))
        elif len(edges) == 1 and edges[0].fact.strict and not reaching(goal, rescaling, edges[0]):
            end = edges[0].value
            inverse = 1 / distance(name, end, side)
            yield Move(3, partial(changing, name, end + side / NEW, inverse, True))


def _parts(goal: Goal, rescaling: Rescaling) -> list[Term]:
    groups = goal.form.grouped(
        lambda a: rescaling.name in a.variables and (is_transcendental(a) or is_root(a))
    )
    return [quotient(coefficient * product, rescaling.divisor) for product, coefficient in groups]


def _parts_vanish(goal: Goal, name: str, parts: list[Term], decay: Term) -> bool:
    """Whether each part seems to be positive far out, or to vanish at least this fast."""
    far = Samples([{**point, name: arb(10) ** _FAR_DECADES} for point in goal.samples.points[:_FAR_SAMPLES]])
    return all(far.allow(part + _SLACK * var(name) ** -decay) for part in parts)


def _limit(rescaling: Rescaling, parts: list[Term], decay: Term, state: PartialProof) -> Proof:
    name, term, slack = rescaling.name, rescaling.term, num(_SLACK * len(parts))

    def falling(state: PartialProof) -> Proof:
        goal, renaming = state.goal, set_aside(state.context, name, term)[1]
        closed, inside = [ray(state.context, goal, name, strict) for strict in (False, True)]
        continuous = continuous_on(running(state, closed, renaming, 1, continuity(term, name)))
        falls = running(state, inside, renaming, 1, Fact(rate(term, name, -1), goal.strict)).prove()
        far = running(
            state, closed.assume(Fact(var(name) - _START)), renaming, 2, tail(goal, name, slack, decay)
        )
        pieces = [part + _SLACK * var(name) ** -decay for part in parts]
        for piece in pieces:
            far = far.have(Fact(piece))
        return state.close(
            Limit(name, _START, slack, decay, continuous, falls, far.ring(add(*pieces)).close())
        )

    return divided(state, rescaling.divisor, term, falling)
