"""Certified evaluation, against mpmath at a much higher precision and against exact arithmetic."""

import math
from fractions import Fraction

import mpmath
import pytest
import sympy
from flint import arb, ctx
from hypothesis import given, settings
from hypothesis import strategies as st

import symbounds as sb
from symbounds.kernel.limits import TooLarge, Undecided
from symbounds.numeric import NoValue, refine
from symbounds.syntax.names import USAGE

reals = st.builds(
    lambda p, q, k: Fraction(p, q) * Fraction(10) ** k,
    st.integers(-999, 999),
    st.integers(1, 999),
    st.integers(-30, 1),
)
positives = reals.filter(bool).map(abs)
naturals = st.integers(0, 300)
REFERENCES = {
    **{
        f"{name}(x)": (getattr(mpmath, name), [reals])
        for name in ("exp", "floor", "ceil", "erf", "erfc", "atan")
    },
    **{
        f"{name}(x)": (getattr(mpmath, name), [reals])
        for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
    },
    **{f"{name}(x)": (getattr(mpmath, name), [positives]) for name in ("ln", "log10", "sqrt")},
    "abs(x)": (abs, [reals]),
    "log2(x)": (lambda x: mpmath.log(x, 2), [positives]),
    "xlogx(x)": (lambda x: x * mpmath.ln(x), [positives]),
    "log(x, y)": (mpmath.log, [positives, positives.filter(lambda y: y != 1)]),
    "x^y": (mpmath.power, [positives, reals]),
    "min(x, pi*y)": (lambda x, y: min(x, mpmath.pi * y), [reals, reals]),
    "max(x, e*y)": (lambda x, y: max(x, mpmath.e * y), [reals, reals]),
    "factorial(x)": (lambda n: math.factorial(int(n)), [st.integers(0, 5000)]),
    "binomial(x, y)": (lambda n, k: math.comb(int(n), int(k)), [naturals, naturals]),
    "sum(sqrt(i), i, 1, x)": (lambda n: mpmath.fsum(map(mpmath.sqrt, range(int(n) + 1))), [naturals]),
    "prod(1 + x/i, i, 1, 9)": (lambda x: mpmath.fprod(1 + x / i for i in range(1, 10)), [positives]),
    "exp(x) - 1 - x": (lambda x: mpmath.expm1(x) - x, [reals]),
}


def test_every_function_has_a_reference():
    assert {formula.partition("(")[0] for formula in REFERENCES} >= USAGE.keys()


def assert_encloses(enclosure, truth, digits):
    """Holds for the ends in each form that a user can get them, and for the printed digits."""
    slack = abs(truth) * mpmath.mpf(10) ** (-digits - 100)  # the reference's own error
    for low, high in (enclosure.to_mpmath(), map(mpmath.mpf, enclosure.to_json().values())):
        assert low - slack <= truth <= high + slack
        assert high - low <= abs(truth) * mpmath.mpf(10) ** -digits
    assert abs(mpmath.mpf(str(enclosure)) - truth) <= abs(truth) * 5 * mpmath.mpf(10) ** (1 - digits)


@pytest.mark.parametrize("formula", REFERENCES)
@settings(derandomize=True, max_examples=25, deadline=None)
@given(data=st.data(), digits=st.integers(1, 120))
def test_an_enclosure_is_narrow_and_holds_mpmaths_value(formula, data, digits):
    reference, domains = REFERENCES[formula]
    point = [data.draw(domain) for domain in domains]
    enclosure = sb.enclose(formula, at=dict(zip("xy", point)), digits=digits)
    with mpmath.workdps(digits + 250):
        truth = reference(*[mpmath.mpf(x.numerator) / x.denominator for x in point])
        assert_encloses(enclosure, mpmath.mpf(truth), digits)


@pytest.mark.parametrize(
    ("formula", "reference"),
    [
        ("9^9^9", lambda: mpmath.mpf(9) ** 9**9),
        ("-factorial(10^9)", lambda: -mpmath.factorial(10**9)),
        ("exp(-10^20)", lambda: mpmath.exp(-(10**20))),
        ("exp(exp(100))", lambda: mpmath.exp(mpmath.exp(100))),
        ("3e1000000000", lambda: 3 * mpmath.mpf(10) ** 10**9),
        ("2^(-10^12)", lambda: mpmath.ldexp(1, -(10**12))),
        ("ln(1 + exp(-5000))", lambda: mpmath.log1p(mpmath.exp(-5000))),
        ("1 - (10^-25)^(1/10^6)", lambda: -mpmath.expm1(-25 * mpmath.ln(10) / 10**6)),
        ("binomial(10^7, 10^6)/2^(10^7)", lambda: mpmath.ldexp(mpmath.binomial(10**7, 10**6), -(10**7))),
        ("sin(10^50)", lambda: mpmath.sin(10**50)),
    ],
)
def test_huge_tiny_and_cancelling_values_get_their_digits(formula, reference):
    enclosure = sb.enclose(formula)
    with mpmath.workdps(300):
        assert_encloses(enclosure, reference(), 30)
    assert enclosure.lower <= enclosure.upper
    assert len(str(enclosure.upper)) < 10_000


@pytest.mark.parametrize(
    ("formula", "exact"),
    [
        ("0.1 + 0.2", "0.3"),
        ("1/3", "1/3"),
        ("floor(log2(8))", "3"),
        ("floor(log2(2^60 - 1))", "59"),
        ("ceil(log10(1000)) + floor(erf(40))", "3"),
        ("sqrt(2)^2", "2"),
        ("ln(8)/ln(2)", "3"),
        ("exp(ln(3)) - 3", "0"),
        ("0^0 + xlogx(0) + (-2)^3", "-7"),
        ("sum(1/2^i, i, 1, 3) + sum(i, i, 1, 0)", "7/8"),
    ],
)
def test_an_exact_value_has_equal_ends(formula, exact):
    enclosure = sb.enclose(formula)
    assert enclosure.lower == enclosure.upper == Fraction(exact)


@pytest.mark.parametrize(
    "formula",
    ["1/0", "0*ln(0)", "sqrt(-1)", "(-8)^(1/3)", "0^-1", "factorial(1/2)", "1/(sqrt(2)^2 - 2)", "log(2, 1)"],
)
def test_an_undefined_value_is_said_to_be_so(formula):
    with pytest.raises(NoValue, match="undefined") as outcome:
        sb.enclose(formula)
    assert outcome.value.status == "undefined"


@pytest.mark.parametrize(
    "formula",
    [
        "atan(1/2) + atan(1/3) - pi/4",
        "floor((atan(1/2) + atan(1/3))*4/pi)",
        "sum(i, i, 1, 10^30)",
        "integral(sum(x^k, k = 0..oo), x, 0, 1)",
    ],
)
def test_what_cannot_be_settled_is_unknown(formula):
    with pytest.raises(NoValue) as outcome:
        sb.enclose(formula)
    assert outcome.value.status == "unknown"


def test_ten_thousand_digits_of_pi_are_mpmaths():
    enclosure = sb.enclose("pi", digits=10_000)
    with mpmath.workdps(10_050):
        assert str(enclosure) == mpmath.nstr(+mpmath.pi, 10_000, strip_zeros=False)
    assert "/" in str(enclosure.upper)


def test_sympy_floats_definitions_and_a_log_base_can_be_used():
    x = sympy.Symbol("x")
    assert sb.enclose(20 * x, at={x: 0.05}).upper == 1
    assert sb.enclose("f(8)", let={"f(t)": "log(t)"}, log_base=2).upper == 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"at": {"dleta": 1}}, "Did you mean 'delta'"),
        ({"at": {"delta": "y"}}, "must be a number"),
        ({"at": {"delta": "1+"}}, "value of 'delta'"),
        ({"at": {"delta": 1, "pi": 3}}, "built-in constant"),
        *[({"at": {"delta": 1}, "digits": digits}, "100,000") for digits in (0, 100_001, 2.5, "9")],
    ],
)
def test_bad_input_is_named(options, cause):
    with pytest.raises(sb.InputError, match=cause):
        sb.enclose("1/delta", **options)


def test_the_callers_precision_is_left_alone():
    before = ctx.prec, mpmath.mp.prec
    sb.enclose("ln(2)", digits=500).to_mpmath()
    assert (ctx.prec, mpmath.mp.prec) == before


def test_refining_retries_only_what_more_precision_can_mend():
    asked = []

    def compute(bits, failure):
        asked.append(bits)
        if bits < 1000:
            raise failure
        return arb(1)

    assert refine(lambda bits: compute(bits, Undecided), 5).upper == 1
    asked.clear()
    with pytest.raises(TooLarge):
        refine(lambda bits: compute(bits, TooLarge), 5)
    assert len(asked) == 1


def test_an_mpmath_number_keeps_the_digits_that_it_does_not_print():
    with mpmath.workdps(15):
        for end in sb.enclose("-pi", digits=40).to_mpmath():
            assert sb.enclose(end, digits=80).is_exact
            assert sb.enclose(end, digits=80).to_mpmath() == (end, end)
        assert sb.enclose(mpmath.mpf("0.05")).upper == Fraction(1, 20)


def test_a_constant_of_mpmath_is_not_taken_for_its_rounding():
    with pytest.raises(sb.InputError, match="constant pi"):
        sb.enclose(mpmath.pi)
