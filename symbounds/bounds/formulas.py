"""The value of any formula. A series or an improper integral needs a proof, and so the search."""

from collections.abc import Mapping
from contextlib import suppress

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.limits import TooLarge
from symbounds.kernel.points import Value, evaluate
from symbounds.kernel.ranges import is_finite
from symbounds.kernel.terms import Term, subterms
from symbounds.numeric import Enclosure, enclose_term
from symbounds.numeric.evaluation import closed_term
from symbounds.syntax import Formula


def enclose(
    formula: Formula,
    *,
    at: Mapping[str, Formula] = {},
    digits: int = 30,
    let: Mapping[str, Formula] = {},
    log_base: Formula | None = None,
    timeout: float = 30,
) -> Enclosure:
    """Enclose the value of a formula, to a relative width of at most 10^-digits.

    Args:
        formula: Text or SymPy.
        at: The value of each variable: a number, or a formula with no variables.
        digits: How many digits to certify, at most 100,000.
        let: Definitions, such as {"c": 2, "f(x)": "x^2"}.
        log_base: The base of a bare `log`. `ln` and `log2` need none.
        timeout: The seconds after which it gives up.

    Raises:
        InputError: If the formula cannot be read, is undefined there, or is not settled in time. In the last
            two cases the error's `status` is "undefined" or "unknown".

    >>> print(sb.enclose("ln(1 + x)", at={"x": "1/2"}, digits=10))
    0.4054651081
    """
    closed = closed_term(formula, at, let, log_base, timeout)
    return enclose_term(closed, digits, timeout=timeout, values=value_of)


def value_of(term: Term, bits: int, at: Mapping[str, Value] = {}) -> Value:
    """As the kernel's `evaluate`. The search is loaded only for what the kernel cannot do alone."""
    if not any(part.op in BINDERS and not is_finite(part) for part in subterms(term, bodies=False)):
        return evaluate(term, bits, at)
    with suppress(TooLarge):
        ball = evaluate(term, bits, at)
        if ball > 0 or ball < 0:  # a value of 0 can be shown only exactly
            return ball
    from symbounds.search.binders.calculus import digits

    return digits.value_of(term, bits, at)
