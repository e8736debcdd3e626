"""Making hard hypotheses easier: drop them, solve them, or turn them into the goal."""

from collections.abc import Iterator
from functools import partial

from flint import arb, fmpq

from symbounds.kernel.limits import precision
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, num, substitute, subterms, var
from symbounds.search.forms import DISCRETE, SEQUENCES, difference, has, is_linear, signed
from symbounds.search.numbers import closed_forms, exact, roundings, simplest_between
from symbounds.search.prove.algebraic.system import is_algebraic
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.samples import Samples, sign_of, value_at

_UNDEFINED_SLACK = 0.04  # the share of samples at which dropping a hypothesis may leave the goal undefined
_NEARLY_EXACT = 1e-45
_BOX_SLACK = fmpq(1, 10**5)  # the share of a side's length by which an end may move
_HALVINGS = 70  # to locate the root of a hypothesis
_ROOT_TOLERANCE, _ROOT_HEIGHT = 1e-15, 10**6  # of a closed form for that root
_ROOT_DIGITS = 14  # at most, of a rational that stands in for it


def _hard(goal: Goal) -> list[Fact]:
    """The hypotheses that are not linear."""
    forms = goal.region.forms
    return [fact for fact in goal.linked if fact not in forms or not is_linear(forms[fact])]


def dropping(goal: Goal) -> Iterator[Move]:
    """Go on without hard hypotheses that the goal seems not to need."""
    hard = _hard(goal)
    yield from _without(goal, [tuple(hard), *[(fact,) for fact in reversed(hard)]], cost=0)


def dropping_disequalities(goal: Goal) -> Iterator[Move]:
    """Each u != 0 that is kept doubles the cases."""
    found = [fact for fact in goal.linked if fact.term.op == "abs"]
    if len(found) > 1:
        yield from _without(goal, [tuple(found), tuple(found[1:]), *[(fact,) for fact in found]], cost=0)


def dropping_links(goal: Goal) -> Iterator[Move]:
    """Go on with only the rational bounds on each variable."""
    yield from _without(goal, [tuple(goal.linked)], cost=1)


def rounding_bounds(goal: Goal) -> Iterator[Move]:
    """Move the irrational ends of a box out to rationals, if the goal has room for that."""
    irrational = [f for f in goal.linked if len(f.term.variables) == 1 and f not in _hard(goal)]
    if len(goal.names) < 2 or not irrational or irrational != goal.linked or goal.samples.touches(goal.term):
        return
    state, bounds = goal.state, []
    for name in goal.region.names:
        known = goal.context.enclose(var(name))
        if not known.bounded:
            return
        slack = (known.hi - known.lo) * _BOX_SLACK
        for end, side in ((known.lo, 1), (known.hi, -1)):
            short = end if end.height_bits() < 64 else simplest_between(*sorted((end, end - side * slack)))
            bounds.append(Fact(signed(difference(var(name), num(short)), side)))
    samples = state.keeping(bounds).region().samples
    if samples.allow(goal.term) and not samples.touches(goal.term):
        yield Move(0, partial(_from_facts, tuple(bounds)))


def _without(goal: Goal, choices: list[tuple[Fact, ...]], cost: int) -> Iterator[Move]:
    """Drop the first choice of facts without which the goal still seems true."""
    if has(goal.term, SEQUENCES):
        return
    # Where the goal was clear of zero, a small ball around zero is a zero, and not lost precision.
    radius = 0 if goal.samples.touches(goal.term) else _NEARLY_EXACT
    for unwanted in dict.fromkeys(choices):
        lighter = goal.state.keeping([fact for fact in goal.state.facts if fact not in unwanted])
        if unwanted and lighter.region().samples.points:
            values = lighter.region().samples.values(goal.term)
            holds = all(v > 0 if goal.strict and v.rad() <= radius else not v < 0 for v in values)
            if holds and _stays_defined(goal, lighter):
                yield Move(cost, partial(_from_facts, lighter.facts))
                return


def _from_facts(facts: tuple[Fact, ...], state: PartialProof) -> Proof:
    return state.keeping(facts).prove()


def _stays_defined(goal: Goal, lighter: PartialProof) -> bool:
    def share(samples: Samples) -> float:
        return sum(value.is_finite() for value in samples.values(goal.term)) / len(samples.points)

    return share(lighter.region().samples) >= share(goal.samples) - _UNDEFINED_SLACK


def contradiction(goal: Goal) -> Iterator[Move]:
    """Refute one hypothesis from the others, where those can hold together."""
    for fact in reversed(goal.state.facts):
        others = goal.state.keeping([other for other in goal.state.facts if other != fact])
        if others.towards(fact).region().samples.points:
            yield Move(0, partial(PartialProof.contradict, fact=fact))


def contrapositive(goal: Goal) -> Iterator[Move]:
    """Suppose that a simple goal fails, and refute a hard hypothesis."""
    for fact in reversed(_hard(goal)):
        if fact.term.size > goal.term.size and not has(goal.term, DISCRETE):
            yield Move(1 if is_linear(goal.form) else 3, partial(_suppose_false, fact))


def inverting(goal: Goal) -> Iterator[Move]:
    """A plain bound from one transcendental hypothesis: its failure is an edge to take slopes from."""
    hard = _hard(goal)
    if (
        len(hard) == 1
        and len(hard[0].term.variables) > 1
        and is_algebraic(goal.term)
        and not goal.region.integers
    ):
        parts = [part for part in subterms(hard[0].term) if part.op in ("ln", "exp")]
        inside = [name for name in goal.names if sum(name in part.variables for part in parts) > 1]
        if any(goal.form.linear(var(name)) for name in inside):
            yield Move(0, partial(_suppose_false, hard[0]))


def _suppose_false(fact: Fact, state: PartialProof) -> Proof:
    def refute(inner: PartialProof) -> Proof:
        return inner.contradict(fact)

    if state.goal.strict:
        return state.split(-state.goal.term, refute, PartialProof.close)
    return state.split(state.goal.term, PartialProof.close, refute)


def narrowing(goal: Goal) -> Iterator[Move]:
    """Split where a hard hypothesis on one variable changes sign."""
    for fact in _hard(goal):
        if len(fact.term.variables) == 1 and not has(fact.term, DISCRETE):
            (name,) = fact.term.variables
            easy = tuple([f for f in goal.state.facts if f.term.variables == {name} and f not in _hard(goal)])
            line = goal.state.solver.region(easy, frozenset(), frozenset([name])).samples
            marked = [(p[name], s) for p, s in zip(line.points, line.signs(fact.term)) if s]
            for (left, before), (right, after) in zip(marked, marked[1:]):
                if before != after and (cut := _cut(goal, fact, name, left, right, after)):
                    yield Move(0, partial(PartialProof.cases, term=cut))
                    return


def _cut(goal: Goal, fact: Fact, name: str, left: arb, right: arb, side: int) -> Term | None:
    """A term >= 0 where the hypothesis holds, near its root between two points; `side` is its sign above."""
    with precision(192):
        for _ in range(_HALVINGS):
            middle = ((left + right) / 2).mid()
            if sign_of(value_at(fact.term, {name: middle})) == side:
                right = middle
            else:
                left = middle
    x = var(name)
    for root in closed_forms(left, _ROOT_TOLERANCE, _ROOT_HEIGHT):
        if Samples([{}]).vanishes(substitute(fact.term, {name: root})):
            gap = signed(difference(x, root), side)
            return -gap if fact.strict else gap
    for near in roundings(exact(left), _ROOT_DIGITS):
        outside = arb(near) < left if side > 0 else arb(near) > right
        close = abs(arb(near) - left) < abs(left) / 8
        if outside and close and (goal.names != [name] or value_at(goal.term, {name: arb(near)}) > 0):
            gap = signed(x - num(near), side)
            return None if goal.context.shows(Fact(gap)) else gap
    return None
