"""The statement checked is the statement meant, whatever a claim inherits or replaces."""

import json
import random
from functools import partial

import pytest
from scipy.optimize import brentq
from scipy.special import rel_entr
from scipy.stats import beta

import symbounds as sb
from symbounds.catalogue.registry import theorems
from symbounds.ledger.claims import definitions
from symbounds.ledger.claims.read import read_claims
from symbounds.syntax import as_relations

audit = partial(sb.audit, jobs=1)


def table(let):
    return "{ " + ", ".join(f'"{key}" = "{text}"' for key, text in let.items()) + " }"


def one(statement, *lines):
    return "\n".join(["[[claim]]", 'id = "a"', f'statement = "{statement}"', *lines, ""])


@pytest.mark.parametrize("seed", range(40))
def test_a_claims_own_definitions_act_as_if_they_replaced_the_files(claims_file, seed):
    choose = random.Random(seed).choice
    names = list("abckn")

    def formula(later):
        first, second = choose([*later, "x", "y", "z", "2"]), choose([*later, "w", "3"])
        return choose([f"{first} + {second}", first, f"{first}*2ⁿ" if "n" in later else second])

    let = {name: formula(names[i + 1 :]) for i, name in enumerate(names) if choose([0, 1, 1])}
    own = {name: formula(names[i + 1 :]) for i, name in enumerate(names) if choose([0, 0, 1])}
    given = f"given = {json.dumps([f'{formula(names)} > {i}' for i in range(4)])}\n"
    statement = f"{formula(names)} >= 0"
    texts = [
        f"{given}let = {table(let)}\n" + one(statement, f"let = {table(own)}"),
        f"{given}let = {table(let | own)}\n" + one(statement),
    ]
    replaced, merged = [read_claims(claims_file(text)).entries["a"] for text in texts]
    assert (replaced.statement, replaced.given) == (merged.statement, merged.given)


def test_a_claim_reads_again_only_the_definitions_that_it_uses(claims_file, monkeypatch):
    let = {"c": "1", **{f"d{i}": f"c + {i}" for i in range(50)}}
    path = claims_file(f"let = {table(let)}\n" + one("d7 > 0", "let = { c = 2 }"))
    read, vocabulary = [], definitions.vocabulary
    monkeypatch.setattr(
        definitions, "vocabulary", lambda let, **k: read.append(set(let)) or vocabulary(let, **k)
    )
    assert read_claims(path).entries["a"].statement.conclusions == as_relations("2 + 7 > 0")
    assert set().union(*read[1:]) == {"c", "d7"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('let = { a = "b + 1" }\n' + one("a > 0", 'let = { b = "a" }'), "circular"),
        ('let = { s = "1" }\n' + one("s > 0", 'sequences = "s"'), "defined twice"),
        ('sequences = "s"\n' + one("s > 0", "let = { s = 1 }"), "defined twice"),
    ],
)
def test_a_claims_definition_that_conflicts_with_the_file_is_refused(claims_file, text, message):
    with pytest.raises(sb.InputError, match=message):
        read_claims(claims_file(text))


@pytest.mark.parametrize(
    ("top", "formula", "written_out"),
    [
        ('let = { c = 2, f = "c + 1", "g(c)" = "f*c" }', "g(x) >= c", "(c + 1)*x >= c"),
        ('let = { c = 2, f = "c" }', "sum(f, c, 1, 3) >= c", "sum(c, c_, 1, 3) >= c"),
    ],
)
def test_no_parameter_or_index_captures_a_constant_that_is_sharpened(claims_file, top, formula, written_out):
    entry = read_claims(claims_file(f"{top}\n" + one(formula, 'sharpen = "c"'))).entries["a"]
    assert entry.sharpening.statement.conclusions == as_relations(written_out)


def test_sharpening_brings_in_no_hypothesis_on_other_variables(claims_file):
    # With 3 <= y <= c the claim would hold, vacuously, for every c below 3.
    text = 'given = ["3 <= y <= c", "c < 9"]\nlet = { c = 4 }\n' + one("x^2 + c >= 1", 'sharpen = "c"')
    assert read_claims(claims_file(text)).entries["a"].sharpening.statement.given == as_relations("c < 9")


def test_shared_hypotheses_reach_the_powers_of_a_rescaling(claims_file):
    check = 'invariant = { formula = "x/y", scale = { x = 1, y = "p" } }'
    text = f'given = ["p = 1", "y > 0"]\n[[claim]]\nid = "a"\n{check}'
    assert read_claims(claims_file(text)).entries["a"].given == ("p = 1", "y > 0")


def kl_inverse(q, c):
    return brentq(lambda p: rel_entr(q, p) + rel_entr(1 - q, 1 - p) - c, q, 1 - 1e-12)


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("pac-bayes(55000, 0.028, 5144, 0.025)", kl_inverse(0.028, (5144 + 9.8395454) / 55000)),
        ("kl–inverse(0, 0.3)", kl_inverse(0, 0.3)),
        ("kl_inverse(0.4, 0.1)", kl_inverse(0.4, 0.1)),
        ("test-set(100, 3, 0.05)", beta.isf(0.05, 4, 97)),
        ("compression(100, 1, 0.05)", 1 - (0.05 / 100**2) ** (1 / 99)),
        ("hoeffding(200, 1/e, 0.1, 2)", 0.1 + 2 / 20),
        ("rademacher-loss(200, 0.1, 100, 1, 2, 1, 2/e)", 0.1 + 0.1 + 6 / 20),
        ("rademacher-margin(400, 400, 1, 2/e^2, 0.1)", 0.1 + 0.1 + 0.15),
    ],
)
def test_a_standard_bound_compares_as_its_value_does(claims_file, formula, value):
    below, above = f"{value - 1e-5:.7f}", f"{value + 1e-5:.7f}"
    true = [f"{below} < {formula} <= {above}", f"{above} > {formula} >= 0.0001"]
    false = [f"{formula} <= {below}", f"{above} <= {formula}", f"{formula} < 0.0001"]
    text = "".join(f'[[claim]]\nid = "{i}"\nstatement = "{s}"\n' for i, s in enumerate(true + false))
    assert [claim.status for claim in audit(claims_file(text))] == ["proved"] * 2 + ["refuted"] * 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (one("2*pac-bayes(100, 0.1, 1, 0.05) <= 1"), "stand alone"),
        (one("x > 0", 'given = "kl-inverse(0.1, 0.1) < x"'), "stand alone"),
        (one("kl-inverse(0.1, 0.1) <= x"), "needs 0 < x"),
        (one("pac-bayes(5, 0.1, 1, 0.05) <= 0.9"), "needs 5 >= 8"),
        (one("test-set(10.5, 1, 0.05) <= 0.9"), "an integer"),
        (one("pac-bayes <= 0.161"), "is a function"),
        (one("wsss99.c-exact >= 0"), "wsss99.c_exact  or  wsss99.c - exact"),
        ('let = { "set(x)" = "x" }\n' + one("test-set(1) > 0"), "test - set"),
        ('let = { f = "test-set(9, 1, 0.1)", "set(a, b, c)" = "a" }\n' + one("f > 0"), "test - set"),
    ],
)
def test_a_catalogue_name_that_cannot_be_read_as_meant_is_refused(claims_file, text, message):
    with pytest.raises(sb.InputError, match=message):
        read_claims(claims_file(text))


def test_each_listed_name_is_a_function_or_is_explained(claims_file):
    for name in theorems():
        with pytest.raises(sb.InputError, match=rf"'{name.replace('-', '[-_]')}' (is used as|takes a list)"):
            read_claims(claims_file(one(f"{name}({', '.join('1' * 9)}) > 0")))


def test_a_users_names_and_minus_signs_are_left_alone(claims_file):
    text = one("wsss99.a-x + compression + test - set >= 0")
    assert read_claims(claims_file(text)).entries["a"].statement.variables == {
        "x",
        "compression",
        "test",
        "set",
    }


@pytest.mark.parametrize(
    "text",
    [
        one("test-loss(2) = test - 4", 'let = { "loss(x)" = "x^2" }'),
        one("test-loss(2) = test - 2*loss"),
        one("hoeffding(2) = 4", 'let = { "hoeffding(x)" = "x^2" }'),
    ],
)
def test_a_users_own_name_comes_before_that_of_a_standard_bound(claims_file, text):
    assert audit(claims_file(text))["a"].status == "proved"


@pytest.mark.parametrize(
    ("statement", "formula", "status"),
    [("n^2 >= n", "k + 1", "proved"), ("n^2 >= n", "k/2", "proved"), ("k^2 >= k", "2*k", "refuted")],
)
def test_a_shared_integer_stays_one_when_a_claim_defines_it(claims_file, statement, formula, status):
    found = audit(claims_file('integers = "n"\n' + one(statement, f'let = {{ n = "{formula}" }}')))["a"]
    assert (found.status, found.given) == (status, ("n = floor(n)",))
    assert found.witness == ({"k": "1/2"} if status == "refuted" else None)


def test_a_redefined_integer_stays_one_while_a_constant_is_sharpened(claims_file):
    text = 'integers = "n"\n' + one("n^2 >= c*n", 'let = { n = "k + 1", c = 1 }', 'sharpen = "c"')
    entry = read_claims(claims_file(text)).entries["a"]
    assert entry.sharpening.statement.given == entry.statement.given == as_relations("k + 1 = floor(k + 1)")
