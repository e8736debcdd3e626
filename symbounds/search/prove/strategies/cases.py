"""Case splits that remove abs, min and max, or set apart a boundary where the laws of algebra fail."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, call, subterms, var
from symbounds.search.forms import difference, is_linear, is_transcendental, negated, replace, signed
from symbounds.search.prove import lemmas
from symbounds.search.prove.algebraic.system import is_algebraic
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof, Stuck
from symbounds.search.prove.symmetry import Finish, by_one_side

_CORNERS = ("abs", "min", "max")
_MARK = var("?")  # no formula has this name
_MAX_SIGN_SPLITS = 3  # offered for one goal


def _branches(corner: Term) -> tuple[Term, Term, Term]:
    """A term, and what the corner is where that is >= 0 and where it is <= 0."""
    if corner.op == "abs":
        return corner.args[0], corner.args[0], negated(corner.args[0])
    a, b = corner.args
    return (difference(a, b), a, b) if corner.op == "max" else (difference(a, b), b, a)


def _in_hypotheses(goal: Goal) -> list[tuple[Fact, Term]]:
    parts = [(fact, part) for fact in goal.linked for part in subterms(fact.term, bodies=False)]
    return [(fact, part) for fact, part in parts if part.op in _CORNERS and part.variables]


def corners(goal: Goal) -> Iterator[Move]:
    """Remove one abs, min or max by cases, from the hypotheses first."""
    for fact, part in _in_hypotheses(goal):
        yield Move(0, _mirrored(goal, part) or partial(_open_hypothesis, fact, part))
        return
    found = [part for part in goal.parts if part.op in _CORNERS]
    # The smallest first: a large one is more likely to be bounded on both sides, with no cases.
    for part in sorted(found, key=lambda t: t.size)[:1]:
        yield Move(0, _mirrored(goal, part) or partial(_open_goal, goal, part))


def _mirrored(goal: Goal, corner: Term) -> Finish | None:
    """One case is enough if the other is its mirror image. A curved case would be a burden to keep."""
    pivot = _branches(corner)[0]
    if is_algebraic(pivot) and len(set(goal.samples.signs(pivot)) - {0}) == 2:
        return by_one_side(goal.state, pivot) if is_linear(goal.state.form(pivot)) else None
    return None


def bounds_on_a_size(goal: Goal) -> Iterator[Move]:
    """A hypothesis that bounds abs(u) from above says so of u and of -u, which takes no cases."""
    yield from islice(filter(None, (_on_both_sides(goal, *pair) for pair in _in_hypotheses(goal))), 1)


def _on_both_sides(goal: Goal, fact: Fact, corner: Term) -> Move | None:
    if corner.op != "abs":
        return None
    line = goal.state.form(replace(fact.term, {corner: _MARK})).linear(_MARK)
    if not line or not goal.context.shows(Fact(weight := negated(line[0]))):
        return None

    def run(state: PartialProof) -> Proof:
        (lemma, proof), opened = lemmas.below_size(), []
        for value in _branches(corner)[1:]:
            opened.append(Fact(replace(fact.term, {corner: value}), fact.strict))
            slack = weight * lemma.goal.at({"a": value}).term
            state = state.use(lemma, proof, {"a": value}).have_as(opened[-1], fact.term + slack)
        return state.keeping([*[other for other in state.facts if other != fact], *opened]).prove()

    return Move(0, run)


def _open_hypothesis(fact: Fact, corner: Term, state: PartialProof) -> Proof:
    pivot, above, below = _branches(corner)

    def branch(value: Term, inner: PartialProof) -> Proof:
        opened = Fact(replace(fact.term, {corner: value}), fact.strict)
        facts = [opened if other == fact else other for other in inner.facts]
        return inner.have_as(opened, fact.term).keeping(facts).prove()

    return state.split(pivot, partial(branch, above), partial(branch, below))


def _open_goal(goal: Goal, corner: Term, state: PartialProof) -> Proof:
    pivot, above, below = _branches(corner)

    def branch(value: Term, inner: PartialProof) -> Proof:
        inner = inner.ring(replace(goal.term, {corner: value}))
        if (
            inner.facts != state.facts
            and goal.samples.allow(inner.goal.term)
            and goal.samples.defined(inner.goal.term)
        ):
            with suppress(Stuck):
                return inner.keeping(state.facts).prove()
        return inner.prove()

    side = goal.samples.sign(pivot)
    if side:
        with suppress(Stuck):
            return branch(
                above if side > 0 else below, state.have(Fact(pivot if side > 0 else negated(pivot)))
            )
    return state.split(pivot, partial(branch, above), partial(branch, below))


def poles(goal: Goal) -> Iterator[Move]:
    """A hypothesis that divides by a variable can be multiplied out on each side of zero."""
    for part in subterms(*[fact.term for fact in goal.linked], bodies=False):
        if (
            part.op == "inv"
            and (x := part.args[0]).op == "var"
            and not goal.context.enclose(x).sign(strict=True)
        ):
            yield Move(0, partial(_off_zero, x))
            return


def _off_zero(x: Term, state: PartialProof) -> Proof:
    def on_side(side: int, half: PartialProof) -> Proof:
        fact = Fact(signed(x, side), True)
        return half.have_as(fact, call("abs", x)).keeping([*state.facts, fact]).prove()

    if side := state.context.enclose(x).sign(strict=False):
        return on_side(side, state)
    return state.split(x, partial(on_side, 1), partial(on_side, -1))


def boundaries(goal: Goal) -> Iterator[Move]:
    """0^x, xlogx(0) and a binomial outside its range do not open into exp, ln and factorials."""
    for part in goal.parts:
        if part.op == "binomial":
            n, k = part.args
            needs = [Fact(k), Fact(difference(n, k))]
        elif part.op == "xlogx" or (part.op == "pow" and _is_general_power(goal, part)):
            is_zero = goal.context.enclose(part.args[0]).hi == 0  # then 0^x is 0 unless x is
            needs = [Fact(part.args[-1 if is_zero else 0], True)]
        else:
            continue
        for need in needs:
            if not goal.context.shows(need) and need not in goal.state.facts:
                yield Move(0, partial(_settle, goal, need))
                return


def _is_general_power(goal: Goal, power: Term) -> bool:
    exponent = goal.context.enclose(power.args[1])
    return exponent.lo != exponent.hi


def _settle(goal: Goal, need: Fact, state: PartialProof) -> Proof:
    """Prove the fact that the algebra needs, or else split on it; then normalise."""
    if goal.samples.allow(need.term) and not (need.strict and goal.samples.touches(need.term)):
        with suppress(Stuck):
            known = state.have(need)
            return known.ring(known.form(goal.term).term).prove()

    def branch(inner: PartialProof) -> Proof:
        return inner.ring(inner.form(goal.term).term).prove()

    return state.split(negated(need.term) if need.strict else need.term, branch, branch)


def on_a_sign(goal: Goal) -> Iterator[Move]:
    """Split where a variable, a logarithm or a difference of variables changes sign."""
    if not goal.is_normal or len(goal.names) < 2:
        return
    variables = [part for part in goal.parts if part.op == "var"]
    pivots = variables + [a.args[0] - 1 for a in goal.form.slots if a.op == "ln" and is_transcendental(a)]
    pivots += [a - b for a in variables for b in variables if a.data < b.data]
    for pivot in [p for p in pivots if {1, -1} <= set(goal.samples.signs(p))][:_MAX_SIGN_SPLITS]:
        yield Move(2, partial(PartialProof.cases, term=pivot))
