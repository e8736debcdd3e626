"""The formula's value at a point in short form, and the proof that the two are equal."""

from __future__ import annotations

from contextlib import suppress

from symbounds.deriving.obligations import as_printed
from symbounds.deriving.optimization.arguments import (
    Filler,
    Tactic,
    any_of,
    as_sum,
    by_cases,
    by_factoring,
    by_lemma,
)
from symbounds.deriving.optimization.objective import LEAST, Objective, placeholders
from symbounds.deriving.problem import Problem
from symbounds.deriving.tidying import has_general_power, tidied
from symbounds.kernel.limits import Undecided
from symbounds.kernel.rules import Proof, definedness, equation
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ONE, ZERO, Term, add, call, subterms
from symbounds.search.forms import Form, replace, signed, summands
from symbounds.search.prove.lemmas import from_logarithms
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.syntax import tidy


def value_at(objective: Objective, point: Term) -> tuple[Term, Tactic]:
    """The value, and a tactic that proves it at least, or at most, the formula at the point."""
    with suppress(Undecided):
        if (
            has_general_power(point)
            and point.op not in ("min", "max")
            and (found := _by_like_terms(objective, point))
        ):
            return found
    problem, raw = objective.problem, objective.at(point)
    for choice in [part for part in subterms(point) if part.op == ">="]:  # between the values at two ends
        ends = [objective.at(replace(point, {choice: is_high})) for is_high in (ZERO, ONE)]
        return tidied(call("min" if objective.sense == LEAST else "max", *ends), problem), by_cases
    if _is_same(value := tidied(raw, problem), raw, problem):
        return value, any_of(by_factoring, by_cases)
    exponents = [part.args[0] for part in subterms(raw) if part.op == "exp"]
    for exponent in exponents[-1:]:
        if _is_same(short := tidied(exponent, problem), exponent, problem):
            return _with_exponent(objective, raw, exponent, short)
    parts = [(tidied(part, problem), part) for part in summands(raw)]
    return as_printed(
        tidy(add(*[new if _is_same(new, old, problem) else old for new, old in parts]))
    ), by_factoring


def _is_same(left: Term, right: Term, problem: Problem) -> bool:
    return Form(left - right, problem.context).ratio.top.is_zero()


def _with_exponent(objective: Objective, raw: Term, long: Term, short: Term) -> tuple[Term, Tactic]:
    """With roots below the line, equal exponents can have different normal forms, and so different atoms."""
    value = as_printed(replace(raw, {long: short}))
    u, v = placeholders(objective, 2)

    def by_congruence(state: PartialProof) -> Proof:
        goal = Fact(replace(state.goal.term, {long: u, short: v}))
        lemma = Sequent((*equation(u, v), definedness(goal.term)), state.context.integers, goal)
        proof = by_factoring(Filler().start(lemma).equal(u.data, v))
        return by_lemma(state, lemma, proof, {u.data: long, v.data: short}, PartialProof.prove).close()

    return value, by_congruence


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
