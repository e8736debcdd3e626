"""Which side a threshold should lie on, and why there may be none."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from itertools import combinations, islice

from flint import arb

from symbounds.deriving.inversion.certifying import meeting
from symbounds.deriving.inversion.products import expanded, factored, total
from symbounds.deriving.inversion.scope import Scope
from symbounds.deriving.obligations import proved
from symbounds.deriving.problem import Problem
from symbounds.deriving.tidying import length, tidied
from symbounds.errors import InputError
from symbounds.kernel.limits import seconds_left
from symbounds.kernel.statements import Fact, Relation
from symbounds.kernel.terms import call, num, substitute
from symbounds.search.forms import signed
from symbounds.search.prove.prover import DEAD_ENDS
from symbounds.syntax import show

_FAR, _CLOSE = (
    num(10) ** 200,
    num(10) ** -25,
)  # how far out an infinite end is tried, and how near a finite one
_SHARE_OF_TIME = 0.3  # for proving that the variable makes no difference
_MAX_SUSPECTS = 6


def _near_ends(goal: Fact, scope: Scope) -> list[list[arb]]:
    """The goal at each ordinary sample, with the variable moved near its lower end, and its upper one."""
    lows, highs = [[end for end, above in scope.ends if above == side] for side in (1, -1)]
    low = reduce(partial(call, "max"), lows) if lows else None
    high = reduce(partial(call, "min"), highs) if highs else None
    step = _CLOSE * (high - low) if low and high else _CLOSE
    places = low + step if low else -_FAR, high - step if high else _FAR
    return [scope.values(substitute(goal.term, {scope.name: place}))[: scope.typical] for place in places]


def likely_sides(goal: Fact, scope: Scope) -> tuple[int, ...]:
    """Towards the end of the range that meets the target. If both do, an infinite end comes first."""
    pairs = list(zip(*_near_ends(goal, scope)))
    votes = sum((low < 0 < high) - (high < 0 < low) for low, high in pairs)
    first = 1 if votes > 0 or not votes and all(above > 0 for _, above in scope.ends) else -1
    return (first,) if votes else (first, -first)


def share_with_room(condition: Relation, scope: Scope) -> float:
    """Of the ordinary samples, those at which the variable can meet the condition and stay in its range."""
    _, op, threshold = condition
    if scope.name in scope.integers:
        threshold = call("ceil" if op == ">=" else "floor", threshold)
    moved = {scope.name: call("max" if op == ">=" else "min", scope.x, threshold)}
    facts = [fact.at(moved) for fact in scope.facts if scope.moves(fact.term)]
    rows = list(zip(*[scope.values(fact.term)[: scope.typical] for fact in facts]))
    inside = [not any(v < 0 or fact.strict and v <= 0 for v, fact in zip(row, facts)) for row in rows]
    return sum(inside) / len(inside) if inside else 1.0


def refuse_if_settled(problem: Problem, goal: Fact, scope: Scope) -> None:
    """Raise InputError if it is proved that no value meets the target, or that all do."""
    if problem.bounds:  # what is true of a larger formula may be false of the bound
        return
    formula, _, target = meeting(problem)
    for fact, op, complaint, verb in (
        (goal.opposite(), ">", "The target cannot be reached", "exceeds"),
        (goal, "<=", "There is no threshold to find", "is at most"),
    ):
        claim = problem.claim(Relation(formula, op, target))
        if scope.holds(fact) and proved(claim, _SHARE_OF_TIME * seconds_left()) is not None:
            where = f"for every {scope.name} that the hypotheses allow"
            raise InputError(f"{complaint}: {show(formula)} {verb} {show(target)} {where}.")


def what_would_help(
    problem: Problem, goal: Fact, scope: Scope, missing: Iterable[Fact], solves: Callable[[Scope], bool]
) -> str:
    """A sentence on the hypotheses with which the search succeeds, or on the shape of the formula."""
    suspects = dict.fromkeys(_essence(fact, scope) for fact in missing if fact not in scope.refused)
    ranked = sorted(
        [fact for fact in suspects if scope.assuming(fact).rows], key=lambda fact: length(fact.term)
    )
    for count in (1, 2):
        for facts in islice(combinations(ranked[:_MAX_SUSPECTS], count), _MAX_SUSPECTS):
            narrower = reduce(Scope.assuming, facts, scope)
            narrower = replace(narrower, outermost=None, _narrower={})
            if narrower.rows and solves(narrower):
                texts = " and ".join(_as_relation(fact, problem, scope) for fact in facts)
                return f" The {'hypothesis' if count == 1 else 'hypotheses'} {texts} may help."
    if all(values and all(value < 0 for value in values) for values in _near_ends(goal, scope)):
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
        if len(unsigned) == 1 and (unsigned[0][1].p % 2 or product.scale > 0):
            base, side = unsigned[0][0], 1 if product.scale > 0 else -1
            inner = base.args[0] - 1 if base.op == "ln" else base
            return Fact(signed(inner, side), fact.strict or unsigned[0][1] < 0)
    return fact


def _as_relation(fact: Fact, problem: Problem, scope: Scope) -> str:
    parts = expanded(fact.term, scope)
    left, right = [
        tidied(signed(total(p for p in parts if side * p.scale > 0), side), problem) for side in (1, -1)
    ]
    op = ">" if fact.strict else ">="
    return show(Relation(left, op, right) if left.variables else Relation(right, op.replace(">", "<"), left))
