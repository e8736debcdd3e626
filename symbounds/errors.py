"""The one error that bad input raises, and the checks and wording that its messages share."""

import math
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Real
from typing import Any


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the place."""


def suggestion(name: str, valid: Iterable[str]) -> str:
    """A sentence to append to a message, naming the nearest valid name; empty if none is near."""
    by_lowercase = {choice.lower(): choice for choice in valid}
    nearest = get_close_matches(name.lower()[:100], by_lowercase, n=1, cutoff=0.5)
    return f" Did you mean '{by_lowercase[nearest[0]]}'?" if nearest else ""


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)


def several(argument: Any) -> list[Any]:
    """An argument that takes one item, many or None, as a list. A text is one item."""
    if argument is None:
        return []
    return list(argument) if isinstance(argument, Iterable) and not isinstance(argument, str) else [argument]


def check_timeout(timeout: float, name: str = "The timeout", *, at_most: float = math.inf) -> float:
    """The seconds as a float. `name` is what the message calls them."""
    if not (isinstance(timeout, Real) and timeout > 0 and timeout <= at_most):
        limit = f", at most {at_most:,}" if at_most < math.inf else ""
        raise InputError(f"{name} must be a positive number of seconds{limit}, not {timeout!r}.")
    return float(timeout)
