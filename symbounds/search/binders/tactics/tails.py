"""The integral of P(Y > t) over t > 0 is the mean of Y, if Y >= 0: by Fubini's theorem."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.calculus_rules import Swap, pieces, swapped
from symbounds.kernel.ranges import with_body
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import INFINITY, ONE, ZERO, Term, subterms, var
from symbounds.search.binders.calculus.steps import (
    as_combination,
    body_at,
    cut,
    dominated,
    equated,
    size,
    summed,
)
from symbounds.search.binders.closing import atoms
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move


def by_layers(state: BinderProof) -> Iterator[Move]:
    for integral in subterms(state.goal.term, bodies=False):
        is_of_means = integral.op == "integral" and integral.args[0].op == "mean"
        height = _height(integral.args[0].args[0], integral.data) if is_of_means else None
        if height and integral.args[1:] == (ZERO, INFINITY):
            yield Move(0, partial(_as_a_mean, integral, height))


def _height(event: Term, t: str) -> Term | None:
    """Y, if the event is Y > t or Y >= t."""
    if event.op not in ("<", "<=", ">", ">="):
        return None
    height, level = event.args if event.op.startswith(">") else event.args[::-1]
    return height if level is var(t) and t not in height.variables else None


def _with_layer(state: BinderProof, layer: Term) -> tuple[BinderProof, Term]:
    """At one outcome, the indicator is 1 up to the height and 0 beyond."""
    height = _height(layer.args[0], layer.data)
    assert height
    state = state.defining(height).have(Fact(height))
    below, above = pieces(layer, height)
    state = dominated(dominated(state, below, (), ONE), above, ())
    known = []
    for side in (ONE, -ONE):
        state = state.termwise(((side, below),), -side)
        known.append(state.facts[-1].term)
        state = state.termwise(((side, above),))
        known[-1] += state.facts[-1].term
    state, _, _, seam = cut(state, layer, height)
    return summed(summed(state, layer - height, seam, known[0]), -(layer - height), -seam, known[1]), height


def _as_a_mean(integral: Term, height: Term, state: BinderProof) -> Proof:
    probability, exchanged = integral.args[0], swapped(integral)
    mean = with_body(probability, height)
    sizes = with_body(integral, with_body(probability, size(probability.args[0])))

    def at_an_outcome(inside: BinderProof) -> Proof:
        (layer,) = [atom for atom in atoms(inside.goal.term) if atom.op == "integral"]
        return _with_layer(inside, layer)[0].within(-1).prove()

    def same_size(inside: BinderProof, point: Term, body: Term, bound: Term) -> BinderProof:
        plain = body_at(integral, point)
        inside, _ = as_combination(inside, body, ((ONE, plain),))
        return summed(summed(inside, bound - body, -(body - plain)), bound + body, -(body - plain), 2 * body)

    state = dominated(state.defining(mean), sizes, ((ONE, integral),), ZERO, same_size)
    name = state.fresh(probability.data, integral)
    state = state.apply(lambda proof, then: Swap(integral, name, proof, then), at_an_outcome)
    state, _ = as_combination(state, exchanged, ((ONE, mean),), at_an_outcome)
    state, _ = equated(state, integral, mean, integral - exchanged, exchanged - mean)
    return state.rewriting(integral, mean).prove()
