"""A theorem as one formula in its inputs, with its hypotheses."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from symbounds.bounds.environment import Computed, read
from symbounds.bounds.evaluate import judge_constants
from symbounds.bounds.instance import definitions_of, stated_hypotheses
from symbounds.bounds.theorem import Case, Theorem
from symbounds.errors import InputError, listed, suggestion
from symbounds.kernel.points import holds
from symbounds.kernel.statements import Relation, Statement
from symbounds.kernel.terms import Term, substitute
from symbounds.syntax import as_relations


class WrittenOut(NamedTuple):
    formula: Term
    given: tuple[Relation, ...]
    integers: frozenset[str]
    values: dict[str, Term]  # those that are still to be put in
    bounds: str  # what the formula is only an upper bound on, if it is not the theorem's own
    caveats: tuple[str, ...]  # a sentence on each constant at which the theorem is not known to hold


def written_out(
    theorem: Theorem, values: Mapping[str, Term], chosen: Collection[str], or_more: bool = False
) -> WrittenOut:
    """Steps, constants and defaults are substituted, unless they are `chosen` or have `values`.

    With `or_more`, a larger formula may stand for one that has no closed form.
    """
    bounds = ""
    if or_more and theorem.majorant:
        bounds = f"{theorem.name}, by {theorem.majorant[1]}"
        theorem = replace(theorem, formula=theorem.majorant[0], cases=())
    takes = [item.name for item in theorem.arguments] + [constant.name for constant in theorem.constants]
    for name in values:
        if name not in takes:
            hint = suggestion(name, takes) or f" It takes {listed(takes) or 'none'}."
            raise InputError(f"{theorem.name} has no input '{name}'.{hint}")
    named = {*values, *chosen}
    definitions = {name: step for name, step in definitions_of(theorem).items() if name not in named}
    steps = {name: step for name, step in definitions.items() if not isinstance(step, Computed)}

    def expanded(term: Term) -> Term:
        return term if term.variables.isdisjoint(steps) else expanded(substitute(term, steps))

    def expanded_link(link: Relation) -> Relation:
        return Relation(expanded(link.left), link.op, expanded(link.right))

    def applies(case: Case) -> bool:
        links = [expanded_link(link) for link in as_relations(case.when)] if case.when else []
        if free := Statement(tuple(links)).variables - {n for n, v in values.items() if not v.variables}:
            advice = f"Give a number for {listed(sorted(free))}."
            raise InputError(f"{theorem.name} has another formula where {case.when}. {advice}")
        return all(holds(link, values) for link in links)

    def refuse_computed(formula: Term) -> None:
        if computed := sorted(formula.variables.intersection(definitions)):
            raise InputError(
                f"{theorem.name} has no closed form to derive from: {listed(computed)} is found by a search, "
                "or from a list."
            )

    if any(item.kind == "list" for item in theorem.arguments):
        raise InputError(f"{theorem.name} has no closed form to derive from: it takes a list.")
    refuse_computed(expanded(read(theorem.formula)))
    case = next((case for case in theorem.cases if named.issuperset(case.given) and applies(case)), None)
    formula = expanded(read((case or theorem).formula))
    refuse_computed(formula)
    hypotheses = [*stated_hypotheses(theorem), *(case.hypotheses if case else ())]
    positive = [link for c in theorem.constants if c.name in named for link in as_relations(f"{c.name} > 0")]
    links = [expanded_link(link) for hypothesis in hypotheses for link in hypothesis.relations] + positive
    # A hypothesis about an input that was left out, and that the formula does without, does not apply.
    absent = {item.name for item in theorem.arguments if not item.required} - named
    given = tuple(link for link in links if Statement((link,)).variables.isdisjoint(absent))
    present = formula.variables | Statement(given).variables
    integers = frozenset(item.name for item in theorem.arguments if item.kind == "integer") & present
    left = {name: value for name, value in values.items() if name in present}
    return WrittenOut(formula, given, integers, left, bounds, _caveats(theorem, values, named))


def _caveats(theorem: Theorem, values: Mapping[str, Term], named: Collection[str]) -> tuple[str, ...]:
    numbers = {name: value for name, value in values.items() if not value.variables}
    free = [c.name for c in theorem.constants if c.name in named and c.name not in numbers]
    return (
        *judge_constants(theorem, numbers)[0],
        *[f"{name} is a constant of {theorem.name}, which may fail at other values of it." for name in free],
    )
