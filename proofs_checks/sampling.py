"""Hypothesis strategies for points that satisfy a claim's hypotheses, with weight on their edges."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate, product
from operator import mul
from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from .formulas import Real, mp
from .second_reading import Point, Reading

_SIZES = st.one_of(
    st.integers(-120, 60).map(lambda tenths: mp.mpf(10) ** (mp.mpf(tenths) / 10)),
    st.integers(0, 40).map(lambda quarters: mp.mpf(quarters) / 4),
)
_TINY = st.integers(1, 30).map(lambda power: mp.mpf(10) ** -power)
_SHARES = st.one_of(st.integers(0, 64).map(lambda n: mp.mpf(n) / 64), _TINY, _TINY.map(lambda tiny: 1 - tiny))
_SIGNS = st.sampled_from((1, 1, 1, -1))
_LENGTH = 12  # a sequence is constant beyond this
_INDICES = st.integers(0, _LENGTH).map(mp.mpf)


@st.composite
def _falling_sequences(draw: st.DrawFn) -> Callable[[Real], Real]:
    """Positive, with repeats and sharp drops."""
    ratios = draw(st.lists(_SHARES.map(lambda share: share or 1), min_size=1, max_size=_LENGTH))
    terms = list(accumulate(ratios, mul, initial=draw(_SIZES) or mp.one))
    return lambda index: terms[min(int(index), len(terms)) - 1]


@st.composite
def points(draw: st.DrawFn, reading: Reading) -> Point:
    """Each variable in turn is drawn within the bounds that the earlier ones set for it."""
    point: dict[str, Any] = {name: draw(_falling_sequences()) for name in reading.sequences}
    for law, index in product(reading.laws, range(_LENGTH + 2)):
        at = point | dict.fromkeys(law.variables, mp.mpf(index))
        assume(not law.applies(at) or law.holds(at))
    for name in draw(st.permutations(reading.variables)):
        sizes = _INDICES if reading.sequences and name in reading.integers else _SIZES
        low = max(_bounds(reading, name, point, ">"), default=None)
        high = min(_bounds(reading, name, point, "<"), default=None)
        if low is not None and high is not None:
            value = low + (high - low) * draw(_SHARES)
        elif low is not None or high is not None:
            value = low + draw(sizes) if high is None else high - draw(sizes)
        else:
            value = draw(sizes) * draw(_SIGNS)
        point[name] = (mp.ceil if high is None else mp.floor)(value) if name in reading.integers else value
    assume(reading.applies(point))
    return point


def _bounds(reading: Reading, name: str, point: Point, direction: str) -> Iterator[Real]:
    """The values of b in the hypotheses `name > b`, or `name < b`, as far as they are known yet."""
    for left, op, right in reading.given:
        for alone, other, is_this_way in ((left, right, direction in op), (right, left, direction not in op)):
            if (
                alone.head == name
                and op != "!="
                and (is_this_way or op == "=")
                and other.variables() <= set(point)
            ):
                with suppress(ArithmeticError):
                    yield other.value(point)
