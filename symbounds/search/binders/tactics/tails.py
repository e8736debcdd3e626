"""The integral of P(Y > t) over t > 0 is the mean of Y, if Y >= 0: by Fubini's theorem."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbounds.kernel.binder_rules import Dominate
from symbounds.kernel.calculus_rules import Swap, pieces, swapped
from symbounds.kernel.context import Context
from symbounds.kernel.ranges import enter, with_body
from symbounds.kernel.rules import Proof, size
from symbounds.kernel.signatures import COMPARISONS, CONDITIONS
from symbounds.kernel.statements import Fact, facts_of
from symbounds.kernel.terms import INFINITY, ONE, ZERO, Term, call, substitute, subterms, var
from symbounds.search.binders.calculus.steps import (
    Valued,
    as_combination,
    body_at,
    cut,
    dominated,
    entered,
    equated,
    summed,
)
from symbounds.search.binders.calculus.values import valued
from symbounds.search.binders.closing import atoms, by_numbers
from symbounds.search.binders.expansion import linear_binders
from symbounds.search.binders.independence import newest
from symbounds.search.binders.instances import hypotheses_of, instantiated
from symbounds.search.binders.pointwise import roots
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.events import probabilities
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.binders.tactics.multipliers import sides
from symbounds.search.forms import Form, replace
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS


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
    state, mean = _with_mean(state, integral, height)
    return state.rewriting(integral, mean).prove()


def _with_mean(state: BinderProof, integral: Term, height: Term) -> Valued:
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
    return equated(state, integral, mean, integral - exchanged, exchanged - mean)


def from_a_tail_bound(state: BinderProof) -> Iterator[Move]:
    """Integrate a hypothesis P(Z > t) <= g(t), for the mean of an increasing function of Z."""
    for mean in [
        b for b in linear_binders(state.goal.term) if b.op == "mean" and b.args[0].op not in CONDITIONS
    ]:
        for hypothesis in hypotheses_of(state) if sides(state, state.goal.term, mean) == [-1] else ():
            if hypothesis.op == "all" and len(chances := probabilities(hypothesis.args[0])) == 1:
                s = var(state.fresh("s", hypothesis, mean))
                with suppress(*DEAD_ENDS):
                    point, bound = _at_a_height(state, hypothesis, chances[0], mean, s)
                    for tail in (bound, call("min", ONE, bound)):
                        area = Term("integral", (tail, ZERO, INFINITY), s.data)
                        yield Move(1, partial(_below_an_area, mean, area, hypothesis, point))


def _at_a_height(
    state: BinderProof, hypothesis: Term, chance: Term, mean: Term, s: Term
) -> tuple[Term, Term]:
    """Where the hypothesis speaks of the mean's body passing s, and the bound that it gives there."""
    context, event = state.context.assume(Fact(s, True)), enter(chance, var(mean.data))[0]
    if event.op not in COMPARISONS[:4]:
        raise Stuck
    z = next(side for side in event.args if mean.data in side.variables)
    core = z.args[0] if z.op == "abs" and z not in subterms(mean.args[0]) else z
    if core not in subterms(mean.args[0]):
        raise Stuck
    level, *_ = roots(context, mean.args[0] - s, core)
    point, *_ = roots(context, replace(event.args[0] - event.args[1], {z: level}), var(hypothesis.data))
    (bound,) = roots(context, facts_of(hypothesis.args[0])[0].term, chance)
    if mean.data in point.variables:
        raise Stuck
    point = Form(point, context).term
    return point, _tidied(substitute(bound, {hypothesis.data: point}), context)


def _tidied(term: Term, context: Context) -> Term:
    """With each exponent in normal form, so that sqrt(s)^2 is s."""
    powers = [part for part in subterms(term) if part.op == "exp"]
    return replace(term, {power: call("exp", Form(power.args[0], context).term) for power in powers})


def _below_an_area(mean: Term, area: Term, hypothesis: Term, point: Term, state: BinderProof) -> Proof:
    s, height = var(area.data), mean.args[0]
    if not instantiated(entered(state, mean)[0]).context.shows(Fact(entered(state, mean)[1])):
        height = call("max", height, ZERO)
    layers = with_body(area, with_body(mean, call(">", height, s)))
    each = Term("all", (call("<=", layers.args[0], area.args[0]), call("open", ZERO), INFINITY), s.data)

    def by_the_hypothesis(inner: BinderProof) -> Proof:
        inner = inner.within(1).defining(inner.goal.term).instance(hypothesis, point)
        (chance,) = probabilities(inner.facts[-1].term)
        return by_numbers(inner.termwise(((ONE, chance), (-ONE, layers.args[0]))))

    def at_a_height(inner: BinderProof) -> Proof:
        if area.args[0].op != "min":
            return by_the_hypothesis(inner)
        return inner.split(area.args[0].args[1] - 1, lambda sure: sure.within(-1).prove(), by_the_hypothesis)

    def as_shown(inner: BinderProof) -> Proof:
        return by_numbers(inner.instance(each, newest(inner, state)))

    def derived(start: BinderProof) -> Proof:
        start = start.apply(partial(Dominate, layers, ((ONE, area),), ZERO, s.data), as_shown)
        start, upper = _with_mean(
            start.termwise(((ONE, area), (-ONE, layers)), method=as_shown), layers, height
        )
        return by_numbers(start.termwise(((ONE, upper), (-ONE, mean))))

    state = valued(state, area)[0]
    rest = by_numbers(state.at_context(state.context.assume(Fact(area - mean))))
    state = state.general(each, at_a_height)
    return state.have(Fact(area - mean), derived(state.towards(Fact(area - mean)))).close(rest)
