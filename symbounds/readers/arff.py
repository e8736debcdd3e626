"""Weka's ARFF files, read by liac-arff."""

import re
from dataclasses import replace

import numpy as np

from symbounds.errors import InputError
from symbounds.readers.arrays import from_columns
from symbounds.readers.dataset import Dataset, Layout
from symbounds.readers.numbers import quoted

_START = re.compile(r"(?:\s*+%[^\r\n]*+)*+\s*+@relation\s", re.IGNORECASE)
_INTEGER = re.compile(r"^(\s*@attribute\s.*\s)integer\s*$", re.IGNORECASE)
_CAUSES = {
    "BadAttributeType": "only numeric, nominal and string attributes can be read",
    "BadAttributeName": "two attributes have this name",
    "BadDataFormat": "the row does not have one value for each attribute",
    "BadNominalValue": "a value is not among those that its attribute declares",
    "BadNumericalValue": "a value of a numeric attribute is not a number",
}


def is_arff(text: str) -> bool:
    return _START.match(text) is not None


def parse_arff(text: str, source: str, layout: Layout) -> Dataset:
    import arff

    # The library would cut the fraction off a value that is declared an integer. Weka keeps it.
    lines = [_INTEGER.sub(r"\1numeric", line.replace("\t", " ")) for line in text.splitlines()]
    try:
        content = arff.load(lines)
    except (arff.ArffException, ValueError, IndexError, TypeError) as error:
        line = getattr(error, "line", -1)
        place = f", line {line}: {quoted(lines[line - 1])}" if 0 < line <= len(lines) else ""
        cause = _CAUSES.get(type(error).__name__, "it is not laid out as ARFF")
        raise InputError(f"{source}{place}: {cause}.") from None
    if not content["data"]:
        raise InputError(f"{source} has a header but no rows.")
    names = [name for name, _ in content["attributes"]]
    filled = [number for number, line in enumerate(lines, 1) if line.strip()[:1] not in ("", "%")]
    numbers = filled[-len(content["data"]) :]
    # None is a ?, which is missing whatever the type of its column.
    columns = [np.array([np.nan if v is None else v for v in c], dtype=object) for c in zip(*content["data"])]
    return from_columns(columns, names, source, replace(layout, decimal=None), lambda r: f"line {numbers[r]}")
