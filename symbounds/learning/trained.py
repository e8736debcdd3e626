"""The one classifier that a table of bounds is about, and what is known of it on the training sample."""

from dataclasses import dataclass, replace
from typing import Any

from symbounds.errors import InputError
from symbounds.gram.kernels import Kernel
from symbounds.learning import hard_margin
from symbounds.learning.classifier import Classifier
from symbounds.learning.expansion import Expansion
from symbounds.learning.margins import Margins, certify_margins, margin_ceiling
from symbounds.learning.sklearn_models import import_model, model_features, own_errors
from symbounds.learning.soft_margin import fit_soft_margin
from symbounds.numeric.enclosure import decimal_above
from symbounds.readers.dataset import Dataset, Floats
from symbounds.readers.labels import Classes
from symbounds.readers.load import aligned


@dataclass(frozen=True, eq=False)
class Trained:
    data: Dataset
    classifier: Classifier
    margins: Margins
    errors: int  # on the training sample
    origin: str  # how it was fitted, in words
    fitted_here: bool = True
    support: int | None = None  # the number of examples that it was rebuilt from, if it was
    tuned_kernel: str = ""  # how the kernel was computed from the sample, if it was
    unseparated: str = ""  # why no separating classifier was found

    @property
    def function(self) -> Expansion:
        return self.classifier._function


def fit_classifier(kernel: Kernel, data: Dataset, classes: Classes) -> Trained:
    """The hard-margin classifier if its margin can be certified, or else a soft-margin one."""
    points, signs = data.points, classes.signs(data)
    found = hard_margin.fit_hard_margin(kernel, points, signs)
    if found.function is not None:
        trained = _trained(found.function, data, classes, signs, "hard margin, no bias")
        if trained.margins.separated:
            return replace(trained, support=len(found.support))
    outcome = "The data could not be separated"
    if found.gave_up:
        outcome = f"The data was not separated, as the fit gave up at {len(found.support):,} support points"
    ceiling = decimal_above(margin_ceiling(found.dual, points), 2)
    why = f"{outcome}: no classifier without a bias has a margin above {ceiling} on it."
    trained = _trained(fit_soft_margin(kernel, points, signs), data, classes, signs, "soft margin, no bias")
    return trained if trained.margins.separated else replace(trained, unseparated=why)


def adopt_model(model: Any, data: Dataset) -> Trained:
    """A fitted scikit-learn model as it stands, with its margins certified on the data."""
    names, features = model_features(model)
    data = aligned(data, names, features)
    if data.points.shape[1] != features:  # LIBSVM text may name more
        raise InputError(
            f"{data.source} has {data.points.shape[1]} features, but the model takes {features}."
        )
    function, classes, tuned_kernel = import_model(model, data)
    origin = f"scikit-learn {type(model).__name__}, {'no' if function.bias is None else 'learned'} bias"
    signs = classes.signs(data)
    errors = own_errors(model, function, data, signs)
    trained = _trained(function, data, classes, signs, origin)
    return replace(trained, errors=max(errors, trained.errors), fitted_here=False, tuned_kernel=tuned_kernel)


def _trained(function: Expansion, data: Dataset, classes: Classes, signs: Floats, origin: str) -> Trained:
    classifier = Classifier(function, classes, data.points.shape[1], data.names, data.label_name)
    margins = certify_margins(function, data.points, signs)
    return Trained(data, classifier, margins, 0 if margins.separated else classifier._errors(data), origin)
