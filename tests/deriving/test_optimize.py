"""Optima against values found by mpmath, and their certificates against the kernel alone."""

from dataclasses import replace
from fractions import Fraction

import mpmath
import pytest
import sympy

import symbounds as sb
from symbounds.deriving.optimization import choosing, reporting
from symbounds.syntax import as_term

SLOW_MACHINE = 600  # seconds; nothing here waits for it


def optimize(formula, over, given, **options):
    return sb.optimize(formula, over, given=given.split("; "), timeout=SLOW_MACHINE, **options)


def number(formula, **at):
    return float(sb.enclose(formula, at={name: at[name] for name in sb.Bound(formula).inputs}, digits=15))


def least(function, near):
    place = mpmath.findroot(lambda x: mpmath.diff(function, x), (near / 3, near * 3), solver="anderson")
    return float(function(place))


def test_a_chernoff_parameter_is_optimal_and_its_certificate_says_so():
    best = optimize("s*t - v*(exp(s) - 1 - s)", "s", "s > 0; t > 0; v > 0", maximize=True)
    assert (best.status, best.factor, best.enclosure) == ("optimal", "1", None)
    assert number(best.value, t=3, v=2) == pytest.approx(
        -least(lambda s: 2 * (mpmath.exp(s) - 1 - s) - 3 * s, 1)
    )
    there = f"({best.at['s']})"
    reached = f"{there}*t - v*(exp({there}) - 1 - {there})"
    claim = f"{there} > 0 and {best.value} <= {reached} and s*t - v*(exp(s) - 1 - s) <= {best.value}"
    replayed = sb.verify(sb.Certificate.loads(best.certificate.dumps()))
    assert replayed.status == "proved"
    assert replayed.statement == str(sb.Claim(claim, given=["s > 0", "t > 0", "v > 0"]))


def test_a_stationary_point_that_may_pass_an_end_is_held_there():
    best = optimize("a/h + h", "h", "0 < h <= 1; a > 0")
    assert best.status == "optimal"
    assert [number(best.value, a=a) for a in ("1/4", 9)] == pytest.approx([1, 10])


def test_an_equation_between_two_variables_is_kept():
    best = optimize("1/x + 4/y", ["x", "y"], "x > 0; y > 0; x + y = n")
    assert best.status == "optimal"
    assert [number(text, n=3) for text in (best.at["x"], best.at["y"], best.value)] == [1, 2, 3]


def test_an_exponent_may_stay_symbolic():
    best = optimize("x*y - x^p/p", "x", "x > 0; y > 0; p > 1", maximize=True)
    assert best.status == "optimal"
    assert number(best.value, y=4, p=3) == pytest.approx(16 / 3)


def test_a_value_that_is_only_approached_has_no_point():
    best = optimize("a + exp(-x)", "x", "x > 0; a > 0")
    assert (best.status, best.at, best.value) == ("infimum", None, "a")


def test_a_rounded_choice_is_within_its_factor_of_every_integer():
    best = optimize("m + n/m", "m", "m >= 1; n >= 1", integers="m")
    assert best.status == "near-optimal"
    for n in (1, 2, 30, 1000):
        m, value = number(best.at["m"], n=n), number(best.value, n=n)
        assert m == int(m) and m + n / m <= value <= float(best.factor) * min(k + n / k for k in range(1, 99))


def test_a_balancing_choice_is_close_to_the_optimum_that_has_no_closed_form():
    best = optimize("a/h + h + h^2", "h", "h > 0; a > 0")
    assert best.status == "near-optimal"
    for a in (0.001, 1, 500):
        h, value = number(best.at["h"], a=a), number(best.value, a=a)
        optimum = least(lambda x, a=a: a / x + x + x**2, h)
        assert a / h + h + h**2 <= value * (1 + 1e-12) and optimum <= value <= float(best.factor) * optimum


def test_with_all_else_fixed_the_optimum_is_enclosed_to_the_digits():
    best = optimize("x + sqrt(ln(3/x)/n)", "x", "0 < x <= 1", n=50, digits=12)
    optimum = Fraction(least(lambda x: x + mpmath.sqrt(mpmath.log(3 / x) / 50), 0.03))
    slack = optimum / 10**14
    assert best.status == "near-optimal"
    assert best.enclosure.lower - slack <= optimum <= best.enclosure.upper + slack
    assert best.enclosure.upper - best.enclosure.lower < optimum / 10**12


def test_the_result_is_in_the_users_own_symbols_and_feeds_a_bound():
    h, T = sympy.symbols("h T", positive=True)
    best = sb.optimize(1 / h + h * T, h, timeout=SLOW_MACHINE)
    assert (best.expr, best.at_expr) == (2 * sympy.sqrt(T), {"h": 1 / sympy.sqrt(T)})
    assert sb.Bound(best.expr).evaluate(T=9).value.lower == 6
    assert r"\sqrt{T}" in best.latex and r"\sqrt{T}" in best._repr_markdown_()


def test_a_mean_that_does_not_hold_the_variable_is_a_parameter():
    best = optimize("E[X^2]/a + a", "a", "a > 0; E[X^2] > 0", random="X")
    assert (best.status, best.value) == ("optimal", "2*sqrt(E[X^2])")
    assert "E[X^2]/a + a >= 2*sqrt(E[X^2])" in sb.verify(best.certificate).statement


def test_a_bound_of_the_catalogue_brings_its_hypotheses():
    best = sb.optimize("hoeffding", "q", n=100, delta=0.05, M=1, timeout=SLOW_MACHINE)
    assert (best.status, best.at) == ("optimal", {"q": "0"})
    assert float(best.enclosure) == pytest.approx(float(mpmath.sqrt(mpmath.log(20) / 200)))


@pytest.mark.parametrize(
    ("formula", "over", "given", "options", "message"),
    [
        ("a/h + h", "k", "h > 0", {}, "'k' is not in the formula"),
        ("a/h + h", "h", "2 < h < 1", {}, "The range of 'h' is empty"),
        ("a/h + h", "h", "h > 0; a < 0 < a", {}, "contradict each other"),
        ("a/h + h", "h", "h > 0; a > 0", {"a": -1}, "a > 0 fails at a = -1"),
        ("a/h + h", "h", "h > 0", {"h": 1}, "cannot also be given a value"),
        ("a/h + b*h", "h", "h > 0", {"a": "b", "b": "a"}, "depends on itself"),
        ("ln(h)", "h", "0 < h < 1", {}, "no lower bound.* h tends to 0"),
        ("1/h + h", "h", "h > 0", {"maximize": True}, "no upper bound"),
        ("1/h + h*T", "h", "h > 0", {}, "T > 0 may help"),
        ("-h", "h", "h > 0", {}, "at sample points as h tends to oo. That is no proof"),
        ("h", "h", "h < 0; h <= 0 or ln(h) < 1", {}, "only where each of its sides is defined"),
        ("h", "h", "ln(h) < oo", {}, "cannot be ln.h. < oo"),
        ("test-set", "n", "n > 1", {}, "no closed form"),
    ],
)
def test_bad_input_has_its_own_message(formula, over, given, options, message):
    with pytest.raises(sb.InputError, match=message):
        optimize(formula, over, given, **options)


def test_a_range_that_ends_at_an_unknown_value_is_kept():
    best = optimize("-h*f(1)", "h", "0 < h <= f(2); f(1) > 0", functions="f")
    assert (best.status, best.at) == ("optimal", {"h": "f(2)"})


def test_the_path_to_an_infimum_captures_no_variable():
    best = optimize("f(s)/h", "h", "h > 0; f(s) > 0", functions="f")
    assert best.status == "infimum" and "s < 1" not in best.verdict.statement


def test_an_infimum_names_its_end_and_what_its_certificate_leaves_out():
    best = optimize("h", "h", "h > f(1)", functions="f")
    assert "as h tends to f(1). That f(1) + s is continuous at s = 0 was checked apart" in best.reason


@pytest.mark.parametrize("envelope", ["ceil(s)", "2*s"])
def test_an_infimum_is_withheld_if_its_envelope_jumps_or_is_not_the_one_proved(monkeypatch, envelope):
    def best(problem, sense):
        choice = choosing.best(problem, sense)
        return replace(choice, path=choice.path._replace(envelope=as_term(envelope)))

    assert optimize("1/h", "h", "h > 0").status == "infimum"
    monkeypatch.setattr(reporting, "best", best)
    withheld = optimize("1/h", "h", "h > 0")
    assert withheld.status == "unknown" and "fault" not in withheld.reason


def test_infinity_is_no_end_of_a_range():
    assert optimize("1/h", "h", "0 < h < oo").value == "0"


def test_a_formula_is_not_called_unbounded_beyond_its_range():
    assert optimize("-h", "h", "h > 0; h <= 1 or h <= 2").value in (None, "-2")


def test_a_formula_is_not_called_unbounded_at_means_that_cannot_occur():
    assert optimize("h*(E[X^2] - E[X]^2 + 1) + 1/h", "h", "h > 0", random="X").status in (
        "optimal",
        "unknown",
    )


def test_an_integer_stops_short_of_an_open_end():
    best = optimize("-1/x", "x", "x > 0", integers="x")
    assert (best.status, best.at, best.value) == ("optimal", {"x": "1"}, "-1")
