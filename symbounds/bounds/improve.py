"""A bound as printed, then under each improvement in turn."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from symbounds.bounds.environment import Expr, read
from symbounds.bounds.evaluate import Evaluation, evaluate
from symbounds.bounds.inputs import Given
from symbounds.bounds.theorem import Theorem
from symbounds.display import Displayed
from symbounds.kernel.limits import precision
from symbounds.kernel.terms import Term
from symbounds.numeric import Enclosure
from symbounds.numeric.enclosure import by_upper_end
from symbounds.syntax import show

_GAIN_DIGITS, _GAIN_BITS = 4, 64


class ImprovementStep(NamedTuple):
    """A sharper theorem, or lower constants, to try on the inputs of a printed bound."""

    label: str
    theorem: Theorem
    constants: Mapping[str, Expr] = {}


@dataclass(frozen=True)
class Step:
    """The outcome of one step of an improvement."""

    label: str
    evaluation: Evaluation
    gain: Enclosure | None  # the last bound before this one, divided by this one

    def to_json(self) -> dict[str, Any]:
        return {"step": self.label, "gain": self.gain and self.gain.to_json(), **self.evaluation.to_json()}


@dataclass(frozen=True)
class Improvement(Displayed):
    """A bound under each known improvement in turn, from `Bound.improve`.

    Attributes:
        name: The bound's name.
        steps: The bound as printed, and then the others. Each has a `label`, an `evaluation` and a `gain`.

    >>> result = sb.Bound("1/m").improve(m=10)
    >>> print(result.best.evaluation.value, result.gain)
    0.1 1
    """

    name: str
    steps: tuple[Step, ...]

    @property
    def best(self) -> Step | None:
        """The step with the least bound that needs no assumption."""
        bounds = [(value, step) for step in self.steps if (value := _proved(step))]
        return min(bounds, key=lambda pair: by_upper_end(pair[0]))[1] if bounds else None

    @property
    def gain(self) -> Enclosure | None:
        """The printed bound divided by the best."""
        return _ratio(_proved(self.steps[0]), _proved(self.best)) if self.best else None

    @property
    def status(self) -> str:
        """That of the best step, or of the last if none gives a bound."""
        return (self.best or self.steps[-1]).evaluation.status

    def to_json(self) -> dict[str, Any]:
        """The object that `symbounds improve --json` prints."""
        best = self.best and _proved(self.best)
        return {
            "name": self.name,
            "status": self.status,
            "steps": [step.to_json() for step in self.steps],
            "best": self.best and {"step": self.best.label, "value": best and best.to_json()},
            "gain": self.gain and self.gain.to_json(),
        }


def _proved(step: Step) -> Enclosure | None:
    """The step's bound, unless it needs an assumption."""
    return None if step.evaluation.assumes else step.evaluation.value


def _ratio(before: Enclosure | None, after: Enclosure | None) -> Enclosure | None:
    if before is None or after is None or not after.lower > 0:
        return None
    with precision(_GAIN_BITS):
        ratio = before._ball() / after._ball()
    if not ratio.is_finite():
        return None
    return Enclosure.of(1 if before == after else ratio, _GAIN_DIGITS)._rounded("down")


def improve(
    theorem: Theorem, given: Given, improvements: Sequence[ImprovementStep], *, digits: int, timeout: float
) -> Improvement:
    """Constants that the user changed make one what-if step, which later gains are not measured from."""
    closed = given.closed()
    changed = {c.name: closed.pop(c.name) for c in theorem.constants if c.name in closed}
    plan: list[tuple[str, Theorem, dict[str, Term]]] = [
        ("as printed" if improvements else "as it stands", theorem, {})
    ]
    if changed:
        changes = ", ".join(f"{name} = {show(value)}" for name, value in changed.items())
        plan.append((f"what if {changes}", theorem, changed))
    plan += [
        (step.label, step.theorem, {name: read(value) for name, value in step.constants.items()})
        for step in improvements
    ]
    steps: list[Step] = []
    previous, started = None, time.monotonic()
    for label, entry, constants in plan:
        inputs = replace(given, numbers=closed | constants)
        spent = time.monotonic() - started
        result = evaluate(entry, inputs, digits=digits, as_printed=False, timeout=timeout, spent=spent)
        steps.append(Step(label, result, _ratio(previous, result.value)))
        if constants is not changed:
            previous = result.value or previous
    return Improvement(theorem.name, tuple(steps))
