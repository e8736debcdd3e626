"""Which changed constants something proves, and which are assumptions."""

from collections.abc import Mapping

from symbounds.bounds.environment import Point, read
from symbounds.bounds.evaluation import rounded_up
from symbounds.bounds.rules import rules_of
from symbounds.bounds.theorem import Constant, Ground, Theorem
from symbounds.kernel.limits import Undecided
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import Term
from symbounds.syntax import show


def judge_constants(theorem: Theorem, values: Mapping[str, Term]) -> tuple[list[str], list[Ground]]:
    """A sentence for each change that nothing proves, and the grounds of the other changes."""
    printed = Point(rules_of(theorem))
    assumes: list[str] = []
    grounds: list[Ground] = []
    for constant in theorem.constants:
        value = values.get(constant.name)
        if value is None or _certainly(printed, Relation(value, "=", read(constant.symbol))):
            continue
        if constant.least is not None and _certainly(printed, Relation(value, ">=", read(constant.least))):
            grounds += constant.grounds
        else:
            assumes.append(f"{constant.name} = {show(value)} is an assumption: {_known(constant, printed)}.")
    return assumes, grounds


def _certainly(point: Point, relation: Relation) -> bool:
    try:
        return point.holds(relation)
    except Undecided:
        return False


def _known(constant: Constant, printed: Point) -> str:
    if constant.least is None:
        return f"this result is known only with {show(printed.exact(constant.symbol))}"
    return f"this constant is established only from {rounded_up(printed.enclose(constant.least, 12))} upward"
