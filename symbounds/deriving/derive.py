"""The public functions. Each reads its problem, and hands it to the mathematics under a time limit."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from symbounds.bounds.bound import Bound
from symbounds.deriving.problem import Problem
from symbounds.deriving.reading import read_problem, without_infinite_ends
from symbounds.deriving.results import Derivation, advice_on_signs
from symbounds.errors import InputError, check_timeout, listed
from symbounds.kernel.limits import OutOfTime, Undecided, time_limit
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import ZERO, var
from symbounds.numeric import check_digits
from symbounds.proving.decide import INTERNAL_FAULT
from symbounds.syntax import Formula

if TYPE_CHECKING:
    from symbounds.deriving.asymptotics.rates import Rate
    from symbounds.deriving.inversion import Inverse
    from symbounds.deriving.optimization import Optimum

_DIGITS = 10  # of an optimum that has no closed form
_CLAIM_OPTIONS = ("given", "integers", "let", "log_base", "functions", "vectors", "random", "independent")
_LIMITS = {"oo": "oo", "inf": "oo", "∞": "oo", "0": "0"}


def optimize(
    formula: Formula | Bound,
    over: Formula | Iterable[Formula],
    *,
    maximize: bool = False,
    at: Mapping[Any, Formula] = {},
    digits: int = _DIGITS,
    timeout: float = 20,
    **options: Any,
) -> Optimum:
    """Choose variables to make a formula least, and prove how good the choice is.

    Args:
        formula: Text, SymPy, a `Bound`, or the name of one in the catalogue.
        over: The variable to choose, or several. The hypotheses that name them limit their range.
        maximize: Whether to make the formula greatest instead.
        at: Values of other variables, each a number or a formula. The rest stay symbolic.
        digits: How many digits of the optimum to certify, if no other variable is left.
        timeout: The seconds after which the best result so far is given, or "unknown".
        **options: Those of `Claim`, such as `given` and `integers`. Any other is a value, as in `at`.

    Raises:
        InputError: If the problem cannot be read, the range is empty, or the formula is unbounded.

    >>> best = sb.optimize("a/h + h*T", "h", given=["h > 0", "a > 0", "T >= 1"])
    >>> best.status, best.at, best.value
    ('optimal', {'h': 'sqrt(a/T)'}, '2*sqrt(T*a)')
    """
    method = method_of("optimize", maximize=bool(maximize), digits=check_digits(digits))
    return cast("Optimum", derived(method, _read(formula, over, at, options), timeout))


def invert(
    formula: Formula | Bound,
    unknown: Formula,
    *,
    target: Formula,
    elementary: bool = False,
    at: Mapping[Any, Formula] = {},
    timeout: float = 20,
    **options: Any,
) -> Inverse:
    """Find, as a formula, the threshold beyond which a bound meets a target.

    Args:
        formula: Text, SymPy, a `Bound`, or the name of one in the catalogue.
        unknown: The variable to solve for.
        target: What the formula must not exceed: a number or a formula.
        elementary: Whether to do without Lambert's function and other inverses.
        at: Values of other variables, each a number or a formula. The rest stay symbolic.
        timeout: The seconds after which the answer is "unknown".
        **options: Those of `Claim`, such as `given` and `integers`. Any other is a value, as in `at`.

    Raises:
        InputError: If the problem cannot be read, the range is empty, or the target cannot be reached.

    >>> size = sb.invert("exp(-n*t)", "n", target="delta", given=["t > 0", "0 < delta < 1"])
    >>> size.status, size.relation, size.threshold
    ('exact', '>=', 'ln(1/delta)/t')
    """
    if target is None:
        raise InputError("Give a target: a number or a formula.")
    problem = _in_one(_read(formula, unknown, at, options, target))
    return cast("Inverse", derived(method_of("invert", elementary=bool(elementary)), problem, timeout))


def rate(
    formula: Formula | Bound,
    variable: Formula,
    *,
    to: Formula = "oo",
    at: Mapping[Any, Formula] = {},
    timeout: float = 20,
    **options: Any,
) -> Rate:
    """Find the leading term of a formula, and from where on the formula is within a factor of it.

    Args:
        formula: Text, SymPy, a `Bound`, or the name of one in the catalogue.
        variable: The variable that tends to a limit.
        to: That limit: "oo" or 0.
        at: Values of other variables, each a number or a formula. The rest stay symbolic.
        timeout: The seconds after which the answer is "unknown".
        **options: Those of `Claim`, such as `given` and `integers`. Any other is a value, as in `at`.

    Raises:
        InputError: If the problem cannot be read, or the range is empty.

    >>> found = sb.rate("3/n + 5/n^2", "n", given="n >= 1")
    >>> found.status, found.leading
    ('proved', '3/n')
    """
    if str(to) not in _LIMITS:
        raise InputError(f"A rate is taken towards oo or 0, not '{str(to)[:80]}'.")
    problem = _in_one(_read(formula, variable, at, options))
    if problem.names[0] in problem.unsigned:  # it is positive on the way to either limit
        problem = problem.assuming(Relation(var(problem.names[0]), ">", ZERO))
    return cast("Rate", derived(method_of("rate", to=_LIMITS[str(to)]), problem, timeout))


def _read(
    formula: Formula | Bound,
    names: Formula | Iterable[Formula],
    at: Mapping[Any, Formula],
    options: dict[str, Any],
    target: Formula | None = None,
) -> Problem:
    if not isinstance(at, Mapping):
        raise InputError("Values are given by name, as in at={'m': 1000}.")
    claim = {key: options.pop(key) for key in _CLAIM_OPTIONS if key in options}
    for name in options.keys() & map(str, at):
        raise InputError(f"'{name}' is given twice.")
    return read_problem(formula, names, {**at, **options}, target=target, **claim)


def _in_one(problem: Problem) -> Problem:
    if len(problem.names) > 1:
        raise InputError(f"Name one variable, not {listed(problem.names)}.")
    return problem


class Method(NamedTuple):
    find: Callable[[Problem], Derivation]
    result: Callable[..., Derivation]

    def unknown(self, problem: Problem, reason: str) -> Derivation:
        return self.result(status="unknown", reason=reason, _problem=problem)


def method_of(
    kind: str, *, maximize: bool = False, digits: int = _DIGITS, elementary: bool = False, to: str = "oo"
) -> Method:
    """For "optimize", "invert" or "rate". Only that one's mathematics is loaded."""
    if kind == "optimize":
        from symbounds.deriving.optimization import Optimum, optimum

        return Method(partial(optimum, maximize=maximize, digits=digits), Optimum)
    if kind == "invert":
        from symbounds.deriving.inversion import Inverse, inverse

        return Method(partial(inverse, elementary=elementary), Inverse)
    from symbounds.deriving.asymptotics.rates import Rate, leading_rate

    return Method(partial(leading_rate, to=to), partial(Rate, to=to))


def derived(method: Method, problem: Problem, timeout: float) -> Derivation:
    started, seconds = time.perf_counter(), check_timeout(timeout)
    problem = without_infinite_ends(problem)
    try:
        with time_limit(seconds):
            result = method.find(problem)
    except OutOfTime:
        result = method.unknown(problem, f"The time limit of {seconds:g} s was reached.")
    except Undecided as error:
        result = method.unknown(problem, f"Not settled: {error}.")
    except InputError:
        raise
    except Exception as error:  # the search is untrusted, so a fault in it costs a result and no more
        result = method.unknown(problem, f"{INTERNAL_FAULT} ({type(error).__name__}).")
    if result.status == "unknown" and "may help" not in result.reason:
        result = replace(result, reason=result.reason + advice_on_signs(problem))
    reason = " ".join([result.reason, *problem.caveats])
    return replace(result, reason=reason, seconds=time.perf_counter() - started)
