"""Monotonicity: prove the goal at an edge or a critical point, and the sign of a derivative."""

from collections.abc import Callable, Iterator
from dataclasses import replace as changed
from functools import partial

from symbounds.kernel.context import Context
from symbounds.kernel.limits import Undecided
from symbounds.kernel.rules import (
    Proof,
    Slope,
    continuity,
    distance,
    rate,
    segment,
    set_aside,
)
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, call, num, substitute, subterms, var
from symbounds.search.forms import Form, difference, has, is_transcendental, replace, solutions
from symbounds.search.prove.algebraic.system import is_algebraic
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.prove.rescalings import Rescaling, rescalings
from symbounds.search.prove.symmetry import Finish, by_one_side
from symbounds.search.regions import Edge

_MAX_MOVES = 4  # from an edge, for one goal
_MAX_CUTS = 3  # at critical points
_MAX_RESCALINGS = 3  # whose derivatives are searched for zeros


def monotone(goal: Goal) -> list[Rescaling]:
    """The rescalings of the goal that seem to be monotone in their variable."""
    return [r for name in goal.names for r in rescalings(goal, name) if r.direction]


def from_an_edge(goal: Goal) -> Iterator[Move]:
    """The goal holds at an edge, and rises from there. Simple derivatives and tight edges come first."""
    found = []
    for rescaling in monotone(goal):
        for edge in goal.region.edges(rescaling.name):
            if edge.side == rescaling.direction and (term := reaching(goal, rescaling, edge)):
                start = substitute(term, {rescaling.name: edge.value})
                if goal.samples.allow(start):
                    tight = goal.samples.vanishes(start)
                    weight, size = rescaling.difficulty
                    rank = (weight, not tight, size if tight else size + start.size)
                    found.append((rank, partial(_slope, goal, rescaling, term, edge)))
    for _, run in sorted(found, key=lambda pair: pair[0])[:_MAX_MOVES]:
        yield Move(1, run)


def reaching(goal: Goal, rescaling: Rescaling, edge: Edge) -> Term | None:
    """The rescaled goal, written so that it is defined at the edge; None if there seems to be no way."""
    at_edge = {rescaling.name: edge.value}

    def reaches(term: Term) -> bool:
        return goal.samples.defined(substitute(term, at_edge))

    if reaches(rescaling.term):
        return rescaling.term
    swaps: dict[Term, Term] = {}
    try:
        simple = goal.state.form(rescaling.term).term
        for part in subterms(simple, bodies=False):
            if part.op == "ln" and goal.samples.vanishes(substitute(part.args[0], at_edge)):
                swaps[part] = call("xlogx", part.args[0]) / part.args[0]
            elif part.op == "exp":  # exp(c ln u) is u^c, which has a value at u = 0
                for log in [t for t in subterms(part) if t in swaps and t.op == "ln"]:
                    power = goal.state.form(part.args[0] / log).term
                    swaps[part] = log.args[0] ** power if rescaling.name not in power.variables else part
        closed = Context(facts=[Fact(fact.term) for fact in goal.state.facts])
        extended = Form(replace(simple, swaps), closed).term
    except Undecided:
        return None
    return extended if reaches(extended) else None


def divided(
    state: PartialProof, divisor: Term, term: Term, proof_of: Callable[[PartialProof], Proof]
) -> Proof:
    """Prove the rescaled goal, and multiply back."""
    if term is state.goal.term:
        return proof_of(state)
    rescaled = Fact(term, state.goal.strict)
    state = state.have(Fact(divisor, True))
    return state.have(rescaled, proof_of(state.towards(rescaled))).ring(divisor * term).close()


def running(
    state: PartialProof, context: Context, renaming: dict[str, Term], added: int, goal: Fact
) -> PartialProof:
    """A new proof in a context where the variable runs over an interval, set by its last `added` facts."""
    facts = (*[fact.at(renaming) for fact in state.facts], *context.facts[-added:])
    return changed(state, context=context, facts=facts, goal=goal, steps=())


def continuous_on(state: PartialProof) -> Proof:
    """Prove a goal from `continuity`, which holds as soon as it is defined."""
    return state.defining(state.goal.term).close()


def _mean_value(
    state: PartialProof, name: str, anchor: Term, side: int, strict: bool, at_anchor: Finish, rising: Finish
) -> Proof:
    """The kernel's `Slope`, where the context shows that the anchor is on that side."""
    goal = state.goal
    renaming = set_aside(state.context, name, goal.term, anchor)[1]
    closed, inside = [segment(state.context, goal, name, anchor, side, s) for s in (False, True)]
    continuous = continuous_on(running(state, closed, renaming, 2, continuity(goal.term, name)))
    risen = rising(running(state, inside, renaming, 2, Fact(rate(goal.term, name, side), strict)))
    start = at_anchor(state.towards(Fact(goal.term, goal.strict and not strict).at({name: anchor})))
    return state.close(Slope(name, anchor, side, strict, start, continuous, risen))


def _beyond(state: PartialProof, name: str, edge: Edge, strict: bool) -> PartialProof:
    return state.have_as(Fact(distance(name, edge.value, edge.side), strict), edge.fact.term / edge.weight)


def _slope(goal: Goal, rescaling: Rescaling, term: Term, edge: Edge, state: PartialProof) -> Proof:
    name, search = rescaling.name, PartialProof.prove

    def from_the_edge(state: PartialProof) -> Proof:
        start = substitute(term, {name: edge.value})
        strict = state.goal.strict and edge.fact.strict and not all(goal.samples.signs(start))
        return _mean_value(
            _beyond(state, name, edge, strict), name, edge.value, edge.side, strict, search, search
        )

    return divided(state, rescaling.divisor, term, from_the_edge)


def from_both_edges(goal: Goal) -> Iterator[Move]:
    """A concave goal is least at an edge. That pays where it is tight at both, which no cut gets round."""
    for name in goal.names if len(goal.names) > 1 and not is_algebraic(goal.term) else ():
        edges = goal.region.edges(name)
        tight = {
            edge.side: edge
            for edge in edges
            if len(edges) > 1
            and edge.fact.strict >= goal.strict
            and goal.samples.vanishes(substitute(goal.term, {name: edge.value}))
        }
        for rescaling in rescalings(goal, name) if len(tight) == 2 else ():
            if goal.real_signs(rate(rescaling.slope, name, 1)) == {-1}:
                concave = partial(_concave, name, tight[1], tight[-1])
                yield Move(
                    0, partial(divided, divisor=rescaling.divisor, term=rescaling.term, proof_of=concave)
                )
                return


def _concave(name: str, low: Edge, high: Edge, state: PartialProof) -> Proof:
    """Where the goal rises, it has risen all the way from the lower edge; and likewise where it falls."""

    strict = state.goal.strict

    def from_edge(edge: Edge, case: PartialProof) -> Proof:
        case = _beyond(case, name, edge, strict).keeping(state.facts)
        here = set_aside(case.context, name, case.goal.term, edge.value)[1][name]

        def rising(inner: PartialProof) -> Proof:
            return _mean_value(inner, name, here, -edge.side, strict, PartialProof.close, PartialProof.prove)

        return _mean_value(case, name, edge.value, edge.side, strict, PartialProof.prove, rising)

    return state.split(rate(state.goal.term, name, 1), partial(from_edge, low), partial(from_edge, high))


def from_a_critical_point(goal: Goal) -> Iterator[Move]:
    """Split where a derivative changes sign or the goal is tight; each side then has that as an edge."""
    cuts: dict[Term, int] = {}
    for name in goal.names:
        for root in _turning_points(goal, name):
            if goal.real_samples.defined(root) and len(goal.real_signs(var(name) - root)) == 2:
                tight = goal.samples.vanishes(substitute(goal.term, {name: root}))
                cuts.setdefault(difference(var(name), goal.state.form(root).term), 0 if tight else root.size)
    chosen = sorted(cuts, key=lambda term: (cuts[term], term.size))[:_MAX_CUTS]
    for mirrored in filter(None, [by_one_side(goal.state, -cut) for cut in chosen if len(cut.variables) > 1]):
        yield Move(0, mirrored)
        return
    yield from [Move(1, partial(PartialProof.cases, term=cut)) for cut in chosen]


def _scales(goal: Goal, name: str) -> list[Term]:
    """Sums of logarithms of the other variables, which multiply a function of this one."""
    groups = goal.form.grouped(lambda atom: name in atom.variables) if goal.is_normal else []
    found = [
        c
        for product, c in groups
        if is_transcendental(product) and c.op == "add" and has(c, frozenset(["ln"]))
    ]
    return [goal.state.form(c).factors[1][-1][0] for c in found[:1]]


def _turning_points(goal: Goal, name: str) -> Iterator[Term]:
    """Values of the variable at which the goal or a derivative may vanish."""
    edges = goal.region.edges(name)
    guesses = [var(other) for other in goal.names if other > name]
    guesses += [num(0), num(1)] if len(goal.names) > 1 else []
    guesses += [(low.value + high.value) / 2 for low in edges for high in edges if low.side > high.side]
    guesses += [sign * scale for scale in _scales(goal, name) for sign in (1, -1)]
    turning = [rescaling for rescaling in rescalings(goal, name) if not rescaling.direction][:_MAX_RESCALINGS]
    for guess in guesses:
        terms = [goal.term, *[rescaling.slope for rescaling in turning]]
        if any(goal.real_samples.vanishes(substitute(term, {name: guess})) for term in terms):
            yield guess
    for rescaling in turning:
        for factor, power in rescaling.slope_form.factors[1]:
            if power > 0 and power % 2 and name in factor.variables and len(goal.real_signs(factor)) == 2:
                yield from solutions(goal.state.form(factor), name, goal.context)
