"""Random claims about sums, series, integrals, suprema, vectors and means, with exact values on instances.

A formula here is its text and a Python function. Nothing is shared with the product. An unknown function is
a step function: it has a value at each multiple of 1/2, one between each two, and one from `FAR` on.
"""

import itertools
import math
import operator
import random
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

VALUES = [Fraction(n, d) for n in (-3, -2, -1, 0, 1, 2, 3) for d in (1, 2)]
CHANCES = [Fraction(1, 2), Fraction(1, 4), Fraction(9, 10)]
RELATIONS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt, "=": operator.eq}
FAR = 5
CELL = Fraction(1, 4)  # f(2*x) and f(x + 1/2) are constant between its multiples, as f(x) is
DIMENSION = 3

Instance = dict[str, Any]


class Undefined(ArithmeticError):
    """The formula has no value."""


class Infinite(ArithmeticError):
    """A series of an unknown function diverges, which a claim may assume that it does not."""


class Formula(NamedTuple):
    text: str
    at: Callable[[Instance], Any]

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
        return Formula(f"({self.text})^({power})", lambda w: self.at(w) ** power)

    def __abs__(self) -> "Formula":
        return Formula(f"abs({self.text})", lambda w: abs(self.at(w)))


def number(value: Any) -> Formula:
    return Formula(f"({value})", lambda w: Fraction(value))


def name(text: str) -> Formula:
    return Formula(text, lambda w: w[text])


ZERO, ONE = number(0), number(1)
i, j, n, t, x = map(name, "ijntx")


def entry(function: str, index: Formula) -> Formula:
    return Formula(f"{function}({index.text})", lambda w: w[function](index.at(w)))


def variable(text: str, index: Formula | None = None) -> Formula:
    """A random variable, or a member of the random family Z."""
    if index is None:
        return Formula(text, lambda w: w["outcome"][text])
    return Formula(f"{text}({index.text})", lambda w: w["outcome"][index.at(w)])


def over(word: str, body: Formula, first: Formula = ONE, last: Formula = n, index: str = "i") -> Formula:
    fold = {"sum": sum, "prod": math.prod, "max": max, "min": min}[word]

    def value(w: Instance) -> Fraction:
        span = range(int(first.at(w)), int(last.at(w)) + 1)
        if not span and word in ("max", "min"):
            raise Undefined
        return Fraction(fold([body.at({**w, index: Fraction(k)}) for k in span]))

    return Formula(f"{word}({body.text}, {index} = {first.text}..{last.text})", value)


def endless(word: str, body: Formula, first: Formula = ONE) -> Formula:
    """A series, supremum or infimum of a body that is constant far out."""

    def value(w: Instance) -> Fraction:
        values = [body.at({**w, "i": Fraction(k)}) for k in range(int(first.at(w)), FAR + 3)]
        if word == "sum" and values[-1]:
            raise Infinite
        return {"sum": sum, "sup": max, "inf": min}[word](values)

    return Formula(f"{word}({body.text}, i = {first.text}..oo)", value)


def _cell_points(low: Fraction, high: Fraction) -> list[Fraction]:
    """The ends and the middles of the cells, in order."""
    return [low + k * CELL / 2 for k in range(int(2 * (high - low) / CELL) + 1)]


def integral(body: Formula, low: Formula = ZERO, high: Formula = t) -> Formula:
    """Of a body that is affine on each cell, so that the midpoint rule is exact."""

    def value(w: Instance) -> Fraction:
        if low.at(w) > high.at(w):
            raise Undefined
        inside = [body.at({**w, "x": p}) for p in _cell_points(low.at(w), high.at(w))[1:-1]]
        return CELL * sum(inside[::2])

    return Formula(f"integral({body.text}, x, {low.text}, {high.text})", value)


def extreme(word: str, body: Formula, high: Formula = t, brackets: str = "[]") -> Formula:
    """From 0 to `high`, of a body that is constant on each cell."""

    def value(w: Instance) -> Fraction:
        points = _cell_points(Fraction(0), high.at(w)) if high.at(w) >= 0 else []
        points = points[brackets[0] == "(" : len(points) - (brackets[1] == ")")]
        if not points:
            raise Undefined
        return (max if word == "sup" else min)(body.at({**w, "x": p}) for p in points)

    return Formula(f"{word}({body.text}, x in {brackets[0]}0, {high.text}{brackets[1]})", value)


def closed_form(text: str, value: Formula, is_defined: Callable[[Fraction], bool]) -> Formula:
    """A textbook series, integral or supremum in t."""

    def at(w: Instance) -> Fraction:
        if not is_defined(w["t"]):
            raise Undefined
        return value.at(w)

    return Formula(text, at)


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
    texts = [" + ".join(f"{c.text}*{vector}" for vector, c in side.items()) for side in (u, v)]

    def value(w: Instance) -> Fraction:
        return sum(
            math.prod(sum(c.at(w) * w[vector][k] for vector, c in side.items()) for side in (u, v))
            for k in range(DIMENSION)
        )

    return Formula(f"dot({texts[0]}, {texts[1]})", value)


class Claim(NamedTuple):
    left: Formula
    sign: str
    right: Formula
    lows: dict[str, int]  # the hypotheses: a lower bound for some names
    is_local: bool  # whether those of functions and families hold only for i = 1..n
    independent: str  # the names in the one group

    @property
    def text(self) -> str:
        return f"{self.left.text} {self.sign} {self.right.text}"

    @property
    def names(self) -> set[str]:
        used = set(re.findall("[A-Za-z]+", self.text))
        return used | {"n"} if self.is_local and used & set("abZ") & self.lows.keys() else used

    def options(self) -> dict[str, Any]:
        used, where = self.names, "for i = 1..n" if self.is_local else "for all i"
        group = sorted(used.intersection(self.independent))
        return {
            "given": [
                f"{letter}(i) >= {low} {where}" if letter in "abZ" else f"{letter} >= {low}"
                for letter, low in self.lows.items()
                if letter in used
            ],
            "integers": sorted(used & {"n"}),
            "functions": sorted(used & set("ab")),
            "vectors": sorted(used & set("uv")),
            "random": sorted(used & set("XYZ")),
            "independent": [group] if len(group) > 1 or "Z" in group else [],
        }

    def fails_somewhere(self, rng: random.Random, tries: int, assumes_existence: bool) -> bool:
        for _ in range(tries):
            instance = self._instance(rng)
            try:
                if not RELATIONS[self.sign](self.left.at(instance), self.right.at(instance)):
                    return True
            except Infinite:
                if not assumes_existence:
                    return True
            except (Undefined, ZeroDivisionError):
                return True
        return False

    def _instance(self, rng: random.Random) -> Instance:
        length = rng.randint(self.lows.get("n", -1), 3)

        def draw(letter: str, index: Fraction | None = None) -> Fraction:
            is_free = self.is_local and index is not None and index not in range(1, length + 1)
            return rng.choice([value for value in VALUES if is_free or value >= self.lows.get(letter, -9)])

        def function(letter: str) -> Callable[[Fraction], Fraction]:
            may_vanish = self.is_local or self.lows.get(letter, 0) == 0
            table = {Fraction(FAR): Fraction(0)} if may_vanish and rng.random() < 0.8 else {}

            def value(index: Fraction) -> Fraction:
                step = min(Fraction(math.floor(2 * index) + math.ceil(2 * index), 4), Fraction(FAR))
                return table[step] if step in table else table.setdefault(step, draw(letter, step))

            return value

        return {
            **{letter: function(letter) for letter in "ab"},
            **{letter: [draw(letter) for _ in range(DIMENSION)] for letter in "uv"},
            "n": Fraction(length),
            "t": draw("t"),
            "space": list(self._space(rng, draw, length)),
        }

    def _space(self, rng: random.Random, draw: Callable[..., Fraction], length: int) -> Iterator[Any]:
        """Each member of the group is a coin of its own. The others are any functions of all the coins."""
        members: dict[Any, tuple[Any, ...]] = {letter: (letter,) for letter in "XY" if letter in self.names}
        members |= {k: ("Z", k) for k in range(max(length + 2, 3)) if "Z" in self.names}
        coins = [member for member, (letter, *_) in members.items() if letter in self.independent]
        laws = [
            [(p, {member: draw(*members[member])}) for p in (chance, 1 - chance)]
            for member, chance in zip(coins, rng.choices(CHANCES, k=len(coins)))
        ]
        if len(coins) < len(members):
            chance = rng.choice(CHANCES)
            laws.append([(p, {}) for p in (chance / 2, chance / 2, 1 - chance)])
        for row in itertools.product(*laws):
            outcome = {member: value for _, values in row for member, value in values.items()}
            others = {member: draw(*members[member]) for member in members if member not in outcome}
            yield math.prod(p for p, _ in row), outcome | others


Sides = tuple[Formula, Formula]


def _varied(rng: random.Random, y: Formula) -> Formula:
    sign = rng.choice([">", ">="])
    return rng.choice([y, y, y, y, y**2, abs(y), y * t, y + t, y - 1, y * -1, ind(y, sign, t)])


def _linear_steps(rng: random.Random) -> list[Sides]:
    """What holds alike of a sum, a series, an integral and a mean."""
    L, parts, mass = rng.choice(
        [
            (lambda body: over("sum", body), [entry(f, i) for f in "ab"], n),
            (lambda body: endless("sum", body), [entry(f, i) for f in "ab"], n),
            (integral, [entry(f, x) for f in "ab"], t),
            (mean, [variable("X"), variable("Y")], n),
        ]
    )
    p, q = [_varied(rng, part) for part in parts]
    mass = rng.choice([ONE, mass])
    return [
        (L(p + q), L(p) + L(q)),
        (L(p - p) + L(p * t + 1), L(p) * t + mass),
        (L(p * q) ** 2, L(p**2) * L(q**2)),
        (L(p * q), L(p) * L(q)),
        (abs(L(p)), L(abs(p))),
        (L(p) ** 2, L(p**2) * mass),
        (ZERO, L(p)),
        (L(p) - L(p), ZERO),
        (L(ind(p, ">=", t)) * t, L(p)),
        (L(p / q), L(p)),
        (L(p * q / q), L(p)),
    ]


def _range_steps(rng: random.Random) -> list[Sides]:
    def a(index: Formula) -> Formula:
        return entry("a", index)

    f, g, h = _varied(rng, a(i)), _varied(rng, entry("b", i)), _varied(rng, a(x))
    shift = rng.choice([0, 1, 1])
    return [
        (over("sum", a(i + 1) - a(i)), a(n + shift) - a(ONE)),
        (over("sum", a(i + 1), ZERO, n - shift), over("sum", a(i))),
        (over("sum", a(n + shift - i)), over("sum", a(i))),
        (over("sum", f, ONE, n + 1), over("sum", f) + rng.choice([a(n + 1), ZERO])),
        (over("sum", over("sum", a(j), ONE, i, "j")), over("sum", a(i) * (n - i + shift))),
        (over("sum", over("sum", a(i), ONE, i)), over("sum", a(i) * rng.choice([i, n - i + 1]))),
        (over("sum", f) + 1, over("prod", f + 1)),
        (over("prod", f * g), over("prod", f) * over("prod", g)),
        (over("sum", f), endless("sum", f)),
        (endless("sum", f), over("sum", f) + endless("sum", f, n + shift)),
        (endless("sum", a(i + 1), ZERO), endless("sum", a(i), number(shift))),
        (endless("sum", a(i) - a(i + 1)), a(ONE)),
        (integral(h), integral(h, ZERO, ONE) + integral(h, ONE)),
        (integral(h, ZERO, ONE), integral(h)),
        (integral(a(x * 2)) * (1 + shift), integral(a(x), ZERO, t * 2)),
        (integral(a(t - x)), integral(a(x))),
        (integral(h * x), integral(h) * t),
        (integral(over("sum", a(x) * g)), over("sum", integral(a(x) * g))),
        (a(ONE) * t, integral(a(x))),
    ]


def _supremum_steps(rng: random.Random) -> list[Sides]:
    brackets, ends = rng.choice(["[]", "[]", "[)", "(]", "()"]), ["sup", "inf"]
    S, index, L, mass = rng.choice(
        [
            (
                lambda word, body: over("max" if word == "sup" else "min", body),
                i,
                lambda f: over("sum", f),
                n,
            ),
            (endless, i, lambda f: over("sum", f), n),
            (lambda word, body: extreme(word, body, t, brackets), x, integral, t),
        ]
    )
    f, g = [_varied(rng, entry(letter, index)) for letter in "ab"]
    return [
        (L(f), S("sup", f) * mass),
        (S("sup", f + g), S("sup", f) + S(rng.choice(ends), g)),
        (entry("a", rng.choice([ZERO, ONE, mass])), S(rng.choice(ends), entry("a", index))),
        (S("inf", f), S("sup", f)),
        (S("sup", f * t), S("sup", f) * t),
        (S("sup", f * g), S("sup", f) * S("sup", g)),
        (S("sup", f) - S("sup", g), S("sup", abs(f - g))),
        (ZERO, S(rng.choice(ends), f)),
    ]


def _explicit_steps(rng: random.Random) -> list[Sides]:
    """A closed form, where it holds and where it does not."""
    k = rng.choice([-3, -2, 1, 2])
    text, value, is_defined = rng.choice(
        [
            ("sum(t^i, i = 0..oo)", ONE / (ONE - t), lambda t: abs(t) < 1),
            ("sum(i*t^i, i = 1..oo)", t / (ONE - t) ** 2, lambda t: abs(t) < 1),
            ("sum((t + 1)^(-i), i = 1..oo)", ONE / t, lambda t: abs(t + 1) > 1),
            ("sum(t/i, i = 1..oo)", ZERO, lambda t: t == 0),
            ("sum(t*(-1)^i/i, i = 1..oo)", ZERO, lambda t: t == 0),
            ("sum(1/((i + t)*(i + t + 1)), i = 1..oo)", ONE / (t + 1), lambda t: t >= 0 or t % 1 != 0),
            (f"integral(x^({k}), x, t, 2)", (t ** (k + 1) * -1 + Fraction(2) ** (k + 1)) / (k + 1),
             lambda t: t <= 2 and (k > 0 or t > 0)),
            ("integral(1/x^2, x, t, oo)", ONE / t, lambda t: t > 0),
            ("integral(exp(-t*x), x, 0, oo)", ONE / t, lambda t: t > 0),
            ("integral(x^t, x, 0, 1)", ONE / (t + 1), lambda t: t > -1),
            ("integral(x^(-t), x, 1, oo)", ONE / (t - 1), lambda t: t > 1),
            ("integral(t*x, x, -oo, oo)", ZERO, lambda t: t == 0),
            ("sup(x - t*x^2, x in (-oo, oo))", ONE / t / 4, lambda t: t > 0),
            ("sup(-t*x, x in [0, oo))", ZERO, lambda t: t >= 0),
            ("sup(x, x in [0, t))", t, lambda t: t > 0),
            ("inf(t/i, i = 1..oo)", (t - abs(t)) / 2, lambda t: True),
        ]
    )  # fmt: skip
    binder = closed_form(text, value, is_defined)
    return [(binder, value), (binder, value), (ZERO, binder), (binder, ONE), (binder - binder, ZERO)]


def _random_steps(rng: random.Random) -> list[Sides]:
    def member(index: Formula) -> Formula:
        return variable("Z", index)

    X, Y, Z = _varied(rng, variable("X")), _varied(rng, variable("Y")), _varied(rng, member(i))
    last, chosen = member(n + 1), member(ONE + ind(rng.choice([X, member(ONE), member(ZERO)]), ">", t))
    other = rng.choice([member(n), last, over("sum", Z), over("sum", Z, ONE, n + 1), X, chosen])
    term = rng.choice([Z, Z, Z * member(i + 1), Z + member(ONE), Z * X])
    stop = ONE + ind(rng.choice([X, member(number(2))]), ">", t)
    return [
        (variance(X + Y), variance(X) + variance(Y)),
        (variance(X), mean(X**2) - mean(X) ** rng.choice([1, 2, 2])),
        (mean(ind(abs(X - mean(X)), ">=", t)) * t**2, variance(X)),
        (mean(X * Y * X), mean(X * Y) * mean(X)),
        (mean(X * Y * last), mean(X) * mean(Y) * mean(last)),
        (mean(over("sum", term)), over("sum", mean(term))),
        (variance(over("sum", term)), over("sum", variance(term))),
        (mean(over("prod", term)), over("prod", mean(term))),
        (mean(last * other), mean(last) * mean(other)),
        (mean(chosen * member(ONE)), mean(chosen) * mean(member(ONE))),
        (mean(over("sum", Z - mean(Z), ONE, stop)), ZERO),
        (over("max", mean(Z)), mean(over("max", Z))),
    ]


def _vector_steps(rng: random.Random) -> list[Sides]:
    u, v = ({"u": rng.choice([ONE, t]), "v": number(rng.randint(-1, 1))} for _ in range(2))
    return [
        (dot(u, v) ** 2, dot(u, u) * dot(v, v)),
        (dot(u, v) * 2, dot(u, u) * rng.choice([ONE, t]) + dot(v, v)),
        (ZERO, dot(u, u) / dot(v, v)),
    ]


# Each family of steps, and how often it is drawn.
FAMILIES = {
    _linear_steps: 6,
    _range_steps: 4,
    _supremum_steps: 3,
    _explicit_steps: 3,
    _random_steps: 4,
    _vector_steps: 1,
}


def random_claim(rng: random.Random) -> Claim:
    """A textbook step with random parts. Its relation, a constant or a hypothesis is often wrong."""
    (family,) = rng.choices(list(FAMILIES), list(FAMILIES.values()))
    left, right = rng.choice(family(rng))
    lows = {y: rng.choice([0, 0, 1]) for y in "abXYZtn" if rng.random() < (0.8 if y in "tn" else 0.5)}
    if "Z" in left.text + right.text:
        lows.setdefault("n", 0)
    right = rng.choice([right] * 8 + [right * Fraction(9, 10), right - Fraction(1, 10)])
    sign = rng.choice(["<="] * 5 + ["=", "=", ">=", "<"])
    return Claim(
        left, sign, right, lows, rng.random() < 0.3, rng.choice(["XYZ", "XYZ", "XYZ", "Z", "XY", ""])
    )
