"""Where to look for a counterexample: simple points, every scale, edges, zeros and curved boundaries."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations, islice, product

from flint import arb, fmpq

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.functions.table import FUNCTIONS
from symbounds.kernel.limits import Undecided
from symbounds.kernel.statements import Fact, Relation, Statement
from symbounds.kernel.terms import Term, call, num, subterms, var
from symbounds.search.forms import Form, has, is_linear, solutions
from symbounds.search.numbers import closed_forms, exact, roundings, simplest_between
from symbounds.search.refute.descent import Descent, Placed, Row
from symbounds.search.refute.witnesses import FAILS, Witness, Witnesses
from symbounds.search.regions import region_of
from symbounds.search.samples import Point, Samples, value_at

_BITS = 320
_FINE_BITS = 12_000  # for points as near as 10^-3000 to an edge other than zero
_NEAR_EDGES = (-9.5, -8, -6.5, 0, 6.5, 8, 9.5)
_FEW = 6  # variables, whose simple values the grid can combine
_DIAGONAL = (1, 2, -1, 10, -10, 1000, -1000)
_SCANNED = 3000  # the first integers, each tried
_GRID_POINTS = 100  # about, of simple values
_DRAWN_FOR_WITNESS, _DRAWN_FOR_WORST = 150, 40  # random points, for each variable and unit of effort
_MAX_CONDITIONS = 6  # of the domain, on which to descend
_TIGHT_TOLERANCE, _TIGHT_HEIGHT = 1e-4, 10**4  # of closed forms for a point where a strict goal is tight


class Hunt:
    """The search for a counterexample to one statement. The kernel has confirmed each that it returns."""

    def __init__(self, statement: Statement) -> None:
        self.statement, self.goals = statement, statement.goals()
        self.region = region_of(statement)
        self.witnesses = Witnesses(statement, self.region, _BITS)
        self.descent = Descent(self.region, _BITS)

    def quick(self) -> Witness | None:
        """Try the simplest points, and the region's own samples."""
        names = self.region.order
        if not names:
            self.witnesses.satisfiable = bool(self.region.samples.points)
            return {} if self.witnesses.confirms({}) else None
        choices = [
            self.witnesses.simple_values(name)[: max(2, int(_GRID_POINTS ** (1 / len(names))))]
            for name in names
        ]
        size = self.region.batch(128)
        indices = sorted(islice(product(*[range(len(values)) for values in choices]), size), key=sum)
        grid = [{name: values[i] for name, values, i in zip(names, choices, row)} for row in indices]
        if len(names) > _FEW:
            grid += [dict.fromkeys(names, num(value)) for value in _DIAGONAL]
        if witness := self.witnesses.first_confirmed(grid):
            return self.witnesses.simpler_together(witness) or witness
        return self.witnesses.among(self.region.samples)

    def deep(self, effort: int) -> Witness | None:
        """Try everything else. The work grows with `effort`, from 0, which is one descent on each goal."""
        if not self.region.order:
            return None
        if not effort:
            return self._among_first_integers() or self._inside(effort)
        return (effort > 1 and self._near_edges()) or self._inside(effort) or self._on_boundaries(effort)

    def worst(self, starts: list[Row], effort: int) -> list[Placed]:
        """Points at which a goal clearly fails, each made as bad as it gets. They are not exact."""
        placed = self.descent.placed(starts + self.descent.drawn(_DRAWN_FOR_WORST * effort))
        found = [low for goal in self.goals for low in self.descent.minima(goal.term, placed, effort, True)]
        return [low for low in found if self.fails_at(low[0])]

    def fails_at(self, row: Row) -> bool:
        return self.witnesses.suspicion(self.descent.table(self.descent.placed([row]))) == [FAILS]

    def witness_at(self, row: Row) -> Witness | None:
        return self.witnesses.among(self.descent.table(self.descent.placed([row])))

    def _among_first_integers(self) -> Witness | None:
        name, *others = self.region.order
        has_series = any(has(goal.term, frozenset(BINDERS)) for goal in self.goals)
        if others or has_series or name not in self.region.integers:
            return None
        start = self.region.context.enclose(var(name)).lo
        first = int(start) if isinstance(start, fmpq) and abs(start) < 10**9 else 0
        return self.witnesses.among(Samples([{name: arb(first + n)} for n in range(_SCANNED)], 128))

    def _near_edges(self) -> Witness | None:
        fine = Descent(self.region, _FINE_BITS)
        rows = [[self.descent.random.choice(_NEAR_EDGES) for _ in self.region.order] for _ in range(12)]
        return Witnesses(self.statement, self.region, _FINE_BITS).among(fine.table(fine.placed(rows)))

    def _inside(self, effort: int) -> Witness | None:
        """Sample widely, then descend on each goal and on each condition of its domain."""
        count = _DRAWN_FOR_WITNESS * effort or _DRAWN_FOR_WITNESS // len(self.region.order) + 1
        placed = self.descent.placed(self.descent.drawn(count))
        if witness := self.witnesses.among(self.descent.table(placed)):
            return witness
        for goal in [*self.goals, *(self._conditions() if effort else ())]:
            if goal.strict and (witness := self._on_zeros(goal.term)):
                return witness
            for _, point in self.descent.minima(goal.term, placed, effort, fully=False):
                if witness := self._near(point, goal):
                    return witness
        return None

    def _conditions(self) -> list[Fact]:
        """The first few domain conditions in the conclusions that are not plainly true."""
        parts = [part for part in subterms(*[goal.term for goal in self.goals], bodies=False) if part.args]
        facts = [fact for part in parts for fact in FUNCTIONS[part.op].domain(*part.args)]
        bases = [part.args[0] for part in parts if part.op == "pow" and part.args[1].op != "num"]
        facts += [Fact(call("abs", base), True) for base in bases]
        doubtful = [fact for fact in facts if fact.term.variables and not self.region.context.has_sign(fact)]
        return list(dict.fromkeys(doubtful))[:_MAX_CONDITIONS]

    def _near(self, point: Point, goal: Fact) -> Witness | None:
        if value_at(goal.term, point) < 0:
            return self.witnesses.among(Samples([point], _BITS))
        # A strict goal can fail at one point alone, which then must be named exactly.
        options = [
            closed_forms(value, _TIGHT_TOLERANCE, _TIGHT_HEIGHT)[:3] if goal.strict else []
            for value in point.values()
        ]
        candidates = [dict(zip(point, values)) for values in islice(product(*options), 30)]
        return self.witnesses.first_confirmed(candidates)

    def _roots(self, form: Form) -> Iterator[tuple[str, Term]]:
        for name in sorted(form.term.variables):
            yield from [(name, root) for root in solutions(form, name, self.region.context)]

    def _on_zeros(self, term: Term) -> Witness | None:
        """Solve a factor for one variable, or set two variables equal, with simple values for the others."""
        context, names = self.region.context, self.region.order
        roots: list[tuple[str, Term]] = []
        with suppress(Undecided):
            for factor, _ in Form(term.args[0] if term.op == "abs" else term, context).factors[1]:
                roots += self._roots(Form(factor, context))
        for name, root in chain(roots, ((a, var(b)) for a, b in combinations(names, 2))):
            others = [other for other in names if other != name]
            choices = product(*[self.witnesses.simple_values(other)[:4] for other in others])
            rests = [dict(zip(others, values)) for values in islice(choices, 16)]
            candidates = [{**rest, name: self.witnesses.closed(root, rest)} for rest in rests]
            if witness := self.witnesses.first_confirmed(candidates):
                return witness
        return None

    def _on_boundaries(self, effort: int) -> Witness | None:
        """Search along each curved boundary that can be solved for a variable: extremes tend to lie there."""
        for relation in self.statement.given:
            form = self.region.forms.get(relation.facts()[0])
            if form is None or is_linear(form) or len(form.term.variables) < 2:
                continue
            others = [other for other in self.statement.given if other != relation]
            for name, root in [pair for pair in self._roots(form) if pair[0] not in self.region.integers][:2]:
                along = Hunt(replace(self.statement, given=(*others, Relation(var(name), "=", root))))
                for _, point in along.worst([], effort)[:2]:
                    if witness := self.witnesses.first_confirmed(list(self._beside(point, name, root))):
                        return self.witnesses.simplified(witness)
        return None

    def _beside(self, point: Point, name: str, root: Term) -> Iterator[Witness]:
        """Exact points near one at which the variable equals `root`: rational ones first."""
        for digits in (2, 4, 8, 16):
            rest = {other: num(_rounded(x, digits)) for other, x in point.items() if other != name}
            edge = self.witnesses.closed(root, rest)
            if value_at(edge, {}).is_finite():
                near = map(num, islice(roundings(exact(value_at(edge, {}))), 60))
                yield from [{**rest, name: value} for value in (*near, edge)]


def _rounded(value: arb, digits: int) -> fmpq:
    slack = 0 if value.is_integer() else abs(exact(value)) / 10**digits
    return simplest_between(exact(value) - slack, exact(value) + slack)
