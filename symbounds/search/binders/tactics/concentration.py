"""Sums of independent random variables: their moment generating functions, their tails and their maxima."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbounds.kernel.binder_rules import General, Supremum, combined
from symbounds.kernel.calculus_rules import Cut, Swap, pieces
from symbounds.kernel.function_rules import mean
from symbounds.kernel.functions.row import exp, ln
from symbounds.kernel.ranges import extent, is_finite, with_body
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, facts_of
from symbounds.kernel.terms import (
    INFINITY,
    ONE,
    ZERO,
    Term,
    add,
    call,
    fresh_name,
    mul,
    renamed,
    substitute,
    subterms,
    var,
)
from symbounds.search.binders.closing import by_numbers
from symbounds.search.binders.cumulants import THETA, Cumulant, affine, cumulants, limits, premises
from symbounds.search.binders.family import Estimate
from symbounds.search.binders.independence import (
    dominated,
    exp_of_sum,
    groups,
    identically,
    member,
    mgf_of_sum,
    newest,
    up_to,
)
from symbounds.search.binders.instances import instantiated
from symbounds.search.binders.lemmas import Lemma, positive
from symbounds.search.binders.proof import BinderProof, Method
from symbounds.search.binders.tactics.events import is_about_a_sum, is_one_sided, probabilities
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.binders.tactics.multipliers import by_an_estimate, settled
from symbounds.search.forms import replace
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS

_MEMBER_BUDGET = 2  # for the bound on one term of a sum
_X = var("x")
_TANGENT = Lemma(_X - 1 - ln(_X), positive(_X))


class RandomSum:
    """A term as scale*span + offset, where the sum `span` is all that is random in it."""

    def __init__(self, state: BinderProof, term: Term, outcome: str) -> None:
        form = state.form(term)
        random = [atom for atom in form.slots if outcome in atom.variables]
        line = affine(form, random[0]) if len(random) == 1 and random[0].op == "sum" else None
        if line is None or not groups(state):
            raise Stuck
        self.term, self.outcome, (self.scale, self.offset) = term, outcome, line
        self.span = renamed(random[0], state.fresh(random[0].data, random[0]))
        self._state = state
        self.count = state.form(extent(self.span) or ZERO).term

    def cumulants(self, state: BinderProof, rising: bool) -> Iterator[Cumulant]:
        for cumulant in cumulants(state, self.span.args[0], self.outcome, rising):
            if not any(self.span.data in weight.variables for weight, _ in cumulant.parts):
                yield cumulant

    def totals(self, cumulant: Cumulant) -> list[Term]:
        """Each statistic, summed over the terms."""
        return [
            mul(*self._summed(s)) if self.span.data in s.variables else self.count * s
            for _, s in cumulant.parts
        ]

    def _summed(self, statistic: Term) -> tuple[Term, Term]:
        """The sum as a multiple of one that the claim speaks of, if it can be."""
        span, state = self.span, self._state
        for other in subterms(state.goal.term, *[fact.term for fact in state.facts], bodies=False):
            if (
                other.op == "sum"
                and state.form(extent(other) or ZERO).term is self.count
                and other.args[1] is span.args[1]
            ):
                with suppress(*DEAD_ENDS):
                    ratio = state.form(statistic / member(other, var(span.data))).term
                    if span.data not in ratio.variables:
                        return ratio, other
        return ONE, with_body(span, statistic)

    def exponent(self, cumulant: Cumulant, rate: Term) -> Term:
        """A bound on ln E[exp(rate*term)]."""
        weights = [substitute(weight, {THETA.data: rate * self.scale}) for weight, _ in cumulant.parts]
        return rate * self.offset + combined(zip(weights, self.totals(cumulant)))

    def for_every_theta(self, cumulant: Cumulant) -> Term:
        """The claim that E[exp(theta*span)] is at most the exponential of the sum of psi, for all theta."""
        theta = var(fresh_name("theta", self._state.context.variables | self.term.variables))
        bound = exp(with_body(self.span, _psi(cumulant, theta)))
        claim = call("<=", mean(exp(theta * self.span), self.outcome), bound)
        return Term("all", (claim, INFINITY, INFINITY), theta.data)

    def with_moment(self, state: BinderProof, cumulant: Cumulant, theta: Term) -> BinderProof:
        """Add that claim for one theta."""
        if state.context.defines(every := self.for_every_theta(cumulant)):
            return state.instance(every, theta)
        span, one = self.span, mean(exp(theta * self.span.args[0]), self.outcome)
        each = Term("all_integers", (call("<=", one, exp(_psi(cumulant, theta))), *span.args[1:]), span.data)
        tighter = [Fact(exp(substitute(t, {THETA.data: theta})) - one) for t in cumulant.tighter]
        state = state.general(each, partial(_one_moment, span.args[0], self.outcome, tighter))
        return mgf_of_sum(state, span, self.outcome, theta, each)

    def with_mgf(self, state: BinderProof, cumulant: Cumulant, rate: Term) -> BinderProof:
        """Add that E[exp(rate*term)] <= exp(exponent)."""
        span, theta = self.span, state.form(rate * self.scale).term
        parts = [(substitute(weight, {THETA.data: theta}), statistic) for weight, statistic in cumulant.parts]
        psis, moment = with_body(span, _psi(cumulant, theta)), mean(exp(theta * span), self.outcome)
        bounded = Fact(exp(psis) - moment)
        state = state.have(bounded, self.with_moment(state.towards(bounded), cumulant, theta).close())
        moving = [
            (w * c, total) for w, s in parts if span.data in s.variables for c, total in [self._summed(s)]
        ]
        fixed = combined([(w, s) for w, s in parts if span.data not in s.variables and s is not ZERO])
        state = state.termwise((*moving, (-ONE, psis)), fixed, method=identically)
        slack, factor = state.context.facts[-1].term, exp(rate * self.offset)
        whole = mean(exp(rate * self.term), self.outcome)
        state = dominated(state.defining(factor), whole, ((factor, moment),))
        state = state.termwise(((factor, moment), (-ONE, whole)), method=identically)
        gaps = state.context.facts[-1].term, factor * (exp(psis) - moment)
        state, split = exp_of_sum(state, self.exponent(cumulant, rate), factor.args[0], psis, slack)
        claim = Fact(exp(self.exponent(cumulant, rate)) - whole)
        return state.have(claim, state.towards(claim).adding_up(split, *gaps))


def _psi(cumulant: Cumulant, theta: Term) -> Term:
    return combined([(substitute(w, {THETA.data: theta}), s) for w, s in cumulant.parts if s is not ZERO])


def _one_moment(z: Term, outcome: str, tighter: list[Fact], state: BinderProof) -> Proof:
    """The bound on one term is a hypothesis, or one of the estimates of a mean."""
    if tighter:
        state = state.have(tighter[0], _one_moment(z, outcome, [], state.towards(tighter[0])))
        tight, loose = tighter[0].term.args[0], state.goal.term.args[0]
        gap = Fact(loose.args[0] - tight.args[0])
        return state.have(gap).adding_up(tighter[0].term, tight * (exp(gap.term) - 1))
    stated = subterms(*[fact.term for fact in state.facts if fact.term.op in ("all", "all_integers")])
    if any(p.op == "mean" and p.args[0].op == "exp" for p in stated):
        with suppress(*DEAD_ENDS):
            return state.within(-1).prove()
    state = state.within(_MEMBER_BUDGET).having(premises(state, z, outcome))
    state = instantiated(state).defining(state.goal.term)
    state = state.keeping([fact for fact in state.facts if not probabilities(fact.term)])
    for move in by_an_estimate(state):
        with suppress(*DEAD_ENDS):
            return move.run(state)
    raise Stuck


def _means(state: BinderProof) -> Iterator[tuple[Term, int]]:
    """The means of the goal, each with the sign of its coefficient if that is plain."""
    form = state.form(state.goal.term)
    for atom in form.slots:
        if atom.op == "mean":
            line = affine(form, atom)
            yield atom, state.context.enclose(line[0]).sign(strict=False) if line else 0


def _for_every_rate(
    state: BinderProof, name: str, claim: Term, guards: list[Term], method: Method
) -> tuple[BinderProof, Term]:
    """Prove a claim for all rates, since it is simpler with a variable than with the best one."""
    every = Term("all", (claim, ZERO, INFINITY, *guards), name)
    return state.apply(lambda proof, then: General(every, name, (proof,), then), method), every


def _guards(cumulant: Cumulant, theta: Term) -> list[Term]:
    return [substitute(condition, {THETA.data: theta}) for condition in cumulant.conditions]


def moment_generating_function(state: BinderProof) -> Iterator[Move]:
    for atom, side in _means(state) if groups(state) else ():
        if atom.args[0].op == "exp" and side <= 0:
            total = RandomSum(state, atom.args[0].args[0], atom.data)
            for cumulant in total.cumulants(state, state.context.enclose(total.scale).hi > 0):
                yield Move(1, partial(_by_mgf, atom, total, cumulant))


def _by_mgf(atom: Term, total: RandomSum, cumulant: Cumulant, state: BinderProof) -> Proof:
    bound, whole = exp(total.exponent(cumulant, ONE)), mean(exp(ONE * total.term), total.outcome)

    def method(inner: BinderProof) -> Proof:
        inner = total.with_mgf(inner, cumulant, ONE).termwise(
            ((ONE, whole), (-ONE, atom)), method=identically
        )
        return inner.adding_up(bound - whole, inner.facts[-1].term)

    return settled(state.defining(bound), Estimate(bound - atom, method))


def chernoff(state: BinderProof) -> Iterator[Move]:
    """P(S >= level) <= exp(psi(theta) - theta*level), for each one-sided tail of a sum, at the best theta."""
    chances = {atom: side for atom, side in _means(state) if is_about_a_sum(atom)} if groups(state) else {}
    if chances and all(side < 0 and is_one_sided(chance) for chance, side in chances.items()):
        sums = [RandomSum(state, facts_of(chance.args[0])[0].term, chance.data) for chance in chances]
        signs = [state.context.enclose(total.scale).sign(strict=True) for total in sums]
        for chosen in zip(*[total.cumulants(state, sign > 0) for total, sign in zip(sums, signs)]):
            yield Move(1, partial(_by_chernoff, list(zip(chances, sums, chosen))))


def _by_chernoff(tails: list[tuple[Term, RandomSum, Cumulant]], state: BinderProof) -> Proof:
    """That the bounds would give the goal is seen first, as their proofs are long."""
    rates = [_best_rate(state, total, cumulant) for _, total, cumulant in tails]
    bounds = [Fact(exp(total.exponent(c, rate)) - chance) for (chance, total, c), rate in zip(tails, rates)]
    state = state.defining(*[bound.term for bound in bounds])
    rest = by_numbers(state.at_context(state.context.assume(*bounds)))
    _, first, shared = tails[0]
    every = first.for_every_theta(shared)
    if not shared.conditions and [total.for_every_theta(c) for _, total, c in tails[1:]] == [every]:
        state = state.general(
            every, lambda inner: first.with_moment(inner, shared, newest(inner, state)).close()
        )
    proofs = [
        _at_a_rate(state.towards(bound), *tail, rate) for bound, tail, rate in zip(bounds, tails, rates)
    ]
    for bound, proof in zip(bounds, proofs):
        state = state.have(bound, proof)
    return state.close(rest)


def _at_a_rate(state: BinderProof, chance: Term, total: RandomSum, cumulant: Cumulant, rate: Term) -> Proof:
    name = state.fresh("lambda", chance)
    claim = call("<=", chance, exp(total.exponent(cumulant, var(name))))
    guards = _guards(cumulant, state.form(var(name) * total.scale).term)
    state, every = _for_every_rate(
        state, name, claim, guards, partial(_by_markov, total, cumulant, var(name), chance)
    )
    return state.instance(every, rate).close()


def _best_rate(state: BinderProof, total: RandomSum, cumulant: Cumulant) -> Term:
    """With each summed statistic replaced by what the hypotheses bound it by."""
    totals = total.totals(cumulant)
    sums = [part for part in subterms(*totals, bodies=False) if part.op == "sum"]
    bounds = {
        part: high for part in sums if (high := limits(state, part, total.outcome)[1]) and high.variables
    }
    totals = [replace(term, bounds) for term in totals]
    return state.form(cumulant.best(-total.offset / total.scale, total.count, *totals) / total.scale).term


def _by_markov(total: RandomSum, cumulant: Cumulant, rate: Term, tail: Term, state: BinderProof) -> Proof:
    state = total.with_mgf(state, cumulant, rate)
    whole = mean(exp(rate * total.term), total.outcome)
    state = state.termwise(((ONE, whole), (-ONE, tail)), method=_on_both_sides)
    return state.adding_up(exp(total.exponent(cumulant, rate)) - whole, state.context.facts[-1].term)


def _on_both_sides(state: BinderProof) -> Proof:
    """exp(rate*gap) - ind(gap >= 0) >= 0."""
    return state.split(state.goal.term.args[0].args[0].args[1], BinderProof.close, BinderProof.close)


def maximal_inequality(state: BinderProof) -> Iterator[Move]:
    """The mean of the largest of N sub-Gaussian variables is at most sqrt(2*v*ln(N))."""
    for atom, side in _means(state):
        largest = atom.args[0]
        if side < 0 and largest.op == "sup_integers" and is_finite(largest):
            largest = renamed(largest, state.fresh(largest.data, largest))
            for variance, prepare in _sub_gaussian(state, largest.args[0], atom.data):
                if largest.data not in variance.variables:
                    yield Move(1, partial(_by_soft_maximum, atom, largest, variance, prepare))


def _sub_gaussian(state: BinderProof, z: Term, outcome: str) -> Iterator[tuple[Term, Cumulant | None]]:
    """Each v that may have E[exp(l*z)] <= exp(v*l^2/2); if z is a sum, with the bound on its terms."""
    is_sum = any(atom.op == "sum" and outcome in atom.variables for atom in state.form(z).slots)
    total = RandomSum(state, z, outcome) if is_sum else None
    for cumulant in total.cumulants(state, True) if total else cumulants(state, z, outcome, True):
        if len(cumulant.parts) == 2 and cumulant.parts[0][1] is ZERO:
            variance = total.scale**2 * total.totals(cumulant)[1] if total else cumulant.parts[1][1]
            yield state.form(variance).term, cumulant if total else None


def _as_known(each: Term, outside: BinderProof, state: BinderProof) -> Proof:
    return state.instance(each, newest(state, outside)).close()


def _softly(soft: Term, rate: Term, index: Term, state: BinderProof) -> Proof:
    """A term is at most ln(the sum of exp(rate*term))/rate."""
    (left, right), one = pieces(soft, index), member(soft, index)
    others = soft - (left + right), up_to(soft, index - 1), right
    state = state.apply(partial(Cut, soft, index)).defining(*others)
    return state.ring(ln(1 + add(*others) / one) / rate).close()


def _by_soft_maximum(
    atom: Term, largest: Term, variance: Term, cumulant: Cumulant | None, state: BinderProof
) -> Proof:
    """exp(l*E[max]) <= E[exp(l*max)] <= the sum of E[exp(l*Z)], at l = E[max]/v if that is positive."""
    outcome, name = atom.data, state.fresh("lambda", atom)
    rate, count = var(name), state.form(largest.args[2] - largest.args[1] + 1).term
    powers = Term("sum", (exp(rate * largest.args[0]), *largest.args[1:]), largest.data)
    moments, psi = with_body(powers, mean(powers.args[0], outcome)), variance * rate**2 / 2
    ceiling, total = count * exp(psi), mean(powers, outcome)

    def one_moment(inner: BinderProof) -> Proof:
        z = inner.goal.term.args[1].args[0].args[0].args[0].args[1]
        if cumulant is None:
            return _one_moment(z, outcome, [], inner)
        summed = RandomSum(inner, z, outcome)
        same = next(c for c in summed.cumulants(inner, True) if len(c.parts) == 2)
        inner = summed.with_mgf(inner, same, rate)
        return inner.adding_up(inner.context.facts[-1].term)

    def at_an_outcome(outside: BinderProof, inner: BinderProof) -> Proof:
        here, soft = [substitute(term, {outcome: newest(inner, outside)}) for term in (largest, powers)]
        inner, index = inner.have(Fact(soft, True)), inner.fresh(largest.data, here)
        inner = inner.apply(
            partial(Supremum, here, ln(soft) / rate, False, index), partial(_softly, soft, rate, var(index))
        )
        gap = inner.context.facts[-1].term
        inner = _TANGENT.use(inner, x=soft / ceiling)
        return inner.adding_up(inner.context.facts[-1].term, rate * gap)

    def for_a_rate(inner: BinderProof) -> Proof:
        each = Term("all_integers", (call("<=", moments.args[0], exp(psi)), *largest.args[1:]), largest.data)
        inner = inner.general(each, one_moment)
        known = partial(_as_known, each, inner)
        inner = inner.general(moments, known).termwise(((-ONE, moments),), exp(psi), method=known)
        gaps = inner.context.facts[-1].term, moments - total
        inner = inner.apply(partial(Swap, moments, name, None))
        inner = inner.termwise(
            ((1 / ceiling, total), (-rate, atom)), ln(ceiling) - 1, method=partial(at_an_outcome, inner)
        )
        return inner.adding_up(inner.context.facts[-1].term, *[gap / ceiling for gap in gaps])

    def above_zero(inner: BinderProof) -> Proof:
        return by_numbers(inner.instance(every, atom / variance))

    claim = call("<=", rate * atom, ln(count) + psi)
    state, every = _for_every_rate(state, name, claim, [call(">", rate, ZERO)], for_a_rate)
    return state.split(-atom, by_numbers, above_zero)
