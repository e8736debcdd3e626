"""Random claims about sums, vectors and expectations, with their exact values on finite instances.

A formula here is its text and a Python function. Nothing is shared with the product.
"""

import itertools
import math
import operator
import random
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

VALUES = [Fraction(n, d) for n in (-3, -2, -1, 0, 1, 2, 3) for d in (1, 2)]
RELATIONS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt, "=": operator.eq}


class Formula(NamedTuple):
    text: str
    at: Callable[[dict[str, Any]], Any]

    def _with(self, sign: str, join: Callable[[Any, Any], Any], other: Any) -> "Formula":
        other = other if isinstance(other, Formula) else number(other)
        return Formula(f"({self.text} {sign} {other.text})", lambda w: join(self.at(w), other.at(w)))

    def __add__(self, other: Any) -> "Formula":
        return self._with("+", operator.add, other)

    def __sub__(self, other: Any) -> "Formula":
        return self._with("-", operator.sub, other)

    def __mul__(self, other: Any) -> "Formula":
        return self._with("*", operator.mul, other)

    def __truediv__(self, other: Any) -> "Formula":
        return self._with("/", operator.truediv, other)

    def __pow__(self, power: int) -> "Formula":
        return Formula(f"({self.text})^{power}", lambda w: self.at(w) ** power)

    def __abs__(self) -> "Formula":
        return Formula(f"abs({self.text})", lambda w: abs(self.at(w)))


def number(value: Any) -> Formula:
    return Formula(f"({value})", lambda w: Fraction(value))


def name(text: str) -> Formula:
    return Formula(text, lambda w: w[text])


def entry(function: str, index: Formula) -> Formula:
    return Formula(f"{function}({index.text})", lambda w: w[function](index.at(w)))


def variable(text: str, index: Formula | None = None) -> Formula:
    """A random variable, or a member of the random family Z."""
    if index is None:
        return Formula(text, lambda w: w["outcome"][text])
    return Formula(f"{text}({index.text})", lambda w: w["outcome"][index.at(w)])


def over(word: str, body: Formula, first: Formula, last: Formula, index: str = "i") -> Formula:
    fold = {"sum": sum, "prod": math.prod, "max": max, "min": min}[word]

    def value(w: dict[str, Any]) -> Any:
        span = range(int(first.at(w)), int(last.at(w)) + 1)
        return Fraction(fold([body.at({**w, index: Fraction(k)}) for k in span]))

    return Formula(f"{word}({body.text}, {index} = {first.text}..{last.text})", value)


def mean(body: Formula) -> Formula:
    return Formula(f"E[{body.text}]", lambda w: sum(p * body.at({**w, "outcome": o}) for p, o in w["space"]))


def variance(body: Formula) -> Formula:
    return Formula(f"Var({body.text})", (mean(body**2) - mean(body) ** 2).at)


def ind(left: Formula, sign: str, right: Formula) -> Formula:
    holds = RELATIONS[sign]
    return Formula(
        f"ind({left.text} {sign} {right.text})", lambda w: Fraction(holds(left.at(w), right.at(w)))
    )


def dot(u: dict[str, Formula], v: dict[str, Formula]) -> Formula:
    """Of two combinations of named vectors."""
    texts = [" + ".join(f"{c.text}*{x}" for x, c in side.items()) for side in (u, v)]

    def value(w: dict[str, Any]) -> Any:
        return sum(
            math.prod(sum(c.at(w) * w[x][k] for x, c in side.items()) for side in (u, v)) for k in range(2)
        )

    return Formula(f"dot({texts[0]}, {texts[1]})", value)


class Claim(NamedTuple):
    left: Formula
    sign: str
    right: Formula
    lows: dict[str, int]  # the hypotheses: a lower bound for some names
    independent: bool

    def options(self) -> dict[str, Any]:
        text = self.text
        used = {x for x in "abXYZuvnt" if x in _names(text)}
        forms = {"a": "a(i) >= {} for all i", "b": "b(i) >= {} for all i", "Z": "Z(i) >= {} for all i"}
        given = [forms.get(x, x + " >= {}").format(low) for x, low in self.lows.items() if x in used]
        chance = sorted(used & set("XYZ"))
        return {
            "given": given,
            "integers": sorted(used & {"n"}),
            "functions": sorted(used & set("ab")),
            "vectors": sorted(used & set("uv")),
            "random": chance,
            "independent": [chance] if self.independent and (len(chance) > 1 or "Z" in chance) else [],
        }

    @property
    def text(self) -> str:
        return f"{self.left.text} {self.sign} {self.right.text}"

    def fails_somewhere(self, rng: random.Random, tries: int = 60) -> bool:
        for _ in range(tries):
            instance = self._instance(rng)
            try:
                if not RELATIONS[self.sign](self.left.at(instance), self.right.at(instance)):
                    return True
            except (ZeroDivisionError, ValueError):  # undefined, as a maximum of nothing is
                return True
        return False

    def _instance(self, rng: random.Random) -> dict[str, Any]:
        def draw(x: str) -> Fraction:
            return rng.choice([value for value in VALUES if value >= self.lows.get(x, -9)])

        def function(x: str) -> Callable[[Fraction], Fraction]:
            table: dict[Fraction, Fraction] = {}
            return lambda index: table.setdefault(index, draw(x))

        used = _names(self.text)
        members = [x for x in "XY" if x in used] + (list(range(5)) if "Z" in used else [])
        letter = {x: x if isinstance(x, str) else "Z" for x in members}
        chances = [Fraction(1, 2), Fraction(1, 4), Fraction(9, 10)]
        if self.independent:
            laws = [[(p := rng.choice(chances), draw(letter[x])), (1 - p, draw(letter[x]))] for x in members]
            rows = itertools.product(*laws)
            space = [
                (math.prod(p for p, _ in row), {x: v for x, (_, v) in zip(members, row)}) for row in rows
            ]
        else:
            p = rng.choice(chances)
            space = [(q, {x: draw(letter[x]) for x in members}) for q in (p / 2, p / 2, 1 - p)]
        return {
            **{x: function(x) for x in "ab"},
            **{x: (draw(x), draw(x)) for x in "uv"},
            "n": Fraction(rng.randint(self.lows.get("n", -1), 3)),
            "t": draw("t"),
            "space": space,
        }


def _names(text: str) -> set[str]:
    return set("".join(c if c.isalpha() else " " for c in text).split())


def random_claim(rng: random.Random) -> Claim:
    """A textbook step with random parts. Its relation, a constant or a hypothesis is often wrong."""
    i, j, n, t, one, zero = name("i"), name("j"), name("n"), name("t"), number(1), number(0)

    def varied(x: Formula) -> Formula:
        return rng.choice(
            [x, x, x, x**2, abs(x), x * t, x + t, x - 1, x * -1, ind(x, rng.choice([">", ">="]), t)]
        )

    def total(body: Formula, word: str = "sum") -> Formula:
        return over(word, body, one, n)

    f, g = varied(entry("a", i)), varied(entry("b", i))
    X, Y, Z = varied(variable("X")), varied(variable("Y")), varied(variable("Z", i))
    u, v = ({"u": rng.choice([one, t]), "v": number(rng.randint(-1, 1))} for _ in range(2))
    L, p, q = rng.choice([(total, f, g), (mean, X, Y)])
    a, shift = (lambda index: entry("a", index)), rng.choice([0, 1, 1])
    left, right = rng.choice(
        [
            lambda: (L(p + q), L(p) + L(q)),
            lambda: (L(p * t + 1), L(p) * t + rng.choice([one, n])),
            lambda: (L(p * q) ** 2, L(p**2) * L(q**2)),
            lambda: (L(p * q), L(p) * L(q)),
            lambda: (abs(L(p)), L(abs(p))),
            lambda: (L(p) ** 2, L(p**2) * rng.choice([one, n])),
            lambda: (zero, L(p)),
            lambda: (L(ind(p, ">=", t)) * t, L(p)),
            lambda: (L(p / q), L(p)),
            lambda: (total(a(i + 1) - a(i)), a(n + shift) - a(one)),
            lambda: (over("sum", a(i + 1), zero, n - shift), total(a(i))),
            lambda: (over("sum", f, one, n + 1), total(f) + rng.choice([a(n + 1), zero])),
            lambda: (total(over("sum", a(j), one, i, "j")), total(a(i) * (n - i + shift))),
            lambda: (total(f), total(f, "max") * n),
            lambda: (total(f + g, "max"), total(f, "max") + total(g, rng.choice(["max", "min"]))),
            lambda: (a(n), total(a(i), rng.choice(["max", "min", "sum"]))),
            lambda: (total(f) + 1, total(f + 1, "prod")),
            lambda: (total(f * g, "prod"), total(f, "prod") * total(g, "prod")),
            lambda: (variance(X + Y), variance(X) + variance(Y)),
            lambda: (variance(X), mean(X**2) - mean(X) ** rng.choice([1, 2, 2])),
            lambda: (mean(ind(abs(X - mean(X)), ">=", t)) * t**2, variance(X)),
            lambda: (mean(total(Z)), total(mean(Z))),
            lambda: (variance(total(Z)), total(variance(Z))),
            lambda: (mean(total(Z, "prod")), total(mean(Z), "prod")),
            lambda: (
                mean(variable("Z", n + 1) * variable("Z", n + 1 - shift)),
                mean(variable("Z", n + 1)) * mean(variable("Z", n + 1 - shift)),
            ),
            lambda: (total(mean(Z), "max"), mean(total(Z, "max"))),
            lambda: (dot(u, v) ** 2, dot(u, u) * dot(v, v)),
            lambda: (dot(u, v) * 2, dot(u, u) * rng.choice([one, t]) + dot(v, v)),
        ]
    )()
    lows = {x: rng.choice([0, 0, 1]) for x in "abXYZtn" if rng.random() < (0.85 if x == "n" else 0.5)}
    if "Z" in left.text:
        lows["n"] = lows.get("n", 0)
    right = rng.choice([right] * 6 + [right * Fraction(9, 10), right - Fraction(1, 10)])
    return Claim(left, rng.choice(["<="] * 5 + ["=", "=", ">=", "<"]), right, lows, rng.random() < 0.6)
