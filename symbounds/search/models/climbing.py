"""Moving a counterexample's numbers in exact arithmetic, where floats no longer tell two sides apart."""

from collections.abc import Iterator
from contextlib import suppress

from flint import arb, fmpq

from symbounds.kernel.limits import Undecided, precision
from symbounds.kernel.points import Undefined, exact_value
from symbounds.kernel.statements import Statement
from symbounds.kernel.terms import Term, num, substitute
from symbounds.search.samples import Samples

Values = dict[str, fmpq]

_BITS = 400
_FACTORS = [fmpq(q) for q in ("1/10", 10, "1/2", 2, "9/10", "11/10", "99/100", "101/100")]
_SIMPLE = [fmpq(q) for q in (0, 1, "1/2")]


def neighbours(values: Values, free: list[str], solved: dict[str, Term]) -> Iterator[Values]:
    """Points with one unknown moved. Those that were equal to a value that moves may follow it."""
    for name in free:
        for value in [*[values[name] * factor for factor in _FACTORS], *_SIMPLE, *values.values()]:
            if value != values[name] and (moved := _completed({**values, name: value}, solved)):
                yield moved
                changes = [(values[other], moved[other]) for other in moved if moved[other] != values[other]]
                following = {other: new for other in free for old, new in changes if values[other] == old}
                if len(following) > 1 and (
                    together := _completed({**moved, **following, name: value}, solved)
                ):
                    yield together


def _completed(values: Values, solved: dict[str, Term]) -> Values | None:
    """With the unknowns that equations determine, if they are rational."""
    with suppress(Undefined, Undecided):
        for name, root in reversed(solved.items()):
            exact = exact_value(substitute(root, {other: num(values[other]) for other in root.variables}))
            if exact is None:
                return None
            values[name] = exact
        return values
    return None


def failing(statement: Statement, points: list[Values]) -> list[Values]:
    """The points at which the hypotheses seem to hold and a conclusion clearly does not."""
    with precision(_BITS):
        table = Samples([{name: arb(value) for name, value in point.items()} for point in points], _BITS)
    goals = [table.values(goal.term) for goal in statement.goals()]
    needs = [(table.values(fact.term), fact.strict) for fact in statement.premises()]
    return [
        point
        for row, point in enumerate(points)
        if any(column[row] < 0 for column in goals)
        and all(
            column[row] > 0 if strict else column[row].is_finite() and not column[row] < 0
            for column, strict in needs
        )
    ]
