"""Thresholds with their arguments, and the ways to make one from others."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce

from symbounds.deriving.inversion.arguments import Argument, Unproved, beyond
from symbounds.deriving.inversion.isolating import BOTH, EITHER, isolated
from symbounds.deriving.inversion.products import Polynomial, expanded, simplified
from symbounds.deriving.inversion.rules import Step, Way
from symbounds.deriving.inversion.scope import Scope
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, call, num, substitute
from symbounds.search.prove.prover import DEAD_ENDS


def chain(*ways: Way) -> Way:
    return lambda argument: reduce(lambda done, way: way(done), ways, argument)


def within(scope: Scope, way: Way) -> Way:
    return lambda argument: way(replace(argument, scope=scope))


def having(*facts: Fact) -> Way:
    return lambda argument: argument.having(*facts)


def blamed(culprit: object, way: Way) -> Way:
    """If the way fails, the next search avoids the culprit."""

    def run(argument: Argument) -> Argument:
        try:
            return way(argument)
        except DEAD_ENDS as error:
            if isinstance(error, Unproved):
                argument.scope.refused.add(error.culprit)
            raise Unproved(culprit) from error

    return run


NOTHING = chain()
_SAFE_START = num(3)  # at which ln(ln(x)) is positive


@dataclass(frozen=True, eq=False)
class Solution:
    """`forward` leads from x beyond the threshold to the goal, and `backward` the other way."""

    threshold: Term | None  # None if the goal holds throughout
    forward: Way = NOTHING
    backward: Way | None = None
    case: Fact | None = None  # backward works only where this holds


def carried(goal: Fact, step: Step, found: Solution, scope: Scope, guarded: Scope) -> Solution:
    """From the solution of the step's goals to one of the goal. The step is taken in the `guarded` scope."""
    key = (goal, step.goals)
    forward = chain(found.forward, blamed(key, within(guarded, step.forward)))
    if not (step.backward and found.backward) or (key, "backward") in scope.refused:
        return Solution(found.threshold, forward)
    met = scope.assuming(goal) if step.backward_needs else scope
    cases = [need for need in step.backward_needs if not met.holds(need)]
    if len(cases) > 1:
        return Solution(found.threshold, forward)
    backward = chain(within(met, having(*step.backward_needs)), within(guarded, step.backward))
    return Solution(
        found.threshold, forward, chain(blamed((key, "backward"), backward), found.backward), *cases
    )


def all_of(parts: list[tuple[Fact, Solution]], side: int, scope: Scope) -> Solution | None:
    """The farthest threshold, without those that never are. One for a strict goal must be passed."""
    x, everywhere = scope.x, scope.root
    kept = {place: part.threshold for place, (_, part) in enumerate(parts) if part.threshold is not None}
    implied: list[Way] = []
    for place, behind in list(kept.items()):
        strict = parts[place][0].strict
        leads = [(t, beyond(t, behind, side, strict)) for other, t in kept.items() if other != place]
        if found := next((pair for pair in leads if everywhere.holds(pair[1])), None):
            del kept[place]
            implied.insert(0, _passing(beyond(x, behind, side, strict), beyond(x, found[0], side), found[1]))
        elif strict:
            return None
    farthest, joins = next(iter(kept.values()), None), []
    for threshold in list(kept.values())[1:]:
        assert farthest is not None
        joins.append(BOTH[side].step({"b": x, "u": threshold, "v": farthest}))
        farthest = call("max" if side > 0 else "min", threshold, farthest)

    def forward(argument: Argument) -> Argument:
        apart = [join.backward for join in reversed(joins) if join.backward]
        argument, known = within(everywhere, chain(*apart, *implied))(argument), scope
        for fact, part in parts:
            if fact.strict and part.threshold is not None:
                past = known.assuming(beyond(x, part.threshold, side, strict=True))
                argument = blamed(fact, within(past, having(fact)))(argument)
            else:
                argument = part.forward(argument)
            known = known.assuming(fact)
        return argument

    ways = [way for place in kept if (way := parts[place][1].backward)]
    backward = chain(*ways, *[join.forward for join in joins]) if len(ways) == len(kept) else None
    return Solution(farthest, forward, backward)


def _passing(fact: Fact, known: Fact, lead: Fact) -> Way:
    return lambda argument: argument.having(lead).adding(fact, known, lead)


def either(goal: Fact, first: Solution, second: Solution, side: int, scope: Scope) -> Iterator[Solution]:
    """The nearer of two thresholds, if each is exact in one of two opposite cases."""
    u, v, case, other = first.threshold, second.threshold, first.case, second.case
    if not (u and v and case and other) or expanded(case.term + other.term, scope):
        return
    nearest = call("min" if side > 0 else "max", u, v)
    steps = [rule.step({"b": scope.x, "u": u, "v": v}) for rule in EITHER[side]]
    pairs = list(zip(steps, (first, second)))
    forwards = [chain(step.backward, part.forward) for step, part in pairs if step.backward]
    backwards = [chain(part.backward, step.forward) for step, part in pairs if part.backward]
    yield Solution(
        nearest,
        lambda argument: argument.by_cases(goal, steps[0].backward_needs[0].term, *forwards),
        lambda argument: argument.by_cases(beyond(scope.x, nearest, side), case.term, *backwards),
    )


def iterated(goal: Fact, terms: Polynomial, rough: Solution, side: int, scope: Scope) -> Solution | None:
    """If the goal is x >= f(x) for a rising f, and T is a threshold, so is f(T): below T, f(x) <= f(T)."""
    found = next((entry for entry in isolated(goal, terms, scope.x, scope) if entry[1] == side), None)
    if found is None or rough.threshold is None:
        return None
    (step, _, bound), start, from_start = found, rough.threshold, rough.forward
    if side > 0 and not scope.root.defines(substitute(bound, {scope.name: start})):
        raised = BOTH[side].step({"b": scope.x, "u": _SAFE_START, "v": start})
        assert raised.backward is not None
        start, from_start = call("max", _SAFE_START, start), chain(raised.backward, from_start)
    image, past = substitute(bound, {scope.name: start}), beyond(scope.x, start, side)
    short, gap = scope.assuming(past.opposite()), beyond(image, bound, side)
    is_defined = all(map(scope.holds, (*step.needs, *scope.conditions(bound))))
    if not (is_defined and short.holds(gap) and scope.root.defines(image)) or (goal, image) in scope.refused:
        return None
    threshold = simplified(image, scope.root)

    def short_of_it(argument: Argument) -> Argument:
        argument = argument.comparing(*(bound, image)[::side])
        return step.forward(argument.adding(step.goals[0], gap, beyond(scope.x, threshold, side)))

    cases = from_start, blamed((goal, image), within(short, short_of_it))
    return Solution(
        threshold, within(scope.root, lambda argument: argument.by_cases(goal, past.term, *cases))
    )
