"""Limits: a guess at the value, and a proof of a rate at which it is approached."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from flint import arb, fmpq

from symbounds.kernel.context import Context
from symbounds.kernel.functions.row import ln
from symbounds.kernel.limits import precision
from symbounds.kernel.points import Undefined, evaluate
from symbounds.kernel.rules import Limit, Obligation, Proof, size
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import (
    INFINITY,
    ONE,
    PI,
    Term,
    add,
    call,
    mul,
    num,
    substitute,
    subterms,
    var,
)
from symbounds.search.binders.calculus.primitives import inner_functions
from symbounds.search.binders.calculus.steps import (
    plainly,
    product_within,
    samples,
    shown,
    size_below,
    summed,
)
from symbounds.search.binders.proof import BinderProof
from symbounds.search.forms import Form, signed, solutions
from symbounds.search.prove.partial_proof import BOUND, Stuck
from symbounds.search.prove.prover import DEAD_ENDS

START = num(2)  # rates hold from here on
_PROBES = [fmpq(2) ** n for n in (1, 2, 3, 4, 5, 6, 8, 12, 20, 64, 256, 512)]
_BITS = 1200
_DECAYS = (fmpq(1), fmpq(1, 2), fmpq(1, 4), fmpq(1, 16))


class Approach(NamedTuple):
    """A function of y is limit + sum(c * m), where each |m| <= k / y^decay for y >= START."""

    limit: Term
    parts: list[tuple[Term, Term, Term]]  # c, m, k
    decay: Term

    @property
    def slack(self) -> Term:
        return add(*[size(c) * k for c, _, k in self.parts])


def approach(term: Term, y: str, context: Context) -> Approach:
    """For a term that is a combination of functions of y alone."""
    form = Form(term, context.assume(Fact(var(y) - START)))
    constant, factors = form.field.factors(form.field.whole(form.ratio.bottom))
    bottom = [form.term_of(factor) ** -power for factor, power in factors]
    fixed, moving = [mul(*[f for f in bottom if (y in f.variables) == side]) for side in (False, True)]
    limits, found = [], []
    for c, top in form.grouped(lambda atom: y not in atom.variables):
        c, m = c * fixed / num(constant), top * moving
        if m.variables - {y}:
            raise Stuck
        values = _probed(m, y) if m.variables else []
        limit = _recognised(values[-1]) if values else m
        limits.append(c * limit)
        if values:
            found.append((c, m - limit, [abs(value) for value in _probed(m - limit, y)]))
    with precision(_BITS):
        for decay in _DECAYS:
            scaled = [[v * arb(at) ** decay for v, at in zip(values, _PROBES)] for _, _, values in found]
            if all(values[-1] < 2 * values[-3] + 2**-30 for values in scaled):
                bounds = [num(max([(4 * v).upper().ceil().unique_fmpz() for v in vs]) + 1) for vs in scaled]
                parts = [(c, m, k) for (c, m, _), k in zip(found, bounds)]
                return Approach(Form(add(*limits), context).term, parts, num(decay))
    raise Stuck


def _probed(term: Term, y: str) -> list[arb]:
    try:
        with precision(_BITS):
            return [arb(evaluate(term, _BITS, {y: arb(at)})) for at in _PROBES]
    except Undefined:
        raise Stuck from None


def _recognised(value: arb) -> Term:
    for unit, scale in ((ONE, arb(1)), (PI, arb.pi())):
        guess = Fraction(float(value / scale)).limit_denominator(64)
        if abs(value - scale * guess.numerator / guess.denominator) < 2**-24 and abs(guess) < 2**24:
            return num(guess.numerator, guess.denominator) * unit
    raise Stuck


def paths(
    state: BinderProof, f: Term, name: str, end: Term, side: int, y: str
) -> Iterator[tuple[Term, Term]]:
    """Each u(x) that may tend to infinity as x rises (side 1) or falls to the end, with its inverse at y."""
    x, context = var(name), state.context
    far = signed(x, side) if end is INFINITY else 1 / signed(end - x, side)
    inner = [part.args[0] for part in subterms(f) if part.op == "erfc"] + inner_functions(f, name, context)
    powers = [p.args[1] * ln(p.args[0]) for p in subterms(f) if p.op == "pow" and p.args[1].variables]
    options = [*powers, *inner] if end is INFINITY else [p for p in powers if name in p.variables]
    for u in dict.fromkeys([*[signed(u, s) for u in options for s in (1, -1)], far, ln(far)]):
        with suppress(*DEAD_ENDS):
            for point in _inverses(u, far, name, end, side, y, context):
                first, second = [substitute(point, {y: num(n)}) for n in (8, 9)]
                advance = signed(second - first, side)
                if samples(state, advance).sign(advance) > 0:
                    yield u, point


def _inverses(u: Term, far: Term, name: str, end: Term, side: int, y: str, context: Context) -> list[Term]:
    if u in (far, ln(far)):
        value = var(y) if u is far else call("exp", var(y))
        return [signed(value, side) if end is INFINITY else end - signed(1 / value, side)]
    return solutions(Form(u - var(y), context), name, context) if name in u.variables else []


def remainder_within(state: BinderProof, near: Approach, y: str, point: Term) -> tuple[BinderProof, Term]:
    """Have that sum(c * m) at a point >= y lies within slack / y^decay of 0. The sum is returned."""
    rate, terms = var(y) ** -near.decay, []
    for c, m, k in near.parts:
        for side in (-1, 1):
            lemma = Sequent((Fact(var(y) - START),), frozenset(), Fact(k * rate + signed(m, side)))
            alone = state.at(Obligation(Context((), lemma.premises), lemma.goal, BOUND))
            state = shown(state, point - START).use(lemma, plainly(alone), {y: point})
        m = substitute(m, {y: point})
        bound = k * point**-near.decay
        state = shown(state, bound - m, bound + m, k * rate - bound)
        state = summed(state, k * rate - m, bound - m, k * rate - bound)
        state = size_below(summed(state, k * rate + m, bound + m, k * rate - bound), m, k * rate)
        state = product_within(state, c, size(c), m, k * rate)
        terms.append((size(c) * (k * rate), c * m))
    total = add(*[part for _, part in terms])
    state = summed(state, near.slack * rate - total, *[bound - part for bound, part in terms])
    return summed(state, near.slack * rate + total, *[bound + part for bound, part in terms]), total


def in_the_limit(
    state: BinderProof,
    term: Term,
    near: Approach,
    y: str,
    start: Term,
    eventually: Callable[[BinderProof], Proof],
) -> BinderProof:
    """Have that a term free of y is >= 0, from term + slack / y^decay >= 0 for all y >= START, start."""
    start = START + size(start)

    def far_out(inside: BinderProof) -> Proof:
        inside = summed(inside, var(y) - START, var(y) - start, start.args[1])
        return eventually(shown(inside, var(y) - start.args[1].args[0]))

    def rule(*proofs: Proof) -> Proof:
        return Limit(y, start, near.slack, near.decay, *proofs)

    state = state.defining(start, near.slack)
    return shown(state, term, method=lambda s: s.finish(rule, BinderProof.close, BinderProof.close, far_out))
