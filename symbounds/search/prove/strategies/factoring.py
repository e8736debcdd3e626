"""Bring the goal to normal form, and settle the sign of each factor on its own."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ZERO, Term, call, mul, num
from symbounds.search.prove.goal import Move, Task
from symbounds.search.prove.partial_proof import Path

_CHEAP_SIZE = 60


def identity(task: Task) -> Iterator[Move]:
    """The goal's normal form is plainly of the right sign."""
    if task.term.size <= _CHEAP_SIZE or task.samples.vanishes(task.term):
        simple = task.form.term
        if task.context.shows(Fact(simple, task.strict)):
            yield Move(0, lambda path: path.ring(simple).close())


def factors(task: Task) -> Iterator[Move]:
    constant, found = task.form.factors
    if not constant:
        yield Move(0, lambda path: path.ring(ZERO).close())
    if not constant or task.is_normal:
        return
    signs = {factor: _sign(task, factor) for factor, _ in found}
    mixed = [factor for factor, power in found if not signs[factor] and (power % 2 or power < 0)]
    if len(mixed) == 1 and dict(found)[mixed[0]] > 0:
        # The samples disagree only by rounding, or the goal is false: the other factors decide its sign.
        negatives = (constant < 0) + sum(power for factor, power in found if signs[factor] < 0)
        signs[mixed.pop()] = -1 if negatives % 2 else 1

    def each_factor(path: Path) -> Proof:
        for factor, power in found:
            strict = task.strict or power < 0
            if signs[factor] and (strict or power % 2):
                path = path.have(Fact(task.primitive(factor, signs[factor] > 0), strict))
            elif strict:
                path = path.have(Fact(call("abs", factor), True))
        return path.ring(mul(num(constant), *[_power(f, n, bool(signs[f])) for f, n in found])).close()

    if not mixed:
        yield Move(0, each_factor)
    for factor in mixed[:2]:
        yield Move(int(factor.size > 12), partial(Path.cases, term=factor))


def _sign(task: Task, factor: Term) -> int:
    return task.context.enclose(factor).sign(strict=False) or task.samples.sign(factor)


def _power(factor: Term, power: int, has_sign: bool) -> Term:
    return factor if power == 1 else (factor if has_sign else call("abs", factor)) ** power
