"""Fewer variables for the prover, by naming the ratio that a goal really depends on."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from symbounds.deriving.optimization.arguments import Filler, by_cases, by_lemma
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ZERO, Term, fresh_name, subterms, var
from symbounds.search.forms import Form, replace
from symbounds.search.prove.partial_proof import PartialProof, Stuck

_MAX_RATIOS = 12


def by_scaling(state: PartialProof) -> Proof:
    """Put t^2 for a monomial such as d/n in the goal, if other variables then factor out."""
    t = var(fresh_name("t", state.context.variables | state.goal.term.variables))
    context, goal = state.context.assume(Fact(t, True)), state.goal
    best: tuple[int, Term, dict[Term, Term]] | None = None
    for ratio in sorted(_ratios(goal.term), key=lambda ratio: ratio.size)[:_MAX_RATIOS]:
        form = Form(ratio, context)
        if len(ratio.variables) < 2 or len(form.monomials) > 1 or not context.shows(Fact(ratio, True)):
            continue
        for atom in form.slots:
            if (line := form.linear(atom)) and line[1] is ZERO:
                swaps = {atom: t**2 / line[0]}
                factors = Form(replace(goal.term, swaps), context).factors[1]
                left = {
                    name for f, _ in factors if not context.enclose(f).sign(False) for name in f.variables
                }
                if len(left) < (best[0] if best else len(goal.term.variables)):
                    best = len(left), ratio, swaps
    if best is None:
        raise Stuck
    _, ratio, swaps = best
    facts = [fact for fact in state.facts if fact.term.variables <= goal.term.variables]
    premises = [Fact(replace(fact.term, swaps), fact.strict) for fact in facts]
    lemma = Sequent((Fact(t, True), *premises), frozenset(), Fact(replace(goal.term, swaps), goal.strict))
    values = {t.data: Term("sqrt", (ratio,))}
    proof = by_cases(Filler().start(lemma))
    state = state.defining(*values.values())
    for premise, fact in zip(premises, facts):
        state = state.have_as(premise.at(values), fact.term)
    return by_lemma(state, lemma, proof, values, by_cases).ring(lemma.goal.at(values).term).close()


def _ratios(term: Term) -> Iterator[Term]:
    for part in subterms(term):
        if part.op in ("sqrt", "ln", "exp", "pow"):
            yield part.args[0]
        elif part.op == "add":
            yield from [first / second for first, second in pairwise(part.args)]
