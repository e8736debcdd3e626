"""From a run to an Evaluation: every way in which it can end becomes a status and a reason."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from symbounds.bounds.environment import Environment, OutsideHypotheses, read
from symbounds.bounds.inputs import Given
from symbounds.bounds.instance import Check, Instance, definitions_of, why_undefined
from symbounds.bounds.theorem import Constant, Ground, Theorem
from symbounds.display import Displayed
from symbounds.kernel.limits import OutOfTime, Undecided, time_limit
from symbounds.kernel.points import Undefined
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import Term
from symbounds.numeric import Enclosure
from symbounds.numeric.enclosure import rounded_up
from symbounds.syntax import show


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


def evaluate(
    theorem: Theorem, given: Given, *, digits: int, as_printed: bool, timeout: float, spent: float = 0
) -> Evaluation:
    """`spent` is the part of the timeout that earlier work has used."""
    run = Instance(theorem, given)
    try:
        with time_limit(timeout - spent):
            status, value, reason = _outcome(run, digits, as_printed)
            assumes, grounds = judge_constants(theorem, given.closed())
            details = dict(run.details(digits))
    except OutOfTime:
        status, value, reason = "unknown", None, f"Not settled in {timeout:g} seconds."
        assumes, grounds, details = [], [], {}
    return Evaluation(
        name=theorem.name,
        status=status,
        value=value,
        checks=tuple(run.checks),
        details=details,
        reason=reason,
        assumes=tuple(assumes),
        rests_on=tuple(dict.fromkeys([*theorem.rests_on, *grounds])),
        setting=theorem.setting,
    )


def _outcome(run: Instance, digits: int, as_printed: bool) -> tuple[str, Enclosure | None, str]:
    try:
        if failure := run.check():
            reason = _why_failed(run.checks, failure)
            value, remark = _raw_value(run, digits) if as_printed else (None, "")
            return failure, value, f"{reason} {remark}".strip()
        value = run.value(digits)
    except Undefined as error:
        return "undefined", None, why_undefined(error)
    except Undecided as error:
        return "unknown", None, f"Not settled: {error}."
    if run.refutes_itself(value):
        return (
            "hypothesis-failed",
            value if as_printed else None,
            _why_failed(run.checks, "hypothesis-failed"),
        )
    if run.is_vacuous(value):
        return "vacuous", value, "An error bound of 1 or more says nothing."
    return "ok", value, ""


def _raw_value(run: Instance, digits: int) -> tuple[Enclosure | None, str]:
    try:
        return run.value(digits), "The value is the raw formula's, and is no bound."
    except Undefined as error:
        return None, f"In the raw formula, {why_undefined(error)}"
    except Undecided as error:
        return None, f"The raw formula is not settled: {error}."
    except OutsideHypotheses:
        return None, "There is no raw formula to evaluate."


def _why_failed(checks: list[Check], status: str) -> str:
    check = next(check for check in checks if check.holds is (None if status == "unknown" else False))
    verb = "could not be decided" if check.holds is None else "fails"
    place = f" at {check.detail}" if check.detail else ""
    return f"The hypothesis {check.name} {verb}{place}. {check.advice}".strip()


def judge_constants(theorem: Theorem, values: Mapping[str, Term]) -> tuple[list[str], list[Ground]]:
    """A sentence for each change that nothing proves, and the grounds of the other changes."""
    printed = Environment(definitions_of(theorem))
    assumes: list[str] = []
    grounds: list[Ground] = []
    for constant in theorem.constants:
        value = values.get(constant.name)
        if value is None or _certainly(printed, Relation(value, "=", read(constant.symbol))):
            continue
        if constant.least is not None and _certainly(printed, Relation(value, ">=", read(constant.least))):
            grounds += constant.grounds
        else:
            assumes.append(f"{constant.name} = {show(value)} is an assumption: {_known(constant, printed)}.")
    return assumes, grounds


def _certainly(point: Environment, relation: Relation) -> bool:
    try:
        return point.holds(relation)
    except Undecided:
        return False


def _known(constant: Constant, printed: Environment) -> str:
    if constant.least is None:
        return f"this result is known only with {show(printed.exact(constant.symbol))}"
    return f"this constant is established only from {rounded_up(printed.enclose(constant.least, 12))} upward"
