"""Sums, means and values of unknown functions that do not hold the chosen variables count as parameters."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from symbounds.deriving.obligations import proved, statement_of
from symbounds.deriving.optimization.choices import Choice, Path
from symbounds.deriving.problem import Problem
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.sorts import REAL
from symbounds.kernel.statements import Relation, sides
from symbounds.kernel.terms import ZERO, Term, fresh_name, substitute, subterms, var
from symbounds.proving.decide import Hints
from symbounds.proving.verdicts import Verdict
from symbounds.search.forms import replace as swapped
from symbounds.syntax import show

_OPAQUE = frozenset(("entry", "dot", "norm", "independent", *BINDERS))


class Abstraction:
    """`plain` is the problem with a new variable for each such part."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        terms = (problem.formula, *sides(problem.constraints))
        parts = [part for part in subterms(*terms, bodies=False) if _is_opaque(part, problem)]
        swaps = {part: var(fresh_name(f"u_{k}", problem.variables)) for k, part in enumerate(parts, 1)}
        used = frozenset().union(*[swapped(term, swaps).variables for term in terms])
        self.plain, formula = problem, swapped(problem.formula, swaps)
        self.values = {name.data: part for part, name in swaps.items() if name.data in used}
        if self.values:
            given = [Relation(swapped(a, swaps), op, swapped(b, swaps)) for a, op, b in problem.given]
            # Without a hypothesis on the parameters the result is only more general. One on the range stays.
            given = [
                link
                for link, own in zip(given, problem.given)
                if own in problem.constraints or not any(p.op in _OPAQUE for p in subterms(*sides([link])))
            ]
            for name, part in self.values.items():
                known = problem.context.enclose(part)
                ops = [op for op, is_strict in ((">", True), (">=", False)) if known.above_zero(is_strict)]
                given += [Relation(var(name), op, ZERO) for op in ops[:1]]
            self.plain = replace(problem, formula=formula, given=tuple(dict.fromkeys(given)))

    def spelt(self, name: str) -> str:
        return show(self.values[name]) if name in self.values else name

    def restored(self, choice: Choice, verdict: Verdict) -> tuple[Choice, Verdict | None]:
        """The same about the problem itself, as an instance of the verdict."""
        if not self.values:
            return choice, verdict

        # The variable of an infimum's path may have the name of one inside an opaque part.
        added = choice.problem.variables - self.plain.variables
        values = self.values | {name: var(fresh_name(name, self.problem.variables)) for name in added}

        def back(term: Term) -> Term:
            return substitute(term, values)

        def restated(links: Iterable[Relation]) -> list[Relation]:
            return [Relation(back(a), op, back(b)) for a, op, b in links]

        conclusions = restated(statement_of(verdict).conclusions)
        extended = self.problem.assuming(
            *restated(link for link in choice.problem.given if link not in self.plain.given)
        )
        point = {name: back(term) for name, term in choice.point.items()}
        instance = proved(
            extended.claim(*conclusions), lemmas=[verdict], hints=Hints(instances=[("0", values)])
        )
        if path := choice.path:
            path = Path(
                back(path.s), back(path.point), back(path.envelope), path.end and back(path.end), path.side
            )
        return replace(choice, point=point, value=back(choice.value), path=path), instance


def _is_opaque(part: Term, problem: Problem) -> bool:
    return part.op in _OPAQUE and part.sort == REAL and part.variables.isdisjoint(problem.names)
