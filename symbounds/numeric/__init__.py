"""Certified evaluation to any number of digits."""

from symbounds.numeric.enclosure import Enclosure
from symbounds.numeric.evaluation import NoValue, enclose_term
from symbounds.numeric.refinement import MAX_DIGITS, TooWide, check_digits, refine

__all__ = [
    "MAX_DIGITS",
    "Enclosure",
    "NoValue",
    "TooWide",
    "check_digits",
    "enclose_term",
    "refine",
]
