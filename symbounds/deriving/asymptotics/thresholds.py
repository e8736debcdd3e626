"""From where on a growing scale exceeds a given formula, and the proof of it.

In logarithms this is linear: ln(scale) is a combination of ln(X), ln(ln(X)) and of other scales. Each slower
term that pulls it down is paid for by a share of a faster one.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from symbounds.deriving.asymptotics.lemmas import combined, known
from symbounds.deriving.asymptotics.scales import Limit, Scale, logarithm
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, Term, add, call
from symbounds.search.prove.partial_proof import PartialProof

Take = Callable[[PartialProof], PartialProof]
Powers = list[tuple[int | Scale, Term]]  # the fastest first


class Eventual(NamedTuple):
    """A fact that `take` proves once X is at least each of `starts`, and its logarithms are at least 1."""

    fact: Fact
    starts: tuple[Term, ...]
    take: Take
    depth: int = 0  # of the logarithms that it needs

    def have(self, state: PartialProof) -> PartialProof:
        """The state with this one fact more."""
        state = state.defining(self.fact.term)
        if state.context.shows(self.fact):
            return state
        return state.have(self.fact, self.take(state.towards(self.fact)).close())


def exceeding(limit: Limit, term: Term, scale: Scale, least: Term) -> Eventual:
    """That the term, which equals a growing scale, is at least `least`, which is positive."""
    logarithms = _combination(limit, limit.ranked(scale), call("ln", least))
    lemma = known("a >= b", "a > 0", "b > 0", "ln(a) >= ln(b)")

    def take(state: PartialProof) -> PartialProof:
        state = logarithms.have(state)
        state = state.have_as(Fact(call("ln", term) - call("ln", least)), logarithms.fact.term)
        return lemma.used(state, a=term, b=least)

    return Eventual(Fact(term - least), logarithms.starts, take, max(scale.depth, logarithms.depth))


def _combination(limit: Limit, powers: Powers, least: Term) -> Eventual:
    """That the sum of exponent * ln(base) is at least `least`."""
    *faster, (base, exponent) = powers
    slowest = limit.term(logarithm(base))
    fact = Fact(add(*[a * limit.term(logarithm(b)) for b, a in powers]) - least)
    if not faster:
        alone = _reaching(limit, base, least / exponent)
        return alone._replace(
            fact=fact, take=lambda state: combined(alone.have(state), fact, [exponent * alone.fact.term])
        )
    if limit.context.enclose(exponent).lo >= 0 or limit.required_sign(exponent) > 0:
        rest = _combination(limit, faster, least)
        return rest._replace(
            fact=fact,
            take=lambda state: combined(rest.have(state), fact, [rest.fact.term, exponent * slowest]),
        )
    first, weight = faster[0][0], limit.normal(-exponent)
    if isinstance(base, int) and isinstance(first, int):
        # The tangent to the logarithm: ln(y) <= s*y - ln(s) - 1, with y the next faster level.
        payer: int | Scale = base - 1
        share = faster[0][1] / 2 if base - 1 == first else weight
        slope, y = limit.normal(share / weight), limit.level(base)
        tangent = known("ln(y) <= s*y - ln(s) - 1", "y > 0", "s > 0")
        paid = Eventual(
            tangent.goals(y=y, s=slope)[0], (), lambda state: tangent.used(state, y=y, s=slope), base
        )
        spare, least = weight * paid.fact.term, least - weight * (call("ln", slope) + 1)
    else:
        payer, share = first, faster[0][1] / 2
        ratio = limit.over(logarithm(first), logarithm(base))
        paid = exceeding(limit, limit.term(ratio), ratio, limit.normal(weight / share))
        spare = share * slowest * paid.fact.term
    rest = _combination(limit, limit.ranked(limit.scale([*faster, (payer, -share)])), least)

    def take(state: PartialProof) -> PartialProof:
        return combined(rest.have(paid.have(state)), fact, [rest.fact.term, spare])

    return Eventual(
        fact, paid.starts + rest.starts, take, max(paid.depth, rest.depth, logarithm(base).depth - 1)
    )


def _reaching(limit: Limit, base: int | Scale, least: Term) -> Eventual:
    """That ln(base) is at least `least`, of any sign."""
    term = limit.term(logarithm(base))
    fact = Fact(term - least)
    if isinstance(base, Scale):
        positive = least if limit.context.enclose(least).above_zero(strict=True) else call("max", least, ONE)
        above = exceeding(limit, term, base, positive)
        maximum = known("max(a, 1) >= a")

        def lower(state: PartialProof) -> PartialProof:
            return combined(
                maximum.used(above.have(state), a=least), fact, [above.fact.term, positive - least]
            )

        return above if positive is least else above._replace(fact=fact, take=lower)
    towers = [least]
    for _ in range(base + 1):
        towers.append(call("exp", towers[-1]))
    lemma = known("ln(y) >= b", "y >= exp(b)")

    def take(state: PartialProof) -> PartialProof:
        for depth in range(base + 1):
            state = lemma.used(state, y=limit.level(depth), b=towers[base - depth])
        return state

    return Eventual(fact, (towers[-1],), take, base)
