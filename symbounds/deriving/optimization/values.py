"""The formula's value at a point in short form, and the proof that the two are equal."""

from __future__ import annotations

from contextlib import suppress

from symbounds.deriving.obligations import as_printed
from symbounds.deriving.optimization.arguments import Tactic, any_of, as_sum, by_cases, by_factoring
from symbounds.deriving.optimization.objective import Objective
from symbounds.deriving.tidying import has_general_power, tidied
from symbounds.kernel.limits import Undecided
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, add, call
from symbounds.search.forms import Form, signed, summands
from symbounds.search.prove.lemmas import from_logarithms
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.syntax import tidy


def value_at(objective: Objective, point: Term) -> tuple[Term, Tactic]:
    """The value, and a tactic that proves it at least, or at most, the formula at the point."""
    with suppress(Undecided):
        if has_general_power(point) and (found := _by_like_terms(objective, point)):
            return found
    raw = objective.at(point)
    value = tidied(raw, objective.problem)
    return value if Form(value - raw, objective.problem.context).ratio.top.is_zero() else as_printed(
        raw
    ), any_of(by_factoring, by_cases)


def _by_like_terms(objective: Objective, point: Term) -> tuple[Term, Tactic] | None:
    """At a stationary point, powers are multiples of each other. The normal form sees that in logarithms."""
    problem = objective.problem
    moving = [part for part in summands(objective.formula) if objective.name in part.variables]
    signs = [objective.sign(part) for part in moving]
    if not all(signs):
        return None
    sizes = [objective.at(point, signed(part, side)) for part, side in zip(moving, signs)]
    ratios = [
        Form(call("exp", call("ln", size) - call("ln", sizes[0])), problem.context).term for size in sizes
    ]
    if any(map(has_general_power, ratios)):
        return None
    unit = tidied(sizes[0], problem)
    constant = tidied(add(*[part for part in summands(objective.formula) if part not in moving]), problem)
    weight = tidied(add(*map(signed, ratios, signs)), problem)
    value = as_printed(tidy(constant + weight * unit))
    lemma, proof = from_logarithms(strict=False)

    def term_by_term(state: PartialProof) -> Proof:
        is_value_first = state.goal.term.args[0] is not objective.at(point)
        gaps = []
        for size, ratio, side in zip(sizes, ratios, signs):
            a, b = (ratio * unit, size) if (side > 0) == is_value_first else (size, ratio * unit)
            state = state.use(lemma, proof, {"a": a, "b": b})
            gaps.append(Fact(a - b).term)
        return as_sum(state, gaps)

    return value, term_by_term
