"""The one error that bad input raises, and the checks and wording that its messages share."""

import math
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from numbers import Real
from typing import Any

# How the command line shows a note. It is None when the caller is a Python program.
_show_note: ContextVar[Callable[[str], None] | None] = ContextVar("show_note", default=None)


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the place."""


def suggestion(name: str, valid: Iterable[str]) -> str:
    """A sentence to append to a message, naming the nearest valid name; empty if none is near."""
    by_lowercase = {choice.lower(): choice for choice in valid}
    nearest = get_close_matches(name.lower()[:100], by_lowercase, n=1, cutoff=0.5)
    return f" Did you mean '{by_lowercase[nearest[0]]}'?" if nearest else ""


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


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


@contextmanager
def on_command_line(show_note: Callable[[str], None]) -> Iterator[None]:
    """Within this, messages name flags and not keywords, and notes go to `show_note`."""
    token = _show_note.set(show_note)
    try:
        yield
    finally:
        _show_note.reset(token)


def for_caller(*, command: str, python: str) -> str:
    """Whichever wording fits the caller."""
    return python if _show_note.get() is None else command


def option(keyword: str, value: object = None) -> str:
    """An option as the caller would write it.

    keyword, value      command line       Python
    max_rank            --max-rank         `max_rank=`
    header, False       --no-header        header=False
    decimal, "comma"    --decimal comma    decimal='comma'
    """
    flag = "--" + ("no-" if value is False else "") + keyword.replace("_", "-")
    return for_caller(
        command=flag if value is None or isinstance(value, bool) else f"{flag} {value}",
        python=f"`{keyword}=`" if value is None else f"{keyword}={value!r}",
    )


def option_name(keyword: str) -> str:
    """An option as the subject of a sentence: --max-rank, or max_rank."""
    return for_caller(command=option(keyword), python=keyword)


def notify(note: str) -> None:
    """Say how input was taken, where no result can carry the note. Python gets a warning."""
    (_show_note.get() or warnings.warn)(note)
