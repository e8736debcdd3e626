"""Which method suits an algebraic goal."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from symbounds.kernel.fractions import Polynomial
from symbounds.kernel.rules import Have, Proof, Ring, Use
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, add, num
from symbounds.search.forms import has
from symbounds.search.prove import lemmas
from symbounds.search.prove.algebraic.cones import Way, by_cones, outside_ways, plain_way
from symbounds.search.prove.algebraic.means import by_means
from symbounds.search.prove.algebraic.squares import by_evident_squares, by_squares
from symbounds.search.prove.algebraic.system import System
from symbounds.search.prove.goal import OverBudget
from symbounds.search.prove.partial_proof import BOUND, PartialProof, Solver, Stuck
from symbounds.search.prove.subgoals import without_equals
from symbounds.search.prove.symmetry import in_order

# Allowed at budget 0: monomials handled, and unknowns of a semidefinite program.
_WORK, _UNKNOWNS = 5000, 40
_MAX_CORNERS = 5  # absolute values of linear forms, that are opened by cases
_MAX_POWER = 6  # to which two sides are raised, to clear their roots
_LONG = 16  # monomials, from which it pays to settle only one of the cones that a symmetry permutes
_ILL_FITTING_WORK, _FEW_UNSIGNED = 600, 3  # cones suit neither a curved region nor many orthants
# For each search and each problem that it has met, the largest budget that was not enough.
_failures: WeakKeyDictionary[Solver, dict[object, float]] = WeakKeyDictionary()


def _effort(state: PartialProof) -> int:
    return (state.budget + 1) ** 2


def differences(state: PartialProof) -> Proof:
    """By AM-GM, as an evident sum of squares, or by difference substitution."""
    if state.context.contradictory:
        return state.close()
    system = System(state)
    failures, key = _failures.setdefault(state.solver, {}), system.key
    if state.budget <= failures.get(key, -1):
        raise Stuck if failures[key] == math.inf else OverBudget
    try:
        return _differences(system)
    except (Stuck, OverBudget) as error:
        failures[key] = math.inf if isinstance(error, Stuck) else state.budget
        raise


def _differences(system: System) -> Proof:
    if proof := by_means(system) or by_evident_squares(system):
        return system.state.close(proof)
    corners = [root for root in system.roots if system.atoms[root.slot].op == "abs"]
    for slot, _, square in corners if len(corners) <= _MAX_CORNERS else ():
        pivot = system.atoms[slot].args[0]
        if square.total_degree() == 2 and not has(pivot, frozenset(["abs"])):
            return system.state.split(pivot, differences, differences)
    for relation in system.equations or [c.polynomial for c in system.inequalities]:
        with suppress(Stuck):
            return _homogenised(system, relation)
    if any(equation.total_degree() == 1 for equation in system.equations) and not system.roots:
        solved = without_equals(system.state)
        if solved.facts != system.state.facts:
            return differences(solved.defining(solved.goal.term))
    if len(system.goal) >= _LONG and min(system.goal.coeffs()) < 0:
        keys = [atom for atom in system.atoms if len(atom.variables) == 1]
        if proof := in_order(system.state, keys, lambda ordered: _by_cones(System(ordered))):
            return proof
    return _by_cones(system)


def _by_cones(system: System) -> Proof:
    curved = outside_ways(system)
    unsigned = [atom for atom in system.atoms if not system.state.context.enclose(atom).sign(strict=False)]
    work = (_ILL_FITTING_WORK if curved or len(unsigned) > _FEW_UNSIGNED else _WORK) * _effort(system.state)
    proof = by_cones(system, [*_ways(system), *curved], work)
    return system.informed().close(proof)


def sums_of_squares(state: PartialProof) -> Proof:
    system = System(state)
    proof = by_squares(system, _UNKNOWNS * _effort(state), _failures.setdefault(state.solver, {}))
    return system.informed().close(proof)


def _homogenised(system: System, relation: Polynomial) -> Proof:
    """Where a form of degree d equals 1, so does its d-th root, which fills up the goal's lower degrees.

    An equation between two forms says so of their ratio. An inequality will do if filling lowers the goal.
    """
    sides = _layers(system, relation)
    is_equation = relation in system.equations
    if len(sides) != 2 or any(system.atoms[root.slot].variables for root in system.roots):
        raise Stuck
    if not is_equation and (relation.total_degree() < 2 or len(_layers(system, system.goal)) < 2):
        raise Stuck
    degree, state = max(sides), system.informed()
    if not state.context.enclose(sides[degree]).sign(strict=True):
        raise Stuck
    form = 1 - system.term(relation) / sides[degree]
    parts = [(part, form ** num(n, degree)) for n, part in _layers(system, system.goal).items()]
    filled = Fact(add(*[part * unit for part, unit in parts]), system.strict)
    excess = add(*[part * (1 - unit) for part, unit in parts])
    if not state.context.shows(Fact(excess)):
        raise Stuck
    others = [Fact(system.term(p), strict) for p, strict, _ in system.inequalities if p != relation]
    proof = differences(state.keeping(others).towards(filled).defining(filled.term))
    return state.close(Have(filled, proof, system.closed_as(filled.term + excess)))


def _layers(system: System, polynomial: Polynomial) -> dict[int, Term]:
    """The homogeneous parts, by how far each falls short of the full degree. A root of a number has none."""
    layers: dict[int, dict[Any, Any]] = {}
    for powers, c in polynomial.terms():
        degree = sum([int(n) for n, atom in zip(powers, system.atoms) if atom.variables])
        layers.setdefault(degree, {})[powers] = c
    return {max(layers) - n: system.term(system.ring.from_dict(terms)) for n, terms in layers.items()}


def _ways(system: System) -> Iterator[Way]:
    """With roots r and s, a*r + b*s >= 0 if both parts are, or the one with the larger power is."""
    groups: dict[tuple[int, ...], Polynomial] = {}
    for powers, c in system.goal.terms() if system.roots else ():
        exponents = tuple([int(powers[root.slot]) for root in system.roots])
        groups[exponents] = groups.get(exponents, 0) + system.ring.term(c, powers)
    if len(groups) < 2:
        yield plain_way(system)
        return
    degree = math.lcm(*[r.degree // math.gcd(r.degree, n) for ns in groups for r, n in zip(system.roots, ns)])
    if len(groups) > 2 or degree > 2 and (system.strict or degree > _MAX_POWER):
        raise Stuck
    parts = [_Surd.of(system, exponents, p, degree) for exponents, p in groups.items()]
    for first, second in (parts, parts[::-1]):
        if not system.strict or system.state.context.shows(Fact(first.root, True)):
            needs = (first.weight, system.strict), (second.weight, False)
            yield Way(needs, partial(_by_both, system, first, second))
        lead = (first.weight, False), (first.power - second.power * (-1) ** degree, system.strict)
        below = () if degree == 2 else ((-second.weight, False),)
        yield Way((*lead, *below), partial(_by_larger, system, first, second, degree))


class _Surd(NamedTuple):
    """weight * root, whose power of some degree is a polynomial."""

    weight: Polynomial
    root: Term
    power: Polynomial

    @staticmethod
    def of(system: System, exponents: Sequence[int], whole: Polynomial, degree: int) -> _Surd:
        roots = [(root, n) for root, n in zip(system.roots, exponents) if n]
        monomial = math.prod([system.ring.gen(root.slot) ** n for root, n in roots], start=whole**0)
        weight = whole / monomial
        radicands = [root.radicand ** (n * degree // root.degree) for root, n in roots]
        return _Surd(weight, system.term(monomial), math.prod(radicands, start=weight**degree))


def _by_both(system: System, first: _Surd, second: _Surd, terms: Sequence[Term]) -> Proof:
    return system.closed_as(terms[0] * first.root + terms[1] * second.root)


def _by_larger(system: System, first: _Surd, second: _Surd, degree: int, terms: Sequence[Term]) -> Proof:
    lemma, proof = lemmas.from_squares(system.strict) if degree == 2 else lemmas.from_powers(degree)
    smaller = system.term(-second.weight) if degree == 2 else terms[2]
    values = {"a": terms[0] * first.root, "b": smaller * second.root}
    use = Use(lemma, proof, tuple(values.items()), system.closed_as(lemma.goal.at(values).term))
    return Have(lemma.premises[-1].at(values), Ring(terms[1], BOUND), use)
