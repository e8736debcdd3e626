"""From a run to an Evaluation: every way in which it can end becomes a status and a reason."""

from symbounds.bounds.assumptions import judge_constants
from symbounds.bounds.environment import OutsideHypotheses
from symbounds.bounds.evaluation import Check, Evaluation
from symbounds.bounds.inputs import Given
from symbounds.bounds.instance import Run, why_undefined
from symbounds.bounds.theorem import Theorem
from symbounds.kernel.limits import OutOfTime, Undecided, time_limit
from symbounds.kernel.points import Undefined
from symbounds.numeric import Enclosure


def evaluate(
    theorem: Theorem, given: Given, *, digits: int, as_printed: bool, timeout: float, spent: float = 0
) -> Evaluation:
    """`spent` is the part of the timeout that earlier work has used."""
    run = Run(theorem, given)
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


def _outcome(run: Run, digits: int, as_printed: bool) -> tuple[str, Enclosure | None, str]:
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


def _raw_value(run: Run, digits: int) -> tuple[Enclosure | None, str]:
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
