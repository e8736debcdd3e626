"""Jensen's inequality from a tangent at the mean, and its converse from a chord."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import permutations

from symbounds.kernel.binder_rules import Combination, combined, kind_of
from symbounds.kernel.derivative import derivative
from symbounds.kernel.ranges import enter
from symbounds.kernel.rules import Proof, equation
from symbounds.kernel.signatures import CONDITIONS
from symbounds.kernel.statements import Fact, facts_of
from symbounds.kernel.terms import INFINITY, ONE, ZERO, Term, add, call, num, substitute, subterms, var
from symbounds.search.binders.closing import by_numbers
from symbounds.search.binders.expansion import linear_binders
from symbounds.search.binders.family import Estimate, Family, termwise
from symbounds.search.binders.independence import newest
from symbounds.search.binders.instances import at_points, quantifiers
from symbounds.search.binders.lemmas import positive
from symbounds.search.binders.pointwise import ends, factors, leaves, slope, stand_in, where_equal
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.forms import Form, negated, quotient, replace, signed
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS

_KINKS = ("abs", "max", "min")


class Composition:
    """A member's body as a function of the bodies of others, each of which has a variable."""

    def __init__(self, family: Family, target: Term, bodies: list[Term]) -> None:
        self.family, self.target, self.context = family, target, family.inside.context
        self.function, self.arguments = family.bodies[target], dict[str, Term]()
        pending = list(bodies)
        for place, body in enumerate(bodies):
            if family.varies(self.function) and family.varies(pending[place]):
                self.context, x = stand_in(self.context, body, *family.bodies.values())
                terms = [self.function, *pending[place + 1 :]]
                if solved := next(where_equal(family, terms, pending[place], x, self.context), None):
                    self.function, pending[place + 1 :] = solved[0], solved[1:]
                    self.arguments[x.data] = body
        if family.varies(self.function):
            self.function = self._normal(self.function)
        self.arguments = {x: body for x, body in self.arguments.items() if x in self.function.variables}

    def _normal(self, term: Term) -> Term:
        return Form(term, self.context).term

    def _slopes(self, function: Term) -> tuple[dict[str, Term], Term]:
        """The partial derivatives, and the tangent's value at the origin."""
        slopes = {x: self._normal(derivative(function, x)[0]) for x in self.arguments}
        return slopes, self._normal(function - add(*[c * var(x) for x, c in slopes.items()]))

    def may_bend(self, side: int) -> bool:
        """False if the function plainly curves the wrong way, as exp does for a bound from above."""
        for x in self.arguments if not self._kinks(self.function) else ():
            curve = self._normal(derivative(derivative(self.function, x)[0], x)[0])
            if curve is not ZERO and self.context.has_sign(Fact(signed(curve, -side))):
                return False
        return True

    def estimate(self, side: int) -> Estimate:
        family, kinks = self.family, self._kinks(self.function)
        # A homogeneous function has one tangent along each ray, so the mass does not matter.
        scale = ONE if not kinks and self._slopes(self.function)[1] is ZERO else family.value(ONE)
        centre = {x: quotient(family.value(h), scale) for x, h in self.arguments.items()}
        value = substitute(self.function, centre)
        claim = signed(self.target - (value if scale is ONE else scale * value), side)
        return Estimate(claim, partial(self._by_branches, side, centre, self.function))

    def _kinks(self, function: Term) -> list[Term]:
        parts = subterms(function, bodies=False)
        return [part for part in parts if part.op in _KINKS and not part.variables.isdisjoint(self.arguments)]

    def _tangent(self, side: int, function: Term, point: dict[str, Term]) -> Combination:
        slopes, level = self._slopes(function)
        line = [(c, self.arguments[x]) for x, c in slopes.items()] + ([] if level is ZERO else [(level, ONE)])
        return (num(side), self.family.bodies[self.target]), *[
            (signed(substitute(c, point), -side), h) for c, h in line
        ]

    def _by_branches(self, side: int, centre: dict[str, Term], function: Term, state: BinderProof) -> Proof:
        """At a kink, the tangent to either branch will do."""
        for kink in self._kinks(function)[:1]:
            a, b = (kink.args[0], negated(kink.args[0])) if kink.op == "abs" else kink.args
            gap = substitute(a if kink.op == "abs" else a - b if kink.op == "max" else b - a, centre)
            return state.split(
                gap, *[partial(self._by_branches, side, centre, replace(function, {kink: u})) for u in (a, b)]
            )
        state, terms = self._within_the_ends(state, centre), self._tangent(side, function, centre)
        with suppress(*DEAD_ENDS):
            state = self.family.averaged(state, terms, BinderProof.prove)
            with suppress(*DEAD_ENDS):
                return state.ring(self.family.total(terms)).close()
            return by_numbers(state)
        return self._off_the_ends(side, centre, function, state)

    def _margins(self, centre: dict[str, Term]) -> Iterator[tuple[str, int, Term]]:
        for x, body in self.arguments.items() if len(centre) == 1 else ():
            yield from [
                (x, way, end) for way, end in zip((1, -1), ends(self.family, body)) if end is not None
            ]

    def _within_the_ends(self, state: BinderProof, centre: dict[str, Term]) -> BinderProof:
        for x, way, end in self._margins(centre):
            if not state.context.shows(Fact(signed(centre[x] - end, way))):
                with suppress(*DEAD_ENDS):
                    terms = ((num(way), self.arguments[x]), (signed(end, -way), ONE))
                    state = self.family.averaged(state, terms, BinderProof.prove)
        return state

    def _near_the_end(
        self, side: int, centre: dict[str, Term], function: Term, way: int, end: Term, state: BinderProof
    ) -> Proof:
        """The mean is at an end. For each s > 0, a tangent nearby shows that the goal falls short by less."""
        ((x, mean),), bodies = centre.items(), self.family.bodies.values()
        c, s = [var(state.fresh(name, function, *bodies)) for name in "cs"]
        terms = self._tangent(side, function, {x: c})
        inside = [
            call(">", signed(c - edge, direction), ZERO) for _, direction, edge in self._margins(centre)
        ]
        tangents = Term(
            "all", (call(">=", self.family.total(terms), ZERO), INFINITY, INFINITY, *inside), c.data
        )
        state = state.general(
            tangents, lambda inner: self.family.averaged(inner, terms, BinderProof.prove).close()
        )
        state = state.evidently(*equation(mean, end)).rewriting(mean, end)

        def nearby(inner: BinderProof) -> Proof:
            inner = inner.instance(tangents, end + way * s / (2 + 2 * s))
            return by_numbers(inner)

        goal = state.goal.term
        close = Term("all", (call(">", goal + s, ZERO), call("open", ZERO), INFINITY), s.data)
        state = state.general(close, nearby)
        return state.split(goal, BinderProof.close, lambda short: by_numbers(short.instance(close, -goal)))

    def _off_the_ends(self, side: int, centre: dict[str, Term], function: Term, state: BinderProof) -> Proof:
        """A tangent may be vertical where the mean is at an end."""
        for x, way, end in self._margins(centre):
            margin = signed(centre[x] - end, way)
            if not state.context.shows(positive(margin)) and not _has_a_slope(state, function, x, end):
                return state.split(
                    -margin,
                    partial(self._near_the_end, side, centre, function, way, end),
                    partial(self._by_branches, side, centre, function),
                )
        raise Stuck


def _has_a_slope(state: BinderProof, function: Term, name: str, point: Term) -> bool:
    with suppress(*DEAD_ENDS):
        return bool(state.within(-1).defining(substitute(derivative(function, name)[0], {name: point})))
    return False


def tangent(family: Family, target: Term, side: int) -> Iterator[Estimate]:
    own = family.bodies[target]
    others = sorted(
        [h for h in family.bodies.values() if h is not own and h.op not in CONDITIONS], key=lambda h: h.size
    )
    inner = [
        p for p in subterms(own, bodies=False) if family.varies(p) and p is not own and p.sort == own.sort
    ]
    spanned = [[part] for part in reversed(inner) if part not in others and family.span(part, target)]
    choices = [*[[h] for h in others], *spanned[:1], others, *_with_the_linear_part(family, target, others)]
    for bodies in choices if own.op not in CONDITIONS else ():
        with suppress(*DEAD_ENDS):
            composition = Composition(family, target, bodies)
            if (
                composition.arguments
                and not family.varies(composition.function)
                and composition.may_bend(side)
            ):
                yield composition.estimate(side)


def _with_the_linear_part(family: Family, target: Term, others: list[Term]) -> Iterator[list[Term]]:
    """The members in which the goal is linear may count as one, as in the formula of Donsker and Varadhan."""
    form = family.state.form(family.state.goal.term)
    lines = {b: form.linear(b) for b in family.bodies if b is not target}
    parts = {family.bodies[b]: line[0] for b, line in lines.items() if line and not linear_binders(line[0])}
    if len(parts) > 1:
        yield [*[h for h in others if h not in parts], combined([(c, h) for h, c in parts.items()])]


def another_member(family: Family, target: Term, side: int) -> Iterator[Estimate]:
    """A supremum is at least each of its terms, and the hypotheses may speak of one."""
    own = family.bodies[target]
    for other in family.bodies.values() if kind_of(own) == "supremum" and side > 0 else ():
        if other is not own:
            yield termwise(family, ((ONE, own), (num(-1), other)))


def between_ends(family: Family, target: Term, side: int) -> Iterator[Estimate]:
    own = family.bodies[target]
    end = ends(family, own)[side < 0] if family.mass else None
    if end is not None and end is not ZERO and own.op not in CONDITIONS:
        yield termwise(family, ((num(side), own), (signed(end, -side), ONE)))


def chord(family: Family, target: Term, side: int) -> Iterator[Estimate]:
    own = family.bodies[target]
    inner = [h for h in family.bodies.values() if h is not own and h in subterms(own, bodies=False)]
    for z in dict.fromkeys([*inner, *leaves(family, own)]) if own.op not in CONDITIONS else ():
        low, high = ends(family, z) if z is not own else (None, None)
        if low is not None and high is not None:
            with suppress(*DEAD_ENDS):
                start, finish = [replace(own, {z: end}) for end in (low, high)]
                line = start + family.normal((finish - start) / (high - low)) * (z - low)
                if family.span(line, target):
                    yield termwise(family, ((num(side), own), (num(-side), line)))


def supporting_line(family: Family, target: Term, side: int) -> Iterator[Estimate]:
    """A hypothesis about any two points of an unknown function, taken at its argument and at the mean."""
    own = family.bodies[target]
    for value in [f for f in factors(own) if f.op == "entry" and len(f.args) == 1 and family.varies(f)]:
        (z,), weight = value.args, replace(own, {value: ONE})
        for hypothesis in [fact.term for fact in family.state.facts if kind_of(fact.term) == "quantifier"]:
            names, claim = quantifiers(hypothesis)
            is_about = any(part.op == "entry" and part.data == value.data for part in subterms(claim))
            if len(names) == 2 and is_about and family.span(weight * z) and family.span(weight):
                total = family.state.form(family.value(weight)).term
                centre = quotient(family.state.form(family.value(weight * z)).term, total)
                for points in permutations((z, centre)):
                    gap = facts_of(substitute(claim, dict(zip(names, points))))[0].term
                    if family.span(weight * gap):
                        yield termwise(
                            family, ((ONE, weight * gap),), partial(_instance, hypothesis, points, weight)
                        )


def _instance(hypothesis: Term, points: tuple[Term, ...], weight: Term, state: BinderProof) -> Proof:
    return at_points(state, hypothesis, points).have(Fact(weight)).close()


def inside_the_mean(state: BinderProof) -> Iterator[Move]:
    """f(E[Z]) <= E[Y] follows from f(Z) <= Y, if f is convex. The mean of f(Z) need not be known."""
    means = [binder for binder in linear_binders(state.goal.term) if binder.op == "mean"]
    rates = {binder: slope(state.context, state.goal.term, binder) for binder in means if len(means) > 1}
    curved = [binder for binder, rate in rates.items() if linear_binders(state.form(rate).term)]
    if len(curved) == 1 and any(kind_of(part) for part in subterms(*[binder.args[0] for binder in means])):
        yield Move(1, partial(_above_the_tangent, rates))


def _above_the_tangent(rates: dict[Term, Term], state: BinderProof) -> Proof:
    goal, parts = state.goal, tuple([(rate, binder) for binder, rate in rates.items()])

    def pointwise(inner: BinderProof) -> Proof:
        point = newest(inner, state)
        there = Fact(replace(goal.term, {b: enter(b, point)[0] for b in rates}), goal.strict)
        gap = Fact(inner.goal.term - there.term)
        inner = inner.defining(there.term).evidently(gap)
        return inner.have(there).adding_up(gap.term, there.term)

    state = state.termwise(parts, goal.term - combined(parts), goal.strict, pointwise)
    return state.adding_up(state.facts[-1].term)
