"""`certify`: one predictor, and every bound on its error or loss that applies."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from symbounds.errors import InputError, for_caller, option, option_name
from symbounds.gram.kernels import Kernel, Precomputed
from symbounds.gram.spectrum import LazySpectrum
from symbounds.learning import applicable, baseline, opaque, real_targets, repeats
from symbounds.learning.certification import Certification, HeldOut, Summary, assumptions, certification
from symbounds.learning.classifier import Features
from symbounds.learning.holdout import Freshness, split
from symbounds.learning.request import Request
from symbounds.learning.sklearn_models import Unreadable, model_features, own_errors, own_values
from symbounds.learning.trained import Trained, adopt_model, fit_classifier, fit_with_bias
from symbounds.readers import counters
from symbounds.readers.dataset import Column, Columns, Dataset, Layout, Range
from symbounds.readers.labels import Classes, find_classes, refuse_unseen_labels, targets_of
from symbounds.readers.load import load
from symbounds.syntax import Formula

_DEFAULT_GAMMA = (
    "With LIBSVM text the default gamma follows the largest index in the sample, and the bound needs a "
    "kernel that is fixed in advance."
)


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
    categorical: Columns = None,
    C: Formula = None,
    holdout: Formula = None,
    seed: int | None = None,
    timeout: float | None = None,
    regression: bool = False,
    range: str | tuple[Formula, Formula] | None = None,
    power: Formula = None,
    tube: Formula = None,
    gamma: Formula = None,
) -> Certification:
    """Fit a predictor, or take a fitted one, and bound its error or loss in every way that applies.

    Args:
        X: One example a row: an array, a sparse matrix, a pandas frame, or the path of a file.
        y: The labels, unless X holds them.
        label: The column of X that holds the labels: its name, or its number from 1 (-1 is the last).
        positive: The label to set against all the others. Needed if there are more than two.
        kernel: "linear", "poly", "rbf", "precomputed" if X is the Gram matrix, or "auto" to choose the
            kernel and C. The default is "linear", but a hold-out or a regression without C chooses.
        kernel_gamma: For poly and rbf: a number or a formula, meant exactly. By default 1/features.
        degree: For poly; 3 by default.
        coef0: For poly; 0 by default.
        model: A fitted model, to certify in place of a new fit: a support vector machine or KernelRidge
            of scikit-learn or, with `test`, anything that has `predict`.
        delta: The chance that a bound fails.
        test: Fresh examples for the test-set bound: a pair (X, y), or a frame or file laid out like X.
        max_rank: The rank at which large rbf data stops being factored. More is slower and narrower.
        ignore: A column, or several, to leave out.
        header: Whether the first row of a file holds names. Needed only if a message asks for it.
        index: Whether the first column is a saved index. False keeps every column that counts the rows.
        decimal: The decimal mark of a file, "point" or "comma". Needed only if a message asks for it.
        categorical: Columns whose values are compared by equality, or "auto" for all that hold text.
        C: Fit a soft margin with a bias, at this cost of a unit of hinge loss.
        holdout: A share of the examples to set aside at random, for the test-set bound.
        seed: For that choice; 0 by default.
        timeout: The seconds after which a soft-margin fit or search stops, and certifies its best so far.
        regression: Whether the targets are real numbers. Predictions are then clipped to `range`.
        range: The least and greatest possible target, as a pair or as "LOW..HIGH".
        power, tube: The loss is max(0, |y - f(x)| - tube)^power. They are 1 and 0 by default.
        gamma: The scale at which to bound the V_gamma dimension of a regression.

    >>> X = [[x] for x in range(-200, 200) if abs(x) > 100]
    >>> result = sb.certify(X, [x > 0 for [x] in X], delta="0.01")
    >>> result.best.name, result.best.value.upper < 0.1
    ('compression', True)
    """
    request = Request.of(locals())
    if y is not None and label is not None:
        raise InputError("Give the labels as y or as label=, not both.")
    layout = Layout.of(label, ignore, header, index, decimal, categorical)
    layout = replace(layout, targets=request.loss.range if request.loss else None)
    if model is None:
        return _certify_new_fit(request, load(X, layout, labels=y), test, layout)
    try:
        return _certify_kernel_model(request, model, X, y, test, layout)
    except Unreadable as error:
        if not callable(getattr(model, "predict", None)):
            raise InputError(
                f"model must have a predict method, and a {type(model).__name__} has none."
            ) from None
        if test is None:
            raise InputError(f"{error} With `test=`, any model gets the test-set bound.") from None
        return opaque.certify_model(request, model, (X, y), _pair(test), layout, error)


def _certify_new_fit(request: Request, data: Dataset, given_test: Any, layout: Layout) -> Certification:
    """All that can be refused is refused before the fit starts."""
    options = request.kernel
    outputs = request.loss.range if request.loss else find_classes(data, request.positive)
    if request.loss:
        targets_of(data)
    if options.reads_features(data):
        counters.refuse_unnamed_counters(data)
        data = counters.without_named_counters(data)
    notes = [*data.notes, *repeats.notes(data)]
    doubts = [] if options.kernel == "precomputed" else counters.notes(data)
    test = None
    if request.holdout:
        data, test = split(data, request.holdout, request.seed)
    features = Features.of(data)
    if test:
        test = features.encoded(test)
    elif given_test is not None:
        test = _load_test(given_test, layout, features, outputs, data)
        notes += [*test.notes, *repeats.notes(test)]
    data = features.encoding.apply(data)

    kernel: Kernel | None = None
    if not request.chooses_kernel:
        kernel, taken = options.for_data(data, features.width)
        notes += taken
        if test:
            kernel.check_range(test)
    spectrum = LazySpectrum(kernel, data, request.max_rank) if kernel else None
    if kernel and isinstance(outputs, Classes) and not request.has_bias:
        trained = fit_classifier(kernel, data, outputs, features)
    else:
        trained = fit_with_bias(request, kernel, data, outputs, features)
    if options.depends_on_sample(data):
        trained = replace(trained, tuned_kernel=f"{_DEFAULT_GAMMA} Pass {option('kernel_gamma')}.")
    return _certification(request, trained, test, notes + doubts, spectrum)


def _certify_kernel_model(
    request: Request, model: Any, X: Any, y: Any, given_test: Any, layout: Layout
) -> Certification:
    names, width = model_features(model, regression=request.loss is not None)
    layout = replace(layout, fitted_names=names, fitted_width=width)
    trained = adopt_model(model, load(X, layout, labels=y), layout.targets)
    data, classifier, test = trained.data, trained.classifier, None
    notes = [*data.notes, *repeats.notes(data)]
    if given_test is not None:
        test = _load_test(given_test, layout, classifier._features, classifier._outputs, data)
        trained.function.kernel.check_range(test)
        notes += [*test.notes, *repeats.notes(test)]
    if not isinstance(trained.function.kernel, Precomputed):
        notes += counters.notes(data)
    return _certification(request, trained, test, notes, model=model)


def _pair(test: Any) -> tuple[Any, Any]:
    return test if isinstance(test, tuple) and len(test) == 2 else (test, None)


def _load_test(
    test: Any, layout: Layout, features: Features, outputs: Classes | Range, training: Dataset
) -> Dataset:
    """The test set as the kernel sees it, if its labels fit."""
    points, labels = _pair(test)
    layout = features.layout(layout if labels is None else replace(layout, label=None))
    data = load(points, layout, labels=labels, name="the test X")
    if data.labels is None and data.targets is None:
        how = for_caller(command="with --label", python="with `label=`, or pass test=(X, y)")
        raise InputError(f"There are no labels in {data.source}. Name their column {how}.")
    data = features.encoded(data)
    if isinstance(outputs, Classes):
        outputs.signs(data)
        if outputs.negative is None:
            refuse_unseen_labels(data, training)
    return data


def _certification(
    request: Request,
    trained: Trained,
    test: Dataset | None,
    notes: list[str],
    spectrum: LazySpectrum | None = None,
    model: Any = None,
) -> Certification:
    data, classifier, search = trained.data, trained.classifier, trained.search
    spectrum = spectrum or LazySpectrum(trained.function.kernel, data, request.max_rank)
    fresh = test and Freshness.of(data.points, test.points, held_out=bool(request.holdout))
    summary = Summary(
        len(data.points),
        data.source,
        trained.origin,
        trained.errors or 0,
        None,
        classifier._features.width,
        str(trained.function.kernel),
        margin=trained.margins.least if trained.margins else None,
        support=trained.support,
        unseparated=trained.unseparated,
        holdout=HeldOut(len(test.points), request.seed) if test and request.holdout else None,
        search=search if search and search.tried else None,
    )
    if request.loss:
        tested = None
        if test and fresh:
            values = classifier._values(test)
            if model is not None:
                own = own_values(model, trained.function, test, request.loss.range)
                values = np.minimum(values[0], own[0]), np.maximum(values[1], own[1])
            tested = fresh, real_targets.Predicted(targets_of(test), *values)
        found, summary = real_targets.table(request, trained, spectrum, tested, summary)
    else:
        classes, held = classifier._outputs, []
        assert isinstance(classes, Classes)
        if test and fresh:
            # Within rounding of 0 the model and the exact function may differ. The larger count bounds both.
            errors = 0 if model is None else own_errors(model, trained.function, test, classes.signs(test))
            held = [fresh.test_set(max(errors, classifier._errors(test)))]
        found = applicable.candidates(trained, spectrum, held, request.log_two_over_delta)
        summary = replace(summary, classes=classes, baseline=baseline.of_signs(classes, classes.signs(data)))
        if trained.separated and not search:
            notes += spectrum().notes
    if search:
        notes += search.notes
    elif request.deadline < math.inf:
        notes.append(f"The fit without a bias does not use {option_name('timeout')}.")
    assumes = assumptions(request, has_kernel=True, has_test=test is not None)
    result = certification(request, summary, classifier, spectrum, found, assumes, notes)
    return baseline.with_advice(result, request, trained)
