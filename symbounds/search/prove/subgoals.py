"""Turning a goal in a cluttered context into a small lemma of its own, which can be cached and reused."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce

from flint import fmpq

from symbounds.kernel.context import Context
from symbounds.kernel.intervals import is_finite
from symbounds.kernel.limits import Undecided
from symbounds.kernel.rules import Rejected
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import Term, mul, num, var
from symbounds.search.forms import DISCRETE, Form, difference, has, is_linear, negated, quotient, signed
from symbounds.search.prove.partial_proof import PartialProof, Stuck
from symbounds.search.regions import Edge

_MAX_PAIRS = 12  # of a lower and an upper bound, beyond which a variable is not eliminated
_FEW = 4  # variables of an equation


def restated(state: PartialProof) -> tuple[PartialProof, Sequent]:
    """The proof, extended until it shows the premises of a sequent that has its goal; and that sequent."""
    for fact in state.facts:
        if not is_plain(fact):
            state = _simplified(state, fact)
    if any(state.context.enclose(fact.term).hi == 0 for fact in state.facts):
        state = without_equals(state)
        for fact in state.facts:
            state = state if is_plain(fact) else _simplified(state, fact)
    for name in sorted(_names(state.facts) - state.goal.term.variables):
        with suppress(Stuck, Rejected, Undecided):
            state = _without(state, name)
    state = _connected(state)
    return state, _sequent(state)


def bearing_on(goal: Fact, facts: Sequence[Fact]) -> list[Fact]:
    """The facts that share a variable with the goal, directly or through one another."""
    mentioned, reached = [fact.term.variables for fact in facts], goal.term.variables
    while (wider := reached.union(*[names for names in mentioned if names & reached])) != reached:
        reached = wider
    return [fact for fact in facts if fact.term.variables & reached or not reached]


def _connected(state: PartialProof) -> PartialProof:
    """Facts about other variables can matter only by contradicting each other."""
    kept = bearing_on(state.goal, state.facts)
    apart = [fact for fact in state.facts if fact not in kept and not is_plain(fact)]
    if not apart or any(has(fact.term, DISCRETE) for fact in (state.goal, *apart)):
        return state
    others = state.keeping([fact for fact in state.facts if fact not in kept]).towards(apart[0])
    return state.keeping(kept) if others.region().has_point() else state


def _names(facts: tuple[Fact, ...] | list[Fact]) -> frozenset[str]:
    return frozenset().union(*[fact.term.variables for fact in facts])


def is_plain(fact: Fact) -> bool:
    """Whether the fact compares one variable with a rational."""
    return len(fact.term.variables) == 1 and _is_affine(fact.term)


def _is_affine(term: Term) -> bool:
    if term.op in ("mul", "inv"):
        varying = [arg for arg in term.args if arg.variables]
        return len(varying) <= (1 if term.op == "mul" else 0) and all(map(_is_affine, term.args))
    return term.op in ("var", "num", "add", "neg") and all(map(_is_affine, term.args))


def bounds_of(context: Context, name: str) -> list[Fact]:
    """The rational bounds that the context has for a variable."""
    x, known = var(name), context.enclose(var(name))
    found = [Fact(difference(x, num(known.lo)), known.lo_open)] if is_finite(known.lo) else []
    return found + ([Fact(difference(num(known.hi), x), known.hi_open)] if is_finite(known.hi) else [])


def _rewritten(state: PartialProof, fact: Fact, equal: Term) -> PartialProof:
    """Have a fact by rewriting alone. Restating must not search, as every search begins by restating."""
    if not state.context.defines(fact.term):
        raise Stuck
    return state.have_as(fact, equal)


def _simplified(state: PartialProof, fact: Fact) -> PartialProof:
    """Divide a fact by its factors of known sign, and write it in normal form if that is not much longer."""
    try:
        form = state.form(fact.term)
        if bound := _as_a_bound(state, fact, form):
            return bound
        constant, factors = form.factors
        sign, kept, dropped = 1 if constant > 0 else -1, [], [num(abs(constant))]
        for factor, power in factors:
            side = state.context.enclose(factor).sign(strict=True)
            if side and state.context.defines(factor):
                sign *= side ** abs(power)
                dropped.append(signed(factor, side) ** power)
            elif power < 0:
                return state
            else:
                kept.append(factor if power == 1 else factor**power)
        term = signed(mul(*kept), sign)
        simple = Fact(state.form(term).term if len(kept) == 1 else term, fact.strict)
        if not kept and is_linear(form):  # as one flat sum, it passes bounds to each of its variables
            simple, dropped = Fact(form.term, fact.strict), []
        elif not kept:
            return state
        if not constant or simple.term.size > 2 * fact.term.size + 6:
            return state
        state = _rewritten(state, simple, quotient(fact.term, mul(*dropped)))
        if state.context.integers >= simple.term.variables:
            state, simple = _rounded(state, simple)
    except (Undecided, Rejected, Stuck):
        return state
    return state.keeping(dict.fromkeys(simple if other == fact else other for other in state.facts))


def _as_a_bound(state: PartialProof, fact: Fact, form: Form) -> PartialProof | None:
    """pi*x <= 1 as x <= 1/pi, from which intervals get a bound on x."""
    x = var(min(fact.term.variables)) if len(fact.term.variables) == 1 else None
    line = form.linear(x) if x else None
    if not x or not line or line[0].variables or line[1].variables:
        return None
    if line[0].op == "num" and form.ratio.bottom.is_one():
        return None
    side = state.context.enclose(line[0]).sign(strict=True)
    value = state.form(quotient(negated(line[1]), line[0])).term
    bound = Fact(difference(x, value) if side > 0 else difference(value, x), fact.strict)
    state = _rewritten(state, bound, quotient(fact.term, signed(line[0], side)))
    return state.keeping(dict.fromkeys(bound if other == fact else other for other in state.facts))


def _rounded(state: PartialProof, fact: Fact) -> tuple[PartialProof, Fact]:
    """Scale a fact about integers to whole coefficients, and round its constant."""
    form = state.form(fact.term)
    if (
        form.ratio.top.is_constant()
        or not form.ratio.bottom.is_one()
        or not all(map(state.context.is_integer, form.slots))
    ):
        return state, fact
    scale = reduce(fmpq.gcd, [abs(c) for powers, c in form.ratio.top.terms() if any(powers)])
    scaled = state.form(fact.term / num(scale))
    constant = sum([c for powers, c in scaled.ratio.top.terms() if not any(powers)], fmpq(0))
    whole = constant.ceil() - 1 if fact.strict else constant.floor()
    rounded = Fact(state.form(scaled.term + num(whole - constant)).term)
    state = _rewritten(state, Fact(scaled.term, fact.strict), fact.term / num(scale))
    return state.have(rounded, state.towards(rounded).close()), rounded


def _solved(state: PartialProof, name: str) -> tuple[PartialProof, Term] | None:
    """A value that the facts force the variable to equal, and the proof extended to show it."""
    known = state.context.enclose(var(name))
    if known.lo == known.hi:
        return state, num(known.lo)
    tight = [f for f in state.facts if name in f.term.variables and state.context.enclose(f.term).hi == 0]
    for edge in state.region().edges(name) if tight else ():
        if edge.fact in tight and not _is_better_kept(state, edge, name):
            gap, zero = var(name) - edge.value, signed(quotient(edge.fact.term, edge.weight), edge.side)
            with suppress(Stuck, Rejected, Undecided):
                return _rewritten(_rewritten(state, Fact(gap), zero), Fact(-gap), -zero), edge.value
    return None


def _is_better_kept(state: PartialProof, edge: Edge, name: str) -> bool:
    """A variable on a stated interval is an input. In y^2 = 1 + x with y >= 0, it is y that is defined."""
    plain, form = Context(facts=filter(is_plain, state.facts)), state.form(edge.fact.term)
    ranges = {other: plain.enclose(var(other)) for other in edge.fact.term.variables}
    if edge.weight.variables and state.context.integers >= ranges.keys():
        return True  # a quotient would no longer be known to be an integer
    if not ranges[name].bounded:
        return False
    if len(ranges) > _FEW and edge.weight.variables and all(known.bounded for known in ranges.values()):
        return True  # a box is easier than the curved region that would be left
    return any(
        known.sign(strict=False) and not known.bounded and state.context.enclose(parts[0]).sign(strict=False)
        for other, known in ranges.items()
        if other not in state.context.integers and (parts := form.binomial(other))
    )


def without_equals(state: PartialProof) -> PartialProof:
    """Eliminate each variable that an equation determines, real ones first."""
    for name in sorted(
        _names(state.facts), key=lambda n: (n in state.context.integers, n in state.goal.term.variables, n)
    ):
        if solved := _solved(state, name):
            state, value = solved
            moved = [fact.at({name: value}) for fact in state.facts]
            state = state.equal(name, value).keeping(moved)
    return state


def _without(state: PartialProof, name: str) -> PartialProof:
    """Fourier-Motzkin: replace the facts about a variable by what they say of the others."""
    holding = [fact for fact in state.facts if name in fact.term.variables]
    others = [fact for fact in state.facts if fact not in holding]
    if all(map(is_plain, holding)):
        return state.keeping(others)
    if any(state.region().roots(other) for fact in holding for other in fact.term.variables - {name}):
        return state  # an equation is about to define the other variable by this one
    edges = state.region().edges(name)
    pairs = [(low, high) for low in edges for high in edges if low.side > high.side]
    if len(pairs) > _MAX_PAIRS:
        return state
    reduced = state.keeping(others)
    for low, high in pairs:
        if not (is_plain(low.fact) and is_plain(high.fact)):
            total = quotient(low.fact.term, low.weight) + quotient(high.fact.term, high.weight)
            fact = Fact(state.form(total).term, low.fact.strict or high.fact.strict)
            reduced = _simplified(_rewritten(reduced, fact, total).keeping((*reduced.facts, fact)), fact)
    exact = len(edges) == len(holding) and name not in state.context.integers
    if exact or reduced.context.contradictory:
        return reduced
    samples = reduced.region().samples
    goal = state.goal
    fails = any(value <= 0 if goal.strict else value < 0 for value in samples.values(goal.term))
    return reduced if not fails and samples.defined(goal.term) else state


def _sequent(state: PartialProof) -> Sequent:
    """The goal with its facts in a fixed order, less those that others imply, so that equal goals meet."""
    plain = Context(state.context.integers, filter(is_plain, state.facts))
    linked = [fact for fact in dict.fromkeys(state.facts) if not is_plain(fact) and not plain.shows(fact)]
    for fact in list(linked):
        rivals = [other for other in linked if other != fact and other.term.variables == fact.term.variables]
        if any(Context(plain.integers, [other]).shows(fact) for other in rivals):
            linked.remove(fact)
    names = _names(linked) | state.goal.term.variables
    bounds = [fact for name in sorted(names) for fact in bounds_of(plain, name)]
    linked.sort(key=lambda fact: (fact.term.size, fact.term.digest))
    return Sequent((*bounds, *linked), state.context.integers & names, state.goal)
