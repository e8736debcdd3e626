"""Every function that checks a timeout takes the same values."""

from fractions import Fraction

import numpy as np
import pytest

import symbounds as sb


@pytest.fixture(params=["prove", "evaluate", "audit"])
def succeeds(request, tmp_path):
    claims = tmp_path / "claims.toml"
    claims.write_text('[[claim]]\nid = "square"\nstatement = "x^2 >= 0"\n')
    return {
        "prove": lambda timeout: sb.prove("x^2 >= 0", timeout=timeout).status == "proved",
        "evaluate": lambda timeout: sb.Bound("2*x").evaluate(x=1, timeout=timeout).status == "ok",
        "audit": lambda timeout: sb.audit(claims, timeout=timeout, jobs=1).ok,
    }[request.param]


@pytest.mark.parametrize("timeout", [Fraction(61, 2), np.float32(30)], ids=repr)
def test_a_timeout_is_any_positive_real_number(succeeds, timeout):
    assert succeeds(timeout)


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), "5"])
def test_any_other_timeout_is_refused(succeeds, timeout):
    with pytest.raises(sb.InputError, match="positive number of seconds"):
        succeeds(timeout)
