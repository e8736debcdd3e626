"""Bounds as SymPy formulas, guarded by their hypotheses and evaluated with certified digits."""

from collections.abc import Mapping

from symbounds.bounds.bound import Bound
from symbounds.bounds.evaluate import Evaluation
from symbounds.bounds.improve import Improvement
from symbounds.bounds.solve import Solution
from symbounds.catalogue.registry import bound, is_bound_name
from symbounds.catalogue.wsss99.derive import Constants, constants
from symbounds.syntax import Definition

__all__ = [
    "Bound",
    "Constants",
    "Evaluation",
    "Improvement",
    "Solution",
    "bound",
    "constants",
    "definitions",
    "is_bound_name",
]


def definitions() -> Mapping[str, Definition]:
    """The catalogue's formulas and constants by name, for claims about them. This imports SymPy."""
    from symbounds.catalogue import formulas

    return formulas.definitions()
