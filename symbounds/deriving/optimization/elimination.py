"""Several variables: choose one for each value of the others, and go on with the value that is left."""

from __future__ import annotations

from dataclasses import replace

from symbounds.deriving.optimization.arguments import any_of, as_sum, by_cases, by_factoring, by_lemma
from symbounds.deriving.optimization.choices import Argument, Choice
from symbounds.deriving.optimization.objective import LEAST, Objective, no_better, within_factor
from symbounds.deriving.problem import Problem
from symbounds.deriving.tidying import tidied
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Relation, Sequent
from symbounds.kernel.terms import ONE, Term, substitute
from symbounds.search.prove.partial_proof import PartialProof

# A conclusion of a choice, the values at which it is used, and its weight in a sum.
Step = tuple[Choice, Relation, dict[str, Term], Term]


def remaining(objective: Objective, first: Choice) -> Problem:
    """The problem in the other variables."""
    names = tuple(name for name in objective.problem.names if name != objective.name)
    return replace(objective.ambient, formula=first.value, names=names)


def composed(objective: Objective, first: Choice, rest: Choice) -> Choice:
    """The choice of all the variables. Raises Stuck if a step is not proved."""
    problem, name, sense = objective.problem, objective.name, objective.sense
    point = {name: tidied(substitute(first.point[name], rest.point), problem), **rest.point}
    point = {name: point[name] for name in problem.names}
    argument = Argument(problem, sense)
    argument.feasible(point)

    def chained(steps: list[Step], state: PartialProof) -> Proof:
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
    bounding: list[Step] = [(first, first.conclusions[-1], {}, ONE), (rest, rest.conclusions[-1], {}, weight)]
    argument.prove(within_factor(problem.formula, rest.value, factor, sense), lambda s: chained(bounding, s))
    return argument.choice(point, rest.value, factor)
