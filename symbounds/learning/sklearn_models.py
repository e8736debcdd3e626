"""A fitted scikit-learn model as an expansion. scikit-learn is never imported.

The expansion is read from its attributes, and then held to what the model itself predicts.
"""

import copy
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from symbounds.errors import InputError
from symbounds.gram.options import KERNELS, KernelOptions
from symbounds.learning.classifier import checked
from symbounds.learning.expansion import Expansion
from symbounds.readers.dataset import Dataset, Floats
from symbounds.readers.labels import Classes, canonical
from symbounds.readers.numbers import quoted

_KINDS = ("SVC", "NuSVC", "LinearSVC")
_PREDICTING_METHODS = (
    "predict",
    "decision_function",
    "_decision_function",
    "_dense_predict",
    "_sparse_predict",
    "_dense_decision_function",
    "_sparse_decision_function",
    "_compute_kernel",
    "_validate_for_predict",
    "__getattribute__",
)
_SLACK = 64  # the model's rounding may be this many times the width of our enclosure
_VALUES_COMPARED = 1000
_TUNED_KERNEL = (
    "{cause}, and the bound needs a kernel that is fixed in advance. Refit with a number for gamma."
)


class Imported(NamedTuple):
    function: Expansion
    classes: Classes
    tuned_kernel: str  # how the kernel was computed from the sample, if it was


def model_features(model: Any) -> tuple[tuple[str, ...] | None, int]:
    """The names and the number of the features of a model, which is refused unless it can be certified."""
    base = _base(model)
    kind = base.__name__
    # Agreement on the sample would say nothing of what other code does on new examples.
    for method in _PREDICTING_METHODS:
        if method in vars(model) or getattr(type(model), method, None) is not getattr(base, method, None):
            raise InputError(
                f"The {type(model).__name__} has its own {method}, so it may not predict as its "
                f"coefficients say. Only the rule of a plain {kind} can be certified."
            )
    if not hasattr(model, "classes_"):
        raise InputError(f"The {kind} is not fitted yet. Call its fit method first.")
    if len(model.classes_) != 2:
        raise InputError(
            f"The {kind} has {len(model.classes_)} classes. Fit it on two, such as one against the rest."
        )
    first, second = model.classes_.tolist()
    if canonical(first) == canonical(second):
        raise InputError(
            f"The model's classes {quoted(str(first))} and {quoted(str(second))} read as one label. "
            "Fit it on labels that differ in more than their spelling."
        )
    if kind != "LinearSVC" and callable(model.kernel):
        raise InputError(
            "The model's kernel is a function, whose values cannot be certified. Fit the model on its Gram "
            "matrix with kernel='precomputed', and pass that matrix."
        )
    names = getattr(model, "feature_names_in_", None)
    return None if names is None else tuple(str(name).strip() for name in names), model.n_features_in_


def import_model(model: Any, data: Dataset) -> Imported:
    negative, positive = map(canonical, model.classes_.tolist())
    classes, bias = Classes(positive, negative), float(np.ravel(model.intercept_)[0])
    if _base(model).__name__ == "LinearSVC":
        has_bias = model.fit_intercept or bias != 0
        return Imported(
            checked(Expansion.hyperplane(_dense(model.coef_)[0], bias if has_bias else None), "The model"),
            classes,
            tuned_kernel="",
        )
    if model.kernel not in KERNELS:
        raise InputError(f"The model's kernel must be one of {', '.join(KERNELS)}, not {model.kernel!r}.")
    # The model computes with its floats, so they are the kernel's exact parameters.
    options = KernelOptions(
        model.kernel, Fraction(float(model._gamma)), model.degree, Fraction(float(model.coef0))
    )
    kernel, _ = options.for_data(data)
    if model.kernel == "precomputed":
        centres = kernel.centres(data.points, model.support_)
    else:
        centres = _dense(model.support_vectors_)
    function = checked(
        Expansion(kernel, centres, _dense(model.dual_coef_)[0], bias), "The model's support vectors"
    )
    return Imported(function, classes, _tuning(model, data))


def _tuning(model: Any, data: Dataset) -> str:
    if model.kernel not in ("poly", "rbf"):
        return ""
    if model.gamma == "scale":
        cause = "gamma='scale' computes the kernel from the sample"
    elif model._gamma != (1 / model.n_features_in_ if model.gamma == "auto" else model.gamma):
        cause = "The model's gamma is not the one that it was fitted with, which may come from the sample"
    elif model.gamma == "auto" and data.sparse:
        cause = "With LIBSVM text, gamma='auto' follows the largest index in the sample"
    else:
        return ""
    return _TUNED_KERNEL.format(cause=cause)


def own_errors(model: Any, function: Expansion, data: Dataset, signs: Floats) -> int:
    """The errors of the model's own `predict`. It is refused unless that is `function`, up to rounding."""
    points = data.points[:, : model.n_features_in_]
    unnamed = copy.copy(model)
    vars(unnamed).pop("feature_names_in_", None)  # the columns are in order, and an array would be warned of
    try:
        is_positive = unnamed.predict(points) == model.classes_[1]
        values = np.ravel(unnamed.decision_function(points[:_VALUES_COMPARED]))
    except (ValueError, TypeError, AttributeError, IndexError) as error:
        raise InputError(f"The model cannot predict on {data.source}: {error}") from None
    lower, upper = function.values(points)
    slack = _SLACK * (upper - lower)
    lower, upper = lower - slack, upper + slack
    differs = np.where(is_positive, upper < 0, lower > 0)
    top = slice(len(values))
    differs[top] |= ~((lower[top] <= values) & (values <= upper[top]))
    for example in np.flatnonzero(differs)[:1]:
        raise InputError(
            f"{data.source}, example {example + 1}: the model does not predict as its coefficients say, so "
            "they cannot be certified in its place. Was it changed after it was fitted?"
        )
    return int(np.count_nonzero(is_positive != (signs > 0)))


def _base(model: Any) -> type:
    """The class of scikit-learn's that the model is an instance of."""
    for base in type(model).__mro__:
        if base.__name__ in _KINDS and base.__module__.startswith("sklearn."):
            return base
    advice = ""
    if hasattr(model, "steps"):
        advice = (
            " Pass its last step and the transformed data; the scaling must be fixed before seeing the data."
        )
    elif hasattr(model, "best_estimator_"):
        advice = " Pass its best_estimator_; the kernel must be fixed before seeing the data."
    raise InputError(f"model must be a fitted SVC, NuSVC or LinearSVC, not a {type(model).__name__}.{advice}")


def _dense(matrix: Any) -> Floats:
    return np.array(matrix.toarray() if hasattr(matrix, "toarray") else matrix, dtype=np.float64)
