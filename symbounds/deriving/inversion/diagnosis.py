"""Which side a threshold should lie on, and why there may be none."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import combinations, islice

from symbounds.deriving.inversion.products import expanded, factored, total
from symbounds.deriving.inversion.scope import Scope
from symbounds.deriving.obligations import proved
from symbounds.deriving.problem import Problem
from symbounds.deriving.tidying import length, tidied
from symbounds.errors import InputError
from symbounds.kernel.limits import seconds_left
from symbounds.kernel.statements import Fact, Relation
from symbounds.kernel.terms import Term, num, substitute
from symbounds.search.forms import signed
from symbounds.search.prove.prover import DEAD_ENDS
from symbounds.syntax import show

_FAR = num(10) ** 200
_SHARE_OF_TIME = 0.3  # for proving that the variable makes no difference
_MAX_SUSPECTS = 6


def _near_ends(problem: Problem, goal: Fact, scope: Scope) -> tuple[list[Term], bool]:
    """The goal near the lower and the upper end of the range, and whether the upper one is infinite."""
    ends = problem.region.ends(scope.name)
    low, high = [_innermost([end for end, s in ends if s == side], side) for side in (1, -1)]
    if low is not None and high is not None:
        places = low + (high - low) / _FAR**num(1, 8), high - (high - low) / _FAR**num(1, 8)
    else:
        places = -_FAR if low is None else low + 1 / _FAR, _FAR if high is None else high - 1 / _FAR**num(1, 8)
    return [substitute(goal.term, {scope.name: place}) for place in places], high is None


def _innermost(ends: list[Term], side: int) -> Term | None:
    return None if not ends else ends[0] if len(ends) == 1 else Term("max" if side > 0 else "min", (ends[0], _innermost(ends[1:], side) or ends[0]))


def likely_sides(problem: Problem, goal: Fact, scope: Scope) -> tuple[int, ...]:
    """Towards the end of the range that meets the target. If both do, large values come first if they exist."""
    terms, unbounded = _near_ends(problem, goal, scope)
    low, high = [[value > 0 for value in scope.values(term)[: scope.typical]] for term in terms]
    votes = sum(high) - sum(low)
    first = 1 if votes > 0 or not votes and unbounded else -1
    return (first,) if votes or not any(low) else (first, -first)


def refuse_if_settled(problem: Problem, goal: Fact, scope: Scope) -> None:
    """Raise InputError if it is proved that no value meets the target, or that all do."""
    assert problem.target is not None
    formula, target, name = show(problem.formula), show(problem.target), scope.name
    if scope.holds(goal.opposite()) and _is_proved(problem, ">"):
        raise InputError(
            f"The target cannot be reached: {formula} exceeds {target} for every {name} that the hypotheses allow."
        )
    if scope.holds(goal) and _is_proved(problem, "<="):
        raise InputError(
            f"There is no threshold to find: {formula} is at most {target} for every {name} that the hypotheses allow."
        )


def _is_proved(problem: Problem, op: str) -> bool:
    assert problem.target is not None
    claim = problem.claim(Relation(problem.formula, op, problem.target))
    return proved(claim, _SHARE_OF_TIME * seconds_left()) is not None


def what_would_help(
    problem: Problem, goal: Fact, scope: Scope, missing: Iterable[Fact], solves: Callable[[Scope], bool]
) -> str:
    """A sentence on the hypotheses with which the search succeeds, or on the shape of the formula."""
    suspects = dict.fromkeys(_essence(fact, scope) for fact in missing if fact not in scope.refused)
    ranked = sorted([fact for fact in suspects if scope.assuming(fact).rows], key=lambda fact: length(fact.term))
    for count in (1, 2):
        for facts in islice(combinations(ranked[:_MAX_SUSPECTS], count), _MAX_SUSPECTS):
            narrower = scope
            for fact in facts:
                narrower = narrower.assuming(fact)
            if narrower.rows and solves(narrower):
                texts = " and ".join(_as_relation(fact, problem, scope) for fact in facts)
                return f" The {'hypothesis' if count == 1 else 'hypotheses'} {texts} would help."
    if not any(value > 0 for term in _near_ends(problem, goal, scope)[0] for value in scope.values(term)):
        return (
            f" The target seems to be missed at both ends of the range of {scope.name}."
            f" A hypothesis that keeps {scope.name} to one side of the formula's minimum may help."
        )
    return ""


def _essence(fact: Fact, scope: Scope) -> Fact:
    """The fact without its factors of known sign."""
    with suppress(*DEAD_ENDS):
        product = factored(fact.term, scope)
        unsigned = [(base, n) for base, n in product.powers if not scope.holds(Fact(base, True))]
        if len(unsigned) == 1 and unsigned[0][1].p % 2:
            base, side = unsigned[0][0], 1 if product.scale > 0 else -1
            inner = base.args[0] - 1 if base.op == "ln" else base
            return Fact(signed(inner, side), fact.strict or unsigned[0][1] < 0)
    return fact


def _as_relation(fact: Fact, problem: Problem, scope: Scope) -> str:
    parts = expanded(fact.term, scope)
    left, right = [tidied(signed(total(p for p in parts if side * p.scale > 0), side), problem) for side in (1, -1)]
    op = ">" if fact.strict else ">="
    return show(Relation(left, op, right) if left.variables else Relation(right, op.replace(">", "<"), left))
