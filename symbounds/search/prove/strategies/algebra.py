"""Difference substitution and sums of squares, for goals made of arithmetic and roots."""

from collections.abc import Iterator

from symbounds.search.prove.algebraic.methods import differences, sums_of_squares
from symbounds.search.prove.algebraic.system import is_algebraic
from symbounds.search.prove.goal import Goal, Move


def substituting_differences(goal: Goal) -> Iterator[Move]:
    """Unless the goal has a square factor: factoring then gives a much shorter proof."""
    if is_algebraic(goal.term) and not any(n > 1 and f.op == "add" for f, n in goal.form.factors[1]):
        yield Move(0, differences)


def squares(goal: Goal) -> Iterator[Move]:
    if len(goal.region.names) > 1 and not goal.region.integers and is_algebraic(goal.term):
        # The hypotheses that it cannot read may be the ones that matter.
        yield Move(1 if all(is_algebraic(fact.term) for fact in goal.linked) else 3, sums_of_squares)
