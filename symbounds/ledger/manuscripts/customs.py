"""What every reader supplies: a sum runs to a count, and 0 log 0 is 0. A link that needs it is no erratum."""

from collections.abc import Iterator
from typing import NamedTuple

from symbounds.kernel.evidence import Evidence, accept
from symbounds.kernel.points import exact_value
from symbounds.kernel.statements import Statement, sides
from symbounds.kernel.terms import Term, num, substitute, subterms
from symbounds.syntax import show

_RANGING = ("sum", "prod", "series")
_LOGARITHMS = ("ln", "log", "log2", "log10")


class Excuse(NamedTuple):
    reason: str
    entries: tuple[str, ...]  # of the comment that would rule the point out


def counts(statement: Statement) -> frozenset[str]:
    """The n of a sum up to n, n - 1 or 2*n, if it is not declared an integer. Not the x of floor(x)."""
    ranges = [term for term in subterms(*sides(statement.conclusions)) if term.op in _RANGING]
    known = statement.integers | {term.data for term in ranges}
    ends = [end for term in ranges for end in term.args[1:3] if _is_linear(end)]
    names = [end.variables - known for end in ends if len(end.variables - known) == 1]
    return statement.variables & frozenset().union(*names)


def excuse(counterexample: Evidence, assumed: frozenset[str]) -> Excuse | None:
    """Why a reader would not accept it. `assumed` are the `counts` that were taken for integers."""
    failure, model = accept(counterexample), counterexample.model
    assert failure is not None
    point = dict(counterexample.witness or ())
    point |= {name: values[0] for name, values in (model.values if model else ()) if name in assumed}
    least = 1 if failure.undefined else 0  # a mean of no terms divides by zero
    values = {name: exact_value(point[name]) for name in sorted(assumed & point.keys())}
    if low := [name for name, value in values.items() if value is not None and value < least]:
        entries = tuple(f"given {name} >= 1" for name in low)
        return Excuse(f"It fails where {low[0]}, which ends a sum or product, is below 1.", entries)
    if failure.undefined is None:
        return None
    culprit = failure.undefined.term
    if culprit.op in _RANGING:
        return Excuse("It is undefined where an end of a sum or product is no integer.", ())
    arguments = [exact_value(substitute(arg, point)) for arg in culprit.args]
    if culprit.op in ("factorial", "binomial") and any(a is not None and a.q != 1 for a in arguments):
        return Excuse(f"It is undefined where the argument of a {culprit.op} is no integer.", ())
    entries = tuple(dict.fromkeys(_positive_weights(counterexample.statement)))
    if entries and 0 in arguments:
        return Excuse("It is undefined at a point where 0 log 0 may be meant as 0.", entries)
    return None


def _is_linear(end: Term) -> bool:
    return all(term.op in ("var", "num", "add", "neg", "mul") for term in subterms(end))


def _positive_weights(statement: Statement) -> Iterator[str]:
    """For each p*log(p/q), that p and q are positive."""
    terms = list(subterms(*sides(statement.conclusions)))
    indexes = {term.data for term in terms if term.op in _RANGING}
    for factors in [term.args for term in terms if term.op == "mul"]:
        logs = [term for term in subterms(*factors) if term.op in _LOGARITHMS]
        inside = frozenset().union(*[log.args[0].variables for log in logs])
        weights = [w for w in factors if w.variables & inside and set(logs).isdisjoint(subterms(w))]
        divisors = [term.args[0] for term in subterms(*logs) if term.op == "pow" and term.args[1] is num(-1)]
        for part in weights and weights + [divisor for divisor in divisors if divisor.variables]:
            bound = ", ".join(sorted(part.variables & indexes))
            yield f"given {show(part)} > 0" + (f" for all {bound}" if bound else "")
