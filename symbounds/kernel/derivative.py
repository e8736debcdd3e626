"""Derivatives of terms, by the chain rule."""

from symbounds.kernel.functions.row import exp, ln
from symbounds.kernel.functions.table import FUNCTIONS
from symbounds.kernel.limits import Undecided
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, add, mul, num


def derivative(term: Term, name: str) -> tuple[Term, list[Fact]]:
    """The derivative in one variable, and the facts that make `term` continuous where it is defined.

    Nothing is cancelled, so inside its domain the term is differentiable wherever the result is defined.
    """
    conditions: list[Fact] = []
    done: dict[Term, Term] = {}

    def slope(node: Term) -> Term:
        if name not in node.variables:
            return ZERO
        if node not in done:
            done[node] = ONE if node.op == "var" else compound(node.op, node.args)
        return done[node]

    def compound(op: str, args: tuple[Term, ...]) -> Term:
        row, moving = FUNCTIONS[op], [i for i, arg in enumerate(args) if name in arg.variables]
        if op == "add":
            return add(*[slope(args[i]) for i in moving])
        if op == "mul":
            return add(*[mul(*args[:i], slope(args[i]), *args[i + 1 :]) for i in moving])
        if op == "pow":
            base, exponent = args
            if moving == [0]:
                lowered = num(exponent.data - 1) if exponent.op == "num" else exponent - 1
                return mul(exponent, base**lowered, slope(base))
            conditions.append(Fact(base, True))  # 0^x jumps at 0
            return slope(exp(exponent * ln(base)))
        if row.meaning:
            return slope(row.meaning(*args))
        partials, parts = row.derivative(*args) if row.derivative else [None] * len(args), []
        for i in moving:
            if (partial := partials[i]) is None:
                raise Undecided(f"{op} has no derivative")
            parts.append(partial * slope(args[i]))
        return add(*parts)

    return slope(term), conditions
