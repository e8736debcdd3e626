"""A row of the table of bounds: a catalogue entry with its inputs, and then with its value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from symbounds import progress
from symbounds.catalogue import bound
from symbounds.kernel.terms import Term
from symbounds.numeric import Enclosure
from symbounds.numeric.enclosure import decimal_above
from symbounds.syntax import as_term, show

# What a row bounds: the chance of a wrong class, the expected loss, the chance of leaving the tube, V_gamma.
Kind = Literal["error", "loss", "tube", "dimension"]


@dataclass(frozen=True)
class Candidate:
    """A bound of the catalogue, before it is evaluated."""

    name: str
    inputs: Mapping[str, Any] = field(default_factory=dict)  # all but delta
    obstacle: str = ""  # why it does not apply
    remark: str = ""
    compared: bool = True  # takes a share of delta in `best`
    kind: Kind = "error"
    share: Fraction = Fraction(1)  # what its own union bound leaves of its delta


@dataclass(frozen=True)
class BoundRow:
    """One of the catalogue's bounds for a classifier: a row of `Certification.bounds`.

    Attributes:
        name: The entry of the catalogue.
        status: "ok", "vacuous", "hypothesis-failed" (it does not apply) or "unknown".
        value: An enclosure of the bound, if it applies.
        reason: Why it does not apply or is vacuous, or how its inputs were found.
        inputs: With these, `bound(name).evaluate(**inputs)` gives it again.
        is_error_bound: False for a bound on the V_gamma dimension.

    >>> row = sb.certify([[2], [3], [-2], [-4]], [1, 1, 0, 0]).bounds[1]
    >>> row.name, row.status
    ('improved.margin', 'vacuous')
    """

    name: str
    status: str
    value: Enclosure | None
    reason: str
    inputs: Mapping[str, Any]
    is_error_bound: bool
    _evaluation: Any = None
    _kind: Kind = "error"

    def to_json(self) -> dict[str, Any]:
        """The row as `symbounds certify --json` prints it.

        >>> sb.certify([[2], [-2]], [1, 0]).bounds[0].to_json()["kind"]
        'error'
        """
        evaluation = self._evaluation.to_json() if self._evaluation else {}
        return {
            "name": self.name,
            "status": self.status,
            "value": self.value and self.value.to_json(),
            "kind": self._kind if self.is_error_bound else "dimension",
            "reason": self.reason,
            "inputs": {name: str(value) for name, value in self.inputs.items() if name != "eigenvalues"},
            **{key: evaluation[key] for key in ("details", "rests_on") if key in evaluation},
        }


def evaluate_row(candidate: Candidate, delta: Term, size: int, *, parts: int = 1) -> BoundRow:
    """The row at one of `parts` equal shares of delta, for a sample of `size` examples."""
    name, kind, is_error_bound = candidate.name, candidate.kind, candidate.kind != "dimension"
    if candidate.obstacle:
        return BoundRow(name, "hypothesis-failed", None, candidate.obstacle, {}, is_error_bound, None, kind)
    progress.report(f"Evaluating {name}")
    inputs = dict(candidate.inputs)
    if is_error_bound:
        divisor = parts / candidate.share
        inputs["delta"] = show(delta if divisor == 1 else delta / as_term(divisor))
    evaluation = bound(name).evaluate(**inputs)
    status, value, reason = evaluation.status, evaluation.value, candidate.remark
    if value is None:
        reason = evaluation.reason
    elif not is_error_bound and value.upper >= size:
        status, reason = "vacuous", f"No more than the {size:,} examples can be shattered in any case."
    elif kind == "loss" and value.upper >= Fraction(inputs["M"]):
        status, reason = "vacuous", f"No loss exceeds {inputs['M']} in any case. {reason}"
    elif status == "vacuous":
        reason = f"{_why_vacuous(evaluation.details, size)} {reason}".strip()
    return BoundRow(name, status, value, reason, inputs, is_error_bound, evaluation, kind)


def _why_vacuous(details: Mapping[str, Any], size: int) -> str:
    for name in ("U", "u"):  # the log2 of a covering number
        if name in details:
            bits = decimal_above(Enclosure.of(details[name]).upper, 3)
            return f"At this margin the cover takes {bits} bits: too many for {size:,} examples."
    return f"At {size:,} examples its terms add up to 1 or more."
