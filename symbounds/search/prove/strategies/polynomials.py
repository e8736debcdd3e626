"""Polynomials in the atoms: Bernstein's basis on a box, and completing the square."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from symbounds.kernel.context import Context
from symbounds.kernel.intervals import Interval, is_finite
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, Term, add, mul, num, var
from symbounds.search.forms import Form, difference
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof

_MAX_BASIS = 400  # polynomials in an expansion
_DISTANCES = (0, 1, 2, 4, 8, 32, 2**8, 2**16, 2**40)  # from the end of a half-line, at which to try a cut
_MAX_END_BITS = 64  # a longer end of a range is rounded outward


def positive_coefficients(goal: Goal) -> Iterator[Move]:
    """Expand in a basis that is not negative on the box, in the hope that no coefficient is negative."""
    if not goal.is_normal:
        return
    if expanded := _expansion(goal.form, goal.context, goal.strict):
        yield Move(0, lambda state: state.ring(expanded).close())
        return
    atoms = [atom for atom in goal.form.slots if atom.variables]
    known = goal.context.enclose(var(goal.names[0])) if len(goal.names) == 1 else None
    if known and not known.bounded and len(atoms) == 1 and atoms[0].op == "var":
        # Beyond its roots a polynomial's shifted coefficients agree in sign; bisection does the rest.
        side = -1 if is_finite(known.hi) else 1
        start = known.hi if side < 0 else known.lo
        for distance in _DISTANCES:
            cut = side * (atoms[0] - num((start.floor() if is_finite(start) else 0) + side * distance))
            if not is_finite(start) or (
                distance and _expansion(goal.form, goal.context.assume(Fact(cut)), goal.strict)
            ):
                yield Move(0, partial(PartialProof.cases, term=cut))
                return


def _short(known: Interval) -> Interval:
    """The interval with long ends moved out to sixty-fourths."""
    lo, hi = known.lo, known.hi
    lo = fmpq((64 * lo).floor(), 64) if is_finite(lo) and lo.height_bits() > _MAX_END_BITS else lo
    hi = fmpq((64 * hi).ceil(), 64) if is_finite(hi) and hi.height_bits() > _MAX_END_BITS else hi
    return Interval(lo, hi)


def _expansion(form: Form, context: Context, strict: bool) -> Term | None:
    """The form in powers of each atom's distances to the ends of its range, if that shows its sign."""
    atoms, degrees = list(form.slots.items()), form.ratio.top.degrees()
    ring = fmpq_mpoly_ctx.get(("b", 2 * len(atoms)), "lex")
    meanings: list[Term] = []
    bases: list[tuple[Any, Any]] = []  # the atom, and 1, in the new variables
    size = 1
    for index, (atom, slot) in enumerate(atoms):
        u, v, known = ring.gen(2 * index), ring.gen(2 * index + 1), _short(context.enclose(atom))
        above, below = [num(end) if is_finite(end) else ONE for end in (known.lo, known.hi)]
        finite = (is_finite(known.lo), is_finite(known.hi)) if atom.variables else (False, False)
        meanings += [difference(atom, above) if finite[0] else atom, difference(below, atom)]
        if all(finite) and known.lo < known.hi:
            bases.append(
                ((known.hi * u + known.lo * v) / (known.hi - known.lo), (u + v) / (known.hi - known.lo))
            )
        else:
            bases.append((known.lo + u if finite[0] else known.hi - v if finite[1] else u, ring.constant(1)))
        size *= degrees[slot] + 1 if any(finite) else 1
    if size > _MAX_BASIS:
        return None
    total = ring.constant(0)
    for powers, coefficient in form.ratio.top.terms():
        for (_, slot), (value, unit) in zip(atoms, bases):
            coefficient *= value ** int(powers[slot]) * unit ** int(degrees[slot] - powers[slot])
        total += coefficient
    if all(atom.variables for atom, _ in atoms) and any(c < 0 for c in total.coeffs()):
        return None
    groups: dict[Term, list[Term]] = {}
    for powers, coefficient in total.terms():
        factors = [meaning if n == 1 else meaning ** int(n) for meaning, n in zip(meanings, powers) if n]
        weight = mul(num(coefficient), *[factor for factor in factors if not factor.variables])
        groups.setdefault(mul(*[factor for factor in factors if factor.variables]), []).append(weight)
    expanded = add(*[add(*weights) * product for product, weights in groups.items()])
    return expanded if context.shows(Fact(expanded, strict)) else None


def completed_square(goal: Goal) -> Iterator[Move]:
    """a*u^2 + b*u + c >= 0 follows from a > 0 and 4*a*c >= b^2."""
    if not goal.is_normal or len(goal.form.slots) < 2:
        return
    for atom in goal.form.slots:
        parts = goal.form.coefficients(atom)
        if atom.variables and len(parts) == 3:
            c, b, a = parts
            if (
                goal.samples.sign(a) > 0
                and not goal.samples.touches(a)
                and goal.samples.allow(4 * a * c - b**2)
            ):
                yield Move(1, partial(_complete, atom, a, b, c))
                return


def _complete(atom: Term, a: Term, b: Term, c: Term, state: PartialProof) -> Proof:
    rest = 4 * a * c - b**2
    state = state.have(Fact(a, True)).have(Fact(rest, state.goal.strict))
    return state.ring(((2 * a * atom + b) ** 2 + rest) / (4 * a)).close()
