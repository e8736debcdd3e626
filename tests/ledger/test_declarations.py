"""Unknown functions, vectors and random variables in claims files."""

import pytest

from symbounds.errors import InputError
from symbounds.ledger.claims.read import read_claims
from symbounds.syntax import show

TOP = """
functions = ["a"]
vectors = ["u, v"]
random = ["X", "Y", "Z", "N"]
integers = ["n", "N"]
independent = [["X", "Y", "Z"]]
given = ["0 <= X <= 1", "norm(u) <= R", "R > 0", "a(i) >= 0 for i = 1..n"]
let = { m = "t^2", d = "u - v" }
"""


def read(tmp_path, claim, top=TOP):
    path = tmp_path / "claims.toml"
    path.write_text(f'{top}\n[[claim]]\nid = "c"\n{claim}\n')
    return show(read_claims(path).entries["c"].statement)


@pytest.mark.parametrize(
    ("claim", "statement"),
    [
        ('statement = "E[X] <= 1"', "E[X] <= 1, given 0 <= X <= 1 and random X"),
        ('statement = "E[Y*Z] = 0"', "E[Y*Z] = 0, given random Y, Z and independent Y, Z"),
        ('statement = "E[X*Y] = 0"\nshared = false', "E[X*Y] = 0, given random X, Y"),
        ('statement = "E[N] >= 0"', "E[floor(N)] >= 0, given random N"),
        ('statement = "E[N] >= 0"\nshared = false', "E[N] >= 0, given random N"),
        ('statement = "norm(d) >= 0"', "norm(u - v) >= 0, given norm(u) <= R and R > 0 and vector u, v"),
        ('statement = "a(1) >= 0"', "a(1) >= 0, given (a(i) >= 0 for i = 1..n) and integer n"),
        ('statement = "E[m] >= 0"\nrandom = "t"', "E[t^2] >= 0, given random t"),
        (
            'statement = "E[S(1)] = 0"\nrandom = "S"\nindependent = "S"',
            "E[S(1)] = 0, given random S and independent S",
        ),
        ('statement = "f(k) > 0 for all k"\nfunctions = "f"\nintegers = "k"', "f(k) > 0 for all integers k"),
        ('within = { formula = "Y^2", from = "0" }', "0 <= Y^2, given random Y"),
        ('statement = "x > 0"', "x > 0"),
    ],
)
def test_a_claim_takes_what_bears_on_it(tmp_path, claim, statement):
    assert read(tmp_path, claim) == statement


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ('statement = "E[W] = 0"\nrandom = "w"', r"(?s)13.*'w' is declared random.*'W'"),
        ('statement = "E[X*t] = 0"\nindependent = [["X", "t"]]', "not random"),
        ('statement = "E[X*Y] = 0"\nindependent = ["X", "Y"]', "list of groups"),
        ('statement = "m > 0"\nfunctions = "m"', "both declared"),
        ('statement = "a > 0"\nlet = { a = "1" }', "both declared"),
        ('within = { formula = "u", from = "0" }', "compared only"),
        ('increasing = { formula = "norm(u)", in = "u" }', "no order"),
    ],
)
def test_a_bad_declaration_is_refused_at_its_line(tmp_path, claim, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, claim)


def test_a_definition_may_be_named_like_a_declaration(tmp_path):
    assert read(tmp_path, 'statement = "random > 0"', top='[let]\nrandom = "2"') == "2 > 0"
