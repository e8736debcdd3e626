"""A bound as a function of one input, sampled at exact points of every magnitude."""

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
_FAR_EXPONENTS = (6, 8, 10, 12, 15, 20, 30, 50, 100, 300, 1000)
_WHOLE_LADDER = [*range(1, 8), *(2**j for j in range(3, 32)), *(10**j for j in _FAR_EXPONENTS[2:])]
_REAL_LADDER = [*(d * 10**j for j in range(5) for d in (1, 2, 5)), *(10**j for j in _FAR_EXPONENTS)]
_EDGE_SPLITS = 24
_EVEN_STEPS = 40
_DIP_ROUNDS = 30
_NEIGHBOURS = 200
_COMB_ROUNDS, _COMB_LIMIT = 4, 2**24  # down to steps of 5% on the ladder of integers

_PROOF_SECONDS = 1.0


class Sample(NamedTuple):
    x: fmpq
    state: str  # one of the three above, or why there is no bound
    value: Enclosure | None = None


class Curve:
    def __init__(self, theorem: Theorem, given: Given, unknown: str, target: Term, *, whole: bool) -> None:
        self.theorem, self.given, self.unknown, self.target, self.whole = (
            theorem,
            given,
            unknown,
            target,
            whole,
        )
        self._samples: dict[fmpq, Sample] = {}

    @property
    def samples(self) -> list[Sample]:
        return [self._samples[x] for x in sorted(self._samples)]

    @property
    def valid(self) -> list[Sample]:
        return [sample for sample in self.samples if sample.value]

    def at(self, x: fmpq) -> Sample:
        if x not in self._samples:
            check_time()
            self._samples[x] = self._probe(x)
        return self._samples[x]

    def _probe(self, x: fmpq) -> Sample:
        run = Instance(self.theorem, self.given.at(self.unknown, num(x)))
        try:
            value = None if run.check() else run.value(_SAMPLE_DIGITS)
            if value and not run.refutes_itself(value):
                return Sample(x, MEETS if run.compares(value, "<=", self.target) else MISSES, value)
            self._refuse_gaps(run, x)
            failed = [check.name for check in run.checks if check.holds is False]
            return Sample(x, f"fails the hypothesis {failed[0]}" if failed else UNSETTLED)
        except Unfit as error:
            return Sample(x, f"does not apply ({str(error).partition('. ')[0].rstrip('.')})")
        except Undefined:
            return Sample(x, "is undefined")
        except Undecided:
            return Sample(x, UNSETTLED)

    def _refuse_gaps(self, run: Instance, x: fmpq) -> None:
        """With k = n/20 the bound exists only at scattered n, which a search by magnitude steps over."""
        for item in self.theorem.inputs:
            formula = self.given.numbers.get(item.name)
            if x < 1 or item.kind != "integer" or formula is None or self.unknown not in formula.variables:
                continue
            if not run.points[-1].holds(Relation(call("floor", formula), "=", formula)):
                text = show(formula)
                raise InputError(
                    f"'{item.name}' must be an integer, and {text} is not one at every {self.unknown}. "
                    f"Write floor({text}) or ceil({text})."
                )

    def scan(self, seconds_each: float) -> None:
        """Samples outward from 1 and -1 on a logarithmic scale, and then where the hypotheses change."""
        ladder = [fmpq(x) for x in (_WHOLE_LADDER if self.whole else _REAL_LADDER)]
        rays = [ladder] if self.whole else [ladder, [1 / x for x in ladder]]
        for ray in [[fmpq(0)], *rays, *[[-x for x in ray] for ray in rays]]:
            try:
                for x in ray:
                    with time_limit(seconds_each):
                        self.at(x)
            except OutOfTime:
                check_time()  # only this ray is given up: it gets slower further out
                self._samples[x] = Sample(x, UNSETTLED)
        for left, right in pairwise(self.samples):
            self._find_edges(left, right, _EDGE_SPLITS)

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
        return sum(sample.state == MEETS for sample in self._samples.values())

    def lowest(self) -> Sample:
        """Of the valid samples, of which there must be one."""
        return min(self.valid, key=lambda sample: by_upper_end(sample.value))  # type: ignore[arg-type]

    def look_closer(self) -> None:
        """If nothing meets the target yet: evenly over a bounded range, then around the least value seen."""
        samples, valid = self.samples, self.valid
        if not valid or self.is_met:
            return
        if samples[0] is not valid[0] and samples[-1] is not valid[-1]:
            low, width = valid[0].x, valid[-1].x - valid[0].x
            for step in range(1, _EVEN_STEPS):
                x = low + width * step / _EVEN_STEPS
                self.at(fmpq(x.floor()) if self.whole else x)
        self._follow_dip()

    def comb(self) -> None:
        """A plateau, such as a cap at 1, gives no sign of a dip: so halve every gap of moderate size."""
        for _ in range(_COMB_ROUNDS):
            for left, right in pairwise(self.samples):
                is_moderate = fmpq(1, _COMB_LIMIT) <= abs(left.x) <= _COMB_LIMIT
                if is_moderate and left.value and right.value and (x := self.between(left.x, right.x)):
                    self.at(x)
            if self.valid:
                self._follow_dip()
            if self.is_met:
                return

    def walk(self, start: fmpq, step: int) -> None:
        """Integer by integer, until many in a row miss: a jagged bound crosses its target more than once."""
        x, left = start, _NEIGHBOURS
        while left:
            left = _NEIGHBOURS if self.at(x).state == MEETS else left - 1
            x += step

    def _follow_dip(self) -> None:
        for _ in range(_DIP_ROUNDS):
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
        if high > 1000 * low:
            return fmpq(10) ** ((_magnitude(low) + _magnitude(high) + 1) // 2)
        unit = fmpq(10) ** (_magnitude(high - low) - 1)
        unit = max(unit, fmpq(1)) if self.whole else unit
        return ((low + high) / (2 * unit)).floor() * unit


def _magnitude(x: fmpq) -> int:
    """floor(log10(x))."""
    estimate = (x.p.bit_length() - x.q.bit_length() - 1) * 30103 // 100_000 - 1
    while fmpq(10) ** (estimate + 1) <= x:
        estimate += 1
    return estimate


def never_met(curve: Curve, beyond: tuple[Relation, ...]) -> tuple[bool, fmpq | None]:
    """Whether the prover shows the target missed wherever `beyond` holds; or else where it finds it met."""
    statement = _missing_statement(curve, beyond)
    if statement is None:
        return False, None
    from symbounds.proving.decide import decide

    verdict = decide(statement, timeout=_PROOF_SECONDS)
    witness = (verdict._point or {}).get(curve.unknown) if verdict.status == "refuted" else None
    return verdict.status == "proved", None if witness is None else exact_value(witness)


def _missing_statement(curve: Curve, beyond: tuple[Relation, ...]) -> Statement | None:
    """The claim that the bound exceeds the target, if it is one closed formula in the unknown."""

    def unknown(bits: int) -> fmpq:
        raise Undecided("this depends on the unknown")

    theorem = curve.theorem
    if curve.given.entries is not None:
        return None
    point = Environment({**definitions_of(theorem), **curve.given.numbers})
    point.set(curve.unknown, unknown)
    point.within_hypotheses = False  # so that a search is refused
    present = {*curve.given.numbers, curve.unknown}
    try:
        case = case_at(theorem, point, present)
        formula = point.exact(read(case.formula if case else theorem.formula))
        # Leaving a hypothesis out only makes the claim stronger.
        stated = [*stated_hypotheses(theorem), *(case.hypotheses if case else ())]
        links = [link for h in stated if not h.name and present.intersection(h.names) for link in h.relations]
        given = [Relation(point.exact(link.left), link.op, point.exact(link.right)) for link in links]
    except (OutsideHypotheses, Undecided, Undefined):
        return None
    integers = frozenset([curve.unknown] if curve.whole else [])
    return Statement((Relation(formula, ">", curve.target),), (*given, *beyond), integers)
