"""The Cauchy-Schwarz and triangle inequalities, proved once, and their instances for the norms at hand."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations

from symbounds.kernel.algebra import Algebra
from symbounds.kernel.context import Context
from symbounds.kernel.function_rules import Congruence
from symbounds.kernel.rules import Have, Proof, Ring, Split, Use
from symbounds.kernel.sorts import VECTOR, marked
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ORIGIN, Term, add, call, substitute, subterms, var
from symbounds.search.binders.lengths import directions, tidied, with_norms
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.rewriting import Offers, Supply, with_radicands
from symbounds.search.binders.simplex import weights
from symbounds.search.prove.lemmas import from_squares
from symbounds.search.prove.partial_proof import BOUND

_MAX_NORMS = 7
_MAX_SIDES = 4  # of a polygon, besides the one that they bound

U, V = var(marked("u", VECTOR)), var(marked("v", VECTOR))


def dot(u: Term, v: Term) -> Term:
    return call("dot", u, v)


def norm(u: Term) -> Term:
    return call("norm", u)


def _cauchy_schwarz() -> tuple[Sequent, Proof]:
    """Either a vector is 0, or the slack is a multiple of a square."""
    slack, gap = norm(U) * norm(V) - dot(U, V), norm(V) * U - norm(U) * V
    proof: Proof = Ring(dot(gap, gap) / (2 * norm(U) * norm(V)), BOUND)
    for u in (U, V):
        vanishing = Congruence(
            slack, u.data, u, ORIGIN, Ring(slack - substitute(slack, {u.data: ORIGIN}), BOUND)
        )
        proof = Split(-dot(u, u), vanishing, proof)
    return Sequent((), frozenset(), Fact(slack)), proof


def _triangle() -> tuple[Sequent, Proof]:
    """Square both sides."""
    sides, base = norm(U) + norm(V), norm(U + V)
    rooted = Use(*from_squares(False), (("a", sides), ("b", base)), BOUND)
    squared = Have(Fact(sides**2 - base**2), Ring(2 * CAUCHY_SCHWARZ[0].goal.term, BOUND), rooted)
    return Sequent((), frozenset(), Fact(sides - base)), Use(*CAUCHY_SCHWARZ, (), squared)


CAUCHY_SCHWARZ = _cauchy_schwarz()
TRIANGLE = _triangle()


def applied(lemma: tuple[Sequent, Proof], u: Term, v: Term, state: BinderProof) -> BinderProof:
    return state.use(*lemma, {U.data: u, V.data: v})


def normed(terms: Sequence[Term], context: Context) -> list[Term]:
    """The vectors whose lengths occur, one of each direction."""
    parts = subterms(*terms, bodies=False)
    found = [p.args[0] for p in parts if p.op == "norm" or p.op == "dot" and p.args[0] is p.args[1]]
    return directions(found, context)[:_MAX_NORMS]


def angles(vectors: Sequence[Term], terms: Sequence[Term], context: Context) -> Offers:
    """Cauchy-Schwarz, with both signs, for each pair whose inner product bears on the terms."""
    pairs = list(combinations(vectors, 2))
    normal = tidied([*[dot(u, v) for u, v in pairs], *terms], context)
    present = {part for part in subterms(*normal[len(pairs) :], bodies=False) if part.op == "dot"}
    return {
        Fact(norm(u) * norm(w) - dot(u, w)): partial(applied, CAUCHY_SCHWARZ, u, w)
        for (u, v), product in zip(pairs, normal)
        if present.intersection(subterms(product, bodies=False))
        for w in (v, -v)
    }


def polygons(vectors: Sequence[Term], context: Context) -> Offers:
    """The triangle inequality, wherever one of the vectors is a combination of others."""

    def relations(algebra: Algebra) -> list[tuple[Term, list[tuple[Term, Term]]]]:
        coordinates, found = {u: dict(algebra.combination(u)) for u in vectors}, []
        for base in vectors:
            others = [u for u in vectors if u is not base]
            for sides in [c for count in range(2, _MAX_SIDES + 1) for c in combinations(others, count)]:
                scales = weights(algebra.field, [coordinates[u] for u in sides], coordinates[base])
                if scales and not any(scale.top.is_zero() for scale in scales):
                    found.append((base, list(zip(map(algebra.field.term, scales), sides))))
        return found

    offers: dict[Fact, Supply] = {}
    for base, sides in with_norms(context, relations):
        fact = Fact(add(*[call("abs", scale) * norm(u) for scale, u in sides]) - norm(base))
        if context.defines(fact.term):
            offers[fact] = partial(_polygon, fact, [scale * u for scale, u in sides])
    return offers


def _polygon(fact: Fact, sides: list[Term], state: BinderProof) -> BinderProof:
    total, slacks = sides[0], []
    for side in sides[1:]:
        state = applied(TRIANGLE, total, side, state)
        slacks.append(norm(total) + norm(side) - norm(total + side))
        total += side
    return with_radicands(state, fact.term, *slacks).have_as(fact, add(*slacks))
