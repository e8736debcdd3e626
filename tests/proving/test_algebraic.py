"""Polynomial, rational and radical inequalities in several variables, and their near misses."""

from fractions import Fraction
from random import Random

import pytest
from flint import fmpq, fmpq_mpoly_ctx

import symbounds as sb
from symbounds.kernel.checker import steps_of
from symbounds.kernel.rules import Split
from symbounds.search.prove.algebraic import semidefinite
from symbounds.search.prove.algebraic.semidefinite import Block

POSITIVE = ["a > 0", "b > 0", "c > 0"]
TRUE = {
    "Cauchy-Schwarz": ("(a*x + b*y + c*z)^2 <= (a^2 + b^2 + c^2)*(x^2 + y^2 + z^2)", []),
    "Nesbitt": ("a/(b+c) + b/(c+a) + c/(a+b) >= 3/2", POSITIVE),
    "Nesbitt with zeros": (
        "a/(b+c) + b/(c+a) + c/(a+b) >= 3/2",
        ["a >= 0", "b >= 0", "c >= 0", "a + b != 0", "b + c != 0", "c + a != 0"],
    ),
    "a divisor that is a variable": ("a/b + b/a >= 2", ["a >= 0", "b >= 0", "a != 0", "b != 0"]),
    "the sides of a triangle": ("a/(b+c) + b/(c+a) + c/(a+b) < 2", ["a + b > c", "b + c > a", "c + a > b"]),
    "a fixed sum": ("(1/a - 1)*(1/b - 1)*(1/c - 1) >= 8", [*POSITIVE, "a + b + c = 1"]),
    "a fixed product": ("(a + b)*(b + c)*(c + a) >= 2*(1 + a + b + c)", [*POSITIVE, "a*b*c = 1"]),
    "a sphere": ("1/a + 1/b + 1/c >= a + b + c", [*POSITIVE, "a^2 + b^2 + c^2 = 3"]),
    "two equal forms": ("a*b + b*c + c*a >= 9", [*POSITIVE, "a + b + c = a*b*c"]),
    "one form above another": ("a + b + c >= 3/(a*b*c)", [*POSITIVE, "a + b + c >= 1/a + 1/b + 1/c"]),
    "an irrational bound on a sphere": ("a*b/c + b*c/a + c*a/b >= sqrt(3)", [*POSITIVE, "a^2+b^2+c^2 = 1"]),
    "a divisor whose sign no sample shows": (
        "(a^4+b^4)/(a*b*(a^3+b^3)) + (b^4+c^4)/(b*c*(b^3+c^3)) + (c^4+a^4)/(c*a*(c^3+a^3)) >= 1",
        [*POSITIVE, "a*b + b*c + c*a = a*b*c"],
    ),
    "roots of two degrees": ("((a + b)*(b + c)*(c + a)/8)^(1/3) >= sqrt((a*b + b*c + c*a)/3)", POSITIVE),
    "a perfect square": ("(a/(b-c))^2 + (b/(c-a))^2 + (c/(a-b))^2 >= 2", ["a != b", "b != c", "c != a"]),
    "a symmetry beside disequalities": (
        "((a+b)/(a-b))^2 + ((b+c)/(b-c))^2 + ((c+a)/(c-a))^2 + a^2 + b^2 + c^2 >= 2",
        ["a != b", "b != c", "c != a"],
    ),
    "a ball": ("x + 2*y + 2*z <= 3", ["x^2 + y^2 + z^2 <= 1"]),
    "a strict goal on a ball": ("x*y + y*z + z*w < 0.81", ["x^2 + y^2 + z^2 + w^2 <= 1"]),
    "roots from above": ("sqrt(4*a + 5) + sqrt(4*b + 5) + sqrt(4*c + 5) <= 9", [*POSITIVE, "a + b + c = 3"]),
    "roots from below": (
        "sqrt(a^2 + 3*b^2) + sqrt(b^2 + 3*c^2) + sqrt(c^2 + 3*a^2) >= 2*(a + b + c)",
        POSITIVE,
    ),
    "a root named by an equation": ("ln(1 + 1/x) <= 1/y", ["x > 0", "y > 0", "y^2 = x^2 + x"]),
    "a cube root named by an equation": ("exp(y) < 1", ["y < 0", "y^3 = -2"]),
    "a circle": ("3*s + 4*c <= 4.5 + exp(t)", ["s^2 + c^2 = 1", "0 <= t <= 1"]),
    "a multiplier that is zero at the origin": (
        "x^2 + y^2 >= 4",
        ["x > 0", "y > 0", "x*y*(x^2 - y^2) = x^2 + y^2"],
    ),
    "corners": ("abs(x - y) + abs(y - z) >= max(x, z) - min(x, z)", []),
    "independent parts, each linear in a variable": (
        "a*(x^2 - x^3) + x^4 + b*(y^3 - y) + y^2 > -1.52",
        ["-1 <= a <= 1", "-1 <= b <= 2", "-1 <= x <= 1.5", "-1 <= y <= 1"],
    ),
    "a maximum on a line": ("max(sin(x), cos(2*x)) > 0.4", ["-0.5 <= x <= 2.5"]),
    "nested roots": ("sqrt(3 + sqrt(5)) - sqrt(3 - sqrt(5)) >= sqrt(2)", []),
    "a variable in one function": ("(x + y)*exp(-t^2) < 5 + y", ["0 <= x < 5", "y >= 0"]),
    "a mirror image": ("sin(pi*x) <= 4*x*(1 - x)", ["0 <= x <= 1"]),
    "poles that cancel": ("1/sin(x)^2 - 1/x^2 > 1/3 + x^2/15", ["0 < x", "x <= 3/2"]),
}
FALSE = {
    "Nesbitt": ("a/(b+c) + b/(c+a) + c/(a+b) > 3/2", POSITIVE),
    "a flat triangle": ("a/(b+c) + b/(c+a) + c/(a+b) < 1.99", ["a + b > c", "b + c > a", "c + a > b"]),
    "a ball": ("x + 2*y + 2*z <= 2.8", ["x^2 + y^2 + z^2 <= 1"]),
    "roots of two degrees": ("((a + b)*(b + c)*(c + a)/8)^(1/3) >= sqrt((a^2 + b^2 + c^2)/3)", POSITIVE),
    "one form below another": ("a + b + c >= 3/(a*b*c)", [*POSITIVE, "a + b + c <= 1/a + 1/b + 1/c"]),
    "a divisor that may be zero": ("a/b + b/a >= 2", ["a >= 0", "b >= 0", "a != 0"]),
}


@pytest.mark.parametrize("name", TRUE)
def test_an_algebraic_inequality_is_proved_and_its_saved_certificate_replays(name):
    claim, given = TRUE[name]
    verdict = sb.prove(claim, given=given, timeout=60)
    assert verdict.status == "proved"
    assert sb.verify(sb.Certificate.loads(verdict.certificate.dumps())).status == "proved"


@pytest.mark.parametrize("name", FALSE)
def test_a_near_miss_is_refuted(name):
    claim, given = FALSE[name]
    assert sb.prove(claim, given=given, timeout=60).status == "refuted"


@pytest.mark.parametrize("seed", range(6))
def test_a_sum_of_squares_is_found_again_exactly(seed):
    random, ring = Random(seed), fmpq_mpoly_ctx.get(("x", 2), "lex")
    x, y = ring.gens()
    basis = [x * x, x * y, y * y, x, y, ring.constant(1)]
    # Each square is zero at (1, 1), so every Gram matrix is singular.
    parts = [sum(random.randint(-3, 3) * (m - 1) for m in basis) for _ in range(7)]
    target = sum(part**2 for part in parts)
    (squares,), _ = semidefinite.solve(target, [Block(ring.constant(1), basis)], [])
    assert all(weight > 0 for weight, _ in squares)
    assert sum(weight * p**2 for weight, p in squares) == target
    assert semidefinite.solve(target - fmpq(1, 100), [Block(ring.constant(1), basis)], []) is None


@pytest.mark.parametrize("least", [float("nan"), 1.0, 0.0])
def test_a_solver_that_returns_rubbish_proves_nothing_false(monkeypatch, least):
    random = Random(0)

    def rubbish(program):
        return least, [random.choice([random.uniform(-9, 9), 0.0, 1.0]) for _ in program.columns]

    monkeypatch.setattr(semidefinite._Program, "solve_in_floats", rubbish)
    # The greatest value is (1 + sqrt(5))/4 = 0.80901699437494742...
    bound = Fraction(80901699437494742, 10**17)
    verdict = sb.prove(f"x*y + y*z + z*w <= {bound}", given=["x^2 + y^2 + z^2 + w^2 <= 1"], timeout=1.5)
    assert verdict.status != "proved"


def test_am_gm_needs_no_cases_and_no_more_than_is_true():
    names = "abcdfghk"
    cubes = " + ".join(f"{x}^3" for x in names)
    mixed = " + ".join(f"{x}^2*{y}" for x, y in zip(names, names[1:] + names[0]))
    given = [f"{x} >= 0" for x in names]
    verdict = sb.prove(f"{cubes} >= {mixed}", given=given, timeout=60)
    assert verdict.status == "proved"
    assert not any(isinstance(step, Split) for step in steps_of(verdict.certificate._evidence.proofs))
    assert sb.prove(f"{cubes} >= 1.01*({mixed})", given=given, timeout=60).status == "refuted"
    assert sb.prove(f"{cubes} >= {mixed}", given=given[1:], timeout=60).status == "refuted"


def test_the_same_claim_gets_the_same_certificate_again():
    claim, given = TRUE["a ball"]
    first, second = [sb.prove(claim, given=given, timeout=60).certificate.dumps() for _ in range(2)]
    assert first == second
