"""The rules that move the range of a linear binder, exchange two, or find a value."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from symbounds.kernel.binder_rules import fresh_point, is_tame, kind_of, require_range
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.derivative import derivative
from symbounds.kernel.functions.row import exp
from symbounds.kernel.ranges import ends, with_body, with_ends
from symbounds.kernel.rules import Obligation, Proof, continuity, definedness, equation, require, size
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import INFINITY, ONE, ZERO, Term, call, fresh_name, num, renamed, substitute, var

_ALONG_A_LINE = ("sum", "prod", "series", "integral")


def pieces(binder: Term, at: Term) -> tuple[Term, Term]:
    """The binder up to a point, and beyond it."""
    _, low, high = binder.args
    return with_ends(binder, low, at), with_ends(binder, at + 1 if BINDERS[binder.op].integer else at, high)


@dataclass(frozen=True, eq=False)
class Cut(Proof):
    """A range is cut in two. The whole is defined if and only if both pieces are, and they make it up."""

    binder: Term
    at: Term
    then: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        binder, at = self.binder, self.at
        require(binder.op in _ALONG_A_LINE, "this binder has no range to cut")
        (low, high), (left, right), integer = ends(binder), pieces(binder, at), BINDERS[binder.op].integer
        require(context.defines(at) and (not integer or context.is_integer(at)), "a cut is at no valid point")
        between = [] if low is None else [Fact(at - low + 1 if integer else at - low)]
        between += [] if high is None else [Fact(high - at)]
        require(all(map(context.shows, between)), "a cut is not shown to be within the range")
        seam = [] if integer else [substitute(binder.args[0], {binder.data: at})]
        require(
            context.defines(binder) or all(map(context.defines, [left, right, *seam])),
            "neither the whole nor its pieces are shown to be defined",
        )
        whole = left * right if binder.op == "prod" else left + right
        yield Obligation(context.assume(*equation(binder, whole)), goal, self.then)


def shifted(binder: Term, scale: Term, offset: Term, side: int) -> Term:
    """The binder in x, where its own name is offset + scale*x. `side` is the sign of the scale."""
    binder = renamed(binder, fresh_name(binder.data, binder.variables | scale.variables | offset.variables))

    def moved(end: Term) -> Term:
        if end is INFINITY:
            return end
        gap = end if offset is ZERO else end - offset
        return gap if scale is ONE else -gap if scale is num(-1) else gap / scale

    x = var(binder.data) if scale is ONE else scale * var(binder.data)
    body = substitute(binder.args[0], {binder.data: x if offset is ZERO else offset + x})
    return Term(binder.op, (body, *[moved(end) for end in binder.args[1:]][::side]), binder.data)


@dataclass(frozen=True, eq=False)
class Shift(Proof):
    """An affine change of variable. Over the integers the scale is 1 or -1, and for a series it is 1."""

    binder: Term
    scale: Term
    offset: Term
    then: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        binder, scale, offset = self.binder, self.scale, self.offset
        require(binder.op in _ALONG_A_LINE, "this binder has no range to shift")
        require(all(map(context.defines, (binder, scale, offset))), "a shift is not shown to be defined")
        side = context.enclose(scale).sign(strict=True)
        require(side != 0, "the sign of a scale is not shown")
        if BINDERS[binder.op].integer:
            unit = scale is ONE or scale is num(-1) and binder.op != "series"
            require(unit and context.is_integer(offset), "a shift does not keep the integers")
        moved = shifted(binder, scale, offset, side)
        value = moved if scale in (ONE, num(-1)) else (scale if side > 0 else -scale) * moved
        yield Obligation(context.assume(*equation(binder, value)), goal, self.then)


def swapped(outer: Term) -> Term:
    inner = outer.args[0]
    return with_body(inner, with_body(outer, inner.args[0]))


@dataclass(frozen=True, eq=False)
class Swap(Proof):
    """Two linear binders are exchanged: by linearity if the outer one is a finite sum, and else by Fubini.

    Fubini gives the new inner binder almost everywhere only, so `proof` shows it defined at a fresh point.
    """

    binder: Term
    name: str
    proof: Proof | None
    then: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        outer = self.binder
        require(kind_of(outer) == "linear" and kind_of(outer.args[0]) == "linear", "a binder is not linear")
        inner = outer.args[0]
        apart = outer.data != inner.data and not any(
            a.data in end.variables for a, b in ((outer, inner), (inner, outer)) for end in b.args[1:]
        )
        require(apart, "one range depends on the other's variable")
        require(context.has_valid_range(inner), "the inner range is not shown to be valid")
        exchanged = swapped(outer)
        if self.proof is None:
            require(outer.op == "sum" and context.defines(outer), "the outer binder is no defined finite sum")
        else:
            absolute = with_body(outer, with_body(inner, size(inner.args[0])))
            require(context.defines(absolute), "absolute convergence is not shown")
            require(is_tame(outer), "a body may not be measurable")
            inside, body = fresh_point(context, exchanged, self.name)
            yield Obligation(inside, definedness(body), self.proof)
        yield Obligation(context.assume(*equation(outer, exchanged)), goal, self.then)


@dataclass(frozen=True, eq=False)
class Project(Proof):
    """The inner product with a fixed vector passes into a linear binder."""

    binder: Term
    vector: Term
    then: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        binder, vector = self.binder, self.vector
        require(kind_of(binder) == "linear", "this binder is not linear")
        require(context.defines(binder) and context.defines(vector), "a vector is not shown to be defined")
        apart = renamed(binder, fresh_name(binder.data, binder.variables | vector.variables))
        inside = with_body(apart, call("dot", apart.args[0], vector))
        yield Obligation(context.assume(*equation(call("dot", binder, vector), inside)), goal, self.then)


@dataclass(frozen=True, eq=False)
class Antiderivative(Proof):
    """The integral of F' is F(high) - F(low), if F is continuous up to the ends and differentiable inside.

    F' must be integrable: `rising` shows that it is >= 0, or its integral is defined (Rudin, Theorem 7.21).
    """

    primitive: Term
    name: str
    low: Term
    high: Term
    continuous: Proof
    rising: Proof | None
    then: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        primitive, name, low, high = self.primitive, self.name, self.low, self.high
        require(context.shows(Fact(high - low)), "the ends are not shown to be in order")
        integral = Term("integral", (derivative(primitive, name)[0], low, high), name)
        inside, slope = fresh_point(context, integral, name)
        closed = context.introduce(name, False).assume(Fact(var(name) - low), Fact(high - var(name)))
        yield Obligation(closed, continuity(primitive, name), self.continuous)
        if self.rising is None:
            require(context.defines(integral), "the derivative is not shown to be integrable")
        else:
            yield Obligation(inside, Fact(slope), self.rising)
        gain = substitute(primitive, {name: high}) - substitute(primitive, {name: low})
        yield Obligation(context.assume(*equation(integral, gain)), goal, self.then)


@dataclass(frozen=True, eq=False)
class Exhaust(Proof):
    """Monotone convergence: a series or integral of a body >= 0 is at most a bound on all its truncations.

    A series is cut after `name`. An integral is taken from `name` to `upper`, both inside its range.
    """

    binder: Term
    bound: Term
    name: str
    upper: str
    nonnegative: Proof
    truncated: Proof
    then: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        binder, bound, point = self.binder, self.bound, var(self.name)
        require(binder.op in ("series", "integral"), "this is neither a series nor an integral")
        require(context.shows(Fact(bound)), "the bound is not shown to be >= 0")
        require_range(context, binder)
        inside, body = fresh_point(context, binder, self.name, bound)
        yield Obligation(inside, Fact(body), self.nonnegative)
        part = with_ends(binder, binder.args[1], point)
        if binder.op == "integral":
            inside = fresh_point(inside, binder, self.upper, bound)[0].assume(Fact(var(self.upper) - point))
            part = with_ends(binder, point, var(self.upper))
        yield Obligation(inside, Fact(bound - part), self.truncated)
        yield Obligation(context.assume(Fact(bound - binder)), goal, self.then)


def exponential_series(x: Term) -> Term:
    k = var(fresh_name("k", x.variables))
    return Term("series", (x**k / call("factorial", k), ZERO, INFINITY), k.data)


@dataclass(frozen=True, eq=False)
class Maclaurin(Proof):
    """exp(x) is the sum of its series."""

    x: Term
    then: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        require(context.defines(self.x), "an exponent is not shown to be defined")
        yield Obligation(context.assume(*equation(exp(self.x), exponential_series(self.x))), goal, self.then)
