"""Label values, and their mapping to +1 and -1. Real targets."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np

from symbounds.errors import InputError, for_caller, option, suggestion
from symbounds.readers.dataset import Dataset, Floats, Layout
from symbounds.readers.numbers import Numerals, is_missing, quoted, shortened, unquoted

_NUMBER = re.compile(r"[+-]?(?:[0-9]{1,30}(?:[.,][0-9]{0,30})?|\.[0-9]{1,30})(?:[eE][+-]?[0-9]{1,2})?")
_PLAIN_INTEGER = re.compile(r"[+−-]?(?:0|[1-9][0-9]*)(?:[.,]0{0,2})?")
_TRUTH_VALUES = {"False": "0", "True": "1", "0": "False", "1": "True"}
_LABELS_SHOWN = 6
_LABELS_SEARCHED = 1000  # for the one that was meant
_CLASS_WORDS = {"-", "none", "null"}  # missing values among numbers, but ordinary names for a class


def canonical(label: object) -> str:
    """One spelling for each value: 1, +1 and 1.0 are the same label, as are TRUE and True."""
    text = _text(label)
    if _NUMBER.fullmatch(number := text.replace("−", "-")):
        digits = format(Decimal(number.replace(",", ".")), "f")
        digits = digits.rstrip("0").rstrip(".") if "." in digits else digits
        return "0" if digits == "-0" else digits
    return text.capitalize() if text.lower() in ("true", "false") else text


def _text(label: object) -> str:
    text = label.decode(errors="replace") if isinstance(label, bytes) else str(label)
    return unicodedata.normalize("NFC", unquoted(text.strip()))


def read_labels(
    data: Dataset,
    values: list[Any],
    layout: Layout,
    place: Callable[[int], str],
    numerals: Numerals | None = None,
) -> Dataset:
    """The data with these labels, or real targets if the layout says so."""
    if layout.targets is None:
        return replace(data, labels=canonical_labels(values, place), targets=None)
    targets = layout.targets.checked(real_numbers(values, numerals or layout.numerals, place), place)
    return replace(data, labels=None, targets=targets)


def real_numbers(values: list[Any], numerals: Numerals, place: Callable[[int], str]) -> Floats:
    numbers = []
    for row, value in enumerate(values):
        try:
            if isinstance(value, np.complexfloating):  # float() would drop the imaginary part
                raise TypeError
            numbers.append(float(numerals.plain(value.strip()) or "" if isinstance(value, str) else value))
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"{place(row)}: {numerals.complaint(str(value))}.") from None
    return np.array(numbers)


def canonical_labels(values: Iterable[object], place: Callable[[int], str], noun: str = "label") -> list[str]:
    """The labels in their canonical spelling; `place` names the row of a missing or doubtful one."""
    spellings: dict[object, str] = {}
    first_spellings: dict[str, str] = {}
    labels = []
    for row, value in enumerate(values):
        key = value if isinstance(value, str) else str(value)
        if key not in spellings:
            label = spellings[key] = canonical(value)
            if value is None or (is_missing(label) and label.lower() not in _CLASS_WORDS):
                raise InputError(f"{place(row)}: the {noun} is {f'missing ({label})' if label else 'empty'}.")
            text = _text(value)
            first = first_spellings.setdefault(label, text)
            if _may_be_two_codes(first, text):
                raise InputError(
                    f"{place(row)}: the {noun}s {quoted(first)} and {quoted(text)} are one number, but may "
                    "be two classes. Spell them alike, or give them names that are not numbers."
                )
        labels.append(spellings[key])
    return labels


def _may_be_two_codes(first: str, second: str) -> bool:
    """Of two spellings of one label. Sections 1.1 and 1.10 differ, and so do the codes 01 and 001."""
    is_plain = all(_PLAIN_INTEGER.fullmatch(text) for text in (first, second))
    return first != second and not is_plain and _NUMBER.fullmatch(canonical(first)) is not None


@dataclass(frozen=True)
class Classes:
    """The label that counts as +1, and the one that counts as -1; None stands for all the rest."""

    positive: str
    negative: str | None

    @property
    def negative_name(self) -> str:
        return f"not {self.positive}" if self.negative is None else self.negative

    def signs(self, data: Dataset) -> Floats:
        """+1 or -1 for each example. A label that fits neither class is refused."""
        labels = _labels_of(data)
        # A saved classifier may spell its labels in quotes.
        sides = {self.positive: 1.0, canonical(self.positive): 1.0}
        if self.negative is not None:
            sides = {canonical(self.negative): -1.0, **sides, self.negative: -1.0}
            if sides.keys() in ({"0", "1"}, {"False", "True"}):  # scikit-learn turns pandas' booleans to 0, 1
                sides |= {_TRUTH_VALUES[label]: side for label, side in sides.items()}
        for label in dict.fromkeys(labels):
            if label in sides:
                continue
            if self.negative is not None:
                fault = f"is neither {quoted(self.positive)} nor {quoted(self.negative)}"
            elif _as_seen(label) == _as_seen(self.positive):
                fault = f"differs from {quoted(self.positive)} only in case or spacing"
            else:
                sides[label] = -1.0
                continue
            raise InputError(f"{_place(data, label)}: the label {quoted(label)} {fault}.")
        return np.fromiter(map(sides.__getitem__, labels), np.float64, len(labels))


def _as_seen(label: str) -> str:
    """The label with no case, one space for any run of them, and no invisible characters."""
    visible = "".join(letter for letter in label if unicodedata.category(letter) != "Cf")
    return " ".join(visible.casefold().split())


def refuse_unseen_labels(test: Dataset, training: Dataset) -> None:
    """Against the rest, a misspelt positive label would count as negative and hide the errors on it."""
    known, labels = set(_labels_of(training)), _labels_of(test)
    unseen = next((label for label in labels if label not in known), None)
    if unseen is None:
        return
    if known.isdisjoint(labels):
        fault = f"No label of {test.source}, such as {quoted(unseen)}, occurs in {training.source}"
    else:
        fault = f"{_place(test, unseen)}: the label {quoted(unseen)} does not occur in {training.source}"
    raise InputError(
        f"{fault}.{suggestion(unseen, sorted(known)[:_LABELS_SEARCHED])} Spell the classes alike in both, "
        "and give a class that is new the label of another negative one."
    )


def _place(data: Dataset, label: str) -> str:
    return f"{data.source}, example {_labels_of(data).index(label) + 1}"


def find_classes(data: Dataset, positive: object = None) -> Classes:
    """`positive` against the rest; without it, the greater of exactly two labels against the other."""
    counts = Counter(_labels_of(data))
    numeric = all(_NUMBER.fullmatch(label) for label in counts)
    values = sorted(counts, key=Decimal) if numeric else sorted(counts)
    shown = shortened([f"{quoted(value)} ({counts[value]})" for value in values], _LABELS_SHOWN)
    if len(values) == 1:
        raise InputError(
            f"Every example of {data.source} has the label {quoted(values[0])}. Two classes are needed."
        )
    if positive is None:
        if len(values) > 2:
            raise InputError(
                f"The labels of {data.source} take {len(values)} values: {shown}. Check the label column, "
                f"or pass {option('positive')} to set one value against the rest."
                + (f" For real targets, pass {option('regression', True)}." if numeric else "")
            )
        return Classes(values[1], values[0])
    chosen = canonical(positive)
    if chosen not in counts:
        hint = suggestion(chosen, values[:_LABELS_SEARCHED]) if not numeric else ""
        raise InputError(
            f"No example of {data.source} has the label {quoted(chosen)}.{hint or f' It has {shown}.'}"
        )
    values.remove(chosen)
    return Classes(chosen, values[0] if len(values) == 1 else None)


def _labels_of(data: Dataset) -> list[str]:
    if data.labels is None:
        raise _unlabelled(data, "labels")
    return data.labels


def targets_of(data: Dataset) -> Floats:
    if data.targets is None:
        raise _unlabelled(data, "targets")
    return data.targets


def _unlabelled(data: Dataset, what: str) -> InputError:
    how = for_caller(command="--label NAME or NUMBER", python="`label=`, or pass them as y")
    return InputError(f"Say which column of {data.source} holds the {what}, with {how}.")
