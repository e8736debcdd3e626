"""Expanded terms in floating point, at many points at once. nan stands for undefined or out of reach.

The last axis runs over the points. Each bound variable adds an axis in front.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from functools import cache, reduce
from typing import Any

import numpy as np
from flint import arb

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.functions.table import FUNCTIONS, constant
from symbounds.kernel.limits import check_time, precision
from symbounds.kernel.ranges import ends
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import Term

Array = Any  # of floats

TIE = 1e-12  # relative: two values this near are taken to be equal
_FLOOR = 1e-3  # added to the size of values, so that what cancels to nearly 0 ties with 0
NODES = 32  # of one range, at the coarser of two resolutions
LONGEST = 4096  # range of integers

_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARE |= {"=": operator.eq, "!=": operator.ne}
_FOLDS: dict[str, tuple[float, np.ufunc]] = {
    "sum": (0, np.add),
    "prod": (1, np.multiply),
    "sup_integers": (-np.inf, np.maximum),
}
_PLAIN: dict[str, Callable[..., Array]] = {
    **{op: getattr(np, op) for op in ("abs", "sqrt", "exp", "sin", "cos", "sinh", "cosh", "tanh")},
    "add": lambda *args: reduce(operator.add, args),
    "mul": lambda *args: reduce(operator.mul, args),
    "neg": operator.neg,
    "inv": lambda x: np.where(x == 0, np.nan, 1 / x),
    "pow": lambda x, y: np.where((x == 0) & (y < 0) | np.isnan(x + y), np.nan, x**y),
    "ln": lambda x: np.where(x > 0, np.log(x), np.nan),
    "xlogx": lambda x: np.where(x == 0, 0, x * np.log(x)),
    "step": lambda x: np.heaviside(x + TIE, 1),
    "atan": np.arctan,
    "max": np.maximum,
    "min": np.minimum,
    "floor": lambda x: np.floor(x + TIE),
    "ceil": lambda x: np.ceil(x - TIE),
}


def gap(left: Array, right: Array) -> Array:
    """left - right, relative to their size. It is exactly 0 at a tie, and 1 or -1 beside an overflow."""
    left, right = [np.maximum(np.minimum(side, 1e300), -1e300) for side in (left, right)]
    relative = (left - right) / (abs(left) + abs(right) + _FLOOR)
    return np.where(abs(relative) < TIE, 0.0, relative)


def cost(op: str) -> int:
    """Of one application, in additions."""
    return 1 if op in _PLAIN or op in _COMPARE or op not in FUNCTIONS else 40


@cache
def _function(op: str) -> Callable[..., Array]:
    """Any other row of the table, by way of Arb, once for each distinct argument."""
    quick = FUNCTIONS[op].quick

    def at_once(*args: Array) -> Array:
        arrays = np.broadcast_arrays(*args)
        rows = np.stack([array.ravel() for array in arrays], axis=1)
        _, first, back = np.unique(
            rows @ np.pi ** np.arange(len(args)), return_index=True, return_inverse=True
        )
        values = np.full(len(first), np.nan)
        with precision(53):
            for place, row in enumerate(rows[first].tolist()):
                check_time()
                if quick and all(abs(x) < 1e9 for x in row) and (value := quick(*map(arb, row))).is_finite():
                    values[place] = float(value)
        return values[back].reshape(arrays[0].shape)

    return at_once


class Floats:
    def __init__(self, values: Mapping[str, Array], nodes: int = NODES, outer: Floats | None = None) -> None:
        self.values, self.nodes, self.outer = dict(values), nodes, outer
        self.depth: int = outer.depth + 1 if outer else 0
        self._done: dict[Term, Array] = {}

    def inside(self, values: Mapping[str, Array]) -> Floats:
        return Floats(values, self.nodes, self)

    def axis(self, values: Array) -> Array:
        """The values, along the axis of a variable that is bound here."""
        return np.reshape(values, (-1,) + (1,) * (self.depth + 1))

    def truth(self, link: Relation) -> Array:
        """Whether the relation is defined and true."""
        difference = gap(self.of(link.left), self.of(link.right))
        return _COMPARE[link.op](difference, 0) & ~np.isnan(difference)

    def of(self, term: Term) -> Array:
        value = self._done.get(term)
        if value is None:
            is_outer = self.outer is not None and term.variables.isdisjoint(self.values)
            value = self.outer.of(term) if self.outer and is_outer else self._compute(term)
            self._done[term] = value
        return value

    def _compute(self, term: Term) -> Array:
        op = term.op
        if op == "var":
            return self.values[term.data]
        if not term.args:
            return np.float64(float(arb(constant(term))))
        if op in BINDERS:
            check_time()
            return self._binder(term)
        args = [self.of(arg) for arg in term.args]
        if op in _PLAIN:
            return _PLAIN[op](*args)
        if op in _COMPARE:
            difference = gap(*args)
            return np.where(np.isnan(difference), np.nan, _COMPARE[op](difference, 0))
        row = FUNCTIONS[op]
        return self.of(row.meaning(*term.args)) if row.meaning and not row.quick else _function(op)(*args)

    def body(self, binder: Term, points: Array) -> Array:
        return self.inside({binder.data: points}).of(binder.args[0]) + np.zeros_like(points)

    def _binder(self, term: Term) -> Array:
        low, high = [None if end is None else self.of(end) for end in ends(term)]
        if term.op == "series":
            return self._series(term, low)
        if term.op == "integral":
            points, weights = self.quadrature(low, high)
            parts = np.where(weights == 0, 0, self.body(term, points) * weights)
            total = parts.sum(axis=0)
            converges = abs(parts[0]) + abs(parts[-1]) <= 1e-3 * abs(parts).sum(axis=0)
            return np.where(converges & np.isfinite(total) & (weights >= 0).all(axis=0), total, np.nan)
        if term.op == "sup" or low is None or high is None:
            values = self.body(term, self.spread(term)).max(axis=0)
            is_empty = low is not None and high is not None and low > high
            return np.where(is_empty | (values > 1e7), np.nan, values)
        length = high - low + 1
        usable = (length <= LONGEST // 8**self.depth) & (low == np.floor(low)) & (high == np.floor(high))
        points = low + self.axis(np.arange(max(1, np.where(usable, length, 0).max())))
        neutral, fold = _FOLDS[term.op]
        values = fold.reduce(np.where(points <= high, self.body(term, points), neutral), axis=0)
        return np.where(usable & (values > -np.inf), values, np.nan)

    def _series(self, term: Term, first: Array) -> Array:
        """The first terms, and a tail that is taken to fall like a power of the index."""
        count = 2 * self.nodes
        parts = self.body(term, first + self.axis(np.arange(count)))
        far, middle = abs(first) + count - 1, abs(first) + count // 2 - 1
        power = np.log(abs(parts[count // 2 - 1] / parts[-1])) / np.log(far / middle)
        tail = parts[-1] * np.maximum(far / (power - 1) - 0.5, 0) * (parts[-1] * parts[-2] > 0)
        tail = np.where(parts[-1] == 0, 0, np.where(power > 1.1, tail, np.nan))
        return np.where(first == np.floor(first), parts.sum(axis=0) + tail, np.nan)

    def quadrature(self, low: Array | None, high: Array | None) -> tuple[Array, Array]:
        """The nodes and weights of the double exponential rule (Takahasi and Mori)."""
        step = 2.8 / self.nodes
        t = self.axis(np.arange(-self.nodes, self.nodes + 1) * step)
        u, weight = np.pi / 2 * np.sinh(t), np.pi / 2 * np.cosh(t) * step
        if low is None and high is None:
            half = np.exp(u)  # the line is cut at 0, where a kink is likeliest
            return np.concatenate([-half[::-1], half]), np.concatenate([(weight * half)[::-1], weight * half])
        if low is None or high is None:
            return low + np.exp(u) if high is None else high - np.exp(u), weight * np.exp(u)
        return low + (high - low) / (1 + np.exp(-2 * u)), (high - low) * weight / (2 * np.cosh(u) ** 2)

    def spread(self, binder: Term) -> Array:
        """Points all over the range of a supremum."""
        low, high = [None if end is None else self.of(end) for end in ends(binder)]
        if low is not None and high is not None:
            shares = np.linspace(0, 1, self.nodes + 1)
            shares[[0, -1]] += [1e-9 * (end.op == "open") * s for end, s in zip(binder.args[1:], (1, -1))]
            return low + (high - low) * self.axis(shares)
        if BINDERS[binder.op].integer:
            steps = np.concatenate([np.arange(self.nodes), [100, 1e4, 1e8]])
        else:
            is_open = "open" in [end.op for end in binder.args[1:]]
            steps = np.concatenate([[1e-9 * is_open, 1e8], 2 ** np.linspace(-8, 8, self.nodes + 1)])
        if low is None and high is None:
            return self.axis(np.concatenate([steps, -steps]))
        return low + self.axis(steps) if high is None else high - self.axis(steps)
