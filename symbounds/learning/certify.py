"""`certify`: one classifier, and every bound on its error that applies."""

from dataclasses import dataclass, replace
from typing import Any

from symbounds.display import Displayed
from symbounds.errors import InputError, for_caller, option, option_name
from symbounds.gram.kernels import Kernel, Precomputed
from symbounds.gram.options import KernelOptions
from symbounds.gram.parameters import closed_term, sign_of
from symbounds.gram.spectrum import LazySpectrum, Spectrum
from symbounds.kernel.terms import Term, call
from symbounds.learning import repeats
from symbounds.learning.applicable import BoundRow, Holdout, candidates, evaluate_row
from symbounds.learning.classifier import Classifier
from symbounds.learning.sklearn_models import model_features, own_errors
from symbounds.learning.trained import Trained, adopt_model, fit_classifier
from symbounds.numeric import Enclosure, enclose_term
from symbounds.numeric.enclosure import decimal_above
from symbounds.readers import counters
from symbounds.readers.dataset import Column, Columns, Dataset, Layout
from symbounds.readers.labels import Classes, find_classes, refuse_unseen_labels
from symbounds.readers.load import aligned, load
from symbounds.syntax import Formula, show

_ASSUMPTIONS = (
    "The examples are drawn independently from the distribution that the classifier will meet.",
    "The kernel, its parameters, the features and their scaling were fixed before seeing the examples.",
)
_TEST_ASSUMPTION = "The test examples played no part in choosing the classifier."
_DEFAULT_GAMMA = (
    "With LIBSVM text the default gamma follows the largest index in the sample, and the bound needs a "
    "kernel that is fixed in advance."
)


@dataclass(frozen=True, eq=False, repr=False)
class Certification(Displayed):
    """A classifier and the bounds on its error, as `certify` returns them.

    Attributes:
        bounds: A row for each bound. Each holds with probability 1 - delta by itself.
        best: The least error bound once delta is shared among them, so that it holds with probability
            1 - delta though it was picked. None if no bound applies.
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
    _trained: Trained
    _spectrum: LazySpectrum
    _delta: str
    _compared: int  # the number of bounds that share delta in `best`

    @property
    def m(self) -> int:
        """The number of training examples."""
        return len(self._trained.data.points)

    @property
    def margin(self) -> Enclosure | None:
        """The least y (f(x) + b) / ||f|| on the sample; None if f is 0."""
        return self._trained.margins.least

    @property
    def training_errors(self) -> int:
        """The number of examples with y (f(x) + b) <= 0."""
        return self._trained.errors

    @property
    def classifier(self) -> Classifier:
        """The classifier that every bound is about."""
        return self._trained.classifier

    @property
    def spectrum(self) -> Spectrum:
        """The eigenvalues of the Gram matrix of the training examples."""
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
            "notes": [note for note in (trained.unseparated, *self.notes) if note],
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
    ignore: Columns = None,
    header: bool | None = None,
    index: bool | None = None,
    decimal: str | None = None,
) -> Certification:
    """Fit a classifier with no bias, or take a fitted one, and bound its error in every way that applies.

    Args:
        X: One example a row: an array, a sparse matrix, a pandas frame, or the path of a file.
        y: The labels, unless X holds them.
        label: The column of X that holds the labels: its name, or its number from 1 (-1 is the last).
        positive: The label to set against all the others. Needed if there are more than two.
        kernel: "linear" (the default), "poly", "rbf", or "precomputed" if X is the Gram matrix.
        kernel_gamma: For poly and rbf: a number or a formula, meant exactly. By default 1/features.
        degree: For poly; 3 by default.
        coef0: For poly; 0 by default.
        model: A fitted SVC, NuSVC or LinearSVC of scikit-learn, to certify in place of a new fit.
        delta: The chance that a bound fails.
        test: Fresh examples for the test-set bound: a pair (X, y), or a frame or file laid out like X.
        max_rank: The rank at which large rbf data stops being factored. More is slower and narrower.
        ignore: A column, or several, to leave out.
        header: Whether the first row of a file holds names. Needed only if a message asks for it.
        index: Whether the first column is a saved index. False keeps every column that counts the rows.
        decimal: The decimal mark of a file, "point" or "comma". Needed only if a message asks for it.

    >>> X = [[x] for x in range(-200, 200) if abs(x) > 100]
    >>> result = sb.certify(X, [x > 0 for [x] in X], delta="0.01")
    >>> result.best.name, result.best.value.upper < 0.1
    ('compression', True)
    """
    if y is not None and label is not None:
        raise InputError("Give the labels as y or as label=, not both.")
    options = KernelOptions(kernel, kernel_gamma, degree, coef0)
    layout = Layout.of(label, ignore, header, index, decimal)
    if model is None:
        data = load(X, layout, labels=y)
        fresh = _load_test(test, replace(layout, fitted_names=data.names, fitted_width=data.points.shape[1]))
        return _certify_new_fit(data, fresh, options, positive, _checked_delta(delta), max_rank)
    if given := options.given() + ([] if positive is None else ["positive"]):
        raise InputError(
            f"A fitted model brings its own kernel and classes, so leave out {', '.join(given)}."
        )
    names, width = model_features(model)
    layout = replace(layout, fitted_names=names, fitted_width=width)
    data = load(X, layout, labels=y)
    return _certify_model(model, data, _load_test(test, layout), _checked_delta(delta), max_rank)


def _certify_new_fit(
    data: Dataset,
    test: Dataset | None,
    options: KernelOptions,
    positive: Any,
    delta: Term,
    max_rank: int | None,
) -> Certification:
    """All that can be refused is refused before the fit starts."""
    classes = find_classes(data, positive)
    if options.reads_features(data):
        counters.refuse_unnamed_counters(data)
        data = counters.without_named_counters(data)
    kernel, notes = options.for_data(data)
    test = _checked_test(test, data, kernel, classes)
    spectrum = LazySpectrum(kernel, data, max_rank)
    trained = fit_classifier(kernel, data, classes)
    if options.depends_on_sample(data):
        trained = replace(trained, tuned_kernel=f"{_DEFAULT_GAMMA} Pass {option('kernel_gamma')}.")
    holdout = None if test is None else Holdout(test, trained.classifier._errors(test))
    return _certification(trained, spectrum, holdout, delta, notes)


def _certify_model(
    model: Any, data: Dataset, test: Dataset | None, delta: Term, max_rank: int | None
) -> Certification:
    trained = adopt_model(model, data)
    function, classes = trained.function, trained.classifier._classes
    spectrum = LazySpectrum(function.kernel, trained.data, max_rank)
    holdout = None
    if test := _checked_test(test, trained.data, function.kernel, classes):
        # Within rounding of 0 the model and the exact function may differ. The larger count bounds both.
        errors = own_errors(model, function, test, classes.signs(test))
        holdout = Holdout(test, max(errors, trained.classifier._errors(test)))
    return _certification(trained, spectrum, holdout, delta, [])


def _load_test(test: Any, layout: Layout) -> Dataset | None:
    if test is None:
        return None
    points, labels = test if isinstance(test, tuple) and len(test) == 2 else (test, None)
    layout = layout if labels is None else replace(layout, label=None)
    data = load(points, layout, labels=labels, name="the test X")
    if data.labels is None:
        how = for_caller(command="with --label", python="with `label=`, or pass test=(X, y)")
        raise InputError(f"There are no labels in {data.source}. Name their column {how}.")
    return data


def _checked_delta(delta: Formula) -> Term:
    name = option_name("delta")
    term = closed_term(name, delta)
    if sign_of(name, term) <= 0 or sign_of(name, 1 - term) <= 0:
        raise InputError(f"{name} must lie strictly between 0 and 1. It is {show(term)}.")
    return term


def _checked_test(test: Dataset | None, data: Dataset, kernel: Kernel, classes: Classes) -> Dataset | None:
    """The test set with the features in the order of the training data, if its values and labels fit."""
    if test is not None:
        test = aligned(test, data.names, data.points.shape[1])
        kernel.check_range(test)
        classes.signs(test)
        if classes.negative is None:
            refuse_unseen_labels(test, data)
    return test


def _certification(
    trained: Trained,
    spectrum: LazySpectrum,
    test: Holdout | None,
    delta: Term,
    notes: list[str],
) -> Certification:
    size = len(trained.data.points)
    log_two_over_delta = min(float(enclose_term(call("ln", 2 / delta), 6)), 1e300)  # only steers a search
    found = candidates(trained, spectrum, test, log_two_over_delta)
    rows = tuple(evaluate_row(candidate, delta, size) for candidate in found)
    # The least of several bounds holds only if they share delta, so each is evaluated again at its share.
    compared = [candidate for candidate in found if candidate.compared]
    shared = [evaluate_row(candidate, delta, size, parts=len(compared)) for candidate in compared]
    best = min((row for row in shared if row.value is not None), key=_upper, default=None)

    samples = [trained.data, test.data] if test else [trained.data]
    notes = [*(note for data in samples for note in (*data.notes, *repeats.notes(data))), *notes]
    if not isinstance(trained.function.kernel, Precomputed):
        notes += counters.notes(trained.data)
    if trained.margins.separated:
        notes += spectrum().notes
    assumes = (*_ASSUMPTIONS, _TEST_ASSUMPTION) if test else _ASSUMPTIONS
    return Certification(rows, best, assumes, tuple(notes), trained, spectrum, show(delta), len(compared))


def _upper(row: BoundRow) -> Any:
    return row.value and row.value.upper
