"""The tactics, in the order in which they are tried. Each offers moves for a goal that is defined."""

from symbounds.search.binders.tactics import cases, induction, linearity
from symbounds.search.binders.tactics.moves import Tactic

TACTICS: list[Tactic] = [
    cases.on_a_condition,
    linearity.term_by_term,
    induction.on_a_length,
]
