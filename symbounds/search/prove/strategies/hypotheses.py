"""Making hard hypotheses easier: drop them, solve them, or turn them into the goal."""

from collections.abc import Iterator
from functools import partial

from flint import arb

from symbounds.kernel.limits import precision
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, num, substitute, var
from symbounds.search.forms import DISCRETE, SEQUENCES, difference, has, is_linear, signed
from symbounds.search.numbers import closed_forms, exact, roundings
from symbounds.search.prove.goal import Move, Task
from symbounds.search.prove.partial_proof import Path
from symbounds.search.samples import Samples, sign_of, value_at


def _hard(task: Task) -> list[Fact]:
    forms = task.region.forms
    return [fact for fact in task.linked if fact not in forms or not is_linear(forms[fact])]


def dropping(task: Task) -> Iterator[Move]:
    """Go on without hard hypotheses that the goal seems not to need."""
    hard = _hard(task)
    yield from _without(task, [tuple(hard), *[(fact,) for fact in reversed(hard)]], cost=0)


def dropping_links(task: Task) -> Iterator[Move]:
    yield from _without(task, [tuple(task.linked)], cost=1)


def _without(task: Task, choices: list[tuple[Fact, ...]], cost: int) -> Iterator[Move]:
    if has(task.term, SEQUENCES):
        return
    for unwanted in dict.fromkeys(choices):
        lighter = task.path.keeping([fact for fact in task.path.facts if fact not in unwanted])
        if unwanted and lighter.region().samples.points:
            values = lighter.region().samples.values(task.term)
            if all(v > 0 if task.strict and v.is_exact() else not v < 0 for v in values) and _as_defined(
                task, lighter
            ):
                yield Move(cost, partial(_from_facts, lighter.facts))
                return


def _from_facts(facts: tuple[Fact, ...], path: Path) -> Proof:
    return path.keeping(facts).prove()


def _as_defined(task: Task, lighter: Path) -> bool:
    def share(samples: Samples) -> float:
        return sum(value.is_finite() for value in samples.values(task.term)) / len(samples.points)

    return share(lighter.region().samples) >= share(task.samples) - 0.04


def contradiction(task: Task) -> Iterator[Move]:
    for fact in reversed(task.path.facts):
        others = task.path.keeping([other for other in task.path.facts if other != fact])
        if others.towards(fact).region().samples.points:
            yield Move(0, partial(Path.contradict, fact=fact))


def contrapositive(task: Task) -> Iterator[Move]:
    """Suppose that a simple goal fails, and refute a hard hypothesis."""
    for fact in reversed(_hard(task)):
        if fact.term.size > task.term.size and not has(task.term, DISCRETE):
            yield Move(1 if is_linear(task.form) else 3, partial(_suppose_false, fact))


def _suppose_false(fact: Fact, path: Path) -> Proof:
    def refute(inner: Path) -> Proof:
        return inner.contradict(fact)

    if path.goal.strict:
        return path.split(-path.goal.term, refute, Path.close)
    return path.split(path.goal.term, Path.close, refute)


def narrowing(task: Task) -> Iterator[Move]:
    """Split where a hard hypothesis on one variable changes sign."""
    for fact in _hard(task):
        if len(fact.term.variables) == 1 and not has(fact.term, DISCRETE):
            (name,) = fact.term.variables
            easy = tuple([f for f in task.path.facts if f.term.variables == {name} and f not in _hard(task)])
            line = task.path.solver.region(easy, frozenset(), frozenset([name])).samples
            marked = [(p[name], s) for p, s in zip(line.points, line.signs(fact.term)) if s]
            for (left, before), (right, after) in zip(marked, marked[1:]):
                if before != after and (cut := _cut(task, fact, name, left, right, after)):
                    yield Move(0, partial(Path.cases, term=cut))
                    return


def _cut(task: Task, fact: Fact, name: str, left: arb, right: arb, side: int) -> Term | None:
    """A term >= 0 where the hypothesis holds, near its root between two points; `side` is its sign above."""
    with precision(192):
        for _ in range(70):
            middle = ((left + right) / 2).mid()
            left, right = (
                (left, middle) if sign_of(value_at(fact.term, {name: middle})) == side else (middle, right)
            )
    x = var(name)
    for root in closed_forms(left, 1e-15, 10**6):
        if Samples([{}]).vanishes(substitute(fact.term, {name: root})):
            gap = signed(difference(x, root), side)
            return -gap if fact.strict else gap
    for near in roundings(exact(left), 14):
        outside = arb(near) < left if side > 0 else arb(near) > right
        close = abs(arb(near) - left) < abs(left) / 8
        if outside and close and (task.names != [name] or value_at(task.term, {name: arb(near)}) > 0):
            return (
                None if task.context.shows(Fact(signed(x - num(near), side))) else signed(x - num(near), side)
            )
    return None
