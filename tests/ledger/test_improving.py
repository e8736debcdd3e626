"""Moving the constants of a claims file together."""

from fractions import Fraction

import pytest

import symbounds as sb

# By Young's inequality with weight w, the total is w/2 + 2/w: least, and 2, at w = 2.
YOUNG = """
[improve]
minimize = "total"
constants = ["w", "first", "second", "total"]

[let]
w = 1
first = 0.5
second = 2
total = 2.5

[[claim]]
id = "first"
statement = "w/2*x^2 <= first*x^2"

[[claim]]
id = "second"
statement = "2*y/w <= second"
given = ["0 <= y <= 1"]

[[claim]]
id = "sum"
statement = "first + second <= total"
"""


@pytest.fixture
def improve(tmp_path):
    def run(text, **values):
        path = tmp_path / "proof.toml"
        path.write_text(text)
        result = sb.improve(path, timeout=300, **values)
        assert path.read_text() == text and list(tmp_path.iterdir()) == [path]
        return result

    return run


def test_constants_move_together_past_what_each_allows_alone(improve):
    result = improve(YOUNG)
    assert result.constants == {"w": "2", "first": "1", "second": "1", "total": "2"}
    assert (str(result.before), str(result.after)) == ("2.5", "2")
    assert (result.changes["second"].below, result.changes["second"].above) == (("second",), ("sum",))
    assert {sb.verify(verdict.certificate).status for verdict in result.verdicts.values()} == {"proved"}


def test_a_cited_claim_holds_its_constant_until_a_value_is_given(improve):
    text = YOUNG + '[[claim]]\nid = "lemma"\nstatement = "x^2 + w >= 0"\ncited = "Someone"'
    result = improve(text)
    assert (result.constants["total"], result.changes["w"].held) == ("2.5", "'lemma' is cited")
    result = improve(text, w="8/5")
    assert Fraction(result.constants["total"]) == Fraction(4, 5) + Fraction(5, 4)
    assert "taken on trust" in result.notes[0]


def test_no_claim_is_proved_by_emptying_its_hypotheses(improve):
    result = improve("""
        let = { low = 0.5, c = 3 }
        improve = { minimize = "c", constants = ["low", "c"] }
        claim = [{ id = "only", statement = "1/x <= c", given = ["low <= x <= 1"] }]
    """)
    assert result.constants == {"low": "1", "c": "1"}


def test_a_counterexample_follows_the_hypothesis_that_a_constant_moves(improve):
    result = improve("""
        let = { c = 100 }
        improve = { maximize = "1/c", constants = ["c"] }
        claim = [{ id = "size", statement = "3/sqrt(n) <= eps", given = ["eps > 0", "n >= c/eps^2"] }]
    """)
    assert result.constants == {"c": "9"}


def test_a_value_at_which_the_file_fails_is_not_reported_as_proved(improve):
    result = improve(YOUNG, total=1)
    assert (result.status, result.after, result.constants) == ("unknown", None, {})


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"total"]', '"totl"]', "line 4: There is no 'totl' in .let.. Did you mean 'total'"),
        ('"w", "first"', '"w", "w"', "each once"),
        ('minimize = "total"', 'minimize = "total + x"', "'x' is none"),
        ('minimize = "total"', "", "either 'minimize' or 'maximize'"),
        ("w = 1", 'w = "x"', "'w' is a formula"),
        (YOUNG[: YOUNG.index("[let]")], "", "no .improve. table"),
    ],
)
def test_a_faulty_table_is_refused(improve, old, new, complaint):
    with pytest.raises(sb.InputError, match=complaint):
        improve(YOUNG.replace(old, new))
