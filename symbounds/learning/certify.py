"""`certify`: one classifier, and every bound on its error that applies."""

from dataclasses import dataclass, replace
from typing import Any

from symbounds.display import Displayed
from symbounds.errors import InputError
from symbounds.gram.kernels import Kernel, Precomputed
from symbounds.gram.options import KernelOptions
from symbounds.gram.parameters import closed_term, sign_of
from symbounds.gram.spectrum import LazySpectrum, Spectrum
from symbounds.kernel.terms import Term, call
from symbounds.learning import repeats
from symbounds.learning import sklearn_models as models
from symbounds.learning.applicable import BoundRow, Holdout, candidates, evaluate_row
from symbounds.learning.classifier import Classifier
from symbounds.learning.trained import Trained, adopt, fit
from symbounds.numeric import Enclosure, enclose_term
from symbounds.numeric.enclosure import decimal_above
from symbounds.readers import counters
from symbounds.readers import load as reading
from symbounds.readers.dataset import Column, Dataset, Layout
from symbounds.readers.labels import Classes, find_classes, refuse_unseen_labels
from symbounds.syntax import Formula, show

_VOUCH = (
    "The examples are drawn independently from the distribution that the classifier will meet.",
    "The kernel, its parameters, the features and their scaling were fixed before seeing the examples.",
)
_VOUCH_FOR_TEST = "The test examples played no part in choosing the classifier."
_DEFAULT_GAMMA = (
    "With LIBSVM text the default gamma follows the largest index in the sample, and the bound needs a "
    "kernel that is fixed in advance. Pass --kernel-gamma."
)


@dataclass(frozen=True, eq=False, repr=False)
class Certification(Displayed):
    """Each of `bounds` holds with probability 1 - delta by itself. So does `best`, though it was picked."""

    bounds: tuple[BoundRow, ...]
    best: BoundRow | None
    assumes: tuple[str, ...]  # what the user must vouch for
    notes: tuple[str, ...]
    _trained: Trained
    _spectrum: LazySpectrum
    _delta: str
    _compared: int

    @property
    def m(self) -> int:
        return len(self._trained.data.points)

    @property
    def margin(self) -> Enclosure | None:
        """The least y (f(x) + b) / ||f|| on the sample; None if f is 0."""
        return self._trained.margins.least

    @property
    def training_errors(self) -> int:
        return self._trained.errors

    @property
    def classifier(self) -> Classifier:
        return self._trained.classifier

    @property
    def spectrum(self) -> Spectrum:
        return self._spectrum()

    def __repr__(self) -> str:
        best = "no bound applies"
        if self.best and self.best.value:
            best = f"best {self.best.name} = {decimal_above(self.best.value.upper, 4)}"
        return f"<Certification: m = {self.m}, delta = {self._delta}, {best}>"

    def to_json(self) -> dict[str, Any]:
        trained, classes = self._trained, self.classifier._classes
        best = self.best.to_json() if self.best else {"name": None, "value": None}
        return {
            "m": self.m,
            "delta": self._delta,
            "kernel": str(trained.function.kernel),
            "classifier": trained.origin,
            "positive": classes.positive,
            "negative": classes.negative,
            "separated": trained.margins.separated,
            "training_errors": trained.errors,
            "support": trained.support,
            "margin": self.margin and self.margin.to_json(),
            "bounds": [row.to_json() for row in self.bounds],
            "best": {**best, "compared": self._compared},
            "assumes": list(self.assumes),
            "notes": [trained.unseparated] * bool(trained.unseparated) + list(self.notes),
        }


def certify(
    X: Any,
    y: Any = None,
    *,
    label: Column | None = None,
    positive: Any = None,
    kernel: str | None = None,
    kernel_gamma: Formula = None,
    degree: int | None = None,
    coef0: Formula = None,
    model: Any = None,
    delta: Formula = "0.05",
    test: Any = None,
    max_rank: int | None = None,
) -> Certification:
    """Fit a classifier with no bias, or take a fitted scikit-learn `model`, and bound its error.

    X is an array, a pandas frame or the path of a file. The labels are y, or the column `label` of X.
    `test` is a pair (X, y) of fresh examples, or a frame or file with the same label column.
    """
    if y is not None and label is not None:
        raise InputError("Give the labels as y or as label=, not both.")
    options, layout = KernelOptions(kernel, kernel_gamma, degree, coef0), Layout(label=label)
    if model is None:
        data = reading.load(X, layout, labels=y)
        fresh = load_test(test, replace(layout, fitted_names=data.names, fitted_width=data.points.shape[1]))
        return certify_data(data, fresh, options, positive=positive, delta=delta, max_rank=max_rank)
    if given := options.given() + ["positive"] * (positive is not None):
        raise InputError(
            f"A fitted model brings its own kernel and classes, so leave out {', '.join(given)}."
        )
    names, width = models.model_names(model)
    layout = replace(layout, fitted_names=names, fitted_width=width)
    data = reading.load(X, layout, labels=y)
    return _certify_model(model, data, load_test(test, layout), _confidence(delta), max_rank)


def _certify_model(
    model: Any, data: Dataset, test: Dataset | None, delta: Term, max_rank: int | None
) -> Certification:
    trained = adopt(model, data)
    function, classes = trained.function, trained.classifier._classes
    spectrum = LazySpectrum(function.kernel, trained.data, max_rank)
    holdout = None
    if test := _checked_test(test, trained.data, function.kernel, classes):
        # Within rounding of 0 the model and the exact function may differ. The larger count bounds both.
        errors = models.own_errors(model, function, test, classes.signs(test))
        holdout = Holdout(test, max(errors, trained.classifier._errors(test)))
    return _conclude(trained, spectrum, holdout, delta, [])


def load_test(test: Any, layout: Layout) -> Dataset | None:
    if test is None:
        return None
    points, labels = test if isinstance(test, tuple) and len(test) == 2 else (test, None)
    layout = layout if labels is None else replace(layout, label=None)
    data = reading.load(points, layout, labels=labels, name="the test X")
    if data.labels is None:
        raise InputError(f"There are no labels in {data.source}. Pass test=(X, y), or name a label column.")
    return data


def certify_data(
    data: Dataset,
    test: Dataset | None,
    options: KernelOptions,
    *,
    positive: Any,
    delta: Formula,
    max_rank: int | None,
) -> Certification:
    """Everything that can be refused is refused before the fit starts."""
    confidence, classes = _confidence(delta), find_classes(data, positive)
    if options.reads_features(data):
        counters.refuse_unnamed_counters(data)
        data = counters.without_named_counters(data)
    kernel, notes = options.for_data(data)
    test = _checked_test(test, data, kernel, classes)
    spectrum = LazySpectrum(kernel, data, max_rank)
    trained = fit(kernel, data, classes)
    if options.depends_on_sample(data):
        trained = replace(trained, tuned_kernel=_DEFAULT_GAMMA)
    holdout = None if test is None else Holdout(test, trained.classifier._errors(test))
    return _conclude(trained, spectrum, holdout, confidence, notes)


def _confidence(delta: Formula) -> Term:
    term = closed_term("delta", delta)
    if sign_of("delta", term) <= 0 or sign_of("delta", 1 - term) <= 0:
        raise InputError(f"delta must lie strictly between 0 and 1. It is {show(term)}.")
    return term


def _checked_test(test: Dataset | None, data: Dataset, kernel: Kernel, classes: Classes) -> Dataset | None:
    if test is not None:
        test = reading.aligned(test, data.names, data.points.shape[1])
        kernel.check_range(test)
        classes.signs(test)
        if classes.negative is None:
            refuse_unseen_labels(test, data)
    return test


def _conclude(
    trained: Trained,
    spectrum: LazySpectrum,
    test: Holdout | None,
    delta: Term,
    notes: list[str],
) -> Certification:
    size = len(trained.data.points)
    log_two_over_delta = min(float(enclose_term(call("ln", 2 / delta), 6)), 1e300)
    found = candidates(trained, spectrum, test, log_two_over_delta)
    rows = tuple(evaluate_row(candidate, delta, size) for candidate in found)
    compared = [candidate for candidate in found if candidate.compared]
    shared = [evaluate_row(candidate, delta, size, parts=len(compared)) for candidate in compared]
    best = min((row for row in shared if row.value is not None), key=_upper, default=None)

    samples = [trained.data, test.data] if test else [trained.data]
    notes = [*(note for data in samples for note in (*data.notes, *repeats.notes(data))), *notes]
    if not isinstance(trained.function.kernel, Precomputed):
        notes += counters.warnings(trained.data)
    if trained.margins.separated:
        notes += spectrum().notes
    assumes = _VOUCH + (_VOUCH_FOR_TEST,) * (test is not None)
    return Certification(rows, best, assumes, tuple(notes), trained, spectrum, show(delta), len(compared))


def _upper(row: BoundRow) -> Any:
    return row.value and row.value.upper
