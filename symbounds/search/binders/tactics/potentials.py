"""Regret bounds: induction with the squared distance from the iterate to a fixed vector as a potential."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from symbounds.kernel.rules import Proof
from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, num, substitute, subterms, var
from symbounds.search.binders.inductive import by_induction
from symbounds.search.binders.instances import hypotheses_of
from symbounds.search.binders.norms import norm
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.induction import lengths
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.binders.tactics.summing import is_recurrence
from symbounds.search.binders.tactics.vectors import positive_slope
from symbounds.search.forms import replace

_MAX_POTENTIALS = 2


def by_a_potential(state: BinderProof) -> Iterator[Move]:
    """A square in the bound pays for the potential at the start, and that at the end is kept back."""
    parts = list(subterms(state.goal.term, bodies=False))
    squares = [p for p in parts if p.op == "pow" and p.args[1] is num(2) and p.args[0].op in ("var", "norm")]
    for total in [part for part in parts if part.op == "sum" and squares]:
        index, (_, first, last) = total.data, total.args
        for potential in _potentials(state, total)[:_MAX_POTENTIALS]:
            start, end = [substitute(potential, {index: t}) for t in (first, last + 1)]
            for square, (name, anchor) in product(squares, lengths(state)):
                slope = positive_slope(state, square)
                if slope and name in last.variables and name not in slope.variables:
                    yield Move(1, partial(_telescoped, square, slope, start, end, name, anchor))


def _potentials(state: BinderProof, total: Term) -> list[Term]:
    recurrences = [term for term in hypotheses_of(state) if is_recurrence(state, term)]
    moved = {p.data for p in subterms(*recurrences) if p.op == "entry" and p.args[0].op == "add"}
    vectors = [part for part in subterms(total.args[0]) if part.sort == VECTOR]
    iterates = [u for u in vectors if u.op == "entry" and u.data in moved and u.args == (var(total.data),)]
    return [norm(x - z) ** 2 for x in iterates for z in vectors if z.op == "var"]


def _telescoped(
    square: Term, slope: Term, start: Term, end: Term, name: str, anchor: Term, state: BinderProof
) -> Proof:
    state = state.within(0).having([Fact(square - start)]).within(state.budget)
    stronger = Fact(replace(state.goal.term, {square: start - end}), state.goal.strict)

    def rest(inner: BinderProof) -> Proof:
        return inner.adding_up(stronger.term, slope * (square - start), slope * end)

    return by_induction(state.suffices(stronger, rest).defining(stronger.term), name=name, anchor=anchor)
