"""A goal and its hypotheses as polynomials in one ring, with denominators cleared."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from flint import fmpq_mpoly_ctx

from symbounds.kernel.algebra import MAX_ROOT, Algebra, with_algebra
from symbounds.kernel.fractions import Field, Polynomial, Ratio
from symbounds.kernel.limits import check_time
from symbounds.kernel.rules import Proof, Ring
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, Term, add, call, mul, num, subterms
from symbounds.search.forms import is_root, quotient, signed
from symbounds.search.prove.partial_proof import ABSURD, BOUND, PartialProof, Stuck
from symbounds.search.prove.subgoals import is_plain

_ALGEBRAIC = frozenset(("var", "num", "add", "mul", "neg", "inv", "sqrt", "pow", "abs", "min", "max"))
_MAX_ATOMS = 16


def is_algebraic(term: Term) -> bool:
    """Whether the term is built from rationals and variables by arithmetic, roots, abs, min and max."""
    return all(
        part.op in _ALGEBRAIC and not (part.op == "pow" and part.args[1].variables) for part in subterms(term)
    )


class Constraint(NamedTuple):
    """polynomial >= 0, or > 0, because it equals `reason`, whose sign the context shows."""

    polynomial: Polynomial
    strict: bool
    reason: Term


class Root(NamedTuple):
    """An atom that is >= 0, and whose power of this degree is the radicand."""

    slot: int
    degree: int
    radicand: Polynomial


class System:
    """The open goal of `state` is `goal / denominator`, and the denominator is shown to be positive."""

    def __init__(self, state: PartialProof) -> None:
        facts = [fact for fact in state.facts if is_algebraic(fact.term) and fact.term.op != "abs"]
        if len(state.goal.term.variables.union(*[fact.term.variables for fact in facts])) > _MAX_ATOMS:
            raise Stuck

        def read(algebra: Algebra) -> tuple[Algebra, list[Ratio], dict[Term, Polynomial]]:
            ratios = [algebra.of(fact.term) for fact in (state.goal, *facts)]
            atoms = [atom for atom in algebra.field.atoms.values() if atom.args]
            return algebra, ratios, {atom: algebra.of(atom.args[0]).top for atom in atoms}

        algebra, (goal, *ratios), insides = with_algebra(state.context, read)
        field = algebra.field
        if len(field.atoms) > _MAX_ATOMS or not all(map(_is_related, insides)):
            raise Stuck
        self._choose_ring(field, insides)
        state = state.defining(*insides)  # the root of a product is a product of roots
        self.state, self.denominator, side = _positive_denominator(state, algebra, goal.bottom)
        self.goal, self.strict = self._moved(goal.top) * side, state.goal.strict
        self.constraints = [
            Constraint(self.ring.gen(slot) * side, bool(known.sign(strict=True)), signed(atom, side))
            for slot, atom in enumerate(self.atoms)
            if (side := (known := state.context.enclose(atom)).sign(strict=False))
        ]
        for fact, ratio in zip(facts, ratios):
            bottom = field.term(field.whole(ratio.bottom))
            side = self.state.context.enclose(bottom).sign(strict=True)
            if side and not ratio.top.is_constant():
                reason = fact.term if bottom is ONE else fact.term * signed(bottom, side)
                self._add(Constraint(self._moved(ratio.top) * side, fact.strict, reason))
        polynomials = [constraint.polynomial for constraint in self.constraints]
        # Each equation once, as the half of it that comes first.
        self.equations = [p for i, p in enumerate(polynomials) if -p in polynomials[i:]]
        self.inequalities = [c for c in self.constraints if -c.polynomial not in polynomials]

    def _choose_ring(self, field: Field, insides: dict[Term, Polynomial]) -> None:
        """One generator an atom, but a variable is written as a power of its root, if that occurs."""
        rooted = {atom.args[0]: atom for atom in insides if is_root(atom) and atom.args[0].op == "var"}
        self.atoms = sorted(set(field.atoms.values()) - set(rooted), key=lambda a: (a.size, repr(a)))
        self.ring = fmpq_mpoly_ctx.get(("x", max(1, len(self.atoms))), "lex")
        images = dict(zip(self.atoms, self.ring.gens()))
        images |= {base: images[root] ** int(root.args[1].data.q) for base, root in rooted.items()}
        self._images = [
            images.get(field.atoms.get(slot, ONE), self.ring.constant(0)) for slot in range(field.room)
        ]
        self.roots = [
            Root(self.atoms.index(atom), int(atom.args[1].data.q), self._moved(inside) ** atom.args[1].data.p)
            if is_root(atom)
            else Root(self.atoms.index(atom), 2, self._moved(inside) ** 2)
            for atom, inside in insides.items()
            if atom not in rooted.values()
        ]

    def _moved(self, polynomial: Polynomial) -> Polynomial:
        return polynomial.compose(*self._images, ctx=self.ring)

    def _add(self, new: Constraint) -> None:
        if not any(old.polynomial == new.polynomial and old.strict >= new.strict for old in self.constraints):
            self.constraints.append(new)

    @property
    def key(self) -> object:
        """The same for systems that differ in no more than the scale and order of their polynomials."""

        def text(p: Polynomial) -> str:
            return str(p / (abs(p.leading_coefficient()) or 1))

        constraints = frozenset([(text(p), strict) for p, strict, _ in self.constraints])
        return tuple(self.atoms), text(self.goal), self.strict, constraints

    def term(self, polynomial: Polynomial) -> Term:
        return written(polynomial, self.atoms)

    def informed(self) -> PartialProof:
        """The proof, in a context that shows each constraint as `term` writes it."""
        state = self.state
        for polynomial, strict, reason in self.constraints:
            state = state.have_as(Fact(self.term(polynomial), strict), reason)
        for equation in self.equations:
            state = state.have_as(Fact(-self.term(equation)), self.term(-equation))
        return state

    def closed_as(self, term: Term) -> Proof:
        """A proof of the open goal, from a term of plain sign that equals the polynomial."""
        return Ring(quotient(term, self.denominator), BOUND)


def _is_related(atom: Term) -> bool:
    """Whether the normal form knows a power of the atom by its inside."""
    return atom.op == "abs" or is_root(atom) and atom.args[1].data.q <= MAX_ROOT


def written(polynomial: Polynomial, meanings: Sequence[Term]) -> Term:
    """The polynomial at these terms, nested by the powers of each, which the kernel checks fastest."""

    def nested(monomials: list[tuple[list[int], Term]], slot: int) -> Term:
        check_time()
        if len(monomials) == 1:
            powers, coefficient = monomials[0]
            factors = [_power(m, n) for m, n in zip(meanings[slot:], powers[slot:]) if n and m is not ONE]
            return mul(*factors) if coefficient is ONE else mul(coefficient, *factors)
        groups: dict[int, list[tuple[list[int], Term]]] = {}
        for monomial in monomials:
            groups.setdefault(monomial[0][slot], []).append(monomial)
        parts = [(n, nested(group, slot + 1)) for n, group in groups.items()]
        x = meanings[slot]
        return add(*[rest if not n or x is ONE else _times(_power(x, n), rest) for n, rest in parts])

    monomials = [([int(n) for n in powers], num(c)) for powers, c in polynomial.terms()]
    return nested(monomials, 0) if monomials else num(0)


def _power(base: Term, n: int) -> Term:
    return base if n == 1 else base**n


def _times(a: Term, b: Term) -> Term:
    return a if b is ONE else a * b


def _positive_denominator(
    state: PartialProof, algebra: Algebra, bottom: Polynomial
) -> tuple[PartialProof, Term, int]:
    """The proof extended to show that side * bottom is positive; that as a term; and the side."""
    if bottom.is_one():
        return state, ONE, 1
    field = algebra.field
    constant, factors = field.factors(field.whole(bottom))
    pieces, side = [num(abs(constant))], 1 if constant > 0 else -1
    for factor, power in factors:
        piece = field.term(field.whole(factor))
        sign = state.context.enclose(piece).sign(strict=False)
        if not sign and power % 2 == 0:
            piece, factor, power, sign = piece**2, factor**2, power // 2, 1
        sign = sign or state.region().samples.sign(piece)
        # No sample may meet an equation, and then the variables' own ranges have to tell.
        sign = sign or state.keeping(filter(is_plain, state.facts)).region().samples.sign(piece)
        if not sign:
            raise Stuck
        piece, side = signed(piece, sign), side * sign**power
        if not state.context.shows(Fact(piece, True)):
            state = _have_positive(state, algebra, piece, factor * sign)
        pieces.append(_power(piece, power))
    return state, mul(*pieces), side


def _have_positive(state: PartialProof, algebra: Algebra, piece: Term, factor: Polynomial) -> PartialProof:
    """A factor that is >= 0 is > 0 if it divides the square of a divisor in the goal."""
    field, positive = algebra.field, Fact(piece, True)

    def if_zero(one: Term, inner: PartialProof) -> Proof:
        if inner.context.is_empty():
            return inner.close()
        return inner.have_as(ABSURD, -one).close()

    for divisor in [part.args[0] for part in subterms(state.goal.term) if part.op == "inv"]:
        top, bottom = algebra.of(divisor)
        cofactor, remainder = divmod(top**2, factor)
        if bottom.is_one() and remainder.is_zero():
            one = mul(piece, field.term(field.whole(cofactor)), call("inv", divisor) ** 2)
            state = state.have(Fact(piece))
            proof = state.towards(positive).split(-piece, partial(if_zero, one), PartialProof.close)
            return state.have(positive, proof)
    return state.have(positive)
