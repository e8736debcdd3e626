"""Both sides of a refuted relation along one variable, the others being held at the counterexample."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from flint import arb, fmpq

from symbounds.kernel.limits import OutOfTime, Undecided, precision, time_limit
from symbounds.kernel.points import TRUE_AT, Undefined, Value, evaluate
from symbounds.kernel.statements import Relation, Statement
from symbounds.kernel.terms import Term

_SECONDS = 2  # for each variable
_STEPS = 60  # to each side of the counterexample
_MAX_VARIABLES = 6
_BITS, _MAX_BITS = 192, 8192


class Sample(NamedTuple):
    """A value is None where it is undefined or was not settled, and where a hypothesis does not hold."""

    x: Value
    left: Value | None = None
    right: Value | None = None
    gap: Value | None = None  # left - right
    holds: bool | None = None


@dataclass(frozen=True)
class Slice:
    variable: str  # empty if the relation has none
    samples: tuple[Sample, ...]
    witness: Sample
    is_logarithmic: bool = False
    is_discrete: bool = False

    @property
    def interest(self) -> tuple[bool, bool, bool, int]:
        """Greater if the relation turns true in view, if it is a curve, and if more of it is in view."""
        is_true_somewhere = any(sample.holds for sample in self.samples)
        drawn = [sample.gap for sample in self.samples if sample.gap is not None]
        varies = any(gap < drawn[0] or gap > drawn[0] for gap in drawn)
        return is_true_somewhere, varies, not self.is_discrete, len(drawn)


def best_slice(statement: Statement, failed: Relation, point: Mapping[str, Term]) -> Slice | None:
    """None if the sides cannot be evaluated in good time."""
    slices = []
    with suppress(OutOfTime, Undecided):
        with time_limit(_SECONDS):
            centre = {name: evaluate(value, _MAX_BITS) for name, value in point.items()}
            bits = min(_BITS + 4 * max(map(_magnitude, centre.values()), default=0), _MAX_BITS)
            sampler = _Sampler(statement, failed, centre, bits)
            witness = sampler.sides(fmpq(0), centre)._replace(holds=False)
        for name in sorted(failed.left.variables | failed.right.variables)[:_MAX_VARIABLES]:
            with suppress(OutOfTime), time_limit(_SECONDS):
                slices.append(sampler.along(name, witness._replace(x=centre[name])))
        if not failed.left.variables | failed.right.variables:
            slices.append(Slice("", (witness,), witness))
    return max(slices, key=lambda found: found.interest, default=None)


def _magnitude(value: Value) -> int:
    """About |log2 |value||."""
    mantissa, exponent = arb(value).mid().man_exp()
    return min(abs(int(exponent) + mantissa.bit_length()), _MAX_BITS)


@dataclass(frozen=True)
class _Sampler:
    statement: Statement
    failed: Relation
    centre: Mapping[str, Value]
    bits: int

    def along(self, name: str, witness: Sample) -> Slice:
        middle, is_integer = witness.x, name in self.statement.integers
        # Far from 1, equal ratios show more than equal steps: beyond about 2^6 for an integer, or else 2^3.
        is_extreme = _magnitude(middle) > (6 if is_integer else 3)
        is_logarithmic = is_extreme and middle > 0
        steps = range(-_STEPS, _STEPS + 1)
        with precision(self.bits):
            if is_logarithmic:
                places = [middle * fmpq(21, 20) ** step for step in steps]
            else:
                reach = abs(middle) if abs(middle) > 1 or is_extreme else 1
                reach = max(reach, 8) if is_integer else reach
                places = [middle + reach * fmpq(step, _STEPS) for step in steps]
            if is_integer:
                places = sorted({fmpq(x.floor()) for x in places if isinstance(x, fmpq)})
        samples = [witness if x == middle else self._at(name, x) for x in places] or [witness]
        return Slice(name, tuple(samples), witness, is_logarithmic, is_integer and not is_logarithmic)

    def sides(self, x: Value, at: Mapping[str, Value], relation: Relation | None = None) -> Sample:
        relation = relation or self.failed
        values: list[Value | None] = []
        is_undefined = False
        for term in (relation.left, relation.right, relation.left - relation.right):
            try:
                values.append(evaluate(term, self.bits, at))
            except (Undefined, Undecided) as error:
                values.append(None)
                is_undefined |= isinstance(error, Undefined)
        left, right, gap = values
        sign = None if gap is None else 1 if gap > 0 else -1 if gap < 0 else 0 if gap == 0 else None
        holds = False if is_undefined else None if sign is None else sign in TRUE_AT[relation.op]
        return Sample(x, left, right, gap, holds)

    def _at(self, name: str, x: Value) -> Sample:
        at = {**self.centre, name: x}
        moved = [link for link in self.statement.given if name in link.left.variables | link.right.variables]
        return self.sides(x, at) if all(self.sides(x, at, link).holds for link in moved) else Sample(x)
