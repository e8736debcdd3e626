"""The statement that is checked is the one that was meant, and the one that is printed."""

from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symbounds as sb
from symbounds.kernel.evidence import Evidence
from symbounds.kernel.rules import Bound
from symbounds.kernel.statements import Relation, Statement
from symbounds.kernel.terms import ONE, ZERO, Term, call, num, subterms, var
from symbounds.syntax import as_relations, as_term, misreading, show, vocabulary
from symbounds.syntax.printer import doubtful_sequences


@pytest.mark.parametrize("formula", ["2ⁿ", "log_n(27) + 7", "sum(2, i, 0, n)", "f(n) - 1", "2^𝑛"])
def test_definitions_are_read_in_any_order(formula):
    for order in permutations([("a", formula), ("n", "3"), ("f(t)", "t^2")]):
        assert sb.enclose("floor(a + 1/2)", let=dict(order)).upper == (10 if "log" in formula else 8)


def test_a_circle_through_a_superscript_is_refused():
    with pytest.raises(sb.InputError, match="circular"):
        vocabulary({"n": "2ⁿ"})


@pytest.mark.parametrize(
    "claim",
    [
        *[
            "E[X^2] <= E[X]^2",
            "E [X^2] <= E [X]^2",
            "E{X^2} <= E{X}^2",
            "E[X^2] <= E(X)^2",
            "𝔼[X^2] <= 𝔼[X]^2",
        ],
        *[
            "Var[2*X] = 2*Var[X]",
            "E_x[x + 1] >= 0",
            "E|X| >= 0",
            "x[2] = 2*x[1]",
            "x[2] = 2*x",
            "f[a + b] >= 0",
        ],
        *["prod(1, j, -infty, 0) = 1", "1/x < oo"],
        *["x < inf", "x >= -inf", "2ᴺ <= 2*N", "xᵀ*x >= 0", "ϵ <= ε", "ϕ <= φ", "a <= а", "x\u3164 <= x"],
    ],
)
def test_what_would_be_misread_is_refused(claim):
    with pytest.raises(sb.InputError):
        sb.Claim(claim)


@pytest.mark.parametrize("options", [{"given": "ε > 0"}, {"let": {"ε": "1"}}])
def test_both_forms_of_a_letter_are_refused_across_a_claim(options):
    with pytest.raises(sb.InputError, match="both ϵ and ε"):
        sb.Claim("ϵ > 0", **options)


@pytest.mark.parametrize("claim", ["ℓ <= l", "𝒩 <= N", "𝐱 <= x", "ℛ <= R", "ℓ₁ <= l_1", "inf <= sup"])
def test_different_letters_are_different_variables(claim):
    verdict = sb.prove(claim)
    assert (verdict.status, len(verdict.witness)) == ("refuted", 2)
    assert sb.verify(verdict.certificate).status == "refuted"


@pytest.mark.parametrize(
    ("pasted", "typed"),
    [
        ("p[1 - p]", "p*(1 - p)"),
        ("n [1 + x]", "n*(1 + x)"),
        ("|E|", "abs(E)"),
        ("ﬂoor(𝑥) + exp[x]", "floor(x) + exp(x)"),
    ],
)
def test_products_and_typography_still_read(pasted, typed):
    assert as_term(pasted) is as_term(typed)


@pytest.mark.parametrize("end", ["inf", "oo", "∞"])
def test_the_end_of_a_range_may_be_infinite(end):
    assert str(sb.Claim(f"sum(1/j^2, j, 1, {end}) <= 2")) == "sum(1/j^2, j = 1..oo) <= 2"


def test_a_counterexample_says_when_two_letters_were_one_variable():
    assert sb.prove("x^2 + y^2 >= 2xy").notes == ("xy is one variable. For a product, write x*y.",)


NAMES = [
    "x",
    "y",
    "s",
    "E",
    "ℓ",
    "l",
    "а",
    "a",
    "𝑥",
    "n\ufe00",
    "log_2",
    "inf",
    "π",
    "x₁",
    "x_1",
    "ln2",
    "ϵ",
    "ε",
    "or",
]
names = st.sampled_from(NAMES) | st.sampled_from(NAMES[:4])
terms = st.recursive(
    st.builds(var, names) | st.builds(num, st.integers(0, 9)),
    lambda inner: st.one_of(
        st.builds(call, st.sampled_from(["neg", "ln", "abs"]), inner),
        st.builds(call, st.sampled_from(["add", "mul", "pow", "binomial"]), inner, inner),
        st.builds(lambda name, index: Term("entry", (index,), name), names, inner),
        st.builds(lambda name, *parts: Term("sum", parts, name), names, inner, inner, inner),
    ),
    max_leaves=4,
)


@settings(derandomize=True, max_examples=600, deadline=None)
@given(terms, terms)
def test_a_certified_statement_reads_back_as_itself_or_is_not_accepted(left, right):
    relation = Relation(left, "<=", right)
    if misreading([Statement((relation,))]):
        return
    sequences = {term.data for term in subterms(left, right) if term.op == "entry"}
    said = doubtful_sequences(Statement((relation,)))
    for words in (vocabulary(sequences=said), vocabulary(sequences=sequences)):
        try:
            assert as_relations(show(relation), words) == (relation,)
        except sb.InputError:
            assert words.sequences != sequences or "ln2" in show(relation)


@pytest.mark.parametrize(
    ("term", "integers"),
    [
        (Term("entry", (var("x"),), "log_2"), ()),
        (Term("entry", (ONE - var("x"),), "x"), ()),
        (var("n"), ("n\ufe00",)),
        (var("a") - var("а"), ()),
    ],
)
def test_a_certificate_that_would_print_as_another_statement_is_rejected(term, integers):
    def status(term, integers):
        statement = Statement((Relation(term**2, ">=", ZERO),), (), frozenset(integers))
        return sb.verify(sb.Certificate(Evidence(statement, (Bound(),)))).status

    assert status(Term("entry", (var("n"),), "s"), "n") == "proved"
    assert status(term, integers) == "rejected"
