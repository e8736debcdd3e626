"""The normal form, derivatives, defining facts and substitution agree with mpmath."""

import operator
import os
import re
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import cycle
from random import Random

import pytest
from mpmath import mp
from random_claims import INTEGERS, random_formula, random_value
from symbounds.proofs_checks.oracle import NoValue, Oracle, Unsure, near

from symbounds.kernel.algebra import normal_form
from symbounds.kernel.context import Context
from symbounds.kernel.derivative import derivative
from symbounds.kernel.functions.table import FUNCTIONS, OF_NUMBERS
from symbounds.kernel.limits import Undecided
from symbounds.kernel.terms import call, substitute, var
from symbounds.syntax import as_relations, as_term, show

ROUNDS = int(os.environ.get("SYMBOUNDS_ROUNDS", "500"))  # raise it for a longer run
NAMES = ["x", "y", "n", "k"]
DIGITS = 60
ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

# Shapes on which a law of the normal form acts. A, B and C are formulas; M and N are integers.
LAWS = (
    """
    ln(A*B); ln(A/B); ln(A^2*B); ln(A^B); ln(sqrt(A)); ln(A^2); ln(exp(A)*B); ln(A*B+A*C); ln(12*A^(2/3))
    ln(-A*B^2); ln(abs(A)); exp(ln(A)*3/2+B); exp(A/2)*exp(A/3); exp(A*ln(B)); exp((A+B)/C); exp(-A/50)
    sqrt(A*B); sqrt(A^2*B); sqrt(A/B); sqrt(-A/B^2); sqrt(A^3); (A*B^2)^(-1/2); (A^2)^(1/4); sqrt(exp(A)*B)
    A^(1/2)*A^(1/3); (A^(1/3))^2; (A*B)^(5/31); 1/sqrt(8)+A/2^(1/3); A/(sqrt(2)*B+sqrt(6)); 1/(1+sqrt(A))
    A^(N+1)+A^N; A^(N-1)-A^(N+2); (A-A)^(N+1)+(A-A)^N; A^(B+2)+A^(B+1)
    (A^B)^C; A^(B+1)/A^B; (A*B)^N; 0^A; (A-A)^N; A^0; abs(A*B); abs(A)^2; abs(A^3/B); abs(A)*abs(-A)
    xlogx(A*B); xlogx(A-A); floor(A+N); ceil(A-N/2+7/3); floor(N*M/2); floor(floor(A)-5/2); ceil(N^2*A)
    factorial(N+2)/factorial(N); factorial(2*N+1)/factorial(2*N-1); factorial(N)+factorial(M)
    binomial(N, M); binomial(N, 3); binomial(N, N-2); binomial(N+1, M)-binomial(N, M); binomial(N, -1)
    sum(A*i, i, M, N+1)-sum(A*i, i, M, N); prod(A+i, i, N, N+2); sum(n*k, n, 1, n+1)/sum(n*k, n, 1, n)
    sum(sum(i*n, n, 1, i), i, 0, 2); sum(1/n, n, N, N-1); prod(n+k, n, k, k+1)
    sin(-A); cos(-A*B); atan(-2*A); erfc(-A); erf(-A/B); sin(A)^3; tan(A)*cos(A); atan(A/A)
    sin(N*pi/12); cos(N*pi/12); sin(N*pi/4)*cos(M*pi/6); min(A, B)*max(A, B); log(A, B); tanh(A)/cosh(A)
    sin(2*A)-cos(A); cos(A/2)*sin(-3*A); sin(A+B)+cos(A); cos(A-B)*sin(B/3-C+1); sin(A+N*pi/4)/cos(A)
    tan(2*A/B)+sin(A/B); sin(sin(2*A)+sin(A))-cos(sin(A)); sin((A+B)/(A-C))+cos(2*A/(A-C)); sin(9*A)+sin(A)
""".strip()
    .replace("\n", ";")
    .split(";")
)


def shaped(random, shape):
    parts = {hole: random_formula(random, random.choice([0, 0, 1, 1, 2]), NAMES) for hole in "ABC"}
    parts |= {
        hole: random.choice(["n", "k", "n-k", "n+1", "2*k", str(random.randint(-13, 25))]) for hole in "MN"
    }
    return re.sub("[ABCMN]", lambda hole: f"({parts[hole[0]]})", shape.strip())


@cache
def facts_in(relation):
    return as_relations(relation)[0].facts()


def context_around(random, point):
    facts = []
    for name, value in point.items():
        signs = [op for op, holds in ORDERS.items() if holds(value, 0)]
        options = [f"{name} {op} 0" for op in signs] + [f"{name} = {value}", f"{name} > {value} - 1", "0 = 0"]
        facts += facts_in(random.choice(options))
    if random.random() < 0.3:
        facts += facts_in("n >= k" if point["n"] >= point["k"] else "n < k")
    return Context(["n", "k"], facts)


def agree(first, second):
    """Of two values of the oracle. Raises Unsure if they are not known well enough to tell."""
    with mp.workdps(DIGITS):
        first, second = near(first), near(second)
        excess = abs(first.value - second.value) - (abs(first.value) + 1) / 10**20
        if abs(excess) <= 4 * (first.error + second.error):
            raise Unsure
    return excess < 0


def test_the_normal_form_is_defined_and_equal_wherever_the_term_is_defined():
    checked = 0
    shapes = cycle([*LAWS, *[None] * (len(LAWS) // 8)])  # in turn, so that each law has its share
    for seed, shape in zip(range(5 * ROUNDS // 2), shapes):
        random = Random(seed)
        formula = shaped(random, shape) if shape else random_formula(random, 3, NAMES)
        point = {
            name: random.choice([Fraction(0), *[random_value(random, name in INTEGERS)] * 6])
            for name in NAMES
        }
        oracle = Oracle(point, DIGITS)
        try:
            value = oracle.value(formula)
        except (NoValue, Unsure):
            continue
        with suppress(Unsure, Undecided):
            context = context_around(random, point)
            simple = show(normal_form(as_term(formula), context))
            try:
                assert agree(value, oracle.value(simple)), (formula, simple, point, context.facts)
            except NoValue:
                pytest.fail(f"{formula} became {simple}, which is undefined at {point}")
            checked += 1
    assert checked > ROUNDS


@pytest.mark.parametrize(
    "formula", ["ln(0)", "ln(x - x)", "1/(x - x)", "sqrt(-1)", "factorial(-1)", "0^(-1)"]
)
def test_the_normal_form_of_an_undefined_term_ends(formula):
    with suppress(Undecided):
        assert not normal_form(as_term(formula), Context()).variables


def test_a_derivative_is_the_limit_of_mpmaths_difference_quotients():
    checked, step = 0, Fraction(1, 10**80)
    for seed in range(2 * ROUNDS):
        random = Random(seed)
        formula = random_formula(random, 3, ["x", "x", "y"], smooth=seed % 4 > 0)
        point = {name: random_value(random) for name in "xy"}
        with suppress(Undecided, NoValue, Unsure):
            slope, conditions = derivative(as_term(formula), "x")
            oracle = Oracle({**point, "up": point["x"] + step, "down": point["x"] - step}, 200)
            if all(oracle.holds(show(fact.term), ">", "0") for fact in conditions):
                up, down = [re.sub(r"\bx\b", name, formula) for name in ("up", "down")]
                gap = f"abs((({up}) - ({down}))*10^80/2 - ({show(slope)}))"
                assert oracle.holds(gap, "<", f"(abs({show(slope)}) + 1)/10^10"), (formula, point)
                checked += 1
    assert checked > ROUNDS / 2


def sample_points(name):
    random = Random(name)
    if FUNCTIONS[name].integer_arguments:
        return [{"x": Fraction(n)} for n in (*range(60), 500, 10**4, 10**6)]
    if name == "kl_inv":
        return [
            {"x": Fraction(q, 6), "y": Fraction(c)} for q in range(7) for c in (0, "1/1000", "1/10", 1, 3)
        ]
    values = [random_value(random) for _ in range(100)] + [Fraction(n, 64) for n in range(-64, 130, 3)]
    return [{"x": Fraction(1), "y": x} if name == "polygamma" else {"x": x} for x in values]


def applied(name):
    return call(name, *map(var, "xy"[: FUNCTIONS[name].arity]))


@pytest.mark.parametrize("name", [name for name, row in FUNCTIONS.items() if row.facts])
def test_the_defining_facts_of_a_function_hold_in_mpmath(name):
    term = applied(name)
    for conditions, facts in FUNCTIONS[name].facts(*term.args):
        checked = 0
        for point in sample_points(name):

            def holds(fact, point=point):
                oracle = Oracle(point, 200 if name == "factorial" else 40, ties=not fact.strict)
                return oracle.holds(show(fact.term), ">" if fact.strict else ">=", "0")

            with suppress(Unsure):
                if all(map(holds, [*FUNCTIONS[name].domain(*term.args), *conditions])):
                    assert all(map(holds, facts)), point
                    checked += 1
        assert checked >= 8


@pytest.mark.parametrize("name", [name for name in OF_NUMBERS if FUNCTIONS[name].meaning])
def test_a_function_equals_its_meaning_in_mpmath(name):
    term, checked = applied(name), 0
    for x, y in (("1/3", "5/2"), ("7", "1/10"), ("1/4", "2/3")):
        with suppress(NoValue):
            oracle = Oracle({"x": x, "y": y}, DIGITS)
            assert agree(oracle.value(show(term)), oracle.value(show(FUNCTIONS[name].meaning(*term.args))))
            checked += 1
    assert checked


def test_substitution_never_lets_an_index_capture_a_variable():
    term = as_term("sum(x*n + sum(n*k*x*n_, k, 1, n), n, 1, k)")
    moved = substitute(term, {"x": as_term("n + k + n_"), "k": as_term("n")})
    assert moved.variables == {"n", "k", "n_"}
    assert Oracle({"n": "3", "k": "5", "n_": "7"}).value(show(moved)) == sum(
        15 * n + sum(n * k * 15 * 7 for k in range(1, n + 1)) for n in range(1, 4)
    )
