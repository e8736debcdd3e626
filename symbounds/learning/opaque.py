"""Any model that has `predict`. It gets the user's examples as they are, and only a test set bounds it."""

import hashlib
import os
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symbounds import files
from symbounds.errors import InputError
from symbounds.learning import baseline, real_targets, repeats
from symbounds.learning.certification import Certification, Summary, assumptions, certification
from symbounds.learning.classifier import Classifier
from symbounds.learning.holdout import Freshness
from symbounds.learning.real_targets import Predicted
from symbounds.learning.request import Request
from symbounds.learning.rows import Candidate, Kind
from symbounds.learning.sklearn_models import Mismatch, Unreadable, feature_names
from symbounds.readers.arrays import as_column
from symbounds.readers.columns import find_column
from symbounds.readers.dataset import Dataset, Floats, Layout, Range
from symbounds.readers.labels import canonical_labels, read_labels, real_numbers, targets_of
from symbounds.readers.load import aligned, load
from symbounds.readers.numbers import Numerals, quoted

_KERNEL_ROWS = ("wsss99.thm5.2", "improved.margin", "compression", "support-count", "rademacher-margin")
_REGRESSION_ROWS: dict[str, Kind] = {
    "support-count-loss": "loss",
    "rademacher-loss": "loss",
    "support-count": "tube",
    **dict.fromkeys(real_targets.DIMENSION_ROWS, "dimension"),
}
_TRUTH_VALUES = {"False": "0", "True": "1"}


class OpaqueModel(Classifier):
    """The user's own model, with real predictions clipped to their range."""

    _model: Any
    _span: Range | None

    def __init__(self, model: Any, span: Range | None) -> None:
        vars(self).update(_model=model, _span=span)

    def __repr__(self) -> str:
        return f"<Classifier: a {type(self._model).__name__}>"

    def predict(self, X: Any, **layout: Any) -> NDArray[Any]:
        if layout or isinstance(X, str | os.PathLike):
            options = dict.fromkeys(("label", "ignore", "header", "index", "decimal")) | layout
            X = _table(self._model, X, Layout.of(**options), "X")[0]
        predictions = np.asarray(self._model.predict(X))
        return np.clip(predictions, *self._span) if self._span else predictions

    def save(self, path: files.PathLike) -> None:
        raise InputError(
            f"A {type(self._model).__name__} cannot be saved here. Use its own library for that."
        )


class _Examples(NamedTuple):
    data: Dataset  # whose points serve only to tell examples apart
    predictions: list[Any]


def certify_model(
    request: Request,
    model: Any,
    training: tuple[Any, Any],
    test: tuple[Any, Any],
    layout: Layout,
    cause: Unreadable,
) -> Certification:
    # Rows that only the examples have ruled out keep their shares of delta.
    why, shares = str(cause), isinstance(cause, Mismatch)
    seen, new = _examples(model, *training, layout, "X"), _examples(model, *test, layout, "the test X")
    keys = [seen.data.points, new.data.points]
    if keys[0].shape[1] != keys[1].shape[1]:
        raise InputError("X and the test X must be of one kind, so that shared examples can be found.")
    fresh = Freshness.of(*keys)
    summary = Summary(len(keys[0]), seen.data.source, f"{type(model).__name__}, by its predictions", 0, None)
    if loss := request.loss:
        tested = real_targets.test_rows(loss, loss.tube, (fresh, _predicted(new)))
        rows = [
            Candidate(name, obstacle=why, compared=shares, kind=k) for name, k in _REGRESSION_ROWS.items()
        ]
        summary = real_targets.summarised(summary, loss, loss.tube, _predicted(seen))
    else:
        tested = [fresh.test_set(_errors(new))]
        rows = [Candidate(name, obstacle=why, compared=shares) for name in _KERNEL_ROWS]
        summary = replace(summary, errors=_errors(seen), baseline=baseline.of_labels(seen.data.labels or []))
    notes = [note for each in (seen, new) for note in (*each.data.notes, *repeats.notes(each.data))]
    assumes = assumptions(request, has_kernel=False, has_test=True)
    return certification(
        request, summary, OpaqueModel(model, layout.targets), None, tested + rows, assumes, notes
    )


def _examples(model: Any, X: Any, y: Any, layout: Layout, name: str) -> _Examples:
    table, data = _table(model, X, layout if y is None else replace(layout, label=None), name)
    size = len(data.points)
    if y is not None:
        source = name.replace("X", "y")
        data = read_labels(
            data, as_column(y, size, data.source, source), layout, lambda r: f"{source}, row {r + 1}"
        )
    if data.labels is None and data.targets is None:
        raise InputError(f"There are no labels for {data.source}. Pass them with it, or name `label=`.")
    try:
        predictions = model.predict(table)
    except Exception as error:  # it is the user's code
        raise InputError(f"The model cannot predict on {data.source}: {error}") from error
    return _Examples(data, as_column(predictions, size, data.source, "the model's prediction"))


def _table(model: Any, X: Any, layout: Layout, name: str) -> tuple[Any, Dataset]:
    """What the model is given, and a dataset with any labels that came with it."""
    names = feature_names(model)
    if isinstance(X, str | os.PathLike) or (not hasattr(X, "iloc") and (layout.label or layout.ignore)):
        width = getattr(model, "n_features_in_", None)
        data = load(X, replace(layout, fitted_names=names, fitted_width=width), name=name)
        data = aligned(data, names, width) if width else data
        if names is None:
            return data.points, data
        import pandas

        return pandas.DataFrame(data.points, columns=model.feature_names_in_), data
    labels = None
    if hasattr(X, "iloc") and hasattr(X, "columns"):
        header = [str(column).strip() for column in X.columns]
        positions = list(range(len(header)))
        left_out = [
            find_column(c, positions, header, name) for c in (layout.label, *layout.ignore) if c is not None
        ]
        labels = None if layout.label is None else X.iloc[:, left_out[0]].tolist()
        kept = [position for position in positions if position not in left_out]
        if names and set(names) <= {header[position] for position in kept}:
            kept = [header.index(feature) for feature in names]
        X = X.iloc[:, kept]
    data = Dataset(_fingerprints(X, name), name)
    return X, data if labels is None else read_labels(data, labels, layout, lambda r: f"{name}, row {r + 1}")


def _fingerprints(X: Any, name: str) -> Floats:
    """Rows of numbers that are equal where the examples are."""
    if (
        not hasattr(X, "shape")
        and not hasattr(X, "__len__")
        or not (X.shape[0] if hasattr(X, "shape") else len(X))
    ):
        raise InputError(f"{name} holds no examples.")
    if hasattr(X, "tocsr") and X.shape[1] > 1000:
        rows = [sorted((i, v) for i, v in zip(*row) if v) for row in zip(X.tolil().rows, X.tolil().data)]
    else:
        table = X.toarray() if hasattr(X, "toarray") else X
        try:
            numbers = np.asarray(table, dtype=np.float64)
            return np.ascontiguousarray(np.nan_to_num(numbers.reshape(len(numbers), -1), nan=-np.pi))
        except (TypeError, ValueError):
            rows = np.asarray(table, dtype=object).tolist()
    digests = b"".join(hashlib.blake2b(ascii(row).encode(), digest_size=16).digest() for row in rows)
    return np.frombuffer(digests, np.uint16).reshape(len(rows), -1).astype(np.float64)


def _place(examples: _Examples, row: int) -> str:
    return f"The model's prediction for {examples.data.source}, example {row + 1}"


def _predicted(examples: _Examples) -> Predicted:
    values = real_numbers(examples.predictions, Numerals(), lambda row: _place(examples, row))
    for row in np.flatnonzero(~np.isfinite(values))[:1]:
        raise InputError(f"{_place(examples, int(row))} is not a finite number.")
    return Predicted(targets_of(examples.data), values, values)


def _errors(examples: _Examples) -> int:
    labels = examples.data.labels or []
    predicted = canonical_labels(examples.predictions, lambda row: _place(examples, row))
    if {*labels} <= _TRUTH_VALUES.keys() or {*predicted} <= _TRUTH_VALUES.keys():
        labels, predicted = (
            [_TRUTH_VALUES.get(label, label) for label in side] for side in (labels, predicted)
        )
    strays = set(predicted).difference(labels)
    if len(strays) > len(predicted) / 2 > 1 or (len(set(labels)) > 1 and strays == set(predicted)):
        raise InputError(
            f"The model predicts values such as {quoted(min(strays))}, which are no labels of "
            f"{examples.data.source}. Spell the classes alike, or for real targets pass regression=True."
        )
    return sum(label != prediction for label, prediction in zip(labels, predicted))
