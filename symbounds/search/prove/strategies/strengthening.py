"""A bound on a sum or a product that induction proves only once it is made stronger.

prod(1 + 1/2^k, k, 1, n) < 5/2 says nothing of the next product, but the bound 5/2 - 5/2^(n+1) does.
"""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from flint import arb, fmpq

from symbounds.kernel.binders import ITERATED
from symbounds.kernel.intervals import is_finite
from symbounds.kernel.limits import precision
from symbounds.kernel.rules import Induction, Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, num, substitute, var
from symbounds.search.forms import negated, quotient, signed
from symbounds.search.numbers import exact, simplest_between
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.prove.strategies.elimination import subtracting
from symbounds.search.prove.strategies.integers import induction_step
from symbounds.search.samples import Samples, value_at

_DELAYS = range(4)  # first values that are taken apart
_OFFSETS = (*range(16), 30, 60, 100, 10**3, 10**6, 10**9)  # from the start, at which the step is sampled
_BITS, _TOLERANCE = 400, 1e-20


class _Recurrence(NamedTuple):
    """The next value of `atom` is factor * atom + summand. It is to stay on this side of a bound."""

    name: str
    atom: Term
    side: int
    factor: Term
    summand: Term

    def margin(self, bound: Term) -> Term:
        return signed(self.atom - bound, self.side)

    def step(self, bound: Term) -> Term:
        """What must not be negative for the bound to pass from one value to the next."""
        following = substitute(bound, {self.name: var(self.name) + 1})
        return signed(self.factor * bound + self.summand - following, self.side)


def by_a_correction(goal: Goal) -> Iterator[Move]:
    """Tighten the bound by a multiple of something that vanishes like the terms still to come."""
    atoms = [atom for atom in goal.form.slots if atom.op in ITERATED] if goal.is_discrete else []
    if len(atoms) != 1 or len(goal.region.names) != 1 or not goal.region.integers or goal.linked:
        return
    (atom,), n = atoms, var(goal.region.names[0])
    (body, first, last), line, start = atom.args, goal.form.linear(atom), goal.context.enclose(n).lo
    if not line or not is_finite(start) or n.data in (body.variables - {atom.data}) | first.variables:
        return
    if goal.state.form(last - n).term.op != "num" or not (side := goal.samples.sign(line[0])):
        return
    term, bound = substitute(body, {atom.data: last + 1}), quotient(negated(line[1]), line[0])
    factor, summand, change = (ONE, term, term) if atom.op == "sum" else (term, ZERO, (term - 1) * bound)
    recurrence = _Recurrence(n.data, atom, side, factor, summand)
    size = signed(change, goal.samples.sign(change))
    for delay, correction in product(_DELAYS, (size, n * size, 1 / n)):
        weight = _weight(recurrence, bound, signed(correction, side), start + delay)
        if weight == 0:
            return  # plain induction will do
        if weight:
            stronger = bound + num(side * weight) * correction
            yield Move(1, partial(_from_stronger, recurrence, stronger, num(start + delay), line[0]))
            return


def _weight(recurrence: _Recurrence, bound: Term, correction: Term, start: fmpq) -> fmpq | None:
    """The simplest multiple of the correction that both the first value and every step seem to allow."""
    with precision(_BITS):
        table = Samples([{recurrence.name: arb(start + offset)} for offset in _OFFSETS], _BITS)
        # Each condition is linear in the weight, so it is known from the weights 0 and 1.
        pairs = list(zip(*[table.values(recurrence.step(b)) for b in (bound, bound + correction)]))
        pairs.append(
            tuple([value_at(recurrence.margin(b), table.points[0]) for b in (bound, bound + correction)])
        )
        limits = [(at_0 / (at_0 - at_1), at_1 > at_0) for at_0, at_1 in pairs]
        known = [(exact(limit), is_lower) for limit, is_lower in limits if limit.rad() < _TOLERANCE]
        slack = exact(arb(_TOLERANCE))
    low = max([limit for limit, is_lower in known if is_lower], default=fmpq(0)) - slack
    high = min([limit for limit, is_lower in known if not is_lower], default=low) + slack
    return simplest_between(max(low, fmpq(0)), high) if max(low, fmpq(0)) <= high else None


def _from_stronger(
    recurrence: _Recurrence, bound: Term, start: Term, slope: Term, state: PartialProof
) -> Proof:
    name, stronger, gain = recurrence.name, Fact(recurrence.margin(bound)), recurrence.step(bound)

    def later(state: PartialProof) -> Proof:
        claim = state.towards(stronger)
        base = claim.towards(stronger.at({name: start})).prove()
        step = induction_step(name, start, 1, claim)
        step = step.keeping(step.facts[:-1]).have(Fact(gain)).have(Fact(recurrence.factor))
        proof = Induction(name, start, 1, base, step.ring(recurrence.factor * stronger.term + gain).close())
        return subtracting([(signed(slope, recurrence.side), stronger)], state.have(stronger, proof))

    return state.split(var(name) - start, later, PartialProof.prove)
