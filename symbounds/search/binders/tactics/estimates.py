"""Inequalities between the binders of one range, offered before they are proved."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from symbounds.kernel.binder_rules import Combination
from symbounds.kernel.terms import Term
from symbounds.search.binders.family import Family
from symbounds.search.binders.proof import BinderProof, Method


class Estimate(NamedTuple):
    """A term that may be >= 0, and a way to prove it."""

    term: Term
    method: Method


# Offers estimates of one member: from below if the side is 1, and from above if it is -1.
Source = Callable[[Family, Term, int], Iterable[Estimate]]


def termwise(family: Family, terms: Combination, method: Method = BinderProof.prove) -> Estimate:
    return Estimate(family.total(terms), lambda state: family.averaged(state, terms, method).close())
