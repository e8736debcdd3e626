"""Replace a logarithm or an exponential by a simple bound on it, itself proved in one variable."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.functions.row import exp, ln
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import Term, call, var
from symbounds.search.forms import replace
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.prove.strategies.elimination import subtracting

_U, _MARK = var("u"), var("?")
_LEMMA_BUDGET = 4  # enough to prove each bound below
_MAX_PARTS = 6  # of a goal, that are looked at


def _lemma(gap: Term, *premises: Fact) -> Sequent:
    return Sequent(premises, frozenset(), Fact(gap))


# For each function: the side (1 for a lower bound), and the lemma.
_BOUNDS = {
    "ln": [(-1, _lemma(_U - 1 - ln(_U), Fact(_U, True))), (1, _lemma(ln(_U) - 1 + 1 / _U, Fact(_U, True)))],
    "exp": [(1, _lemma(exp(_U) - 1 - _U))],
    "sin": [(-1, _lemma(_U - call("sin", _U), Fact(_U)))],
    "cos": [(1, _lemma(call("cos", _U) - 1 + _U**2 / 2))],
}


def replacing(goal: Goal) -> Iterator[Move]:
    """Replace all the parts that have a bound at once, and then each alone."""
    if len(goal.names) < 2:
        return
    parts = [part for part in goal.parts if part.op in _BOUNDS]
    usable = [found for part in parts[:_MAX_PARTS] if (found := _bound(goal, part))]
    for chosen in ([usable] if len(usable) > 1 else []) + [[one] for one in usable]:
        rest = goal.term
        for weight, lemma, part in chosen:
            rest -= weight * lemma.goal.at({"u": part.args[0]}).term
        if goal.samples.allow(rest):
            yield Move(1, partial(_replace, chosen))


def _bound(goal: Goal, part: Term) -> tuple[Term, Sequent, Term] | None:
    """The weight, the lemma and the part, if the goal is linear in it and a bound goes the right way."""
    line = goal.state.form(replace(goal.term, {part: _MARK})).linear(_MARK)
    for side, lemma in _BOUNDS[part.op] if line else ():
        fits = all(goal.samples.allow(fact.at({"u": part.args[0]}).term) for fact in lemma.premises)
        if line and fits and goal.samples.sign(line[0]) == side:
            return side * line[0], lemma, part
    return None


def _replace(chosen: list[tuple[Term, Sequent, Term]], state: PartialProof) -> Proof:
    for _, lemma, part in chosen:
        state = state.use(lemma, state.solver.solve(lemma, _LEMMA_BUDGET), {"u": part.args[0]})
    return subtracting(
        [(weight, lemma.goal.at({"u": part.args[0]})) for weight, lemma, part in chosen], state
    )
