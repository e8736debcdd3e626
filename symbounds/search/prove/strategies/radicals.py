"""Replace each root in a sum by a rational bound that touches it where the goal is tight.

With r a root of degree n and g any positive guess at it, r <= ((n-1) g + r^n/g^(n-1))/n. That is a step of
Newton's method, so it is also a better guess. The same bound on 1/r bounds r from below.
"""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import product
from math import lcm
from typing import NamedTuple

from flint import arb, fmpq

from symbounds.kernel.derivative import derivative
from symbounds.kernel.limits import precision
from symbounds.kernel.points import exact_value
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, Term, add, mul, num, var
from symbounds.search.forms import Form, quotient, signed
from symbounds.search.numbers import exact, simplest_between
from symbounds.search.prove import lemmas
from symbounds.search.prove.algebraic.system import is_algebraic
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof, Stuck
from symbounds.search.samples import Point, Samples, value_at

_GRID = [fmpq(q) for q in (1, 0, "1/3", "1/2", "3/2", 2, 3, "1/4")]  # where a goal tends to be tight
_MAX_VARIABLES, _MAX_DEGREE, _MAX_ROOTS = 4, 4, 7
_FEW_POINTS = 8  # at which homogeneity is judged
_REFINEMENTS = 3  # guesses tried, each a step of Newton's method from the last
_NEAR = (fmpq(1, 64), fmpq(1, 4))  # distances from a tight point, at which a bound is also sampled
_TIGHT, _EXACT, _ROUGH = 1e-30, 1e-25, 1e-2


class _Part(NamedTuple):
    """side * weight * root, where the weight is >= 0 and root^degree is rational."""

    side: int
    weight: Term
    root: Term
    degree: int
    power: Term  # root^degree, factored


@lru_cache(maxsize=1024)
def _degree(term: Term) -> int:
    """The least common multiple of the degrees of the term's roots."""
    exponent = exact_value(term.args[1]) if term.op == "pow" else None
    own = 2 if term.op == "sqrt" else int(exponent.q) if exponent else 1
    return lcm(own, *map(_degree, term.args))


def _simplest(value: arb, tolerance: float) -> fmpq:
    if not value.is_finite():
        raise Stuck
    centre = exact(value)
    slack = exact(abs(value) * tolerance + _TIGHT)
    return simplest_between(centre - slack, centre + slack)


def _products(term: Term) -> list[list[Term]]:
    """The term as a sum of products, multiplied out only as far as it takes to part the roots."""
    if _degree(term) == 1 or term.op not in ("add", "neg", "mul", "inv"):
        return [[term]]
    if term.op == "add":
        return [factors for part in term.args for factors in _products(part)]
    if term.op == "inv":
        inner = _products(term.args[0])
        return [[1 / factor for factor in inner[0]]] if len(inner) == 1 else [[term]]
    factors = (num(-1), *term.args) if term.op == "neg" else term.args
    return [[f for some in choice for f in some] for choice in product(*map(_products, factors))]


def by_tangents(goal: Goal) -> Iterator[Move]:
    names = goal.region.names
    if not (1 < len(names) <= _MAX_VARIABLES and is_algebraic(goal.term) and _degree(goal.term) > 1):
        return
    pairs = [
        (mul(*[f for f in factors if _degree(f) == 1]), mul(*[f for f in factors if _degree(f) > 1]))
        for factors in _products(goal.term)
    ]
    if not 0 < len([root for _, root in pairs if root.variables]) <= _MAX_ROOTS:
        return
    total = add(*map(var, names))
    if _order(goal, goal.term) is not None and not goal.context.shows(Fact(total, True)):
        if goal.context.shows(Fact(total)):
            yield Move(0, partial(PartialProof.cases, term=-total))
        return
    signs = [goal.samples.sign(weight * root) for weight, root in pairs]
    lone = [root for (_, root), sign in zip(pairs, signs) if signs.count(sign) == 1]
    for scale in dict.fromkeys([*[root for root in lone if not goal.samples.touches(root)], ONE]):
        try:
            yield from _bounding(
                goal, scale, [(w, ONE if r is scale else quotient(r, scale)) for w, r in pairs]
            )
        except Stuck:
            continue


def _order(goal: Goal, term: Term) -> fmpq | None:
    """The degree of a homogeneous term."""
    with precision(192):
        points = goal.samples.points[:_FEW_POINTS]
        doubled = Samples([{name: 2 * x for name, x in point.items()} for point in points])
        ratios = [(b / a).log_base(2) for a, b in zip(goal.samples.values(term), doubled.values(term))]
    known = [ratio for ratio in ratios if ratio.is_finite() and ratio.rad() < _TIGHT]
    return _simplest(known[0], _EXACT) if known and all(r.overlaps(known[0]) for r in known) else None


def _bounding(goal: Goal, scale: Term, pairs: list[tuple[Term, Term]]) -> Iterator[Move]:
    """Moves for goal/scale, which is the sum of the products of the pairs."""
    rational, parts = add(*[weight for weight, root in pairs if root is ONE]), []
    for weight, root in [pair for pair in pairs if pair[1] is not ONE]:
        side, degree = goal.samples.sign(weight), _degree(root)
        if not side or degree > _MAX_DEGREE or _degree((power := goal.state.form(root**degree)).term) > 1:
            raise Stuck
        parts.append(_Part(side, signed(weight, side), root, degree, _factored(power)))
    scaled = quotient(goal.term, scale)
    tight = _tightest(goal, scaled, parts)
    samples = Samples([*goal.samples.points, *_around(goal, tight)])
    guesses = [_first_guess(goal, scaled, part, tight, samples) for part in parts]
    for step in range(_REFINEMENTS):
        rest = add(rational, *[part.side * part.weight * _bound(part, g) for part, g in zip(parts, guesses)])
        if samples.allow(rest):
            yield Move(min(step, 1), partial(_from_bounds, scale, list(zip(parts, guesses)), rest))
        guesses = [_bound(part._replace(side=-1), g) for part, g in zip(parts, guesses)]


def _tightest(goal: Goal, scaled: Term, parts: list[_Part]) -> list[Point]:
    """The simple points at which the goal is tight, or else the tightest. At the first, no root is zero."""
    names = goal.region.names
    values = _GRID[:2] if _order(goal, goal.term) is not None and len(names) > 2 else _GRID
    with precision(192):
        grid = Samples([dict(zip(names, map(arb, row))) for row in product(values, repeat=len(names))][:512])
        facts = [grid.values(fact.term) for fact in goal.state.facts]
        gaps = grid.values(scaled / add(*[part.weight * part.root for part in parts]))
        inside = [i for i, gap in enumerate(gaps) if gap.is_finite() and not any(f[i] < 0 for f in facts)]
        regular = [i for i in inside if all(grid.values(part.root)[i] > 0 for part in parts)]
        if not regular:
            raise Stuck
        tight = [i for i in inside if abs(gaps[i]) < _TIGHT]
        first = min(regular, key=lambda i: 0.0 if i in tight else float(gaps[i]))
    return [grid.points[i] for i in dict.fromkeys([first, *tight])]


def _around(goal: Goal, tight: list[Point]) -> list[Point]:
    steps = [side * step for step in _NEAR for side in (1, -1)]
    near = [{**p, name: (p[name] + step).mid()} for p in tight for name in p for step in steps]
    return [p for p, inside in zip(near, goal.region.holds_at(Samples(near))) if inside] + tight


def _first_guess(goal: Goal, scaled: Term, part: _Part, tight: list[Point], samples: Samples) -> Term:
    """Of a few rational functions that meet the root at the tight points, the one that loses least."""
    order = _order(goal, part.root) if _order(goal, goal.term) is not None else None
    if order is not None and order.q > 1:
        raise Stuck
    total = ONE if order is None else add(*map(var, goal.region.names))
    unit = ONE if not order else total ** num(order)
    tolerance = _EXACT if abs(value_at(scaled, tight[0])) < _TIGHT else _ROUGH
    matter = [tight[0], *[p for p in tight[1:] if value_at(part.weight, p) > 0]]
    guesses = [num(_simplest(value_at(part.root / unit, tight[0]), tolerance)) * unit]
    for points in (matter[:1], matter)[: len(matter)]:
        for power in (1, -1):
            try:
                plane = _plane((part.root / unit) ** power * total, points, tolerance, order is not None)
            except Stuck:
                continue
            guesses.append((plane / total) ** power * unit)

    def loss(guess: Term) -> float:
        losses = samples.values(part.side * part.weight * (part.root - _bound(part, guess)))
        with precision(53):
            shares = [lost / (abs(room) + _EXACT) for lost, room in zip(losses, samples.values(scaled))]
        return max([float(share.mid()) for share in shares if share.is_finite()], default=float("inf"))

    usable = [
        _factored(goal.state.form(g)) for g in guesses if not any(v <= 0 for v in goal.samples.values(g))
    ]
    if not usable:
        raise Stuck
    return min(dict.fromkeys(usable), key=loss)


def _plane(term: Term, points: list[Point], tolerance: float, homogeneous: bool) -> Term:
    """The tangent plane at the first point, tilted as little as it takes to meet the term at the others."""
    names = sorted(points[0])
    slopes = [_simplest(value_at(derivative(term, name)[0], points[0]), _ROUGH**2) for name in names]
    weights, done = [*slopes, fmpq(0)], list[list[fmpq]]()
    for point in points:
        row = [*[_simplest(point[name], _EXACT) for name in names], fmpq(0 if homogeneous else 1)]
        direction = row if done or homogeneous else [*[fmpq(0)] * len(names), fmpq(1)]
        for earlier in done:
            direction = [
                d - e * _dot(row, earlier) / _dot(earlier, earlier) for d, e in zip(direction, earlier)
            ]
        if any(direction):
            miss = _simplest(value_at(term, point), tolerance) - _dot(weights, row)
            weights = [w + d * miss / _dot(direction, row) for w, d in zip(weights, direction)]
            done.append(direction if done else row)
    if max(weight.height_bits() for weight in weights) > 32:
        raise Stuck  # the root is irrational there
    return add(*[num(w) * x for w, x in zip(weights, [*map(var, names), ONE]) if w])


def _dot(u: list[fmpq], v: list[fmpq]) -> fmpq:
    return sum([a * b for a, b in zip(u, v)], fmpq(0))


def _factored(form: Form) -> Term:
    constant, factors = form.factors
    return mul(num(constant), *[factor**n if n > 0 else (1 / factor) ** -n for factor, n in factors])


def _bound(part: _Part, guess: Term) -> Term:
    """Above the root if that is subtracted, and below it if it is added."""
    n, power = part.degree, part.power
    if part.side < 0:
        return ((n - 1) * guess + power / guess ** (n - 1)) / n
    return n * guess * power / ((n - 1) * power + guess**n)


def _from_bounds(scale: Term, guesses: list[tuple[_Part, Term]], rest: Term, state: PartialProof) -> Proof:
    state, losses = state.have(Fact(scale, True)), []
    for (side, weight, root, n, _), guess in guesses:
        lemma, proof = lemmas.tangent_to_power(n)
        values = {"a": root, "b": guess} if side < 0 else {"a": guess, "b": root}
        state = state.defining(guess).have(Fact(guess, True)).have(Fact(weight)).use(lemma, proof, values)
        share = 1 / (n * guess ** (n - 1)) if side < 0 else root / ((n - 1) * root**n + guess**n)
        losses.append(weight * share * lemma.goal.at(values).term)
    state = state.defining(rest).have(Fact(rest, state.goal.strict))
    return state.ring(scale * add(rest, *losses)).close()
