"""Simple exact numbers near inexact ones."""

from collections.abc import Callable, Iterator
from functools import partial

from flint import arb, fmpq

from symbounds.kernel.limits import precision
from symbounds.kernel.terms import ONE, PI, E, Term, call, num

_SURDS = (2, 3, 5, 6, 7)  # whose square roots are tried as units
_SHIFTS = [fmpq(q) for q in (-1, 1, "-1/2", "1/2", -2, 2)]


_SMALLEST, _LARGEST = 1e-12, 1e12  # of the values that get a closed form
# The height of a rational p/q is |p|*q. A form built on one counts as this many times higher.
_WITH_UNIT, _IN_FUNCTION, _WITH_SHIFT = 4, 6, 40


def simplest_between(lo: fmpq, hi: fmpq) -> fmpq:
    """The rational with the smallest denominator in [lo, hi]."""
    if lo <= 0 <= hi:
        return fmpq(0)
    if hi < 0:
        return -simplest_between(-hi, -lo)
    if lo.ceil() <= hi:
        return fmpq(lo.ceil())
    whole = lo.floor()
    return whole + 1 / simplest_between(1 / (hi - whole), 1 / (lo - whole))


def exact(value: arb) -> fmpq:
    """The midpoint of the ball."""
    return value.mid().fmpq()


def decade(value: fmpq) -> int:
    """floor(log10 |value|), or one less."""
    with precision(64):
        return int(exact(abs(arb(value)).log_base(10).lower()).floor())


def roundings(value: fmpq, most_digits: int = 40) -> Iterator[fmpq]:
    """Ever closer simple numbers on both sides of the value."""
    if not value:
        yield value
        return
    scale, side = fmpq(10) ** decade(value), 1 if value > 0 else -1
    yield from (side * scale, side * scale * 10)
    for digits in range(most_digits):
        unit = scale / 10**digits
        if fmpq(1, 1000) < abs(value) < 1000:
            yield simplest_between(value - unit / 2, value + unit / 2)
        yield from ((value / unit).floor() * unit, (value / unit).ceil() * unit)


def closed_forms(value: arb, tolerance: float, height: int = 1000) -> list[Term]:
    """Short closed forms within a relative tolerance of the value, simplest first."""
    if not value.is_finite() or not _SMALLEST < abs(value) < _LARGEST:
        return [num(0)] if abs(value) < 1 else []
    found: list[tuple[int, Term]] = []

    def fit(target: arb, build: Callable[[Term], Term], penalty: int) -> None:
        if target.is_finite() and _SMALLEST < abs(target) < _LARGEST:
            centre, slack = exact(target), exact(abs(target) * tolerance)
            q = simplest_between(centre - slack, centre + slack)
            if abs(q.p) * q.q * penalty <= height:
                found.append((int(abs(q.p) * q.q * penalty), build(num(q))))

    with precision(192):
        ln2 = call("ln", num(2))
        units = [(ONE, arb(1)), (PI, arb.pi()), (E, arb.const_e()), (ln2, arb.const_log2())]
        units += [(call("sqrt", num(n)), arb(n).sqrt()) for n in _SURDS]
        units.append((call("sqrt", PI), arb.pi().sqrt()))
        for unit, size in units:
            fit(value / size, partial(_scaled, unit), 1 if unit is ONE else _WITH_UNIT)
            if unit.op in ("pi", "e", "ln") or PI in unit.args:
                fit(value * size, partial(_divided, unit), _WITH_UNIT)
            for shift in _SHIFTS if unit is not ONE else ():
                fit((value - shift) / size, partial(_shifted, unit, shift), _WITH_SHIFT)
        fit(value.log(), lambda q: call("exp", q), _IN_FUNCTION)
        fit(value.exp(), lambda q: call("ln", q), _IN_FUNCTION)
        fit(value * value, lambda q: call("sqrt", q) if value > 0 else -call("sqrt", q), _IN_FUNCTION)
    return list(dict.fromkeys(term for _, term in sorted(found, key=lambda pair: pair[0])))


def _scaled(unit: Term, q: Term) -> Term:
    return q if unit is ONE else unit if q is ONE else q * unit


def _divided(unit: Term, q: Term) -> Term:
    return q / unit


def _shifted(unit: Term, shift: fmpq, q: Term) -> Term:
    return _scaled(unit, q) + num(shift)
