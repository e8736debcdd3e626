"""A theorem as text, LaTeX and SymPy, with its constants at their printed values."""

from collections.abc import Iterable
from typing import Any

from symbounds.bounds.environment import Computed, Environment, Expr, read
from symbounds.bounds.evaluate import proved_from
from symbounds.bounds.instance import definitions_of, hypotheses_of
from symbounds.bounds.theorem import Constant, Input, Theorem
from symbounds.kernel.terms import Term, substitute, var
from symbounds.syntax import latex, show


def describe(theorem: Theorem) -> dict[str, Any]:
    env = Environment(definitions_of(theorem))
    # A constant that is no decimal, such as sqrt(2), reads better by its name.
    values = {constant.name: env.exact(constant.name) for constant in theorem.constants}
    decimals = {name: value for name, value in values.items() if value.op == "num"}

    def written(step: Expr | Computed) -> dict[str, str]:
        if isinstance(step, Computed):
            return {"formula": step.text, "latex": step.latex}
        term = substitute(read(step), decimals)
        return {"formula": show(term), "latex": latex(term)}

    steps = dict(theorem.steps)
    formula: Term = read(theorem.formula)
    # A formula that is only the name of a step is shown as that step.
    main = written(steps.pop(formula.data) if formula.op == "var" and formula.data in steps else formula)
    where = [{"name": name, "symbol": latex(var(name)), **written(step)} for name, step in steps.items()]
    positive = {f"{constant.name} > 0" for constant in theorem.constants}
    return {
        "name": theorem.name,
        "source": theorem.source,
        "gives": theorem.gives,
        "inputs": list(theorem.input_names),
        **main,
        "where": where,
        "cases": [
            {
                "when": case.condition,
                **written(case.formula),
                "hypotheses": [h.label for h in case.hypotheses],
            }
            for case in theorem.cases
        ],
        "hypotheses": [h.label for h in hypotheses_of(theorem) if h.statement not in positive],
        "setting": theorem.setting,
        "arguments": [_argument(item) for item in theorem.arguments],
        "constants": [_constant(constant, env) for constant in theorem.constants],
        "rests_on": [str(ground) for ground in theorem.rests_on],
    }


def _argument(item: Input) -> dict[str, Any]:
    default = item.default
    if default is not None:
        default = default.text if isinstance(default, Computed) else show(read(default))
    return {
        "name": item.name,
        "meaning": item.meaning,
        "kind": item.kind,
        "required": item.required,
        "default": default,
    }


def _constant(constant: Constant, env: Environment) -> dict[str, Any]:
    return {
        "name": constant.name,
        "meaning": constant.meaning,
        "value": show(env.exact(constant.name)),
        "proved_from": None if constant.least is None else proved_from(constant, env),
    }


def written_out(expr: Expr, theorem: Theorem) -> Expr:
    """`expr` with `where` substituted. What is computed stays a symbol, unless SymPy can state it."""
    for symbol, step in theorem.where.items():
        replacement = step.expr if isinstance(step, Computed) else step
        if replacement is not None:
            expr = expr.subs(symbol, replacement)
    return expr


def printed(expr: Expr, constants: Iterable[Constant]) -> Expr:
    """A plain SymPy expression, with each constant at its default and log2 written out."""
    from sympy import Function, log

    for constant in reversed(list(constants)):
        expr = expr.subs(constant.symbol, constant.default)
    return expr.replace(Function("log2"), lambda x: log(x) / log(2))
