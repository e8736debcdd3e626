"""`spectrum`: enclosures of all the eigenvalues of a Gram matrix."""

from dataclasses import dataclass, fields, replace
from fractions import Fraction
from typing import Any

import numpy as np

from symbounds.display import Displayed
from symbounds.errors import InputError
from symbounds.gram.dense import Brackets
from symbounds.gram.kernels import Kernel, Precomputed
from symbounds.gram.many_digits import enclose_precisely
from symbounds.gram.method import Enclosed, plan
from symbounds.gram.options import KernelOptions
from symbounds.gram.rounding import down, up
from symbounds.numeric import Enclosure, check_digits
from symbounds.readers import counters
from symbounds.readers import load as reading
from symbounds.readers.dataset import Column, Dataset, Floats, Layout
from symbounds.syntax import Formula

_FLOAT_DIGITS = 15


@dataclass(frozen=True, eq=False, repr=False)
class Spectrum(Displayed):
    """`lower[i] <= lambda_(i+1) <= upper[i]` for the exact Gram matrix. The m entries descend."""

    lower: Floats
    upper: Floats
    notes: tuple[str, ...] = ()
    _kernel: str = ""
    _route: str = ""
    _precise: tuple[Enclosure, ...] = ()  # the leading ones, if digits were asked for

    def __post_init__(self) -> None:
        self.lower.flags.writeable = self.upper.flags.writeable = False

    def __reduce__(self) -> tuple[Any, ...]:
        """Through the constructor, so that a copy is read-only too."""
        return Spectrum, tuple(getattr(self, field.name) for field in fields(self))

    @property
    def m(self) -> int:
        return len(self.upper)

    def __repr__(self) -> str:
        shown = ", ".join(map(str, self.enclosures(3)))
        return f"<Spectrum: m = {self.m}; {shown}{', ...' * (self.m > 3)}>"

    def enclosures(self, top: int | None = None) -> list[Enclosure]:
        """The `top` largest eigenvalues, or all, each with every digit that is certified."""
        if top is not None and top < 1:
            raise InputError(f"top must be at least 1, not {top}.")
        count = self.m if top is None else min(top, self.m)
        known = list(self._precise[:count])
        nonzero = slice(len(known), min(count, self._rank))
        ends = zip(self.lower[nonzero].tolist(), self.upper[nonzero].tolist())
        known += [Enclosure.between(lower, upper, _FLOAT_DIGITS) for lower, upper in ends]
        return known + [Enclosure.of(0)] * (count - len(known))

    def to_json(self, *, top: int | None = None) -> dict[str, Any]:
        enclosures, zero = self.enclosures(top), Enclosure.of(0).to_json()
        eigenvalues = [enclosure.to_json() for enclosure in enclosures[: self._rank]]
        return {
            "m": self.m,
            "kernel": self._kernel,
            "route": self._route,
            "eigenvalues": eigenvalues + [zero] * (len(enclosures) - len(eigenvalues)),
            "notes": list(self.notes),
        }

    @property
    def _rank(self) -> int:
        """The eigenvalues after this many are exactly 0."""
        return int(np.flatnonzero((self.upper != 0) | (self.lower != 0)).max(initial=-1)) + 1


def spectrum(
    X: Any,
    *,
    kernel: str = "linear",
    kernel_gamma: Formula = None,
    degree: int | None = None,
    coef0: Formula = None,
    label: Column | None = None,
    digits: int | None = None,
    max_rank: int | None = None,
) -> Spectrum:
    """Enclose every eigenvalue of the Gram matrix of X: an array, a pandas frame, or the path of a file.

    `label` names a column to leave out. `digits` asks for that many digits of each eigenvalue of a small
    matrix; without it the largest has some 10 or more. `max_rank` caps the factorisation of large RBF data.
    """
    data = reading.load(X, Layout(label=label))
    return spectrum_of(data, KernelOptions(kernel, kernel_gamma, degree, coef0), digits, max_rank)


def spectrum_of(data: Dataset, options: KernelOptions, digits: int | None, max_rank: int | None) -> Spectrum:
    if options.reads_features(data):
        data = counters.without_named_counters(data)
    kernel, notes = options.for_data(data)
    if digits is None:
        result = _assemble(kernel, plan(kernel, data, max_rank)())
    else:
        result = _precise_spectrum(kernel, data, check_digits(digits))
    return replace(result, notes=(*data.notes, *notes, *result.notes))


class LazySpectrum:
    """A spectrum that is computed when first called for. A job that would not fit is refused at once."""

    def __init__(self, kernel: Kernel, data: Dataset, max_rank: int | None) -> None:
        self._kernel, self._data, self._max_rank = kernel, data, max_rank
        self._spectrum: Spectrum | None = None
        plan(kernel, data, max_rank)
        if isinstance(kernel, Precomputed):
            self()  # refuses a matrix that is not positive semidefinite

    def __call__(self) -> Spectrum:
        if self._spectrum is None:
            self._spectrum = _assemble(self._kernel, plan(self._kernel, self._data, self._max_rank)())
        return self._spectrum


def _assemble(kernel: Kernel, enclosed: Enclosed) -> Spectrum:
    return Spectrum(*enclosed.brackets, enclosed.notes, str(kernel), enclosed.route)


def _precise_spectrum(kernel: Kernel, data: Dataset, digits: int) -> Spectrum:
    balls, reached = enclose_precisely(kernel, data.points, digits)
    precise = tuple(Enclosure.of(ball, digits) for ball in balls)
    notes = (
        [] if reached else [f"Some eigenvalues are too near 0 to give {digits} digits at a bearable cost."]
    )
    lower = np.maximum.accumulate([down(Fraction(value.lower)) for value in reversed(precise)])[::-1]
    brackets = Brackets(lower, np.minimum.accumulate([up(Fraction(value.upper)) for value in precise]))
    if isinstance(kernel, Precomputed):
        plan(kernel, data)()  # refuses the matrix if it is not positive semidefinite
        if precise[-1].upper < 0:
            notes.append(
                "The entries, taken exactly, give eigenvalues below 0 that are within their rounding."
            )
    else:
        brackets = brackets.padded(len(data.points))
    return Spectrum(*brackets, tuple(notes), str(kernel), "arb", precise)
