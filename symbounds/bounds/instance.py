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
from symbounds.bounds.inputs import LIST_LENGTH, Given
from symbounds.bounds.theorem import Case, Constant, Detail, Hypothesis, Input, Theorem
from symbounds.kernel.limits import Undecided, precision
from symbounds.kernel.points import Undefined
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import ONE, Term, call, var
from symbounds.numeric import Enclosure
from symbounds.numeric.enclosure import bits_for, hull, stated, upper_end
from symbounds.numeric.evaluation import why_undefined

_MAX_COUNT_BITS = 10_000  # Python's json refuses a longer integer
_CHECK_DIGITS, _CHECK_BITS = 12, 128  # of the values shown beside a hypothesis
# A range is cut into pieces whose ends differ by a thousandth, or into at most this many.
_PIECES_PER_NAT, _MAX_PIECES = 1000, 256
_RANGE_SPARE_BITS = 64


@lru_cache(maxsize=256)
def definitions_of(theorem: Theorem) -> dict[str, Term | Computed]:
    """What each name stands for when no value is given for it."""
    items: list[Input | Constant] = [*theorem.arguments, *theorem.constants]
    defaults = {item.name: item.default for item in items if item.default is not None} | theorem.steps
    return {name: value if isinstance(value, Computed) else read(value) for name, value in defaults.items()}


def stated_hypotheses(theorem: Theorem) -> list[Hypothesis]:
    return [Hypothesis(item) if isinstance(item, str) else item for item in theorem.hypotheses]


@lru_cache(maxsize=256)
def hypotheses_of(theorem: Theorem) -> tuple[Hypothesis, ...]:
    """That integer inputs are whole and constants positive, and then the stated hypotheses."""
    whole = [_is_integer(item.name) for item in theorem.inputs if item.kind == "integer"]
    positive = [Hypothesis(f"{constant.name} > 0") for constant in theorem.constants]
    return (*whole, *positive, *stated_hypotheses(theorem))


def _is_integer(name: str) -> Hypothesis:
    return Hypothesis(f"{name} is an integer", links=(Relation(call("floor", var(name)), "=", var(name)),))


def case_at(theorem: Theorem, env: Environment, given: set[str]) -> Case | None:
    cases = (case for case in theorem.cases if given.issuperset(case.given))
    return next((case for case in cases if not case.when or env.holds(case.when)), None)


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
    """A theorem at given inputs. Call `check` before `value` or `details`.

    It has one environment, or two for a list known only by enclosures: at their lower and their upper ends.
    """

    def __init__(self, theorem: Theorem, given: Given) -> None:
        self.theorem, self.given = theorem, given
        self.formula = read(theorem.formula)
        self.checks: list[Check] = []
        self.environments: list[Environment] = []
        self._definitions = {**definitions_of(theorem), **given.numbers}

    def check(self) -> str:
        """Checks the hypotheses and picks the formula. Returns "" if all hold, or else the status."""
        self._make_environments()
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
        if case := case_at(self.theorem, self.environments[-1], set(self.given.numbers)):
            self.formula = read(case.formula)
            for hypothesis in case.hypotheses:
                self._check(hypothesis)

    def _make_environments(self) -> None:
        top = Environment(self._definitions)
        self.environments = [top]
        numbers = self.given.closed()
        for name, value in numbers.items():
            check_number(value, f"The value of '{name}'")
        if self.given.entries is None:
            return
        lower, top.list = self.given.entries.ends(numbers)
        if LIST_LENGTH in numbers and top.holds(f"1 <= {LIST_LENGTH} < {top.list.rank}"):
            raise Unfit(f"The list has {top.list.rank} entries above 0, which is more than {LIST_LENGTH}.")
        # A tuned bound is taken at the upper ends alone, where it is a bound for every list inside them.
        is_tuned = any(isinstance(item, Computed) and item.tuned for item in self._definitions.values())
        if lower is not top.list and not is_tuned:
            self.environments = [Environment(self._at_end(0), lower), Environment(self._at_end(1), top.list)]

    def _at_end(self, end: int) -> dict[str, Term | Computed]:
        """The definitions at the lower (0) or the upper (1) ends of the list's enclosures."""
        spread = self.theorem.spread
        if spread is None:
            return self._definitions
        return self._definitions | {
            spread.name: Computed("", "", lambda _: spread.ends(*self.environments)[end], total=True)
        }

    def _check(self, hypothesis: Hypothesis) -> None:
        names = hypothesis.names
        if names and not any(name in self.given.numbers or name in self.theorem.steps for name in names):
            return  # it is only about inputs that were left out
        none_failed_yet = all(check.holds for check in self.checks)
        advice = hypothesis.advice
        try:
            verdicts = {
                hypothesis.test(env) if hypothesis.test else all(map(env.holds, hypothesis.relations))
                for env in self.environments
            }
            holds = verdicts.pop() if len(verdicts) == 1 else None
            advice = advice if holds is False else "The enclosures of the list are too wide to tell."
        except OutsideHypotheses:
            return
        except Undefined as error:
            if not none_failed_yet:
                return  # the earlier failure is the cause
            holds, advice = False, why_undefined(error)
        except Undecided as error:
            holds, advice = None, f"Not settled: {error}."
        shown = {name: value for name in names if (value := self._rough_value(name)) is not None}
        self.checks.append(Check(hypothesis.label, holds, "" if holds else advice, shown))
        if not holds:
            for env in self.environments:
                env.within_hypotheses = False

    def _rough_value(self, name: str) -> Enclosure | None:
        try:
            values = [env.name_at_bits(name)(_CHECK_BITS) for env in self.environments]
        except (Undefined, Undecided, OutsideHypotheses):
            return None
        return hull([Enclosure.of(value, _CHECK_DIGITS) for value in values], _CHECK_DIGITS)

    def value(self, digits: int) -> Enclosure:
        """The formula's value: rounded up as an upper bound, or to nearest if a hypothesis does not hold."""
        is_bound = all(check.holds for check in self.checks)
        spread = self.theorem.spread
        if spread and len(self.environments) > 1 and self.formula is not var(spread.name):
            value = Enclosure.of(self._over_range(spread.name, bits_for(digits) + _RANGE_SPARE_BITS), digits)
        else:
            value = self.enclose(self.formula, digits)
            if is_bound and self.theorem.at_most_one and value.upper > 1:
                value = Enclosure.between(value, 1, digits)
        return value._rounded("up" if is_bound else "nearest")

    def enclose(self, formula: Expr, digits: int) -> Enclosure:
        return hull([env.enclose(formula, digits) for env in self.environments], digits)

    def _over_range(self, name: str, bits: int) -> arb:
        """The formula over the whole range of one name, in pieces, since a wide ball overestimates."""
        with precision(bits):
            lowest, highest = self.environments
            low, high = lowest.ball(name, bits).lower(), highest.ball(name, bits).upper()
            count = min(int(float((high / low).log()) * _PIECES_PER_NAT) + 1, _MAX_PIECES)
            cuts = [low * (high / low) ** (arb(place) / count) for place in range(count + 1)]
            values = []
            for piece in map(arb.union, cuts, cuts[1:]):
                env = Environment(self._definitions)
                env.set(name, lambda bits, piece=piece: piece)  # type: ignore[misc]
                values.append(env.ball(self.formula, bits))
            return reduce(arb.union, values)

    def compares(self, value: Enclosure, op: str, other: Term) -> bool:
        """Whether the bound, which `value` encloses, stands in that relation to a closed term."""
        left = self.formula if len(self.environments) == 1 else upper_end(value)
        return self.environments[-1].holds(Relation(left, op, other))

    def reject_if_negative(self, value: Enclosure) -> bool:
        """Whether the value is a negative error bound. If so, one more failed check is recorded."""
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
        """The values of those of the theorem's details that the evaluation has needed."""
        for item in self.theorem.details:
            symbol, rounding, is_count = item if isinstance(item, Detail) else Detail(item)
            with suppress(Undefined, Undecided, OutsideHypotheses):
                if self.environments[-1].uses(name := str(symbol)):
                    value = self.enclose(var(name), digits)._rounded(rounding)
                    as_int = is_count and value.is_exact and abs(value.upper) < 2**_MAX_COUNT_BITS
                    yield name, int(value.upper) if as_int else value
