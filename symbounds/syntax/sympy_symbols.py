"""SymPy symbols as variables: their names, and their assumptions as hypotheses."""

import re
from typing import Any

import sympy

from symbounds.errors import InputError
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import ZERO, Term, call

_IN_WORDS = str.maketrans({"+": " plus ", "-": " minus ", "*": " star "})
# The first that a symbol has is its sign.
_SIGNS = {
    "zero": "=",
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}
_KINDS = ("integer", "noninteger", "even", "odd")


def spelt(symbol: Any) -> str:
    r"""The symbol's name without its LaTeX: `\alpha` is `alpha`, and `x_{i+1}` is `x_i_plus_1`."""
    name = symbol.name
    if re.search(r"[\\{^]", name):
        words = re.findall(r"[^\W_]+|'+$", name.replace("^", " sup ").translate(_IN_WORDS))
        return "_".join(words).replace("sup_star", "star").replace("_'", "'")
    return name


def assumptions(symbol: Any, value: Term) -> tuple[list[Relation], bool]:
    """What the symbol declares of `value`, and whether that is an integer. Nothing declared is dropped."""
    real = _as_real(symbol)
    carried = [sign for sign in _SIGNS if real.get(sign)][:1]
    given = [Relation(value, _SIGNS[sign], ZERO) for sign in carried]
    carried += [kind for kind in _KINDS if real.get(kind)]
    implied = sympy.Symbol("x", real=True, **dict.fromkeys(carried, True)).assumptions0
    if lost := [f"{key}={held}" for key, held in sorted(real.items()) if implied.get(key) != held]:
        raise _unsayable(symbol, max(lost, key=lambda text: text.endswith("True")))
    if real.get("even") or real.get("odd"):
        given.append(whole((value if real["even"] else value + 1) / 2))
    if real.get("noninteger"):
        given.append(whole(value)._replace(op="<"))
    return given, bool(real.get("integer"))


def whole(value: Term) -> Relation:
    return Relation(call("floor", value), "=", value)


def _as_real(symbol: Any) -> dict[str, bool]:
    """All that follows from the symbol's assumptions, given that every variable is real."""
    declared = symbol.assumptions0
    if declared.get("real") is False or declared.get("complex") and not declared.get("real"):
        raise _unsayable(symbol, "a value that is not real")
    return sympy.Symbol("x", **{**declared, "real": True}).assumptions0


def _unsayable(symbol: Any, assumption: str) -> InputError:
    return InputError(
        f"The SymPy symbol '{symbol.name}' assumes {assumption}, which the formula language cannot say. "
        "Use a symbol that declares only its sign, or that it is an integer, even or odd."
    )
