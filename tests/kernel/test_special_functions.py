"""The table as a whole, and the functions whose names are not reserved: digits, proofs and certificates."""

import json

import mpmath
import pytest
from flint import fmpq
from mpmath import mp, mpf

import symbounds
from symbounds.kernel.context import Context
from symbounds.kernel.encoding import dumps, loads
from symbounds.kernel.functions.row import Function, ln
from symbounds.kernel.functions.table import FUNCTIONS, declare
from symbounds.kernel.intervals import Interval
from symbounds.kernel.limits import Undecided
from symbounds.kernel.points import Undefined, evaluate
from symbounds.kernel.taylor import taylor_enclosure
from symbounds.kernel.terms import ARITY, call, num, var
from symbounds.search.samples import value_at
from symbounds.syntax import as_term

DIGITS = {
    "Gamma(1/3)": lambda: mpmath.gamma(mpf(1) / 3),
    "lngamma(10^30)": lambda: mpmath.loggamma(mpf(10) ** 30),
    "digamma(1)": lambda: -mp.euler,
    "polygamma(1, 1/4)": lambda: mp.pi**2 + 8 * mp.catalan,
    "zeta(3)": lambda: +mp.apery,
    "zeta_derivative(1, 2)": lambda: mpmath.zeta(2, derivative=1),
    "lambertw(1)": lambda: mpmath.lambertw(1),
    "lambertw_lower(-1/10)": lambda: mpmath.lambertw(mpf(-1) / 10, -1),
    "asin(sin(pi/2))": lambda: mp.pi / 2,
    "acos(-1)": lambda: +mp.pi,
    "asinh(-10^40)": lambda: mpmath.asinh(-(mpf(10) ** 40)),
    "Phi(-40)": lambda: mpmath.ncdf(-40),
    "Phi_inv(0.975)": lambda: mpmath.sqrt(2) * mpmath.erfinv(mpf("0.95")),
    "Phi(-Phi_inv(1 - 1e-400))": lambda: mpf("1e-400"),
    "kl(1, 1/3)": lambda: mpmath.ln(3),
    "kl_inv(0, 2)": lambda: 1 - mpmath.exp(-2),
    "kl_inv(1/2, 1/10)": lambda: (1 + mpmath.sqrt(1 - mpmath.exp(mpf(-1) / 5))) / 2,
    "kl_inv(1/2, 1e-40)": lambda: (1 + mpmath.sqrt(-mpmath.expm1(mpf("-2e-40")))) / 2,
}


@pytest.mark.parametrize("formula", DIGITS)
def test_two_hundred_digits_are_mpmaths(formula):
    value = evaluate(as_term(formula), 1000)
    with mp.workdps(260):
        middle = mpmath.ldexp(*map(int, value.mid().man_exp()))
        assert value.rel_accuracy_bits() > 670
        assert abs(middle / DIGITS[formula]() - 1) < mpf(10) ** -200


EXACT = {
    "Gamma(5)": 24,
    "lngamma(2)": 0,
    "kl(1/3, 1/3)": 0,
    "kl(1/pi, 1/pi)": 0,
    "lambertw(-1/e)": -1,
    "lambertw_lower(-1/e)": -1,
    "acos(1)": 0,
    "acosh(1)": 0,
    "Phi(0)": fmpq(1, 2),
    "Phi_inv(1/2)": 0,
    "kl_inv(1/3, 0)": fmpq(1, 3),
    "kl_inv(1, 5)": 1,
}


@pytest.mark.parametrize("formula", EXACT)
def test_a_rational_value_is_exact(formula):
    value = evaluate(as_term(formula), 128)
    assert isinstance(value, fmpq) and value == EXACT[formula]


@pytest.mark.parametrize(
    "formula",
    ["Gamma(-1/2)", "zeta(1)", "lambertw(-0.368)", "lambertw_lower(0)", "atanh(1)", "kl(1, 1)", "Phi_inv(0)"],
)
def test_there_is_no_value_outside_the_domain(formula):
    with pytest.raises(Undefined):
        evaluate(as_term(formula), 128)


TRUE = [
    "Gamma(x + 1) = x*Gamma(x); x > 0",
    "Gamma(x) <= 3*x^x; x >= 1/2",
    "Gamma(n + 1) = n!; n >= 0",
    "Gamma(1/2)^2 = pi",
    "kl(p, q) >= 2*(p - q)^2; 0 <= p <= 1; 0 < q < 1",
    "1 - Phi(x) <= exp(-x^2/2)/2; x >= 0",
    "Phi(x) + Phi(-x) = 1",
    "Phi(Phi_inv(p)) = p; 0 < p < 1",
    "Phi_inv(Phi(x)) = x",
    "lambertw(x)*exp(lambertw(x)) = x; x >= -1/e",
    "lambertw(x*exp(x)) = x; x >= 0",
    "lambertw(x) <= ln(1 + x); x >= 0",
    "kl(q, kl_inv(q, c)) <= c; 0 < q < 1; c >= 0",
    "kl_inv(q, c) <= q + sqrt(c/2); 0 <= q <= 1; c >= 0",
    "zeta(2) = pi^2/6",
    "digamma(x) < ln(x); x > 0",
    "asin(x) >= x; 0 <= x <= 1",
]
FALSE = [
    "Gamma(x + 1) = x*Gamma(x); x > -1",
    "Gamma(x) >= 0.8857; x > 0",
    "kl(p, q) >= 2.1*(p - q)^2; 0 <= p <= 1; 0 < q < 1",
    "kl_inv(q, c) <= q + sqrt(c/3); 0 <= q <= 1; c >= 0",
    "lambertw(x*exp(x)) = x; x <= -2",
    "digamma(x) > ln(x) - 1/(2*x); x > 0",
    "asin(sin(x)) = x; 0 <= x <= 2",
]


def verdict(text):
    claim, *given = text.split(";")
    return symbounds.prove(claim, given=given, integers=["n"] if "n!" in claim else [], timeout=30)


@pytest.mark.parametrize("text", TRUE + FALSE)
def test_natural_claims_are_decided_with_a_certificate_of_format_2(text):
    found = verdict(text)
    assert found.status == ("proved" if text in TRUE else "refuted")
    stored = dumps(found.certificate._evidence)
    assert json.loads(stored)["format"] == 2
    assert loads(stored).statement == found.certificate._evidence.statement


def test_a_variable_named_like_a_new_function_stays_in_format_1():
    found = verdict("Phi(1 - Phi) + zeta^2*0 + Gamma*kl*0 <= 1/4")
    stored = dumps(found.certificate._evidence)
    assert found.status == "proved" and json.loads(stored)["format"] == 1
    assert loads(stored).statement.variables == {"Phi", "zeta", "Gamma", "kl"}


@pytest.fixture
def trial_rows():
    declare({"logit": Function(meaning=lambda p: ln(p / (1 - p))), "unknowable": Function()})
    yield
    for name in ("logit", "unknowable"):
        del FUNCTIONS[name], ARITY[name]


def test_a_row_with_only_a_meaning_needs_nothing_else(trial_rows):
    at_a_quarter, expected = call("logit", num(1, 4)), -mpmath.ln(3)
    assert float(evaluate(at_a_quarter, 128)) == pytest.approx(expected)
    assert float(value_at(at_a_quarter, {})) == pytest.approx(expected)
    values = taylor_enclosure(call("logit", var("p")), {"p": Interval(fmpq(1, 4), fmpq(26, 100))}, 3)
    assert -1.2 < float(values.lo) <= expected < float(values.hi) < -1
    assert Context().defines(at_a_quarter) and not Context().defines(call("logit", var("p")))
    with pytest.raises(Undefined):
        evaluate(call("logit", num(2)), 128)


def test_a_row_with_no_value_is_undecided(trial_rows):
    with pytest.raises(Undecided):
        evaluate(call("unknowable", num(1)), 128)
    assert value_at(call("unknowable", num(1)), {}).is_nan()
