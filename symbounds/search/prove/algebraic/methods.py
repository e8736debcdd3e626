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
from symbounds.kernel.terms import Term, add, mul, num
from symbounds.search.forms import has
from symbounds.search.prove import lemmas
from symbounds.search.prove.algebraic.cones import Way, by_cones, outside_ways, plain_way
from symbounds.search.prove.algebraic.squares import by_evident_squares, by_squares, is_homogeneous
from symbounds.search.prove.algebraic.system import System
from symbounds.search.prove.goal import OverBudget
from symbounds.search.prove.partial_proof import BOUND, PartialProof, Solver, Stuck
from symbounds.search.prove.subgoals import without_equals
from symbounds.search.prove.symmetry import in_order

# Allowed at budget 0: monomials handled, and unknowns of a semidefinite program.
_WORK, _UNKNOWNS = 5000, 40
_MAX_CORNERS = 5  # absolute values of linear forms, that are opened by cases
_LONG = 16  # monomials, from which it pays to settle only one of the cones that a symmetry permutes
_CURVED_WORK = 600  # cones fit a curved region badly
# For each search and each problem that it has met, the largest budget that was not enough.
_failures: WeakKeyDictionary[Solver, dict[object, float]] = WeakKeyDictionary()


def _effort(state: PartialProof) -> int:
    return (state.budget + 1) ** 2


def differences(state: PartialProof) -> Proof:
    """As an evident sum of squares, or by difference substitution."""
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
    if proof := by_evident_squares(system):
        return system.state.close(proof)
    corners = [root for root in system.roots if system.atoms[root.slot].op == "abs"]
    for slot, _, square in corners if len(corners) <= _MAX_CORNERS else ():
        pivot = system.atoms[slot].args[0]
        if square.total_degree() == 2 and not has(pivot, frozenset(["abs"])):
            return system.state.split(pivot, differences, differences)
    for equation in system.equations:
        with suppress(Stuck):
            return _homogenised(system, equation)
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
    work = (_CURVED_WORK if curved else _WORK) * _effort(system.state)
    proof = by_cones(system, [*_ways(system), *curved], work)
    return system.informed().close(proof)


def sums_of_squares(state: PartialProof) -> Proof:
    system = System(state)
    proof = by_squares(system, _UNKNOWNS * _effort(state), _failures.setdefault(state.solver, {}))
    return system.informed().close(proof)


def _homogenised(system: System, equation: Polynomial) -> Proof:
    """Where a form of degree d equals 1, so does its d-th root, which fills up the goal's lower degrees."""
    constant = equation(*[0] * system.ring.nvars())
    if not constant or not is_homogeneous(equation - constant) or system.roots:
        raise Stuck
    degree, state = int(equation.total_degree()), system.informed()
    form = 1 - system.term(equation) / num(constant)
    layers: dict[int, dict[Any, Any]] = {}
    for powers, c in system.goal.terms():
        layers.setdefault(int(system.goal.total_degree() - sum(powers)), {})[powers] = c
    parts = [(system.term(system.ring.from_dict(p)), form ** num(n, degree)) for n, p in layers.items()]
    filled = Fact(add(*[part * unit for part, unit in parts]), system.strict)
    others = [Fact(system.term(c.polynomial), c.strict) for c in system.inequalities]
    proof = differences(state.keeping(others).towards(filled).defining(filled.term))
    zero = add(*[part * (1 - unit) for part, unit in parts])
    return state.close(Have(filled, proof, system.closed_as(filled.term + zero)))


def _ways(system: System) -> Iterator[Way]:
    """With square roots r and s, a*r + b*s >= 0 if both parts are, or the one with the larger square is."""
    groups: dict[tuple[int, ...], Polynomial] = {}
    for powers, c in system.goal.terms() if system.roots else ():
        roots = [root for root in system.roots if powers[root.slot]]
        if any(root.degree > 2 for root in roots):
            raise Stuck
        slots = tuple([root.slot for root in roots])
        groups[slots] = groups.get(slots, 0) + system.ring.term(c, powers)
    if len(groups) > 2:
        raise Stuck
    if len(groups) < 2:
        yield plain_way(system)
        return
    parts = [_Surd.of(system, slots, p) for slots, p in groups.items()]
    for first, second in (parts, parts[::-1]):
        if not system.strict or system.state.context.shows(Fact(first.root, True)):
            needs = (first.weight, system.strict), (second.weight, False)
            yield Way(needs, partial(_by_both, system, first, second))
        needs = (first.weight, False), (first.square - second.square, system.strict)
        yield Way(needs, partial(_by_larger, system, first, second))


class _Surd(NamedTuple):
    """weight * root, whose square is a polynomial."""

    weight: Polynomial
    root: Term
    square: Polynomial

    @staticmethod
    def of(system: System, slots: Sequence[int], whole: Polynomial) -> _Surd:
        roots = [root for root in system.roots if root.slot in slots]
        weight = whole / math.prod([system.ring.gen(root.slot) for root in roots])
        square = math.prod([root.radicand for root in roots], start=weight**2)
        return _Surd(weight, mul(*[system.atoms[root.slot] for root in roots]), square)


def _by_both(system: System, first: _Surd, second: _Surd, terms: Sequence[Term]) -> Proof:
    return system.closed_as(terms[0] * first.root + terms[1] * second.root)


def _by_larger(system: System, first: _Surd, second: _Surd, terms: Sequence[Term]) -> Proof:
    lemma, proof = lemmas.from_squares(system.strict)
    values = {"a": terms[0] * first.root, "b": system.term(-second.weight) * second.root}
    use = Use(lemma, proof, tuple(values.items()), system.closed_as(lemma.goal.at(values).term))
    return Have(lemma.premises[1].at(values), Ring(terms[1], BOUND), use)
