"""What can be claimed, and the facts that a claim comes down to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from symbounds.kernel.signatures import COMPARISONS, CONDITIONS
from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.terms import ORIGIN, ZERO, Term, call, substitute

RELATIONS = COMPARISONS


class Fact(NamedTuple):
    """`term` is defined, and is > 0 if `strict`, otherwise >= 0."""

    term: Term
    strict: bool = False

    def at(self, values: Mapping[str, Term]) -> Fact:
        return Fact(substitute(self.term, values), self.strict)

    def opposite(self) -> Fact:
        """What holds instead, wherever the term is defined and this fact is false."""
        return Fact(-self.term, not self.strict)


class Sequent(NamedTuple):
    """For all values of the variables, the premises imply the goal."""

    premises: tuple[Fact, ...]
    integers: frozenset[str]
    goal: Fact


class Relation(NamedTuple):
    left: Term
    op: str
    right: Term

    def facts(self) -> tuple[Fact, ...]:
        """Facts that all hold exactly where the relation is defined and true."""
        if self.left.sort == VECTOR:
            return (_vector_fact(self),)
        above, below = _difference(self.left, self.right), _difference(self.right, self.left)
        return {
            ">": (Fact(above, True),),
            ">=": (Fact(above),),
            "<": (Fact(below, True),),
            "<=": (Fact(below),),
            "=": (Fact(above), Fact(below)),
            "!=": (Fact(call("abs", above), True),),
        }[self.op]


def _vector_fact(relation: Relation) -> Fact:
    call(relation.op, relation.left, relation.right)  # raises IllSorted unless this is = or != of two vectors
    gap = relation.left if relation.right is ORIGIN else relation.left - relation.right
    return Fact(-call("dot", gap, gap)) if relation.op == "=" else Fact(call("dot", gap, gap), True)


def as_condition(relation: Relation) -> Term:
    """The term that is 1 where the relation is true. It undoes `asserted`."""
    is_asserted = relation.left.op in CONDITIONS and (relation.op, relation.right) == (">", ZERO)
    return relation.left if is_asserted else call(relation.op, relation.left, relation.right)


def asserted(condition: Term) -> tuple[Relation, ...]:
    """Relations that all hold exactly where the condition is defined and true."""
    if condition.op == "and":
        return asserted(condition.args[0]) + asserted(condition.args[1])
    if condition.op in RELATIONS:
        return (Relation(condition.args[0], condition.op, condition.args[1]),)
    return (Relation(condition, ">", ZERO),)


def facts_of(condition: Term) -> tuple[Fact, ...]:
    return tuple([fact for relation in asserted(condition) for fact in relation.facts()])


def sides(relations: Iterable[Relation]) -> tuple[Term, ...]:
    return tuple(side for relation in relations for side in (relation.left, relation.right))


def _difference(left: Term, right: Term) -> Term:
    return left if right is ZERO else left - right


@dataclass(frozen=True)
class Statement:
    """Wherever each of `given` is defined and true, each of `conclusions` is defined and true.

    Variables are real, or integer if named in `integers`. A chain is its links in order.
    Unknown functions are total and Borel measurable, and obey `laws`, which are statements with variables of
    their own. Vectors lie in one separable Hilbert space, and outcomes in one probability space.
    """

    conclusions: tuple[Relation, ...]
    given: tuple[Relation, ...] = ()
    integers: frozenset[str] = frozenset()
    laws: tuple[Statement, ...] = ()

    @property
    def variables(self) -> frozenset[str]:
        relations = self.conclusions + self.given
        return frozenset().union(*[r.left.variables | r.right.variables for r in relations])

    def premises(self) -> list[Fact]:
        return [fact for relation in self.given for fact in relation.facts()]

    def goals(self) -> list[Fact]:
        return [fact for relation in self.conclusions for fact in relation.facts()]

    def sequents(self) -> list[Sequent]:
        return [Sequent(tuple(self.premises()), self.integers, goal) for goal in self.goals()]
