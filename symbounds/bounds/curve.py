"""A bound as a function of one input, sampled at exact points of every magnitude."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from flint import fmpq

from symbounds.bounds.environment import Environment, OutsideHypotheses, Unfit, read
from symbounds.bounds.inputs import Given
from symbounds.bounds.instance import Instance, case_at, definitions_of, stated_hypotheses
from symbounds.bounds.theorem import Theorem
from symbounds.errors import InputError
from symbounds.kernel.limits import OutOfTime, Undecided, check_time, time_limit
from symbounds.kernel.points import Undefined, exact_value
from symbounds.kernel.statements import Relation, Statement
from symbounds.kernel.terms import Term, call, num
from symbounds.numeric import Enclosure
from symbounds.numeric.enclosure import by_upper_end
from symbounds.syntax import show

MEETS, MISSES, UNSETTLED = "meets the target", "misses the target", "is not settled"

_SAMPLE_DIGITS = 12
_SMALLEST = fmpq(1, 10**100_000)  # a bisection toward 0 stops here
_FAR_APART = 1000  # between ends with a greater ratio, a bisection halves the exponent
# The magnitudes that are sampled first.
_FAR_EXPONENTS = (6, 8, 10, 12, 15, 20, 30, 50, 100, 300, 1000)
_WHOLE_GRID = [*range(1, 8), *(2**j for j in range(3, 32)), *(10**j for j in _FAR_EXPONENTS[2:])]
_REAL_GRID = [*(d * 10**j for j in range(5) for d in (1, 2, 5)), *(10**j for j in _FAR_EXPONENTS)]
_EDGE_BISECTIONS = 24  # toward a place where a hypothesis starts to hold
_EVEN_STEPS = 40  # across a bounded range in which the hypotheses hold
_DIP_BISECTIONS = 30  # around the least value seen
_MISSES_IN_A_ROW = 200  # end a walk over the integers
_GRID_HALVINGS = 4  # leave steps of 5% between integers
_MODERATE = 2**24  # the grid is made finer only from the inverse of this up to this
_PROOF_SECONDS = 1.0


class Sample(NamedTuple):
    x: fmpq
    state: str  # MEETS, MISSES, UNSETTLED, or why there is no bound
    value: Enclosure | None = None


@dataclass(eq=False)
class Curve:
    """The samples taken so far of a bound, as the input `unknown` varies."""

    theorem: Theorem
    given: Given
    unknown: str
    target: Term
    whole: bool  # whether the unknown is an integer
    _samples: dict[fmpq, Sample] = field(default_factory=dict)

    @property
    def samples(self) -> list[Sample]:
        return [self._samples[x] for x in sorted(self._samples)]

    @property
    def valid(self) -> list[Sample]:
        """The samples at which there is a bound."""
        return [sample for sample in self.samples if sample.value]

    def at(self, x: fmpq) -> Sample:
        if x not in self._samples:
            check_time()
            self._samples[x] = self._probe(x)
        return self._samples[x]

    def _probe(self, x: fmpq) -> Sample:
        instance = Instance(self.theorem, self.given.at(self.unknown, num(x)))
        try:
            value = None if instance.check() else instance.value(_SAMPLE_DIGITS)
            if value and not instance.reject_if_negative(value):
                return Sample(x, MEETS if instance.compares(value, "<=", self.target) else MISSES, value)
            self._refuse_gaps(instance, x)
            failed = [check.name for check in instance.checks if check.holds is False]
            return Sample(x, f"fails the hypothesis {failed[0]}" if failed else UNSETTLED)
        except Unfit as error:
            return Sample(x, f"does not apply ({str(error).partition('. ')[0].rstrip('.')})")
        except Undefined:
            return Sample(x, "is undefined")
        except Undecided:
            return Sample(x, UNSETTLED)

    def _refuse_gaps(self, instance: Instance, x: fmpq) -> None:
        """With k = n/20 the bound exists only at scattered n, which a search by magnitude steps over."""
        for item in self.theorem.inputs:
            formula = self.given.numbers.get(item.name)
            if x < 1 or item.kind != "integer" or formula is None or self.unknown not in formula.variables:
                continue
            if not instance.environments[-1].holds(Relation(call("floor", formula), "=", formula)):
                text = show(formula)
                raise InputError(
                    f"'{item.name}' must be an integer, and {text} is not one at every {self.unknown}. "
                    f"Write floor({text}) or ceil({text})."
                )

    def scan(self, seconds_each: float) -> None:
        """Samples outward from 1 and -1 on a logarithmic scale, and then where the hypotheses change."""
        grid = [fmpq(x) for x in (_WHOLE_GRID if self.whole else _REAL_GRID)]
        rays = [grid] if self.whole else [grid, [1 / x for x in grid]]
        for ray in [[fmpq(0)], *rays, *[[-x for x in ray] for ray in rays]]:
            try:
                for x in ray:
                    with time_limit(seconds_each):
                        self.at(x)
            except OutOfTime:
                check_time()  # only this ray is given up: it gets slower further out
                self._samples[x] = Sample(x, UNSETTLED)
        for left, right in pairwise(self.samples):
            self._find_edges(left, right, _EDGE_BISECTIONS)

    def _find_edges(self, left: Sample, right: Sample, splits: int) -> None:
        """A narrow range in which the hypotheses hold shows as two neighbours that fail different ones."""
        is_edge = left.state != right.state and not (left.value and right.value)
        if is_edge and splits and UNSETTLED not in (left.state, right.state) and left.x * right.x > 0:
            x = self.between(left.x, right.x)
            if x is not None:
                middle = self.at(x)
                self._find_edges(left, middle, splits - 1)
                self._find_edges(middle, right, splits - 1)

    @property
    def is_met(self) -> bool:
        return self.hits > 0

    @property
    def hits(self) -> int:
        """How many samples meet the target."""
        return sum(sample.state == MEETS for sample in self._samples.values())

    def lowest(self) -> Sample:
        """The valid sample with the least bound. There must be one."""
        return min(self.valid, key=lambda sample: by_upper_end(sample.value))  # type: ignore[arg-type]

    def look_closer(self) -> None:
        """If the target is not met yet, samples evenly over a bounded range and around the least value."""
        samples, valid = self.samples, self.valid
        if not valid or self.is_met:
            return
        if samples[0] is not valid[0] and samples[-1] is not valid[-1]:
            low, width = valid[0].x, valid[-1].x - valid[0].x
            for step in range(1, _EVEN_STEPS):
                x = low + width * step / _EVEN_STEPS
                self.at(fmpq(x.floor()) if self.whole else x)
        self._follow_dip()

    def halve_gaps(self) -> None:
        """Makes the grid finer. A plateau, such as a cap at 1, gives no sign of where the bound dips."""
        for _ in range(_GRID_HALVINGS):
            for left, right in pairwise(self.samples):
                is_moderate = fmpq(1, _MODERATE) <= abs(left.x) <= _MODERATE
                if is_moderate and left.value and right.value and (x := self.between(left.x, right.x)):
                    self.at(x)
            if self.valid:
                self._follow_dip()
            if self.is_met:
                return

    def walk(self, start: fmpq, step: int) -> None:
        """Samples each integer until many in a row miss, since a jagged bound crosses its target often."""
        x, left = start, _MISSES_IN_A_ROW
        while left:
            left = _MISSES_IN_A_ROW if self.at(x).state == MEETS else left - 1
            x += step

    def _follow_dip(self) -> None:
        """Bisects on both sides of the least value seen."""
        for _ in range(_DIP_BISECTIONS):
            samples = self.samples
            place = samples.index(self.lowest())
            around = samples[max(place - 1, 0) : place + 2]
            if self.is_met or len(around) < 3 or not all(sample.value for sample in around):
                return
            for left, right in pairwise(around):
                if (x := self.between(left.x, right.x)) is not None:
                    self.at(x)

    def between(self, low: fmpq, high: fmpq) -> fmpq | None:
        """A short decimal near the middle, on a logarithmic scale if the two are far apart."""
        if high <= 0:
            mirrored = self.between(-high, -low)
            return None if mirrored is None else -mirrored
        if self.whole and high - low <= 1 or high <= _SMALLEST:
            return None
        if low < 0:
            return fmpq(0)
        if low == 0:
            return fmpq(1) if high > 1 else min(high / 10, high * high)
        if high > _FAR_APART * low:
            return fmpq(10) ** ((_magnitude(low) + _magnitude(high) + 1) // 2)
        unit = fmpq(10) ** (_magnitude(high - low) - 1)
        unit = max(unit, fmpq(1)) if self.whole else unit
        return ((low + high) / (2 * unit)).floor() * unit


def _magnitude(x: fmpq) -> int:
    """floor(log10(x))."""
    estimate = (x.p.bit_length() - x.q.bit_length() - 1) * 30103 // 100_000 - 1  # log10(2) = 0.30103
    while fmpq(10) ** (estimate + 1) <= x:
        estimate += 1
    return estimate


def never_met(curve: Curve, beyond: tuple[Relation, ...]) -> tuple[bool, fmpq | None]:
    """Whether the prover shows that the target is missed wherever `beyond` holds, and any counterexample."""
    statement = _target_missed(curve, beyond)
    if statement is None:
        return False, None
    from symbounds.proving.decide import decide

    verdict = decide(statement, timeout=_PROOF_SECONDS)
    witness = (verdict._point or {}).get(curve.unknown) if verdict.status == "refuted" else None
    return verdict.status == "proved", None if witness is None else exact_value(witness)


def _target_missed(curve: Curve, beyond: tuple[Relation, ...]) -> Statement | None:
    """The claim that the bound exceeds the target, if it is one closed formula in the unknown."""

    def unknown(bits: int) -> fmpq:
        raise Undecided("this depends on the unknown")

    theorem = curve.theorem
    if curve.given.entries is not None:
        return None
    env = Environment({**definitions_of(theorem), **curve.given.numbers})
    env.set(curve.unknown, unknown)
    env.within_hypotheses = False  # so that a computed quantity is refused
    present = {*curve.given.numbers, curve.unknown}
    try:
        case = case_at(theorem, env, present)
        formula = env.exact(read(case.formula if case else theorem.formula))
        # Leaving a hypothesis out only makes the claim stronger.
        stated = [*stated_hypotheses(theorem), *(case.hypotheses if case else ())]
        links = [link for h in stated if not h.name and present.intersection(h.names) for link in h.relations]
        given = [Relation(env.exact(link.left), link.op, env.exact(link.right)) for link in links]
    except (OutsideHypotheses, Undecided, Undefined):
        return None
    integers = frozenset([curve.unknown] if curve.whole else [])
    return Statement((Relation(formula, ">", curve.target),), (*given, *beyond), integers)
