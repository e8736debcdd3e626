"""A theorem prepared for evaluation: its SymPy formulas as terms, and all of its hypotheses."""

from functools import lru_cache

from symbounds.bounds.environment import Point, read
from symbounds.bounds.theorem import Case, Constant, Hypothesis, Input, Search, Theorem
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import Term, call, var


@lru_cache(maxsize=256)
def rules_of(theorem: Theorem) -> dict[str, Term | Search]:
    """What each name stands for when no value is given for it."""
    items: list[Input | Constant] = [*theorem.inputs, *theorem.parameters, *theorem.constants]
    rules = {item.name: item.default for item in items} | theorem.steps
    return {name: r if isinstance(r, Search) else read(r) for name, r in rules.items() if r is not None}


def stated_hypotheses(theorem: Theorem) -> list[Hypothesis]:
    return [Hypothesis(item) if isinstance(item, str) else item for item in theorem.hypotheses]


@lru_cache(maxsize=256)
def hypotheses_of(theorem: Theorem) -> tuple[Hypothesis, ...]:
    """Those stated, after those that the kinds of the inputs imply."""
    whole = [_is_integer(item.name) for item in theorem.inputs if item.kind == "integer"]
    positive = [Hypothesis(f"{constant.name} > 0") for constant in theorem.constants]
    return (*whole, *positive, *stated_hypotheses(theorem))


def _is_integer(name: str) -> Hypothesis:
    return Hypothesis(f"{name} is an integer", links=(Relation(call("floor", var(name)), "=", var(name)),))


def case_at(theorem: Theorem, point: Point, given: set[str]) -> Case | None:
    cases = (case for case in theorem.cases if given.issuperset(case.given))
    return next((case for case in cases if not case.when or point.holds(case.when)), None)
