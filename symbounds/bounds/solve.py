"""The least or greatest value of one input at which a bound meets a target.

The answer's two sides are certified. That nothing further out meets the target is proved where the
bound is a closed formula and the prover succeeds, and is otherwise reported as a search's finding.
"""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from typing import Any

from flint import fmpq

from symbounds.bounds.curve import MEETS, MISSES, UNSETTLED, Curve, Sample, never_met
from symbounds.bounds.environment import Environment, check_number
from symbounds.bounds.evaluate import Evaluation, evaluate
from symbounds.bounds.inputs import Given, read_inputs
from symbounds.bounds.instance import hypotheses_of
from symbounds.bounds.theorem import Theorem
from symbounds.display import Displayed
from symbounds.errors import InputError, suggestion
from symbounds.kernel.limits import OutOfTime, Undecided, precision, time_limit
from symbounds.kernel.points import Undefined, exact_value
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import Term, num, var
from symbounds.numeric import Enclosure
from symbounds.numeric.enclosure import GUARD_DIGITS, Rounding, brief, is_below
from symbounds.syntax import Formula, as_term, show
from symbounds.syntax.numerals import write_number

MAX_DIGITS = 1000
_MAX_ROUNDS = 4  # of searching, and then asking the prover to confirm
_SAMPLE_SHARE = 1 / 20  # of the timeout, for any one sample of the first scan
_SECOND_LOOK_SHARE, _SECOND_LOOK_SECONDS = 1 / 10, 2  # the lesser goes to an answer that is not confirmed
_MAX_JUMPS = 200  # along a sawtooth
# The rounding toward the values that meet the target.
_INWARD: dict[str, Rounding] = {"least": "up", "greatest": "down"}


@dataclass(frozen=True)
class Solution(Displayed):
    """The value of an input at which a bound meets a target, from `Bound.solve`.

    Attributes:
        name: The bound's name.
        unknown: The input that was solved for.
        target: The target, as it was read.
        status: "ok", "unreachable" (proved), "not-reached" (by any value tried), "hypothesis-failed" or
            "unknown".
        reason: The outcome in a sentence.
        value: For an integer input, `met_at`. For a real one, the interval between that and `missed_at`.
        side: Whether `value` is the "least" or the "greatest" that meets the target.
        met_at: An exact value at which the target is certainly met.
        missed_at: One next to it, at which the target is certainly not met.
        proved: Whether it is proved that nothing further out meets the target. If not, nothing tried does.
        monotone: False if certified values both rise and fall. Otherwise None.
        notes: What else the search found.
        evaluation: The bound at `met_at`.

    >>> solution = sb.Bound("1/m", given="m >= 1", integers="m").solve("m", target=0.03)
    >>> solution.side, solution.met_at, solution.missed_at
    ('least', '34', '33')
    """

    name: str
    unknown: str
    target: str
    status: str
    reason: str
    value: Enclosure | None = None
    side: str | None = None
    met_at: str | None = None
    missed_at: str | None = None
    proved: bool = False
    monotone: bool | None = None
    notes: tuple[str, ...] = ()
    evaluation: Evaluation | None = None
    _answer: str = field(default="", repr=False)  # `value` as it is shown, which certainly meets the target

    @property
    def _heading(self) -> str:
        return f"{self.side} {self.unknown}{'' if self.proved else ' found'}"

    def to_json(self) -> dict[str, Any]:
        """The object that `symbounds solve --json` prints."""
        question = ("name", "unknown", "target")
        answer = ("status", "reason", "side", "met_at", "missed_at", "proved", "monotone")
        return {
            **{key: getattr(self, key) for key in (*question, *answer)},
            "value": self.value and self.value.to_json(),
            "notes": list(self.notes),
            "evaluation": self.evaluation and self.evaluation.to_json(),
        }

    def __str__(self) -> str:
        return "\n".join([f"{self.status}: {self.reason}", *self.notes])


def solve(
    theorem: Theorem, unknown: str, target: Formula, values: Mapping[str, Any], *, digits: int, timeout: float
) -> Solution:
    kinds = {item.name: item.kind for item in theorem.arguments}
    kinds |= {constant.name: "real" for constant in theorem.constants}
    if unknown not in kinds:
        hint = suggestion(unknown, kinds) or f" It takes {', '.join(kinds)}."
        raise InputError(f"{theorem.name} has no input '{unknown}' to solve for.{hint}")
    if kinds[unknown] == "list":
        raise InputError(f"'{unknown}' is a list. Solve for an input that is one number.")
    if values.get(unknown) is not None:
        raise InputError(f"'{unknown}' is being solved for, so it cannot be given a value too.")
    if digits > MAX_DIGITS:
        raise InputError(f"A solution has at most {MAX_DIGITS:,} digits.")
    goal = as_term(target)
    if goal.variables:
        raise InputError(f"The target must be a number, but has '{min(goal.variables)}' in it.")
    answer = partial(Solution, theorem.name, unknown, show(goal))
    started = time.monotonic()
    try:
        with time_limit(timeout):
            given = read_inputs(theorem, values, unknown)
            _refuse_bad_values(given, goal)
            if failure := _failed_regardless(theorem, given, unknown):
                return answer("hypothesis-failed", failure)
            curve = Curve(theorem, given, unknown, goal, whole=kinds[unknown] == "integer")
            curve.scan(timeout * _SAMPLE_SHARE)
            curve.look_closer()
            seconds = min(timeout * _SECOND_LOOK_SHARE, _SECOND_LOOK_SECONDS)
            solution = _search_and_confirm(curve, digits, answer("", ""), seconds)
    except OutOfTime:
        return answer("unknown", f"Not settled in {timeout:g} seconds.")
    except Undecided as error:
        return answer("unknown", f"Not settled: {error}.")
    if note := _why_not_monotone(curve):
        solution = replace(solution, monotone=False, notes=(*solution.notes, note))
    if solution.met_at is None:
        return solution
    spent = time.monotonic() - started
    at_answer = given.at(unknown, as_term(solution.met_at))
    evaluation = evaluate(theorem, at_answer, digits=digits, as_printed=False, timeout=timeout, spent=spent)
    return replace(solution, evaluation=evaluation)


def _refuse_bad_values(given: Given, goal: Term) -> None:
    """Raises for input that is bad at every value of the unknown, or it would look like a missed target."""
    check_number(goal, "The target")
    closed = {name: value for name, value in given.closed().items() if not value.variables}
    for name, value in closed.items():
        check_number(value, f"The value of '{name}'")
    if given.entries and given.entries.variables <= closed.keys():
        given.entries.ends(closed)


def _failed_regardless(theorem: Theorem, given: Given, unknown: str) -> str:
    """A sentence on the first hypothesis that fails on the other inputs alone."""
    fixed = {name: value for name, value in given.closed().items() if not value.variables}
    env = Environment(fixed)
    for hypothesis in hypotheses_of(theorem):
        if hypothesis.names and fixed.keys() >= set(hypothesis.names):
            with suppress(Undefined, Undecided):
                if not all(map(env.holds, hypothesis.relations)):
                    name = hypothesis.label
                    return f"The hypothesis {name} fails, whatever {unknown} is. {hypothesis.advice}".strip()
    return ""


def _search_and_confirm(curve: Curve, digits: int, blank: Solution, seconds: float) -> Solution:
    """Fills in `blank` with the samples' answer. A counterexample from the prover is one more sample."""
    beyond: tuple[Relation, ...]
    for _ in range(_MAX_ROUNDS):
        if curve.is_met:
            side = _side(curve.valid)
            met, missed = _boundary(curve, side, digits)
            if missed is None:
                return _met_throughout(curve, side, met, blank)
            beyond = (Relation(var(curve.unknown), "<=" if side == "least" else ">=", num(missed.x)),)
            solution = _crossing(curve, side, met, missed, digits, blank)
        else:
            beyond, solution = (), _out_of_reach(curve, blank)
        proved, witness = never_met(curve, beyond)
        if witness is not None and curve.at(witness).state == MEETS:
            continue
        if proved or not _second_look(curve, solution, seconds):
            break
    else:
        raise Undecided("the bound crosses the target again and again")
    if proved and solution.status != "ok":
        reason = (
            f"It is proved that the target cannot be reached at any {curve.unknown} within the hypotheses."
        )
        return replace(solution, status="unreachable", reason=reason, proved=True)
    if solution.status == "ok":
        further = f"{'smaller' if solution.side == 'least' else 'larger'} {curve.unknown}"
        note = (
            f"It is proved that no {further} meets the target."
            if proved
            else f"No {further} that was tried meets the target. That none at all does is not proved."
        )
        return replace(solution, proved=proved, notes=(note, *solution.notes))
    return solution


def _second_look(curve: Curve, solution: Solution, seconds: float) -> bool:
    """Whether more samples improve on an answer that the prover did not confirm."""
    hits = curve.hits
    with suppress(OutOfTime), time_limit(seconds):
        if not hits:
            curve.halve_gaps()
        elif curve.whole:
            step = -1 if solution.side == "least" else 1
            outermost = next(sample for sample in curve.samples[::-step] if sample.state == MEETS)
            curve.walk(outermost.x, step)
    return curve.hits > hits


def _side(valid: list[Sample]) -> str:
    """Which end of the values that meet the target is wanted: the greatest, if the bound rises."""
    first, last = valid[0], valid[-1]
    if first.state == MEETS and (last.state == MISSES or is_below(first.value, last.value)):
        return "greatest"
    return "least"


def _boundary(curve: Curve, side: str, digits: int) -> tuple[Sample, Sample | None]:
    """The outermost sample that meets the target, and its neighbour that does not, brought together."""
    if curve.whole and side == "least":
        _sample_sawtooth(curve)
    samples = [sample for sample in _inward(curve.samples, side) if sample.state != UNSETTLED]
    place = next(place for place, sample in enumerate(samples) if sample.state == MEETS)
    met, missed = samples[place], samples[place - 1] if place else None
    while missed and (curve.whole or abs(met.x - missed.x) * 10 ** (digits + GUARD_DIGITS) > abs(met.x)):
        middle = _settled_between(curve, *sorted([met.x, missed.x]))
        if middle is None:
            break
        met, missed = (middle, missed) if middle.state == MEETS else (met, middle)
    if missed and not curve.whole:
        # A boundary at exactly 4 should be shown as 4, not as 4.01.
        short = _as_shown(Enclosure.of(missed.x, digits)._rounded(_INWARD[side]))
        if short is not None and (short - missed.x) * (met.x - short) > 0 and curve.at(short).state == MEETS:
            met = curve.at(short)
    return met, missed


def _inward(samples: list[Sample], side: str) -> list[Sample]:
    """The samples in order from the side that is wanted."""
    return samples if side == "least" else samples[::-1]


def _as_shown(value: Enclosure) -> fmpq | None:
    """The exact number that is printed for the value, unless an interval is."""
    return None if value._relation == "in" else exact_value(as_term(str(value)))


def _settled_between(curve: Curve, low: fmpq, high: fmpq) -> Sample | None:
    """A sample near the middle. No precision settles a point of equality, so its neighbours are next."""
    x = curve.between(low, high)
    if x is None:
        return None
    for trial in (x, curve.between(low, x), curve.between(x, high)):
        if trial is not None and curve.at(trial).state != UNSETTLED:
            return curve.at(trial)
    raise Undecided(f"the bound cannot be compared with the target at {curve.unknown} = {write_number(x)}")


def _sample_sawtooth(curve: Curve) -> None:
    """Samples a bound n(x)/x with n rising in steps, whose first crossing a bisection could step over.

    From an x that misses, nothing below x * value/target can meet the target.
    """
    sample = curve.valid[0]
    limit = next(other.x for other in curve.samples if other.state == MEETS)
    for _ in range(_MAX_JUMPS):
        if sample.state != MISSES or sample.value is None or sample.x < 1:
            return
        with precision(64 + sample.x.height_bits()):
            reach = sample.x * sample.value._ball() / Environment({}).ball(curve.target, 64)
            if not 0 < reach < limit:
                return
            x = max(fmpq(reach.lower().ceil().unique_fmpz()), sample.x + 1)
        if x >= limit:
            return
        sample = curve.at(x)


def _crossing(curve: Curve, side: str, met: Sample, missed: Sample, digits: int, blank: Solution) -> Solution:
    """The solution for a target that is met at one sample and missed at its neighbour."""
    name, met_at, missed_at = curve.unknown, write_number(met.x), write_number(missed.x)
    ends = (met.x, met.x) if curve.whole else sorted([met.x, missed.x])
    value = Enclosure.between(ends[0], ends[1], digits)._rounded(_INWARD[side])
    if curve.whole or not _meets_as_shown(curve, value):
        value = Enclosure.of(value, max(digits, len(met_at)))  # shows `met_at` itself, if that is a decimal
    reason = f"The bound meets the target at {name} = {met_at}, and {missed.state} at {name} = {missed_at}."
    inward = _inward(curve.valid, side)
    relapse = next((s for s in inward[inward.index(met) :] if s.state == MISSES), None)
    notes = (f"The target is missed again at {name} = {write_number(relapse.x)}.",) if relapse else ()
    return replace(
        blank,
        status="ok",
        reason=reason,
        value=value,
        side=side,
        met_at=met_at,
        missed_at=missed_at,
        notes=notes,
        _answer=str(value) if not curve.whole and _meets_as_shown(curve, value) else met_at,
    )


def _meets_as_shown(curve: Curve, value: Enclosure) -> bool:
    """Rounding inward can still step over a narrow stretch that meets the target, or a hypothesis."""
    shown = _as_shown(value)
    return shown is not None and curve.at(shown).state == MEETS


def _met_throughout(curve: Curve, side: str, met: Sample, blank: Solution) -> Solution:
    reason = (
        f"The bound still meets the target at {curve.unknown} = {write_number(met.x)}, the {side} value "
        f"tried, so no {side} value was found."
    )
    return replace(blank, status="unknown", reason=reason, side=side, met_at=write_number(met.x))


def _out_of_reach(curve: Curve, blank: Solution) -> Solution:
    """The solution for a target that no sample meets."""
    name, valid = curve.unknown, curve.valid
    if unsettled := [sample.x for sample in curve.samples if sample.state == UNSETTLED]:
        place = f"{name} = {write_number(min(unsettled, key=lambda x: x.height_bits()))}"
        reason = f"No {name} was found that meets the target, but the bound is not settled at {place}."
        return replace(blank, status="unknown", reason=reason)
    if not valid:
        states = [sample.state for sample in curve.samples if sample.x > 0]
        commonest = max(dict.fromkeys(states), key=states.count)
        note = f"At most values of {name} that were tried, the bound {commonest}."
        return replace(
            blank, status="not-reached", reason=f"No {name} that was tried gives a bound.", notes=(note,)
        )
    lowest = curve.lowest()
    reason = (
        f"The target cannot be reached at any of the {len(valid)} values of {name} that were tried, "
        f"from {write_number(valid[0].x)} to {write_number(valid[-1].x)}. "
        "That no other reaches it is not proved."
    )
    least = lowest.value and brief(lowest.value)
    note = f"The least value seen is {least}, at {name} = {write_number(lowest.x)}."
    return replace(blank, status="not-reached", reason=reason, notes=(note,))


def _why_not_monotone(curve: Curve) -> str:
    """A sentence with four certified values, if they show the bound both rising and falling."""
    steps = list(pairwise(curve.valid))
    rise = next(((left, right) for left, right in steps if is_below(left.value, right.value)), None)
    fall = next(((left, right) for left, right in steps if is_below(right.value, left.value)), None)
    if not (rise and fall):
        return ""
    spans = [f"from {write_number(left.x)} to {write_number(right.x)}" for left, right in (rise, fall)]
    return f"The bound is not monotone in {curve.unknown}: it rises {spans[0]}, and falls {spans[1]}."
