"""Precision, time and size: what keeps the kernel from hanging. None of it affects soundness."""

import functools
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from threading import RLock
from typing import Any, TypeVar

from flint import ctx

T = TypeVar("T")

MAX_TERM_DEPTH = 1000
MAX_TERM_SIZE = 10**6  # nodes, counted with repeats; a long number or name counts as several
MAX_TAYLOR_ORDER = 16
INTERVAL_BITS = 128
MAX_SIGN_BITS = 2**15
SLOW_SPECIAL_BITS = 40_000  # above this, one call into Arb for a special function can take half a second
MAX_EXACT_BITS = 2**21  # larger rationals are carried as balls
MAX_SUMMANDS = 10**6

# Terms are walked recursively, a few frames a level.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 12_000))

_deadline: ContextVar[float] = ContextVar("deadline", default=float("inf"))
_precision_lock = RLock()


class Undecided(Exception):
    """The question was not settled within the precision or the size allowed."""


class TooLarge(Undecided):
    """Undecided for a reason that more precision cannot mend."""


class OutOfTime(Exception):
    """The innermost `time_limit` has passed."""


class precision:
    """Arb's working precision and series length. They are global, so they are locked and then put back."""

    def __init__(self, bits: int) -> None:
        self.bits = bits

    def __enter__(self) -> None:
        while not _precision_lock.acquire(True, 0.05):
            check_time()
        self.saved = ctx.prec, ctx.cap
        try:
            ctx.prec, ctx.cap = self.bits, MAX_TAYLOR_ORDER + 1
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *error: object) -> None:
        ctx.prec, ctx.cap = self.saved
        _precision_lock.release()


class cached_property(functools.cached_property[T]):
    """Without the lock that Python 3.11 shares among all instances, which deadlocks with `precision`."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        super().__init__(compute)
        self.lock: Any = nullcontext()


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    token = _deadline.set(min(_deadline.get(), time.monotonic() + seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


def seconds_left() -> float:
    return _deadline.get() - time.monotonic()


def check_time() -> None:
    if time.monotonic() > _deadline.get():
        raise OutOfTime
