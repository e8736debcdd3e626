"""Quadratic forms in vectors: the squares that may complete them, and inequalities between norms, squared."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

from symbounds.kernel.algebra import Algebra
from symbounds.kernel.context import Context
from symbounds.kernel.fractions import Field, Ratio
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ZERO, Term, add, subterms
from symbounds.search.binders.lengths import directions, tidied, with_norms
from symbounds.search.binders.norms import dot
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.rewriting import Offers, Supply, supplied, with_radicands
from symbounds.search.forms import negated, summands

Matrix = dict[Term, dict[Term, Ratio]]  # symmetric, by vector atoms, without its zeros

_MAX_SQUARES = 48


def matrix(algebra: Algebra, term: Term) -> Matrix:
    """The second derivatives of a term in its vectors, if it is linear in their inner products."""
    field, (top, bottom), found = algebra.field, algebra.of(term), Matrix()
    degrees = top.degrees()
    for slot, atom in field.atoms.items():
        if atom.op == "dot" and degrees[slot] == 1:
            (u, v), entry = atom.args, field.ratio(top.derivative(slot), bottom)
            found.setdefault(u, {})[v] = found.setdefault(v, {})[u] = field.scaled(entry, 2 if u is v else 1)
    return found


def _completed(field: Field, form: Matrix) -> Iterator[dict[Term, Ratio]]:
    """The rows of an LDL factorisation: the form is a combination of their squares."""
    zero = field.constant(0)
    while pivots := [u for u, row in form.items() if u in row]:
        pivot = min(pivots, key=lambda u: (len(form[u]), u.digest))
        yield (first := form[pivot])
        scale = field.scaled(field.power(first[pivot], -1), -1)
        form = {u: dict(row) for u, row in form.items()}
        for u, a in first.items():
            for v, b in first.items():
                form[u][v] = field.plus(form[u].get(v, zero), field.times(scale, field.times(a, b)))
                if form[u][v].top.is_zero():
                    del form[u][v]


def squares(terms: Sequence[Term], lengths: Sequence[Term], context: Context) -> Offers:
    """Squares that may make up the difference between the goal, which is the first term, and the facts."""

    def rows(algebra: Algebra) -> list[Term]:
        forms = [matrix(algebra, term) for term in terms]
        found = [row for form in forms for row in (*_completed(algebra.field, form), *form.values())]
        atoms = [u for form in forms for u in form]
        return atoms + [add(*[algebra.field.term(entry) * u for u, entry in row.items()]) for row in found]

    mixed = [u + w for u, v in combinations(lengths, 2) for w in (v, -v)]
    vectors = directions([*lengths, *with_norms(context, rows), *mixed], context)
    return {Fact(dot(u, u)): lambda state: state for u in vectors[:_MAX_SQUARES] if context.defines(u)}


def has_length(term: Term) -> bool:
    return any(part.op == "norm" for part in subterms(term, bodies=False))


def balance(term: Term, context: Context) -> tuple[Term, Term]:
    """(a, b) with term = a - b, where b holds the summands that are plainly <= 0, or else all but norms."""
    parts = summands(term)
    if len(parts) == 1:  # a fraction
        parts = _over_one_bottom(term)
    low = [part for part in parts if context.has_sign(Fact(-part))]
    if not any(map(has_length, low)):
        low = [part for part in parts if not has_length(part)]
    return add(*[part for part in parts if part not in low]), add(*map(negated, low))


def _over_one_bottom(term: Term) -> list[Term]:
    if term.op == "mul" and len(term.args) == 2 and term.args[1].op == "inv":
        return [part * term.args[1] for part in summands(term.args[0])]
    return [term]


def squared(offers: Offers, context: Context) -> Offers:
    """The facts in which each norm is squared; and a^2 >= b^2, for any other that says a >= b >= 0."""
    found: dict[Fact, Supply] = {}
    for fact, term in zip(offers, tidied([fact.term for fact in offers], context)):
        if not has_length(term):
            found[fact] = offers[fact]
            continue
        a, b = balance(term, context)
        if b is not ZERO and context.shows(Fact(b)) and not has_length(tidied([a**2 - b**2], context)[0]):
            square = Fact(a**2 - b**2, fact.strict)
            found[square] = partial(_square, offers, fact, square, fact.term * (fact.term + 2 * b))
    return found


def _square(offers: Offers, fact: Fact, square: Fact, product: Term, state: BinderProof) -> BinderProof:
    return with_radicands(supplied(state, offers, fact), fact.term).have_as(square, product)
