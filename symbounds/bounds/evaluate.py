"""Evaluating a theorem. Every way in which that can end becomes a status and a reason."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from symbounds.bounds.environment import Environment, OutsideHypotheses, read
from symbounds.bounds.inputs import Given
from symbounds.bounds.instance import Check, Instance, definitions_of
from symbounds.bounds.theorem import Constant, Ground, Theorem
from symbounds.display import Displayed
from symbounds.kernel.limits import OutOfTime, Undecided, time_limit
from symbounds.kernel.points import Undefined
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import Term
from symbounds.numeric import Enclosure
from symbounds.numeric.enclosure import rounded_up
from symbounds.numeric.evaluation import why_undefined
from symbounds.syntax import show


@dataclass(frozen=True)
class Evaluation(Displayed):
    """A bound at given inputs, from `Bound.evaluate`.

    Attributes:
        name: The bound's name.
        status: "ok", "vacuous", "hypothesis-failed", "undefined" or "unknown".
        value: The bound, if the status is "ok" or "vacuous". Otherwise None, unless `as_printed` was set.
        checks: Each hypothesis, and whether it holds.
        details: The values found on the way, by name.
        reason: Why the status is not "ok".
        assumes: A sentence on each changed constant that nothing proves.
        rests_on: The ledger's claims, cited theorems and own arguments behind the bound.
        setting: What no check of numbers can see, so that the user must vouch for it.

    >>> result = sb.Bound("1/m", given="m >= 1").evaluate(m=0.5)
    >>> result.is_bound, result.reason
    (False, 'The hypothesis m >= 1 fails at m = 0.5.')
    """

    name: str
    status: str
    value: Enclosure | None
    checks: tuple[Check, ...]
    details: Mapping[str, Enclosure | int]
    reason: str
    assumes: tuple[str, ...]
    rests_on: tuple[Ground, ...]
    setting: str

    @property
    def is_bound(self) -> bool:
        """Whether every hypothesis holds and the value was found."""
        return self.status in ("ok", "vacuous")

    def to_json(self) -> dict[str, Any]:
        """The object that `symbounds eval --json` prints for a bound."""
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
        value = f"value {self.value}" if self.value else ""
        return "\n".join(filter(None, [f"{self.name}: {self.status}", value, self.reason, *self.assumes]))


def evaluate(
    theorem: Theorem, given: Given, *, digits: int, as_printed: bool, timeout: float, spent: float = 0
) -> Evaluation:
    """`spent` is the part of the timeout that earlier work has used."""
    instance = Instance(theorem, given)
    try:
        with time_limit(timeout - spent):
            status, value, reason = _outcome(instance, digits, as_printed)
            assumes, grounds = judge_constants(theorem, given.closed())
            details = dict(instance.details(digits))
    except OutOfTime:
        status, value, reason = "unknown", None, f"Not settled in {timeout:g} seconds."
        assumes, grounds, details = [], [], {}
    return Evaluation(
        name=theorem.name,
        status=status,
        value=value,
        checks=tuple(instance.checks),
        details=details,
        reason=reason,
        assumes=tuple(assumes),
        rests_on=tuple(dict.fromkeys([*theorem.rests_on, *grounds])),
        setting=theorem.setting,
    )


def _outcome(instance: Instance, digits: int, as_printed: bool) -> tuple[str, Enclosure | None, str]:
    try:
        if failure := instance.check():
            reason = _why_failed(instance.checks, failure)
            value, remark = _raw_value(instance, digits) if as_printed else (None, "")
            return failure, value, f"{reason} {remark}".strip()
        value = instance.value(digits)
    except Undefined as error:
        return "undefined", None, why_undefined(error)
    except Undecided as error:
        return "unknown", None, f"Not settled: {error}."
    if instance.reject_if_negative(value):
        failure = "hypothesis-failed"
        return failure, value if as_printed else None, _why_failed(instance.checks, failure)
    if instance.is_vacuous(value):
        return "vacuous", value, "An error bound of 1 or more says nothing."
    return "ok", value, ""


def _raw_value(instance: Instance, digits: int) -> tuple[Enclosure | None, str]:
    try:
        return instance.value(digits), "The value is the raw formula's, and is no bound."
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
    """For the constants that were changed: a sentence on each unproved one, and the others' grounds."""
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
            assumes.append(
                f"{constant.name} = {show(value)} is an assumption: {_what_is_known(constant, printed)}."
            )
    return assumes, grounds


def _certainly(env: Environment, relation: Relation) -> bool:
    try:
        return env.holds(relation)
    except Undecided:
        return False


def _what_is_known(constant: Constant, printed: Environment) -> str:
    if constant.least is None:
        return f"this result is known only with {show(printed.exact(constant.symbol))}"
    return f"this constant is established only from {proved_from(constant, printed)} upward"


def proved_from(constant: Constant, printed: Environment) -> str:
    """The constant's least proved value, as a short decimal rounded up."""
    return rounded_up(printed.enclose(constant.least, digits=12))
