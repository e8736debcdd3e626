"""What a theorem is made of: inputs, constants, hypotheses, a formula, and what it rests on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from symbounds.bounds.descending import Quantity
from symbounds.bounds.environment import Computed, Environment, Expr
from symbounds.kernel.limits import cached_property
from symbounds.kernel.statements import Relation, Statement
from symbounds.numeric.enclosure import Rounding
from symbounds.syntax import as_relations


class Ground(NamedTuple):
    """What a result rests on: a claim of a ledger, a cited theorem, or an argument of this project."""

    kind: Literal["ledger", "cited", "own"]
    name: str

    def __str__(self) -> str:
        return {
            "ledger": f"ledger claim {self.name}",
            "cited": f"{self.name} (cited, not checked)",
            "own": f"{self.name} (this project's own argument, not peer-reviewed)",
        }[self.kind]


def ledger(paper: str, ids: str) -> tuple[Ground, ...]:
    """Claims of one ledger, by their ids separated by spaces."""
    return tuple(Ground("ledger", f"{paper}/{claim}") for claim in ids.split())


def cited(*names: str) -> tuple[Ground, ...]:
    return tuple(Ground("cited", name) for name in names)


@dataclass(frozen=True, eq=False)
class Input:
    """A value that the user gives."""

    symbol: Expr
    meaning: str
    kind: Literal["real", "integer", "list"] = "real"
    default: Expr | Computed | None = None
    optional: bool = False  # may be left out though it has no default

    @cached_property
    def name(self) -> str:
        return str(self.symbol)

    @property
    def required(self) -> bool:
        return self.default is None and not self.optional


@dataclass(frozen=True, eq=False)
class Constant:
    """A named constant, which a user may change.

    `default` may use the theorem's other constants. The theorem is known to hold from `least` upward,
    on `grounds`; with no `least`, only at the default.
    """

    symbol: Expr
    meaning: str
    default: Expr
    least: Expr | None = None
    grounds: tuple[Ground, ...] = ()
    listed: bool = False  # among the inputs, since the printed theorem names it

    @cached_property
    def name(self) -> str:
        return str(self.symbol)


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """A relation in the formula language, or a condition that `test` checks in code."""

    statement: str
    advice: str = ""  # what to do if it fails
    name: str = ""  # shown in place of the statement
    test: Callable[[Environment], bool] | None = None
    links: tuple[Relation, ...] = ()  # the statement, if it has been read already

    @property
    def label(self) -> str:
        return self.name or self.statement

    @cached_property
    def relations(self) -> tuple[Relation, ...]:
        return () if self.test else self.links or as_relations(self.statement)

    @cached_property
    def names(self) -> list[str]:
        return sorted(Statement(self.relations).variables)


@dataclass(frozen=True, eq=False)
class Case:
    """A formula that replaces the main one when the inputs `given` are given and `when` holds."""

    formula: Expr
    when: str = ""
    given: tuple[str, ...] = ()
    hypotheses: tuple[Hypothesis, ...] = ()

    @property
    def condition(self) -> str:
        given = [f"{name} is given" for name in self.given]
        return " and ".join([self.when, *given] if self.when else given)


class Detail(NamedTuple):
    """A value that is reported beside the bound. One that is a bound itself is rounded to its safe side."""

    symbol: Expr
    rounding: Rounding = "nearest"
    is_count: bool = False  # reported as an int, where it is exact


def count(symbol: Expr, rounding: Rounding = "nearest") -> Detail:
    return Detail(symbol, rounding, is_count=True)


class Spread(NamedTuple):
    """How to range over a list known only by enclosures, where the formula is not monotone in the list.

    The formula depends on the list through `name` alone, whose least and greatest values `ends` finds
    from the environments at the list's lower and upper ends.
    """

    name: str
    ends: Callable[[Environment, Environment], tuple[Quantity, Quantity]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Theorem:
    """An upper bound, `formula`, that is claimed under `hypotheses`.

    Unless `spread` is set, the formula must not decrease as an entry of a list grows.
    """

    name: str
    source: str
    gives: str  # what the value is
    setting: str = ""  # what no check of numbers can see, so that the user must vouch for it
    inputs: tuple[Input, ...]
    parameters: tuple[Input, ...] = ()  # further inputs, which most users leave alone
    constants: tuple[Constant, ...] = ()
    hypotheses: tuple[str | Hypothesis, ...] = ()
    formula: Expr
    # The formula's other symbols, each a formula or computed. Each comes before those that it uses.
    where: Mapping[Expr, Expr] = field(default_factory=dict)
    cases: tuple[Case, ...] = ()  # the first that applies replaces the formula
    details: tuple[Expr | Detail, ...] = ()
    error_bound: bool = False  # so vacuous from 1 upward
    at_most_one: bool = False  # known to be so, which trims the enclosure
    spread: Spread | None = None
    rests_on: tuple[Ground, ...] = ()
    majorant: tuple[Expr, str] | None = None  # a closed form that the bound never exceeds, and why

    @property
    def arguments(self) -> tuple[Input, ...]:
        return (*self.inputs, *self.parameters)

    @property
    def input_names(self) -> tuple[str, ...]:
        return (*[item.name for item in self.inputs], *[c.name for c in self.constants if c.listed])

    @cached_property
    def steps(self) -> dict[str, Expr]:
        """`where`, by name."""
        return {str(symbol): step for symbol, step in self.where.items()}
