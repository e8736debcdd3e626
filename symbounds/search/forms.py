"""Views of a term's normal form, and other ways to take terms apart."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from operator import sub

from flint import fmpq

from symbounds.kernel.algebra import with_algebra
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.fractions import Polynomial
from symbounds.kernel.limits import cached_property
from symbounds.kernel.terms import ONE, ZERO, Term, add, call, mul, num, subterms, var

DISCRETE = frozenset(("floor", "ceil", "factorial", "binomial", "entry", *BINDERS))


SEQUENCES = frozenset(["entry"])
_HIGH_DEGREE = 10


class Form:
    """A term as top / bottom, two polynomials in atoms."""

    def __init__(self, term: Term, context: Context) -> None:
        self.field, self.ratio = with_algebra(context, lambda algebra: (algebra.field, algebra.of(term)))

    def term_of(self, polynomial: Polynomial) -> Term:
        return self.field.term(self.field.whole(polynomial))

    @cached_property
    def term(self) -> Term:
        return self.field.term(self.ratio)

    @cached_property
    def slots(self) -> dict[Term, int]:
        """The atoms that occur in the top, with their places in the polynomial ring."""
        degrees = self.ratio.top.degrees()
        found = {atom: slot for slot, atom in self.field.atoms.items() if degrees[slot] > 0}
        return dict(sorted(found.items(), key=lambda pair: (-pair[0].size, pair[0].digest)))

    @cached_property
    def factors(self) -> tuple[fmpq, list[tuple[Term, int]]]:
        if self.ratio.top.is_zero():
            return fmpq(0), []
        constant, factors = self.field.factors(self.ratio)
        found = [(self.term_of(factor), power) for factor, power in factors]
        return constant, sorted(found, key=lambda pair: (pair[0].size, pair[0].digest))

    @cached_property
    def monomials(self) -> list[Term]:
        top = self.term_of(self.ratio.top)
        return list(top.args) if top.op == "add" else [top]

    def grouped(self, chosen: Callable[[Term], bool]) -> list[tuple[Term, Term]]:
        """The top as a sum of (product of chosen atoms) * (polynomial in the others)."""
        groups, ring = self._groups(chosen), self.field.ring
        found = [(self.term_of(ring.term(1, key)), self.term_of(rest)) for key, rest in groups.items()]
        return sorted(found, key=lambda pair: (-pair[0].size, pair[0].digest))

    def _groups(self, chosen: Callable[[Term], bool]) -> dict[tuple[int, ...], Polynomial]:
        slots = {slot for atom, slot in self.slots.items() if chosen(atom)}
        groups: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = {}
        for powers, coefficient in self.ratio.top.terms():
            key = tuple([int(n) if slot in slots else 0 for slot, n in enumerate(powers)])
            groups.setdefault(key, {})[tuple(map(sub, powers, key))] = coefficient
        return {key: self.field.ring.from_dict(terms) for key, terms in groups.items()}

    @cached_property
    def compact(self) -> Term:
        """The form, but with powers such as (1 - x)^40 not multiplied out, where that is much shorter."""
        if not self.ratio.bottom.is_one() or self.ratio.top.total_degree() < _HIGH_DEGREE:
            return self.term
        parts = []
        for powers, polynomial in self._groups(lambda atom: atom.op != "var").items():
            constant, factors = polynomial.factor_squarefree()
            product = self.term_of(self.field.ring.term(constant, powers))
            parts.append(mul(product, *[self.term_of(p) ** int(n) for p, n in factors]))
        return add(*parts) if 2 * add(*parts).size < self.term.size else self.term

    def coefficients(self, atom: Term) -> list[Term]:
        """Of the whole form as a polynomial in the atom, lowest power first; empty if it is not one."""
        slot = self.slots.get(atom)
        if slot is None or self.ratio.bottom.degrees()[slot] > 0:
            return []
        result, rest, generator = [], self.ratio.top, self.field.ring.gen(slot)
        while not rest.is_zero():
            rest, low = divmod(rest, generator)
            result.append(self.field.term(self.field.ratio(low, self.ratio.bottom)))
        return result

    def binomial(self, name: str) -> tuple[Term, int, Term] | None:
        """(a, n, c) with form = a * name^n + c and n > 1, if the variable occurs nowhere else."""
        parts = self.coefficients(var(name))
        if len(parts) < 3 or any(parts[k] is not ZERO for k in range(1, len(parts) - 1)):
            return None
        return (
            None
            if name in parts[0].variables | parts[-1].variables
            else (parts[-1], len(parts) - 1, parts[0])
        )

    def linear(self, atom: Term) -> tuple[Term, Term] | None:
        """(a, b) with form = a * atom + b, if the atom occurs nowhere else, not even inside other atoms."""
        parts = self.coefficients(atom)
        if len(parts) != 2 or atom in subterms(*parts):
            return None
        return parts[1], parts[0]


def replace(term: Term, swaps: Mapping[Term, Term]) -> Term:
    """Replace subterms, outermost first. The bodies of sums and products are left alone."""
    done = dict(swaps)

    def walk(node: Term) -> Term:
        if node not in done:
            outside = (1, 2) if node.op in BINDERS else range(len(node.args))
            args = [walk(arg) if place in outside else arg for place, arg in enumerate(node.args)]
            done[node] = Term(node.op, tuple(args), node.data)
        return done[node]

    return walk(term)


def summands(term: Term) -> list[Term]:
    """The parts of nested sums and differences, with their signs."""
    if term.op == "add":
        return [part for arg in term.args for part in summands(arg)]
    return [negated(part) for part in summands(term.args[0])] if term.op == "neg" else [term]


def negated(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else num(-term.data) if term.op == "num" else -term


def signed(term: Term, sign: int) -> Term:
    return term if sign > 0 else negated(term)


def difference(a: Term, b: Term) -> Term:
    return a if b is ZERO else negated(b) if a is ZERO else add(a, negated(b))


def quotient(a: Term, b: Term) -> Term:
    return a if b is ONE else mul(a, num(1 / b.data) if b.op == "num" and b.data else call("inv", b))


def has(term: Term, ops: frozenset[str]) -> bool:
    """Whether one of these operations occurs in the term, other than in a constant."""
    return any(part.op in ops and (part.variables or part.op == "entry") for part in subterms(term))


def is_root(atom: Term) -> bool:
    return atom.op == "pow" and atom.args[1].op == "num"


def is_transcendental(atom: Term) -> bool:
    return bool(atom.variables) and atom.op not in ("var", "abs") and not is_root(atom)


def is_linear(form: Form) -> bool:
    """Whether the form has degree at most one in its variables, with constant coefficients."""
    moving = [product for product, _ in form.grouped(lambda atom: bool(atom.variables))]
    return not form.term_of(form.ratio.bottom).variables and all(p.op in ("var", "num") for p in moving)


def solutions(form: Form, name: str, context: Context) -> list[Term]:
    """Values of the variable at which the form's top may vanish, where one atom holds the variable."""
    holders = [atom for atom in form.slots if name in atom.variables]
    if len(holders) != 1:
        return []
    atom, parts = holders[0], Form(form.term_of(form.ratio.top), context).coefficients(holders[0])
    if len(parts) < 2:
        return []
    if all(part is ZERO for part in parts[1:-1]):
        value = quotient(negated(parts[0]), parts[-1])
        root = value if len(parts) == 2 else value ** num(1, len(parts) - 1)
        values = [root, -root] if len(parts) % 2 else [root]
    elif len(parts) == 3:
        c, b, a = parts
        values = [(signed(call("sqrt", b**2 - 4 * a * c), side) - b) / (2 * a) for side in (1, -1)]
    else:
        return []
    if atom is var(name):
        return values
    if atom.op not in ("exp", "ln") and not is_root(atom):
        return []
    inner = [
        v ** (1 / atom.args[1]) if is_root(atom) else call("ln" if atom.op == "exp" else "exp", v)
        for v in values
    ]
    return [found for v in inner for found in _undone(atom.args[0], v, name, context)]


def _undone(inside: Term, value: Term, name: str, context: Context) -> list[Term]:
    """The values of the variable at which `inside` equals `value`."""
    target = var("?")  # no user's variable has this name
    found = solutions(Form(inside - target, context), name, context)
    return [replace(solution, {target: value}) for solution in found]
