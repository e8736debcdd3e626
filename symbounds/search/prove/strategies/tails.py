"""One variable: cut off a piece, at infinity or at a singular end, that intervals alone settle."""

from collections.abc import Iterator
from functools import partial

from flint import arb, fmpq

from symbounds.kernel.intervals import Interval, is_finite
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, add, num, subterms, var
from symbounds.search.forms import difference, is_transcendental, replace, signed
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.samples import value_at

_RATIONAL = ("var", "add", "mul", "neg", "inv")
_SCALES = (1, 2, 3, 5, 8, 12, 20)  # binary exponents of the distance to a cut


def with_room(goal: Goal) -> Iterator[Move]:
    """Where that disposes of every hard end, bisection will do the rest."""
    moves = _moves(goal, 0)
    yield from filter(None, moves[:1] if all(moves) else ())


def at_one_end(goal: Goal) -> Iterator[Move]:
    moves = _moves(goal, 1)
    yield from () if all(moves) else filter(None, moves)


def _moves(goal: Goal, cost: int) -> list[Move | None]:
    """For each end at which the goal is not plainly positive, the move that cuts it off, if there is one."""
    if len(goal.region.names) != 1 or goal.is_discrete or not any(map(_is_function, goal.parts)):
        return []
    name, found = goal.region.names[0], list[Move | None]()
    x, known = var(name), goal.context.enclose(var(name))
    for end, side in ((known.hi, 1), (known.lo, -1)):
        value = value_at(goal.term, {name: arb(end)}) if is_finite(end) else arb.nan()
        if value > 0:
            continue
        found.append(None)
        tails = [Fact(signed(difference(x, num(cut)), side)) for cut in _cuts(known, side)]
        wanted = Fact(goal.term if is_finite(end) else _at_infinity(goal, x), goal.strict)
        if tails and not value.is_finite() and goal.context.assume(tails[-1]).shows(wanted):
            tail = next(tail for tail in tails if goal.context.assume(tail).shows(wanted))
            found[-1] = Move(cost, partial(_cutting, tail, wanted.term))
    return found


def _is_function(part: Term) -> bool:
    return part.op not in _RATIONAL and is_transcendental(part)


def _cuts(known: Interval, side: int) -> list[fmpq]:
    """Points ever nearer to the end on this side."""
    if side < 0:
        return [-cut for cut in _cuts(known.negated(), 1)]
    if is_finite(known.hi):
        cuts = [known.hi - fmpq(1, 2**n) for n in _SCALES]
    else:
        cuts = [fmpq(2**n + (known.lo.floor() if known.lo > 0 else 0)) for n in _SCALES]
    return [cut for cut in cuts if cut > known.lo]


def _at_infinity(goal: Goal, x: Term) -> Term:
    """Each rational function of x as a power of x times one of 1/x, so that intervals see its limit."""
    rational: set[Term] = set()
    for part in subterms(goal.term):
        is_power = part.op == "pow" and part.args[1].op == "num" and part.args[1].data.q == 1
        if not part.variables or (part.op in _RATIONAL or is_power) and rational.issuperset(part.args):
            rational.add(part)
    outermost = {arg for part in goal.parts if part not in rational for arg in part.args if arg in rational}
    swaps = {}
    for part in outermost:
        if sum(x in inner.args for inner in subterms(part)) > 1:
            form = goal.state.form(part)
            (m, top), (n, bottom) = [_reversed(goal, form.term_of(p), x) for p in form.ratio]
            swaps[part] = top / bottom * x ** num(m - n)
    return replace(goal.term, swaps)


def _reversed(goal: Goal, polynomial: Term, x: Term) -> tuple[int, Term]:
    """The degree, and the polynomial divided by that power of x."""
    coefficients = goal.state.form(polynomial).coefficients(x) or [polynomial]
    return len(coefficients) - 1, add(*[c * (1 / x) ** k for k, c in enumerate(reversed(coefficients))])


def _cutting(tail: Fact, term: Term, state: PartialProof) -> Proof:
    return state.split(tail.term, lambda far: far.ring(term).close(), PartialProof.prove)
