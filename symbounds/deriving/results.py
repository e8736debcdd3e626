"""What the results of `optimize`, `invert` and `rate` have in common."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from symbounds.deriving.problem import Problem
from symbounds.display import Displayed
from symbounds.kernel.terms import Term
from symbounds.proving.certificates import Certificate
from symbounds.proving.verdicts import Verdict
from symbounds.syntax import latex, show, to_sympy


@dataclass(frozen=True, kw_only=True)
class Derivation(Displayed):
    """A formula, with the kernel's verdict on all that is said of it."""

    status: str
    reason: str
    seconds: float = field(default=0.0, compare=False)
    verdict: Verdict | None = field(default=None, repr=False, compare=False)
    _problem: Problem = field(repr=False, compare=False)
    _term: Term | None = field(default=None, repr=False, compare=False)  # what `expr` and `latex` give

    def __bool__(self) -> bool:
        raise TypeError("A derivation is not true or false: compare its .status.")

    @property
    def expr(self) -> Any:
        """The derived formula in SymPy, in your own symbols if you passed any. None if there is none."""
        return None if self._term is None else to_sympy(self._term, self._problem.symbols)

    @property
    def latex(self) -> str | None:
        """The derived formula in LaTeX."""
        return None if self._term is None else latex(self._term)

    @property
    def certificate(self) -> Certificate | None:
        """The proof of `verdict.statement`, for `verify`."""
        return None if self.verdict is None else self.verdict.certificate

    def explain(self) -> str:
        """What was proved, and the argument in a few lines."""
        if self.verdict is None:
            return self.reason
        return f"Claim: {self.verdict.statement}.\n{self.verdict.explain()}"

    def to_json(self) -> dict[str, Any]:
        """The object that the command prints with `--json`."""
        return {
            "status": self.status,
            "formula": show(self._problem.formula),
            **self._found(),
            "statement": None if self.verdict is None else self.verdict.statement,
            "reason": self.reason,
            "seconds": round(self.seconds, 6),
        }

    def _answer(self) -> dict[str, Any]:
        """The status and the formulas, which are the same whether it was found or replayed."""
        return {"status": self.status} | {
            key: text for key, text in self._found().items() if key != "enclosure"
        }

    def _found(self) -> dict[str, Any]:
        """The keys that are this kind of result's own."""
        raise NotImplementedError


def advice_on_signs(problem: Problem) -> str:
    """A sentence to append to the reason for an unknown; empty if no sign seems to be missing."""
    if not problem.unsigned:
        return ""
    *others, last = [f"{name} > 0" for name in problem.unsigned]
    hypotheses = f"hypotheses {', '.join(others)} and {last}" if others else f"hypothesis {last}"
    return f" No sign is given for {', '.join(problem.unsigned)}: the {hypotheses} may help."
