"""One theorem at one set of inputs: its hypotheses first, then its value."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from typing import Any

from flint import arb

from symbounds.bounds.environment import (
    Computed,
    Environment,
    Expr,
    OutsideHypotheses,
    Unfit,
    check_number,
    read,
)
from symbounds.bounds.inputs import Given
from symbounds.bounds.theorem import Case, Constant, Hypothesis, Input, Theorem
from symbounds.kernel.limits import Undecided, precision
from symbounds.kernel.points import Undefined
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import ONE, Term, call, num, var
from symbounds.numeric import Enclosure
from symbounds.numeric.enclosure import Rounding, bits_for, hull, stated, upper_end
from symbounds.syntax import show

_MAX_PIECES = 256
_MAX_COUNT_BITS = 10_000  # Python's json writes no longer integer
_CHECK_DIGITS = 12
# The details that are bounds in their own right, and the side on which they stay so.
_BOUNDING_DETAILS: dict[str, Rounding] = {
    "lower": "down",
    "U": "up",
    "u": "up",
    "Psi": "up",
    "B3": "up",
    "c": "up",
}


@lru_cache(maxsize=256)
def definitions_of(theorem: Theorem) -> dict[str, Term | Computed]:
    """What each name stands for when no value is given for it."""
    items: list[Input | Constant] = [*theorem.inputs, *theorem.parameters, *theorem.constants]
    rules = {item.name: item.default for item in items} | theorem.steps
    return {name: r if isinstance(r, Computed) else read(r) for name, r in rules.items() if r is not None}


def stated_hypotheses(theorem: Theorem) -> list[Hypothesis]:
    return [Hypothesis(item) if isinstance(item, str) else item for item in theorem.hypotheses]


@lru_cache(maxsize=256)
def hypotheses_of(theorem: Theorem) -> tuple[Hypothesis, ...]:
    """Those stated, after those that the kinds of the inputs imply."""
    whole = [_is_integer(item.name) for item in theorem.inputs if item.kind == "integer"]
    positive = [Hypothesis(f"{constant.name} > 0") for constant in theorem.constants]
    return (*whole, *positive, *stated_hypotheses(theorem))


def _is_integer(name: str) -> Hypothesis:
    return Hypothesis(f"{name} is an integer", links=(Relation(call("floor", var(name)), "=", var(name)),))


def case_at(theorem: Theorem, point: Environment, given: set[str]) -> Case | None:
    cases = (case for case in theorem.cases if given.issuperset(case.given))
    return next((case for case in cases if not case.when or point.holds(case.when)), None)


def why_undefined(error: Undefined) -> str:
    return f"{show(error.term)[:200]} is undefined: {error.reason}."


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


class Instance:
    """It has one point, or two for a list known only by enclosures: at its lower and its upper ends."""

    def __init__(self, theorem: Theorem, given: Given) -> None:
        self.theorem, self.given = theorem, given
        self.formula = read(theorem.formula)
        self.checks: list[Check] = []
        self.points: list[Environment] = []
        self._rules = {**definitions_of(theorem), **given.numbers}

    def check(self) -> str:
        """Checks the hypotheses and picks the formula. Returns "" if all hold, or else the status."""
        self._make_points()
        for hypothesis in hypotheses_of(self.theorem):
            self._check(hypothesis)
        try:
            self._pick_case()
        except (OutsideHypotheses, Undefined):
            if all(check.holds for check in self.checks):
                raise
        verdicts = {check.holds for check in self.checks}
        return "hypothesis-failed" if False in verdicts else "unknown" if None in verdicts else ""

    def _pick_case(self) -> None:
        if case := case_at(self.theorem, self.points[-1], set(self.given.numbers)):
            self.formula = read(case.formula)
            for hypothesis in case.hypotheses:
                self._check(hypothesis)

    def _make_points(self) -> None:
        top = Environment(self._rules)
        self.points = [top]
        numbers = self.given.closed()
        for name, value in numbers.items():
            check_number(value, f"The value of '{name}'")
        if self.given.entries is None:
            return
        lower, top.list = self.given.entries.ends(numbers)
        if (
            "m" in self.given.numbers
            and top.holds("m >= 1")
            and top.holds(Relation(var("m"), "<", num(top.list.rank)))
        ):
            raise Unfit(f"The list has {top.list.rank} entries above 0, which is more than m.")
        # Any tuned value is a bound as it stands, and the upper ends give the one that is safe.
        if lower is not top.list and not any(
            isinstance(r, Computed) and r.tuned for r in self._rules.values()
        ):
            self.points = [Environment(self._spread(0), lower), Environment(self._spread(1), top.list)]

    def _spread(self, end: int) -> dict[str, Term | Computed]:
        """The rules at one end of the list's enclosures."""
        spread = self.theorem.spread
        if spread is None:
            return self._rules
        return self._rules | {
            spread.name: Computed("", "", lambda _: spread.ends(*self.points)[end], total=True)
        }

    def _check(self, hypothesis: Hypothesis) -> None:
        names = hypothesis.names
        if (
            names
            and self.given.numbers.keys().isdisjoint(names)
            and self.theorem.steps.keys().isdisjoint(names)
        ):
            return  # about defaults only
        is_first_failure = all(check.holds for check in self.checks)
        advice = hypothesis.advice
        try:
            verdicts = {
                hypothesis.test(point) if hypothesis.test else all(map(point.holds, hypothesis.relations))
                for point in self.points
            }
            holds = verdicts.pop() if len(verdicts) == 1 else None
            advice = advice if holds is False else "The enclosures of the list are too wide to tell."
        except OutsideHypotheses:
            return
        except Undefined as error:
            if not is_first_failure:
                return
            holds, advice = False, why_undefined(error)
        except Undecided as error:
            holds, advice = None, f"Not settled: {error}."
        shown = {name: value for name in names if (value := self._glance(name)) is not None}
        self.checks.append(
            Check(hypothesis.name or hypothesis.statement, holds, "" if holds else advice, shown)
        )
        if not holds:
            for point in self.points:
                point.within_hypotheses = False

    def _glance(self, name: str) -> Enclosure | None:
        try:
            values = [point.named(name)(128) for point in self.points]
        except (Undefined, Undecided, OutsideHypotheses):
            return None
        return hull([Enclosure.of(value, _CHECK_DIGITS) for value in values], _CHECK_DIGITS)

    def value(self, digits: int) -> Enclosure:
        """Every entry bounds something from above. Outside its hypotheses it is only a formula."""
        is_bound = all(check.holds for check in self.checks)
        if self.theorem.spread and len(self.points) > 1 and self.formula is not var(self.theorem.spread.name):
            value = Enclosure.of(self._over_range(self.theorem.spread.name, bits_for(digits) + 64), digits)
        else:
            value = self.enclose(self.formula, digits)
            if is_bound and self.theorem.at_most_one and value.upper > 1:
                value = Enclosure.between(value, 1, digits)
        return value._rounded("up" if is_bound else "nearest")

    def enclose(self, formula: Expr, digits: int) -> Enclosure:
        return hull([point.enclose(formula, digits) for point in self.points], digits)

    def _over_range(self, name: str, bits: int) -> arb:
        """The formula over the whole range of one name, in pieces, since a wide ball overestimates."""
        with precision(bits):
            low, high = self.points[0].ball(name, bits).lower(), self.points[1].ball(name, bits).upper()
            count = min(int(float((high / low).log()) * 1000) + 1, _MAX_PIECES)
            cuts = [low * (high / low) ** (arb(place) / count) for place in range(count + 1)]
            values = []
            for piece in map(arb.union, cuts, cuts[1:]):
                point = Environment(self._rules)
                point.set(name, lambda bits, piece=piece: piece)  # type: ignore[misc]
                values.append(point.ball(self.formula, bits))
            return reduce(arb.union, values)

    def compares(self, value: Enclosure, op: str, other: Term) -> bool:
        """Whether the bound, which `value` encloses, stands in that relation to a closed term."""
        left = self.formula if len(self.points) == 1 else upper_end(value)
        return self.points[-1].holds(Relation(left, op, other))

    def refutes_itself(self, value: Enclosure) -> bool:
        """Whether the value is a negative error bound, which then counts as one more failed check."""
        if not (self.theorem.error_bound and value.upper < 0):
            return False
        advice = "No error rate is negative, so an assumption is false or a hypothesis is missing."
        self.checks.append(Check("error bound >= 0", False, advice))
        return True

    def is_vacuous(self, value: Enclosure) -> bool:
        if not self.theorem.error_bound or value.upper < 1:
            return False
        try:
            return value.lower >= 1 or self.compares(value, ">=", ONE)
        except Undecided:
            return False  # it is a bound either way

    def details(self, digits: int) -> Iterator[tuple[str, Enclosure | int]]:
        for name in map(str, self.theorem.details):
            with suppress(Undefined, Undecided, OutsideHypotheses):
                if self.points[-1].uses(name):
                    value = self.enclose(var(name), digits)._rounded(_BOUNDING_DETAILS.get(name, "nearest"))
                    is_count = (
                        name in self.theorem.counts
                        and value.is_exact
                        and abs(value.upper) < 2**_MAX_COUNT_BITS
                    )
                    yield name, int(value.upper) if is_count else value
