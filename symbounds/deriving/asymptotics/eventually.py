"""Inequalities in one variable, proved far out by their expansions and nearer by the general prover."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from symbounds.deriving.asymptotics.expanding import Binders, Expander
from symbounds.deriving.asymptotics.expansions import Need
from symbounds.deriving.asymptotics.lemmas import Lemma, concluded, lemma_from, opening, required
from symbounds.deriving.asymptotics.scales import Limit
from symbounds.deriving.asymptotics.tails import Tail
from symbounds.deriving.problem import Problem
from symbounds.kernel.statements import Fact, Relation
from symbounds.kernel.terms import Term, var
from symbounds.search.prove.partial_proof import Stuck


class Eventually(NamedTuple):
    start: Term
    lemma: Lemma  # with the hypotheses of the problem, and that its variable is at least `start`


def eventually(problem: Problem, links: Sequence[Relation], binders: Binders) -> Eventually:
    """The relations, for all large values of the problem's variable. Raises Stuck if that is not proved."""
    limit = Limit(problem)
    expander = Expander(limit, binders)
    needs = [need for link in links for fact in link.facts() for need in _needs(expander, fact)]
    tail = Tail(limit, needs)
    return Eventually(tail.edge, concluded(tail.statement(*links), tail.proof(*links)))


def _needs(expander: Expander, fact: Fact) -> Sequence[Need]:
    far = expander.limit.context.assume(Fact(expander.limit.large - 1))
    if far.shows(fact):
        return ()
    if not (expansion := expander.expand(fact.term)).terms:
        return expansion.needs
    lead = expander.lead(fact.term)
    if lead.side < 0:
        raise Stuck
    return lead.needs


def throughout(problem: Problem, links: Sequence[Relation], far: Eventually, subgoals: int) -> Lemma:
    """The relations wherever the hypotheses hold, given that they hold far out."""
    x, statement = var(problem.names[0]), problem.claim(*links)
    near = required(problem.assuming(Relation(x, "<", far.start)).claim(*links), subgoals)

    proofs = [
        opening(statement, goal).split(x - far.start, far.lemma.closing, near.closing)
        for goal in statement.goals()
    ]
    return lemma_from(statement, proofs)
