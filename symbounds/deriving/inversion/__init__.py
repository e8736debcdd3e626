"""Solving FORMULA <= target for one variable. `solver` finds the steps, and each step carries its proof."""

from symbounds.deriving.inversion.inverse import Inverse, inverse

__all__ = ["Inverse", "inverse"]
