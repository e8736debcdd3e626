"""With no parameters the threshold is a number: bisection finds it, and the prover fills the gap."""

from __future__ import annotations

from flint import arb, fmpq

from symbounds.deriving.inversion.arguments import beyond
from symbounds.deriving.inversion.finishing import DIGITS_ALONE, rounded
from symbounds.deriving.inversion.scope import Scope
from symbounds.deriving.inversion.solutions import Solution, blamed, having, within
from symbounds.kernel.limits import precision
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import num
from symbounds.search.numbers import exact
from symbounds.search.samples import Samples

_BITS, _HALVINGS = 192, 60
_OCTAVES = 300  # that are scanned on each side of 1, at four points each


def sharpened(goal: Fact, rough: Solution | None, side: int, scope: Scope) -> Solution | None:
    """The last crossing of the target, rounded to the safe side. The rough solution proves the tail."""
    crossing = _last_crossing(goal, side, scope)
    if crossing is None:
        return rough
    threshold = num(rounded(crossing, side, DIGITS_ALONE))
    near = scope.assuming(beyond(scope.x, threshold, side))
    if (goal, threshold) in scope.refused:
        return rough
    if rough is None or rough.threshold is None:
        return Solution(threshold, blamed((goal, threshold), within(near, having(goal))))
    past = beyond(scope.x, rough.threshold, side)
    cases = rough.forward, blamed((goal, threshold), within(near.assuming(past.opposite()), having(goal)))
    return Solution(threshold, within(scope, lambda argument: argument.by_cases(goal, past.term, *cases)))


def _last_crossing(goal: Fact, side: int, scope: Scope) -> fmpq | None:
    """The positive point beyond which the goal seems to hold throughout the range."""

    def fails(places: list[arb]) -> list[bool]:
        table = Samples([{scope.name: place} for place in places], _BITS)
        columns = [table.values(fact.term) for fact in (goal, *scope.facts)]
        return [gap < 0 and not any(value < 0 for value in given) for gap, *given in zip(*columns)]

    with precision(_BITS):
        grid = [(arb(2) ** (arb(side * step) / 4)).mid() for step in range(-4 * _OCTAVES, 4 * _OCTAVES)]
        last = max([place for place, failing in enumerate(fails(grid)) if failing], default=len(grid) - 1)
        if last == len(grid) - 1:
            return None
        short, past = grid[last : last + 2]
        for _ in range(_HALVINGS):
            middle = ((short + past) / 2).mid()
            short, past = (middle, past) if fails([middle])[0] else (short, middle)
    return exact(past)
