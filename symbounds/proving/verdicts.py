"""The answer to a claim."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from symbounds.display import Displayed
from symbounds.kernel.statements import Relation, Statement
from symbounds.kernel.terms import Term
from symbounds.proving.certificates import Certificate
from symbounds.proving.counterexamples import Description
from symbounds.proving.orders import Order
from symbounds.syntax import show


@dataclass(frozen=True, kw_only=True)
class Verdict(Displayed):
    """What `prove` or `verify` found. It is neither true nor false: compare its `status`.

    Attributes:
        status: "proved", "refuted" or "unknown"; or, from `verify`, "rejected".
        statement: The claim as it was read, with its definitions written out.
        reason: The outcome in a sentence.
        witness: If refuted, the counterexample as text: the exact value of each variable, and of each
            function where it is read, as in {"T": "2", "g(1)": "1", "g(2)": "0"}.
            For A <~ B, each value is a formula in `parameter`, which takes every value from `start` on.
        constant: If A <~ B is proved, the constant in `statement`.
        sides: If refuted, the values of the left and right sides there.
        assumes: The names of the cited claims that the proof rests on.
        notes: Warnings, such as of hypotheses that contradict each other.
        seconds: How long it took.
        certificate: What the kernel accepted, if proved or refuted.

    >>> verdict = sb.prove("n^2 <= 2^n", given="n >= 0", integers="n")
    >>> verdict.status, verdict.witness, verdict.sides
    ('refuted', {'n': '3'}, ('9', '8'))
    """

    status: str
    statement: str
    reason: str
    witness: dict[str, str] | None = None
    sides: tuple[str, str] | None = None
    constant: str | None = None
    parameter: str | None = None
    start: str | None = None
    assumes: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    seconds: float = field(default=0.0, compare=False)
    certificate: Certificate | None = field(default=None, repr=False, compare=False)
    _statement: Statement | None = field(default=None, repr=False)
    _point: Mapping[str, Term] | None = field(default=None, repr=False)
    _model: Description | None = field(default=None, repr=False, compare=False)
    _failed: Relation | None = field(default=None, repr=False)
    _order: Order | None = field(default=None, repr=False)

    def __bool__(self) -> bool:
        raise TypeError("A verdict is proved, refuted or unknown, not true or false: compare its .status.")

    @property
    def _assumed(self) -> dict[str, Statement]:
        return dict(self.certificate._evidence.assumptions) if self.certificate is not None else {}

    def explain(self) -> str:
        """The argument in a few lines."""
        from symbounds.proving.explaining import explanation

        if self.status == "proved" and self.certificate is not None:
            return explanation(self.certificate._evidence)
        fixed = self._model.fixed if self._model else self.witness or {}
        place = ", ".join(f"{name} = {value}" for name, value in fixed.items())
        lines = [f"Take {place}."] if place else []
        if table := self._model and self._model.distribution:
            lines += [f"Take {table.caption}:", *[f"  {line}" for line in table.lines()]]
        lines.append(self.reason)
        if self.parameter and self.certificate is not None:
            evidence = self.certificate._evidence
            lines += [f"Claim: {show(evidence.statement)}.", explanation(evidence)]
        if self.sides:
            lines.append(f"The left side is {self.sides[0]}, and the right side is {self.sides[1]}.")
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        """The object that `symbounds check --json` prints."""
        order = {"constant": self.constant, "parameter": self.parameter, "from": self.start}
        return {
            "status": self.status,
            "statement": self.statement,
            "reason": self.reason,
            "witness": self.witness,
            "sides": self.sides and list(self.sides),
            **(order if self._order else {}),
            "assumes": list(self.assumes),
            "notes": list(self.notes),
            "seconds": round(self.seconds, 6),
        }
