"""Work in a process of its own. A call into FLINT cannot be interrupted, but its process can be ended."""

import faulthandler
import math
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from io import BytesIO
from typing import Any, TypeVar

from flint import arb, ctx, fmpq_mpoly, fmpq_mpoly_ctx

from symbounds.kernel.limits import OutOfTime, TooLarge, precision, seconds_left

T = TypeVar("T")

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import _serve; _serve()"
_LONGEST_WAIT = 10**6  # seconds; the system's timers overflow not far beyond


def interruptibly(function: Callable[..., T], *args: Any) -> T:
    """What the call returns or raises, or OutOfTime as soon as the time limit has passed.

    It costs a tenth of a second. The function runs at the caller's working precision.
    """
    if seconds_left() == math.inf:
        return function(*args)
    seconds = min(max(seconds_left(), 0), _LONGEST_WAIT)
    command = [sys.executable, "-c", _START, *map(os.fspath, sys.path)]
    request = _pickled((function, args, ctx.prec, seconds))
    try:
        child = subprocess.run(command, input=request, capture_output=True, timeout=seconds, check=False)
    except subprocess.TimeoutExpired:
        raise OutOfTime from None
    if child.returncode:
        raise TooLarge("the process that computed a value was stopped")
    result, error = pickle.loads(child.stdout)
    if error:
        raise error
    return result


def _serve() -> None:
    function, args, bits, seconds = pickle.load(sys.stdin.buffer)
    faulthandler.dump_traceback_later(seconds + 1, exit=True)  # in case the parent is killed first
    answer: tuple[Any, Exception | None]
    try:
        with precision(bits):
            answer = function(*args), None
    except Exception as error:
        answer = None, error
    sys.stdout.buffer.write(_pickled(answer))


def _pickled(value: object) -> bytes:
    pickler = pickle.Pickler(stream := BytesIO())
    pickler.dispatch_table = {arb: _ball_parts, fmpq_mpoly: _polynomial_parts}
    pickler.dump(value)
    return stream.getvalue()


def _ball_parts(ball: arb) -> tuple[Any, ...]:
    """Exact at any precision, except that rebuilding the ball can round its radius up."""
    if not ball.is_finite():
        return arb, ("nan",)
    return arb, (ball.mid().man_exp(), ball.rad().man_exp())


def _polynomial_parts(polynomial: fmpq_mpoly) -> tuple[Any, ...]:
    ring = polynomial.context()
    return _polynomial, (ring.names(), ring.ordering().value, polynomial.to_dict())


def _polynomial(names: tuple[str, ...], ordering: str, coefficients: dict[Any, Any]) -> fmpq_mpoly:
    return fmpq_mpoly_ctx.get(names, ordering).from_dict(coefficients)
