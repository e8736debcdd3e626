"""Comparisons of balls, against the same comparisons at points of the balls."""

import operator
from itertools import product

import pytest
from flint import arb, fmpq

from symbounds.numeric.refinement import compare

RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}
# Arb widens a radius a little, so no two of these balls only touch.
BALLS = [(0, 0), (4, 0), (7, 0), (0, 2), (1, 2), (7, 1)]


@pytest.mark.parametrize("op", RELATIONS)
def test_balls_settle_a_relation_just_when_all_their_points_agree(op):
    for (a, r), (b, s) in product(BALLS, repeat=2):
        truths = {RELATIONS[op](x, y) for x in range(a - r, a + r + 1) for y in range(b - s, b + s + 1)}
        assert compare(arb(a, r), op, arb(b, s)) is (truths.pop() if len(truths) == 1 else None)


@pytest.mark.parametrize("op", RELATIONS)
def test_exact_numbers_always_settle_a_relation_and_nan_never_does(op):
    for a, b in product([1, 2], repeat=2):
        assert compare(fmpq(a, 3), op, fmpq(b, 3)) is RELATIONS[op](a, b)
    assert compare(arb("nan"), op, arb(1)) is None
