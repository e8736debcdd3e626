"""A numerical estimate of the value at which a constant stops making a claim false."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from flint import fmpq

from symbounds.kernel.expansion import Model
from symbounds.kernel.parameters import is_allowed, limits_of, with_value
from symbounds.kernel.statements import Statement
from symbounds.kernel.terms import Term, num, var
from symbounds.search.numbers import decade, exact, simplest_between
from symbounds.search.refute.hunt import Hunt
from symbounds.search.refute.witnesses import Witness
from symbounds.search.regions import Region

# First guesses at the constant: these, then the ends of its range, then other scales.
_LIKELY = [fmpq(q) for q in (1, 2, "1/2", 4, 10, "1/10", 100)]
_OTHER_SCALES = [fmpq(1, 100), fmpq(0), *[fmpq(10) ** n for n in (3, -3, 6, -6, 12, -12, 30, -30)]]
_SMALLEST = fmpq(1, 10**40)  # in size, of a value other than 0
_WIDE_RATIO = 16  # of the ends, beyond which a bracket is cut near their geometric mean
_MAX_TURNS = 400


class Threshold:
    """Brings together `bad`, at which a counterexample was seen, and `good`, at which none was."""

    def __init__(self, statement: Statement, constant: str, digits: int) -> None:
        self.statement, self.constant, self.digits = statement, constant, digits
        self.bad: fmpq | None = None
        self.good: fmpq | None = None
        self._rows: list[list[float]] = []
        self._exact: Witness | None = None

    @property
    def direction(self) -> int:
        return 1 if self.good > self.bad else -1  # type: ignore[operator]

    def allows(self, value: fmpq) -> bool:
        return is_allowed(self.statement, self.constant, num(value))

    def _hunt(self, value: fmpq) -> Hunt:
        limits = limits_of(self.statement, self.constant)
        conclusions = tuple([with_value(r, self.constant, num(value)) for r in self.statement.conclusions])
        given = tuple(
            [with_value(r, self.constant, num(value)) for r in self.statement.given if r not in limits]
        )
        return Hunt(replace(self.statement, conclusions=conclusions, given=given))

    def _trials(self) -> Iterator[fmpq]:
        facts = tuple([fact for limit in limits_of(self.statement, self.constant) for fact in limit.facts()])
        region = Region(facts, self.statement.integers & {self.constant}, [self.constant])
        known = region.context.enclose(var(self.constant))
        ends = [end for end in (known.lo, known.hi) if isinstance(end, fmpq)]
        spread = [exact(point[self.constant]) for point in region.samples.points] if facts else []
        inner = [
            self.on_grid(value, 1) for value in spread[len(spread) // 2 :: 4] + spread[::4] + spread[-1:]
        ]
        values = [
            *_LIKELY,
            *[self.on_grid(e, s) for e, s in zip(ends, (1, -1))],
            *_OTHER_SCALES,
            *inner,
            *[-q for q in _LIKELY + _OTHER_SCALES],
        ]
        yield from filter(self.allows, {(q.p, q.q): q for q in values}.values())

    def start(self) -> bool:
        """Find a bad value and a good one, if there are both."""
        seen: dict[bool, list[fmpq]] = {True: [], False: []}
        for value in self._trials():
            seen[self._fails(value, effort=2)].append(value)
            if seen[True] and seen[False]:
                self.bad, self.good = min(
                    [(b, g) for b in seen[True] for g in seen[False]], key=lambda p: abs(p[0] - p[1])
                )
                return True
        self.bad, self.good = [values[0] if values else None for values in (seen[True], seen[False])]
        return False

    def _fails(self, value: fmpq, effort: int) -> bool:
        hunt = self._hunt(value)
        simple, found = hunt.quick(), [row for row, _ in hunt.worst(self._rows, effort)]
        self._rows, self._exact = found or self._rows, self._exact if simple is None else simple
        return bool(found) or simple is not None

    def learn(self, value: fmpq, witness: Mapping[str, Term], good: fmpq) -> None:
        """Go on from a counterexample that was found elsewhere, at a value that seemed good."""
        self._exact = {name: term for name, term in witness.items() if name != self.constant}
        self.bad, self.good = self._pushed(value, good), good
        self.narrow()

    def unit(self, value: fmpq) -> fmpq:
        """A power of ten that is at most 10^-digits of the value."""
        if self.constant in self.statement.integers:
            return fmpq(1)
        power = decade(max(abs(value), _SMALLEST))
        if fmpq(10) ** (power + 1) < abs(value):  # `decade` may be one too small
            power += 1
        return fmpq(10) ** (power - self.digits)

    def on_grid(self, value: fmpq, side: int) -> fmpq:
        """The value rounded to a multiple of its unit: up if `side` is 1, and down if it is -1."""
        unit = self.unit(value)
        return side * (side * value / unit).ceil() * unit

    def after(self, value: fmpq, steps: int = 1) -> fmpq:
        """The next value on the grid from bad towards good."""
        return self.on_grid(
            value + self.direction * self.unit(value) * (steps - fmpq(19, 20)), self.direction
        )

    def _between(self, a: fmpq, b: fmpq) -> fmpq | None:
        """A value on the grid near the middle, or None if there is none strictly between."""
        small, large = sorted((abs(a), abs(b)))
        if a * b < 0:
            return fmpq(0)
        if large > _WIDE_RATIO * small and large > _SMALLEST:
            middle = (a + b) / 2 ** max(
                2, (large / max(small, _SMALLEST)).floor().bit_length() // 2 if small else 8
            )
        else:
            middle = simplest_between(*sorted(((9 * a + 7 * b) / 16, (7 * a + 9 * b) / 16)))
        options = [self.on_grid(middle, side) for side in (1, -1)]
        return next((q for q in options if min(a, b) < q < max(a, b) and abs(q) >= _SMALLEST), None)

    def narrow(self) -> None:
        """Alternate halving with a step of one unit. Each counterexample is pushed as far as it goes."""
        for turn in range(_MAX_TURNS):
            assert self.bad is not None and self.good is not None
            middle = self._between(self.bad, self.good)
            if middle is None:
                return
            trial = self.after(self.bad) if turn % 2 and self.bad else middle
            if self._fails(trial, effort=1) or (turn % 2 and self._fails(trial, effort=3)):
                self.bad = self._pushed(trial, self.good)
            else:
                self.good = trial

    def _pushed(self, bad: fmpq, limit: fmpq) -> fmpq:
        """The value nearest to `limit` at which a counterexample already found still fails."""
        while (middle := self._between(bad, limit)) is not None:
            hunt = self._hunt(middle)
            failing = [row for row in self._rows if hunt.fails_at(row)]
            self._rows = failing or self._rows
            fails = failing or (self._exact is not None and hunt.witnesses.confirms(self._exact))
            bad, limit = (middle, limit) if fails else (bad, middle)
        return bad

    def model(self) -> Model | None:
        """A counterexample at `bad`, where a point would not be one."""
        return None

    def witness(self) -> Witness:
        """An exact counterexample at `bad`, or nothing."""
        hunt = self._hunt(self.bad)
        found = next(filter(None, map(hunt.witness_at, self._rows)), self._exact)
        return {**found, self.constant: num(self.bad)} if found is not None else {}
