"""Claims of the form A <~ B, and the ordinary statements that prove or refute them.

A <~ B says that some constant K >= 0 has abs(A) <= K*B wherever the hypotheses hold. K may depend on the
fixed variables alone. The kernel knows nothing of this: it proves a statement that `settling` makes.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from symbounds.errors import InputError, suggestion
from symbounds.kernel.context import Context
from symbounds.kernel.evidence import Evidence
from symbounds.kernel.rules import require
from symbounds.kernel.sorts import REAL, sort_of_name
from symbounds.kernel.statements import Fact, Relation, Statement, sides
from symbounds.kernel.terms import ZERO, Term, call, substitute, subterms, var
from symbounds.syntax import as_name, show
from symbounds.syntax.declarations import completed
from symbounds.syntax.tokens import ORDERS


class Path(NamedTuple):
    """A value for each variable, as a formula in a parameter that runs from `start` to oo."""

    parameter: str
    start: Term
    values: Mapping[str, Term]


@dataclass(frozen=True)
class Order:
    """`shape` has the hypotheses, and the one conclusion A <= B. It holds the parts, and is not claimed."""

    shape: Statement
    fixed: frozenset[str] = frozenset()

    @staticmethod
    def read(shape: Statement, fixed: Iterable[object], written: str) -> Order:
        if "O" in shape.variables and not any(sign in written for sign in ORDERS):
            raise InputError("O is both a variable and the O(...) of the claim. Write A <~ B, or O*(...).")
        shape = completed(shape)
        if shape.conclusions[0].op != "<=":  # it has become a claim about every outcome
            raise InputError("The sides of <~ are numbers. Of a random variable, take E[...] or P(...).")
        names = frozenset(map(as_name, fixed))
        for name in sorted(names - shape.variables):
            raise InputError(f"There is no variable '{name}' to fix.{suggestion(name, shape.variables)}")
        return Order(shape, names)

    @property
    def left(self) -> Term:
        return self.shape.conclusions[0].left

    @property
    def right(self) -> Term:
        return self.shape.conclusions[0].right

    @property
    def has_unknowns(self) -> bool:
        """Whether it speaks of functions, vectors or random variables, to which a path gives no values."""
        terms = subterms(*sides(self.shape.conclusions + self.shape.given))
        return bool(self.shape.laws) or any(
            t.op == "entry" or t.op == "var" and sort_of_name(t.data) != REAL for t in terms
        )

    def __str__(self) -> str:
        conditions = show(self.shape).removeprefix(show(Statement(self.shape.conclusions)))
        fixed = f", with {', '.join(sorted(self.fixed))} fixed" if self.fixed else ""
        return f"{show(self.left)} <~ {show(self.right)}{conditions}{fixed}"

    def settling(self, answer: Term | Path) -> Statement:
        """The statement that proves the claim with this constant, or that refutes it along this path."""
        if isinstance(answer, Term):
            require(answer.variables <= self.fixed, "the constant depends on a variable that is not fixed")
            require(not any(part.op == "entry" for part in subterms(answer)), "the constant is no number")
            require(
                Context(self.shape.integers, self.shape.premises()).has_sign(Fact(answer)),
                "the constant may be negative",
            )
            return replace(
                self.shape, conclusions=(Relation(call("abs", self.left), "<=", answer * self.right),)
            )
        parameter, start, values = answer
        beyond = Relation(var(parameter), ">=", start)
        require(start.op == "num" and start.data > 0, "the path does not start at a positive number")
        require(
            not self.has_unknowns and values.keys() == self.shape.variables, "the path leaves a name open"
        )
        context = Context((), beyond.facts())
        for name, value in values.items():
            require(
                value.variables <= ({parameter} if name not in self.fixed else set()),
                f"{name} may not move so",
            )
            require(
                value.sort == REAL
                and not any(part.op == "entry" for part in subterms(value))
                and context.defines(value),
                f"{name} is not shown to have a value",
            )
            require(name not in self.shape.integers or context.is_integer(value), f"{name} is not an integer")
        given = [Relation(substitute(a, values), op, substitute(b, values)) for a, op, b in self.shape.given]
        left, right = substitute(self.left, values), substitute(self.right, values)
        return Statement((*given, Relation(call("abs", left), ">", var(parameter) * right)), (beyond,))


class Settled(NamedTuple):
    """What a certificate says that its statement settles. It is believed only once `settling` agrees."""

    order: Order
    answer: Term | Path

    def packed(self) -> Evidence:
        """In a form that the certificates' encoding can write. It is never given to the kernel."""
        shape, answer = self.order.shape, self.answer
        fixed = [Relation(var(name), "=", var(name)) for name in sorted(self.order.fixed)]
        if isinstance(answer, Term):
            return Evidence(
                replace(shape, conclusions=(*shape.conclusions, Relation(answer, "=", ZERO), *fixed))
            )
        beyond = Relation(var(answer.parameter), ">=", answer.start)
        return Evidence(
            replace(shape, conclusions=(*shape.conclusions, beyond, *fixed)),
            witness=tuple(sorted(answer.values.items())),
        )

    @staticmethod
    def unpacked(evidence: Evidence) -> Settled:
        require(len(evidence.statement.conclusions) >= 2, "the order claim is incomplete")
        claim, (first, _, start), *fixed = evidence.statement.conclusions
        names = [link.left for link in fixed] + [first] * (evidence.witness is not None)
        require(claim.op == "<=" and all(name.op == "var" for name in names), "the order claim is malformed")
        order = Order(
            replace(evidence.statement, conclusions=(claim,)), frozenset([link.left.data for link in fixed])
        )
        return Settled(
            order, first if evidence.witness is None else Path(first.data, start, dict(evidence.witness))
        )
