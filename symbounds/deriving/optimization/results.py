"""The result of `optimize`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from symbounds.deriving.results import Derivation
from symbounds.kernel.terms import Term
from symbounds.numeric import Enclosure
from symbounds.syntax import to_sympy


@dataclass(frozen=True, kw_only=True)
class Optimum(Derivation):
    """What `optimize` found. With `maximize`, read "above" for "below", and `value*factor`.

    Attributes:
        status: "achieved" if `at` meets the hypotheses, and the formula there is not above `value`.
            "optimal" if also the formula is never below `value`, and "near-optimal" if it is never below
            `value/factor`. "infimum" if it comes as near to `value` as one likes, and stays above it.
            Otherwise "unknown".
        at: Each chosen variable's formula, as text. None for an infimum.
        value: A formula, as text. `expr` has it in SymPy, and `latex` in LaTeX.
        factor: A number, as text: "1" for an optimum or an infimum, and None if only achieved.
        enclosure: If `value` has no variables, what holds the optimum; or `value`, if only achieved.
        reason: The outcome in a sentence.
        seconds: How long it took.
        verdict: The kernel's verdict on one statement that says all of this.

    >>> best = sb.optimize("x + 4/x", "x", given="0 < x <= 1")
    >>> best.status, best.at, best.value, best.expr
    ('optimal', {'x': '1'}, '5', 5)
    """

    at: dict[str, str] | None = None
    value: str | None = None
    factor: str | None = None
    enclosure: Enclosure | None = None
    _point: dict[str, Term] = field(default_factory=dict, repr=False, compare=False)

    @property
    def at_expr(self) -> dict[str, Any]:
        """`at` in SymPy."""
        return {name: to_sympy(term, self._problem.symbols) for name, term in self._point.items()}

    def _found(self) -> dict[str, Any]:
        enclosure = None if self.enclosure is None else self.enclosure.to_json()
        return {"at": self.at, "value": self.value, "enclosure": enclosure, "factor": self.factor}
