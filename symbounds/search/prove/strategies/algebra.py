"""Difference substitution and sums of squares, for goals made of arithmetic and roots."""

from collections.abc import Iterator

from symbounds.search.prove.algebraic.methods import differences, sums_of_squares
from symbounds.search.prove.algebraic.system import is_algebraic
from symbounds.search.prove.goal import Goal, Move


def substituting_differences(goal: Goal) -> Iterator[Move]:
    if is_algebraic(goal.term):
        yield Move(0, differences)


def squares(goal: Goal) -> Iterator[Move]:
    if len(goal.region.names) > 1 and not goal.region.integers and is_algebraic(goal.term):
        yield Move(1, sums_of_squares)
