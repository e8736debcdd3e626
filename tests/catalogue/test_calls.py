"""The catalogue's formulas inside other formulas."""

import mpmath
import pytest

import symbounds as sb


def test_a_bound_has_the_same_value_inside_a_formula():
    called = sb.enclose("2*wsss99.thm4.4(10^6, U, 0.05)", at={"U": 10})
    with mpmath.workdps(40):
        m, delta = mpmath.mpf(10**6), mpmath.mpf("0.05")
        logs = mpmath.log(5 * mpmath.e * m / 10, 2) * mpmath.log(17 * m, 2)
        alpha = 1 + mpmath.mpf("3.08") * (1 + mpmath.log(2 / delta) / 10) * logs
        assert abs(called.to_mpmath()[1] - 4 / m * (10 * alpha + mpmath.log(16 * m / delta, 2))) < 1e-28


def test_a_claim_may_call_a_bound():
    claim = "wsss99.thm4.4(m, 10, 0.05) <= 0.05"
    assert [sb.prove(claim, given=f"m >= {least}").status for least in (10**6, 10**5)] == [
        "proved",
        "refuted",
    ]


def test_a_definition_hides_a_bound_of_its_name():
    assert sb.enclose("compression(1, 2, 3)", let={"compression(a, b, c)": "a + b + c"}).upper == 6


@pytest.mark.parametrize(
    ("formula", "cause"), [("1 + wsss99.c-exact", "ambiguous"), ("wsss99.thm4.4(1)", "is used as")]
)
def test_a_call_that_could_be_misread_is_refused(formula, cause):
    with pytest.raises(sb.InputError, match=cause):
        sb.enclose(formula)
