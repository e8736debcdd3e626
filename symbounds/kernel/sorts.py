"""What a term stands for. A name carries its sort as a mark that no identifier has."""

from typing import Literal

# A label has no value: it is the end of a range, or a member of an independent group.
Sort = Literal["real", "vector", "outcome", "label"]
REAL: Sort = "real"
VECTOR: Sort = "vector"
OUTCOME: Sort = "outcome"
LABEL: Sort = "label"

_MARKS: dict[str, Sort] = {"→": VECTOR, "@": OUTCOME}


class IllSorted(ValueError):
    """A term that means nothing, such as the logarithm of a vector."""


def sort_of_name(name: str) -> Sort:
    return _MARKS.get(name[:1], REAL)


def marked(name: str, sort: Sort) -> str:
    return next((mark for mark, meaning in _MARKS.items() if meaning == sort), "") + name


def unmarked(name: str) -> str:
    return name[1:] if name[:1] in _MARKS else name
