"""The inequalities of Cauchy and Schwarz, and of Hölder, each from a free parameter."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, permutations

from symbounds.kernel.rules import Proof
from symbounds.kernel.signatures import CONDITIONS
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, call, mul, num, var
from symbounds.search.binders.family import Estimate, Family, termwise
from symbounds.search.binders.lemmas import Lemma, positive
from symbounds.search.binders.norms import dot, norm
from symbounds.search.binders.pointwise import leaves, slope
from symbounds.search.binders.proof import BinderProof
from symbounds.search.forms import replace
from symbounds.search.prove.partial_proof import PartialProof, Stuck
from symbounds.search.prove.prover import DEAD_ENDS

a, b, c, f, g, h, s, t = map(var, "abcfghst")


def _completing_the_square(state: PartialProof) -> Proof:
    def flat(state: PartialProof) -> Proof:
        state = state.have_as(Fact(-(h**2)), f * g - h**2)
        return state.split(
            -h,
            lambda rest: rest.split(h, lambda zero: zero.ring(g).close(), PartialProof.close),
            PartialProof.close,
        )

    return state.split(-f, flat, lambda rest: rest.ring(((s * f - h) ** 2 + (f * g - h**2)) / f).close())


_QUADRATIC = Lemma(s**2 * f - 2 * s * h + g, f, g, f * g - h**2, by=_completing_the_square)


def discriminant(
    family: Family,
    state: BinderProof,
    bodies: tuple[Term, Term, Term],
    pointwise: Callable[[Term, BinderProof], Proof],
) -> Proof:
    """Prove A*C >= B^2 for the values of f, h and g, from s^2*f - 2*s*h + g >= 0 for s of the sign of B."""
    f, h, g = bodies
    a, b, c = map(family.value, bodies)
    state = _with_signs(family, state, f, g)

    def nonzero(state: BinderProof) -> Proof:
        s = (c + b**2) / (b * (1 + a))  # between the roots if there are two, even where A or C is 0
        terms = ((s**2, f), (-2 * s, h), (ONE, g))
        state = family.averaged(state, terms, partial(pointwise, s))
        return state.ring(family.total(terms) * b**2 * (1 + a) ** 2 / (c + b**2 * (2 + a))).close()

    def not_positive(state: BinderProof) -> Proof:
        return state.close() if state.context.shows(Fact(b)) else state.split(b, BinderProof.close, nonzero)

    return state.defining(b).split(-b, not_positive, nonzero)


_AM_GM = Lemma(t * a + 1 - t - a**t, positive(a), positive(t), 1 - t)


def _young(state: PartialProof) -> Proof:
    def inner(state: PartialProof) -> Proof:
        values = {"a": f * c / (g * a), "t": t}
        return _AM_GM.use(state, **values).ring(g * (a / c) ** t * _AM_GM.at(**values)).close()

    return state.split(-f, PartialProof.prove, lambda rest: rest.split(-g, PartialProof.prove, inner))


_YOUNG = Lemma(
    a**t * c ** (1 - t) * (t * f / a + (1 - t) * g / c) - f**t * g ** (1 - t),
    *(f, g, positive(a), positive(c), positive(t), 1 - t),
    by=_young,
)

Powers = dict[Term, Term]  # exponents by base


def _powers(family: Family, term: Term, exponent: Term = ONE) -> Powers:
    """The size of a term as a product of powers. An indicator is all its own powers, and is left out."""
    op, args = term.op, term.args
    if op in ("abs", "neg", "inv", "sqrt") or op == "pow" and not family.varies(args[1]):
        inner = args[1] if op == "pow" else {"inv": num(-1), "sqrt": num(1, 2)}.get(op, ONE)
        return _powers(family, args[0], exponent * inner)
    if op == "mul":
        found: Powers = {}
        for base, power in [pair for arg in args for pair in _powers(family, arg, exponent).items()]:
            found[base] = found[base] + power if base in found else power
        return found
    if op == "exp":
        form = family.inside.form(args[0])
        scale = exponent / form.term_of(form.ratio.bottom)
        return {call("exp", unit): weight * scale for unit, weight in form.grouped(family.varies)}
    return {} if term is ONE or op in CONDITIONS else {term: exponent}


def _triples(family: Family, target: Term, side: int) -> Iterator[tuple[Term, Term, Term]]:
    """Bodies f, h and g, where h may be a geometric mean of the others, and the target is on its side."""
    own = family.bodies[target]
    others = [body for body in family.bodies.values() if body is not own] + ([ONE] if family.mass else [])
    if side < 0:
        yield from [(f, own, g) for f, g in combinations(others, 2)]
    else:
        yield from [(own, h, g) for h, g in permutations(others, 2)]
    for g in others if side > 0 else ():
        first, second = _powers(family, own), _powers(family, g)
        halves = {
            base: family.normal((first.get(base, ZERO) + second.get(base, ZERO)) / 2)
            for base in first | second
        }
        if all(map(family.state.context.is_integer, halves.values())):
            yield own, mul(*[base**power for base, power in halves.items() if power is not ZERO]), g


def holder(family: Family, target: Term, side: int) -> Iterator[Estimate]:
    for f, h, g in _triples(family, target, side):
        with suppress(*DEAD_ENDS):
            f, g, share = _interpolation(family, f, h, g)
            a, b, c = map(family.value, (f, h, g))
            if share is num(1, 2):
                yield cauchy_schwarz(family, f, h, g)
            else:
                yield Estimate(a**share * c ** (1 - share) - b, partial(_by_young, family, (f, h, g), share))


def _interpolation(family: Family, f: Term, h: Term, g: Term) -> tuple[Term, Term, Term]:
    """f, a fixed multiple of g, and the share t with |h| = f^t * g^(1 - t)."""
    tables = [_powers(family, body) for body in (f, h, g)]
    rows = {base: [table.get(base, ZERO) for table in tables] for table in tables for base in table}
    moving = [row for base, row in rows.items() if family.varies(base)]
    spans = [(family.normal(y - z), family.normal(x - z)) for x, y, z in moving]
    shares = [family.normal(part / whole) for part, whole in spans if whole is not ZERO]
    if not shares or any(whole is ZERO and part is not ZERO for part, whole in spans):
        raise Stuck
    share = min(shares, key=lambda term: term.size)
    if any(other.op == "num" and share.op == "num" and other is not share for other in shares):
        raise Stuck
    family.state.evidently(positive(share), Fact(1 - share, share.op == "num"))
    fixed = {
        b: family.normal(y - share * x - (1 - share) * z)
        for b, (x, y, z) in rows.items()
        if not family.varies(b)
    }
    scales = [
        call("abs", base) ** (power / (1 - share)) for base, power in fixed.items() if power is not ZERO
    ]
    return f, mul(*map(family.normal, scales), g), share


def cauchy_schwarz(family: Family, f: Term, h: Term, g: Term) -> Estimate:
    """It holds if f and g are >= 0, and h^2 <= f*g."""
    a, b, c = map(family.value, (f, h, g))

    def pointwise(s: Term, inner: BinderProof) -> Proof:
        return _QUADRATIC.close(inner, s=s, f=f, g=g, h=h)

    return Estimate(a * c - b**2, lambda state: discriminant(family, state, (f, h, g), pointwise))


def components(family: Family, target: Term, side: int) -> Iterator[Estimate]:
    """A component of a vector is at most its length. At the mean, that is Jensen's inequality for a norm."""
    own = family.bodies[target]
    if own.op == "dot" and not family.varies(own.args[1]):
        x, u = own.args
        for weight, body in ((norm(u), norm(x)), (num(1, 2), dot(x, x) + dot(u, u))):
            if family.span(body, target):
                yield termwise(family, ((weight, body), (num(side), own)))


def divergences(family: Family, target: Term, side: int) -> Iterator[Estimate]:
    """As in Pinsker's inequality: (p - q)^2 is at most a divergence's term times a mixture of p and q."""
    own, bodies = family.bodies[target], list(family.bodies.values())
    for p, q in permutations([h for h in bodies if h.op == "entry"][:2], 2) if side > 0 else ():
        distances = [h for h in bodies if h is not own and family.normal(h**2 - (p - q) ** 2) is ZERO]
        for h in distances if {p, q} == set(leaves(family, own)) else ():
            first = slope(family.inside.context, own, p)
            second = slope(family.inside.context, first, p)
            level, rate, curve, twist = [
                family.normal(replace(term, {p: ONE, q: ONE}))
                for term in (own, first, second, slope(family.inside.context, second, p))
            ]
            # This mixture makes the two sides agree to third order where p = q.
            share = family.normal(-twist / (3 * curve))
            if level is ZERO and family.state.context.shows(positive(curve)):
                yield cauchy_schwarz(
                    family, own - rate * (p - q), h, 2 / curve * (share * p + (1 - share) * q)
                )


def _by_young(family: Family, bodies: tuple[Term, Term, Term], t: Term, state: BinderProof) -> Proof:
    f, h, g = bodies
    a, b, c = map(family.value, bodies)
    state = _with_signs(family, state, f, g).evidently(positive(t), Fact(1 - t)).defining(state.goal.term)

    def scaled(state: BinderProof, x: Term, y: Term) -> tuple[BinderProof, Term]:
        """Young's inequality for f/x and g/y."""
        level, values = x**t * y ** (1 - t), {"f": f, "g": g, "a": x, "c": y, "t": t}
        terms = ((level * t / x, f), (level * (1 - t) / y, g), (num(-1), h))

        def pointwise(inner: BinderProof) -> Proof:
            gap = f**t * g ** (1 - t) - h
            return _YOUNG.use(inner, **values).have(Fact(gap)).adding_up(_YOUNG.at(**values), gap)

        return family.averaged(state, terms, pointwise), family.total(terms)

    def regular(state: BinderProof) -> Proof:
        state, total = scaled(state, a, c)
        return state.ring(total).close()

    def vanishing(x: Term, y: Term, state: BinderProof) -> Proof:
        """One side is 0. If b were positive, the scales x and y would bound it by its half."""

        def absurd(state: BinderProof) -> Proof:
            state, total = scaled(state, x, y)
            rests = [(scale - value, state.form(scale - value).term) for scale, value in ((x, a), (y, c))]
            first, second = [simple if simple.op == "num" else rest for rest, simple in rests]
            return state.have_as(Fact(-b * (1 + t * first / x + (1 - t) * second / y) / 2), total).close()

        return state.split(-b, BinderProof.close, absurd)

    def first_positive(state: BinderProof) -> Proof:
        if state.context.shows(positive(c)):
            return regular(state)
        return state.split(-c, partial(vanishing, a, (b / 2 / a**t) ** (1 / (1 - t))), regular)

    return state.split(-a, partial(vanishing, (b / 2 / (c + 1) ** (1 - t)) ** (1 / t), c + 1), first_positive)


def _with_signs(family: Family, state: BinderProof, *bodies: Term) -> BinderProof:
    for body in bodies:
        if not state.context.shows(Fact(family.value(body))):
            state = family.averaged(state, ((ONE, body),), BinderProof.prove)
    return state
