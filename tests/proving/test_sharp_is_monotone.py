"""`sharp` says that no better value exists, so an island of true values must never get it."""

from dataclasses import replace

import pytest

import symbounds as sb
from symbounds.proving.sharpening import sharpen_statement


@pytest.mark.parametrize("unused_integers", [(), ("c_0",)])
def test_a_claim_that_also_holds_at_an_isolated_smaller_value_is_not_sharp(unused_integers):
    statement = sb.Claim("(c - 0.37)^2*(c - 1) >= 0")._statement
    result = sharpen_statement(replace(statement, integers=frozenset(unused_integers)), "c", digits=2)
    assert (result.status, result.proved_at) == ("bracketed", "1")
