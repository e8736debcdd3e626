"""A classifier that can predict, and its file: versioned JSON, in which every float is exact."""

import json
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symbounds import files, memory
from symbounds.errors import InputError, for_caller
from symbounds.gram.kernels import Precomputed
from symbounds.gram.options import KernelOptions
from symbounds.learning.expansion import Expansion
from symbounds.readers.dataset import MAX_MAGNITUDE, Column, Columns, Dataset, Floats, Layout
from symbounds.readers.labels import Classes
from symbounds.readers.load import aligned, load
from symbounds.readers.numbers import quoted

FORMAT = 1

_KIND = "symbounds classifier"
_BYTES_IN_MEMORY = 6  # for each byte of the file


class Predictions(NamedTuple):
    predictions: list[str]
    errors: int | None  # against the labels that came with the data, if any did
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Classifier:
    """Predicts the positive label where the exact value of its function is above 0.

    Get one from `certify` or from `Classifier.load`.

    >>> sb.certify([[2], [-2]], ["yes", "no"]).classifier
    <Classifier: 'yes' against 'no', kernel x.y>
    """

    _function: Expansion
    _classes: Classes
    _features: int
    _names: tuple[str, ...] | None
    _label_name: str | None

    def __repr__(self) -> str:
        sides = f"{self._classes.positive!r} against {self._classes.negative_name!r}"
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
        """A label for each example. They are numbers if both labels are.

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
        signs = self._signs(self._read(X, Layout.of(label, ignore, header, index, decimal)))
        names = [self._classes.negative_name, self._classes.positive]
        return _typed(names)[(signs > 0).astype(np.intp)]

    def save(self, path: files.PathLike) -> None:
        """Write the classifier as JSON, for `Classifier.load` or `symbounds predict`.

        Args:
            path: The file. It is written whole, or left as it was.

        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     sb.certify([[2], [-2]], ["yes", "no"]).classifier.save(f"{folder}/model.json")
        """
        function = self._function
        content = {
            "kind": _KIND,
            "format": FORMAT,
            "kernel": function.kernel.settings(),
            "positive": self._classes.positive,
            "negative": self._classes.negative,
            "label": self._label_name,
            "features": self._features,
            "names": self._names,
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
        if content.get("format") != FORMAT:
            raise InputError(
                f"'{path}' has format {str(content.get('format'))[:20]}. This version reads format {FORMAT}."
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
            layout = replace(layout, label=self._label_name, label_optional=True)
        layout = replace(layout, fitted_names=self._names, fitted_width=self._features)
        data = aligned(load(X, layout), self._names, self._features)
        self._function.kernel.check_range(data)
        return data

    def _predictions(self, X: Any, layout: Layout) -> Predictions:
        data, classes = self._read(X, layout), self._classes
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

    def _signs(self, data: Dataset) -> Floats:
        function, unseen = self._function, data.points.shape[1] - self._features
        if isinstance(function.kernel, Precomputed):
            function = replace(function, kernel=Precomputed())  # a prediction takes the entries as they are
        elif unseen:
            function = replace(function, centres=np.pad(function.centres, ((0, 0), (0, unseen))))
        return function.signs(data.points)

    def _errors(self, data: Dataset) -> int:
        """A value of exactly 0 counts as an error for either label, as it does in the bounds."""
        return int(np.count_nonzero(self._signs(data) != self._classes.signs(data)))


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
    texts = [content["positive"], content["negative"] or "", content["label"] or "", *(names or ())]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("a label or a name is not text.")
    if not isinstance(features, int) or features < 1 or (names is not None and len(names) != features):
        raise ValueError("the number of features is wrong.")
    options = KernelOptions(**content["kernel"])
    kernel = Precomputed() if options.kernel == "precomputed" else options.build(features)
    weights, centres = (np.array(content[key], dtype=np.float64) for key in ("weights", "centres"))
    width = 1 if isinstance(kernel, Precomputed) else features
    if weights.ndim != 1 or centres.shape != (len(weights), width):
        raise ValueError("the weights and centres do not fit each other.")
    if isinstance(kernel, Precomputed) and not np.all(
        (centres % 1 == 0) & (centres >= 0) & (centres < features)
    ):
        raise ValueError("a centre is not a column of the kernel matrix.")
    function = checked(
        Expansion(kernel, centres, weights, None if bias is None else float(bias)), "the centres"
    )
    classes = Classes(content["positive"], content["negative"])
    return Classifier(function, classes, features, None if names is None else tuple(names), content["label"])


def checked(function: Expansion, source: str) -> Expansion:
    """A function from outside, refused if its numbers could overflow the error bounds."""
    for numbers in (function.centres, function.weights, function.bias or 0.0):
        if not np.all(np.abs(numbers) <= MAX_MAGNITUDE):
            raise InputError("A coefficient of the classifier is not a number below 1.6e60.")
    function.kernel.check_range(Dataset(function.centres, source))
    return function
