"""`spectrum`: enclosures of all the eigenvalues of a Gram matrix."""

from dataclasses import dataclass, fields, replace
from fractions import Fraction
from typing import Any

import numpy as np

from symbounds.display import Displayed
from symbounds.errors import InputError, option_name
from symbounds.gram.dense import Brackets
from symbounds.gram.kernels import Kernel, Linear, Precomputed
from symbounds.gram.many_digits import enclose_precisely
from symbounds.gram.method import Enclosed, enclose_with_ones, plan
from symbounds.gram.options import KernelOptions
from symbounds.gram.rounding import down, up
from symbounds.numeric import Enclosure, check_digits
from symbounds.readers import counters
from symbounds.readers.dataset import Column, Columns, Dataset, Floats, Layout
from symbounds.readers.load import load
from symbounds.syntax import Formula

_FLOAT_DIGITS = 15


@dataclass(frozen=True, eq=False, repr=False)
class Spectrum(Displayed):
    """Enclosures of the eigenvalues of a Gram matrix, as `spectrum` returns them.

    Every bound that takes `eigenvalues` takes one, and holds over the whole of its enclosures.

    Attributes:
        lower, upper: Arrays that descend, with `lower[i] <= lambda_(i+1) <= upper[i]` for the exact matrix.
        notes: Whatever was left out of the data, and why enclosures are wide if they are.

    >>> spectrum = sb.spectrum([[3, 0], [0, 2], [0, 0]])
    >>> spectrum.m, bool(spectrum.lower[0] <= 9 <= spectrum.upper[0])
    (3, True)
    """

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
        """The number of examples, and so of eigenvalues."""
        return len(self.upper)

    def __repr__(self) -> str:
        shown = ", ".join(map(str, self.enclosures(3)))
        return f"<Spectrum: m = {self.m}; {shown}{', ...' if self.m > 3 else ''}>"

    def enclosures(self, top: int | None = None) -> list[Enclosure]:
        """The eigenvalues from the largest down, each with every digit that is certified.

        Args:
            top: How many to give; all by default.

        >>> [largest] = sb.spectrum([[3, 0], [0, 2]]).enclosures(top=1)
        >>> largest.lower <= 9 <= largest.upper
        True
        """
        if top is not None and top < 1:
            raise InputError(f"{option_name('top')} must be at least 1, not {top}.")
        count = self.m if top is None else min(top, self.m)
        known = list(self._precise[:count])
        nonzero = slice(len(known), min(count, self._rank))
        ends = zip(self.lower[nonzero].tolist(), self.upper[nonzero].tolist())
        known += [Enclosure.between(lower, upper, _FLOAT_DIGITS) for lower, upper in ends]
        return known + [Enclosure.of(0)] * (count - len(known))

    def to_json(self, *, top: int | None = None) -> dict[str, Any]:
        """What `symbounds spectrum --json` prints. Saved to a file, it serves as `eigenvalues="@file"`.

        Args:
            top: How many eigenvalues to list; all by default.

        >>> answer = sb.spectrum([[3, 0], [0, 2]]).to_json(top=1)
        >>> answer["m"], len(answer["eigenvalues"])
        (2, 1)
        """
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
    ignore: Columns = None,
    header: bool | None = None,
    index: bool | None = None,
    decimal: str | None = None,
) -> Spectrum:
    """Enclose every eigenvalue of the Gram matrix of the examples.

    Args:
        X: One example a row: an array, a sparse matrix, a pandas frame, or the path of a file.
        kernel: "linear" (the default), "poly", "rbf", or "precomputed" if X is the Gram matrix.
        kernel_gamma: For poly and rbf: a number or a formula, meant exactly. By default 1/features.
        degree: For poly; 3 by default.
        coef0: For poly; 0 by default.
        label: A column of labels, to leave out: its name, or its number from 1 (-1 is the last).
        digits: So many digits of each eigenvalue, for a small matrix. Without it the largest has 10 or more.
        max_rank: The rank at which large rbf data stops being factored. More is slower and narrower.
        ignore: A column, or several, to leave out.
        header: Whether the first row of a file holds names. Needed only if a message asks for it.
        index: Whether the first column is a saved index. False keeps every column that counts the rows.
        decimal: The decimal mark of a file, "point" or "comma". Needed only if a message asks for it.

    >>> spectrum = sb.spectrum([[1, 0], [1, 1]], digits=20)
    >>> print(spectrum.enclosures()[0])
    2.6180339887498948482
    """
    data = load(X, Layout.of(label, ignore, header, index, decimal))
    options = KernelOptions(kernel, kernel_gamma, degree, coef0)
    if options.reads_features(data):
        data = counters.without_named_counters(data)
    chosen, notes = options.for_data(data)
    if digits is None:
        result = _assemble(chosen, plan(chosen, data, max_rank)())
    else:
        result = _precise_spectrum(chosen, data, check_digits(digits))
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

    def with_bias(self) -> Spectrum:
        """The spectrum of the kernel k + 1."""
        kernel, data = self._kernel, self._data
        if isinstance(kernel, Linear):
            data = replace(data, points=np.column_stack([data.points, np.ones(len(data.points))]))
            enclosed = plan(kernel, data)()
        else:
            enclosed = enclose_with_ones(kernel, data, lambda: Brackets(self().lower, self().upper))
        return replace(_assemble(kernel, enclosed), _kernel=f"{kernel} + 1")


def _assemble(kernel: Kernel, enclosed: Enclosed) -> Spectrum:
    return Spectrum(*enclosed.brackets, enclosed.notes, str(kernel), enclosed.route)


def _precise_spectrum(kernel: Kernel, data: Dataset, digits: int) -> Spectrum:
    balls, reached = enclose_precisely(kernel, data.points, digits)
    precise = tuple(Enclosure.of(ball, digits) for ball in balls)
    notes = (
        [] if reached else [f"Some eigenvalues are too near 0 to give {digits} digits at a bearable cost."]
    )
    ends = np.array([(down(Fraction(value.lower)), up(Fraction(value.upper))) for value in precise])
    brackets = Brackets.ordered(*ends.T)
    if isinstance(kernel, Precomputed):
        plan(kernel, data)()  # refuses the matrix if it is not positive semidefinite
        if precise[-1].upper < 0:
            notes.append(
                "The entries, taken exactly, give eigenvalues below 0 that are within their rounding."
            )
    else:
        brackets = brackets.padded(len(data.points))
    return Spectrum(*brackets, tuple(notes), str(kernel), "arb", precise)
