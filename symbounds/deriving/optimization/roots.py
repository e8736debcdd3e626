"""Where a term vanishes, by its normal form and failing that by SymPy. These are guesses."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import gcd

from symbounds.deriving.problem import Problem
from symbounds.kernel.limits import Undecided, seconds_left
from symbounds.kernel.terms import ZERO, Term, call, subterms
from symbounds.search.forms import Form, signed, solutions

_SYMPY_SHARE = 0.15  # of the time that is left
_MAX_SIZE = 150  # nodes of a root that a paper could still print; Cardano's formula has more
_INVERSES = ("lambertw", "lambertw_lower")


def roots(term: Term, name: str, problem: Problem, *, by_sympy: bool = True) -> Iterator[Term]:
    with suppress(Undecided, ZeroDivisionError):
        for factor in moving_factors(term, name, problem):
            found = _by_algebra(factor, name, problem)
            if not found and by_sympy and _may_be_elementary(factor, name, problem):
                from symbounds.deriving.symbolic import Symbolic

                found = Symbolic(problem).solve(factor, name, _SYMPY_SHARE * seconds_left())
            for root in found:
                if root.size <= _MAX_SIZE and not any(part.op in _INVERSES for part in subterms(root)):
                    yield root


def moving_factors(term: Term, name: str, problem: Problem) -> list[Term]:
    """The factors above the line that hold the variable, and are not plainly of one sign."""
    factors = Form(term, problem.context).factors[1]
    return [
        f for f, n in factors if n > 0 and name in f.variables and not problem.context.enclose(f).sign(True)
    ]


def two_sides(factor: Term, name: str, problem: Problem) -> tuple[Term, Term] | None:
    """Positive A and B with factor = A - B, each a product of what holds the variable and what does not."""
    groups = Form(factor, problem.context).grouped(lambda atom: name in atom.variables)
    parts = {problem.samples.sign(moving * rest): (moving, rest) for moving, rest in groups}
    if len(groups) != 2 or set(parts) != {1, -1}:
        return None
    above, below = [parts[side][0] * signed(parts[side][1], side) for side in (1, -1)]
    return above, below


def _by_algebra(factor: Term, name: str, problem: Problem) -> list[Term]:
    """Logarithms make x^a = c*x^b linear, whatever the exponents."""
    found = solutions(Form(factor, problem.context), name, problem.context)
    if not found and (sides := two_sides(factor, name, problem)):
        logarithm = call("ln", sides[0]) - call("ln", sides[1])
        return solutions(Form(logarithm, problem.context), name, problem.context)
    return found


def _may_be_elementary(factor: Term, name: str, problem: Problem) -> bool:
    """Spares SymPy the equations that need Lambert's function at best, and cubics and beyond."""
    form = Form(factor, problem.context)
    atoms = [atom for atom in form.slots if name in atom.variables]
    kinds = {"pow" if atom.op in ("var", "abs") else atom.op for atom in atoms}
    powers = (
        [n for n, c in enumerate(form.coefficients(atoms[0])) if c is not ZERO] if len(atoms) == 1 else []
    )
    is_hard = powers and max(powers) > 2 * gcd(*powers)
    return len(kinds) == 1 and not is_hard
