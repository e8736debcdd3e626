"""Small sparse linear programs. Floats choose the columns, and exact arithmetic then gives their weights."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

from symbounds.kernel.fractions import Field, Ratio
from symbounds.kernel.limits import check_time

K = TypeVar("K", bound=Hashable)
_Row = dict[int, float]

_TINY = 1e-9
_VALUE = -1  # the key of a row's right-hand side
_MAX_PIVOTS = 400


def support(
    columns: Sequence[Mapping[K, float]], target: Mapping[K, float], costs: Sequence[float] = ()
) -> list[int] | None:
    """The columns of a cheapest non-negative combination that equals the target, if there is one."""
    rows: dict[K, _Row] = {key: {_VALUE: value} for key, value in target.items() if value}
    for j in _usable(columns, target):
        for key, value in columns[j].items():
            if value:
                rows.setdefault(key, {})[j] = value
    table = [_scaled(row) for row in rows.values()]
    basis: list[int | None] = [None] * len(table)  # None is an artificial variable
    shortfall, price = _Row(), {j: cost for j, cost in enumerate(costs) if cost}
    for row in table:
        _subtract(shortfall, row, 1.0)
    table += [price, shortfall]
    _minimise(table, basis)
    if any(j is None and row.get(_VALUE) for j, row in zip(basis, table)):
        return None
    table.pop()
    if costs:
        for i, row in enumerate(table[:-1]):
            if basis[i] is None and row:
                _pivot(table, basis, i, max(row, key=lambda j: abs(row[j])))  # noqa: B023 - called at once
        if not _minimise(table, basis):
            return None
    return sorted([j for j, row in zip(basis, table) if j is not None and row.get(_VALUE)])


def _usable(columns: Sequence[Mapping[K, float]], target: Mapping[K, float]) -> list[int]:
    """Without the columns that have an entry which nothing could cancel."""
    kept = list(range(len(columns)))
    while True:
        signs = {(key, value < 0) for key, value in target.items() if value}
        signs |= {(key, value > 0) for j in kept for key, value in columns[j].items() if value}
        fewer = [j for j in kept if all((key, v < 0) in signs for key, v in columns[j].items() if v)]
        if len(fewer) == len(kept):
            return kept
        kept = fewer


def _scaled(row: _Row) -> _Row:
    scale = max(map(abs, row.values())) * (-1 if row.get(_VALUE, 0) < 0 else 1)
    return {j: value / scale for j, value in row.items()}


def _subtract(row: _Row, other: _Row, factor: float) -> None:
    for j, value in other.items():
        before = row.get(j, 0.0)
        after = before - factor * value
        if abs(after) > _TINY * abs(before):
            row[j] = after
        else:
            row.pop(j, None)


def _pivot(table: list[_Row], basis: list[int | None], i: int, j: int) -> None:
    check_time()
    table[i], basis[i] = {k: value / table[i][j] for k, value in table[i].items()}, j
    for row in table:
        if j in row and row is not table[i]:
            _subtract(row, table[i], row[j])


def _minimise(table: list[_Row], basis: list[int | None]) -> bool:
    """Bland's rule, on the objective in the last row. False if no minimum is reached."""
    for _ in range(_MAX_PIVOTS):
        j = min([j for j, value in table[-1].items() if j != _VALUE and value < -_TINY], default=None)
        if j is None:
            return True
        limits = [
            (row.get(_VALUE, 0.0) / row[j], -1 if held is None else held, i)
            for i, (held, row) in enumerate(zip(basis, table))
            if row.get(j, 0.0) > _TINY
        ]
        if not limits:
            return False
        _pivot(table, basis, min(limits)[2], j)
    return False


def weights(
    field: Field, columns: Sequence[Mapping[K, Ratio]], target: Mapping[K, Ratio]
) -> list[Ratio] | None:
    """An exact solution of sum(weight * column) = target, by Gaussian elimination."""
    rows: dict[K, dict[int, Ratio]] = {}
    for j, column in [*enumerate(columns), (_VALUE, target)]:
        for key, value in column.items():
            if not value.top.is_zero():
                rows.setdefault(key, {})[j] = value
    waiting, solved, zero = list(rows.values()), dict[int, dict[int, Ratio]](), field.constant(0)
    while waiting := sorted(filter(None, waiting), key=len, reverse=True):
        row = waiting.pop()
        if row.keys() == {_VALUE}:
            return None
        j = min(row.keys() - {_VALUE})
        inverse = field.power(row.pop(j), -1)
        row = {k: field.times(value, inverse) for k, value in row.items()}
        for other in [other for other in (*waiting, *solved.values()) if j in other]:
            factor = field.scaled(other.pop(j), -1)
            for k, value in row.items():
                other[k] = field.plus(other.get(k, zero), field.times(factor, value))
                if other[k].top.is_zero():
                    del other[k]
        solved[j] = row
    return [solved.get(j, {}).get(_VALUE, zero) for j in range(len(columns))]
