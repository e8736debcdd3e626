"""Unknown functions, vectors and random variables: from the user's text to the kernel's terms, and back."""

import random
import re
from contextlib import suppress

import pytest

import symbounds as sb
from symbounds.kernel.evidence import Evidence
from symbounds.kernel.hypotheses import existence
from symbounds.kernel.rules import Bound
from symbounds.kernel.sorts import OUTCOME, IllSorted, marked
from symbounds.kernel.statements import Relation, Statement, asserted, sides
from symbounds.kernel.terms import INFINITY, ONE, ZERO, Term, call, subterms, var
from symbounds.syntax import as_relations, as_term, latex, misreading, show, vocabulary
from symbounds.syntax.names import OMEGA, Declarations
from symbounds.syntax.printer import clauses_of

KINDS = {"functions": "fK", "vectors": "uvg", "random": "XYZ"}
WORDS = Declarations(*map(frozenset, KINDS.values()))


def claim(text, *given, **more):
    used = set(
        re.findall(r"\w+", " ".join([text, *given, *more.get("let", {}), *more.get("let", {}).values()]))
    )
    kinds = {key: [name for name in names if name in used] for key, names in KINDS.items()}
    return sb.Claim(text, given=given, **kinds | more)


def term(text):
    return as_term(text, vocabulary(declared=WORDS))


def read_back(text):
    """The statement that a printed one says, from nothing but its text."""
    conclusion, _, rest = text.partition(", given ")
    said = r"(?:^| and )(integer|vector|random|independent|a sequence) ([\w, ]+?)(?= and |$)"
    kinds = {kind: set() for kind in ("integer", "vector", "random", "independent", "a sequence")}
    for kind, names in re.findall(said, rest):
        kinds[kind].update(names.split(", "))
    given = re.sub(said, "", rest)
    functions = kinds["a sequence"] | set(re.findall(r"\b([fK])\(", text))
    words = vocabulary(declared=Declarations(functions, kinds["vector"], kinds["random"], kinds["integer"]))
    statement = Statement(as_relations(conclusion, words), as_relations(given, words) if given else ())
    return Statement(statement.conclusions, statement.given, frozenset(kinds["integer"]))


GRAMMAR = {
    "N": [
        *("x", "y", "i", "n", "2", "0.5", "X", "Y", "x", "i"),
        *("N + N", "N - N", "-(N)", "(N)*(N)", "(N)/(N)", "(N)^2", "ln(N)", "max(N, N)", "abs(N)"),
        *("f(N)", "K(N, V)", "Z(N)", "dot(V, V)", "norm(V)", "ind(C)", "E[N]", "P(C)", "Var(N)"),
        *("sum(N, i = N..N)", "sum(N, j = 0..oo)", "prod(N, i = 1..n)", "integral(N, x in [N, oo))"),
        *("min(N, i = 1..n)", "max(N, j = N..N)", "inf(N, R)", "sup(N, R)", "-inf(-(N), R)"),
    ],
    "V": ["u", "v", "u", "v", "V + V", "V - V", "(N)*(V)", "(V)/(N)", "g(N)", "E[V]", "sum(V, i = 1..n)"],
    "R": ["i = 1..oo", "j = -oo..N", "x in (N, N]", "y in [0, oo)", "x in (-oo, oo)"],
    "C": ["N < N", "N >= N", "N = N", "N <= N <= N", "V = V", "V = 0", "C and C", "C or C", "(C) and (C)"],
    "Q": ["R", "all x", "all x, u", "all integers j", "all n", "R, R", "all y, R", "R, all v where N < N"],
    "S": ["C", "C", "C for Q", "(C for Q) and (C)", "(C for all y where y > N) for Q"],
}


def sentence(draw, symbol="S", depth=4):
    choices = GRAMMAR[symbol] if depth > 0 else GRAMMAR[symbol][: {"N": 10, "V": 4}.get(symbol, 2)]
    return re.sub(r"\b[NVRCQ]\b", lambda part: sentence(draw, part[0], depth - 1), draw.choice(choices))


def statements(count):
    draw = random.Random(11)
    for _ in range(count):
        with suppress(sb.InputError):
            conclusion, given = sentence(draw, depth=3), sentence(draw, depth=3)
            integers = ["n"] if re.search(r"\bn\b", conclusion + " " + given) else []
            yield claim(conclusion, given, integers=integers)._statement


def test_a_random_statement_prints_as_text_that_reads_back_as_itself():
    read = list(statements(300))
    assert len(read) > 200
    for statement in read:
        assert not misreading([statement]), show(statement)
        assert read_back(show(statement)) == statement, show(statement)
        assert latex(statement)


def test_the_existence_that_a_proof_assumes_can_be_printed_and_read():
    found = 0
    for statement in statements(300):
        wider = Statement(
            statement.conclusions, (*statement.given, *existence(statement)), statement.integers
        )
        if len(wider.given) > len(statement.given) and not misreading([wider]):
            found += 1
            assert show(read_back(show(wider))) == show(wider)
            assert latex(wider)
    assert found > 30


def mutated(draw, root, parts):
    """The term with one node swapped for another, or renamed."""
    target, done = draw.choice(list(subterms(root))), {}
    for node in subterms(root):
        done[node] = Term(node.op, tuple([done[arg] for arg in node.args]), node.data)
        if node is target and (not isinstance(node.data, str) or draw.random() < 0.5):
            done[node] = draw.choice(parts)
        elif node is target:
            names = ["x", "n", "i", "f", "X", "→u", "→x", "u", "E", "P", "norm", "ind", "oo", "@w", "@v"]
            done[node] = Term(node.op, node.args, draw.choice(names))
    return done[root]


def test_a_mutated_statement_is_refused_or_is_never_read_as_another():
    draw, refused, kept = random.Random(12), 0, 0
    for statement in statements(300):
        parts = [t for t in subterms(*sides(statement.conclusions + statement.given)) if t.op != "inv"]
        for _ in range(3):
            try:
                (left, op, right), *rest = statement.conclusions
                changed = Relation(mutated(draw, left, parts), op, right)
                other = Statement((changed, *rest), statement.given, statement.integers)
                other.goals()
            except (IllSorted, ValueError):
                continue
            if misreading([other]):
                refused += 1
                continue
            with suppress(sb.InputError):
                again = read_back(show(other))
                kept += 1
                assert meaning(again) == meaning(other), show(other)
    assert refused > 30 and kept > 200


def meaning(statement):
    """The terms, but for the brackets of `and`, the place of 'at every outcome', and the sort of 0."""

    def plain(node):
        if node.op == "all" and node.data == OMEGA.data:
            return plain(node.args[0])
        if node.op == "and":
            return [part for arg in node.args for part in plain(arg)]
        return (
            [("num", 0)]
            if node.op == "origin" or node is ZERO
            else [(node.op, node.data, *map(plain, node.args))]
        )

    links = statement.conclusions + statement.given
    clauses = [
        [part] if isinstance(part, Term) else [call(op, a, b) for a, op, b in part]
        for part in clauses_of(links)
    ]
    return (
        [plain(part) for run in clauses for part in run],
        statement.integers,
        OMEGA.data in statement.variables,
    )


def every(name, body, *guards, op="all"):
    return Term(op, (body, INFINITY, INFINITY, *guards), name)


X, POSITIVE = term("X"), call(">", var("x"), ZERO)
OTHER = marked("v", OUTCOME)


@pytest.mark.parametrize(
    ("hypothesis", "integers"),
    [
        (call(">", X, ZERO), ()),  # at one outcome
        (every(OMEGA.data, call(">", X, ZERO), call(">", term("Y"), ZERO)), ()),
        (every(OTHER, call(">", Term("entry", (var(OTHER),), "X"), ZERO)), ()),
        (call(">=", every("x", POSITIVE), ZERO), ()),
        (call(">", term("f(1)"), Term("entry", (ONE, ONE), "f")), ()),
        (call(">", term("norm(u)"), var("u")), ()),
        (call(">", term("E[X]"), var("X")), ()),
        (call(">", term("E[X]"), var("E")), ()),
        (call(">", term("ind(x > 0)"), Term("entry", (ONE,), "ind")), ()),
        (call(">", Term("sum", (term("f(1)"), ONE, ONE), "f"), ZERO), ()),
        (call(">", Term("sum", (term("norm(u)"), ONE, ONE), "u"), ZERO), ()),
        (call(">", call("step", var("x")), ZERO), ()),
        (call(">", Term("sup", (ONE, ZERO, call("open", var("oo"))), "x"), ZERO), ()),
        (every("x", POSITIVE), "x"),
        (every("x", POSITIVE, term("ind(x <= 0 or ln(x) < 1)")), ()),
        (every("x", POSITIVE, every("y", POSITIVE)), ()),
        (call("independent", Term("family", (), "x"), Term("family", (), "y")), ()),
    ],
)
def test_a_certificate_that_the_language_cannot_print_is_rejected(hypothesis, integers):
    def verdict(given):
        statement = Statement((Relation(var("x") ** 2, ">=", ZERO),), given, frozenset(integers))
        return sb.verify(sb.Certificate(Evidence(statement, (Bound(),))))

    assert verdict(()).status == "proved"
    assert verdict(asserted(hypothesis)).status == "rejected"


@pytest.mark.parametrize(
    ("arguments", "keywords", "printed"),
    [
        (["E[X] <= 1", "0 <= X <= 1"], {}, "E[X] <= 1, given 0 <= X <= 1 and random X"),
        (["m(X) <= 1"], {"let": {"m(t)": "E[t^2]"}}, "E[X^2] <= 1, given random X"),
        (["E[M(2)] <= 1"], {"let": {"M(t)": "E[exp(t*X)]"}}, "E[E[exp(2*X)]] <= 1, given random X"),
        (["c(X^2) <= 1"], {"let": {"c(Y)": "E[Y*X]"}}, "E[X^2*X] <= 1, given random X"),
        (["s(2*u) >= s(0)"], {"let": {"s(v)": "norm(v)"}}, "norm(2*u) >= norm(0), given vector u"),
        (["s >= 0"], {"let": {"s": "norm(d)", "d": "u - v"}}, "norm(u - v) >= 0, given vector u, v"),
        (["f(i) > 0 for all i"], {"integers": "i"}, "f(i) > 0 for all integers i"),
        (["E[X*Y] = 0"], {"independent": "X, Y"}, "E[X*Y] = 0, given random X, Y and independent X, Y"),
        (["f(1) > K(1)"], {"functions": "f, K"}, "f(1) > K(1)"),
        (["norm(x) > 0"], {"functions": "norm"}, "norm(x) > 0, given a sequence norm"),
    ],
)
def test_a_claim_prints_as_it_was_read(arguments, keywords, printed):
    assert str(claim(*arguments, **keywords)) == printed


def test_zero_is_the_zero_vector_wherever_the_function_takes_vectors():
    for text, given in [("f(0) > 0", "f(u) > 1"), ("f(u) > 1", "f(0) > 0")]:
        statement = claim(text, given)._statement
        entries = [t for t in subterms(*sides(statement.conclusions + statement.given)) if t.op == "entry"]
        assert [entry.args[0].sort for entry in entries] == ["vector", "vector"]


@pytest.mark.parametrize(
    ("arguments", "keywords", "message"),
    [
        (["E[X] = 0"], {"random": []}, 'No variable is declared random.*random=\\["X"\\]'),
        (["E(X) = 0"], {"random": []}, "No variable is declared random"),
        (["E[X^2] <= E[X]^2"], {"random": "x"}, "'x' is declared random.*Did you mean 'X'"),
        (["E[X | Y] = 0"], {}, "Conditional expectation"),
        (["P(X > 0 | abs(Y) > 1) = 0"], {}, "Conditional expectation"),
        (["E[X*Y] = 0"], {"independent": ["X", "Y"]}, "list of groups"),
        (["E[X*Y] = 0"], {"independent": [["X"], ["Y"]]}, "independent of nothing"),
        (["E[X*Y] = 0"], {"independent": [["X", "X"]]}, "twice"),
        (["E[X*t] = 0"], {"independent": [["X", "t"]]}, "'t' is declared independent, but not random"),
        (["norm(u) > 0"], {"integers": "u"}, "both a vector and an integer"),
        (["f(1) > 0"], {"let": {"f(x)": "x"}}, "both declared as an unknown and defined"),
        (["M(Y) > 0"], {"let": {"M(t)": "E[exp(t*X)]"}}, "stands in an expectation"),
        (["s(u) > 0"], {"let": {"s(t)": "t^2"}}, "'t' is not a vector"),
        (["norm(u + 1) > 0"], {}, r"(?s)cannot be added.*column 8"),
        (["u*v > 0"], {}, "dot\\(u, v\\)"),
        (["u^2 > 0"], {}, r"(?s)norm\(u\)\^2.*column 2"),
        (["x + ln(u) > 0"], {}, r"(?s)'ln' takes numbers.*column 5"),
        (["||u|| > 0"], {}, "norm"),
        (["u < v"], {}, "compared only"),
        (["u != v"], {}, r"norm\(a - b\) > 0"),
        (["norm(x) > 0"], {}, 'vectors=\\["u"\\]'),
        (["norm(u) > 0", "norm > 1"], {}, "both an operator and a name"),
        (["P(X > 0) <= 1", "P > 0"], {}, "both an operator and a name"),
        (["f(1) > f(1, 2)"], {}, "one signature"),
        (["h(1) > 0"], {}, 'functions=\\["h"\\]'),
        (["f'(x) > f(x)"], {}, "Derivatives are not in the language"),
        (["lim(x) > 0"], {}, "Limits are not in the language"),
        (["det(A) > 0"], {}, "Matrices are not in the language"),
        (["f(i) > 0 for i = 1...5"], {}, "two dots"),
        (["f(i) < oo for i = 1..5"], {}, "infinity"),
        (["sum(S, f = 1..2) > 0"], {"let": {"S": "f(1)"}}, "hides"),
        (["sum(a_i, i = 1..n) > 0"], {}, "does not depend on i"),
        (["a_i > 0 for i = 1..n"], {}, "does not depend on i"),
        (["E X > 0"], {}, "may be an expectation"),
        (["EX > X"], {}, "may be an expectation"),
        (["sum(1/j, j = 1..oo + 1) > 0"], {}, "stands alone"),
        (["integral(1, x, 0, 2*oo) > 0"], {}, "stands alone"),
        (["f(i) > 0 for i = 1..2.5"], {}, "are integers"),
        (["f(i) > 0 for i in [1, 5]"], {"integers": "i"}, "declared otherwise"),
        (["f(X) > 0 for all X"], {}, "is neither"),
        (["f(x) > 0 for all x > 0"], {}, "after 'where'"),
        (["for all x, f(x) > 0"], {}, "quantifier last"),
        (["sum(f(1), f = 1..2) > 0"], {}, "bound variable"),
    ],
)
def test_a_bad_claim_is_refused_with_its_cause(arguments, keywords, message):
    with pytest.raises(sb.InputError, match=message):
        claim(*arguments, **keywords)


def test_verify_holds_a_certificate_to_the_declarations():
    text = "f(x)^2 + X^2 >= 0"
    certificate = sb.prove(text, functions="f", random="X", timeout=60).certificate
    assert sb.verify(certificate, claim=text, functions="f", random="X").status == "proved"
    assert sb.verify(certificate, claim=text, functions="f").status == "rejected"
