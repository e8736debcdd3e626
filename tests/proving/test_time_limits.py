"""Long work ends at the time limit, and what is said afterwards is true. The benchmarks measure how soon."""

import math
from operator import methodcaller, neg

import mpmath
import pytest
from flint import arb, fmpq, fmpq_mpoly_ctx

import symbounds as sb
from symbounds.kernel import fractions, points
from symbounds.kernel.limits import OutOfTime, precision, time_limit
from symbounds.kernel.subprocesses import interruptibly
from symbounds.search.regions import Region

NO_POINT = "No point that satisfies"


def squares(count):
    return " + ".join(f"x{i}^2" for i in range(count))


def test_an_evident_claim_in_many_variables_is_proved_without_sampling(monkeypatch):
    monkeypatch.delattr(Region, "place")
    assert sb.prove(f"{squares(200)} >= 0").status == "proved"


@pytest.mark.parametrize("relation", ["<= 10^6", "<= 10^30", "> 0"])
def test_a_false_claim_in_many_variables_is_refuted(relation):
    assert sb.prove(f"{squares(40)} {relation}", timeout=100).status == "refuted"


@pytest.mark.parametrize("formula", ["binomial(10^9, 10^8)", "erfc(300*sqrt(2))"])
def test_one_long_call_into_arb_is_cut_short(formula):
    with pytest.raises(sb.InputError, match=r"Not settled in 0\.2 seconds"):
        sb.enclose(formula, digits=100_000, timeout=0.2)


def test_a_value_from_another_process_agrees_with_mpmath(monkeypatch):
    monkeypatch.setattr(points, "SLOW_SPECIAL_BITS", 0)
    lower, upper = sb.enclose("erf(1/3)", digits=200, timeout=100).to_mpmath()
    with mpmath.workdps(300):
        assert lower <= mpmath.erf(mpmath.mpf(1) / 3) <= upper < lower + mpmath.mpf(10) ** -200


def test_an_undefined_value_is_reported_from_another_process():
    with pytest.raises(sb.InputError, match="factorial of a negative number"):
        sb.enclose("factorial(-1)", digits=13_000, timeout=100)


def test_balls_and_polynomials_pass_between_processes_whole():
    with precision(500):
        ball = arb(2).sqrt() * arb(2) ** 10**30
    x, y = fmpq_mpoly_ctx.get(("a", 2), "lex").gens()
    with time_limit(100):
        [back] = interruptibly(list, (ball,))
        assert interruptibly(methodcaller("gcd", x - y / 3), 9 * x**2 - y**2) == x - y / 3
    assert back.contains(ball) and back.rel_accuracy_bits() >= ball.rel_accuracy_bits() - 1


def test_work_in_another_process_does_not_outlast_the_limit():
    with pytest.raises(OutOfTime), time_limit(0):
        interruptibly(neg, 1)


def test_a_product_taken_in_parts_is_the_product(monkeypatch):
    x, y = fmpq_mpoly_ctx.get(("a", 2), "lex").gens()
    a, b = (x + y / 3 + 1) ** 4, (x - y - fmpq(1, 2)) ** 3
    monkeypatch.setattr(fractions, "_MAX_PRODUCT_WORK", 0)
    assert fractions._product(a, b) == a * b


def test_a_value_whose_exponent_is_too_long_to_write_is_refused():
    with pytest.raises(sb.InputError, match="exponent is too long"):
        sb.enclose("2^(2^(10^6))", timeout=math.inf)


@pytest.mark.parametrize(
    "given",
    [
        ["s > 0", "s^2 = 2"],
        ["s = cos(s)"],
        ["sin(s) = 1"],
        ["s^2 > 2", "s^2 < 2.00001"],
        ["s^2 + t^2 = 1", "s*t = 1/4", "s > t > 0"],
        ["s^2 = n", "s > 3"],
        ["2^n = 1024*s", "s = 1"],
    ],
)
def test_hypotheses_that_hold_on_a_thin_set_are_not_doubted(given):
    verdict = sb.prove("s^2 + n^2 >= 0", given=given, integers="n", timeout=100)
    assert (verdict.status, verdict.notes) == ("proved", ())


@pytest.mark.parametrize("given", [["n^2 = 2"], ["s^2 = 2", "s^3 = 3"], ["s^2 = 2", "s^2 < 2"]])
def test_hypotheses_that_cannot_hold_are_doubted(given):
    [note] = sb.prove("s^2 + n^2 >= 0", given=given, integers="n", timeout=100).notes
    assert "contradict each other" in note


@pytest.mark.parametrize("given", [[], ["s > 0", "s^2 = 2"]])
@pytest.mark.parametrize("timeout", [1e-9, 0.05])
def test_an_unknown_does_not_blame_hypotheses_that_can_hold(given, timeout):
    verdict = sb.prove("atan(2) + atan(3) + s = s + 3*pi/4", given=given, timeout=timeout)
    assert verdict.status == "unknown" and NO_POINT not in verdict.reason
