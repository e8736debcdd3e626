"""Paths along which abs(A)/B outgrows every constant, and the proofs that they do.

Each variable stays at a simple value or at an edge of its range, or runs to one end at some speed. A
direction in which the ratio grows is then run through fast enough for the ratio to pass the parameter.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import combinations, islice

from flint import arb

from symbounds.deriving.asymptotics.eventually import eventually
from symbounds.deriving.asymptotics.lemmas import (
    BRIEFLY,
    attempt,
    concluded,
    opening,
    size_bounds,
)
from symbounds.deriving.asymptotics.sums import StandIns, expand_binder
from symbounds.deriving.asymptotics.wording import readable
from symbounds.deriving.obligations import as_printed
from symbounds.deriving.problem import Problem
from symbounds.kernel.binders import ITERATED
from symbounds.kernel.evidence import Evidence
from symbounds.kernel.limits import precision
from symbounds.kernel.statements import Relation, Statement
from symbounds.kernel.terms import ONE, ZERO, Term, add, call, num, substitute, subterms, var
from symbounds.proving.orders import Order, Path
from symbounds.search.forms import Form, has, solutions
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS
from symbounds.search.samples import Samples, sign_of

_BITS = 1400
_FAR = (10**6, 10**24, 10**96)  # values of the speed at which a direction is judged
_NEAR = (6, 16, 48)  # the same, for sums, which have no quick value far out
_GROWTH = 1.1  # of the ratio, from each of these to the next
_MAX_DIRECTIONS = 3000
_MAX_COST = 9
_BALANCE_PRICE, _MAX_RIVALS = 2, 6
_STARTS = (1, 2, 3, 4, 10, 30, 100, 1000)


class PathSearch:
    def __init__(self, order: Order, problem: Problem) -> None:
        self.order, self.problem = order, problem
        taken = order.shape.variables
        self.parameter = next(
            name for name in ("C", *[f"C_{n}" for n in range(1, len(taken) + 2)]) if name not in taken
        )
        self.t = var(self.parameter)
        self.sides = [StandIns(problem).far_out(side) for side in (order.left, order.right)]
        self.has_sums = any(has(side, frozenset(ITERATED)) for side in self.sides)
        groups = [
            part.args
            for side in self.sides
            for part in subterms(side, bodies=False)
            if part.op in ("min", "max")
        ]
        groups += [part.args for part in subterms(self.sides[1], bodies=False) if part.op == "add"]
        pairs = [(p, q) for group in groups for p, q in combinations(group, 2)]
        self.rivals = [(p, q) for p, q in pairs if len(p.variables | q.variables) > 1][:_MAX_RIVALS]
        self._solved: dict[str, list[Term]] = {}
        self.is_plain = self.sides == [order.left, order.right] and not self.has_sums
        self.samples = Samples([{self.parameter: arb(t)} for t in (_NEAR if self.has_sums else _FAR)], _BITS)

    def directions(self) -> Iterator[dict[str, Term]]:
        """Those in which the ratio seems unbounded, the simplest first."""
        names = self.problem.region.order
        orders = (
            [names, names[::-1]] if self.rivals else [names]
        )  # a balance is solved for the later variable
        every = (
            values
            for cost in range(_MAX_COST + 1)
            for order in orders
            for values in self._assignments(order, {}, cost)
        )
        return filter(self._grows, islice(every, _MAX_DIRECTIONS))

    def _assignments(self, names: list[str], values: dict[str, Term], cost: int) -> Iterator[dict[str, Term]]:
        if not names:
            yield from [values] * (cost == 0)
            return
        for price, value in self._choices(names[0], values):
            extended = {**values, names[0]: value}
            if (
                price <= cost
                and (names[0] not in self.order.fixed or not value.variables)
                and self._allows(names[0], extended)
            ):
                yield from self._assignments(names[1:], extended, cost - price)

    def _allows(self, name: str, values: Mapping[str, Term]) -> bool:
        """Whether the hypotheses that have just got all their values seem to hold."""
        ready = [
            f for f in self.problem.facts if name in f.term.variables and f.term.variables <= values.keys()
        ]
        margins = [(fact, self.samples.values(fact.at(values).term)[-1]) for fact in ready]
        return all(m > 0 or not fact.strict and m.is_finite() and m.contains(0) for fact, m in margins)

    def _choices(self, name: str, values: Mapping[str, Term]) -> list[tuple[int, Term]]:
        """Values for a variable, each with its price."""
        t, (low, high) = self.t, [self._end(name, values, side) for side in (1, -1)]
        speeds = [(1, t), (3, t**2), (3, call("ln", t)), (4, t**4)]
        if low and high and self.samples.vanishes(high - low):
            return [(0, low)]
        if low and high:
            found = [(0, low), (0, high), (0, (low + high) / 2), (1, (9 * low + high) / 10)]
            gap = ONE if (high - low).variables == frozenset() else high - low
            found += [
                pair for price, s in speeds for pair in ((price, low + gap / s), (price, high - gap / s))
            ]
            found += [(price + 1, low + s) for price, s in speeds[:3] if high.variables]
        elif low or high:
            end, side = (low, 1) if low else (high or ZERO, -1)
            found = [(0, end), (0, end + side), (1, end + 9 * side)]
            found += [(price, side * s + (end if end.variables else ZERO)) for price, s in speeds]
            found += [(price, end + side / s) for price, s in speeds]
            found += [(price + 1, end * s) for price, s in speeds[:1] if end.variables]
        else:
            found = [(0, ONE), (0, ZERO), (1, -ONE)]
            found += [
                (price + (side < 0), side * value)
                for price, s in speeds
                for value in (s, 1 / s)
                for side in (1, -1)
            ]
        found += [
            (_BALANCE_PRICE, substitute(value, values))
            for value in self._balances(name)
            if value.variables <= values.keys()
        ]
        if name in self.problem.integers:
            return [(price, call("ceil", value)) for price, value in found]
        return found

    def _balances(self, name: str) -> list[Term]:
        """Values at which two rival terms are equal. A ratio often peaks there, far from any edge."""
        if name not in self._solved:
            context, found = self.problem.context, list[Term]()
            for p, q in self.rivals:
                with suppress(*DEAD_ENDS):
                    found += solutions(Form(p - q, context), name, context)[:1]
            self._solved[name] = [value for value in dict.fromkeys(found) if value.variables]
        return self._solved[name]

    def _end(self, name: str, values: Mapping[str, Term], side: int) -> Term | None:
        """The edge on this side that is innermost far out."""
        ends = [
            substitute(end, values)
            for end, s in self.problem.region.ends(name)
            if s == side and end.variables <= values.keys()
        ]
        return max(ends, key=lambda end: (self.samples.values(end)[-1] * side).mid(), default=None)

    def _grows(self, values: Mapping[str, Term]) -> bool:
        left, right = [self.samples.values(substitute(side, values)) for side in self.sides]
        if all(a.is_finite() and (b < 0 or b.is_zero() and not a.contains(0)) for a, b in zip(left, right)):
            return True
        with precision(64):
            first, second, third = [abs(a) / b for a, b in zip(left, right)]
            return bool(third > _GROWTH * second and second > _GROWTH * first and first > 0)

    def refutations(self, direction: Mapping[str, Term]) -> Iterator[tuple[Evidence, Path]]:
        is_whole = any(direction[name].variables for name in self.problem.integers & direction.keys())
        for values, start in self._paced(direction, is_whole):
            with suppress(*DEAD_ENDS):
                yield self._proved(values, start, is_whole)

    def _paced(
        self, direction: Mapping[str, Term], is_whole: bool
    ) -> Iterator[tuple[dict[str, Term], int | None]]:
        """The direction at each pace that seems enough, with the start that seems enough, if one is seen."""
        t = self.t

        def grown(x: Term) -> Term:
            return num(2) ** x if is_whole else call("exp", x)

        paces = [
            t,
            t**2,
            t**3,
            t**4,
            t**8,
            grown(t),
            grown(t**2),
            grown(t**3),
            grown(t**4),
            grown(grown(t)),
            grown(grown(t**3)),
        ]
        line = Problem(
            t, (self.parameter,), (Relation(t, ">=", num(2)),), frozenset([self.parameter] * is_whole)
        )
        checks = Samples([{self.parameter: arb(n)} for n in (*_STARTS, 5, 7, 15, 50, 300)], _BITS)
        for pace in paces if any(value.variables for value in direction.values()) else [t]:
            values = {name: substitute(value, {self.parameter: pace}) for name, value in direction.items()}
            if not self._outgrows(direction, pace):
                continue
            values = {name: self._short(value, line) for name, value in values.items()}
            goals = self._along(values, 1, is_whole).goals()
            margins = [(goal, checks.values(goal.term)) for goal in goals]
            fails = [
                int(float(p[self.parameter]))
                for k, p in enumerate(checks.points)
                if any(
                    m[k] < 0
                    or goal.strict
                    and m[k].is_zero()
                    or not m[k].is_finite()
                    and p[self.parameter] < 2
                    for goal, m in margins
                )
            ]
            yield values, next((start for start in _STARTS if start > max(fails, default=0)), None)

    def _outgrows(self, direction: Mapping[str, Term], pace: Term) -> bool:
        """Whether the ratio seems to gain on the parameter."""
        speeds = [point[self.parameter] for point in self.samples.points[1:]]
        left, right = [self.samples.values(substitute(side, direction))[1:] for side in self.sides]
        if not right[-1] > 0:
            return True
        with precision(64):
            shares = [abs(a) / b / _inverse(pace, speed) for a, b, speed in zip(left, right, speeds)]
            return bool(
                shares[1] > _GROWTH * shares[0] or shares[1] > _GROWTH and shares[1] * _GROWTH > shares[0]
            )

    def _short(self, value: Term, line: Problem) -> Term:
        inner = readable(value.args[0] if value.op == "ceil" else value, line)
        return call("ceil", inner) if value.op == "ceil" and not line.context.is_integer(inner) else inner

    def _along(self, values: Mapping[str, Term], start: int | Term, is_whole: bool) -> Statement:
        """What is to be proved. An integer parameter is later rounded up to, which takes B >= 0."""
        given = [
            Relation(substitute(a, values), op, substitute(b, values)) for a, op, b in self.order.shape.given
        ]
        left, right = [substitute(side, values) for side in (self.order.left, self.order.right)]
        side = sign_of(self.samples.values(substitute(self.sides[0], values))[0])
        left = left if side >= 0 else -left
        beyond = Relation(self.t, ">=", num(start) if isinstance(start, int) else start)
        links = (*given, *[Relation(right, ">=", ZERO)] * is_whole, Relation(left, ">", self.t * right))
        return Statement(links, (beyond,), frozenset([self.parameter] * is_whole))

    def _proved(self, values: dict[str, Term], early: int | None, is_whole: bool) -> tuple[Evidence, Path]:
        start: Term = num(early or 1)
        statement = self._along(values, start, is_whole)
        lemma = attempt(statement, BRIEFLY) if early and self.is_plain else None
        if lemma is None:
            line = Problem(self.t, (self.parameter,), statement.given, statement.integers)
            far, lemma = eventually(line, statement.conclusions, expand_binder)
            if far.op != "num":
                raise Stuck
            start = num(max(start.data, far.data))
        at = {self.parameter: call("ceil", self.t) if is_whole else self.t}
        path = Path(
            self.parameter, start, {name: as_printed(substitute(value, at)) for name, value in values.items()}
        )
        whole = self.order.settling(path)
        state, main = opening(whole), lemma.goals(**at)[-1]
        state = lemma.used(state.known(at[self.parameter]) if is_whole else state, **at)
        left, right = statement.conclusions[-1].left, substitute(self.order.right, path.values)
        left, size = substitute(left, at), whole.conclusions[-1].left
        state = size_bounds().used(state, x=size.args[0])
        margin = add(size - left, main.term, *[(at[self.parameter] - self.t) * right] * is_whole)
        lemma = concluded(whole, state, [*[None] * (len(whole.goals()) - 1), margin])
        return Evidence(whole, tuple([proof for _, proof in lemma.parts])), path


def _inverse(pace: Term, value: arb) -> arb:
    """The parameter at which a pace has this value."""
    if pace.op == "var":
        return value
    if pace.op == "exp":
        return _inverse(pace.args[0], value.log())
    base, exponent = pace.args
    return (
        _inverse(exponent, value.log() / arb(2).log())
        if base.op == "num"
        else value ** (1 / arb(exponent.data))
    )
