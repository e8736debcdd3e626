"""The closed formulas that are tried for an unknown function. Each is defined everywhere."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from symbounds.kernel.terms import ONE, PI, ZERO, Term, add, call, num

# From a label to an unknown coefficient. One whose label starts with "*" is shared by all the functions.
Coefficients = Callable[[str], Term]


class Formula(NamedTuple):
    cost: float
    # From the coefficients, the parameters, and the coordinate if the function may be a gradient.
    build: Callable[[Coefficients, Sequence[Term], int | None], Term]


def _linear(c: Coefficients, xs: Sequence[Term], prefix: str = "") -> Term:
    return add(*[c(f"{prefix}b{k}") * x for k, x in enumerate(xs)], c("c"))


def _square(xs: Sequence[Term]) -> Term:
    return add(*[x**2 for x in xs])


def _potential(c: Coefficients, xs: Sequence[Term], place: int | None) -> Term:
    """A quadratic, or a coordinate of its gradient."""
    if place is not None and place < len(xs):
        return 2 * c(f"*a{place}") * xs[place] + c(f"*b{place}")
    return add(*[c(f"*a{k}") * x**2 for k, x in enumerate(xs)], _linear(c, xs, "*"))


def _kink(c: Coefficients, xs: Sequence[Term], place: int | None) -> Term:
    """The sum of the parameters' absolute values, or a subgradient of that."""
    if place is None:
        return c("*a") * add(*[call("abs", x) for x in xs]) + c("c")
    return c("*a") * (2 * call(">=", xs[place], ZERO) - 1) if place < len(xs) else ZERO


def _geometric(c: Coefficients, xs: Sequence[Term], place: int | None) -> Term:
    """A ratio that is not positive stands for 1/2."""
    ratio = call("max", c("r"), num(1, 2) * call("<=", c("r"), ZERO))
    return c("a") * ratio ** xs[0] + c("c")


FORMULAS = {
    "constant": Formula(0, lambda c, xs, _: c("c")),
    "linear": Formula(0.8, lambda c, xs, _: _linear(c, xs)),
    "potential": Formula(0.9, _potential),
    "step": Formula(1.4, lambda c, xs, _: c("a") * call("<=", xs[-1], c("t")) + c("c")),
    "geometric": Formula(1.6, _geometric),
    "quadratic": Formula(1.8, lambda c, xs, _: c("a") * _square(xs) + _linear(c, xs)),
    "bell": Formula(2.2, lambda c, xs, _: c("a") * call("exp", -PI * xs[0] ** 2) + c("c")),  # a density
    "kink": Formula(2.6, _kink),
    "power": Formula(2.8, lambda c, xs, _: c("a") * call("max", xs[0], ONE) ** c("p")),
    "parabola": Formula(1.7, lambda c, xs, _: c("c") - c("a") * PI * xs[0] ** 2),  # the logarithm of one
    "window": Formula(2.0, lambda c, xs, _: c("a") * call("<=", ZERO, xs[0]) * call("<=", xs[0], c("t"))),
}
