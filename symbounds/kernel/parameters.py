"""A constant of a statement, set to one value. The verdict `sharp` rests on these."""

from symbounds.kernel.limits import Undecided
from symbounds.kernel.points import Undefined, holds
from symbounds.kernel.statements import Relation, Statement
from symbounds.kernel.terms import Term, substitute


def with_value(relation: Relation, name: str, value: Term) -> Relation:
    return Relation(
        substitute(relation.left, {name: value}), relation.op, substitute(relation.right, {name: value})
    )


def limits_of(statement: Statement, constant: str) -> tuple[Relation, ...]:
    """The hypotheses on the constant alone."""
    return tuple([r for r in statement.given if r.left.variables | r.right.variables == {constant}])


def is_allowed(statement: Statement, constant: str, value: Term) -> bool:
    """Whether the value certainly meets the hypotheses on the constant alone."""
    if constant in statement.integers and (value.op != "num" or value.data.q != 1):
        return False
    try:
        return all(holds(limit, {constant: value}) for limit in limits_of(statement, constant))
    except (Undecided, Undefined):
        return False
