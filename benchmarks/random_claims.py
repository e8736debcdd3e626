"""Seeded random formulas and claims, and the check of a verdict against the oracle."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import NamedTuple

from symbounds.proofs_checks.oracle import NoValue, Oracle, Unsure, near

INTEGERS = ("n", "k")
NUMBERS = ["0", "1", "1", "2", "2", "3", "4", "(1/2)", "(1/3)", "(3/2)", "(-1)", "(-2)", "0.1", "e", "pi"]
SMOOTH = [
    *["(@+@)", "(@-@)", "(@*@)", "(@/@)"] * 3,
    *["(-@)", "(@)^2", "(@)^3", "(@)^(-1)", "(@)^(1/3)", "(@)^(3/2)", "(@)^(-1/2)", "(@)^(@)", "2^(@)"],
    *["exp(@)", "ln(@)", "sqrt(@)", "abs(@)"] * 2,
    *["log2(@)", "log10(@)", "log(@, @)", "xlogx(@)", "min(@, @)", "max(@, @)", "erf(@)", "erfc(@)"],
    *["sin(@)", "cos(@)", "tan(@)", "atan(@)", "sinh(@)", "cosh(@)", "tanh(@)"],
]
# `#` stands for an integer, and `$` for a formula in the index i.
STEPPED = [
    *["floor(@)", "ceil(@)", "factorial(#)", "binomial(#, #)", "(@)^(#)", "(-1)^(#)", "factorial(@)"],
    *["sum($, i, #, #)", "prod($, i, 1, #)"],
]

# A claim and its hypotheses. Most are true and tight; the rest are laws that fail at the edge of a domain.
MODELS = [
    line.strip().split("; ")
    for line in """
    ln(1+x) <= x; x > -1
    x/(1+x) <= ln(1+x); x > -1
    1+x <= exp(x)
    exp(x) <= 1+x+x^2; x <= 1
    1-x <= exp(-x)
    ln(x) <= 2*sqrt(x)-2; x > 0
    ln(x)/x <= 1/e; x > 0
    xlogx(x) >= -1/e; x >= 0
    xlogx(x) >= x-1; x >= 0
    x^x >= exp(-1/e); x >= 0
    cosh(x) <= exp(x^2/2)
    sin(x) <= x; x >= 0
    sin(x) >= 2*x/pi; x >= 0; x <= pi/2
    cos(x) >= 1-x^2/2
    tan(x) >= x; x >= 0; x < pi/2
    atan(x) < pi/2
    atan(x) <= x; x >= 0
    tanh(x) <= x; x >= 0
    sinh(x) >= x+x^3/6; x >= 0
    erfc(x) <= exp(-x^2); x >= 0
    erf(x) <= 2*x/sqrt(pi); x >= 0
    2*sqrt(x*y) <= x+y; x >= 0; y >= 0
    sqrt(x+y) <= sqrt(x)+sqrt(y); x >= 0; y >= 0
    2*x*y <= x^2+y^2
    abs(x+y) <= abs(x)+abs(y)
    min(x, y) <= (x+y)/2
    max(x, y)*min(x, y) = x*y
    x*ln(x/y) >= x-y; x > 0; y > 0
    ln(x) <= ln(y); x > 0; x <= y
    x*y <= 1/4; x+y = 1
    1/x+1/y >= 4; x > 0; y > 0; x+y <= 1
    x^y <= 1+y*(x-1); x > 0; y >= 0; y <= 1
    (1+x)^n >= 1+n*x; x >= -1; n >= 0
    (1+1/n)^n < e; n >= 1
    2^n >= n+1; n >= 0
    2^n >= n^2; n >= 4
    n^2 >= n
    n*k >= n+k-1; n >= 1; k >= 1
    factorial(n) >= (n/e)^n; n >= 0
    factorial(n) >= sqrt(2*pi*n)*(n/e)^n; n >= 1
    factorial(n) <= e*sqrt(n)*(n/e)^n; n >= 1
    factorial(n+1) = (n+1)*factorial(n); n >= 0
    binomial(n, 2) = n*(n-1)/2; n >= 0
    binomial(2*n, n) <= 4^n; n >= 0
    binomial(n, k) = binomial(n, n-k); n >= 0
    binomial(n, k) >= 1; k >= 0; k <= n
    sum(i, i, 1, n) = n*(n+1)/2; n >= 0
    sum(1/i^2, i, 1, n) <= 2-1/n; n >= 1
    prod(1+1/i, i, 1, n) = n+1; n >= 0
    floor(x) > x-1
    ceil(x) <= 2*x; x >= 1/2
    floor(x)+floor(y) <= floor(x+y)
    ceil(n/2) <= (n+1)/2
    floor(x+n) = floor(x)+n
    log2(1+x) >= x; x >= 0; x <= 1
    log10(x) <= log(x, 3); x >= 1
    sqrt(x^2) = x; x >= 0
    sqrt(x)^2 = x; x >= 0
    sqrt(x*y) = sqrt(x)*sqrt(y); x >= 0; y >= 0
    sqrt(x*y^2) = y*sqrt(x); x >= 0; y >= 0
    (x^2)^(1/4) = sqrt(x); x >= 0
    (x^2)^y = x^(2*y); x > 0
    x^(y+1) = x*x^y; x > 0
    exp(ln(x)) = x; x > 0
    ln(x^2) = 2*ln(x); x > 0
    ln(x*y) = ln(x)+ln(y); x > 0; y > 0
    (x^2-1)/(x-1) = x+1; x != 1
    x/abs(x) <= 1; x != 0
    0^x <= 0; x > 0
    sin(x)^2+cos(x)^2 = 1
    atan(x)+atan(1/x) = pi/2; x > 0
    """.strip().splitlines()
]
_RELATION = re.compile(r" (<=|>=|!=|<|>|=) ")
_NUMERAL = re.compile(r"(?<![\w.])\d+(?![\w.])")
_TWIN = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "=": "<=", "!=": ">="}
_EDGES = [Fraction(p, q) for q in (1, 2, 3, 4) for p in range(-3 * q, 5 * q + 1)]


class TextClaim(NamedTuple):
    claim: str
    given: Sequence[str]
    variables: Sequence[str]
    integers: Sequence[str]


def text_claim(claim: str, *given: str) -> TextClaim:
    """A claim in the real variables x and y and the integers n and k."""
    variables = sorted(set(re.findall(r"\b[xynk]\b", " ".join((claim, *given)))))
    return TextClaim(claim, given, variables, [name for name in variables if name in INTEGERS])


def random_formula(random: Random, depth: int, names: Sequence[str], smooth: bool = False) -> str:
    if depth <= 0 or random.random() < 0.1:
        return random.choice(names if names and random.random() < 0.65 else NUMBERS)

    def fill(hole: re.Match[str]) -> str:
        if hole[0] == "#":
            whole = [name for name in names if name in (*INTEGERS, "i")] * 2 + ["0", "1", "3"]
            return random.choice(whole) + random.choice(["", "", "+1", "-1", "*2", "+2"])
        inner = [*names, "i", "i"] if hole[0] == "$" else names
        return random_formula(random, depth - random.choice((1, 1, 2)), inner, smooth)

    return re.sub("[@#$]", fill, random.choice(SMOOTH if smooth else SMOOTH + STEPPED))


def random_value(random: Random, integer: bool = False) -> Fraction:
    """Often a value at which claims are tight, or one just beside it."""
    if integer:
        return Fraction(random.choice([random.randint(-3, 6), random.randint(0, 6), random.randint(-9, 90)]))
    tiny = Fraction(random.choice((1, -1)), 10 ** random.choice((1, 2, 4, 8, 15)))
    edge = random.choice(_EDGES if random.random() < 0.5 else [Fraction(n) for n in (-1, 0, 0, 1, 1, 2)])
    anywhere = [Fraction(random.randint(-1000, 1000), 997) * scale for scale in (1, 4, 30)]
    return random.choice([edge, edge, edge + tiny, edge + tiny, 1 / tiny, *anywhere])


def _hypotheses(random: Random, names: Sequence[str]) -> list[str]:
    given = []
    for name in names:
        low = random.choice(["0", "0", "1", "1", "-1", "2", "1/2", "-3"])
        if random.random() < 0.8:
            given.append(f"{name} {random.choice(['>', '>=', '>', '>=', '!=', '<='])} {low}")
        if random.random() < 0.45:
            given.append(
                f"{name} {random.choice(['<', '<='])} {low}+{random.choice(['1', '1/2', '3', 'pi'])}"
            )
    if random.random() < 0.15 * len(names):
        sides = [random_formula(random, random.randint(0, 1), names) for _ in range(2)]
        given.append(f" {random.choice(['<', '<=', '>=', '=', '!='])} ".join(sides))
    return given


def _fresh(random: Random) -> TextClaim:
    """Two random sides, or one side and a constant near the least value that it was seen to take."""
    names = random.choice([["x"], ["x"], ["x"], ["x", "y"], ["n"], ["n", "x"], ["n", "k"], []])
    left, right = [random_formula(random, random.randint(low, 3), names) for low in (1, 0)]
    given = _hypotheses(random, names)
    claim = text_claim(f"{left} {random.choice(['<', '<=', '>', '>=', '>=', '='])} {right}", *given)
    values = []
    for point in samples(claim, random, 25) if random.random() < 0.6 else ():
        with suppress(NoValue, Unsure):
            values.append(near(Oracle(point).value(left)).value)
    if not values or abs(min(values)) > 10**6:
        return claim
    least = Fraction(round(float(min(values)) * 1000), 1000) - random.choice([0, 0, Fraction(1, 1000), 1])
    return text_claim(f"{left} {random.choice(['>', '>='])} {least}", *given)


def _nudged(random: Random, text: str) -> str:
    left, relation, right = _RELATION.split(text)
    tiny = f"{random.choice('+-')}1/10^{random.choice((1, 2, 3, 6, 12, 45))}"
    options = [f"{left} {_TWIN[relation]} {right}", f"{left} {relation} {right}{tiny}"]
    options += [f"{left} {relation} ({right})*(1{tiny})", f"{right} {relation} {left}"]
    for numeral in random.choices(found, k=2) if (found := list(_NUMERAL.finditer(text))) else ():
        changed = f"({numeral[0]}{random.choice([tiny, '+1', '-1'])})"
        options.append(text[: numeral.start()] + changed + text[numeral.end() :])
    return random.choice(options)


def _near_miss(random: Random) -> TextClaim:
    parts = list(random.choice(MODELS))
    for _ in range(random.choice((1, 1, 2, 3))):
        place, change = random.randrange(len(parts)), random.random()
        if change < 0.5:
            parts[place] = _nudged(random, parts[place])
        elif change < 0.6 and place:
            del parts[place]
        elif change < 0.7:
            parts += _hypotheses(random, text_claim(parts[0]).variables)
        elif change < 0.8:
            extra, operator = random_formula(random, 1, ["x"]), random.choice("+*/")
            left, relation, right = _RELATION.split(parts[0])
            parts[0] = f"({left}){operator}{extra} {relation} ({right}){operator}{extra}"
        else:
            inner = random_formula(random, random.randint(1, 2), random.choice([["x"], ["x", "y"], ["n"]]))
            parts = [re.sub(r"\bx\b", f"({inner})", part) for part in parts]
    return text_claim(*parts)


def random_claim(seed: int) -> TextClaim:
    return (_near_miss if seed % 2 else _fresh)(Random(seed))


def _holds(oracle: Oracle, relations: str) -> bool:
    """Whether each link of each chain is defined and true."""
    chains = [_RELATION.split(chain) for chain in relations.split(" and ")]
    try:
        return all(oracle.holds(*chain[i : i + 3]) for chain in chains for i in range(0, len(chain) - 1, 2))
    except NoValue:
        return False


def samples(claim: TextClaim, random: Random, tries: int) -> Iterator[dict[str, Fraction]]:
    """Points at which the hypotheses hold."""
    for _ in range(tries if claim.variables else 1):
        point = {name: random_value(random, name in claim.integers) for name in claim.variables}
        if {"x", "y"} <= point.keys() - claim.integers and random.random() < 0.3:
            point["y"] = random.choice([0, 1]) + random.choice([1, -1]) * point["x"]
        with suppress(Unsure):
            if all(_holds(Oracle(point), hypothesis) for hypothesis in claim.given):
                yield point


def check_proved(claim: TextClaim, seed: int, tries: int = 120) -> tuple[int, dict[str, Fraction] | None]:
    """How many samples bear the claim out, and one at which it fails, if any does."""
    passed = 0
    for point in samples(claim, Random(seed), tries):
        with suppress(Unsure):
            if not _holds(Oracle(point), claim.claim):
                return passed, point
            passed += 1
    return passed, None


def check_witness(claim: TextClaim, witness: Mapping[str, str]) -> str:
    """One of "confirmed", "confirmed as a tie", "beyond the oracle" and "WRONG"."""
    for digits, ties in ((50, False), (600, False), (600, True)):
        oracle = Oracle(witness, digits, ties)
        with suppress(Unsure):
            whole = [f"{name} = floor({name})" for name in claim.integers]
            if all(_holds(oracle, given) for given in (*whole, *claim.given)) and not _holds(
                oracle, claim.claim
            ):
                return "confirmed as a tie" if ties else "confirmed"
            if not ties:
                return "WRONG"
    return "beyond the oracle"
