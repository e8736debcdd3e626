"""Integer variables: treat them as real, take their values in turn, or use induction."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from symbounds.kernel.rules import Induction, Proof, distance, set_aside, stairs
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import Term, num, substitute, var
from symbounds.search.forms import DISCRETE, has
from symbounds.search.numbers import exact
from symbounds.search.prove.goal import Move, Task
from symbounds.search.prove.partial_proof import Path
from symbounds.search.regions import Edge

_MAX_ENUMERATED = 300


def relaxing(task: Task) -> Iterator[Move]:
    if not task.region.integers or task.is_discrete or any(has(f.term, DISCRETE) for f in task.linked):
        return
    line = task.real_samples
    failing = [p for p, value in zip(line.points, line.values(task.term)) if value < 0]
    if not failing and line.defined(task.term):
        lemma = Sequent(task.path.facts, frozenset(), task.path.goal)
        yield Move(0, lambda path: path.use(lemma, path.solver.solve(lemma, path.budget)).close())
    elif failing and len(task.region.names) == 1 and abs(failing[-1][task.names[0]]) < 10**9:
        # Cut out the gap between two integers in which the goal fails.
        cut = var(task.names[0]) - num(exact(failing[-1][task.names[0]]).ceil())
        if not task.context.enclose(cut).sign(strict=False):
            yield Move(0, lambda path: path.cases(cut))


def rounding(task: Task) -> Iterator[Move]:
    """An integer that is above -1 is not negative, and that may hold over the reals."""
    if task.is_normal and task.region.integers and not task.strict and task.context.is_integer(task.term):
        looser = Fact(task.term + 1, True)
        if not task.real_samples.allow(task.term) and task.real_samples.allow(looser.term):
            yield Move(0, lambda path: path.have(looser).close())


def enumerating(task: Task) -> Iterator[Move]:
    ranges = {name: task.context.enclose(var(name)) for name in sorted(task.region.integers)}
    widths = {name: known.hi - known.lo for name, known in ranges.items() if known.bounded}
    for name in sorted(widths, key=widths.__getitem__)[:1]:
        if 0 < widths[name] <= (_MAX_ENUMERATED if len(task.region.names) == 1 else 12):
            middle = ((ranges[name].lo + ranges[name].hi) / 2).floor() + 1
            yield Move(0, partial(Path.cases, term=var(name) - num(middle)))


def _integer_edges(task: Task) -> Iterator[tuple[str, Edge]]:
    for side in (1, -1):
        for name in sorted(task.region.integers & task.term.variables):
            for edge in task.region.edges(name):
                if edge.side == side and task.context.is_integer(edge.value):
                    yield name, edge


def peeling(task: Task) -> Iterator[Move]:
    """Take the first value apart, and go on from the next."""
    for name, edge in _integer_edges(task):
        cut = distance(name, edge.value, edge.side) - 1
        yield Move(1, partial(Path.cases, term=cut))


def induction(task: Task) -> Iterator[Move]:
    """First where the goal itself grows with each step; then where the step needs more of the hypothesis."""
    growing, others = list[Move](), list[Move]()
    for name, edge in _integer_edges(task):
        moving = [part for part in task.parts if name in part.variables]
        if any(p.op in DISCRETE or (p.op == "pow" and name in p.args[1].variables) for p in moving):
            gain = task.term - substitute(task.term, {name: var(name) - edge.side})
            beyond = task.samples.signs(distance(name, edge.value, edge.side))
            grows = all(sign >= 0 for sign, past in zip(task.samples.signs(gain), beyond) if past)
            move = Move(1 if grows else 2, partial(_by_induction, name, edge.value, edge.side, grows))
            (growing if grows else others).append(move)
    in_logarithms = any(p.op == "ln" and p.args[0].op == "factorial" for p in task.parts)
    yield from growing + ([] if in_logarithms else others)


def induction_step(name: str, anchor: Term, side: int, path: Path) -> Path:
    """The path of the step, whose last fact is the hypothesis of the induction."""
    context = stairs(path.context, path.goal, name, anchor, side)
    renaming = set_aside(path.context, name, path.goal.term, anchor)[1]
    facts = (
        *[fact.at(renaming) for fact in path.facts],
        context.facts[-4 if side > 0 else -3],
        *context.facts[-2:],
    )
    return replace(
        path, context=context, facts=facts, goal=path.goal.at({name: var(name) + num(side)}), steps=()
    )


def _by_induction(name: str, anchor: Term, side: int, grows: bool, path: Path) -> Proof:
    path = path.have(Fact(distance(name, anchor, side)))
    base = path.towards(path.goal.at({name: anchor})).prove()
    step = induction_step(name, anchor, side, path)
    if grows:
        gain = step.goal.term - path.goal.term
        proof = step.keeping(step.facts[:-1]).have(Fact(gain)).ring(gain + path.goal.term).close()
    else:
        proof = step.prove()
    return path.close(Induction(name, anchor, side, base, proof))
