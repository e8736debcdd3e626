"""A formula with its hypotheses, and the variables to derive something about."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from symbounds.kernel.context import Context
from symbounds.kernel.limits import Undecided, cached_property
from symbounds.kernel.statements import Fact, Relation, Statement
from symbounds.kernel.terms import Term, var
from symbounds.search.forms import Form
from symbounds.search.regions import Region
from symbounds.search.samples import Point, Samples

_SAMPLES, _MAX_DRAWS = 64, 4
_REACH = 3.7  # of a random coordinate, which then stands for a distance of up to 10^9 from an edge


@dataclass(frozen=True)
class Problem:
    """Definitions and fixed values are already written into every term."""

    formula: Term
    names: tuple[str, ...]  # those that are chosen, solved for, or sent to a limit
    given: tuple[Relation, ...] = ()
    integers: frozenset[str] = frozenset()
    target: Term | None = None
    symbols: Mapping[str, Any] = field(default_factory=dict, compare=False)  # the user's own, from SymPy
    bounds: str = ""  # the catalogue's bound that the formula stands above, if it has no closed form itself
    caveats: tuple[str, ...] = ()  # sentences that follow the reason of any result

    @cached_property
    def variables(self) -> frozenset[str]:
        in_target = self.target.variables if self.target else ()
        return self.formula.variables.union(in_target, Statement(self.given).variables)

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """The variables that stay symbolic in the result."""
        return tuple(sorted(self.variables.difference(self.names)))

    @cached_property
    def constraints(self) -> tuple[Relation, ...]:
        """The hypotheses that limit the range of `names`."""
        return tuple(link for link in self.given if not Statement((link,)).variables.isdisjoint(self.names))

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        return tuple(Statement((), self.given).premises())

    @cached_property
    def region(self) -> Region:
        """Where the hypotheses hold: its `samples` discard wrong guesses, and its `edges` give ranges."""
        return Region(self.facts, self.integers, self.variables)

    @cached_property
    def samples(self) -> Samples:
        """Fewer than the region's own, for trying many guesses."""
        region, random, points = self.region, Random(0), list[Point]()
        for _ in range(_MAX_DRAWS if len(region.names) > 1 else 0):
            rows = [region.draw(random, _REACH) for _ in range(region.batch(_SAMPLES))]
            rows[::2] = [[random.uniform(-_REACH, _REACH) for _ in row] for row in rows[::2]]
            points += filter(None, region.place(rows))
            if 3 * len(points) >= 2 * _SAMPLES:
                return Samples(points)
        return region.samples

    @property
    def context(self) -> Context:
        return self.region.context

    def sign(self, term: Term, strict: bool = True) -> int:
        """1 or -1 if intervals show that sign wherever the term is defined, and otherwise 0."""
        if (term, strict) not in self._signs:
            found = self.context.enclose(term).sign(strict)
            if not found and term.args and self.samples.sign(term):
                with suppress(Undecided):
                    found = self.context.enclose(Form(term, self.context).term).sign(strict)
            self._signs[term, strict] = found
        return self._signs[term, strict]

    @cached_property
    def _signs(self) -> dict[tuple[Term, bool], int]:
        return {}

    @cached_property
    def unsigned(self) -> tuple[str, ...]:
        """The variables that the hypotheses bound neither from below nor by a sign."""
        return tuple(
            name
            for name in sorted(self.variables)
            if not self.sign(var(name), strict=False) and all(side < 0 for _, side in self.region.ends(name))
        )

    def about(self, formula: Term) -> Problem:
        """Another formula in the same variables. It shares the samples."""
        other = replace(self, formula=formula)
        vars(other).update(
            variables=self.variables, region=self.region, samples=self.samples, _signs=self._signs
        )
        return other

    def assuming(self, *links: Relation) -> Problem:
        return replace(self, given=(*self.given, *links))

    def claim(self, *conclusions: Relation) -> Statement:
        """That the conclusions hold wherever the hypotheses do."""
        variables = Statement(conclusions, self.given).variables
        return Statement(conclusions, self.given, self.integers & variables)
