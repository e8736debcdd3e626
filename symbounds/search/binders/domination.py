"""Convergence by domination: a bound on a body's size is built from bounds on the sizes of its parts."""

from contextlib import suppress
from functools import partial

from symbounds.kernel.binder_rules import Dominate, combined
from symbounds.kernel.functions.row import exp
from symbounds.kernel.intervals import is_finite
from symbounds.kernel.rules import size
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, add, call, mul, num, var
from symbounds.search.binders.closing import by_numbers
from symbounds.search.binders.expansion import linear_binders
from symbounds.search.binders.family import Family, retargeted, with_moments
from symbounds.search.binders.lemmas import Lemma
from symbounds.search.binders.lengths import tidied
from symbounds.search.binders.pointwise import affine, ends, leaves
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.rewriting import with_radicands
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS

Weights = dict[Term, Term]  # of the sizes of members' bodies; ONE stands for the constant
Found = tuple[BinderProof, Weights]


a, b, x, y = map(var, "abxy")
_SUM = Lemma(a + b - size(x + y), a - size(x), b - size(y))
_PRODUCT = Lemma(a * b - size(x * y), a - size(x), b - size(y))
_BETWEEN = Lemma(size(a) + size(b) - size(x), x - a, b - x)
_EXPONENTIAL = Lemma(exp(a) - size(exp(x)), a - x)
_SIGNED = Lemma(a - x, a - size(x))
_LARGER = {op: Lemma(a + b - size(call(op, x, y)), a - size(x), b - size(y)) for op in ("max", "min")}


def dominated(state: BinderProof, binder: Term) -> BinderProof:
    if binder not in linear_binders(binder):
        raise Stuck
    goal = state.goal
    family = Family(retargeted(with_moments(retargeted(state, Fact(binder))), Fact(ONE)), binder)
    if family.mass is None and not family.bodies:
        raise Stuck
    body = family.body(binder)
    inner, weights = _Majorant(family).of(family.inside.defining(body), body)
    if ONE in weights and family.mass is None:
        raise Stuck
    parts = tuple([(weights.get(member, ZERO), member) for member in family.bodies])
    outer = retargeted(family.state, goal).defining(*weights.values())
    rule = partial(Dominate, binder, parts, weights.get(ONE, ZERO), family.name)
    slack = _Majorant(family).bound(weights) - size(body)
    return outer.apply(rule, lambda claim: retargeted(inner, claim.goal).ring(slack).close())


class _Majorant:
    """Each method adds to a proof at the point that a term's size is at most the `bound` of its weights."""

    def __init__(self, family: Family) -> None:
        self.family = family

    def bound(self, weights: Weights) -> Term:
        bodies = self.family.bodies
        return combined(
            [(c, ONE if member is ONE else size(bodies[member])) for member, c in weights.items()]
        )

    def of(self, state: BinderProof, term: Term, guessing: bool = True) -> Found:
        ways = [self._plain, self._between, self._member, self._in_the_span, self._by_parts]
        for way in [*ways, self._by_all] if guessing else ways:
            with suppress(*DEAD_ENDS):
                return way(state, term)
        raise Stuck

    def _having(self, state: BinderProof, term: Term, weights: Weights, equal: Term) -> Found:
        return state.have_as(Fact(self.bound(weights) - size(term)), equal), weights

    def _plain(self, state: BinderProof, term: Term) -> Found:
        if not self.family.varies(term):
            return self._having(state, term, {ONE: size(term)}, ZERO)
        most = state.context.enclose(size(term)).hi
        if is_finite(most) and self.family.mass:
            return state.have(Fact(num(most.ceil()) - size(term))), {ONE: num(most.ceil())}
        raise Stuck

    def _member(self, state: BinderProof, term: Term) -> Found:
        for member, body in self.family.bodies.items():
            if body is term or body is size(term):
                return self._having(state, term, {member: ONE}, ZERO)
        raise Stuck

    def _between(self, state: BinderProof, term: Term) -> Found:
        low, high = (
            ends(self.family, term) if self.family.mass and term.op not in ("mul", "neg") else (None, None)
        )
        if low is None or high is None:
            raise Stuck
        state = _BETWEEN.use(state.evidently(Fact(term - low), Fact(high - term)), x=term, a=low, b=high)
        return state, {ONE: size(low) + size(high)}

    def _in_the_span(self, state: BinderProof, term: Term) -> Found:
        span = self.family.span(term) if self.family.bodies else None
        if span is None:
            raise Stuck
        pieces = [mul(c, self.family.bodies[member]) for c, member in span.parts]
        whole = add(*pieces, *[] if span.constant is ZERO else [span.constant])
        return self._equal(state, term, whole)

    def _equal(self, state: BinderProof, term: Term, other: Term) -> Found:
        if other is term:
            raise Stuck
        state, weights = self._by_parts(state.defining(other), other)
        return self._having(state, term, weights, self.bound(weights) - size(other))

    def _by_parts(self, state: BinderProof, term: Term) -> Found:
        op, args = term.op, term.args
        if op in ("neg", "abs"):
            state, weights = self.of(state, args[0])
            return self._having(state, term, weights, self.bound(weights) - size(args[0]))
        if op == "pow" and args[1].op == "num" and args[1].data.q == 1 and 1 < args[1].data <= 8:
            return self._equal(state, term, mul(*[args[0]] * int(args[1].data)))
        if op in ("dot", "norm"):  # with its scalar factors outside
            return self._equal(with_radicands(state, term), term, tidied([term], state.context)[0])
        if op == "exp":
            return self._exponential(state, term)
        if op not in ("add", "mul", *_LARGER):
            raise Stuck
        first, rest = args[0], args[1] if len(args) == 2 else Term(op, args[1:])
        state, left = self.of(state, first)
        state, right = self.of(state, rest)
        if op != "mul":
            weights = {m: add(*[w[m] for w in (left, right) if m in w]) for m in {**left, **right}}
        elif set(left) == {ONE} or set(right) == {ONE}:
            scale, other = (left[ONE], right) if set(left) == {ONE} else (right[ONE], left)
            weights = {member: scale * c for member, c in other.items()}
        else:
            raise Stuck
        lemma = {"add": _SUM, "mul": _PRODUCT, **_LARGER}[op]
        values = {"a": self.bound(left), "b": self.bound(right), "x": first, "y": rest}
        return self._having(lemma.use(state, **values), term, weights, lemma.at(**values))

    def _exponential(self, state: BinderProof, term: Term) -> Found:
        power = term.args[0]
        scale, z, shift = affine(self.family, power)
        side = state.context.enclose(scale).sign(strict=False)
        if end := side and ends(self.family, z)[side > 0]:
            most = scale * end + shift
            state = state.evidently(Fact(side * (end - z))).have_as(
                Fact(most - power), side * scale * (side * (end - z))
            )
        else:
            state, weights = self.of(state, power, guessing=False)
            if set(weights) != {ONE}:
                raise Stuck
            most = weights[ONE]
            state = _SIGNED.use(state, a=most, x=power)
        return _EXPONENTIAL.use(state, a=most, x=power), {ONE: exp(most)}

    def _by_all(self, state: BinderProof, term: Term) -> Found:
        """As |x| <= 1 + x^2 and |x*y| <= x^2 + y^2: by the members about the same unknowns, as they are."""
        family, own = self.family, set(leaves(self.family, term))
        weights = {m: ONE for m, body in family.bodies.items() if own & set(leaves(family, body))}
        if (
            not own <= {leaf for member in weights for leaf in leaves(family, family.bodies[member])}
            or not weights
        ):
            raise Stuck
        weights |= {ONE: ONE} if family.mass else {}
        claim = Fact(self.bound(weights) - size(term))
        return state.have(claim, by_numbers(state.towards(claim).within(-1))), weights
