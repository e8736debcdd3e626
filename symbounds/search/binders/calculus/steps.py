"""Small derived rules: side conditions, absolute values, equations, domination and cutting."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from symbounds.kernel.binder_rules import Combination, Dominate, combined, fresh_point
from symbounds.kernel.calculus_rules import pieces
from symbounds.kernel.rules import Obligation, Proof, Slope, size
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import INFINITY, ONE, ZERO, Term, add, num, substitute, var
from symbounds.search.binders.closing import atoms, scalar_proof
from symbounds.search.binders.lemmas import Lemma
from symbounds.search.binders.proof import BinderProof, Method
from symbounds.search.prove.partial_proof import BOUND, Stuck
from symbounds.search.prove.prover import DEAD_ENDS
from symbounds.search.samples import Samples

AtPoint = Callable[[BinderProof, Term], BinderProof]  # adds facts about a point or an index
Valued = tuple[BinderProof, Term]  # a proof that has shown a binder equal to this term

_EFFORT = 4  # the budget for a side condition, beyond the goal's own
_U, _A = var("u"), var("A")
_SIZE_BELOW = Lemma(_A - size(_U), _A - _U, _A + _U)
_WITHIN_SIZE = [Lemma(goal, _A - size(_U)) for goal in (_A - _U, _A + _U)]


def body_at(binder: Term, point: Term) -> Term:
    return substitute(binder.args[0], {binder.data: point})


def numeric_facts(state: BinderProof, *terms: Term) -> tuple[Fact, ...]:
    """The facts about numbers alone that bear on these terms, directly or through one another."""
    facts = [f for f in dict.fromkeys(state.facts) if f.term.variables and not atoms(f.term)]
    facts = [fact for fact in facts if fact.strict or fact.term.op != "abs"]
    reached = frozenset[str]().union(*[term.variables for term in terms])
    while (
        wider := reached.union(*[f.term.variables for f in facts if f.term.variables & reached])
    ) != reached:
        reached = wider
    return tuple([fact for fact in facts if fact.term.variables & reached])


def samples(state: BinderProof, term: Term) -> Samples:
    return state.keeping(numeric_facts(state, term)).towards(Fact(term)).region().samples


def plainly(state: BinderProof) -> Proof:
    """Prove a side condition with no tactic, and as a matter of numbers if it is one."""
    with suppress(*DEAD_ENDS):
        return state.close()
    with suppress(*DEAD_ENDS):
        if state.context.defines(state.goal.term):
            return state.ring(state.form(state.goal.term).term).close()
    if atoms(state.goal.term):
        return state.within(min(state.budget, 0)).prove()
    facts = numeric_facts(state, state.goal.term)
    names = state.goal.term.variables.union(*[fact.term.variables for fact in facts])
    lemma = Sequent(facts, state.context.integers & names, state.goal)
    return state.use(lemma, scalar_proof(state.within(max(state.budget, 0) + _EFFORT), lemma)).close()


def shown(state: BinderProof, *terms: Term, strict: bool = False, method: Method = plainly) -> BinderProof:
    """Have that each of the terms is >= 0."""
    for fact in [Fact(term, strict) for term in terms]:
        if not state.context.shows(fact):
            state = state.have(fact, method(state.towards(fact)))
    return state


def monotone(x: str, anchor: Term, side: int) -> Method:
    """For a goal that is 0 at the anchor, and grows as x moves away on this side."""

    def method(state: BinderProof) -> Proof:
        if atoms(state.goal.term):
            return plainly(state)
        state = shown(state, var(x) - anchor if side > 0 else anchor - var(x))
        return state.finish(partial(Slope, x, anchor, side, False), plainly, plainly, plainly)

    return method


def summed(state: BinderProof, term: Term, *parts: Term) -> BinderProof:
    """Have that the term is >= 0, as a sum of parts of plain sign."""
    return shown(state, term, method=lambda goal: goal.adding_up(*parts))


def equated(state: BinderProof, left: Term, right: Term, *zeros: Term) -> Valued:
    """Have left = right, where their difference is a sum of parts that are known to be 0."""
    state = summed(state, left - right, *zeros)
    return summed(state, -(left - right), *[-zero for zero in zeros]), right


def size_below(state: BinderProof, u: Term, bound: Term) -> BinderProof:
    """From bound - u >= 0 and bound + u >= 0, have that |u| <= bound."""
    return _SIZE_BELOW.use(state, u=u, A=bound)


def within_size(state: BinderProof, u: Term, bound: Term) -> BinderProof:
    """The converse of `size_below`."""
    for lemma in _WITHIN_SIZE:
        state = lemma.use(state, u=u, A=bound)
    return state


def product_within(state: BinderProof, u: Term, a: Term, v: Term, b: Term) -> BinderProof:
    """From |u| <= a and |v| <= b, have a*b - u*v >= 0 and a*b + u*v >= 0."""
    for term, bound in ((u, a), (v, b)):
        if bound is size(term):
            state = summed(state, bound - size(term))
        state = within_size(state, term, bound)
    state = summed(state, a * b - u * v, (a - u) * (b + v) / 2, (a + u) * (b - v) / 2)
    return summed(state, a * b + u * v, (a - u) * (b - v) / 2, (a + u) * (b + v) / 2)


def proof_of(state: BinderProof, fact: Fact) -> Proof:
    """The proof of a fact that the steps have added. They must only have added facts."""
    return replace(state, goal=fact).close()


def dominated(
    state: BinderProof,
    binder: Term,
    parts: Combination,
    constant: Term = ZERO,
    bound_body: Callable[[BinderProof, Term, Term, Term], BinderProof] | None = None,
) -> BinderProof:
    """Define a binder, from its body's being at most sum(c * |other body|) + constant in size.

    `bound_body` is given the point, the body and that bound, and shows bound - body and bound + body.
    """
    if state.context.defines(binder):
        return state
    name = state.fresh(binder.data, binder, constant, *[term for part in parts for term in part])

    def pointwise(inside: BinderProof) -> Proof:
        bound, body = inside.goal.term.args[0], body_at(binder, var(name))
        inside = inside.defining(body, bound)
        with suppress(*DEAD_ENDS):
            return inside.adding_up()
        if bound_body:
            inside = bound_body(inside, var(name), body, bound)
        return size_below(shown(inside, bound - body, bound + body), body, bound).close()

    return state.defining(constant).apply(lambda *p: Dominate(binder, parts, constant, name, *p), pointwise)


def as_combination(state: BinderProof, binder: Term, parts: Combination, method: Method = plainly) -> Valued:
    """Have binder = sum(c * other), where the same is true of the bodies. The others are defined."""
    if parts == ((ONE, binder),):
        return equated(state, binder, binder)

    def bound_body(inside: BinderProof, point: Term, body: Term, bound: Term) -> BinderProof:
        terms = [(c, body_at(other, point)) for c, other in parts]
        gap = body - combined(terms)
        inside = shown(inside, gap, -gap, method=identity)
        for c, other in terms:
            inside = product_within(inside, c, size(c), other, size(other))
        inside = summed(inside, bound - body, -gap, *[size(c) * size(b) - c * b for c, b in terms])
        return summed(inside, bound + body, gap, *[size(c) * size(b) + c * b for c, b in terms])

    def identity(inside: BinderProof) -> Proof:
        with suppress(*DEAD_ENDS):
            return inside.adding_up()
        return method(inside)

    state = state.defining(*[c for c, _ in parts])
    state = dominated(state, binder, tuple([(size(c), other) for c, other in parts]), ZERO, bound_body)
    state = state.termwise(((ONE, binder), *[(-c, other) for c, other in parts]), method=identity)
    above = state.facts[-1].term
    state = state.termwise(((num(-1), binder), *parts), method=identity)
    value = combined(parts)
    return summed(summed(state, binder - value, above), -(binder - value), state.facts[-1].term), value


def beside_rectangle(state: BinderProof, integral: Term, end: Term, end_side: int, side: int) -> BinderProof:
    """Have that the integral of a monotone body is above (side 1) or below the rectangle at an end."""
    height = body_at(integral, end)
    state = state.defining(height)
    x = state.fresh(integral.data, integral, height)
    return state.termwise(((num(side), integral),), -side * height, method=monotone(x, end, -end_side))


def cut(state: BinderProof, binder: Term, at: Term) -> tuple[BinderProof, Term, Term, Term]:
    """The two pieces of a binder, and the term binder - (left + right), now known to be 0."""
    left, right = pieces(binder, at)
    if binder.op == "integral":
        low, high = binder.args[1:]
        state = shown(state, *[b - a for a, b in ((low, at), (at, high)) if a.sort == b.sort])
        if not state.context.defines(binder):
            state = state.defining(body_at(binder, at))
    return state.cut(binder, at), left, right, binder - (left + right)


def within_range(
    state: BinderProof, whole: Term, low: Term, high: Term
) -> tuple[BinderProof, Term, list[Term]]:
    """Have that a defined binder is the sum of its part between these ends, and of the pieces outside."""
    part, outside, seams = whole, list[Term](), list[Term]()
    for at, own, side in ((low, whole.args[1], 1), (high, whole.args[2], 0)):
        if at is not own and (INFINITY in (at, own) or state.form(at - own).term is not ZERO):
            if at is INFINITY:
                raise Stuck
            gap = ZERO if own is INFINITY else at - own if side else own - at
            if not samples(state, gap).allow(gap):
                raise Stuck
            state, left, right, seam = cut(state, part, at - 1 if whole.op == "series" else at)
            part, outside, seams = (left, right)[side], [*outside, (right, left)[side]], [*seams, seam]
    return equated(state, whole, add(part, *outside), *seams)[0], part, outside


def nonnegative(state: BinderProof, binder: Term) -> BinderProof:
    """Have that a defined binder is >= 0, as its body is."""
    return state if state.context.shows(Fact(binder)) else state.termwise(((ONE, binder),), method=plainly)


def sign_of_body(state: BinderProof, binder: Term) -> int:
    """The sign that the body seems to keep throughout the range, or 0."""
    inside, body = entered(state, binder)[:2]
    return inside.context.enclose(body).sign(strict=False) or _sampled_sign(samples(inside, body), body)


def _sampled_sign(found: Samples, term: Term) -> int:
    return 1 if found.allow(term) else -1 if found.allow(-term) else 0


def entered(state: BinderProof, binder: Term) -> tuple[BinderProof, Term, str]:
    """The facts at a fresh point, the body there, and the point's name. Only for guessing."""
    name = state.fresh(binder.data, binder)
    context, body = fresh_point(state.context, binder, name)
    return state.at(Obligation(context, Fact(body), BOUND)), body, name


class Estimate(NamedTuple):
    """The facts radius - gap >= 0 and radius + gap >= 0 are known."""

    binder: Term
    centre: Term
    radius: Term

    @property
    def gap(self) -> Term:
        return self.binder - self.centre


def joined(state: BinderProof, binder: Term, at: Term, *parts: Estimate) -> tuple[BinderProof, Estimate]:
    """The estimate of a binder, from those of its two pieces."""
    state, _, _, seam = cut(state, binder, at)
    whole = Estimate(binder, add(*[p.centre for p in parts]), add(*[p.radius for p in parts]))
    state = summed(state, whole.radius - whole.gap, -seam, *[p.radius - p.gap for p in parts])
    return summed(state, whole.radius + whole.gap, seam, *[p.radius + p.gap for p in parts]), whole
