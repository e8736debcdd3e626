"""From a choice to a result, once the kernel has accepted it; and what to say when there is no choice."""

from __future__ import annotations

from contextlib import suppress

from symbounds.deriving.obligations import accepted
from symbounds.deriving.optimization.choices import Choice
from symbounds.deriving.optimization.choosing import best, good
from symbounds.deriving.optimization.landscape import Landscape
from symbounds.deriving.optimization.limits import end_in_words
from symbounds.deriving.optimization.objective import GREATEST, LEAST, Objective, weakened
from symbounds.deriving.optimization.results import Optimum
from symbounds.deriving.problem import Problem
from symbounds.deriving.results import advice_on_signs
from symbounds.errors import InputError
from symbounds.kernel.terms import ONE
from symbounds.numeric import Enclosure, enclose_term
from symbounds.numeric.enclosure import hull
from symbounds.search.prove.prover import DEAD_ENDS
from symbounds.syntax import show

_SHOWN_DIGITS = 4  # of a parameter in a message


def optimum(problem: Problem, *, maximize: bool, digits: int) -> Optimum:
    sense = GREATEST if maximize else LEAST
    choice = best(problem, sense)
    if choice is None:
        _require_bounded(problem, sense)
        choice = good(problem, sense, digits)
    verdict = choice and accepted(choice.problem.claim(*choice.conclusions), choice.proofs)
    if choice is None or verdict is None:
        return Optimum(status="unknown", reason="No choice was both found and proved.", _problem=problem)
    status = _status(choice)
    return Optimum(
        status=status,
        reason=_reason(status, choice, sense),
        at={name: show(term) for name, term in choice.point.items()} or None,
        value=show(choice.value),
        factor=choice.factor and show(choice.factor),
        enclosure=_enclosure(choice, sense, digits),
        verdict=verdict,
        _problem=problem,
        _term=choice.value,
        _point=choice.point,
    )


def _status(choice: Choice) -> str:
    if choice.factor is ONE:
        return "optimal" if choice.point else "infimum"
    return "achieved" if choice.factor is None else "near-optimal"


def _reason(status: str, choice: Choice, sense: int) -> str:
    better, within = ("below", "at most") if sense == LEAST else ("above", "at least")
    reached = f"The formula is {within} the value at this point"
    return {
        "optimal": f"{reached}, and never {better} it.",
        "near-optimal": f"{reached}, and never {better} value{'/' if sense == LEAST else '*'}factor.",
        "achieved": f"{reached}. How much better it can be was not proved.",
        "infimum": f"The formula never reaches the value, and comes as near as one likes as {choice.remark}.",
    }[status]


def _enclosure(choice: Choice, sense: int, digits: int) -> Enclosure | None:
    if not choice.value.variables:
        with suppress(InputError):
            ends = dict.fromkeys([choice.value, weakened(choice.value, choice.factor or ONE, sense)])
            return hull([enclose_term(end, digits) for end in ends], digits)
    return None


def _require_bounded(problem: Problem, sense: int) -> None:
    for objective in [Objective(problem, name, sense) for name in problem.names]:
        found = None
        with suppress(*DEAD_ENDS):
            found = Landscape(objective).divergence()
        if found:
            values = [
                f"{name} = {x.mid().str(_SHOWN_DIGITS, radius=False)}" for name, x in sorted(found[0].items())
            ]
            where = f" at {', '.join(values)}" if values else ""
            bound, moves = ("lower", "falls") if sense == LEAST else ("upper", "grows")
            raise InputError(
                f"The formula appears to have no {bound} bound:{where} it {moves} without limit as "
                f"{end_in_words(objective, found[1])}.{advice_on_signs(problem)}"
            )
