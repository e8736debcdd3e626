"""Quantified hypotheses, taken at the arguments at which their functions occur."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from symbounds.kernel.binder_rules import kind_of
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.sorts import sort_of_name
from symbounds.kernel.statements import facts_of
from symbounds.kernel.terms import Term, substitute, subterms
from symbounds.search.binders.proof import BinderProof
from symbounds.search.prove.prover import DEAD_ENDS

Values = dict[str, Term]

_MAX_INSTANCES = 12  # of one hypothesis, for one goal


def quantifiers(term: Term) -> tuple[list[str], Term]:
    """The names that a hypothesis is quantified over, outermost first, and what it says of them."""
    names = []
    while kind_of(term) == "quantifier":
        names.append(term.data)
        term = term.args[0]
    return names, term


def matches(pattern: Term, term: Term, names: Sequence[str], values: Values) -> list[Values]:
    """The one extension of `values` to `names` that turns the pattern into the term, or none."""
    if pattern.op == "var" and pattern.data in names:
        fits = values.get(pattern.data, term) is term and term.sort == pattern.sort
        return [{**values, pattern.data: term}] if fits else []
    if pattern.variables.isdisjoint(names):
        return [values] if pattern is term else []
    if (pattern.op, len(pattern.args), pattern.data) != (term.op, len(term.args), term.data):
        return []
    free = [name for name in names if pattern.op not in BINDERS or name != pattern.data]
    found = [values]
    for inner, target in zip(pattern.args, term.args):
        found = [extended for known in found for extended in matches(inner, target, free, known)]
    return found


def instantiated(state: BinderProof) -> BinderProof:
    ground = [
        term for term in subterms(state.goal.term, bodies=False) if term.op == "entry" or term.op in BINDERS
    ]
    for hypothesis in [fact.term for fact in state.facts if kind_of(fact.term) == "quantifier"]:
        names, body = quantifiers(hypothesis)
        if body.op != "exists":
            for values in islice(_candidates(state, names, body, ground), _MAX_INSTANCES):
                with suppress(*DEAD_ENDS):
                    state = at_points(state, hypothesis, [values[name] for name in names])
    return state


def at_points(state: BinderProof, hypothesis: Term, points: Sequence[Term]) -> BinderProof:
    """Add an instance of a quantified hypothesis, unless it is there."""
    inner = state.within(-1)  # that a point is in range is a matter of numbers
    for point in points:
        body = substitute(hypothesis.args[0], {hypothesis.data: point})
        if not set(facts_of(body)) <= set(inner.facts):
            inner = inner.instance(hypothesis, point)
        hypothesis = body
    return inner.within(state.budget)


def _candidates(state: BinderProof, names: list[str], body: Term, ground: list[Term]) -> Iterator[Values]:
    options: dict[str, dict[Term, None]] = {name: {} for name in names}
    patterns = [part for part in subterms(body, bodies=False) if part.op == "entry" or part.op in BINDERS]
    for pattern in patterns:
        for term in ground:
            for values in matches(pattern, term, names, {}) or _by_offset(state, pattern, term, names):
                for name, value in values.items():
                    options[name][value] = None
    found: list[Values] = [{}]
    for name in names:
        found = [{**values, name: value} for values in found for value in options[name]]
    yield from found


def _by_offset(state: BinderProof, pattern: Term, term: Term, names: list[str]) -> list[Values]:
    """With a(i + 1) for a pattern, a(n) asks for i = n - 1."""
    if pattern.op != "entry" or pattern.data != term.data:
        return []
    found = []
    for inner, target in zip(pattern.args, term.args):
        for name in inner.variables.intersection(names):
            if inner.op == "add" and inner.args[0].data == name and sort_of_name(name) == target.sort:
                value = target - Term("add", (*inner.args[1:], inner.args[0])) + inner.args[0]
                found.append({name: state.form(value).term if target.sort == "real" else value})
    return found
