import codecs
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symbounds as sb
from symbounds.ledger import starter
from symbounds.ledger.claims.read import read_claims
from symbounds.syntax import as_relations

STARTER = Path(starter.__file__).with_suffix(".toml")
CLAIM = '[[claim]]\nid = "a"\nstatement = "x >= 0"\n'


def links(*texts):
    return tuple(link for text in texts for link in as_relations(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CLAIM + 'givn = ["x > 0"]', ["line 4, claim 'a'", "Unknown key 'givn'", "'given'"]),
        ("titel = 'x'\n" + CLAIM, ["line 1:", "'title'"]),
        (CLAIM.replace("claim", "claims"), ["line 1:", "'claim'"]),
        (CLAIM.replace("[[claim]]", "[claim]"), ["line 1:", "[[claim]]"]),
        (CLAIM + CLAIM, ["line 5, claim 'a'", "Duplicate id", "line 2"]),
        (CLAIM + '[[claim]]\nstatement = "1 > 0"', ["line 4, claim number 2", "'id' is missing"]),
        ('[[claim]]\nid = "a"', ["line 1, claim 'a'", "no 'statement'"]),
        ("format = 2\nnovelty = 1\n" + CLAIM, ["line 1:", "newer format"]),
        ('format = "1"\n' + CLAIM, ["line 1:", "whole number"]),
        ("", ["no [[claim]]"]),
        ('[let]\nc = 1\nf = "g + 1"\ng = "f"\n' + CLAIM, ["circular", "f uses g"]),
        ('[let]\nc = 1\nf = "1 +"\n' + CLAIM, ["line 3:", "'f'"]),
        ('[let]\nf = 1\n"f(x)" = 2\n' + CLAIM, ["line 3:", "defined twice"]),
        ('[let]\ngiven = ["x > 0"]\n' + CLAIM, ["line 2:", "above [let]"]),
        ('given = ["y >"]\n' + CLAIM, ["line 1:"]),
        ("log_base = 1\n" + CLAIM, ["line 1:", "base of log"]),
        (CLAIM.replace("x >=", "log(x) >="), ["line 3, claim 'a'", "log_base"]),
        (CLAIM.replace("x >=", "sqr(x) >="), ["line 3, claim 'a'", "'sqrt'"]),
        (CLAIM.replace(">=", "!="), ["line 3", "hypotheses only"]),
        (CLAIM + 'where = "unclosed', ["line 4, claim 'a'", "not valid TOML"]),
        (CLAIM + 'note = "\\gamma"', ["line 4, claim 'a'", "single quotes"]),
        (CLAIM + "note = “Lemma 1”", ["line 4", "straight quotes"]),
        (CLAIM + 'note\u00a0= "Lemma 1"', ["line 4", "non-breaking"]),
        (CLAIM + "given = [x > 0]", ["line 4", "formulas in quotes"]),
        (CLAIM + "expect = refuted", ["line 4", "formulas in quotes"]),
        ("[let]\nc = 1/3\n" + CLAIM, ["line 2:", "formulas in quotes"]),
        ('[let]\nf(x) = "x^2"\n' + CLAIM, ["line 2:", "key with arguments"]),
        ("```toml\n" + CLAIM, ["line 1:", "Markdown fence"]),
        (CLAIM.replace("\n", "\r") + "timeout = -1", ["line 4", "above 0"]),
        (CLAIM.replace("x >=", "\\theta >="), ["line 3, claim 'a'", "\\theta", "single quotes"]),
        (CLAIM + 'note = """a\n\\frac{1}{2}"""', ["line 5, claim 'a'", "\\frac"]),
        (CLAIM + 'hypotheses = ["x > 0"]', ["line 4", "Did you mean 'given'"]),
        (CLAIM + 'int = ["x"]', ["line 4", "Did you mean 'integers'"]),
        (CLAIM + 'expect = "refute"', ["line 4", "'refuted'"]),
        (CLAIM + "given = [true]", ["line 4", "text in quotes"]),
        (CLAIM + "let = { c = nan }", ["line 4", "text in quotes"]),
        (CLAIM + 'integers = ["X"]', ["line 4", "no variable 'X'", "'x'"]),
        (CLAIM + "timeout = -1", ["line 4", "above 0"]),
        (CLAIM + "timeout = " + "9" * 5000, ["too long"]),
        (CLAIM + 'uses = ["a"]', ["line 4", "only earlier"]),
        (CLAIM + 'corrected_by = "aa"', ["line 4", "no claim 'aa'", "'a'"]),
        (
            CLAIM + 'expect = "refuted"\n' + CLAIM.replace('"a"', '"b"') + 'uses = "a"',
            ["line 8", "cannot be used"],
        ),
        (CLAIM + 'sharpen = "x"', ["line 4", "printed value"]),
        (CLAIM + 'let = { c = 1 }\nsharpen = "c"', ["line 5", "does not depend"]),
        (CLAIM + 'within = { formula = "x", to = 1 }', ["line 4", "a claim each"]),
        (CLAIM + 'cited = "Euler"\nexpect = "proved"', ["line 5", "cannot have 'expect'"]),
        (CLAIM + "[claim.hints]\nsteps = []\nwitnes = 1", ["line 6, claim 'a'", "'witness'"]),
        (CLAIM + 'hints = { instances = [{ of = "law 1" }] }', ["line 4", "nor a law"]),
        (CLAIM + 'hints = { induction = "x" }', ["line 4", "integers"]),
        (CLAIM + 'laws = [{ statement = "x > 0" }]', ["line 4", "about a sequence"]),
        (CLAIM + 'sequences = ["s"]\nlaws = [{ statement = "s(i) <= B" }]', ["line 5", "'B'", "B(0)"]),
        (
            CLAIM + 'sequences = ["s"]\nlaws = [{ statement = "s(i) > 0", given = ["i <= n"] }]',
            ["line 5", "'n' is not an index"],
        ),
        ('[[claim]]\nid = "a"\ntext = "Trust me."', ["line 3", "'cited'"]),
        ('[[claim]]\nid = "a"\nincreasing = { formula = "x1", in = "x" }', ["line 3", "'x1'"]),
        ('[[claim]]\nid = "a"\nwithin = { formula = "x" }', ["line 3", "'from', 'to' or both"]),
        ('[[claim]]\nid = "a"\ninvariant = { formula = "x" }', ["line 3", "power of each input"]),
        ('title = """\n[[claim]]\n""" # [[claim]]\n' + CLAIM + "oops = 1", ["line 7, claim 'a'"]),
    ],
)
def test_a_fault_is_named_with_its_file_line_and_claim(claims_file, text, expected):
    with pytest.raises(sb.InputError) as raised:
        sb.audit(claims_file(text))
    for part in ["paper.toml", *expected]:
        assert part in str(raised.value)


def test_a_users_file_cannot_name_code_to_run(claims_file, tmp_path):
    (tmp_path / "wsss99").mkdir()
    (tmp_path / "wsss99" / "checks.py").write_text("raise SystemExit")
    text = '[[claim]]\nid = "a"\ntext = "t"\ntested = "checks.sauer_sum"\nrange = "r"'
    with pytest.raises(sb.InputError, match="only the bundled ledgers"):
        sb.audit(claims_file(text, "wsss99/claims.toml"))


@pytest.mark.parametrize(
    ("mark", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")]
)
def test_a_byte_order_mark_and_crlf_change_nothing(tmp_path, mark, encoding):
    path = tmp_path / "saved.toml"
    path.write_bytes(mark + STARTER.read_text().replace("\n", "\r\n").encode(encoding))
    assert read_claims(path).entries == read_claims(STARTER).entries


def test_a_bare_decimal_is_exact(claims_file):
    text = '[let]\nc = 0.10000000000000000000001\n[[claim]]\nid = "a"\nstatement = "c > 0.1"'
    assert read_claims(claims_file(text)).entries["a"].statement.conclusions == links(
        "0.10000000000000000000001 > 0.1"
    )


def test_shared_hypotheses_reach_only_the_claims_that_they_bear_on(claims_file):
    path = claims_file("""
        given = ["m >= 1", "1 <= U <= m", "0 < delta < 1"]
        integers = ["m", "k"]
        claim = [
            { id = "linked", statement = "U > 0", given = "U != 3" },
            { id = "apart", statement = "delta > 0" },
            { id = "alone", statement = "m > 0", shared = false },
        ]""")
    linked, apart, alone = (entry.statement for entry in read_claims(path).entries.values())
    assert (linked.given, linked.integers) == (links("m >= 1", "1 <= U <= m", "U != 3"), {"m"})
    assert (apart.given, apart.integers) == (links("0 < delta < 1"), set())
    assert (alone.given, alone.integers) == ((), set())


def test_a_claims_own_definition_reaches_into_the_files_definitions(claims_file):
    path = claims_file("""
        let = { c = 2, "f(x)" = "c*x" }
        claim = [
            { id = "own", let = { c = 3 }, statement = "f(y) > 0" },
            { id = "file", statement = "f(y) > 0" },
        ]""")
    own, file = (entry.statement.conclusions for entry in read_claims(path).entries.values())
    assert (own, file) == (links("3*y > 0"), links("2*y > 0"))


def test_a_name_may_be_spelt_as_in_a_formula(claims_file):
    path = claims_file(
        'integers = ["n₁"]\nclaim = [{ id = "a", increasing = { formula = "n_1", in = "n₁" } }]'
    )
    assert read_claims(path).entries["a"].statement.integers == {"n_1", "n_1_next"}


def test_the_sample_of_format_1_keeps_its_meaning():
    entries = read_claims(Path(__file__).with_name("format-1.toml")).entries
    entry = entries["two-steps"]
    assert [law.integers for law in entry.statement.laws] == [{"i"}]
    assert entry.given == ("s(i + 1) <= s(i) for all i with i >= 1 and integer i", "n >= 1")
    assert [name for name, _ in entry.hints.instances] == ["law 1", "law 1"]
    assert entries["factor"].sharpening.printed == "3"


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_a_mangled_file_is_read_or_refused_cleanly(tmp_path_factory, data):
    lines = Path(__file__).with_name("format-1.toml").read_text().splitlines()
    place = data.draw(st.integers(0, len(lines) - 1))
    value = data.draw(
        st.sampled_from(["1", "''", "[]", "[[]]", "{}", "[{}]", "true", "1979-05-27", "inf", "'('"])
    )
    key = lines[place].partition("=")[0]
    lines[place] = data.draw(
        st.sampled_from(["", f"{key} = {value}", f"{key}.x = {value}", lines[place][:-1]])
    )
    path = tmp_path_factory.getbasetemp() / "mangled.toml"
    path.write_text("\n".join(lines))
    try:
        assert read_claims(path).entries
    except sb.InputError as error:
        assert str(error).startswith(f"{path}, line ")


@pytest.mark.parametrize(
    ("written", "read"),
    [(r"'\theta'", r"\theta"), (r'"\\theta"', r"\theta"), (r'"one\nuse"  # "\theta"', "one\nuse")],
)
def test_backslashes_that_mean_what_they_say_are_read(claims_file, written, read):
    assert read_claims(claims_file(f"{CLAIM}note = {written}")).entries["a"].note == read


def test_the_limit_of_a_sum_of_entries_is_an_index_of_a_law(claims_file):
    law = CLAIM + 'sequences = ["s"]\nlaws = [{ statement = "%s", integers = ["n"] }]'
    entry = read_claims(claims_file(law % "sum(s(i), i, 1, n) <= n")).entries["a"]
    assert entry.statement.laws[0].variables == {"n"}
    with pytest.raises(sb.InputError, match="'n' is not an index"):
        read_claims(claims_file(law % "s(1) <= sum(i, i, 1, n)"))
