"""The range of the variable in which an estimate holds, as one short formula, and the proof under it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from flint import fmpq

from symbounds.deriving.asymptotics.estimates import LEAST, Estimate
from symbounds.deriving.asymptotics.expansions import Need
from symbounds.deriving.asymptotics.lemmas import BRIEFLY, Lemma, attempt, combined, known, opening
from symbounds.deriving.asymptotics.scales import Limit
from symbounds.deriving.asymptotics.wording import readable, rounded_up
from symbounds.deriving.obligations import as_printed
from symbounds.deriving.tidying import length
from symbounds.kernel.intervals import is_finite
from symbounds.kernel.statements import Fact, Relation, Statement
from symbounds.kernel.terms import ZERO, Term, call, num, var
from symbounds.search.prove.partial_proof import PartialProof

_LARGEST_NUMBER = 10**12  # a start beyond this stays a formula
_MODEST = 100  # a formula that is never above this is replaced by a number


class Tail:
    """Beyond `edge`, the needs are met. `given` says so, as hypotheses."""

    def __init__(self, limit: Limit, needs: Sequence[Need], least: int = 1) -> None:
        self.limit, self.estimate = limit, Estimate.meeting(limit, needs)
        self.estimate.least()
        self._edges: dict[Term, Term] = {}  # for each start that stays a formula, the variable's value there
        number = fmpq(max(least, LEAST[self.estimate.depth]))
        for start in dict.fromkeys(self.estimate.starts):
            most = limit.context.enclose(start).hi
            if is_finite(most) and most <= (_MODEST if start.variables else _LARGEST_NUMBER):
                number = max(number, most)
            else:
                self._edges[start] = readable(start if limit.side > 0 else 1 / start, limit.problem)
        self._number = fmpq(rounded_up(number).ceil())
        self._rounded = (
            as_printed(num(self._number) if limit.side > 0 else 1 / num(self._number))
            if self._number > 1
            else num(1)
        )
        self._implied: list[tuple[Term, Term, Lemma]] = []
        self._kept = self._pruned([*dict.fromkeys(self._edges.values()), self._rounded])
        self.edge = reduce(lambda a, b: call(self._extreme, b, a), self._kept)
        x, positive = var(limit.name), limit.side > 0 or limit.problem.sign(var(limit.name)) > 0
        self.given = (*[Relation(ZERO, "<", x)] * (not positive), self._past(self.edge))

    @property
    def _extreme(self) -> str:
        return "max" if self.limit.side > 0 else "min"

    def _past(self, edge: Term, x: Term | None = None) -> Relation:
        return Relation(x or var(self.limit.name), ">=" if self.limit.side > 0 else "<=", edge)

    def _pruned(self, edges: list[Term]) -> list[Term]:
        """Without those that another is proved to imply. The longest go first."""
        problem, kept = self.limit.problem, sorted(edges, key=lambda edge: -length(edge))
        for edge in list(kept):
            for other in reversed(kept):
                link = self._past(edge, other)
                gap = link.facts()[0].term
                if (
                    other is not edge
                    and problem.region.samples.allow(gap)
                    and problem.region.far_samples.allow(gap)
                    and (lemma := attempt(problem.claim(link), BRIEFLY))
                ):
                    self._implied.insert(0, (other, edge, lemma))
                    kept.remove(edge)
                    break
        return kept

    def statement(self, *conclusions: Relation) -> Statement:
        return self.limit.problem.assuming(*self.given).claim(*conclusions)

    def proof(self, *conclusions: Relation) -> PartialProof:
        """A proof under the hypotheses of the statement, in which the needs have been met."""
        limit, x = self.limit, var(self.limit.name)
        state = opening(self.statement(*conclusions))
        state = state.keeping(limit.problem.facts)  # side conditions are about the other variables
        for lemma in limit.lemmas:
            state = lemma.used(state)
        relation = ">=" if limit.side > 0 else "<="
        both, edge = (
            known(f"x {relation} a and x {relation} b", f"x {relation} {self._extreme}(a, b)"),
            self.edge,
        )
        for _ in self._kept[1:]:
            state, edge = both.used(state, x=x, a=edge.args[0], b=edge.args[1]), edge.args[1]
        for other, edge, lemma in self._implied:
            parts = [self._past(other).facts()[0].term, lemma.goals()[0].term]
            state = combined(lemma.used(state), self._past(edge).facts()[0], parts)
        state = self._large(state, self._rounded, num(self._number))
        state = state.keeping([*state.facts, *self.estimate.least()])
        for start, edge in self._edges.items():
            state = self._large(state, edge, start)
        return self.estimate.take(state)

    def _large(self, state: PartialProof, edge: Term, start: Term) -> PartialProof:
        """From the variable past the edge, to X >= start."""
        x = var(self.limit.name)
        if self.limit.side > 0:
            return state.have_as(Fact(x - start), x - edge)
        state = state.have_as(Fact(1 / start - x), edge - x)
        return known("1/x >= t", "x > 0", "t > 0", "x <= 1/t").used(state, x=x, t=start)
