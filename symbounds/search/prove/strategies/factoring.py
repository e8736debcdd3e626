"""Bring the goal to normal form, and settle the sign of each factor on its own."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ZERO, Term, call, mul, num
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof

_CHEAP_SIZE = 60  # nodes; a larger goal is normalised at once only if it seems to be 0
_SMALL_FACTOR = 12  # nodes; to split on the sign of a larger factor costs a move
_MAX_SPLITS = 2  # offered for one goal


def identity(goal: Goal) -> Iterator[Move]:
    """The goal's normal form is plainly of the right sign."""
    if goal.term.size <= _CHEAP_SIZE or goal.samples.vanishes(goal.term):
        simple = goal.form.term
        if goal.context.shows(Fact(simple, goal.strict)):
            yield Move(0, lambda state: state.ring(simple).close())


def factors(goal: Goal) -> Iterator[Move]:
    """Prove the sign of each factor, or split on a factor that takes both signs."""
    constant, found = goal.form.factors
    if not constant:
        yield Move(0, lambda state: state.ring(ZERO).close())
    if not constant or goal.is_normal:
        return
    signs = {factor: _sign(goal, factor) for factor, _ in found}
    mixed = [factor for factor, power in found if not signs[factor] and (power % 2 or power < 0)]
    if len(mixed) == 1 and dict(found)[mixed[0]] > 0:
        # The samples disagree only by rounding, or the goal is false: the other factors decide its sign.
        negatives = sum(power for factor, power in found if signs[factor] < 0)
        signs[mixed.pop()] = (-1 if constant < 0 else 1) * (-1 if negatives % 2 else 1)

    def each_factor(state: PartialProof) -> Proof:
        for factor, power in found:
            strict = goal.strict or power < 0
            if signs[factor] and (strict or power % 2):
                state = state.have(Fact(goal.primitive(factor, signs[factor] > 0), strict))
            elif strict:
                state = state.have(Fact(call("abs", factor), True))
        return state.ring(mul(num(constant), *[_power(f, n, bool(signs[f])) for f, n in found])).close()

    if not mixed:
        yield Move(0, each_factor)
    for factor in mixed[:_MAX_SPLITS]:
        yield Move(1 if factor.size > _SMALL_FACTOR else 0, partial(PartialProof.cases, term=factor))


def _sign(goal: Goal, factor: Term) -> int:
    return goal.context.enclose(factor).sign(strict=False) or goal.samples.sign(factor)


def _power(factor: Term, power: int, has_sign: bool) -> Term:
    return factor if power == 1 else (factor if has_sign else call("abs", factor)) ** power
