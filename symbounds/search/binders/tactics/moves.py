"""What a tactic offers."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from symbounds.search.binders.proof import BinderProof, Method


class Move(NamedTuple):
    """One way to go on. Only a move that is sure to make the goal simpler may cost 0."""

    cost: int
    run: Method
    is_safe: bool = False  # it loses no proof, so if it fails no other move is tried


Tactic = Callable[[BinderProof], Iterable[Move]]
