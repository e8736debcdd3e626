"""Markov's inequality for any monotone function, its reverse, and the second moment method."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbounds.kernel.rules import Proof
from symbounds.kernel.signatures import COMPARISONS, CONDITIONS
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, subterms, var
from symbounds.search.binders.closing import informative
from symbounds.search.binders.expansion import linear_binders
from symbounds.search.binders.family import Estimate, Family, termwise
from symbounds.search.binders.lemmas import Lemma
from symbounds.search.binders.pointwise import affine, ends, slope, where_equal
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.holder import discriminant
from symbounds.search.forms import difference
from symbounds.search.prove.prover import DEAD_ENDS


def gaps(event: Term) -> list[Term]:
    """For a comparison: terms that are >= 0 where it holds and <= 0 elsewhere, or candidates for that."""
    left, right = event.args
    above, below = difference(left, right), difference(right, left)
    return [above] if event.op in (">", ">=") else [below] if event.op in ("<", "<=") else [above, below]


def markov(family: Family, target: Term, side: int) -> Iterator[Estimate]:
    """On the event, or off it, a function of known mean is at least as far from its end as at the edge."""
    event = family.bodies[target]
    if event.op not in COMPARISONS:
        return
    charged = event if side < 0 else 1 - event
    left, right = event.args if family.varies(event.args[0]) else event.args[::-1]
    z = affine(family, left - right)[1]
    plain = [
        h for h in family.bodies.values() if not any(p.op in CONDITIONS for p in subterms(h, bodies=False))
    ]
    for h in dict.fromkeys([*plain, *[h for h in (left, left**2, z) if family.span(h)]]):
        low, high = ends(family, h)
        for edge in _at_the_edge(family, h, left, right):
            # A power or a root is often >= 0 by hypotheses that intervals do not see.
            for way, end in dict.fromkeys([(1, low or ZERO), (-1, high), (1, ZERO)]):
                if end is not None:
                    far, near = [difference(*(y, end)[::way]) for y in (h, edge)]
                    yield termwise(family, ((ONE, far), (-near, charged)))


def _at_the_edge(family: Family, h: Term, left: Term, right: Term) -> list[Term]:
    equations = [(left - right, ZERO)] if family.varies(right) else [(left, right)]
    found = []
    for (value,) in where_equal(family, [h], *equations[0], family.inside.context):
        with suppress(*DEAD_ENDS):
            found.append(family.normal(value) if family.varies(value) else value)
    plain = {family.normal(value): value for value in reversed(found) if not family.varies(value)}
    return list(plain.values())[:2]


def covering(family: Family, target: Term, side: int) -> Iterator[Estimate]:
    """The union bound: an event needs one of some others that the hypotheses make rare, or one to fail."""
    if family.bodies[target].op not in CONDITIONS:
        return
    state, rare = family.state, list[Term]()
    for member, event in family.bodies.items():
        if event.op in CONDITIONS and member is not target:
            stated = [state.goal.opposite(), *informative(state)]
            rates = [slope(state.context, f.term, member) for f in stated if member in linear_binders(f.term)]
            signs = {state.context.enclose(rate).sign(strict=False) for rate in rates[:2]}
            rare += [event] if -1 in signs else [1 - event] if 1 in signs else []
    charged = family.bodies[target] if side < 0 else 1 - family.bodies[target]
    for events in dict.fromkeys([*[(event,) for event in rare], tuple(rare)]) if rare else ():
        yield termwise(family, (*[(ONE, event) for event in events], (-ONE, charged)))


s, y = var("s"), var("y")
_OFF_THE_EVENT = Lemma(y**2 * s**2 - 2 * y * s, s, -y)


def second_moment(family: Family, target: Term, side: int) -> Iterator[Estimate]:
    """P(Y > 0) * E[Y^2] >= E[Y]^2 if E[Y] >= 0: the inequalities of Cantelli, and of Paley and Zygmund."""
    event = family.bodies[target]
    for gap in gaps(event) if event.op in COMPARISONS else ():
        y, charged = (gap, event) if side > 0 else (-gap, 1 - event)
        if family.span(y) and family.span(y**2):
            claim = family.value(y**2) * family.value(charged) - family.value(y) ** 2
            yield Estimate(claim, partial(_by_a_square, family, y, charged))


def _by_a_square(family: Family, y: Term, charged: Term, state: BinderProof) -> Proof:
    def pointwise(s: Term, inner: BinderProof) -> Proof:
        def off(inner: BinderProof) -> Proof:
            return _OFF_THE_EVENT.use(inner, s=s, y=y).adding_up(_OFF_THE_EVENT.at(s=s, y=y), charged)

        def on(inner: BinderProof) -> Proof:
            return inner.have(Fact(charged - 1)).adding_up((s * y - 1) ** 2, charged - 1)

        return inner.split(-y, off, on)

    return discriminant(family, state.evidently(Fact(family.value(y))), (y**2, y, charged), pointwise)
