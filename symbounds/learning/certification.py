"""The result of `certify`, and how its best bound is picked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from symbounds.display import Displayed
from symbounds.errors import InputError
from symbounds.gram.spectrum import LazySpectrum, Spectrum
from symbounds.learning.classifier import Classifier
from symbounds.learning.loss import Loss, written
from symbounds.learning.request import Request
from symbounds.learning.rows import BoundRow, Candidate, evaluate_row
from symbounds.learning.selection import Search
from symbounds.numeric import Enclosure
from symbounds.numeric.enclosure import decimal_above
from symbounds.readers.labels import Classes
from symbounds.syntax import show


class Baseline(NamedTuple):
    """The best constant prediction, and its error or mean loss on the training examples. It is no bound."""

    prediction: str
    risk: float


class HeldOut(NamedTuple):
    examples: int
    seed: int


class Regression(NamedTuple):
    loss: Loss
    training_loss: str  # rounded up
    tube: str | None  # the distance from the target that the tube's rows are about

    def to_json(self) -> dict[str, Any]:
        return {
            "loss": str(self.loss),
            "range": list(self.loss.range),
            "power": written(self.loss.power),
            "training_loss": self.training_loss,
            "tube": self.tube,
        }


@dataclass(frozen=True)
class Summary:
    """What is said of the predictor and its training examples."""

    size: int
    source: str
    origin: str
    errors: int
    baseline: Baseline | None
    features: int | None = None
    kernel: str | None = None
    classes: Classes | None = None
    margin: Enclosure | None = None
    support: int | None = None
    unseparated: str = ""
    holdout: HeldOut | None = None
    search: Search | None = None
    regression: Regression | None = None
    advice: str = ""  # also the last of the notes


@dataclass(frozen=True, eq=False, repr=False)
class Certification(Displayed):
    """A predictor and the bounds on its error or loss, as `certify` returns them.

    Attributes:
        bounds: A row for each bound. Each holds with probability 1 - delta by itself.
        best: The least bound on the error, or on the expected loss, once delta is shared among them,
            so that it holds with probability 1 - delta though it was picked. None if no bound applies.
        assumes: What you must vouch for.
        notes: Whatever was left out of the data, or looks doubtful in it.

    >>> result = sb.certify([[2], [3], [-2], [-4]], [1, 1, 0, 0])
    >>> result.m, result.training_errors, float(result.margin)
    (4, 0, 2.0)
    """

    bounds: tuple[BoundRow, ...]
    best: BoundRow | None
    assumes: tuple[str, ...]
    notes: tuple[str, ...]
    _summary: Summary
    _classifier: Classifier
    _spectrum: LazySpectrum | None
    _delta: str
    _compared: int  # the number of bounds that share delta in `best`

    @property
    def m(self) -> int:
        """The number of training examples."""
        return self._summary.size

    @property
    def margin(self) -> Enclosure | None:
        """The least y (f(x) + b) / ||f|| on the sample; None if f is 0, unknown, or a regression."""
        return self._summary.margin

    @property
    def training_errors(self) -> int:
        """The number of examples with y (f(x) + b) <= 0. In a regression, of those outside the tube."""
        return self._summary.errors

    @property
    def classifier(self) -> Classifier:
        """The predictor that every bound is about, also in a regression."""
        return self._classifier

    @property
    def spectrum(self) -> Spectrum:
        """The eigenvalues of the Gram matrix of the training examples."""
        if self._spectrum is None:
            raise InputError("This model has no kernel that can be read, and so no Gram matrix.")
        return self._spectrum()

    def __repr__(self) -> str:
        best = "no bound applies"
        if self.best and self.best.value:
            best = f"best {self.best.name} = {decimal_above(self.best.value.upper, 4)}"
        return f"<Certification: m = {self.m}, delta = {self._delta}, {best}>"

    def to_json(self) -> dict[str, Any]:
        """What `symbounds certify --json` prints.

        >>> sb.certify([[2], [-2]], ["yes", "no"]).to_json()["positive"]
        'yes'
        """
        summary, classes = self._summary, self._summary.classes
        best = self.best.to_json() if self.best else {"name": None, "value": None}
        return {
            "m": self.m,
            "delta": self._delta,
            "kernel": summary.kernel,
            "classifier": summary.origin,
            "positive": classes and classes.positive,
            "negative": classes and classes.negative,
            "separated": bool(self.margin and self.margin.lower > 0),
            "training_errors": summary.errors,
            "support": summary.support,
            "margin": self.margin and self.margin.to_json(),
            "bounds": [row.to_json() for row in self.bounds],
            "best": {**best, "compared": self._compared},
            "assumes": list(self.assumes),
            "notes": [note for note in (summary.unseparated, *self.notes) if note],
            "baseline": summary.baseline and summary.baseline._asdict(),
            "holdout": summary.holdout and summary.holdout._asdict(),
            "search": summary.search and _search_json(summary.search),
            "regression": summary.regression and summary.regression.to_json(),
        }


def _search_json(search: Search) -> dict[str, Any]:
    tried = [
        {
            "kernel": str(kernel),
            "C": written(cost),
            "tube": tube or None,
            "examples": examples,
            "score": score,
        }
        for (kernel, cost, tube), examples, score in search.tried
    ]
    return {
        "candidates": search.candidates,
        "criterion": search.criterion,
        "timed_out": search.timed_out,
        "tried": tried,
    }


def certification(
    request: Request,
    summary: Summary,
    classifier: Classifier,
    spectrum: LazySpectrum | None,
    candidates: Sequence[Candidate],
    assumes: Sequence[str],
    notes: Sequence[str],
) -> Certification:
    delta, size = request.delta, summary.size
    if request.holdout:  # the held-out bound is nearly always the least, so it gets all of delta
        candidates = [replace(c, compared=c.compared and c.name.startswith("test-")) for c in candidates]
    rows = tuple(evaluate_row(candidate, delta, size) for candidate in candidates)
    # The least of several bounds holds only if they share delta, so each is evaluated again at its share.
    compared = [candidate for candidate in candidates if candidate.compared]
    shared = [evaluate_row(candidate, delta, size, parts=len(compared)) for candidate in compared]
    best = min((row for row in shared if row.value is not None), key=_upper, default=None)
    return Certification(
        rows, best, tuple(assumes), tuple(notes), summary, classifier, spectrum, show(delta), len(compared)
    )


def _upper(row: BoundRow) -> Any:
    return row.value and row.value.upper


def assumptions(request: Request, *, has_kernel: bool, has_test: bool) -> list[str]:
    predictor = "predictor" if request.loss else "classifier"
    found = [f"The examples are drawn independently from the distribution that the {predictor} will meet."]
    if has_kernel:
        chosen = "The kernel, its parameters, " + ("C, " if request.cost else "")
        fixed = "The features" if request.chooses_kernel else f"{chosen}the features"
        scope = " Only the rows without a test set need this." if request.holdout else ""
        found.append(f"{fixed} and their scaling were fixed before seeing the examples.{scope}")
    else:
        found.append("The model predicts each example by itself, and by the same rule each time.")
    if request.loss:
        found.append(
            f"Every target lies in {request.loss.range}, and predictions are clipped to that range. "
            "The range and the loss were fixed in advance."
        )
    if request.holdout:
        found.append("The seed and the other options were not picked by comparing the bounds that they give.")
    elif has_test:
        found.append(f"The test examples played no part in choosing the {predictor}.")
    return found
