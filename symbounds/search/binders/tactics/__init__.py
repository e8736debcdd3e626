"""The tactics, in the order in which they are tried. Each offers moves for a goal that is defined."""

from symbounds.search.binders.tactics import (
    cases,
    chernoff,
    concentration,
    events,
    factoring,
    induction,
    linearity,
    minimising,
    multipliers,
    suprema,
    vectors,
)
from symbounds.search.binders.tactics.moves import Tactic

TACTICS: list[Tactic] = [
    cases.on_a_condition,
    concentration.chernoff,
    concentration.moment_generating_function,
    concentration.maximal_inequality,
    factoring.variance_of_a_sum,
    factoring.products,
    cases.on_a_backward_range,
    suprema.from_above,
    vectors.in_an_inner_product_space,
    cases.at_a_kink,
    chernoff.by_chernoff,
    linearity.term_by_term,
    linearity.by_expanding,
    multipliers.by_an_estimate,
    linearity.with_hypotheses,
    events.by_events,
    suprema.where_attained,
    minimising.at_the_best_point,
    vectors.along_a_direction,
    induction.on_a_length,
]
