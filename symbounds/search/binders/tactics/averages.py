"""An unknown function at an average of points, if the hypotheses put it below or above its chords."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.lambdas import Lambda
from symbounds.kernel.rules import Proof, equation
from symbounds.kernel.sorts import REAL, marked
from symbounds.kernel.terms import ZERO, Term, subterms, var
from symbounds.search.binders.closing import by_numbers, informative
from symbounds.search.binders.convexity import jensen
from symbounds.search.binders.expansion import linear_binders
from symbounds.search.binders.instances import applications, hypotheses_of, quantifiers
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.reindexing import related
from symbounds.search.binders.tactics.moves import Move


def by_chords(state: BinderProof) -> Iterator[Move]:
    hypotheses = [term for term in hypotheses_of(state) if len(quantifiers(term)[0]) == 3]
    names = {part.data for part in subterms(*hypotheses) if part.op == "entry"}
    for value in subterms(state.goal.term, bodies=False) if names else ():
        if value.op == "entry" and value.data in names and len(value.args) == 1 and value.sort == REAL:
            line = state.form(state.goal.term).linear(state.form(value).term)
            is_concave = bool(line and state.context.enclose(line[0]).lo >= 0)
            for total in [part for part in subterms(value.args[0], bodies=False) if part.op == "sum"][:1]:
                yield Move(1, partial(_jensen, value, total, is_concave))


def _jensen(value: Term, total: Term, is_concave: bool, state: BinderProof) -> Proof:
    body, name, argument = total.args[0], total.data, var(marked("u", total.sort))
    weighted = body.op == "mul" and len(body.args) == 2 and name in body.args[0].variables
    function = Term("entry", (argument,), value.data)
    functions = {
        "f": Lambda((argument.data,), -function if is_concave else function),
        marked("x", total.sort): Lambda((name,), body.args[1] if weighted else body),
    }
    functions |= {"w": Lambda((name,), body.args[0])} if weighted else {}
    state = jensen(total.sort, weighted).specialized(state, functions, m=total.args[1], n=total.args[2])
    (centre,) = next(
        p for p in applications(state.facts[-1].term) if p.op == "entry" and p.data == value.data
    ).args
    if state.form(centre - value.args[0]).term is not ZERO:
        state = state.evidently(*equation(value.args[0], centre)).rewriting(value.args[0], centre)
    facts = [fact.term for fact in informative(state)]
    return by_numbers(related(state, linear_binders(state.goal.term, *facts)))
