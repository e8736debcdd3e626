"""The one predictor that a table of bounds is about, and what is known of it on the training sample."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from symbounds.errors import InputError
from symbounds.gram.kernels import Gaussian, Kernel, Precomputed
from symbounds.learning import hard_margin
from symbounds.learning.classifier import Classifier, Features
from symbounds.learning.duality import Fit
from symbounds.learning.expansion import Expansion
from symbounds.learning.hinge import Sample
from symbounds.learning.loss import written
from symbounds.learning.margins import Margins, certify_margins, margin_ceiling, margins_within
from symbounds.learning.request import Request
from symbounds.learning.selection import Search, select
from symbounds.learning.sklearn_models import (
    import_model,
    model_classes,
    model_features,
    own_errors,
    own_values,
)
from symbounds.learning.soft_margin import fit_soft_margin
from symbounds.numeric.enclosure import decimal_above
from symbounds.readers.dataset import Dataset, Floats, Range
from symbounds.readers.labels import Classes, targets_of
from symbounds.readers.load import aligned

_RESCALED = "The features were rescaled by the sample, and the bound needs a kernel that is fixed in advance."


@dataclass(frozen=True, eq=False)
class Trained:
    data: Dataset  # as the kernel sees it
    classifier: Classifier
    lower: Floats  # bounds on its function at the examples
    upper: Floats
    squared_norm: Fraction  # an upper bound, without the bias
    origin: str  # how it was fitted, in words
    margins: Margins | None = None  # for classes
    errors: int | None = None
    fitted_here: bool = True
    support: int | None = None  # the number of examples that it was rebuilt from, if it was
    tuned_kernel: str = ""  # how the kernel was computed from the sample, if it was
    unseparated: str = ""  # why no separating classifier was found
    fit: Fit | None = None  # of a soft margin with a bias, as is the next
    search: Search | None = None

    @property
    def separated(self) -> bool:
        return self.margins is not None and self.margins.separated

    @property
    def function(self) -> Expansion:
        return self.classifier._function


def fit_classifier(kernel: Kernel, data: Dataset, classes: Classes, features: Features) -> Trained:
    """The hard-margin classifier if its margin can be certified, or else a soft-margin one."""
    points, signs = data.points, classes.signs(data)
    found = hard_margin.fit_hard_margin(kernel, points, signs)
    if found.function is not None:
        trained = _trained(Classifier(found.function, classes, features), data, "hard margin, no bias")
        if trained.separated:
            return replace(trained, support=len(found.support))
    outcome = "The data could not be separated"
    if found.gave_up:
        outcome = f"The data was not separated, as the fit gave up at {len(found.support):,} support points"
    ceiling = decimal_above(margin_ceiling(found.dual, points), 2)
    why = f"{outcome}: no classifier without a bias has a margin above {ceiling} on it."
    classifier = Classifier(fit_soft_margin(kernel, points, signs), classes, features)
    trained = _trained(classifier, data, "soft margin, no bias")
    return trained if trained.separated else replace(trained, unseparated=why)


def fit_with_bias(
    request: Request, kernel: Kernel | None, data: Dataset, outputs: Classes | Range, features: Features
) -> Trained:
    """A soft margin with a bias, for classes or real targets. What the request leaves open is chosen."""
    targets = outputs.signs(data) if isinstance(outputs, Classes) else targets_of(data)
    offset = request.loss.middle if request.loss else None
    # Equal rows of a precomputed matrix are equal only within its tolerance.
    sample = Sample.of(data.points, targets, offset=offset, merge=not isinstance(kernel, Precomputed))
    fit, search = select(request, kernel, sample)
    classifier = Classifier(fit.function, outputs, features)
    lower, upper = fit.lower[sample.kinds], fit.upper[sample.kinds]
    origin = f"soft margin with a bias, C = {written(fit.problem.cost)}"
    if fit.problem.tube:
        origin += f", tube {fit.problem.tube:.6g}"
    is_rescaled = isinstance(fit.problem.kernel, Gaussian) and fit.problem.kernel.scales
    tuned = _RESCALED if is_rescaled else ""
    trained = Trained(
        data,
        classifier,
        lower,
        upper,
        fit.squared_norm[1],
        origin,
        tuned_kernel=tuned,
        fit=fit,
        search=search,
    )
    if isinstance(outputs, Range):
        return trained
    doubtful = np.flatnonzero((lower <= 0) & (upper >= 0))
    signs = np.sign(lower)
    if len(doubtful):
        signs[doubtful] = classifier._signs(data.with_rows(doubtful))
    margins = margins_within(lower, upper, targets, fit.squared_norm)
    return replace(trained, margins=margins, errors=int(np.count_nonzero(signs != targets)))


def adopt_model(model: Any, data: Dataset, span: Range | None) -> Trained:
    """A fitted scikit-learn model as it stands. `span` is the range of its targets, if they are real."""
    names, width = model_features(model, regression=span is not None)
    data = aligned(data, names, width)
    if data.points.shape[1] != width:  # LIBSVM text may name more
        raise InputError(f"{data.source} has {data.points.shape[1]} features, but the model takes {width}.")
    function, tuned_kernel = import_model(model, data)
    origin = f"scikit-learn {type(model).__name__}, {'no' if function.bias is None else 'learned'} bias"
    classifier = Classifier(function, span or model_classes(model), Features.of(data))
    if span:
        lower, upper = own_values(model, function, data, span)
        trained = Trained(data, classifier, lower, upper, function.squared_norm(data.points)[1], origin)
    else:
        errors = own_errors(model, function, data, model_classes(model).signs(data))
        trained = _trained(classifier, data, origin)
        trained = replace(trained, errors=max(errors, trained.errors or 0))
    return replace(trained, fitted_here=False, tuned_kernel=tuned_kernel)


def _trained(classifier: Classifier, data: Dataset, origin: str) -> Trained:
    assert isinstance(classifier._outputs, Classes)
    lower, upper = classifier._function.values(data.points)
    margins = certify_margins(
        classifier._function, data.points, classifier._outputs.signs(data), (lower, upper)
    )
    errors = 0 if margins.separated else classifier._errors(data)
    return Trained(data, classifier, lower, upper, margins.squared_norm, origin, margins, errors)
