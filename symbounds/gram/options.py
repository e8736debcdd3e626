"""From the user's kernel options to a kernel."""

import numbers
from dataclasses import dataclass, fields
from fractions import Fraction

from symbounds.errors import InputError, option, option_name, suggestion
from symbounds.gram.kernels import Gaussian, Kernel, Linear, Polynomial
from symbounds.gram.parameters import parameter
from symbounds.gram.precomputed import precomputed_kernel
from symbounds.readers.dataset import Dataset
from symbounds.syntax import Formula

KERNELS = ("linear", "poly", "rbf", "precomputed")
MAX_DEGREE = 100

_USUAL_NAMES = {"gaussian": "rbf", "polynomial": "poly"}


def check_kernel_name(name: object, known: tuple[str, ...]) -> None:
    if name not in known:
        hint = suggestion(_USUAL_NAMES.get(str(name), str(name)), known)
        raise InputError(f"The kernel must be one of {', '.join(known)}, not {str(name)[:40]!r}.{hint}")


@dataclass(frozen=True)
class KernelOptions:
    """None stands for the default, which is that of scikit-learn's SVC except for gamma."""

    kernel: str | None = None
    kernel_gamma: Formula = None
    degree: int | None = None
    coef0: Formula = None

    def given(self) -> list[str]:
        return [field.name for field in fields(self) if getattr(self, field.name) is not None]

    def build(self, features: int) -> Kernel:
        """Any kernel but a precomputed one."""
        name = "linear" if self.kernel is None else self.kernel
        check_kernel_name(name, KERNELS)
        if name == "linear":
            return Linear()
        if isinstance(self.kernel_gamma, str) and self.kernel_gamma in ("scale", "auto"):
            raise InputError(
                "The kernel's gamma must be a number that is fixed before seeing the data. "
                "Leave it out for 1/(number of features)."
            )
        gamma = parameter(
            option_name("kernel_gamma"),
            Fraction(1, features) if self.kernel_gamma is None else self.kernel_gamma,
        )
        if name == "rbf":
            return Gaussian(gamma)
        degree = 3 if self.degree is None else self.degree
        if not isinstance(degree, numbers.Integral) or not 1 <= degree <= MAX_DEGREE:
            raise InputError(
                f"{option_name('degree')} must be a whole number from 1 to {MAX_DEGREE}, not {degree!r}."
            )
        coef0 = parameter(option_name("coef0"), 0 if self.coef0 is None else self.coef0, zero_allowed=True)
        return Polynomial(gamma, coef0, int(degree))

    def depends_on_sample(self, data: Dataset) -> bool:
        return data.sparse and self.kernel_gamma is None and self.kernel in ("poly", "rbf")

    def reads_features(self, data: Dataset) -> bool:
        """Whether the data is more than a Gram matrix, whose columns may well count up."""
        return self.kernel != "precomputed" or data.points.shape[1] > len(data.points)

    def for_data(self, data: Dataset, features: int | None = None) -> tuple[Kernel, list[str]]:
        """The kernel, checked against the data, and notes on how the options were taken.

        `features` is their number before categories were encoded.
        """
        kernel: Kernel
        if self.kernel == "precomputed":
            kernel, notes = precomputed_kernel(data)
        else:
            kernel, notes = self.build(features or data.points.shape[1]), []
        kernel.check_range(data)
        settings = kernel.settings()
        notes += [
            f"The {kernel.name} kernel does not use {option_name(name)}."
            for name in self.given()
            if name not in settings
        ]
        if self.depends_on_sample(data):
            notes.append(
                "LIBSVM text does not state its number of features, so the default gamma follows the largest "
                f"index in the sample. Pass {option('kernel_gamma')} to fix it in advance."
            )
        return kernel, notes
