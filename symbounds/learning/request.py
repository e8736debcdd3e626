"""What a call of `certify` asks for. Options that are wrong, or do not go together, are refused here."""

import math
import numbers
import time
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from symbounds.errors import InputError, check_timeout, option_name
from symbounds.gram.options import KERNELS, KernelOptions, check_kernel_name
from symbounds.gram.parameters import closed_term, sign_of
from symbounds.kernel.points import exact_value
from symbounds.kernel.terms import Term, call
from symbounds.learning.loss import Loss
from symbounds.numeric import enclose_term
from symbounds.readers.dataset import Range
from symbounds.syntax import Formula, show

MAX_POWER = 16

_MAGNITUDE = 10**30
_KERNEL_PARAMETERS = ("kernel_gamma", "degree", "coef0")
_OF_A_FIT = ("kernel", *_KERNEL_PARAMETERS, "positive", "C", "categorical", "timeout")
_NEEDS = {
    "seed": "holdout",
    "regression": "range",
    **dict.fromkeys(("range", "power", "tube", "gamma"), "regression"),
}
_CONFLICTS = {
    ("holdout", "test"): "each gives the examples of the test-set bound",
    ("holdout", "model"): "a fitted model may have seen any of the examples. Pass fresh ones as test",
    ("regression", "positive"): "real targets have no classes",
}
_KERNEL_CONFLICTS = {
    "auto": (("C", *_KERNEL_PARAMETERS), "chooses the kernel and C itself"),
    "precomputed": (("holdout", "categorical"), "takes a Gram matrix, which has no features to work on"),
}


@dataclass(frozen=True)
class Request:
    kernel: KernelOptions
    delta: Term
    positive: Any
    max_rank: int | None
    cost: Fraction | None  # C
    holdout: Fraction | None
    seed: int
    loss: Loss | None  # for regression
    gamma: Fraction | None  # the scale of the V_gamma dimension
    deadline: float  # on the clock of time.monotonic

    @classmethod
    def of(cls, options: dict[str, Any]) -> "Request":
        """From the keywords of `certify`."""
        given = [name for name, value in options.items() if value is not None and value is not False]
        _refuse_conflicts(given, options["kernel"])
        if "kernel" in given:
            check_kernel_name(options["kernel"], (*KERNELS, "auto"))

        def positive_number(name: str) -> Fraction | None:
            if name not in given:
                return None
            if (value := _number(name, options[name])) <= 0:
                raise InputError(f"{option_name(name)} must be above 0. It is {options[name]}.")
            return value

        holdout, seed = positive_number("holdout"), options["seed"] or 0
        if holdout and holdout >= 1:
            raise InputError(f"{option_name('holdout')} is a share below 1, such as 0.2.")
        if not isinstance(seed, numbers.Integral) or seed < 0:
            raise InputError(f"{option_name('seed')} must be a whole number from 0 up, not {seed!r}.")
        seconds = check_timeout(options["timeout"]) if "timeout" in given else math.inf
        return cls(
            KernelOptions(*(options[name] for name in ("kernel", *_KERNEL_PARAMETERS))),
            _checked_delta(options["delta"]),
            options["positive"],
            options["max_rank"],
            positive_number("C"),
            holdout,
            int(seed),
            _loss(options["range"], options["power"], options["tube"]) if "regression" in given else None,
            positive_number("gamma"),
            time.monotonic() + seconds,
        )

    @property
    def chooses_kernel(self) -> bool:
        """A hold-out and regression imply `auto`, unless the call says anything of the kernel or C."""
        is_open = not self.kernel.given() and self.cost is None
        return self.kernel.kernel == "auto" or (is_open and bool(self.holdout or self.loss))

    @property
    def has_bias(self) -> bool:
        """Whether the fit is the soft margin with a bias."""
        return bool(self.chooses_kernel or self.cost or self.loss)

    @property
    def log_two_over_delta(self) -> float:
        """It only steers a search."""
        return min(float(enclose_term(call("ln", 2 / self.delta), 6)), 1e300)


def _refuse_conflicts(given: list[str], kernel: Any) -> None:
    if "model" in given and (own := [name for name in _OF_A_FIT if name in given]):
        raise InputError(f"A fitted model brings its own kernel and classes, so leave out {', '.join(own)}.")
    for name, needed in _NEEDS.items():
        if name in given and needed not in given:
            hint = f" For the kernel, there is {option_name('kernel_gamma')}." if name == "gamma" else ""
            raise InputError(f"{option_name(name)} needs {option_name(needed)}.{hint}")
    for (first, second), why in _CONFLICTS.items():
        if first in given and second in given:
            raise InputError(f"{option_name(first)} and {option_name(second)} do not go together: {why}.")
    names, why = _KERNEL_CONFLICTS.get(str(kernel), ((), ""))
    for name in names:
        if name in given:
            raise InputError(f"{option_name('kernel')} {kernel} {why}, so leave out {option_name(name)}.")


def _checked_delta(delta: Formula) -> Term:
    name = option_name("delta")
    term = closed_term(name, delta)
    if sign_of(name, term) <= 0 or sign_of(name, 1 - term) <= 0:
        raise InputError(f"{name} must lie strictly between 0 and 1. It is {show(term)}.")
    return term


def _number(keyword: str, value: Formula) -> Fraction:
    name = option_name(keyword)
    term = closed_term(name, value)
    sign_of(name, term)  # refuses what is undefined
    if (exact := exact_value(term)) is None:
        raise InputError(f"{name} must be a decimal or a fraction, not {show(term)[:80]}.")
    number = Fraction(int(exact.p), int(exact.q))
    if number and not Fraction(1, _MAGNITUDE) <= abs(number) <= _MAGNITUDE:
        raise InputError(f"{name} must lie between 1e-30 and 1e30 in size.")
    return number


def _loss(ends: Any, power: Formula, tube: Formula) -> Loss:
    name = option_name("range")
    parts = ends.split("..") if isinstance(ends, str) else list(ends) if hasattr(ends, "__len__") else []
    if len(parts) != 2 or isinstance(ends, range) or "..." in str(ends):
        raise InputError(f"{name} must be LOW..HIGH, such as 0..100, not {str(ends)[:40]!r}.")
    span = Range(*(float(_number("range", part)) for part in parts))
    if not span.low < span.high:
        raise InputError(f"{name} must run from a lower number to a higher one. It is {span}.")
    loss = Loss(span, _number("power", 1 if power is None else power), _number("tube", tube or 0))
    if not 1 <= loss.power <= MAX_POWER:
        raise InputError(f"{option_name('power')} must be from 1 to {MAX_POWER}. It is {power}.")
    if not 0 <= loss.tube < loss.width:
        raise InputError(f"{option_name('tube')} must be 0 or more, and below the width of the range {span}.")
    return loss
