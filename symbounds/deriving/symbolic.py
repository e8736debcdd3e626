"""SymPy as a source of suggestions: with the signs that the hypotheses give, and within the time limit."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Callable, Iterable
from contextvars import copy_context
from threading import TIMEOUT_MAX, Thread
from typing import Any, TypeVar

import sympy

from symbounds.deriving.problem import Problem
from symbounds.errors import InputError
from symbounds.kernel.limits import check_time, seconds_left, time_limit
from symbounds.kernel.terms import Term, var
from symbounds.syntax import from_sympy, show, to_sympy

T = TypeVar("T")

_STOP_AGAIN_SECONDS = 0.05  # a finaliser can swallow the exception that stops a thread


class _Stop(BaseException):
    """Not an Exception, which SymPy would catch in many places."""


def attempt(work: Callable[[], T], seconds: float = math.inf) -> T | None:
    """What `work` returns; None if it fails, as SymPy does in many ways, or takes more than `seconds`.

    Raises OutOfTime once the enclosing `time_limit` has passed. SymPy never looks at a clock, and signals
    reach only the main thread, so the work has a thread of its own, in which an exception can be raised.
    """
    results: list[T] = []

    def run() -> None:
        try:
            results.append(work())
        except (Exception, _Stop):
            return

    with time_limit(seconds):
        worker = Thread(target=copy_context().run, args=(run,), daemon=True)
        worker.start()
        try:
            while worker.is_alive() and seconds_left() > 0:
                worker.join(min(seconds_left(), TIMEOUT_MAX))
        finally:
            _stop(worker)
    check_time()
    return results[0] if results else None


def _stop(worker: Thread) -> None:
    while worker.is_alive():
        worker.join(_STOP_AGAIN_SECONDS)
        if worker.is_alive() and worker.ident:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(worker.ident), ctypes.py_object(_Stop))


class Symbolic:
    """Takes a problem's terms to SymPy and back. SymPy loses domains, so what comes back is a guess."""

    def __init__(self, problem: Problem) -> None:
        self.symbols = {name: _symbol(problem, name) for name in sorted(problem.variables)}

    def expr(self, term: Term) -> Any:
        return to_sympy(term, self.symbols)

    def terms(self, work: Callable[[], Iterable[Any]], seconds: float = math.inf) -> list[Term]:
        """Those of the expressions from `work` that the language can say, shortest first."""
        found = {term for expr in attempt(lambda: list(work()), seconds) or () if (term := as_guess(expr))}
        return sorted(found, key=lambda term: (term.size, show(term)))  # SymPy's order varies between runs

    def solve(self, term: Term, name: str, seconds: float = math.inf) -> list[Term]:
        """Values of the variable at which the term may vanish."""
        return self.terms(
            lambda: sympy.solve(self.expr(term), self.symbols[name], check=False, simplify=False), seconds
        )


def as_guess(expr: Any) -> Term | None:
    """None if the language cannot say it, as with complex numbers, infinities and unevaluated limits."""
    try:
        return from_sympy(expr)
    except InputError:
        return None


def _symbol(problem: Problem, name: str) -> Any:
    """Integers are left real, since SymPy would discard the solutions that are not whole."""
    for strict, kinds in ((True, ("positive", "negative")), (False, ("nonnegative", "nonpositive"))):
        if side := problem.sign(var(name), strict):
            return sympy.Symbol(name, **{kinds[side < 0]: True})
    return sympy.Symbol(name, real=True)
