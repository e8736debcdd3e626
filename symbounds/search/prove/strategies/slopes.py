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
from symbounds.search.forms import Form, difference, replace, solutions
from symbounds.search.prove.goal import Move, Task
from symbounds.search.prove.partial_proof import Path
from symbounds.search.prove.rescalings import Rescaling, rescalings
from symbounds.search.regions import Edge

_MAX_MOVES = 4


def monotone(task: Task) -> list[Rescaling]:
    return [r for name in task.names for r in rescalings(task, name) if r.direction]


def from_an_edge(task: Task) -> Iterator[Move]:
    found = []
    for rescaling in monotone(task):
        for edge in task.region.edges(rescaling.name):
            if edge.side == rescaling.direction and (term := reaching(task, rescaling, edge)):
                start = substitute(term, {rescaling.name: edge.value})
                if task.samples.allow(start):
                    tight = task.samples.vanishes(start)
                    hardness = rescaling.difficulty
                    rank = (hardness[0], not tight, hardness[1] + (0 if tight else start.size))
                    found.append((rank, partial(_slope, task, rescaling, term, edge)))
    for _, run in sorted(found, key=lambda pair: pair[0])[:_MAX_MOVES]:
        yield Move(1, run)


def reaching(task: Task, rescaling: Rescaling, edge: Edge) -> Term | None:
    """The rescaled goal, written so that it is defined at the edge; None if there seems to be no way."""
    at_edge = {rescaling.name: edge.value}

    def reaches(term: Term) -> bool:
        return task.samples.defined(substitute(term, at_edge))

    if reaches(rescaling.term):
        return rescaling.term
    swaps: dict[Term, Term] = {}
    try:
        simple = task.path.form(rescaling.term).term
        for part in subterms(simple, bodies=False):
            if part.op == "ln" and task.samples.vanishes(substitute(part.args[0], at_edge)):
                swaps[part] = call("xlogx", part.args[0]) / part.args[0]
            elif part.op == "exp":  # exp(c ln u) is u^c, which has a value at u = 0
                for log in [t for t in subterms(part) if t in swaps and t.op == "ln"]:
                    power = task.path.form(part.args[0] / log).term
                    swaps[part] = log.args[0] ** power if rescaling.name not in power.variables else part
        closed = Context(facts=[Fact(fact.term) for fact in task.path.facts])
        extended = Form(replace(simple, swaps), closed).term
    except Undecided:
        return None
    return extended if reaches(extended) else None


def divided(path: Path, divisor: Term, term: Term, proof_of: Callable[[Path], Proof]) -> Proof:
    """Prove the rescaled goal, and multiply back."""
    if term is path.goal.term:
        return proof_of(path)
    rescaled = Fact(term, path.goal.strict)
    path = path.have(Fact(divisor, True))
    return path.have(rescaled, proof_of(path.towards(rescaled))).ring(divisor * term).close()


def running(path: Path, context: Context, renaming: dict[str, Term], added: int, goal: Fact) -> Path:
    facts = (*[fact.at(renaming) for fact in path.facts], *context.facts[-added:])
    return changed(path, context=context, facts=facts, goal=goal, steps=())


def continuous_on(path: Path) -> Proof:
    return path.defining(path.goal.term).close()


def _slope(task: Task, rescaling: Rescaling, term: Term, edge: Edge, path: Path) -> Proof:
    name, anchor, side = rescaling.name, edge.value, edge.side

    def mean_value(path: Path) -> Proof:
        goal = path.goal
        start = substitute(term, {name: anchor})
        strict = goal.strict and edge.fact.strict and not all(task.samples.signs(start))
        path = path.have_as(Fact(distance(name, anchor, side), strict), edge.fact.term / edge.weight)
        renaming = set_aside(path.context, name, term, anchor)[1]
        closed, inside = [segment(path.context, goal, name, anchor, side, s) for s in (False, True)]
        continuous = continuous_on(running(path, closed, renaming, 2, continuity(term, name)))
        rising = running(path, inside, renaming, 2, Fact(rate(term, name, side), strict)).prove()
        at_anchor = path.towards(Fact(start, goal.strict and not strict)).prove()
        return path.close(Slope(name, anchor, side, strict, at_anchor, continuous, rising))

    return divided(path, rescaling.divisor, term, mean_value)


def from_a_critical_point(task: Task) -> Iterator[Move]:
    """Split where a derivative changes sign or the goal is tight; each side then has that as an edge."""
    cuts: dict[Term, int] = {}
    for name in task.names:
        for root in _turning_points(task, name):
            if task.real_samples.defined(root) and len(task.real_signs(var(name) - root)) == 2:
                tight = task.samples.vanishes(substitute(task.term, {name: root}))
                cuts.setdefault(difference(var(name), task.path.form(root).term), 0 if tight else root.size)
    for cut in sorted(cuts, key=lambda term: (cuts[term], term.size))[:3]:
        yield Move(1, partial(Path.cases, term=cut))


def _turning_points(task: Task, name: str) -> Iterator[Term]:
    edges = task.region.edges(name)
    guesses = [var(other) for other in task.names if other > name] + [num(0), num(1)] * (len(task.names) > 1)
    guesses += [(low.value + high.value) / 2 for low in edges for high in edges if low.side > high.side]
    turning = [rescaling for rescaling in rescalings(task, name) if not rescaling.direction][:3]
    for guess in guesses:
        terms = [task.term, *[rescaling.slope for rescaling in turning]]
        if any(task.real_samples.vanishes(substitute(term, {name: guess})) for term in terms):
            yield guess
    for rescaling in turning:
        for factor, power in rescaling.slope_form.factors[1]:
            if power > 0 and power % 2 and name in factor.variables and len(task.real_signs(factor)) == 2:
                yield from solutions(task.path.form(factor), name, task.context)
