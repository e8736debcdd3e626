"""For each premise of each rule: a proof that is accepted, and a twin that lacks only that premise."""

import pytest

from symbounds.kernel.checker import RULES
from symbounds.kernel.evidence import Evidence, accept
from symbounds.kernel.rules import (
    Bound,
    Equal,
    Have,
    Induction,
    Known,
    Limit,
    Rejected,
    Ring,
    Slope,
    Split,
    Use,
)
from symbounds.kernel.statements import Fact, Statement
from symbounds.syntax import as_relations, as_term, vocabulary

WORDS = vocabulary(sequences=["s"])
B = Bound()


def term(text):
    return as_term(text, WORDS)


def statement(text, laws=()):
    """A conclusion and its hypotheses, parted by semicolons. The variables n and k are integers."""
    conclusions, *given = [as_relations(part, WORDS) for part in text.split(";")]
    integers = Statement(conclusions, sum(given, ())).variables & {"n", "k"}
    return Statement(conclusions, sum(given, ()), integers, tuple(map(statement, laws)))


def proof(text, *steps, laws=(), assuming=()):
    return Evidence(statement(text, laws), steps, tuple((name, statement(name)) for name in assuming))


def witness(text, laws=(), **point):
    return Evidence(statement(text, laws), witness=tuple((name, term(v)) for name, v in point.items()))


def ring(text, then=B):
    return Ring(term(text), then)


def split(text, above=B, below=B):
    return Split(term(text), above, below)


def have(text, shown, then=B):
    return Have(statement(text).goals()[0], shown, then)


def use(lemma, shown, then=B, **at):
    return Use(statement(lemma).sequents()[0], shown, tuple((n, term(v)) for n, v in at.items()), then)


def slope(anchor, side=1, strict=False, *, name="x", start=B, continuous=B, rising=B):
    return Slope(name, term(anchor), side, strict, start, continuous, rising)


def limit(start="1", slack="1", decay="1", *, continuous=B, falling=B, eventually=B):
    return Limit("x", term(start), term(slack), term(decay), continuous, falling, eventually)


def induction(anchor, side=1, *, name="n", base=B, step=B):
    return Induction(name, term(anchor), side, base, step)


def twins(template, sound, flawed, *steps, **options):
    return [proof(template.replace("@", part), *steps, **options) for part in (sound, flawed)]


NEXT = use("s(k+1) >= 0; s(k) >= 0", None, k="n")
PASSES_ON = ["s(k+1) >= 0; s(k) >= 0"]
PASSES_ON_FROM_5 = "s(k+1) >= 0; s(k) >= 0; k >= 5"

PREMISES = {
    "bound: the sign": twins("x >= 0; x >= @", "0", "-1/10^60", B),
    "bound: a strict sign": twins("x > 0; x @ 0", ">", ">=", B),
    "bound: an open end times a closed zero": twins("x*y > 0; x > 0; y @ 0", ">", ">=", B),
    "bound: a fact narrows a part of a constant": twins(
        "x*atan(atan(1/2) + atan(1/3) - pi/4) >= 0; x >= 0; atan(1/2) + atan(1/3) - pi/4 >= @", "0", "-1", B
    ),
    "bound: a contradiction": twins("0 >= 1; x <= 1; x @ 1", ">", ">=", B),
    "bound: a gap between integers": twins("0 >= 1; 0 < @ < 1", "n", "x", B),
    "bound: a power is an integer": twins("0 >= 1; 0 < 2^n < 1; n >= @", "0", "-1", B),
    "bound: a sum may be empty": twins("sum(1, i, 1, n) > 0; n >= @", "1", "0", B),
    "bound: a product may be empty": twins("prod(2, i, 1, n) @ 1", ">=", ">", B),
    "bound: an index hides a variable": twins("sum(@, x, -1, n) >= 0; x > 0", "x^2", "x", B),
    "bound: a body's domain says nothing outside": twins(
        "x >= 0; @ >= 0", "sqrt(x)", "sum(sqrt(x), i, 1, n)", B
    ),
    "bound: the Taylor sign": twins("x*x - x + @ >= 0; 0 <= x <= 1", "0.251", "0.249", Bound(2)),
    "bound: a strict Taylor sign": twins("0*x @ 0; 0 <= x <= 1", ">=", ">", Bound(2)),
    "bound: a bounded Taylor box": twins("x - x >= -1; 0 <= @ <= 1", "x", "y", Bound(2)),
    "bound: defined on the Taylor box": twins("x/x >= 0; @ <= x <= 1", "0.9", "0", Bound(2)),
    "bound: the Taylor order": [proof("x >= 0; 1 <= x <= 2", Bound(order)) for order in (16, 17)],
    "ring: the goal is defined": twins("x/x >= 1; x @ 0", ">", ">=", ring("0")),
    "ring: the terms are equal": twins("x*x - @*x + 1 >= 0", "2", "3", ring("(x-1)^2")),
    "ring: the new term is proved": twins("x + x >= 0; x >= @", "0", "-1", ring("2*x")),
    "ring: the new term is defined": twins("x - x >= 0; x @ 0", ">", ">=", ring("0/x")),
    "ring: a double angle": twins("sin(2*x) >= @*sin(x)*cos(x)", "2", "1", ring("0")),
    "ring: a sum of angles": twins("cos(x @ y) >= cos(x)*cos(y) + sin(x)*sin(y)", "-", "+", ring("0")),
    "ring: strictness is kept": twins("x - x @ 0", ">=", ">", ring("0")),
    "split: the term is defined": [
        proof("1 >= 0; x > 0", split("sqrt(x)")),
        proof("0 >= 1; x < 0", split("sqrt(x)")),
    ],
    "split: the upper case holds zero": twins("x*x @ 0", ">=", ">", split("x")),
    "split: the lower case": twins("@ >= 0", "x*x", "x*x*x", split("x")),
    "have: the fact is proved": [proof(f"x - x >= {c}", have(f"x - x >= {c}", ring("0"))) for c in (0, 1)],
    "have: the goal is proved": twins(
        "x*x - 2*x + @ >= 0", "1", "0", have("x*x - 2*x + 1 >= 0", ring("(x-1)^2"))
    ),
    "equal: from below": twins("x*x - y*y >= 0; x <= y; x @ y", ">=", "<=", Equal("x", term("y"), ring("0"))),
    "equal: from above": twins("x*x - y*y >= 0; x >= y; x @ y", "<=", ">=", Equal("x", term("y"), ring("0"))),
    "equal: the new goal": twins("x*x - y*y @ 0; x = y", ">=", ">", Equal("x", term("y"), ring("0"))),
    "equal: an index does not capture the value": twins(
        "sum(x, y, 1, 1) >= @; x = y", "y", "1", Equal("x", term("y"), ring("0"))
    ),
    "known: the function has facts": [proof("1 >= 0", Known(term(f"{f}(x)"), B)) for f in ("floor", "exp")],
    "known: the function is defined": [
        proof("1 >= 0; x > 0", Known(term("floor(ln(x))"), B)),
        proof("x > 0", Known(term("floor(ln(x))"), B)),
    ],
    "known: the condition": twins("atan(x) + atan(1/x) >= pi/2; x @ 0", ">", "<", Known(term("atan(x)"), B)),
    "known: the goal is proved": twins("floor(x) @ x", "<=", "<", Known(term("floor(x)"), B)),
    "use: the values are defined": twins("ln(x)^2 >= 0; x @ 0", ">", ">=", use("y^2 >= 0", B, y="ln(x)")),
    "use: an integer is given": [
        proof(f"{v} >= 1; {v} > 0", use("k >= 1; k > 0", B, k=v)) for v in ("n", "x")
    ],
    "use: a variable left as it is is an integer": [
        Evidence(Statement(as_relations("k >= 1"), as_relations("k > 0"), frozenset(whole)), (step,))
        for step in [use("k >= 1; k > 0", B)]
        for whole in ("nk", "n")
    ],
    "use: the hypotheses are shown": twins("x^3 > 0; x @ 0", ">", ">=", use("y^3 > 0; y > 0", B, y="x")),
    "use: the lemma is proved": [proof(f"x^{p} >= 0", use(f"y^{p} >= 0", B, y="x")) for p in (2, 3)],
    "use: the lemma's proof does not see the context": [
        proof(f"y >= 0; x >= 0{given}", use(f"x >= 0{lemma}", B, x="y"))
        for given, lemma in (("; y >= 0", "; x >= 0"), ("", ""))
    ],
    "use: the goal is proved": twins("x^2 @ 0", ">=", ">", use("y^2 >= 0", B, y="x")),
    "use: an assumption is listed": [
        proof("x >= 1", use("x >= 1", None), assuming=[cited]) for cited in ("x >= 1", "x >= 1; x >= 2")
    ],
    "use: a law is stated": [
        proof("s(n) >= 0", use("s(k) >= 0", None, k="n"), laws=[law]) for law in ("s(k) >= 0", "s(k) >= -1")
    ],
    "slope: the side is 1 or -1": [proof("x >= 0; x >= 0", slope("0", side)) for side in (1, 2)],
    "slope: the anchor is on that side": twins("x >= 0; x @ 0", ">=", "<=", slope("0")),
    "slope: the anchor is strictly on that side": twins("x > 0; x @ 0", ">", ">=", slope("0", strict=True)),
    "slope: the goal at the anchor": twins("x >= @; x >= 0", "0", "1", slope("0")),
    "slope: a strict goal at the anchor": twins("x > @; x >= 0", "-1", "0", slope("0")),
    "slope: defined on the way": [proof(f"-1/x >= -1/({a}); x >= 1", slope(a)) for a in ("1", "-1")],
    "slope: defined at the far end": twins("-ln(1-x) >= 0; 0 <= x @ 1", "<", "<=", slope("0")),
    "slope: a power does not jump": [
        proof(f"y^x >= 1; x >= 0; y = {base}", slope("0", start=ring("0"))) for base in (2, 0)
    ],
    "slope: the derivative's sign": twins("@ >= 0; x >= 0", "x", "-x", slope("0")),
    "slope: the derivative's sign, downward": twins("@ >= 0; x <= 0", "-x", "x", slope("0", -1)),
    "slope: a strict sign": twins("@*x > 0; x > 0", "1", "0", slope("0", strict=True)),
    "slope: a step has no derivative": twins("@ >= 0; x >= 0", "x", "-floor(x)", slope("0")),
    "slope: hypotheses stay with the end point": [
        proof(f"x^2 >= ({a})^2; x >= 1/2", slope(a)) for a in ("0", "-1")
    ],
    "slope: an integer runs through the reals": [
        proof(f"{gain} >= 0; n = 1", slope("0", name="n")) for gain in ("n", "-n")
    ],
    "slope: the end point takes a fresh name": twins("x*x_ >= 0; x >= 0; @ >= 0", "x_", "y", slope("0")),
    "slope: an anchor that holds the variable": [
        proof(f"x >= {low}; x >= 0", slope("x/2")) for low in (0, 1)
    ],
    "limit: the decay is positive": [
        proof("1/x >= 0; x >= 1", limit()),
        proof("1/x >= 1; x >= 1", limit(decay="0")),
    ],
    "limit: the decay is a number": [proof("1/x >= 0; x >= 1; y = 1", limit(decay=d)) for d in ("1", "y")],
    "limit: the start is fixed": [
        proof("1/x >= 0; x >= 1", limit(start="y")),
        proof("-x >= 0; x >= 1", limit(start="x + 1")),
    ],
    "limit: the slack is fixed": [
        proof("1/x >= 0; x >= 1", limit(slack="y^2")),
        proof("-1 >= 0; x >= 1", limit(slack="x", eventually=ring("0"))),
    ],
    "limit: the start is defined": [
        proof("1/x >= 0; x >= 1; y > 0", limit(start="ln(y)")),
        proof("-x >= 0; x >= 1; y < 0", limit(start="ln(y)")),
    ],
    "limit: defined at the near end": twins("1/x >= 0; x @ 0", ">", ">=", limit()),
    "limit: the goal falls": [
        proof(f"{c}/x >= 0; x >= 1", limit(eventually=ring(f"{c + 1}/x"))) for c in (1, -1)
    ],
    "limit: a strict fall": twins("@/x > 0; x >= 1", "1", "0", limit()),
    "limit: the tail": twins("1/x >= @; x >= 1", "0", "1/10", limit()),
    "induction: the side is 1 or -1": [proof("n >= 0; n >= 0", induction("0", side)) for side in (1, 2)],
    "induction: the variable is an integer": [
        proof(f"floor({v}) - {v} >= 0; {v} >= 0", induction("0", name=v, step=ring("0"))) for v in "nx"
    ],
    "induction: the anchor is an integer": [
        proof(f"s(n) >= 0; n >= 1; s({a}) >= 0", induction(a, step=NEXT), laws=PASSES_ON)
        for a in ("0", "0.5")
    ],
    "induction: the anchor is on that side": twins(
        "s(n) >= 0; n >= @; s(0) >= 0", "0", "-1", induction("0", step=NEXT), laws=PASSES_ON
    ),
    "induction: the base": twins(
        "s(n) >= 0; n >= 0; s(@) >= 0", "0", "1", induction("0", step=NEXT), laws=PASSES_ON
    ),
    "induction: the step": twins("@ >= 0; n >= 0", "n", "-n", induction("0")),
    "induction: the step, downward": twins("@ >= 0; n <= 0", "-n", "n", induction("0", -1)),
    "induction: the last step": twins(
        "n <= 3; 0 <= n <= @", "3", "4", induction("0", step=have("n_ - n - 1 >= 0", B))
    ),
    "induction: hypotheses stay with the end point": [
        proof(
            f"s(n) >= 0; n >= 5; s({anchor}) >= 0",
            induction(anchor, step=use(PASSES_ON_FROM_5, None, k="n")),
            laws=[PASSES_ON_FROM_5],
        )
        for anchor in "50"
    ],
    "statement: a proof for each link": [proof("0 <= x <= 1; x = 1", B, B), proof("0 <= x <= 1; x = 2", B)],
    "statement: both halves of an equation": twins("x = 0; 0 <= x <= @", "0", "1", B, B),
    "statement: there is a conclusion": [proof("1 >= 0", B), Evidence(Statement(()))],
    "statement: an assumption has no laws": [
        Evidence(
            statement("s(k) >= 0"), (use("s(k) >= 0", None),), (("cited", statement("s(k) >= 0", laws)),)
        )
        for laws in ([], ["s(k) >= 1"])
    ],
    "witness: the conclusion fails": [witness("x > 0", x=value) for value in ("0", "10^-500")],
    "witness: a tie is decided exactly": [witness(f"x^2 {op} 2", x="sqrt(2)") for op in (">", ">=")],
    "witness: an open question is no failure": [witness(f"{f}(x) > 0", x="0") for f in ("sin", "s")],
    "witness: the hypotheses hold": [witness(f"x > 0; x {op} 0", x="0") for op in (">=", "!=")],
    "witness: the hypotheses are defined": [witness(f"x > 0; {f}(x) <= 1", x="0") for f in ("sqrt", "ln")],
    "witness: the values are defined": [witness("x^2 >= 1", x=value) for value in ("0/1", "1/0")],
    "witness: the values are numbers": [witness("x > 0", x=value) for value in ("0", "0*x")],
    "witness: each variable has a value": [witness("1/0 > x", x="0"), witness("1/0 > x")],
    "witness: an integer is an integer": [witness("n >= 1", n=value) for value in ("ln(1)", "1/2")],
    "witness: there are no laws": [witness("x > 0", laws, x="0") for laws in ([], ["s(k) > s(k)"])],
}

DOMAINS = [
    ("1/x", "x != 0", "x >= 0"),
    ("ln(x)", "x > 0", "x >= 0"),
    ("log2(x)", "x > 0", "x >= 0"),
    ("log10(x)", "x > 0", "x >= 0"),
    ("log(x, 2)", "x > 0", "x >= 0"),
    ("log(2, x)", "x > 1", "x >= 1"),
    ("log(2, x)", "0 < x < 1", "0 <= x < 1"),
    ("sqrt(x)", "x >= 0", "x > -1"),
    ("xlogx(x)", "x >= 0", "x > -1"),
    ("tan(x)", "0 <= x <= 1.57", "0 <= x <= 1.58"),
    ("x^(-2)", "x < 0", "x <= 0"),
    ("x^0.5", "x >= 0", "x > -1"),
    ("x^(-1/2)", "x > 0", "x >= 0"),
    ("x^n", "n >= 0", "n >= -1"),
    ("x^y", "x >= 0; y >= 0", "x >= -1; y >= 0"),
    ("x^y", "x > 0", "x >= 0"),
    ("factorial(n)", "n >= 0", "n >= -1"),
    ("factorial(x*n)", "x = 1; n >= 0; factorial(x*n) > 0", "x > 0; n >= 0"),
    ("binomial(n, k)", "n >= 0", "k >= 0"),
    ("binomial(3, x)", "binomial(3, x) > 0", "x >= 0"),
    ("sum(1/i, i, k, n)", "k >= 1", "k >= 0"),
    ("prod(ln(x), i, 1, n)", "n <= 0", "n <= 1"),
    ("sum(1, i, 1, x)", "sum(1, i, 1, x) >= 0", "x >= 1"),
]


@pytest.mark.parametrize("premise", PREMISES)
def test_a_certificate_is_accepted_with_the_premise_and_rejected_without_it(premise):
    sound, flawed = PREMISES[premise]
    assert (accept(sound) is None) == (sound.witness is None)
    with pytest.raises(Rejected):
        accept(flawed)


@pytest.mark.parametrize(("formula", "inside", "beyond"), DOMAINS)
def test_a_function_is_taken_as_defined_only_inside_its_domain(formula, inside, beyond):
    sound, flawed = twins(f"0*({formula}) >= 0; @", inside, beyond, B)
    assert accept(sound) is None
    with pytest.raises(Rejected):
        accept(flawed)


def test_every_rule_about_numbers_has_its_premises_listed():
    assert {premise.split(":")[0] for premise in PREMISES} >= {
        name for name, rule in RULES.items() if rule.__module__ == Bound.__module__
    }


def test_the_opposite_of_a_fact_covers_exactly_the_rest():
    assert Fact(term("x")).opposite() == Fact(term("-x"), strict=True)
    assert Fact(term("x"), strict=True).opposite() == Fact(term("-x"))
