"""A row of the table: one candidate, evaluated by the catalogue."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from symbounds import progress
from symbounds.catalogue import bound
from symbounds.kernel.terms import Term
from symbounds.learning.applicable import Candidate
from symbounds.numeric import Enclosure
from symbounds.numeric.decimals import decimal_above
from symbounds.syntax import as_term, show


@dataclass(frozen=True)
class BoundRow:
    """One of the catalogue's bounds for the classifier. `bound(name).evaluate(**inputs)` gives it again."""

    name: str
    status: str  # ok, vacuous, hypothesis-failed (it does not apply) or unknown
    value: Enclosure | None
    reason: str
    inputs: Mapping[str, Any]
    is_error_bound: bool  # or else a bound on the V_gamma dimension
    _evaluation: Any = None

    def to_json(self) -> dict[str, Any]:
        evaluation = self._evaluation.to_json() if self._evaluation else {}
        return {
            "name": self.name,
            "status": self.status,
            "value": self.value and self.value.to_json(),
            "kind": "error" if self.is_error_bound else "dimension",
            "reason": self.reason,
            "inputs": {name: str(value) for name, value in self.inputs.items() if name != "eigenvalues"},
            **{key: evaluation[key] for key in ("details", "rests_on") if key in evaluation},
        }


def evaluate_row(candidate: Candidate, delta: Term, size: int, *, parts: int = 1) -> BoundRow:
    """The row at one of `parts` equal shares of delta, for a sample of `size` examples."""
    name, is_error_bound = candidate.name, candidate.is_error_bound
    if candidate.obstacle:
        return BoundRow(name, "hypothesis-failed", None, candidate.obstacle, {}, is_error_bound)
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
    elif status == "vacuous":
        reason = f"{_why_vacuous(evaluation.details, size)} {reason}".strip()
    return BoundRow(name, status, value, reason, inputs, is_error_bound, evaluation)


def _why_vacuous(details: Mapping[str, Any], size: int) -> str:
    for name in ("U", "u"):
        if name in details:
            bits = decimal_above(Enclosure.of(details[name]).upper, 3)
            return f"At this margin the cover takes {bits} bits: too many for {size:,} examples."
    return f"At {size:,} examples its terms add up to 1 or more."
