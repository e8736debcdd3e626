"""The choices that a paper would try where the slope has no root in closed form."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations, product

from symbounds.deriving.optimization.objective import Objective
from symbounds.deriving.optimization.roots import moving_factors, roots
from symbounds.kernel.limits import Undecided
from symbounds.kernel.terms import ONE, E, Term, add, call, mul, subterms
from symbounds.search.forms import Form, replace, signed, summands

_LOGARITHMS = ("ln", "log2", "log10", "log")
_MAX_PARTS = 8
_MAX_GROUPS = 6  # of an equation, among which pairs are balanced


def parts_of(objective: Objective) -> list[Term]:
    """The summands, with a product multiplied out over one sum that holds the variable."""

    def spread(term: Term) -> list[Term]:
        for place, factor in enumerate(term.args if term.op in ("mul", "neg") else ()):
            if objective.name in factor.variables and len(inner := spread(factor)) > 1:
                pieces = [Term(term.op, (*term.args[:place], p, *term.args[place + 1 :])) for p in inner]
                return [part for piece in pieces for part in spread(piece)]
        return [p for part in summands(term) for p in spread(part)] if term.op == "add" else [term]

    parts = spread(objective.formula)
    return parts if len(parts) <= _MAX_PARTS else summands(objective.formula)


def equations(objective: Objective) -> list[Term]:
    """The slope; and for each part that rises and each that falls, their joint slope and their difference."""
    parts = [part for part in parts_of(objective) if objective.name in part.variables]
    found = [objective.slope()]
    for first, second in combinations(parts[:_MAX_PARTS], 2):
        if objective.direction(first) * objective.direction(second) <= 0:
            sizes = [signed(part, objective.sign(part) or 1) for part in (first, second)]
            found += [objective.slope(first + second), sizes[0] - sizes[1]]
    return list(dict.fromkeys(filter(None, found)))


def first_guesses(objective: Objective) -> Iterator[Term]:
    """Roots with logarithms taken as 1, with functions cut to their first terms, or with terms dropped."""
    name = objective.name
    moving = [part for part in subterms(objective.formula) if name in part.variables]
    scales = [part.args[0] + side for part in moving if part.op == "exp" for side in (1, -1)]
    yield from _roots(objective, scales)
    yield from filter(None, [ONE, objective.end(1), objective.end(-1)])
    for equation in equations(objective):
        logarithms = [p for p in subterms(equation) if p.op in _LOGARITHMS and name in p.variables]
        for simpler in dict.fromkeys([equation, replace(equation, dict.fromkeys(logarithms, ONE))]):
            yield from _roots(objective, [simpler, *_dominant_balances(objective, simpler)])
    for slope in filter(None, [objective.slope(_truncated(objective.formula, name)), objective.slope()]):
        with suppress(Undecided):
            for factor in moving_factors(slope, name, objective.problem):
                simpler = _truncated(factor, name)
                yield from _roots(objective, [simpler, *_dominant_balances(objective, simpler)])


def refinements(objective: Objective, guess: Term) -> Iterator[Term]:
    """One step of iteration: a part of an equation is held at the guess, and the rest is solved."""
    name, x = objective.name, objective.x
    for equation in equations(objective):
        with suppress(Undecided):
            for form in (equation, *moving_factors(equation, name, objective.problem)):
                for ops in (_LOGARITHMS, ("exp",)):
                    if held := [p for p in subterms(form) if p.op in ops and name in p.variables]:
                        inside = replace(form, {part: objective.at(guess, part) for part in held})
                        outside = replace(form, {**{part: part for part in held}, x: guess})
                        yield from _roots(objective, [inside, outside])


def safeguarded(objective: Objective, guess: Term) -> Iterator[Term]:
    """The guess, mended where it may leave the range or lose its value."""
    small = [p for p in subterms(guess) if p.op == "ln" and not objective.seems_to_be_positive(p)]
    variants = [guess]
    if small:
        guards = (lambda u: 1 + u, lambda u: E + u, lambda u: call("max", E, u))
        variants += [
            replace(guess, {log: call("ln", guard(log.args[0])) for log in small}) for guard in guards
        ]
    for variant in variants:
        if objective.seems_defined(variant):
            yield (variant := objective.clamped(variant))
            for end in objective.ends:
                if end.is_open and not objective.seems_to_be_positive(signed(variant - end.value, end.side)):
                    yield from _short_of(objective, variant, end.value, end.side)


def _short_of(objective: Objective, point: Term, end: Term, side: int) -> Iterator[Term]:
    other = objective.end(-side)
    if side < 0:
        yield call("min", point, end / 2 if other is None else (end + other) / 2)
        yield 1 / (1 / point + 1 / end)
    else:
        yield from (end + point, call("max", point, 2 * end))


def _roots(objective: Objective, terms: Iterable[Term]) -> Iterator[Term]:
    for term in terms:
        yield from roots(term, objective.name, objective.problem, by_sympy=False)


def _dominant_balances(objective: Objective, equation: Term) -> list[Term]:
    """The equation cut down to two of its terms, in each way."""
    try:
        groups = Form(equation, objective.problem.context).grouped(
            lambda atom: objective.name in atom.variables
        )
    except (Undecided, ZeroDivisionError):
        return []
    terms = [mul(*group) for group in groups] if 2 < len(groups) <= _MAX_GROUPS else []
    return [a + b for a, b in product(terms, terms) if objective.sign(a) > 0 > objective.sign(b)]


def _truncated(term: Term, name: str) -> Term:
    """With exp, ln and their like replaced by their Taylor polynomials of degree 2."""
    series = {
        "exp": lambda u: add(ONE, u, u**2 / 2),
        "cosh": lambda u: 1 + u**2 / 2,
        "sinh": lambda u: u,
        "ln": lambda u: (u - 1) - (u - 1) ** 2 / 2,
    }
    moving = [part for part in subterms(term) if part.op in series and name in part.variables]
    return replace(term, {part: series[part.op](_truncated(part.args[0], name)) for part in moving})
