"""A predictor of classes or of real targets, and its file: versioned JSON, in which every float is exact."""

import json
from dataclasses import asdict, dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symbounds import files, memory
from symbounds.errors import InputError, for_caller
from symbounds.gram.kernels import Gaussian, Precomputed
from symbounds.gram.options import KernelOptions
from symbounds.learning.expansion import Expansion
from symbounds.readers.categories import Encoding
from symbounds.readers.dataset import (
    ANY_TARGET,
    MAX_MAGNITUDE,
    Column,
    Columns,
    Dataset,
    Floats,
    Layout,
    Range,
)
from symbounds.readers.labels import Classes
from symbounds.readers.load import aligned, load
from symbounds.readers.numbers import quoted

FORMAT = 2  # adds "range", "categories" and "scales"; a file that needs none of them is written as format 1

_KIND = "symbounds classifier"
_BYTES_IN_MEMORY = 6  # for each byte of the file


class Predictions(NamedTuple):
    predictions: list[str] | list[float]
    errors: int | None  # against the labels that came with the data, if any did
    notes: tuple[str, ...]


class Features(NamedTuple):
    """What the examples that a predictor takes look like."""

    width: int
    names: tuple[str, ...] | None
    label_name: str | None
    encoding: Encoding = Encoding({})

    @classmethod
    def of(cls, data: Dataset) -> "Features":
        return cls(data.points.shape[1], data.names, data.label_name, Encoding.of(data))

    def layout(self, given: Layout) -> Layout:
        categorical = tuple(self.encoding.categories)
        return replace(
            given,
            fitted_names=self.names,
            fitted_width=self.width,
            fitted_categorical=categorical,
            categorical=(),
        )

    def encoded(self, data: Dataset) -> Dataset:
        return self.encoding.apply(aligned(data, self.names, self.width))


@dataclass(frozen=True, eq=False, repr=False)
class Classifier:
    """Predicts the positive label where the exact value of its function is above 0.

    After a regression it predicts that value, clipped to the range of the targets and rounded to a float.

    Get one from `certify` or from `Classifier.load`.

    >>> sb.certify([[2], [-2]], ["yes", "no"]).classifier
    <Classifier: 'yes' against 'no', kernel x.y>
    """

    _function: Expansion
    _outputs: Classes | Range
    _features: Features

    def __repr__(self) -> str:
        outputs = self._outputs
        if isinstance(outputs, Range):
            return f"<Classifier: real targets in {outputs}, kernel {self._function.kernel}>"
        sides = f"{outputs.positive!r} against {outputs.negative_name!r}"
        return f"<Classifier: {sides}, kernel {self._function.kernel}>"

    def predict(
        self,
        X: Any,
        *,
        label: Column | None = None,
        ignore: Columns = None,
        header: bool | None = None,
        index: bool | None = None,
        decimal: str | None = None,
    ) -> NDArray[Any]:
        """A label for each example, or a real number. Labels are numbers if both of them are.

        Args:
            X: One example a row: an array, a pandas frame, or the path of a file. Named columns are matched
                to those of the training data.
            label: A column of labels, to leave out: its name, or its number from 1 (-1 is the last). One
                with the name that it had in the training data is left out in any case.
            ignore: A column, or several, to leave out.
            header: Whether the first row of a file holds names. Needed only if a message asks for it.
            index: Whether the first column is a saved index. False keeps every column that counts the rows.
            decimal: The decimal mark of a file, "point" or "comma". Needed only if a message asks for it.

        >>> classifier = sb.certify([[2], [-2]], ["yes", "no"]).classifier
        >>> classifier.predict([[5], [-1]]).tolist()
        ['yes', 'no']
        """
        data = self._read(X, Layout.of(label, ignore, header, index, decimal))
        if isinstance(self._outputs, Range):
            return self._estimates(data, self._outputs)
        names = [self._outputs.negative_name, self._outputs.positive]
        return _typed(names)[(self._signs(data) > 0).astype(np.intp)]

    def save(self, path: files.PathLike) -> None:
        """Write the classifier as JSON, for `Classifier.load` or `symbounds predict`.

        Args:
            path: The file. It is written whole, or left as it was.

        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     sb.certify([[2], [-2]], ["yes", "no"]).classifier.save(f"{folder}/model.json")
        """
        function, outputs, features = self._function, self._outputs, self._features
        newer = {
            "range": outputs if isinstance(outputs, Range) else None,
            "categories": sorted(features.encoding.categories.items()),
            "scales": function.kernel.scales if isinstance(function.kernel, Gaussian) else None,
        }
        content = {
            "kind": _KIND,
            "format": FORMAT if any(newer.values()) else 1,
            "kernel": function.kernel.settings(),
            **(asdict(outputs) if isinstance(outputs, Classes) else {}),
            **{key: value for key, value in newer.items() if value},
            "label": features.label_name,
            "features": features.width,
            "names": features.names,
            "bias": function.bias,
            "weights": function.weights.tolist(),
            "centres": function.centres.tolist(),
        }
        lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in content.items())
        files.write_whole(path, "{\n" + ",\n".join(lines) + "\n}\n")

    @classmethod
    def load(cls, path: files.PathLike) -> "Classifier":
        """Read a saved classifier.

        Args:
            path: A file that `save` or `symbounds certify --save` wrote.

        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     sb.certify([[2], [-2]], ["yes", "no"]).classifier.save(f"{folder}/model.json")
        ...     sb.Classifier.load(f"{folder}/model.json")
        <Classifier: 'yes' against 'no', kernel x.y>
        """
        text = files.decode(files.read_bytes(path, limit=memory.available() // _BYTES_IN_MEMORY))
        try:
            content = json.loads(text)
        except (ValueError, RecursionError):
            content = None
        if not isinstance(content, dict) or content.get("kind") != _KIND:
            writer = for_caller(command="certify --save", python="Classifier.save")
            raise InputError(
                f"'{path}' is not a saved classifier, or it is cut short. `{writer}` writes one."
            )
        if content.get("format") not in (1, FORMAT):
            raise InputError(
                f"'{path}' has format {str(content.get('format'))[:20]}. "
                f"This version reads formats 1 and {FORMAT}."
            )
        try:
            return _from_json(content)
        except KeyError as error:
            raise InputError(f"'{path}' is damaged: {error} is missing.") from None
        except (ValueError, TypeError, OverflowError) as error:
            raise InputError(f"'{path}' is damaged: {error}") from None

    def _read(self, X: Any, layout: Layout) -> Dataset:
        """New examples, with their features in this classifier's order."""
        if layout.label is None:
            layout = replace(layout, label=self._features.label_name, label_optional=True)
        layout = replace(layout, targets=ANY_TARGET if isinstance(self._outputs, Range) else None)
        data = self._features.encoded(load(X, self._features.layout(layout)))
        self._function.kernel.check_range(data)
        return data

    def _predictions(self, X: Any, layout: Layout) -> Predictions:
        data, classes = self._read(X, layout), self._outputs
        if isinstance(classes, Range):
            values, notes = self._estimates(data, classes), data.notes
            if data.targets is not None:
                notes += (
                    f"The mean distance from the targets is {np.abs(values - data.targets).mean():.6g}.",
                )
            return Predictions(values.tolist(), None, notes)
        is_positive = self._signs(data) > 0
        errors, notes = None, data.notes
        if data.labels is not None:
            try:
                is_labelled_positive = classes.signs(data) > 0
                errors = int(np.count_nonzero(is_positive != is_labelled_positive))
                if classes.negative is None and not is_labelled_positive.any():
                    notes += (f"No example of {data.source} has the label {quoted(classes.positive)}.",)
            except InputError as error:  # LIBSVM text needs labels, so unlabelled rows carry placeholders
                notes += (f"Errors were not counted. {error}",)
        names = classes.negative_name, classes.positive
        return Predictions([names[side] for side in is_positive.tolist()], errors, notes)

    def _function_on(self, data: Dataset) -> Expansion:
        function = self._function
        if isinstance(function.kernel, Precomputed):
            return replace(function, kernel=Precomputed())  # a prediction takes the entries as they are
        unseen = data.points.shape[1] - function.centres.shape[1]  # features that only LIBSVM text can add
        return replace(function, centres=np.pad(function.centres, ((0, 0), (0, unseen))))

    def _signs(self, data: Dataset) -> Floats:
        return self._function_on(data).signs(data.points)

    def _values(self, data: Dataset) -> tuple[Floats, Floats]:
        return self._function_on(data).values(data.points)

    def _estimates(self, data: Dataset, span: Range) -> Floats:
        lower, upper = self._values(data)
        return np.clip((lower + upper) / 2, *span)

    def _errors(self, data: Dataset) -> int:
        """A value of exactly 0 counts as an error for either label, as it does in the bounds."""
        assert isinstance(self._outputs, Classes)
        return int(np.count_nonzero(self._signs(data) != self._outputs.signs(data)))


def _typed(names: list[str]) -> NDArray[Any]:
    if set(names) == {"False", "True"}:
        return np.array([name == "True" for name in names])
    for kind in (int, float):
        try:
            return np.array([kind(name) for name in names])
        except ValueError:
            continue
    return np.array(names)


def _from_json(content: dict[str, Any]) -> Classifier:
    features, names, bias = content["features"], content["names"], content["bias"]
    if (content["format"] == 1) != content.keys().isdisjoint(("range", "categories", "scales")):
        raise ValueError(f"it has format {content['format']}, but not the keys of that format.")
    outputs = _outputs_from_json(content)
    encoding = Encoding({feature: tuple(values) for feature, values in content.get("categories", ())})
    texts = [content["label"] or "", *(names or ()), *chain(*encoding.categories.values())]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("a label or a name is not text.")
    if not isinstance(features, int) or features < 1 or (names is not None and len(names) != features):
        raise ValueError("the number of features is wrong.")
    if not all(isinstance(feature, int) and 0 <= feature < features for feature in encoding.categories):
        raise ValueError("a categorical feature does not exist.")
    options = KernelOptions(**content["kernel"])
    kernel = Precomputed() if options.kernel == "precomputed" else options.build(features)
    weights, centres = (np.array(content[key], dtype=np.float64) for key in ("weights", "centres"))
    width = 1 if isinstance(kernel, Precomputed) else features + encoding.added
    if "scales" in content:
        scales = tuple(map(float, content["scales"]))
        if not (
            isinstance(kernel, Gaussian) and len(scales) == width and all(0 < s < 2**101 for s in scales)
        ):
            raise ValueError("the scales do not fit the kernel.")
        kernel = replace(kernel, scales=scales)
    if weights.ndim != 1 or centres.shape != (len(weights), width):
        raise ValueError("the weights and centres do not fit each other.")
    if isinstance(kernel, Precomputed) and not np.all(
        (centres % 1 == 0) & (centres >= 0) & (centres < features)
    ):
        raise ValueError("a centre is not a column of the kernel matrix.")
    function = checked(
        Expansion(kernel, centres, weights, None if bias is None else float(bias)), "the centres"
    )
    names = None if names is None else tuple(names)
    return Classifier(function, outputs, Features(features, names, content["label"], encoding))


def _outputs_from_json(content: dict[str, Any]) -> Classes | Range:
    if "range" in content:
        span = Range(*map(float, content["range"]))
        if not ANY_TARGET.low <= span.low < span.high <= ANY_TARGET.high:
            raise ValueError("the range is empty or too wide.")
        return span
    if not (isinstance(content["positive"], str) and isinstance(content["negative"] or "", str)):
        raise ValueError("a label or a name is not text.")
    return Classes(content["positive"], content["negative"])


def checked(function: Expansion, source: str) -> Expansion:
    """A function from outside, refused if its numbers could overflow the error bounds."""
    for numbers in (function.centres, function.weights, function.bias or 0.0):
        if not np.all(np.abs(numbers) <= MAX_MAGNITUDE):
            raise InputError("A coefficient of the classifier is not a number below 1.6e60.")
    function.kernel.check_range(Dataset(function.centres, source))
    return function
