"""A normal form in which a norm stays a norm. The kernel's opens it, into the root of an expanded square."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from symbounds.kernel.algebra import Algebra, with_algebra
from symbounds.kernel.context import Context
from symbounds.kernel.fractions import Field, Ratio, StartAgain
from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ORIGIN, Term, call, mul, num, subterms

T = TypeVar("T")

_ROOM = 16  # atoms, at first


class _WithNorms(Algebra):
    def _compute(self, term: Term) -> Ratio:
        if term.op != "norm":
            return super()._compute(term)
        scale, u = polar(self, term.args[0])
        if u is ORIGIN:
            return self.field.constant(0)
        length = self.field.atom(call("norm", u), 2, self.of(call("dot", u, u)).top)
        return self.field.times(self.of(call("abs", scale)), length)


def with_norms(context: Context, work: Callable[[Algebra], T]) -> T:
    """As `with_algebra`. The square of a norm is still expanded."""
    room, choices = _ROOM, dict[Any, Any]()
    while True:
        algebra = _WithNorms(context, Field(room), choices)
        try:
            return work(algebra)
        except StartAgain:
            room *= 2 if len(algebra.field.atoms) == room else 1


def tidied(terms: Sequence[Term], context: Context) -> list[Term]:
    """Normal forms with atoms in common."""
    return with_norms(context, lambda algebra: [algebra.normal(term) for term in terms])


def polar(algebra: Algebra, vector: Term) -> tuple[Term, Term]:
    """The vector as a number times a vector with no scalar factor."""
    field, ratio = algebra.field, algebra.of(vector)
    if ratio.top.is_zero():
        return num(0), ORIGIN
    constant, factors = field.factors(ratio)
    parts = [(field.term(field.whole(factor)), power) for factor, power in factors]
    (direction,) = [part for part, _ in parts if part.sort == VECTOR]
    return mul(num(constant), *[part**power for part, power in parts if part is not direction]), direction


def directions(vectors: Sequence[Term], context: Context) -> list[Term]:
    """The vectors without their scalar factors, in normal form, each once."""
    found = with_norms(context, lambda algebra: [polar(algebra, u)[1] for u in vectors])
    return [u for u in dict.fromkeys(found) if u is not ORIGIN]


def radicands(terms: Sequence[Term], context: Context) -> dict[Fact, Term]:
    """What the kernel must know to be >= 0 before it splits these norms, and the square that each is."""
    vectors = [part.args[0] for part in subterms(*terms, bodies=False) if part.op == "norm"]
    compound = [u for u in vectors if u.op not in ("var", "entry")]
    if not compound:
        return {}
    squares = [call("dot", u, u) for u in directions(compound, context)]
    found = with_algebra(
        context, lambda algebra: {Fact(algebra.normal(square)): square for square in squares}
    )
    return {fact: square for fact, square in found.items() if not context.has_sign(fact)}
