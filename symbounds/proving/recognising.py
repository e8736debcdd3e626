"""The well-known arguments that a step of a certificate may be, whichever tactic took it."""

from itertools import permutations

from symbounds.kernel.binder_rules import Termwise
from symbounds.kernel.context import Context
from symbounds.kernel.limits import Undecided
from symbounds.kernel.ranges import enter, extent
from symbounds.kernel.rules import Obligation
from symbounds.kernel.signatures import CONDITIONS
from symbounds.kernel.sorts import REAL
from symbounds.kernel.terms import ONE, ZERO, Term, substitute, subterms, var
from symbounds.search.forms import Form, replace, summands

_MAX_PARTS = 6


def vanishes(term: Term, context: Context) -> bool:
    try:
        return Form(term, context).term is ZERO
    except (Undecided, ZeroDivisionError):
        return False


def named_inequality(step: Termwise, pointwise: Obligation) -> str:
    """Cauchy-Schwarz and Jensen compare terms with multipliers that are themselves sums or means."""
    context, slack, _ = pointwise
    binders = [binder for _, binder in step.parts]
    multipliers = set(subterms(step.constant, *[c for c, _ in step.parts], bodies=False))
    if len(binders) > _MAX_PARTS or multipliers.isdisjoint(binders):
        return _tail_bound(step, context)
    bodies = [enter(binder, var(step.name))[0] for binder in binders]
    squares = bodies if len(bodies) != 2 else [*bodies, ONE]
    if len(squares) == 3 and any(vanishes(a * c - b**2, context) for a, b, c in permutations(squares)):
        return "the Cauchy-Schwarz inequality"
    mass = extent(binders[0])
    for binder, body in zip(binders, bodies):
        # The slack is a function of the averaged term alone, is never negative, and is 0 at the average.
        for value, average, weight in _averages(binder, body, mass):
            at_average = replace(slack.term, {value: average})
            if step.name not in replace(at_average, {weight: ONE}).variables and vanishes(
                at_average, context
            ):
                return "Jensen's inequality (the tangent at the mean)"
    return ""


def _tail_bound(step: Termwise, context: Context) -> str:
    """The indicator of an event is at most a multiple of one other term, or the sum of other indicators."""
    below = [binder for c, binder in step.parts if context.enclose(c).sign(strict=False) < 0]
    above = [binder.args[0] for _, binder in step.parts if binder not in below]
    if len(below) != 1 or below[0].op != "mean" or below[0].args[0].op not in CONDITIONS:
        return ""
    if not above or not vanishes(step.constant, context):
        return ""
    terms = [body.args[0] if body.op == "sum" else body for body in above]
    if all(term.op in CONDITIONS for term in terms):
        return "the union bound" if above[1:] or above[0].op == "sum" else ""
    return "" if above[1:] else "Markov's inequality"


def _averages(binder: Term, body: Term, mass: Term | None) -> list[tuple[Term, Term, Term]]:
    """Each way to see the binder as an average: of which value, what the average is, and with what weight."""
    found = [] if mass is None else [(body, binder / mass, ONE)]
    if body.op == "mul" and len(body.args) == 2:
        found += [(value, binder, weight) for value, weight in permutations(body.args)]
    return [way for way in found if way[0].sort == REAL]


def telescopes(goal: Term, name: str, context: Context) -> bool:
    """Whether a sum up to `name` has terms of which one cancels another at the next index."""
    for total in subterms(goal, bodies=False):
        if total.op == "sum" and name in total.args[2].variables:
            inside, body = context.inside(total)
            moving = body.variables - total.variables
            parts = summands(body)
            if len(moving) == 1 and len(parts) <= _MAX_PARTS:
                later = {index: var(index) + 1 for index in moving}
                parts = [part for part in parts if part.variables & moving]
                if any(vanishes(substitute(a, later) + b, inside) for a, b in permutations(parts, 2)):
                    return True
    return False
