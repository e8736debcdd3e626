"""Integer variables: treat them as real, take their values in turn, or use induction."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from symbounds.kernel.rules import Induction, Proof, distance, set_aside, stairs
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import Term, num, substitute, var
from symbounds.search.forms import DISCRETE, has
from symbounds.search.numbers import exact
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.regions import Edge

# The widest range of an integer whose values are taken in turn: if it is the only variable, and if not.
_MAX_RANGE_ALONE, _MAX_RANGE_AMONG_OTHERS = 300, 12
_MAX_CUT = 10**9  # a failure between integers that is further out is not cut away


def relaxing(goal: Goal) -> Iterator[Move]:
    """Prove the goal for real values, if it seems to hold for them."""
    if not goal.region.integers or goal.is_discrete or any(has(f.term, DISCRETE) for f in goal.linked):
        return
    line = goal.real_samples
    failing = [p for p, value in zip(line.points, line.values(goal.term)) if value < 0]
    if not failing and line.defined(goal.term):
        lemma = Sequent(goal.state.facts, frozenset(), goal.state.goal)
        yield Move(0, lambda state: state.use(lemma, state.solver.solve(lemma, state.budget)).close())
    elif failing and len(goal.region.names) == 1 and abs(failing[-1][goal.names[0]]) < _MAX_CUT:
        # Cut out the gap between two integers in which the goal fails.
        cut = var(goal.names[0]) - num(exact(failing[-1][goal.names[0]]).ceil())
        if not goal.context.enclose(cut).sign(strict=False):
            yield Move(0, lambda state: state.cases(cut))


def rounding(goal: Goal) -> Iterator[Move]:
    """An integer that is above -1 is not negative, and that may hold over the reals."""
    if goal.is_normal and goal.region.integers and not goal.strict and goal.context.is_integer(goal.term):
        looser = Fact(goal.term + 1, True)
        if not goal.real_samples.allow(goal.term) and goal.real_samples.allow(looser.term):
            yield Move(0, lambda state: state.have(looser).close())


def enumerating(goal: Goal) -> Iterator[Move]:
    """Halve the shortest range of an integer, until it has one value."""
    ranges = {name: goal.context.enclose(var(name)) for name in sorted(goal.region.integers)}
    widths = {name: known.hi - known.lo for name, known in ranges.items() if known.bounded}
    for name in sorted(widths, key=widths.__getitem__)[:1]:
        if 0 < widths[name] <= (_MAX_RANGE_ALONE if len(goal.region.names) == 1 else _MAX_RANGE_AMONG_OTHERS):
            middle = ((ranges[name].lo + ranges[name].hi) / 2).floor() + 1
            yield Move(0, partial(PartialProof.cases, term=var(name) - num(middle)))


def _integer_edges(goal: Goal) -> Iterator[tuple[str, Edge]]:
    """The integer bounds on integer variables, lower bounds first."""
    for side in (1, -1):
        for name in sorted(goal.region.integers & goal.term.variables):
            for edge in goal.region.edges(name):
                if edge.side == side and goal.context.is_integer(edge.value):
                    yield name, edge


def peeling(goal: Goal) -> Iterator[Move]:
    """Take the first value apart, and go on from the next."""
    for name, edge in _integer_edges(goal):
        cut = distance(name, edge.value, edge.side) - 1
        yield Move(1, partial(PartialProof.cases, term=cut))


def induction(goal: Goal) -> Iterator[Move]:
    """First where the goal itself grows with each step; then where the step needs more of the hypothesis."""
    growing, others = list[Move](), list[Move]()
    for name, edge in _integer_edges(goal):
        moving = [part for part in goal.parts if name in part.variables]
        if any(p.op in DISCRETE or (p.op == "pow" and name in p.args[1].variables) for p in moving):
            gain = goal.term - substitute(goal.term, {name: var(name) - edge.side})
            beyond = goal.samples.signs(distance(name, edge.value, edge.side))
            grows = all(sign >= 0 for sign, past in zip(goal.samples.signs(gain), beyond) if past)
            move = Move(1 if grows else 2, partial(_by_induction, name, edge.value, edge.side, grows))
            (growing if grows else others).append(move)
    in_logarithms = any(p.op == "ln" and p.args[0].op == "factorial" for p in goal.parts)
    yield from growing + ([] if in_logarithms else others)


def induction_step(name: str, anchor: Term, side: int, state: PartialProof) -> PartialProof:
    """The proof state of the step, whose last fact is the hypothesis of the induction."""
    context = stairs(state.context, state.goal, name, anchor, side)
    renaming = set_aside(state.context, name, state.goal.term, anchor)[1]
    # `stairs` ends with the variable's lower and upper bounds, "one short of the end", and the hypothesis.
    lower, upper, short_of_end, hypothesis = context.facts[-4:]
    from_anchor = lower if side > 0 else upper
    facts = (*[fact.at(renaming) for fact in state.facts], from_anchor, short_of_end, hypothesis)
    return replace(
        state, context=context, facts=facts, goal=state.goal.at({name: var(name) + num(side)}), steps=()
    )


def _by_induction(name: str, anchor: Term, side: int, grows: bool, state: PartialProof) -> Proof:
    state = state.have(Fact(distance(name, anchor, side)))
    base = state.towards(state.goal.at({name: anchor})).prove()
    step = induction_step(name, anchor, side, state)
    if grows:
        gain = step.goal.term - state.goal.term
        proof = step.keeping(step.facts[:-1]).have(Fact(gain)).ring(gain + state.goal.term).close()
    else:
        proof = step.prove()
    return state.close(Induction(name, anchor, side, base, proof))
