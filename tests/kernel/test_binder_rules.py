"""For each premise of each rule about binders: a step that is accepted, and a twin that lacks only that."""

from dataclasses import replace

import pytest

from symbounds.kernel.binder_rules import Dominate, Exists, General, Instance, Supremum, Termwise
from symbounds.kernel.calculus_rules import Antiderivative, Cut, Exhaust, Maclaurin, Project, Shift, Swap
from symbounds.kernel.checker import RULES
from symbounds.kernel.context import Context
from symbounds.kernel.evidence import Evidence, accept
from symbounds.kernel.function_rules import Congruence, Independent, Specialize, mean
from symbounds.kernel.lambdas import Lambda
from symbounds.kernel.rules import Bound, Have, Rejected, Ring, Use, definedness
from symbounds.kernel.sorts import IllSorted
from symbounds.kernel.statements import Fact, Relation, Sequent, Statement, asserted
from symbounds.kernel.terms import ONE, ZERO, Term, call, substitute, var
from symbounds.syntax import as_relations, as_term, vocabulary
from symbounds.syntax.names import Declarations

B = Bound()
DECLARED = Declarations(frozenset("fg"), frozenset("uv"), frozenset("XY"))


def term(text):
    return as_term(text, vocabulary(declared=DECLARED))


def relations(text):
    if text.startswith("independent"):
        return asserted(Term("independent", tuple(Term("family", (), name) for name in text.split()[1:])))
    if text.startswith("defined "):
        text = f"{'norm' if term(text[8:]).sort == 'vector' else 'abs'}({text[8:]}) >= 0"
    return as_relations(text, vocabulary(declared=DECLARED))


def statement(text):
    """A conclusion and its hypotheses, parted by semicolons. The variables n and k are integers."""
    conclusions, *given = [relations(part.strip()) for part in text.split(";")]
    return Statement(conclusions, sum(given, ()), frozenset("nk"))


def asserting(text):
    return relations(text)[0].left


def parts(*texts):
    return tuple((term(c), term(binder)) for c, binder in zip(texts[::2], texts[1::2]))


def twins(template, sound, flawed, step):
    """The two differ in the text that stands for @. `step` is a proof, or makes one from that text."""
    return pytest.param(
        *[
            Evidence(statement(template.replace("@", part)), (step(part) if callable(step) else step,))
            for part in (sound, flawed)
        ],
        id=f"{template} with {flawed}",
    )


ALL = "f(i) >= 0 for i = 1..n"
SUM, SERIES, INTEGRAL = "sum(f(i), i = 1..n)", "sum(f(i), i = 1..oo)", "integral(f(x), x in [0, 1])"
SUP = "sup(f(x), x in [0, 1])"


def instance(hypothesis, point, then=B):
    return Instance(asserting(hypothesis), var(point) if "@" in point else term(point), then)


def by_all(hypothesis, name="j"):
    return instance(hypothesis, name)


def termwise(binder, constant="0", strict=False, name="j", proof=B):
    return Termwise(parts("1", binder), term(constant), strict, name, proof, B)


def general(claim, name="j"):
    return General(asserting(claim), name, (B,), B)


def exists(binder, name):
    return Exists(asserting(f"{binder} exists"), name, B, B)


def supremum(binder, bound, strict=False):
    return Supremum(term(binder), term(bound), strict, "j", B, B)


def dominate(binder, constant="1", by=(), proof=B):
    return Dominate(term(binder), by, term(constant), "@o" if binder[0] == "E" else "j", proof, B)


def swap(binder):
    return Swap(term(binder), "m", None, B)


def exhaust(binder, bound):
    truncated = Dominate(term("integral(1, x, p, q)"), (), ONE, "y", B, B) if binder[0] == "i" else B
    return Exhaust(term(binder), term(bound), "p", "q", B, truncated, B)


def specialize(lemma, proof, body):
    return Specialize(lemma, proof, (), (("f", Lambda(("x",), term(body))),), B)


def as_function_of_y(body):
    lemma = statement("1 > 0; independent X").sequents()[0]
    return Specialize(lemma, B, (), (("X", Lambda(("@w", "i"), term(body))),), B)


ENTERING = [
    twins(f"f(k) >= 0; {ALL}; @", "1 <= k <= n", "1 <= k", instance(ALL, "k")),
    twins(f"f(k) >= 0; {ALL}; @", "1 <= k <= n", "0 <= k <= n", instance(ALL, "k")),
    twins(f"f(@) >= 0; {ALL}; n >= 2", "2", "3/2", lambda at: instance(ALL, at)),
    twins("f(1) >= 0; n >= 1; @", ALL, "1 > 0", instance(ALL, "1")),
    twins("f(1/t) >= 0; f(x) >= 0 for all x; @", "t > 0", "t >= 0", instance("f(x) >= 0 for all x", "1/t")),
    twins(
        "f(0) > 0; f(x) > 0 for @", "x in [0, 1]", "x in (0, 1]", lambda r: instance(f"f(x) > 0 for {r}", "0")
    ),
    twins(
        "f(t) > 0; f(x) > 0 for all x where x > 0; @",
        *("t > 0", "t >= 0"),
        instance("f(x) > 0 for all x where x > 0", "t"),
    ),
    twins(
        "defined ln(f(@)); defined integral(ln(f(x)), x in [0, 1])",
        *("1/2", "0"),
        lambda at: Instance(term("integral(ln(f(x)), x in [0, 1])"), term(at), B),
    ),
    twins(f"f(0) @ {SUP}; defined {SUP}", "<=", "<", Instance(term(SUP), ZERO, B)),
    twins("f(i)^2 >= 0 for i = 1..n; f(j) >= 0; @ > 0", "1", "m", general("f(i)^2 >= 0 for i = 1..n", "m")),
    twins("i >= @ for i = 1..n", "1", "2", lambda least: general(f"i >= {least} for i = 1..n")),
    twins("i >= 1 for i = 1..1/t; @", "t > 0", "t >= 0", general("i >= 1 for i = 1..1/t")),
    twins("@ for i = 1..n", "i > 0", "0 < i < 2", lambda body: general(f"{body} for i = 1..n")),
    twins(
        "defined sum(1, i = 1..@)",
        "n",
        "oo",
        lambda end: General(term(f"sum(1, i = 1..{end})"), "j", (B,), B),
    ),
    twins(
        "defined sum(1, i = 1..@)", "n", "t", lambda end: General(term(f"sum(1, i = 1..{end})"), "j", (B,), B)
    ),
    twins("defined max(1, i = 1..n); n >= @", "1", "0", General(term("max(1, i = 1..n)"), "j", (B,), B)),
    twins("defined E[X/t]; E[X/t] exists; @", "t > 0", "t >= 0", exists("E[X/t]", "@o")),
    twins("defined E[X]; @ exists", "E[X]", "E[Y]", exists("E[X]", "@o")),
    twins(
        "defined integral(f(x), x, 0, t); integral(f(x), x, 0, t) exists; t >= @",
        *("0", "-1"),
        exists("integral(f(x), x, 0, t)", "y"),
    ),
    twins("sup(x, x in [0, 1)) @ 1", "<=", "<", lambda op: supremum("sup(x, x in [0, 1))", "1", op == "<")),
    twins("max(1/i, i = 1..n) < @; n >= 1", "2", "1", lambda b: supremum("max(1/i, i = 1..n)", b, True)),
    twins("sup(0, x in (0, t]) <= 1; t @ 0", ">", ">=", supremum("sup(0, x in (0, t])", "1")),
    twins("sup(x, x in [0, 1]) <= @", "1", "j", lambda bound: supremum("sup(x, x in [0, 1])", bound)),
]

LINEARITY = [
    twins(
        f"{SUM} >= 0; f(i) >= 0 for i = @..n",
        "1",
        "2",
        lambda i: termwise(SUM, proof=by_all(f"f(i) >= 0 for i = {i}..n")),
    ),
    twins("sum(i, i = 1..n) > 0; n >= @", "1", "0", termwise("sum(i, i = 1..n)", strict=True)),
    twins("sum(-1, i = 1..n) + n >= 0; n >= @", "0", "-1", termwise("sum(-1, i = 1..n)", "1")),
    twins(
        "@ + 1 >= 0; defined @; f(x) >= -1 for all x",
        *(INTEGRAL, SERIES),
        lambda binder: termwise(binder, "1", proof=by_all("f(x) >= -1 for all x")),
    ),
    twins("E[X^2] >= 0; defined @", "E[X^2]", "E[X]", termwise("E[X^2]", name="@o")),
    twins(
        f"{SUM} - sum(f(m), m = @) >= 0",
        *("1..2*n - n", "0..n"),
        lambda span: Termwise(parts("1", SUM, "-1", f"sum(f(m), m = {span})"), ZERO, False, "j", B, B),
    ),
    twins(
        f"{INTEGRAL} - @ >= 0; defined {INTEGRAL}",
        *(INTEGRAL, "sum(f(x), x = 0..1)"),
        lambda other: Termwise(parts("1", INTEGRAL, "-1", other), ZERO, False, "j", B, B),
    ),
    twins("defined @", "E[1/2]", "sum(1/2, i = 1..oo)", lambda binder: dominate(binder)),
    twins("defined E[@]", "sin(X)", "X", lambda body: dominate(f"E[{body}]")),
    twins(
        "defined E[-X]; defined @", "E[X]", "E[Y]", dominate("E[-X]", "0", parts("1", "E[X]"), Ring(ZERO, B))
    ),
    twins(
        "defined E[ind(sup(@, x in [0, 1]) > 0)]; defined sup(@, x in [0, 1])",
        *("f(x)", "X*x"),
        lambda body: dominate(
            f"E[ind(sup({body}, x in [0, 1]) > 0)]",
            proof=B
            if "X" not in body
            else Instance(asserting(f"abs(sup({body}, x in [0, 1])) >= 0"), var("@o"), B),
        ),
    ),
]

RANGES = [
    twins(
        f"{SUM} >= sum(f(i), i = 1..k) + sum(f(i), i = k + 1..n); @",
        "0 <= k <= n",
        "-1 <= k <= n",
        Cut(term(SUM), var("k"), B),
    ),
    twins(
        f"{SUM} >= sum(f(i), i = 1..k) + sum(f(i), i = k + 1..n); @",
        "0 <= k <= n",
        "0 <= k",
        Cut(term(SUM), var("k"), B),
    ),
    twins("defined sum(f(i), i = 1..@); 0 <= @ <= n", "k", "t", lambda at: Cut(term(SUM), term(at), B)),
    twins("defined sum(f(i), i = 1 + 1..oo); @", f"defined {SERIES}", "1 > 0", Cut(term(SERIES), ONE, B)),
    twins(
        "defined integral(@, x, 0, 2); defined integral(@, x, 0, 1); defined integral(@, x, 1, 2)",
        *("abs(x - 1)", "ln(abs(x - 1))"),
        lambda body: Cut(term(f"integral({body}, x, 0, 2)"), ONE, B),
    ),
    twins(
        f"{SUM} >= sum(f(@ + i), i = 1 - @..n - @)", "k", "1/2", lambda s: Shift(term(SUM), ONE, term(s), B)
    ),
    twins("1 > 0; @ > 0", "1", "2", lambda scale: Shift(term(SUM), term(scale), ZERO, B)),
    twins(
        f"{INTEGRAL} >= t*integral(f(t*x), x in [0/t, 1/t]); defined {INTEGRAL}; t @ 0",
        ">",
        "!=",
        Shift(term(INTEGRAL), var("t"), ZERO, B),
    ),
    twins("1 > 0; @", f"defined {SERIES}", "1 > 0", Shift(term(SERIES), ONE, ONE, B)),
    twins(
        "1 > 0; defined sum(sum(f(j), j = 1..@), i = 1..n)",
        "k",
        "i",
        lambda end: swap(f"sum(sum(f(j), j = 1..{end}), i = 1..n)"),
    ),
    twins(
        "1 > 0; defined @", "sum(E[X(i)], i = 1..n)", "sum(E[X(i)], i = 1..oo)", lambda binder: swap(binder)
    ),
    twins(
        "1 > 0; defined sum(integral(1, x, 0, t), i = 1..n); t >= @",
        "0",
        "-1",
        swap("sum(integral(1, x, 0, t), i = 1..n)"),
    ),
    twins(
        "1 > 0; defined sum(E[@], i = 1..oo); defined sum(X(i), i = 1..oo)",
        *("abs(X(i))", "X(i)"),
        Swap(term("sum(E[X(i)], i = 1..oo)"), "@o", instance("abs(sum(X(i), i = 1..oo)) >= 0", "@o"), B),
    ),
    twins(
        "1 > 0; defined sum(E[abs(X(i))], i = 1..oo); defined sum(X(i), i = @..oo)",
        *("1", "2"),
        Swap(term("sum(E[X(i)], i = 1..oo)"), "@o", instance("abs(sum(X(i), i = 1..oo)) >= 0", "@o"), B),
    ),
    twins(
        "dot(E[X*u], v) >= E[dot(X*u, v)]; @",
        "defined E[X*u]",
        "1 > 0",
        Project(term("E[X*u]"), term("v"), B),
    ),
    twins("1 > 0; t >= @", "0", "-1", Antiderivative(term("x"), "x", ZERO, var("t"), B, B, B)),
    twins(
        "1 > 0; 1 > @", "1/2", "0", lambda low: Antiderivative(term("ln(x)"), "x", term(low), ONE, B, B, B)
    ),
    twins("1 > 0; 1 > @", "0", "-1", lambda low: Antiderivative(term("x^2"), "x", term(low), ONE, B, B, B)),
    twins("1 > 0; @ > 0", "t", "x", Antiderivative(term("x"), "x", ZERO, ONE, B, B, B)),
    twins(
        "1 > 0; defined integral(1, x, 0, @)", "1", "2", Antiderivative(term("x"), "x", ZERO, ONE, B, None, B)
    ),
    twins("sum(@, i = 1..oo) <= 0", "0", "-1", lambda body: exhaust(f"sum({body}, i = 1..oo)", "0")),
    twins("integral(1, x, 0, 1) <= @", "1", "1/2", lambda bound: exhaust("integral(1, x, 0, 1)", bound)),
    twins("integral(1, x, 0, 0) <= @", "0", "-1", lambda bound: exhaust("integral(1, x, 0, 0)", bound)),
    twins("exp(1/t) >= sum((1/t)^k/k!, k = 0..oo); t @ 0", ">", ">=", Maclaurin(term("1/t"), B)),
]

SQUARE = statement("f(t)^2 >= 0").sequents()[0]
BELOW = statement("f(t) + 1 > 0; f(t) >= 0").sequents()[0]
UNKNOWNS = [
    twins("f(s) >= f(t); s @ t", "=", ">=", Congruence(term("f(x)"), "x", var("s"), var("t"), B)),
    twins(
        "f(u) >= f(v); @",
        "u = v",
        "norm(u) = norm(v)",
        Congruence(term("f(u)"), "→u", term("u"), term("v"), B),
    ),
    twins("1/s >= 1/t; s = t; @", "s > 0", "s >= 0", Congruence(term("1/x"), "x", var("s"), var("t"), B)),
    twins("ln(t)^2 >= 0; t @ 0", ">", ">=", specialize(SQUARE, B, "ln(x)")),
    twins("g(t) + 1 > 0; g(t) >= @", "0", "-2", specialize(BELOW, B, "g(x)")),
    twins(
        "g(t) + 1 > 0; g(t) >= 0; @ > 0",
        "1",
        "2",
        lambda c: specialize(BELOW, B if c == "1" else None, "g(x)"),
    ),
    # With f = 0 the premise would no longer say that t > 0.
    twins("t > 0; t @ 0", ">", ">=", specialize(statement("t > 0; f(ln(t)) >= 0").sequents()[0], B, "0")),
    twins(
        "1 > 0; x > 0 for all x where @ > 0",
        *("x", "ln(x)"),
        lambda guard: specialize(
            statement(f"1 > 0; x > 0 for all x where {'x' if guard == 'x' else 'f(x)'} > 0").sequents()[0],
            B,
            "ln(x)",
        ),
    ),
    twins(
        "1 > 0; @",
        "defined E[ln(X)]",
        "E[ln(X)] exists",
        specialize(statement("1 > 0; E[f(X)] exists").sequents()[0], B, "ln(x)"),
    ),
    twins(
        "1 > 0; independent Y; @ > 0",
        "1",
        "2",
        lambda c: as_function_of_y("exp(Y(i))" if c == "1" else "Y(1)"),
    ),
    twins(
        "1 > 0; independent Y; @ > 0",
        "1",
        "3",
        lambda c: as_function_of_y("Y(i)*i" if c == "1" else "Y(i) + Y(i + 1)"),
    ),
]


def product(first, second, *, group="independent X", selector="n - i"):
    """E[F] = E[E'[F]] for F = sin(first at w) * sin(second at v)."""
    body = term(f"sin({first})") * substitute(term(f"sin({second})"), {"@w": var("@v")})
    absolute = Relation(definedness(mean(mean(call("abs", body), "@v"), "@w")).term, ">=", ZERO)
    given = (*relations(group), absolute)
    step = Independent(
        body, "@w", "@v", asserting("independent X"), (("X", Lambda(("i",), term(selector))),), B
    )
    return Evidence(Statement(relations("1 > 0"), given, frozenset("nk")), (step,))


SOUND = product("sum(X(j), j = 1..n)", "X(n + 1)")
INDEPENDENCE = [
    (SOUND, product("sum(X(j), j = 1..n + 1)", "X(n + 1)")),
    (SOUND, product("sum(X(j), j = 1..n)", "X(n)")),
    (SOUND, product("sum(X(j), j = 1..n)", "X(n + 1/2)")),
    (SOUND, product("sum(X(j), j = 1..n)", "Y(n + 1)")),
    (SOUND, product("sum(X(j), j = 1..n)", "X(n + 1)", group="independent Y")),
    (SOUND, product("X(n - floor(X(n))^2)", "X(n + 1)")),
    (product("X(n)", "X(n + 1)", group="independent X Y"), product("X(n)", "X(n)", selector="Y")),
    # The selector's j is a number of its own, and not the index of the sum.
    (SOUND, product("sum(X(j), j = 1..n)", "sum(X(j + 1), j = 1..n)", selector="j - i")),
]


@pytest.mark.parametrize(("sound", "flawed"), [*ENTERING, *LINEARITY, *RANGES, *UNKNOWNS, *INDEPENDENCE])
def test_a_step_is_rejected_without_one_premise(sound, flawed):
    assert accept(sound) is None
    with pytest.raises(Rejected):
        accept(flawed)


def test_every_rule_about_binders_has_a_twin():
    tried = {type(case.values[0].proofs[0]) for case in (*ENTERING, *LINEARITY, *RANGES, *UNKNOWNS)}
    assert tried | {Independent} == {rule for rule in RULES.values() if rule.__module__ != Bound.__module__}


def test_a_law_cannot_be_moved_to_another_function():
    law, claim = statement("f(t) >= 0"), statement("g(t) >= 0")
    sequent = law.sequents()[0]
    for proof in (None, Use(sequent, None, (), B)):
        step = specialize(sequent, proof, "g(x)")
        assert accept(Evidence(claim, (step,), (("cited", law),))) is None
        with pytest.raises(Rejected):
            accept(Evidence(Statement(claim.conclusions, (), claim.integers, (law,)), (step,)))


def test_a_citation_does_not_show_that_a_mean_exists():
    cited = statement("E[X^2] >= 0")
    sequent = cited.sequents()[0]
    specialized, used = Specialize(sequent, None, (), (), B), Use(sequent, None, (), B)
    assert accept(Evidence(statement("E[X^2] >= 0; defined E[X^2]"), (specialized,), (("c", cited),))) is None
    for step in (specialized, used):
        with pytest.raises(Rejected):
            accept(Evidence(cited, (step,), (("c", cited),)))


def test_a_citation_does_not_show_that_a_series_exists_within_a_lemma_either():
    """Otherwise the lemma would make every series of squares converge."""
    cited = statement("sum(f(i)^2, i = 1..oo) >= 0")
    (sequent,) = cited.sequents()
    lemma = statement("f(1)^2 <= sum(f(i)^2, i = 1..oo) + f(1)^2").sequents()[0]
    step = Specialize(lemma, Use(sequent, None, (), Ring(sequent.goal.term, B)), (), (), B)
    claim = statement("1 > 0; defined sum(f(i)^2, i = 1..oo)")
    with pytest.raises(Rejected, match="not an assumption"):
        accept(Evidence(claim, (step,), (("c", cited),)))


def test_a_link_of_a_citation_is_not_used_without_the_series_that_another_link_takes_to_exist():
    """A geometric series with a ratio >= 0 converges only if that is below 1."""
    geometric = "r >= 0; f(i) = r^i for i = 0..oo"
    cited = statement(f"r < 1 and sum(f(i), i = 0..oo) >= 0; {geometric}")
    claim, step = statement(f"r < 1; {geometric}"), Specialize(cited.sequents()[0], None, (), (), B)
    assert accept(Evidence(claim, (step,), (("c", claim),))) is None
    with pytest.raises(Rejected, match="not assumed of all functions"):
        accept(Evidence(claim, (step,), (("c", cited),)))


@pytest.mark.parametrize("form", ["@", "0 < ind(@)"])
def test_each_side_of_an_or_in_a_hypothesis_must_be_shown_defined(form):
    sound, flawed = [form.replace("@", f"x <= 0 or {name}(x) < 1") for name in ("exp", "ln")]
    for proofs in [(B,), (B, B)]:
        with pytest.raises(Rejected):
            accept(Evidence(statement(f"x > 0; {flawed}"), proofs))
    assert accept(Evidence(statement(f"x^2 >= 0; {sound}"), (B, B))) is None


def test_a_vector_has_no_sign():
    with pytest.raises(Rejected):
        accept(Evidence(statement("1 > 0"), (Have(Fact(term("u - u")), B, B),)))


@pytest.mark.parametrize(
    ("left", "right", "equal"),
    [
        ("norm(u - t*v)^2", "dot(u, u) - 2*t*dot(v, u) + t^2*norm(v)^2", True),
        ("norm(t*u)", "abs(t)*norm(u)", True),
        ("norm(t*u)", "t*norm(u)", False),
        ("norm(u + v)", "norm(u) + norm(v)", False),
        ("f(u - u)", "f(0*v)", True),
        ("dot(u, v)^2", "dot(u, u)*dot(v, v)", False),
        ("max(f(i), i = 1..2)", "max(f(1), f(2))", True),
        ("max(f(i), i = 1..2)", "f(2)", False),
        ("ind(t > 0)", "1 - ind(t <= 0)", True),
        ("ind(t > 0)", "ind(t >= 0)", False),
        ("t^(n^2 + 1)", "t*t^(n^2)", True),
    ],
)
def test_the_normal_form_knows_the_laws_of_vectors_and_conditions(left, right, equal):
    evidence = Evidence(statement(f"{left} >= {right}"), (Ring(ZERO, B),))
    if equal:
        assert accept(evidence) is None
    else:
        with pytest.raises(Rejected):
            accept(evidence)


def applying(lemma, value):
    return Specialize(lemma, B, (("m", term(value)),), (), B)


def separating(body, group="X", *, dominated="abs", outcomes=("@w", "@v"), selector="1 - i", used="X"):
    """Independence for the body times X(2), which is read at the second outcome."""
    first = term(body) if isinstance(body, str) else body
    body = first * substitute(term("X(2)"), {"@w": var("@v")})
    finite = Relation(definedness(mean(mean(call(dominated, body), "@v"), "@w")).term, ">=", ZERO)
    selectors = tuple((family, Lambda(("i",), term(selector))) for family in used)
    step = Independent(body, *outcomes, asserting(f"independent {group}"), selectors, B)
    return Evidence(Statement(relations("1 > 0"), (*relations(f"independent {group}"), finite)), (step,))


def taking(hypotheses, step):
    """The step alone, with no goal to speak of."""
    return Evidence(statement("; ".join(["1 > 0", *hypotheses])), (step,))


def on_defined(step, binder):
    return taking([f"defined {binder}"], step(term(binder)))


def fubini(body):
    binder, inner = f"E[integral({body}, x, 0, 1)]", f"E[{body}]"
    known = [f"defined E[integral(abs({body}), x, 0, 1)]", everywhere := f"abs({inner}) >= 0 for all x"]
    return taking(known, Swap(term(binder), "y", instance(everywhere, "y"), B))


def finite_swap(binder):
    return taking([f"defined {binder}"], swap(binder))


def fresh_outcome(name):
    return taking([], Dominate(term("E[1/2]"), (), ONE, name, B, B))


def at_some_point(hypothesis, point):
    return taking([hypothesis], Instance(asserting(hypothesis), term(point), B))


def bounded_by_one(binder):
    return taking([], Exhaust(term(binder), ONE, "p", "q", B, B, B))


def compared(*binders):
    combination = tuple((ZERO, term(binder)) for binder in binders)
    return taking([f"defined {b}" for b in binders], Termwise(combination, ZERO, False, "j", B, B))


TRIVIAL = Sequent((), frozenset(), Fact(ONE))
APART = separating("X(1)")

# Each of these would often be rejected for a second reason, so the test names the first.
REASONS = [
    *[
        (*twins("1 > 0", *pair, step).values, reason)
        for *pair, step, reason in [
            ("1", "1/t", lambda value: applying(TRIVIAL, value), "undefined value"),
            ("n", "t", lambda value: applying(Sequent((), frozenset("m"), Fact(ONE)), value), "an integer"),
            ("x", "sup(g(x*y), y in [0, 1])", lambda body: specialize(TRIVIAL, B, body), "measurable"),
            ("max", "sum", lambda op: supremum(f"{op}(1, i = 1..3)", "1"), "not a supremum"),
            ("1", "1/t", lambda bound: supremum("max(1, i = 1..3)", bound), "bound is not shown"),
        ]
    ],
    *[
        (on_defined(step, sound), on_defined(step, flawed), reason)
        for step, sound, flawed, reason in [
            (lambda b: Cut(b, ONE, B), INTEGRAL, SUP, "no range to cut"),
            (lambda b: Shift(b, term("2"), ZERO, B), INTEGRAL, SUP, "no range to shift"),
            (lambda b: Project(b, term("v"), B), "sum(i*u, i = 1..n)", "u + v", "not linear"),
            (
                lambda b: Swap(b, "m", None, B),
                f"sum({INTEGRAL}, j = 1..n)",
                f"sum({SUP}, j = 1..n)",
                "linear",
            ),
            (lambda b: Swap(b, "m", None, B), f"sum({SUM}, j = 1..n)", f"prod({SUM}, j = 1..n)", "linear"),
        ]
    ],
    (fresh_outcome("@o"), fresh_outcome("o"), "of the wrong sort"),
    (at_some_point("1 > 0 for all x", "t"), at_some_point("1 > 0 for all x", "u"), "of the wrong sort"),
    (at_some_point("f(x) > 0 for all x", "0"), at_some_point("E[1/X] exists", "0"), "not a binder with"),
    (compared(SUM), compared("prod(f(i), i = 1..n)"), "not linear"),
    (compared(SUM), compared(), "no binder to compare"),
    (bounded_by_one("sum(0, i = 1..oo)"), bounded_by_one("sup(0, x in [0, 1])"), "neither a series nor"),
    *[
        (finite_swap("sum(sum(f(j), j = 1..k), i = 1..n)"), finite_swap(b), "depends")
        for b in (
            "sum(sum(f(j), j = 1..k), k = 1..n)",
            "sum(sum(f(n), n = 1..k), i = 1..n)",  # the inner name would capture the outer end
            "sum(sum(f(i), i = 1..k), i = 1..n)",
        )
    ],
    (fubini("f(X*x)"), fubini("sup(f(X*x*z), z in [0, 1])"), "measurable"),
    (APART, separating("X(1)", "Y"), "not in the group"),
    (APART, separating("X(1)", dominated="sin"), "absolute convergence"),
    (APART, separating("X(1)", outcomes=("@w", "@w")), "two outcomes"),
    (APART, separating("X(1)", outcomes=("@w", "t")), "two outcomes"),
    (APART, separating("X(1)", selector="1 - i + 0*Y"), "outcome is in use"),
    (separating("max(X(1)*z, z = 0..1)"), separating("sup(X(1)*z, z in [0, 1])"), "measurable"),
    # A guard is not searched for random variables.
    (APART, separating(asserting("k > 0 for k = 1..2 where X(2) > 0").args[0]), "has a quantifier"),
    (separating("Y(1)", "X Y", used="XY"), separating("Y(1)", "X Y"), "no selector"),
    (APART, separating("X(1 - floor(Y(1))^2)", "X Y", used="XY"), "index is random"),
    # How many are read is itself decided by a variable that is read at the other outcome.
    (
        separating("sum(X(j), j = floor(X(1))..1)"),
        separating("sum(X(j), j = floor(X(2))..1)"),
        "read at both",
    ),
    (APART, separating("sum(X(j), j = 1..floor(X(1)))"), "read at both"),
]


@pytest.mark.parametrize(
    ("sound", "flawed", "reason"), REASONS, ids=lambda x: x if isinstance(x, str) else ""
)
def test_a_step_is_rejected_for_the_premise_that_it_lacks(sound, flawed, reason):
    assert accept(sound) is None
    with pytest.raises(Rejected, match=reason):
        accept(flawed)


def test_an_outcome_about_which_something_is_known_is_not_averaged_over():
    (step,) = APART.proofs
    assert accept(replace(APART, proofs=(Have(Fact(term("f(1)^2")), B, step),))) is None
    with pytest.raises(Rejected, match="outcome is in use"):
        accept(replace(APART, proofs=(Have(Fact(term("X(1)^2")), B, step),)))


def test_no_family_stands_twice_in_a_group():
    with pytest.raises(IllSorted):
        relations("independent X X")
    # Otherwise a lemma on two independent variables would hold of one variable and itself.
    lemma = statement("1 > 0; independent X Y").sequents()[0]

    def replacing_x(body):
        return Specialize(lemma, B, (), (("X", Lambda(("@w",), term(body))),), B)

    assert accept(taking(["independent X Y"], replacing_x("exp(X)"))) is None
    with pytest.raises(Rejected, match="makes no sense"):
        accept(taking(["independent X Y"], replacing_x("exp(Y)")))


def test_what_is_found_under_a_further_hypothesis_is_not_known_without_it():
    context, root = Context(), term("sqrt(x)")
    assert not context.enclose(term("x")).above_zero(strict=False)
    further = context.assume(Fact(term("x - 1")), definedness(term("E[X]")))
    assert further.shows(Fact(root - 1)) and further.defines(term("E[X]"))
    assert context.assume(Fact(term("-1"))).is_empty()
    assert not context.is_empty() and not context.defines(root) and not context.defines(term("E[X]"))
    assert not context.has_sign(Fact(term("x")))


def test_what_is_found_inside_a_binder_is_not_known_outside_it():
    context = Context("n")
    assert context.shows(Fact(term("sum(sqrt(i - 1), i = 1..n)")))
    assert not context.defines(term("sqrt(i - 1)")) and not context.is_integer(var("i"))
    assert not context.assume(Fact(term("-i"))).is_empty()


def test_the_enclosure_of_a_body_narrows_with_a_further_hypothesis_and_only_there():
    context, at_least_zero = Context("n"), Fact(term("sum(t*i, i = 1..n)"))
    assert not context.has_sign(at_least_zero)
    assert context.assume(Fact(term("t"))).has_sign(at_least_zero)
    assert not context.assume(Fact(term("s"))).has_sign(at_least_zero)
