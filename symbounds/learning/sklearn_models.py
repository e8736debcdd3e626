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
from symbounds.readers.dataset import Dataset, Floats, Range
from symbounds.readers.labels import Classes, canonical
from symbounds.readers.numbers import quoted

_CLASSIFIERS = ("SVC", "NuSVC", "LinearSVC")
_REGRESSORS = ("SVR", "NuSVR", "LinearSVR", "KernelRidge")
_PREDICTING_METHODS = (
    "predict",
    "decision_function",
    "_decision_function",
    "_dense_predict",
    "_sparse_predict",
    "_dense_decision_function",
    "_sparse_decision_function",
    "_compute_kernel",
    "_get_kernel",
    "_validate_for_predict",
    "__getattribute__",
)
_SLACK = 64  # the model's rounding may be this many times the width of our enclosure
_VALUES_COMPARED = 1000
_RIDGE_SLACK = 2.0**-30  # of the range: KernelRidge finds distances by a formula that cancels
_TUNED_KERNEL = (
    "{cause}, and the bound needs a kernel that is fixed in advance. Refit with a number for gamma."
)


class Unreadable(InputError):
    """The model's coefficients cannot stand for it. Its own predictions may still be tested."""


class Mismatch(Unreadable):
    """The same, found only on the examples."""


class Imported(NamedTuple):
    function: Expansion
    tuned_kernel: str  # how the kernel was computed from the sample, if it was


def model_features(model: Any, *, regression: bool) -> tuple[tuple[str, ...] | None, int]:
    """The names and the number of the features of a model, which is refused unless it can be read."""
    base = _base(model)
    kind = base.__name__
    if regression != (kind in _REGRESSORS):
        advice = "leave out regression=True" if regression else "pass regression=True and `range=`"
        raise InputError(f"A {kind} predicts {'classes' if regression else 'real targets'}, so {advice}.")
    # Agreement on the sample would say nothing of what other code does on new examples.
    for method in _PREDICTING_METHODS:
        if method in vars(model) or getattr(type(model), method, None) is not getattr(base, method, None):
            raise Unreadable(
                f"The {type(model).__name__} has its own {method}, so it may not predict as its "
                f"coefficients say. Only the rule of a plain {kind} can be certified."
            )
    if not any(hasattr(model, name) for name in ("dual_coef_", "intercept_")):
        raise InputError(f"The {kind} is not fitted yet. Call its fit method first.")
    if not regression:
        model_classes(model)
    elif kind == "KernelRidge" and np.size(model.dual_coef_) != len(model.dual_coef_):
        raise InputError("The KernelRidge has several targets. Fit it on one.")
    if callable(getattr(model, "kernel", None)):
        raise Unreadable(
            "The model's kernel is a function, whose values cannot be certified. Fit the model on its Gram "
            "matrix with kernel='precomputed', and pass that matrix."
        )
    return feature_names(model), model.n_features_in_


def feature_names(model: Any) -> tuple[str, ...] | None:
    names = getattr(model, "feature_names_in_", None)
    return None if names is None else tuple(str(name).strip() for name in names)


def model_classes(model: Any) -> Classes:
    if len(model.classes_) != 2:
        raise Unreadable(
            f"The {type(model).__name__} has {len(model.classes_)} classes. The kernel bounds need two."
        )
    first, second = model.classes_.tolist()
    if canonical(first) == canonical(second):
        raise InputError(
            f"The model's classes {quoted(str(first))} and {quoted(str(second))} read as one label. "
            "Fit it on labels that differ in more than their spelling."
        )
    return Classes(canonical(second), canonical(first))


def import_model(model: Any, data: Dataset) -> Imported:
    try:
        return _imported(model, _base(model).__name__, data)
    except InputError as error:
        raise Unreadable(str(error)) from None


def _imported(model: Any, kind: str, data: Dataset) -> Imported:
    if kind == "KernelRidge":
        return _ridge(model, data)
    bias = float(np.ravel(model.intercept_)[0])
    if kind.startswith("Linear"):
        has_bias = model.fit_intercept or bias != 0
        function = Expansion.hyperplane(_dense(model.coef_).ravel(), bias if has_bias else None)
        return Imported(checked(function, "The model"), "")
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
    weights = _dense(model.dual_coef_).ravel()
    if not len(weights):  # every target lies inside an SVR's tube
        centres, weights = kernel.centres(data.points, np.zeros(1, np.intp)), np.zeros(1)
    function = checked(Expansion(kernel, centres, weights, bias), "The model's support vectors")
    return Imported(function, _tuning(model, data))


def _ridge(model: Any, data: Dataset) -> Imported:
    name = "poly" if model.kernel == "polynomial" else model.kernel
    gamma = 1 / model.n_features_in_ if model.gamma is None else float(model.gamma)
    degree = int(model.degree) if model.degree % 1 == 0 else model.degree
    kernel, _ = KernelOptions(name, Fraction(gamma), degree, Fraction(float(model.coef0))).for_data(data)
    weights = _dense(model.dual_coef_).ravel()
    centres = kernel.centres(_dense(model.X_fit_), np.arange(len(weights)))
    follows_sample = model.gamma is None and data.sparse and name in ("poly", "rbf")
    cause = "With LIBSVM text, the default gamma follows the largest index in the sample"
    function = checked(Expansion(kernel, centres, weights), "The model's examples")
    return Imported(function, _TUNED_KERNEL.format(cause=cause) if follows_sample else "")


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
    is_positive = _call(model, "predict", data) == model.classes_[1]
    values = _call(model, "decision_function", data, _VALUES_COMPARED)
    lower, upper = function.values(data.points[:, : model.n_features_in_])
    slack = _SLACK * (upper - lower)
    lower, upper = lower - slack, upper + slack
    differs = np.where(is_positive, upper < 0, lower > 0)
    top = slice(len(values))
    differs[top] |= ~((lower[top] <= values) & (values <= upper[top]))
    _refuse_differences(differs, data)
    return int(np.count_nonzero(is_positive != (signs > 0)))


def own_values(model: Any, function: Expansion, data: Dataset, span: Range) -> tuple[Floats, Floats]:
    """Enclosures of `function` that also hold what the model predicts, which must be it, up to rounding."""
    values = _call(model, "predict", data)
    lower, upper = function.values(data.points[:, : model.n_features_in_])
    slack = _SLACK * (upper - lower) + _RIDGE_SLACK * (span.high - span.low)
    _refuse_differences(~((lower - slack <= values) & (values <= upper + slack)), data)
    return np.minimum(lower, values), np.maximum(upper, values)


def _call(model: Any, method: str, data: Dataset, rows: int | None = None) -> Any:
    unnamed = copy.copy(model)
    vars(unnamed).pop("feature_names_in_", None)  # the columns are in order, and an array would be warned of
    try:
        return np.ravel(getattr(unnamed, method)(data.points[:rows, : model.n_features_in_]))
    except (ValueError, TypeError, AttributeError, IndexError) as error:
        raise InputError(f"The model cannot predict on {data.source}: {error}") from None


def _refuse_differences(differs: Any, data: Dataset) -> None:
    for example in np.flatnonzero(differs)[:1]:
        raise Mismatch(
            f"{data.source}, example {example + 1}: the model does not predict as its coefficients say, so "
            "they cannot be certified in its place. Was it changed after it was fitted?"
        )


def _base(model: Any) -> type:
    """The class of scikit-learn's that the model is an instance of."""
    for base in type(model).__mro__:
        if base.__name__ in (*_CLASSIFIERS, *_REGRESSORS) and base.__module__.startswith("sklearn."):
            return base
    advice = ""
    if hasattr(model, "steps"):
        advice = " Pass its last step and the transformed data, if the scaling was fixed in advance."
    elif hasattr(model, "best_estimator_"):
        advice = " Pass its best_estimator_, if the kernel was fixed in advance."
    raise Unreadable(
        f"The kernel bounds need a support vector machine or a KernelRidge, "
        f"not a {type(model).__name__}.{advice}"
    )


def _dense(matrix: Any) -> Floats:
    return np.array(matrix.toarray() if hasattr(matrix, "toarray") else matrix, dtype=np.float64)
