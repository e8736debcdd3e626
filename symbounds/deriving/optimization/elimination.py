"""Several variables: choose one for each value of the others, and go on with the value that is left."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

from symbounds.deriving.optimization.arguments import any_of, as_sum, by_cases, by_factoring, by_lemma
from symbounds.deriving.optimization.choices import Argument, Choice
from symbounds.deriving.optimization.objective import LEAST, Objective, no_better, within_factor
from symbounds.deriving.problem import Problem
from symbounds.deriving.tidying import tidied
from symbounds.kernel.context import domain
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Relation, Sequent
from symbounds.kernel.terms import ONE, ZERO, Term, substitute, subterms
from symbounds.search.prove.partial_proof import PartialProof


def remaining(objective: Objective, first: Choice) -> Problem:
    """The problem in the other variables, over the values at which this one's range is not empty."""
    ambient = objective.ambient
    lower, upper = [[end for end in objective.ends if end.side == side] for side in (1, -1)]
    links = [
        Relation(low.value, "<" if low.is_open or high.is_open else "<=", high.value)
        for low, high in product(lower, upper)
    ]
    # The ends must also have values, as with x <= sqrt(1 - y^2).
    needs = [
        fact
        for part in subterms(*[end.value for end in objective.ends])
        if part.args
        for fact in domain(part)
    ]
    links += [Relation(fact.term, ">" if fact.strict else ">=", ZERO) for fact in needs]
    new = [link for link in dict.fromkeys(links) if not all(map(ambient.context.shows, link.facts()))]
    new = [link for link in new if not ambient.samples.vanishes(link.left - link.right)]
    names = tuple(name for name in ambient.names if name != objective.name)
    return replace(
        ambient.assuming(*new), formula=first.value, names=names, integers=ambient.integers - {objective.name}
    )


def composed(objective: Objective, first: Choice, rest: Choice) -> Choice:
    """The choice of all the variables. Raises Stuck if a step is not proved."""
    problem, name, sense = objective.problem, objective.name, objective.sense
    point = {name: tidied(substitute(first.point[name], rest.point), problem), **rest.point}
    point = {name: point[name] for name in problem.names}
    argument = Argument(problem, sense)
    argument.feasible(point)

    def chained(steps: list[tuple[Choice, Relation, dict[str, Term], Term]], state: PartialProof) -> Proof:
        gaps = []
        for choice, relation, values, weight in steps:
            (goal,) = relation.facts()
            lemma = Sequent(choice.problem.facts, choice.problem.integers, goal)
            state = by_lemma(state, lemma, choice.proofs[goal], values, by_cases)
            gaps.append(weight * goal.at(values).term)
        return as_sum(state, gaps)

    reaching = [(first, first.reached, point, ONE), (rest, rest.reached, {}, ONE)]
    argument.prove(
        no_better(rest.value, substitute(problem.formula, point), sense),
        any_of(by_factoring, lambda s: chained(reaching, argument.known(s))),
    )
    if first.factor is None or rest.factor is None:
        return argument.choice(point, rest.value, None)
    factor = tidied(first.factor * rest.factor, problem)
    weight = 1 / first.factor if sense == LEAST else first.factor
    bounding = [(first, first.conclusions[-1], {}, ONE), (rest, rest.conclusions[-1], {}, weight)]
    argument.prove(within_factor(problem.formula, rest.value, factor, sense), lambda s: chained(bounding, s))
    return argument.choice(point, rest.value, factor)
