"""The known bounds, by source: each a SymPy formula with its hypotheses."""

from symbounds.bounds.bound import Bound
from symbounds.bounds.evaluate import Evaluation
from symbounds.bounds.improve import Improvement
from symbounds.bounds.solve import Solution
from symbounds.catalogue.registry import bound, is_bound_name
from symbounds.catalogue.wsss99.derive import Constants, constants

__all__ = [
    "Bound",
    "Constants",
    "Evaluation",
    "Improvement",
    "Solution",
    "bound",
    "constants",
    "is_bound_name",
]
