"""The goal as sums of squares times products of the hypotheses, plus multiples of the equations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, product
from math import comb, inf, prod

from symbounds.kernel.fractions import Polynomial
from symbounds.kernel.limits import check_time
from symbounds.kernel.rules import Proof
from symbounds.kernel.terms import Term, add, mul, num
from symbounds.search.forms import quotient
from symbounds.search.prove.algebraic.semidefinite import Block, Solution, Squares, guess, solve
from symbounds.search.prove.algebraic.system import Constraint, System
from symbounds.search.prove.goal import OverBudget
from symbounds.search.prove.partial_proof import Stuck

_EXTRA_DEGREES = (0, 1, 2, 4)  # above that of the goal and the hypotheses
_MAX_FACTORS = 3  # hypotheses in one product
_MAX_BASIS = 130  # monomials in a block, before it is pruned
_MAX_GUESSED = 250  # unknowns
_MAX_UNKNOWNS = 1200  # the solver then takes about a second


def by_squares(system: System, unknowns: int, failures: dict[object, float]) -> Proof:
    """Try ever higher degrees. A program that fails is added to `failures`, and not solved again."""
    if system.goal.is_constant():
        raise Stuck
    roots = [system.ring.gen(slot) ** degree - radicand for slot, degree, radicand in system.roots]
    equations, inequalities = _relevant(system, [*system.equations, *roots])
    least = max([p.total_degree() for p in (system.goal, *equations)])
    # A goal that fails at the origin, where a strict bound keeps it from, needs a multiplier that is 0 there.
    one, origin = system.ring.constant(1), [0] * system.ring.nvars()
    positive = [c.polynomial for c in inequalities if c.strict and len(c.polynomial) == 1]
    fails = system.goal(*origin) < 0 and not any(p(*origin) for p in equations)
    fails = fails and all(c.polynomial(*origin) >= 0 for c in inequalities)
    size = sum([p**2 for p in positive if p.total_degree() == 1]) if fails else 0
    # Equations alone do not tell a tight point from its conjugates, so the solutions' face stays rational.
    fewest = 0 if equations and inequalities else 1
    for degree in [least + extra for extra in _EXTRA_DEGREES]:
        scales = [one, size] if size and degree >= system.goal.total_degree() + 2 else [one]
        for most_factors, scale in product(range(fewest, _MAX_FACTORS + 1), scales):
            program = _Identity(system, equations, inequalities, degree, most_factors, scale)
            if program.size > min(unknowns, _MAX_UNKNOWNS):
                if most_factors <= 1 or program.size <= _MAX_UNKNOWNS:
                    raise OverBudget if program.size <= _MAX_UNKNOWNS else Stuck
                break
            if program.key not in failures:
                if proof := program.proof(solve(program.target, program.blocks, program.free)):
                    return proof
                failures[program.key] = inf
    raise Stuck


def by_evident_squares(system: System) -> Proof | None:
    """Many a sum of squares, such as Lagrange's identity, follows from the coefficients alone."""
    degree, one = system.goal.total_degree(), system.ring.constant(1)
    if degree > 0 and degree % 2 == 0 and not system.strict:
        weight, factors = system.goal.factor_squarefree()
        if weight > 0 and all(n % 2 == 0 for _, n in factors):
            return system.closed_as(mul(num(weight), *[system.term(p) ** int(n) for p, n in factors]))
    program = _Identity(system, [], [], degree, 0, one) if degree > 0 and degree % 2 == 0 else None
    if program and program.size <= _MAX_GUESSED:
        return program.proof(guess(system.goal, program.blocks))
    return None


def _slots(*polynomials: Polynomial) -> set[int]:
    return {slot for p in polynomials for slot, n in enumerate(p.degrees()) if n > 0}


def _relevant(system: System, equations: list[Polynomial]) -> tuple[list[Polynomial], list[Constraint]]:
    """The equations and inequalities that are linked to the goal by their atoms."""
    slots, others = _slots(system.goal), [*equations, *[c.polynomial for c in system.inequalities]]
    for _ in others:
        slots |= _slots(*[p for p in others if _slots(p) & slots])
    return [p for p in equations if _slots(p) <= slots], [
        c for c in system.inequalities if _slots(c.polynomial) <= slots
    ]


def is_homogeneous(p: Polynomial) -> bool:
    return len(set(map(sum, p.monoms()))) <= 1


class _Identity:
    """(scale + squares) * goal = sum of squares * product of inequalities + sum of polynomial * equation."""

    def __init__(
        self,
        system: System,
        equations: list[Polynomial],
        inequalities: list[Constraint],
        degree: int,
        most_factors: int,
        scale: Polynomial,
    ) -> None:
        self.system, self.degree, self.scale, self.target = system, degree, scale, scale * system.goal
        everything = [system.goal, *equations, *[c.polynomial for c in inequalities]]
        self.gens = [system.ring.gen(slot) for slot in sorted(_slots(*everything))]
        self.homogeneous = all(map(is_homogeneous, everything)) and degree == system.goal.total_degree()
        self.size = _MAX_UNKNOWNS + 1
        if comb(len(self.gens) + degree // 2 - self.homogeneous, degree // 2) > _MAX_BASIS:
            return
        one = system.ring.constant(1)
        self.products: list[Sequence[Constraint]] = []
        blocks = []
        for chosen in self._products(inequalities, most_factors):
            factor = prod([c.polynomial for c in chosen], start=one)
            room = degree - factor.total_degree()
            bases = [] if self.homogeneous and room % 2 else [self._monomials(room // 2)]
            if system.strict and all(c.strict for c in chosen) and bases and bases[0] != [one]:
                bases.append([one])  # a positive weight on this makes the sum positive
            self.products += [chosen] * len(bases)
            blocks += [Block(factor, basis) for basis in bases]
            if len(blocks) > _MAX_UNKNOWNS // 4:
                return
        spare = degree - system.goal.total_degree()
        blocks.append(Block(-system.goal, self._monomials(spare // 2) if spare > 1 else []))
        self.multiples = [(h, m) for h in equations for m in self._monomials(degree - h.total_degree())]
        self.free = [h * m for h, m in self.multiples]
        if sum([len(block.basis) ** 2 for block in blocks]) > _MAX_BASIS**2:
            return
        self.blocks = _pruned(self.target, blocks, self.free)
        self.size = len(self.free) + sum([comb(len(block.basis) + 1, 2) for block in self.blocks])
        self.key = (
            system.key,
            str(scale),
            str([block for block in self.blocks if block.basis]),
            len(self.free),
        )

    def _products(self, inequalities: list[Constraint], most: int) -> Iterator[Sequence[Constraint]]:
        for count in range(most + 1):
            for chosen in combinations(inequalities, count):
                if sum([c.polynomial.total_degree() for c in chosen]) <= self.degree:
                    yield chosen

    def _monomials(self, degree: int) -> list[Polynomial]:
        one = self.system.ring.constant(1)
        degrees = [degree] if self.homogeneous else range(degree, -1, -1)
        return [
            prod(some, start=one) for n in degrees for some in combinations_with_replacement(self.gens, n)
        ]

    def proof(self, found: Solution | None) -> Proof | None:
        system = self.system
        if found is None:
            return None
        *sums, multiplier = found.squares
        parts = [
            mul(self._sum(squares), *[system.term(c.polynomial) for c in chosen])
            for squares, chosen in zip(sums, self.products)
            if squares
        ]
        firm = [
            all(c.strict for c in chosen) and any(p.is_constant() for _, p in squares)
            for squares, chosen in zip(sums, self.products)
        ]
        if system.strict and not any(firm):
            return None
        for h in system.equations:  # the kernel's normal form knows the equations of roots
            weights = [w * m for w, (other, m) in zip(found.weights, self.multiples) if other is h]
            parts += [system.term(h) * system.term(sum(weights))] if weights else []
        scale = system.term(self.scale)
        return system.closed_as(quotient(add(*parts), scale + self._sum(multiplier) if multiplier else scale))

    def _sum(self, squares: Squares) -> Term:
        return add(*[num(weight) * self.system.term(p) ** 2 for weight, p in squares])


def _pruned(target: Polynomial, blocks: list[Block], free: list[Polynomial]) -> list[Block]:
    """Without the monomials whose squares nothing could cancel."""
    wanted = {powers for p in (target, *free) for powers in p.monoms()}
    bases = [[tuple(map(int, m.monoms()[0])) for m in block.basis] for block in blocks]
    factors = [[(tuple(map(int, powers)), c > 0) for powers, c in block.factor.terms()] for block in blocks]
    # A monomial is packed into one integer, so that to multiply is to add.
    pack = {powers: sum([int(n) << 8 * k for k, n in enumerate(powers)]) for powers in wanted}
    packed = [{sum([n << 8 * k for k, n in enumerate(m)]): i for i, m in enumerate(b)} for b in bases]
    shifts = [[(sum([n << 8 * k for k, n in enumerate(m)]), up) for m, up in f] for f in factors]
    while True:
        check_time()
        cancelled, signs = set(pack.values()), {True: set[int](), False: set[int]()}
        for basis, shift in zip(packed, shifts):
            mixed = {a + b for a, b in combinations(basis, 2)}
            for s, up in shift:
                cancelled.update([s + m for m in mixed])
                signs[up].update([s + 2 * m for m in basis])
        cancelled |= signs[True] & signs[False]
        kept = [
            {m: i for m, i in basis.items() if all(s + 2 * m in cancelled for s, _ in shift)}
            for basis, shift in zip(packed, shifts)
        ]
        if kept == packed:
            return [Block(b.factor, [b.basis[i] for i in basis.values()]) for b, basis in zip(blocks, kept)]
        packed = kept
