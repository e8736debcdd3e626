"""From a claim's counterexamples to cuts: conditions on the constants that rule those counterexamples out.

All of this only steers the search. The claims are proved afterwards.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from flint import arb

from symbounds.deriving.asymptotics.lemmas import AT_LENGTH, opening, required
from symbounds.kernel.evidence import Evidence
from symbounds.kernel.expansion import Expansion, Model
from symbounds.kernel.statements import Fact, Relation, Statement
from symbounds.kernel.terms import ZERO, Term, add, call, fresh_name, num, substitute, var
from symbounds.ledger.claims.model import ClaimsFile, Entry
from symbounds.ledger.claims.shorthands import relations_at
from symbounds.ledger.improving_program import Cut, Values
from symbounds.proving import Certificate, Verdict
from symbounds.proving.decide import replay
from symbounds.search.binders.schedule import is_beyond_numbers
from symbounds.search.feasibility import seems_feasible
from symbounds.search.forms import DISCRETE, has, summands
from symbounds.search.models.hunt import ModelHunt
from symbounds.search.prove.prover import DEAD_ENDS
from symbounds.search.refute.hunt import Hunt
from symbounds.search.regions import Region
from symbounds.search.samples import Point, Samples, value_at

_MODEL_SECONDS = 0.4  # of one hunt for functions or distributions that break a claim
_HAIR = num(1, 10**6)  # so that an integer which is known only as a ball rounds to itself
_NEGLIGIBLE = 1e-12  # a margin that fails by less is put down to floats


class Constraint:
    """A claim, as a condition on the constants that it has."""

    def __init__(self, name: str, statement: Statement, constants: frozenset[str]) -> None:
        self.name, self.constants = name, statement.variables & constants
        limits = [link for link in statement.given if self._is_on_constants(link)]
        self.limits = [Cut(name, fact.term, fact.strict) for link in limits for fact in link.facts()]
        self.statement = replace(statement, given=tuple(r for r in statement.given if r not in limits))
        self.constants &= self.statement.variables
        self._rows: list[list[float]] = []

    def _is_on_constants(self, link: Relation) -> bool:
        names = link.left.variables | link.right.variables
        return bool(names) and names <= self.constants and not is_beyond_numbers(Statement((link,)))

    def _with(self, values: Values) -> Statement:
        terms = _terms(values)
        conclusions, given = [
            relations_at(links, terms) for links in (self.statement.conclusions, self.statement.given)
        ]
        return replace(self.statement, conclusions=conclusions, given=given)

    def cuts(self, values: Values, safe: Values, thorough: bool = True) -> list[Cut]:
        """Cuts that the values miss, from the worst counterexamples. At `safe`, the hypotheses can hold.

        Unless `thorough`, only a fixed spread of points is tried.
        """
        statement = self._with(values)
        with suppress(*DEAD_ENDS):
            if is_beyond_numbers(statement):
                model = ModelHunt(statement, refuting=True).turn(_MODEL_SECONDS) if thorough else None
                return list(self._in_model(model, values)) if model else []
            if not statement.variables:
                return list(self._at({}, values))
            hunt = Hunt(statement)
            if not seems_feasible(hunt.region):
                return list(self._keeping_a_point(values, safe))
            if thorough:
                worst = hunt.worst(self._rows, effort=1)
                self._rows = [row for row, _ in worst] or self._rows
                points = [point for _, point in worst]
            else:
                points = [point for goal in hunt.goals for point in _lowest(goal.term, hunt.region.samples)]
            return [cut for point in points for cut in self._at(_exactly(point), values)]
        return []

    def learn(self, refutation: Verdict, values: Values) -> list[Cut]:
        """Cuts from a counterexample that `cuts` has missed."""
        model = refutation.certificate and refutation.certificate._evidence.model
        with suppress(*DEAD_ENDS):
            return list(self._in_model(model, values) if model else self._at(refutation._point or {}, values))
        return []

    def proved_in_general(self, entry: Entry, file: ClaimsFile) -> Verdict | None:
        """The entry as a case of the claim for all constants of the same signs, which can be easier."""
        assert entry.statement is not None and file.objective is not None
        values, renaming, signs = {}, {}, list[Relation]()
        for name in sorted(self.constants):
            x, value = (
                var(fresh_name(f"c{len(signs)}", self.statement.variables)),
                file.objective.constants[name.strip()],
            )
            values[x.data], renaming[name] = value, x
            signs.append(Relation(x, ">" if value_at(value, {}) > 0 else "<=", ZERO))
        conclusions, given = [
            relations_at(links, renaming) for links in (self.statement.conclusions, self.statement.given)
        ]
        general = replace(self.statement, conclusions=conclusions, given=(*given, *signs))
        with suppress(*DEAD_ENDS):
            lemma = required(general, AT_LENGTH)
            proofs = [
                lemma.used(opening(entry.statement, goal), **values).close()
                for goal in entry.statement.goals()
            ]
            verdict = replay(Certificate(Evidence(entry.statement, tuple(proofs))), entry.statement)
            return verdict if verdict.status == "proved" else None
        return None

    def _at(self, point: Mapping[str, Term], values: Values) -> Iterator[Cut]:
        moving = self._following(point, values)
        goals = self.statement.goals()
        if not self.statement.integers.isdisjoint(moving) and any(has(goal.term, DISCRETE) for goal in goals):
            moving |= {
                name: call("ceil", moving[name] - _HAIR) for name in self.statement.integers & point.keys()
            }
        return self._failing([goal.at(moving) for goal in goals], values)

    def _failing(self, facts: list[Fact], values: Values) -> Iterator[Cut]:
        table = Samples([{}])
        for fact in facts:
            margin = _margin(fact.term, _terms(values))
            if table.values(substitute(margin, _terms(values)))[0] < _NEGLIGIBLE * (1 if fact.strict else -1):
                yield Cut(self.name, margin, fact.strict)

    def _following(self, point: Mapping[str, Term], values: Values) -> dict[str, Term]:
        """The point, made to move with each edge of the hypotheses that the constants move.

        Given n >= c/eps^2, a counterexample at a fixed n would be lost to the slightest rise of c.
        """
        moving, numbers = dict(point), _terms(values)
        signs = [Fact(var(name) if q > 0 else -var(name), True) for name, q in values.items() if q]
        region = Region((*self.statement.premises(), *signs), frozenset(), ())
        settled: set[str] = set()
        for fact in self.statement.premises():
            names = sorted(
                fact.term.variables & point.keys() - settled,
                key=lambda name: (name in self.statement.integers, len(region.edges(name)), name),
            )
            edges = [(name, edge.value) for name in names for edge in region.edges(name) if edge.fact == fact]
            if edges and not self.constants.isdisjoint(fact.term.variables):
                name, edge = edges[0][0], substitute(edges[0][1], moving)
                here = value_at(substitute(edge, numbers), {})
                if here.is_finite():
                    shift = _exactly({name: here})[name]
                    moving[name] = point[name] + edge if here.contains(0) else point[name] * edge / shift
                    settled.add(name)
        return moving

    def _keeping_a_point(self, values: Values, safe: Values) -> Iterator[Cut]:
        """The hypotheses have no point left. Ask that they keep the one that comes nearest."""
        old, new = Hunt(self._with(safe)).region.samples, self._with(values).premises()
        misses = [sum([max(0, -float(value_at(fact.term, point))) for fact in new]) for point in old.points]
        point = _exactly(old.points[misses.index(min(misses))])
        return self._failing([fact.at(point) for fact in self.statement.premises()], values)

    def _in_model(self, model: Model, values: Values) -> Iterator[Cut]:
        free = tuple([(name, (var(name),)) for name in self.constants])
        expansion = Expansion(replace(model, values=model.values + free))
        cases = expansion.cases(self.statement, self.statement.conclusions)
        return self._failing(
            [goal.at(dict(model.point)) for case in cases if not case.given for goal in case.goals()], values
        )


def _terms(values: Values) -> dict[str, Term]:
    return {name: num(q) for name, q in values.items()}


def _lowest(term: Term, samples: Samples) -> list[Point]:
    """The sample at which the term is most negative, compared with its parts, if there is one."""
    shares = samples.values(term / add(*[call("abs", part) for part in summands(term)]))
    failing = [place for place, share in enumerate(shares) if share < 0]
    return [samples.points[min(failing, key=lambda place: shares[place].mid())]] if failing else []


def _exactly(point: Point) -> dict[str, Term]:
    """The midpoints, with powers of 2 kept apart, since a point may be as far out as 10^10000."""
    parts = {name: arb(x).mid().man_exp() for name, x in point.items()}
    return {
        name: num(digits) * num(2) ** num(power) if abs(power) > 1000 else num(point[name].mid().fmpq())
        for name, (digits, power) in parts.items()
    }


def _margin(term: Term, numbers: Mapping[str, Term]) -> Term:
    """A term of the same sign. The logarithm of the ratio of two sides stays informative on any scale."""
    parts = [(part, value_at(substitute(part, numbers), {})) for part in summands(term)]
    above, below = [part for part, x in parts if not x < 0], [part for part, x in parts if x < 0]
    ratio = call("ln", add(*above) / -add(*below))
    return ratio if value_at(substitute(ratio, numbers), {}).is_finite() else term
