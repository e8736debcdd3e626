"""From a choice to a result, once the kernel has accepted it; and what to say when there is no choice."""

from __future__ import annotations

from contextlib import suppress

from symbounds.deriving.obligations import accepted, statement_of
from symbounds.deriving.optimization.choices import Choice, along_path
from symbounds.deriving.optimization.choosing import best, good
from symbounds.deriving.optimization.exact import optimal_points
from symbounds.deriving.optimization.landscape import Landscape
from symbounds.deriving.optimization.limits import end_in_words
from symbounds.deriving.optimization.objective import GREATEST, LEAST, Objective, assertions, weakened
from symbounds.deriving.optimization.opaque import Abstraction
from symbounds.deriving.optimization.results import Optimum
from symbounds.deriving.problem import Problem
from symbounds.deriving.results import advice_on_signs
from symbounds.errors import InputError
from symbounds.kernel.hypotheses import existence
from symbounds.kernel.limits import OutOfTime, seconds_left, time_limit
from symbounds.kernel.statements import Relation, Statement
from symbounds.kernel.terms import ONE, ZERO, var
from symbounds.numeric import Enclosure, enclose_term
from symbounds.numeric.enclosure import hull
from symbounds.search.prove.prover import DEAD_ENDS
from symbounds.syntax import show

_SHARE_FOR_CLOSED_FORMS = 0.7  # of the time
_SHOWN_DIGITS = 4  # of a parameter in a message


def optimum(problem: Problem, *, maximize: bool, digits: int) -> Optimum:
    sense = GREATEST if maximize else LEAST
    abstraction, choice = Abstraction(problem), None
    plain = abstraction.plain
    with suppress(OutOfTime), time_limit(_SHARE_FOR_CLOSED_FORMS * seconds_left()):
        choice = best(plain, sense)
    if choice is None:
        if not abstraction.values:  # a sum or a mean may be unable to take the values at which it diverges
            _require_bounded(abstraction, sense)
        choice = good(plain, sense, digits)
    verdict = None if choice is None else accepted(choice.problem.claim(*choice.conclusions), choice.proofs)
    if choice is not None and verdict is not None:
        choice, verdict = abstraction.restored(choice, verdict)
    if choice is None or verdict is None or not _is_backed(choice, statement_of(verdict), problem, sense):
        reason = f"No choice was both found and proved.{_advice(abstraction, sense)}"
        return Optimum(status="unknown", reason=reason, _problem=problem)
    status = _status(choice)
    return Optimum(
        status=status,
        reason=" ".join([_reason(status, choice, problem, sense), *verdict.notes]),
        at={name: show(term) for name, term in choice.point.items()} or None,
        value=show(choice.value),
        factor=None if choice.factor is None else show(choice.factor),
        enclosure=_enclosure(choice, sense, digits),
        verdict=verdict,
        _problem=problem,
        _term=choice.value,
        _point=choice.point,
    )


def _is_backed(choice: Choice, proved: Statement, problem: Problem, sense: int) -> bool:
    """Whether the statement, which the search wrote, is the one that the result will stand for."""
    if not all(term.variables <= {*problem.parameters} for term in (choice.value, *choice.point.values())):
        return False
    given = {*problem.given}
    if path := choice.path:
        (name,) = problem.names
        if path.s.data in problem.variables or name in path.point.variables | path.envelope.variables:
            return False
        said = path.assertions(problem, name, choice.value, sense)
        given |= {*along_path(path.s), *existence(proved)}
    else:
        said = assertions(problem, choice.point, choice.value, choice.factor, sense)
    return {*said} <= {*proved.conclusions} and {*proved.given} <= given


def _status(choice: Choice) -> str:
    if choice.factor is ONE:
        return "infimum" if choice.path else "optimal"
    return "achieved" if choice.factor is None else "near-optimal"


def _reason(status: str, choice: Choice, problem: Problem, sense: int) -> str:
    if path := choice.path:
        return (
            "The formula never reaches the value, and comes as near as one likes as "
            f"{end_in_words(problem.names[0], path.end, path.side)}. "
            f"That {show(path.envelope)} is continuous at {show(path.s)} = 0 "
            "was checked apart from the certificate."
        )
    better, within = ("below", "at most") if sense == LEAST else ("above", "at least")
    reached = f"The formula is {within} the value at this point"
    return {
        "optimal": f"{reached}, and never {better} it.",
        "near-optimal": f"{reached}, and never {better} value{'/' if sense == LEAST else '*'}factor.",
        "achieved": f"{reached}. How much better it can be was not proved.",
    }[status]


def _enclosure(choice: Choice, sense: int, digits: int) -> Enclosure | None:
    if not choice.value.variables:
        with suppress(InputError):
            ends = dict.fromkeys([choice.value, weakened(choice.value, choice.factor or ONE, sense)])
            return hull([enclose_term(end, digits) for end in ends], digits)
    return None


def _require_bounded(abstraction: Abstraction, sense: int) -> None:
    for objective in [Objective(abstraction.plain, name, sense) for name in abstraction.plain.names]:
        found = None
        with suppress(*DEAD_ENDS):
            found = Landscape(objective).divergence()
        # An integer comes no nearer to a finite end than its last step.
        if found and not (objective.is_integer and objective.end(found[1])):
            point, side = found
            values = [f"{name} = {float(x):.{_SHOWN_DIGITS}g}" for name, x in sorted(point.items())]
            where = f" at {', '.join(values)}" if values else ""
            bound, moves = ("lower", "falls") if sense == LEAST else ("upper", "grows")
            advice = _advice(abstraction, sense) or advice_on_signs(abstraction.problem)
            raise InputError(
                f"The formula appears to be unbounded, with no {bound} bound:{where} it {moves} "
                f"steadily at sample points as {end_in_words(objective.name, objective.end(side), side)}. "
                f"That is no proof, and it may turn beyond them.{advice}"
            )


def _advice(abstraction: Abstraction, sense: int) -> str:
    """The fewest variables that, were they positive, seem to give an optimum in closed form."""
    problem = abstraction.plain

    def helps(names: list[str]) -> bool:
        stronger = problem.assuming(*[Relation(var(name), ">", ZERO) for name in names])
        with suppress(*DEAD_ENDS):
            return any(any(optimal_points(Objective(stronger, name, sense))) for name in problem.names)
        return False

    names = [name for name in sorted(problem.formula.variables) if not problem.sign(var(name))]
    if not helps(names) or helps([]):
        return ""
    for name in list(names):
        if helps(fewer := [other for other in names if other != name]):
            names = fewer
    return f" Assuming {' and '.join(f'{abstraction.spelt(name)} > 0' for name in names)} may help."
