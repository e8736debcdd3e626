"""Taking a quantified hypothesis where it says the most: at the point that minimises its slack."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice, product
from typing import NamedTuple

from symbounds.kernel.algebra import Algebra, with_algebra
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.derivative import derivative
from symbounds.kernel.rules import Proof
from symbounds.kernel.sorts import OUTCOME, VECTOR, marked, sort_of_name
from symbounds.kernel.statements import facts_of
from symbounds.kernel.terms import ORIGIN, Term, add, substitute, var
from symbounds.search.binders.closing import by_numbers, informative
from symbounds.search.binders.gram import matrix
from symbounds.search.binders.instances import applications, at_points, hypotheses_of, quantifiers
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.binders.tactics.vectors import by_geometry, in_an_inner_product_space
from symbounds.search.forms import solutions
from symbounds.search.prove.partial_proof import Stuck
from symbounds.search.prove.prover import DEAD_ENDS

_MAX_ARGUMENTS = 3
_MAX_POINTS = 6


class _Slack(NamedTuple):
    """What a hypothesis says is >= 0 at these points, of which one is left open."""

    term: Term
    hypothesis: Term
    points: tuple[Term, ...]
    unknown: Term


Choice = tuple[Term, tuple[_Slack, ...]]  # a value for the open point, and the hypotheses to take there


def at_the_best_point(state: BinderProof) -> Iterator[Move]:
    if any(map(_open_names, hypotheses_of(state))):
        yield Move(1, _at_minimisers)


def _open_names(hypothesis: Term) -> list[str]:
    """The names that run over a continuum, and that occur outside unknown functions and binders."""
    (names, body), found = quantifiers(hypothesis), []
    for name in names:
        if not BINDERS[hypothesis.op].integer and sort_of_name(name) != OUTCOME and _is_exposed(body, name):
            found.append(name)
        hypothesis = hypothesis.args[0]
    return found


def _is_exposed(term: Term, name: str) -> bool:
    if name not in term.variables or term.op == "entry" or term.op in BINDERS:
        return False
    return term.op == "var" or any(_is_exposed(arg, name) for arg in term.args)


def _at_minimisers(state: BinderProof) -> Proof:
    count = len(state.context.facts)
    for point, slacks in islice(_choices(state), _MAX_POINTS):
        for slack in slacks:
            with suppress(*DEAD_ENDS):
                state = at_points(
                    state, slack.hypothesis, [point if p is slack.unknown else p for p in slack.points]
                )
    if len(state.context.facts) == count:
        raise Stuck
    with suppress(*DEAD_ENDS):
        return by_numbers(state)
    if not any(in_an_inner_product_space(state)):
        raise Stuck
    return by_geometry(state)


def _choices(state: BinderProof) -> Iterator[Choice]:
    """One slack, or the sum of two in which the unknown functions cancel at the open point."""
    slacks = list(_slacks(state))
    held = {s: {a for a in applications(s.term) if s.unknown.data in a.variables} for s in slacks}
    pairs = [(a, b) for a, b in combinations(slacks, 2) if held[a] and held[a] == held[b]]
    for group in [*[(slack,) for slack in slacks if not held[slack]], *pairs]:
        total, unknown = add(*[slack.term for slack in group]), group[0].unknown
        with suppress(*DEAD_ENDS):
            form = state.form(total)
            if not any(unknown.data in part.variables for part in applications(form.term)):
                yield from [(point, group) for point in _stationary(state, form.term, unknown)]


def _slacks(state: BinderProof) -> Iterator[_Slack]:
    roots = [state.goal.term, *[fact.term for fact in informative(state)]]
    arguments = dict.fromkeys(a for part in applications(*roots) if part.op == "entry" for a in part.args)
    for hypothesis in hypotheses_of(state):
        names, body = quantifiers(hypothesis)
        for name in names:
            unknown = var(marked("?", sort_of_name(name)))
            options = [
                [unknown]
                if other == name
                else [a for a in arguments if a.sort == var(other).sort][:_MAX_ARGUMENTS]
                for other in names
            ]
            for points in islice(product(*options), _MAX_ARGUMENTS):
                for fact in facts_of(substitute(body, dict(zip(names, points)))):
                    yield _Slack(fact.term, hypothesis, points, unknown)


def _stationary(state: BinderProof, term: Term, unknown: Term) -> list[Term]:
    if unknown.sort != VECTOR:
        return solutions(state.form(derivative(term, unknown.data)[0]), unknown.data, state.context)

    def vertex(algebra: Algebra) -> list[Term]:
        row = {u: algebra.field.term(entry) for u, entry in matrix(algebra, term).get(unknown, {}).items()}
        curvature = row.pop(unknown, None)
        if curvature is None or not state.context.enclose(curvature).above_zero(strict=True):
            return []
        return [algebra.normal(-add(ORIGIN, *[entry * u for u, entry in row.items()]) / curvature)]

    return with_algebra(state.context, vertex)
