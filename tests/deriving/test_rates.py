"""Leading terms, held against mpmath."""

import mpmath
import pytest
import sympy

import symbounds as sb

mp = mpmath.mp.clone()
mp.dps = 60


def value(text, **at):
    return mp.mpf(
        sb.enclose(text, at={name: str(x) for name, x in at.items() if name in text}).to_mpmath()[0]
    )


@pytest.mark.parametrize(
    ("formula", "given", "to", "exact", "far"),
    [
        ("sqrt((a + ln(x))/x)", ["x >= 1", "a > 0"], "oo", lambda x: mp.sqrt((3 + mp.log(x)) / x), "1e3000"),
        ("exp(a*x) - 1 - a*x", ["x > 0", "a > 0"], "0", lambda x: mp.expm1(3 * x) - 3 * x, "1e-9"),
        (
            "ln(x)^2/x - a/sqrt(x)",
            ["x >= 1", "a > 0"],
            "oo",
            lambda x: mp.log(x) ** 2 / x - 3 / mp.sqrt(x),
            "1e40",
        ),
    ],
)
def test_a_rate_is_the_limit_and_holds_from_its_start(formula, given, to, exact, far):
    found = sb.rate(formula, "x", to=to, given=given, timeout=120)
    assert found.status == "proved"
    assert abs(exact(mp.mpf(far)) / value(found.leading, x=far, a=3) - 1) < 0.001
    start = value(found.start, a=3)
    for x in (start * k if to == "oo" else start / k for k in (1.001, 3, 1000)):
        leading = value(found.leading, x=x, a=3)
        assert value(found.lower) * leading <= exact(x) <= value(found.upper) * leading
    assert sb.verify(sb.Certificate.loads(found.certificate.dumps())).statement == found.verdict.statement


def test_a_variable_that_a_hypothesis_defines_is_written_out():
    found = sb.rate("1/eta + 2*eta*T", "T", given=["T > 0", "eta = 1/sqrt(T)"], timeout=120)
    assert found.expr == 3 * sympy.sqrt(sympy.Symbol("T"))


def test_a_rate_that_depends_on_a_sign_names_it():
    found = sb.rate("a*n + 1", "n", given="n >= 1")
    assert (found.status, found.leading) == ("unknown", None)
    assert "sign of a" in found.reason


def test_a_variable_that_cannot_reach_its_limit_is_refused():
    with pytest.raises(sb.InputError, match="n <= d keeps n from tending to oo"):
        sb.rate("n + 1", "n", given="1 <= n <= d")
    with pytest.raises(sb.InputError, match="x < 0 keeps x from tending to 0 from above"):
        sb.rate("x + 1", "x", to=0, given="x < 0")


@pytest.mark.parametrize(("to", "needed"), [("oo", "defined"), ("0", "positive")])
def test_a_start_that_may_have_no_value_is_said_to(to, needed):
    formula = "x + sqrt(a)" if to == "oo" else "x + sqrt(a)*x^2"
    loose, tight = [sb.rate(formula, "x", to=to, given=g, timeout=120) for g in ("x > 0", ["x > 0", "a > 0"])]
    assert f"only where {loose.start} is {needed}" in loose.reason
    assert tight.reason == "The kernel accepted a proof of both bounds."


def test_a_hypothesis_may_have_an_or():
    found = sb.rate("n + 1", "n", given="n >= 1 or n >= 2", timeout=120)
    assert (found.leading, sb.verify(found.certificate).status) == ("n", "proved")
    assert "must be defined" in sb.rate("n + 1", "n", given="n > 0 or 1/a > 1", timeout=120).reason
    assert (
        "which the hypotheses rule out" in sb.rate("n + 9", "n", given="n < 1 or n < 2", timeout=120).reason
    )
