"""The short cuts of interval and rational arithmetic agree with the long way, and keep its limits."""

from functools import reduce
from itertools import product
from math import prod
from random import Random

import pytest
from flint import fmpq

from symbounds.kernel.algebra import normal_form, with_algebra
from symbounds.kernel.context import Context
from symbounds.kernel.evidence import Evidence, accept
from symbounds.kernel.fractions import Field
from symbounds.kernel.intervals import INF, MINUS_INF, Interval
from symbounds.kernel.limits import OutOfTime, TooLarge, time_limit
from symbounds.kernel.rules import Bound, Ring
from symbounds.kernel.statements import Fact, Statement
from symbounds.kernel.terms import ZERO, add, call, mul, var
from symbounds.syntax import as_relations, as_term

POSITIVE_X = Context((), [Fact(var("x"), strict=True)])
# Each formula, and its value where x = 9/4 and y = -5/7.
X, Y, ROOT = fmpq(9, 4), fmpq(-5, 7), fmpq(3, 2)
PLAIN = {"x": X, "y": Y, "-2/3": fmpq(-2, 3), "x*y^2": X * Y**2, "x + y": X + Y, "1/(x - y)": 1 / (X - Y)}
RELATED = {"sqrt(x)": ROOT, "1/sqrt(x)": 1 / ROOT, "1/(1 + sqrt(x))": 1 / (1 + ROOT), "abs(y)": -Y}
VALUES = {"0": fmpq(0), "y/x": Y / X, **PLAIN, **RELATED}


def holds(interval, value):
    lo, hi, lo_open, hi_open = interval
    return (lo < value if lo_open else lo <= value) and (value < hi if hi_open else value <= hi)


@pytest.mark.parametrize("factor", [fmpq(-3), fmpq(-1, 2), fmpq(1), fmpq(5, 3)])
def test_a_scaled_interval_holds_the_multiples_of_its_members_and_nothing_else(factor):
    ends, flags = [fmpq(-2), fmpq(0), fmpq(1, 3)], (False, True)
    points = [end + fmpq(step, 1000) for end in ends for step in (-(10**9), -1, 0, 1, 10**9)]
    for parts in product([MINUS_INF, *ends], [*ends, INF], flags, flags):
        interval = Interval(*parts)
        for scaled in (interval.scaled(factor), Interval.of(factor).times(interval)):
            assert [holds(scaled, factor * p) for p in points] == [holds(interval, p) for p in points], parts


def value_of(field, ratio):
    known = {normal_form(as_term(text), POSITIVE_X): VALUES[text] for text in ("x", "y", "sqrt(x)", "abs(y)")}
    point = [known[field.atoms[slot]] if slot in field.atoms else fmpq(0) for slot in range(field.room)]
    return ratio.top(*point) / ratio.bottom(*point)


@pytest.mark.parametrize("seed", range(4))
def test_a_sum_or_a_product_is_exact_and_has_the_form_of_one_made_in_order(seed):
    random = Random(seed)
    for _ in range(100):
        texts = random.choices(random.sample(list(VALUES), 3), k=random.randint(2, 6))

        def check(algebra, texts=texts):
            field, parts = algebra.field, [algebra.of(as_term(text)) for text in texts]
            for at_once, step, exact in ((field.total, field.plus, sum), (field.product, field.times, prod)):
                assert value_of(field, at_once(parts)) == exact(map(VALUES.get, texts)), texts
                assert at_once(parts) == reduce(step, parts), texts

        with_algebra(POSITIVE_X, check)


def test_a_stored_step_that_rests_on_the_order_of_factors_is_accepted():
    claim = as_relations("exp(y/sqrt(x)*sqrt(x)*sqrt(x)) >= exp(y*sqrt(x))")
    statement = Statement(tuple(claim), tuple(as_relations("x > 0")))
    assert accept(Evidence(statement, (Ring(ZERO, Bound()),))) is None


def test_fractions_that_cancel_in_turn_are_never_put_over_one_bottom():
    first, second = as_term("1/(x^250 + 1)"), as_term("1/(y^250 + 1)")
    assert normal_form(add(first, -first, second, -second), Context()) is ZERO


def test_a_product_of_roots_is_refused_before_it_is_opened_in_full(monkeypatch):
    degrees, reduced = [], Field._reduced
    monkeypatch.setattr(Field, "_reduced", lambda f, p: degrees.append(p.total_degree()) or reduced(f, p))
    root = call("sqrt", add(*map(var, "abcdfg")))
    with pytest.raises(TooLarge):
        normal_form(mul(*[root] * 40), Context((), [Fact(root)]))
    assert max(degrees) < 15  # its 11th power, as a sum, is already too large


def test_a_product_of_numbers_sees_the_time_limit():
    field = Field(8)
    with pytest.raises(OutOfTime), time_limit(-1):
        field.times(field.constant(2), field.constant(3))
