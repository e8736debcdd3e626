"""What solving a bound for one of its inputs gives."""

from dataclasses import dataclass, field
from typing import Any

from symbounds.bounds.evaluation import Evaluation
from symbounds.display import Displayed
from symbounds.numeric import Enclosure


@dataclass(frozen=True)
class Solution(Displayed):
    """`status` is ok, unreachable (proved), not-reached (by any value tried), hypothesis-failed or unknown.

    Under ok, the target is certainly met at `met_at` and not at `missed_at`. For an integer input these are
    neighbours and `value` is the first. Otherwise `value` is the interval between them.
    """

    name: str
    unknown: str
    target: str
    status: str
    reason: str
    value: Enclosure | None = None
    side: str | None = None  # whether `value` is the least or the greatest that meets the target
    met_at: str | None = None
    missed_at: str | None = None
    proved: bool = False  # that nothing further to that side meets the target; otherwise nothing tried does
    monotone: bool | None = None  # False if certified values rise and fall; None if none tried do
    notes: tuple[str, ...] = ()
    evaluation: Evaluation | None = None  # at `met_at`
    _answer: str = field(default="", repr=False)  # `value` as it is shown, which certainly meets the target

    @property
    def _heading(self) -> str:
        return f"{self.side} {self.unknown}{'' if self.proved else ' found'}"

    def to_json(self) -> dict[str, Any]:
        plain = (
            "name",
            "unknown",
            "target",
            "status",
            "reason",
            "side",
            "met_at",
            "missed_at",
            "proved",
            "monotone",
        )
        return {
            **{key: getattr(self, key) for key in plain},
            "value": self.value and self.value.to_json(),
            "notes": list(self.notes),
            "evaluation": self.evaluation and self.evaluation.to_json(),
        }

    def __str__(self) -> str:
        return "\n".join([f"{self.status}: {self.reason}", *self.notes])
