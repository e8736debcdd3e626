"""What evaluating a bound gives."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from symbounds.bounds.theorem import Ground
from symbounds.display import Displayed
from symbounds.numeric import Enclosure
from symbounds.numeric.enclosure import GUARD_DIGITS

_SHOWN_DIGITS = 8


def brief(value: Enclosure) -> str:
    return str(Enclosure.of(value, _SHOWN_DIGITS))


def stated(values: Mapping[str, Enclosure | int]) -> str:
    return ", ".join(
        f"{name} = {value}" if isinstance(value, int) else Enclosure.of(value, _SHOWN_DIGITS)._stated(name)
        for name, value in values.items()
    )


def rounded_up(value: Enclosure) -> str:
    return Enclosure.of(value, _SHOWN_DIGITS - GUARD_DIGITS).to_json()["upper"]


@dataclass(frozen=True)
class Check:
    """A hypothesis at the given inputs. `holds` is None if certified arithmetic could not tell."""

    name: str
    holds: bool | None
    advice: str = ""  # what to do, unless it holds
    _values: Mapping[str, Enclosure] = field(default_factory=dict, repr=False)

    @property
    def detail(self) -> str:
        """The values that the hypothesis was checked at."""
        return stated(self._values)

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "holds": self.holds, "detail": self.detail, "advice": self.advice}


@dataclass(frozen=True)
class Evaluation(Displayed):
    """`status` is ok, vacuous, hypothesis-failed, undefined or unknown.

    Only under the first two is `value` a bound. Otherwise `reason` says why not, and `value` is None unless
    the raw formula was asked for.
    """

    name: str
    status: str
    value: Enclosure | None
    checks: tuple[Check, ...]
    details: Mapping[str, Enclosure | int]
    reason: str
    assumes: tuple[str, ...]  # changed constants that nothing proves
    rests_on: tuple[Ground, ...]
    setting: str  # what the user must vouch for

    @property
    def is_bound(self) -> bool:
        return self.status in ("ok", "vacuous")

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "status": self.status,
            "value": self.value and self.value.to_json(),
            "is_bound": self.is_bound,
            "reason": self.reason,
            "checks": [check.to_json() for check in self.checks],
            "details": {name: v if isinstance(v, int) else v.to_json() for name, v in self.details.items()},
            "assumes": list(self.assumes),
            "rests_on": [str(ground) for ground in self.rests_on],
            "setting": self.setting,
        }

    def __str__(self) -> str:
        parts = [
            f"{self.name}: {self.status}",
            self.value and f"value {self.value}",
            self.reason,
            *self.assumes,
        ]
        return "\n".join(part for part in parts if part)
