"""The best value of a variable, as a formula. Start at `choosing.py`."""

from symbounds.deriving.optimization.reporting import optimum
from symbounds.deriving.optimization.results import Optimum

__all__ = ["Optimum", "optimum"]
