"""Point, interval and Taylor enclosures hold mpmath's value, and claim a domain only where there is one."""

import os
from contextlib import suppress
from fractions import Fraction
from random import Random

from flint import ctx, fmpq
from random_claims import INTEGERS, random_claim, random_formula, random_value, samples
from symbounds.proofs_checks.oracle import NoValue, Oracle, Unsure

from symbounds import Claim
from symbounds.kernel.context import Context
from symbounds.kernel.intervals import INF, MINUS_INF, Interval
from symbounds.kernel.limits import Undecided
from symbounds.kernel.points import Undefined, evaluate, exact_value
from symbounds.kernel.statements import Fact
from symbounds.kernel.taylor import taylor_enclosure
from symbounds.kernel.terms import num, var
from symbounds.syntax import as_term

ROUNDS = int(os.environ.get("SYMBOUNDS_ROUNDS", "500"))  # raise it for a longer run
NAMES = ["x", "y", "n"]


def rational(value):
    return fmpq(value.numerator, value.denominator)


def value_at(formula, point, digits=70):
    """None where it is undefined."""
    with suppress(NoValue):
        return Oracle(point, digits).value(formula)


def test_a_value_at_a_point_holds_mpmaths_at_any_precision(encloses):
    defined = undefined = 0
    for seed in range(2 * ROUNDS):
        random = Random(seed)
        formula, bits = random_formula(random, 3, NAMES), random.choice([4, 20, 53, 128, 300])
        point = {name: random_value(random, name in INTEGERS) for name in NAMES}
        with suppress(Unsure, Undecided):
            expected = value_at(formula, point, digits=120)
            try:
                value = evaluate(as_term(formula), bits, {name: rational(v) for name, v in point.items()})
            except Undefined:
                assert expected is None, (formula, point)
                undefined += 1
            else:
                assert expected is not None and encloses(value, expected), (formula, point, bits)
                defined += 1
    assert defined > ROUNDS / 2 and undefined > ROUNDS / 10


def test_an_exact_value_is_mpmaths(encloses):
    found = 0
    for seed in range(ROUNDS):
        formula = random_formula(Random(seed), 3, ["sqrt(2)", "ln(8)", "ln(2)", "(pi/6)", "sqrt(8)"])
        formula = formula if seed % 2 else f"({formula})^2"
        value = exact_value(as_term(formula))
        with suppress(Unsure):
            if value is not None:
                assert encloses(value, Oracle({}, 70).value(formula)), formula
                found += 1
    assert found > ROUNDS / 20


def side_around(random, value):
    """An interval that holds the value, often at one of its ends."""
    below, above = [random.choice([0, 0, 0, Fraction(1, 1000), 1, 3, abs(value), None]) for _ in range(2)]
    lo = MINUS_INF if below is None else rational(value - below)
    hi = INF if above is None else rational(value + above)
    return Interval(lo, hi, below != 0 and random.random() < 0.5, above != 0 and random.random() < 0.5)


def test_an_interval_holds_mpmaths_value_and_is_defined_only_if_mpmath_agrees(encloses):
    checked = 0
    for seed in range(3 * ROUNDS):
        random = Random(seed)
        formula = random_formula(random, random.randint(1, 3), NAMES)
        point, facts = {name: random_value(random, name in INTEGERS) for name in NAMES}, []
        for name, value in point.items():
            lo, hi, lo_open, hi_open = side_around(random, value)
            facts += [] if lo is MINUS_INF else [Fact(var(name) - num(lo), lo_open)]
            facts += [] if hi is INF else [Fact(num(hi) - var(name), hi_open)]
        context, term = Context(["n"], facts), as_term(formula)
        with suppress(Unsure):
            expected = value_at(formula, point)
            if expected is None:
                assert not context.defines(term), (formula, facts, point)
            else:
                assert encloses(context.enclose(term), expected), (formula, facts, point)
                checked += 1
            assert not context.is_empty()
    assert checked > ROUNDS


def test_hypotheses_narrow_a_context_no_further_than_their_points(encloses):
    checked = 0
    for seed in range(ROUNDS):
        claim = random_claim(seed)
        statement = Claim(claim.claim, given=claim.given, integers=claim.integers)._statement
        context = Context(statement.integers, statement.premises())
        left, right = claim.claim.split(f" {statement.conclusions[0].op} ")
        for point in samples(claim, Random(seed), 4):
            assert not context.is_empty(), (claim, point)
            for formula in (left, right, *claim.variables):
                with suppress(Unsure):
                    expected, term = value_at(formula, point), as_term(formula)
                    if expected is None:
                        assert not context.defines(term), (claim, formula, point)
                    else:
                        assert encloses(context.enclose(term), expected), (claim, formula, point)
                        checked += 1
    assert checked > ROUNDS


def test_a_taylor_enclosure_holds_mpmaths_value_at_any_order(encloses):
    checked = 0
    for seed in range(ROUNDS):
        random = Random(seed)
        formula = random_formula(random, 3, ["x", "y"], smooth=seed % 4 > 0)
        term, width = as_term(formula), Fraction(1, random.choice([1, 2, 8, 100, 10**9]))
        corner = {name: random_value(random) - random.choice([0, width / 2]) for name in "xy"}
        box = {
            name: Interval(rational(corner[name]), rational(corner[name] + width)) for name in term.variables
        }
        values = taylor_enclosure(term, box, random.choice([1, 2, 3, 4, 7, 16]))
        for _ in range(5 * values.bounded):
            point = {name: corner[name] + width * random.randint(0, 4) / 4 for name in "xy"}
            with suppress(Unsure):
                assert encloses(values, Oracle(point, 70).value(formula)), (formula, box, point)
                checked += 1
    assert checked > ROUNDS


def test_the_callers_precision_is_left_alone_and_does_not_matter(monkeypatch, encloses):
    monkeypatch.setattr(ctx, "prec", 5)
    monkeypatch.setattr(ctx, "cap", 2)
    values = taylor_enclosure(as_term("x^5 + exp(x)"), {"x": Interval(fmpq(-1), fmpq(1))}, 8)
    assert values.bounded and encloses(values, Oracle({}).value("1 + e"))
    assert (ctx.prec, ctx.cap) == (5, 2)
