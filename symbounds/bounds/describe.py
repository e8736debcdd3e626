"""A theorem as text and LaTeX, with its constants at their printed values."""

from typing import Any

from symbounds.bounds.environment import Point, read
from symbounds.bounds.evaluation import rounded_up
from symbounds.bounds.rules import hypotheses_of, rules_of
from symbounds.bounds.theorem import Constant, Expr, Hypothesis, Input, Search, Theorem
from symbounds.kernel.terms import Term, substitute, var
from symbounds.syntax import latex, show


def describe(theorem: Theorem) -> dict[str, Any]:
    point = Point(rules_of(theorem))
    # A constant that is no decimal, such as B2's C, reads better by its name.
    values = {constant.name: point.exact(constant.name) for constant in theorem.constants}
    decimals = {name: value for name, value in values.items() if value.op == "num"}

    def written(step: Expr | Search) -> dict[str, str]:
        if isinstance(step, Search):
            return {"formula": step.text, "latex": step.latex}
        term = substitute(read(step), decimals)
        return {"formula": show(term), "latex": latex(term)}

    steps = dict(theorem.steps)
    formula: Term = read(theorem.formula)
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
                "hypotheses": [_stated(h) for h in case.hypotheses],
            }
            for case in theorem.cases
        ],
        "hypotheses": [_stated(h) for h in hypotheses_of(theorem) if h.statement not in positive],
        "setting": theorem.setting,
        "arguments": [_argument(item) for item in (*theorem.inputs, *theorem.parameters)],
        "constants": [_constant(constant, point) for constant in theorem.constants],
        "rests_on": [str(ground) for ground in theorem.rests_on],
    }


def _stated(hypothesis: Hypothesis) -> str:
    return hypothesis.name or hypothesis.statement


def _argument(item: Input) -> dict[str, Any]:
    default = item.default
    return {
        "name": item.name,
        "meaning": item.meaning,
        "kind": item.kind,
        "required": item.required,
        "default": None
        if default is None
        else default.text
        if isinstance(default, Search)
        else show(read(default)),
    }


def _constant(constant: Constant, point: Point) -> dict[str, Any]:
    return {
        "name": constant.name,
        "meaning": constant.meaning,
        "value": show(point.exact(constant.name)),
        "proved_from": None if constant.least is None else rounded_up(point.enclose(constant.least, 12)),
    }
